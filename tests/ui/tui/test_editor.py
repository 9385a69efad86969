import random

import pytest

from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.describe import explain
from shithead_lan.game.rules.parser import amend, check_rules, mark_changed
from shithead_lan.game.rules.powers import POWERS, ROWS
from shithead_lan.game.rules.settings import LIST_LABELS, SETTINGS
from shithead_lan.store.rules_files import load_rules, preset
from shithead_lan.store.saved_rules import save_rules, saved_names
from shithead_lan.ui.tui.screens.editor.screen import RulesEditor
from shithead_lan.ui.tui.theme import FELT
from tests.support.random_rules import random_rules
from tests.support.tui import showing, under_asyncio

CLASSIC = preset("classic")
# Makes the 3 a magic card that resets, and goes back to the list of cards.
A_CHANGE = ("3", "enter", "escape")


def editing(rules=CLASSIC, **how):
    return showing(RulesEditor(rules), **how)


def classic(settings):
    rules = CLASSIC
    for setting in settings.split():
        rules = amend(rules, *setting.split("="))
    return mark_changed(rules, CLASSIC)


@pytest.mark.parametrize("how", [{"ascii": True}, {"palette": FELT}])
@under_asyncio
async def test_a_common_game_is_set_up_by_clicking_on_what_the_screen_says(how):
    async with editing(**how) as terminal:
        for words in ("2      magic, so it fits on anything; any card may follow it", "Joker"):
            assert words in terminal.text
        for words in ("7      plain", "7 or lower", "No, only 7s", "Done"):
            await terminal.click(words)
        await terminal.click("8      plain")
        await terminal.click("invisible")
        assert "[x] magic" in terminal.text
        await terminal.click("Done")
        await terminal.click("Jump in to complete")
        wanted = classic("7=lower_or_equal 8=wild,invisible 9= jump_in=true")
        assert terminal.screen.rules == wanted
        assert "8      magic, so it fits on anything; the card beneath it counts" in terminal.text
        assert "4 changes" in terminal.lines[0]
        assert terminal.text.isascii() == ("ascii" in how)
        await terminal.click("u use")
        assert terminal.has_exited


@pytest.mark.parametrize(
    ("keys", "settings"),
    [
        ("x down enter escape", "X=wild,burn jokers=true"),
        ("1 down space", "10="),
        ("q enter up up up up up up up up up up up up up up up enter", "Q=reset"),
        ("7 down down down enter down enter escape", "7=lower_or_equal"),
        ("enter down down down enter enter ctrl+z z", ""),
        ("8 end enter down enter enter escape end up space", "8D=burn jump_in=true"),
        ("tab up up enter 2 enter up enter 7 7 enter left", "not_on_lower=2 stalemate_after=50"),
        ("tab up up up enter 0 enter", ""),
        ("tab " + "down " * 8 + "right", "chance=true chance_only_when_stuck=true"),
        ("shift+tab enter down right space", "3=reset"),
        ("shift+tab down enter down right right space down space x", "fits_on.3=2,3,4,9"),
        ("tab tab up enter right space escape", "followed_by.2=2,4-A"),
    ],
)
@under_asyncio
async def test_keys_give_the_rules_that_set_would(keys, settings):
    async with editing() as terminal:
        await terminal.press(*keys.split())
        assert terminal.screen.rules == classic(settings)


@under_asyncio
async def test_the_matrices_take_clicks_and_a_warning_shows_until_it_is_mended():
    async def click_cell(label, rank):
        y = next(y for y, line in enumerate(terminal.lines) if f" {label} " in line)
        header = next(line for line in terminal.lines if " 10 " in line)
        await terminal.click_at(header.index(f" {rank} ") + 1, y)

    async with editing() as terminal:
        await terminal.click("Advanced")
        await terminal.click("Powers")
        await click_cell("threat", "A")
        await terminal.press("escape")
        assert "! No card parries" in terminal.text
        await terminal.press("enter")
        await click_cell("parries", "10")
        await terminal.press("escape")
        assert "! No card parries" not in terminal.text
        assert terminal.screen.rules == classic("A=threat 10=wild,burn,parry")


@pytest.mark.parametrize("way_in", [[], ["7"], ["tab"], ["shift+tab", "enter"]])
@under_asyncio
async def test_help_and_undo_work_everywhere(way_in, monkeypatch):
    async with editing() as terminal:
        monkeypatch.setattr(terminal.app, "action_stop_job", lambda: pytest.fail("it suspended"))
        await terminal.press(*A_CHANGE, *way_in, "?")
        assert "These rules: classic (changed)" in terminal.text
        await terminal.press("ctrl+z", "escape", "ctrl+z", "ctrl+z")
        assert terminal.screen.rules == CLASSIC


@under_asyncio
async def test_every_power_and_setting_has_a_row_and_every_sentence_can_be_read():
    rules = random_rules(random.Random(5))
    seen = ""
    async with editing(rules, ascii=True) as terminal:
        for keys in ("7", "end", "escape tab", "end", "?", *["space"] * 4):
            await terminal.press(*keys.split())
            seen += terminal.text
    labels = [*(setting.label for setting in SETTINGS.values()), *LIST_LABELS.values()]
    labels += [ROWS[power].effect[:40] for power in POWERS if power != "wild"]
    assert not [words for words in [*labels, *explain(rules)] if words[:60] not in seen]
    assert seen.isascii()


@under_asyncio
async def test_saving_asks_before_it_replaces_and_opening_finds_them():
    save_rules("Ours", preset("pub"))
    async with editing() as terminal:
        await terminal.press(*A_CHANGE, "s", *"ours", "enter")
        assert "There are rules called ours" in terminal.text
        await terminal.press("k")
        assert "--rules ours-2" in terminal.text
        assert not changes(load_rules("ours-2"), classic("3=wild,reset"))
        await terminal.press("s", *"pub", "enter", "o", "enter")
        assert terminal.screen.rules.powers == preset("pub").powers
    assert saved_names() == ["ours", "ours-2", "pub-2"]


@under_asyncio
async def test_a_folder_that_cannot_be_written_is_reported_and_the_draft_kept(home):
    async with editing() as terminal:
        home.write_text("in the way")
        await terminal.press(*A_CHANGE, "s", "a", "enter")
        assert "Cannot write" in terminal.text
        assert terminal.screen.rules == classic("3=wild,reset")


@under_asyncio
async def test_changes_are_not_dropped_without_asking():
    async with editing() as terminal:
        await terminal.press(*A_CHANGE, "escape")
        assert not terminal.has_exited
        await terminal.click("Leave without them")
        assert terminal.has_exited


@under_asyncio
async def test_any_keys_leave_rules_that_a_table_accepts_even_in_a_small_window():
    rng = random.Random(1)
    keys = ["up", "up", "down", "left", "right", "space", "enter", "tab", "x", "7"]
    async with editing(preset("chaos"), size=(50, 12)) as terminal:
        for way_in in ([], ["escape", "tab"], ["escape", "tab", "enter"]):
            await terminal.press(*way_in, *rng.choices(keys, k=15))
            check_rules(terminal.screen.rules)
        assert changes(preset("chaos"), terminal.screen.rules)
