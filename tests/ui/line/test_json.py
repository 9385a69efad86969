"""What the author of a front end relies on, tried on a real process."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import msgspec
import pytest
from msgspec.structs import replace

from shithead_lan.session.model import commands
from shithead_lan.ui.line.command_parser import read_line
from shithead_lan.ui.line.json_commands import CommandObject, read_object
from tests.support import data_folder
from tests.support.lines import in_json
from tests.support.processes import COMMAND, SHORT_GAMES, Process
from tests.support.sample_snapshots import LOBBY, TURN, WAITING

home = data_folder.home
ROOT = Path(__file__).parents[3]
OBJECTS = {
    "say hi": {"do": "say", "text": "hi"},
    "add expert": {"do": "add_bot", "bot": "expert"},
    "remove Bo": {"do": "remove", "name": "Bo"},
    "rules pub": {"do": "set_rules", "rules": "pub"},
    "set 8=skip": {"do": "set", "settings": ["8=skip"]},
    "keep rules ours": {"do": "keep_rules", "name": "ours"},
    "match 3": {"do": "match", "games": 3},
    "turn limit off": {"do": "turn_limit", "seconds": None},
    "grace 30": {"do": "grace", "seconds": 30},
    "hints off": {"do": "hints", "on": False},
    "go on": {"do": "go_on"},
    "table": {"do": "table"},
}


@pytest.fixture
def table(tmp_path):
    """A solo game, at the person's choice of face-up cards."""
    process = Process([*COMMAND, "play", "--name", "Ann"], tmp_path)
    process.expect("turn")
    yield process
    process.kill()


def ask(process, *objects):
    """The one answer to each object. They are written at once, as a double click would be."""
    process.type("\n".join(map(json.dumps, objects)))

    def answers(sent):
        return [line for line in process.lines if line.get("id") == sent["id"]]

    process.wait_until(lambda: all(map(answers, objects)), "the answers")
    found = [answers(sent) for sent in objects]
    assert all(len(each) == 1 for each in found)
    return [each[0] for each in found]


def test_a_move_is_played_once_and_a_stale_or_repeated_one_is_refused(table):
    turn = table.expect("turn")
    move = turn["legal"][0]
    early, first, second = ask(
        table,
        move | {"id": 0, "turn_id": turn["turn_id"] + 1},
        move | {"id": 1},
        move | {"id": "1"},
    )
    assert [early["type"], first["type"], second["type"]] == ["refused", "done", "refused"]
    later = table.expect("turn", number=2)
    assert later["turn_id"] != turn["turn_id"]
    (stale,) = ask(table, later["legal"][0] | {"id": 2, "turn_id": turn["turn_id"]})
    assert "turn_id" in stale["text"]
    (fresh,) = ask(table, later["legal"][0] | {"id": 3, "turn_id": later["turn_id"]})
    assert fresh["type"] == "done"


def test_every_object_gets_one_answer_even_in_a_flood(table):
    kinds = ["table", "status", "scores", "rules", "hint", "start", "always_jump", "nonsense"]
    answers = ask(table, *({"do": kind, "id": kind} for kind in kinds))
    expected = ["turn", "status", "standings", "notice", "hint", "refused", "done", "refused"]
    assert [answer["type"] for answer in answers] == expected
    flood = ask(table, *({"do": "always_jump_off", "id": number} for number in range(300)))
    assert {answer["type"] for answer in flood} == {"done"}


def test_a_spectator_is_shown_the_game_and_answered_past_a_line_that_waits(tmp_path):
    host = Process([*COMMAND, "host", "--interface", "127.0.0.1", "--players", "2"], tmp_path / "a")
    join = ["join", host.address, "--interface", "127.0.0.1", "--watch"]
    watcher = Process([*COMMAND, *join], tmp_path / "b")
    try:
        watcher.expect("lobby")
        host.type('{"do": "add_bot"}')
        assert watcher.expect("view")["view"]["seat"] is None
        assert len(watcher.expect("dealt")["players"]) == 2
        watcher.type("7\nstatus")
        watcher.expect("status")
        answers = ask(watcher, {"do": "hand", "id": 1}, {"do": "pick_up", "id": 2})
        assert [answer["type"] for answer in answers] == ["view", "refused"]
        assert ask(watcher, {"do": "leave", "id": 3})[0]["type"] == "done"
        assert watcher.exit_status() == 0
    finally:
        watcher.kill()
        host.kill()


def test_the_example_client_plays_a_game(home):
    client = [sys.executable, "-I", ROOT / "bots" / "json_client.py"]
    command = [*client, *COMMAND, "play", "--name", "Ann", *SHORT_GAMES]
    done = subprocess.run(command, input="0\n1\n", capture_output=True, text=True, timeout=90)
    assert (done.returncode, done.stderr) == (0, "")
    assert "refused" not in done.stdout
    assert "Ann" in done.stdout.split("Ranking:")[1]


@pytest.mark.parametrize(("words", "sent"), OBJECTS.items())
def test_an_object_means_what_its_words_do_and_is_in_the_schema(words, sent):
    assert read_object(LOBBY, json.dumps(sent)) == read_line(LOBBY, words)
    jsonschema.validate(sent, msgspec.json.schema(CommandObject))


def test_the_manual_has_every_object():
    page = (ROOT / "protocol" / "json.md").read_text("utf-8")
    tags = [kind.__struct_config__.tag for kind in CommandObject.__args__]
    assert [tag for tag in tags if f"`{tag}`" not in page] == []


def test_rules_may_be_sent_whole():
    sent = {"do": "set_rules", "rules": {"extends": "pub", "chance": True}}
    meant = read_object(LOBBY, json.dumps(sent))
    assert isinstance(meant, commands.SetRules)
    assert meant.rules.chance


@pytest.mark.parametrize(
    ("snapshot", "sent", "why"),
    [
        (WAITING, {"do": "play", "cards": ["4H"]}, "not your turn"),
        (TURN, {"do": "say"}, "text"),
        (TURN, {"cards": ["4H"]}, "do"),
        (LOBBY, {"do": "remove", "name": "2"}, "nobody"),
        (LOBBY, {"do": "set_rules", "rules": {"chance": 7}}, "chance"),
    ],
)
def test_a_refusal_quotes_the_id(snapshot, sent, why):
    (refused,) = in_json(snapshot, typed=json.dumps(sent | {"id": "x"}))
    assert (refused["type"], refused["id"]) == ("refused", "x")
    assert why in refused["text"]


def test_a_view_is_printed_when_it_changes_and_not_for_a_bot():
    quiet = replace(WAITING, news=())
    later = replace(quiet, view=replace(quiet.view, turn=2))
    assert [line["view"]["turn"] for line in in_json(quiet, quiet, later)] == [1, 2]
    bots = tuple(replace(seat, bot="greedy") for seat in quiet.seats)
    assert in_json(replace(quiet, autopilot=True, seats=bots)) == []
