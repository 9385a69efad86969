"""Playing on the full screen: keys, the mouse, pacing and leaving."""

import asyncio
import random

import pytest
from msgspec.structs import replace

from shithead_lan.errors import Failure
from shithead_lan.game.moves import Blind, Chance, HighOrLow, Jump, Nominate, PickUp, Play, Prepare
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import SubmitMove
from shithead_lan.session.model.snapshot import CommandRejected, DropVote, Hint, Said
from shithead_lan.store.rules_files import load_rules, preset
from shithead_lan.ui.tui.state.pacer import Pacer
from shithead_lan.ui.tui.state.press_guard import WAIT_SECONDS
from tests.support.sample_snapshots import (
    BLIND,
    CHANCE,
    CROWDED,
    LOBBY,
    NINES,
    NOMINATING,
    OPTIONAL,
    PREPARING,
    TURN,
    WAITING,
    ended,
    mine,
    moved,
)
from tests.support.snapshots import FakeSession, OpenTable
from tests.support.tui import full_screen_of, under_asyncio

FOR_EVER = 1000


def submit(move):
    return SubmitMove(move, decision_id=0)


def play(cards, **more):
    return submit(Play(tuple(cards.split()), **more))


THROWING = mine(
    "5D 5H KS",
    rules="riot",
    pile="5C",
    position={"phase": "throw_in", "drawn": ("5D", "5H"), "laid": 1},
)
JUMPING = replace(
    mine("5H 5S KS", rules="riot", pile="5C 5D", position={"turn": 1}),
    jumps=(Jump(("5H", "5S")),),
    decision_id=7,
)
CALLING = mine(
    "4C",
    rules=load_rules("classic", ["8=high_or_low"]),
    pile="8D",
    position={"phase": "high_or_low"},
)
JOKER = mine("4C", rules=load_rules("classic", ["4=any_rank,not_wild"]), pile="3C")
LAST_CARDS = mine("5C", "5D KS", rules=load_rules("classic", ["hand_with_face_up=true"]))
SEVERAL = mine("", "4C 4D", rules=load_rules("basic", ["pick_up_takes_several=true"]), pile="KD")


@pytest.mark.parametrize(
    ("snapshot", "keys", "asked"),
    [
        (TURN, "enter enter", [play("4H")]),
        (TURN, "right enter", [play("7D 7S")]),
        (TURN, "right down enter", [play("7D")]),
        (TURN, "7 enter", [play("7D")]),
        (TURN, "7 7 enter", [play("7D 7S")]),
        (TURN, "1 0 enter", [play("10C")]),
        (TURN, "T enter", [play("10C")]),
        (mine("10C 10D"), "1 0 enter", [play("10C")]),
        (mine("AC 10D", rules="it"), "1 enter", [play("AC")]),
        (mine("AC 10D", rules="it"), "1 0 enter", [play("10D")]),
        (mine("2C 2D 5H"), "enter", [play("5H")]),
        (mine("", "5H 5D", "3C"), "enter", [play("5D 5H")]),
        (NINES, "9 enter", [play("9H")]),
        (NINES, "9 9 enter", [play("9C")]),
        (mine("4C", pile="KD"), "enter", [submit(PickUp())]),
        (mine("", "4C 5C", rules="basic", pile="KD"), "right enter", [submit(PickUp(("5C",)))]),
        (OPTIONAL, "p enter", []),
        (OPTIONAL, "p y", [submit(PickUp())]),
        (CHANCE, "s", [submit(Chance())]),
        (BLIND, "right enter", [submit(Blind(1))]),
        (BLIND, "3 enter", [submit(Blind(2))]),
        (NOMINATING, "enter", [submit(Nominate(1))]),
        (NOMINATING, "left enter", [submit(Nominate(0))]),
        (PREPARING, "enter", [submit(Prepare(("2C", "10D", "AS")))]),
        (PREPARING, "d enter", [submit(Prepare(("3S", "4S", "AS")))]),
        (PREPARING, "5 a enter", [submit(Prepare(("2C", "5H", "10D")))]),
        (PREPARING, "down right up enter", [submit(Prepare(("3S", "10D", "AS")))]),
        (THROWING, "enter", [submit(Jump(("5D", "5H")))]),
        (THROWING, "k right down enter", [submit(Jump(("5D",)))]),
        (THROWING, "backspace", [submit(Jump())]),
        (JUMPING, "enter tab", [SubmitMove(Jump(("5H", "5S")), 7)]),
        (JUMPING, "5 tab", [SubmitMove(Jump(("5H", "5S")), 7)]),
        (CALLING, "enter down", [submit(HighOrLow("lower"))]),
        (CALLING, "up up", [submit(HighOrLow("higher"))]),
        (JOKER, "enter q", [play("4C", rank="Q")]),
        (JOKER, "enter up enter", [play("4C")]),
        (LAST_CARDS, "enter", [play("5C 5D")]),
        (LAST_CARDS, "down enter", [play("5C")]),
        (SEVERAL, "up enter", [submit(PickUp(("4C", "4D")))]),
        (SEVERAL, "enter", [submit(PickUp(("4C",)))]),
        (TURN, "ctrl+с l", [commands.LeaveTable()]),
        (TURN, "? ctrl+@ 7 enter enter", [play("4H")]),
        (TURN, "л enter 7 enter", [play("7D")]),
        (TURN, "escape down enter", [commands.AskForHint()]),
        (TURN, "c a space b c ctrl+w d home delete right left x enter", [commands.Say("x d")]),
        (TURN, "c h i space q ! backspace enter", [commands.Say("hi q")]),
        (replace(WAITING, drop_vote=DropVote(1, 1, 2, False)), "v", [commands.VoteToDrop()]),
        (replace(WAITING, cut_off=True), "g", [commands.GoOn()]),
        (TURN, "escape enter", []),
        (TURN, "ctrl+c b", [commands.LetBotFinish()]),
        (TURN, "ctrl+c l", [commands.LeaveTable()]),
        (LOBBY, "ctrl+c", [commands.LeaveTable()]),
        (
            LOBBY,
            "b 3 x 1 enter",
            [commands.AddBot("expert"), commands.Remove(1), commands.StartGame()],
        ),
        (LOBBY, "e 3 e f x enter", [commands.SetRules(preset("chaos")), commands.SetRules("x")]),
        (replace(LOBBY, watchers=("Dee",)), "x up enter", [commands.Remove(3)]),
        (replace(LOBBY, hosting=False), "enter t x", []),
        (ended(TURN), "enter r", [commands.Rematch()]),
    ],
)
@under_asyncio
async def test_keys(snapshot, keys, asked):
    session = FakeSession(snapshot)
    async with full_screen_of(session) as screen:
        await screen.press(*keys.split())
        assert await screen.heard(session) == asked


