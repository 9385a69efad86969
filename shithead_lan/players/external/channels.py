"""Bytes to a program's stdin and from its stdout, without ever blocking on it.

Polling is twice as fast, but Windows cannot poll a pipe, so there each pipe has a thread.
"""

import os
import select
import sys
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

# Small, so that working through a flood never holds the GIL for long.
CHUNK_BYTES = 4096
# A program that falls this far behind in its reading misses what comes next.
UNSENT_BYTES = 4 * 1024 * 1024
_UNREAD_CHUNKS = 16


class ThreadedChannel:
    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._unread: SimpleQueue[bytes] = SimpleQueue()
        self._queued = 0
        self._written = 0
        self._closed = False
        Thread(target=self._write, args=[stdin], daemon=True).start()
        Thread(target=self._read, args=[stdout], daemon=True).start()

    def send(self, data: bytes) -> None:
        if self._queued - self._written < UNSENT_BYTES:
            self._queued += len(data)
            self._unsent.put(data)

    def receive(self, seconds: float) -> bytes | None:
        """Some output; None if none came in time; empty at the end of stdout."""
        try:
            return self._unread.get(timeout=seconds)
        except Empty:
            return None

    def hang_up(self) -> None:
        """Close stdin, after what has been sent."""
        self._unsent.put(b"")

    def close(self) -> None:
        self._closed = True

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while rest := self._unsent.get():
                while rest:
                    written = pipe.write(rest)
                    self._written += written
                    rest = rest[written:]

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while not self._closed and (chunk := pipe.read(CHUNK_BYTES)):
                self._unread.put(chunk)
                while self._unread.qsize() > _UNREAD_CHUNKS and not self._closed:
                    time.sleep(0.005)
        self._unread.put(b"")


class PolledChannel:
    """The same methods as ThreadedChannel's."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._stdin = stdin
        self._stdout = stdout
        self._unsent = bytearray()
        self._hanging_up = False
        if sys.platform != "win32":
            os.set_blocking(stdin.fileno(), False)

    def send(self, data: bytes) -> None:
        if len(self._unsent) < UNSENT_BYTES:
            self._unsent += data
        self._flush()

    def receive(self, seconds: float) -> bytes | None:
        writing = [self._stdin] if self._unsent else []
        readable, writable, _ = select.select([self._stdout], writing, [], seconds)
        if writable:
            self._flush()
        return self._stdout.read(CHUNK_BYTES) if readable else None

    def hang_up(self) -> None:
        self._hanging_up = True
        self._flush()

    def close(self) -> None:
        self._stdin.close()
        self._stdout.close()

    def _flush(self) -> None:
        try:
            del self._unsent[: self._stdin.write(self._unsent) or 0]
        except OSError:
            self._unsent.clear()
        if self._hanging_up and not self._unsent:
            self._stdin.close()


Channel = ThreadedChannel if sys.platform == "win32" else PolledChannel
