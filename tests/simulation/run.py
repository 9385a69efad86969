"""Run the game simulator for as many seeds as you like: python -m tests.simulation.run 10000"""

import argparse
import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.simulation import scenario


def outcome(what_happened, seed):
    try:
        return what_happened(seed)
    except Exception as error:
        where = traceback.extract_tb(error.__traceback__)[-1]
        print(f"seed {seed}: {error!r} at {where.filename}:{where.lineno}", flush=True)
        return ["FAILED"]


def in_a_game(seed):
    world = scenario.simulate(seed)
    honest = [machine for machine in world.players if machine.honest]
    results = [machine.result for machine in honest if machine.result]
    endings = {f"ending {result.ending}" for result in results}
    audits = {f"audit {result.audit}" for result in results}
    fates = {
        f"a peer was {machine.end_reason}"
        for machine in honest
        if machine.end_reason not in (None, "left")
    }
    resumed = {
        "a peer resumed and finished" for machine in honest if machine.restarts and machine.result
    }
    heads = [machine.last_peer.head for machine in honest]
    events = (
        {type(e).__name__ for node in heads[0].lineage() for e in node.state.game.events}
        if heads
        else set()
    )
    gave_up = {"a seat gave up" for head in heads if head.state.given_up}
    rare = {
        f"event {name}"
        for name in events
        & {"JumpedIn", "ThrewIn", "Turned", "Parried", "RaceCalled", "CalledHighOrLow"}
    }
    return [*rare, *endings, *audits, *fates, *resumed, *gave_up]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    run = partial(outcome, in_a_game)
    with ProcessPoolExecutor(arguments.jobs) as pool:
        seen = Counter(label for labels in pool.map(run, seeds, chunksize=10) for label in labels)
    for label, games in sorted(seen.items()):
        print(f"{games:7}  {label}")
    print(f"{len(seeds)} seeds, {seen['FAILED']} failed")
    sys.exit(bool(seen["FAILED"]))


if __name__ == "__main__":
    main()
