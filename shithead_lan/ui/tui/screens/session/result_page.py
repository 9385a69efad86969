"""The end screen: who lost, this game's order, the standings and the highlights."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalScroll

from shithead_lan.game.rules.describe import loser_title
from shithead_lan.session.model.snapshot import Result, Snapshot
from shithead_lan.session.model.standings import PlayerStanding
from shithead_lan.ui.common.wording import result_text
from shithead_lan.ui.common.wording.known_table_text import season_line
from shithead_lan.ui.common.wording.narrator import StyledText
from shithead_lan.ui.common.wording.status_text import POINTS, ordinal
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.text import FRAME_HEIGHT, Columns, Line, Lines, set_titles, wrapped
from shithead_lan.ui.tui.canvas import Span
from shithead_lan.ui.tui.theme import CellStyle, it_badge

_CROWN = ("•   •   •", "█▄ ▄█▄ ▄█", "█████████")
_ASCII_CROWN = ("o   o   o", "|\\ / \\ /|", "|_______|")
_DUNCE_CAP = ("▄█▄", "▄█████▄", "▄█████████▄")
_ASCII_DUNCE_CAP = ("/\\", "/  \\", "/____\\")
_MOST_STANDINGS = 8
_SIDE_BY_SIDE_FROM = 70


class ResultPage(VerticalScroll, can_focus=False):
    """The picture and the blank lines give way in a low window. The rest is scrolled to."""

    DEFAULT_CSS = """
    ResultPage { align-vertical: middle; }
    ResultPage > Lines { text-align: center; }
    ResultPage > HorizontalGroup { align-horizontal: center; }
    ResultPage #order { width: 5fr; max-width: 44; }
    ResultPage #standings { width: 8fr; max-width: 64; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._above = Lines()
        self._order = Columns(elastic=1, id="order")
        self._standings = Columns(elastic=1, id="standings")
        self._below = Lines()
        self._snapshot: Snapshot | None = None

    def compose(self) -> ComposeResult:
        yield self._above
        yield HorizontalGroup(self._order, self._standings)
        yield self._below

    def on_resize(self) -> None:
        if self._snapshot:
            self.show(self._snapshot)

    def show(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        result = snapshot.result
        assert result
        picture, above = self._verdict(snapshot, result)
        below = self._sentences(_afterword(snapshot, result))
        spare = self.size.height - len(above) - self._show_tables(snapshot, result) - len(below)
        if spare >= len(picture):
            above = [*picture, *above]
            spare -= len(picture)
        if spare >= 2:
            above = [*above, []]
            below = [[], *below]
        self._above.lines = above
        self._below.lines = below

    def _verdict(self, snapshot: Snapshot, result: Result) -> tuple[list[Line], list[Line]]:
        """A picture and the words. The cap is only for a loser who played to the end."""
        app = table_app(self)
        palette = app.palette
        told = result_text.verdict(snapshot, result) or [StyledText("Game over.")]
        headline = result_text.champion_line(snapshot)
        picture: list[Line] = []
        if headline:
            style = palette.lit
            picture = [[(row, palette.accent)] for row in (_ASCII_CROWN if app.ascii else _CROWN)]
        elif told[0].tone == "bad":
            headline = told.pop(0).text
            style = palette.it._replace(reverse=not palette.solid)
            if result.it not in result.departed:
                cap = _ASCII_DUNCE_CAP if app.ascii else _DUNCE_CAP
                picture = [[(row, CellStyle(style.bg or style.fg))] for row in cap]
        else:
            headline = told.pop(0).text
            style = palette.bubble._replace(bold=True)
        parts = wrapped(self, (headline, style), self.size.width - 4)
        banner = [[("  ", style), *part, ("  ", style)] for part in parts]
        return picture, [*banner, *self._sentences(told)]

    def _sentences(self, told: Iterable[StyledText]) -> list[Line]:
        tones = table_app(self).palette.tones
        spans = ((each.text, tones[each.tone]) for each in told)
        return [line for span in spans for line in wrapped(self, span, self.size.width)]

    def _show_tables(self, snapshot: Snapshot, result: Result) -> int:
        """Returns their height. After one game the standings would only repeat its order."""
        standings = snapshot.standings
        has_standings = bool(standings.match) or standings.games + standings.unconfirmed > 1
        has_order = not has_standings or self.size.width >= _SIDE_BY_SIDE_FROM
        order = self._order_rows(snapshot, result) if has_order and result.ranking else []
        ranked = self._standings_rows(snapshot) if has_standings else []
        if order and ranked:
            # Level with the names of the other table's columns.
            order.insert(0, [[], [], []])
        rows = max(len(order), len(ranked))
        for table, cells in ((self._order, order), (self._standings, ranked)):
            # Side by side, the two frames end on one line.
            table.styles.min_height = rows + FRAME_HEIGHT
            table.cells = cells
        return rows + FRAME_HEIGHT if rows else 0

    def _order_rows(self, snapshot: Snapshot, result: Result) -> list[list[Line]]:
        """Who finished where, and who is ready for another game."""
        palette = table_app(self).palette
        quiet = palette.tones["quiet"]
        has_missed_one = snapshot.standings.games > result.game
        title = "Your last game" if has_missed_one else "This game"
        set_titles(self._order, (title, palette.strong))
        rows: list[list[Line]] = []
        for place, seat in enumerate(result.ranking):
            player = result.players[seat]
            name = [self._player(snapshot, player.name, player.id)]
            if seat == result.it:
                title = loser_title(snapshot.rules).removeprefix("the ")
                name += [(" ", quiet), it_badge(palette, title)]
            fate = result_text.fate(snapshot, result, seat)
            if fate:
                note = (fate, palette.tones["bad"])
            else:
                note = (_readiness(snapshot, player.name, player.id), quiet)
            rows.append([[(ordinal(place), quiet)], name, [note]])
        return rows

    def _standings_rows(self, snapshot: Snapshot) -> list[list[Line]]:
        palette = table_app(self).palette
        quiet = palette.tones["quiet"]
        ranked = result_text.ranking(snapshot)
        shown = _best_and_me(ranked.players, result_text.my_id(snapshot))
        more = len(ranked.players) - len(shown)
        footnote = f"and {more} more" if more else POINTS.rstrip(".")
        set_titles(self._standings, (ranked.title, palette.strong), footnote)
        rows: list[list[Line]] = [[[], [], [("pts won lost", quiet)], []]]
        for player in shown:
            figures = [
                (f"{player.points:>3}", palette.strong),
                (f"{player.first:>4}{player.last:>5}", palette.tones["plain"]),
            ]
            note = (_note(player), palette.tones["good" if player.streak > 1 else "bad"])
            name = self._player(snapshot, player.name, player.id)
            rows.append([[(ordinal(player.place), quiet)], [name], figures, [note]])
        return rows

    def _player(self, snapshot: Snapshot, name: str, player: str) -> Span:
        palette = table_app(self).palette
        if player == result_text.my_id(snapshot):
            return "You", palette.accent
        return name, palette.strong


def _afterword(snapshot: Snapshot, result: Result) -> list[StyledText]:
    """The highlights. The audit is spoken of only if it found something."""
    told = [StyledText(line) for line in result_text.highlight_lines(snapshot)]
    record = result_text.head_to_head_line(snapshot)
    if record:
        told.append(StyledText(record, "quiet"))
    season = season_line(snapshot)
    if season:
        told.append(StyledText(season, "quiet"))
    if result.audit == "failed":
        findings = [result_text.AUDITS["failed"], *result.findings]
        told = [*(StyledText(text, "bad") for text in findings), *told]
    return told


def _readiness(snapshot: Snapshot, name: str, player: str) -> str:
    if name in snapshot.watchers:
        return "watches"
    seat = next((seat for seat in snapshot.lobby if seat.id == player), None)
    if seat is None:
        return "gone"
    return "√ ready" if seat.ready and not seat.bot else ""


def _best_and_me(players: tuple[PlayerStanding, ...], me: str) -> list[PlayerStanding]:
    mine = [player for player in players[_MOST_STANDINGS:] if player.id == me]
    return [*players[: _MOST_STANDINGS - len(mine)], *mine]


def _note(player: PlayerStanding) -> str:
    return "left" if player.gone else result_text.streak_text(player)
