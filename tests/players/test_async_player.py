import json
import subprocess
import sys
from functools import partial

import pytest
import trio

from shithead_lan.errors import Failure
from shithead_lan.game.events import Skipped
from shithead_lan.game.moves import Jump, Play
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import view_of
from shithead_lan.players.async_player import open_bot, suggest
from shithead_lan.players.builtin import search, trained
from shithead_lan.players.builtin.baseline import Greedy
from shithead_lan.players.builtin.levels import BUILT_IN
from shithead_lan.store.rules_files import load_rules
from tests.players.helpers import (
    AMPLE,
    CLASSIC,
    ROOT,
    ask,
    assert_all_end,
    fresh_position,
    posix_only,
    unruly,
)

POSITION = fresh_position()
VIEW = view_of(CLASSIC.book, POSITION, 0)
seat_bot = partial(open_bot, seconds=AMPLE, log=None, warn=pytest.fail)


def sent(log):
    lines = [line.split(" ", 3) for line in log.read_text("utf-8").splitlines()]
    return [json.loads(text) for _, _, mark, text in lines if mark == ">"]


def greedy_move():
    greedy = Greedy()
    greedy.start(CLASSIC, 1, 0, "ab", 0)
    return ask(greedy, POSITION)


@pytest.mark.parametrize("bot", [*BUILT_IN, unruly("plays")])
async def test_a_bot_plays_a_whole_game_from_views(bot, monkeypatch):
    monkeypatch.setattr(trained, "ROUNDS", 1)
    position = fresh_position()
    async with seat_bot(bot) as first, seat_bot("greedy") as second:
        for seat, seated in enumerate([first, second]):
            await seated.start(1, seat, ["Ann", "Bo"], CLASSIC)
        while (turn := position.turn) is not None:
            view = view_of(CLASSIC.book, position, turn)
            CLASSIC.apply(position, await [first, second][turn].choose(view, []))
        await first.end(position.ranking, position.ending, [])
    assert first.name in (bot, "plays")


@pytest.mark.parametrize(("bot", "jumps"), [("greedy", True), (unruly("plays"), False)])
async def test_only_a_bot_that_takes_jumps_jumps_in_and_throws_in(bot, jumps):
    referee = Referee(load_rules("classic", ["jump_in=true", "throw_in=true"]))
    seats = [{"hand": ["6C", "KC", "AC"]}, {"hand": ["5S", "8C", "9C"]}]
    written = {"pile": ["5C", "5D", "5H"], "stock": ["6D", "7D"], "seats": seats}
    position = read_position(referee, written)
    async with seat_bot(bot) as seated:
        await seated.start(1, 0, ["Ann", "Bo"], referee)

        async def answer(seat):
            return await seated.choose(view_of(referee.book, position, seat), [])

        assert await answer(1) == (Jump(("5S",)) if jumps else Jump())
        assert await answer(0) == Play(("6C",), hold=jumps)
        referee.apply(position, Play(("6C",), hold=True))
        assert await answer(0) == Jump(("6D",))
        referee.apply(position, Jump(("6D",)))
        assert await answer(0) == await answer(1) == Jump()


@pytest.mark.parametrize("bot", ["greedy", "expert", unruly("plays")])
async def test_any_bot_runs_in_the_race_to_open(bot):
    referee = Referee(load_rules("it"), live=True)
    position = fresh_position(referee, seats=3)
    while position.phase == "prepare":
        referee.apply(position, referee.legal(position)[-1])
    assert position.phase == "race"
    assert referee.jumpers(position)
    async with seat_bot(bot) as seated:
        for seat in range(3):
            await seated.start(1, seat, "ABC", referee)
            jump = await seated.choose(view_of(referee.book, position, seat), [])
            assert jump in (referee.jumps(position, seat) or [Jump()])


async def test_greedy_moves_after_a_fault_and_keeps_the_seat_after_three(tmp_path):
    warnings = []
    log = tmp_path / "log"
    async with seat_bot(unruly("illegal"), log=log, warn=warnings.append) as seated:
        for game in (1, 2):
            await seated.start(game, 0, ["Ann", "Bo"], CLASSIC)
            for move in range(5):
                assert await seated.choose(VIEW, [Skipped(move)]) == greedy_move()
            await seated.end([0, 1], "played_out", [])
    game = ["start", *["turn", "error"] * 3, "end"]
    assert [message["type"] for message in sent(log)] == ["hello", *game, *game]
    assert [event["seat"] for event in sent(log)[-1]["events"]] == [3, 4]
    assert ["rest of this game" in warning for warning in warnings] == [False, False, True] * 2


