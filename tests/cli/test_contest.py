import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser

import msgspec
import pytest

from shithead_lan.store.rules_files import preset
from tests.players.helpers import (
    AMPLE,
    ROOT,
    SHITHEAD_LAN,
    assert_all_end,
    eventually,
    hand_in,
    posix_only,
    unruly,
)
from tests.support import cli, contests
from tests.support.contests import by_name, games_in
from tests.support.open_games import load_saved_game

home = cli.home
run = cli.run
contest = contests.contest
SAMPLE = ROOT / "tests/samples/contest-v1.jsonl"


def test_every_pairing_is_played_and_the_bots_are_rated_in_the_order_given(contest):
    results = contest("random", "greedy", "random", "--games", 21, "--seed", 1)
    weak, strong, _ = results["bots"]
    assert (results["games"], strong["games_against"], strong["rank"]) == (63, [21, 0, 21], 1)
    assert weak["rating"] < weak["rating_interval"][1] < strong["rating_interval"][0]
    assert sum(bot["wins"] for bot in results["bots"]) + results["stalemates"] == 63


def test_a_stalemate_is_a_loss_for_both(contest):
    settings = ["--set", "stalemate_after=5", "--set", "voluntary_pick_up=true"]
    results = contest("random", "random", "--games", 6, "--seed", 1, *settings)
    assert results["stalemates"] == 6
    assert [(bot["wins"], bot["losses"]) for bot in results["bots"]] == [(0, 6), (0, 6)]


def test_broken_entries_lose_and_play_once_they_are_mended(contest, tmp_path):
    entry = tmp_path / "ann bot.py"
    entry.write_text("def (")
    bots = [entry, "./nowhere", 'python "', unruly("illegal"), "random", "--games", 2]
    *broken, sound = contest(*bots)["bots"]
    for bot, words in zip(broken, ["SyntaxError", "not found", "quote", "illegal"], strict=True):
        assert words in bot["broken"]
        assert (bot["wins"], bot["losses"]) == (0, 8)
        assert bot["rating"] < sound["rating"]
    shutil.copy(ROOT / "bots/starter.py", entry)
    mended = contest(*bots)["bots"][0]
    assert (mended["name"], mended["broken"], mended["forfeits"]) == ("ann bot", None, 0)


def test_an_entry_that_keeps_hanging_forfeits_instead_of_holding_everybody_up(contest):
    bots = [unruly("tires"), "greedy", "--games", 10, "--seed", 1, "--bot-seconds", 0.1]
    bots += ["--load-seconds", 0]
    tired, _ = contest(*bots)["bots"]
    assert (tired["wins"], tired["faults"] + tired["forfeits"]) == (0, 10)
    assert tired["forfeits"] == 4 or tired["broken"]  # The latter on a very busy machine.


def test_no_process_meets_a_deal_twice_and_each_deal_is_played_from_both_seats(contest, tmp_path):
    log = tmp_path / "log"
    contest(unruly("plays"), "greedy", "random", "--games", 4, "--bot-log", log, "--save-all")
    lines = [line.split(" ", 3) for line in log.read_text("utf-8").splitlines()]
    headers = [json.loads(p.read_bytes().splitlines()[0]) for p in tmp_path.glob("out/games/*")]
    deck_of = {seed: str(header["deck"]) for header in headers for seed in header["seeds"]}
    starts = [(pid, json.loads(text)["seed"]) for _, pid, _, text in lines if '"start"' in text]
    met = Counter((pid, deck_of[seed]) for pid, seed in starts if seed in deck_of)
    assert list(met.values()) == [1] * 8
    seatings = {(str(header["deck"]), *header["players"]) for header in headers}
    assert len(seatings) == 12
    assert seatings == {(deck, second, first) for deck, first, second in seatings}


def test_going_on_gives_what_one_run_would_have(contest, tmp_path):
    whole = contest("greedy", "random", "greedy", "--games", 6, "--seed", 1, out="whole")
    contest("greedy", "random", "--games", 3, "--seed", 1)
    journal = tmp_path / "out/contest.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])
    assert contest("greedy", "random", "greedy", "--games", 6) == whole


def test_version_one_of_the_journal_goes_on(contest, tmp_path):
    (tmp_path / "out").mkdir()
    journal = tmp_path / "out/contest.jsonl"
    shutil.copy(SAMPLE, journal)
    results = contest("greedy", "random", "./nowhere")
    assert (results["games"], results["seed"], results["bots"][0]["wins"]) == (12, 1, 8)
    assert len(games_in(tmp_path / "out")) == SAMPLE.read_bytes().count(b'"played"')


