import json
import re
import sys
import time
from contextlib import contextmanager
from random import Random

import pytest

from shithead_lan.errors import Failure
from shithead_lan.game.moves import Prepare
from shithead_lan.players.base import Faulted
from shithead_lan.players.external import channels, client, process, transcript
from shithead_lan.players.external.command_line import why_it_will_not_run
from shithead_lan.players.external.messages import MoveReply
from shithead_lan.players.external.reply_parser import Malformed, as_message, as_reply
from shithead_lan.players.registry import open_player
from tests.players.helpers import (
    CLASSIC,
    ROOT,
    ask,
    assert_all_end,
    command,
    fresh_position,
    posix_only,
    unruly,
)

POSITION = fresh_position()
FIRST = CLASSIC.legal(POSITION)[0]


@pytest.fixture(params=sorted({channels.Channel, channels.ThreadedChannel}, key=str))
def each_channel(request, monkeypatch):
    """Windows' way of talking to a program works everywhere, so it is tested everywhere."""
    monkeypatch.setattr(process, "Channel", request.param)


@contextmanager
def started(bot, log=None, warn=pytest.fail, load_seconds=0):
    with open_player(bot, log, warn, load_seconds=load_seconds) as player:
        player.start(CLASSIC, 1, 0, ["Ann", "Bo"], 7)
        yield player


def fault_of(player, **options):
    with pytest.raises(Faulted) as caught:
        ask(player, POSITION, **options)
    return caught.value.fault


@pytest.mark.usefixtures("each_channel")
@pytest.mark.parametrize(
    ("habit", "kind", "cause"),
    [
        ("crashes", "crashed", "exited with status 1"),
        ("quits", "crashed", "exited with status 0"),
        ("illegal", "illegal_move", '{"do":"play","cards":["ZZ"]}": "ZZ" is not a card'),
        ("shapeless", "malformed", "$.move"),
        ("bare", "malformed", 'has no "type"'),
        ("wrong_id", "malformed", "the turn's id is 1"),
        ("endless_line", "malformed", "more than 256 KiB"),
    ],
)
def test_a_fault_is_named_with_its_request(habit, kind, cause):
    with started(unruly(habit)) as player:
        fault = fault_of(player)
    assert (fault.fault, json.loads(fault.request)["id"]) == (kind, 1)
    assert cause in fault.cause
    assert fault.stderr[-1:] == (("ValueError: no  [31mcards",) if habit == "crashes" else ())


@pytest.mark.usefixtures("each_channel")
@pytest.mark.parametrize("habit", ["hangs", "deaf", "floods_stdout"])
def test_a_bot_that_never_answers_times_out(habit):
    with started(unruly(habit), warn=[].append) as player:
        for _ in range(5000 if habit == "deaf" else 0):
            player.send({"type": "news", "text": "x" * 1000})
        assert fault_of(player, seconds=0.1).fault == "timeout"


@pytest.mark.parametrize(
    ("habit", "cause"),
    [("no_newline", "no newline"), ("repr", "not JSON"), ("wrong_type", "type is not")],
)
def test_an_answer_that_was_nearly_right_is_pointed_out(habit, cause):
    with started(unruly(habit), warn=[].append) as player:
        # On a loaded machine the line may come after the limit, so allow more time until it shows.
        assert any(cause in fault_of(player, seconds=0.1 * 3**n).cause for n in range(6))


def test_a_pretty_printed_answer_is_told_to_keep_to_one_line():
    warnings = []
    with started(unruly("pretty"), warn=warnings.append) as player:
        faults = (fault_of(player, seconds=0.1 * 3**n) for n in range(6))
        fault = next(fault for fault in faults if fault.fault == "malformed")
    [warning] = warnings
    for advice in (warning, fault.fix):
        assert "each answer on one line" in advice
        assert "stderr" not in advice
        assert "flush" not in advice


def test_pretty_printed_debug_text_does_not_hide_the_answer():
    with started(unruly("pretty_debug"), warn=[].append) as player:
        assert ask(player, POSITION) == FIRST


@pytest.mark.parametrize("key", ["id", "seat"])
def test_a_number_in_quotes_is_pointed_out(key):
    with started(unruly(f"quoted_{key}")) as player:
        assert fault_of(player).fix == f'Write "{key}" as a number, without quotes.'


@pytest.mark.usefixtures("each_channel")
def test_a_late_answer_is_dropped():
    with started(unruly("late")) as player:
        assert fault_of(player, seconds=0.05).fault == "timeout"
        assert ask(player, POSITION) == FIRST


def test_an_id_that_never_changes_is_pointed_out():
    with started(unruly("same_id")) as player:
        assert ask(player, POSITION) == FIRST
        faults = (fault_of(player, seconds=0.1 * 3**n) for n in range(6))
        assert any('Copy the "id"' in fault.fix for fault in faults)


