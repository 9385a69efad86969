from itertools import combinations
from random import Random

import pytest

from shithead_lan.arena.contest.ratings import ratings


@pytest.mark.parametrize("stalemates", [0, 0.3])
def test_intervals_cover_the_true_ratings_about_19_times_in_20(stalemates):
    rng = Random(1)
    truth = [1300, 1400, 1500, 1550, 1750]
    covered = 0
    strengths = [10 ** ((rating - 1500) / 400) for rating in truth]
    games = [[0 if i == j else 40 for j in range(5)] for i in range(5)]
    for _ in range(100):
        wins = [[0] * 5 for _ in truth]
        for i, j in combinations(range(5), 2):
            winners = rng.choices([i, j, None], [strengths[i], strengths[j], stalemates], k=40)
            wins[i][j] = winners.count(i)
            wins[j][i] = winners.count(j)
        rated = ratings(wins, games, range(5))
        covered += sum(r.low <= true <= r.high for r, true in zip(rated, truth, strict=True))
    assert 0.92 <= covered / 500 <= 0.98


def test_three_wins_to_one_are_191_points():
    better, worse = ratings([[0, 3000], [1000, 0]], [[0, 4000], [4000, 0]], [0, 1])
    assert (better.value, worse.value) == pytest.approx((1595.4, 1404.6), abs=0.5)


def test_a_bot_that_never_loses_stays_on_the_scale():
    best, worst = ratings([[0, 1000], [0, 0]], [[0, 1000], [1000, 0]], [0, 1])
    assert 0 < worst.value < 1500 < best.value < 3000
