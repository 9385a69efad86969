"""What the main screens look like, and that nobody's text or window can spoil them."""

import asyncio
import random
import re
import sys
import time

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from shithead_lan.game.cards import CARDS, RANK_OF
from shithead_lan.game.dealer import Dealer
from shithead_lan.game.events import (
    Burned,
    Drew,
    Flipped,
    HandPassed,
    PickedUp,
    Played,
    Reversed,
    Skipped,
)
from shithead_lan.session.model.snapshot import (
    Dealt,
    Happened,
    Notice,
    Shuffling,
    Snapshot,
)
from shithead_lan.store.rules_files import load_rules, preset, presets
from shithead_lan.ui.common.tips import tips_for
from shithead_lan.ui.tui.screens.session.screen import SessionScreen
from shithead_lan.ui.tui.theme import FELT, OUTLINE, palette_for_terminal
from tests.support.felt import Film
from tests.support.sample_snapshots import (
    CROWDED,
    HOSTILE,
    LOBBY,
    PREPARING,
    SHUFFLING,
    TURN,
    WAITING,
    ended,
    painted,
    state_at,
)
from tests.support.snapshots import FakeSession, seat, snapshot_at
from tests.support.tui import against_bots, full_screen_of, under_asyncio


@pytest.mark.parametrize(
    ("name", "snapshot", "how"),
    [
        ("lobby", LOBBY, {}),
        ("shuffling", SHUFFLING, {}),
        ("preparing", PREPARING, {}),
        ("turn", TURN, {}),
        ("turn_ascii", TURN, {"ascii": True}),
        ("turn_large_on_felt", TURN, {"size": (120, 40), "palette": FELT}),
        ("eight_seats_thirty_cards", CROWDED, {}),
        ("result", ended(TURN), {}),
    ],
)
@under_asyncio
async def test_snapshot(name, snapshot, how):
    async with full_screen_of(FakeSession(snapshot), **how) as screen:
        screen.matches(name)


@pytest.mark.parametrize("rules", ["it", "chaos"])
@under_asyncio
async def test_enter_alone_plays_a_whole_real_game_and_r_starts_another(
    rules, monkeypatch, tmp_path
):
    monkeypatch.setenv("SHITHEAD_LAN_HOME", str(tmp_path))
    short = load_rules(rules, ["stock=0", "stalemate_after=8"])
    async with full_screen_of(against_bots(["greedy", "random"], short)) as screen:
        while await screen.next_decision() != "r":
            await screen.press("enter")
            assert screen.screen.state.remark is None
        result = screen.screen.state.snapshot.result
        loser = "You are" if result.it == 0 else f"{result.players[result.it].name} is"
        assert f"{loser} {'It' if rules == 'it' else 'the shithead'}!" in screen.text
        assert "magic fingers" in screen.text
        assert "√ fair deal" in screen.lines[0]
        await screen.press("r")
        await screen.until("Game 2.")
        await screen.press("l")
        assert "dealt (as " in screen.text


@under_asyncio
async def test_the_selection_survives_resizing_through_a_window_too_small_for_cards():
    async with full_screen_of(FakeSession(TURN)) as screen:
        await screen.press("7", "7")
        before = screen.text
        for size in ((120, 40), (50, 14), (80, 24)):
            await screen.resize(*size)
            assert "Enter: play 7♦ 7♠" in screen.text
            assert [*map(cell_len, screen.lines)] == [size[0]] * size[1]
        assert screen.text == before


@pytest.mark.parametrize("ascii", [False, True])
def test_hostile_names_keep_every_screen_in_shape_at_any_size(ascii):
    snapshots = [
        CROWDED,
        replace(CROWDED, view=replace(CROWDED.view, seat=None, hand=()), legal=()),
        replace(SHUFFLING, shuffling=Shuffling(HOSTILE, 4)),
        PREPARING,
    ]
    rng = random.Random(5)
    sizes = [(80, 24), (120, 40), (1, 1), (0, 0), (200, 60)]
    for snapshot in snapshots:
        page = state_at(snapshot)
        for size in sizes + [(rng.randrange(130), rng.randrange(45)) for _ in range(12)]:
            lines = painted(page, *size, ascii=ascii)
            assert [cell_len(line) for line in lines] == [size[0]] * size[1]
            assert not any(control in line for line in lines for control in "\x1b\x07")
            assert not ascii or "".join(lines).isascii()


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize(
    "snapshot",
    [
        replace(LOBBY, lobby=CROWDED.seats, table=HOSTILE[4] * 2, next_rules=preset("chaos")),
        replace(LOBBY, hosting=True, newcomer=HOSTILE[5] + HOSTILE[3]),
        ended(CROWDED, findings=(f"{HOSTILE[4]} forged a card.",), audit="failed"),
    ],
    ids=["lobby", "alert", "result"],
)
@under_asyncio
async def test_hostile_names_keep_the_lobby_and_the_result_in_shape_at_any_size(snapshot, ascii):
    async with full_screen_of(FakeSession(snapshot), ascii=ascii) as screen:
        assert "[bold]x" in screen.text
        for size in ((80, 24), (200, 60), (69, 22), (5, 40), (40, 10), (1, 1)):
            await screen.resize(*size)
            assert [*map(cell_len, screen.lines)] == [size[0]] * size[1]
            assert not any(control in screen.text for control in "\x1b\x07")
            assert not ascii or screen.text.isascii()


