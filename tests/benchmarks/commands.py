"""How soon commands answer, and how they grow with their input."""

import statistics
import subprocess
import sys
import time

import msgspec

from shithead_lan.table.log.record import check_record
from shithead_lan.table.log.result import result_of
from tests.benchmarks.figure import Figure, median_seconds, megabytes, run
from tests.simulation.world import World
from tests.support.processes import COMMAND, Computers
from tests.support.terminal import Terminal
from tests.table.games import record_of, short

# Typer loads much of itself only when it parses, so importing it is not all that it costs.
EMPTY_COMMAND = "import typer\ndef main(on: bool = False): pass\ntyper.run(main)"


def python_seconds(program):
    command = [sys.executable, "-c", program]
    return median_seconds(lambda: subprocess.run(command, check=True), 7)


def start_up(folder):
    seconds = median_seconds(lambda: run(folder, "--help"), 7)
    baseline = f"an empty Typer command {python_seconds(EMPTY_COMMAND):.2f} s"
    yield Figure("--help", f"{seconds:.2f} s", baseline)

    imports = python_seconds(f"import msgspec, textual.app, trio\n{EMPTY_COMMAND}")
    seconds = statistics.median(
        _until(folder, ["--interface", "127.0.0.1"], "Host")[0] for _ in range(5)
    )
    yield Figure(
        "The first screen",
        f"{seconds:.2f} s, {seconds / imports:.1f} times",
        f"loading Typer, Textual, trio and msgspec {imports:.2f} s",
    )

    imports = python_seconds(f"import cryptography.x509, msgspec, trio, zeroconf\n{EMPTY_COMMAND}")
    baseline = f"loading its libraries {imports:.2f} s"
    with Computers(folder) as computers:
        computers.host("Lister", "--players", 2).expect("listening")
        time.sleep(2)
        listing = ["list", "--interface", "127.0.0.1"]
        seconds = statistics.median(_until(folder, listing, "Lister's table")[0] for _ in range(5))
    yield Figure("A table listed", f"{seconds:.2f} s", baseline)

    _, size = _until(folder, ["play", "--add-bot", "expert"], "face up", linger=2, start="s")
    _, plain = _until(folder, ["play", "--plain"], "were dealt", linger=2, start="start\n")
    baseline = f"plain mode {plain:.0f} MB"
    yield Figure("Memory with the full screen", f"{size:.0f} MB", baseline)


def _until(home, arguments, text, linger=0, start=None):
    """The seconds until some text is on a terminal, and the process's peak memory.

    `start` is what to type in a lobby.
    """
    time.sleep(1.2)  # mDNS repeats an answer at most once a second
    began = time.perf_counter()
    terminal = Terminal(home, [*COMMAND, *arguments])
    try:
        while text not in terminal.text:
            assert time.perf_counter() - began < 30, terminal.text
            terminal.read()
            if start and "when you are ready" in terminal.text:
                terminal.type(start)
                start = None
        seconds = time.perf_counter() - began
        while time.perf_counter() - began < seconds + linger:
            terminal.read()
        return seconds, megabytes(terminal.process.pid, "VmHWM")
    finally:
        terminal.close()


def growth(folder):
    # With no powers nothing burns but fours, so this game is very long.
    usual, long = (
        record_of(World(1, rules, [1, 1]).run().players[0])
        for rules in (
            short("classic", 12),
            short("classic", 1000, powers={}, voluntary_pick_up=True),
        )
    )
    for name, lines in (("usual", usual), ("long", long)):
        (folder / name).write_bytes(b"\n".join(lines))
    runs = [run(folder, "verify", folder / name) for name in ("usual", "long")]
    yield _compared(f"verify, {len(long):,} lines", f"{len(usual):,} lines", runs)

    result = result_of(*check_record(usual))
    runs = []
    for games in (1000, 10_000):
        results = (msgspec.structs.replace(result, id=f"{game:064}") for game in range(games))
        lines = [{"type": "score", "version": 1, "result": each} for each in results]
        (folder / "scores.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(lines))
        runs.append(run(folder, "scores"))
        assert str(games) in runs[-1].output
    yield _compared("scores, 10,000 games", "1,000 games", runs)

    arena = ["arena", "greedy", "greedy", "--jobs", 1, "--json", "--games"]
    runs = [run(folder, *arena, games) for games in (1000, 10_000)]
    yield _compared("arena, 10,000 games", "1,000 games", runs)


def _compared(what, smaller, runs):
    small, large = runs
    return Figure(
        what,
        f"{large.seconds:.2f} s, {large.megabytes:.0f} MB",
        f"{smaller} {small.seconds:.2f} s, {small.megabytes:.0f} MB",
    )
