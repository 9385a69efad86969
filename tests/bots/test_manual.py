"""The examples in the guide and in the protocol's page are run as they are written."""

import json
import re
import shlex
import subprocess
import sys

import msgspec
import pytest

from shithead_lan.arena.conformance import check_bot
from shithead_lan.arena.deals import Deal
from shithead_lan.arena.play import play_game
from shithead_lan.game.position_parser import guess_position
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.view import View
from shithead_lan.players.base import Fault, Faulted
from shithead_lan.players.builtin.baseline import Greedy
from shithead_lan.players.registry import open_player
from tests.players.helpers import AMPLE, CLASSIC, ROOT, command, json_lines
from tests.support import cli

home = cli.home
run = cli.run

GUIDE = (ROOT / "docs" / "bots" / "README.md").read_text("utf-8")
STARTER = [sys.executable, "-S", ROOT / "bots" / "starter.py"]
DEALT = "5H JD 3C 4S 9H AS 3H 7C KC 6S 4D 8H 10S 5C KD 7S 7D QH 9S 6C JC"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def test_the_guides_commands_run_its_first_bot(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks("sh")).splitlines():
        words = shlex.split(line, comments=True)
        if "new" not in words:
            words += ["--bot-seconds", AMPLE]
        if "arena" in words:
            words += ["--jobs", 1]
        done = run(*words[1:])
        assert (done.status, "mybot" in done.err) == (0, False), done.err
        assert "mybot" in done.out
    assert (tmp_path / "talk.log").exists()


def test_the_guides_better_bot_passes_and_is_about_as_good_as_greedy(run, tmp_path):
    first, better = blocks("python")
    head, send, rest = first.partition("def send")
    (tmp_path / "mybot.py").write_text(f"{head}{better}\n\n{send}{rest}")
    bot = command(sys.executable, "-S", tmp_path / "mybot.py")
    assert list(check_bot(bot, AMPLE, None, pytest.fail))[-1].ok
    options = f"--games 60 --seed 1 --jobs 1 --bot-seconds {AMPLE} --json".split()
    [result] = json_lines(run("arena", bot, "greedy", *options).out)
    assert 24 <= result["bots"][0]["first"] <= 36


def test_the_guides_turn_lists_the_moves_of_its_view():
    [turn] = map(json.loads, blocks("json"))
    position = guess_position(CLASSIC, msgspec.convert(turn["view"], View), list.reverse)
    assert json.loads(msgspec.json.encode(CLASSIC.legal(position))) == turn["legal"]


class Leaver(Greedy):
    def choose(self, legal, idle, look):
        if len(look().view.pile) > 2:
            raise Faulted(Fault("crashed", "left", ""))
        return super().choose(legal, idle, look)


def example_conversation(log):
    deck = dict.fromkeys([*DEALT.split(), *deck_for(CLASSIC.rules, 2)])
    deal = Deal(tuple(deck), dealer=1, seeds=(8812, 1))
    with open_player(command(*STARTER), log, pytest.fail) as starter:
        play_game(CLASSIC, [starter, Leaver()], deal, AMPLE, names=["starter-py", "Bo"])
    lines = [line.split(" ", 3) for line in log.read_text("utf-8").splitlines()]
    return [({">": "→", "<": "←"}[mark], text) for _, _, mark, text in lines]


def test_the_protocols_example_is_what_both_sides_really_say(tmp_path):
    page = (ROOT / "protocol" / "bot.md").read_text("utf-8")
    written = re.findall(r"^([→←]) (\{.*)$", page, re.MULTILINE)
    assert written == example_conversation(tmp_path / "log")
    said = {way: [text for mark, text in written if mark == way] for way in "→←"}
    done = subprocess.run(STARTER, input="\n".join(said["→"]), capture_output=True, text=True)
    assert done.stdout.splitlines() == said["←"]
