"""What every full screen has: a top line, a footer, and a menu of all its actions."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, TypeVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import Screen

from shithead_lan.ui.tui.base.canvas_view import CanvasView, table_app
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog
from shithead_lan.ui.tui.base.footer import KeyFooter
from shithead_lan.ui.tui.base.menu import Row
from shithead_lan.ui.tui.base.text import Lines
from shithead_lan.ui.tui.canvas import Box, Canvas

_Result = TypeVar("_Result")
_HEADING_GAP = 2


class Woken(Message, bubble=False):
    """Another thread or a signal has news for a screen. Several in a row arrive as one."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, Woken)


class BaseScreen(Screen[_Result], inherit_bindings=False):
    """Subclasses give a `heading`, `compose_body` and their `BINDINGS`.

    F2 lists each active binding that has a `tooltip`, so that no action needs a letter key.
    """

    DEFAULT_CSS = """
    BaseScreen > #heading {
        dock: top;
        height: 1;
        padding: 0 1;
        background: $bar-bg;
        & > Lines { text-wrap: nowrap; text-overflow: ellipsis; }
        & > #heading-left { width: 1fr; }
        & > #heading-right { text-align: right; }
        &.alarm { background: $alarm-bg; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f2", "menu", show=False)]

    def __init__(self) -> None:
        super().__init__()
        self._heading_left = Lines(id="heading-left")
        self._heading_right = Lines(id="heading-right")
        self._heading = Horizontal(self._heading_left, self._heading_right, id="heading")
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self._stopped = False

    def heading(self) -> tuple[str, str]:
        """The left and right of the top line."""
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def redraw(self) -> None:
        """Brings the top line, every canvas and the footer up to date."""
        self._show_heading()
        for view in self.walk_children(CanvasView):
            view.repaint()
        self.refresh_bindings()

    def close(self, result: _Result | None = None) -> None:
        """Goes back to the screen beneath, or ends the app if there is none."""
        if self is table_app(self).first:
            self.app.exit()
        elif self is self.app.screen:
            self.dismiss(result)

    def wake(self) -> None:
        """Has `on_woken` run soon. May be called from another thread, or for a signal."""
        if self._event_loop:
            with suppress(RuntimeError):  # The app has ended, and its loop is closed.
                self._event_loop.call_soon_threadsafe(self.post_message, Woken())

    def stop(self) -> None:
        """Closes soon. May be called from another thread, or for a signal."""
        self._stopped = True
        self.wake()

    def show(self, screen: Screen[Any]) -> None:
        self.app.push_screen(screen)

    def compose(self) -> ComposeResult:
        yield self._heading
        yield from self.compose_body()
        yield KeyFooter()

    def on_mount(self) -> None:
        self.watch(self.app, "alert", self._show_heading, init=False)
        self._event_loop = asyncio.get_running_loop()
        # News may have come before there was a loop to wake.
        self.wake()

    def on_woken(self) -> None:
        if self._stopped:
            self.close()
        else:
            self.redraw()

    def on_screen_resume(self) -> None:
        self.wake()

    def action_close(self) -> None:
        self.close()

    def action_interrupt(self) -> None:
        """Ctrl-C, which goes to the first screen whatever lies over it."""
        self.app.exit()

    def action_menu(self) -> None:
        rows = {"": Row("Back", action=self.redraw)}
        for node, binding, _, label in self.active_bindings.values():
            if label and label not in rows:
                action = partial(self.app.run_action, binding.action, node)
                key = self.app.get_key_display(binding)
                rows[label] = Row(label, action=action, keys=key if len(key) == 1 else "")
        self.show(ChoiceDialog("Menu", [*rows.values()]))

    def _show_heading(self) -> None:
        app = table_app(self)
        left, right = (app.alert, "") if app.alert else self.heading()
        self._heading.set_class(bool(app.alert), "alarm")
        self._heading_left.lines = [
            [(left, app.palette.alarm if app.alert else app.palette.strong)]
        ]
        self._heading_right.styles.width = cell_len(right) + _HEADING_GAP
        self._heading_right.lines = [[(right, app.palette.tones["quiet"])]] if right else []


class CanvasScreen(BaseScreen[_Result]):
    """A screen whose body is painted."""

    def paint_body(self, canvas: Canvas, box: Box) -> None:
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        yield CanvasView(lambda canvas: self.paint_body(canvas, canvas.box))
