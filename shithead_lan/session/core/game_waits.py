"""Reads off a game whom it is waiting for, and what the person here can do about that."""

from shithead_lan.session.model.snapshot import DropVote, Hold, Waiting
from shithead_lan.table.replica.replica import Replica

# Steps that need no choice usually pass too quickly to be worth naming.
SECONDS_BEFORE_NAMING_A_STEP = 2


def waiting(game: Replica, now: float) -> Waiting | None:
    detector = game.detector
    config = game.config
    due = game.state.due
    if due is None or detector.holds.is_paused:
        return None
    owing = frozenset({due.peer})
    if game.is_frozen:
        owing = detector.remaining - game.log.frozen_for(detector.gone)
    since = detector.waiting_since
    away = sorted(detector.away(now) & owing)
    if away:
        until = max(detector.held_until(peer, now) for peer in away)
        names = tuple(map(config.name_of, away))
        return Waiting("away", names, since, until if until > now else None)
    if due.kind == "move" and due.seat is not None and not game.is_frozen:
        return _waiting_for_a_move(game, due.seat)
    names = tuple(config.name_of(peer) for peer in sorted(owing) if peer != game.me)
    if due.kind == "commit" and due.peer in config.throwers and not game.is_frozen:
        return Waiting("throw", names, since, None, game.me in owing)
    is_race = (
        due.kind == "end_race" and now - since < game.race_seconds + SECONDS_BEFORE_NAMING_A_STEP
    )
    if is_race or now - since < SECONDS_BEFORE_NAMING_A_STEP:
        return None
    return Waiting("agreement" if game.is_frozen else "deal", names, since, None, game.me in owing)


def _waiting_for_a_move(game: Replica, number: int) -> Waiting:
    config = game.config
    seat = config.seats[number]
    since = game.detector.waiting_since
    is_me = config.peer_of[number] == game.me and not seat.added
    limit = config.turn_seconds if seat.bot is None else None
    return Waiting(
        why="prepare" if game.state.game.position.phase == "prepare" else "move",
        names=() if is_me else (config.players[number].name,),
        since=since,
        until=since + limit if limit else None,
        includes_me=is_me,
    )


def drop_vote(game: Replica, now: float) -> DropVote | None:
    """The vote on whoever is to move. Those who are away are dropped by the clock."""
    due = game.state.due
    if due is None or game.me in (None, due.peer):
        return None
    return _vote_on_the_mover(game, now)


def vote_against_me(game: Replica, now: float) -> DropVote | None:
    due = game.state.due
    return _vote_on_the_mover(game, now) if due and due.peer == game.me else None


def _vote_on_the_mover(game: Replica, now: float) -> DropVote | None:
    due = game.state.due
    detector = game.detector
    if due is None or due.seat is None or game.is_frozen or detector.holds.active:
        return None
    others = detector.remaining - {due.peer}
    has_waited = now - detector.waiting_since >= game.config.grace
    if not others or not has_waited or detector.is_cut_off(now):
        return None
    votes = detector.suspecting(due.peer)
    if not (votes or others & detector.people):
        return None
    return DropVote(due.seat, len(votes), len(others), detector.votes_to_drop)


def hold(game: Replica) -> Hold | None:
    """The hold to show. A pause comes before a wait."""
    active = min(game.detector.holds.active, key=lambda hold: hold.kind != "pause", default=None)
    if active is None:
        return None
    return Hold(
        kind=active.kind,
        by=game.config.name_of(active.peer),
        mine=active.peer == game.me,
        until=active.until,
        votes=len(active.votes),
        needed=active.needed,
        voted=game.me in active.votes,
    )
