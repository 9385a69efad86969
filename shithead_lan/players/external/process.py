"""Lines to and from a running program, which can neither block us nor fill our memory."""

import subprocess
import time
from collections import deque
from contextlib import suppress
from threading import Thread
from typing import IO

from shithead_lan.limits import LINE_BYTES
from shithead_lan.players.base import Checkpoint, no_checkpoint
from shithead_lan.players.external.channels import CHUNK_BYTES, Channel
from shithead_lan.players.external.process_group import ProcessGroup
from shithead_lan.players.external.program import Program
from shithead_lan.players.external.transcript import BotLog
from shithead_lan.players.external.watchdog import Watchdog
from shithead_lan.text import printable

_STDERR_BYTES = 16_000
_TAIL_CHARACTERS = 2000
_TAIL_LINES = 12
_POLL_SECONDS = 0.05
_ASLEEP_SECONDS = 0.5
_CATCH_UP_SECONDS = 0.005
_EXIT_SECONDS = 1.0
_TERMINATE_SECONDS = 0.3


class ProcessExited(Exception):
    """The program has exited, or closed its stdout."""


class LineTooLong(Exception):
    """The program printed more than LINE_BYTES without a newline."""


class Countdown:
    """A time limit that stands still while the computer sleeps or the runner is suspended.

    Whoever waits asks `left` at every poll, so a long gap means that the runner was not running.
    """

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self._asked_at = time.monotonic()

    def left(self) -> float:
        now = time.monotonic()
        if now - self._asked_at < _ASLEEP_SECONDS:
            self._left -= now - self._asked_at
        self._asked_at = now
        return self._left


class BotProcess:
    """Starts a program, and exchanges lines with it under time limits."""

    def __init__(self, program: Program, log: BotLog | None, checkpoint: Checkpoint) -> None:
        self._group = ProcessGroup(program)
        self._process = self._group.process
        self.pid = self._process.pid
        self._log = log
        self._checkpoint = checkpoint
        assert self._process.stdin
        assert self._process.stdout
        self._channel = Channel(self._process.stdin, self._process.stdout)
        self._lines: deque[bytes] = deque()
        self.unfinished_line = b""
        self._is_skipping = False
        self._has_ended = False
        self._stderr = b""
        self._stderr_reader = Thread(
            target=self._read_stderr, args=[self._process.stderr], daemon=True
        )
        self._stderr_reader.start()
        self._watchdog = Watchdog(self._process, program.limits) if program.limits else None

    @property
    def excess(self) -> str | None:
        """The limit for which it was killed, in words that follow its name."""
        return self._watchdog.excess if self._watchdog else None

    @property
    def stderr(self) -> str:
        """The end of what it has printed there, as printable lines."""
        # What was printed just before an answer may still be on its way through the other thread.
        self._stderr_reader.join(_CATCH_UP_SECONDS)
        lines = self._stderr.decode(errors="replace").splitlines()
        return "".join(f"{printable(line).rstrip()}\n" for line in lines)

    def stderr_tail(self) -> tuple[str, ...]:
        lines = self.stderr[-_TAIL_CHARACTERS:].splitlines()
        return tuple(line for line in lines if line)[-_TAIL_LINES:]

    def send(self, line: bytes) -> None:
        if self._log:
            self._log.write(self.pid, ">", line)
        self._channel.send(line + b"\n")

    def receive(self, countdown: Countdown) -> bytes:
        """The next line. Raises TimeoutError, ProcessExited or LineTooLong."""
        while not self._lines:
            self._split(self._next_chunk(countdown, self._checkpoint))
        line = self._lines.popleft()
        if len(line) > LINE_BYTES:
            raise LineTooLong
        return line

    def close(self, patient: bool) -> int | None:
        """End the program and its children. Gives its exit status if it ended by itself."""
        try:
            self._channel.hang_up()
            status = self._wait(_EXIT_SECONDS if patient else 0)
            if status is None:
                self._group.terminate()
                self._wait(_TERMINATE_SECONDS)
        finally:
            self._group.kill()
            self._channel.close()
        self._stderr_reader.join(_EXIT_SECONDS)
        return status

    def _wait(self, seconds: float) -> int | None:
        countdown = Countdown(seconds)
        # It may need to print before it can exit.
        with suppress(ProcessExited, TimeoutError):
            while True:
                self._next_chunk(countdown, no_checkpoint)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0, countdown.left()))
        return self._process.returncode

    def _next_chunk(self, countdown: Countdown, checkpoint: Checkpoint) -> bytes:
        while not self._has_ended:
            checkpoint()
            left = countdown.left()
            if left <= 0:
                raise TimeoutError
            chunk = self._channel.receive(min(left, _POLL_SECONDS))
            # A child may hold stdout open after the program itself has gone.
            if chunk is None and self._process.poll() is not None:
                chunk = self._channel.receive(_POLL_SECONDS) or b""
            if chunk:
                return chunk
            self._has_ended = chunk is not None
        raise ProcessExited

    def _split(self, chunk: bytes) -> None:
        if self._is_skipping:
            _, newline, chunk = chunk.partition(b"\n")
            self._is_skipping = not newline
        *lines, self.unfinished_line = (self.unfinished_line + chunk).split(b"\n")
        if len(self.unfinished_line) > LINE_BYTES:
            lines.append(self.unfinished_line)
            self.unfinished_line = b""
            self._is_skipping = True
        self._lines += lines

    def _read_stderr(self, pipe: IO[bytes]) -> None:
        unlogged = b""
        with suppress(OSError), pipe:
            while chunk := pipe.read(CHUNK_BYTES):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]
                if self._log:
                    unlogged += chunk
                    too_long = len(unlogged) > LINE_BYTES
                    whole = len(unlogged) if too_long else unlogged.rfind(b"\n") + 1
                    self._log.write(self.pid, "!", unlogged[:whole])
                    unlogged = unlogged[whole:]
        if self._log:
            self._log.write(self.pid, "!", unlogged)
