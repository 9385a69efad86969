"""Whether the arena's intervals and its sequential test keep their promises, by simulation."""

from collections import Counter
from random import Random
from statistics import median

from shithead_lan.arena.inference import interval, sprt
from shithead_lan.arena.runner import run_arena
from shithead_lan.arena.worker import ArenaConfig
from shithead_lan.store.rules_files import preset
from tests.benchmarks.figure import Figure

DEALS = 1500
RUNS = 2000
TABLES = ["greedy random", "greedy greedy greedy random", "greedy greedy random random random"]


def intervals(folder):
    """Real deals stand for the truth, and short arenas are drawn from them."""
    rng = Random(1)
    populations = [hits for table in TABLES for hits in _hits_by_deal(table.split())]
    for deals in (10, 50, 250):
        covered = [_coverage(rng, hits, deals) for hits in populations]
        yield Figure(
            f"The arena's intervals, {deals} deals",
            f"{median(covered):.1%} cover the truth; at worst {min(covered):.1%}",
            f"{len(covered)} shares of real games",
        )


def _hits_by_deal(bots):
    """For the first and last bots' first and last places, each deal's (hits, games)."""
    games = []
    seats = len(bots)
    config = ArenaConfig(tuple(bots), preset("classic"), DEALS * seats, 1, 5)
    run_arena(config, 1, print, lambda _: None, lambda game, _: games.append(game))
    deals = [games[start : start + seats] for start in range(0, len(games), seats)]
    for bot in (0, seats - 1):
        yield [(len([game for game in deal if game.first == bot]), seats) for deal in deals]
        yield [(len([game for game in deal if bot in game.last]), seats) for deal in deals]


def _coverage(rng, hits, deals):
    truth = sum(count for count, _ in hits) / sum(games for _, games in hits)
    drawn = (interval(Counter(rng.choices(hits, k=deals))) for _ in range(RUNS))
    return sum(low <= truth <= high for low, high in drawn) / RUNS


def sequential_test(folder):
    rng = Random(1)
    alarms = sum(_games_to_decide(rng, 0.5) is not None for _ in range(500)) / 500
    needed = [
        f"{median(_games_to_decide(rng, share) or 20_000 for _ in range(200)):,.0f} at {share:.0%}"
        for share in (0.75, 0.6, 0.55)
    ]
    yield Figure(
        "--sprt between equals, up to 20,000 games",
        f"{alarms:.1%} false alarms",
        f"median games to show a better bot: {', '.join(needed)}",
    )


def _games_to_decide(rng, share):
    sweeps = [0, 0]
    for deal in range(1, 10_001):
        won = [rng.random() < share for _ in range(2)]
        if won[0] == won[1]:
            sweeps[1 if won[0] else 0] += 1
            if sprt(*sweeps).better is not None:
                return 2 * deal
