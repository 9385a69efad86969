"""Real `shithead-lan` processes, read and steered through `--json`."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

PATIENCE_SECONDS = 90
COMMAND = [sys.executable, "-m", "shithead_lan"]
STARTER = f'"{sys.executable}" "{Path(__file__).parents[2] / "bots" / "starter.py"}"'
SHORT_GAMES = ["--set", "stalemate_after=8"]


class Process:
    """Plays its own seat, when it has a person's, for as many turns as `allow` has given it."""

    def __init__(self, command, home):
        self.home = home
        self.lines = []
        self.errors = ""
        self._turns_left = 0
        self._turn = None
        self._has_ended = False
        self._changed = threading.Condition()
        self.popen = subprocess.Popen(
            [*map(str, command), "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"SHITHEAD_LAN_HOME": str(home)},
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def type(self, line):
        with suppress(OSError):
            self.popen.stdin.write(f"{line}\n")
            self.popen.stdin.flush()

    def allow(self, turns=float("inf")):
        with self._changed:
            self._turns_left = turns
            self._move()
        return self

    def all(self, kind, saying=""):
        lines = (line for line in self.lines if line["type"] == kind)
        return [line for line in lines if saying in json.dumps(line, ensure_ascii=False)]

    def expect(self, kind, saying="", number=1):
        """The `number`th line of a kind that has some text in it, once it has been printed."""
        self.wait_until(lambda: len(self.all(kind, saying)) >= number, f"{kind} {saying!r}")
        return self.all(kind, saying)[number - 1]

    def held_turn(self):
        """The turn at which this seat has run out of moves that it is allowed, without its id."""
        self.wait_until(lambda: self._turn, "a turn")
        return self._turn | {"turn_id": None}

    def wait_until(self, happened, what):
        with self._changed:
            self._changed.wait_for(lambda: happened() or self._has_ended, PATIENCE_SECONDS)
            assert happened(), f"never saw {what}: {self.errors} {self.all('notice')}"

    @property
    def address(self):
        listening = self.expect("listening")
        return f"{listening['addresses'][0]}:{listening['port']}"

    def exit_status(self):
        status = self.popen.wait(PATIENCE_SECONDS)
        self._reader.join(PATIENCE_SECONDS)
        assert "Traceback" not in self.errors, self.errors
        return status

    def kill(self):
        self.popen.kill()
        self.exit_status()
        with suppress(OSError):
            self.popen.stdin.close()

    def _read(self):
        with self.popen.stdout, self.popen.stderr:
            for text in self.popen.stdout:
                with self._changed:
                    self._hear(json.loads(text))
                    self._changed.notify_all()
            self.errors = self.popen.stderr.read()
        with self._changed:
            self._has_ended = True
            self._changed.notify_all()

    def _hear(self, line):
        self.lines.append(line)
        if line["type"] in ("turn", "result"):
            self._turn = line if line["type"] == "turn" else None
            self._move()
        elif line["type"] == "status" and any("rock" in a["answers"] for a in line["alerts"]):
            self.type(json.dumps({"do": "rock"}))

    def _move(self):
        if self._turn and self._turns_left:
            self._turns_left -= 1
            turn = self._turn
            self._turn = None
            self.type(json.dumps(turn["legal"][0]))


class Computers:
    """Each name has a data folder of its own. Whatever is still running is killed at the end."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.popen.kill()
        for process in self.processes:
            process.kill()

    def start(self, name, *arguments, prefix=()):
        process = Process([*prefix, *COMMAND, *arguments], self.folder / name)
        self.processes.append(process)
        return process

    def host(self, name, *arguments):
        where = ["--interface", "127.0.0.1", "--port", 0]
        return self.start(name, "host", "--name", name, *where, *arguments)

    def join(self, name, peer, *arguments):
        where = [peer.address, "--interface", "127.0.0.1", "--listen-port", 0]
        return self.start(name, "join", "--name", name, *where, *arguments)


def agreed_result(*processes, game=1):
    """The result that all of them print for a game, each with a record of its own."""
    first, *others = (
        process.expect("result", f'"game": {game},') | {"record": None} for process in processes
    )
    assert all(other == first for other in others)
    return first


def names(result, seats):
    return [result["players"][seat]["name"] for seat in seats]


def secrets_kept(process):
    return list(process.home.glob("unfinished/*.jsonl"))
