"""The file of `--bot-log`: every line to and from bot programs, for people to read.

Appends from several handles are not atomic on Windows. So one process writes the file, under a
lock, and the arena's other processes send it their lines.
"""

import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from threading import Lock
from typing import Literal, TypeAlias

from shithead_lan.errors import Failure
from shithead_lan.players.base import Warn
from shithead_lan.text import printable, quoted

# For one program's stderr and debug text, so that a flood cannot fill the disk.
CHATTER_BYTES = 16 * 1024 * 1024

# A file to open, or a function that passes whole lines on to whoever has it open.
LogTarget: TypeAlias = Path | Callable[[bytes], None]

_appending = Lock()


class LogFile:
    """Appends to the file, from any thread. If that fails, it warns once and writes no more."""

    def __init__(self, path: Path, warn: Warn) -> None:
        self._shown = quoted(path, 200)
        self._warn = warn
        try:
            # It shows a seat's hand, so it is for its owner only.
            self._file = open(  # noqa: SIM115
                path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)
            )
        except OSError as error:
            raise Failure(
                f"The bot log {self._shown} cannot be written: {error.strerror}. "
                "Give --bot-log another file."
            ) from None

    def append(self, lines: bytes) -> None:
        try:
            with _appending:
                if not self._file.closed:
                    self._file.write(lines)
        except OSError as error:
            self.close()
            self._warn(f"The bot log {self._shown} stops here: {error.strerror}.")

    def close(self) -> None:
        with _appending:
            self._file.close()


class BotLog:
    """Turns what one bot hears and says into lines of the log."""

    def __init__(self, target: LogTarget, warn: Warn) -> None:
        self._chatter_left = CHATTER_BYTES
        self._file = None
        if isinstance(target, Path):
            self._file = LogFile(target, warn)
            target = self._file.append
        self._append = target

    def write(self, process: int, mark: Literal[">", "<", "#", "!"], text: bytes) -> None:
        """`>` is to the bot, `<` a message from it, `#` its other output and `!` its stderr."""
        is_chatter = mark in "#!"
        if not text or (is_chatter and self._chatter_left < 0):
            return
        head = f"{datetime.now().time().isoformat('milliseconds')} {process} {mark} "
        lines = [printable(line.decode(errors="replace")) for line in text.splitlines()]
        entry = "".join(f"{head}{line}\n" for line in lines).encode()
        if is_chatter:
            self._chatter_left -= len(entry)
            if self._chatter_left < 0:
                entry = f"{head}(too much output; only messages are logged from here on)\n".encode()
        self._append(entry)

    def close(self) -> None:
        if self._file:
            self._file.close()
