import shutil

import pytest
from msgspec.structs import replace

from shithead_lan.game.rules.parser import BadRules
from shithead_lan.store.rules_files import load_rules, preset
from shithead_lan.store.saved_rules import (
    last_rules,
    remember_rules,
    save_rules,
    saved_names,
    saved_rules,
)
from tests.support import data_folder

home = data_folder.home
pytestmark = pytest.mark.usefixtures("home")
RIOT = preset("riot")
PUB = preset("pub")


@pytest.mark.parametrize(
    "typed", ["Zoë's night", "ZOË'S  NIGHT", "zoë-s-night", "Zoe\u0308's night"]
)
def test_a_name_is_found_however_it_is_typed(typed):
    saved = save_rules("Zoë's night", RIOT)
    assert load_rules(typed) == saved == replace(RIOT, name="Zoë's night")


@pytest.mark.parametrize("name", ["é", "Ã©", "李雷", "Пятница", "🂡 night", "ß", "a’b", "ÿþ"])
def test_no_name_makes_a_saved_file_pass_for_another_encoding(name):
    save_rules(name, RIOT)
    assert load_rules(name).name == name


def test_a_taken_name_loses_nothing_unless_asked_to():
    names = [save_rules("Ours", rules).name for rules in (RIOT, PUB, PUB, RIOT)]
    assert names == ["Ours", "Ours 2", "Ours 2", "Ours"]
    save_rules("ours", PUB, replace=True)
    assert (saved_names(), load_rules("ours").powers) == (["ours", "ours-2"], PUB.powers)


def test_changing_saved_rules_keeps_their_description():
    save_rules("Ours", RIOT)
    save_rules("Ours", load_rules("ours", ["8="]), replace=True)
    assert load_rules("ours").description == RIOT.description


def test_no_saved_rules_pass_for_a_preset():
    assert save_rules("", PUB) == PUB
    assert save_rules("pub", RIOT).name == "pub 2"
    with pytest.raises(BadRules, match="name of a preset"):
        save_rules("pub", RIOT, replace=True)


@pytest.mark.parametrize(("name", "file"), [("../../x", "x"), ("C:\\y", "c-y"), ("NUL", "nul_")])
def test_a_hosts_name_for_its_rules_stays_in_the_folder(home, name, file):
    save_rules("", replace(RIOT, name=name))
    assert [*home.parent.rglob("*.toml")] == [home / "rules" / f"{file}.toml"]
    assert load_rules(name).name == name


def test_a_name_needs_a_letter():
    with pytest.raises(BadRules, match="no letter or digit"):
        save_rules("?!", RIOT)


def test_a_preset_beats_a_file_and_a_file_beats_saved_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_rules("ours", RIOT)
    for name in ("ours", "palace", "pub"):
        (tmp_path / name).write_text('name = "a file"\nextends = "none"')
    found = [load_rules(name).name for name in ("ours", "palace", "./palace", "pub")]
    assert found == ["a file", "palace", "a file", "pub"]


def test_a_damaged_set_is_reported_and_left_alone(home):
    save_rules("good", RIOT)
    (home / "rules" / "bad.toml").write_text("7 = ")
    problems = []
    assert list(saved_rules(problems.append)) == ["good"]
    assert "bad.toml" in problems[0]
    assert save_rules("bad", RIOT).name == "bad 2"


def test_the_last_choice_is_remembered_even_unsaved():
    assert last_rules() == preset("classic")
    chosen = load_rules("riot", ["fits_on.7=7-A"])
    remember_rules(chosen)
    assert last_rules() == chosen


def test_the_sample_of_saved_rules(home):
    (home / "rules").mkdir(parents=True)
    shutil.copy(data_folder.SAMPLES / "saved-rules-v1.toml", home / "rules" / "sample.toml")
    settings = ["name=Sample", "description=", "fits_on.7=7-A", "followed_by.9=nothing", "stock=9"]
    assert load_rules("sample") == load_rules("riot", settings)
