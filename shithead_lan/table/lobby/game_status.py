"""What the lobby needs to know of this peer's games."""

from typing import NamedTuple


class GameStatus(NamedTuple):
    """The game in hand, if there is one, and the last that was finished here.

    Attributes:
        remaining: The keys that have not gone from the game in hand. They keep their places.
        begun: The number of the latest game that got as far as a deal.
        finished: The number of the last finished game, or 0.
        finishers: The keys that played that one to its end.
        used_nonces: Its nonces. A presence with one of them was meant for that game.
        is_still_needed: Somebody may yet need its end from this peer.
    """

    id: str | None
    remaining: tuple[str, ...]
    is_playing: bool
    begun: int
    finished: int
    finishers: tuple[str, ...]
    used_nonces: tuple[str, ...]
    is_still_needed: bool
