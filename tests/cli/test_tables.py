"""What `play`, `host`, `join` and `resume` refuse before any table is opened."""

import io
import os
import shlex

import pytest

from shithead_lan.cli import launch, session_config
from shithead_lan.errors import Failure
from tests.support import cli
from tests.support.data_folder import change_first_line, fill

home = cli.home
run = cli.run


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("play --name ''", "--name"),
        ("play --name " + "x" * 25, "--name"),
        ("play --bot-seconds 0", "--bot-seconds"),
        ("play --bot-seconds nan", "--bot-seconds"),
        ("play --turn-seconds inf", "--turn-seconds"),
        ("play --add-bot 'python3 caf\udce9.py'", "not UTF-8"),
        ("play --games 0", "--games"),
        ("play --rules clasic", "classic"),
        ("play" + " --add-bot greedy" * 8, "8 seats"),
        ("host --players 9", "--players"),
        ("host --players 2 --add-bot greedy --add-bot greedy", "--players"),
        ("host --grace-seconds -1", "--grace-seconds"),
        ("host --table '\x1b'", "--table"),
        ("host --watch --bot greedy", "--add-bot"),
        ("join --listen-port 70000", "--listen-port"),
        ("join --code ''", "--code"),
        ("join --code -", "SHITHEAD_LAN_CODE"),
    ],
)
def test_a_bad_option_is_bad_usage_and_is_named(run, command, named):
    words = shlex.split(command)
    ran = run(*words, *([] if words[0] == "play" else ["--interface", "127.0.0.1"]))
    assert (ran.status, ran.out) == (2, "")
    assert named in ran.err


@pytest.fixture
def config_for(run, monkeypatch):
    """The session that a command line would run."""
    configs = []
    monkeypatch.setattr(launch, "launch_session", lambda config, _: configs.append(config))

    def config_for(command):
        ran = run(*shlex.split(command))
        assert ran.status == 0, ran.err
        return configs.pop()

    return config_for


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(session_config, "is_terminal", lambda _: True)


@pytest.mark.parametrize("command", ["host", "join"])
def test_a_code_may_come_from_the_environment_and_no_bot_inherits_it(
    config_for, monkeypatch, command
):
    monkeypatch.setenv("SHITHEAD_LAN_CODE", "plum-otter")
    assert config_for(command).code == "plum-otter"
    assert "SHITHEAD_LAN_CODE" not in os.environ


def test_a_code_may_be_typed_at_a_prompt(config_for, monkeypatch, terminal):
    monkeypatch.setattr("sys.stdin", io.StringIO(" plum-otter \n"))
    assert config_for("host --code -").code == "plum-otter"


@pytest.mark.parametrize(
    ("command", "starts_at"), [("play", None), ("play --json", 3), ("play --bot greedy", 3)]
)
def test_only_a_person_starts_a_solo_game_by_hand(config_for, terminal, command, starts_at):
    assert config_for(command).goal.starts_at == starts_at


def test_a_piped_solo_game_is_dealt_unasked(config_for):
    assert config_for("play").goal.starts_at == 3


def test_discarding_a_game_removes_its_secrets(run, home):
    fill(home)
    assert run("resume", "--discard") == (0, "Forgot game 2 at Ann's table.\n", "")
    assert list((home / "unfinished").iterdir()) == []
    ran = run("resume", "--interface", "127.0.0.1")
    assert ran.status == 1
    assert "no unfinished game" in ran.err


def test_resuming_after_the_chosen_address_has_gone_asks_for_the_new_one(run, home):
    fill(home)
    network = {"interface": "203.0.113.9", "port": 47474, "code": None, "peers": {}}
    change_first_line(home / "unfinished/game.jsonl", network=network)
    with pytest.raises(Failure, match=r"used --interface 203\.0\.113\.9.*resume --interface"):
        session_config.to_resume(session_config.SeatOptions(None), None)
    assert (
        session_config.to_resume(session_config.SeatOptions(None), "127.0.0.1").interface
        == "127.0.0.1"
    )
    assert run("resume", "--discard").status == 0
