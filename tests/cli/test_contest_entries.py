"""Entries as a class really hands them in, and what each entrant gets back."""

import io
import json
import shutil
import sys

import pytest

from tests.players.helpers import ROOT, command, hand_in, posix_only, unruly
from tests.support import cli, contests
from tests.support.contests import by_name, games_in

home = cli.home
run = cli.run
contest = contests.contest


def test_a_folder_of_hand_ins_is_rated_by_their_own_names(contest, tmp_path):
    folder = tmp_path / "class"
    hand_in(folder / "json.py")
    hand_in(folder / "random.py", "import random; random.Random")
    hand_in(folder / "Zoë O'Neil/main.py", "import helper; open('data/weights.txt')")
    (folder / "Zoë O'Neil/helper.py").touch()
    (folder / "Zoë O'Neil/data").mkdir()
    (folder / "Zoë O'Neil/data/weights.txt").touch()
    hand_in(folder / "zipped/zipped/player.py")
    (folder / "zipped/__MACOSX").mkdir()
    (folder / ".DS_Store").touch()
    (folder / "notes.zip").write_bytes(b"PK\3\4")
    bots = by_name(contest(folder, "random", "--games", 1, out="class/out"))
    assert list(bots) == ["Zoë O'Neil", "json", "notes", "random.py", "zipped", "random"]
    assert "Unpack it" in bots.pop("notes")["broken"]
    assert [(bot["broken"], bot["faults"]) for bot in bots.values()] == [(None, 0)] * 5
    assert contest(folder, "random", out="class/out")["games"] == 15
    assert "Playing" not in contest.said


def test_a_late_entry_with_the_same_stem_costs_the_first_neither_name_nor_games(contest, tmp_path):
    hand_in(tmp_path / "class/ann.py")
    contest(tmp_path / "class", "greedy", "--games", 1)
    (tmp_path / "class/ann.zip").touch()
    assert list(by_name(contest(tmp_path / "class", "greedy"))) == ["ann", "ann.zip", "greedy"]
    assert "Playing" not in contest.said
    readme = (tmp_path / "out/hand-back/ann/README.txt").read_text("utf-8")
    assert "(1 unplayed, against broken entries)" in " ".join(readme.split())


@posix_only
def test_a_link_to_nowhere_and_endless_folders_break_only_their_own_entries(contest, tmp_path):
    hand_in(tmp_path / "class/deep" / ("a/" * 60) / "bot.py")
    (tmp_path / "class/cat marks.csv").symlink_to("nowhere")
    bots = contest(tmp_path / "class", "greedy", "random", "--games", 1)["bots"]
    assert "It is a link" in bots[0]["broken"]
    assert "50 deep" in bots[1]["broken"]


def test_order_makes_no_difference_and_a_late_entry_plays_only_its_own_games(contest, tmp_path):
    ann = hand_in(tmp_path / "ann.py")
    bo = "greedy"
    cy = "random"
    whole = by_name(contest(ann, bo, cy, "--games", 6, "--seed", 1, out="whole"))
    contest(cy, ann, "--games", 6, "--seed", 1)
    parts = by_name(contest(bo, cy, ann))
    assert "New: greedy.\n" in contest.said
    assert len(games_in(tmp_path / "out")) == 18
    assert [parts[name]["rating"] for name in whole] == [bot["rating"] for bot in whole.values()]
    assert contest(ann, bo)["games"] == 6
    assert "left out: random." in contest.said


@pytest.mark.parametrize("as_command", [False, True])
def test_a_resubmission_plays_its_games_again_with_other_deals(as_command, contest, tmp_path):
    ann = hand_in(tmp_path / "ann.py")
    bots = [command(sys.executable, ann) if as_command else ann, "greedy", "random"]
    contest(*bots, "--games", 2, "--save-all")
    hand_in(ann, "# Now with a comment.")
    results = contest(*bots, "--save-all")
    assert "played again: ann." in contest.said
    assert (results["games"], len(games_in(tmp_path / "out"))) == (6, 10)
    headers = [json.loads(p.read_bytes().splitlines()[0]) for p in tmp_path.glob("out/games/*")]
    assert len({tuple(header["deck"]) for header in headers}) == 5


def test_a_folder_that_was_only_moved_or_opened_has_not_changed(contest, tmp_path):
    hand_in(tmp_path / "ann/bot.py")
    contest(tmp_path / "ann", "greedy", "--games", 2)
    moved = shutil.copytree(tmp_path / "ann", tmp_path / "elsewhere/ann")
    (moved / ".DS_Store").write_text("opened")
    contest(moved, "greedy")
    assert len(games_in(tmp_path / "out")) == 2


@posix_only
def test_a_link_is_not_followed_to_the_results(contest, tmp_path):
    contest("greedy", "random", "--games", 1)
    (tmp_path / "eve.py").symlink_to(tmp_path / "out/contest.jsonl")
    (tmp_path / "mal").mkdir()
    (tmp_path / "mal/command.txt").symlink_to(tmp_path / "out/contest.jsonl")
    bots = by_name(contest("greedy", "random", tmp_path / "eve.py", tmp_path / "mal"))
    assert "is a link" in bots["eve"]["broken"]
    assert "holds no program" in bots["mal"]["broken"]


def test_each_entrant_gets_back_its_own_faults_stderr_and_games(
    contest, run, tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    ann = hand_in(tmp_path / "ann.py", "import sys; print('thinking', file=sys.stderr)")
    secret = "raise ValueError('a trade secret')"
    bo = tmp_path / "bo.py"
    starter = (ROOT / "bots/starter.py").read_text("utf-8")
    bo.write_text(starter.replace("    legal =", f"    if turn['id'] > 200: {secret}\n    legal ="))
    results = contest(ann, bo, unruly("illegal"), "greedy", "--games", 20)
    back = tmp_path / "out/hand-back"
    assert sorted(path.name for path in back.iterdir()) == ["ann", "bo", "unruly"]
    assert "illegal" in (back / "unruly/README.txt").read_text()
    assert "Mend the error" in " ".join((back / "bo/README.txt").read_text().split())
    assert secret in (back / "bo/stderr.txt").read_text()
    assert "thinking" in (back / "ann/stderr.txt").read_text()
    assert not any(b"secret" in path.read_bytes() for path in back.glob("ann/*"))
    lost = back / "ann/lost-1.jsonl"
    assert run("replay", lost, "--plain").status == 0
    assert run("bot", "ask", ann, lost, 3).status == 0
    assert "trade secret" in run("replay", back / "bo/lost-by-crashed.jsonl", "--plain").out
    handed_out = [tmp_path / "out/results.html", *back.glob("*/*")]
    assert not any(str(results["seed"]) in path.read_text("utf-8") for path in handed_out)
