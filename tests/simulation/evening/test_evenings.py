import pytest

from shithead_lan import limits
from shithead_lan.session.core import waits
from shithead_lan.session.scoring import summary
from shithead_lan.table.lobby.membership import Membership
from shithead_lan.table.lobby.readiness import ReadinessTracker
from shithead_lan.table.silence import SilenceTimers
from shithead_lan.table.table import Table
from tests.simulation.evening.scenario import simulate

SEEDS = 40
BATCH = 10


@pytest.mark.parametrize("first", range(0, SEEDS, BATCH))
def test_every_promise_holds_all_evening(first):
    evenings = [simulate(seed) for seed in range(first, first + BATCH)]
    assert any(computer.results for evening in evenings for computer in evening.lan.computers)


def test_a_seed_repeats_exactly():
    first, second = ([c.news for c in simulate(7).lan.computers] for _ in range(2))
    assert first == second
    assert all(first)


def count_my_outage_as_their_silence(monkeypatch):
    monkeypatch.setattr(SilenceTimers, "excuse", lambda *_, **__: None)


def dial_only_members(monkeypatch):
    def members(table):
        return [m.key for m in table.membership.members if m.key != table.key]

    monkeypatch.setattr(Table, "keys_to_link", members)


def hold_lobby_seats_for_ten_seconds(monkeypatch):
    monkeypatch.setattr(Membership, "hold_seconds", limits.SILENCE_SECONDS)


def take_silence_for_consent(monkeypatch):
    see = ReadinessTracker.see
    monkeypatch.setattr(ReadinessTracker, "see", lambda *given, asks: see(*given, asks=False))


def count_a_win_that_half_the_table_gave_itself(monkeypatch):
    monkeypatch.setattr(summary, "has_majority", lambda state: True)


def say_nothing_between_games(monkeypatch):
    monkeypatch.setattr(waits, "in_lobby", lambda *_: None)


@pytest.mark.parametrize(
    ("plant", "first_seed", "symptom"),
    [
        (count_my_outage_as_their_silence, 13, "cost somebody their seat"),
        (dial_only_members, 20, "does not mend"),
        (hold_lobby_seats_for_ten_seconds, 36, "their place in the lobby"),
        (take_silence_for_consent, 0, "rules unasked"),
        (count_a_win_that_half_the_table_gave_itself, 21, "different results"),
        (say_nothing_between_games, 0, "no message"),
    ],
)
def test_the_simulator_finds_a_planted_fault(monkeypatch, plant, first_seed, symptom):
    """`first_seed` only saves time: the search goes on from there."""
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=symptom):
        list(map(simulate, range(first_seed, first_seed + 400)))
