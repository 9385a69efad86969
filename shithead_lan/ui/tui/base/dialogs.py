"""Dialogs: a choice, a text to read, and a line to type. Anybody's text stays text in them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from shithead_lan.text import printable
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.footer import KeyFooter
from shithead_lan.ui.tui.base.menu import Menu, Row
from shithead_lan.ui.tui.canvas import Action

_WIDEST = 78
_FRAME_AND_PADDING = 7
# More than any limit, so that what is too long is seen to be, and few enough to draw quickly.
_MOST_CHARACTERS_HELD = 4096


class Dialog(ModalScreen[None]):
    """Lies over the screen, but for its top line. Esc or a click outside closes it."""

    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > .frame {
        height: auto;
        max-height: 100%;
        max-width: 100%;
        margin-top: 1;
        padding: 0 1;
        background: $panel-bg;
        border: round $accent-fg;
        border-title-style: bold;
    }
    Dialog > .frame > Static { padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "back")]

    def action_close(self) -> None:
        if self.app.screen is self:
            self.dismiss()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.get_widget_at(*event.screen_offset)[0] is self:
            self.action_close()

    def close_and(self, action: Action) -> None:
        if self.app.screen is self:
            self.dismiss()
            # The app runs it, ahead of any keys that wait, since this dialog will be gone.
            self.app.call_next(action)
            self.app.call_next(table_app(self).redraw)


def _framed(frame: Widget, title: str, lines: Sequence[str]) -> Widget:
    frame.add_class("frame")
    frame.border_title = Content(printable(title))
    frame.styles.width = min(_WIDEST, max(map(cell_len, [title, *lines])) + _FRAME_AND_PADDING)
    return frame


class ChoiceDialog(Dialog):
    """A question. Choosing a row closes the dialog and then acts; a setting leaves it open.

    `rows` is a function if they can change, and `at` is the choice that Enter gives at first.
    """

    DEFAULT_CSS = """
    ChoiceDialog > .frame > Static { dock: top; padding: 1 1 0 1; }
    ChoiceDialog Menu { margin: 1 0; }
    """

    def __init__(
        self,
        title: str,
        rows: Sequence[Row] | Callable[[], Sequence[Row]],
        lines: Sequence[str] = (),
        at: int = 0,
    ) -> None:
        super().__init__()
        self._question = title
        self._notes = [printable(line) for line in lines]
        self._choices = rows if callable(rows) else lambda: rows
        self._menu = Menu(self._closing_rows, at=at)

    def compose(self) -> ComposeResult:
        rows = self._closing_rows()
        labels = max((cell_len(row.label) for row in rows if row.detail), default=0)
        texts = [f"{row.label:<{labels}}   {row.shown_detail} " for row in rows]
        with _framed(Vertical(), self._question, [*self._notes, *texts]):
            if self._notes:
                yield Static(Content("\n".join(self._notes)))
            yield self._menu
        yield KeyFooter()

    def on_mount(self) -> None:
        self.set_focus(self._menu)

    def _closing_rows(self) -> list[Row]:
        rows = self._choices()
        width = max((len(_key_cap(row)) for row in rows), default=0)
        return [self._closing_row(row, width) for row in rows]

    def _closing_row(self, row: Row, cap_width: int) -> Row:
        """The row with its key before its label, and an action that first closes the dialog."""
        if cap_width and row.can_be_chosen:
            row = row._replace(label=f"{_key_cap(row):<{cap_width}}  {row.label}")
        if row.action:
            row = row._replace(action=partial(self.close_and, row.action))
        return row


def _key_cap(row: Row) -> str:
    key = row.keys.partition(" ")[0]
    return key.capitalize() if len(key) > 1 else key


class TextDialog(Dialog):
    """Lines to scroll through, of which `headings` stand out."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "page", "more", key_display="↓ or Space for"),
        Binding("escape", "close", "back"),
        Binding("enter,q,question_mark,f1", "close", show=False),
    ]

    def __init__(
        self, title: str, lines: Sequence[str], headings: Sequence[str] = (), at_end: bool = False
    ) -> None:
        super().__init__()
        text = Content("\n").join(
            Content.styled(printable(line), "bold $accent-fg" if line in headings else "")
            for line in lines
        )
        self._text = _framed(VerticalScroll(Static(text)), title, lines)
        self._at_end = at_end

    def compose(self) -> ComposeResult:
        yield self._text
        yield KeyFooter()

    def on_mount(self) -> None:
        self.set_focus(self._text)
        for change in ("scroll_y", "virtual_size"):
            self.watch(self._text, change, self.refresh_bindings)
        if self._at_end:
            self._text.anchor()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "page" or self._text.scroll_y < self._text.max_scroll_y

    def action_page(self) -> None:
        self._text.scroll_page_down(animate=False)


class _Line(Input):
    def __init__(self, value: str, submit: Action) -> None:
        super().__init__(value)
        self.cursor_blink = False
        self._submit = submit

    def validate_value(self, value: str) -> str:
        return value[:_MOST_CHARACTERS_HELD]

    async def action_submit(self) -> None:
        self._submit()


class InputDialog(Dialog):
    """One line to type, in place of the footer. Text over `limit` is kept, and must be cut by hand.

    `done` is given the text, stripped. It is not called for no text, unless that `may_be_empty`.
    """

    DEFAULT_CSS = """
    InputDialog > Horizontal { dock: bottom; height: 1; background: $bar-bg; }
    InputDialog Static { width: auto; padding: 0 1; color: $quiet-fg; }
    InputDialog #prompt { color: $accent-fg; text-style: bold; }
    InputDialog .too-long { color: $alarm-fg; background: $alarm-bg; text-style: $alarm-style; }
    InputDialog Input { width: 1fr; }
    """

    def __init__(
        self,
        prompt: str,
        limit: int,
        done: Callable[[str], object],
        value: str = "",
        may_be_empty: bool = False,
    ) -> None:
        super().__init__()
        self._prompt = prompt
        self._limit = limit
        self._done = done
        self._may_be_empty = may_be_empty
        self._first_value = value
        self._advice = Static()

    def compose(self) -> ComposeResult:
        self._line = _Line(self._first_value, self._submit)
        with Horizontal():
            yield Static(Content(f"{printable(self._prompt)}:"), id="prompt")
            yield self._line
            yield self._advice

    def on_mount(self) -> None:
        self._line.select_on_focus = False
        self._line.select_all()
        self.set_focus(self._line)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        over = len(self._line.value.strip()) - self._limit
        advice = f"{over} over the limit of {self._limit}" if over > 0 else "Enter done  Esc cancel"
        self._advice.set_class(over > 0, "too-long").update(advice)

    def _submit(self) -> None:
        text = self._line.value.strip()
        if len(text) > self._limit:
            self.app.bell()
        elif text or self._may_be_empty:
            self.close_and(partial(self._done, text))
        else:
            self.action_close()
