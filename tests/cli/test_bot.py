import json
import sys

import msgspec
import pytest

from shithead_lan.arena import conformance
from shithead_lan.arena.conformance import Decision
from shithead_lan.errors import Failure
from shithead_lan.game.view import view_of
from shithead_lan.players.builtin.levels import BUILT_IN
from shithead_lan.players.external.command_line import as_typed
from shithead_lan.players.server import Server
from shithead_lan.store.rules_files import PRESETS, preset
from tests.players.helpers import (
    AMPLE,
    CLASSIC,
    ROOT,
    SHITHEAD_LAN,
    command,
    fresh_position,
    json_lines,
    unruly,
)
from tests.support import cli

home = cli.home
run = cli.run


@pytest.fixture
def short_check(monkeypatch):
    """A bot that always takes its first choice needs many long games to meet every decision."""
    monkeypatch.setattr(conformance, "presets", lambda: {"chaos": preset("chaos")})
    monkeypatch.setattr(conformance, "decisions_under", lambda *_: {"hand"})


def check(run, bot, *options):
    return run("bot", "check", bot, "--bot-seconds", AMPLE, *options)


def test_a_sound_bot_meets_every_decision_under_every_preset(run):
    done = check(run, command(*SHITHEAD_LAN, "bot", "run", "greedy"), "--json")
    *stages, verdict = json_lines(done.out)
    assert (done.status, done.err) == (0, "")
    assert verdict == {"type": "check", "name": "greedy", "ok": True, "faults": 0}
    assert {stage["name"] for stage in stages} > set(PRESETS)
    assert {kind for stage in stages for kind in stage["decisions"]} == set(Decision.__args__)


def test_a_fault_comes_with_its_request_its_stderr_and_a_fix(run):
    done = check(run, unruly("crashes"))
    assert done.status == 1
    for words in ("crashed: it exited", 'Request: {"type":"turn"', "ValueError: no", "Fix: "):
        assert words in done.out
    assert "\x1b" not in done.out


@pytest.mark.parametrize(
    ("habit", "faults"),
    [
        ("too_new", {"hello": "malformed"}),
        ("never_nominates", {"chaos": "illegal_move", "house rules": "illegal_move"}),
        ("strict", {"strangers": "crashed"}),
    ],
)
def test_rare_faults_are_found(habit, faults, run, request):
    if habit == "strict":
        request.getfixturevalue("short_check")
    done = check(run, unruly(habit), "--json")
    stages = json_lines(done.out)[:-1]
    assert {s["name"]: s["fault"]["fault"] for s in stages if s["fault"]} == faults
    assert done.status == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [("bot check", ""), ("arena", "greedy"), ("play --bot", ""), ("play --add-bot", "")],
)
def test_a_command_without_quotes_is_told_to_use_them(before, after, run):
    done = run(*before.split(), sys.executable, __file__, *after.split())
    suggested = command(sys.executable, "FILE" if "play" in before else __file__)
    assert (done.status, done.out) == (2, "")
    assert f"put it in quotes: {as_typed(suggested)}" in done.err


@pytest.mark.usefixtures("short_check")
def test_a_bot_that_will_not_exit_passes_with_a_warning(run):
    done = check(run, unruly("lingers"))
    assert done.status == 0
    assert f"shithead-lan arena {as_typed(unruly('lingers'))} greedy" in done.out
    assert "kept running after its stdin closed" in done.err


def test_run_knows_only_built_ins(run):
    done = run("bot", "run", "gredy")
    assert (done.status, done.out) == (2, "")
    assert "Did you mean greedy?" in done.err


def turn_line(position=None, events=(), **changes):
    position = position or fresh_position()
    view = msgspec.to_builtins(view_of(CLASSIC.book, position, position.turn)) | changes
    turn = {"type": "turn", "id": 3, "rules": CLASSIC.rules, "view": view, "events": events}
    return msgspec.json.encode(turn | {"novelty": 1})


def test_a_built_in_needs_only_turns_and_ignores_what_it_does_not_know():
    server = Server("expert")
    position = fresh_position()
    events = [{"event": "sneezed"}]
    assert [server.reply(line) for line in (b"\n", b"junk", b'{"type":"news"}')] == [None] * 3
    while position.turn is not None:
        reply = server.reply(turn_line(position, events))
        events = CLASSIC.apply(position, reply.move)
    assert reply.id == 3


@pytest.mark.parametrize("bot", BUILT_IN)
def test_a_built_in_plays_on_however_long_the_game_has_been_idle(bot):
    position = fresh_position()
    for _ in range(12):
        CLASSIC.apply(position, CLASSIC.legal(position)[0])
    rules = msgspec.structs.replace(CLASSIC.rules, stalemate_after=1000)
    for idle in (149, 400, 999):
        turn = json.loads(turn_line(position, idle=idle)) | {"rules": rules, "time_ms": 20}
        assert Server(bot).reply(msgspec.json.encode(turn)).move in CLASSIC.legal(position)


def test_ask_takes_a_record(run):
    record = ROOT / "tests/samples/record-v2.jsonl"
    [asked] = json_lines(run("bot", "ask", ROOT / "bots/starter.py", record, 14, "--json").out)
    turn = json.loads(asked["request"])
    assert turn["view"]["seat"] == asked["seat"]
    assert asked["move"] in turn["legal"]
    assert asked["saved"]["do"] in [move["do"] for move in turn["legal"]]
    assert "?" not in json.dumps([turn["view"], turn["events"]])


@pytest.mark.parametrize(
    "line",
    [
        json.dumps({"type": "turn", "id": 1}).encode(),
        turn_line(hand=["ZZ"]),
        turn_line(seat=None),
        turn_line(seat=9),
        turn_line(stock_count=10**9),
        turn_line(events=[{"event": "picked_up", "seat": 1, "cards": ["ZZ"]}]),
        b"x" * 300_000,
    ],
    ids=range(7),
)
def test_a_built_in_refuses_a_broken_turn_in_words(line):
    with pytest.raises(Failure):
        Server("expert").reply(line)
