"""The installed command in a real POSIX terminal, which a test types into and reads."""

import os
import re
import select
import struct
import subprocess
import sys
import time

if sys.platform != "win32":
    import fcntl
    import termios

PATIENCE = 120
_SECONDS_BETWEEN_PRESSES = 0.4  # Any quicker, and they are taken for a held key.
ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$]*[a-zA-Z]")
NORMAL_SCREEN = "\x1b[?1049l"


class Terminal:
    def __init__(self, home, command):
        self.master, self.slave = os.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        env = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        self.process = subprocess.Popen(
            command,
            env=env | {"SHITHEAD_LAN_HOME": str(home), "TERM": "xterm-256color", "PYTHONUTF8": "1"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
        )

    @property
    def text(self):
        """Everything drawn since `forget`. A row that changes is always drawn whole."""
        return ESCAPES.sub("", self.output.decode(errors="replace"))

    def forget(self):
        self.output = b""

    def read(self):
        while select.select([self.master], [], [], 0.02)[0]:
            self.output += os.read(self.master, 65536)

    def type(self, keys):
        os.write(self.master, keys.encode() if isinstance(keys, str) else keys)

    def hang_up(self):
        os.close(self.master)
        self.master = None

    def scrollback(self):
        """What is left on the screen once the program has ended."""
        wait([self], lambda terminal: terminal.process.poll() is not None)
        self.read()
        assert termios.tcgetattr(self.slave) == self.modes
        after = self.output.decode(errors="replace").rpartition(NORMAL_SCREEN)[2]
        return ESCAPES.sub("", after).replace("\r", "")

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.slave)
        if self.master is not None:
            os.close(self.master)


def wait(terminals, wanted, pressing=""):
    """Until every terminal has shown a text, or a function is true of it."""
    check = wanted if callable(wanted) else lambda terminal: wanted in terminal.text
    deadline = time.monotonic() + PATIENCE
    next_press = 0
    while waiting := [terminal for terminal in terminals if not check(terminal)]:
        assert time.monotonic() < deadline, f"no {wanted!r} in {waiting[0].text[-2000:]}"
        ended = [terminal for terminal in waiting if terminal.process.poll() is not None]
        for terminal in terminals:
            terminal.read()
        assert all(map(check, ended)), f"it ended with {ended[0].text[-2000:]}"
        if pressing and time.monotonic() >= next_press:
            next_press = time.monotonic() + _SECONDS_BETWEEN_PRESSES
            for terminal in waiting:
                terminal.type(pressing)
