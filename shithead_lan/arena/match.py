"""The earlier names of `play` and `deals`, until their last users have moved."""

from collections.abc import Sequence
from random import Random
from typing import Any

from shithead_lan.arena.deals import Deal, shuffle
from shithead_lan.arena.play import play_game
from shithead_lan.game.rules.model import Rules


def shuffled_deal(rng: Random, seats: int, rules: Rules) -> Deal:
    deck, dealer = shuffle(rng, seats, rules)
    return Deal(deck, dealer, tuple(range(seats)))


class Match:
    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def play(self, game: int, names: Sequence[str]) -> None:
        self._played = play_game(*self._arguments, number=game, names=names)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._played, name)
