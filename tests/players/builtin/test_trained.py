import subprocess
import sys
from functools import partial
from random import Random

import numpy as np
import pytest

from shithead_lan.arena.deals import seeded_deal
from shithead_lan.arena.play import play_game
from shithead_lan.game.moves import HighOrLow, Jump, Play
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import imagine, view_of
from shithead_lan.players.base import Observation
from shithead_lan.players.builtin import search, trained
from shithead_lan.players.builtin.baseline import Greedy
from shithead_lan.players.builtin.features import describe
from shithead_lan.players.builtin.levels import BUILT_IN, LADDER, make_built_in, next_level
from shithead_lan.players.builtin.trained import Expert, Master, Steady
from shithead_lan.store.rules_files import PRESETS, load_rules, preset
from tests.players.helpers import AMPLE, CLASSIC, ask, fresh_position
from tests.support.random_rules import random_rules


def started(kind, referee=CLASSIC, seat=0):
    player = kind()
    player.start(referee, 1, seat, "ab", 1)
    return player


def played(referee, players, seed):
    return play_game(referee, players, seeded_deal(referee.rules, len(players), seed), AMPLE)


def some_positions(referee, seats, seed, count):
    position = fresh_position(referee, seed, seats)
    rng = Random(seed)
    for number in range(count * 9):
        if position.turn is None:
            return
        legal = referee.legal(position)
        if (
            number % 9 == 0
            or position.phase in ("nominate", "throw_in", "high_or_low")
            or position.must
        ):
            yield position
        referee.apply(position, referee.with_hold(rng.choice(legal)))


@pytest.mark.parametrize("seed", range(16))
def test_master_answers_legally_under_any_rules(seed, monkeypatch):
    monkeypatch.setattr(trained, "ROUNDS", 1)
    monkeypatch.setattr(search, "DEALS_A_ROUND", 2)
    referee = Referee(random_rules(Random(seed)).for_game(1))
    for position in some_positions(referee, 2 + seed % 7, seed, count=4):
        player = started(Master, referee, position.turn)
        referee.check(position, ask(player, position, referee))


@pytest.mark.parametrize("seed", range(8))
def test_the_network_is_shown_nothing_that_its_seat_cannot_see(seed):
    referee = Referee(random_rules(Random(seed)).for_game(1))
    for position in some_positions(referee, 2 + seed % 3, seed, count=8):
        if position.phase == "high_or_low":  # The network is never asked about a call.
            continue
        seen = view_of(referee.book, position, position.turn)
        legal = referee.legal(position)
        truth, guess = (describe(referee.book, [p], [legal]) for p in (position, imagine(seen)))
        assert all(map(np.array_equal, truth, guess))
        assert np.isfinite(truth.states).all()
        assert np.isfinite(truth.moves).all()


@pytest.mark.parametrize("name", PRESETS)
def test_the_levels_play_every_preset_out_and_repeat_themselves(name):
    referee = Referee(preset(name).for_game(1))
    first, again = (played(referee, [Expert(), Steady(), Greedy()], 1) for _ in range(2))
    assert first.moves == again.moves
    assert first.ending == "played_out"


def test_the_shipped_weights_beat_greedy_with_no_search():
    wins = sum(played(CLASSIC, [Expert(), Greedy()], seed).ranking[0] == 0 for seed in range(80))
    assert wins >= 54


def test_master_stops_a_rival_from_going_out_and_says_what_its_chances_are(monkeypatch):
    monkeypatch.setattr(search, "LONGEST_SHOT", 10**9)
    seats = [{"hand": ["3C", "KC", "AC"]}, {"hand": ["QS"], "known": ["QS"]}]
    master = started(Master)
    assert ask(master, read_position(CLASSIC, {"seats": seats})) != Play(("3C",))
    assert master.note.startswith("Chance of not coming last: ")
    assert "3C 0%" in master.note


def test_with_no_time_master_plays_as_expert_does():
    position = fresh_position()
    assert ask(started(Master), position, seconds=0) == ask(started(Expert), position)


