"""The last position, and the end screen after it."""

import asyncio
import re

import pytest
from msgspec.structs import replace

from shithead_lan.game.moves import Blind
from shithead_lan.session.model.snapshot import Said
from shithead_lan.session.model.standings import Highlight, PlayerStanding, Standings
from shithead_lan.ui.tui.theme import FELT
from tests.support.felt import Film, after_games, before_and_after
from tests.support.sample_snapshots import WAITING, ended, moved, with_seat_info
from tests.support.snapshots import NAMES, FakeSession, seat, snapshot_at
from tests.support.tui import full_screen_of, under_asyncio

LOSER = seat("4H", "", "JS 8D")
BEFORE, LAST = before_and_after(LOSER, seat("", "", "KC"), moves=[Blind(0)], pile="5C", turn=1)
OVER = replace(after_games(LAST, (1, 0), cards_left=(LOSER, seat())), news=())
HIGHLIGHTS = tuple(Highlight(kind, 1, 3, 17) for kind in ("comeback", "biggest_burn", "blind_run"))
MATCH = 2
CROWN = "█▄ ▄█▄ ▄█"


def table(seats, names=NAMES):
    return snapshot_at(*[seat("4C")] * seats, names=names)


def test_the_losers_blind_cards_turn_one_by_one_and_stay_until_a_key():
    film = Film(BEFORE, LAST, OVER)
    seen = [("J♠" in text, "8♦" in text) for text in film.frames(8, 0.1)]
    assert [*dict.fromkeys(seen)] == [(False, False), (True, False), (True, True)]
    film.wait(600)
    assert "You still had 4♥ in hand and J♠ 8♦ face down." in film.text
    assert "Press any key" in film.text
    film.state.move_on()
    assert not film.state.lingers


def test_a_key_that_comes_early_only_finishes_the_turning():
    film = Film(BEFORE, LAST, OVER)
    film.wait(2)
    film.state.move_on()
    assert "Press any key" in film.text


def test_the_last_position_gives_way_to_the_next_game_and_waits_for_no_bot():
    film = Film(BEFORE, LAST, OVER, replace(BEFORE, game=2))
    film.wait(20)
    assert not film.state.lingers
    film = Film(BEFORE, LAST, replace(OVER, autopilot=True))
    film.wait(2)
    assert film.state.lingers
    assert film.wait(20)
    assert not film.state.lingers


def end_screen(snapshot, **how):
    async def look():
        async with full_screen_of(FakeSession(snapshot), **how) as screen:
            return screen.text

    return asyncio.run(look())


def test_the_crown_is_for_the_champion_and_never_for_the_loser():
    assert CROWN not in end_screen(after_games(table(3), (1, 2, 0), match=MATCH), palette=FELT)
    text = end_screen(after_games(table(3), (1, 2, 0), (1, 0, 2), match=MATCH, previous_it=0))
    assert CROWN in text.partition("Champion! Bo wins the match")[0]
    assert "The title passes from you to Cy." in text
    assert re.search(r"3rd Cy \[shithead\]", text)
    assert re.search(r"1st Bo +4 +2 +0 +won 2 in a row", text)


def test_an_unconfirmed_result_makes_nobody_it():
    text = end_screen(after_games(table(2), (0, 1), result={"it": None}, confirmed=False))
    assert "This result is unconfirmed." in text
    assert "[shithead]" not in text


@pytest.mark.parametrize("seats", [2, 5, 8])
def test_everything_that_matters_fits_at_80_by_24_in_ascii(seats):
    order = [*range(seats)]
    last = seats - 1
    snapshot = after_games(
        table(seats), order, order, match=MATCH, result={"departed": (last,)},
        disconnected=(last,), last_to_play=0, highlights=HIGHLIGHTS,
    )  # fmt: skip
    text = end_screen(replace(snapshot, news=(Said("Bo", "gg"),)), ascii=True)
    assert text.isascii()
    for wanted in ("Champion!", "only lost the", "cut off", "fair deal", "<Bo> gg", "burn"):
        assert wanted in text
    assert all(len(re.findall(rf"\d.. {name}\b", text)) == 2 for name in NAMES[1:seats])


@pytest.mark.parametrize("size", [(1, 1), (5, 40), (40, 10), (69, 22), (200, 60)])
def test_it_keeps_to_a_window_of_any_size(size):
    snapshot = after_games(table(8), range(8), range(8), match=MATCH, highlights=HIGHLIGHTS)
    lines = end_screen(snapshot, size=size).split("\n")[:-1]
    assert len(lines) == size[1]
    assert max(map(len, lines)) <= size[0]


def test_long_standings_keep_my_line_and_count_the_rest():
    players = [PlayerStanding(f"P{n}", f"p{n}", place=n) for n in range(11)]
    standings = Standings((*players, PlayerStanding("Ann", "id0", place=11)), games=9)
    text = end_screen(replace(after_games(table(2), (0, 1)), standings=standings))
    assert "12th You" in text
    assert "and 4 more" in text


@pytest.mark.parametrize("audit", ["clean", "incomplete", "failed"])
def test_the_audit_is_one_mark_unless_it_failed(audit):
    findings = ("Bo forged a card.",) if audit == "failed" else ()
    text = end_screen(after_games(table(2), (0, 1), result={"audit": audit, "findings": findings}))
    assert ("√ fair deal" in text) == (audit == "clean")
    assert ("audit" in text.lower()) == ("Bo forged a card." in text) == (audit == "failed")


@under_asyncio
async def test_once_only_bots_are_left_enter_skips_to_the_result():
    bots = with_seat_info(with_seat_info(WAITING, 1, bot="greedy"), 2, bot="greedy")
    out = replace(bots, view=replace(bots.view, out=(0,)))
    session = FakeSession(moved(out, 1))
    async with full_screen_of(session, pace=1000) as screen:
        assert screen.lines[-1].startswith(" Enter skip to the result")
        await screen.press("enter")
        for snapshot in (moved(out, 2), moved(out, 1), ended(out)):
            await screen.show(session, snapshot)
        assert "Cy is the shithead!" in screen.text
        assert await screen.heard(session) == []
