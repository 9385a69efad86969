"""The JSON front end: one object a line on stdout, and moves or commands on stdin."""

import json
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.describe import explain
from shithead_lan.session.model.commands import Command, LeaveTable, Request, RequestId
from shithead_lan.session.model.snapshot import (
    BotRemark,
    CommandDone,
    CommandRejected,
    Dealt,
    Finished,
    Happened,
    Hint,
    Notice,
    Player,
    RulesChanged,
    SeatInfo,
    SessionEvent,
    Snapshot,
    Threw,
)
from shithead_lan.session.model.standings import GameSummary
from shithead_lan.ui.common.move_choice import is_new_decision, my_view
from shithead_lan.ui.common.prompts import alerts_and_waits, new_alerts
from shithead_lan.ui.common.situation import between_games, is_paused
from shithead_lan.ui.common.stdio import Output
from shithead_lan.ui.common.terminal import RunSession
from shithead_lan.ui.common.wording.result_text import proof_lines
from shithead_lan.ui.common.wording.status_text import seconds_until
from shithead_lan.ui.line import help_text
from shithead_lan.ui.line import json_messages as lines
from shithead_lan.ui.line.command_parser import Ask, LookAt, is_question, read_line
from shithead_lan.ui.line.driver import run_lines
from shithead_lan.ui.line.json_commands import id_in, is_object, read_object

_CUT_OFF = 'Too few of the others can be reached. Wait, or send "go on" to go on without them.'


def run_json(run_session: RunSession, *, attended: bool) -> None:
    run_lines(run_session, JsonFrontend, attended)


class JsonFrontend:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._last = Snapshot(stage="searching")
        self._lobby: lines.LobbyLine | None = None

    def say(self, sentence: str) -> None:
        self._write(lines.NoticeLine(sentence))

    def show(self, snapshot: Snapshot) -> None:
        last = self._last
        self._last = snapshot
        for news in snapshot.news:
            self._tell(snapshot, news)
        if snapshot.status and snapshot.status != last.status:
            self.say(snapshot.status)
        if snapshot.cut_off and not last.cut_off:
            self.say(_CUT_OFF)
        if snapshot.stage == "lobby" and _lobby(snapshot) != self._lobby:
            self._lobby = _lobby(snapshot)
            self._write(self._lobby)
        if _status_changed(last, snapshot):
            self._write(_status(snapshot))
        is_new_choice = is_new_decision(last, snapshot) or _is_new_jump(last, snapshot)
        if is_new_choice or _is_new_view(last, snapshot):
            self._write(_table(snapshot))

    def is_urgent(self, snapshot: Snapshot, line: str) -> bool:
        return is_object(line) or is_question(line, snapshot)

    def hear(self, snapshot: Snapshot, line: str) -> Command | None:
        if not line.strip():
            return None
        request = id_in(line)
        try:
            meant = read_object(snapshot, line) if is_object(line) else read_line(snapshot, line)
        except IllegalMove as refusal:
            self._write(lines.RefusedLine(str(refusal), id=request))
            return None
        if meant in ("quit", LeaveTable()):
            # The session ends without a last word, so the answer comes from here.
            if request is not UNSET:
                self._write(lines.DoneLine(id=request))
            return LeaveTable()
        if isinstance(meant, str | LookAt):
            self._write(msgspec.structs.replace(_answer(snapshot, meant), id=request))
            return None
        return Request(_encoded(request), meant) if is_object(line) else meant

    def _tell(self, snapshot: Snapshot, news: SessionEvent) -> None:
        # The result comes after it, since a program may take its last line for the result.
        if isinstance(news, Finished) and snapshot.standings.match:
            self._write(_standings(snapshot))
        is_unasked = isinstance(news, CommandDone) and _decoded(news.id) is UNSET
        is_for_the_bot = isinstance(news, Happened) and snapshot.autopilot
        if not (is_unasked or is_for_the_bot):
            self._write(_line_for(snapshot, news))

    def _write(self, line: lines.Line) -> None:
        # Escaped to ASCII, so that the line is the same bytes whatever stdout's encoding is.
        self._output.write(json.dumps(msgspec.to_builtins(line), separators=(",", ":")) + "\n")


def _encoded(request: RequestId | UnsetType) -> str:
    """A client's id as text, so that none is taken for the number that the driver uses as one."""
    return "" if request is UNSET else json.dumps(request)


def _decoded(request: RequestId | None) -> Any:
    return json.loads(request) if isinstance(request, str) and request else UNSET


