"""Stores each result, until the session takes them from its table."""

from collections.abc import Callable

from shithead_lan.session.model.standings import GameSummary, Standings
from shithead_lan.session.scoring.standings import ranked
from shithead_lan.session.scoring.summary import summary_of
from shithead_lan.store.scores import read_scores
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.outcome import Result
from shithead_lan.table.scores.scored_game import from_log


class ScoreKeeper:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._scores = read_scores(warn)
        self.add_forfeit = self._scores.add_forfeit
        self.it_since = self._scores.it_since

    def add_game(self, log: Log, head: Node, match: object) -> tuple[Result, GameSummary]:
        game = from_log(log, head)
        self._scores.add(game)
        return game.result, summary_of(log, head, game.result)

    def standings(self, table: str, game: int, match: object) -> Standings:
        games = self._scores.counted_at(table)
        return Standings(ranked(games), len(games))
