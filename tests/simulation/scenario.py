"""A seed becomes a table, its rules, its faults and perhaps a cheat."""

import random
from functools import partial

import msgspec
import pytest

from shithead_lan import limits
from shithead_lan.game.cards import MOST_SEATS
from shithead_lan.game.rules.compare import newer_than
from shithead_lan.store.rules_files import PRESETS, preset
from shithead_lan.table.wire import codec
from tests.simulation import cheats, false_claims, late_cheats
from tests.simulation.world import GRACE, World, share_checks
from tests.support import toy_group
from tests.support.random_rules import random_rules


def simulate(seed):
    """Play one seed's game on stand-in arithmetic and signatures. Raises AssertionError."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        toy_group.install(monkeypatch, random.Random(seed))
        toy_group.install_signatures(monkeypatch)
        if seed % 7:  # In the rest, each peer works every state out for itself.
            share_checks(monkeypatch)
        monkeypatch.setattr(limits, "BOTS_PATIENCE_SECONDS", 4 * GRACE)
        rng = random.Random(f"scenario {seed}")
        is_mild = rng.random() < 0.2
        world = _table(seed, rng, is_mild)
        for _ in range(rng.randint(1, 2 if is_mild else 5)):
            fault = partial(rng.choice(FAULTS[:MILD] if is_mild else FAULTS), world, rng, is_mild)
            _plan(world, rng, fault)
        world.run()
    if is_mild:
        audits = [machine.result and machine.result.audit for machine in world.players]
        assert set(audits) == {"clean"}, "a short fault cost somebody their seat"
    return world


def _table(seed, rng, is_mild):
    protocol = {0: 1, 5: 2}.get(seed % 10, 3)
    seats = [1] * rng.choice([2, 3, 3, 3, 4, 4, 5, 5, 6] + ([8] if seed % 10 < 2 else []))
    while sum(seats) < MOST_SEATS and rng.random() < 0.2:
        seats[rng.randrange(len(seats))] += 1
    rules = _rules(rng, protocol, sum(seats))
    rules = msgspec.structs.replace(rules, stalemate_after=rng.choice([1, 2, 3, 5, 8, 40]))
    kinds = {} if is_mild else _cheats(rng, protocol, len(seats))
    world = World(
        seed,
        rules,
        seats,
        kinds=kinds,
        people=[peer for peer in range(len(seats)) if rng.random() < 0.3],
        spectators=int(rng.random() < 0.15),
        make_signer=toy_group.ToySigner,
        protocol=protocol,
    )
    world.network.delay = rng.choice([0.001, 0.005, 0.03])
    for peer in kinds:
        world.players[peer].not_before = rng.choice([0, rng.randrange(60)])
        world.players[peer].waits_for_the_last_move = rng.random() < 0.1
    return world


def _cheats(rng, protocol, peers):
    """Version 1 does not hold against a cheat with an accomplice, so it meets none."""
    if protocol > 1 and peers > 3 and rng.random() < 0.25:
        accomplices = rng.choices(late_cheats.ACCOMPLICES, k=rng.randint(1, min(2, peers - 3)))
        kinds = [rng.choice(late_cheats.FORKERS), *accomplices]
    else:
        pool = [*cheats.ALL, *false_claims.ALL, *late_cheats.ALONE]
        kinds = rng.choices(pool, k=min(rng.choice([0, 0, 0, 0, 1, 1, 2]), peers - 1))
    return dict(zip(rng.sample(range(peers), len(kinds)), kinds, strict=True))


def _rules(rng, protocol, seats):
    if rng.random() < 0.4:
        return rng.choice([r for r in map(preset, PRESETS) if not newer_than(r, protocol)])
    return random_rules(rng, protocol, seats)


def _plan(world, rng, fault):
    """Faults land inside the steps that are hardest to survive as often as anywhere else."""
    depth = rng.randrange(rng.choice([25, 60, 150]))
    moments = [
        lambda node: node.depth >= depth,
        lambda node: node.depth >= depth,
        lambda node: node.depth >= depth,
        lambda node: node.freezes,
        lambda node: node.state.dropped and node.state.game.deck.redeal,
        lambda node: node.state.due and node.state.due.kind == "lock",
        lambda node: node.state.game.is_unsettled,
        lambda node: node.state.game.position.phase in ("race", "high_or_low"),
        lambda node: node.state.jumper is not None or node.state.game.position.drawn,
        lambda node: node.state.game.position.turn is None,
    ]
    if rng.random() < 0.5:
        world.when(rng.choice(moments), fault)
    else:
        # About a grace time later is when a late entry races the vote to drop its author.
        later = rng.choice([rng.uniform(0, 0.05), rng.uniform(0.8, 1.3) * GRACE])
        world.when(rng.choice(moments), lambda machine: world.after(later, fault, machine))


def _seconds(world, rng, is_mild):
    graces = 0.2 if is_mild else rng.choice([0.3, rng.uniform(0.7, 1.4), rng.uniform(0, 4)])
    world.disturb_for(graces * GRACE)
    return graces * GRACE


def _victim(world, rng, at):
    return at if rng.random() < 0.5 else rng.choice(world.machines)


def crash_and_return(world, rng, is_mild, at):
    world.crash(_victim(world, rng, at), _seconds(world, rng, is_mild))


def sleep(world, rng, is_mild, at):
    world.sleep(_victim(world, rng, at), _seconds(world, rng, is_mild))


def stall_a_link(world, rng, is_mild, at):
    world.network.stall(*rng.sample(world.machines, 2), _seconds(world, rng, is_mild))


def stall_a_peer(world, rng, is_mild, at):
    victim = _victim(world, rng, at)
    seconds = _seconds(world, rng, is_mild)
    for other in world.machines:
        world.network.stall(victim, other, seconds)


def lose_one_way(world, rng, is_mild, at):
    pair = tuple(rng.sample(world.machines, 2))
    world.network.deaf.add(pair)
    world.after(_seconds(world, rng, is_mild), world.network.cut, *pair)


def partition(world, rng, is_mild, at):
    side = rng.sample(world.machines, rng.randint(1, len(world.machines) - 1))
    pairs = [(a, b) for a in side for b in world.machines if b not in side]
    world.network.block(pairs, _seconds(world, rng, is_mild))


def cut_mid_line(world, rng, is_mild, at):
    """Part of a line arrives, or a line with a changed byte. Neither may change anything."""
    peer = at.peer
    other = rng.choice([m for m in world.machines if m is not at])
    if not (at.is_up and other.disk):
        return
    line = bytearray(rng.choice(other.disk))
    if not line:
        return
    place = rng.randrange(len(line))
    line[place:] = b"" if rng.random() < 0.3 else bytes([line[place] ^ 1]) + line[place + 1 :]
    before = (peer.head, peer.detector.gone, len(peer.history), dict(peer.log.proofs))
    try:
        peer.receive(other.signer.key, codec.decode(bytes(line)), world.now)
    except codec.InvalidMessage:
        world.network.cut(at, other)
    after = (peer.head, peer.detector.gone, len(peer.history), peer.log.proofs)
    assert before == after, "refused input changed something"


def give_up(world, rng, is_mild, at):
    peer = _victim(world, rng, at).peer
    seats = [s for s in range(len(peer.config.seats)) if peer.can_give_up(s)] if peer else []
    if seats:
        peer.give_up(rng.choice(seats))


def never_link(world, rng, is_mild, at):
    world.network.block([rng.sample(world.machines, 2)])


def vanish(world, rng, is_mild, at):
    world.crash(_victim(world, rng, at))


def say_goodbye(world, rng, is_mild, at):
    world.after(0, world.goodbye, _victim(world, rng, at))


def lose_two_at_once(world, rng, is_mild, at):
    for victim in rng.sample(world.machines, 2):
        world.after(0, rng.choice([world.crash, world.goodbye]), victim)


FAULTS = [
    crash_and_return,
    sleep,
    stall_a_link,
    stall_a_peer,
    lose_one_way,
    partition,
    cut_mid_line,
    give_up,
]
MILD = len(FAULTS)
FAULTS += [never_link, vanish, vanish, say_goodbye, lose_two_at_once]
