import pytest

from shithead_lan.game.known_first import known_first
from shithead_lan.game.moves import Play, Prepare
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import view_of
from shithead_lan.store.rules_files import load_rules


def preferred(move, seat, *settings, **position):
    referee = Referee(load_rules("classic", settings))
    position = read_position(referee, {"seats": [seat, {"hand": ["KC"]}]} | position)
    move = known_first(referee.book, view_of(referee.book, position, 0), move)
    referee.check(position, move)
    return move


@pytest.mark.parametrize(
    ("cards", "settings", "laid"),
    [
        (("7C",), (), ("7S",)),
        (("7C", "7D"), (), ("7D", "7S")),
        (("7C", "7D", "7S"), (), ("7C", "7D", "7S")),
        (("7C",), ("7S=skip",), ("7C",)),
        (("8C",), (), ("8C",)),
    ],
)
def test_a_known_card_takes_the_place_only_of_an_equal_one(cards, settings, laid):
    seat = {"hand": ["7C", "7D", "7S", "8C"], "known": ["7S"]}
    assert preferred(Play(cards), seat, *settings) == Play(laid)


def test_a_play_keeps_its_hold():
    seat = {"hand": ["7C", "7S"], "known": ["7S"]}
    assert preferred(Play(("7C",), hold=True), seat, "throw_in=true") == Play(("7S",), hold=True)


def test_a_card_that_was_dealt_face_up_stays_there_rather_than_its_secret_twin():
    seats = [
        {"hand": ["3C", "4C", "AC"], "face_up": ["5C", "QC", "AS"]},
        {"hand": ["3D", "4D", "5D"], "face_up": ["6D", "7D", "8D"]},
    ]
    move = preferred(Prepare(("5C", "QC", "AC")), None, phase="prepare", seats=seats)
    assert move == Prepare(("5C", "QC", "AS"))
