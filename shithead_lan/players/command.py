"""From the BOT that somebody typed to a program's arguments, and what to say if it will not run."""

import os.path
import shlex
import sys
from collections.abc import Iterable
from pathlib import PurePath

from shithead_lan.errors import BadUsage, Failure
from shithead_lan.text import listed, nearest, quoted

_PYTHON = "python" if sys.platform == "win32" else "python3"
_RUNNERS = {".py": _PYTHON, ".js": "node", ".mjs": "node", ".rb": "ruby", ".sh": "sh"}
_SHOWN = 200
# Unlike pathlib's, these take any text at all: too long for a path, or an unknown user's home.
_is_file, _with_home = os.path.isfile, os.path.expanduser


def split_command(command: str, windows: bool = sys.platform == "win32") -> list[str]:
    """Split as the platform's shell would. The whole path of a file needs no quotes."""
    if _is_file(command):
        return [command]
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if windows:
        lexer.escape, lexer.quotes = "", '"'
    try:
        words = list(lexer)
    except ValueError:
        raise BadUsage(
            f"The bot command {quoted(command, _SHOWN)} ends inside a quote or after a backslash. "
            "Close the quote, or remove the backslash."
        ) from None
    if not words or not words[0] or "\0" in command:
        raise BadUsage(f'A bot needs a name or a command line, such as "{_PYTHON} mybot.py".')
    return [_with_home(word) if word.startswith("~/") else word for word in words]


def why_it_will_not_run(program: str, error: OSError, built_in: Iterable[str]) -> Failure:
    shown, path = quoted(program, _SHOWN), PurePath(program)
    if _is_file(program):
        if runner := _RUNNERS.get(path.suffix.lower()):
            fix = f'Put the program that runs it in front, in quotes: "{runner} FILE".'
        elif isinstance(error, FileNotFoundError) and path.name == program:
            fix = "Put ./ in front of a program that is in this folder."
        else:
            fix = "Compile it, make it executable, or put the program that runs it in front."
        return Failure(f"The bot {shown} is a file that cannot be run by itself. {fix}")
    if not isinstance(error, FileNotFoundError):
        return Failure(f"The bot {shown} cannot be started: {error.strerror}. Check the command.")
    if path.name == program and (meant := nearest(program.lower(), built_in)):
        return Failure(f"There is no built-in bot or program called {shown}. Did you mean {meant}?")
    return Failure(
        f"The bot program {shown} was not found. Check its path and that it is installed, "
        f"or use a built-in bot: {listed(built_in, 'or')}."
    )
