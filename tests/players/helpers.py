import json
import shlex
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

from shithead_lan.arena.deals import shuffle
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import view_of
from shithead_lan.players.base import Observation
from shithead_lan.store.rules_files import preset

ROOT = Path(__file__).parents[2]
SHITHEAD_LAN = [sys.executable, "-c", "from shithead_lan.cli.main import main; main()"]
CLASSIC = Referee(preset("classic"))
# Time enough for any bot that answers at all, however loaded the machine.
AMPLE = 60.0

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")


def command(*words):
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(map(str, words))


def unruly(habit, *arguments):
    return command(sys.executable, "-S", Path(__file__).with_name("unruly.py"), habit, *arguments)


def run(*arguments, **options):
    return subprocess.run(
        [*SHITHEAD_LAN, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def fresh_position(referee=CLASSIC, seed=1, seats=2):
    """Seat 0 is first to prepare."""
    deck, _ = shuffle(Random(seed), seats, referee.rules)
    return referee.deal(deck, seats, dealer=seats - 1)


def ask(player, position, referee=CLASSIC, seconds=AMPLE):
    observation = Observation(view_of(referee.book, position, position.turn), (), seconds)
    return player.choose(referee.legal(position), position.idle, lambda: observation)


def eventually(condition):
    deadline = time.monotonic() + AMPLE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process_id):
    status = Path(f"/proc/{process_id}/stat")
    if sys.platform == "linux":
        try:
            return status.read_text().rpartition(") ")[2][0] != "Z"
        except OSError:
            return False
    windows_listing = ["tasklist", "/fi", f"pid eq {process_id}"]
    listing = windows_listing if sys.platform == "win32" else ["ps", "-p", process_id]
    return process_id in subprocess.run(listing, capture_output=True, text=True).stdout.split()


def assert_all_end(ids_file):
    ids = ids_file.read_text().split()
    assert ids
    eventually(lambda: not any(map(is_running, ids)))


def hand_in(path, before="", after=""):
    """Write the Python starter there, with some code before it and some at its end."""
    path.parent.mkdir(parents=True, exist_ok=True)
    starter = (ROOT / "bots" / "starter.py").read_text("utf-8")
    path.write_text(f"{before}\n{starter}\n{after}\n", "utf-8")
    return path
