"""What a file or a folder stands for, wherever a bot is named."""

import shutil

import pytest

from shithead_lan.errors import Failure
from shithead_lan.players.external.program import name_of
from shithead_lan.players.registry import open_player
from tests.players.helpers import ROOT, hand_in, posix_only


def name_in_hello(bot):
    with open_player(str(bot), None, pytest.fail) as player:
        return player.name


@pytest.mark.parametrize("file", ["bot.py", "Main.PY", "player.py", "inner/bot.py"])
def test_a_folder_runs_inside_itself(file, tmp_path):
    hand_in(tmp_path / "Ann's bot" / file, "open('data.txt')").with_name("data.txt").touch()
    assert name_in_hello(tmp_path / "Ann's bot") == "starter-py"


def test_a_lone_file_does_not_import_a_neighbour_that_is_named_like_a_module(tmp_path):
    for name in ("ann", "json"):
        hand_in(tmp_path / f"{name}.py")
    for name in ("ann", "json"):
        assert name_in_hello(tmp_path / f"{name}.py") == "starter-py"


def test_a_command_file_may_have_a_path_from_windows(tmp_path):
    hand_in(tmp_path / "src" / "ai.py")
    (tmp_path / "command.txt").write_text(r"py .\src\ai.py")
    assert name_in_hello(tmp_path) == "starter-py"


def test_main_comes_before_bot(tmp_path):
    hand_in(tmp_path / "main.py")
    (tmp_path / "bot.py").write_text("raise SystemExit")
    assert name_in_hello(tmp_path) == "starter-py"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_command_file_builds_and_starts_the_bot_however_it_was_saved(encoding, tmp_path):
    hand_in(tmp_path / "Zoë plays.py", "open('built')")
    (tmp_path / "build.py").write_text("open('built', 'w')")
    text = '# Mine\r\n  python3 build.py\r\n\r\npython "Zoë plays.py" \r\n\r\n'
    (tmp_path / "Command.txt").write_bytes(text.encode(encoding))
    assert name_in_hello(tmp_path) == "starter-py"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": ""}, "holds no program"),
        ({"a.py": "", "b.js": ""}, 'could start from "a.py" or "b.js"'),
        ({"command.txt": "# later"}, "is empty"),
        ({"command.txt": "python b.py\npython a.py", "b.py": "1 / 0"}, "built: .*ZeroDivision"),
        ({"command.txt": "no-such-tool\npython a.py"}, '"no-such-tool" cannot be run'),
    ],
)
def test_a_folder_that_cannot_run_says_why(files, words, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(Failure, match=words):
        name_in_hello(tmp_path)


@posix_only
def test_an_executable_script_keeps_the_interpreter_that_it_names(tmp_path):
    script = tmp_path / "bot.py"
    script.write_text("""#!/bin/sh\necho '{"type":"hello","protocol":1,"name":"sh"}'; read a""")
    script.chmod(0o755)
    assert name_in_hello(script) == "sh"


@pytest.mark.skipif(not shutil.which("javac"), reason="javac is not installed")
def test_a_java_file_runs_under_another_name_than_its_class(tmp_path):
    copy = shutil.copy(ROOT / "bots/starter.java", tmp_path / "ann_1234.java")
    assert name_in_hello(copy) == "starter-java"


def test_a_bot_is_named_after_its_file_or_folder(tmp_path, monkeypatch):
    hand_in(tmp_path / "ann/bot.py")
    hand_in(tmp_path / "ann/other.py")
    monkeypatch.chdir(tmp_path / "ann")
    bots = [".", "../ann/", "bot.py", "python -u bot.py 3", "other.py", "engine --fast"]
    assert list(map(name_of, bots)) == ["ann", "ann", "ann", "ann", "other", "engine"]
