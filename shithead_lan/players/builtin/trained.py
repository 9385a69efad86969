"""The built-in bots `steady`, `expert` and `master`, which share one trained network.

`master` plays as well as it can. The two below it fall short as people do: they forget cards,
`steady` makes some of its moves by habit, and `expert` thinks ahead only now and then.
"""

import math
import time
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from shithead_lan.game.cards import Card
from shithead_lan.game.known_first import known_first
from shithead_lan.game.moves import Move
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import View
from shithead_lan.players.base import Checkpoint, Observation, Observe, Strategy, no_checkpoint
from shithead_lan.players.builtin.baseline import RESTLESS_AFTER, Greedy
from shithead_lan.players.builtin.decisions import distinct
from shithead_lan.players.builtin.greedy_rivals import GreedyRivals
from shithead_lan.players.builtin.network import NOT_LAST, shipped_weights, utility
from shithead_lan.players.builtin.search import ROUNDS, Ranked, Search, Weighed, shortlist

_SHARE_OF_TIME = 0.7


class _Trained(Strategy):
    """What the levels share: the network, the search, and a way out of a game that circles."""

    takes_jumps = True

    def __init__(self, checkpoint: Checkpoint = no_checkpoint) -> None:
        super().__init__(checkpoint)
        self._weights = shipped_weights()

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        self._referee = referee
        self._rng = Random(seed)
        rivals = GreedyRivals(referee, seed)
        self._search = Search(referee, self._weights, self._rng, self._checkpoint, rivals)

    def choose(self, legal: Sequence[Move], idle: int, look: Observe) -> Move:
        self.note = ""
        observation = look()
        self._search.tracker.hear(observation.events)
        move = legal[0]
        if len(distinct(legal)) > 1:
            move = self._think(observation, legal, idle)
        return known_first(self._referee.book, observation.view, move)

    def _think(self, observation: Observation, legal: Sequence[Move], idle: int) -> Move:
        raise NotImplementedError

    def _searched(
        self, observation: Observation, legal: Sequence[Move], idle: int, rounds: int
    ) -> Move:
        """The best move by a search. The note then has each move's chance."""
        deadline = time.monotonic() + observation.seconds * _SHARE_OF_TIME
        ranked = self._search.rank(observation.view, legal)
        if self._is_restless(idle):
            return self._any_of(ranked, idle)
        candidates = shortlist(ranked)
        if len(candidates) == 1:
            return ranked[0].move
        worth = utility(self._referee.rules)
        weighed = self._search.race(observation.view, candidates, worth, rounds, deadline)
        if not weighed:
            return ranked[0].move
        self.note = "Chance of not coming last: " + ", ".join(map(_in_brief, weighed))
        return weighed[0].move

    def _is_restless(self, idle: int) -> bool:
        """Never true up to RESTLESS_AFTER idle moves, and always true from five times as many."""
        return self._rng.random() < (idle / RESTLESS_AFTER - 1) / 4

    def _any_of(self, ranked: list[Ranked], idle: int) -> Move:
        """A random move. The longer the game has been idle, the less it favours good ones."""
        odds = [math.exp(each.log_odds * RESTLESS_AFTER / idle) for each in ranked]
        return self._rng.choices(ranked, odds)[0].move


class _Forgetful(_Trained):
    """Mostly plays the network's first choice for the cards that it remembers."""

    # How many it remembers of the cards last burned, and of those last picked up by each seat.
    memory: int
    # The share of its moves that it makes as `greedy` would.
    habit: float
    # The share of its moves, once the stock is empty, for which it counts cards and thinks ahead.
    care: float

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        super().start(referee, game, seat, players, seed)
        self._greedy = Greedy()
        self._greedy.start(referee, game, seat, players, seed)

    def _think(self, observation: Observation, legal: Sequence[Move], idle: int) -> Move:
        view = observation.view
        if self._rng.random() < self.habit:
            return self._greedy.choose(legal, idle, lambda: observation)
        if not view.stock_count and self._rng.random() < self.care:
            return self._searched(observation, legal, idle, rounds=1)
        ranked = self._search.rank(self._remembered(view), legal)
        return self._any_of(ranked, idle) if self._is_restless(idle) else ranked[0].move

    def _remembered(self, view: View) -> View:
        seats = tuple(replace(seat, known=self._latest(seat.known)) for seat in view.seats)
        return replace(view, seats=seats, burned=self._latest(view.burned))

    def _latest(self, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return cards[-self.memory :]


class Steady(_Forgetful):
    name = "steady"
    memory = 1
    habit = 0.1
    care = 0


class Expert(_Forgetful):
    name = "expert"
    memory = 8
    habit = 0
    care = 0.22


class Master(_Trained):
    """Counts every card, and searches."""

    name = "master"

    def _think(self, observation: Observation, legal: Sequence[Move], idle: int) -> Move:
        return self._searched(observation, legal, idle, ROUNDS)


def _in_brief(weighed: Weighed) -> str:
    move = weighed.move
    cards = getattr(move, "cards", None) or getattr(move, "face_up", ())
    detail = getattr(move, "seat", getattr(move, "call", ""))
    kind = f"{move.__struct_config__.tag} {detail}".strip()
    return f"{' '.join(cards) or kind} {weighed.chances[NOT_LAST]:.0%}"
