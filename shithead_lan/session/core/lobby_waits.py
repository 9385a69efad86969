"""Reads off a table whom it is waiting for between games, and what the person can do about that."""

from shithead_lan.game.cards import FEWEST_SEATS
from shithead_lan.session.model.snapshot import HostVote, Proposal, Waiting
from shithead_lan.table.lobby import seating, succession
from shithead_lan.table.lobby.readiness import Readiness
from shithead_lan.table.table import Table
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Lobby

# Long enough for the host to read the coach's review.
_SECONDS_BEFORE_A_HOST_VOTE = 60


def is_ready(table: Table, key: str) -> bool:
    """A person who has said "again" is not asked once more while reading or being dealt in."""
    if key == table.key:
        return table.readiness not in (Readiness.RESTING, Readiness.MUST_ACCEPT)
    presence = table.membership.presences.get(key)
    lobby = table.lobby
    if not (presence and presence.ready and lobby):
        return False
    return (presence.host, presence.ready) == (lobby.author, codec.digest(lobby.settings))


def waiting(table: Table, lobby: Lobby, now: float) -> Waiting | None:
    """Its `since` is now. The caller knows how long it has stood."""
    membership = table.membership
    countdown = table.countdown
    host = membership.name_of(lobby.author)
    if membership.is_away(lobby.author, now):
        until = membership.held_until(lobby.author)
        return Waiting("host", (host,), now, until if until > now else None)
    seated = [member for member in lobby.members if member.seats]
    away = [member.key for member in seated if membership.is_away(member.key, now)]
    unready = [member.key for member in seated if not is_ready(table, member.key)]
    ready = [member for member in seated if member.key not in (*away, *unready)]
    wants_a_rematch = lobby.number and seating.has_person(ready)
    if not (countdown or lobby.starting or wants_a_rematch):
        return None
    if away:
        until = max(map(membership.held_until, away))
        if countdown and countdown.is_final:
            until = min(until, countdown.until)
        return Waiting("away", tuple(map(membership.name_of, away)), now, until)
    if unready:
        names = tuple(membership.name_of(key) for key in unready if key != table.key)
        starts_at = countdown.until if countdown else None
        return Waiting("ready", names, now, starts_at, table.key in unready)
    is_hosts_turn = not membership.hosting and seating.seat_count(seated) >= FEWEST_SEATS
    return Waiting("deal", (host,), now) if is_hosts_turn else None


def why_no_host_vote(table: Table, now: float) -> str | None:
    assert table.lobby
    host = table.lobby.author
    people = succession.people(table.membership)
    if host == table.key:
        return "You are the host. If you leave, the next player takes over."
    if table.key not in people:
        return "Only those who have played a game here can vote for a new host."
    if len({*people} - {host}) < succession.ousting(table.membership, host, now).needed:
        return "A new host needs the votes of most of the players, and there are too few of you."
    return None


def host_vote(table: Table, lobby: Lobby, waiting: Waiting | None, now: float) -> HostVote | None:
    """It is offered to somebody who has been kept waiting, and to all once it has begun."""
    if not lobby.number or why_no_host_vote(table, now):
        return None
    vote = succession.ousting(table.membership, lobby.author, now)
    has_waited = waiting is not None and now - waiting.since >= _SECONDS_BEFORE_A_HOST_VOTE
    is_hosts_doing = waiting is not None and waiting.why != "away" and not lobby.starting
    if not (vote.voters or (has_waited and is_hosts_doing and is_ready(table, table.key))):
        return None
    name = table.membership.name_of(lobby.author)
    return HostVote(name, len(vote.voters), vote.needed, table.key in vote.voters)


def proposal(table: Table, now: float) -> Proposal | None:
    """The first that the host has neither taken nor declined."""
    membership = table.membership
    lobby = table.lobby
    if lobby is None:
        return None
    for member in lobby.members:
        presence = membership.presences.get(member.key)
        rules = presence.proposal if presence else None
        if rules is None or not membership.is_here(member.key, now):
            continue
        if rules != lobby.settings.rules and codec.digest(rules) not in lobby.declined:
            return Proposal(membership.name_of(member.key), rules, member.key == table.key)
    return None


def has_free_seat(table: Table, lobby: Lobby, capacity: int | None = None) -> bool:
    others = (member for member in lobby.members if member.key != table.key)
    return seating.seat_count(others) + len(table.me.seats) < (capacity or seating.capacity(lobby))