@pytest.mark.parametrize("habit", ["unflushed", "floods_stderr", "lower_case"])
def test_harmless_habits_are_no_fault(habit, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with started(unruly(habit)) as player:
        assert ask(player, POSITION) in (FIRST, Prepare(FIRST.face_up[::-1]))


@pytest.mark.usefixtures("each_channel")
def test_debug_text_is_skipped_with_one_warning_and_stays_text(tmp_path):
    warnings = []
    log = tmp_path / "log"
    with started(unruly("untidy"), log, warnings.append) as player:
        assert [ask(player, POSITION) for _ in range(2)] == [FIRST, FIRST]
    assert player.name == "Ev ]0;il " + "x" * 15
    assert len(warnings) == 1
    assert "thinking" in warnings[0]
    assert "\x1b" not in warnings[0] + log.read_text("utf-8")


def test_the_log_is_added_to_and_a_flood_does_not_fill_it(tmp_path, monkeypatch):
    monkeypatch.setattr(transcript, "CHATTER_BYTES", 150_000)
    log = tmp_path / "log"
    log.write_text("0 0 earlier\n")
    with started(unruly("floods_stderr"), log) as player:
        ask(player, POSITION)
    marks = [line.split()[2] for line in log.read_text("utf-8").splitlines()]
    assert [mark for mark in marks if mark != "!"] == ["earlier", ">", "<", ">", ">", "<"]
    assert "!" in marks
    assert log.stat().st_size < 160_000


def test_a_name_is_not_found_although_a_folder_on_the_path_is_unreadable():
    failure = why_it_will_not_run("gredy", PermissionError(13, "Permission denied"), ["greedy"])
    assert "Did you mean greedy" in str(failure)


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("gredy", "Did you mean greedy"),
        ("no/such/bot --fast", '"no/such/bot" was not found'),
        (str(ROOT / "README.md"), "put the program that runs it in front"),
        (command(sys.executable, "-S", "no-such-bot.py"), "status 2 .*no-such-bot.py"),
        (unruly("too_new"), "version 2"),
    ],
)
def test_a_bot_that_cannot_play_is_a_failure_with_its_cause(bot, words):
    with pytest.raises(Failure, match=words), started(bot):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
@pytest.mark.parametrize(
    ("bot", "text", "mode", "advice"),
    [
        ("bot", "#!/bin/sh", 0o644, "`chmod +x ./bot`, and then give the bot as ./bot."),
        ("bot", "#!/bin/sh", 0o755, "in this folder: ./bot."),
        ("bot.rs", "fn main() {}", 0o755, "Compile it"),
        ("./bot", "#!/no/such/shell", 0o755, "#! line"),
    ],
)
def test_a_file_that_will_not_run_gets_the_advice_that_fits(
    bot, text, mode, advice, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / bot).write_text(f"{text}\n")
    (tmp_path / bot).chmod(mode)
    with pytest.raises(Failure, match=re.escape(advice)), started(bot):
        pass


def test_a_bot_that_never_says_hello_is_a_failure(monkeypatch):
    monkeypatch.setattr(client, "HELLO_SECONDS", 0.1)
    with pytest.raises(Failure, match=r"did not answer hello.*flush"), started(unruly("mute")):
        pass


def test_only_the_first_move_has_the_allowance_for_loading():
    with started(unruly("ponders"), load_seconds=60) as player:
        assert ask(player, POSITION, seconds=0.01) == FIRST
        assert '"time_ms":10,' in player.request
        assert fault_of(player, seconds=0.01).fault == "timeout"


def test_time_for_which_the_runner_stood_still_does_not_count():
    naps = []

    def checkpoint():
        time.sleep(naps.pop() if naps else 0)

    with open_player(unruly("plays"), None, pytest.fail, checkpoint) as player:
        player.start(CLASSIC, 1, 0, ["Ann", "Bo"], 7)
        naps.append(0.6)
        assert ask(player, POSITION, seconds=0.3) == FIRST
    assert not naps


@pytest.mark.parametrize("habit", ["plays", "stubborn", "orphans"])
def test_no_process_is_left_behind(habit, tmp_path):
    with started(unruly(habit, tmp_path / "ids")) as player:
        if habit == "orphans":
            assert fault_of(player).fault == "crashed"
    assert_all_end(tmp_path / "ids")


@posix_only
def test_a_wrapper_that_moves_to_its_own_group_is_ended_with_its_children(tmp_path):
    wrapper = "import os, subprocess, sys; os.setpgid(0, 0); subprocess.run(sys.argv[1:])"
    bot = f"{command(sys.executable, '-S', '-c', wrapper)} {unruly('hangs', tmp_path / 'ids')}"
    with started(bot) as player:
        fault_of(player, seconds=0.01)
    assert_all_end(tmp_path / "ids")


def test_any_line_is_an_answer_malformed_or_skipped():
    rng = Random(1)
    outcomes = set()
    good = b'{"type":"move","id":7,"move":{"do":"play","cards":["9H"]}}'
    pieces = [b"", b"null", b"[]", b"{}", b"\xff", b"\\ud800", b"1e999", b"9" * 5000, b'"', b"6"]
    for _ in range(5000):
        at = rng.randrange(len(good))
        line = good[:at] + rng.choice(pieces) + good[at + rng.randrange(8) :]
        try:
            message = as_message(line)
            outcomes.add(type(message and as_reply(line, message, MoveReply, 7)))
        except Malformed as malformed:
            outcomes.add(Malformed if str(malformed).encode() else None)
    assert outcomes == {MoveReply, Malformed, type(None)}
