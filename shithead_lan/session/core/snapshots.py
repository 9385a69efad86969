"""Reads a `Snapshot` off the table: first the lobby's part, then the game's, then the person's."""

from msgspec.structs import replace

from shithead_lan.game.dealer import latest_it
from shithead_lan.session.core import game_waits, lobby_waits
from shithead_lan.session.core.human_seat import HumanSeat
from shithead_lan.session.core.seats import LocalSeats, OwnSeat
from shithead_lan.session.model.snapshot import SeatInfo, Shuffling, Snapshot, Waiting
from shithead_lan.table.games import GamePhase
from shithead_lan.table.log.config import players_of
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.view import TableView
from shithead_lan.table.wire.messages import Lobby, Member


def of_lobby(table: TableView, lobby: Lobby, seats: LocalSeats, now: float) -> Snapshot:
    settings = lobby.settings
    is_seatless = seats.own in (OwnSeat.NONE, OwnSeat.SITTING_OUT)
    may_sit = is_seatless and table.me.attended and table.phase is not GamePhase.PLAYING
    return Snapshot(
        stage="lobby",
        table=settings.name,
        table_id=table.id,
        hosting=table.hosting,
        lobby=_seat_infos(table, lobby.members, now),
        next_rules=settings.rules,
        watchers=tuple(table.watchers.values()),
        turn_seconds=settings.turn_ms / 1000 if settings.turn_ms else None,
        grace_seconds=settings.grace_ms / 1000,
        hints=lobby.hints,
        must_accept=table.me.is_person and table.must_accept,
        sitting_out=seats.own is OwnSeat.SITTING_OUT,
        can_take_seat=may_sit and lobby_waits.has_free_seat(table, lobby),
        always_jumps=seats.always_jumps,
    )


def between_games(
    snapshot: Snapshot, table: TableView, lobby: Lobby, waiting: Waiting | None, now: float
) -> Snapshot:
    return replace(
        snapshot,
        waiting=waiting,
        proposal=lobby_waits.proposal(table, now),
        can_host_alone=table.can_host_alone(now),
        newcomer=table.newcomer(now),
        host_vote=lobby_waits.host_vote(table, lobby, waiting, now),
    )


def with_game(
    snapshot: Snapshot,
    table: TableView,
    game: Replica,
    seat: int | None,
    now: float,
    *,
    is_dealt: bool,
) -> Snapshot:
    """What holds of a game both while it is played and once it is over."""
    config = game.config
    has_bot = seat is not None and config.seats[seat].bot is not None
    return replace(
        snapshot,
        game=config.start.number,
        rules=config.rules,
        seats=_seat_infos(table, config.start.peers, now),
        view=game.view(seat) if is_dealt else None,
        given_up=game.state.given_up,
        autopilot=snapshot.autopilot or has_bot,
    )


def with_play(snapshot: Snapshot, game: Replica, person: HumanSeat | None, now: float) -> Snapshot:
    """What holds only while a game is being dealt or played."""
    detector = game.detector
    position = game.state.game.position
    shuffling = _shuffling(game, is_dealt=snapshot.view is not None)
    can_hold = person is not None and detector.holds.can_ask
    snapshot = replace(
        snapshot,
        stage="dealing" if shuffling else "playing",
        shuffling=shuffling,
        waiting=game_waits.waiting(game, now),
        drop_vote=game_waits.drop_vote(game, now) if snapshot.connection == "online" else None,
        vote_against_me=game_waits.vote_against_me(game, now) if person else None,
        cut_off=detector.is_cut_off(now) and not detector.goes_on,
        hold=game_waits.hold(game),
        race_for=position.must if position.phase == "race" else None,
        can_pause=can_hold,
        can_wait_longer=can_hold and bool(detector.away(now)),
    )
    if person is None or person.autopilot:
        return snapshot
    return _with_choices(snapshot, game, person)


def _with_choices(snapshot: Snapshot, game: Replica, person: HumanSeat) -> Snapshot:
    if game.throw_by is not None:
        return replace(snapshot, must_throw=True, move_by=game.throw_by)
    if snapshot.shuffling:
        return snapshot
    can_give_up = game.can_give_up(person.seat) and not game.is_giving_up(person.seat)
    snapshot = replace(snapshot, can_give_up=can_give_up)
    decision = person.decision
    if decision is None or not decision.is_ready_to_show:
        return snapshot
    return replace(
        snapshot,
        legal=decision.legal,
        jumps=decision.jumps,
        decision_id=decision.id,
        suggested_prepare=decision.default,
        move_by=person.move_by,
    )


def _shuffling(game: Replica, *, is_dealt: bool) -> Shuffling | None:
    deck = game.state.game.deck
    if is_dealt and not deck.lost:
        return None
    to_shuffle = deck.shuffle_so_far().to_shuffle if deck.lost else ()
    names = tuple(map(game.config.name_of, deck.remaining))
    return Shuffling(names, done=len(names) - len(to_shuffle))


def _seat_infos(table: TableView, members: tuple[Member, ...], now: float) -> tuple[SeatInfo, ...]:
    host = table.lobby.author if table.lobby else None
    seats = [(member, offer) for member in members for offer in member.seats]
    it = latest_it({number: offer.it_since for number, (_, offer) in enumerate(seats)})
    infos = []
    for number, player in enumerate(players_of(members)):
        member, offer = seats[number]
        run_by = None
        if offer.added:
            is_listed = table.member(member.key) is not None
            run_by = table.name_of(member.key) if is_listed else member.name
        attendance = table.attendance(member.key, now)
        info = SeatInfo(
            name=player.name,
            id=player.id,
            bot=offer.bot,
            run_by=run_by,
            mine=member.key == table.key,
            hosts=member.key == host and not offer.added,
            ready=table.is_ready(member.key),
            is_it=number == it,
            presence="gone" if attendance.state == "left" else attendance.state,
            held_until=attendance.until,
        )
        infos.append(info)
    return tuple(infos)
