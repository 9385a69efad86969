"""Several processes at one table on this computer."""

import base64
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support.processes import COMMAND, SHORT_GAMES, agreed_result, names, secrets_kept

LOCKS = shutil.ignore_patterns("*.lock")


@pytest.mark.skipif(sys.platform == "win32", reason="it uses SIGHUP and modes")
def test_every_way_of_coming_back_finds_the_same_seat_and_cards(computers):
    ann = computers.host("Ann", "--players", 2, "--games", 1, *SHORT_GAMES).allow()
    bo = computers.join("Bo", ann).allow(1)
    bo.expect("turn", number=2)
    turn = bo.held_turn()
    (journal,) = secrets_kept(bo)
    assert journal.stat().st_mode & 0o077 == 0

    bo.kill()
    journal.write_bytes(journal.read_bytes() + b'{"type":"entry","ga')
    bo = computers.join("Bo", ann)
    assert bo.held_turn() == turn

    ann.kill()
    bo.popen.send_signal(signal.SIGHUP)
    assert bo.exit_status() == 1
    assert "shithead-lan resume" in bo.errors
    ann = computers.start("Ann", "resume", "--bot", "greedy")
    bo = computers.start("Bo", "resume")
    assert bo.held_turn() == turn

    bo.allow()
    assert agreed_result(ann, bo)["audit"] == "clean"
    assert (ann.exit_status(), bo.exit_status()) == (0, 0)
    assert secrets_kept(ann) == secrets_kept(bo) == []


def test_at_a_private_table_a_leaver_comes_back_to_deal_and_is_removed(computers):
    ann = computers.host("Ann", "--private", "--add-bot", "greedy", *SHORT_GAMES).allow()
    code = ["--code", ann.expect("listening")["code"]]
    bo = computers.join("Bo", ann, *code)
    stranger = computers.join("Cy", bo, "--watch")
    assert stranger.exit_status() == 1
    assert "private" in stranger.errors

    ann.type("start")
    bo.held_turn()
    bo.type("leave")
    result = ann.expect("result")
    assert (names(result, [result["it"]]), bo.exit_status()) == (["Bo"], 0)
    assert secrets_kept(bo) == []

    bo = computers.join("Bo", ann, *code)
    ann.expect("notice", "Bo has joined", number=2)
    ann.type("again")
    view = bo.held_turn()["view"]
    assert view["dealer"] == view["seat"]
    bo.allow()
    assert agreed_result(ann, bo, game=2)["audit"] == "clean"

    ann.type("remove Bo")
    assert bo.exit_status() == 1
    assert "removed you" in bo.errors


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_the_code_that_a_person_types_when_asked_gets_them_in(computers):
    ann = computers.host("Ann", "--code", "open sesame")
    command = [*COMMAND, "join", ann.address, "--interface", "127.0.0.1", "--name", "Bo", "--plain"]
    env = os.environ | {"SHITHEAD_LAN_HOME": str(computers.folder / "Bo")}
    keyboard, terminal = os.openpty()
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=env) as bo:
        try:
            os.close(terminal)
            shown = b""
            while b"Its code" not in shown:
                shown += os.read(keyboard, 1000)
            os.write(keyboard, b"open sesame\n")
            ann.expect("notice", "Bo has joined")
        finally:
            bo.kill()
            os.close(keyboard)


def test_a_table_is_resumed_between_games_and_its_log_holds_no_secret(computers, tmp_path):
    log = ["--log", tmp_path / "evening.log"]
    ann = computers.host("Ann", "--players", 2, "--private", *log, *SHORT_GAMES).allow()
    code = ann.expect("listening")["code"]
    bo = computers.join("Bo", ann, "--code", code, *log)
    bo.held_turn()
    seed = json.loads(secrets_kept(bo)[0].read_bytes().splitlines()[0])["secrets"]["seed"]
    agreed_result(ann, bo.allow())
    ann.type("leave")
    bo.expect("notice", "You are the host")
    bo.type("leave")
    assert (ann.exit_status(), bo.exit_status()) == (0, 0)

    ann, bo = (computers.start(name, "resume").allow() for name in ("Ann", "Bo"))
    bo.expect("notice", "together again")
    ann.expect("lobby", '"Bo"')
    bo.type("ready")
    ann.type("start")
    agreed_result(ann, bo, game=2)
    bo.type("scores")
    assert bo.expect("standings")["games"] == 2

    text = log[1].read_text(encoding="utf-8")
    assert "gives way to" in text
    assert "closed: the other end hung up" in text
    assert not any(secret in text for secret in (code, seed, base64.b64decode(seed).hex()))


def test_a_copy_of_a_data_folder_sits_as_somebody_new(computers):
    ann = computers.host("Ann")
    bo = computers.join("Bo", ann)
    ann.expect("notice", "Bo has joined")
    shutil.copytree(bo.home / "identities", computers.folder / "Cy/identities", ignore=LOCKS)
    computers.join("Cy", ann).expect("notice", "a copy of your data folder")
    ann.expect("notice", "Cy has joined")
    ann.wait_until(lambda: len(ann.all("lobby")[-1]["players"]) == 3, "three seats")
    assert names(ann.all("lobby")[-1], range(3)) == ["Ann", "Bo", "Cy"]


@pytest.mark.skipif(sys.platform == "win32", reason="it uses a named pipe")
def test_a_mute_bot_and_rules_that_never_end_hold_up_no_chat(computers, tmp_path):
    os.mkfifo(tmp_path / "rules.toml")
    ann = computers.host("Ann")
    bo = computers.join("Bo", ann)
    ann.expect("notice", "Bo has joined")
    ann.type(f"rules {tmp_path / 'rules.toml'}")
    ann.type(f"add {sys.executable} -c 'import sys; sys.stdin.read()'")
    ann.type("say hello")
    bo.expect("chat", "hello")
    assert not ann.all("refused", "hello")
    ann.expect("refused", "takes too long to read")


def test_a_game_is_resumed_while_a_solo_game_runs_from_the_same_folder(computers):
    ann = computers.host("Ann", "--players", 2, "--games", 1, *SHORT_GAMES).allow()
    bo = computers.join("Bo", ann).allow(1)
    bo.expect("turn", number=2)  # During the swap, Ann could still change what Bo sees.
    turn = bo.held_turn()
    bo.kill()
    computers.start("Bo", "play").held_turn()
    assert computers.start("Bo", "resume").held_turn()["view"] == turn["view"]
