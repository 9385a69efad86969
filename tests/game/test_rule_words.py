"""Rules as players word them, the warnings they earn, and how changes are told."""

import random
import re
import tomllib
from pathlib import Path

import msgspec
import pytest

from shithead_lan.game.cards import RANKS
from shithead_lan.game.rules.compare import changes, newer_than
from shithead_lan.game.rules.describe import explain, how_to_play
from shithead_lan.game.rules.model import LATER_DEFAULTS, Rules
from shithead_lan.game.rules.parser import BadRules, amend, resolve
from shithead_lan.game.rules.powers import POWERS, ROWS, Power
from shithead_lan.game.rules.settings import LIST_LABELS, SETTINGS, TABLE_LABELS
from shithead_lan.game.rules.warnings import warnings
from shithead_lan.game.rules.writer import as_toml
from shithead_lan.store.rules_files import PRESETS, load_rules, preset
from tests.support.random_rules import random_rules


def classic(*settings):
    return load_rules("classic", settings)


def taken_at_its_word(*settings):
    rules = preset("classic")
    for setting in settings:
        rules = amend(rules, *setting.split("="))
    return rules


def refusal(*settings):
    with pytest.raises(BadRules) as refused:
        classic(*settings)
    return str(refused.value)


def test_every_power_and_setting_has_its_row():
    assert Power.__args__ == POWERS
    keys = {"name", "description", "powers", *SETTINGS, *LIST_LABELS, *TABLE_LABELS}
    assert keys == set(Rules.__struct_fields__)
    manual = (Path(__file__).parents[2] / "docs" / "play" / "rules.md").read_text("utf-8")
    assert not [
        word for word in {*POWERS, *PRESETS, *keys} - {"powers"} if f"`{word}`" not in manual
    ]


def test_no_word_is_given_to_two_powers():
    for power, row in ROWS.items():
        for word in (power, row.label, *row.words.split(",")):
            assert amend(Rules(), "4", word).powers["4"] == (power,)


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("4=Magic, transparent", "4=wild,invisible"),
        ("4=trump and clone", "4=wild,mirror"),
        ("8=higher or lower", "8=high_or_low"),
        ("4=glass", "4=invisible"),
        ("4=miss a turn", "4=skip"),
        ("4=clear", "4=burn"),
        ("4=play again", "4=again"),
        ("7=7 or lower", "7=lower_or_equal"),
        ("7=lower than seven", "7=lower"),
        ("4=clears the pile and skips the next player", "4=burn,skip"),
        ("Jack of hearts=reverses direction", "JH=reverse"),
        ("pick_up_anytime=yes", "voluntary_pick_up=true"),
        ("jumping in=on", "jump_in=true"),
        ("opener=dealer's left", "opener=dealers_left"),
        ("fits_on.seven=7 to ace", "fits_on.7=7,8,9,10,J,Q,K,A"),
        ("opening_suits=♣,diamond,Hearts,s", "opening_suits=C,D,H,S"),
    ],
)
def test_players_own_words(typed, standard):
    assert taken_at_its_word(typed) == taken_at_its_word(standard) != classic()


@pytest.mark.parametrize(
    ("typed", "said", "unsaid"),
    [
        ("4=revrse", ['mean "reverse"', "pass_hands"], ""),
        ("4=transparant", ['mean "invisible"', "pass_hands"], ""),
        ("4=dance", ["wild, reset", "any_rank"], "Did you mean"),
        ("8=7 or lower", ["is not a power"], ""),
        ("4=block", ["two things", "skip", "parry"], ""),
        ("4=pass", ["two things", "skip", "pass_hands"], ""),
        ("gravity=true", ["jump_in"], "Did you mean"),
        ("opening=lowest", ["first rank called", "opener"], "joker"),
        ("burn=10", ["is a power", "Name the rank first"], ""),
        ("hand_size=8", ["from 1 to 7"], ""),
        ("fits_on.7=A-7", ["runs downwards"], ""),
        ("fits_on=7", ["fits_on.7=7-A"], ""),
        ("opening_suits=C,C,H,S", ["each suit once"], ""),
    ],
)
def test_a_guess_is_offered_only_when_near_and_never_in_place_of_the_list(typed, said, unsaid):
    message = refusal(typed)
    assert all(words in message for words in said)
    assert not unsaid or unsaid not in message


