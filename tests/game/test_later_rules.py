"""The rules that need version 2 of the peer protocol, one situation at a time."""

import pytest

from shithead_lan import api
from shithead_lan.game.dealer import dealer_for
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.referee.jumps import might_jump
from shithead_lan.game.rules.decks import check_deal, deck_for
from shithead_lan.game.rules.parser import BadRules
from shithead_lan.store.rules_files import load_rules, preset
from tests.support.positions import BLIND, CHANCE, PICK_UP, expect, play, refusal, table


def classic(**keys):
    return {"extends": "classic"} | keys


def threatened(holding, **keys):
    return table(holding, ..., ..., pile="5C AC", must="parry", **keys)


def hold(cards):
    return play(cards) | {"hold": True}


def throw(cards=""):
    return {"do": "jump", "cards": cards.split()}


def jump_in(seat, cards):
    return {"do": "jump_in", "seat": seat, "cards": cards.split()}


SEVENS = {"fits_on": {"7": "7-A"}}
TWOS = {"followed_by": {"2": "2"}}
NO_MAGIC_FINISH = classic(magic_finish=False)


@pytest.mark.parametrize(
    ("rules", "before", "move", "after"),
    [
        ("riot", threatened("3H 5H"), play("3H"), {"turn": 1, "must": None}),
        ("riot", threatened("AH 5H"), play("AH"), {"turn": 1, "must": "parry"}),
        ("riot", threatened("10H"), PICK_UP, {"turn": 1, "must": None, "pile": []}),
        ("riot", threatened("//10H"), BLIND, {"events": "flipped picked_up"}),
        ("riot", threatened("//3H 5H"), BLIND, {"events": "flipped played parried"}),
        ("riot", threatened("3H"), {"do": "leave", "seat": 0}, {"turn": 1, "must": None}),
        ("karma", table("5H", ..., pile="5C XR", must="parry"), PICK_UP, {"burned": ["XR"]}),
        (classic(**SEVENS), table("7H 3H", ..., pile="KC"), play("7H"), {"turn": 1}),
        (classic(**SEVENS), table("7H 3H", ...), play("7H"), {"turn": 1}),
        (NO_MAGIC_FINISH, table("10H", ..., pile="KC"), play("10H"), {"out": [], "burned": []}),
        (NO_MAGIC_FINISH, table("10H", ...), play("10H"), {"out": [0]}),
        (NO_MAGIC_FINISH, table("2H", ..., pile="KC", stock="3C"), play("2H"), {"stock": []}),
        ("riot", table("5H / 5D 5S", ..., pile="4C"), play("5H 5D 5S"), {"out": [0]}),
        (
            {"8": "reverse", "reverses_stack": True},
            table("8H 8D 3H", ..., ...),
            play("8H 8D"),
            {"turn": 1},
        ),
        (classic(burn_needs_pile=True), table("10H 3H", ...), play("10H"), {"pile": ["10H"]}),
        ("vandtia", table("3H", ..., pile="KC", stock="AC"), CHANCE, {"pile": ["KC", "AC"]}),
        (
            "riot",
            table(..., ..., "5H 3H", pile="5C 5D 5S"),
            jump_in(2, "5H"),
            {"turn": 2, "pile": []},
        ),
        (
            "riot",
            table(..., "5H 5S", ..., pile="5C 5D"),
            jump_in(1, "5H 5S"),
            {"turn": 2, "out": [1]},
        ),
        (
            classic(jump_in=True),
            table(..., "9H 3H", pile="9C 9D 9S"),
            jump_in(1, "9H"),
            {"turn": 1},
        ),
        (
            {"extends": "riot", "fours_ignore_invisible": True},
            table(..., "5H 7H", pile="5C 5D 5S 3C"),
            jump_in(1, "5H"),
            {"pile": []},
        ),
    ],
)
def test_what_happens(rules, before, move, after):
    expect(rules, before, move, **after)


