"""The deal, a move, and a peer's memory. All but the CPU figures use real processes on loopback."""

import statistics
import sys
import time
from collections import Counter
from itertools import islice

import trio

from shithead_lan.deal import shuffle_proof
from shithead_lan.net.addresses import parse_endpoint
from shithead_lan.net.mesh import Unlinked
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Want
from tests.benchmarks.figure import Figure, Multiplication, megabytes
from tests.simulation.machine import Machine
from tests.simulation.world import World
from tests.support.meshes import peer
from tests.support.processes import PATIENCE_SECONDS, Computers
from tests.table.games import kind_due, short

SHORT_GAMES = ["--set", "stalemate_after=1"]
DELAY_SECONDS = 0.5  # long, so that the rest of the time hardly counts


def table_of(computers, peers, *host_options, seat=("--bot", "greedy")):
    host = computers.host("P0", "--players", peers, *seat, *host_options)
    return [host, *(computers.join(f"P{i}", host, *seat) for i in range(1, peers))]


def slowest(processes, kind, number=1):
    return max(process.expect(kind, number=number)["ms"] for process in processes) / 1000


def deal(folder):
    games = 15
    with Computers(folder) as computers, Multiplication() as unit:
        table = table_of(computers, 4, "--games", games, *SHORT_GAMES)
        times = [slowest(table, "dealt", game) for game in range(1, games + 1)]
    seconds = statistics.median(times)
    units = seconds / unit.seconds
    yield Figure(
        "The deal, 4 peers, 52 cards",
        f"{seconds:.2f} s, or {units:,.0f} multiplications; the first, {times[0]:.2f} s",
        str(unit),
    )


def redeal(folder):
    ratios = []
    for attempt in range(3):
        with Computers(folder / str(attempt)) as computers:
            *remaining, leaver = table_of(computers, 4, seat=())
            first = slowest([*remaining, leaver], "dealt")
            leaver.popen.stdin.close()
            ratios.append((slowest(remaining, "redealt") / first, first))
    ratio, first = sorted(ratios)[1]
    yield Figure(
        "A re-deal after 1 of 4 leaves",
        f"{ratio:.2f} first deals",
        f"that first deal {first:.2f} s",
    )


def deal_cpu(folder):
    pairs = [(_cpu_to_deal(4, jokers=False), _cpu_to_deal(8, jokers=True)) for _ in range(3)]
    small, large = map(statistics.median, zip(*pairs, strict=True))
    growth = large / small
    yield Figure(
        "One peer's CPU for a deal, 8 peers and 108 cards",
        f"{large:,.0f} multiplications, {growth:.1f} times the baseline",
        f"4 peers and 52 cards {small:,.0f}",
    )


def _cpu_to_deal(peers, jokers):
    spent = Counter()

    def timed(method):
        def call(machine, *arguments):
            shuffle_proof._verify.cache_clear()  # or peers in one process would share a check
            began = time.process_time()
            method(machine, *arguments)
            if not machine.peer.state.dealer or machine.peer.state.game.deck.routes:
                spent[machine] += time.process_time() - began

        return call

    class Timed(Machine):
        honest = False  # or the simulator's own checks would be timed too
        _finish_job = timed(Machine._finish_job)
        receive = timed(Machine.receive)
        write = timed(Machine.write)

    world = World(
        1, short("classic", jokers=jokers), [1] * peers, kinds=dict.fromkeys(range(peers), Timed)
    )
    world.disturb_for(3)
    world.when(lambda node: kind_due(node) == "move", lambda _: world.after(0.01, world.stop))
    with Multiplication() as unit:
        world.run()
    return statistics.mean(spent.values()) / unit.seconds


def move(folder):
    times = []
    with Multiplication() as unit:
        for attempt in range(6):
            with Computers(folder / str(attempt)) as computers:
                times += _moves_with_draws(table_of(computers, 4, seat=()))
    median = statistics.median(times)
    slow = statistics.quantiles(times, n=20)[-1]
    yield Figure(
        "A move with its draw, until 4 peers show it",
        f"95% of {len(times)} within {slow * 1000:.0f} ms; median {median * 1000:.0f} ms",
        str(unit),
    )


