import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import typer

from shithead_lan.cli.main import app
from tests.players.helpers import SHITHEAD_LAN
from tests.support import cli

home = cli.home
run = cli.run

COMMANDS = """play host join again resume list doctor rules scores tables replay verify review step
bot arena contest"""


def test_with_no_terminal_and_no_command_it_lists_the_commands(run):
    ran = run()
    groups = ran.out.split("To play:")[1]
    listed = re.findall(r"(?m)^  (\w+)", groups)
    assert (ran.status, sorted(listed)) == (0, sorted(COMMANDS.split()))
    assert sorted(typer.main.get_command(app).commands) == sorted(listed)
    assert "..." not in groups


def test_the_version_is_the_package_s(run):
    assert run("--version") == (0, f"shithead-lan {metadata.version('shithead-lan')}\n", "")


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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["rules", "play --bot greedy --json"])
def test_output_that_cannot_be_written_is_a_failure_in_one_line(home, command, unbuffered):
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with Path("/dev/full").open("wb") as full:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": full, "stderr": subprocess.PIPE}
        done = subprocess.run([*SHITHEAD_LAN, *command.split()], env=env, **pipes)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, b"No space left" in line, b"Make room" in line) == (1, True, True)


@pytest.mark.parametrize("stream", ["stdin", "stdout", "stderr"])
def test_a_stream_that_was_closed_beforehand_is_an_empty_one(run, monkeypatch, stream):
    monkeypatch.setattr(sys, stream, None)
    assert run(*(["step"] if stream == "stdin" else ["rules", "--json"])).status == 0
    getattr(sys, stream).close()


def test_ctrl_c_while_the_program_is_loading_is_no_traceback(tmp_path):
    (tmp_path / "typer.py").write_text("raise KeyboardInterrupt")
    command = [sys.executable, "-m", "shithead_lan", "rules"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
