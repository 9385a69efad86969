"""Decides when this peer has no place at the table, or the evening is over."""

from shithead_lan.game.cards import FEWEST_SEATS
from shithead_lan.table.effects import SeatRefused, TableClosed
from shithead_lan.table.lobby import seating
from shithead_lan.table.lobby.client import LobbyClient
from shithead_lan.table.lobby.game_status import GameStatus
from shithead_lan.table.lobby.membership import has_person
from shithead_lan.table.wire.messages import Lobby


def refusal(client: LobbyClient, lobby: Lobby) -> TableClosed | SeatRefused | None:
    membership = client.membership
    refused = membership.refusal_of(client.key)
    # Finding the table full on an earlier visit says nothing about this one.
    if refused and (refused.why == "removed" or refused.count > client.first_count):
        return TableClosed(refused.why)
    # The host ignores a member's new offer if it does not fit, and would deal without it.
    offer = membership.presences[client.key]
    member = membership.member(client.key)
    if member and offer.seats != member.seats:
        refused = seating.refusal_for(offer, lobby, lobby.members)
        return SeatRefused(refused.why) if refused else None
    return None


def ending(client: LobbyClient, lobby: Lobby, games: GameStatus, now: float) -> TableClosed | None:
    """Why the table is over for this peer, between games, if it is."""
    membership = client.membership
    me = client.me
    season = client.season
    is_over = season.is_match_over if lobby.match else games.finished >= (lobby.last_game or 0)
    if lobby.last_game and is_over:
        return TableClosed("done")
    if lobby.last_game and season.missing_from_match and _has_nobody_to_ask(client, lobby):
        return TableClosed("deserted")
    if not membership.hosting:
        return _ending_without_a_host(client, lobby, games, now)
    sits_out = any(not member.seats and member.key in lobby.heirs for member in lobby.members)
    if games.finished and not (me.attended or has_person(lobby.members)):
        # Bots are left with nobody to say "again", or to play against.
        if lobby.last_game:
            can_go_on = seating.seat_count(lobby.members) >= FEWEST_SEATS
        else:
            can_go_on = sits_out and bool(me.seats)
        if not can_go_on:
            return TableClosed("deserted")
    if not (lobby.game or lobby.match) and 0 < (lobby.last_game or 0) <= lobby.number:
        return TableClosed("game_lost")
    return None


def _has_nobody_to_ask(client: LobbyClient, lobby: Lobby) -> bool:
    """Whether to leave a match that cannot go on. A person takes over, and can begin another."""
    if client.me.attended:
        return False
    return client.membership.hosting or not has_person(lobby.members)


def _ending_without_a_host(
    client: LobbyClient, lobby: Lobby, games: GameStatus, now: float
) -> TableClosed | None:
    membership = client.membership
    others = [key for key in (lobby.author, *lobby.heirs) if key != client.key]
    if any(membership.is_held(key, now) for key in others):
        return None
    if membership.has_left(lobby.author):
        return TableClosed("host_left")
    # A person can see what is awaited, and decide how long to wait.
    if client.me.attended:
        return None
    was_a_player = games.finished and client.key in lobby.heirs
    return TableClosed("deserted" if was_a_player else "host_lost")
