"""Decides who hosts: after the host goes, after a vote, and when two parts of a table meet.

A guest keeps its host for as long as that one is here and hosting. So a merge is settled between
the two hosts alone, and the guests of the one that gives way go with it. Both count the same heirs,
those that the table had before it split, so exactly one of them gives way. See protocol/lobby.md,
"A new host".
"""

from typing import NamedTuple

from shithead_lan import limits
from shithead_lan.table.effects import HostChange, HostChanged
from shithead_lan.table.lobby.game_status import GameStatus
from shithead_lan.table.lobby.membership import Membership, electorate


class HostVoteCount(NamedTuple):
    """The `voters` against a host, among the `people` who have a say. All are keys."""

    voters: list[str]
    people: list[str]
    needed: int

    @property
    def is_carried(self) -> bool:
        return len(self.voters) >= self.needed


def host_vote(membership: Membership, host: str, now: float) -> HostVoteCount:
    assert membership.lobby
    people = electorate(membership.lobby)
    heard = [key for key in people if key in membership.presences]
    here = [key for key in heard if membership.is_here(key, now)]
    voters = [key for key in here if membership.presences[key].votes_against == host]
    return HostVoteCount(voters, people, needed=len({host, *people}) // 2 + 1)


def change_of_host(membership: Membership, games: GameStatus, now: float) -> HostChanged | None:
    """The host that this peer should follow from now on, which may be itself."""
    assert membership.lobby
    host = membership.lobby.author
    rivals = _rivals(membership, now)
    why = _why_host_is_lost(membership, now)
    if why is None:
        winner = _winning_rival(membership, rivals, games, now) if membership.hosting else None
        return HostChanged(host, winner, "merged") if winner else None
    heirs = [key for key in membership.heirs if membership.is_here(key, now)]
    if rivals:
        followed = [membership.host_of(key) for key in heirs]
        best = max(rivals, key=lambda key: (key == membership.host_of(host), followed.count(key)))
        return HostChanged(host, best, why)
    if why == "silent":
        # One who hears nobody is probably the one who is offline, and is asked: `can_host_alone`.
        if _is_awaited(membership, games, now) or not membership.hears_anybody(now):
            return None
    elif why == "voted_out":
        heirs = host_vote(membership, host, now).voters
    successor = min(heirs, key=membership.is_only_watching, default=None)
    if successor == membership.key and not membership.hosting:
        return HostChanged(host, membership.key, why)
    return None


def can_host_alone(membership: Membership, games: GameStatus, now: float) -> bool:
    """Whether this peer would have taken over from a silent host, but that it hears nobody."""
    return (
        membership.key in membership.heirs
        and not games.is_playing
        and _why_host_is_lost(membership, now) == "silent"
        and not _is_awaited(membership, games, now)
        and not membership.hears_anybody(now)
    )


def busy_elsewhere(membership: Membership, now: float) -> list[str]:
    """The keys of those who are at another host's game, whose end a merge has to wait for."""
    keys = []
    for rival in _rivals(membership, now):
        lobby = membership.lobbies[rival]
        if lobby.game and membership.lobby and lobby.game != membership.lobby.game:
            seated = [member.key for member in lobby.members if member.seats]
            keys += [key for key in seated if membership.host_of(key) == rival]
    return keys


def _why_host_is_lost(membership: Membership, now: float) -> HostChange | None:
    assert membership.lobby
    host = membership.lobby.author
    if membership.has_left(host):
        return "left"
    if host_vote(membership, host, now).is_carried:
        return "voted_out"
    if membership.is_here(host, now):
        return None if membership.host_of(host) in (host, None) else "merged"
    return "silent" if now - membership.silent_since(host) >= limits.SILENCE_SECONDS else None


def _is_awaited(membership: Membership, games: GameStatus, now: float) -> bool:
    """Whether a silent host's place is still held, in the lobby or in the game."""
    assert membership.lobby
    host = membership.lobby.author
    return membership.is_held(host, now) or host in games.remaining


def _rivals(membership: Membership, now: float) -> list[str]:
    """The others who claim the host's job, the senior first."""
    return [
        key
        for key in membership.possible_hosts()
        if key not in (membership.key, membership.host)
        and key in membership.lobbies
        and membership.is_here(key, now)
        and membership.host_of(key) == key
        and not host_vote(membership, key, now).is_carried
    ]


def _winning_rival(
    membership: Membership, rivals: list[str], games: GameStatus, now: float
) -> str | None:
    for rival in rivals:
        # A host stays with its game, unless the rival is at the same one.
        is_free = not games.is_playing or membership.lobbies[rival].game == games.id
        if is_free and _outranks_me(membership, rival, now):
            return rival
    return None


def _outranks_me(membership: Membership, rival: str, now: float) -> bool:
    """The larger following among the heirs that both know wins, and then seniority."""
    counted = {*membership.heirs_shared_with(rival), membership.key, rival}
    followed = [membership.host_of(key) for key in counted if membership.is_here(key, now)]
    theirs = followed.count(rival)
    mine = followed.count(membership.key)
    if theirs != mine:
        return theirs > mine
    order = membership.possible_hosts()
    is_senior = order.index(rival) < order.index(membership.key)
    # One who has been here all along is not another part of the table, and needs a majority.
    return is_senior and not membership.has_been_with_us(rival)
