"""Whole games between bots under any rules, and what is saved of them."""

import sys
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from shithead_lan.arena.deals import seeded_deal, seeded_rng
from shithead_lan.arena.play import play_game
from shithead_lan.game.moves import Jump
from shithead_lan.game.referee import Referee
from shithead_lan.game.stepper import JumpIn
from shithead_lan.players.builtin.baseline import Greedy, RandomBot
from shithead_lan.players.registry import open_player
from shithead_lan.store.arena_games import read_open_game
from shithead_lan.store.rules_files import load_rules
from tests.players.helpers import AMPLE, ROOT, SHITHEAD_LAN, command, unruly
from tests.support.random_rules import random_rules

LOUD = load_rules("classic", ["jump_in=true", "throw_in=true", "decks=2"])


def played(rules, players, seed):
    deal = seeded_deal(rules, len(players), seed)
    return play_game(Referee(rules.for_game(1)), players, deal, AMPLE)


def program(bot):
    return open_player(bot, None, pytest.fail)


def test_a_saved_game_replays_to_the_same_end_under_random_rules():
    rng = Random(1)
    kinds = Counter()
    for seed in range(40):
        seats = rng.randint(2, 5)
        players = [rng.choice([Greedy, RandomBot])() for _ in range(seats)]
        game = played(random_rules(rng, 3, seats), players, seed)
        replay = read_open_game(ROOT, game.as_file().splitlines())
        assert replay.frames[-1].position == game.position
        kinds.update((type(m), bool(m.cards)) for m in game.moves if type(m) in (Jump, JumpIn))
    assert len(kinds) == 4


@pytest.mark.parametrize(
    "bot", [unruly("plays"), command(sys.executable, ROOT / "bots/starter.py")]
)
def test_a_bot_that_asks_for_no_jumps_plays_any_rules_and_is_offered_none(bot):
    rng = Random(2)
    with program(bot) as old:
        for seed in range(12):
            game = played(random_rules(rng, 3, 3), [old, Greedy(), Greedy()], seed)
            assert not game.faults
            assert not any(type(move) is JumpIn and move.seat == 0 for move in game.moves)
            assert '"do":"jump"' not in old.request


def test_a_built_in_jumps_alike_as_a_program():
    with program(command(*SHITHEAD_LAN, "bot", "run", "greedy")) as greedy:
        games = [played(LOUD, [greedy, Greedy(), Greedy()], seed).moves for seed in range(5)]
    assert games == [played(LOUD, [Greedy() for _ in "abc"], seed).moves for seed in range(5)]
    assert any(type(move) is JumpIn and move.seat == 0 for moves in games for move in moves)


def test_an_ordinary_move_out_of_turn_is_a_fault():
    with program(unruly("barges_in")) as bot:
        faults = [played(LOUD, [bot, Greedy()], seed).faults.get(0) for seed in range(6)]
    assert {fault.cause.partition(": ")[2] for fault in faults if fault} == {
        "it is another seat's turn, so you can only jump in or decline"
    }


def test_stalling_never_pays_under_random_rules():
    rng = Random(3)
    stalemates = 0
    for seed in range(60):
        rules = replace(random_rules(rng, 3, 3), stalemate_after=rng.randint(4, 12))
        game = played(rules, [RandomBot() for _ in range(3)], seed)
        if game.ending == "stalemate":
            stalemates += 1
            assert game.winners == game.position.out
            assert sorted(game.last) == game.position.in_from(0)
        else:
            assert (game.first, game.last) == (game.ranking[0], game.ranking[-1:])
    assert 10 < stalemates < 60


def test_a_game_that_is_kept_for_one_seat_has_none_of_the_others_notes():
    with program(unruly("notes")) as first, program(unruly("crashes")) as second:
        game = played(LOUD, [first, second, Greedy()], 1)
    assert b"ValueError" in game.as_file(for_seat=1)
    assert b"ValueError" not in game.as_file(for_seat=0)
    assert b'"note":"turn' in game.as_file(for_seat=0)


def test_a_bots_seed_is_not_drawn_from_the_generator_of_the_deck():
    deal = seeded_deal(LOUD, 2, 1, 0)
    rng = seeded_rng(1, 0)
    assert set(deal.seeds).isdisjoint(rng.getrandbits(31) for _ in range(1000))
    assert deal.seeds == seeded_deal(load_rules("classic"), 2, 1, 0).seeds
