from collections import Counter
from itertools import combinations

import pytest

from shithead_lan.arena.contest.schedule import legs_left
from shithead_lan.store.contests import VERSION, Played, Setup, open_journal
from tests.players.helpers import CLASSIC


@pytest.fixture
def journal(tmp_path):
    with open_journal(tmp_path, pytest.fail) as journal:
        yield journal


def setup_for(seats, games=100):
    return Setup(VERSION, CLASSIC.rules, games, 1, 5, seats=seats)


def meetings(legs):
    return Counter(pair for leg in legs for pair in combinations(leg.table, 2) for _ in leg.games)


def play(journal, legs):
    for leg in legs:
        nothing = (0,) * len(leg.table)
        for game in leg.games:
            faults = (None,) * len(leg.table)
            journal.add(Played(leg.table, game, (), "stalemate", faults, nothing, nothing, 0))


@pytest.mark.parametrize(
    ("entries", "seats", "spread"),
    [(9, 2, 1), (5, 3, 1), (6, 4, 1), (8, 8, 1), (30, 3, 1.5), (30, 4, 1.75), (20, 6, 2)],
)
def test_seats_and_opponents_are_balanced(entries, seats, spread, journal):
    legs = legs_left(setup_for(seats), journal, range(entries))
    met = meetings(legs)
    assert len(met) == entries * (entries - 1) // 2
    assert 100 <= min(met.values()) <= 120
    assert max(met.values()) <= spread * min(met.values())
    games = Counter(entry for leg in legs for entry in leg.table for _ in leg.games)
    assert max(games.values()) <= 1.15 * min(games.values())
    for leg in legs:
        assert len({(game - 1) // seats for game in leg.games}) == len(leg.games)
    for games_at_table in Counter(leg.table for leg in legs for _ in leg.games).values():
        assert games_at_table % seats == 0


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_late_entry_adds_only_tables_of_its_own(seats, journal):
    setup = setup_for(seats, games=12)
    legs = legs_left(setup, journal, range(14))
    play(journal, legs[:25])
    play(journal, legs_left(setup, journal, range(14)))
    assert legs_left(setup, journal, range(14)) == []
    late = legs_left(setup, journal, range(15))
    assert all(14 in leg.table for leg in late)
    assert all(meetings(late)[rival, 14] >= 12 for rival in range(14))
