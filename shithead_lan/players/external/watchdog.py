"""Limits on a program and all its descendants together.

The kernel's own limit on memory is for each process, and its limit on processes spares root.
"""

import subprocess
import time
from contextlib import suppress
from threading import Thread

from shithead_lan.players.external.limits import Limits

_CHECK_SECONDS = 0.5


class Watchdog:
    """Kills a sandbox that passes its limits, and then says which in `excess`."""

    def __init__(self, process: "subprocess.Popen[bytes]", limits: Limits) -> None:
        self._process = process
        self._limits = limits
        self.excess: str | None = None
        Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self.excess:
            time.sleep(_CHECK_SECONDS)
            if self._process.poll() is not None:
                return
            self.excess = self._measure()
        self._process.kill()

    def _measure(self) -> str | None:
        import psutil

        family = []
        with suppress(psutil.Error):
            family = psutil.Process(self._process.pid).children(recursive=True)
        threads = 0
        memory = 0
        for member in family[: self._limits.processes + 1]:
            with suppress(psutil.Error):
                threads += member.num_threads()
                # Unlike the resident size, this counts a page that several of them share once.
                memory += member.memory_full_info().pss
        if max(threads, len(family)) > self._limits.processes:
            return f"ran more than {self._limits.processes} processes and threads"
        if memory > self._limits.megabytes * 2**20:
            return f"used more than {self._limits.megabytes} MB of memory"
        return None
