"""Carries out the commands that concern the game in hand."""

import math
from functools import partial
from typing import Any

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.game.moves import Move
from shithead_lan.session.core import game_waits
from shithead_lan.session.core.effects import Tell
from shithead_lan.session.core.human_seat import Decision, HumanSeat
from shithead_lan.session.core.questions import is_move_due
from shithead_lan.session.core.seats import LocalSeats
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import Hint, Notice
from shithead_lan.table.effects import Later
from shithead_lan.table.games import GamePhase
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.table import Table
from shithead_lan.table.wire.messages import HoldKind
from shithead_lan.text import counted

_NOTHING_TO_CHOOSE = "There is nothing to choose just now."


class StaleMove(Failure):
    """A move answers a decision that has passed."""


class GameCommands:
    """Every method raises Failure, with the reason, if it cannot be done."""

    def __init__(self, table: Table, seats: LocalSeats, tell: Tell) -> None:
        self.bot_finishes = False
        self._table = table
        self._seats = seats
        self._tell = tell
        self._hinting_at: Decision | None = None

    def handle(self, command: commands.GameCommand, now: float) -> Later[Any] | None:
        match command:
            case commands.SubmitMove(move, decision_id):
                self._submit(move, decision_id)
            case commands.Throw(shape):
                self._game().throw(shape)
            case commands.GiveUp():
                self._give_up()
            case commands.AlwaysJumpIn(on):
                self._seats.always_jumps = on
            case commands.AskForHint():
                return self._ask_for_hint()
            case commands.Pause():
                self._hold("pause", now)
            case commands.WaitLonger():
                self._hold("wait", now)
            case commands.VoteToDrop():
                self._vote_to_drop(now)
            case commands.GoOn():
                self._go_on(now)
            case commands.LetBotFinish():
                self._person().autopilot = True
                self.bot_finishes = True
                self._table.stop_asking()
        return None

    def _game(self) -> Replica:
        if self._table.game is None or self._table.phase is not GamePhase.PLAYING:
            raise Failure("You are not playing in a game just now.")
        return self._table.game

    def _person(self) -> HumanSeat:
        if self._seats.person is None:
            raise Failure("You have no seat to play just now.")
        return self._seats.person

    def _open_decision(self) -> Decision | None:
        return self._seats.person.decision if self._seats.person else None

    def _submit(self, move: Move, decision_id: int | None) -> None:
        decision = self._open_decision()
        if decision_id is not None and (decision is None or decision.id != decision_id):
            raise StaleMove("That choice has passed. Answer the latest one.")
        self._person().choose(move)

    def _give_up(self) -> None:
        game = self._game()
        seat = self._person().seat
        is_their_turn = is_move_due(game, seat)
        game.give_up(seat)
        if not is_their_turn:
            self._tell(Notice("You will give up when your turn comes."))

    def _ask_for_hint(self) -> Later[Any]:
        person = self._person()
        decision = person.decision
        if self._table.lobby and not self._table.lobby.hints:
            raise Failure("The host has turned hints off at this table.")
        if not (decision and decision.legal):
            raise Failure(_NOTHING_TO_CHOOSE)
        if decision is self._hinting_at:
            raise Failure("The hint is on its way.")
        self._hinting_at = decision
        return Later(person.hint_for(decision), partial(self._hint_if_in_time, decision))

    def _hint_if_in_time(self, decision: Decision, hint: Hint, now: float) -> Hint:
        self._hinting_at = None
        if decision is not self._open_decision():
            raise Failure(_NOTHING_TO_CHOOSE)
        return hint

    def _hold(self, kind: HoldKind, now: float) -> None:
        detector = self._game().detector
        self._person()
        if detector.holds.active:
            raise Failure("The game's timers are stopped already.")
        if not detector.holds.can_ask:
            raise Failure(
                f"You have used your {limits.HOLDS_A_GAME} pauses and waits in this game."
            )
        if kind == "wait" and not detector.away(now):
            raise Failure("Nobody is away just now.")
        self._table.hold(kind, now)

    def _vote_to_drop(self, now: float) -> None:
        game = self._game()
        if game_waits.drop_vote(game, now) is None:
            grace = counted(math.ceil(game.config.grace), "second")
            raise Failure(f"A vote opens once somebody has thought for {grace} on one move.")
        self._table.vote_to_drop()

    def _go_on(self, now: float) -> None:
        detector = self._game().detector
        if not (detector.holds.active or detector.is_cut_off(now)):
            raise Failure("The game is not paused, and nobody is cut off from it.")
        self._table.go_on(now)
