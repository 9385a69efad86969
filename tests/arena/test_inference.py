from collections import Counter
from random import Random

import pytest

from shithead_lan.arena.inference import interval, sprt


@pytest.mark.parametrize(
    ("deals", "share", "alike"),
    [(10, 0.5, 0), (50, 0.05, 0), (10, 0.5, 0.2), (50, 0.05, 0.2), (200, 0.75, 0), (200, 0.75, 1)],
)
def test_intervals_cover_the_truth_about_19_times_in_20(deals, share, alike):
    rng = Random(1)
    covered = 0
    for _ in range(1000):
        by_deal = Counter()
        for _ in range(deals):
            games = [rng.random() < share for _ in range(4)]
            if rng.random() < alike:
                games = [games[0]] * 4
            by_deal[games.count(True), 4] += 1
        low, high = interval(by_deal)
        covered += low <= share <= high
    assert 0.91 <= covered / 1000 <= 0.98


def test_one_game_a_deal_gives_wilsons_interval():
    assert interval(Counter({(1, 1): 9, (0, 1): 191})) == pytest.approx((0.0239, 0.0833), abs=1e-3)


def test_a_rare_result_at_four_seats_is_as_sure_as_wilsons():
    assert interval(Counter({(1, 4): 9, (0, 4): 41})) == pytest.approx((0.024, 0.083), abs=0.003)


def test_no_games_say_nothing():
    assert interval(Counter()) == (0, 1)


def verdict(rng, share, sweeps):
    counts = [0, 0]
    for _ in range(sweeps):
        counts[0 if rng.random() < share else 1] += 1
        better = sprt(*counts).better
        if better is not None:
            return better


def test_the_sequential_test_seldom_parts_equals_and_soon_finds_the_better():
    rng = Random(1)
    assert sum(verdict(rng, 0.5, 500) is not None for _ in range(200)) <= 0.05 * 200
    assert {verdict(rng, 0.3, 300) for _ in range(100)} == {1}
