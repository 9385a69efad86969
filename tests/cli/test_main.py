import os
import subprocess
import sys

from tests.cli import in_process
from tests.players.helpers import SHITHEAD_LAN

home, run = in_process.home, in_process.run

COMMANDS = "play host join resume list doctor rules scores replay verify step bot arena"


def test_with_no_terminal_and_no_command_it_lists_the_commands(run):
    ran = run()
    listed = {line.split()[0] for line in ran.out.split("Commands:")[1].splitlines() if line}
    assert (ran.status, listed) == (0, set(COMMANDS.split()))


def test_help_loads_nothing_heavy():
    program = "import sys, shithead_lan.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"trio", "textual", "zeroconf", "cryptography", "msgspec", "nacl"} & set(loaded)


def test_an_option_before_its_command_is_not_silently_ignored(run):
    ran = run("--interface", "127.0.0.1", "scores")
    assert (ran.status, ran.out) == (2, "")
    assert "after `scores`" in ran.err


def test_a_reader_that_has_gone_is_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        command = [*SHITHEAD_LAN, "rules", "--json"]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")
