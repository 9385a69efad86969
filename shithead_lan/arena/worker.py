"""One job's share of an arena. A deal depends only on the seed and its number, not on the job."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TypeAlias

import msgspec

from shithead_lan.arena.deals import Deal, seeded_deal, seeded_rng
from shithead_lan.arena.play import play_game, seat_names
from shithead_lan.arena.pool import Job
from shithead_lan.arena.stats import GameResult, Timing
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.base import Strategy
from shithead_lan.players.external.limits import LOAD_SECONDS
from shithead_lan.players.registry import ReadyBot, greet_or_fail, make_player, what_happened

_REPORT_SECONDS = 0.2


class ArenaConfig(msgspec.Struct, frozen=True):
    """What to play.

    Attributes:
        save_lost: A folder for the games in which the first bot comes last.
        save_all: A folder for every game.
        sprt: Stop as soon as one of two bots is shown to be better.
        only_game: Play just the game with this number, as a longer run would have.
    """

    bots: tuple[str, ...]
    rules: Rules
    games: int
    seed: int
    seconds: float
    log: Path | None = None
    save_lost: Path | None = None
    save_all: Path | None = None
    sprt: bool = False
    only_game: int | None = None
    load_seconds: float = LOAD_SECONDS

    @property
    def game_numbers(self) -> range:
        return range(self.only_game or 1, (self.only_game or self.games) + 1)

    @property
    def deals(self) -> range:
        games = self.game_numbers
        seats = len(self.bots)
        return range((games[0] - 1) // seats, (games[-1] - 1) // seats + 1)

    def folders_for(self, result: GameResult) -> set[Path]:
        """Where this game is to be saved."""
        lost = self.save_lost if 0 in result.last else None
        return {folder for folder in (self.save_all, lost) if folder}


class DealResult(msgspec.Struct, frozen=True):
    """The games of one deal. `timings` are by bot, and `files` by the number of the game."""

    number: int
    games: list[GameResult]
    timings: list[Timing]
    files: dict[int, bytes]


class Batch(msgspec.Struct, frozen=True):
    """The deals that a job has finished since it last reported, and the bots' names."""

    names: list[str]
    deals: list[DealResult]


class BotWarning(msgspec.Struct, frozen=True):
    """A sentence for the person. Only the first about each bot and topic is worth showing."""

    bot: int
    topic: str
    text: str


News: TypeAlias = Batch | BotWarning


def play_deals(config: ArenaConfig, bots: Sequence[ReadyBot], deals: range, job: Job[News]) -> None:
    """Play these deals, reporting a few times a second. Only whole deals count."""
    with ExitStack() as stack:
        worker = _Worker(config, bots, job, stack)
        stack.callback(worker.report)
        for deal in deals:
            job.checkpoint()
            worker.play_deal(deal)


class _Worker:
    """Plays each deal once for each bot, with the bots moved one seat round each time.

    A program that met a deal twice would know its hidden cards. So each of a deal's games is
    played by another copy of the bots.
    """

    def __init__(
        self, config: ArenaConfig, bots: Sequence[ReadyBot], job: Job[News], stack: ExitStack
    ) -> None:
        self._config = config
        self._bots = bots
        self._job = job
        self._stack = stack
        self._copies = {0: self._start_players()}
        self._names = seat_names([player.name for player in self._copies[0]])
        # Hands may pass left in one deal and right in the next.
        self._referees = [Referee(config.rules.for_game(number)) for number in (1, 2)]
        self._unreported: list[DealResult] = []
        self._report_at = time.monotonic() + _REPORT_SECONDS

    def play_deal(self, number: int) -> None:
        config = self._config
        seats = len(self._bots)
        deal = seeded_deal(config.rules, seats, config.seed, number)
        circle = list(range(seats))
        if seats > 2:
            # Who plays into whom matters, so the circle changes from deal to deal.
            seeded_rng(config.seed, number, "circle").shuffle(circle)
        result = DealResult(number, [], [Timing() for _ in circle], {})
        turns = [turn for turn in range(seats) if number * seats + turn + 1 in config.game_numbers]
        for copy, turn in enumerate(turns):
            if copy not in self._copies:
                self._copies[copy] = self._start_players()
            seating = circle[turn:] + circle[:turn]
            self._play(number * seats + turn + 1, deal, self._copies[copy], seating, result)
        self._unreported.append(result)
        if time.monotonic() > self._report_at:
            self.report()

    def report(self) -> None:
        self._job.report(Batch([player.name for player in self._copies[0]], self._unreported))
        self._unreported = []
        self._report_at = time.monotonic() + _REPORT_SECONDS

    def _start_players(self) -> list[Strategy]:
        job = self._job
        players = []
        for number, bot in enumerate(self._bots):
            warn = partial(self._warn, number, "warning")
            player = make_player(bot, job.log, warn, job.checkpoint, self._config.load_seconds)
            players.append(self._stack.enter_context(closing(player)))
            greet_or_fail(self._config.bots[number], player)
        return players

    def _play(
        self, game: int, deal: Deal, players: list[Strategy], seating: list[int], into: DealResult
    ) -> None:
        names = [self._names[bot] for bot in seating]
        played = play_game(
            self._referees[into.number % 2],
            [players[bot] for bot in seating],
            deal,
            self._config.seconds,
            number=game,
            names=names,
        )
        for seat, fault in played.faults.items():
            text = f"Game {game}: {names[seat]} {what_happened(fault)}, and so lost ({fault.fault})"
            self._warn(seating[seat], fault.fault, f"{text}. {fault.fix}")
        result = GameResult(
            game=game,
            seating=tuple(seating),
            ranking=tuple([seating[seat] for seat in played.ranking]),
            ending=played.ending,
            moves=sum(map(len, played.thinking)),
            faults={seating[seat]: fault.fault for seat, fault in played.faults.items()},
            first=None if played.first is None else seating[played.first],
            last=tuple([seating[seat] for seat in played.last]),
        )
        into.games.append(result)
        for bot, times in zip(seating, played.thinking, strict=True):
            into.timings[bot].add(Timing.of(times))
        if self._config.folders_for(result):
            into.files[game] = played.as_file()

    def _warn(self, bot: int, topic: str, text: str) -> None:
        self._job.report(BotWarning(bot, topic, text))