@pytest.mark.parametrize(
    ("snapshot", "clicks", "asked"),
    [
        (TURN, ["│7♦", "│7♠", "Enter play"], play("7D 7S")),
        (TURN, ["│10♣", "│10♣"], play("10C")),
        (TURN, ["│9♠"], play("4H")),
        (CROWDED, ["│6 ", "│6 "], play("6D 6D")),
        (BLIND, ["▒▒▒", "Enter flip"], submit(Blind(2))),
        (NOMINATING, ["Cy", "Cy?"], submit(Nominate(2))),
        (PREPARING, ["│A♠", "│5♥", "Enter ready"], submit(Prepare(("2C", "5H", "10D")))),
        (JUMPING, ["│5♥"], SubmitMove(Jump(("5H", "5S")), 7)),
        (JUMPING, ["[Tab]"], SubmitMove(Jump(("5H", "5S")), 7)),
        (TURN, ["menu", "Leave the", "Let a bot"], commands.LetBotFinish()),
    ],
)
@under_asyncio
async def test_the_mouse(snapshot, clicks, asked):
    session = FakeSession(snapshot)
    async with full_screen_of(session) as screen:
        for text in clicks:
            await screen.click(text, last=True)
        assert await screen.heard(session) == [asked]


@pytest.mark.parametrize(
    ("snapshot", "keys", "why"),
    [
        (TURN, "k enter", "K♥ is not lower than 9♠."),
        (TURN, "q", "You have no queen"),
        (TURN, "p", "4♥ fits, and these rules do not let you pick up"),
        (replace(TURN, hints=False), "h", "The host has turned hints off."),
        (WAITING, "7 enter", "It is not your turn."),
        (PREPARING, "5 enter", "First choose three cards"),
    ],
)
@under_asyncio
async def test_a_refusal_says_why(snapshot, keys, why):
    session = FakeSession(snapshot)
    async with full_screen_of(session) as screen:
        await screen.press(*keys.split())
        assert why in screen.text
        assert await screen.heard(session) == []


@under_asyncio
async def test_what_i_selected_and_am_typing_survives_other_moves_and_my_turn_rings():
    session, rings = FakeSession(WAITING), []
    async with full_screen_of(session) as screen:
        screen.app.bell = lambda: rings.append(1)
        await screen.press("7", "7", "c", "h")
        await screen.show(session, moved(WAITING, 1))
        assert not rings
        await screen.show(session, moved(TURN, 2))
        await screen.press("i", "enter", "enter")
        assert await screen.heard(session) == [commands.Say("hi"), play("7D 7S")]
        assert rings == [1]


