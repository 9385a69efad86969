"""The start screen: choosing a game, and what it remembers and leads to."""

import pytest

from shithead_lan.store.preferences import Preferences, read_preferences
from shithead_lan.store.profile import remember_name
from shithead_lan.store.rules_files import load_rules, preset
from shithead_lan.store.scores import read_scores
from shithead_lan.ui.tui.screens.start.screen import StartScreen
from shithead_lan.ui.tui.state.choice import Host, Join, OpenTable, PlayBots, Resume, TableSearch
from tests.support.data_folder import SAMPLES, fill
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
