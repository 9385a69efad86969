"""The plain and JSON front ends, on real pipes."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import ANY

import msgspec
import pytest
import trio
from msgspec.structs import replace

from shithead_lan.errors import Failure
from shithead_lan.game.moves import PickUp
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import Dealt, Finished, Listening, Said
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.line.json_lines import run_json
from shithead_lan.ui.line.json_messages import Line
from shithead_lan.ui.line.plain import run_plain
from tests.support.lines import answering, as_typed
from tests.support.sample_snapshots import CROWDED, LOBBY, OPTIONAL, TURN, ended
from tests.support.snapshots import FakeSession, OpenTable

ROOT = Path(__file__).parents[3]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def piped(monkeypatch, tmp_path):
    def pipe(*lines):
        (tmp_path / "stdin").write_bytes("".join(f"{line}\r\n" for line in lines).encode())
        monkeypatch.setattr("sys.stdin", files.enter_context((tmp_path / "stdin").open()))

    with contextlib.ExitStack() as files:
        yield pipe


def showing(*snapshots):
    async def session(show, _):
        for snapshot in snapshots:
            show(snapshot)
            await trio.lowlevel.checkpoint()

    return session


def moves_of_a_game(rules):
    table = OpenTable(rules)
    table.show = lambda _: None
    table.deal()
    while not table.results:
        move = table.referee.legal(table.position)[0]
        yield move
        table.move(move)
        table.others_move()


@pytest.mark.parametrize("rules", ["classic", "chaos", "basic"])
def test_a_whole_game_can_be_piped_in_ahead_of_time(piped, capsys, rules):
    moves = list(moves_of_a_game(rules))
    table = OpenTable(rules)
    piped(*map(as_typed, moves))
    run_plain(answering(table), DisplayOptions(), attended=True)
    assert table.heard == [*(commands.SubmitMove(m, ANY) for m in moves), commands.LeaveTable()]
    out = capsys.readouterr().out
    assert "the shithead!" in out
    assert out.endswith(
        'Type "again" for a rematch, or "quit".\nThe input ended, so you are leaving.\n'
    )


def test_json_takes_a_whole_game_in_words_and_prints_only_its_own_lines(piped, capsys):
    moves = list(moves_of_a_game("classic"))
    table = OpenTable()
    piped(
        "{",
        '{"do":"chance"}',
        '{"a":' + "[" * 4000,
        "hint",
        *map(as_typed, moves),
    )
    run_json(answering(table), attended=True)
    out = capsys.readouterr().out.splitlines()
    lines = [msgspec.json.decode(line, type=Line) for line in out]
    kinds = [line.__struct_config__.tag for line in lines]
    assert kinds[:6] == ["dealt", "turn", "refused", "refused", "refused", "hint"]
    assert kinds.count("turn") == len(moves)
    result = json.loads(out[kinds.index("result")])
    assert result == json.loads(msgspec.json.encode(table.results[0])) | {
        "type": "result",
        "record": "game.jsonl",
        "confirmed": True,
        "disconnected": [],
    }


def test_json_tells_a_re_deal_from_a_deal_and_is_ascii(piped, capsys):
    piped()
    news = (
        Listening("李雷", ("10.0.0.1",), 47474, None),
        Dealt(1, 9, 2, None, True),
        Said("Bo", "hi"),
    )
    run_json(showing(replace(TURN, legal=(), news=news)), attended=False)
    assert capsys.readouterr().out.splitlines()[:3] == [
        '{"type":"listening","table":"\\u674e\\u96f7","addresses":["10.0.0.1"],"port":47474,"code":null}',
        '{"type":"redealt","game":1,"ms":9}',
        '{"type":"chat","name":"Bo","text":"hi"}',
    ]


def test_the_table_is_read_out_on_my_turn(piped, capsys):
    piped("k", "x" * 100_000, "quit", "stay", "leave")
    run_plain(answering(FakeSession(TURN)), DisplayOptions(ascii=True), attended=True)
    out = capsys.readouterr().out
    assert (
        "  Cy: 0 in hand; face up a jack; 2 face down\n"
        "  You: 5 in hand; face up a 2 and two aces; 3 face down\n"
        "  Pile: 3 cards, a 9 on top. Stock: 2. Burned: 0.\n"
        "  Your hand: a 4, two sevens, a 10 and a king\n"
        "Your turn: play lower than 9 (a 9 asks for lower). "
        "You can play a 4, two sevens or a 10 (magic, burns).\n"
        "The king of hearts is not lower than the 9 of spades.\n"
        "A line may have at most 4096 characters.\n"
        'Type "leave" to give up'
    ) in out


def test_picking_up_when_i_could_play_asks_first(piped):
    session = FakeSession(OPTIONAL)
    piped("pick up", "no", "yes", "pick up", "yes", "leave")
    run_plain(answering(session), DisplayOptions(), attended=True)
    assert session.heard == [commands.SubmitMove(PickUp(), ANY), commands.LeaveTable()]


def test_other_peoples_text_cannot_steer_the_terminal(piped, capsys):
    piped()
    over = ended(CROWDED)
    run_plain(
        showing(CROWDED, replace(over, news=(Finished(over.result, "x"),))),
        DisplayOptions(),
        attended=False,
    )
    out = capsys.readouterr().out
    assert "<[bold]x> [red]hi[/]" in out
    assert not set(out) & set("\x1b\x07")


def test_the_end_of_input_in_mid_game_leaves_and_fails(piped):
    session = FakeSession(TURN)
    piped()
    with pytest.raises(Failure, match="The input ended"):
        run_plain(session, DisplayOptions(), attended=True)
    assert session.heard == [commands.LeaveTable()]


def test_a_bot_that_was_asked_to_finish_does_so_after_the_input_ends(piped, monkeypatch):
    async def session(show, incoming):
        show(TURN)
        assert await anext(incoming) == commands.LetBotFinish()
        show(replace(TURN, legal=(), autopilot=True))
        with trio.move_on_after(0.3):
            pytest.fail(f"sent {await anext(incoming)}")

    monkeypatch.setattr("shithead_lan.ui.line.driver._SETTLE_SECONDS", 0.01)
    piped("quit", "bot")
    run_plain(answering(session), DisplayOptions(), attended=True)


def test_a_guest_can_pipe_in_lobby_commands(piped):
    session = FakeSession(replace(LOBBY, hosting=False))
    piped("add random", "say hi", "quit")
    run_plain(answering(session), DisplayOptions(), attended=True)
    assert session.heard == [commands.AddBot("random"), commands.Say("hi"), commands.LeaveTable()]


def test_a_host_that_nobody_can_tell_to_start_fails(piped):
    piped("add greedy")
    with pytest.raises(Failure, match="--players"):
        run_json(answering(FakeSession(LOBBY)), attended=False)


def test_a_failure_comes_out_of_its_nursery_bare(piped):
    async def session(*_):
        async with trio.open_nursery():
            raise Failure("No table answered.")

    piped()
    with pytest.raises(Failure, match="No table answered"):
        run_plain(session, DisplayOptions(), attended=False)


CHILD = """
import sys, trio
from shithead_lan.errors import Failure
from shithead_lan.session.model.snapshot import Said
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.line.plain import run_plain
from tests.support.snapshots import seat, snapshot_at

