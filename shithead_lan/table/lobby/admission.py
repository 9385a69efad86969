"""Who may hold a link to this peer, and how much may be sent on one."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from shithead_lan import limits
from shithead_lan.table.effects import Send
from shithead_lan.table.lobby.membership import Membership
from shithead_lan.table.rate_limit import TokenBucket
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Lobby, Presence

LinkRefusal: TypeAlias = Literal["removed", "crowded"]

# Lines that bring nothing new, beyond the copies that an honest neighbour passes on.
_USELESS_A_SECOND = 100
_USELESS_BURST = 2000


class Admission:
    """Decides which keys may hold a link to this peer, and rate-limits each link.

    Those `playing` the game in hand are always admitted, so a host cannot remove an opponent.
    """

    def __init__(self, membership: Membership) -> None:
        self._membership = membership
        self._allowances: dict[str, TokenBucket] = {}
        self._linked_at: dict[str, float] = {}

    def __contains__(self, link: str) -> bool:
        return link in self._allowances

    def refusal_for(self, key: str, playing: Collection[str]) -> LinkRefusal | None:
        """Why a key may not link to this peer, if it may not."""
        if key in playing:
            return None
        if self._is_removed(key):
            return "removed"
        strangers = [link for link in self._allowances if not self._membership.member(link)]
        if len(strangers) >= limits.SPECTATORS and not self._membership.member(key):
            return "crowded"
        return None

    def is_waiting(self, link: str, playing: Collection[str]) -> bool:
        """Whether it waits for the host's yes. Until then only presences and lobbies pass."""
        return link not in playing and self._membership.needs_approval(link)

    def admitted(self, playing: Collection[str]) -> list[str]:
        return [link for link in self._allowances if not self.is_waiting(link, playing)]

    def screened(self, send: Send, playing: Collection[str]) -> list[Send]:
        """What to send in its place, so that those who are waiting neither watch nor read chat."""
        if not self._membership.screens_newcomers:
            return [send]
        admitted = self.admitted(playing)
        if len(admitted) == len(self._allowances):
            return [send]
        if isinstance(codec.decode(send.line), Presence | Lobby):
            return [send]
        if send.to:
            return [send] if send.to in admitted else []
        return [Send(send.line, to=link) for link in admitted if link != send.but]

    def open(self, link: str, now: float) -> None:
        self._allowances[link] = TokenBucket(_USELESS_A_SECOND, _USELESS_BURST, now)
        self._linked_at[link] = now

    def close(self, link: str) -> None:
        self._allowances.pop(link, None)
        self._linked_at.pop(link, None)

    def expect(self, link: str, lines: int) -> None:
        if link in self:
            self._allowances[link].grant(lines)

    def expect_copies(self) -> None:
        """Something new has come, and every neighbour may yet pass it on."""
        for allowance in self._allowances.values():
            allowance.grant(1)

    def tolerates(self, link: str, cost: int, now: float) -> bool:
        return self._allowances[link].spend(now, cost)

    def unwelcome(self, playing: Collection[str], now: float) -> dict[str, str]:
        """The links to close, and why."""
        reasons = {}
        for link, since in self._linked_at.items():
            if link in playing:
                continue
            if self._is_removed(link):
                reasons[link] = "it was removed"
            elif now - since > limits.SILENCE_SECONDS and link not in self._membership.presences:
                reasons[link] = "it does not say who it is"
        return reasons

    def _is_removed(self, key: str) -> bool:
        refusal = self._membership.refusal_of(key)
        return refusal is not None and refusal.why == "removed"