def _answer(snapshot: Snapshot, question: Ask) -> lines.Line:
    rules = snapshot.next_rules if between_games(snapshot) else snapshot.rules
    match question:
        case "help" | "help more":
            return lines.NoticeLine("\n".join(help_text.whole_help(rules)))
        case "rules":
            return lines.NoticeLine("\n".join(explain(rules)))
        case "proof":
            return lines.NoticeLine("\n".join(proof_lines(snapshot)))
        case "table" | "hand" | "pile" | LookAt():
            return _table(snapshot)
        case "status":
            return _status(snapshot)
        case "scores":
            return _standings(snapshot)
    return lines.RefusedLine(f'"{question}" is only for the plain mode')


def _table(snapshot: Snapshot) -> lines.Line:
    view = snapshot.view
    if view is None or between_games(snapshot):
        return _lobby(snapshot)
    turn_id = snapshot.decision_id
    if snapshot.legal:
        return lines.TurnLine(snapshot.game, my_view(snapshot), snapshot.legal, turn_id)
    if snapshot.jumps:
        return lines.JumpLine(snapshot.game, view, snapshot.jumps, turn_id, snapshot.race_for)
    return lines.ViewLine(snapshot.game, view)


def _players(seats: tuple[SeatInfo, ...]) -> tuple[Player, ...]:
    return tuple(Player(seat.name, seat.id, seat.bot is not None) for seat in seats)


def _lobby(snapshot: Snapshot) -> lines.LobbyLine:
    players = _players(snapshot.lobby)
    match = snapshot.standings.match
    timers = snapshot.turn_seconds, snapshot.grace_seconds
    games = match.length if match else None
    return lines.LobbyLine(players, snapshot.next_rules, *timers, snapshot.hints, games)


def _standings(snapshot: Snapshot) -> lines.StandingsLine:
    return lines.StandingsLine(**msgspec.structs.asdict(snapshot.standings))


def _is_new_jump(last: Snapshot, snapshot: Snapshot) -> bool:
    is_same = (last.jumps, last.decision_id) == (snapshot.jumps, snapshot.decision_id)
    return bool(snapshot.jumps) and not is_same


def _is_new_view(last: Snapshot, snapshot: Snapshot) -> bool:
    """A choice is put only once, so no view is printed while it is open."""
    if snapshot.stage != "playing" or snapshot.autopilot or snapshot.legal or snapshot.jumps:
        return False
    return snapshot.view != last.view or bool(last.legal or last.jumps)


def _without_jumps(snapshot: Snapshot) -> Snapshot:
    """A jump has a line of its own, and so is no alert."""
    return msgspec.structs.replace(snapshot, jumps=())


def _status_changed(last: Snapshot, snapshot: Snapshot) -> bool:
    last = _without_jumps(last)
    snapshot = _without_jumps(snapshot)
    alerts_differ = new_alerts(last, snapshot) or new_alerts(snapshot, last)
    return bool(alerts_differ) or _away(last) != _away(snapshot)


def _away(snapshot: Snapshot) -> tuple[str, ...]:
    seats = snapshot.lobby if between_games(snapshot) else snapshot.seats
    return tuple(seat.name for seat in seats if seat.presence == "away")


def _status(snapshot: Snapshot) -> lines.StatusLine:
    alerts = tuple(
        lines.Alert(
            alert._replace(until=None).sentence(),
            None if alert.until is None else seconds_until(alert.until),
            tuple(offer.word for offer in alert.offers),
            alert.details,
        )
        for alert in alerts_and_waits(_without_jumps(snapshot))
    )
    return lines.StatusLine(
        snapshot.connection, is_paused(snapshot), _away(snapshot), snapshot.must_accept, alerts
    )


def _line_for(snapshot: Snapshot, news: SessionEvent) -> lines.Line:
    match news:
        case Dealt(game=game, ms=ms, again=True):
            return lines.RedealtLine(game, ms)
        case Dealt(game=game, ms=ms):
            return lines.DealtLine(game, ms, _players(snapshot.seats), snapshot.rules)
        case Threw(throws):
            by_seat = tuple(map(dict(throws).get, range(len(snapshot.seats))))
            return lines.ThrewLine(snapshot.game, by_seat)
        case Happened(events):
            return lines.EventsLine(snapshot.game, events)
        case Finished(result, record, summary):
            summary = summary or GameSummary()
            return lines.ResultLine(
                **msgspec.structs.asdict(result),
                record=record,
                confirmed=summary.confirmed,
                disconnected=summary.disconnected,
            )
        case CommandDone(request):
            return lines.DoneLine(id=_decoded(request))
        case CommandRejected(text, request):
            return lines.RefusedLine(text, id=_decoded(request))
        case Hint(move, reason, request):
            return lines.HintLine(move, reason, id=_decoded(request))
        case Notice(text):
            return lines.NoticeLine(text)
        case RulesChanged(before, after):
            return lines.RulesLine(after, tuple(changes(before, after)))
        case BotRemark(name, text):
            return lines.NoticeLine(f"{name}: {text}")
    return news
