"""Limits on all the processes of a sandbox together.

The kernel's own limit on memory is for each process, and its limit on processes spares root.
"""

import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from shithead_lan.players.external.limits import Limits

_CHECK_SECONDS = 0.5
# Unlike the resident size, this counts a page that several processes share only once.
_PROPORTIONAL_SIZE = re.compile(rb"^Pss: +(\d+) kB", re.MULTILINE)


class Watchdog:
    """Kills a sandbox that passes its limits, and then says which in `excess`."""

    def __init__(self, bubblewrap: "subprocess.Popen[bytes]", limits: Limits) -> None:
        self._bubblewrap = bubblewrap
        self._limits = limits
        self._proc: Path | None = None
        self.excess: str | None = None
        Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self.excess:
            time.sleep(_CHECK_SECONDS)
            if self._bubblewrap.poll() is not None:
                return
            with suppress(OSError):  # It may end at any moment.
                self.excess = self._measure(self._processes())
        self._bubblewrap.kill()

    def _processes(self) -> list[Path]:
        """From the sandbox's own /proc, which is far quicker than a search of the computer's."""
        self._proc = self._proc or _own_proc(self._bubblewrap.pid)
        return list(self._proc.glob("[0-9]*")) if self._proc else []

    def _measure(self, processes: list[Path]) -> str | None:
        threads = 0
        kilobytes = 0
        for process in processes:
            with suppress(OSError):
                threads += len(list((process / "task").iterdir()))
                size = _PROPORTIONAL_SIZE.search((process / "smaps_rollup").read_bytes())
                kilobytes += int(size[1]) if size else 0
            if threads > self._limits.processes:
                return f"ran more than {self._limits.processes} processes and threads"
            if kilobytes > self._limits.megabytes * 1024:
                return f"used more than {self._limits.megabytes} MB of memory"
        return None


def _own_proc(bubblewrap: int) -> Path | None:
    """None until the sandbox is set up, since its first process sees ours until then."""
    import psutil

    with suppress(psutil.Error):
        for first in psutil.Process(bubblewrap).children():
            proc = Path(f"/proc/{first.pid}/root/proc")
            if proc.stat().st_dev != Path("/proc").stat().st_dev:
                return proc
    return None
