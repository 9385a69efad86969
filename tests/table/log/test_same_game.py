"""The same deal and moves give the same game at a table of real peers as in the open."""

import random

import pytest
from msgspec.structs import replace

from shithead_lan.game.events import (
    CalledHighOrLow,
    JumpedIn,
    Opened,
    Parried,
    RaceCalled,
    ThrewIn,
    Turned,
    seen_by,
)
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.compare import newer_than
from shithead_lan.game.view import view_of
from shithead_lan.store.rules_files import PRESETS
from shithead_lan.table.log.record import check_record
from shithead_lan.table.log.replay import replay_of
from shithead_lan.table.replica.private_view import view_for
from shithead_lan.table.wire import steps
from tests.support.random_rules import random_rules
from tests.table.games import chain, kind_due, record_of, short

TABLES = [(name, [1, 2], {}) for name in ("classic", "riot")]
TABLES.append(("chaos", [2, 1, 3], {"jokers": True, "chance": True}))


@pytest.mark.parametrize(("name", "seats", "changes"), TABLES)
def test_a_table_plays_the_game_that_the_open_engine_plays(real_world, name, seats, changes):
    compare(real_world(5, short(name, 40, **changes), seats))


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_is_the_same_game_at_the_oldest_table_that_plays_it(toy_world, name):
    rules = short(name, 20)
    oldest = next(version for version in (1, 2, 3) if not newer_than(rules, version))
    compare(toy_world(1, rules, [1, 2], protocol=oldest))


def test_random_house_rules_are_the_same_game_at_a_table(toy_world):
    seen = set()
    for seed in range(25):
        rules = random_rules(random.Random(seed), seats=3)
        seen.update(map(type, compare(toy_world(seed, replace(rules, stalemate_after=12), [1, 2]))))
    assert seen >= {JumpedIn, ThrewIn, Turned, Parried, Opened, RaceCalled, CalledHighOrLow}


def compare(world):
    authors = []
    world.at_entry(1, lambda _: authors.extend(machine.peer.writer for machine in world.players))
    nodes = chain(world.run().players[0])
    config = nodes[0].state.config
    dealt = next(node.state for node in nodes if node.state.dealer)
    deck = [
        config.faces[world.invariants.card_in(dealt, slot)]
        for slot in sorted(dealt.game.deck.slots)
    ]

    referee = Referee(config.rules, earlier_moves=config.start.protocol < 3, live=True)
    position = referee.lay_out(deck, len(config.seats))
    events = referee.begin(position, dealt.dealer.seat)
    first = position.copy()
    for node in nodes[1:]:
        step = node.message.step
        if isinstance(step, steps.MakeMove):
            events += referee.apply(position, step.move)
        elif isinstance(step, steps.JumpIn):
            events += referee.jump_in(position, node.parent.state.jumper, step.move.cards)
        elif isinstance(step, steps.EndRace):
            events += referee.end_race(position)
        if kind_due(node) == "move":
            seat = position.turn
            author = authors[config.peer_of[seat]]
            assert view_for(node.state, author, seat) == view_of(referee.book, position, seat)

    for seat, peer in enumerate(config.peer_of):
        at_the_table = [seen_by(event, seat) for event in world.players[peer].events]
        assert at_the_table == [seen_by(event, seat) for event in events]
    result = world.players[0].result
    assert (list(result.ranking), result.ending) == (position.ranking, position.ending)

    replay = replay_of(*check_record(record_of(world.players[0])))
    assert (replay.frames[0].position.seats, replay.frames[-1].position) == (first.seats, position)
    told = [event for frame in replay.frames for event in frame.events]
    assert list(map(type, told)) == list(map(type, events))
    return events