@pytest.mark.parametrize(
    ("rules", "before", "move", "why"),
    [
        ("riot", threatened("10H"), play("10H"), "does not parry"),
        ({"A": "threat", "3H": "parry"}, threatened("3H 3D"), play("3H 3D"), "3D does not parry"),
        (classic(**SEVENS), table("7H", ..., pile="4C"), play("7H"), "do not let 7H go on 4C"),
        (classic(**SEVENS, **TWOS), table("10H", ..., pile="2C"), play("10H"), "do not let"),
        (classic(**SEVENS), table("7H", ..., pile="KC", must="wild"), play("7H"), "not a magic"),
        ("vandtia", table("AH", ..., pile="KC", stock="AC"), CHANCE, "only when you are stuck"),
        ("riot", table("5H 3H / 5D 5S", ...), play("5H 5D 5S"), "your whole hand"),
        ("riot", table("5H / 5D", ..., stock="3C"), play("5H 5D"), "stock is empty"),
        ("riot", table(..., "5H", pile="5C 5D"), jump_in(1, "5H"), "complete four"),
        ("riot", table(..., "3H / 5H", pile="5C 5D 5S"), jump_in(1, "5H"), "not in your hand"),
        ("riot", table(..., "AH", pile="AC AD AS", must="parry"), jump_in(1, "AH"), "nobody can"),
        ("classic", table(..., "5H", pile="5C 5D 5S"), jump_in(1, "5H"), "no jumping in"),
        ("classic", table("5H", ...), hold("5H"), "no throwing in"),
    ],
)
def test_what_is_refused(rules, before, move, why):
    assert why in refusal(rules, before, move)


def test_powers_wait_for_a_throw_in_and_count_its_cards():
    before = table("8H 8S 5H", ..., ..., ..., stock="8D 3C 3D")
    held = expect("riot", before, hold("8H"), phase="throw_in", turn=0, events="played drew")
    assert held["legal"] == [throw("8D"), {"do": "jump"}]
    assert "just drew" in refusal("riot", held["position"], throw("8S"))
    expect("riot", held["position"], throw(), turn=2)
    again = expect("riot", held["position"], throw("8D"), phase="throw_in", drawn=["3C"])
    expect("riot", again["position"], throw(), turn=3, events="skipped skipped")


def test_a_play_that_does_not_hold_is_offered_no_throw_in():
    expect("riot", table("5H 3H 3S", ..., stock="5D"), play("5H"), phase="play", turn=1)


def test_step_lists_the_jumps():
    answer = api.step(table(..., ..., "5H 5S 3H", pile="5C 5D"), rules="riot")
    assert answer["jumps"] == [jump_in(2, "5H 5S")]


@pytest.mark.parametrize(("burned", "might"), [([], True), (["5H"], False)])
def test_public_cards_can_rule_a_jump_out(burned, might):
    referee = Referee(preset("riot"))
    position = read_position(referee, table(..., ..., pile="5C 5D 5S", burned=burned))
    assert might_jump(referee.book, position, 1) == might


def test_a_named_joker_has_that_ranks_powers_and_is_picked_up_as_a_joker():
    rules = classic(jokers=True, X=["wild", "any_rank"])
    before = table("XR 3H", "KH", pile="5C")
    named = expect(rules, before, play("XR") | {"as": "9"}, pile=["5C", "XR"])
    assert named["legal"] == [PICK_UP]
    assert "XR" in api.step(named["position"], PICK_UP, rules=rules)["position"]["seats"][1]["hand"]
    assert "does not fit" in refusal(rules, before, play("XR") | {"as": "4"})


@pytest.mark.parametrize(
    ("settings", "seats", "cards"),
    [
        ([], 5, 52),
        ([], 6, 104),
        (["jokers=true"], 6, 108),
        (["hand_size=7"], 4, 104),
        (["hand_size=5", "table_cards=0"], 8, 52),
        (["decks=2"], 2, 104),
        (["two_decks_from=5"], 5, 104),
    ],
)
def test_how_many_cards_are_used(settings, seats, cards):
    assert len(deck_for(load_rules("classic", settings), seats)) == cards


def test_a_deal_that_the_decks_cannot_cover_is_refused_with_the_numbers():
    rules = load_rules("classic", ["decks=1"])
    check_deal(rules, 5)
    with pytest.raises(
        BadRules, match=r"6 seats with 9 cards each need 54 .* 52.* at most 5 seats"
    ):
        check_deal(rules, 6)


@pytest.mark.parametrize(
    ("stock", "left", "hands"), [("10", 10, [3, 3, 3]), ("dealt", 0, [11] * 3)]
)
def test_a_stock_cut_short_or_dealt_out_still_gives_a_starter_card(stock, left, hands):
    referee = Referee(load_rules("classic", [f"stock={stock}", "starter_card=true"]))
    position = referee.deal(deck_for(referee.rules, 3), 3, 0)
    while position.phase == "prepare":
        referee.apply(position, referee.legal(position)[0])
    assert (len(position.pile), len(position.stock)) == (1, left)
    assert [len(seat.hand) for seat in position.seats] == hands


def test_a_deal_that_rotates_ignores_who_lost():
    rules = load_rules("classic", ["dealer=rotates"])
    seats = {0: None, 2: 99, 3: None}
    assert [dealer_for(rules, game, seats, None).seat for game in (1, 2, 3, 4)] == [0, 2, 3, 0]
