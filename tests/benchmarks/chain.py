"""How long a table waits when every peer has a computer of its own.

Each job is run once, for its CPU time. The wait is then the longest chain of jobs that depend on
one another, with no time for the network.
"""

import statistics
import time
from typing import NamedTuple

from shithead_lan.deal import shuffle_proof
from shithead_lan.table.log.log import judge
from tests.benchmarks.figure import Figure, Multiplication
from tests.simulation.world import World
from tests.support.scripted_log import ScriptedLog
from tests.table.games import short


class Cost(NamedTuple):
    """CPU seconds for one entry. `prepare` is the part of a shuffle that needs no deck."""

    kind: str
    peer: int
    prepare: float
    prove: float
    check: float


def timed(job, *arguments):
    began = time.process_time()
    return job(*arguments), time.process_time() - began


def costs_until(table, kinds):
    """Write entries until one of these kinds is due."""
    prepare = {}
    while (due := table.head.state.due).kind not in kinds:
        for peer, writer in enumerate(table.writers):
            job = writer.preparing(table.head.state)
            if job:
                ahead, prepare[peer] = timed(job)
                writer.keep(ahead)
        entry, prove = timed(table.next_entry)
        shuffle_proof._verify.cache_clear()
        verdict, check = timed(judge, table.head.state, entry)
        table.log.keep(verdict)
        table.add(entry)
        yield Cost(
            due.kind, due.peer, prepare[due.peer] if due.kind == "shuffle" else 0, prove, check
        )


def longest_chain(costs, peers, *, prepares, overlaps):
    """An author proves, checks its own entry and sends it. Then each of the others checks it."""
    checked = [0.0] * peers
    arrived = [0.0] * peers
    after_a_shuffle = False
    for cost in costs:
        work = cost.prove + cost.check + (0 if prepares else cost.prepare)
        is_early = overlaps and after_a_shuffle and cost.kind == "shuffle"
        began = max((arrived if is_early else checked)[cost.peer], cost.prepare * prepares)
        sent = max(began + work, checked[cost.peer])
        arrived = [max(at, sent) for at in checked]
        checked = [at if peer == cost.peer else at + cost.check for peer, at in enumerate(arrived)]
        after_a_shuffle = cost.kind == "shuffle"
    return max(checked)


def deal_chain(folder):
    for peers, jokers in ((4, False), (8, True)):
        with Multiplication() as unit:
            worlds = [
                World(seed, short("classic", jokers=jokers), [1] * peers) for seed in range(3)
            ]
            deals = [list(costs_until(ScriptedLog(world), ["move"])) for world in worlds]
        before, one_core, after = (
            statistics.median(longest_chain(d, peers, prepares=p, overlaps=o) for d in deals)
            / unit.seconds
            for p, o in ((False, False), (True, False), (True, True))
        )
        yield Figure(
            f"The deal's serial chain, {peers} peers, {108 if jokers else 52} cards",
            f"{after:,.0f} multiplications, {1 - after / before:.0%} less; "
            f"{one_core:,.0f} with no core to spare",
            f"one step after another {before:,.0f}",
        )


def opening_call(folder):
    calls = []
    with Multiplication() as unit:
        for seed in range(20):
            table = ScriptedLog(World(seed, short("classic"), [1] * 4))
            while table.head.state.game.position.phase == "prepare":
                table.add(table.next_entry())
            costs = list(costs_until(table, ["move"]))
            calls.append((longest_chain(costs, 4, prepares=False, overlaps=False), len(costs)))
    (median, _) = sorted(calls)[len(calls) // 2]
    (longest, answers) = max(calls)
    yield Figure(
        "The opening call's serial chain, 4 peers",
        f"median {median:.3f} s; longest of {len(calls)} {longest:.3f} s, with {answers} answers",
        str(unit),
    )
