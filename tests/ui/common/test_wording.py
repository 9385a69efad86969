"""What somebody who has never heard of the game is told, on the full screen and in plain mode."""

import asyncio
import re
from types import SimpleNamespace
from typing import get_args

import pytest
from msgspec.structs import replace

from shithead_lan.game import events as ev
from shithead_lan.game.events import Called, Drew, Flipped, PickedUp, Played
from shithead_lan.game.rules.parser import amend
from shithead_lan.session.model.snapshot import Said
from shithead_lan.store.rules_files import preset
from shithead_lan.ui.common import stdio
from shithead_lan.ui.common.glyphs import to_ascii, unjoined
from shithead_lan.ui.common.wording.narrator import Narrator
from tests.support.lines import in_lines
from tests.support.sample_snapshots import (
    LOBBY,
    PREPARING,
    TURN,
    WAITING,
    ended,
    mine,
    moved,
    painted,
    state_at,
    with_seat_info,
)
from tests.support.snapshots import FakeSession
from tests.support.tui import full_screen_of, under_asyncio


def on_screen(*snapshots):
    async def look():
        session = FakeSession(snapshots[0])
        async with full_screen_of(session) as terminal:
            for snapshot in snapshots[1:]:
                await terminal.show(session, replace(snapshot))
            return " ".join(terminal.text.split())

    return asyncio.run(look())


both_frontends = pytest.mark.parametrize("told", [on_screen, in_lines])
BO_AWAY = with_seat_info(WAITING, 1, presence="away", held_until=190)


@both_frontends
@pytest.mark.parametrize("snapshot", [LOBBY, PREPARING])
def test_the_goal_comes_first(told, snapshot):
    assert "Get rid of all your cards: the last one holding any loses." in told(snapshot)


@both_frontends
def test_a_bot_that_finishes_for_me_says_so_and_no_rematch_is_offered(told):
    playing = moved(replace(WAITING, autopilot=True), 0)
    assert "A bot is playing for you. You leave when the game ends." in told(playing)
    assert "Your bot played " in told(playing)
    at_the_end = told(playing, replace(ended(TURN), autopilot=True))
    assert "so you are leaving" in at_the_end
    assert "rematch" not in at_the_end


@both_frontends
def test_the_table_says_once_that_it_waits_for_a_seat_that_is_away(told, monkeypatch):
    monkeypatch.setattr(
        "shithead_lan.ui.common.wording.status_text.time", SimpleNamespace(monotonic=lambda: 100)
    )
    assert len(re.findall("Waiting for Bo to come back.{1,3}90 s", told(BO_AWAY, BO_AWAY))) == 1
    assert "come back" not in told(replace(BO_AWAY, view=replace(BO_AWAY.view, turn=2)))


@both_frontends
def test_being_cut_off_fits_nobody_and_too_few(told):
    few = replace(BO_AWAY, cut_off=True)
    assert "Too few players can be reached." in told(few)
    nobody = told(with_seat_info(few, 2, presence="away"))
    assert "Nobody else can be reached." in nobody
    assert "may have finished without you" in nobody


@both_frontends
def test_nobody_is_singled_out_while_all_choose_at_once(told):
    chosen = replace(PREPARING, legal=(), view=replace(PREPARING.view, turn=1))
    assert "Waiting for the others to choose" in told(PREPARING, chosen)
    watching = replace(chosen, view=replace(chosen.view, seat=None, hand=()))
    assert "Waiting for the players to choose" in told(watching)


@both_frontends
def test_bots_are_marked(told):
    assert "Bo (greedy bot)" in told(with_seat_info(TURN, 1, bot="greedy"))


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ([Called(1, "3")], "Threes open this game: Bo has one, and starts."),
        ([Called(0, "J")], "Jacks open this game: you have one, and start."),
        ([Played(1, ("JD",), "hand"), PickedUp(0, ("JD",))], "J♦ (J♦ forces a pick-up)."),
        ([ev.JumpedIn(1), Played(1, ("5D",), "hand")], "Bo jumped in with 5♦."),
        ([ev.ThrewIn(0), Played(0, ("5D",), "hand")], "You drew a match and threw in 5♦."),
        ([Played(1, ("XR",), "hand", "7")], "Bo played joker as 7."),
        ([Played(1, ("5C",), "hand"), Played(1, ("5D",), "face_up")], "from the face-up cards."),
        ([ev.Departed(1, gave_up=True)], "Bo gave up."),
        ([ev.RaceCalled(1, "3")], "Bo called threes: the first to lay one starts."),
        ([ev.Threatened(1, 0)], "Bo threatened you: parry, or pick up."),
        ([ev.Opened(0, "4")], "You start, with the lowest face-up card (4)."),
        ([Drew(1, 1), PickedUp(0, ("4C", "JD"))], "4♣ J♦ (J♦ forces a pick-up)."),
        ([Flipped(0, "JD", "face_down", False), PickedUp(0, ("KC", "JD"))], "picked up K♣ J♦."),
    ],
)
def test_events_give_their_reasons(events, words):
    assert [*Narrator(preset("chaos"), ["Ann", "Bo"], 0).tell(events)][-1].text.endswith(words)


