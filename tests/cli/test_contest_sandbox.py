"""What a confined entry can and cannot do. Each one looks only at what its test has set up."""

import shutil
import socket
import sys

import pytest

from shithead_lan.errors import Failure
from shithead_lan.players.external import sandbox
from shithead_lan.players.external.limits import Limits
from shithead_lan.players.external.syscall_filter import syscall_filter
from tests.players.helpers import command, hand_in
from tests.support import cli, contests
from tests.support.contests import by_name

home = cli.home
run = cli.run
contest = contests.contest

CANNOT = """
import os
def cannot(action, *arguments):
    try:
        action(*arguments)
    except OSError:
        return
    raise SystemExit(f"Error: it could {action} {arguments}")
"""


@pytest.fixture
def confined(contest, tmp_path):
    try:
        sandbox.Sandbox(Limits(), [], tmp_path)
    except Failure as failure:
        pytest.skip(str(failure))

    def confined(*arguments):
        return by_name(contest(*arguments, "greedy", "--games", 2, sandbox=True))

    return confined


def test_without_bubblewrap_only_built_ins_play(contest, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert contest("greedy", "random", "--games", 1, sandbox=True)["games"] == 1
    ann = hand_in(tmp_path / "ann.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    refusal = contest("greedy", "random", ann, sandbox=True, status=1)
    assert "bubblewrap" in refusal
    assert "--no-sandbox" in refusal
    assert not (tmp_path / "ran").exists()


def test_an_entry_sees_nothing_of_ours_or_its_rivals(confined, contest, tmp_path, monkeypatch):
    monkeypatch.setenv("MARKS", "private")
    (tmp_path / "marks.txt").touch()
    ann = hand_in(tmp_path / "ann.py")
    private = [tmp_path / "marks.txt", tmp_path / "out/contest.jsonl", ann]
    with socket.create_server(("127.0.0.1", 0)) as server:
        looks = CANNOT + "".join(f"cannot(open, {str(path)!r})\n" for path in private)
        looks += f"import socket; cannot(socket.create_connection, {server.getsockname()})\n"
        looks += "cannot(open, __file__, 'a')\n"
        looks += "assert 'MARKS' not in os.environ\n"
        looks += "assert b'MARKS' not in open(f'/proc/{os.getppid()}/environ', 'rb').read()\n"
        copied = hand_in(tmp_path / "eve.py", looks + "assert len(os.listdir('../..')) == 1")
        in_place = command(sys.executable, hand_in(tmp_path / "mal.py", looks))
        bots = confined(ann, copied, in_place)
    assert [(bot["broken"], bot["faults"]) for bot in bots.values()] == [(None, 0)] * 4
    unconfined = contest(copied, "greedy", "--games", 1, out="other")
    assert "it could" in unconfined["bots"][0]["broken"]


@pytest.mark.skipif(syscall_filter() is None, reason="there is no filter for this processor")
def test_an_entry_cannot_hide_memory_in_a_file_with_no_name(confined, contest, tmp_path):
    eve = hand_in(tmp_path / "eve.py", CANNOT + "cannot(os.memfd_create, 'hoard')")
    assert confined(eve)["eve"]["broken"] is None
    assert "it could" in contest(eve, "greedy", "--games", 1, out="other")["bots"][0]["broken"]


def test_private_files_stay_hidden_inside_a_folder_that_is_shown(confined, tmp_path, monkeypatch):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages/library.txt").touch()
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    ann = hand_in(tmp_path / "site-packages/ann.py", "# private")
    looks = f"open({str(ann.with_name('library.txt'))!r})\ncannot(open, {str(ann)!r})"
    assert confined(ann, hand_in(tmp_path / "eve.py", CANNOT + looks))["eve"]["broken"] is None


def test_packages_data_and_a_fresh_scratch_folder_work(confined, tmp_path):
    uses = "import msgspec, shithead_lan.errors; open('data.txt'); open('/tmp/memory', 'x')"
    hand_in(tmp_path / "ann/bot.py", uses)
    (tmp_path / "ann/data.txt").touch()
    ann = confined(tmp_path / "ann")["ann"]
    assert (ann["broken"], ann["faults"], ann["games"]) == (None, 0, 2)


@pytest.mark.parametrize(
    ("language", "tool"), [("javascript", "node"), ("c", "cc"), ("java", "javac")]
)
def test_each_language_is_built_and_run_inside(language, tool, confined, run, tmp_path):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    run("bot", "new", tmp_path / "ann", "--lang", language)
    before = sorted((tmp_path / "ann").iterdir())
    ann = confined(tmp_path / "ann")["ann"]
    assert (ann["broken"], ann["faults"]) == (None, 0)
    assert sorted((tmp_path / "ann").iterdir()) == before


def test_memory_and_processes_are_limited(confined, tmp_path):
    forks = "import os, time\nfor _ in range({}):\n    if not os.fork():\n        break\n"
    alone = hand_in(tmp_path / "alone.py", "hoard = b'x' * 100_000_000")
    hoard = "hoard = b'x' * 30_000_000; time.sleep(60)"
    together = hand_in(tmp_path / "together.py", forks.format(3) + hoard)
    threads = "import _thread, time\n_thread.stack_size(65536)\n"
    threads += "for _ in range(300): _thread.start_new_thread(time.sleep, (60,))\ntime.sleep(60)"
    bots = confined(alone, together, hand_in(tmp_path / "many.py", threads), "--memory", 80)
    assert "MemoryError" in bots["alone"]["broken"]
    assert "more than 80 MB" in bots["together"]["broken"]
    assert "thread" in bots["many"]["broken"]
