"""At most one link to each key, and one ordered stream of what happens on them."""

import logging
import weakref
from contextlib import suppress
from dataclasses import dataclass

import trio

from shithead_lan import limits
from shithead_lan.net.addresses import Endpoint
from shithead_lan.net.transport.handshake import SETTLE, AuthenticatedPeer, Settle
from shithead_lan.net.transport.link import Link

_log = logging.getLogger(__name__)

# Short, because a line waits behind this many of a flooder's. Links that wait take turns.
_WAITING_EVENTS = 16
_MOST_SHUNNED = 256


@dataclass(frozen=True, slots=True)
class Linked:
    key: str


@dataclass(frozen=True, slots=True)
class Received:
    key: str
    line: bytes


@dataclass(frozen=True, slots=True)
class Unlinked:
    key: str


@dataclass(frozen=True, slots=True)
class NetworkWarning:
    text: str


Event = Linked | Received | Unlinked | NetworkWarning


class LinkPool:
    def __init__(self, own_key: str, nursery: trio.Nursery) -> None:
        self._own_key = own_key
        self._nursery = nursery
        self._events, self.events = trio.open_memory_channel[Event](_WAITING_EVENTS)
        self._latest: dict[str, Link] = {}
        # Every link whose Unlinked is still to come, with the event that says it has.
        self._unreported: dict[Link, trio.Event] = {}
        self._settling = weakref.WeakValueDictionary[str, trio.Lock]()
        self._shunned: dict[str, float] = {}
        self._leaving = False

    def get(self, key: str) -> Link | None:
        link = self._latest.get(key)
        return link if link and not link.closed.is_set() else None

    @property
    def is_empty(self) -> bool:
        return not self._unreported

    def has_room(self, address: str, *, member: bool) -> bool:
        if member:
            return len(self._unreported) < 2 * limits.LINKS
        from_there = sum(link.endpoint.address == address for link in self._unreported)
        return len(self._unreported) < limits.LINKS and from_there < limits.LINKS_AN_ADDRESS

    def shun(self, key: str, seconds: float) -> None:
        self._shunned[key] = max(trio.current_time() + seconds, self._shunned.get(key, 0))
        if len(self._shunned) > _MOST_SHUNNED:
            del self._shunned[min(self._shunned, key=self._shunned.__getitem__)]

    def is_shunned(self, key: str) -> bool:
        return key in self._shunned and trio.current_time() < self._shunned[key]

    def close_all(self) -> None:
        self._leaving = True
        for link in self._unreported:
            link.close()

    async def settle(self, peer: AuthenticatedPeer, endpoint: Endpoint) -> bool:
        """Agrees with the other end whether this connection becomes the link.

        It does unless both ends already have one: a link that only one end holds is dead. The
        lower key leads, one connection at a time, so two that cross get the same verdicts.
        """
        leading = self._own_key < peer.key
        theirs = None if leading else await peer.connection.receive(SETTLE)
        async with self._settling.setdefault(peer.key, trio.Lock()):
            linked = self.get(peer.key) is not None
            await peer.connection.send(Settle(linked))
            theirs = theirs or await peer.connection.receive(SETTLE)
            if (linked and theirs.linked) or self._leaving or self.is_shunned(peer.key):
                return False
            self._add(peer.key, Link(peer.connection, endpoint))
            return True

    def _add(self, key: str, link: Link) -> None:
        previous = self._latest.get(key)
        if previous and not previous.closed.is_set():
            previous.cut("a newer link took its place")
        self._latest[key] = link
        self._unreported[link] = trio.Event()
        self._nursery.start_soon(link.write)
        previous_reported = self._unreported[previous] if previous else None
        self._nursery.start_soon(self._report, key, link, previous_reported)

    async def _report(self, key: str, link: Link, previous_reported: trio.Event | None) -> None:
        if previous_reported is not None:
            await previous_reported.wait()
        _log.info("linked to %s at %s", key[:8], link.endpoint)
        await self.tell(Linked(key))
        await link.read(lambda line: self.tell(Received(key, line)))
        _log.info("the link to %s closed: %s", key[:8], link.why_closed)
        await self.tell(Unlinked(key))
        self._unreported.pop(link).set()
        if self._latest[key] is link:
            del self._latest[key]

    async def tell(self, event: Event) -> None:
        with suppress(trio.BrokenResourceError):  # Nobody is listening any more.
            await self._events.send(event)
