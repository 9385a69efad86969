"""Carries out the commands that concern the next game: its seats, its rules and its start."""

from functools import partial
from typing import Any

import msgspec

from shithead_lan import limits
from shithead_lan.errors import BadUsage, Failure
from shithead_lan.game.cards import FEWEST_SEATS, MOST_SEATS
from shithead_lan.game.rules.decks import check_deal
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import check_rules
from shithead_lan.game.rules.warnings import warnings
from shithead_lan.session.core import lobby_waits
from shithead_lan.session.core.effects import Tell
from shithead_lan.session.core.seats import LocalSeats, OwnSeat
from shithead_lan.session.core.services import Bot, Players, Store
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import Notice
from shithead_lan.table.effects import Later
from shithead_lan.table.games import GamePhase
from shithead_lan.table.lobby import seating
from shithead_lan.table.lobby.membership import has_own_seat
from shithead_lan.table.log.config import players_of
from shithead_lan.table.table import Table
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Lobby, Member, SeatOffer
from shithead_lan.text import quoted


def milliseconds(what: str, seconds: float) -> int:
    if not limits.SHORTEST_TIMER_SECONDS <= seconds <= limits.LONGEST_TIMER_SECONDS:
        raise BadUsage(
            f"{what} must be from {limits.SHORTEST_TIMER_SECONDS} to "
            f"{limits.LONGEST_TIMER_SECONDS} seconds."
        )
    return round(1000 * seconds)


