import subprocess
import sys

from tests.cli import in_process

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
