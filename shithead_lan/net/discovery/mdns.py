"""mDNS as trio sees it: started when first needed, and again when the network changes."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import trio

from shithead_lan.concurrency import background
from shithead_lan.net.addresses import Adapter, every_adapter, own_addresses
from shithead_lan.net.discovery.advert import Advert, Candidate

if TYPE_CHECKING:
    from shithead_lan.net.discovery.zeroconf_thread import ZeroconfThread

_POLL_SECONDS = 1
_SECONDS_THAT_MEAN_SLEEP = 10
_SECONDS_BETWEEN_SEARCHES = 3


class Mdns:
    """Advertises this peer and collects the adverts of others.

    `changed` is called when `candidates`, `addresses` or `problem` has changed.
    """

    def __init__(self, interface: str | None, changed: Callable[[], None]) -> None:
        self.addresses = own_addresses(interface)
        self.interface = None if interface is None else self.addresses[0]
        self.adapters = every_adapter()
        self.candidates: list[Candidate] = []  # Oldest first.
        self.problem: str | None = None
        self.started = trio.Event()
        self._changed = changed
        self._needed = trio.Event()
        self._advert: Advert | None = None
        self._zeroconf: ZeroconfThread | None = None
        self._next_search = trio.current_time()

    @property
    def adapters_in_use(self) -> list[Adapter]:
        """Best first."""
        return [one for at in self.addresses for one in self.adapters if one.address == at]

    def advertise(self, advert: Advert) -> None:
        self._advert = advert
        self._needed.set()
        if self._zeroconf:
            self._zeroconf.advertise(advert)

    def search(self) -> None:
        """Ask the network now, and then ever less often. Call it when somebody goes missing."""
        self._needed.set()
        if self._zeroconf and trio.current_time() >= self._next_search:
            self._next_search = trio.current_time() + _SECONDS_BETWEEN_SEARCHES
            self._zeroconf.search_afresh()

    async def run(self) -> None:
        while True:
            async with background() as nursery:
                nursery.start_soon(self._serve, self.adapters_in_use)
                await self._wait_for_a_change()
            self.problem = None
            self._changed()

    async def _wait_for_a_change(self) -> None:
        """Returns when an address or a cable has changed, or the computer has slept."""
        before = self.adapters_in_use
        has_slept = False
        while self.adapters_in_use == before and not has_slept:
            # The wall clock runs on during sleep, and trio's may not.
            began = time.time()
            await trio.sleep(_POLL_SECONDS)
            has_slept = time.time() - began > _SECONDS_THAT_MEAN_SLEEP
            self.adapters = await trio.to_thread.run_sync(every_adapter)
            if self.interface is None:
                self.addresses = await trio.to_thread.run_sync(own_addresses, None)

    async def _serve(self, adapters: list[Adapter]) -> None:
        await self._needed.wait()
        token = trio.lowlevel.current_trio_token()

        def create() -> "ZeroconfThread":
            # Slow to import, so it is done off the event loop.
            from shithead_lan.net.discovery.zeroconf_thread import ZeroconfThread

            return ZeroconfThread(
                self.interface,
                adapters,
                lambda candidates: token.run_sync_soon(self._hear, candidates),
            )

        zeroconf = await trio.to_thread.run_sync(create)
        self._zeroconf = zeroconf
        zeroconf.advertise(self._advert)
        self.started.set()
        async with background() as nursery:
            nursery.start_soon(_call_when_cancelled, zeroconf.stop)
            with trio.CancelScope(shield=True):
                reason = await trio.to_thread.run_sync(zeroconf.run)
        if reason:
            self.problem = f"mDNS could not start ({reason})"
            self._changed()

    def _hear(self, candidates: list[Candidate]) -> None:
        self.candidates = candidates
        self._changed()


async def _call_when_cancelled(action: Callable[[], None]) -> None:
    try:
        await trio.sleep_forever()
    finally:
        action()
