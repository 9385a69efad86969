"""What `play`, `host`, `join` and `resume` refuse before any table is opened."""

import io
import json
import os
import shlex
import time

import pytest

from shithead_lan.cli import launch, session_config
from shithead_lan.errors import Failure
from tests.support import cli
from tests.support.data_folder import SAMPLES, change_first_line, fill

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


@pytest.mark.parametrize(
    ("command", "is_named"),
    [("play --bot greedy", True), ("play --bot greedy --name Ann", False), ("play", False)],
)
def test_a_bot_gives_its_seat_a_name_unless_one_is_given(config_for, command, is_named):
    assert config_for(command).named_after_bot == is_named


@pytest.fixture
def known(home):
    """Three tables, of which the latest is private and the other two share a name."""
    sample = json.loads((SAMPLES / "table-known-v1.jsonl").read_text())
    (home / "known-tables").mkdir(parents=True)
    for number, (name, code) in enumerate([("Cellar", "plum"), ("Home", None), ("Home", None)], 1):
        sample["lobby"]["table"] = str(number) * 32
        sample["lobby"]["settings"]["name"] = name
        sample |= {"code": code, "time": int(time.time()) - (number - 1) * 7 * 24 * 3600}
        (home / "known-tables" / f"{str(number) * 32}.jsonl").write_text(json.dumps(sample))


def test_known_tables_are_listed_without_their_codes(run, known):
    listed = run("tables").out.splitlines()
    assert [line.split(" (")[0] for line in listed[:6:2]] == [
        " 1. Cellar",
        " 2. Home",
        " 3. Home",
    ]
    assert "(today, classic rules" in listed[0]
    assert "private" in listed[0]
    as_json = run("tables", "--json").out
    assert [json.loads(line)["private"] for line in as_json.splitlines()] == [True, False, False]
    assert "plum" not in as_json + "".join(listed) + run("tables", "1").out


@pytest.mark.parametrize(
    ("command", "number", "code"),
    [
        ("again", 1, "plum"),
        ("again cell --code pear", 1, "pear"),
        ("again 3", 3, None),
        ("again " + "2" * 32, 2, None),
    ],
)
def test_a_known_table_opens_again_as_it_was(config_for, known, command, number, code):
    config = config_for(command)
    assert (config.goal.known.id, config.code) == (str(number) * 32, code)
    assert config.goal.settings == config.goal.known.settings


def test_a_name_that_two_tables_have_is_refused_until_one_is_forgotten(run, config_for, known):
    ran = run("tables", "home", "--forget")
    assert (ran.status, " 2. Home" in ran.err, "Cellar" in ran.err) == (2, True, False)
    assert run("tables", "--forget").status == 2
    assert run("tables", "2", "--forget").out == "Forgot Home.\n"
    assert config_for("again home").goal.known.id == "3" * 32


def test_with_no_known_table_the_next_step_is_named(run):
    assert "shithead-lan host" in run("tables").out
    ran = run("again", "--interface", "127.0.0.1")
    assert (ran.status, "shithead-lan host" in ran.err) == (1, True)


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