class LobbyCommands:
    """Every method raises Failure, with the reason, if it cannot be done."""

    def __init__(
        self, table: Table, seats: LocalSeats, store: Store, players: Players, tell: Tell
    ) -> None:
        self._table = table
        self._seats = seats
        self._store = store
        self._players = players
        self._tell = tell

    def handle(self, command: commands.LobbyCommand, now: float) -> Later[Any] | None:
        table = self._table
        match command:
            case commands.StartGame():
                lobby = self._lobby(as_host=True)
                if seating.seat_count(lobby.members) < FEWEST_SEATS:
                    raise Failure("A game needs two seats. Wait for somebody, or add a bot.")
                table.start(now)
            case commands.Rematch():
                self._lobby(while_watching=True)
                table.ask_for_game()
            case commands.SitOut():
                self._sit_out()
            case commands.TakeSeat():
                self._take_seat(now)
            case commands.AddBot(bot):
                self._lobby_with_room()
                return Later(partial(self._players.start_bot, bot), self._add_bot)
            case commands.Remove(seat):
                self._remove(seat, now)
            case commands.SetRules(str(source)):
                self._lobby()
                return Later(partial(self._store.load_rules, source), self._set_rules)
            case commands.SetRules(Rules() as rules):
                self._set_rules(rules, now)
            case commands.AnswerProposal(accept):
                self._answer_proposal(accept, now)
            case commands.KeepRules(name):
                self._keep_rules(name)
            case commands.SetTurnLimit(seconds):
                turn = None if seconds is None else milliseconds("The turn limit", seconds)
                self._change_settings(now, turn_ms=turn)
            case commands.SetGrace(seconds):
                self._change_settings(now, grace_ms=milliseconds("The grace time", seconds))
            case commands.SetMatch(games):
                self._set_match(games, now)
            case commands.AllowHints(on):
                self._lobby(as_host=True)
                table.change_lobby(now, hints=on)
            case commands.ReplaceHost():
                why_not = lobby_waits.why_no_host_vote(table, self._lobby(), now)
                if why_not:
                    raise Failure(why_not)
                table.vote_against_host()
            case commands.HostAlone():
                if not table.can_host_alone(now):
                    raise Failure("You can host alone only while nobody else can be reached.")
                table.host_alone(now)
            case commands.AnswerNewcomer(accept):
                if table.newcomer(now) is None:
                    raise Failure("Nobody is waiting for you to let them in.")
                table.answer_newcomer(accept, now)
        return None

    def _lobby(self, *, as_host: bool = False, while_watching: bool = False) -> Lobby:
        table = self._table
        if while_watching and table.phase is GamePhase.PLAYING:
            raise Failure("Finish this game first.")
        if table.lobby is None or (table.game and not while_watching):
            raise Failure("That can be done only between games.")
        if as_host and not table.hosting:
            raise Failure("Only the host can do that.")
        return table.lobby

    def _change_settings(self, now: float, **changes: object) -> None:
        settings = self._lobby(as_host=True).settings
        self._table.change_settings(msgspec.structs.replace(settings, **changes), now)

    def _keep_rules(self, name: str | None) -> None:
        if self._table.lobby is None:
            raise Failure("There is no table yet.")
        saved = self._store.save_rules(name or "", self._table.lobby.settings.rules)
        self._tell(Notice(f"These rules are saved as {quoted(saved.name)}."))

    def _set_rules(self, rules: Rules, now: float) -> None:
        lobby = self._lobby()
        table = self._table
        check_rules(rules)
        check_deal(rules, max(FEWEST_SEATS, seating.seat_count(lobby.members)))
        for warning in warnings(rules):
            self._tell(Notice(warning))
        if table.hosting:
            self._change_settings(now, rules=rules)
            if table.me.attended and not table.me.is_scripted:
                self._remember_rules(rules)
        elif rules == lobby.settings.rules:
            raise Failure("Those are the table's rules already.")
        elif codec.digest(rules) in lobby.declined:
            raise Failure("The host has declined those rules. Propose them after the next game.")
        else:
            table.propose(rules)

    def _remember_rules(self, rules: Rules) -> None:
        """The table has taken them already, so a full disk does not refuse them."""
        try:
            self._store.remember_rules(rules)
        except Failure as failure:
            self._tell(Notice(str(failure)))

    def _answer_proposal(self, accept: bool, now: float) -> None:
        lobby = self._lobby(as_host=True)
        proposal = lobby_waits.proposal(self._table, now)
        if proposal is None:
            raise Failure("Nobody is proposing other rules just now.")
        if accept:
            self._set_rules(proposal.rules, now)
        else:
            declined = (*lobby.declined, codec.digest(proposal.rules))[-MOST_SEATS:]
            self._table.change_lobby(now, declined=declined)

    def _set_match(self, games: int | None, now: float) -> None:
        self._lobby(as_host=True)
        if games is not None and not 1 <= games <= limits.GAMES_A_MATCH:
            raise Failure(f"A match has 1 to {limits.GAMES_A_MATCH} games.")
        self._table.set_match(games, now)

    def _sit_out(self) -> None:
        self._lobby(while_watching=True)
        if not self._table.me.is_person:
            raise Failure("You have no seat to give up.")
        self._seats.sit_out()
        self._table.ask_for_game()

    def _take_seat(self, now: float) -> None:
        lobby = self._lobby(while_watching=True)
        if self._seats.own in (OwnSeat.TAKEN, OwnSeat.RETAKEN):
            raise Failure("You have a seat already.")
        if not lobby_waits.has_free_seat(self._table, lobby):
            raise Failure(f"The table is full: it has {seating.capacity(lobby)} seats.")
        self._seats.seat_own(self._table.me.name, None, OwnSeat.RETAKEN)
        self._table.ask_for_game()

    def _add_bot(self, bot: Bot, now: float) -> None:
        try:
            lobby = self._lobby_with_room()
        except Failure:
            bot.dismiss()
            raise
        if lobby.starts_at and not lobby_waits.has_free_seat(self._table, lobby):
            self._table.change_lobby(now, starts_at=lobby.starts_at + 1)
        self._seats.add(bot, others=[player.name for player in players_of(lobby.members)])

    def _lobby_with_room(self) -> Lobby:
        lobby = self._lobby()
        room = MOST_SEATS if self._table.hosting else seating.capacity(lobby)
        if not lobby_waits.has_free_seat(self._table, lobby, room):
            raise Failure(f"The table is full: it has {room} seats.")
        return lobby

    def _remove(self, number: int, now: float) -> None:
        members = self._lobby().members
        seats: list[tuple[Member, SeatOffer | None]]
        seats = [(member, seat) for member in members for seat in member.seats]
        seats += [(member, None) for member in members if not member.seats]
        if not 0 <= number < len(seats):
            raise Failure("There is no such seat.")
        member, seat = seats[number]
        if member.key != self._table.key:
            self._lobby(as_host=True)
            name = self._table.name_of(member.key)
            if seat and seat.added and has_own_seat(member.seats):
                raise Failure(f"{name} runs that bot. Ask them to remove it, or remove {name}.")
            if not self._table.remove(member.key, now):
                raise Failure(
                    f"{name} has voted for a new host, so cannot be removed for a minute."
                )
        elif seat and seat.added:
            self._seats.remove(seat.name)
        else:
            raise Failure("That is your own seat. To give it up, leave the table.")
