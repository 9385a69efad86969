"""The controls, waits and warnings of an evening with other people."""

import itertools
import time

import pytest
from msgspec.structs import replace

from shithead_lan.game.events import JumpedIn, Played
from shithead_lan.game.moves import Jump
from shithead_lan.game.rules.compare import changes
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import (
    DropVote,
    Happened,
    Hold,
    HostVote,
    Notice,
    Proposal,
    RulesChanged,
    SeatInfo,
    Waiting,
)
from shithead_lan.session.model.standings import MatchScore, Standings
from shithead_lan.store.preferences import read_preferences
from shithead_lan.store.rules_files import preset, presets
from shithead_lan.ui.common.wording.narrator import Narrator
from tests.support.sample_snapshots import LOBBY, SHUFFLING, TURN, WAITING, ended
from tests.support.snapshots import NAMES, FakeSession
from tests.support.tui import full_screen_of, under_asyncio

CHAOS = preset("chaos")
CLASSIC = preset("classic")
GUEST = replace(LOBBY, hosting=False)
PAUSED = replace(WAITING, hold=Hold("pause", "Bo", False, time.monotonic() + 999, 0, 2, False))
PROPOSED = replace(LOBBY, proposal=Proposal("Bo", preset("pub"), False))
CHANGED = replace(GUEST, must_accept=True, next_rules=CHAOS, news=(RulesChanged(CLASSIC, CHAOS),))
VOTED_AGAINST = replace(TURN, vote_against_me=DropVote(0, 1, 2, False), news=())

ONE_KEY = [
    (replace(TURN, can_pause=True), "z", "Pause the game", commands.Pause()),
    (PAUSED, "g", "End a pause", commands.GoOn()),
    (replace(WAITING, can_wait_longer=True), "w", "Hold the seat", commands.WaitLonger()),
    (replace(WAITING, cut_off=True), "g", "End a pause", commands.GoOn()),
    (replace(WAITING, drop_vote=DropVote(1, 1, 2, False)), "v", "Vote to", commands.VoteToDrop()),
    (GUEST, "z", "Watch the next game", commands.SitOut()),
    (replace(GUEST, can_take_seat=True), "i", "Take a free seat", commands.TakeSeat()),
    (CHANGED, "r", "Be dealt in", commands.Rematch()),
    (PROPOSED, "y", "Use the proposed", commands.AnswerProposal(True)),
    (PROPOSED, "n", "Refuse the", commands.AnswerProposal(False)),
    (
        replace(GUEST, host_vote=HostVote("Bo", 0, 2, False)),
        "h",
        "Vote to move on",
        commands.ReplaceHost(),
    ),
    (replace(GUEST, can_host_alone=True), "m", "Host the table", commands.HostAlone()),
    (replace(LOBBY, newcomer="Eve"), "y", "Let an unknown", commands.AnswerNewcomer(True)),
    (replace(TURN, newcomer="Eve"), "n", "Keep an unknown", commands.AnswerNewcomer(False)),
]


@pytest.mark.parametrize(("snapshot", "key", "label", "command"), ONE_KEY)
@under_asyncio
async def test_each_control_has_a_key_and_a_way_that_needs_no_letter(snapshot, key, label, command):
    session = FakeSession(snapshot)
    async with full_screen_of(session, ascii=True) as screen:
        assert screen.text.isascii()
        await screen.press(key, "escape")
        rows = screen.text.partition("  Back")[2].partition(label)[0].count("\n")
        await screen.press(*["down"] * rows, "enter")
        assert await screen.heard(session) == [command, command]


@pytest.mark.parametrize(
    ("snapshot", "keys", "asked"),
    [
        (LOBBY, "t right right enter", [commands.SetMatch(3)]),
        (LOBBY, "t right escape", []),
        (
            LOBBY,
            "t down right down left down right enter",
            [commands.AllowHints(False), commands.SetTurnLimit(60), commands.SetGrace(180)],
        ),
        (GUEST, "e 3", [commands.SetRules(CHAOS)]),
        (GUEST, "e k enter", [commands.KeepRules("classic")]),
        (TURN, "+ f - z w y", [commands.Say("Nice one!"), commands.Say("Ouch!")]),
        (replace(TURN, rules=preset("riot")), "o up right", [commands.AlwaysJumpIn(True)]),
    ],
)
@under_asyncio
async def test_keys(snapshot, keys, asked):
    session = FakeSession(snapshot)
    async with full_screen_of(session) as screen:
        await screen.press(*keys.split())
        assert await screen.heard(session) == asked


@under_asyncio
async def test_speed_and_motion_change_at_once_and_are_remembered():
    async with full_screen_of(FakeSession(TURN), pace=0.7) as screen:
        await screen.press("o", "left", "down", "left")
        pacer = screen.screen.state.pacer
        stored = read_preferences(print)
        assert (pacer.pace, pacer.motion) == (stored.pace, stored.motion) == (1.0, False)


