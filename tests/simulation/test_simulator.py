import pytest

from shithead_lan.deal.deck import Deck
from shithead_lan.table import effects
from shithead_lan.table.log import drops
from shithead_lan.table.log.hidden_game import HiddenGame
from shithead_lan.table.log.record import BadRecord
from shithead_lan.table.replica import follower, replica
from shithead_lan.table.replica.failure_detector import FailureDetector
from tests.simulation.scenario import simulate

SEEDS = 200
BATCH = 20


@pytest.mark.parametrize("first", range(0, SEEDS, BATCH))
def test_every_invariant_holds_under_faults_and_cheats(first):
    worlds = [simulate(seed) for seed in range(first, first + BATCH)]
    assert any(machine.result for world in worlds for machine in world.players)


def test_a_seed_repeats_exactly():
    first, second = ([machine.disk for machine in simulate(7).machines] for _ in range(2))
    assert first == second
    assert any(first)


def send_before_syncing(monkeypatch):
    monkeypatch.setattr(follower, "Save", lambda line, sync: effects.Save(line, sync=False))
    # Waiting to hear the others after a restart is a second defence, which would hide the bug.
    monkeypatch.setattr(
        replica.Replica, "_caught_up", property(lambda _: True, lambda *_: None), False
    )


def drop_at_the_shortest_log(monkeypatch):
    node_after = drops.node_after

    def shortest(choice):
        return node_after([min(choice, key=lambda frozen: frozen[1].depth)])

    monkeypatch.setattr(drops, "node_after", shortest)


def forget_to_strike_kept_cards(monkeypatch):
    go_on = Deck._go_on

    def unstruck(deck, redeal):
        struck = deck.redeal and not deck.redeal.to_shuffle
        go_on(deck, redeal._replace(cards=deck.redeal.cards) if struck else redeal)

    monkeypatch.setattr(Deck, "_go_on", unstruck)


def unlock_a_face_down_card_for_its_owner(monkeypatch):
    seat_dealer = HiddenGame.seat_dealer

    def early(game, dealer):
        seat_dealer(game, dealer)
        game.deck.send([0], game.deck.remaining[0])

    monkeypatch.setattr(HiddenGame, "seat_dealer", early)


def wait_for_ever_for_a_staller(monkeypatch):
    suspects = FailureDetector._suspects

    def only_the_silent(detector, state, now, is_checking):
        return suspects(detector, state, now, is_checking) & detector.away(now)

    monkeypatch.setattr(FailureDetector, "_suspects", only_the_silent)


def trust_every_denial(monkeypatch):
    monkeypatch.setattr(Deck, "check_denial", lambda *_: None)


def ask_before_its_own_draw_arrives(monkeypatch):
    is_ready = property(lambda game: not (game.deck.lost or game.is_calling))
    monkeypatch.setattr(HiddenGame, "is_ready_to_ask", is_ready)


PLANTED = [
    (send_before_syncing, 196, "honest peer is blamed"),
    (drop_at_the_shortest_log, 25, "rolled back"),
    (forget_to_strike_kept_cards, 17, "a card is in two places"),
    (unlock_a_face_down_card_for_its_owner, 0, "a lock is off"),
    (wait_for_ever_for_a_staller, 44, "stalled"),
    (trust_every_denial, 127, "a lie was accepted"),
    (ask_before_its_own_draw_arrives, 0, "asked early"),
]


def first_seed_with(symptom, first_seed):
    for seed in range(first_seed, first_seed + 2 * SEEDS):
        try:
            simulate(seed)
        except (AssertionError, BadRecord) as error:
            if symptom in str(error):
                return seed
    return None


@pytest.mark.parametrize(("plant", "first_seed", "symptom"), PLANTED)
def test_the_simulator_finds_a_planted_bug(monkeypatch, plant, first_seed, symptom):
    """`first_seed` only saves time: the search goes on from there."""
    plant(monkeypatch)
    assert first_seed_with(symptom, first_seed) is not None
