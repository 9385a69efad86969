"""Finding tables: mDNS says where to look, and only an answer over TCP puts one on the list."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Literal, NamedTuple

import msgspec
import trio

from shithead_lan import limits
from shithead_lan.concurrency import AutoResetEvent, background
from shithead_lan.errors import Failure
from shithead_lan.net.addresses import LOOPBACK, Endpoint, is_ipv6, is_loopback
from shithead_lan.net.discovery.advert import Candidate
from shithead_lan.net.discovery.mdns import Mdns
from shithead_lan.net.transport.connection import LineConnection
from shithead_lan.net.transport.dialer import race
from shithead_lan.net.transport.greeting import Summary, own_greeting, version_advice
from shithead_lan.text import counted, listed

_PROBE_SECONDS = 2
_RECHECK_SECONDS = 2
_PROBES_AT_ONCE = 16


class Listed(msgspec.Struct, frozen=True, tag="table"):
    """`address` is what to type after `join`. A private table shows no players."""

    id: str
    name: str
    rules: str
    players: tuple[str, ...]
    seats: int
    state: Literal["lobby", "playing"]
    private: bool
    protocol: int
    address: str


class NotShown(Failure):
    """A peer answered, and would not say what table it is at."""


class FoundTable(NamedTuple):
    """A table that answered, and the endpoints at which it did."""

    summary: Summary
    endpoints: tuple[Endpoint, ...]
    protocol: int
    version: str | None = None

    @property
    def version_advice(self) -> str | None:
        return version_advice(self.protocol, self.version)

    def in_words(self) -> str:
        """With enough in it to tell two tables of one name apart."""
        about = self.summary
        who = "private" if about.private else listed(about.players)
        seats = counted(about.seats, "player")
        if who:
            seats += f" ({who})"
        state = "waiting to start" if about.state == "lobby" else "playing"
        return f"{about.name} at {self.endpoints[0]}: {about.rules} rules, {seats}, {state}"

    def as_listed(self) -> Listed:
        """As `list --json` prints it."""
        fields = msgspec.structs.asdict(self.summary)
        del fields["tentative"]
        address = str(self.endpoints[0])
        return Listed(id=fields.pop("table"), protocol=self.protocol, address=address, **fields)


async def probe(endpoints: Sequence[Endpoint], interface: str | None) -> FoundTable:
    """Asks one peer what table it is at. Raises Failure if it does not say."""

    async def ask(connection: LineConnection) -> FoundTable:
        await connection.send(own_greeting())
        answer = await connection.receive_greeting()
        if answer.summary is None:
            raise NotShown(f"The player at {connection.remote} does not show a table to you.")
        summary = answer.summary.for_strangers()
        return FoundTable(summary, (connection.remote,), answer.protocol, answer.version)

    connection, found = await race(endpoints, interface, _PROBE_SECONDS, ask)
    connection.close()
    return found


class TableBrowser:
    """Keeps `tables` up to date by calling each advertised candidate every few seconds."""

    def __init__(self, interface: str | None, nursery: trio.Nursery) -> None:
        self.tables: list[FoundTable] = []
        # Advertised, but silent over TCP: gone without a goodbye, or behind a firewall.
        self.silent: set[Candidate] = set()
        # Advertised and answering, but only to callers on its own network.
        self.too_far: set[Candidate] = set()
        self._nursery = nursery
        self._mdns = Mdns(interface, self._follow_candidates)
        self._checks: dict[Candidate, trio.CancelScope] = {}
        self._answers: dict[Candidate, FoundTable] = {}
        self._probes = trio.Semaphore(_PROBES_AT_ONCE)
        self._changed = AutoResetEvent()
        self._published = (self.tables, self.problem, self.searching)
        nursery.start_soon(self._mdns.run)
        self._mdns.search()

    @property
    def problem(self) -> str | None:
        return self._mdns.problem

    @property
    def searching(self) -> str:
        """Where, in words that can follow "Looking for tables on"."""
        tunnels = [adapter.address for adapter in self._mdns.adapters if adapter.is_tunnel]
        addresses = [a for a in self._mdns.addresses if a not in tunnels] or [LOOPBACK]
        if is_loopback(addresses[0]):
            return f"this computer only ({addresses[0]})"
        shown = [address for address in addresses if not is_ipv6(address)] or addresses
        return f"the {'network' if len(shown) == 1 else 'networks'} of {listed(shown)}"

    async def started(self) -> None:
        """Returns once the search is under way, so that a slow start does not eat into it."""
        await self._mdns.started.wait()

    async def changed(self) -> None:
        """Returns once `tables`, `problem` or `searching` has changed since it last returned."""
        await self._changed.wait()

    def _follow_candidates(self) -> None:
        if self._nursery.cancel_scope.cancel_called:
            return
        candidates = self._mdns.candidates
        for candidate in self._checks.keys() - candidates:
            self._checks.pop(candidate).cancel()
            self._forget(candidate)
        for candidate in candidates:
            if candidate not in self._checks:
                self._checks[candidate] = trio.CancelScope()
                self._nursery.start_soon(self._keep_checking, candidate, self._checks[candidate])
        self._publish()

    async def _keep_checking(self, candidate: Candidate, scope: trio.CancelScope) -> None:
        with scope:
            while True:
                found = await self._check(candidate)
                if scope.cancel_called:
                    return
                self._forget(candidate)
                if isinstance(found, FoundTable):
                    self._answers[candidate] = found
                elif isinstance(found, NotShown):
                    self.too_far.add(candidate)
                else:
                    self.silent.add(candidate)
                self._publish()
                await trio.sleep(_RECHECK_SECONDS)

    async def _check(self, candidate: Candidate) -> FoundTable | Failure:
        try:
            async with self._probes:
                return await probe(candidate.endpoints, self._mdns.interface)
        except Failure as failure:
            return failure

    def _forget(self, candidate: Candidate) -> None:
        self._answers.pop(candidate, None)
        self.too_far.discard(candidate)
        self.silent.discard(candidate)

    def _publish(self) -> None:
        tables: dict[str, FoundTable] = {}
        # Oldest advert first, so that the address shown for a table does not keep changing.
        for found in filter(None, map(self._answers.get, self._checks)):
            first = tables.get(found.summary.table, found)
            endpoints = tuple(dict.fromkeys(first.endpoints + found.endpoints))
            tables[found.summary.table] = first._replace(
                endpoints=endpoints[: limits.ADDRESSES_A_PEER]
            )
        self.tables = sorted(
            tables.values(), key=lambda found: (found.summary.name.casefold(), found.summary.table)
        )
        now = (self.tables, self.problem, self.searching)
        if now != self._published:
            self._published = now
            self._changed.set()


@asynccontextmanager
async def browse_tables(interface: str | None) -> AsyncIterator[TableBrowser]:
    async with background() as nursery:
        yield TableBrowser(interface, nursery)
