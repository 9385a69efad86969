import random
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import BadRules, check_rules
from shithead_lan.store.rules_files import FILE_BYTES, PRESETS, load_rules, preset

SAMPLE = Path(__file__).parent.parent / "samples" / "rules-v1.toml"
TEXT = SAMPLE.read_text("utf-8")
TWO_AND_TEN = {"2": ("wild", "reset"), "10": ("wild", "burn")}
THURSDAY = Rules(
    name="Thursday night",
    description="Classic, with more to remember.",
    aces="low",
    jokers=True,
    opening="3",
    goal="first_wins",
    voluntary_pick_up=True,
    pick_up_takes_face_up=True,
    chance=True,
    not_on_lower=("10",),
    skips_stack=False,
    fours_ignore_invisible=True,
    pass_direction="right",
    stalemate_after=80,
    powers=TWO_AND_TEN
    | {
        "7": ("lower_or_equal",),
        "9C": ("pass_hands",),
        "J": ("force_pick_up",),
        "X": ("wild", "mirror"),
    },
)


@pytest.fixture
def load(tmp_path):
    def load(content, *settings):
        path = tmp_path / "ours.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rules(str(path), settings)

    return load


def test_the_sample_of_version_1():
    assert load_rules(str(SAMPLE)) == THURSDAY


@pytest.mark.parametrize(
    ("name", "powers", "settings"),
    [
        ("classic", {"9": "lower"}, {}),
        (
            "it",
            {"6": "lower single"},
            {"aces": "low", "opening": "A", "opener": "race", "not_on_lower": ("10",)},
        ),
        (
            "chaos",
            {"3": "wild mirror reverse", "5": "wild invisible", "7": "lower_or_equal", "8": "skip"}
            | {"9": "reverse", "9C": "pass_hands", "J": "force_pick_up", "A": "nominate"},
            {"pass_direction": "alternate"},
        ),
        (
            "pub",
            {"3": "wild invisible", "7": "lower_or_equal", "8": "skip"},
            {"opening": "4", "voluntary_pick_up": True},
        ),
        ("basic", {}, {"opening": "3", "voluntary_pick_up": True, "pick_up_takes_face_up": True}),
    ],
)
def test_the_presets(name, powers, settings):
    rules = load_rules(name.upper())
    powers = TWO_AND_TEN | {holder: tuple(has.split()) for holder, has in powers.items()}
    assert rules == preset(name) == Rules(name, rules.description, powers=powers, **settings)
    assert name in PRESETS
    check_rules(rules)


def test_passing_alternates_between_games():
    ways = [preset("chaos").for_game(number).pass_direction for number in (1, 2, 3)]
    assert ways == ["left", "right", "left"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_however_an_editor_saves_it(load, encoding, newline):
    saved = TEXT.replace("Thursday night", "Zoë's").replace("\n", newline).encode(encoding)
    assert load(saved) == msgspec.structs.replace(THURSDAY, name="Zoë's")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("version = 1\n", ""),
        ("_", "-"),
        ("= true", "= True"),
        ("= false", "= FALSE # not here"),
        ("= true", '= "yes"'),
        ("[powers]", "[Powers]"),
        ("[powers]", ""),
        ('"classic"', '"Classic"'),
        ('"classic"', '"ｃｌａｓｓｉｃ"'),
        ('aces = "low"', 'ACES = " Low "'),
        ('"force_pick_up"', '"Force pick up"'),
        ("J =", "jack ="),
        ("J =", "Jacks ="),
        ("X =", "joker ="),
        ("7 =", "seven ="),
        ("9C =", '"9♣" ='),
        ("9C =", "9c ="),
        ('"3"', "3"),
        ('["10"]', "10"),
        ('["10"]', '["t", "ten"]'),
        ('["pass_hands"]', '"pass_hands"'),
        ('["wild", "mirror"]', '"mirror, wild"'),
        ("9 = []", '9 = ""'),
        ("= 80", '= "80"'),
        (" = ", "\xa0=\xa0"),
    ],
)
def test_however_a_person_types_it(load, clean, typed):
    assert clean in TEXT
    assert load(TEXT.replace(clean, typed)) == THURSDAY


def test_aces_and_jokers_are_ranks_among_the_powers(load):
    assert load('jokers = true\n[powers]\naces = "skip"\njokers = ["wild"]').powers == {
        "A": ("skip",),
        "X": ("wild",),
    }


