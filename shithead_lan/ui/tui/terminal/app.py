"""The part of the app that deals with the terminal itself, and running it."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from textual import on
from textual.app import App
from textual.driver import Driver

from shithead_lan.errors import Stopped
from shithead_lan.ui.common.session_handle import stop_signals

_log = logging.getLogger(__name__)


class TerminalApp(App[None], inherit_bindings=False):
    """An app that any input leaves running, and that can be stopped, continued and redrawn."""

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            from shithead_lan.ui.tui.terminal.windows_driver import WindowsDriver

            return WindowsDriver
        else:  # noqa: RET505 - mypy reads only this platform's branch
            from shithead_lan.ui.tui.terminal.posix_driver import PosixDriver

            return PosixDriver

    def action_stop_job(self) -> None:
        """Go back to the shell until `fg`. Windows has no such thing."""
        stop_job = getattr(self._driver, "stop_job", None)
        if stop_job:
            stop_job()

    @on(Driver.SignalResume)
    def action_redraw(self) -> None:
        """Draw every cell again, over whatever another program has written."""
        self.screen.refresh(layout=True)

    def _print_error_renderables(self) -> None:
        """Textual's traceback shows local variables, cards and keys among them."""
        self._exit_renderables.clear()


def run_app(app: TerminalApp, stop: Callable[[], None]) -> None:
    """Run the app until it exits. Raises Stopped if it fails.

    Args:
        stop: Called for a signal or a closed terminal. It must lead the app to exit.
    """

    def check_terminal() -> None:
        if not os.isatty(0):
            stop()

    if os.isatty(0):
        app.call_later(app.set_interval, 1, check_terminal)
    with _handling_signals(stop):
        app.run()
    if app.return_code != 0:
        _log.error("The screen failed", exc_info=app._exception)
        cause = f" ({type(app._exception).__name__})" if app._exception else ""
        raise Stopped(
            f"The screen failed{cause}. If you were in a game, go back to it with "
            "`shithead-lan resume`, and add --plain if it fails again."
        )


@contextmanager
def _handling_signals(stop: Callable[[], None]) -> Iterator[None]:
    numbers = [signal.SIGINT, *stop_signals()]
    before = {number: signal.signal(number, lambda *_: stop()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
