"""The JSON front end: one object a line on stdout, and moves or commands on stdin."""

import json

import msgspec

from shithead_lan.game.moves import IllegalMove, Move, respelled
from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.describe import explain
from shithead_lan.session.model.commands import Command, LeaveTable, SubmitMove
from shithead_lan.session.model.snapshot import (
    BotRemark,
    CommandRejected,
    Dealt,
    Finished,
    Happened,
    Hint,
    Notice,
    Player,
    RulesChanged,
    SessionEvent,
    Snapshot,
)
from shithead_lan.session.model.standings import GameSummary
from shithead_lan.text import tidy
from shithead_lan.ui.common.move_choice import check_choice, is_new_decision, my_view
from shithead_lan.ui.common.prompts import alerts_and_waits, new_alerts
from shithead_lan.ui.common.situation import is_paused
from shithead_lan.ui.common.stdio import Output
from shithead_lan.ui.common.terminal import RunSession
from shithead_lan.ui.common.wording.status_text import seconds_until
from shithead_lan.ui.line import help_text
from shithead_lan.ui.line import json_messages as lines
from shithead_lan.ui.line.command_parser import LookAt, read_line
from shithead_lan.ui.line.driver import run_lines

_LONGEST_REASON = 200
_CUT_OFF = 'Too few of the others can be reached. Wait, or send "go on" to go on without them.'


def run_json(run_session: RunSession, *, attended: bool) -> None:
    run_lines(run_session, JsonFrontend, attended)


class JsonFrontend:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._last = Snapshot(stage="searching")
        self._lobby: lines.LobbyLine | None = None

    def say(self, sentence: str) -> None:
        self._write(Notice(sentence))

    def show(self, snapshot: Snapshot) -> None:
        for news in snapshot.news:
            # The result comes after it, since a program may take its last line for the result.
            if isinstance(news, Finished) and snapshot.standings.match:
                self._write(_standings(snapshot))
            if not (snapshot.autopilot and isinstance(news, Happened)):
                self._write(_line_for(snapshot, news))
        if snapshot.status and snapshot.status != self._last.status:
            self.say(snapshot.status)
        if snapshot.cut_off and not self._last.cut_off:
            self.say(_CUT_OFF)
        if snapshot.stage == "lobby" and (lobby := _lobby(snapshot)) != self._lobby:
            self._lobby = lobby
            self._write(lobby)
        if _status_changed(self._last, snapshot):
            self._write(_status(snapshot))
        if is_new_decision(self._last, snapshot):
            self._describe(snapshot)
        elif snapshot.view and snapshot.jumps and _is_new_jump(self._last, snapshot):
            self._write(lines.JumpLine(snapshot.game, snapshot.view, snapshot.jumps))
        self._last = snapshot

    def hear(self, snapshot: Snapshot, line: str) -> Command | None:
        if not line.strip():
            return None
        try:
            meant = (
                _read_object(snapshot, line)
                if line.lstrip()[0] == "{"
                else read_line(snapshot, line)
            )
        except IllegalMove as refusal:
            self._write(lines.RefusedLine(str(refusal)))
            return None
        rules = snapshot.rules if snapshot.stage in ("dealing", "playing") else snapshot.next_rules
        match meant:
            case "quit":
                return LeaveTable()
            case "help" | "help more":
                self.say("\n".join(help_text.whole_help(rules)))
            case "rules":
                self.say("\n".join(explain(rules)))
            case "table" | "hand" | "pile" | LookAt():
                self._describe(snapshot)
            case "status":
                self._write(_status(snapshot))
            case "scores":
                self._write(_standings(snapshot))
            case str():
                self._write(lines.RefusedLine(f'"{meant}" is only for the plain mode'))
            case _:
                return meant
        return None

    def _describe(self, snapshot: Snapshot) -> None:
        if snapshot.view and snapshot.stage == "playing":
            view = my_view(snapshot) if snapshot.legal else snapshot.view
            self._write(lines.TurnLine(snapshot.game, view, snapshot.legal))
        else:
            self._write(_lobby(snapshot))

    def _write(self, line: lines.Line) -> None:
        # Escaped to ASCII, so that the line is the same bytes whatever stdout's encoding is.
        self._output.write(json.dumps(msgspec.to_builtins(line), separators=(",", ":")) + "\n")


def _read_object(snapshot: Snapshot, line: str) -> SubmitMove:
    try:
        move = respelled(msgspec.json.decode(line, type=Move))
    except (msgspec.DecodeError, RecursionError) as error:
        raise IllegalMove(f"that is not a move: {tidy(str(error), _LONGEST_REASON)}") from None
    check_choice(snapshot, move)
    return SubmitMove(move, snapshot.decision_id)


def _lobby(snapshot: Snapshot) -> lines.LobbyLine:
    players = tuple(Player(seat.name, seat.id, seat.bot is not None) for seat in snapshot.lobby)
    match = snapshot.standings.match
    timers = snapshot.turn_seconds, snapshot.grace_seconds
    games = match.length if match else None
    return lines.LobbyLine(players, snapshot.next_rules, *timers, snapshot.hints, games)


def _standings(snapshot: Snapshot) -> lines.StandingsLine:
    return lines.StandingsLine(**msgspec.structs.asdict(snapshot.standings))


def _is_new_jump(last: Snapshot, snapshot: Snapshot) -> bool:
    return (last.jumps, last.decision_id) != (snapshot.jumps, snapshot.decision_id)


def _without_jumps(snapshot: Snapshot) -> Snapshot:
    """A jump has a line of its own, and so is no alert."""
    return msgspec.structs.replace(snapshot, jumps=())


def _status_changed(last: Snapshot, snapshot: Snapshot) -> bool:
    last, snapshot = _without_jumps(last), _without_jumps(snapshot)
    alerts_differ = new_alerts(last, snapshot) or new_alerts(snapshot, last)
    return bool(alerts_differ) or _away(last) != _away(snapshot)


def _away(snapshot: Snapshot) -> tuple[str, ...]:
    seats = snapshot.lobby if snapshot.stage in ("lobby", "over") else snapshot.seats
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
    paused, away = is_paused(snapshot), _away(snapshot)
    return lines.StatusLine(snapshot.connection, paused, away, snapshot.must_accept, alerts)


def _line_for(snapshot: Snapshot, news: SessionEvent) -> lines.Line:
    match news:
        case Dealt(game=game, ms=ms, again=again):
            return lines.RedealtLine(game, ms) if again else lines.DealtLine(game, ms)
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
        case CommandRejected(text):
            return lines.RefusedLine(text)
        case Hint(move, reason):
            return lines.HintLine(move, reason)
        case RulesChanged(before, after):
            return lines.RulesLine(after, tuple(changes(before, after)))
        case BotRemark(name, text):
            return Notice(f"{name}: {text}")
    return news
