"""Reads off a table whom it is waiting for between games, and what the person can do about that."""

from shithead_lan.game.cards import FEWEST_SEATS
from shithead_lan.session.model.snapshot import HostVote, Proposal, Waiting
from shithead_lan.table.lobby import seating
from shithead_lan.table.lobby.membership import has_person
from shithead_lan.table.view import TableView
from shithead_lan.table.wire.messages import Lobby

# Long enough for the host to read the coach's review.
_SECONDS_BEFORE_A_HOST_VOTE = 60


def waiting(table: TableView, lobby: Lobby, now: float) -> Waiting | None:
    """Its `since` is now. The caller knows how long it has stood."""
    host = table.attendance(lobby.author, now)
    if host.state == "away":
        return Waiting("host", (table.name_of(lobby.author),), now, host.until)
    playing_elsewhere = table.merge_awaits(now)
    if playing_elsewhere:
        return Waiting("merge", playing_elsewhere, now)
    return _waiting_to_start(table, lobby, now)


def _waiting_to_start(table: TableView, lobby: Lobby, now: float) -> Waiting | None:
    countdown = table.countdown
    seated = [member for member in lobby.members if member.seats]
    away = [member.key for member in seated if table.attendance(member.key, now).state == "away"]
    unready = [member.key for member in seated if not table.is_ready(member.key)]
    ready = [member for member in seated if member.key not in (*away, *unready)]
    wants_a_rematch = lobby.number and has_person(ready)
    if not (countdown or lobby.starting or wants_a_rematch):
        return None
    if away:
        until = max(table.attendance(key, now).until or now for key in away)
        if countdown and countdown.is_final:
            until = min(until, countdown.until)
        return Waiting("away", tuple(map(table.name_of, away)), now, until if until > now else None)
    if unready:
        names = tuple(table.name_of(key) for key in unready if key != table.key)
        starts_at = countdown.until if countdown else None
        return Waiting("ready", names, now, starts_at, table.key in unready)
    is_hosts_turn = not table.hosting and seating.seat_count(seated) >= FEWEST_SEATS
    return Waiting("deal", (table.name_of(lobby.author),), now) if is_hosts_turn else None


def why_no_host_vote(table: TableView, lobby: Lobby, now: float) -> str | None:
    if table.hosting:
        return "You are the host. If you leave, the next player takes over."
    vote = table.host_vote(now)
    if table.key not in vote.people:
        return "Only those who have played a game here can vote for a new host."
    if len(set(vote.people) - {lobby.author}) < vote.needed:
        return "A new host needs the votes of most of the players, and there are too few of you."
    return None


def host_vote(
    table: TableView, lobby: Lobby, waiting: Waiting | None, now: float
) -> HostVote | None:
    """It is offered to somebody who has been kept waiting, and to all once it has begun."""
    if not lobby.number or why_no_host_vote(table, lobby, now):
        return None
    vote = table.host_vote(now)
    has_waited = waiting is not None and now - waiting.since >= _SECONDS_BEFORE_A_HOST_VOTE
    is_hosts_doing = waiting is not None and waiting.why != "away" and not lobby.starting
    if not (vote.voters or (has_waited and is_hosts_doing and table.is_ready(table.key))):
        return None
    name = table.name_of(lobby.author)
    return HostVote(name, len(vote.voters), vote.needed, table.key in vote.voters)


def proposal(table: TableView, now: float) -> Proposal | None:
    proposed = table.proposal(now)
    if proposed is None:
        return None
    key, rules = proposed
    return Proposal(table.name_of(key), rules, mine=key == table.key)


def has_free_seat(table: TableView, lobby: Lobby, capacity: int | None = None) -> bool:
    others = (member for member in lobby.members if member.key != table.key)
    return seating.seat_count(others) + len(table.me.seats) < (capacity or seating.capacity(lobby))
