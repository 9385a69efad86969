"""The built-in bots `random` and `greedy`. Others are measured against them, so they stay fixed."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from random import Random

from shithead_lan.game.cards import Card
from shithead_lan.game.moves import (
    CALLS,
    Blind,
    HighOrLow,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.rulebook import Rulebook
from shithead_lan.game.view import View
from shithead_lan.players.base import Observe, Strategy

RESTLESS_AFTER = 30


class RandomBot(Strategy):
    name = "random"
    takes_jumps = True

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        self._rng = Random(seed)

    def choose(self, legal: Sequence[Move], idle: int, look: Observe) -> Move:
        return self._rng.choice(legal)


class Greedy(Strategy):
    name = "greedy"
    takes_jumps = True

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        self._rng = Random(seed)
        self._referee = referee

    def choose(self, legal: Sequence[Move], idle: int, look: Observe) -> Move:
        referee = self._referee
        if referee.adds_moves and len(legal) > 1:
            # A yardstick must play as it always has, so it leaves out the moves added since.
            view = look().view
            legal = [move for move in legal if not referee.is_added(view, move)]
        kind = type(legal[0])
        if kind is Play and idle > RESTLESS_AFTER:
            return self._rng.choice([move for move in legal if type(move) is Play])
        if len(legal) == 1 or kind is Blind:
            return legal[0]
        if kind is Prepare:
            return _best_face_up(referee.book, legal)
        if kind is Nominate:
            return _nominate_leader(look().view)
        if kind is HighOrLow:
            return harder_call(referee.book, look().view.top)
        return min(legal, key=_greedy_order(referee.book))


def harder_call(book: Rulebook, top: Card | None) -> HighOrLow:
    """The call that lets fewer cards follow."""
    return HighOrLow(min(CALLS, key=lambda call: len(book.fitting_on(top, None, call))))


def _nominate_leader(view: View) -> Nominate:
    """The other seat with the fewest cards."""
    cards = {
        number: seat.hand_count + len(seat.face_up) + seat.face_down_count
        for number, seat in enumerate(view.seats)
        if number != view.seat and number not in view.out + view.departed
    }
    return Nominate(min(cards, key=cards.__getitem__))


@lru_cache(maxsize=8)
def _card_values(book: Rulebook) -> dict[Card, int]:
    """By rank, with the wild cards above the rest."""
    values = dict(book.height)
    for card in book.wild:
        values[card] += len(book.ranks)
    return values


def _best_face_up(book: Rulebook, legal: Sequence[Move]) -> Prepare:
    value = _card_values(book).__getitem__
    rows = (move for move in legal if type(move) is Prepare)
    return max(rows, key=lambda row: sum(map(value, row.face_up)))


@lru_cache(maxsize=8)
def _greedy_order(book: Rulebook) -> Callable[[Move], tuple[int, ...]]:
    """A key that is least for the move that `greedy` likes best."""
    value = _card_values(book)

    @cache
    def move_cost(move: Move) -> tuple[int, ...]:
        match move:
            case Play(cards) | Jump(cards) if cards:
                return 0, value[cards[0]], len(cards) if cards[0] in book.wild else -len(cards)
            case PickUp(cards):
                return 1, *(value[card] for card in cards)
        return (2,)

    return move_cost
