"""zeroconf, which needs an asyncio loop and so a thread of its own."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from zeroconf import (  # type: ignore[attr-defined]
    DNSOutgoing,
    DNSQuestion,
    DNSQuestionType,
    ServiceStateChange,
    Zeroconf,
)
from zeroconf import Error as ZeroconfError
from zeroconf import const as dns
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from shithead_lan import limits
from shithead_lan.net.addresses import LOOPBACK, Adapter, Endpoint, dialable, is_ipv6
from shithead_lan.net.discovery.advert import SERVICE, Advert, Candidate
from shithead_lan.net.discovery.responder import Responder
from shithead_lan.net.nearby import segments

_RESOLVE_MILLISECONDS = 3000
_QUESTION = DNSQuestionType.QM  # A unicast answer would reach only one process on this machine.
# zeroconf's browser asks at once and after 1, 5 and 14 s, and then stops. From there on each pause
# is twice the one before, up to an hour (RFC 6762, 5.2).
_BROWSERS_SECONDS = 14
_FIRST_PAUSE_SECONDS = 18
_LONGEST_PAUSE_SECONDS = 3600


class ZeroconfThread:
    """Advertises and browses on fixed adapters. `run` blocks; any thread may call the rest."""

    def __init__(
        self,
        interface: str | None,
        adapters: list[Adapter],
        heard: Callable[[list[Candidate]], None],
    ) -> None:
        self._interface = interface
        self._segments = segments(adapters, with_loopback=interface is None)
        self._heard = heard
        self._candidates: dict[str, Candidate] = {}  # Oldest first.
        self._lookups: dict[str, asyncio.Task[None]] = {}
        self._advert: Advert | None = None
        self._must_search = True
        self._stopping = False
        self._wake = asyncio.Event()
        self._loop = asyncio.SelectorEventLoop()
        # A packet that upsets zeroconf must not print a traceback over the game.
        self._loop.set_exception_handler(lambda _loop, _context: None)

    def advertise(self, advert: Advert | None) -> None:
        self._advert = advert
        self._nudge()

    def search_afresh(self) -> None:
        self._must_search = True
        self._nudge()

    def stop(self) -> None:
        self._stopping = True
        self._nudge()

    def _nudge(self) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.call_soon_threadsafe(self._wake.set)

    def run(self) -> str | None:
        """Returns after the goodbye, or early with the reason why mDNS cannot be used."""
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        except (OSError, RuntimeError, ValueError, ZeroconfError) as error:
            return getattr(error, "strerror", None) or str(error) or type(error).__name__
        return None

    async def _serve(self) -> None:
        searching: asyncio.Task[None] | None = None
        responders: list[Responder] = []
        browsing = AsyncZeroconf(zc=self._open_for_browsing())
        try:
            while not self._stopping:
                self._wake.clear()
                if self._must_search:
                    self._must_search = False
                    await _cancel(searching)
                    searching = asyncio.create_task(self._search(browsing.zeroconf))
                if self._advert:
                    responders = responders or self._open_responders()
                    for responder in responders:
                        await responder.publish(self._advert)
                await self._wake.wait()
        finally:
            await _cancel(searching)
            await asyncio.gather(browsing.async_close(), *(one.close() for one in responders))

    def _open_for_browsing(self) -> Zeroconf:
        if not self._segments:
            raise OSError("it is never used through a VPN")
        addresses = [segment.address for segment in self._segments]
        chosen = [address for address in addresses if not is_ipv6(address)]
        if chosen in ([], [LOOPBACK]):
            chosen = addresses
        with suppress(OSError):  # One odd interface can fail them all.
            return Zeroconf(chosen)
        return Zeroconf(chosen[:1])

    def _open_responders(self) -> list[Responder]:
        responders = []
        for segment in self._segments:
            with suppress(OSError, RuntimeError):
                responders.append(Responder(segment))
        return responders

    async def _search(self, zeroconf: Zeroconf) -> None:
        async with AsyncServiceBrowser(
            zeroconf, SERVICE, handlers=[self._changed], question_type=_QUESTION
        ):
            await asyncio.sleep(_BROWSERS_SECONDS)
            pause = _FIRST_PAUSE_SECONDS
            while True:
                await asyncio.sleep(pause)
                zeroconf.async_send(question_for(SERVICE))
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _changed(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        lookup = self._lookups.pop(name, None)
        if lookup:
            lookup.cancel()
        if state_change is ServiceStateChange.Removed:
            self._forget(name)
            return
        if len(self._lookups) >= limits.ADVERTS:
            oldest = next(iter(self._lookups))
            self._lookups.pop(oldest).cancel()
            self._forget(oldest)
        self._lookups[name] = asyncio.create_task(self._look_up(zeroconf, name))

    def _forget(self, name: str) -> None:
        if self._candidates.pop(name, None):
            self._heard(list(self._candidates.values()))

    async def _look_up(self, zeroconf: Zeroconf, name: str) -> None:
        with suppress(ZeroconfError):
            info = AsyncServiceInfo(SERVICE, name)
            if not await info.async_request(zeroconf, _RESOLVE_MILLISECONDS, _QUESTION):
                return
            key = info.decoded_properties.get("key") or ""
            table = info.decoded_properties.get("table") or ""
            offered = (Endpoint(one, info.port or 0) for one in info.parsed_scoped_addresses())
            candidate = Candidate(key, table, dialable(offered, self._interface))
            if candidate.endpoints and candidate != self._candidates.get(name):
                self._candidates[name] = candidate
                self._heard(list(self._candidates.values()))


def question_for(name: str) -> DNSOutgoing:
    query = DNSOutgoing(dns._FLAGS_QR_QUERY)
    query.add_question(DNSQuestion(name, dns._TYPE_PTR, dns._CLASS_IN))
    return query


async def _cancel(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
        await asyncio.wait([task])
