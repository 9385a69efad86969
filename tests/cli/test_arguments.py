"""A command line means the same on every system. No shell stands between these and the program."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import cli
from tests.support.processes import COMMAND

home = cli.home
run = cli.run

RECORD = Path(__file__).parents[1] / "samples" / "record-v1.jsonl"


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    folder = tmp_path / "ann"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.mark.parametrize("word", ["pa$$word", "*", "~", "%PATH%", "$PATH"])
def test_words_are_taken_as_typed(run, own_folder, word):
    assert f"No such command '{word}'" in run(word).err


def test_paths_to_read_and_to_write_take_a_tilde(run, own_folder):
    shutil.copy(RECORD, own_folder / "game.jsonl")
    assert run("verify", f"~{os.sep}game.jsonl").status == 0
    arena = ["arena", "random", "greedy", "--games", 10, "--jobs", 1, "--seed", 1]
    assert run(*arena, "--save-lost", "~/lost").status == 0
    assert list((own_folder / "lost").iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows takes any name after a tilde for a user's")
def test_a_file_whose_name_begins_with_a_tilde_is_still_found(run, own_folder):
    shutil.copy(RECORD, "~no such user.jsonl")
    assert run("verify", "~no such user.jsonl").status == 0


def test_the_data_folder_takes_a_tilde(own_folder):
    command = [*COMMAND, "play", "--bot", "greedy", "--set", "stalemate_after=8", "--json"]
    env = os.environ | {"SHITHEAD_LAN_HOME": "~/cards"}
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    lines = map(json.loads, done.stdout.splitlines())
    (record,) = (line["record"] for line in lines if line["type"] == "result")
    assert Path(record).is_relative_to(own_folder / "cards")
