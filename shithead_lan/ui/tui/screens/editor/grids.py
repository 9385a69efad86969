"""The matrices behind "Advanced", with a column for each rank: powers, and what fits on what."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from shithead_lan.game.cards import JOKER, Rank, ranks_in_order
from shithead_lan.game.rules.describe import holder_name, plurals
from shithead_lan.game.rules.powers import POWERS, ROWS
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.ui.common.glyphs import rank_face
from shithead_lan.ui.tui.base.menu import Row
from shithead_lan.ui.tui.screens.editor.draft import Draft, allowed
from shithead_lan.ui.tui.screens.editor.draft_dialog import DraftDialog
from shithead_lan.ui.tui.screens.editor.settings_menu import Page

_ON = "√"
_OFF = "."
_NEVER = " "
_LABEL_WIDTH = 15
_CELL_WIDTH = 4


class AdvancedPage(Page):
    def rows(self) -> list[Row]:
        return [
            Row("Powers", "every power against every rank", partial(self._open, "")),
            Row("Fits on", "the tops that each rank may go on", partial(self._open, "fits_on")),
            Row(
                "Followed by",
                "the ranks that may go on each top",
                partial(self._open, "followed_by"),
            ),
        ]

    def note(self) -> str:
        return "Few families need these. A row that you change overrules the card's powers."

    def _open(self, table: str) -> None:
        self.app.push_screen(FitsGrid(self.draft, table) if table else PowersGrid(self.draft))


class _Table(DataTable[Text]):
    """Enter, Space or a click calls `toggle`, once the cursor is on the cell."""

    DEFAULT_CSS = """
    _Table { height: 1fr; }
    _Table > .datatable--header, _Table:focus > .datatable--header, _Table > .datatable--fixed {
        color: $ground-fg;
        background: $panel-bg;
        background-tint: transparent;
    }
    _Table > .datatable--hover, _Table > .datatable--header-hover { background: transparent; }
    _Table:focus > .datatable--cursor,
    _Table > .datatable--header-cursor,
    _Table:focus > .datatable--fixed-cursor {
        color: $lit-fg;
        background: $lit-bg;
        text-style: $lit-style;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "select_cursor", "on/off")]

    def __init__(self, toggle: Callable[[], None]) -> None:
        super().__init__(cell_padding=0)
        self._toggle = toggle

    def action_select_cursor(self) -> None:
        self._toggle()

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        row = event.style.meta.get("row", -1)
        column = event.style.meta.get("column", -1)
        if row >= 0 and column >= 0 and not event.style.meta.get("out_of_bounds"):
            self.move_cursor(row=row, column=column)
            self._toggle()


class _Grid(DraftDialog):
    """Subclasses give the rows' `labels` and `marks`, and a cell's `note` and `toggle`."""

    def __init__(self, draft: Draft, title: str) -> None:
        self._table = _Table(self._toggle_and_redraw)
        self._shown: object = None
        super().__init__(draft, title, self._table)

    @property
    def ranks(self) -> Sequence[Rank]:
        return ranks_in_order(self.draft.rules.aces == "low")

    @property
    def cursor(self) -> Coordinate:
        return self._table.cursor_coordinate

    def labels(self) -> Sequence[str]:
        raise NotImplementedError

    def marks(self, row: int) -> Sequence[str]:
        raise NotImplementedError

    def toggle(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if self._shown != self.draft.rules:
            self._shown = self.draft.rules
            self._fill()
        super().redraw()

    def _toggle_and_redraw(self) -> None:
        self.toggle()
        self.redraw()

    def _fill(self) -> None:
        table = self._table
        cursor = self.cursor
        scrolled = table.scroll_y
        table.clear(columns=True)
        for rank in self.ranks:
            table.add_column(_cell(rank_face(self.draft.rules, rank)), width=_CELL_WIDTH)
        for row, label in enumerate(self.labels()):
            table.add_row(*map(_cell, self.marks(row)), label=Text(f" {label:<{_LABEL_WIDTH}}"))
        table.scroll_to(y=scrolled, animate=False)
        table.move_cursor(row=cursor.row, column=cursor.column)


class PowersGrid(_Grid):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, "Powers")

    def labels(self) -> Sequence[str]:
        return [row.label for row in ROWS.values()]

    def marks(self, row: int) -> Sequence[str]:
        powers = self.draft.rules.powers
        return [_ON if POWERS[row] in powers.get(rank, ()) else _OFF for rank in self.ranks]

    def note(self) -> str:
        row, column = self.cursor
        name = holder_name(self.draft.rules, self.ranks[column])
        condition = "" if self.marks(row)[column] == _ON else ", if you switch this on"
        return f"{name}{condition}: {ROWS[POWERS[row]].effect}."

    def toggle(self) -> None:
        self.draft.toggle_power(self.ranks[self.cursor.column], POWERS[self.cursor.row])


class FitsGrid(_Grid):
    """A row is a rank's entry in `fits_on` or `followed_by`, or else what its powers give."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("x,delete,backspace", "usual", "usual row")]

    def __init__(self, draft: Draft, key: str) -> None:
        self._key = key
        verb = "goes on" if key == "fits_on" else "is followed by"
        super().__init__(draft, f"The rank on the left {verb} the ranks that are ticked")

    def labels(self) -> Sequence[str]:
        rules = self.draft.rules
        names = {rank: holder_name(rules, rank) for rank in self.ranks}
        own = getattr(rules, self._key)
        return [f"{name} (yours)" if rank in own else name for rank, name in names.items()]

    def marks(self, row: int) -> Sequence[str]:
        rank = self.ranks[row]
        marks = dict.fromkeys(self.ranks, _OFF)
        marks |= dict.fromkeys(allowed(self.draft.rules, self._key, rank), _ON)
        return [_NEVER if self._why_never(rank, other) else mark for other, mark in marks.items()]

    def note(self) -> str:
        rules = self.draft.rules
        card, top = self._card_and_top(*self._pointed())
        verb = "fit" if rulebook_for(rules).rank_fits(card, top) else "do not fit"
        fact = f"{plurals(rules, [card]).capitalize()} {verb} on {plurals(rules, [top])}."
        if self._is_overruled(top):
            fact += ' "Followed by" decides that.'
        return self._why_never(*self._pointed()) or fact

    def toggle(self) -> None:
        rank, other = self._pointed()
        if not (self._why_never(rank, other) or self._is_overruled(other)):
            self.draft.toggle_fit(self._key, rank, other)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        own = getattr(self.draft.rules, self._key)
        return action != "usual" or self.ranks[self.cursor.row] in own

    def action_usual(self) -> None:
        self.draft.change({f"{self._key}.{self.ranks[self.cursor.row]}": "usual"})

    def _pointed(self) -> tuple[Rank, Rank]:
        return self.ranks[self.cursor.row], self.ranks[self.cursor.column]

    def _card_and_top(self, rank: Rank, other: Rank) -> tuple[Rank, Rank]:
        return (rank, other) if self._key == "fits_on" else (other, rank)

    def _is_overruled(self, top: Rank) -> bool:
        return self._key == "fits_on" and top in self.draft.rules.followed_by

    def _why_never(self, rank: Rank, other: Rank) -> str:
        rules = self.draft.rules
        _, top = self._card_and_top(rank, other)
        if JOKER in (rank, other) and not rules.jokers:
            return "Jokers are not in the deck."
        if not rulebook_for(rules).can_be_top(top):
            return f"{holder_name(rules, top)}s never count as the top: the card under them does."
        return ""


def _cell(text: str) -> Text:
    return Text(text, justify="center")
