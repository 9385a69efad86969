"""Each power, in the situations where implementations tend to get it wrong."""

import pytest

from shithead_lan.game.rules.model import POWERS
from tests.support.positions import BLIND, PICK_UP, expect, play, table

# Seat 0 lays an 8 with one power. Each row has the events that follow `played`, and who moves next:
#   of two seats; of four with seat 1 out; of four when the 8 was seat 0's last card.
PLAIN = ("", 1, 2, 1)
OUTCOMES = dict.fromkeys(POWERS, PLAIN) | {
    "burn": ("burned", 0, 0, 1),
    "reverse": ("reversed", 1, 3, 3),
    "skip": ("skipped", 0, 3, 2),
    "force_pick_up": ("picked_up", 0, 3, 2),
    "nominate": ("", 0, 0, 1),
    "pass_hands": ("hand_passed", 1, 2, 1),
    "again": ("went_again", 0, 0, 1),
    "threat": ("threatened", 1, 2, 1),
    "high_or_low": ("", 0, 0, 1),
}
each_power = pytest.mark.parametrize("power", POWERS)
from_each_place = pytest.mark.parametrize(
    ("holding", "move"), [("8H", play("8H")), ("/8H", play("8H")), ("//8H", BLIND)]
)


def eights(*powers, **settings):
    return {"powers": {"8": powers}} | settings


def must(power):
    return "parry" if power == "threat" else None


def effects(answer):
    kinds = dict.fromkeys(event["event"] for event in answer["events"])
    return " ".join(kind for kind in kinds if kind not in ("flipped", "played", "out"))


@each_power
@from_each_place
def test_with_two_seats(power, holding, move):
    kinds, turn, _, _ = OUTCOMES[power]
    before = table(holding, "4S // 5S", pile="7C")
    before["seats"][0].setdefault("face_down", []).append("3H")
    phase = power if power in ("nominate", "high_or_low") else "play"
    assert effects(expect(eights(power), before, move, turn=turn, phase=phase)) == kinds


@each_power
def test_next_to_a_seat_that_is_out(power):
    kinds, _, turn, _ = OUTCOMES[power]
    before = table("8H 3H", "-", ..., ..., pile="7C")
    answer = expect(eights(power), before, play("8H"), turn=turn, out=[1])
    assert effects(answer) == kinds
    assert all(1 not in (event.get("seat"), event.get("to")) for event in answer["events"])


@each_power
@from_each_place
def test_going_out_on_it(power, holding, move):
    kinds, _, _, turn = OUTCOMES[power]
    before = table(holding, ..., ..., ..., pile="7C")
    answer = expect(eights(power), before, move, turn=turn, out=[0], phase="play", must=must(power))
    assert effects(answer) == ("" if power == "again" else kinds)


@each_power
@pytest.mark.parametrize(("others", "goal"), [(1, "last_loses"), (2, "first_wins")])
def test_ending_the_game_on_it_has_no_effect_but_a_burn(power, others, goal):
    before = table("8H", *[...] * others, pile="7C")
    answer = expect(eights(power, goal=goal), before, play("8H"), ending="played_out", direction=1)
    assert effects(answer) == ("burned" if power == "burn" else "")
    assert answer["position"]["ranking"] == list(range(others + 1))


@pytest.mark.parametrize("power", [power for power in POWERS if power != "wild"])
def test_a_blind_card_that_fails_has_no_effect(power):
    before = table("//8H 3H", ..., ..., pile="KC")
    expect(eights(power), before, BLIND, turn=1, pile=[], direction=1, events="flipped picked_up")


@each_power
def test_the_fourth_of_a_rank_burns_and_has_no_other_effect(power):
    before = table("8H 3H", ..., ..., pile="8C 8D 8S")
    expect(eights("wild", power), before, play("8H"), turn=0, pile=[], events="played burned")


@each_power
def test_the_opening_play_has_its_power(power):
    kinds, _, turn, _ = OUTCOMES[power]
    before = table("8H 3H", "-", ..., ..., must="8")
    assert effects(expect(eights(power), before, play("8H"), turn=turn, must=must(power))) == kinds


