"""`scores`: friends, practice and unconfirmed games, in every version of the file."""

import dataclasses
import json

import pytest
from msgspec.structs import replace

from shithead_lan.store.scores import read_scores
from shithead_lan.table.log.outcome import Player
from tests.support import cli, data_folder
from tests.support.results import EVENING, line, night, signed_game, terms

home = data_folder.home
run = cli.run
pytestmark = pytest.mark.usefixtures("home")


def store(*lines):
    for each in lines:
        read_scores(pytest.fail).add(each)


def by_name(run):
    return {row["name"]: row for row in map(json.loads, run("scores", "--json").out.splitlines())}


def test_practice_moves_no_title_and_is_counted_apart(run):
    store(line(1, "Bo Ann"), line(2, "Ann random", bots="random", practice=True))
    text = run("scores").out
    rows = by_name(run)
    assert text.startswith("Ann is the shithead.")
    assert text.index("Practice") < text.index("random (bot)")
    assert [name for name, row in rows.items() if row["it_since"]] == ["Ann"]
    ann = rows["Ann"]
    assert (ann["games"], ann["first"], ann["last"]) == (2, 1, 1)
    assert (ann["friends"]["first"], ann["practice"]["first"]) == (0, 1)


def test_only_the_latest_loser_is_marked(run):
    store(*night("Ann Bo", "Ann Cy"))
    marked = [
        row.split()[0] for row in run("scores").out.splitlines() if row.endswith("  Shithead")
    ]
    assert marked == ["Cy"]


@pytest.mark.parametrize("practice", [False, True])
def test_a_person_who_lends_their_seat_to_a_bot_stays_a_person(run, practice):
    lent = line(2, "Ann Bo", practice=practice)
    players = (Player("greedy", "id-Ann", True), lent.result.players[1])
    store(
        line(1, "Ann Bo"), dataclasses.replace(lent, result=replace(lent.result, players=players))
    )
    assert (by_name(run)["Ann"]["bot"], by_name(run)["Ann"]["games"]) == (False, 2)


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_results_for_one_game_the_confirmed_one_counts(run, order):
    store(*[line(1, "Cy Ann Bo", confirmed=False), line(1, "Ann Bo Cy")][::order])
    cy = by_name(run)["Cy"]
    assert (cy["games"], cy["first"], cy["last"], cy["unconfirmed"]) == (1, 0, 1, 0)


def test_a_version_1_result_with_no_title_counts_as_it_always_has(run, home):
    first = (data_folder.SAMPLES / "scores-v1.jsonl").read_text().splitlines()[0]
    home.mkdir()
    (home / "scores.jsonl").write_text(first.replace('"it":0', '"it":null'))
    bo = by_name(run)["Bo"]
    assert (bo["games"], bo["first"], bo["unconfirmed"]) == (1, 1, 0)


def test_version_2_is_read(run, home):
    home.mkdir()
    (home / "scores.jsonl").write_bytes((data_folder.SAMPLES / "scores-v2.jsonl").read_bytes())
    assert run("scores").out.splitlines() == [
        "Cy is the shithead. The last to lose deals next.",
        "",
        "With friends (2 games)",
        "Player  Games  First   Last  Streak",
        "Ann         2      2      0  won 2",
        "Bo          2      0      0",
        "Cy          2      0      2  lost 2   Shithead",
        "",
        "Head to head: who finished ahead",
        "Ann against Bo: 2-0",
        "Ann against Cy: 2-0",
        "Bo against Cy: 2-0",
        "",
        "Unconfirmed (1 game): Ann 1 and Bo 1.",
        "Too few players stayed to stand behind these results, so they are not counted.",
        "",
        "Practice against your own bots (1 game)",
        "Player     Games  First   Last  Streak",
        "Ann            1      0      1",
        "",
        "Gus (bot)      1      1      0",
    ]


def test_version_3_is_read(run, home):
    home.mkdir()
    (home / "scores.jsonl").write_bytes((data_folder.SAMPLES / "scores-v3.jsonl").read_bytes())
    lines = run("scores").out.splitlines()
    assert lines[0].startswith("Bo is the shithead.")
    assert "Matches won: Bo 1." in lines
    assert lines[-4:] == [
        "The season at Ann's table (3 games on 2 evenings)",
        "    Player  Points  Games  First   Last",
        " 1. Bo           2      3      2      1",
        " 2. Ann          1      3      1      2",
    ]


def test_a_result_that_comes_late_moves_no_later_title(run):
    store(signed_game(2, "Ann Bo"), signed_game(1, "Bo Ann"))
    assert [name for name, row in by_name(run).items() if row["it_since"]] == ["Bo"]


def test_a_game_from_a_host_whose_clock_was_far_ahead_does_not_fix_the_title(run):
    played_here = signed_game(1, "Ann Bo", evening=EVENING + 10**9)
    later = signed_game(1, "Bo Ann")
    for game in (played_here, later):
        store(dataclasses.replace(game, result=replace(game.result, head="cd")))
    assert [name for name, row in by_name(run).items() if row["it_since"]] == ["Ann"]


@pytest.mark.parametrize(("length", "won"), [(1, ["Matches won: Bo 1."]), (2, [])])
def test_a_champion_is_counted_once_when_the_match_ends(run, length, won):
    game = signed_game(1, "Bo Ann", match=terms(length, "Ann Bo"), evening=EVENING)
    store(game, game)
    assert [row for row in run("scores").out.splitlines() if "Matches" in row] == won


def test_a_key_s_suffix_is_shown_only_where_two_names_clash(run):
    game = line(1, "Ann Bo Cy")
    players = (
        Player("Sam", "aaaa1", False),
        Player("Sam", "bbbb1", False),
        Player("Sam", "c", True),
    )
    store(dataclasses.replace(game, result=replace(game.result, players=players)))
    text = run("scores").out
    assert all(name in text for name in ("Sam #aaaa", "Sam #bbbb", "Sam (bot)"))


@pytest.mark.parametrize("junk", ["one endless line", "endless short lines"])
def test_a_huge_file_is_reported_and_not_held_in_memory(run, home, monkeypatch, junk):
    monkeypatch.setattr("shithead_lan.store.scores.MOST_BYTES", 1 << 20)
    store(line(1, "Ann Bo"))
    with (home / "scores.jsonl").open("ab") as file:
        file.write(b"x" * (3 << 20) if junk == "one endless line" else b"x\n" * 20_000)
    read_scores(lambda warning: None).add(line(2, "Cy Di"))
    outcome = run("scores")
    if junk == "one endless line":
        assert "only its latest games" in outcome.err
        assert outcome.out.startswith("Di is the shithead.")
    else:
        assert "only as far as line 10001" in outcome.err
        assert outcome.out.startswith("Bo is the shithead.")


def test_a_damaged_version_2_line_is_not_taken_for_a_later_version(run, home):
    home.mkdir()
    (home / "scores.jsonl").write_text('{"type":"score","version":2}')
    assert "is damaged" in run("scores").err
