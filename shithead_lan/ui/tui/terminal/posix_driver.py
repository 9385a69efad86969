"""The terminal on Linux and macOS: reading it, drawing on it, and giving it back for Ctrl-Z."""

import codecs
import io
import os
import select
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from shithead_lan.ui.tui.terminal.input_parser import InputParser, with_modern_mouse_reports

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

assert sys.platform != "win32"

_INPUT_POLL_SECONDS = 0.1
_FOREGROUND_POLL_SECONDS = 0.2
# In-band resize reports and clicks in pixels, which another program may have left on.
_UNWANTED_MODES_OFF = "\x1b[?2048l\x1b[?1016l"


class _ForgivingFile(io.FileIO):
    """Ignores failed writes. Textual hangs after one, and a closed terminal fails them all."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


class PosixDriver(LinuxDriver):
    """Holds the terminal only while this job is in the foreground.

    After `bg` the game goes on undrawn, and `fg` brings the screen back.
    """

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        # Textual would draw on stderr, which may be a log.
        stdout = io.BufferedWriter(_ForgivingFile(sys.stdout.fileno(), "w", closefd=False))
        self._file = io.TextIOWrapper(stdout, sys.stdout.encoding, "replace")
        self._holds_terminal = False
        self._is_closed = False
        # Textual's own handlers run in the middle of whatever the event loop is doing.
        self._loop.add_signal_handler(signal.SIGTSTP, self.stop_job)
        self._loop.add_signal_handler(signal.SIGCONT, self._on_continued)

    def write(self, data: str) -> None:
        if self._holds_terminal:
            super().write(data)

    def start_application_mode(self) -> None:
        if self._holds_terminal or self._is_closed:
            return
        if self._is_in_background():
            # Polled, since `fg` sends no signal to a job that is running.
            self._loop.call_later(_FOREGROUND_POLL_SECONDS, self._take_terminal)
            return
        self._holds_terminal = True
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def stop_application_mode(self) -> None:
        if self._holds_terminal:
            # The shell may have taken the terminal already, if a wrapper of ours stopped first.
            with _handled_by(signal.SIG_IGN, signal.SIGTTOU):
                super().stop_application_mode()
            self._holds_terminal = False
            super().close()

    def disable_input(self) -> None:
        if self._holds_terminal:
            super().disable_input()

    def close(self) -> None:
        self._is_closed = True
        self._loop.remove_signal_handler(signal.SIGTSTP)
        self._loop.remove_signal_handler(signal.SIGCONT)
        self.stop_application_mode()

    def stop_job(self) -> None:
        """Give the terminal back and stop, as Ctrl-Z does. Returns when the job is continued."""
        self.stop_application_mode()
        # The whole group: the shell may be waiting for a wrapper, such as uv or the executable's
        # launcher. Where there is no shell to go back to, the system discards this signal.
        with _handled_by(signal.SIG_DFL, signal.SIGTSTP):
            os.killpg(0, signal.SIGTSTP)
        self._take_terminal()

    def _on_continued(self) -> None:
        # After SIGSTOP, which cannot be caught, the shell has written over the screen.
        if self._holds_terminal and not self._has_our_modes():
            self.stop_application_mode()
            self._take_terminal()

    def _take_terminal(self) -> None:
        self.start_application_mode()
        if self._holds_terminal:
            self.send_message(self.SignalResume())

    def _is_in_background(self) -> bool:
        with suppress(OSError):
            return os.tcgetpgrp(self.fileno) != os.getpgrp()
        return False

    def _has_our_modes(self) -> bool:
        with suppress(termios.error):
            flags: int = termios.tcgetattr(self.fileno)[tty.LFLAG]
            return flags == self._patch_lflag(flags)
        return True

    def _query_in_band_window_resize(self) -> None:
        self.write(_UNWANTED_MODES_OFF)

    def run_input_thread(self) -> None:
        parser = InputParser()
        decode = codecs.getincrementaldecoder(sys.stdin.encoding)("replace").decode
        while not self.exit_event.is_set():
            for message in (*parser.feed(decode(self._read())), *parser.tick()):
                self.process_message(message)

    def _read(self) -> bytes:
        if not select.select([self.fileno], [], [], _INPUT_POLL_SECONDS)[0]:
            return b""
        with suppress(OSError):
            data = os.read(self.fileno, 4096)
            if data:
                return with_modern_mouse_reports(data)
        # A closed terminal is always ready, with nothing. `run_app` will notice that it has gone.
        self.exit_event.wait(_INPUT_POLL_SECONDS)
        return b""


@contextmanager
def _handled_by(handler: signal.Handlers, number: signal.Signals) -> Iterator[None]:
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)
