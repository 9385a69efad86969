"""What becomes of the title for a peer that will not see the end of its game."""

from shithead_lan.table.log.outcome import Forfeit
from shithead_lan.table.replica.replica import Replica


def forfeit_of(peer: Replica, key: str, *, said_goodbye: bool) -> Forfeit | None:
    """None if this key's going settles nothing, because the game will award no title."""
    config = peer.config
    state = peer.state
    if key not in config.keys or not state.is_committed:
        return None
    # Whoever stays must be most of the table, unless they were told goodbye.
    if len(config.peers) <= (1 if said_goodbye else 2):
        return None
    seats = config.seats_of([config.number_of(key)])
    position = state.game.position.copy()
    config.referee.leave(position, seats)
    last = position.ranking[-1:] if position.ranking else position.departed[:1]
    it = next((config.players[seat].id for seat in last if seat in seats), None)
    return Forfeit(config.id, config.start.time, tuple(config.players[seat] for seat in seats), it)
