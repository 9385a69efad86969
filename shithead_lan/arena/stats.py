"""Counting an arena's games, and the results that `arena --json` prints."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

import msgspec

from shithead_lan.arena.inference import ByDeal, Sprt, interval, sprt, total
from shithead_lan.game.position import Ending
from shithead_lan.players.base import FaultKind

# Only a game at a table can be void.
ENDINGS: tuple[Ending, ...] = ("played_out", "stalemate", "walkover")


class GameResult(msgspec.Struct, frozen=True, tag="game", tag_field="type"):
    """A line of `arena --each --json`. Bots are given by their place in the arguments, from 0.

    `seating` is by seat, `ranking` is best first, and `faults` is by bot. `first` and `last`
    are what is counted: a stalemate is a last place for every bot that is still in.
    """

    game: int
    seating: tuple[int, ...]
    ranking: tuple[int, ...]
    ending: Ending
    moves: int
    faults: dict[int, FaultKind]
    first: int | None
    last: tuple[int, ...]


class Places(msgspec.Struct, frozen=True):
    """Counts of games."""

    first: int
    last: int


class Standing(msgspec.Struct, frozen=True):
    """`first`, `last` and the faults are counts. The intervals are 95% ones, of shares of games."""

    name: str
    first: int
    last: int
    faults: int
    first_interval: tuple[float, float]
    last_interval: tuple[float, float]
    faults_by_kind: dict[FaultKind, int]
    moves: int
    mean_ms: float
    slowest_ms: float
    by_ending: dict[Ending, Places]


class Standings(msgspec.Struct, frozen=True, tag="arena", tag_field="type"):
    """The last line of `arena --json`. `bots` is in the order of the arguments."""

    rules: str
    seed: int
    games: int
    moves: int
    seconds: float
    stalemates: int
    saved: int
    interrupted: bool
    bots: tuple[Standing, ...]
    endings: dict[Ending, int]
    sprt: Sprt | None


class Timing(msgspec.Struct):
    """How many moves a bot made, and the seconds that they took."""

    moves: int = 0
    seconds: float = 0.0
    slowest: float = 0.0

    @classmethod
    def of(cls, times: Sequence[float]) -> "Timing":
        return cls(len(times), sum(times), max(times, default=0.0))

    def add(self, other: "Timing") -> None:
        self.moves += other.moves
        self.seconds += other.seconds
        self.slowest = max(self.slowest, other.slowest)

    @property
    def mean_ms(self) -> float:
        return round(1000 * self.seconds / max(self.moves, 1), 4)


class BotTally(msgspec.Struct):
    first: ByDeal = msgspec.field(default_factory=Counter)
    last: ByDeal = msgspec.field(default_factory=Counter)
    first_by_ending: Counter[Ending] = msgspec.field(default_factory=Counter)
    last_by_ending: Counter[Ending] = msgspec.field(default_factory=Counter)
    faults: Counter[FaultKind] = msgspec.field(default_factory=Counter)
    timing: Timing = msgspec.field(default_factory=Timing)

    def standing(self, name: str) -> Standing:
        return Standing(
            name=name,
            first=total(self.first),
            last=total(self.last),
            faults=self.faults.total(),
            first_interval=interval(self.first),
            last_interval=interval(self.last),
            faults_by_kind={kind: self.faults[kind] for kind in get_args(FaultKind)},
            moves=self.timing.moves,
            mean_ms=self.timing.mean_ms,
            slowest_ms=round(1000 * self.timing.slowest, 4),
            by_ending={
                ending: Places(self.first_by_ending[ending], self.last_by_ending[ending])
                for ending in ENDINGS
            },
        )


class Tally:
    """The running totals of an arena. Its size does not depend on the number of games."""

    def __init__(self, bots: int) -> None:
        self.bots = [BotTally() for _ in range(bots)]
        self.endings: Counter[Ending] = Counter()

    @property
    def games(self) -> int:
        return self.endings.total()

    def add_deal(self, games: Sequence[GameResult], timings: Sequence[Timing]) -> None:
        for game in games:
            self.endings[game.ending] += 1
            if game.first is not None:
                self.bots[game.first].first_by_ending[game.ending] += 1
            for number in game.last:
                self.bots[number].last_by_ending[game.ending] += 1
            for number, fault in game.faults.items():
                self.bots[number].faults[fault] += 1
        firsts = [game.first for game in games]
        lasts = [number for game in games for number in game.last]
        for number, (bot, timing) in enumerate(zip(self.bots, timings, strict=True)):
            bot.first[firsts.count(number), len(games)] += 1
            bot.last[lasts.count(number), len(games)] += 1
            bot.timing.add(timing)

    def standings(self, names: Sequence[str]) -> tuple[Standing, ...]:
        return tuple(bot.standing(name) for bot, name in zip(self.bots, names, strict=True))

    def games_by_ending(self) -> dict[Ending, int]:
        return {ending: self.endings[ending] for ending in ENDINGS}

    def sprt(self) -> Sprt:
        """For two bots only."""
        first, second = self.bots
        return sprt(first.first[2, 2], second.first[2, 2])
