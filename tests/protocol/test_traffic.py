"""Real traffic, held against the published schemas."""

import json
import os
import re
import subprocess
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import jsonschema
import msgspec
import pytest
import trio

from shithead_lan.cli import session_config
from shithead_lan.net.mesh import Mesh
from shithead_lan.net.transport.connection import LineConnection
from shithead_lan.session.config import JoinMode
from shithead_lan.session.model.commands import Say
from shithead_lan.session.model.snapshot import Dealt, Listening
from shithead_lan.session.runner import run_session
from tests.protocol.schemas import SHAPES, generate, hold, published
from tests.simulation.network import Network
from tests.simulation.scenario import simulate
from tests.support.processes import COMMAND, STARTER
from tests.table.games import record_of

CARD = re.compile(r'"((?:[2-9JQKA]|10)[CDHS])"')


def run(home, *arguments, stdin=""):
    environment = os.environ | {"SHITHEAD_LAN_HOME": str(home)}
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    return done.stdout.splitlines()


def types(messages):
    return {message.get("type") for message in messages}


@pytest.fixture(scope="module")
def traffic(tmp_path_factory):
    """One game of chaos between three bot programs: its folder, output and conversations."""
    home = tmp_path_factory.mktemp("home")
    bots = ["--bot", STARTER, "--add-bot", STARTER, "--add-bot", STARTER, "--bot-seconds", 60]
    output = run(home, "play", *bots, "--rules", "chaos", "--bot-log", home / "log", "--json")
    conversations = defaultdict(lambda: defaultdict(list))
    for line in (home / "log").read_text(encoding="utf-8").splitlines():
        _, process, mark, text = line.split(" ", 3)
        conversations[process][mark].append(text)
    return home, output, list(conversations.values())


@pytest.mark.parametrize("name", SHAPES)
def test_a_published_schema_is_valid_and_has_every_key_of_the_source(name):
    def keys(schema):
        return {title: set(shape.get("properties", ())) for title, shape in schema["$defs"].items()}

    jsonschema.Draft202012Validator.check_schema(published(name))
    assert keys(published(name)) == keys(generate(name))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("from-bot", '{"type":"move","id":1,"move":{"do":"play"}}'),
        (
            "to-bot",
            '{"type":"end","game":1,"ranking":[],"ending":"void",'
            '"events":[{"event":"played","seat":0,"cards":["1H"],"from":"hand"}]}',
        ),
        ("record", '{"type":"entry"}'),
    ],
)
def test_the_schemas_refuse_a_wrong_line(name, line):
    with pytest.raises(jsonschema.ValidationError):
        hold(name, [line])


def test_what_bots_hear_and_say(traffic):
    for conversation in traffic[2]:
        assert types(hold("to-bot", conversation[">"])) == {"hello", "start", "turn", "end"}
        assert types(hold("from-bot", conversation["<"])) == {"hello", "move"}


def test_no_hidden_card_is_in_anything_sent_to_a_bot(traffic):
    home, _, conversations = traffic
    frames = [json.loads(line) for line in run(home, "replay", "--json")][1:]
    assert len(conversations) == 3
    for conversation in conversations:
        _, start, *messages = map(json.loads, conversation[">"])
        seat = start["seat"]
        heard = 0
        seen_after = {}
        seen = set()
        events = 0
        for frame in frames:
            position = frame["position"]
            seen.update(position["pile"], position["burned"], position["seats"][seat]["hand"])
            seen.update(*(other["face_up"] + other["known"] for other in position["seats"]))
            for event in frame["events"]:
                if event["event"] == "drew" and event["seat"] == seat:
                    seen.update(event["cards"])
            events += len(frame["events"])
            seen_after[events] = set(seen)
        assert len(seen_after[0]) == 12
        for message in messages:
            heard += len(message["events"])
            told = set(CARD.findall(json.dumps(message | {"rules": None})))
            assert told <= seen_after[heard]


