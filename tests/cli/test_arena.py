import io
import json
import os
import re
import signal
import subprocess
import sys

import pytest

from tests.players.helpers import (
    AMPLE,
    ROOT,
    SHITHEAD_LAN,
    assert_all_end,
    command,
    eventually,
    json_lines,
    posix_only,
    unruly,
)
from tests.support import cli

home = cli.home
run = cli.run


def counts(run, *arguments):
    done = run("arena", "--jobs", 1, *arguments, "--json")
    assert done.status == 0, done.err
    [result] = json_lines(done.out)
    for part in (result, *result["bots"]):
        for timing in ("seconds", "mean_ms", "slowest_ms"):
            part.pop(timing, None)
    return result, [line for line in done.err.splitlines() if not line.endswith("s to go")]


def test_a_seed_gives_the_same_results_whatever_the_jobs(run):
    bots = ["random", "greedy", unruly("plays"), "--rules", "chaos", "--bot-seconds", AMPLE]
    result, _ = counts(run, *bots, "--games", 10, "--seed", 5, "--jobs", 1)
    assert counts(run, *bots, "--games", 10, "--seed", 5, "--jobs", 2) == (result, [])
    assert (
        counts(run, *bots, "--games", 10, "--seed", 6, "--jobs", 1)[0]["moves"] != result["moves"]
    )
    assert [bot["name"] for bot in result["bots"]] == ["random", "greedy", "plays"]
    assert result["games"] == 10
    for place in ("first", "last"):
        counted = sum(bot["by_ending"]["played_out"][place] for bot in result["bots"])
        assert counted == result["endings"]["played_out"]


def test_every_bot_plays_every_seat_of_a_deal(run):
    bots = [unruly("plays")] * 3
    result, _ = counts(run, *bots, "--games", 6, "--jobs", 1, "--seed", 1, "--bot-seconds", AMPLE)
    assert [(bot["first"], bot["last"]) for bot in result["bots"]] == [(2, 2)] * 3


