"""What becomes of the title for a peer that will not see the end of its game."""

import msgspec

from shithead_lan.table.peer import Peer
from shithead_lan.table.result import Player


class Forfeit(msgspec.Struct, frozen=True):
    """`players` are the leaver's own, and `it` is the id of the one who must rank last, if any."""

    id: str
    time: int
    players: tuple[Player, ...]
    it: str | None


def forfeit_of(peer: Peer, key: str, *, said_goodbye: bool) -> Forfeit | None:
    """None if this key's going settles nothing, because the game will award no title."""
    terms, ledger = peer.terms, peer.ledger
    if key not in terms.keys or len(ledger.commits) < len(terms.peers):
        return None
    # Whoever stays must be most of the table, unless they were told goodbye.
    if len(terms.peers) <= (1 if said_goodbye else 2):
        return None
    seats = terms.seats_of([terms.number_of(key)])
    position = ledger.game.position.copy()
    terms.referee.leave(position, seats)
    last = position.ranking[-1:] if position.ranking else position.departed[:1]
    it = next((terms.players[seat].id for seat in last if seat in seats), None)
    return Forfeit(terms.id, terms.start.time, tuple(terms.players[seat] for seat in seats), it)
