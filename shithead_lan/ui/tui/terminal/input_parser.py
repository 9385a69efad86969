"""Turning whatever a terminal sends into Textual's events, without ever raising."""

import logging
import re
from collections.abc import Iterable, Iterator

from textual import events, messages
from textual._xterm_parser import XTermParser
from textual.message import Message

_log = logging.getLogger(__name__)

# The button, column and row are one byte each, offset by 32, so they are not text in any encoding.
_OLD_MOUSE_REPORT = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
# No terminal is asked for these, and Textual would take one for as many keys as it has characters.
_KITTY_KEY = re.compile(r"\x1b\[[\d;:]+u")
_OFFSET = 32
_RELEASED = 3


def with_modern_mouse_reports(data: bytes) -> bytes:
    """Rewrite X10 mouse reports as the SGR ones that Textual reads."""

    def rewrite(report: re.Match[bytes]) -> bytes:
        button, column, row = (max(0, byte[0] - _OFFSET) for byte in report.groups())
        if button == _RELEASED:  # A release does not say which button it was.
            return b"\x1b[<0;%d;%dm" % (column, row)
        return b"\x1b[<%d;%d;%dM" % (button, column, row)

    return _OLD_MOUSE_REPORT.sub(rewrite, data)


class InputParser:
    """Textual's parser, less the sequences that it raises on and the in-band resize reports.

    After one such report Textual takes every click to be in pixels, whether or not the terminal
    sends them so. The system reports each resize anyway.
    """

    def __init__(self, debug: bool = False) -> None:
        self._parser = XTermParser()

    def feed(self, text: str) -> Iterator[Message]:
        # One at a time, so that the keys after a bad sequence are not lost with it.
        for character in _KITTY_KEY.sub("", text):
            yield from self._checked(self._parser.feed(character))

    def tick(self) -> Iterator[Message]:
        """The events for a sequence that has waited too long for its end, such as Escape alone."""
        return self._checked(self._parser.tick())

    def _checked(self, parsed: Iterable[Message]) -> Iterator[Message]:
        try:
            for message in parsed:
                if isinstance(message, events.Resize | messages.InBandWindowResize):
                    self._parser.mouse_pixels = False
                else:
                    yield message
        except Exception as error:
            # Only its kind is logged: the text may be part of a table's code.
            _log.warning("Dropped an escape sequence that caused %s", type(error).__name__)
            self._parser = XTermParser()
