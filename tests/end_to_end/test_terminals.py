"""The installed command in real terminals, on loopback."""

import contextlib
import os
import re
import select
import signal
import struct
import subprocess
import sys
import time
import uuid

import pytest

fcntl = pytest.importorskip("fcntl", reason="needs POSIX terminals")
termios = pytest.importorskip("termios", reason="needs POSIX terminals")

COMMAND = [sys.executable, "-c", "from shithead_lan.cli.main import main; main()"]
LOOPBACK = ["--interface", "127.0.0.1"]
PATIENCE = 120
ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$]*[a-zA-Z]")
NORMAL_SCREEN = "\x1b[?1049l"


class Terminal:
    def __init__(self, home, command):
        self.master, self.slave = os.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        env = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        self.process = subprocess.Popen(
            command,
            env=env | {"SHITHEAD_LAN_HOME": str(home), "TERM": "xterm-256color", "PYTHONUTF8": "1"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
        )

    @property
    def text(self):
        """Everything drawn since `forget`. A row that changes is always drawn whole."""
        return ESCAPES.sub("", self.output.decode(errors="replace"))

    def forget(self):
        self.output = b""

    def read(self):
        while select.select([self.master], [], [], 0.02)[0]:
            self.output += os.read(self.master, 65536)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def hang_up(self):
        os.close(self.master)
        self.master = None

    def scrollback(self):
        """What is left on the screen once the program has ended."""
        wait([self], lambda terminal: terminal.process.poll() is not None)
        self.read()
        assert termios.tcgetattr(self.slave) == self.modes
        after = self.output.decode(errors="replace").rpartition(NORMAL_SCREEN)[2]
        return ESCAPES.sub("", after).replace("\r", "")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.slave)
        if self.master is not None:
            os.close(self.master)


def wait(terminals, wanted, pressing=""):
    """Until every terminal has shown a text, or a function is true of it."""
    check = wanted if callable(wanted) else lambda terminal: wanted in terminal.text
    deadline = time.monotonic() + PATIENCE
    while waiting := [terminal for terminal in terminals if not check(terminal)]:
        assert time.monotonic() < deadline, f"no {wanted!r} in {waiting[0].text[-2000:]}"
        ended = [terminal for terminal in waiting if terminal.process.poll() is not None]
        for terminal in terminals:
            terminal.read()
        assert all(map(check, ended)), f"it ended with {ended[0].text[-2000:]}"
        for terminal in waiting:
            terminal.type(pressing)


@pytest.fixture
def terminal(tmp_path):
    def open_one(*arguments, through=()):
        opened = Terminal(tmp_path, [*through, *COMMAND, *arguments])
        stack.callback(opened.close)
        return opened

    with contextlib.ExitStack() as stack:
        yield open_one


def test_two_people_finish_a_game_and_a_rematch(terminal):
    table = ["--table", uuid.uuid4().hex, "--set", "stalemate_after=20"]
    ann = terminal("host", "--name", "Ann", *table, *LOOPBACK)
    wait([ann], "Waiting for somebody")
    address = re.search(r"join (127\.0\.0\.1\S*)", ann.text)[1]
    lei = terminal("join", address, "--name", "李雷", *LOOPBACK)
    both = [ann, lei]
    wait(both, "Seats: 2")
    lei.type("c[bold]hi\r")
    wait(both, "<李雷> [bold]hi")
    ann.type("\r")

    wait(both, "Press r for a rematch", pressing="\r")
    wait(both, "game 2", pressing="r")
    assert all("\a" in person.text for person in both)
    for person in both:
        person.forget()
    wait(both, "Press r for a rematch", pressing="\r")

    for person in both:
        person.type("\x03")
    # The verdict says "you", and so differs. All from the ranking on is the same.
    verdicts, _, rests = zip(*(one.scrollback().partition("1st") for one in both), strict=True)
    assert all(verdict.startswith("Game 2 is over.") for verdict in verdicts)
    assert sum("You are the shithead!" in verdict for verdict in verdicts) == 1
    scrollback, other = rests
    assert scrollback == other
    assert scrollback.count("played 2, ") == 2
    assert "Audit clean" in scrollback
    assert [person.process.returncode for person in both] == [0, 0]


@pytest.mark.parametrize("face", [[], ["--plain"]])
def test_a_closed_terminal_leaves_a_game_to_resume_and_so_does_sigterm(terminal, face):
    first = terminal("play", *face)
    wait([first], "to lie face up")
    first.hang_up()
    first.process.wait(PATIENCE)

    second = terminal("resume", *face, *LOOPBACK)
    wait([second], "to lie face up")
    second.process.send_signal(signal.SIGTERM)
    assert second.scrollback().endswith("Go back to it with: shithead-lan resume\n")
    assert second.process.returncode == 1


def test_the_start_screen_leads_to_a_game(terminal):
    person = terminal(*LOOPBACK)
    wait([person], "Tables on this computer only")
    person.type("p\r")
    wait([person], "to lie face up")
    person.type("\x03l")
    assert "Traceback" not in person.scrollback()
    assert person.process.returncode == 0


def test_a_bot_in_a_background_job_is_not_stopped_by_its_terminal(terminal):
    in_the_background = ["sh", "-c", 'set -m; "$@" & wait $!', "sh"]
    bot = terminal("play", "--bot", "greedy", through=in_the_background)
    assert "Game 1 is over." in bot.scrollback()
    assert bot.process.returncode == 0
