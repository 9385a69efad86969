"""The console on Windows."""

import sys

from textual.drivers import win32, windows_driver

from shithead_lan.ui.tui.terminal.input_parser import InputParser

assert sys.platform == "win32"

_KITTY_KEYS_ON = "\x1b[>1u"

# Textual's input thread offers no other way to choose the parser.
vars(win32)["XTermParser"] = InputParser


class WindowsDriver(windows_driver.WindowsDriver):
    """Leaves the kitty keyboard mode off.

    Textual's own driver turns it on even under TEXTUAL_DISABLE_KITTY_KEY, which stops its parser
    from reading that mode's keys, Esc and Ctrl-C among them.
    """

    def write(self, data: str) -> None:
        if data != _KITTY_KEYS_ON:
            super().write(data)
