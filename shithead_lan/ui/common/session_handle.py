"""Running a session for a front end, and the ways in which it can be brought to an end."""

import contextlib
import signal
import sys
from collections.abc import Callable, Iterator

import trio

from shithead_lan.errors import Failure, Stopped
from shithead_lan.session.model.commands import Command, LeaveTable
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.ui.common.situation import in_game
from shithead_lan.ui.common.terminal import RunSession

_GOODBYE_SECONDS = 5
MOST_COMMANDS_WAITING = 64


class SessionHandle:
    """One running session. Every method is for trio's thread."""

    def __init__(self, run_session: RunSession, show: Callable[[Snapshot], None]) -> None:
        self.snapshot = Snapshot(stage="searching")
        self.leaving = False
        # Raised once the session has returned, if it was cut short for a reason worth telling.
        self.failure: Failure | None = None
        self._run_session = run_session
        self._show = show
        self._scope = trio.CancelScope()
        self._send, self._commands = trio.open_memory_channel[Command](MOST_COMMANDS_WAITING)

    async def run(self) -> None:
        with self._scope:
            await self._run_session(self._see, self._commands)
        if self.failure:
            raise self.failure

    def send(self, command: Command) -> None:
        if isinstance(command, LeaveTable) and not self.leaving:
            self.leaving = True
            self._scope.deadline = trio.current_time() + _GOODBYE_SECONDS
        with contextlib.suppress(trio.WouldBlock, trio.BrokenResourceError):
            self._send.send_nowait(command)

    def terminate(self) -> None:
        """Stop with no goodbye, so that the seat is held and the game can be resumed."""
        if in_game(self.snapshot) and not self.leaving:
            self.failure = Stopped("Stopped in mid-game. Go back to it with: shithead-lan resume")
        self._scope.cancel()

    def _see(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._show(snapshot)


def stop_signals() -> list[signal.Signals]:
    """The signals that end a session with no goodbye, but for those that `nohup` has turned off."""
    if sys.platform == "win32":
        wanted = [signal.SIGTERM, signal.SIGBREAK]
    else:
        wanted = [signal.SIGTERM, signal.SIGHUP]
    return [number for number in wanted if signal.getsignal(number) != signal.SIG_IGN]


@contextlib.contextmanager
def failures_ungrouped() -> Iterator[None]:
    """Nurseries wrap what they raise, and a Failure must reach the command line bare."""
    try:
        yield
    except BaseExceptionGroup as group:
        found, others = group.split(Failure)
        if others is not None:
            raise
        first: BaseException | None = found
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        assert first is not None
        raise first from None
