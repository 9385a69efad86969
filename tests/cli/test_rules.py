import json

import pytest

from shithead_lan.store.rules_files import PRESETS
from tests.support import cli

home = cli.home
run = cli.run


def test_it_lists_the_presets(run):
    assert (
        tuple(line.split()[0] for line in run("rules").out.splitlines()[: len(PRESETS)]) == PRESETS
    )
    assert (
        tuple(json.loads(line)["name"] for line in run("rules", "--json").out.splitlines())
        == PRESETS
    )


def test_it_explains_the_game_and_the_rules_asked_for(run):
    words = run("rules", "--rules", "pub", "--set", "J=reverse").out
    assert words.startswith("pub (changed)")
    assert "If nothing fits, you pick up the whole pile." in words
    assert "Jack: reverses the direction of play." in words


def test_json_has_every_key(run):
    assert json.loads(run("rules", "--set", "7=reverse", "--json").out) == {
        "name": "classic (changed)",
        "description": "Based on classic, with changes.",
        "aces": "high",
        "jokers": False,
        "opening": "2",
        "goal": "last_loses",
        "voluntary_pick_up": False,
        "pick_up_takes_face_up": False,
        "chance": False,
        "not_on_lower": [],
        "skips_stack": True,
        "fours_ignore_invisible": False,
        "pass_direction": "left",
        "stalemate_after": 150,
        "powers": {
            "2": ["wild", "reset"],
            "7": ["reverse"],
            "9": ["lower"],
            "10": ["wild", "burn"],
        },
    }


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["choas", "--json"], 'Did you mean "chaos"?'), (["it", "--rules", "pub"], "not both")],
)
def test_a_mistake_is_bad_usage(run, arguments, words):
    done = run("rules", *arguments)
    assert (done.status, done.out) == (2, "")
    assert words in done.err


def test_rules_are_saved_listed_changed_and_played_by_name(run):
    assert "--rules our-way" in run("rules", "pub", "--set", "J=skip", "--save", "Our way").err
    assert "our-way  Based on pub" in run("rules").out
    assert "taken" in run("rules", "chaos", "--save", "our way").err
    run("rules", "our-way", "--set", "Q=skip", "--save", "Our way")
    saved = run("rules", "our way", "--toml").out
    assert 'J = ["skip"]\nQ = ["skip"]' in saved
    assert run("arena", "greedy", "random", "--rules", "our-way", "--games", 2).status == 0


@pytest.mark.parametrize("command", [["rules"], ["arena", "greedy", "random", "--games", 2]])
def test_a_warning_goes_to_stderr_and_the_rules_keep_their_meaning(run, command):
    done = run(*command, "--set", "A=threat", "--json")
    assert done.status == 0
    assert json.loads(done.out)
    assert "Warning: No card parries" in done.err


def test_ambiguous_rules_are_bad_usage(run):
    done = run("rules", "--set", "2=reset", "--json")
    assert (done.status, done.out) == (2, "")
    assert "--set 2=wild,reset." in done.err
    assert "--set 2=reset,not_wild." in done.err


def test_too_few_cards_are_refused_before_a_game_is_set_up(run):
    done = run("play", "--set", "decks=1", *["--add-bot", "greedy"] * 5)
    assert done.status == 2
    assert "need 54 cards" in done.err


# Moves and firsts, which only a change to a preset, to `greedy` or to the arena's seeds may alter.
SEEDED_ARENAS = {
    "classic": (3319, [13, 16, 1]),
    "it": (3434, [12, 17, 1]),
    "chaos": (4483, [10, 19, 1]),
    "pub": (2832, [13, 17, 0]),
    "basic": (3280, [19, 11, 0]),
}


@pytest.mark.parametrize("name", SEEDED_ARENAS)
def test_a_seeded_arena_under_a_first_preset_never_changes(run, name):
    options = ["--rules", name, "--games", 30, "--seed", 7, "--jobs", 1, "--json"]
    report = json.loads(run("arena", "greedy", "greedy", "random", *options).out)
    assert (report["moves"], [bot["first"] for bot in report["bots"]]) == SEEDED_ARENAS[name]
