"""Typed rules with two likely meanings are refused with both, and with the exact text for each."""

import re
import shlex
import tomllib

import msgspec
import pytest

from shithead_lan import api
from shithead_lan.game.rules.parser import BadRules, resolve, resolve_typed, with_settings
from shithead_lan.game.rules.warnings import warnings
from shithead_lan.store.rules_files import load_rules, preset, presets, saved_folder
from tests.support import data_folder
from tests.support.positions import table

home = data_folder.home

AMBIGUOUS = [
    ("7s=reverse", "7=reverse", "7S=reverse"),
    ("Qs=burn", "Q=wild,burn", "QS=burn"),
    ("3=invisible", "3=wild,invisible", "3=invisible,not_wild"),
    ("Q=reset", "Q=wild,reset", "Q=reset,not_wild"),
    ("A=burn", "A=wild,burn", "A=burn,not_wild"),
    ("4=clone", "4=wild,mirror", "4=mirror,not_wild"),
    ("2=again", "2=wild,again", "2=again,not_wild"),
    ("A=nominate,skip", "A=nominate", "A=skip"),
    ("7=lower", "7=lower --set 9=", "7=lower --set 9=lower"),
    ("X=wild", "jokers=true --set X=wild", "jokers=false --set X=wild"),
    (
        "chance_only_when_stuck=true",
        "chance=true --set chance_only_when_stuck=true",
        "chance_only_when_stuck=false",
    ),
    (
        "decks=1 two_decks_from=5",
        "decks=auto --set two_decks_from=5",
        "decks=1 --set two_decks_from=auto",
    ),
    (
        "not_on_lower=4",
        "4=wild --set not_on_lower=4",
        "fits_on.4=2,3,4 --set not_on_lower=",
    ),
]


def readings(refused):
    return re.findall(r", write (.*?)\.(?: If|$)", str(refused.value))


@pytest.mark.parametrize(("typed", "one", "other"), AMBIGUOUS)
def test_each_reading_is_given_as_options_that_are_accepted(typed, one, other):
    with pytest.raises(BadRules, match="can mean two things") as refused:
        load_rules("classic", typed.split())
    assert readings(refused) == [f"--set {one}", f"--set {other}"]
    meant = [load_rules("classic", shlex.split(text)[1::2]) for text in readings(refused)]
    assert meant[0] != meant[1]


@pytest.mark.parametrize("typed", [typed for typed, _, _ in AMBIGUOUS])
def test_in_a_file_they_are_given_as_lines_unless_it_states_its_version(typed):
    written = {"extends": "classic"} | dict(each.split("=") for each in typed.split())
    with pytest.raises(BadRules) as refused:
        resolve_typed(written, presets())
    assert len(readings(refused)) == 2
    for text in readings(refused):
        resolve_typed(
            {"extends": "classic"} | tomllib.loads(text.replace(" and ", "\n")), presets()
        )
    assert resolve_typed(written | {"version": 1}, presets()) == resolve(written, presets())
    assert api.step(table(..., ...), rules=written)["legal"]


def test_the_typed_command_gets_its_own_spelling():
    with pytest.raises(BadRules, match=r"write set 7=lower 9=\. If"):
        with_settings(preset("classic"), ["7=lower"])


def test_a_file_with_no_magic_card_must_say_what_it_extends():
    with pytest.raises(BadRules) as refused:
        resolve_typed({"8": "skip"}, presets())
    assert readings(refused) == ['extends = "classic"', 'extends = "none"']
    bare = resolve_typed({"8": "skip", "extends": "none"}, presets())
    assert (bare.powers, warnings(bare)) == ({"8": ("skip",)}, [])


@pytest.mark.parametrize(
    "typed",
    ["7S=reverse", "sevens=reverse", "7h=burn", "10=burn fits_on.10=3-9", "2=", "9=lower_or_equal"],
)
def test_what_is_clear_is_accepted(typed):
    assert load_rules("classic", typed.split()) != preset("classic")


def test_not_wild_is_only_a_word_for_the_parser():
    rules = load_rules("classic", ["3=invisible, not magic"])
    assert rules.powers["3"] == ("invisible",)
    assert b"not_wild" not in msgspec.json.encode(rules)
    assert not warnings(rules)
    assert with_settings(rules, ["8=skip"]).powers["3"] == ("invisible",)
    with pytest.raises(BadRules, match="both wild and not_wild"):
        load_rules("classic", ["3=wild,not_wild"])


def test_a_file_in_the_data_folder_keeps_its_meaning(home, tmp_path):
    text = 'extends = "it"\n3 = "invisible"\n7s = "skip"'
    saved_folder().mkdir(parents=True)
    for folder in (saved_folder(), tmp_path):
        (folder / "ours.toml").write_text(text)
    rules = load_rules("ours")
    assert (rules.powers["3"], rules.powers["7S"]) == (("invisible",), ("skip",))
    assert rules.opener == "called"
    assert load_rules(str(saved_folder() / "ours.toml")) == rules
    with pytest.raises(BadRules, match=r'(?s)ours.toml: 3 with invisible.*\n"7s" can mean'):
        load_rules(str(tmp_path / "ours.toml"))
