"""`must_beat`, `high_or_low`, the race that opens a live game, and giving up."""

import copy
import pickle
import random

import pytest

from shithead_lan import api
from shithead_lan.game import events as ev
from shithead_lan.game.cards import HIDDEN
from shithead_lan.game.moves import IllegalMove, Jump, Play
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.parser import resolve
from shithead_lan.store.rules_files import load_rules, preset, presets
from tests.game import oracle
from tests.support.positions import BLIND, PICK_UP, expect, play, refusal, table
from tests.support.random_rules import random_rules, shuffled_deck

EIGHTS = {"extends": "pub", "voluntary_pick_up": False, "8": ["high_or_low"]}
EACH_RANK = "2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH AH"


def call(way):
    return {"do": "high_or_low", "call": way}


def fitting(rules, pile, **keys):
    legal = api.step(table(EACH_RANK, ..., pile=pile, **keys), rules=rules)["legal"]
    return " ".join(move["cards"][0][:-1] for move in legal if move["do"] == "play")


@pytest.mark.parametrize(
    ("pile", "ranks"),
    [
        ("QC", "2 3 10 K A"),
        ("7C", "2 3 4 5 6 7 10"),
        ("2C", "2 3 4 5 6 7 8 9 10 J Q K A"),
        ("8C", "2 3 8 9 10 J Q K A"),
    ],
)
def test_must_beat_leaves_other_demands_alone(pile, ranks):
    assert fitting(EIGHTS | {"must_beat": True}, pile) == ranks


@pytest.mark.parametrize(("holding", "move"), [("8H 4C", play("8H")), ("//8H 4C", BLIND)])
def test_the_call_is_a_move_of_its_own_and_comes_before_other_powers(holding, move):
    rules = EIGHTS | {"8": ["high_or_low", "skip"]}
    landed = expect(rules, table(holding, ..., ..., pile="5C"), move, phase="high_or_low", turn=0)
    assert landed["legal"] == [call("higher"), call("lower")]
    assert "first call" in refusal(rules, landed["position"], PICK_UP)
    events = "called_high_or_low skipped"
    expect(rules, landed["position"], call("lower"), call="lower", turn=2, events=events)


def test_the_call_lasts_while_the_card_is_the_top():
    assert fitting(EIGHTS, "8C", call="lower") == "2 3 4 5 6 7 8 10"
    assert fitting(EIGHTS, "8C", call="higher") == fitting(EIGHTS, "8C") == "2 3 8 9 10 J Q K A"
    before = table("3H 5H 10H KH", ..., pile="8C", call="lower")
    expect(EIGHTS, before, play("3H"), call="lower")
    for card in ("5H", "10H"):
        assert "call" not in expect(EIGHTS, before, play(card))["position"]
    assert "the call was lower" in refusal(EIGHTS, before, play("KH"))


@pytest.mark.parametrize(
    "keys",
    [
        {"pile": "5C", "call": "lower"},
        {"pile": "5C", "phase": "high_or_low", "laid": 1},
        {"pile": "8C", "phase": "high_or_low"},
        {"pile": "8C", "phase": "high_or_low", "laid": 2},
        {"phase": "race", "must": "4"},
    ],
)
def test_impossible_calls_are_refused(keys):
    refusal(EIGHTS, table(..., ..., **keys), code="bad_position")


def racing(*hands, settings=()):
    """A live game of `it` with no table cards, dealt by the last seat."""
    rules = load_rules("it", ["table_cards=0", "hand_size=2", *settings])
    referee = Referee(rules, live=True)
    position = referee.lay_out(" ".join(hands).split(), len(hands))
    assert referee.begin(position, len(hands) - 1) == [ev.RaceCalled(len(hands) - 1, "A")]
    return referee, position


@pytest.mark.parametrize("seat", [0, 2])
def test_the_first_to_lay_the_rank_starts_even_if_it_is_the_dealer(seat):
    referee, position = racing("AC 5C", "3C 4C", "AD 7H")
    assert referee.jumpers(position) == [0, 2]
    assert referee.choices(position, 2) == [Jump(("AD",)), Jump()]
    for who, move in [(2, Play(("AD",))), (2, Jump(("7H",))), (1, Jump(("AC",)))]:
        with pytest.raises(IllegalMove):
            referee.act(position, who, move)
    jump = referee.jumps(position, seat)[0]
    events = referee.act(position, seat, jump)
    assert events == [ev.Called(seat, "A"), ev.Played(seat, jump.cards, "hand")]
    assert (position.phase, position.must, position.turn) == ("play", None, (seat + 1) % 3)


def test_after_silence_the_call_decides_that_rank_and_then_the_next_is_raced_for():
    referee, position = racing(" ".join(HIDDEN[:2]), "2C 4C")
    assert referee.end_race(position) == []
    assert (position.phase, position.turn, position.must) == ("play", 0, "A")
    assert referee.answer_call(position, holds=False) == [ev.RaceCalled(1, "2")]
    assert referee.end_race(position) == []
    assert referee.answer_call(position, holds=False) == [ev.Called(1, "2")]
    assert referee.legal(position) == [Play(("2C",))]


def test_the_race_goes_on_when_the_dealer_leaves():
    referee, position = racing("AC 5C", "3C 4C", "AD 7H")
    assert referee.leave(position, [2]) == [ev.Departed(2), ev.RaceCalled(0, "A")]
    assert referee.jumpers(position) == [0]


@pytest.mark.parametrize("seed", range(30))
def test_a_race_in_which_nobody_moves_opens_as_the_call_does(seed):
    rng = random.Random(seed)
    rules = random_rules(rng, seats=4)
    referee = Referee(resolve({"extends": "r", "opener": "race"}, {"r": rules}), live=True)
    position = referee.deal(shuffled_deck(rng, rules, 4), 4, rng.randrange(4))
    while position.phase == "prepare":
        referee.apply(position, referee.legal(position)[0])
    while position.phase == "race":
        holders = referee.jumpers(position)
        referee.end_race(position)
    assert (position.turn, position.must) == oracle.expected_opening(referee.rules, position)
    assert position.turn in holders


def test_a_version_1_file_that_extends_it_keeps_the_called_opening():
    assert resolve({"extends": "it"}, presets()).opener == "race"
    stored = resolve({"version": 1, "extends": "it"}, presets())
    assert (stored.name, stored.opener) == ("it", "called")
    assert resolve({"version": 1, "extends": "it", "opener": "race"}, presets()).opener == "race"


def test_a_seat_that_gives_up_ranks_last_and_play_goes_on():
    referee = Referee(preset("classic"))
    position = read_position(referee, table(..., ..., "-", ..., must="wild", pile="5C"))
    with pytest.raises(IllegalMove, match="still in"):
        referee.give_up(position, 2)
    assert referee.give_up(position, 0) == [ev.Departed(0, gave_up=True)]
    assert (position.turn, position.must) == (1, None)
    referee.give_up(position, 3)
    assert (position.ranking, position.ending) == ([2, 1, 3, 0], "walkover")
    with pytest.raises(IllegalMove, match="over"):
        referee.give_up(position, 1)


def test_a_referee_pickles_with_its_options():
    for options in ({}, {"earlier_moves": True}, {"live": True}):
        referee = Referee(preset("it"), **options)
        assert pickle.loads(pickle.dumps(referee)).book is referee.book
        assert copy.deepcopy(referee).book is referee.book
