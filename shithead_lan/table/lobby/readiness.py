"""Whether this peer agrees to be dealt in."""

import math

from shithead_lan.table.wire.messages import Settings

_READING_SECONDS = 3  # for a person to see the rules before a game can start under them


class ReadinessTracker:
    """Owns three facts: the player `wants_game`, which settings they accepted, and since when the
    table's settings have been on screen.

    Coming to a table counts as wanting a game, and as accepting the first settings shown.
    """

    def __init__(self) -> None:
        self.wants_game = True
        self._accepted: Settings | None = None
        self._shown: Settings | None = None
        self._shown_at = -math.inf

    @property
    def must_accept(self) -> bool:
        return self._accepted != self._shown

    @property
    def is_willing(self) -> bool:
        return self.wants_game and not self.must_accept

    def has_read(self, now: float) -> bool:
        return now - self._shown_at >= _READING_SECONDS

    def see(self, settings: Settings, now: float, *, asks: bool) -> None:
        """Put the settings before a person. Unless a change `asks`, silence accepts it."""
        if settings == self._shown:
            return
        if self._accepted is None or not asks:
            self._accepted = settings
        self._shown = settings
        self._shown_at = now

    def ask_for_game(self) -> None:
        self.wants_game = True
        self._accepted = self._shown

    def choose(self, settings: Settings) -> None:
        """The person here picked or played under these settings, so they need not read them."""
        self._accepted = settings
        self._shown = settings
        self._shown_at = -math.inf
