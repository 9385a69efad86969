"""The Textual app: the look that all screens share, and the keys, handled in the order typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, Protocol, runtime_checkable

from textual import events
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.keys import key_to_character
from textual.message import Message
from textual.reactive import var
from textual.screen import Screen
from textual.widget import AwaitMount
from textual.widgets import Input

from shithead_lan.errors import Failure
from shithead_lan.game.rules.model import Rules
from shithead_lan.store.preferences import read_preferences, save_preferences
from shithead_lan.store.rules_files import presets
from shithead_lan.store.saved_rules import saved_rules
from shithead_lan.text import printable
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.tui.state.press_guard import WAIT_SECONDS, PressGuard
from shithead_lan.ui.tui.styles import CSS, AsciiFilter, css_variables
from shithead_lan.ui.tui.terminal.app import TerminalApp
from shithead_lan.ui.tui.theme import Palette, palette_for_terminal

_KEY_CAPS = {"escape": "Esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}
# The Latin letter that shares a key with each Cyrillic one.
_SAME_KEY = str.maketrans("йцукенгшщзфыівапролдячсмить", "qwertyuiopassdfghjklzxcvbnm")
# What Windows sends for Shift or Ctrl pressed alone.
_NO_KEY = "ctrl+@"


class Warned(Message, bubble=False):
    """Tells the first screen that something in the data folder could not be read or written."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


@runtime_checkable
class TakesKeys(Protocol):
    """A screen or a focused widget that sees each key before the bindings do."""

    def take_key(self, key: str) -> bool:
        """True if the key is used up."""


@runtime_checkable
class GuardsKeys(Protocol):
    """A screen on which a held or stuttering key must count only once."""

    def is_guarded(self, key: str) -> bool: ...


@runtime_checkable
class Redraws(Protocol):
    """A screen that is redrawn after each key and click."""

    def redraw(self) -> None: ...


class TableApp(TerminalApp, inherit_bindings=False):
    """Shows `first`, and exits when that screen says so.

    `alert` is shown on the top line of whichever screen is in front, which no dialog covers.
    """

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "shithead-lan"
    CSS = CSS
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "interrupt", show=False, priority=True),
        Binding("ctrl+z", "stop_job", show=False),
        Binding("ctrl+l", "redraw", show=False, priority=True),
    ]
    alert = var("")

    def __init__(self, first: Screen[Any], palette: Palette, ascii: bool) -> None:
        self.first = first
        self.palette = palette
        self.ascii = ascii
        self._warnings: set[str] = set()
        self._guard = PressGuard()
        self._waiting_key: events.Key | None = None
        self._ascii_filter: list[LineFilter] = [AsciiFilter()] if ascii else []
        super().__init__(ansi_color=True)
        self.animation_level = "none"
        self.preferences = read_preferences(self.warn)

    def warn(self, text: str) -> None:
        """Each warning is given once."""
        if text not in self._warnings:
            self._warnings.add(text)
            self.first.post_message(Warned(text))

    @contextmanager
    def warning_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self.warn(str(failure))

    def save_preferences(self) -> None:
        with self.warning_on_failure():
            save_preferences(self.preferences)

    def rule_sets(self) -> dict[str, Rules]:
        """The saved rules and then the presets, by the names that `--rules` takes."""
        with self.warning_on_failure():
            return {**saved_rules(self.warn), **presets()}
        return {**presets()}

    def get_default_screen(self) -> Screen[Any]:
        return self.first

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return css_variables(self.palette)

    def get_line_filters(self) -> list[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filter]

    def get_key_display(self, binding: Binding) -> str:
        return binding.key_display or key_cap(binding.key)

    def redraw(self) -> None:
        """Redraws the screen in front, which may be seen round a dialog."""
        for screen in reversed(self.screen_stack):
            if isinstance(screen, Redraws):
                screen.redraw()
                return

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A screen that `undoes` keeps Ctrl-Z for itself, and for the dialogs over it."""
        is_undo = any(getattr(screen, "undoes", False) for screen in self.screen_stack)
        return not (action == "stop_job" and is_undo)

    async def action_interrupt(self) -> None:
        await self.run_action("interrupt", self.first)

    async def on_event(self, event: events.Event) -> None:
        # Textual would queue a key at the focused widget and go on to the next, so a quick
        # "c", "h", "i" would ask for a hint before the chat line had opened.
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            return await super().on_event(event)
        if isinstance(event, events.Paste):
            await self._screen_is_ready()
            self._type(" ".join(event.text.splitlines()))
        elif event.key != _NO_KEY:
            await self._guard_key(event)
        return None

    async def _guard_key(self, event: events.Key) -> None:
        verdict = self._guard.judge(event.key, event.time)
        if verdict == "repeat":
            self._waiting_key = None
        await self._stop_waiting(self._waiting_key)
        screen = self.screen
        guarded = isinstance(screen, GuardsKeys) and screen.is_guarded(_binding_name(event))
        if verdict == "deliberate" or not guarded:
            await self._press(event)
        elif verdict == "doubtful":
            self._waiting_key = event
            self.set_timer(WAIT_SECONDS, partial(self.call_later, self._stop_waiting, event))

    async def _stop_waiting(self, event: events.Key | None) -> None:
        if event and event is self._waiting_key:
            self._waiting_key = None
            await self._press(event)

    async def _press(self, event: events.Key) -> None:
        await self._screen_is_ready()
        key = _binding_name(event)
        for binding in Binding.make_bindings(self.BINDINGS):
            if key == binding.key and self.check_action(binding.action, ()):
                await self.run_action(binding.action)
                return None
        # Not `event.is_printable`, which leaves out the joiners and wide spaces of input methods.
        text = event.character
        if text and text == printable(text) and self._type(text):
            return None
        for node in (self.screen, self.focused):
            if isinstance(node, TakesKeys) and node.take_key(key):
                return self.redraw()
        active = self.screen.active_bindings.get(key)
        if active:
            await self.run_action(active.binding.action, active.node)
        else:
            await super().on_event(event)
        return self.redraw()

    def _type(self, text: str) -> bool:
        field = self.focused
        if isinstance(field, Input):
            field.replace(printable(text), *field.selection)
        return isinstance(field, Input)

    async def _screen_is_ready(self) -> None:
        if not self.screen.is_mounted:
            await AwaitMount(self.screen, [self.screen])


def app_for(screen: Screen[Any], display: DisplayOptions) -> TableApp:
    ascii = display.for_stdout().ascii
    return TableApp(screen, palette_for_terminal(ascii), ascii)


def key_cap(key: str) -> str:
    """What is printed on the key that Textual calls by this name."""
    if key in _KEY_CAPS:
        return _KEY_CAPS[key]
    character = key_to_character(key)
    if character and character.isprintable() and not character.isspace():
        return character
    return key.capitalize()


def _binding_name(event: events.Key) -> str:
    """Letters count whatever the case, and on a Cyrillic layout too."""
    letter = event.character if event.is_printable else None
    return (letter.lower() if letter and letter.isalpha() else event.key).translate(_SAME_KEY)