@pytest.mark.parametrize("keys", ["", "l", "?", "escape", "c"])
@under_asyncio
async def test_a_vote_against_me_shows_over_everything(keys):
    session = FakeSession(TURN)
    async with full_screen_of(session) as screen:
        await screen.press(*keys.split())
        await screen.show(session, VOTED_AGAINST)
        await screen.until(lambda: "Make your move: the others can vote" in screen.lines[0])
        await screen.show(session, replace(TURN, connection="offline"))
        await screen.until(lambda: "You are offline" in screen.lines[0])


@under_asyncio
async def test_a_question_over_a_dialog_says_how_to_answer():
    session = FakeSession(PROPOSED)
    async with full_screen_of(session) as screen:
        await screen.press("l")
        await screen.until("[Esc, then y]")
        await screen.press("escape", "y")
        assert await screen.heard(session) == [commands.AnswerProposal(True)]


@pytest.mark.parametrize(("keys", "quits"), [("q enter", False), ("ctrl+c", True)])
@under_asyncio
async def test_leaving_goes_back_to_the_start_screen_unless_by_ctrl_c(keys, quits):
    async with full_screen_of(FakeSession(LOBBY)) as screen:
        await screen.press(*keys.split())
        await screen.until(lambda: screen.has_exited)
        assert screen.screen.quits is quits


@pytest.mark.parametrize("keys", ["l", "?", "escape", "e e o"])
@under_asyncio
async def test_nothing_hides_a_new_deal(keys):
    session = FakeSession(GUEST)
    async with full_screen_of(session) as screen:
        await screen.press(*keys.split())
        await screen.show(session, SHUFFLING)
        assert screen.app.screen is screen.screen
        assert "Shuffling" in screen.text


@under_asyncio
async def test_a_deal_loses_neither_a_draft_of_the_rules_nor_a_line_of_chat():
    session = FakeSession(GUEST)
    async with full_screen_of(session) as screen:
        await screen.press("e", "e", "3", "enter", "escape")
        await screen.show(session, CHANGED)
        await screen.until(lambda: "The host has changed the rules" in screen.lines[0])
        for snapshot in (SHUFFLING, GUEST):
            await screen.show(session, snapshot)
        await screen.press("e", "e", "u", "c", "h")
        await screen.show(session, SHUFFLING)
        await screen.press("i", "enter")
        proposal, chat = await screen.heard(session)
        assert len(changes(CLASSIC, proposal.rules)) == 1
        assert chat == commands.Say("hi")


@under_asyncio
async def test_changed_rules_come_before_the_result_and_none_is_left_out_in_silence():
    over = replace(ended(TURN), news=())
    session = FakeSession(over)
    async with full_screen_of(session) as screen:
        changed = {"must_accept": True, "next_rules": CHAOS, "news": CHANGED.news}
        await screen.show(session, replace(over, **changed))
        screen.matches("rules_changed")
        await screen.press("?")
        assert all(line in screen.text for line in changes(CLASSIC, CHAOS)[:15])


@under_asyncio
async def test_the_lobby_shows_every_power_or_says_that_there_is_more():
    session = FakeSession(LOBBY)
    async with full_screen_of(session) as screen:
        for rules, seats in itertools.product(presets().values(), (1, 4, 8)):
            lobby = tuple(SeatInfo(name, name) for name in NAMES[:seats])
            await screen.show(session, replace(LOBBY, lobby=lobby, next_rules=rules))
            text = screen.text
            legend = Narrator(rules, (), None).legend()
            shown = [f"{holder:<3} {labels}" in text for holder, labels in legend]
            is_in_full = "for more" not in text and "Aces are" in text
            assert is_in_full or "for more" in text, text
            assert is_in_full or all(shown) or (seats == 8 and any(shown)), text


@under_asyncio
async def test_rules_that_are_too_long_for_the_lobby_scroll():
    async with full_screen_of(FakeSession(replace(LOBBY, next_rules=CHAOS))) as screen:
        assert "The last one with cards" not in screen.text
        await screen.press(*["pagedown"] * 9)
        assert "The last one with cards" in screen.text


@under_asyncio
async def test_a_full_table_has_no_empty_seat():
    async with full_screen_of(FakeSession(replace(LOBBY, starts_at=3))) as screen:
        assert "Seats: 3 of 3" in screen.text
        assert "an empty seat" not in screen.text


@pytest.mark.parametrize("ascii", [False, True])
@under_asyncio
async def test_a_private_code_is_beside_the_join_line_and_a_long_notice_is_whole(ascii):
    notice = "You have not finished game 1. " + "Go back to it when you can. " * 3 + "Or forget it."
    private = replace(LOBBY, code="owl-fern-dusk", news=(Notice(notice),))
    async with full_screen_of(FakeSession(private), ascii=ascii) as screen:
        assert screen.lines[2].strip().endswith(LOBBY.join_command)
        assert screen.lines[3].split() == ["and", "the", "code", "owl-fern-dusk"]
        assert notice in " ".join(screen.text.split())


