"""Opens a known table for another evening, so that all its members end up at one host.

Each of them presses the same key. Whoever finds the table open joins it, and the first hosts. Two
may still begin to host at once, and a first lobby has no heirs with which to merge. So a host who
is still alone gives way: to one who is not, and otherwise to the lower key.
"""

from collections.abc import Callable
from contextlib import suppress

import trio

from shithead_lan.errors import Failure
from shithead_lan.net.discovery.advert import Candidate
from shithead_lan.net.discovery.browser import probe
from shithead_lan.net.mesh import Mesh

# mDNS makes a peer that has just answered somebody else wait up to 1.2 s before it answers again.
_SEARCH_SECONDS = 1.6
_POLL_SECONDS = 0.1
# Each call is a guess at the code for whoever forged its advert, and nobody has pressed a key.
_MOST_CALLS = 2
MOST_TIMES_GIVING_WAY = 2
_SECONDS_BETWEEN_PROBES = 1


class Reopening:
    """Owns which adverts are not worth giving way to. Anybody can forge one."""

    def __init__(self, mesh: Mesh, key: str, interface: str | None) -> None:
        self._mesh = mesh
        self._key = key
        self._interface = interface
        self._unjoinable: set[Candidate] = set()

    async def join_if_open(self, warn: Callable[[str], None]) -> bool:
        """Whether the mesh now has a link to somebody who is at the table."""
        await self._mesh.search()
        until = trio.current_time() + _SEARCH_SECONDS
        failure = None
        while trio.current_time() < until and len(self._unjoinable) < _MOST_CALLS:
            for other in self._others()[:1]:
                try:
                    await self._mesh.connect(other.endpoints)
                except Failure as refusal:
                    failure = refusal
                    self._unjoinable.add(other)
                else:
                    return True
            await trio.sleep(_POLL_SECONDS)
        if failure:
            warn(f"You are hosting, though this table seemed to be open already. {failure}")
        return False

    async def wait_for_a_better_host(self, is_tentative: Callable[[], bool]) -> None:
        """Returns when this peer should join another. It may never return."""
        while True:
            for other in self._others():
                # Somebody may sit down during the probe.
                if is_tentative() and await self._outranks_me(other) and is_tentative():
                    return
            await trio.sleep(_SECONDS_BETWEEN_PROBES)

    async def _outranks_me(self, other: Candidate) -> bool:
        with suppress(Failure):
            theirs = (await probe(other.endpoints, self._interface)).summary
            is_better = not theirs.tentative or other.key < self._key
            return theirs.table == self._mesh.table and is_better
        return False

    def _others(self) -> list[Candidate]:
        return [other for other in self._mesh.others_advertised() if other not in self._unjoinable]
