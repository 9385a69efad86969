"""The policy and value network that the trained bots and the coach share.

Two layers read a decision. From them come the seat's chances, a guess at which cards rivals keep
in hand, and a context in which one more layer scores each move. bots/trainer makes the weights.
"""

from contextlib import AbstractContextManager
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeAlias

import numpy as np
from threadpoolctl import ThreadpoolController

from shithead_lan.game.position import Position
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.builtin.card_traits import SLOTS, Floats, Ints, floats
from shithead_lan.players.builtin.features import Features

Weights: TypeAlias = dict[str, Floats]

# The columns of an outcome. A stalemate is a loss for every seat that is still in.
OUTCOMES = 3
NOT_LAST, FIRST, STALEMATE = range(OUTCOMES)
HEADS = OUTCOMES + SLOTS


class Judgement(NamedTuple):
    log_policy: Floats  # for each move
    chances: Floats  # for each decision and outcome
    kept: Floats  # for each decision and slot: the log of how much likelier it is in a hand
    layers: tuple[Floats, Floats, Floats]  # for the trainer


def judge(weights: Weights, features: Features) -> Judgement:
    lower = _layer(features.states @ weights["lower"], weights["lower_bias"])
    upper = _layer(lower @ weights["upper"], weights["upper_bias"])
    heads = upper @ weights["heads"] + weights["heads_bias"]
    context = upper @ weights["context"] + weights["context_bias"]
    moves = _layer(features.moves @ weights["move"], context[features.owner])
    scores = moves @ weights["score"]
    scores -= np.maximum.reduceat(scores, features.first)[features.owner]
    scores -= np.log(np.add.reduceat(np.exp(scores), features.first))[features.owner]
    chances = floats(0.5 + np.tanh(heads[:, :OUTCOMES] / 2) / 2)
    return Judgement(scores, chances, heads[:, OUTCOMES:], (lower, upper, moves))


def best_rows(scores: Floats, features: Features) -> Ints:
    """For each decision, the row of its move with the highest score."""
    is_best = scores == np.maximum.reduceat(scores, features.first)[features.owner]
    return np.minimum.reduceat(
        np.where(is_best, np.arange(len(scores)), len(scores)), features.first
    )


def outcome(position: Position, seat: int) -> tuple[bool, bool, bool]:
    """How a game ended for a seat. The game is over, or the seat is out."""
    if seat in position.out:
        return True, position.out[0] == seat, False
    if position.ending == "stalemate":
        return False, False, True
    assert position.ranking is not None
    stayed = len(position.seats) - len(position.departed)
    return position.ranking.index(seat) < stayed - 1, position.ranking[0] == seat, False


def goal(rules: Rules) -> int:
    """The outcome that the rules ask a seat to play for."""
    return FIRST if rules.goal == "first_wins" else NOT_LAST


def utility(rules: Rules) -> Floats:
    """What each outcome is worth. Stalling is worse than losing, so that even a loser plays on."""
    return floats([0.15, 0.85, -0.2] if rules.goal == "first_wins" else [0.7, 0.3, -0.2])


def one_thread() -> AbstractContextManager[object]:
    """Keep numpy to one core. These matrices are too small to share out, and idle threads spin."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limit


_thread_pools = cache(ThreadpoolController)


@cache
def shipped_weights() -> Weights:
    with files(__package__).joinpath("weights.npz").open("rb") as file, np.load(file) as saved:
        return {name: floats(saved[name]) for name in saved.files}


def _layer(sums: Floats, bias: Floats) -> Floats:
    sums += bias
    return np.maximum(sums, 0, out=sums)