@under_asyncio
async def test_the_host_sees_who_has_still_to_accept_a_change_and_what_enter_will_do():
    ann, bo, _ = LOBBY.lobby
    changed = replace(
        CHANGED, hosting=True, must_accept=False, lobby=(ann, replace(bo, ready=False))
    )
    session = FakeSession(LOBBY)
    async with full_screen_of(session) as screen:
        await screen.show(session, changed)
        for words in ("not ready", "Waiting for Bo to be ready", "chaos, changed from classic"):
            assert words in screen.text
        await screen.until("Enter start  b")
        countdown = Waiting("ready", ("Bo",), 0, time.monotonic() + 999)
        await screen.show(session, replace(changed, waiting=countdown, news=()))
        await screen.until("Enter start without them")


@pytest.mark.parametrize(("played", "offer"), [(1, "game 2 of 3"), (3, "a new match")])
@under_asyncio
async def test_the_end_screen_names_the_next_game_of_a_match(played, offer):
    over = replace(ended(TURN), standings=Standings(match=MatchScore(3, played)))
    async with full_screen_of(FakeSession(over)) as screen:
        await screen.until(f"The rest are ready. Press r for {offer},")
        await screen.press("tab")
        await screen.until(f"next is {offer}. A point per player beaten")


@under_asyncio
async def test_a_warning_of_two_lines_leaves_the_names_in_sight():
    async with full_screen_of(FakeSession(replace(WAITING, cut_off=True))) as screen:
        assert "go on without the others" in screen.lines[1]
        assert all(seat.name in "".join(screen.lines[2:4]) for seat in WAITING.seats[1:])


@pytest.mark.parametrize("jumper", [0, 2, None])
@under_asyncio
async def test_a_jump_that_loses_the_race_is_too_late(jumper):
    waiting = replace(WAITING, rules=preset("riot"))
    events = (Played(1, ("KS",), "hand"),)
    events = events if jumper is None else (JumpedIn(jumper), Played(jumper, ("7D",), "hand"))
    session = FakeSession(waiting)
    async with full_screen_of(session) as screen:
        await screen.press("tab")
        await screen.until("nothing to jump in with")
        await screen.show(session, replace(waiting, jumps=(Jump(("7D",)),)))
        await screen.press("tab")
        await screen.show(session, replace(waiting, news=(Happened(events),)))
        assert ("Too late" in screen.text) == (jumper != 0)


@under_asyncio
async def test_composed_text_is_sent_as_it_was_typed():
    composed = "Zoe\u0308 李雷\u3000می\u200cروم 👩\u200d🚀"
    session = FakeSession(LOBBY)
    async with full_screen_of(session) as screen:
        await screen.press("c", *composed, "enter")
        assert await screen.heard(session) == [commands.Say(composed)]


@pytest.mark.parametrize(
    ("keys", "asked"),
    [("u enter", []), ("u y", [commands.GiveUp()]), ("ctrl+c g", [commands.GiveUp()])],
)
@under_asyncio
async def test_giving_up_is_asked_about_first(keys, asked):
    session = FakeSession(replace(TURN, can_give_up=True))
    async with full_screen_of(session) as screen:
        await screen.press(*keys.split())
        assert await screen.heard(session) == asked


@pytest.mark.parametrize("join_command", [None, TURN.join_command])
@under_asyncio
async def test_only_the_choice_that_keeps_the_game_promises_a_resume(join_command):
    async with full_screen_of(FakeSession(replace(TURN, join_command=join_command))) as screen:
        await screen.press("ctrl+c")
        [promise] = [line for line in screen.lines if "Resume" in line]
        assert " k  " in promise


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize(
    ("snapshot", "words"),
    [
        (replace(GUEST, can_host_alone=True), "[m]"),
        (replace(LOBBY, newcomer="W" * 24), "W" * 24),
        (replace(LOBBY, waiting=Waiting("merge", ("Cy",), 0)), "Waiting for Cy"),
    ],
)
@under_asyncio
async def test_the_lobby_says_what_it_asks_or_awaits_and_hides_no_seat(snapshot, words, ascii):
    async with full_screen_of(FakeSession(snapshot), ascii=ascii) as screen:
        assert words in screen.text
        assert "Friends join with" in screen.text
        assert "Seats: 3 of 8" in screen.text


@under_asyncio
async def test_the_throw_for_the_deal_is_asked_for_while_the_deck_is_shuffled():
    session = FakeSession(replace(SHUFFLING, must_throw=True, move_by=time.monotonic() + 999))
    async with full_screen_of(session) as screen:
        assert "[r] rock   [p] paper   [s] scissors" in screen.text
        assert "s left" in screen.text
        await screen.press("p")
        assert await screen.heard(session) == [commands.Throw("paper")]
