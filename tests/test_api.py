import copy
import pickle
import random
import re
from pathlib import Path
from types import MappingProxyType

import msgspec
import pytest

from shithead_lan import api
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import view_of
from tests.support.positions import play, table
from tests.support.random_rules import random_rules, shuffled_deck


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def game_under_way(seed):
    rng = random.Random(seed)
    referee = Referee(random_rules(rng, protocol=1))
    seats = rng.randint(2, 8)
    position = referee.deal(shuffled_deck(rng, referee.rules, seats), seats, 0)
    for _ in range(seed):
        referee.apply(position, rng.choice(referee.legal(position)))
    return referee, position


def test_the_public_names():
    assert api.__all__ == ["Game", "Refused", "bot_move", "deal", "guess", "step", "view"]


def test_the_examples_in_the_manual_run():
    page = (Path(__file__).parent.parent / "docs" / "bots" / "python.md").read_text("utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        if "shithead_lan.env" not in code:
            exec(code, names)
    referee, position = game_under_way(12)
    view = view_of(referee.book, position, position.turn)
    turn = plain({"view": view, "rules": referee.rules, "legal": referee.legal(position)})
    assert names["choose"](turn) in turn["legal"]


def test_arguments_are_not_changed_and_may_be_any_mapping():
    position = table("5c 3C", ...)
    before = copy.deepcopy(position)
    assert api.step(MappingProxyType(position), play("5C"))["position"]["pile"] == ["5C"]
    assert position == before


@pytest.mark.parametrize("odd", [object(), {None: 1}, "\ud800", 10**5000], ids=range(4))
def test_what_json_cannot_hold_is_refused(odd):
    with pytest.raises(api.Refused) as refused:
        api.step({"seats": odd})
    assert str(pickle.loads(pickle.dumps(refused.value))).startswith("bad_request: ")


@pytest.mark.parametrize("seed", range(0, 40, 3))
def test_a_guess_has_the_same_view_and_the_whole_deck(seed):
    referee, position = game_under_way(seed)
    view = view_of(referee.book, position, position.turn)
    rules = plain(referee.rules)
    guessed = api.guess(plain(view), rules=rules, seed=1)
    assert guessed == api.guess(plain(view), rules=rules, seed=1)
    assert guessed != api.guess(plain(view), rules=rules, seed=2)
    other = msgspec.convert(guessed, Position)
    assert view_of(referee.book, other, position.turn) == view
    cards = [sorted(c for place in each.places() for c in place) for each in (position, other)]
    assert cards[0] == cards[1]
    assert api.step(guessed, rules=rules)["legal"] == plain(referee.legal(position))


@pytest.mark.parametrize(
    "change",
    [
        {"stock_count": 10**9},
        {"stock_count": -1},
        {"pile": ["2C", "3C"]},
        {"hand": 3},
        {"seats": []},
    ],
)
def test_a_view_that_no_game_has_is_refused(change):
    referee, position = game_under_way(0)
    view = plain(view_of(referee.book, position, 0))
    with pytest.raises(api.Refused, match="bad_position"):
        api.guess(view | change, rules=plain(referee.rules))


@pytest.mark.parametrize("seed", range(8))
def test_a_game_steps_as_the_function_does(seed):
    rng = random.Random(seed)
    seats = 2 + seed % 3
    rules = plain(random_rules(rng, seats=seats))
    position = api.deal(seats, rules=rules, seed=seed)
    assert position == api.deal(seats, rules=rules, seed=seed) != api.deal(seats, rules=rules)
    game = api.Game(position, rules=rules)
    start = game.copy()
    first = position
    for _ in range(80):
        move = rng.choice(game.jumps() or game.legal())
        answer = api.step(position, move, rules=rules)
        game = pickle.loads(pickle.dumps(game)) if seed % 2 else copy.deepcopy(game)
        game.step(move)
        position = answer["position"]
        assert (game.position(), game.legal()) == (position, answer["legal"])
        assert (game.events(), game.jumps()) == (answer["events"], answer.get("jumps", []))
        assert [game.turn, game.out, game.ranking] == [
            position[key] for key in ("turn", "out", "ranking")
        ]
        if game.turn is None:
            break
    assert start.position() == first


def test_a_view_shows_one_hand_and_can_be_guessed_from():
    position = api.deal(3, seed=1)
    view = api.view(position, 1)
    assert view["hand"] == position["seats"][1]["hand"]
    assert not any(f"'{card}'" in repr(view) for card in position["seats"][0]["hand"])
    assert api.view(api.guess(view), 1) == view
    assert api.view(position, None)["hand"] == []


@pytest.mark.parametrize(
    ("move", "code"),
    [(play("KC"), "illegal_move"), ({"do": "fly"}, "bad_request"), (object(), "bad_request")],
)
def test_a_refused_move_leaves_a_game_as_it_was(move, code):
    game = api.Game(table("5C 3C", ...))
    before = game.position()
    with pytest.raises(api.Refused, match=code):
        game.step(move)
    assert game.position() == before
    game.step(MappingProxyType(play("5c")))
    assert game.position()["pile"] == ["5C"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: api.deal(9), "2 to 8"),
        (lambda: api.deal("2"), "2 to 8"),
        (lambda: api.deal(8, rules={"decks": 1}), "need 72 cards"),
        (lambda: api.view(api.deal(), -1), "0 to 1"),
    ],
)
def test_a_bad_number_of_seats_or_seat_is_refused(call, words):
    with pytest.raises(api.Refused, match=words):
        call()


@pytest.mark.parametrize("bot", ["random", "greedy", "steady", "expert", "master"])
def test_a_built_in_bot_gives_a_legal_move_and_repeats_it(bot):
    game = api.Game(api.deal(seed=1))
    move = api.bot_move(bot, game.view(game.turn), seed=1)
    assert move == api.bot_move(bot, game.view(game.turn), seed=1)
    game.step(move)
    assert game.events()[0]["event"] == "prepared"


def test_only_a_built_in_bot_with_a_choice_can_be_asked():
    game = api.Game(api.deal(seed=1))
    with pytest.raises(api.Refused, match=r"bad_request.*steady"):
        api.bot_move("rm -r", game.view(game.turn))
    for seat in (None, 1 - game.turn):
        with pytest.raises(api.Refused, match="no move to make"):
            api.bot_move("greedy", game.view(seat))