def test_a_preset_may_have_its_accents():
    assert load_rules("Vändtia") == preset("vandtia")


def test_rules_with_no_way_to_end_are_refused():
    trap = [each for rank in RANKS for each in (f"{rank}=again", f"followed_by.{rank}=nothing")]
    taken_at_its_word(*trap[:-1])
    assert "no way to end" in refusal(*trap)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ([f"fits_on.{rank}=2" for rank in "3456789"], "must_beat = true"),
        (["X=wild"], "jokers = true"),
        (["chance_only_when_stuck=true"], "chance = true"),
        (["A=threat"], "No card parries"),
        (["A=parry"], "nothing to parry"),
        (["A=nominate,skip"], "never"),
        (["not_on_lower=4"], "4s are not magic"),
        (["throw_in=true", "stock=dealt"], 'stock = "rest"'),
    ],
)
def test_a_warning_has_a_fix_that_ends_it(settings, words):
    rules = taken_at_its_word(*settings)
    (warning,) = warnings(rules)
    assert words in warning
    fix = re.search(r"Write (.* = .*)\.$", warning)
    if fix:
        assert not warnings(amend(rules, *tomllib.loads(fix[1]).popitem()))


def test_presets_and_deliberate_rules_earn_no_warning():
    for rules in (
        *map(preset, PRESETS),
        classic("Q=reset,not_wild"),
        classic("10=burn", "fits_on.10=3-9"),
    ):
        assert not warnings(rules)


def test_only_one_goal_is_stated():
    rules = load_rules("chaos", ["goal=first_wins"])
    words = " ".join([*how_to_play(rules), *explain(rules)])
    assert "wins" in words
    assert "last one" not in words


@pytest.mark.parametrize("key", SETTINGS)
def test_every_setting_is_explained_and_its_change_is_told(key):
    before = load_rules("chaos", ["chance=true", "pick_up_takes_face_up=true"])
    value = [each for each in SETTINGS[key].values() if each != getattr(before, key)][-1]
    after = amend(before, key, value)
    assert explain(after) != explain(before)
    (line,) = changes(before, after)
    assert SETTINGS[key].shown(value) in line
    assert newer_than(after, 1) == ([key] if key in LATER_DEFAULTS else [])


def test_changes_in_words():
    assert changes(classic(), classic("9=", "7C=skip", "fits_on.7=7-A", "jump_in=true")) == [
        "7 of clubs: skips (was no power)",
        "9: no power (was go lower)",
        "7 fits only on: 7-A (was usual)",
        "Jump in to complete a four: yes (was no)",
    ]


def test_the_first_presets_need_nothing_new():
    for name in ("classic", "it", "chaos", "pub", "basic"):
        rules = load_rules(name, ["decks=auto", "opener=Called", "hand_size=3", "fits_on.7="])
        assert not LATER_DEFAULTS.keys() & msgspec.to_builtins(rules).keys()
        assert not newer_than(rules, 1)
    riot = ["threat", "parry", "hand_with_face_up", "jump_in", "throw_in"]
    assert newer_than(preset("riot"), 1) == riot
    assert newer_than(preset("riot"), 2) == []
    newest = load_rules("it", ["8=higher or lower", "must_beat=true"])
    assert newer_than(newest, 2) == ["high_or_low", "opener", "must_beat"]
    assert newer_than(newest, 3) == []


def test_written_rules_are_read_back_unchanged():
    for seed in range(100):
        rules = amend(random_rules(random.Random(seed)), "name", 'Zoë\'s "#1" \\ 🂡')
        assert resolve(tomllib.loads(as_toml(rules)), {}) == rules
