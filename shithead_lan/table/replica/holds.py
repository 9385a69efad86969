"""Pauses and longer waits, which stop a game's timers. See protocol/absence.md, "Holds".

A hold travels in its author's heartbeats. Each peer times it by its own clock and counts the votes
against it, so no author can make it last longer. Each also says whether it is holding, so that no
author can stop the timers of only some, and get them dropped by the rest.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from shithead_lan import limits
from shithead_lan.table.wire.messages import Heartbeat, HoldKind


class ActiveHold(NamedTuple):
    """`votes` are the people who want it ended, which takes `needed` of them."""

    peer: int
    number: int
    kind: HoldKind
    until: float
    votes: frozenset[int]
    needed: int


class Holds:
    """The holds that stand, and this peer's own word on them: `asked`, `mine`, `ends`."""

    def __init__(self, grace: float) -> None:
        self.active: list[ActiveHold] = []
        self.asked = 0
        self.mine: HoldKind | None = None
        self.ends: tuple[tuple[int, int], ...] = ()
        self._seconds = {"pause": limits.PAUSE_SECONDS, "wait": grace}
        self._seconds_to_agree = grace / 2
        self._unheld_since: dict[int, float] = {}
        self._until: dict[tuple[int, int], float] = {}

    @property
    def is_paused(self) -> bool:
        return any(hold.kind == "pause" for hold in self.active)

    @property
    def can_ask(self) -> bool:
        return self.asked < limits.HOLDS_A_GAME and not (self.mine or self.active)

    def ask(self, kind: HoldKind) -> None:
        self.asked += 1
        self.mine = kind

    def end(self) -> None:
        """Withdraw this peer's own hold, and vote against the others that stand."""
        self.mine = None
        self.ends = tuple((hold.peer, hold.number) for hold in self.active)

    def seconds_left(self, now: float) -> float:
        return max([0, *(hold.until - now for hold in self.active)])

    def end_by(self, time: float) -> None:
        """The holds that stand were asked for earlier than this peer heard of them."""
        for hold in self.active:
            self._until[hold.peer, hold.number] = min(hold.until, time)
        self.active = [hold._replace(until=min(hold.until, time)) for hold in self.active]

    def update(
        self,
        heartbeats: Mapping[int, Heartbeat],
        people: Collection[int],
        away: Collection[int],
        me: int | None,
        now: float,
    ) -> None:
        unheld = [p for p, beat in heartbeats.items() if not (beat.held or p == me or p in away)]
        before = self._unheld_since if self.active else {}
        self._unheld_since = {peer: before.get(peer, now) for peer in unheld}
        is_shared = now - min(self._unheld_since.values(), default=now) < self._seconds_to_agree
        self.active = []
        for peer in sorted(people):
            beat = heartbeats.get(peer)
            if beat is None or beat.hold is None:
                continue
            name = (peer, beat.holds)
            until = self._until.setdefault(name, now + self._seconds[beat.hold])
            voters = {other for other in people if other != peer and other not in away}
            votes = frozenset(v for v in voters if v in heartbeats and name in heartbeats[v].ends)
            needed = len(voters) // 2 + 1
            if now < until and len(votes) < needed and is_shared:
                self.active.append(ActiveHold(peer, beat.holds, beat.hold, until, votes, needed))
            else:
                self._until[name] = min(until, now)
                self.mine = None if name == (me, self.asked) else self.mine
        if self.mine == "wait" and not away:
            self.mine = None
