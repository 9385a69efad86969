"""Ratings on the Elo scale, with intervals, from a table of wins.

It is the Bradley-Terry model, with a third outcome for the games that both bots lose: bots of
strength a and b win with chances a / (a + b + n) and b / (a + b + n), where n is fitted too. So a
stalemate is no half point, and after a whole round robin the ratings are in the order of the wins.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shithead_lan.arena.inference import Z_95

AVERAGE = 1500

_ELO = 400 / log(10)
# A vague normal prior keeps a bot that never wins, or never loses, on the scale.
_PRIOR_PRECISION = (_ELO / 1000) ** 2
_MOST_STEPS = 200


class Rating(NamedTuple):
    value: float
    low: float
    high: float


def ratings(
    wins: Sequence[Sequence[int]],
    games: Sequence[Sequence[int]],
    anchors: Sequence[int],
    seats: int = 2,
) -> list[Rating]:
    """`wins[i][j]` is how many of `games[i][j]` i won from j. The `anchors` average 1500.

    At more than two seats, one game gives a bot a result against each rival. Among equals any two
    of those have a correlation of a third, and the intervals are widened to match.
    """
    count = len(wins)
    won = np.array(wins, dtype=float)
    played = np.array(games, dtype=float)
    observed = np.append(won.sum(axis=1), played.sum() / 2 - won.sum())
    log_strengths = np.zeros(count + 1)
    for _ in range(_MOST_STEPS):
        expected, information = _model(log_strengths, played)
        step = np.linalg.solve(information, observed - expected - _PRIOR_PRECISION * log_strengths)
        longest = np.abs(step).max()
        log_strengths += step / max(1, longest)
        if longest < 1e-9:
            break
    from_average = np.eye(count, count + 1)
    from_average[:, list(anchors)] -= 1 / len(anchors)
    values = AVERAGE + _ELO * from_average @ log_strengths
    variances = np.diag(from_average @ np.linalg.inv(information) @ from_average.T)
    variances = variances * (1 + (seats - 2) / 3)
    return [
        Rating(*(round(float(value + side * margin), 1) for side in (0, -1, 1)))
        for value, margin in zip(values, Z_95 * _ELO * np.sqrt(variances), strict=True)
    ]


def _model(
    log_strengths: NDArray[np.float64], played: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The wins that these strengths predict, with nobody's last, and the Fisher information."""
    bots = np.exp(log_strengths[:-1])
    nobody = np.exp(log_strengths[-1])
    sums = bots[:, None] + bots[None, :] + nobody
    wins = bots[:, None] / sums
    both_lose = nobody / sums
    links = np.zeros((len(log_strengths), len(log_strengths)))
    links[:-1, :-1] = played * wins * wins.T
    links[-1, :-1] = (played * wins * both_lose).sum(axis=1)
    links[:-1, -1] = links[-1, :-1]
    expected = np.append((played * wins).sum(axis=1), (played * both_lose).sum() / 2)
    return expected, np.diag(links.sum(axis=1) + _PRIOR_PRECISION) - links