@under_asyncio
async def test_a_still_screen_runs_no_timer_and_a_countdown_does(monkeypatch):
    frames = []
    monkeypatch.setattr(SessionScreen, "_next_frame", lambda screen: frames.append(1))
    session = FakeSession(WAITING)
    async with full_screen_of(session) as screen:
        await asyncio.sleep(0.3)
        assert not frames
        await screen.show(session, replace(TURN, move_by=time.monotonic() + 99, news=()))
        await screen.until(lambda: frames)


def test_a_warning_from_before_the_deal_is_still_there_while_i_prepare():
    warning = Snapshot(stage="searching", news=(Notice("You have not finished a game."),))
    dealt = replace(PREPARING, news=(Dealt(1, 9, 2, Dealer(1, {}), False),))
    assert "You have not finished a game." in "\n".join(painted(state_at(warning, dealt)))


@pytest.mark.parametrize("ascii", [False, True])
@under_asyncio
async def test_hostile_names_keep_every_dialog_in_shape(ascii):
    lobby = replace(LOBBY, lobby=CROWDED.seats, news=CROWDED.news[1:])
    async with full_screen_of(FakeSession(lobby), ascii=ascii) as screen:
        for size in ((80, 24), (31, 7), (2, 2)):
            await screen.resize(*size)
            for keys in ("x", "l", "?", "escape", "c 李 [ b ]"):
                await screen.press(*keys.split())
                assert [*map(cell_len, screen.lines)] == [size[0]] * size[1]
                assert not any(control in screen.text for control in "\x1b\x07")
                assert not ascii or screen.text.isascii()
                await screen.press("escape")


@under_asyncio
async def test_markup_in_names_and_chat_stays_text():
    session = FakeSession(CROWDED)
    async with full_screen_of(session) as screen:
        assert "<[bold]x> [red]hi[/]" in screen.text
        await screen.press("l")
        assert "│  <[bold]x> [red]hi[/]" in screen.text
        await screen.show(session, replace(LOBBY, lobby=CROWDED.seats))
        await screen.press("escape", "x")
        assert "3  [bold]x" in screen.text


@under_asyncio
async def test_help_has_the_rules_in_use_and_scrolls_to_the_keys():
    async with full_screen_of(FakeSession(TURN)) as screen:
        await screen.press("?", "ctrl+@")
        text = screen.text
        assert text.index("Get rid of all your cards") < text.index(
            "9: the next card must be lower"
        )
        assert screen.lines[-1].strip() == "↓ or Space for more  Esc back"
        assert "swap of face-up cards is already made for you" in text
        await screen.press("space", "end")
        await screen.until("a menu of everything")
        await screen.until(lambda: screen.lines[-1].strip() == "Esc back")


@pytest.mark.parametrize("count", [1, 3, 7, 10, 14, 20, 30, 60, 100])
def test_every_rank_of_a_hand_shows_at_80_by_24_with_eight_seats(count):
    hand = random.Random(count).sample(CARDS * 2, count)
    snapshot = snapshot_at(seat(" ".join(hand)), *[seat("4C")] * 7, position={"turn": 1})
    line = next(line for line in painted(state_at(snapshot)) if re.search("│ *(Your h|H)and", line))
    corners = line.split("│")[2:]
    shown = {corner.strip(" ♣♦♥♠*") for corner in corners} - {""}
    assert shown == {RANK_OF[card] for card in hand}


