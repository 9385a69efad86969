"""The plain front end: it says what has changed, a line at a time, for screen readers and pipes."""

import sys
from collections.abc import Iterable, Iterator

from shithead_lan.errors import Failure
from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.rules.describe import goal
from shithead_lan.game.rules.model import CHANGED, Rules
from shithead_lan.game.view import View
from shithead_lan.session.model.commands import Command, LeaveTable, PlainCommand, SubmitMove
from shithead_lan.session.model.snapshot import (
    CommandRejected,
    Finished,
    Happened,
    Hint,
    Listening,
    RulesChanged,
    SessionEvent,
    Snapshot,
)
from shithead_lan.store.preferences import Preferences, read_preferences, save_preferences
from shithead_lan.ui.common.glyphs import as_sentence, with_faces
from shithead_lan.ui.common.move_choice import (
    TOO_LATE,
    JumpRace,
    is_needless_pick_up,
    is_new_decision,
)
from shithead_lan.ui.common.move_parser import names_no_move
from shithead_lan.ui.common.next_level import count_game, suggestion
from shithead_lan.ui.common.prompts import new_alerts
from shithead_lan.ui.common.situation import in_game, is_paused, only_bots_are_left
from shithead_lan.ui.common.stdio import Output, as_text
from shithead_lan.ui.common.terminal import DisplayOptions, RunSession, is_terminal
from shithead_lan.ui.common.tips import Tips
from shithead_lan.ui.common.wording import result_text
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.common.wording.status_text import (
    hint_text,
    rules_change_lines,
    tell_news,
)
from shithead_lan.ui.common.wording.table_text import table_lines
from shithead_lan.ui.line import game_text, plain_text
from shithead_lan.ui.line.command_parser import Ask, LookAt, is_command, read_line
from shithead_lan.ui.line.driver import run_lines
from shithead_lan.ui.line.transcript import Transcript


def run_plain(run_session: RunSession, display: DisplayOptions, *, attended: bool) -> None:
    # A script reads no tips, and must not use them up.
    is_a_person = attended and is_terminal(sys.stdin)

    def frontend(output: Output) -> PlainFrontend:
        return PlainFrontend(output, display.for_stdout(), coaches=is_a_person)

    run_lines(run_session, frontend, attended)


