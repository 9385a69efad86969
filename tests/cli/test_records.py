"""`verify`, `replay` and `scores`, on stored records."""

import json
import re
import sys

import pytest

from tests.players import helpers
from tests.support import cli
from tests.support.data_folder import SAMPLES, change_first_line, fill

home = cli.home
run = cli.run

LINES = (SAMPLES / "record-v1.jsonl").read_bytes().splitlines(keepends=True)
# The first lines are the header, the start and three commitments.
SPOILT = {
    "edited": ([LINES[0], LINES[1].replace(b"Bo", b"Jo"), *LINES[2:]], 2),
    "added to": ([*LINES[:2], b'{"x":1,' + LINES[2][1:], *LINES[3:]], 3),
    "reordered": ([*LINES[:3], LINES[4], LINES[3], *LINES[5:]], 4),
    "missing a line": ([*LINES[:2], *LINES[3:]], 3),
    "cut short": (LINES[:5], 6),
    "cut in a line": ([*LINES[:4], LINES[4][:50]], 5),
    "with a gap": ([*LINES[:3], b"\n", *LINES[3:]], 4),
    "empty": ([], 1),
}


def objects(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


def test_a_clean_record_gives_the_result_that_was_scored_at_the_time(run):
    scored = json.loads((SAMPLES / "scores-v1.jsonl").read_text().splitlines()[0])["result"]
    ran = run("verify", SAMPLES / "record-v1.jsonl", "--json")
    assert (ran.status, scored["audit"]) == (0, "clean")
    assert objects(ran) == [scored | {"type": "verified", "entries": len(LINES) - 1, "dropped": []}]


def test_a_record_with_a_drop_verifies_and_accuses_nobody(run):
    ran = run("verify", SAMPLES / "record-v1-drop.jsonl")
    assert ran.status == 0
    assert "nobody is accused" in ran.out
    assert "3. Cy" in ran.out
    assert "Dropped: Cy." in ran.out


def test_a_genuine_record_of_cheating_fails_and_names_the_cheat(run):
    ran = run("verify", SAMPLES / "record-v1-cheat.jsonl", "--json")
    (verdict,) = objects(ran)
    assert (ran.status, verdict["audit"], verdict["cheated"]) == (1, "failed", [1])
    assert ran.err.startswith("P1 sent a bad move")


@pytest.mark.parametrize(
    ("sample", "head", "verdict"),
    [
        ("record-v2.jsonl", "8c1653634c49", ([0, 1, 2], "stalemate", 2, "clean")),
        ("record-v2-drop.jsonl", "dfcf9d5bd677", ([0, 1, 2], "stalemate", 2, "incomplete")),
        ("record-v2-cheat.jsonl", "6e4497d7a0f5", ([0, 1], "walkover", 1, "failed")),
        ("record-v2-void.jsonl", "695564734236", ([], "void", 1, "failed")),
    ],
)
def test_a_version_2_record_gives_the_result_that_it_gave(run, sample, head, verdict):
    ran = run("verify", SAMPLES / sample, "--json")
    (verified,) = objects(ran)
    assert tuple(verified[key] for key in ("ranking", "ending", "it", "audit")) == verdict
    assert (ran.status, verified["head"][:12]) == (verified["audit"] == "failed", head)


def test_a_version_2_record_replays_its_jumps_and_a_void_one_names_who_takes_the_title(run):
    replay = run("replay", SAMPLES / "record-v2.jsonl", "--json").out
    assert all(f'"{event}"' in replay for event in ("turned", "jumped_in", "threw_in"))
    assert "The shithead: P1" in run("verify", SAMPLES / "record-v2-void.jsonl").out


def test_a_record_cannot_be_passed_off_as_the_other_version(run, tmp_path):
    path = tmp_path / "record.jsonl"
    path.write_bytes(LINES[0].replace(b"1", b"2") + LINES[1])
    assert "line 2: it does not start a version 2 game" in run("verify", path).err


@pytest.mark.parametrize("how", SPOILT)
def test_a_spoilt_record_fails_at_its_line(run, tmp_path, how):
    lines, number = SPOILT[how]
    path = tmp_path / "record.jsonl"
    path.write_bytes(b"".join(lines))
    ran = run("verify", path, "--json")
    assert (ran.status, objects(ran)[0]["line"]) == (1, number)
    assert f"line {number}:" in ran.err


def test_a_record_that_went_through_an_editor_still_verifies(run, tmp_path):
    text = b"".join(LINES).decode().replace("\n", "\r\n") + "\r\n"
    path = tmp_path / "record.jsonl"
    path.write_bytes(text.encode("utf-8-sig"))
    assert run("verify", path).status == 0


def test_a_record_in_utf_16_is_told_so(run, tmp_path):
    path = tmp_path / "record.jsonl"
    path.write_bytes(b"".join(LINES).decode().encode("utf-16"))
    ran = run("verify", path)
    assert ran.status == 1
    assert "UTF-16" in ran.err


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_later_record_says_to_upgrade(run, home, command):
    fill(home)
    change_first_line(home / "records/game.jsonl", version=4, new_key=True)
    ran = run(command, home / "records/game.jsonl")
    assert ran.status == 1
    assert "Upgrade shithead-lan" in ran.err


def test_replay_opens_every_card_of_the_last_game(run, home):
    assert run("replay").status == 1
    fill(home)
    replay, deal, *_, end = objects(run("replay", "--json"))
    seats = deal["position"]["seats"]
    stock = deal["position"]["stock"]
    cards = {*stock, *(c for s in seats for c in s["hand"] + s["face_up"] + s["face_down"])}
    assert (replay["players"], end["position"]["phase"]) == (["Ann", "Bo", "Cy"], "over")
    assert len({card for card in cards if not card.startswith("?")}) == 52


def test_replay_says_when_a_record_stops_short(run, tmp_path):
    path = tmp_path / "record.jsonl"
    path.write_bytes(b"".join(LINES[:-1]))
    ran = run("replay", path, "--json")
    assert (ran.status, "stops before its game is over" in ran.err) == (0, True)
    assert run("replay", SAMPLES / "record-v1.jsonl", "--json").err == ""


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdin")
@pytest.mark.parametrize("sample", ["record-v1.jsonl", "open-game-v1.jsonl"])
def test_replay_reads_from_a_pipe(sample):
    text = (SAMPLES / sample).read_text("utf-8")
    done = helpers.run("replay", "/dev/stdin", "--json", input=text)
    assert helpers.json_lines(done.stdout)[-1]["position"]["phase"] == "over"


def test_verify_knows_a_game_from_the_arena(run):
    ran = run("verify", SAMPLES / "open-game-v1.jsonl")
    assert (ran.status, "shithead-lan replay" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("command", "folder"), [("replay", "records"), ("resume --discard", "unfinished")]
)
def test_a_folder_that_cannot_be_read_is_not_taken_for_an_empty_one(run, home, command, folder):
    home.mkdir()
    (home / folder).touch()
    ran = run(*command.split())
    assert (ran.status, ran.err.startswith(f"Cannot read {home / folder}")) == (1, True)


def test_scores_name_whoever_left_with_cards_as_it(run, home):
    assert "No games yet" in run("scores").out
    fill(home)
    assert run("scores").out.startswith("Cy is ")
    assert {line["name"] for line in objects(run("scores", "--json"))} == {"Ann", "Bo", "Cy"}


def test_scores_tell_apart_two_players_with_one_name(run, home):
    line = (SAMPLES / "scores-v1.jsonl").read_text().splitlines()[0]
    home.mkdir(parents=True, exist_ok=True)
    (home / "scores.jsonl").write_text(line.replace('"Bo"', '"Ann"'))
    assert len(set(re.findall(r"^Ann #\w{4}", run("scores").out, re.MULTILINE))) == 2
