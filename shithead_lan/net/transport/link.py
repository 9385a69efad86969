"""A finished link: lines in and out, with bounded memory and a clean end."""

import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from shithead_lan import limits
from shithead_lan.concurrency import AutoResetEvent
from shithead_lan.net.addresses import Endpoint
from shithead_lan.net.transport.connection import LineConnection, LinkError

_FLUSH_SECONDS = 1
_BATCH_DELAY_SECONDS = 0.03


class Link:
    """`read` and `write` each run as a task, and both end when the link closes."""

    def __init__(self, connection: LineConnection, endpoint: Endpoint) -> None:
        self.endpoint = endpoint  # Where the other end listens.
        self.closed = trio.Event()
        self.why_closed = ""
        self._connection = connection
        connection.start_compressing()
        self._queue = bytearray()
        self._in_flight = 0
        self._work = AutoResetEvent()
        self._batching = trio.CancelScope()
        self._reading = trio.CancelScope()
        # Shielded, so that a goodbye still gets out while the program is being cancelled.
        self._writing = trio.CancelScope(shield=True)

    def send(self, line: bytes, *, flush: bool = True) -> None:
        """Queue a line. With `flush=False` it may wait a moment, to be written with others."""
        if self.closed.is_set():
            return
        self._queue += line + b"\n"
        if flush:
            self._work.set()
        elif self._batching.deadline == math.inf:
            self._batching.deadline = trio.current_time() + _BATCH_DELAY_SECONDS
        if len(self._queue) + self._in_flight > limits.SEND_QUEUE_BYTES:
            self.cut("the other end is not reading")

    def close(self, why: str = "this end hung up") -> None:
        """Stops reading now, and writing once the queue is empty or a moment has passed."""
        if not self.closed.is_set():
            self.why_closed = why
            self.closed.set()
            self._reading.cancel()
            self._writing.deadline = trio.current_time() + _FLUSH_SECONDS
            self._work.set()

    def cut(self, why: str = "the other end hung up") -> None:
        """Closes with no flush."""
        self.close(why)
        self._writing.cancel()
        self._queue.clear()

    async def read(self, deliver: Callable[[bytes], Awaitable[None]]) -> None:
        with self._reading:
            try:
                while not self.closed.is_set():
                    with trio.fail_after(limits.SILENCE_SECONDS):
                        line = await self._connection.read_line(limits.LINE_BYTES)
                    await deliver(line)
            except trio.TooSlowError:
                why = f"no line for {limits.SILENCE_SECONDS} s"
            except LinkError as error:
                why = str(error) or "the other end hung up"
            if not self.closed.is_set():
                self.cut(why)

    # Ctrl-C lands in some other task, and this one lives to send the goodbye.
    @trio.lowlevel.enable_ki_protection
    async def write(self) -> None:
        try:
            with self._writing, suppress(LinkError):
                while self._queue or not self.closed.is_set():
                    with self._batching:
                        await self._work.wait()
                    self._batching = trio.CancelScope()
                    await self._write_queue()
                await self._connection.hang_up()
        finally:
            self.cut()
            self._connection.close()

    async def _write_queue(self) -> None:
        batch = self._queue
        self._queue = bytearray()
        self._in_flight = len(batch)
        if batch:
            await self._connection.write(batch)
        self._in_flight = 0
