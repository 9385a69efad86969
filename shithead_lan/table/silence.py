"""Times how long others have been silent, leaving out the time when this peer could not hear.

A peer is in touch while it hears enough of the others. Its timers run on while it is not, so that
it can give up in the end. But once it hears them again, the outage is taken back off every timer.
"""

from collections.abc import Collection, Hashable, Iterable
from typing import Generic, TypeVar

_Peer = TypeVar("_Peer", bound=Hashable)


class SilenceTimers(Generic[_Peer]):
    """One timer for each peer that is watched.

    Args:
        away_after: The silence after which a peer is away, and a gap counts as an outage.
    """

    def __init__(self, away_after: float) -> None:
        self._away_after = away_after
        self._heard_at: dict[_Peer, float] = {}
        self._counted_from: dict[_Peer, float] = {}

    def watch(self, peers: Iterable[_Peer], now: float) -> None:
        """Start a timer for each of these that has none."""
        for peer in peers:
            self._heard_at.setdefault(peer, now)
            self._counted_from.setdefault(peer, now)

    def keep(self, peers: Collection[_Peer]) -> None:
        for peer in [peer for peer in self._heard_at if peer not in peers]:
            del self._heard_at[peer]
            del self._counted_from[peer]

    def restart(self, now: float) -> None:
        self._heard_at = dict.fromkeys(self._heard_at, now)
        self._counted_from = dict.fromkeys(self._counted_from, now)

    def hear(self, peer: _Peer, now: float, others: Collection[_Peer], enough: int) -> float:
        """Returns the length of the outage that this ends, or 0. Pass that to `excuse`.

        This peer is in touch while it hears `enough` of the `others`.
        """
        before = self._last_in_touch(others, enough, now)
        self._heard_at[peer] = now
        self._counted_from[peer] = now
        outage = self._last_in_touch(others, enough, now) - before
        return outage if outage >= self._away_after else 0

    def excuse(self, seconds: float, now: float, but: Collection[_Peer] = ()) -> None:
        for peer, since in self._counted_from.items():
            if peer not in but:
                self._counted_from[peer] = min(now, since + seconds)

    def heard_at(self, peer: _Peer) -> float:
        return self._heard_at[peer]

    def counted_from(self, peer: _Peer) -> float:
        """When the peer's silence began, had there been no outage here since."""
        return self._counted_from[peer]

    def is_away(self, peer: _Peer, now: float) -> bool:
        return peer not in self._heard_at or now - self._heard_at[peer] >= self._away_after

    def _last_in_touch(self, others: Collection[_Peer], enough: int, now: float) -> float:
        times = sorted(self._heard_at[peer] for peer in others if peer in self._heard_at)
        return times[-enough:][0] if times else now
