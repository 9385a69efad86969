"""The moves that games of versions 1 and 2 did not have."""

import msgspec
import pytest

from shithead_lan import api
from shithead_lan.game.moves import IllegalMove, Jump, Move
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.parser import resolve
from shithead_lan.game.view import view_of
from shithead_lan.store.rules_files import presets
from tests.support.positions import CHANCE, PICK_UP, expect, play, refusal, table

JUMPING = {"extends": "classic", "jump_in": True}
JOKERS = JUMPING | {"jokers": True, "hand_with_face_up": True, "X": ["wild", "any_rank"]}
RIOT = {"extends": "riot"}


def named(cards, rank):
    return play(cards) | {"as": rank}


def jump_in(seat, cards):
    return {"do": "jump_in", "seat": seat, "cards": cards.split()}


ADDED = [
    (JUMPING, table("9H KC", ..., pile="9C 9D 9S"), play("9H"), "played burned"),
    (JOKERS, table("XR KC", ..., pile="9C 9D 9S"), named("XR", "9"), "played burned"),
    (JOKERS, table("9H / 9S KC", ..., pile="9C 9D"), play("9H 9S"), "played played burned"),
    (JOKERS, table("8H 8D XR 3C", ..., pile="7C"), named("8D 8H XR", "8"), "played"),
    (JOKERS, table("8H 8D XR 3C", ..., pile="8C"), named("8D 8H XR", "8"), "played burned"),
    (JOKERS, table("8H / XR 3C", ..., pile="7C"), named("8H XR", "8"), "played played"),
    (
        RIOT,
        table("KC", "6H / 6S KD", pile="6C 6D"),
        jump_in(1, "6H 6S"),
        "jumped_in played played burned",
    ),
    (JOKERS, table("KC", "XR 3C", pile="6C 6D 6S"), jump_in(1, "XR"), "jumped_in played burned"),
    (JOKERS, table("KC", "6H XR 3C", pile="6C 6D"), jump_in(1, "6H XR"), "jumped_in played burned"),
]


@pytest.mark.parametrize(("rules", "before", "move", "events"), ADDED)
def test_it_is_offered_and_can_be_made(rules, before, move, events):
    offered = api.step(before, rules=rules)
    assert move in offered["legal"] + offered.get("jumps", [])
    expect(rules, before, move, events=events)


@pytest.mark.parametrize(("rules", "before", "move", "events"), ADDED)
def test_an_earlier_game_refuses_it(rules, before, move, events):
    referee = Referee(resolve(rules, presets()))
    earlier = Referee(referee.rules, earlier_moves=True)
    position = read_position(referee, before)
    seat = move.get("seat", 0)
    move = Jump(tuple(move["cards"])) if seat else msgspec.convert(move, Move)
    assert referee.is_added(view_of(referee.book, position, seat), move)
    assert move not in earlier.choices(position, seat)
    with pytest.raises(IllegalMove):
        earlier.act(position, seat, move)


def test_a_seat_that_could_only_complete_a_four_is_still_stuck():
    rules = JUMPING | {"chance": True, "chance_only_when_stuck": True}
    before = table("9H KC KD", ..., pile="9C 9D 9S", stock="3C")
    assert api.step(before, rules=rules)["legal"] == [play("9H"), PICK_UP, CHANCE]


def test_a_natural_card_keeps_its_own_power_beside_a_joker():
    rules = JOKERS | {"8H": ["skip"]}
    before = table("8H XR 3C", ..., ..., pile="7C")
    expect(rules, before, named("8H XR", "8"), turn=2, counts_as=["7C", "8H", "8C"])


@pytest.mark.parametrize(
    ("rules", "before", "move", "why"),
    [
        ("classic", table("9H KC", ..., pile="9C 9D 9S"), play("9H"), "not lower"),
        (JUMPING, table("9H KC", ..., pile="9C 9D"), play("9H"), "not lower"),
        (JUMPING, table("9H KC", ..., pile="9C 9D 9S", must="wild"), play("9H"), "not a magic"),
        (JOKERS, table("8H XR", ...), play("8H XR"), "not of one rank"),
        (JOKERS, table("8H XR", ...), named("8H XR", "9"), "not of one rank"),
        (JOKERS, table("8H 7H", ...), named("8H 7H", "8"), "7H cannot count as another"),
        (JOKERS, table("8H XR", ..., pile="KC"), named("8H XR", "8"), "does not beat"),
        (JOKERS | {"8": ["single"]}, table("8H XR", ...), named("8H XR", "8"), "only one 8"),
        (RIOT, table("KC", "6H 3C / 6S", pile="6C 6D"), jump_in(1, "6H 6S"), "not in your hand"),
        (RIOT, table("KC", "6H / 6S", pile="6C 6D", stock="3C"), jump_in(1, "6H 6S"), "stock"),
    ],
)
def test_what_is_still_refused(rules, before, move, why):
    assert why in refusal(rules, before, move)
