import pytest

from shithead_lan.game.moves import Blind, Nominate, PickUp, Play, Prepare
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.players.builtin.baseline import Greedy, RandomBot
from shithead_lan.store.rules_files import load_rules
from tests.players.helpers import ask


def choices(kind, rules, mine, seeds=1, others=({"hand": ["5S"]},), **keys):
    name, *settings = rules.split()
    referee = Referee(load_rules(name, settings))
    seat = {place: cards.split() for place, cards in mine.items()}
    position = read_position(referee, {"seats": [seat, *others], **keys})
    player = kind()
    chosen = set()
    for seed in range(seeds):
        player.start(referee, 1, 0, ["a", "b"], seed)
        chosen.add(ask(player, position, referee))
    return chosen


@pytest.mark.parametrize(
    ("rules", "mine", "keys", "expected"),
    [
        ("classic", {"hand": "2C 4C 7C 7D KC"}, {"pile": ["6H"]}, Play(("7C", "7D"))),
        ("classic", {"hand": "2C 10C AC"}, {"pile": ["KH"]}, Play(("AC",))),
        ("classic", {"hand": "2C 2D 10C"}, {"pile": ["AH"]}, Play(("2C",))),
        ("it", {"hand": "AC 3C"}, {}, Play(("AC",))),
        ("it", {"hand": "6C 6D"}, {}, Play(("6C",))),
        ("chaos", {"hand": "9C 9D KC"}, {}, Play(("9C", "9D"))),
        ("pub", {"hand": "10C 4C"}, {"pile": ["AH"]}, Play(("10C",))),
        ("classic chance=true", {"hand": "4C"}, {"pile": ["AH"], "stock": ["2C"]}, PickUp()),
        ("basic", {"face_up": "KC 4C 9C"}, {"pile": ["AH"]}, PickUp(("4C",))),
        ("classic", {"face_down": "KC 4C 9C"}, {"pile": ["AH"]}, Blind(0)),
        ("classic", {"hand": "4C 4D KC"}, {"idle": 30}, Play(("4C", "4D"))),
    ],
)
def test_greedy_is_the_yardstick_that_the_manual_describes(rules, mine, keys, expected):
    assert choices(Greedy, rules, mine, seeds=10, **keys) == {expected}


def test_greedy_puts_its_best_three_face_up():
    other = {"hand": ["3D", "4D", "5D"], "face_up": ["6D", "7D", "8D"]}
    mine = {"hand": "2C KC 5C", "face_up": "AC 10C QC"}
    chosen = choices(Greedy, "classic", mine, others=[other], phase="prepare")
    assert chosen == {Prepare(("2C", "10C", "AC"))}


def test_greedy_nominates_the_other_seat_with_the_fewest_cards():
    others = [{}, {"hand": ["5S"], "face_down": ["6S", "7S"]}, {"hand": ["8S", "9S"]}]
    keys = {"phase": "nominate", "pile": ["AH"], "out": [1]}
    assert choices(Greedy, "chaos", {"hand": "4C"}, others=others, **keys) == {Nominate(3)}


def test_a_restless_greedy_chooses_among_its_plays_and_random_among_all_moves():
    plays = {Play(("4C",)), Play(("4C", "4D")), Play(("KC",))}
    case = {"mine": {"hand": "4C 4D KC"}, "seeds": 50, "pile": ["4H"], "idle": 31}
    assert choices(Greedy, "pub", **case) == plays
    assert choices(RandomBot, "pub", **case) == plays | {PickUp()}


def test_greedy_leaves_out_the_moves_that_it_never_had():
    nines = {"pile": ["9C", "9D", "9H"], "seeds": 20}
    rules = "classic jump_in=true 9=lower"
    assert choices(RandomBot, rules, {"hand": "9S KC"}, **nines) == {Play(("9S",)), PickUp()}
    assert choices(Greedy, rules, {"hand": "9S KC"}, **nines) == {PickUp()}
    jokers = "classic jokers=true X=wild,any_rank"
    assert choices(Greedy, jokers, {"hand": "8C 8D XR"}) == {Play(("8C", "8D"))}
