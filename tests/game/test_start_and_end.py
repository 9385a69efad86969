"""The dealer, preparing, the opening call, endings and leaving."""

import random
from collections import Counter

import pytest

from shithead_lan import api
from shithead_lan.game.dealer import Dealer, choose_dealer, is_left_to_luck
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.model import Rules
from tests.support.positions import PICK_UP, expect, play, refusal, table


def prepare(cards):
    return {"do": "prepare", "face_up": cards.split()}


def leave(seat):
    return {"do": "leave", "seat": seat}


def scripted(*throws):
    numbers = iter(["rock", "paper", "scissors"].index(throw) for throw in throws)
    return lambda _: next(numbers)


def test_whoever_was_it_most_recently_deals():
    assert choose_dealer({0: 100, 1: None, 2: 300, 3: 0}, scripted()) == Dealer(2, {})
    assert choose_dealer({0: None, 1: 0}, scripted()) == Dealer(1, {})
    assert choose_dealer({2: 5, 1: 5}, scripted()) == choose_dealer({1: 5, 2: 5}, scripted())


def test_the_loser_of_rock_paper_scissors_deals():
    rounds = "rock rock rock", "rock paper scissors", "rock paper rock", "scissors paper"
    below = scripted(*" ".join(rounds).split())
    assert choose_dealer(dict.fromkeys([0, 1, 4]), below) == Dealer(4, {0: "scissors", 4: "paper"})


def test_people_throw_for_themselves_and_luck_settles_a_tie():
    nobody = dict.fromkeys(range(4))
    thrown = {3: "rock", 1: "paper"}
    assert choose_dealer(nobody, scripted(), thrown) == Dealer(3, thrown)
    tied = thrown | {0: "rock"}
    assert choose_dealer(nobody, scripted("paper", "scissors"), tied) == Dealer(0, tied)
    alone = choose_dealer(nobody, scripted("rock", "rock", "scissors", "rock"), {0: "paper"})
    assert alone.seat == 2
    assert is_left_to_luck(Rules(), nobody)
    assert not is_left_to_luck(Rules(dealer="rotates"), nobody)
    assert not is_left_to_luck(Rules(), nobody | {2: 0})


def test_rock_paper_scissors_favours_no_seat():
    below = random.Random(1).randrange
    dealt = Counter(choose_dealer(dict.fromkeys(range(4)), below).seat for _ in range(2000))
    assert all(430 < dealt[seat] < 570 for seat in range(4))


@pytest.mark.parametrize(
    ("seats", "jokers", "size"), [(2, False, 52), (5, True, 54), (6, False, 104), (8, True, 108)]
)
def test_the_size_of_the_deck(seats, jokers, size):
    assert len(deck_for(Rules(jokers=jokers), seats)) == size


def test_preparing_goes_in_seat_order_and_cards_taken_from_face_up_are_known():
    before = table("AC KC 5C / 3C 4C 2C", "7C 7D 7H / 8C 8D 8H", phase="prepare")
    assert len(api.step(before)["legal"]) == 20
    answer = expect("classic", before, prepare("AC 2C KC"), phase="prepare", turn=1)
    mine = answer["position"]["seats"][0]
    assert (mine["hand"], mine["known"]) == (["3C", "4C", "5C"], ["3C", "4C"])
    assert "choose three" in refusal("classic", before, prepare("AC KC"))
    assert "choose three" in refusal("classic", before, play("5C"))


@pytest.mark.parametrize(
    ("rules", "hands", "turn", "must"),
    [
        ("classic", ("5C", "3C", "3D"), 2, "3"),
        ("classic", ("2C", "3C", "3D"), 0, "2"),
        ("pub", ("3C", "2C", "AD"), 2, "A"),
        ("pub", ("3C", "2C", "3D"), 1, "2"),
        ("it", ("AC", "2C", "3D"), 0, "A"),
        ({"jokers": True, "opening": "A"}, ("XR", "KC", "XB"), 1, "K"),
    ],
)
def test_the_call_goes_up_the_ranks_and_round_from_the_dealers_left(rules, hands, turn, must):
    before = table(hands[0], f"{hands[1]} / 4C 4D 4H", hands[2], phase="prepare", dealer=1, turn=1)
    answer = expect(rules, before, prepare("4C 4D 4H"), phase="play", turn=turn, must=must)
    assert answer["events"][-1] == {"event": "called", "seat": turn, "rank": must}


def test_a_stalemate_ranks_by_fewest_cards_then_from_the_dealers_left():
    before = table("5C 7C 8C", "3C 3D", "-", "3H", "9C 9D", dealer=0, idle=149)
    expect("classic", before, play("5C"), ending="stalemate", ranking=[2, 3, 1, 4, 0], turn=None)


def test_a_stalemate_does_not_wait_for_a_nomination():
    expect("chaos", table("AC 3C", ..., idle=149), play("AC"), phase="over", ending="stalemate")


@pytest.mark.parametrize(
    ("before", "move", "idle"),
    [
        (table("5C 7C", ...), play("5C"), 8),
        (table("5C", ..., pile="KC"), PICK_UP, 8),
        (table("5C 7C", ..., stock="3C"), play("5C"), 0),
        (table("/5C 7C", ...), play("5C"), 0),
        (table("10C 7C", ...), play("10C"), 0),
        (table("5C", ..., ...), play("5C"), 0),
    ],
)
def test_idle_counts_moves_with_no_progress(before, move, idle):
    expect("classic", before | {"idle": 7}, move, idle=idle)


@pytest.mark.parametrize(
    ("before", "seat", "after"),
    [
        (table(..., ..., ...), 1, {"turn": 0, "departed": [1], "events": "departed"}),
        (table(..., ..., ..., direction=-1), 0, {"turn": 2}),
        (table(..., ..., ..., pile="AC", must="wild"), 0, {"turn": 1, "must": None}),
        (table(..., ..., ..., pile="AC", must="wild"), 1, {"turn": 0, "must": "wild"}),
        (table(..., ..., ..., pile="AC", phase="nominate"), 0, {"turn": 1, "phase": "play"}),
        (table("2C", "7C", "5C", must="2"), 0, {"turn": 2, "must": "5"}),
        (table("7C", "5C", "2C / 3C 3D 3H", phase="prepare", turn=2), 2, {"turn": 1, "must": "5"}),
        (table(..., "-", ...), 1, {"out": [1], "departed": [], "events": ""}),
        (table(..., "-", ...), 0, {"ending": "walkover", "ranking": [1, 2, 0]}),
        (table(..., "-", ..., out=[], departed=[1]), 2, {"ranking": [0, 2, 1]}),
    ],
)
def test_leaving(before, seat, after):
    answer = expect("chaos", before, leave(seat), **after)
    assert not any(answer["position"]["seats"][seat].values())


@pytest.mark.parametrize("seat", [-1, 1, 3])
def test_only_a_seat_at_the_table_can_leave(seat):
    assert "no such seat" in refusal("it", table(..., "-", ..., out=[], departed=[1]), leave(seat))


@pytest.mark.parametrize("move", [play("4S"), PICK_UP, leave(1)])
def test_nothing_follows_the_end(move):
    over = api.step(table("5C", ...), play("5C"))
    assert over["legal"] == []
    assert refusal("classic", over["position"], move) == "the game is over"