@pytest.mark.parametrize("size", [(80, 22), (120, 38)])
@pytest.mark.parametrize(
    ("mine", "left", "right"),
    [
        (seat("4C 5D", "KS KH AC", "2C 2D 2H"), ["3 face up, on", "3 face down"], "Your hand"),
        (seat("", "KS KH", "2C 2D 2H"), ["3 face down"], "Face up"),
        (seat("", "", "2C 2D"), [], "Face down"),
    ],
)
def test_each_group_of_my_cards_is_named(mine, left, right, size):
    text = Film(snapshot_at(mine, seat("4D")), size=size, ascii=True).text
    lines = text.partition("Your turn")[2].splitlines()[1:]
    assert [line[:20].strip() for line in lines if "face" in line[:20]] == left
    assert any(right in line[21:] for line in lines)


@under_asyncio
async def test_a_tip_comes_with_my_turn_takes_no_key_and_is_not_shown_again():
    session = FakeSession(TURN)
    async with full_screen_of(session, tips=True) as screen:
        assert "Tip: Lay one or more cards" in screen.text
        assert "Cy played" in screen.text
        await screen.press("enter")
        assert len(await screen.heard(session)) == 1
        assert "Tip" not in screen.text
    async with full_screen_of(FakeSession(TURN), tips=True) as screen:
        assert "Tip on the 9" in screen.text


def test_every_tip_of_the_presets_is_shown_whole_at_80_by_24_with_eight_seats():
    film = Film(snapshot_at(*[seat("4C")] * 8))
    for tip in {tip for rules in presets().values() for tip in tips_for(rules).values()}:
        film.state.tip = tip
        beside_the_pile = " ".join(line[44:] for line in film.text.splitlines())
        assert tip in " ".join(beside_the_pile.split())


@pytest.mark.parametrize(
    ("events", "headline", "words"),
    [
        ((Played(1, ("10H",), "hand"), Burned(1, ("4C", "10H"))), "BURN!", "Bo burned 2 cards"),
        ((Flipped(1, "3D", "face_down", False), PickedUp(1, ("3D",))), "NO LUCK!", "3♦ blind"),
        ((Played(1, ("8H",), "hand"), Skipped(0)), "SKIP!", "You missed a turn"),
        ((Played(1, ("9H",), "hand"), Reversed(-1)), "REVERSE!", "the other way"),
        ((Played(1, ("9C",), "hand"), HandPassed(1, 0, 4)), "PASS HANDS!", "you got 4"),
    ],
)
def test_notable_moves_get_a_headline_until_the_next_move(events, headline, words):
    notable = replace(TURN, news=(Happened(events),))
    text = "\n".join(painted(state_at(notable)))
    assert headline in text
    assert words in text
    assert headline not in "\n".join(painted(state_at(notable, TURN)))


def test_the_turns_that_a_resume_catches_up_on_get_no_headline():
    turns = (
        Played(0, ("9D",), "hand"),
        Reversed(-1),
        Played(2, ("KS",), "hand"),
        PickedUp(1, ("KS",)),
    )
    text = "\n".join(painted(state_at(replace(TURN, news=(Happened(turns),)))))
    assert "Bo picked up" in text
    assert "REVERSE!" not in text


def test_a_power_that_is_told_after_the_draw_joins_the_headline():
    laid = replace(TURN, news=(Happened((Flipped(1, "8D", "stock", True),)),))
    later = replace(TURN, news=(Happened((Drew(1, 1), Skipped(2))),))
    assert "IT FITS! SKIP!" in "\n".join(painted(state_at(laid, later)))


def test_a_held_seat_and_a_turn_limit_count_down(monkeypatch):
    seats = (
        TURN.seats[0],
        replace(TURN.seats[1], presence="away", held_until=190),
        TURN.seats[2],
    )
    page = state_at(replace(TURN, seats=seats, move_by=120))
    for now, held, left in ((100, 90, 20), (107, 83, 13)):
        monkeypatch.setattr("time.monotonic", lambda now=now: now)
        text = "\n".join(painted(page))
        assert f"held {held} s" in text
        assert f"{left} s left" in text


@pytest.mark.parametrize(
    ("term", "no_color", "ascii", "palette"),
    [
        ("xterm-256color", False, False, FELT),
        ("xterm-256color", True, False, OUTLINE),
        ("xterm-256color", False, True, OUTLINE),
        ("xterm", False, False, OUTLINE),
    ],
)
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no TERM")
def test_felt_is_only_for_terminals_that_can_show_it(monkeypatch, term, no_color, ascii, palette):
    for name in ("COLORTERM", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", term)
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    assert palette_for_terminal(ascii) is palette
