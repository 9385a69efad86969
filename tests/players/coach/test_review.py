from random import Random

import msgspec
import pytest

from shithead_lan.game.moves import Blind, Jump, PickUp, Play
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.replay import Frame, Replay
from shithead_lan.game.view import view_of
from shithead_lan.players.coach.past_moves import past_moves
from shithead_lan.players.coach.review import review_game
from shithead_lan.store.rules_files import load_rules
from shithead_lan.ui.common.wording.review_text import verdict
from tests.players.helpers import CLASSIC, fresh_position
from tests.support.random_rules import random_rules


def replay_from(written, *moves, referee=CLASSIC):
    position = read_position(referee, written)
    frames = [Frame(position.copy(), ())]
    for move in moves:
        events = referee.apply(position, move)
        frames.append(Frame(position.copy(), tuple(events)))
    return Replay(referee.rules, ("Ann", "Bo"), tuple(frames))


def reviewed(replay):
    return review_game(replay, 0, lambda done, total: None)


def test_throwing_a_won_game_away_costs_all_of_it():
    seats = [{"hand": ["3C", "10C"]}, {"hand": ["QS"], "known": ["QS"]}]
    replay = replay_from({"seats": seats}, Play(("3C",)), Play(("QS",)))
    review = reviewed(replay)
    (move,) = review.moves
    assert (move.frame, move.best, move.grade) == (1, Play(("10C",)), "blunder")
    assert (move.chance, move.cost, move.luck, review.result) == (1, 1, 0, 0)
    assert verdict(replay, review, 0)[0] == "Your moves cost more than luck did."


def test_a_blind_card_that_fails_is_bad_luck_and_costs_nothing():
    seats = [{"face_down": ["3C"]}, {"hand": ["QS"], "known": ["QS"]}]
    replay = replay_from({"pile": ["4C"], "seats": seats}, Blind(0), Play(("QS",)))
    review = reviewed(replay)
    (move,) = review.moves
    assert (move.grade, move.cost) == ("forced", 0)
    assert move.luck == -move.chance < -0.8
    assert verdict(replay, review, 0)[0].startswith("Bad luck")


def test_a_move_is_judged_the_same_whatever_was_hidden():
    def first_move(hand, face_down, stock):
        seats = [{"hand": ["4C", "KC", "2C"], "face_down": [face_down]}, {"hand": hand}]
        replay = replay_from({"stock": [stock], "seats": seats}, Play(("2C",)))
        return msgspec.structs.replace(reviewed(replay).moves[0], luck=0)

    assert first_move(["3S", "5S"], "AS", "10D") == first_move(["AD", "10S"], "3D", "6D")


def test_progress_counts_up_and_can_call_the_review_off():
    seats = [{"hand": ["3C", "10C"]}, {"hand": ["QS"]}]
    replay = replay_from({"seats": seats}, Play(("10C",)), Play(("3C",)))
    told = []
    review_game(replay, 0, lambda *counts: told.append(counts))
    assert list(dict.fromkeys(told)) == [(0, 2), (1, 2), (2, 2)]
    with pytest.raises(ZeroDivisionError):
        review_game(replay, 0, lambda done, total: 1 / 0)


def test_the_first_draft_has_every_move_and_the_blunder_that_came_last():
    mine = ["3C", "4C", "5C", "6C", "7C", "10C"]
    theirs = ["3S", "4S", "5S", "6S", "QS"]
    order = ["3C", "3S", "4C", "4S", "5C", "5S", "6C", "6S", "7C", "QS"]
    seats = [{"hand": mine}, {"hand": theirs, "known": theirs}]
    replay = replay_from({"seats": seats}, *(Play((card,)) for card in order))
    drafts = []
    review = review_game(replay, 0, lambda *_: None, lambda *draft: drafts.append(draft))
    assert [len(pending) for _, pending in drafts] == [2, 1]
    first, pending = drafts[0]
    assert len(first.chances) == len(review.chances)
    assert first.costliest(1)[0].number == review.costliest(1)[0].number == 5
    assert all(move.cost == 0 for move in first.moves if move.number in pending)
    assert review == reviewed(replay)


def test_a_stalemate_is_a_loss_even_with_the_fewest_cards():
    referee = Referee(load_rules("classic", ["stalemate_after=2"]))
    seats = [{"hand": ["KC", "AC"]}, {"hand": ["4S", "5S"]}]
    replay = replay_from({"seats": seats}, Play(("KC",)), PickUp(), referee=referee)
    assert replay.frames[-1].position.ranking == [0, 1]
    assert reviewed(replay).result == 0


@pytest.mark.parametrize("seed", range(30))
def test_moves_are_read_back_from_their_events_under_any_rules(seed):
    rng = Random(seed)
    referee = Referee(random_rules(rng).for_game(1))
    position = fresh_position(referee, seed, seats=3)
    frames = [Frame(position.copy(), ())]
    made = []
    while position.turn is not None and len(frames) < 150:
        jumps = referee.jumps(position, 0)
        move = rng.choice(jumps or referee.legal(position))
        view = view_of(referee.book, position, 0)
        if (jumps or position.turn == 0) and move != Jump():
            made.append((len(frames), view, Blind(0) if type(move) is Blind else move))
        if jumps:
            events = referee.jump_in(position, 0, move.cards)
        else:
            events = referee.apply(position, referee.with_hold(move))
        if events:  # as in a record
            frames.append(Frame(position.copy(), tuple(events)))
    read = past_moves(referee, Replay(referee.rules, ("a", "b", "c"), tuple(frames)), 0)
    assert [(frame, view, _sorted(move)) for frame, view, move in read] == [
        (frame, view, _sorted(move)) for frame, view, move in made
    ]


def _sorted(move):
    return {k: sorted(v) if type(v) is tuple else v for k, v in msgspec.to_builtins(move).items()}


@pytest.mark.parametrize(("earlier_moves", "grade"), [(True, "forced"), (False, "blunder")])
def test_an_older_game_is_not_blamed_for_a_move_that_it_did_not_have(earlier_moves, grade):
    referee = Referee(load_rules("classic", ["jump_in=true"]))
    seats = [{"hand": ["9S"]}, {"hand": ["QS"], "known": ["QS"]}]
    replay = replay_from({"pile": ["9C", "9D", "9H"], "seats": seats}, PickUp(), referee=referee)
    replay = msgspec.structs.replace(replay, earlier_moves=earlier_moves)
    assert reviewed(replay).moves[0].grade == grade