@pytest.mark.parametrize(
    ("gaps", "moves"),
    [([2, 0.5, *[0.033] * 45], 1), ([2, 0.18, 0.18], 1), ([2, 0.4, 0.4], 3)],
    ids=["held for two seconds", "a stutter", "a quick player"],
)
@under_asyncio
async def test_one_deliberate_press_makes_one_move(gaps, moves):
    table = OpenTable(seats=2)
    async with full_screen_of(table) as screen:
        for gap, next_gap in zip(gaps, [*gaps[1:], 1], strict=True):
            await screen.press("enter", apart=gap)
            if next_gap > WAIT_SECONDS:
                await asyncio.sleep(WAIT_SECONDS * 1.2)
            await screen.heard(table)
            await screen.settle()
        assert len(await screen.heard(table)) == moves


@under_asyncio
async def test_pasted_chat_is_kept_whole_and_is_not_sent_while_it_is_too_long():
    session = FakeSession(TURN)
    async with full_screen_of(session) as screen:
        await screen.press("c")
        await screen.paste("one\ntwo " + "x" * 194)
        await screen.press("enter")
        assert "2 over the limit of 200" in screen.lines[-1]
        await screen.press("home", "delete", "delete", "enter")
        assert await screen.heard(session) == [commands.Say("e two " + "x" * 194)]


@under_asyncio
async def test_a_hint_is_told_and_selected():
    session = FakeSession(TURN)
    async with full_screen_of(session) as screen:
        await screen.press("h")
        await screen.show(session, replace(TURN, news=(Hint(Play(("10C",))),)))
        assert "Hint: play 10♣." in screen.text
        await screen.press("enter")
        assert await screen.heard(session) == [commands.AskForHint(), play("10C")]


@under_asyncio
async def test_enter_on_a_screen_that_is_behind_only_catches_up():
    session = FakeSession(moved(WAITING, 1))
    async with full_screen_of(session, pace=FOR_EVER) as screen:
        await screen.show(session, moved(TURN, 2, "9S"))
        assert "Cy played" not in screen.text
        await screen.press("enter")
        assert "Cy played 9♠" in screen.text
        assert await screen.heard(session) == []
        await screen.press("enter")
        await screen.show(session, moved(WAITING, 0, "4H"))
        assert "You played 4♥" in screen.text


def test_other_seats_moves_come_one_to_a_beat():
    pacer = Pacer(1)
    for _ in range(3):
        pacer.add(moved(WAITING, 1))
    assert [len([*pacer.due(now)]) for now in (0, 0.9, 1, 1.5, 9)] == [1, 0, 1, 0, 1]


def test_a_screen_that_is_far_behind_skips_to_the_last_round():
    pacer = Pacer(1)
    for _ in range(500):
        pacer.add(moved(WAITING, 1))
    assert len([*pacer.due(0)]) == 488


@under_asyncio
async def test_a_second_ctrl_c_stops_with_no_goodbye_and_says_how_to_resume():
    session = FakeSession(TURN)

    async def interrupt_twice():
        async with full_screen_of(session) as screen:
            await screen.press("ctrl+c", "ctrl+c")
            await screen.until(lambda: screen.has_exited)

    with pytest.raises(Failure, match="shithead-lan resume"):
        await interrupt_twice()
    assert session.heard == []


KEYS = [*"1234567890tjqkaxpshdvgy", "left", "right", "up", "down", "space", *["enter"] * 12]


@pytest.mark.parametrize(("rules", "seats"), [("chaos", 8), ("it", 2)])
@under_asyncio
async def test_any_keys_and_clicks_only_ever_send_legal_moves(rules, seats):
    """The table's referee raises on any other."""
    settings = ["jokers=true", "chance=true", "stalemate_after=25"]
    table, dice = OpenTable(load_rules(rules, settings), seats, seed=seats), random.Random(seats)
    async with full_screen_of(table) as screen:
        while not table.results and len(table.heard) < 20:
            await screen.press(*dice.choices(KEYS, k=4))
            await screen.click_at(dice.randrange(80), dice.randrange(23))
            await screen.heard(table)
    assert any(isinstance(command, SubmitMove) for command in table.heard)


@pytest.mark.parametrize("snapshot", [PREPARING, TURN], ids=["preparing", "playing"])
@under_asyncio
async def test_a_snapshot_that_crossed_with_my_move_does_not_ask_for_it_again(snapshot):
    session = FakeSession(snapshot)
    async with full_screen_of(session) as screen:
        await screen.press("enter")
        await screen.show(session, replace(snapshot, news=(Said("Bo", "hurry up"),)))
        await screen.press("enter")
        assert len(await screen.heard(session)) == 1
        await screen.show(session, replace(snapshot, news=(CommandRejected("Not that."),)))
        await screen.press("enter")
        assert len(await screen.heard(session)) == 2
