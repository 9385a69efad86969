"""Trio on a second thread, since Textual needs the main one for signals."""

import contextlib
import threading
from collections.abc import Awaitable, Callable

import trio

from shithead_lan.ui.common.session_handle import failures_ungrouped


class TrioThread:
    """Runs `work` for the length of a `with` block, which then raises whatever `work` did.

    `ended` is called on trio's thread once the work is `done`.
    """

    def __init__(self, work: Callable[[], Awaitable[None]], ended: Callable[[], None]) -> None:
        self.done = False
        self.error: BaseException | None = None
        self._work = work
        self._ended = ended
        self._scope = trio.CancelScope()
        self._started = threading.Event()
        self._token: trio.lowlevel.TrioToken | None = None
        self._thread = threading.Thread(target=self._run, name="trio")

    def __enter__(self) -> "TrioThread":
        self._thread.start()
        self._started.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self.call(self._scope.cancel)
        self._thread.join()
        if self.error:
            raise self.error

    def call(self, function: Callable[[], object]) -> None:
        """Run a function on trio's thread, soon. Safe in a signal handler."""
        if self._token:
            with contextlib.suppress(trio.RunFinishedError):
                self._token.run_sync_soon(function)

    def _run(self) -> None:
        try:
            with failures_ungrouped():
                trio.run(self._main)
        except BaseException as error:
            self.error = error
        finally:
            self.done = True
            self._started.set()
            self._ended()

    async def _main(self) -> None:
        self._token = trio.lowlevel.current_trio_token()
        self._started.set()
        with self._scope:
            await self._work()
