from collections import Counter
from random import Random

import msgspec
import pytest

from shithead_lan.game.events import seen_by
from shithead_lan.game.moves import PickUp, Play
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.view import view_of
from shithead_lan.players.builtin.card_tracker import CardTracker
from shithead_lan.store.rules_files import PRESETS, preset
from tests.players.helpers import CLASSIC, fresh_position
from tests.support.random_rules import random_rules

RULES = [*map(preset, PRESETS), *(random_rules(Random(seed), protocol=2) for seed in range(20))]


@pytest.mark.parametrize("rules", RULES)
def test_what_it_remembers_is_true_and_its_deals_agree_with_its_view(rules):
    referee = Referee(rules.for_game(1))
    rng = Random(1)
    for seed, seats in enumerate([2, 4]):
        position = fresh_position(referee, seed, seats)
        tracker = CardTracker(referee)
        for number in range(200):
            if position.turn is None:
                break
            move = referee.with_hold(rng.choice(referee.legal(position)))
            tracker.hear(seen_by(event, 0) for event in referee.apply(position, move))
            for seat, clues in tracker._clues.items():
                held = position.seats[seat]
                if position.is_in(seat):
                    assert not Counter(clues.holds) - Counter(held.hand)
                    assert clues.lacks.isdisjoint(Counter(held.hand) - Counter(held.known))
            if position.turn == 0 and number % 4 == 0:
                view = view_of(referee.book, position, 0)
                deal = next(tracker.deals(view, rng))
                assert view_of(referee.book, deal, 0) == view
                assert not Counter(every_card(deal)) - Counter(deck_for(rules, seats))


def every_card(position):
    return sorted(card for cards in position.places() for card in cards)


def hands_dealt_to_seat_one(referee, position, move):
    memory = CardTracker(referee)
    memory.hear(seen_by(event, 0) for event in referee.apply(position, move))
    deals = memory.deals(view_of(referee.book, position, 0), Random(1))
    return [next(deals).seats[1].hand for _ in range(100)]


def test_a_seat_that_picked_up_is_dealt_nothing_that_fitted():
    written = {"turn": 1, "pile": ["7H"], "seats": [{"hand": ["KC"]}, {"hand": ["3C", "4C"]}]}
    hands = hands_dealt_to_seat_one(CLASSIC, read_position(CLASSIC, written), PickUp())
    assert {card[0] for hand in hands for card in hand if card != "7H"} == set("3456")
    lenient = Referee(msgspec.structs.replace(CLASSIC.rules, voluntary_pick_up=True))
    hands = hands_dealt_to_seat_one(lenient, read_position(lenient, written), PickUp())
    assert any("AS" in hand for hand in hands)


def test_a_hand_that_it_passed_on_is_remembered():
    chaos = Referee(preset("chaos").for_game(1))
    position = read_position(chaos, {"seats": [{"hand": ["9C", "4D", "KD"]}, {"hand": ["6S"]}]})
    assert hands_dealt_to_seat_one(chaos, position, Play(("9C",))) == [["4D", "KD"]] * 100
