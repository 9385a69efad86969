"""Running a contest: try the entries, play what the journal lacks, and write the results."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from shithead_lan.arena.contest.entries import take_in
from shithead_lan.arena.contest.hand_back import write_hand_backs
from shithead_lan.arena.contest.page import results_page
from shithead_lan.arena.contest.results import ContestResults, broken_entries, results_of
from shithead_lan.arena.contest.schedule import Leg, legs_left
from shithead_lan.arena.contest.setup import ContestConfig, number_entries, secret_of, settle_setup
from shithead_lan.arena.contest.worker import GameFile, News, Terms, play_leg, try_entry
from shithead_lan.arena.pool import Pool, open_pool
from shithead_lan.players.base import Warn
from shithead_lan.players.external.program import Program
from shithead_lan.players.external.sandbox import Sandbox
from shithead_lan.store import files
from shithead_lan.store.arena_games import make_folder, save_game
from shithead_lan.store.contests import (
    Journal,
    Lost,
    Played,
    Problem,
    Tried,
    open_journal,
    write_report,
)
from shithead_lan.text import counted

PAGE = "results.html"
HAND_BACK = "hand-back"

_LOST_GAMES = 3
_GUESSABLE_SEEDS = 10**12

# Is told how many of this run's games are done, and how many there are.
Progress = Callable[[int, int], None]


def run_contest(config: ContestConfig, jobs: int, warn: Warn, progress: Progress) -> ContestResults:
    """Play on until the end or Ctrl-C, and write the results."""
    with ExitStack() as stack:
        journal = stack.enter_context(open_journal(config.folder, warn))
        work = TemporaryDirectory(prefix="shithead-contest-", ignore_cleanup_errors=True)
        contest = _Contest(config, journal, Path(stack.enter_context(work)), warn, progress)
        with open_pool(jobs, config.log, warn) as pool:
            contest.play(pool)
            return contest.write_results()


class _Contest:
    def __init__(
        self, config: ContestConfig, journal: Journal, work: Path, warn: Warn, progress: Progress
    ) -> None:
        self._config = config
        self._journal = journal
        self._work = work
        self._warn = warn
        self._progress = progress
        self._setup = settle_setup(config, journal, warn)
        hand_ins = take_in(config.bots, config.folder, work)
        self._entries = number_entries(hand_ins, self._setup, journal, warn)
        self._terms = Terms(self._setup, secret_of(self._setup), {}, config.save_all)
        self._games_done = 0
        self._games_to_do = 0

    def play(self, pool: Pool) -> None:
        # A broken entry is tried at every start, since what it lacked may have been installed.
        trials = self._journal.trials
        untried = {entry for entry in self._entries if entry not in trials or trials[entry].broken}
        self._try(pool, untried)
        legs = self._legs_left()
        # The trial also builds an entry, so each that has games left needs one in this run.
        while untried := {e for leg in legs for e in leg.table} - self._terms.entries.keys():
            self._try(pool, untried)
            legs = self._legs_left()
        if self._setup.seats > 2 and len(self._working()) < self._setup.seats:
            self._warn(f"Too few entries work to fill a table of {self._setup.seats}.")
        if self._config.save_all:
            make_folder(self._config.folder / "games", "--out")
        self._games_to_do = sum(len(leg.games) for leg in legs)
        if legs and not pool.stop.is_set():
            self._warn(f"Playing {counted(self._games_to_do, 'game')}.")
        pool.run(partial(play_leg, self._terms), legs, self._hear)

    def write_results(self) -> ContestResults:
        folder = self._config.folder
        games_left = self._games_to_do - self._games_done
        results = results_of(self._setup, self._journal, self._entries, games_left)
        write_report(folder / "results.json", msgspec.json.encode(results) + b"\n", is_private=True)
        write_report(folder / PAGE, results_page(results).encode())
        write_hand_backs(folder / HAND_BACK, results, self._journal, self._entries)
        return results

    def _working(self) -> list[int]:
        """In the order of their names, which the order of the arguments does not change."""
        working = self._entries.keys() - broken_entries(self._journal).keys()
        return sorted(working, key=lambda entry: self._entries[entry].name)

    def _legs_left(self) -> list[Leg]:
        return legs_left(self._setup, self._journal, self._working())

    def _try(self, pool: Pool, entries: set[int]) -> None:
        for entry in entries:
            hand_in = self._entries[entry]
            if self._config.sandbox and isinstance(hand_in.bot, Program):
                hand_in = hand_in.confined(self._sandbox)
            self._terms.entries[entry] = hand_in
        if entries and not pool.stop.is_set():
            self._warn(f"Trying {counted(len(entries), 'bot')}.")
        pool.run(partial(try_entry, self._terms), sorted(entries), self._hear)

    @cached_property
    def _sandbox(self) -> Sandbox:
        """Made only once a program is to run, since built-in bots need none."""
        hidden = [self._config.folder, self._work, files.home()]
        hidden += [source for hand_in in self._entries.values() for source in hand_in.sources]
        if self._config.log:
            hidden.append(self._config.log)
        sandbox = Sandbox(self._config.limits, hidden, self._work)
        if abs(self._setup.seed) < _GUESSABLE_SEEDS and not self._setup.salt:
            self._warn("An entry could guess so short a --seed. For marks, leave --seed out.")
        return sandbox

    def _hear(self, news: News) -> None:
        journal = self._journal
        match news:
            case Played():
                journal.add(news)
                self._games_done += 1
                self._progress(self._games_done, self._games_to_do)
            case GameFile(leg, game, data):
                places = sorted(list(self._entries).index(entry) + 1 for entry in leg.table)
                stem = f"{'-v-'.join(map(str, places))}-game-{game}"
                save_game(self._config.folder / "games", stem, data)
            case Tried(entry, broken):
                journal.add(news)
                if broken:
                    self._warn(f"{self._entries[entry].name} is broken, and loses. {broken}")
            case Problem(entry, kind) if kind not in journal.problems.get(entry, {}):
                journal.add(news)
                if kind != "warning":
                    self._warn(f"{self._entries[entry].name} lost a game by a fault ({kind}).")
            case Lost(entry, table):
                kept = [lost.entries for lost in journal.lost.get(entry, [])]
                if len(kept) < _LOST_GAMES and table not in kept:
                    journal.add(news)
