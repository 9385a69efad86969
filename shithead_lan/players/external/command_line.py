"""From a command line to a program's arguments, and what to say if it will not run."""

import glob
import os.path
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path, PurePath

from shithead_lan.errors import BadUsage, Failure
from shithead_lan.text import listed, nearest, printable, quoted

_WINDOWS = sys.platform == "win32"
# Each system and each kind of installation has only some of these.
PYTHONS = ("python", "py", "python3")
_INTERPRETER = re.compile(r"(py|python|pypy|node|ruby|perl|php|lua|sh|bash|java)[\d.]*(\.exe)?")
_SHOWN = 200
# Unlike pathlib's, these take any text at all: too long for a path, or an unknown user's home.
is_file = os.path.isfile
is_folder = os.path.isdir
_with_home = os.path.expanduser


def split_command(command: str, windows: bool = _WINDOWS, may_be_path: bool = True) -> list[str]:
    """Split as the platform's shell would. The whole path of a file needs no quotes."""
    if may_be_path and is_file(command):
        return [command]
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if windows:
        lexer.escape = ""
        lexer.quotes = '"'
    try:
        words = list(lexer)
    except ValueError:
        raise BadUsage(
            f"The bot command {quoted(command, _SHOWN)} ends inside a quote or after a backslash. "
            "Close the quote, or remove the backslash."
        ) from None
    if not words or not words[0] or "\0" in command:
        raise BadUsage("A bot needs a name, a file, a folder or a command line, such as mybot.py.")
    homes = ("~/", "~\\") if windows else ("~/",)
    return [_with_home(word) if word.startswith(homes) else word for word in words]


def expand_wildcard(bot: str) -> list[str]:
    """The files that `entries/*.py` stands for, which no shell on Windows works out for us."""
    is_pattern = "*" in bot and "\0" not in bot and not is_file(bot)
    if not is_pattern:
        return [bot]
    return sorted(glob.glob(_with_home(bot))) or [bot]  # noqa: PTH207


def as_typed(command: str) -> str:
    """A BOT as one argument for the person's shell."""
    command = printable(command)
    if " " in command and re.fullmatch(r"[\w ./:=,+~'-]+", command):
        return f'"{command}"'
    return _joined([command])


def needs_quotes(words: Sequence[str]) -> BadUsage:
    return BadUsage(
        f"A bot's command must be one argument, so put it in quotes: {as_typed(_joined(words))}."
    )


def check_quotes(bots: Sequence[str], built_in: Container[str] = ()) -> None:
    """Refuses what can only be the loose words of a command, before anything waits for it."""
    for bot, following in pairwise([*bots, ""]):
        has_file = following not in built_in and is_file(following)
        if is_folder(bot):
            continue
        if is_interpreter(bot):
            raise needs_quotes([bot, following if has_file else "FILE"])
        is_installed = bot not in built_in and not is_file(bot) and can_start(bot)
        if is_installed and has_file and not can_start(following):
            raise needs_quotes([bot, following])


def why_it_will_not_run(program: str, error: OSError, built_in: Iterable[str]) -> Failure:
    shown = quoted(program, _SHOWN)
    path = PurePath(program)
    if is_file(program):
        fix = _how_to_run(program)
        return Failure(f"The bot {shown} is a file, but cannot be run as it was given. {fix}")
    # Looking for a name is "denied", not "not found", if any folder on the PATH is unreadable.
    is_missing = (
        isinstance(error, PermissionError) and path.name == program and not can_start(program)
    )
    if not (is_missing or isinstance(error, FileNotFoundError)):
        return Failure(f"The bot {shown} cannot be started: {error.strerror}. Check the command.")
    other = next(filter(can_start, PYTHONS), None)
    if program in PYTHONS and other:
        return Failure(f"There is no program called {shown} here. Type {other} in its place.")
    meant = nearest(program.lower(), built_in)
    if path.name == program and meant:
        return Failure(f"There is no built-in bot or program called {shown}. Did you mean {meant}?")
    return Failure(
        f"The bot program {shown} was not found. Check its path and that it is installed, "
        f"or use a built-in bot: {listed(built_in, 'or')}."
    )


def _how_to_run(file: str) -> str:
    if _WINDOWS or not _looks_like_a_program(file):
        return "Compile it, or put the program that runs it in front, with quotes around both."
    with_folder = file if "/" in file else f"./{file}"
    typed = as_typed(with_folder)
    if not os.access(file, os.X_OK):
        return f"Run `chmod +x {typed}`, and then give the bot as {typed}."
    if with_folder != file:
        return f"Put ./ in front of a program that is in this folder: {typed}."
    return "Check that its #! line names an installed program, or that it was compiled here."


def _looks_like_a_program(file: str) -> bool:
    """Whether it is compiled, or names its interpreter."""
    with suppress(OSError), Path(file).open("rb") as opened:
        head = opened.read(64)
        return head.startswith(b"#!") or b"\0" in head
    return False


def is_interpreter(bot: str) -> bool:
    return bool(_INTERPRETER.fullmatch(PurePath(bot).name)) and can_start(bot)


def can_start(program: str) -> bool:
    return "\0" not in program and shutil.which(program) is not None


def _joined(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if _WINDOWS else shlex.join(words)
