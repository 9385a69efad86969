"""Tips come when a thing first matters, never twice, and only for rules that are new."""

import random

import pytest
from msgspec.structs import replace

from shithead_lan.game.events import Burned
from shithead_lan.game.rules.parser import amend
from shithead_lan.session.model.snapshot import Happened
from shithead_lan.store.preferences import Preferences, read_preferences
from shithead_lan.store.rules_files import preset, presets
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.common.tips import LONGEST_TIP, Tips, tips_for
from shithead_lan.ui.line.plain import PlainFrontend
from tests.support import data_folder
from tests.support.lines import Written
from tests.support.random_rules import random_rules
from tests.support.sample_snapshots import BLIND, PREPARING, WAITING, mine
from tests.support.snapshots import OpenTable

home = data_folder.home


def game(rules, seed=1, **changes):
    """The snapshots of a whole game."""
    table = OpenTable(rules, seed=seed)
    shown = []
    table.show = shown.append
    table.deal()
    while not table.results:
        table.move(table.referee.legal(table.position)[0])
        table.others_move()
    return [replace(snapshot, **changes) for snapshot in shown]


def told(preferences, snapshots):
    tips = Tips(preferences, lambda: None)
    return list(filter(None, map(tips.next, snapshots)))


def test_a_first_game_teaches_each_thing_once():
    preferences = Preferences()
    tips = told(preferences, game("classic"))
    assert len(tips) == len(set(tips))
    assert preferences.tips_seen[:2] == ["swap", "turn=last_loses"]
    assert {"pick up", "burn", "draw", "face up", "blind"} <= set(preferences.tips_seen)
    assert any("magic" in tip for tip in tips[1:])
    assert not set(tips) & set(told(preferences, game("classic", seed=2)))


@pytest.mark.parametrize(
    ("snapshots", "words"),
    [
        ([PREPARING], "Put your best there"),
        ([BLIND], "unseen"),
        ([mine("", "6C", "3C", pile="5C")], "no hand left"),
        ([mine("4C", pile="5C")], "picks up the whole pile"),
        ([mine("4C", rules="pub", pile="7C")], "7: the next card must be the same or lower"),
        ([replace(WAITING, news=(Happened((Burned(1, ("10C",)),)),)), mine("4C")], "burned pile"),
    ],
)
def test_a_tip_comes_with_its_moment(snapshots, words):
    (tip,) = told(Preferences(tips_seen=["turn=last_loses"]), snapshots)
    assert words in tip


def test_at_another_table_only_new_rules_are_explained():
    preferences = Preferences()
    told(preferences, game("classic")[-1:])
    rules = amend(preset("classic"), "8", "skip")
    assert told(preferences, game("classic", hosting=False)) == []
    (tip,) = told(preferences, game(rules, hosting=False))
    assert tip.startswith("Tip on the 8: ")


def test_every_preset_s_tips_fit_two_lines_and_any_rules_have_whole_ones():
    tips = [tip for each in presets().values() for tip in tips_for(each).values()]
    assert max(map(len, tips)) <= LONGEST_TIP
    rng = random.Random(3)
    for _ in range(50):
        assert all(t.endswith(".") and "{" not in t for t in tips_for(random_rules(rng)).values())


def test_the_plain_mode_remembers_its_tips_and_can_turn_them_off(home):
    def first_choice(*typed):
        output = Written()
        frontend = PlainFrontend(output, DisplayOptions(), coaches=True)
        for line in typed:
            frontend.hear(PREPARING, line)
        frontend.show(PREPARING)
        return "".join(output)

    assert "Tip: " not in first_choice("tips off")
    assert not read_preferences(pytest.fail).tips
    assert "Tip: " in first_choice("tips on")
    assert "Tip: " not in first_choice()
