import shutil
import subprocess
import sys

import pytest

from shithead_lan.arena.conformance import Verdict, check_bot
from shithead_lan.arena.starters import write_starter
from shithead_lan.errors import Failure
from tests.players.helpers import AMPLE, ROOT, command

BOTS = ROOT / "bots"


def needs(tool):
    return shutil.which(tool) or pytest.skip(f"{tool} is not installed")


def assert_passes(name, bot):
    *stages, verdict = check_bot(bot, AMPLE, None, pytest.fail)
    assert verdict == Verdict(name, ok=True, faults=0), stages


@pytest.mark.parametrize(
    ("language", "tool"),
    [("python", sys.executable), ("javascript", "node"), ("c", "cc"), ("java", "javac")],
    ids=["python", "javascript", "c", "java"],
)
def test_a_new_bot_passes_its_check(language, tool, tmp_path):
    needs(tool)
    source = write_starter(tmp_path / "Zoë's bot", language)
    assert f"`{source.name}`" in source.with_name("README.md").read_text("utf-8")
    assert_passes("Zoë_s bot", str(source.parent))


def test_a_new_bot_overwrites_nothing(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    with pytest.raises(Failure, match="not empty"):
        write_starter(tmp_path, "python")
    assert (tmp_path / "bot.py").read_text() == "mine"


def test_the_c_starter_has_no_warnings():
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    subprocess.run([needs("cc"), *flags, BOTS / "starter.c"], check=True)


def test_lookahead():
    assert_passes("lookahead", command(sys.executable, BOTS / "lookahead.py", 1))
