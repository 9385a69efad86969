"""Lines between the peers of one table, each named by its key. Knows nothing of games."""

import logging
import random
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import chain, islice

import msgspec
import trio
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shithead_lan import limits
from shithead_lan.concurrency import background
from shithead_lan.errors import Failure
from shithead_lan.net.addresses import Endpoint, dialable, own_addresses
from shithead_lan.net.discovery.advert import Candidate, advert_for
from shithead_lan.net.discovery.mdns import Mdns
from shithead_lan.net.nearby import is_call_from_nearby, is_nearby
from shithead_lan.net.transport import handshake
from shithead_lan.net.transport.connection import (
    ConnectionClosed,
    LineConnection,
    LinkError,
)
from shithead_lan.net.transport.dialer import explain, race, resolve
from shithead_lan.net.transport.greeting import Summary, own_greeting, version_advice
from shithead_lan.net.transport.handshake import (
    AuthenticatedPeer,
    CodeNeeded,
    HandshakeRejected,
    OtherVersion,
    TooFar,
    TurnedAway,
    WrongCode,
)
from shithead_lan.net.transport.join_code import GuessLimiter, refuse_blank
from shithead_lan.net.transport.link_pool import (
    Event,
    Linked,
    LinkPool,
    NetworkWarning,
    Received,
    Unlinked,
)
from shithead_lan.net.transport.listener import Listener, bind_or_move
from shithead_lan.net.transport.tls import Credentials
from shithead_lan.text import quoted

__all__ = [
    "CodeNeeded",
    "Event",
    "Linked",
    "Mesh",
    "NetworkWarning",
    "Received",
    "Unlinked",
    "WrongCode",
    "open_mesh",
]

_log = logging.getLogger(__name__)

_TOO_FAR = (
    "was refused, for calling through a router or a VPN. To let such players in, host with "
    "--private and give them the code, or host with --interface."
)
_MOST_NOTICES = 20
_MOST_NOTICES_OF_CALLERS = 8
_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 2


@dataclass
class _Member:
    """A key that we keep a link to."""

    given: tuple[Endpoint, ...] = ()
    last_seen: tuple[Endpoint, ...] = ()
    last_failure: str = ""
    is_missing: bool = False
    redialling: trio.CancelScope = field(default_factory=trio.CancelScope)


