"""A measurement beside its baseline, and small tools for taking one."""

import os
import select
import statistics
import subprocess
import threading
import time
from pathlib import Path
from typing import NamedTuple

from nacl import bindings as sodium

from tests.support.processes import COMMAND


class Figure(NamedTuple):
    what: str
    measured: str
    baseline: str


class Multiplication:
    """The CPU time of one PyNaCl point multiplication, the unit for everything cryptographic.

    It is sampled all through a `with` block, since a shared machine's speed changes by the second.
    """

    def __enter__(self):
        self._samples = []
        self._done = threading.Event()
        self._sampler = threading.Thread(target=self._sample)
        self._sampler.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._sampler.join()
        self.seconds = statistics.mean(self._samples)

    def __str__(self):
        return f"one multiplication {self.seconds * 1e6:.0f} µs"

    def _sample(self):
        scalar = sodium.crypto_core_ed25519_scalar_reduce(os.urandom(64))
        point = sodium.crypto_scalarmult_ed25519_base_noclamp(scalar)
        while not self._done.wait(0.2):
            sodium.crypto_scalarmult_ed25519_noclamp(scalar, point)  # warms the caches
            began = time.thread_time()
            for _ in range(10):
                sodium.crypto_scalarmult_ed25519_noclamp(scalar, point)
            self._samples.append((time.thread_time() - began) / 10)


def median_seconds(action, runs):
    def once():
        began = time.perf_counter()
        action()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(runs))


class Ran(NamedTuple):
    output: str
    seconds: float
    megabytes: float


def run(home, *arguments):
    """One command, with its wall time and its peak memory."""
    began = time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | {"SHITHEAD_LAN_HOME": str(home)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as process:
        peak = 0
        while process.poll() is None and not select.select([process.stdout], [], [], 0.005)[0]:
            peak = megabytes(process.pid, "VmHWM") or peak
        output = process.stdout.read()
    assert process.returncode == 0, arguments
    return Ran(output, time.perf_counter() - began, peak)


def megabytes(pid, key="VmRSS"):
    """None once the process has ended."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(key)), None)