@pytest.mark.parametrize("kind", [Steady, Expert, Master])
@pytest.mark.parametrize("known", ["AC", "AS"])
def test_of_two_equal_cards_the_known_one_is_laid(kind, known):
    referee = Referee(load_rules("classic", ["A=single"]))
    seats = [{"hand": ["3C", "AC", "AS"], "known": [known]}, {"hand": ["4S", "5S"]}]
    position = read_position(referee, {"pile": ["KC"], "seats": seats})
    assert ask(started(kind, referee), position, referee) == Play((known,))


@pytest.mark.parametrize("kind", [Steady, Expert, Master])
def test_it_jumps_in_to_go_out(kind):
    referee = Referee(load_rules("classic", ["jump_in=true"]))
    seats = [{"hand": ["KC"]}, {"hand": ["5S"]}]
    position = read_position(referee, {"pile": ["5C", "5D", "5H"], "seats": seats})
    seen = Observation(view_of(referee.book, position, 1), (), AMPLE)
    offer = referee.choices(position, 1)
    assert started(kind, referee, 1).choose(offer, 0, lambda: seen) == Jump(("5S",))


def test_numpy_is_not_imported_until_a_trained_bot_is_wanted():
    modules = "shithead_lan.cli.main, shithead_lan.players.async_player"
    script = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_each_level_names_the_next():
    assert [next_level(name) for name in BUILT_IN] == [None, "steady", "expert", "master", None]
    assert [make_built_in(name).name for name in LADDER] == list(LADDER)


@pytest.mark.parametrize(("kind", "remembers"), [(Steady, False), (Expert, True), (Master, True)])
def test_steady_forgets_all_but_the_last_card_that_a_rival_picked_up(kind, remembers, monkeypatch):
    monkeypatch.setattr(kind, "habit", 0, raising=False)

    def is_swayed(position):
        move = ask(started(kind, seat=position.turn), position, seconds=0)
        forgotten = position.copy()
        del forgotten.seats[1 - position.turn].known[:-1]
        return move != ask(started(kind, seat=position.turn), forgotten, seconds=0)

    positions = (each for seed in range(4) for each in some_positions(CLASSIC, 2, seed, count=20))
    assert any(map(is_swayed, positions)) == remembers


@pytest.mark.parametrize("seed", range(12))
def test_the_levels_finish_games_with_the_newest_rules(seed):
    settings = ["jokers=true", "X=wild,any_rank", "8=high_or_low", "must_beat=true"]
    referee = Referee(load_rules("riot", settings).for_game(1))
    assert played(referee, [Steady(), Expert(), Greedy()], seed).faults == {}


def test_master_calls_the_way_that_its_rival_cannot_follow():
    referee = Referee(load_rules("classic", ["5=high_or_low"]))
    seats = [{"hand": ["5C", "KC"]}, {"hand": ["3S"], "known": ["3S"]}]
    position = read_position(referee, {"seats": seats})
    referee.apply(position, Play(("5C",)))
    assert ask(started(Greedy, referee), position, referee) == HighOrLow("lower")
    assert ask(started(Master, referee), position, referee) == HighOrLow("higher")


@pytest.mark.parametrize("name", LADDER)
@pytest.mark.parametrize(
    ("settings", "idle"),
    [
        ([], 400),
        (["stalemate_after=1"], 1000),
        (["stalemate_after=1000", "hand_size=7", "table_cards=3", "jokers=true"], 999),
        (["hand_size=1", "table_cards=6"], 0),
        (["hand_size=7", "table_cards=0"], 149),
    ],
)
def test_every_level_answers_at_the_limits_of_the_rules(name, settings, idle, monkeypatch):
    monkeypatch.setattr(trained, "ROUNDS", 1)
    monkeypatch.setattr(search, "DEALS_A_ROUND", 1)
    referee = Referee(load_rules("classic", settings))
    position = fresh_position(referee, 1, 8)
    position.idle = idle
    # The largest hand there can be: the seat holds the whole stock too.
    if position.phase == "play":
        position.seats[position.turn].hand += position.stock
        position.stock = []
        referee.sort(position)
    player = started(partial(make_built_in, name), referee, position.turn)
    referee.check(position, ask(player, position, referee))
