"""Run the simulator of evenings: python -m tests.simulation.evening.run 20000

With `--tell`, it prints what went wrong in each evening and what everybody was told.
"""

import argparse
import gc
import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

from tests.simulation.evening.scenario import Evening
from tests.support.memory_computer import TABLE
from tests.support.memory_lan import Lan

_TOLD = {
    "a new host": "the host now",
    "a merge": "together again",
    "a host voted out": "voted for a new host. ",
    "a drop": "goes on without",
    "a game that did not start": "Not everybody accepted",
}
_DONE = ["an early answer", "a race", "a jump", "GiveUp", "Throw", "HostAlone", "SitOut"]


def what_happened(evening):
    """A label for each thing worth counting, so that a run shows what it has reached."""
    computers = evening.lan.computers
    seen = {label for label, words in _TOLD.items() if any(c.was_told(words) for c in computers)}
    for person in evening.people.values():
        seen.update(deed for deed in _DONE if person.did[deed])
    games = [game for computer in computers for game in computer.folder.scores.at_table(TABLE)]
    seen.update("an unconfirmed result" for game in games if not game.confirmed)
    seen.update("a result that travelled" for game in games if not game.result.head)
    if any(computer.folder.scores.matches_won(practice=False) for computer in computers):
        seen.add("a match won")
    labels = Counter([f"a {evening.kind} evening", *seen])
    labels["games"] = len({game.result.id for game in games})
    return labels


def outcome(seed, *, tell):
    with pytest.MonkeyPatch.context() as monkeypatch:
        evening = Evening(Lan(monkeypatch, seed), seed)
        try:
            return what_happened(evening.run())
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            at = f"{evening.lan.now:.1f} s, {where.filename}:{where.lineno}"
            print(f"seed {seed} ({evening.kind}): {error!r} at {at}", flush=True)
            return Counter(["FAILED"])
        finally:
            if tell:
                tell_the_story(evening)


def tell_the_story(evening):
    print(*evening.faults, sep="\n")
    for computer in evening.lan.computers:
        print(f"{computer.name}, a {computer.kind}: {computer.closed or computer.snapshot.stage}")
        for news in computer.news:
            if hasattr(news, "text") and news.text != "hello":
                print(f"    {news.text}")


def collect_garbage_seldom():
    gc.freeze()
    gc.set_threshold(200_000)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--tell", action="store_true")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    with ProcessPoolExecutor(arguments.jobs, initializer=collect_garbage_seldom) as pool:
        seen = sum(pool.map(partial(outcome, tell=arguments.tell), seeds, chunksize=5), Counter())
    for label, count in sorted(seen.items()):
        print(f"{count:7}  {label}")
    print(f"{len(seeds)} evenings, {seen['FAILED']} failed")
    sys.exit(bool(seen["FAILED"]))


if __name__ == "__main__":
    main()