@pytest.mark.parametrize("kind", get_args(ev.Event))
def test_no_event_goes_untold(kind):
    some = dict.fromkeys(("seat", "to"), 0) | dict.fromkeys(("target", "count", "direction"), 1)
    some |= {"card": "5C", "cards": ("5C",), "face_up": ("5C",), "rank": "5"}
    some |= {"place": "hand", "fits": True, "call": "lower", "gave_up": False}
    event = kind(**{field: some[field] for field in kind.__struct_fields__})
    laid = [Played(0, ("5C",), "hand")] if kind in (ev.JumpedIn, ev.ThrewIn) else []
    narrator = Narrator(preset("classic"), ["Ann", "Bo"], 0)
    assert [*narrator.tell([event, *laid])] != [*narrator.tell(laid)]


@pytest.mark.parametrize(
    ("setting", "pile", "position", "words"),
    [
        ("8=threat", "8C", {"must": "parry"}, ("a card that parries", "under threat")),
        ("opening_suits=c,d,h,s", "", {"must": "3C"}, ("the 3 of clubs", "to open the game")),
        ("followed_by.5=2,7-A", "5C", {}, ("only 2, 7 to A", "5♣ allows nothing else")),
        ("fits_on.7=7-A", "5C", {}, ("5 or higher, but no 7", "")),
        ("fits_on.7=7-A", "KC", {}, ("king or higher, or any 7", "")),
        ("must_beat=yes", "5C", {}, ("higher than 5", "")),
        ("8=high_or_low", "8C", {"call": "lower"}, ("8 or lower", "8♣ was called lower")),
        (
            "X=wild,any_rank",
            "XR",
            {"counts_as": ("QC",)},
            ("queen or higher", "joker counts as queen"),
        ),
    ],
)
def test_what_the_pile_asks_for(setting, pile, position, words):
    rules = amend(preset("classic"), *setting.split("="))
    snapshot = mine("4C", rules=rules, pile=pile, position=position)
    assert Narrator.of(snapshot).demand(snapshot.view) == words


@pytest.mark.parametrize(
    ("rules", "cards", "label", "brief"),
    [
        ("classic", "2C", "magic, resets", "resets"),
        ("chaos", "3S", "magic, mirrors, reverses", "3 powers"),
        ("chaos", "9C 9H", "reverses, 9♣ passes hands", "2 powers"),
        ("chaos", "JD", "forces pick-up", "pick-up"),
        ("classic", "5C", "", ""),
    ],
)
def test_labels_are_words(rules, cards, label, brief):
    narrator = Narrator(preset(rules), [], None)
    assert (narrator.label(cards.split()), narrator.brief_label(cards.split())) == (label, brief)


def test_a_joined_emoji_stays_one():
    family = "\u200d".join("👨👩👧👦")
    assert (unjoined(f"hi {family}!"), to_ascii(f"hi {family}!")) == ("hi 👨!", "hi ?!")


@pytest.mark.parametrize("alone", [False, True])
@under_asyncio
async def test_leaving_a_game_against_bots_speaks_of_no_rank(alone):
    async with full_screen_of(
        FakeSession(replace(TURN, join_command=None) if alone else TURN)
    ) as terminal:
        await terminal.press("ctrl+c")
        text = terminal.text
    assert "finish for me, then leave" in text
    assert ("rank last" in text) == (not alone)


@under_asyncio
async def test_an_earlier_result_is_not_printed_after_leaving_the_next_game():
    session = FakeSession(ended(TURN))
    async with full_screen_of(session) as terminal:
        assert terminal.screen.last_ending
        await terminal.show(session, replace(TURN, game=2))
        assert terminal.screen.last_ending is None


def test_old_chat_scrolls_away():
    chat = replace(TURN, news=(Said("Bo", "ouch"),))
    moves = [moved(TURN, 1)] * 9
    assert "<Bo> ouch" in "".join(painted(state_at(chat, *moves[:7])))
    assert "<Bo> ouch" not in "".join(painted(state_at(chat, *moves)))


@pytest.mark.parametrize("snapshot", [LOBBY, TURN])
def test_plain_help_fits_a_terminal_and_a_pipe_is_not_wrapped(snapshot, monkeypatch):
    monkeypatch.setenv("COLUMNS", "78")
    monkeypatch.setattr(stdio, "is_terminal", lambda _: False)
    piped = in_lines(snapshot, typed="help")
    monkeypatch.setattr(stdio, "is_terminal", lambda _: True)
    wrapped = in_lines(snapshot, typed="help")
    assert wrapped.split() == piped.split()
    assert max(map(len, wrapped.splitlines())) <= 78 < max(map(len, piped.splitlines()))
    assert len(wrapped.splitlines()) < 24


@pytest.mark.parametrize("snapshot", [LOBBY, TURN, WAITING])
def test_plain_words_that_are_no_move_may_be_chat(snapshot):
    assert 'put "say" first' in in_lines(snapshot, typed="hello everyone")
    assert "say" not in in_lines(snapshot, typed="k")
    assert in_lines(snapshot, typed="leave").startswith("You are leaving")
