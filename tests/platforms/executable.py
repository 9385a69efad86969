"""Try a built executable where there is no Python, and print its size and start-up time.

    python -m tests.platforms.executable dist/shithead-lan

On Linux it runs on a private LAN, in a root folder that holds only it, a C bot, `sh` and their
libraries. An .exe runs there in the Wine prefix that `.ci/wine executable` gives. On Windows and
macOS it runs on loopback, with nothing on its PATH.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from shithead_lan.players.builtin.levels import BUILT_IN
from tests.platforms import lan
from tests.support import namespaces
from tests.support.processes import COMMAND
from tests.support.terminal import Terminal, wait

ROOT = Path(__file__).parents[2]
PRESETS = {path.stem for path in (ROOT / "shithead_lan" / "presets").glob("*.toml")}
# The parts of glibc that are loaded by what the executable unpacks. Every Linux has them.
GLIBC = ["libm.so.6", "librt.so.1", "libutil.so.1", "libdl.so.2", "libpthread.so.0"]


class Machine(NamedTuple):
    """How to run the executable, a bot program beside it, and the checkout as its guest."""

    command: list
    bot: str
    guest: list
    on_loopback: bool = False

    def run(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=600)
        assert done.returncode == 0, done
        assert "Traceback" not in done.stderr, done  # A worker's would not change the status.
        return done.stdout

    def json(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").splitlines()]


def bare_linux(executable, root):
    for folder in ("bin", "dev", "proc", "tmp"):
        (root / folder).mkdir()
    shutil.copy(executable, root / "shithead-lan")
    shutil.copy("/bin/sh", root / "bin")
    subprocess.run(["cc", "-o", root / "starter", ROOT / "bots" / "starter.c"], check=True)
    linked = subprocess.check_output(["ldd", executable, "/bin/sh"], text=True)
    libraries = {Path(path) for path in re.findall(r"(/\S+) \(0x", linked)}
    libc = next(path for path in libraries if path.name == "libc.so.6")
    for library in libraries | {libc.with_name(name) for name in GLIBC}:
        (root / library.parent.relative_to("/")).mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library.relative_to("/"))
    # Files, not folders, are mounted, so that deleting the root can never reach outside it.
    for device in ("null", "urandom"):
        (root / "dev" / device).touch()
    enter = (
        'for d in null urandom; do mount --bind /dev/$d "$0/dev/$d"; done; '
        'mount -t proc proc "$0/proc"; exec chroot "$0" /shithead-lan "$@"'
    )
    command = [*namespaces.on(1), "sh", "-ec", enter, root]
    return Machine(command, "/starter", [*namespaces.on(2), *COMMAND])


def bare_wine(executable):
    drive = Path(os.environ["WINEPREFIX"], "drive_c")
    shutil.copy(executable, drive)
    program = rf"C:\{executable.name}"
    command = ["env", f"--chdir={drive}", *lan.wine_on(1), program]
    return Machine(command, f"{program} bot run greedy", [*namespaces.on(2), *COMMAND])


def this_system(executable):
    os.environ["PATH"] = ""
    return Machine([executable], f'"{executable}" bot run greedy', COMMAND, on_loopback=True)


def check_full_screen(machine, scratch):
    def shows(words):  # Wine's console wraps lines anywhere.
        return lambda person: words.replace(" ", "") in "".join(person.text.split())

    with closing(Terminal(scratch / "alone", [*machine.command, "play"])) as person:
        wait([person], shows("Start when you are ready"))
        person.type("s")
        wait([person], shows("to lie face up"))
        person.type("\x03\x03")
        wait([person], shows("Stopped in mid-game"))
        wait([person], lambda _: person.process.poll() is not None)


def check(machine, scratch):
    assert {rules["name"] for rules in machine.json("rules")} == PRESETS
    print("ok: the presets")

    if sys.platform != "win32":
        check_full_screen(machine, scratch)
        print("ok: the full screen")

    bots = [machine.bot, *BUILT_IN][:8]
    arena = machine.json("arena", *bots, "--games", 2 * len(bots), "--jobs", 2, "--bot-seconds", 60)
    assert arena[-1]["games"] == 2 * len(bots), arena
    assert [bot["faults"] for bot in arena[-1]["bots"]] == [0] * len(bots), arena
    print("ok: the arena with two jobs, a bot program and every built-in bot")

    where = ["--interface", "127.0.0.1"] if machine.on_loopback else []

    def guest(host):
        address = [host.address] if machine.on_loopback else []
        return [*machine.guest, "join", *address, *where, "--bot", "greedy"]

    lan.play(scratch, [*machine.command, "host", *where, "--bot", machine.bot], guest)
    print("ok: a game against the checkout, found", "by address" if where else "over mDNS")


def start_up_seconds(machine):
    def once():
        began = time.perf_counter()
        assert machine.run("--version").startswith("shithead-lan ")
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(5))


def main(executable):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as root:
        os.environ["SHITHEAD_LAN_HOME"] = folder
        if sys.platform != "linux":
            machine = this_system(executable)
        elif executable.suffix == ".exe":
            machine = bare_wine(executable)
        else:
            machine = bare_linux(executable, Path(root))
        check(machine, Path(folder))
        seconds = start_up_seconds(machine)
    print(f"{executable.name}: {executable.stat().st_size / 1e6:.1f} MB, starts in {seconds:.2f} s")


if __name__ == "__main__":
    if sys.platform == "linux" and lan.INSIDE not in sys.argv:
        lan.run_again_on_lan(__spec__.name, hosts=2)
    main(Path(sys.argv[1]).resolve())
