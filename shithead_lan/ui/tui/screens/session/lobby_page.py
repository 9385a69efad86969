"""The lobby: how to join, who is seated, the rules, and what has changed in them."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content

from shithead_lan.game.cards import MOST_SEATS
from shithead_lan.game.rules.describe import explain, goal
from shithead_lan.game.rules.model import Rules
from shithead_lan.limits import NAME_CHARACTERS
from shithead_lan.session.model.snapshot import SeatInfo, Snapshot
from shithead_lan.text import listed
from shithead_lan.ui.common.wording.known_table_text import season_line
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.common.wording.status_text import about, seconds_until, table_settings
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.text import FRAME_HEIGHT, Columns, Line, Lines, set_titles, wrapped
from shithead_lan.ui.tui.theme import CellStyle

# The frame, the padding inside it, and the scroll bar.
_FRAME_WIDTH = 5
_MORE = "↓ for more, or ? to read it all"


class Changes(NamedTuple):
    """How the rules have changed, or would."""

    title: str
    lines: Sequence[str]


class RulesBox(Vertical):
    """The changes, if there are any, and then the rules. What does not fit is scrolled to."""

    DEFAULT_CSS = "RulesBox > VerticalScroll { height: auto; max-height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self._text = Lines()
        self.scroller = VerticalScroll(self._text, classes="framed", can_focus=False)
        self._rules = Rules()
        self._changes: Changes | None = None

    def compose(self) -> ComposeResult:
        yield self.scroller

    def show(self, rules: Rules, changes: Changes | None) -> None:
        if (rules, changes) != (self._rules, self._changes):
            self._rules = rules
            self._changes = changes
            self.scroller.scroll_home(animate=False)
            self.on_resize()

    def on_resize(self) -> None:
        palette = table_app(self).palette
        room = self.size.height - FRAME_HEIGHT
        title = (f"Rules: {self._rules.name}", palette.strong)
        if self._changes:
            lines = [*self._wrapped(self._changes.lines), [], [title], *self._explained(0)]
            title = (self._changes.title, palette.accent)
        else:
            lines = self._explained(room)
        self._text.lines = lines
        self.scroller.display = room > 0
        set_titles(self.scroller, title, _MORE if len(lines) > room else "")

    def _explained(self, room: int) -> list[Line]:
        """If the rules are too long for the room, each power comes first in a word or two."""
        rules = self._rules
        aim = self._wrapped([goal(rules)])
        in_full = self._wrapped([*filter(None, [rules.description]), *explain(rules)])
        if len(aim + in_full) <= room or room <= 0:
            return aim + in_full
        if len(in_full) <= room:
            return in_full
        return [*self._wrapped(self._legend()), [], *aim, *in_full]

    def _legend(self) -> list[str]:
        """Two powers to a line, unless that would cut one short."""
        powers = Narrator(self._rules, (), None).legend()
        cells = [f"{holder:<3} {labels}" for holder, labels in powers]
        half = (self.size.width - _FRAME_WIDTH) // 2
        if any(cell_len(cell) >= half for cell in cells):
            return cells
        pairs = zip_longest(cells[::2], cells[1::2], fillvalue="")
        return [f"{left:<{half}}{right}" for left, right in pairs]

    def _wrapped(self, texts: Sequence[str]) -> list[Line]:
        width = self.size.width - _FRAME_WIDTH
        return [line for text in texts for line in wrapped(self, (text, CellStyle()), width, "  ")]


class LobbyPage(Vertical):
    DEFAULT_CSS = """
    LobbyPage { padding-top: 1; }
    LobbyPage > #invitation { text-align: center; }
    LobbyPage > #settings { padding: 0 2; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._invitation = Lines(id="invitation")
        self._seats = Columns(elastic=2, id="seats")
        self._settings = Lines(id="settings")
        self.rules = RulesBox()

    def compose(self) -> ComposeResult:
        yield self._invitation
        yield self._seats
        yield self._settings
        yield self.rules

    def show(self, snapshot: Snapshot, changes: Changes | None) -> None:
        quiet = table_app(self).palette.tones["quiet"]
        settings = " ".join([*table_settings(snapshot), season_line(snapshot)]).strip()
        self._invitation.lines = self._how_to_join(snapshot)
        self._show_seats(snapshot)
        self._settings.lines = [[(settings, quiet)]] if settings else []
        self.rules.show(snapshot.next_rules, changes)

    def _how_to_join(self, snapshot: Snapshot) -> list[Line]:
        """The code is no part of the command, where other programs could read it."""
        if not snapshot.join_command:
            return []
        palette = table_app(self).palette
        quiet = palette.tones["quiet"]
        command = [("Friends join with  ", quiet), (snapshot.join_command, palette.accent)]
        if not snapshot.code:
            return [command]
        return [command, [("and the code  ", quiet), (snapshot.code, palette.accent)]]

    def _show_seats(self, snapshot: Snapshot) -> None:
        palette = table_app(self).palette
        taken = len(snapshot.lobby)
        most = max(taken, snapshot.starts_at or MOST_SEATS)
        title = f"Seats: {taken} of {most}"
        if snapshot.watchers:
            title += f" · watching: {listed(snapshot.watchers)}"
        set_titles(self._seats, (title, palette.strong))
        rows = [self._row(number, seat, snapshot) for number, seat in enumerate(snapshot.lobby, 1)]
        if taken < most:
            rows.append([[], [("an empty seat", palette.faint)], []])
        self._seats.cells = rows

    def _row(self, number: int, seat: SeatInfo, snapshot: Snapshot) -> list[Line]:
        palette = table_app(self).palette
        quiet = palette.tones["quiet"]
        name = Content(seat.name).truncate(NAME_CHARACTERS, ellipsis=True).plain
        notes = about(seat, snapshot)
        if seat.held_until:
            notes.append(f"held {seconds_until(seat.held_until)} s")
        return [
            [(str(number), quiet)],
            [(f"{name} ", palette.strong)],
            [(" · ".join(notes), quiet)],
        ]
