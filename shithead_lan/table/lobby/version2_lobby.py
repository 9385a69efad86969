"""Upgrades a lobby that was saved under version 1 or 2 of the protocol to the live version."""

import hashlib

import msgspec

from shithead_lan import limits
from shithead_lan.table.wire.messages import Lobby, Match


def upgraded(lobby: Lobby) -> Lobby:
    """The lobby in today's form. It has no signature until its host has published it again."""
    if lobby.protocol == limits.PEER_PROTOCOL:
        return lobby
    return msgspec.structs.replace(
        lobby, protocol=limits.PEER_PROTOCOL, match=_match(lobby), players=lobby.heirs, sig=""
    )


def _match(lobby: Lobby) -> Match | None:
    """Matches were ranges of game numbers, one after another. The one in progress goes on."""
    if lobby.match:
        length = lobby.match.length
        first = lobby.match.first_game or 1
    elif lobby.last_game and lobby.last_game > 1:
        length = lobby.last_game
        first = 1
    else:
        return None
    upcoming = lobby.number if lobby.game else lobby.number + 1
    first += max(0, upcoming - first) // length * length
    roster = tuple(m.key for m in lobby.members if m.seats and m.key in lobby.heirs)
    if first > lobby.number or not roster:
        return Match(length=length)
    name = hashlib.sha256(f"{lobby.table} {first}".encode()).hexdigest()
    return Match(length=length, id=name, roster=roster, first_game=first)
