"""Measure the first bot against the others: `python -m bots.trainer.measure BOT BOT...`.

Beyond what `shithead-lan arena` does, it can draw new house rules for each game, and it reports
CPU time.
"""

import sys
import time
from collections import Counter
from contextlib import ExitStack
from random import Random
from typing import Annotated

import typer

from bots.trainer.house_rules import random_rules
from shithead_lan.arena.deals import seeded_deal, seeded_rng
from shithead_lan.arena.inference import interval
from shithead_lan.arena.play import play_game
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.base import UNHURRIED_SECONDS
from shithead_lan.players.registry import open_player
from shithead_lan.store.rules_files import load_rules

_GAMES_A_LINE = 20


def measure(
    bots: list[str],
    games: int = 400,
    seed: int = 1,
    rules: Annotated[str, typer.Option(help="A preset, a file, or random.")] = "classic",
) -> None:
    """Print, as it goes, how often the first bot has come first and last, with 95% intervals."""
    counts = dict.fromkeys(["first", "last", "of which stalemates"], 0)
    moves = 0
    with ExitStack() as stack:
        players = [stack.enter_context(open_player(bot, None, print)) for bot in bots]
        began = time.process_time()
        for game in range(games):
            house_rules = _rules(rules, seeded_rng(seed, "rules", game), len(bots))
            referee = Referee(house_rules.for_game(game + 1))
            deal = seeded_deal(referee.rules, len(bots), seed, "measure", game)
            seat = game % len(bots)
            seated = players[-seat:] + players[:-seat]
            played = play_game(referee, seated, deal, UNHURRIED_SECONDS, number=game + 1)
            if played.faults:
                sys.exit(f"Game {game + 1} had a fault: {played.faults}")
            if seat == played.first:
                counts["first"] += 1
            if seat in played.last:
                counts["last"] += 1
                if played.ending == "stalemate":
                    counts["of which stalemates"] += 1
            moves += len(played.thinking[seat])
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
