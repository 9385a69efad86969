"""The start screen: choosing a game, and what it remembers and leads to."""

import re
import time
from datetime import date, datetime
from unittest import mock

import pytest
from msgspec.structs import replace

from shithead_lan.store.known_tables import known_tables, remember_table
from shithead_lan.store.preferences import Preferences, read_preferences, save_preferences
from shithead_lan.store.profile import remember_name
from shithead_lan.store.rules_files import load_rules, preset
from shithead_lan.store.scores import read_scores
from shithead_lan.table.lobby.seating import first_lobby
from shithead_lan.ui.common.wording.known_table_text import last_played
from shithead_lan.ui.tui.screens.start.screen import StartScreen
from shithead_lan.ui.tui.state.choice import (
    Host,
    Join,
    OpenAgain,
    OpenTable,
    PlayBots,
    Resume,
    TableSearch,
)
from tests.support.data_folder import SAMPLES, fill
from tests.support.results import SETTINGS, key, line
from tests.support.tui import showing, under_asyncio

CLASSIC = preset("classic")
TABLES = (
    OpenTable("b", "Bo's table", "classic · Bo and Cy", "10.0.0.2", False),
    OpenTable("d", "[b]den", "private · classic · 2 players", "10.0.0.3", True),
)


def start_screen(*news, tables=TABLES):
    remember_name("Ann", print)
    screen = StartScreen(news)
    screen.found(TableSearch("Tables on the network of 10.0.0.1", tables))
    return screen


@pytest.mark.parametrize(
    ("keys", "choice"),
    [
        ("enter enter", PlayBots("Ann", ("greedy", "greedy"), CLASSIC)),
        ("p left down right down right enter", PlayBots("Ann", ("steady",), preset("it"))),
        ("n Z o ë enter h right enter", Host("Zoë", True, CLASSIC)),
        ("e 3 h enter", Host("Ann", False, preset("chaos"))),
        ("down down enter", Join("Ann", "10.0.0.2")),
        ("down down down w o w l enter", Join("Ann", "10.0.0.3", "owl", watch=True)),
        ("a p c : 9 enter enter", Join("Ann", "pc:9")),
        ("p escape escape", None),
    ],
)
@under_asyncio
async def test_choosing(keys, choice):
    async with showing(start_screen()) as screen:
        await screen.press(*keys.split())
        assert screen.has_exited
        assert screen.screen.choice == choice


@under_asyncio
async def test_an_unfinished_game_comes_first(home):
    fill(home)
    async with showing(start_screen("That code is wrong.")) as screen:
        screen.matches("start")
        await screen.press("enter")
        assert screen.screen.choice == Resume()


@under_asyncio
async def test_the_pointer_stays_on_its_table_while_the_list_changes():
    async with showing(start_screen()) as screen:
        await screen.press("down", "down")
        more = [OpenTable(str(n), f"table {n}", "it", f"10.0.0.{n}", False) for n in range(10, 40)]
        screen.screen.found(TableSearch("here", (*more, *TABLES)))
        await screen.until("table 39")
        await screen.press("enter")
        assert screen.screen.choice == Join("Ann", "10.0.0.2")


@under_asyncio
async def test_an_empty_list_points_to_doctor():
    async with showing(start_screen(tables=())) as screen:
        assert "shithead-lan doctor" in screen.text


@under_asyncio
async def test_the_next_run_has_the_same_opponents_edited_rules_and_speed():
    async with showing(start_screen()) as screen:
        await screen.press("o", "right", "down", "right", "escape")
        await screen.press("e", "e", "3", "enter", "escape", "s", *"ours", "enter", "u")
        await screen.press("p", "right", "down", "right", "enter")
        first = screen.screen.choice
    assert first == PlayBots("Ann", ("steady",) * 3, load_rules("ours"))
    assert first.rules.powers != CLASSIC.powers
    async with showing(start_screen()) as screen:
        await screen.press("enter", "enter")
        assert screen.screen.choice == first
    assert read_preferences(print) == Preferences(2, 3, "steady", 0.35, False)


def test_version_1_preferences_open(home):
    home.mkdir()
    (home / "preferences.json").write_bytes((SAMPLES / "preferences-v1.json").read_bytes())
    assert read_preferences(print) == Preferences(2, 4, "expert", 0.35, False)


def test_version_2_preferences_open(home):
    home.mkdir()
    (home / "preferences.json").write_bytes((SAMPLES / "preferences-v2.json").read_bytes())
    wins = {"greedy": 3, "steady": 1}
    assert read_preferences(print) == Preferences(
        2, 1, "steady", 1.0, True, False, ["swap", "burn"], wins
    )