class Mesh:
    """Owns the listening socket, the links and this peer's advert.

    Attributes:
        host: The key of the table's host, whose network is the one that strangers may call from.
        admit: Gives the reason why a key is not wanted, if it is not.
    """

    def __init__(
        self,
        credentials: Credentials,
        listener: Listener,
        interface: str | None,
        nursery: trio.Nursery,
    ) -> None:
        self.port = listener.port
        self.table: str | None = None
        self.code: str | None = None
        self.host: str | None = None
        self.admit: Callable[[str], str | None] = lambda _key: None
        self._credentials = credentials
        self._listener = listener
        self._nursery = nursery
        self._links = LinkPool(credentials.key, nursery)
        self.events: trio.MemoryReceiveChannel[Event] = self._links.events
        self._mdns = Mdns(interface, self._report_mdns)
        self._members: dict[str, _Member] = {}
        self._guesses = GuessLimiter()
        self._described: Summary | None = None
        self._summary: Summary | None = None
        self._noticed: set[str] = set()
        self._noticed_callers: set[str] = set()
        nursery.start_soon(listener.serve, self._answer)
        nursery.start_soon(self._mdns.run)

    @property
    def _is_host(self) -> bool:
        return self.host == self._credentials.key

    def addresses(self) -> list[str]:
        return list(self._mdns.addresses)

    def describe(self, summary: Summary) -> None:
        """Starts or updates what mDNS and probes are told."""
        if summary != self._described:
            self._described = summary
            private = summary.private or self.code is not None
            self._summary = msgspec.structs.replace(summary, private=private).for_strangers()
            self._mdns.advertise(advert_for(self._summary, self._credentials.key, self.port))

    def send(self, key: str, line: bytes, *, flush: bool = True) -> None:
        """Queues a line, or drops it if there is no link."""
        link = self._links.get(key)
        if link:
            link.send(line, flush=flush)

    def close(self, key: str, shun_seconds: float = 0) -> None:
        """Flushes and closes a link. For `shun_seconds` the key is neither dialled nor let in."""
        if shun_seconds:
            self._links.shun(key, shun_seconds)
        link = self._links.get(key)
        if link:
            link.close()

    def keep_linked(self, peers: Mapping[str, Sequence[Endpoint]]) -> None:
        """Dials these keys whenever they have no link. Links to other keys are left alone."""
        for key in self._members.keys() - peers.keys():
            self._members.pop(key).redialling.cancel()
        for key, endpoints in peers.items():
            if key == self._credentials.key:
                continue
            if key not in self._members:
                link = self._links.get(key)
                self._members[key] = _Member(last_seen=(link.endpoint,) if link else ())
                self._nursery.start_soon(self._redial, key, self._members[key])
            self._members[key].given = tuple(endpoints[: limits.ADDRESSES_A_PEER])

    async def search(self) -> None:
        """Starts to look for `others_advertised`, and returns once the search is under way."""
        self._mdns.search()
        await self._mdns.started.wait()

    def others_advertised(self) -> list[Candidate]:
        """Those who claim to be at this table, the lowest key first."""
        heard = (one for one in self._mdns.candidates if one.table == self.table)
        return sorted(one for one in heard if one.key != self._credentials.key)

    async def connect(self, endpoints: Sequence[Endpoint]) -> str:
        """Links to whoever answers first, learns the table's id, and returns that peer's key."""
        return await self._dial(await resolve(endpoints, self._mdns.interface), None)

    async def _redial(self, key: str, member: _Member) -> None:
        pause = _FIRST_PAUSE_SECONDS
        with member.redialling:
            if key < self._credentials.key:
                await trio.sleep(pause)  # Usually that saves the second of two handshakes.
            while True:
                began = trio.current_time()
                link = self._links.get(key)
                if link:
                    member.is_missing = False
                    await link.closed.wait()
                    if trio.current_time() - began > _LONGEST_PAUSE_SECONDS:
                        pause = _FIRST_PAUSE_SECONDS
                elif not self._links.is_shunned(key) and await self._try(key, member):
                    continue
                await trio.sleep_until(began + pause * random.uniform(0.8, 1))
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _try(self, key: str, member: _Member) -> bool:
        hints = (hint.endpoints for hint in reversed(self._mdns.candidates) if hint.key == key)
        endpoints = [
            *member.last_seen,
            *dialable(member.given, self._mdns.interface),
            *islice(chain.from_iterable(hints), limits.ADDRESSES_A_PEER),
        ]
        if endpoints and self.table:
            try:
                await self._dial(endpoints, key)
                member.last_failure = ""
            except Failure as failure:
                self._report_refusal(failure)
                if str(failure) != member.last_failure:
                    _log.info("cannot reach %s: %s", key[:8], failure)
                member.last_failure = str(failure)
        if self._links.get(key):
            return True
        if not member.is_missing:
            member.is_missing = True
            self._mdns.search()
        return False

    def _report_refusal(self, failure: Failure) -> None:
        """Most failures to reach a member pass by themselves. These do not."""
        if isinstance(failure, TurnedAway):
            said = quoted(str(failure), limits.CHAT_CHARACTERS)
            self.notice(f"A player at the table would not let you back in: {said}")
        elif isinstance(failure, OtherVersion):
            self.notice(str(failure))
        elif isinstance(failure, TooFar) and self._links.is_empty:
            # With any link at all, the others will soon hear that this peer has a seat.
            self.notice(str(failure))

    async def _dial(self, endpoints: Sequence[Endpoint], key: str | None) -> str:
        # Only the winner of the race is shown our proof of the code: one call, one guess.
        connection, peer = await race(
            endpoints,
            self._mdns.interface,
            limits.HANDSHAKE_SECONDS,
            lambda connection: handshake.call(connection, self._credentials, key),
        )
        kept = False
        try:
            with trio.fail_after(limits.HANDSHAKE_SECONDS):
                table = await handshake.knock(peer, self.table, self.code, self.port)
                kept = await self._settle(peer, connection.remote)
            if not (kept or self._links.get(peer.key)):
                raise ConnectionClosed
        except (LinkError, trio.TooSlowError) as error:
            raise explain(connection.remote, error) from error
        finally:
            if not kept:
                connection.close()
        self.table = table
        return peer.key

    async def _answer(self, connection: LineConnection) -> bool:
        theirs = await connection.receive_greeting()
        advice = version_advice(theirs.protocol, theirs.version)
        if theirs.certificate is None or advice:
            may_know = self._takes_strangers_from(connection)
            await connection.send(own_greeting(summary=self._summary if may_know else None))
            if theirs.certificate and advice and may_know:
                self._notice_a_caller(connection, advice)
            return False
        await self._listener.pace(connection.remote.address)
        try:
            peer = await handshake.answer(connection, self._credentials, theirs.certificate)
            knock = await connection.receive(handshake.KNOCK)
            await connection.send(await self._welcome(peer, knock))
        except HandshakeRejected as refusal:
            _log.info("refused %s: %s", connection.remote.address, refusal.message.reason)
            await connection.send(refusal.message)
            return False
        except Failure as failure:
            self.notice(str(failure))
            return False
        return await self._settle(peer, Endpoint(connection.remote.address, knock.port))

    async def _welcome(self, peer: AuthenticatedPeer, knock: handshake.Knock) -> handshake.Welcome:
        if peer.key == self._credentials.key:
            raise HandshakeRejected("same_key")
        if self.table is None:
            raise HandshakeRejected("no_table")
        if knock.table not in (None, self.table):
            raise HandshakeRejected("other_table")
        if self._links.is_shunned(peer.key):
            raise HandshakeRejected("turned_away")
        member = peer.key in self._members
        if not member and not self._takes_strangers_from(peer.connection):
            if self._is_host or knock.table is None:
                self._notice_a_caller(peer.connection, _TOO_FAR)
            raise HandshakeRejected("too_far")
        proof = await handshake.check_code(peer, knock, self.code, self._guesses, member=member)
        if not self._links.has_room(peer.connection.remote.address, member=member):
            raise HandshakeRejected("busy")
        text = self.admit(peer.key)
        if text is not None:
            raise HandshakeRejected("turned_away", text)
        return handshake.Welcome(self.table, proof)

    def _takes_strangers_from(self, connection: LineConnection) -> bool:
        has_chosen_interface = self._is_host and self._mdns.interface is not None
        if self.code is not None or has_chosen_interface:
            return True
        adapters = self._mdns.adapters
        # A member who has taken a laptop elsewhere must not let that place's strangers in.
        host = self._members.get(self.host or "")
        if host and not any(is_nearby(at.address, adapters) for at in host.last_seen or host.given):
            return False
        return is_call_from_nearby(connection.remote.address, connection.local_address, adapters)

    def _notice_a_caller(self, connection: LineConnection, words: str) -> None:
        """Callers get a small share of the notices, or they could bury the game in them."""
        text = f"A player at {connection.remote.address} {words}"
        if len(self._noticed_callers) < _MOST_NOTICES_OF_CALLERS:
            self._noticed_callers.add(text)
            self.notice(text)

    async def _settle(self, peer: AuthenticatedPeer, endpoint: Endpoint) -> bool:
        member = self._members.get(peer.key)
        if member:
            member.last_seen = (endpoint,)
        return await self._links.settle(peer, endpoint)

    def notice(self, text: str) -> None:
        """Puts a warning among the events, unless it has been said before."""
        is_new = text not in self._noticed and len(self._noticed) < _MOST_NOTICES
        if is_new and not self._nursery.cancel_scope.cancel_called:
            self._noticed.add(text)
            self._nursery.start_soon(self._links.tell, NetworkWarning(text))

    def _report_mdns(self) -> None:
        if self._mdns.problem:
            self.notice(f"{self._mdns.problem}, so others must join by address.")

    def leave(self) -> None:
        self._links.close_all()


@asynccontextmanager
async def open_mesh(
    private_key: Ed25519PrivateKey,
    *,
    interface: str | None,
    port: int | None,
    code: str | None,
    table: str | None,
) -> AsyncIterator[Mesh]:
    """Listens until the block ends, and then flushes every link and withdraws the advert."""
    refuse_blank(code)
    address = None if interface is None else own_addresses(interface)[0]
    with bind_or_move(address, limits.DEFAULT_PORT if port is None else port) as sock:
        async with background() as nursery:
            mesh = Mesh(Credentials(private_key), Listener(sock), address, nursery)
            mesh.table = table
            mesh.code = code
            if port and mesh.port != port:
                mesh.notice(f"Port {port} is not available, so port {mesh.port} is used instead.")
            try:
                yield mesh
            finally:
                mesh.leave()
