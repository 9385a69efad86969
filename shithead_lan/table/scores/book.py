"""Holds the results of one table's games."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from shithead_lan.table.scores.scored_game import ScoredGame
from shithead_lan.table.scores.season import Season
from shithead_lan.table.wire.messages import Lobby


class Scored(NamedTuple):
    """An effect: store this result. Its game has ended here, or a neighbour has sent it."""

    game: ScoredGame


class ScoreBook:
    """Owns the results that this peer holds. Nothing is ever taken out.

    Attributes:
        players: The keys of those who played them with others, the latest to be added last.
    """

    def __init__(self, stored: Iterable[ScoredGame]) -> None:
        self.players: dict[str, None] = {}
        self._games: list[ScoredGame] = []
        self._fingerprints: set[str] = set()
        self._season: Season | None = None
        self._lobby: Lobby | None = None
        for game in stored:
            self.add(game)

    def holds(self, game: ScoredGame) -> bool:
        return game.fingerprint in self._fingerprints

    def add(self, game: ScoredGame) -> None:
        self._games.append(game)
        if game.signed:
            self._fingerprints.add(game.fingerprint)
        self._season = None
        if not game.practice:
            for key in game.keys:
                self.players.pop(key, None)
                self.players[key] = None

    def season(self, lobby: Lobby) -> Season:
        """The season under a lobby: the same object until a result comes or the lobby changes."""
        if self._season is None or lobby is not self._lobby:
            self._lobby = lobby
            lasting = msgspec.structs.replace(lobby, count=0, sig="")
            if self._season is None or self._season.lobby != lasting:
                self._season = Season(self._games, lasting)
        return self._season
