"""Lines to and from a running program, which can neither block us nor fill our memory.

Each pipe has a thread, because Windows cannot wait on a pipe with a time limit.
"""

import subprocess
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from shithead_lan.limits import LINE_BYTES
from shithead_lan.players.bot_log import BotLog
from shithead_lan.players.player import Pause
from shithead_lan.players.process_group import ProcessGroup
from shithead_lan.text import printable

_CHUNK_BYTES = 16 * 1024
_UNREAD_CHUNKS = 256
_UNSENT_LINES = 1000
_STDERR_BYTES = 2000
_STDERR_LINES = 12
_POLL_SECONDS = 0.05
_EXIT_SECONDS = 1.0
_TERMINATE_SECONDS = 0.3


class Ended(Exception):
    """The program has exited, or closed its stdout."""


class LineTooLong(Exception):
    pass


class Pipes:
    def __init__(self, arguments: Sequence[str], log: BotLog | None, pause: Pause) -> None:
        self._group = ProcessGroup(arguments)
        self._process = process = self._group.process
        self.pid = process.pid
        self._log, self._pause = log, pause
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._unread: SimpleQueue[bytes] = SimpleQueue()
        self._lines: deque[bytes] = deque()
        self.unfinished_line = self._stderr = b""
        self._skipping = self._ended = self._closing = False
        self._stderr_reader = Thread(target=self._read_stderr, args=[process.stderr], daemon=True)
        self._stderr_reader.start()
        Thread(target=self._read_stdout, args=[process.stdout], daemon=True).start()
        Thread(target=self._write_stdin, args=[process.stdin], daemon=True).start()

    def send(self, line: bytes) -> None:
        """Never blocks. A program that has stopped reading misses lines in the end."""
        if self._log:
            self._log.write(self.pid, ">", line)
        if self._unsent.qsize() < _UNSENT_LINES:
            self._unsent.put(line + b"\n")

    def receive(self, deadline: float) -> bytes:
        """The next line. Raises TimeoutError, Ended or LineTooLong."""
        while not self._lines:
            self._split(self._next_chunk(deadline))
        line = self._lines.popleft()
        if len(line) > LINE_BYTES:
            raise LineTooLong
        return line

    def stderr_tail(self) -> tuple[str, ...]:
        lines = self._stderr.decode(errors="replace").splitlines()
        return tuple(printable(line).rstrip() for line in lines if line.strip())[-_STDERR_LINES:]

    def close(self, patient: bool) -> int | None:
        """End the program and its children. Gives its exit status if it ended by itself."""
        self._closing = True
        self._unsent.put(b"")
        try:
            status = self._wait(_EXIT_SECONDS if patient else 0)
            if status is None:
                self._group.terminate()
                self._wait(_TERMINATE_SECONDS)
        finally:
            self._group.kill()
        self._stderr_reader.join(_EXIT_SECONDS)
        return status

    def _wait(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode

    def _next_chunk(self, deadline: float) -> bytes:
        while not self._ended:
            self._pause()
            left = deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError
            try:
                if chunk := self._unread.get(timeout=min(left, _POLL_SECONDS)):
                    return chunk
                self._ended = True
            except Empty:
                # A child may hold stdout open after the program itself has gone.
                self._ended = self._process.poll() is not None and self._unread.empty()
        raise Ended

    def _split(self, chunk: bytes) -> None:
        if self._skipping:
            _, newline, chunk = chunk.partition(b"\n")
            self._skipping = not newline
        *lines, self.unfinished_line = (self.unfinished_line + chunk).split(b"\n")
        if len(self.unfinished_line) > LINE_BYTES:
            lines.append(self.unfinished_line)
            self.unfinished_line, self._skipping = b"", True
        self._lines += lines

    def _write_stdin(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while rest := self._unsent.get():
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read_stdout(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                while self._unread.qsize() > _UNREAD_CHUNKS and not self._closing:
                    time.sleep(_POLL_SECONDS / 10)
                if not self._closing:
                    self._unread.put(chunk)
        self._unread.put(b"")

    def _read_stderr(self, pipe: IO[bytes]) -> None:
        unlogged = b""
        with suppress(OSError), pipe:
            while chunk := pipe.read(_CHUNK_BYTES):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]
                if self._log:
                    unlogged += chunk
                    whole = len(unlogged) if len(unlogged) > _CHUNK_BYTES else 0
                    whole = whole or unlogged.rfind(b"\n") + 1
                    self._log.write(self.pid, "!", unlogged[:whole])
                    unlogged = unlogged[whole:]
        if self._log:
            self._log.write(self.pid, "!", unlogged)
