from collections import Counter

import pytest

from tests.simulation.evening.planted import PLANTED
from tests.simulation.evening.run import what_happened
from tests.simulation.evening.scenario import simulate

SEEDS = 24
BATCH = 12


@pytest.mark.parametrize("first", range(0, SEEDS, BATCH))
def test_every_promise_holds_all_evening(first):
    seen = sum((what_happened(simulate(seed)) for seed in range(first, first + BATCH)), Counter())
    assert seen["games"] >= BATCH
    assert seen["an early answer"]
    assert seen["Throw"]


def test_a_seed_repeats_exactly():
    first, second = ([c.news for c in simulate(7).lan.computers] for _ in range(2))
    assert first == second
    assert first[0]


@pytest.mark.parametrize("planted", PLANTED, ids=lambda planted: planted.plant.__name__)
def test_the_simulator_finds_a_planted_fault(monkeypatch, planted):
    planted.plant(monkeypatch)
    with pytest.raises(AssertionError, match=planted.symptom):
        search(planted)


def search(planted):
    for seed in range(planted.first_seed, planted.first_seed + 400):
        simulate(seed, kind=planted.kind, fault=planted.fault)