@pytest.mark.parametrize(
    ("rules", "before", "move", "after"),
    [
        ("classic", table("10C", ..., ..., pile="KC"), "10C", {"turn": 1, "out": [0], "pile": []}),
        ("classic", table("7C 3H", ..., pile="7H 7D 7S"), "7C", {"turn": 0, "pile": []}),
        ("chaos", table("JC 3H", "-", ..., ..., pile="6C"), "JC", {"turn": 3, "burned": []}),
        ("chaos", table("AC", ..., ..., pile="6C"), "AC", {"turn": 1, "phase": "play"}),
        ("chaos", table(..., "3H 5H", ..., pile="KC", turn=1), "3H", {"turn": 0, "direction": -1}),
        ("chaos", table("3H 5H", ..., ..., ..., pile="8C"), "3H", {"turn": 2, "direction": -1}),
        ("chaos", table("3H 5H", ..., ..., ..., pile="8C 5C"), "3H", {"turn": 2}),
        ("chaos", table("3H 3C 5H", ..., ..., ..., pile="8C"), "3H 3C", {"turn": 1}),
        ("chaos", table("3H 5H", ..., ..., pile="9C"), "3H", {"events": "played reversed"}),
        ("chaos", table("3H 5H", ..., ..., pile="JC"), "3H", {"events": "played reversed"}),
        ("chaos", table("3H 5H", ..., pile="AC", must="wild"), "3H", {"phase": "nominate"}),
        ("chaos", table("3H 5H", ..., pile="8C 8D 8S"), "3H", {"burned": []}),
        ("chaos", table("5H 3H", ..., ..., pile="8C"), "5H", {"events": "played"}),
        ("chaos", table("9H 9D 3H", ..., ...), "9H 9D", {"direction": -1}),
        ("pub", table("8H 8D 3H", ..., ...), "8H 8D", {"turn": 0}),
        ("pub", table("8H 8D 8C 3H", ..., ...), "8H 8D 8C", {"turn": 1}),
        (eights("skip", skips_stack=False), table("8H 8D 3H", ..., ...), "8H 8D", {"turn": 2}),
        ({"8H": "skip"}, table("8H 8D 3H", ..., ...), "8D 8H", {"turn": 2}),
        ({"8H": "burn"}, table("8H 8D 3H", ...), "8H 8D", {"pile": []}),
        (eights("force_pick_up", "nominate"), table("8H 3H", ..., ...), "8H", {"turn": 2}),
        (eights("nominate", "skip"), table("8H 3H", ..., ...), "8H", {"events": "played"}),
    ],
)
def test_powers_together(rules, before, move, after):
    expect(rules, before, play(move), **after)


def test_a_blind_eight_that_fails_in_the_pub_skips_nobody():
    expect("pub", table("//8H 3H", ..., ..., pile="KC"), BLIND, turn=1, pile=[])


@pytest.mark.parametrize(
    ("ignore", "pile", "card", "burns"),
    [
        (False, "7C 7D 5C 7S", "7H", False),
        (True, "7C 7D 5C 7S", "7H", True),
        (True, "7C 7D 3C 7S", "7H", False),
        (True, "5C 5D 5S", "5H", True),
        (True, "5C 5D 7C 5S", "5H", False),
    ],
)
def test_fours_and_invisible_cards(ignore, pile, card, burns):
    rules = {"extends": "chaos", "fours_ignore_invisible": ignore}
    events = "played burned" if burns else "played"
    expect(rules, table(f"{card} 2C", ..., pile=pile), play(card), events=events)


@pytest.mark.parametrize("target", [0, 2])
def test_play_goes_on_from_the_nominated_seat(target):
    before = table("4C", ..., ..., ..., pile="AC", phase="nominate")
    move = {"do": "nominate", "seat": target}
    answer = expect("chaos", before, move, turn=target, must="wild", events="nominated")
    expect("chaos", answer["position"], PICK_UP, turn=target + 1, must=None)


@pytest.mark.parametrize(
    ("direction", "hands"), [("left", "KC 3H 7C"), ("alternate", "KC 3H 7C"), ("right", "7C KC 3H")]
)
def test_hands_pass_the_set_way_whichever_way_play_runs(direction, hands):
    before = table("9C 3H", "7C", "KC")
    before["seats"][1]["known"] = ["7C"]
    rules = {"extends": "chaos", "pass_direction": direction}
    seats = expect(rules, before, play("9C"), direction=-1, turn=2)["position"]["seats"]
    assert [seat["hand"] for seat in seats] == [[card] for card in hands.split()]
    assert all(seat["known"] == (["7C"] if seat["hand"] == ["7C"] else []) for seat in seats)


def test_the_player_draws_before_hands_pass():
    answer = expect("chaos", table("9C 3H 3D", ..., stock="KC"), play("9C"), stock=[])
    assert answer["position"]["seats"][1]["hand"] == ["3D", "3H", "KC"]


def test_seats_go_out_by_passing_clockwise_from_the_player():
    before = table("//3C", "5C", "//3D", "8H 5D", "//3S", turn=3)
    rules = eights("pass_hands", "nominate")
    expect(rules, before, play("8H"), out=[3, 1], phase="play", turn=4)
