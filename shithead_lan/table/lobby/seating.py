"""The host's decisions: who sits, who is turned away, and who plays the next game."""

from collections.abc import Collection, Iterable

import msgspec

from shithead_lan import limits
from shithead_lan.game.cards import MOST_SEATS
from shithead_lan.table.lobby.membership import Membership
from shithead_lan.table.wire.messages import (
    RESULTS_A_TABLE,
    Lobby,
    Match,
    Member,
    Presence,
    Refusal,
    Settings,
)


def first_lobby(
    table: str,
    host: str,
    settings: Settings,
    *,
    starts_at: int | None = None,
    last_game: int | None = None,
    evening: int = 0,
    match_length: int | None = None,
) -> Lobby:
    """The lobby of a new evening. It has no heirs until a game has begun.

    A table that closes after its `last_game` plays its games as one match.
    """
    if last_game and 1 < last_game <= RESULTS_A_TABLE:
        match_length = last_game
    return Lobby(
        table=table,
        count=0,
        settings=settings,
        members=(),
        refused=(),
        heirs=(),
        starts_at=starts_at,
        last_game=last_game,
        number=0,
        game=None,
        protocol=limits.PEER_PROTOCOL,
        match=Match(match_length) if match_length else None,
        evening=evening,
        author=host,
    )


def seat_count(members: Iterable[Member]) -> int:
    return sum(len(member.seats) for member in members)


def capacity(lobby: Lobby) -> int:
    return lobby.starts_at or MOST_SEATS


def reseated(
    membership: Membership, playing: Collection[str], approved: Collection[str], now: float
) -> Lobby:
    """The lobby with leavers gone and newcomers let in or refused.

    Those `playing` keep their places however long they are silent, unless they have said goodbye.
    """
    lobby = membership.lobby
    assert lobby
    playing = [key for key in playing if not membership.has_left(key)]
    members = {
        member.key: member
        for member in lobby.members
        if membership.is_held(member.key, now) or member.key in playing
    }
    refused = {refusal.key: refusal for refusal in lobby.refused}
    for key, presence in membership.presences.items():
        refusal = refused.get(key)
        if refusal and (refusal.why == "removed" or refusal.count >= presence.count):
            continue
        if not membership.is_here(key, now):
            continue
        refused.pop(key, None)
        refusal = refusal_for(presence, lobby, members.values())
        if refusal and key not in members:
            refused[key] = refusal
        elif not refusal and (key in approved or not membership.needs_approval(key)):
            members[key] = Member(key, presence.name, presence.seats)
    return msgspec.structs.replace(
        lobby, members=tuple(members.values()), refused=_latest(refused.values())
    )


def without(lobby: Lobby, key: str) -> Lobby:
    refused = [refusal for refusal in lobby.refused if refusal.key != key]
    return msgspec.structs.replace(
        lobby,
        members=tuple(member for member in lobby.members if member.key != key),
        heirs=tuple(heir for heir in lobby.heirs if heir != key),
        refused=_latest([*refused, Refusal(key, 0, "removed")]),
    )


def heirs(lobby: Lobby, dealt_in: Iterable[Member]) -> tuple[str, ...]:
    """The heirs keep their order all evening, so that parts of a table agree on it."""
    wanted = [lobby.author, *(member.key for member in dealt_in)]
    keys = list(dict.fromkeys([*lobby.heirs, *wanted]))
    spare = [key for key in keys if key not in wanted]
    while len(keys) > MOST_SEATS + 1:
        keys.remove(spare.pop())
    return tuple(keys)


def ready_members(membership: Membership, used: Collection[str], now: float) -> list[Member]:
    """Those with seats who have seen these settings and want to play under them.

    A presence whose nonce has been `used` was meant for the game before.
    """
    return [
        member
        for member in membership.members
        if member.seats
        and membership.is_here(member.key, now)
        and membership.is_ready(member.key)
        and membership.presences[member.key].nonce not in used
        and membership.presences[member.key].seats == member.seats
    ]


def refusal_for(presence: Presence, lobby: Lobby, members: Iterable[Member]) -> Refusal | None:
    """Why there is no place for what a peer offers, beside the other members."""
    others = [member for member in members if member.key != presence.author]
    if presence.seats and seat_count(others) + len(presence.seats) > capacity(lobby):
        return Refusal(presence.author, presence.count, "no_seat")
    spectators = [member for member in others if not member.seats]
    if not presence.seats and len(spectators) >= limits.SPECTATORS:
        return Refusal(presence.author, presence.count, "no_room")
    return None


def _latest(refusals: Iterable[Refusal]) -> tuple[Refusal, ...]:
    # Removals go last, so that a crowd at a full table cannot push them off the list.
    return tuple(sorted(refusals, key=lambda refusal: refusal.why == "removed"))[-limits.REFUSALS :]
