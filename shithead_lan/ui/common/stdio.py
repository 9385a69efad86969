"""Stdin and stdout as lines, in a way that never holds up the table."""

import contextlib
import errno
import io
import os
import queue
import re
import shutil
import signal
import stat
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator

import trio

from shithead_lan.errors import Stopped
from shithead_lan.ui.common.glyphs import safe
from shithead_lan.ui.common.terminal import is_terminal

LONGEST_LINE = 4096
_MOST_WRITES_WAITING = 50_000
_BACKGROUND_POLL_SECONDS = 0.5
# A line's indent, and the first column too if it is a row of a table.
_MARGIN = re.compile(r" +\S.*? {2,}(?=\S)| *")


class TerminalGone(Exception):
    """The terminal was closed, which is not the same as a person ending their input."""


class Input:
    """Reads lines from stdin on a thread. Bytes that are not UTF-8 become U+FFFD."""

    def __init__(self) -> None:
        self._unread = b""
        self._raw: io.RawIOBase | None = None
        # Unbuffered, because a thread left waiting in a buffered read holds a lock at exit.
        with contextlib.suppress(AttributeError, OSError, ValueError):
            self._raw = open(_take_stdin(), "rb", 0, closefd=False)  # noqa: SIM115
        self.is_terminal = self._raw is not None and is_terminal(sys.stdin)

    async def line(self) -> str | None:
        """The next line, cut off just past LONGEST_LINE; None at the end."""
        while b"\n" not in self._unread:
            self._unread = self._unread[: LONGEST_LINE + 1]
            more = await self._read()
            if not more:
                if not self._unread:
                    return None
                more = b"\n"
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        return line[: LONGEST_LINE + 1].decode("utf-8-sig", "replace").strip("\r")

    async def _read(self) -> bytes:
        while self._raw:
            try:
                data = await trio.to_thread.run_sync(self._raw.read, 4096, abandon_on_cancel=True)
            except OSError:
                data = None if self.is_terminal else b""
            if self.is_terminal and not self._raw.isatty():
                raise TerminalGone
            if data is not None:
                return data
            await trio.sleep(_BACKGROUND_POLL_SECONDS)
        return b""


def _take_stdin() -> int:
    """A descriptor on which a thread can wait for stdin without holding anything else up."""
    descriptor = sys.stdin.fileno()
    if sys.platform == "win32" and descriptor == 0 and not is_terminal(sys.stdin):
        # Loading a DLL, such as numpy's, inspects descriptor 0, and so waits for any read of it.
        descriptor = os.dup(0)
        with open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
    return descriptor


@contextlib.contextmanager
def reading_in_the_background() -> Iterator[None]:
    """A background job that reads its terminal gets an error, where it would have been stopped."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        try:
            yield
        finally:
            signal.signal(signal.SIGTTIN, before)


class Output:
    """Writes on its own thread, so that a slow reader cannot silence this peer's heartbeats."""

    def __init__(self) -> None:
        self.on_lost: Callable[[], None] = lambda: None
        self._lost = False
        self._error: OSError | None = None
        self._waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_all, daemon=True)

    def __enter__(self) -> "Output":
        self._writer.start()
        return self

    def __exit__(self, _kind: object, raised: BaseException | None, _trace: object) -> None:
        self._waiting.put(None)
        self._writer.join()
        if self._error and isinstance(raised, Stopped | None):
            raise self._error

    def write(self, text: str) -> None:
        if self._waiting.qsize() > _MOST_WRITES_WAITING:
            self._lose()
        elif not self._lost:
            self._waiting.put(text)

    def _write_all(self) -> None:
        try:
            while (text := self._waiting.get()) is not None:
                if not write_out(text):
                    return self._lose()
        except OSError as error:
            self._error = error
            self._lose()
        return None

    def _lose(self) -> None:
        self._lost = True
        with contextlib.suppress(trio.RunFinishedError):
            self.on_lost()


def as_text(lines: Iterable[str], ascii: bool) -> str:
    """The lines made safe to print and, for a terminal, wrapped between words."""
    lines = [safe(line, ascii) for line in lines]
    if is_terminal(sys.stdout):
        width = shutil.get_terminal_size().columns
        lines = [part for line in lines for part in _wrapped(line, width)]
    return "".join(f"{line}\n" for line in lines)


def _wrapped(line: str, width: int) -> list[str]:
    margin = _MARGIN.match(line)
    indent = " " * min(max(2, margin.end() if margin else 0), width // 2)
    return textwrap.wrap(
        line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    ) or [""]


def write_out(text: str) -> bool:
    """Write to stdout. False if nobody is there any more; any other fault raises OSError."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        reader_has_gone = is_closed_pipe(error) or error.errno == errno.EIO  # A closed terminal.
        flush_or_drop_stdout()
        if not reader_has_gone:
            raise
        return False
    return True


def is_closed_pipe(error: OSError) -> bool:
    """Whether the error means only that nobody reads stdout any more."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:  # Its word for a broken pipe.
        return error.filename is None and not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return error.errno == errno.EPIPE


def flush_or_drop_stdout() -> None:
    """Drop what cannot be written, or Python would try again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
