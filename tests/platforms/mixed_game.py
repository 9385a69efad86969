"""Windows and Linux find each other over mDNS and play, each hosting once. `.ci/wine` runs it."""

import sys
import tempfile
from pathlib import Path

from tests.platforms import lan
from tests.support import namespaces
from tests.support.processes import COMMAND, STARTER


def play_both_ways(windows_python):
    windows = [*lan.wine_on(1), windows_python, "-m", "shithead_lan"]
    linux = [*namespaces.on(2), *COMMAND]
    windows_bot = ["--bot", r"python bots\starter.py"]
    linux_bot = ["--bot", STARTER]
    with tempfile.TemporaryDirectory() as scratch:
        host = [*windows, "host", *windows_bot]
        guest = [*linux, "join", *linux_bot]
        lan.play(Path(scratch, "first"), host, lambda _: guest)
        print("ok: Linux joined Windows")
        host = [*linux, "host", *linux_bot]
        guest = [*windows, "join", *windows_bot]
        lan.play(Path(scratch, "second"), host, lambda _: guest)
        print("ok: Windows joined Linux")


if __name__ == "__main__":
    if lan.INSIDE not in sys.argv:
        lan.run_again_on_lan(__spec__.name, hosts=2)
    play_both_ways(sys.argv[1])
