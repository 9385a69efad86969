"""Rules that arrive from a host, and rules in plain words."""

import random

import pytest
from msgspec.structs import replace

from shithead_lan.game.rules.describe import explain, loser_title, power_label, rank_name
from shithead_lan.game.rules.model import POWERS, Rules
from shithead_lan.game.rules.parser import BadRules, amend, check_rules
from shithead_lan.store.rules_files import PRESETS, load_rules, preset
from tests.support.random_rules import random_rules


@pytest.mark.parametrize(
    "change",
    [
        {"name": ""},
        {"name": " padded"},
        {"name": "\x1b[2J"},
        {"name": "n" * 41},
        {"description": "two\nlines"},
        {"description": "d" * 201},
        {"opening": "jack"},
        {"opening": "X"},
        {"opening": "4C"},
        {"not_on_lower": ("T",)},
        {"not_on_lower": ("10", "10")},
        {"stalemate_after": 0},
        {"stalemate_after": 10**5000},
        {"powers": {"9c": ("skip",)}},
        {"powers": {"?1": ("skip",)}},
        {"powers": {"9": ()}},
        {"powers": {"9": ("skip", "skip")}},
        {"powers": {"9C": ("wild",)}},
        {"powers": {"9": ("reset", "invisible")}},
    ],
)
def test_a_host_is_held_to_the_standard_form(change):
    with pytest.raises(BadRules):
        check_rules(replace(preset("classic"), **change))


def test_a_host_may_list_things_in_any_order():
    check_rules(Rules(not_on_lower=("10", "2"), powers={"10": ("burn", "wild"), "2": ("wild",)}))


def test_the_family_game_in_words():
    assert explain(preset("it")) == [
        "2: magic, so it fits on anything; any card may follow it.",
        "6: the next card must be lower; lay only one at a time.",
        "10: magic, so it fits on anything but 6s.",
        "10: burns the pile and you go again.",
        "Aces are low, and are called ones.",
        "The dealer calls ranks from ones up. The first to lay one starts.",
        "The last one with cards is It.",
    ]


@pytest.mark.parametrize(
    "setting",
    "aces=low jokers=true opening=K goal=first_wins voluntary_pick_up=true chance=true "  # noqa: SIM905
    "pick_up_takes_face_up=true not_on_lower=10 skips_stack=false "
    "fours_ignore_invisible=true pass_direction=right stalemate_after=9".split()
    + [f"4={power}" for power in POWERS],
)
def test_every_change_shows_in_the_explanation(setting):
    assert explain(amend(preset("chaos"), *setting.split("="))) != explain(preset("chaos"))


def test_explanations_are_short_sentences():
    for name in PRESETS:
        assert max(map(len, explain(preset(name)))) <= 70
    for seed in range(50):
        lines = explain(random_rules(random.Random(seed), protocol=1))
        assert all(line.endswith(".") and line.isascii() and len(line) < 100 for line in lines)


def test_words_for_the_screen():
    assert len({power_label(power) for power in POWERS}) == len(POWERS)
    assert [rank_name(preset("it"), rank) for rank in ("A", "10", "J")] == ["one", "10", "jack"]
    assert rank_name(preset("classic"), "A") == "ace"
    assert loser_title(load_rules("it", ["chance=true"])) == "It"
    assert loser_title(preset("chaos")) == "the shithead"
