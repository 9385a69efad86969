"""The built-in bots `random` and `greedy`. Others are measured against them, so they stay fixed."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from random import Random

from shithead_lan.game.cards import Card
from shithead_lan.game.moves import Blind, Move, Nominate, PickUp, Play, Prepare
from shithead_lan.game.referee import Referee
from shithead_lan.game.rulebook import Rulebook
from shithead_lan.game.view import View
from shithead_lan.players.player import Look, Player

RESTLESS_AFTER = 30


class RandomBot(Player):
    name = "random"

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        self._dice = Random(seed)

    def choose(self, legal: Sequence[Move], idle: int, look: Look) -> Move:
        return self._dice.choice(legal)


class Greedy(Player):
    name = "greedy"

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        self._dice = Random(seed)
        self._reluctance = _reluctance_under(referee.book)

    def choose(self, legal: Sequence[Move], idle: int, look: Look) -> Move:
        kind = type(legal[0])
        if kind is Nominate:
            return nominate_leader(look().view)
        if kind is Play and idle > RESTLESS_AFTER:
            return self._dice.choice([move for move in legal if type(move) is Play])
        return legal[0] if len(legal) == 1 else min(legal, key=self._reluctance)


def nominate_leader(view: View) -> Nominate:
    """The other seat with the fewest cards."""
    cards = {
        number: seat.hand_count + len(seat.face_up) + seat.face_down_count
        for number, seat in enumerate(view.seats)
        if number != view.seat and number not in view.out + view.departed
    }
    return Nominate(min(cards, key=cards.__getitem__))


@lru_cache(maxsize=8)
def _reluctance_under(book: Rulebook) -> Callable[[Move], tuple[int, ...]]:
    def worth(card: Card) -> int:
        return book.height[card] + len(book.ranks) * (card in book.wild)

    @cache
    def reluctance(move: Move) -> tuple[int, ...]:
        match move:
            case Prepare(cards):
                return (-sum(map(worth, cards)),)
            case Play(cards):
                return 0, worth(cards[0]), len(cards) if cards[0] in book.wild else -len(cards)
            case Blind(index):
                return 0, index
            case PickUp(cards):
                return 1, *map(worth, cards)
        return (2,)

    return reluctance
