"""A bot's seat in one game: when to ask it, and when its answer may be played."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from shithead_lan.game.events import Event, seen_by
from shithead_lan.game.moves import Jump, Move
from shithead_lan.game.referee.jumps import might_jump
from shithead_lan.session.core.effects import Emit
from shithead_lan.session.core.questions import Question, is_move_due, question_for
from shithead_lan.session.core.services import Bot
from shithead_lan.table.effects import Later
from shithead_lan.table.log.outcome import Result
from shithead_lan.table.replica.replica import Replica

_SHARE_OF_GRACE = 0.8  # a bot that took the whole grace time would get its peer dropped
_SECONDS_FOR_PEOPLE_TO_JUMP = 3
_SHARE_OF_A_RACE = (0.4, 0.7)


@dataclass
class _Asked:
    """A question that was put to the bot. Its `answer` is played no sooner than `not_before`."""

    question: Question
    answer: Move | None = None
    not_before: float | None = None

    def answered(self, move: Move, now: float) -> None:
        self.answer = move


class BotSeat:
    def __init__(self, game: Replica, seat: int, bot: Bot, emit: Emit) -> None:
        self.seat = seat
        self._game = game
        self._bot = bot
        self._emit = emit
        self._unheard: list[Event] = []
        self._asked: _Asked | None = None
        names = tuple(player.name for player in game.config.players)
        bot.begin_game(game.config.start.number, seat, names, game.config.referee)

    def hear(self, events: Sequence[Event]) -> None:
        self._unheard += [seen_by(event, self.seat) for event in events]

    def next_move(self, now: float) -> Move | None:
        """The move or jump to make now, if there is one. It asks the bot when that is due."""
        question = question_for(self._game, self.seat, jumps=self._bot.takes_jumps)
        if question is None or (question.kind == "prepare" and not self._is_due()):
            return None
        if self._asked is None or self._asked.question != question:
            self._asked = self._ask(question)
        asked = self._asked
        if not question.is_optional and not self._is_due():
            return None
        if asked.not_before is None:
            asked.not_before = now + self._seconds_to_wait(question)
        if now < asked.not_before or self._game.detector.holds.is_paused:
            return None
        declines = question.is_optional and asked.answer == Jump()
        if asked.answer is None or declines:
            return None
        self._asked = None
        return asked.answer

    def end(self, result: Result | None) -> None:
        if result:
            self._bot.end_game(result.ranking, result.ending, self._unheard)
        else:
            self._bot.end_game((), "void", self._unheard)

    def _is_due(self) -> bool:
        return is_move_due(self._game, self.seat)

    def _ask(self, question: Question) -> _Asked:
        asked = _Asked(question)
        seconds = _SHARE_OF_GRACE * self._game.config.grace
        job = self._bot.ask(self._game.view(self.seat), self._unheard, seconds)
        self._unheard = []
        self._emit(Later(job, asked.answered))
        return asked

    def _seconds_to_wait(self, question: Question) -> float:
        """It goes by public cards alone, so that the wait shows nothing of anybody's hand."""
        config = self._game.config
        position = self._game.state.game.position
        people = [seat for seat in position.in_from(0) if config.seats[seat].bot is None]
        if question.kind == "race":
            return self._seconds_to_react(question) if people else 0
        if question.kind == "jump" or not config.rules.jump_in:
            return 0
        if any(might_jump(config.referee.book, position, seat) for seat in people):
            return min(_SECONDS_FOR_PEOPLE_TO_JUMP, config.grace / 4)
        return 0

    def _seconds_to_react(self, question: Question) -> float:
        """About as long as a person takes to find a card, and not the same for every bot."""
        rng = random.Random(f"{question.at!r} {self.seat}")
        return self._game.race_seconds * rng.uniform(*_SHARE_OF_A_RACE)