async def session(show, incoming):
    try:
        while True:
            show(snapshot_at(seat("4C"), seat("5C"), news=(Said("Bo", "4\\u2663"),)))
            with trio.move_on_after(0.05):
                print(await incoming.receive(), file=sys.stderr)
                return
    finally:
        print("cleaned up", file=sys.stderr)

try:
    run_plain(session, DisplayOptions(), attended=True)
except Failure as failure:
    sys.exit(str(failure))
"""
INTERRUPTED = "LeaveTable()\ncleaned up\nInterrupted, so you left the game before its end.\n"
STOPPED = "cleaned up\nStopped in mid-game. Go back to it with: shithead-lan resume\n"


@posix
@pytest.mark.parametrize(
    ("ending", "told"),
    [
        ("SIGINT", INTERRUPTED),
        ("SIGTERM", STOPPED),
        ("closed pipe", STOPPED),
    ],
)
def test_how_a_process_ends_on_a_stdout_that_has_no_suits(ending, told):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = os.environ | {"PYTHONIOENCODING": "latin-1"}
    with subprocess.Popen([sys.executable, "-c", CHILD], cwd=ROOT, env=env, **pipes) as child:
        assert next(line for line in child.stdout if b"<Bo>" in line) == b"<Bo> 4C\n"
        if ending == "closed pipe":
            child.stdout.close()
        else:
            child.send_signal(getattr(signal, ending))
        assert child.stderr.read().decode() == told
