"""`arena`: many games between the same bots, counted in the order of their deals."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from threading import Event

from shithead_lan.arena.play import seat_names
from shithead_lan.arena.pool import open_pool
from shithead_lan.arena.stats import GameResult, Standings, Tally
from shithead_lan.arena.worker import ArenaConfig, BotWarning, DealResult, News, play_deals
from shithead_lan.players.base import Warn
from shithead_lan.players.registry import ready_bot
from shithead_lan.store.arena_games import make_folder, save_game

# Is given each game and the bots' names, in the order of the games.
Watch = Callable[[GameResult, list[str]], None]


def run_arena(
    config: ArenaConfig,
    jobs: int,
    warn: Warn,
    progress: Callable[[int], None],
    watch: Watch | None = None,
) -> Standings:
    """Play the games, telling `progress` how many are done. Ctrl-C gives the results so far."""
    began = time.monotonic()
    for option, folder in (("--save-lost", config.save_lost), ("--save-all", config.save_all)):
        if folder:
            make_folder(folder, option)
    with ExitStack() as stack:
        bots = [stack.enter_context(ready_bot(bot)) for bot in config.bots]
        pool = stack.enter_context(open_pool(jobs, config.log, warn))
        counter = _Counter(config, pool.stop, warn, progress, watch)
        shares = [config.deals[job::jobs] for job in range(min(jobs, len(config.deals)))]
        pool.run(partial(play_deals, config, bots), shares, counter.hear)
        counter.count_the_rest()
    tally = counter.tally
    return Standings(
        rules=config.rules.name,
        seed=config.seed,
        games=tally.games,
        moves=sum(bot.timing.moves for bot in tally.bots),
        seconds=round(time.monotonic() - began, 3),
        stalemates=tally.endings["stalemate"],
        saved=counter.saved,
        interrupted=tally.games < len(config.game_numbers) and not counter.is_decided,
        bots=tally.standings(counter.names),
        endings=tally.games_by_ending(),
        sprt=tally.sprt() if config.sprt else None,
    )


class _Counter:
    """Puts the jobs' deals back in order, so that `--sprt` stops at one deal whatever the jobs."""

    def __init__(
        self,
        config: ArenaConfig,
        stop: Event,
        warn: Warn,
        progress: Callable[[int], None],
        watch: Watch | None,
    ) -> None:
        self._config = config
        self._stop = stop
        self._warn = warn
        self._progress = progress
        self._watch = watch
        self.tally = Tally(len(config.bots))
        self.names = [""] * len(config.bots)
        self.saved = 0
        self.is_decided = False
        self._early: dict[int, DealResult] = {}
        self._next = config.deals[0]
        self._played = 0
        self._told: set[tuple[int, str]] = set()

    def hear(self, news: News) -> None:
        if isinstance(news, BotWarning):
            if (news.bot, news.topic) not in self._told:
                self._told.add((news.bot, news.topic))
                self._warn(news.text)
            return
        self.names = [old or new for old, new in zip(self.names, news.names, strict=True)]
        for deal in news.deals:
            self._early[deal.number] = deal
            self._played += len(deal.games)
        while self._next in self._early:
            self._count(self._early.pop(self._next))
            self._next += 1
        self._progress(self._played)

    def count_the_rest(self) -> None:
        """After Ctrl-C, the deals that were waiting for an earlier one."""
        for number in sorted(self._early):
            self._count(self._early.pop(number))

    def _count(self, deal: DealResult) -> None:
        if self.is_decided:
            return
        self.tally.add_deal(deal.games, deal.timings)
        for result in deal.games:
            file = deal.files.get(result.game)
            if file:
                for folder in self._config.folders_for(result):
                    save_game(folder, f"seed-{self._config.seed}-game-{result.game}", file)
                self.saved += 1
            if self._watch:
                self._watch(result, seat_names(self.names))
        if self._config.sprt and self.tally.sprt().better is not None:
            self.is_decided = True
            self._stop.set()