def _moves_with_draws(table):
    for process in table:
        process.allow(1).expect("dealt")
    table[0].expect("events", '"called"')
    answered = dict.fromkeys(table, 1)
    while True:
        time.sleep(0.05)
        mover = next((p for p in table if len(p.all("turn")) > answered[p]), None)
        if mover is None:
            continue
        answered[mover] += 1
        turn = mover.held_turn()
        if not turn["view"]["stock_count"]:
            return
        draws = turn["legal"][0]["do"] == "play" and len(turn["view"]["hand"]) <= 3
        shown = [len(process.lines) for process in table]
        began = time.perf_counter()
        mover.allow(1)
        if draws:
            for process, old in zip(table, shown, strict=True):
                process.wait_until(
                    lambda p=process, old=old: "drew" in str(p.lines[old:]), "a draw"
                )
            yield time.perf_counter() - began


def trips(folder):
    """Each is the time that a delay on every link adds, divided by that delay."""
    quick_deal, quick_move = _deal_and_move(folder / "quick", 0)
    slow_deal, slow_move = _deal_and_move(folder / "slow", DELAY_SECONDS)
    in_a_deal = (slow_deal - quick_deal) / DELAY_SECONDS
    in_a_move = (slow_move - quick_move) / DELAY_SECONDS
    yield Figure(
        "One-way trips in a deal, 6 peers",
        f"{in_a_deal:.1f}; {slow_deal:.2f} s with {DELAY_SECONDS * 1000:.0f} ms one way",
        f"with no delay {quick_deal:.2f} s",
    )
    yield Figure(
        "One-way trips from a move that draws until the next seat is asked, 6 peers",
        f"{in_a_move:.1f}; {slow_move * 1000:.0f} ms with {DELAY_SECONDS * 1000:.0f} ms one way",
        f"with no delay {quick_move * 1000:.0f} ms",
    )


def _deal_and_move(folder, delay):
    """The seconds of the deal, and the median of the waits between moves."""
    slowed = [sys.executable, "-m", "tests.benchmarks.slow_links", delay]
    with Computers(folder) as computers:
        start = computers.start
        computers.start = lambda *arguments: start(*arguments, prefix=slowed)
        # With these, nobody waits to throw for the deal or to race.
        rules = ["--rules", "classic", "--set", "dealer=rotates", "--set", "opener=dealers_left"]
        table = table_of(computers, 6, *rules, seat=())
        for process in table:
            process.allow(1)
        dealt = slowest(table, "dealt")
        return dealt, statistics.median(islice(_waits_after_draws(table, 6 * delay), 7))


def _waits_after_draws(table, seconds_to_unlock):
    """Seats think for long enough that the draw before theirs is over, as people do."""
    answered = dict.fromkeys(table, 1)

    def next_to_move():
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            for process in table:
                if len(process.all("turn")) > answered[process]:
                    answered[process] += 1
                    return process
            time.sleep(0.002)
        raise AssertionError("nobody was asked")

    mover = next_to_move()
    while (turn := mover.held_turn())["view"]["stock_count"]:
        time.sleep(0.5 + seconds_to_unlock)
        draws = turn["legal"][0]["do"] == "play" and len(turn["view"]["hand"]) <= 3
        began = time.perf_counter()
        before = mover.allow(1)
        mover = next_to_move()
        if draws and mover is not before:
            yield time.perf_counter() - began


def memory(folder):
    with Computers(folder) as computers:
        host, guest = table_of(computers, 2, "--games", 201, *SHORT_GAMES)
        sizes = []
        for games in range(20, 201, 20):
            guest.wait_until(lambda games=games: len(guest.all("result")) >= games, "results")
            sizes.append(megabytes(host.popen.pid))
    yield Figure(
        "A peer's memory after 200 games",
        f"{sizes[-1]:.1f} MB",
        f"after 20 games {sizes[0]:.1f} MB",
    )


def flood(folder):
    with Computers(folder) as computers:
        host = computers.host("P0", "--players", 2)
        trio.run(_flood, host.address, range(1, 11))
        before = megabytes(host.popen.pid)
        sent = trio.run(_flood, host.address, range(11, 111))
        after = megabytes(host.popen.pid)
    yield Figure(
        f"A peer's memory after floods from 100 keys, {sent / 1e6:.0f} MB in all",
        f"{after:.1f} MB",
        f"after 10 such floods {before:.1f} MB",
    )


async def _flood(address, seeds):
    """Each key sends well-formed lines that say nothing, until it loses its link."""
    line = codec.encode(Want("0" * 64, ("1" * 64,) * 64))
    sent = 0
    for seed in seeds:
        async with peer(seed, table=None) as mesh:
            key = await mesh.connect([parse_endpoint(address)])
            for _ in range(600):
                mesh.send(key, line)
                sent += len(line)
            with trio.fail_after(30):
                while not isinstance(await mesh.events.receive(), Unlinked):
                    pass
    return sent
