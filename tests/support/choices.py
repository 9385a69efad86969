"""Moves that seat 0 is offered under random rules, to test that a front end can make them all."""

import functools
import random
from typing import get_args

import msgspec
from msgspec.structs import replace

from shithead_lan.game.cards import RANK_OF
from shithead_lan.game.moves import Move, PickUp, Play
from shithead_lan.game.referee.referee import Referee
from shithead_lan.game.view import imagine
from shithead_lan.session.model.snapshot import Happened
from shithead_lan.store.rules_files import load_rules, preset
from tests.support.random_rules import random_rules
from tests.support.snapshots import OpenTable, seat, snapshot_at

_JUMPING = ["jump_in=true", "hand_with_face_up=true"]
_JOKERS = load_rules("classic", [*_JUMPING, "jokers=true", "joker=any_rank,wild"])
_SINGLES = ["pick_up_takes_several=true", "voluntary_pick_up=true", "4=single"]


def choices_under(rules, seed):
    """Some of the moves and jumps that seat 0 is offered in a random game, with their snapshots."""
    rng = random.Random(seed)
    table = OpenTable(rules, seed=seed)
    referee = Referee(table.referee.rules, live=True)
    table.referee = referee
    shown = []
    table.show = shown.append
    table.deal()
    position = table.position
    while position.turn is not None and len(shown) < 150:
        race_for = position.must if position.phase == "race" else None
        snapshot = replace(shown[-1], jumps=tuple(referee.jumps(position, 0)), race_for=race_for)
        offered = snapshot.legal + snapshot.jumps
        yield from ((snapshot, move) for move in rng.sample(offered, min(len(offered), 5)))
        if race_for:
            table.tell(Happened(tuple(referee.end_race(position))))
        else:
            legal = referee.legal(position)
            table.move(referee.with_hold(rng.choice([legal[0]] * 9 + [legal[-1]])))


def rare_choices():
    """Every move in the positions that random games seldom reach."""
    other = seat("KD KH")
    for mine, rules, pile in [
        (seat("8C 8D XR XB 9H"), _JOKERS, "9C 9D 9S"),
        (seat("XR", "6C 6H KS"), _JOKERS, "6D 6S"),
        (seat("6C", "6H XB"), _JOKERS, "6D 6S"),
        (seat("", "4C 4D 4H"), load_rules("basic", _SINGLES), "KD"),
        (seat("", "4C 4D 4H"), load_rules("basic", _SINGLES), "3D"),
    ]:
        for turn in (0, 1):
            snapshot = snapshot_at(mine, other, rules=rules, pile=pile, position={"turn": turn})
            jumps = Referee(rules).jumps(imagine(snapshot.view), 0)
            snapshot = replace(snapshot, jumps=tuple(jumps))
            yield from ((snapshot, move) for move in snapshot.legal + snapshot.jumps)


@functools.cache
def offered_moves():
    rng = random.Random(5)
    rule_sets = [*map(preset, ["chaos", "it", "riot"]), *(random_rules(rng) for _ in range(16))]
    rule_sets.append(_JOKERS)
    found = [each for seed, rules in enumerate(rule_sets) for each in choices_under(rules, seed)]
    found += rare_choices()
    moves = [move for _, move in found]
    assert {type(move) for move in moves} == set(get_args(Move))
    assert any(type(move) is PickUp and len(move.cards) == 3 for move in moves)
    assert any(type(move) is Play and len({*map(RANK_OF.get, move.cards)}) > 1 for move in moves)
    assert any(snapshot.race_for for snapshot, _ in found)
    assert any(snapshot.jumps and not snapshot.race_for for snapshot, _ in found)
    return found


def in_any_order(move):
    fields = msgspec.to_builtins(move)
    return {key: sorted(v) if isinstance(v, tuple) else v for key, v in fields.items()}