def test_no_process_meets_a_deal_twice(tmp_path, run):
    log = tmp_path / "log"
    counts(run, unruly("plays"), "greedy", "random", "--games", 9, "--jobs", 1, "--bot-log", log)
    lines = [line.split(" ", 3) for line in log.read_text("utf-8").splitlines()]
    games = [(pid, json.loads(text)["game"]) for _, pid, _, text in lines if '"start"' in text]
    assert len({(pid, (game - 1) // 3) for pid, game in games}) == len(games) == 9


def test_a_stalemate_is_a_last_place_for_both(run):
    settings = ["--set", "stalemate_after=5", "--set", "voluntary_pick_up=true"]
    result, _ = counts(run, "random", "random", "--games", 6, "--seed", 1, "--jobs", 1, *settings)
    assert result["stalemates"] == 6
    assert [(bot["first"], bot["last"]) for bot in result["bots"]] == [(0, 6), (0, 6)]


@pytest.mark.parametrize(
    ("habit", "seconds", "kind"), [("crashes", AMPLE, "crashed"), ("hangs", 0.05, "timeout")]
)
def test_a_fault_loses_the_game_and_is_told_once(habit, seconds, kind, tmp_path, run):
    bots = [unruly(habit, tmp_path / "ids"), "random", "random"]
    result, warnings = counts(
        run, *bots, "--games", 3, "--bot-seconds", seconds, "--load-seconds", 0
    )
    bot = result["bots"][0]
    assert bot["last"] == bot["faults"] == bot["faults_by_kind"][kind] == 3
    assert len(warnings) == 1
    assert_all_end(tmp_path / "ids")


def test_the_table_ranks_the_bots(run):
    lines = run("arena", "random", "greedy", "--games", 50, "--seed", 1, "--jobs", 1).out
    assert lines.startswith("50 games of classic with --seed 1")
    assert [line.split()[0] for line in lines.splitlines()[2:5]] == ["bot", "greedy", "random"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["greedy"], 2, "2 to 8 bots"),
        (["greedy", "random", "--bot-seconds", "nan"], 2, "--bot-seconds"),
        (["greedy", "random", "--seed", 2**53], 2, "--seed"),
        (["greedy", "rando", "--jobs", 2], 1, "Did you mean random?"),
        (["greedy", "random", "--save-lost", __file__], 1, "--save-lost"),
        (["greedy", unruly("plays"), "--jobs", 1, "--bot-log", "."], 1, "--bot-log"),
    ],
)
def test_a_mistake_is_one_line(arguments, status, words, run):
    done = run("arena", *arguments)
    assert (done.status, done.out, len(done.err.splitlines())) == (status, "", 1)
    assert words in done.err


@posix_only
@pytest.mark.parametrize(("jobs", "sign"), [(1, "SIGINT"), (2, "SIGINT"), (2, "SIGKILL")])
def test_ctrl_c_gives_the_results_so_far_and_no_ending_leaves_a_process(jobs, sign, tmp_path):
    log = tmp_path / "log"
    bot = unruly("plays", tmp_path / "ids")
    options = f"--games 1000000 --jobs {jobs} --bot-seconds {AMPLE} --json --bot-log".split()
    with subprocess.Popen(
        [*SHITHEAD_LAN, "arena", bot, "greedy", *options, log],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as arena:
        try:
            eventually(lambda: log.exists() and log.read_bytes().count(b'"start"') > 2 * jobs)
            if sign == "SIGINT":
                os.killpg(arena.pid, signal.SIGINT)
            else:
                arena.kill()
            stdout, stderr = arena.communicate(timeout=AMPLE)
        finally:
            arena.kill()
    assert "Traceback" not in stderr
    assert_all_end(tmp_path / "ids")
    if sign == "SIGINT":
        [result] = json_lines(stdout)
        assert (result["interrupted"], result["bots"][0]["faults"]) == (True, 0)
        assert result["games"] >= 2


def test_workers_import_nothing_from_the_folder_but_bots_still_do(tmp_path):
    (tmp_path / "select.py").write_text("raise SystemExit('imported')")
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/main.py").write_text("import beside")
    (tmp_path / "bot/beside.py").write_bytes((ROOT / "bots/starter.py").read_bytes())
    bot = command(sys.executable, tmp_path / "bot/main.py")
    # A script elsewhere, as the installed command is: `python -m` would itself look in the folder.
    launcher = tmp_path / "bot/launcher.py"
    launcher.write_text(
        "from shithead_lan.__main__ import launch\n__name__ == '__main__' and launch()"
    )
    arena = [sys.executable, launcher, "arena", bot, "greedy"]
    options = ["--games", "4", "--jobs", "2", "--json"]
    done = subprocess.run([*arena, *options], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stderr, json_lines(done.stdout)[0]["games"]) == ("", 4)


def test_the_columns_hold_when_a_bot_wins_every_game(run):
    *_, heading, first, last = run(
        "arena", "greedy", unruly("illegal"), "--games", 2, "--jobs", 1
    ).out.splitlines()
    assert "100.0%" in first
    assert len(first) - 1 == heading.index("faults") == last.index("2 illegal_move")


def games_and_result(run, *arguments):
    *games, result = json_lines(run("arena", *arguments, "--each", "--json").out)
    return games, result


def test_each_game_has_a_line_and_a_file_and_can_be_played_again(tmp_path, run):
    options = ["random", "greedy", "random", "--seed", 3, "--rules", "riot", "--save-all", tmp_path]
    games, result = games_and_result(run, *options, "--games", 8, "--jobs", 2)
    assert [game["game"] for game in games] == [*range(1, 9)]
    for ending, count in result["endings"].items():
        winners = [game["first"] for game in games if game["ending"] == ending]
        assert len(winners) == count
        assert result["bots"][1]["by_ending"][ending]["first"] == winners.count(1)
    assert games_and_result(run, *options, "--only-game", 5, "--jobs", 1)[0] == [games[4]]
    assert len(list(tmp_path.iterdir())) == result["saved"] == 8


def test_sprt_stops_at_the_same_deal_whatever_the_jobs(run):
    result, _ = counts(run, "random", "greedy", "--sprt", "--seed", 1, "--jobs", 1)
    assert (result["sprt"]["better"], result["interrupted"]) == (1, False)
    assert result["games"] < 60
    assert counts(run, "random", "greedy", "--sprt", "--seed", 1, "--jobs", 2)[0] == result


def test_the_bot_log_is_whole_with_several_jobs(tmp_path, run):
    log = tmp_path / "log"
    result, _ = counts(run, unruly("plays"), "greedy", "--games", 8, "--jobs", 2, "--bot-log", log)
    lines = [line.split(" ", 3) for line in log.read_text("utf-8").splitlines()]
    kinds = [json.loads(text)["type"] for *_, text in lines]
    assert kinds.count("turn") == kinds.count("move") == result["bots"][0]["moves"]


def test_a_reader_that_goes_away_is_no_error():
    arena = [*SHITHEAD_LAN, "arena", "greedy", "greedy", "--each", "--games", "1000000"]
    with subprocess.Popen(arena, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"Game 1: greedy")
        process.stdout.close()
        assert [line for line in process.stderr if b"s to go" not in line] == []


def test_a_note_is_shown_by_replay_and_when_the_bot_is_asked_again(tmp_path, run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    bot = unruly("notes")
    settings = ["--set", "stalemate_after=10", "--set", "voluntary_pick_up=true"]
    counts(run, bot, "random", "--games", 1, "--seed", 1, "--save-all", tmp_path, *settings)
    [file] = tmp_path.iterdir()
    replay = run("replay", file, "--plain").out
    [number] = re.findall(r"Move (\d+) .*Note: turn \[2J 3$", replay, re.MULTILINE)
    assert "Stalemate: 10 moves in a row" in replay
    *_, answer, note = run("bot", "ask", bot, file, number).out.splitlines()
    assert (answer.partition(":")[0], note) == ("notes answers the same", "Note: turn [2J 3")
