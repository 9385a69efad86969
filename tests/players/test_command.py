import pytest

from shithead_lan.errors import BadUsage
from shithead_lan.players.command import split_command


@pytest.mark.parametrize(
    ("typed", "windows", "words"),
    [
        (r"python C:\bots\my.py", True, ["python", r"C:\bots\my.py"]),
        (r'"C:\Program Files\x.exe" Ann' + "'s", True, [r"C:\Program Files\x.exe", "Ann's"]),
        (r"python my\ bot.py 'a b' #1", False, ["python", "my bot.py", "a b", "#1"]),
        ("bot $HOME; rm * | x", False, ["bot", "$HOME;", "rm", "*", "|", "x"]),
    ],
)
def test_a_command_is_split_as_the_platform_would_and_nothing_is_expanded(typed, windows, words):
    assert split_command(typed, windows) == words


def test_the_whole_path_of_a_file_needs_no_quotes(tmp_path):
    path = tmp_path / "Ann's best bot"
    path.touch()
    assert split_command(str(path)) == [str(path)]


@pytest.mark.parametrize("typed", ["", "  ", '""', 'python "bot.py', "bot\0"])
def test_a_command_that_makes_no_sense_is_refused(typed):
    with pytest.raises(BadUsage):
        split_command(typed)