def test_low_aces_can_be_called_ones():
    assert load_rules("it", ["ones=skip"]).powers["A"] == ("skip",)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("jokres = true", ['"jokres"', 'mean "jokers"']),
        ('extends = "clasic"', ['"clasic"', 'mean "classic"']),
        ('[powers]\n7 = "revrse"', ['"revrse"', 'mean "reverse"']),
        ('[powers]\njak = "skip"', ['"jak"', 'mean "jack"']),
        ('[powers]\n11 = "skip"', ['"11"', 'mean "J"']),
        ("opening = 1", ["1 in opening", 'mean "A"']),
        ('opening = "4C"', ['"4C"', 'mean "4"']),
        ('opening = "joker"', ["called last"]),
        ('aces = "hihg"', ['"hihg"', 'mean "high"']),
        ("chance = 7", ["chance", "true or false"]),
        ("[powers]\nchance = true", ["above [powers]"]),
        ("[powers]\njokers = true", ["above [powers]"]),
        ('[powers]\naces = "low"', ["above [powers]"]),
        ("powers = 7", ["powers must list"]),
        ('7 = ["lower", "lower_or_equal"]', ["7 cannot be both lower and lower_or_equal"]),
        ('7 = ["reset", "lower"]', ["both reset and lower"]),
        ('7 = ["reset", "invisible"]', ["both reset and invisible"]),
        ('7 = ["lower", "mirror"]', ["both lower and mirror"]),
        ('9C = "wild"', ["9C is one card", "wild"]),
        ('J = "skip"\njack = "burn"', ["J is given powers twice"]),
        ("chance = true\nCHANCE = false", ["chance is set twice"]),
        ("stalemate_after = 0", ["1 to 1000"]),
        ("stalemate_after = -5", ["1 to 1000"]),
        ("stalemate_after = 1001", ["1 to 1000"]),
        ("stalemate_after = true", ["1 to 1000"]),
        ("stalemate_after = nan", ["1 to 1000"]),
        ("version = 2\nnovelty = 1", ["version is 2", "upgrade"]),
        (f'name = "{"n" * 41}"', ["40 characters"]),
        ("name = 1979-05-27", ["text in quotes"]),
        ("\n7 = reverse", ["line 2", "quotes"]),
        ('"\\u001b[2J" = 1', ['" [2J"']),
        ("```toml\nchance = true\n```", ["Line 1 is a Markdown fence"]),
        ("# nothing", ["no rules in it"]),
        (b"\x81\x8d\x90\xff\xfe", ["not a text file"]),
        pytest.param("#\n" * FILE_BYTES, ["64 KiB"], id="big"),
        pytest.param("a." * 20_000 + "a = 1", ["Line 1 is over"], id="dotted"),
        pytest.param("7 = " + "[\n" * 20_000, ["nested too deeply"], id="deep"),
    ],
)
def test_a_mistake_is_named_with_its_file(load, content, words):
    with pytest.raises(BadRules) as refused:
        load(content)
    assert all(word in str(refused.value) for word in ["ours.toml", *words])


@pytest.mark.parametrize(
    ("name", "words"),
    [("choas", 'mean "chaos"'), ("zzz.toml", "classic, it"), (".", "Cannot read")],
)
def test_what_is_neither_a_preset_nor_a_file(name, words):
    with pytest.raises(BadRules, match=words):
        load_rules(name)


def test_a_damaged_file_is_read_or_refused_and_never_crashes(load):
    rng = random.Random(1)
    pieces = [*"[]{}=.,\"'\n-9♣\x00²", "true", "1e999", "powers", "[[powers]]", "\\u0000"]
    read = []
    for _ in range(300):
        at = rng.randrange(len(TEXT))
        with suppress(BadRules):
            read.append(load(TEXT[:at] + rng.choice(pieces) + TEXT[at + rng.randrange(3) :]))
    assert 0 < len(read) < 300
    for rules in read:
        check_rules(rules)


def test_settings_apply_in_turn():
    settings = ["7=skip", "7=Reverse,wild", "9=", "powers.J=skip", "not-on-lower=2,10", "chance=on"]
    rules = load_rules("classic", settings)
    assert rules.powers == TWO_AND_TEN | {"7": ("wild", "reverse"), "J": ("skip",)}
    assert (rules.not_on_lower, rules.chance) == (("2", "10"), True)


@pytest.mark.parametrize("setting", ["chance", "chance=", "=", "chanse=true", "extends=it", "7=x"])
def test_a_bad_setting_is_quoted(setting):
    with pytest.raises(BadRules, match=f'--set "{setting}"'):
        load_rules("classic", [setting])


def test_changed_rules_do_not_pass_for_the_preset(load):
    for rules in (load_rules("pub", ["8="]), load('extends = "pub"\n8 = []')):
        assert (rules.name, rules.description) == ("pub (changed)", "Based on pub, with changes.")
    assert load('extends = "pub"\n8 = []', "7=").name == "pub (changed)"
    assert load_rules("pub", ["8=", "name=Ours"]).name == "Ours"
    assert load_rules("pub", ["8=skip"]) == load('extends = "pub"') == preset("pub")
    check_rules(load(f'name = "{"n" * 40}"\nextends = "none"', "chance=true"))


def test_a_tilde_is_the_home_folder_where_no_shell_has_expanded_it(monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(SAMPLE.parent))
    assert load_rules(f"~/{SAMPLE.name}") == THURSDAY
    with pytest.raises(BadRules, match="neither a preset nor a file"):
        load_rules("~nobody-at-all/rules.toml")
