"""Counts results by player: wins, losses, points, streaks, head-to-head and the title. No I/O."""

from collections import Counter
from collections.abc import Collection, Iterable

import msgspec

from shithead_lan.table.log.outcome import Forfeit, Player
from shithead_lan.table.scores.scored_game import ScoredGame


class PlayerScore(msgspec.Struct):
    """One player's counts.

    Attributes:
        points: One for each player beaten in each game.
        streak: Wins in a row or, below zero, losses in a row.
        unconfirmed: Games that no majority stands behind. They are in no other count.
        it_since: When the player last became "It", if they still are.
        beaten: How often the player finished ahead of each opponent that they met, by id.
    """

    name: str
    id: str
    bot: bool
    games: int = 0
    first: int = 0
    last: int = 0
    points: int = 0
    streak: int = 0
    best_streak: int = 0
    unconfirmed: int = 0
    it_since: int | None = None
    beaten: Counter[str] = msgspec.field(default_factory=Counter)


class Scoreboard:
    """The counts over one set of games, which are added in the order in which they were played."""

    def __init__(self, games: Iterable[ScoredGame] = ()) -> None:
        self.players: dict[str, PlayerScore] = {}
        self.games = 0
        self.unconfirmed = 0
        for game in games:
            self.count(game)

    def count(self, game: ScoredGame) -> None:
        result = game.result
        ranked = [self._score_of(result.players[seat]) for seat in result.ranking]
        if game.counts:
            self.games += 1
            for place, score in enumerate(ranked):
                _count_place(score, place, ranked[place + 1 :])
            for score in ranked[:-1]:
                score.it_since = None
        elif ranked:
            self.unconfirmed += 1
            for score in ranked:
                score.unconfirmed += 1
        # A cheat takes the title from any place, even in a void or unconfirmed game.
        if result.it is not None:
            self._score_of(result.players[result.it]).it_since = result.time

    def count_forfeit(self, forfeit: Forfeit) -> None:
        """Move the title and no more, since the places were still to be settled."""
        for player in forfeit.players:
            self._score_of(player).it_since = forfeit.time if player.id == forfeit.it else None

    def it_since(self, player: str) -> int | None:
        return self.players[player].it_since if player in self.players else None

    def title_holder(self) -> PlayerScore | None:
        """The last to lose. An earlier loser who has not played since yields to them."""
        titled = [score for score in self.players.values() if score.it_since is not None]
        return max(titled, key=lambda score: score.it_since or 0, default=None)

    def places(self, gone: Collection[str] = ()) -> list[tuple[int, PlayerScore]]:
        """The players, best first: by points, then most wins, then fewest losses.

        Places count from 0, and equals share one. Those whose ids are `gone` come after the rest.
        """

        def merit(score: PlayerScore) -> tuple[bool, int, int, int]:
            return score.id in gone, -score.points, -score.first, score.last

        scores = sorted(self.players.values(), key=lambda s: (merit(s), s.name, s.id))
        places: dict[tuple[bool, int, int, int], int] = {}
        for place, score in enumerate(scores):
            places.setdefault(merit(score), place)
        return [(places[merit(score)], score) for score in scores]

    def opponents(self, score: PlayerScore) -> list[tuple[PlayerScore, int, int]]:
        """Each opponent, and how often the player finished ahead and behind. Most met first."""
        met = (self.players[other] for other in score.beaten)
        rows = [(other, score.beaten[other.id], other.beaten[score.id]) for other in met]
        return sorted(rows, key=lambda row: -row[1] - row[2])

    def _score_of(self, player: Player) -> PlayerScore:
        score = self.players.get(player.id)
        if score is None:
            score = PlayerScore(player.name, player.id, player.bot)
            self.players[player.id] = score
        # A person who lends their seat to a bot for a game is still that person.
        if score.bot or not player.bot:
            score.name = player.name
            score.bot = player.bot
        return score


def _count_place(score: PlayerScore, place: int, beaten: list[PlayerScore]) -> None:
    score.games += 1
    score.points += len(beaten)
    for other in beaten:
        score.beaten[other.id] += 1
        other.beaten.setdefault(score.id, 0)
    if place == 0:
        score.first += 1
        score.streak = max(score.streak, 0) + 1
        score.best_streak = max(score.best_streak, score.streak)
    elif not beaten:
        score.last += 1
        score.streak = min(score.streak, 0) - 1
    else:
        score.streak = 0
