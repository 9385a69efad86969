"""Small helpers for tests that play games at a simulated table."""

import msgspec

from shithead_lan.store.rules_files import preset
from shithead_lan.table.log.record import record_lines
from shithead_lan.table.wire.messages import Entry


def short(name, stalemate_after=3, **changes):
    # The game's id, and so its cards, depend on the rules: keep their wording out of it.
    changes |= {"description": "", "stalemate_after": stalemate_after}
    return msgspec.structs.replace(preset(name), **changes)


_played = {}


def played_once(toy_world, seed, rules, seats):
    """An undisturbed game, for the many tests that compare their own with it."""
    key = (seed, msgspec.json.encode(rules), tuple(seats))
    if key not in _played:
        _played[key] = toy_world(seed, rules, seats).run()
    return _played[key]


def chain(machine):
    """Every node of a machine's log, the first entry included."""
    return list(machine.last_peer.head.lineage())[::-1]


def steps_of(machine):
    return [node.message.step for node in chain(machine) if isinstance(node.message, Entry)]


def kind_due(node):
    return node.state.due and node.state.due.kind


def record_of(machine):
    return list(record_lines(machine.last_peer.log, machine.last_peer.head))


def game_with_a_cheat(make_world, rules, seats, kinds):
    """The first seed's game in which every cheat got its chance."""
    for seed in range(1, 30):
        world = make_world(seed, rules, seats, kinds=kinds).run()
        if all(world.players[peer].has_cheated for peer in kinds):
            return world
    raise AssertionError("the cheat never got its chance")