def test_what_the_commands_print(traffic):
    home, output, _ = traffic
    record = Path(hold("cli-table", output)[-1]["record"])
    hold("record", record.read_bytes().splitlines())
    hold(
        "cli-verify",
        run(home, "verify", record, "--json") + run(home, "verify", home / "log", "--json"),
    )
    hold("cli-replay", run(home, "replay", "--json")[:20])
    hold("cli-scores", run(home, "scores", "--json"))
    hold("cli-rules", run(home, "rules", "--json"))
    bots = ["greedy", "random", "--games", 4, "--jobs", 1, "--json"]
    hold("cli-arena", run(home, "arena", *bots, "--each", "--save-all", home / "saved"))
    hold("cli-contest", run(home, "contest", *bots, "--no-sandbox", "--out", home / "contest"))
    hold("cli-bot-ask", run(home, "bot", "ask", STARTER, min(home.glob("saved/*")), 3, "--json"))
    hold("cli-bot-check", run(home, "bot", "check", STARTER, "--json"))
    hold("cli-doctor", run(home, "doctor", "--interface", "127.0.0.1", "--json"))
    position = {"seats": [{"hand": ["2C", "3C"]}, {"hand": ["4C"]}]}
    step = json.dumps({"position": position, "move": {"do": "play", "cards": ["2C"]}})
    hold("cli-step", run(home, "step", stdin=f"{step}\nnonsense\n"))


def test_what_a_person_is_shown_as_json(tmp_path):
    typed = "hint\nnonsense\nsay hello\nok\n"
    shown = types(hold("cli-table", run(tmp_path, "play", "--json", stdin=typed)))
    assert {"lobby", "dealt", "turn", "hint", "refused", "chat", "events"} <= shown


async def test_what_peers_say_to_each_other(monkeypatch, tmp_path):
    monkeypatch.setenv("SHITHEAD_LAN_HOME", str(tmp_path))
    lines = []
    handshake = []
    send = Mesh.send
    send_message = LineConnection.send
    monkeypatch.setattr(
        Mesh, "send", lambda *given, **how: (lines.append(given[2]), send(*given, **how))
    )

    async def tapped(wire, message):
        handshake.append(msgspec.json.encode(message))
        await send_message(wire, message)

    monkeypatch.setattr(LineConnection, "send", tapped)
    seats = session_config.SeatOptions("Ann", "greedy")
    network = session_config.NetworkOptions("127.0.0.1", 0, "otter")
    config = session_config.to_host(
        seats, session_config.TableOptions("classic", ["stalemate_after=1"], players=2), network
    )
    say, commands = trio.open_memory_channel(1)

    def show(snapshot):
        for news in snapshot.news:
            if isinstance(news, Listening):
                guest = replace(config, goal=JoinMode(f"127.0.0.1:{news.port}"))
                nursery.start_soon(
                    run_session, guest, lambda _: None, trio.open_memory_channel(1)[1]
                )
            elif isinstance(news, Dealt):
                say.send_nowait(Say("Zoë 🃏"))

    async with trio.open_nursery() as nursery:
        await run_session(config, show, commands)
    assert types(hold("link", handshake)) >= {
        None,
        "knock",
        "challenge",
        "proof",
        "welcome",
        "settle",
    }
    assert types(hold("peer", set(lines))) >= {
        "lobby",
        "presence",
        "chat",
        "start",
        "entry",
        "heartbeat",
        "goodbye",
    }


def test_what_peers_say_when_things_go_wrong(monkeypatch):
    samples = {}
    send = Network.send

    def tapped(network, sender, output):
        message = json.loads(output.line)
        samples[message["type"], message.get("step", {}).get("kind")] = output.line
        send(network, sender, output)

    monkeypatch.setattr(Network, "send", tapped)
    drops = []
    for world in map(simulate, range(8)):
        drops += [line for line in record_of(world.machines[0]) if b'"dropped"' in line][:1]
    hold("peer", samples.values())
    hold("record", drops)
    assert {("want", None), ("vote", None), ("freeze", None), ("entry", "strike")} <= samples.keys()
