from pathlib import Path

import pytest

from shithead_lan.players.builtin import search
from shithead_lan.players.coach import review
from tests.protocol.schemas import hold
from tests.support import cli

home = cli.home
run = cli.run
SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(autouse=True)
def _hurried(monkeypatch):
    for name in ("ROUNDS", "_DEALS", "_DEALS_FOR_A_COST"):
        monkeypatch.setattr(review, name, 1 if name == "ROUNDS" else 4)
    monkeypatch.setattr(search, "DEALS_A_ROUND", 2)


@pytest.mark.parametrize("sample", ["record-v1", "record-v1-drop", "open-game-v1"])
def test_costs_and_luck_account_for_the_result(run, sample):
    status, out, _ = run("review", SAMPLES / f"{sample}.jsonl", "--seat", 0, "--json")
    *moves, total = hold("cli-review", out.splitlines())
    assert (status, total["type"], total["seat"]) == (0, "review", 0)
    assert [move["number"] for move in moves] == list(range(1, len(moves) + 1))
    assert moves[0]["chance"] - total["cost"] + total["luck"] == pytest.approx(total["result"])
    assert all(bool(move["reason"]) == (move["cost"] > 0) for move in moves)


@pytest.mark.parametrize(("option", "words"), [("--ascii", "100% |"), ("--plain", "highest at")])
def test_the_graph_has_a_form_in_ascii_and_one_in_words(run, option, words):
    status, out, _ = run("review", SAMPLES / "open-game-v1.jsonl", option)
    assert status == 0
    assert words in out
    assert out.isascii() or option == "--plain"


def test_a_seat_that_is_not_there_is_refused_with_those_that_are(run):
    status, out, err = run("review", SAMPLES / "record-v1.jsonl", "--seat", 9)
    assert (status, out) == (2, "")
    assert "no seat 9. Give --seat 0 for " in err


def test_with_no_game_to_review_it_says_what_to_do(run):
    status, _, err = run("review")
    assert status == 1
    assert "Finish a game first" in err


def test_the_graph_is_printed_before_most_moves_are_judged(run, monkeypatch):
    judged = review._Decision.judged

    def announced(decision):
        print("judging")
        return judged(decision)

    monkeypatch.setattr(review._Decision, "judged", announced)
    _, out, _ = run("review", SAMPLES / "open-game-v1.jsonl")
    before, after = out.split("100% |")
    assert before.count("judging") == 3 < after.count("judging")
