"""A list to choose from, by arrows, by mouse or by each row's own key."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.strip import Strip
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from shithead_lan.text import printable
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.canvas import Action

_INDENT = 3
NUMBER_KEYS = 9
_Value = TypeVar("_Value")


class Row(NamedTuple):
    """One line of a menu. With neither `action` nor `turn`, it is a heading or a note.

    Attributes:
        keys: Keys that choose it at once, separated by spaces.
        id: Tells apart rows that may share a label.
        turn: Makes it a setting, and is called with -1 or 1 for Left, Right or a click.
    """

    label: str
    detail: str = ""
    action: Action | None = None
    keys: str = ""
    id: str = ""
    turn: Callable[[int], object] | None = None

    @property
    def can_be_chosen(self) -> bool:
        return bool(self.action or self.turn)

    @property
    def shown_detail(self) -> str:
        return f"◄ {self.detail} ►" if self.turn else self.detail


def numbered(rows: Iterable[Row]) -> list[Row]:
    """The rows, with the keys 1 to 9 given to the first of them."""
    return [
        row._replace(keys=str(number)) if number <= NUMBER_KEYS else row
        for number, row in enumerate(rows, 1)
    ]


def stepped(values: Sequence[_Value], now: _Value, step: int) -> _Value:
    """The next value of a setting, going round. From a value that is not listed, an end."""
    at = values.index(now) + step if now in values else min(step, 0)
    return values[at % len(values)]


class Menu(OptionList):
    """Shows what `rows` returns. On `reload` the pointer stays with its row, wherever that goes."""

    DEFAULT_CSS = "Menu { text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "go"),
        Binding("down,tab", "cursor_down", "choose", key_display="↑↓"),
        Binding("right,space", "turn(1)", "change", key_display="←→"),
        Binding("left", "turn(-1)", show=False),
    ]

    def __init__(
        self, rows: Callable[[], Sequence[Row]], label_width: int | None = None, at: int = 0
    ) -> None:
        super().__init__()
        self._get_rows = rows
        self._rows: Sequence[Row] = ()
        self._label_width = label_width
        self._start_at = at

    @property
    def pointed(self) -> Row | None:
        return None if self.highlighted is None else self._rows[self.highlighted]

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        before = self.pointed
        self._rows = self._get_rows()
        choices = [at for at, row in enumerate(self._rows) if row.can_be_chosen]
        labels = [printable(self._rows[at].label) for at in choices if self._rows[at].detail]
        width = self._label_width or max(map(cell_len, labels), default=0)
        self.set_options(
            Option(self._spelled(row, width), disabled=not row.can_be_chosen) for row in self._rows
        )
        same = [at for at in choices if before and _identity(self._rows[at]) == _identity(before)]
        self.highlighted = next(iter(same or choices[self._start_at :] or choices), None)
        self.refresh_bindings()

    def choose(self, row: Row) -> None:
        if row.action:
            row.action()
        elif row.turn:
            row.turn(1)
        self._show_change()

    def take_key(self, key: str) -> bool:
        row = next((row for row in self._rows if key in row.keys.split()), None)
        if row:
            self.choose(row)
        return row is not None

    def action_select(self) -> None:
        if self.pointed:
            self.choose(self.pointed)

    def action_turn(self, step: int) -> None:
        if self.pointed and self.pointed.turn:
            self.pointed.turn(step)
            self._show_change()

    def _show_change(self) -> None:
        """The screen may show what a row changes, even from beneath a dialog."""
        self.reload()
        table_app(self).redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or bool(self.pointed and self.pointed.turn)

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()

    def on_click(self, event: events.Click) -> None:
        at = event.style.meta.get("option")
        if at is not None and self._rows[at].turn:
            event.prevent_default()
            self.highlighted = at
            self.action_turn(1)

    def render_line(self, y: int) -> Strip:
        """The pointer is a shape too, so that it does not depend on colour."""
        line = super().render_line(y)
        if y + self.scroll_offset.y != self.highlighted or line.cell_length < _INDENT:
            return line
        return Strip.join([Strip([Segment(" ► ", next(iter(line)).style)]), line.crop(_INDENT)])

    def _spelled(self, row: Row, width: int) -> Content:
        label = printable(row.label)
        detail = printable(row.shown_detail)
        indent = " " * _INDENT
        if not row.can_be_chosen:
            note = (f"  {detail}", "$quiet-fg")
            return Content.assemble(indent, (label, "bold $accent-fg"), note)
        if detail:
            label = Content(label).truncate(width, ellipsis=True, pad=True).plain + "  "
        return Content(f"{indent}{label}{detail} ")


def _identity(row: Row) -> str:
    return row.id or row.label
