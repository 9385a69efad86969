"""The built-in bots by name, and their order of strength."""

from shithead_lan.players.base import Checkpoint, Strategy, no_checkpoint
from shithead_lan.players.builtin.baseline import Greedy, RandomBot

# The levels that people are offered, weakest first, each with how it plays.
LADDER = {
    "greedy": "always plays its lowest cards",
    "steady": "plays sensibly, but soon forgets cards",
    "expert": "remembers most cards",
    "master": "counts every card and thinks ahead",
}
BUILT_IN = ("random", *LADDER)


def next_level(name: str) -> str | None:
    """The level above this one. None for the strongest, and for a bot that is not a level."""
    levels = list(LADDER)
    if name not in levels[:-1]:
        return None
    return levels[levels.index(name) + 1]


def make_built_in(name: str, checkpoint: Checkpoint = no_checkpoint) -> Strategy:
    """A new player. `name` is one of BUILT_IN."""
    if name == "random":
        return RandomBot(checkpoint)
    if name == "greedy":
        return Greedy(checkpoint)
    from shithead_lan.players.builtin import trained  # numpy is slow to import.

    kinds = {"steady": trained.Steady, "expert": trained.Expert, "master": trained.Master}
    return kinds[name](checkpoint)
