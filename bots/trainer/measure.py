"""Measure the first bot against the others: `python -m bots.trainer.measure BOT BOT...`.

Beyond what `shithead-lan arena` does, it can draw new house rules for each game, it counts a
stalemate as a loss, and it reports CPU time. Every game has a deal of its own.
"""

import sys
import time
from collections import Counter
from contextlib import ExitStack, closing
from random import Random
from typing import Annotated

import typer

from bots.trainer.house_rules import random_rules
from shithead_lan.arena.inference import interval
from shithead_lan.arena.match import Match, shuffled_deal
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.base import carry_on
from shithead_lan.players.registry import insist_on_hello, make_player
from shithead_lan.store.rules_files import load_rules

# No search is cut short, so a busy machine gives the same results as an idle one.
_SECONDS_A_MOVE = 600
_GAMES_A_LINE = 20


def measure(
    bots: list[str],
    games: int = 400,
    seed: int = 1,
    rules: Annotated[str, typer.Option(help="A preset, a file, or random.")] = "classic",
) -> None:
    """Print, as it goes, how often the first bot has come first and last, with 95% intervals."""
    counts = Counter[str]()
    moves = 0
    with ExitStack() as stack:
        players = [
            stack.enter_context(closing(make_player(b, None, print, carry_on))) for b in bots
        ]
        for bot, player in zip(bots, players, strict=True):
            insist_on_hello(bot, player)
        began = time.process_time()
        for game in range(games):
            rng = Random(f"measure {seed} {game}")
            seat = game % len(bots)
            referee = Referee(_rules(rules, rng, len(bots)).for_game(game + 1))
            deal = shuffled_deal(rng, len(bots), referee.rules)
            match = Match(referee, players[-seat:] + players[:-seat], deal, _SECONDS_A_MOVE)
            match.play(game + 1, [f"seat {number}" for number in range(len(bots))])
            if match.faults:
                sys.exit(f"Game {game + 1} had a fault: {match.faults}")
            stalled = match.ending == "stalemate" and seat not in match.position.out
            counts["first"] += match.ranking[0] == seat and not stalled
            counts["last"] += match.ranking[-1] == seat and not stalled
            counts["stalemate"] += stalled
            moves += len(match.thinking[seat])
            if (game + 1) % _GAMES_A_LINE == 0 or game + 1 == games:
                shares = ", ".join(f"{name} {_share(n, game + 1)}" for name, n in counts.items())
                cost = f"{1000 * (time.process_time() - began) / moves:.1f} ms of CPU a move"
                print(f"{rules}, {game + 1} games: {shares}; {cost}", flush=True)


def _rules(name: str, rng: Random, seats: int) -> Rules:
    return random_rules(rng, seats) if name == "random" else load_rules(name)


def _share(count: int, games: int) -> str:
    low, high = interval(Counter({(1, 1): count, (0, 1): games - count}))
    return f"{count / games:.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    typer.run(measure)