class PlainFrontend:
    """With `coaches`, it gives tips and suggests a harder bot, as the preferences say."""

    def __init__(self, output: Output, display: DisplayOptions, *, coaches: bool = False) -> None:
        self._output = output
        self._ascii = display.ascii
        self._rings = is_terminal(sys.stdout)
        self._last = Snapshot(stage="searching")
        self._standing: list[str] = []
        self._rules_told: Rules | None = None
        self._table_told: tuple[int, bool] | None = None
        self._hand_is_new = False
        self._unconfirmed: SubmitMove | None = None
        self._jump_race = JumpRace()
        self._transcript = Transcript()
        self._coaches = coaches
        self._preferences = read_preferences(self.say) if coaches else Preferences()
        self._tips = Tips(self._preferences, self._save_preferences)

    def say(self, sentence: str) -> None:
        self._write([sentence])

    def is_urgent(self, snapshot: Snapshot, line: str) -> bool:
        return False

    def show(self, snapshot: Snapshot) -> None:
        last = self._last
        self._last = snapshot
        narrator = Narrator.of(snapshot, aloud=True)
        self._hand_is_new |= game_text.gained_a_hand(snapshot)
        self._tell_what_happened(last, snapshot, narrator)
        if snapshot.stage != "searching":
            self._tell_rules(snapshot.next_rules)
        self._write(_all_clear(last, snapshot))
        standing = plain_text.standing_lines(snapshot, narrator)
        self._write(line for line in standing if line not in self._standing)
        self._standing = standing
        fresh = new_alerts(last, snapshot, aloud=True)
        self._write(line for alert in fresh for line in plain_text.alert_lines(alert))
        tip = self._tips.next(snapshot) if self._coaches else None
        asks = is_new_decision(last, snapshot)
        if snapshot.view and asks:
            self._ask_for_move(snapshot, snapshot.view, narrator, tip)
        elif _has_just_prepared(last, snapshot):
            self.say("Waiting for the others to choose face-up cards.")
        if self._rings and (asks or any(alert.mine for alert in fresh)):
            self._output.write("\a")

    def hear(self, snapshot: Snapshot, line: str) -> Command | None:
        asked = self._unconfirmed
        self._unconfirmed = None
        word = line.strip().lower()
        if asked and word in ("y", "yes"):
            return asked
        if word == "stay" or (asked and word in ("n", "no")):
            line = "status"
        try:
            meant = read_line(snapshot, line)
        except IllegalMove as refusal:
            chatty = snapshot.join_command and names_no_move(line) and not is_command(line)
            advice = ' To chat, put "say" first.' if chatty else ""
            self.say(_refusal(snapshot, str(refusal)) + advice)
            return None
        if meant == "repeat":
            self._output.write(as_text(self._transcript.recall("repeat"), self._ascii))
            return None
        self._transcript.typed()
        return self._carry_out(snapshot, meant, asked)

    def _carry_out(
        self, snapshot: Snapshot, meant: PlainCommand | Ask, asked: SubmitMove | None
    ) -> Command | None:
        if isinstance(meant, LeaveTable) or (meant == "quit" and not in_game(snapshot)):
            self.say(f"You are leaving the {'game' if in_game(snapshot) else 'table'}.")
            return LeaveTable()
        if isinstance(meant, str | LookAt):
            self._write(self._answer(snapshot, meant))
            return None
        doubtful = isinstance(meant, SubmitMove) and is_needless_pick_up(snapshot.legal, meant.move)
        if isinstance(meant, SubmitMove) and doubtful and meant != asked:
            self._unconfirmed = meant
            self.say('You have a card that fits. Type "yes" to pick up anyway, or play it.')
            return None
        self._jump_race.sent(snapshot, meant)
        return meant

    def _answer(self, snapshot: Snapshot, ask: Ask) -> Iterable[str]:
        match ask:
            case "last" | "history":
                return self._transcript.recall(ask)
            case "tips on" | "tips off" if not self._coaches:
                return ["Tips are only for a person who plays at a terminal."]
            case "tips on" | "tips off":
                self._tips.turn(on=ask == "tips on")
                return [f"Tips are {ask.removeprefix('tips ')}."]
        return plain_text.answer(snapshot, ask, Narrator.of(snapshot, aloud=True))

    def _write(self, lines: Iterable[str]) -> None:
        said = list(lines)
        self._transcript.said(said)
        if said:
            self._output.write(as_text(said, self._ascii))

    def _save_preferences(self) -> None:
        try:
            save_preferences(self._preferences)
        except Failure as failure:
            self._coaches = False
            self.say(str(failure))

    def _tell_what_happened(self, last: Snapshot, snapshot: Snapshot, narrator: Narrator) -> None:
        """Moves among bots alone are not read out, but `history` has them."""
        is_skipping = only_bots_are_left(last)
        for news in snapshot.news:
            lines = list(_news(snapshot, news, narrator))
            self._transcript.happened(news, lines, narrator.me)
            if not (is_skipping and isinstance(news, Happened)):
                self._write(lines)
            if isinstance(news, Finished) and self._coaches:
                self._suggest_a_level(snapshot)
        if self._jump_race.is_lost(snapshot):
            self.say(TOO_LATE)
        is_playing_on = last.stage == snapshot.stage == "playing" and not is_skipping
        if last.view and snapshot.view and is_playing_on:
            self._write(game_text.milestones(last.view, snapshot.view, narrator))

    def _suggest_a_level(self, snapshot: Snapshot) -> None:
        level = count_game(self._preferences, snapshot)
        self._save_preferences()
        if level and suggestion(self._preferences, level):
            self.say(suggestion(self._preferences, level))

    def _ask_for_move(
        self, snapshot: Snapshot, view: View, narrator: Narrator, tip: str | None
    ) -> None:
        """The whole table is read out once a game, and after that a hand only when it is new."""
        told = (snapshot.game, view.phase == "prepare")
        lines = [""]
        if view.phase == "prepare" and view.seat is not None:
            face_up = narrator.cards(view.seats[view.seat].face_up)
            lines.append(f"You were dealt {narrator.cards(view.hand)}, and face up {face_up}.")
        elif told != self._table_told:
            lines += table_lines(snapshot, view, narrator)
        elif self._hand_is_new and view.hand:
            lines.append(f"Your hand is now {narrator.cards(view.hand)}.")
        if tip:
            lines.append(tip)
        self._table_told = told
        self._hand_is_new = False
        self._unconfirmed = None
        self._write([*lines, *game_text.decision_lines(snapshot, view, narrator)])

    def _tell_rules(self, rules: Rules) -> None:
        """The lobby's rules, since passing that alternates from game to game is not a change."""
        if self._rules_told is None:
            self._write([*plain_text.rules_lines(rules), goal(rules)])
            self.say('Type "help" to learn the game and what to type.')
        elif rules != self._rules_told:
            self._write(rules_change_lines(self._rules_told, rules))
            if rules.name.removesuffix(CHANGED) != self._rules_told.name.removesuffix(CHANGED):
                self.say('Type "rules" to hear them in full.')
        self._rules_told = rules


def _news(snapshot: Snapshot, news: SessionEvent, narrator: Narrator) -> Iterable[str]:
    match news:
        case Listening(table):
            return [f"You are at {table}."]
        case Finished(result, record):
            ending = result_text.tell_result(snapshot, result, aloud=True)
            return ["", *ending, f"The record is in {record}"]
        case CommandRejected(text):
            return [_refusal(snapshot, text)]
        case Hint():
            return [hint_text(news, narrator)]
        case RulesChanged():
            return []  # Told by comparing with what was last read out, which misses no change.
    return (told.text for told in tell_news(snapshot, news, narrator))


def _refusal(snapshot: Snapshot, text: str) -> str:
    """Between games, a card's code in a refusal is how a rule is to be typed, so it stays."""
    if snapshot.stage == "playing":
        return with_faces(snapshot.rules, text, aloud=True)
    return as_sentence(text)


def _has_just_prepared(last: Snapshot, snapshot: Snapshot) -> bool:
    still = snapshot.view is not None and snapshot.view.phase == "prepare"
    return still and bool(last.legal) and not (snapshot.legal or is_paused(snapshot))


def _all_clear(last: Snapshot, snapshot: Snapshot) -> Iterator[str]:
    """On a screen an alert goes away when it is over, and here that has to be said."""
    if last.connection == "offline" and snapshot.connection == "online":
        yield "You are connected again."
    if is_paused(last) and not is_paused(snapshot):
        yield "The pause is over."
    if last.must_accept and not snapshot.must_accept and snapshot.stage == "lobby":
        yield "You are ready."
    if last.always_jumps != snapshot.always_jumps:
        how = "without being asked" if snapshot.always_jumps else "only when you say so"
        yield f"You now jump in and throw in {how}."
    if snapshot.hints and not last.hints:
        yield "Hints are on."
    if last.standings.match and not snapshot.standings.match:
        yield "The match is off."