def test_version_one_keeps_its_standings_and_its_deals(contest, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(SAMPLE, tmp_path / "out/contest.jsonl")
    bots = ["./nowhere", "random", "greedy"]
    assert [bot["rating"] for bot in contest(*bots)["bots"]] == [855.5, 1525.8, 2118.7]
    contest(*bots, "--games", 6, "--save-all")
    for game, players in [(5, ("greedy", "random")), (6, ("random", "greedy"))]:
        header = load_saved_game(tmp_path / f"out/games/2-v-3-game-{game}.jsonl").header
        assert (list(header.deck[:5]), header.dealer) == (["5C", "AH", "JD", "8S", "2D"], 1)
        assert (header.players, header.referee().earlier_moves) == (players, True)


def test_an_entry_of_version_one_keeps_its_games_while_its_file_is_away(contest, tmp_path):
    ann = tmp_path / "ann.py"
    (tmp_path / "out").mkdir()
    journal = SAMPLE.read_text().replace('"greedy"', json.dumps(str(ann)), 1)
    (tmp_path / "out/contest.jsonl").write_text(journal)
    assert contest(ann, "random")["bots"][0]["wins"] == 4
    assert contest(hand_in(ann), "random")["bots"][0]["wins"] == 4
    assert "Playing" not in contest.said


def test_a_contest_of_it_from_before_the_race_goes_on(contest, tmp_path):
    setup, *rest = SAMPLE.read_text().splitlines()
    rules = msgspec.structs.replace(preset("it"), opener="called", description="As it was.")
    (tmp_path / "out").mkdir()
    lines = [msgspec.json.encode(json.loads(setup) | {"rules": rules}), *map(str.encode, rest)]
    (tmp_path / "out/contest.jsonl").write_bytes(b"\n".join(lines))
    assert contest("greedy", "random", "--rules", "it", "--games", 5)["games"] == 5
    assert "Playing 1 game." in contest.said


def test_version_two_of_the_journal_goes_on(contest, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(SAMPLE.with_name("contest-v2.jsonl"), tmp_path / "out/contest.jsonl")
    results = contest("random", "greedy", "./nowhere")
    assert (results["games"], results["bots"][1]["wins"]) == (12, 7)
    assert "Playing" not in contest.said
    contest("random", "greedy", "--games", 5, "--save-all")
    assert load_saved_game(tmp_path / "out/games/1-v-2-game-5.jsonl").header.deck[:3] == (
        "10H",
        "KD",
        "4D",
    )


def test_fewer_games_throw_no_result_away(contest):
    results = contest("greedy", "random", "--games", 6)
    assert contest("greedy", "random", "--games", 2) == results
    assert "All its games still count" in contest.said


def test_a_new_time_limit_replays_only_the_games_in_which_time_mattered(contest, tmp_path):
    slow = hand_in(tmp_path / "slow.py", "import time")
    nap = "    time.sleep(0.6 if turn['id'] == 9 else 0)\n    legal ="
    slow.write_text(slow.read_text().replace("    legal =", nap))
    bots = [slow, "greedy", "random", "--games", 1]
    assert by_name(contest(*bots, "--bot-seconds", 0.5))["slow"]["faults"] == 2
    mended = by_name(contest(*bots, "--bot-seconds", AMPLE))["slow"]
    assert (mended["faults"], mended["games"], mended["problems"]) == (0, 2, [])
    assert "2 games in which time mattered" in contest.said
    assert len(games_in(tmp_path / "out")) == 5


def test_larger_tables_give_every_bot_every_seat(contest, tmp_path):
    bots = ["random", "greedy", "random", "greedy", "./nowhere"]
    results = contest(*bots, "--seats", 3, "--games", 24, "--seed", 1, "--save-all")
    assert [bot["rank"] < 3 for bot in results["bots"]] == [False, True, False, True, False]
    assert results["bots"][0]["games_against"] == [0, 24, 24, 24, 24]
    seatings = [load_saved_game(path).header.players for path in tmp_path.glob("out/games/*")]
    assert set(Counter(seatings).values()) == {2}
    assert len(set(seatings)) == 4 * 3 * 2


@posix_only
def test_the_seed_is_long_and_only_its_owner_can_read_it(run, tmp_path):
    ran = run("contest", "greedy", "random", "--games", 1, "--jobs", 1, "--out", tmp_path / "out")
    seed = json.loads((tmp_path / "out/results.json").read_bytes())["seed"]
    assert 10**9 < seed < 2**53
    assert str(seed) not in ran.out + ran.err
    for path in (tmp_path / "out").iterdir():
        assert str(seed) not in path.read_text() or path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (["random", "greedy", "random", "--seats", 3], "--seats 2"),
        (["greedy", "random", "--seed", 2], "another --seed"),
        (["greedy", "random", "--rules", "pub"], "its rules"),
    ],
)
def test_two_contests_are_never_mixed(contest, tmp_path, other, words):
    contest("greedy", "random", "--games", 1, "--seed", 1)
    before = (tmp_path / "out/contest.jsonl").read_bytes()
    assert words in contest(*other, status=2)
    assert (tmp_path / "out/contest.jsonl").read_bytes() == before


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = set()
        self.texts = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *dict(attributes)}

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_on_the_page_and_in_the_terminal(run, tmp_path):
    name = "[b]&lt;" if sys.platform == "win32" else '"><img src=x>[b]&lt;'
    arguments = [hand_in(tmp_path / f"{name}.py"), "random", "--games", 1, "--jobs", 1]
    ran = run("contest", *arguments, "--no-sandbox", "--out", tmp_path / "out")
    assert ran.out.count(f" {name} ") >= 2
    page = Page((tmp_path / "out/results.html").read_text("utf-8"))
    assert name in page.texts
    assert page.tags.isdisjoint(["img", "script", "src", "href"])


@posix_only
def test_ctrl_c_keeps_the_games_played_and_leaves_no_process(contest, tmp_path):
    bots = [unruly("plays", tmp_path / "ids"), "greedy"]
    journal = tmp_path / "out/contest.jsonl"
    options = [
        "--games",
        "100000",
        "--jobs",
        "2",
        "--json",
        "--no-sandbox",
        "--out",
        tmp_path / "out",
    ]
    with subprocess.Popen(
        [*SHITHEAD_LAN, "contest", *bots, *options], stdout=subprocess.PIPE, process_group=0
    ) as process:
        try:
            eventually(lambda: journal.exists() and b'"winners"' in journal.read_bytes())
            assert "already running" in contest(*bots, status=1)
            os.killpg(process.pid, signal.SIGINT)
            results = json.loads(process.communicate(timeout=AMPLE)[0])
        finally:
            process.kill()
    assert (process.returncode, results["interrupted"]) == (130, True)
    assert results["games"] == len(games_in(tmp_path / "out"))
    assert results["bots"][0]["faults"] == 0
    assert_all_end(tmp_path / "ids")
