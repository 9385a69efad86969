"""Drives a controller under trio: it brings in the inputs, and carries out the effects.

Each input is dealt with whole, with no `await`, so nothing here needs a lock.
"""

import inspect
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import trio

from shithead_lan import limits
from shithead_lan.concurrency import background
from shithead_lan.errors import Failure
from shithead_lan.session.core.controller import SessionController
from shithead_lan.session.core.effects import Effect, Show, Stop
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.session.network import MeshAdapter
from shithead_lan.table.effects import HangUp, HostChanged, Later, Send, Suspected
from shithead_lan.text import quoted

_log = logging.getLogger(__name__)

_TICK_SECONDS = 0.1
_GAP_THAT_MEANS_SLEEP = 3


class SleepDetector:
    """Notices that this process has not run for a while."""

    def __init__(self) -> None:
        # The monotonic clock may stop while a machine sleeps, and the wall clock does not.
        self._last_asked = time.time()

    def has_slept(self, grace: float) -> bool:
        before = self._last_asked
        self._last_asked = time.time()
        return self._last_asked - before > min(_GAP_THAT_MEANS_SLEEP, grace / 2)


class SessionDriver:
    def __init__(
        self,
        controller: SessionController,
        network: MeshAdapter | None,
        show: Callable[[Snapshot], None],
    ) -> None:
        self._controller = controller
        self._network = network
        self._show = show
        self._sleep = SleepDetector()
        self._over = trio.Event()
        self._failure: Failure | None = None

    async def run(self, commands: trio.MemoryReceiveChannel[Command]) -> Failure | None:
        """Gives the failure that the session ended in, if it did."""
        async with background() as self._nursery:
            self._nursery.start_soon(self._keep_time)
            self._nursery.start_soon(self._read_commands, commands)
            if self._network:
                self._nursery.start_soon(self._read_links, self._network)
            await self._over.wait()
        return self._failure

    async def _keep_time(self) -> None:
        while True:
            self._give(partial(self._controller.tick, unix_time=time.time()))
            if self._network:
                self._network.update(self._now())
            await trio.sleep(_TICK_SECONDS)

    async def _read_commands(self, commands: trio.MemoryReceiveChannel[Command]) -> None:
        async for command in commands:
            self._give(partial(self._controller.command, command))

    async def _read_links(self, network: MeshAdapter) -> None:
        async for event in network.mesh.events:
            self._give(partial(network.arrived, event), redraw=False)

    async def _do_slow_work(self, later: Later[Any]) -> None:
        try:
            if inspect.iscoroutinefunction(later.job):
                result = await later.job()
            else:
                result = await trio.to_thread.run_sync(later.job, abandon_on_cancel=True)
        except Failure as failure:
            result = failure
        self._give(partial(later.then, result))

    def _give(self, an_input: Callable[[float], object], *, redraw: bool = True) -> None:
        """Give the controller one input, with the time, and do all that follows from it."""
        if self._over.is_set():
            return
        now = self._now()
        try:
            an_input(now)
            while effects := self._controller.poll_effects(now, redraw=redraw):
                for effect in effects:
                    self._perform(effect)
        except Failure as failure:
            # Something could not be saved, so from this moment nothing may be sent.
            self._perform(Stop(failure))

    def _now(self) -> float:
        """Every input reads this first, so that none is judged by timers that ran on in a sleep."""
        table = self._controller.table
        now = time.monotonic()
        if self._sleep.has_slept(table.game.config.grace if table.game else limits.GRACE_SECONDS):
            _log.info("this process stood still, so its timers start again")
            table.wake(now)
        return now

    def _perform(self, effect: Effect) -> None:
        match effect:
            case Send() if self._network:
                self._network.perform(effect)
            case HangUp(link, why) if self._network:
                _log.info("hanging up on %s: %s", self._who(link), why)
                self._network.perform(effect)
            case Later():
                self._nursery.start_soon(self._do_slow_work, effect)
            case Show(snapshot):
                self._show(snapshot)
            case Suspected(key, why, seconds):
                _log.info("suspecting %s: %s for %.1f s", self._who(key), why, seconds)
            case HostChanged(before, after, why):
                _log.info("host %s gives way to %s: %s", self._who(before), self._who(after), why)
            case Stop(failure):
                self._failure = failure
                self._over.set()

    def _who(self, key: str) -> str:
        table = self._controller.table
        return f"{key[:8]} {quoted(table.name_of(key))}" if table.member(key) else key[:8]