async def test_greedy_keeps_the_seat_of_a_bot_that_crashed():
    warnings = []
    async with seat_bot(unruly("crashes"), warn=warnings.append) as seated:
        for game in (1, 2):
            await seated.start(game, 0, ["Ann", "Bo"], CLASSIC)
            assert await seated.choose(VIEW, []) == greedy_move()
            await seated.end([0, 1], "played_out", [])
    assert len(warnings) == 1
    assert "ValueError" in warnings[0]


async def test_one_move_can_be_given_less_time():
    warnings = []
    async with seat_bot(unruly("deaf"), warn=warnings.append) as seated:
        await seated.start(1, 0, ["Ann", "Bo"], CLASSIC)
        assert await seated.choose(VIEW, [], seconds=0.05) == greedy_move()
    assert "within 0.05 s" in warnings[0]


async def test_a_cancelled_choice_loses_no_events_and_is_no_fault(tmp_path):
    log = tmp_path / "log"
    async with seat_bot(unruly("late"), log=log) as seated:
        await seated.start(1, 0, ["Ann", "Bo"], CLASSIC)
        with trio.CancelScope(deadline=-1):
            await seated.choose(VIEW, [Skipped(0)])
        async with trio.open_nursery() as nursery:
            nursery.start_soon(seated.choose, VIEW, [Skipped(1)])
            while sent(log)[-1]["type"] != "turn":
                await trio.sleep(0.01)
            nursery.cancel_scope.cancel()
        assert await seated.choose(VIEW, [Skipped(2)]) == CLASSIC.legal(POSITION)[0]
    heard = [event["seat"] for message in sent(log) for event in message.get("events", [])]
    assert heard == [0, 1, 2]


async def test_a_search_leaves_the_loop_running_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(trained, "ROUNDS", 10**9)
    monkeypatch.setattr(search, "TOO_LITTLE", -9)
    monkeypatch.setattr(search, "LONGEST_SHOT", 10**9)
    seats = [{"hand": ["5C", "6C"], "face_down": ["3C"]}, {"hand": ["7S", "KS"]}]
    view = view_of(CLASSIC.book, read_position(CLASSIC, {"seats": seats}), 0)
    async with seat_bot("master", seconds=10**6) as seated:
        await seated.start(1, 0, ["Ann", "Bo"], CLASSIC)
        with trio.move_on_after(0.1) as scope:
            await seated.choose(view, [])
        assert scope.cancelled_caught
        assert type(await seated.choose(view, [], seconds=0.05)) is Play


async def test_a_bot_that_will_not_start_is_a_plain_failure():
    with pytest.raises(Failure, match="Did you mean expert"):
        async with seat_bot("Expret"):
            pass


async def test_cancelling_the_hello_leaves_no_process(tmp_path):
    ids = tmp_path / "ids"

    async def sit():
        async with seat_bot(unruly("mute", ids)):
            pass

    async with trio.open_nursery() as nursery:
        nursery.start_soon(sit)
        while not (ids.exists() and ids.read_text()):
            await trio.sleep(0.01)
        nursery.cancel_scope.cancel()
    assert_all_end(ids)


SITTER = """
import sys, trio
from shithead_lan.players.async_player import open_bot
async def main():
    async with open_bot(sys.argv[1], seconds=1, log=None, warn=print):
        print("seated", flush=True)
        await trio.sleep(200)
trio.run(main)
"""


@posix_only
def test_being_killed_outright_leaves_no_process(tmp_path):
    arguments = [sys.executable, "-c", SITTER, unruly("stubborn", tmp_path / "ids")]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, cwd=ROOT) as table:
        assert table.stdout.readline() == b"seated\n"
        table.kill()
    assert_all_end(tmp_path / "ids")


async def test_advice_on_face_up_cards_needs_no_turn():
    view = view_of(CLASSIC.book, POSITION, 1)
    move = await suggest(CLASSIC, view, [])
    assert set(move.face_up) < {*view.hand, *view.seats[1].face_up}