@pytest.mark.parametrize(
    ("stored", "told"),
    [('{"version":1,"pace":-1}', "is damaged"), ('{"version":3}', "later version")],
)
@under_asyncio
async def test_preferences_that_cannot_be_read_are_reported_and_kept(home, stored, told):
    home.mkdir()
    (home / "preferences.json").write_text(stored)
    async with showing(start_screen(), size=(80, 30)) as screen:
        assert told in " ".join(screen.text.split())
        await screen.press("p", "right", "enter")
        assert len(screen.screen.choice.bots) == 3
    assert (home / "preferences.json").read_text() == stored


@under_asyncio
async def test_the_scores_and_a_past_game_open_and_lead_back(home):
    fill(home)
    record = (home / "records" / "game.jsonl").read_bytes()
    for result in read_scores(print).results():
        (home / "records" / f"20250101-000000-{result.id[:12]}.jsonl").write_bytes(record)
    async with showing(start_screen()) as screen:
        await screen.press("s")
        assert "With friends" in screen.text
        await screen.press("escape", "g", "enter")
        await screen.until("move 0 of")
        await screen.press("escape")
        for path in (home / "records").iterdir():
            path.write_bytes(record[:-200])
        await screen.press("enter")
        await screen.until("This game cannot be shown")
        await screen.press("escape", "escape")
        assert "Play against bots" in screen.text


def remember(name, number, days_ago=7, code=None):
    """A table at which Ann, Bo and Cy played one game, which Bo lost."""
    table = f"{number:032x}"
    settings = replace(SETTINGS, name=name, rules=preset("pub"))
    lobby = first_lobby(table, key("Ann"), settings, match_length=3)
    with mock.patch("time.time", return_value=time.time() - days_ago * 24 * 60 * 60):
        remember_table(lobby, code)
    read_scores(print).add(line(1, "Ann Cy Bo", table=table, id=f"game{number}"))
    return table


@pytest.mark.parametrize("ascii", [False, True])
@under_asyncio
async def test_a_known_table_comes_first_with_who_when_and_the_rules_and_one_key_opens_it(ascii):
    table = remember("[b]The den", 1, days_ago=1)
    async with showing(start_screen(), ascii=ascii) as screen:
        text = screen.text.replace("|", "·")
        assert screen.text.isascii() == ascii
        assert re.search(r"1 Open \[b\]The den +yesterday · pub rules · match of 3", text)
        assert "Bo is the shithead · Ann, Cy and Bo" in text
        assert text.index("The den") < text.index("Play against bots") < text.index("Bo's table")
        await screen.press("t")
        assert "The season at" in screen.text
        await screen.press("escape", "1")
        assert screen.screen.choice == OpenAgain("Ann", *known_tables(print))
        assert screen.screen.choice.table.id == table


@under_asyncio
async def test_the_same_key_joins_a_known_table_that_a_member_has_opened_with_its_code():
    table = remember("The den", 1, code="owl-fern-1")
    async with showing(start_screen()) as screen:
        opened = OpenTable(table, "The den", "private", "10.0.0.9", True)
        screen.screen.found(TableSearch("here", (*TABLES, opened)))
        await screen.until("1 Join The den")
        assert screen.text.count("The den") == 1
        await screen.press("1")
        assert screen.screen.choice == Join("Ann", "10.0.0.9", "owl-fern-1")


@under_asyncio
async def test_older_known_tables_are_one_key_away_and_one_can_be_forgotten():
    for number in range(1, 6):
        remember(f"Table {number}", number, days_ago=number * 30)
    async with showing(start_screen()) as screen:
        assert "Table 3" in screen.text
        assert "Table 4" not in screen.text
        assert "Host a table" in screen.text
        await screen.press("x", "y", "m", "4")
        assert screen.screen.choice.table.name == "Table 5"
    assert [table.name for table in known_tables(print)] == [f"Table {n}" for n in range(2, 6)]


@pytest.mark.parametrize(
    ("day", "words"),
    [(17, "today"), (16, "yesterday"), (10, "last Thursday"), (9, "9 Dec 2026")],
)
def test_when_a_table_was_last_played_at(day, words):
    table = mock.Mock(time=datetime(2026, 12, day, 23, 30).timestamp())
    assert last_played(table, date(2026, 12, 17)) == words


@under_asyncio
async def test_the_four_levels_are_offered_and_the_next_is_suggested_after_three_wins():
    save_preferences(Preferences(wins_in_a_row={"greedy": 3}))
    async with showing(start_screen()) as screen:
        assert "2 greedy bots · time to try steady" in screen.text
        await screen.press("p", "down")
        assert "You have beaten greedy 3 times in a row. Try steady." in screen.text
        for level in ("steady", "expert", "master", "greedy"):
            await screen.press("right")
            assert f"◄ {level} ►" in screen.text


@under_asyncio
async def test_tips_can_be_turned_off_and_start_afresh_when_turned_on():
    save_preferences(Preferences(tips_seen=["swap"]))
    async with showing(start_screen()) as screen:
        await screen.press("o", "up", "right")
        assert read_preferences(print) == Preferences(tips=False, tips_seen=["swap"])
        await screen.press("left")
        assert read_preferences(print) == Preferences()
