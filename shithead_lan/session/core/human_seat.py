"""The person's seat in one game: what they may choose now, their clock, and moves made for them."""

import math
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import msgspec

from shithead_lan.game.events import Event, seen_by
from shithead_lan.game.moves import IllegalMove, Jump, Move, Prepare
from shithead_lan.game.view import View, imagine
from shithead_lan.session.core.effects import Emit, Tell
from shithead_lan.session.core.questions import Question, is_move_due, question_for
from shithead_lan.session.core.services import Players
from shithead_lan.session.model.snapshot import Hint, Notice
from shithead_lan.table.effects import Later
from shithead_lan.table.replica.replica import Replica


@dataclass
class Decision:
    """A question as it is put to the person: a move, or else a jump that they need not make."""

    id: int
    question: Question
    view: View
    legal: tuple[Move, ...] = ()
    jumps: tuple[Move, ...] = ()
    default: Prepare | None = None
    has_stand_in: bool = False
    chosen: Move | None = None

    @property
    def is_ready_to_show(self) -> bool:
        return self.question.kind != "prepare" or self.default is not None

    def offer_default(self, move: Prepare, now: float) -> None:
        self.default = move


class HumanSeat:
    """Owns the person's `decision`. Their answer waits here until the log is ready for it."""

    def __init__(
        self,
        game: Replica,
        seat: int,
        ids: Iterator[int],
        players: Players,
        emit: Emit,
        tell: Tell,
    ) -> None:
        self.seat = seat
        self.autopilot = False
        self.move_by: float | None = None
        self._game = game
        self._ids = ids
        self._players = players
        self._emit = emit
        self._tell = tell
        self._decision: Decision | None = None
        self._history: list[Event] = []
        self._prepare_by: float | None = None
        self._updated_at = 0.0

    @property
    def decision(self) -> Decision | None:
        """The choice that is open to the person, if there is one."""
        decision = self._decision
        return decision if decision and decision.chosen is None else None

    def hear(self, events: Sequence[Event]) -> None:
        self._history += [seen_by(event, self.seat) for event in events]

    def choose(self, move: Move) -> None:
        """Raises IllegalMove."""
        decision = self.decision
        referee = self._game.config.referee
        if self._is_paused:
            raise IllegalMove("the game is paused")
        if decision is None or (decision.jumps and not isinstance(move, Jump)):
            raise IllegalMove("it is not your turn")
        if isinstance(move, Jump) and decision.jumps:
            referee.jump_in(imagine(decision.view), self.seat, move.cards)
        else:
            referee.check(imagine(decision.view), move)
        declines = decision.jumps and move == Jump()
        if not declines:
            decision.chosen = referee.with_hold(move)

    def hint_for(self, decision: Decision) -> Callable[[], Awaitable[Hint]]:
        referee = self._game.config.referee
        return partial(self._players.hint, referee, decision.view, tuple(self._history))

    def next_move(self, now: float, *, always_jumps: bool) -> Move | None:
        """The move or jump to make now, if there is one. It keeps the `decision` up to date."""
        question = question_for(self._game, self.seat)
        self._run_clock(question, now)
        has_answered = self._decision is not None and self._decision.chosen is not None
        # After a pause the question is put afresh, so that a program knows to answer again.
        if question is None or (self._is_paused and not has_answered):
            self._decision = None
            return None
        if self._decision is None or self._decision.question != question:
            self._decision = self._decision_for(question)
        if self.decision:
            self._choose_unasked(self.decision, now, always_jumps)
        move = self._decision.chosen
        may_play = question.is_optional or is_move_due(self._game, self.seat)
        if move is None or self._is_paused or not may_play:
            return None
        self._decision = None
        return move

    @property
    def _is_paused(self) -> bool:
        return self._game.detector.holds.is_paused

    def _decision_for(self, question: Question) -> Decision:
        view = self._game.view(self.seat)
        if question.is_optional:
            jumps = tuple(self._game.jumps(self.seat))
            return Decision(next(self._ids), question, view, jumps=jumps)
        view = msgspec.structs.replace(view, turn=self.seat)
        legal = tuple(self._game.config.referee.legal(imagine(view)))
        decision = Decision(next(self._ids), question, view, legal)
        if question.kind == "prepare":
            self._emit(Later(self._suggestion_for(decision), decision.offer_default))
        return decision

    def _suggestion_for(self, decision: Decision) -> Callable[[], Awaitable[Move]]:
        referee = self._game.config.referee
        return partial(self._players.suggest, referee, decision.view, tuple(self._history))

    def _choose_unasked(self, decision: Decision, now: float, always_jumps: bool) -> None:
        if decision.question.kind == "race":
            return  # A computer would win every one.
        jumps = [move for move in decision.legal or decision.jumps if isinstance(move, Jump)]
        is_late = self.move_by is not None and now >= self.move_by
        if jumps == [Jump()] or (jumps and always_jumps):
            self.choose(max(jumps, key=lambda jump: len(jump.cards)))
        elif decision.legal and (self.autopilot or is_late) and not decision.has_stand_in:
            decision.has_stand_in = True
            self._emit(Later(self._suggestion_for(decision), partial(self._stand_in, decision)))

    def _stand_in(self, decision: Decision, move: Move, now: float) -> None:
        if decision is not self.decision:
            return
        if not self.autopilot:
            self._tell(Notice("Your time ran out, so a move was made for you."))
        self.choose(move)

    def _run_clock(self, question: Question | None, now: float) -> None:
        """The clock is the one that the others go by, so a restart neither resets nor loses it."""
        limit = self._game.config.turn_seconds
        is_preparing = question is not None and question.kind == "prepare"
        if limit is None or not is_preparing:
            self._prepare_by = None
        elif self._prepare_by is None:
            self._prepare_by = now + limit
        elif self._is_paused:
            self._prepare_by += now - self._updated_at
        self._updated_at = now

        if limit is None or question is None or question.is_optional:
            self.move_by = None
            return
        started = self._game.due_since if is_move_due(self._game, self.seat) else now
        self.move_by = min(started + limit, self._prepare_by or math.inf)
