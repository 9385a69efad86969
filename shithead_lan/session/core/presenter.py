"""Builds the immutable Snapshot that a front end draws, and the events since the last one."""

from collections.abc import Sequence
from typing import Any, Protocol

import msgspec

from shithead_lan.game.events import Event, seen_by
from shithead_lan.session.core import waits
from shithead_lan.session.core.bot_characters import remark
from shithead_lan.session.core.news import NewsWriter
from shithead_lan.session.core.seats import LocalSeats, OwnSeat
from shithead_lan.session.model.snapshot import (
    BotRemark,
    Dealt,
    Finished,
    Happened,
    Listening,
    Notice,
    SeatInfo,
    SessionEvent,
    Shuffling,
    Snapshot,
    Waiting,
)
from shithead_lan.session.model.standings import Standings
from shithead_lan.table.effects import HostChanged
from shithead_lan.table.games import GamePhase
from shithead_lan.table.lobby.readiness import Readiness
from shithead_lan.table.log.config import players_of
from shithead_lan.table.log.node import Node
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.table import Table
from shithead_lan.table.wire.messages import Lobby, Match, Member

_MOVES_TO_RECALL = 6
_LONGEST_CATCHING_UP_SECONDS = 10


class Scores(Protocol):
    """The stored scores, as they are held in memory."""

    def it_since(self, player: str, *, practice: bool) -> int | None: ...

    def standings(self, table: str, game: int, match: Match | None) -> Standings: ...


class Presenter:
    """Owns the news that is still to be shown, and which game is on screen."""

    def __init__(self, table: Table, seats: LocalSeats, scores: Scores) -> None:
        self.listening: Listening | None = None
        self.join_command: str | None = None
        self._table, self._seats, self._scores = table, seats, scores
        self._news: list[SessionEvent] = []
        self._writer = NewsWriter(table, self.tell)
        self._last: Snapshot | None = None
        self._has_arrived = False
        self._awaited: tuple[str, str] | None = None
        self._awaited_since = 0.0
        self._game: Replica | None = None
        self._finished: Finished | None = None
        self._seat: int | None = None  # this peer's own, not a bot beside it
        self._dealt_epoch: bytes | None = None
        self._dealing_since = 0.0
        self._behind_since: float | None = None

    @property
    def has_news(self) -> bool:
        return bool(self._news)

    def tell(self, news: SessionEvent) -> None:
        self._news.append(news)

    def host_changed(self, change: HostChanged) -> None:
        self._writer.host_changed(change)

    def begin(self, game: Replica, now: float, *, late: bool) -> None:
        seats = [] if game.me is None else game.config.seats_of([game.me])
        self._seat = next((seat for seat in seats if not game.config.seats[seat].added), None)
        self._forget_untold_moves()
        self._game, self._finished, self._dealt_epoch = game, None, None
        self._dealing_since, self._behind_since = now, now if late else None
        self._writer.began(game, late=late)

    def dropped(self, now: float) -> None:
        self._seat, self._behind_since = None, now
        self.tell(Notice("The others went on without you. You can watch, and play the next game."))

    def end(self, finished: Finished | None) -> None:
        self._finished = finished
        if finished:
            self.tell(finished)
        else:
            self._game = None
            self._forget_untold_moves()

    def advanced(self, node: Node, events: Sequence[Event], now: float) -> None:
        state, deck, is_dealt = node.state, node.state.game.deck, self._dealt_epoch is not None
        if self._game is None or state.config.id != self._game.config.id:
            return
        if node.freezes:
            self._writer.dropped(self._game, node)
            self._dealing_since = now if is_dealt else self._dealing_since
        if (
            state.dealer
            and deck.dealt_epoch != self._dealt_epoch
            and not (deck.lost or deck.routes)
        ):
            ms = round(1000 * (now - self._dealing_since))
            self.tell(
                Dealt(state.config.start.number, ms, len(deck.stayers), state.dealer, is_dealt)
            )
            self._dealt_epoch = deck.dealt_epoch
        if events:
            self.tell(Happened(tuple(seen_by(event, self._seat) for event in events)))
            self._let_a_bot_remark(node, events)

    def next_snapshot(self, now: float, *, bot_finishes: bool) -> Snapshot | None:
        """None if there is nothing new to show."""
        if self._is_catching_up(now):
            return self._catching_up_status(now)
        snapshot = self._snapshot(now, bot_finishes)
        if snapshot.stage != "searching" and not self._has_arrived:
            self._has_arrived = True
            if self.listening:
                self._news.insert(0, msgspec.structs.replace(self.listening, table=snapshot.table))
        if not self._news and snapshot == self._last:
            return None
        news, self._news, self._last = tuple(self._news), [], snapshot
        return msgspec.structs.replace(snapshot, news=news)

    def _forget_untold_moves(self) -> None:
        """They name seats by number, so they can be told only with their own game on show."""
        self._news = [news for news in self._news if not isinstance(news, Dealt | Happened)]

    def _let_a_bot_remark(self, node: Node, events: Sequence[Event]) -> None:
        me, config, position = self._table.me, node.state.config, node.state.game.position
        if not me.attended or me.is_scripted or self._behind_since is not None:
            return
        was_in = node.parent.state.game.position.in_from(0) if node.parent else position.in_from(0)
        bots = {seat: bot for seat in was_in if (bot := config.seats[seat].bot)}
        if said := remark(config.id, node.depth, events, bots):
            self.tell(BotRemark(config.players[said[0]].name, said[1]))

    def _is_catching_up(self, now: float) -> bool:
        """What a latecomer is sent is old news, and only the end of it is worth telling."""
        if self._behind_since is None:
            return False
        is_patient = now - self._behind_since < _LONGEST_CATCHING_UP_SECONDS
        if is_patient and self._game and not self._finished and self._game.is_behind:
            return True
        happenings = [i for i, news in enumerate(self._news) if isinstance(news, Happened)]
        stale = set(happenings[:-_MOVES_TO_RECALL])
        self._news = [news for i, news in enumerate(self._news) if i not in stale]
        self._behind_since = None
        return False

    def _catching_up_status(self, now: float) -> Snapshot | None:
        """The screen stands still meanwhile, so after a moment it says why."""
        assert self._behind_since is not None
        is_brief = now - self._behind_since < waits.SECONDS_BEFORE_NAMING_A_CHORE
        if is_brief or self._last is None or self._last.status:
            return None
        self._last = msgspec.structs.replace(self._last, status="Catching up with the game")
        return self._last

    def _snapshot(self, now: float, bot_finishes: bool) -> Snapshot:
        table, lobby, membership = self._table, self._table.lobby, self._table.membership
        is_arriving = not membership.member(table.key) or table.is_fetching_a_game(now)
        if lobby is None or (is_arriving and not (self._game or self._has_arrived)):
            return Snapshot(stage="searching", status="Joining the table")
        self._writer.look(lobby, now)
        number = self._game.config.start.number if self._game else lobby.number + 1
        standings = self._scores.standings(table.id, number, lobby.match_in_force)
        is_between = table.phase is GamePhase.BETWEEN
        waiting = self._lobby_waiting(lobby, now)
        is_seatless = self._seats.own in (OwnSeat.NONE, OwnSeat.SITTING_OUT)
        may_sit = is_seatless and table.me.attended and table.phase is not GamePhase.PLAYING
        fields: dict[str, Any] = {
            "stage": "lobby",
            "waiting": waiting,
            "autopilot": bot_finishes,
            "decision_id": self._last.decision_id if self._last else 0,
        }
        if self._game:
            fields |= self._game_fields(self._game, now)
        if person := self._seats.person:
            fields |= self._decision_fields(fields["stage"] == "playing" and not person.autopilot)
        return Snapshot(
            table=lobby.settings.name,
            table_id=table.id,
            join_command=self.join_command,
            code=self.listening.code if self.listening else None,
            hosting=membership.hosting,
            starts_at=lobby.starts_at if self._game or not lobby.number else None,
            lobby=tuple(self._in_lobby(*seat, now) for seat in self._seat_infos(lobby.members)),
            next_rules=lobby.settings.rules,
            watchers=tuple(membership.watchers().values()),
            turn_seconds=lobby.settings.turn_ms and lobby.settings.turn_ms / 1000,
            grace_seconds=lobby.settings.grace_ms / 1000,
            standings=standings,
            hints=lobby.hints,
            must_accept=table.me.is_person and table.readiness is Readiness.MUST_ACCEPT,
            proposal=waits.proposal(table, now) if is_between else None,
            host_vote=waits.host_vote(table, lobby, waiting, now) if is_between else None,
            sitting_out=self._seats.own is OwnSeat.SITTING_OUT,
            can_take_seat=may_sit and waits.has_free_seat(table, lobby),
            protocol=lobby.protocol,
            older_caller=is_between and membership.hosting and membership.had_older_caller(now),
            connection=self._writer.connection,
            always_jumps=self._seats.always_jumps,
            **fields,
        )

    def _lobby_waiting(self, lobby: Lobby, now: float) -> Waiting | None:
        is_between = self._table.phase is GamePhase.BETWEEN
        waiting = waits.in_lobby(self._table, lobby, now) if is_between else None
        what = (waiting.why, lobby.author) if waiting else None
        if what != self._awaited:
            self._awaited, self._awaited_since = what, now
        is_brief = now - self._awaited_since < waits.SECONDS_BEFORE_NAMING_A_CHORE
        if waiting is None or (waiting.why == "deal" and is_brief):
            return None
        return msgspec.structs.replace(waiting, since=self._awaited_since)

    def _game_fields(self, game: Replica, now: float) -> dict[str, Any]:
        config, deck, detector = game.config, game.state.game.deck, game.detector
        seats = self._seat_infos(config.start.peers)
        fields: dict[str, Any] = {
            "stage": "over",
            "game": config.start.number,
            "rules": config.rules,
            "seats": tuple(seat for _, seat in seats),
            "view": game.view(self._seat) if self._dealt_epoch else None,
        }
        if self._seat is not None and config.seats[self._seat].bot:
            fields["autopilot"] = True
        if self._finished:
            return fields | {"result": self._finished.result, "summary": self._finished.summary}
        shuffling = None
        if deck.lost or not self._dealt_epoch:
            to_shuffle = deck.shuffle_so_far().to_shuffle if deck.lost else ()
            names = tuple(map(config.name_of, deck.stayers))
            shuffling = Shuffling(names, len(names) - len(to_shuffle))
        can_hold = bool(self._seats.person) and config.protocol > 1 and detector.holds.can_ask
        return fields | {
            "stage": "dealing" if shuffling else "playing",
            "seats": tuple(self._in_game(game, *seat, now) for seat in seats),
            "shuffling": shuffling,
            "waiting": waits.in_game(game, now),
            "drop_vote": waits.drop_vote(game, now)
            if self._writer.connection == "online"
            else None,
            "vote_against_me": waits.vote_against_me(game, now) if self._seats.person else None,
            "cut_off": detector.is_cut_off(now) and not detector.goes_on,
            "hold": waits.hold(game),
            "can_pause": can_hold,
            "can_wait_longer": can_hold and bool(detector.away(now)),
        }

    def _decision_fields(self, is_asked: bool) -> dict[str, Any]:
        person = self._seats.person
        if not (is_asked and person and person.decision and person.decision.is_ready_to_show):
            return {}
        return {
            "legal": person.decision.legal,
            "jumps": person.decision.jumps,
            "decision_id": person.decision.id,
            "suggested_prepare": person.decision.default,
            "move_by": person.move_by,
        }

    def _seat_infos(self, members: tuple[Member, ...]) -> list[tuple[str, SeatInfo]]:
        table, host = self._table, self._table.lobby and self._table.lobby.author
        seats = [(member, seat) for member in members for seat in member.seats]
        titled = [i for i, (_, seat) in enumerate(seats) if seat.it_since is not None]
        it = max(titled, key=lambda i: seats[i][1].it_since or 0, default=None)
        infos = []
        for i, player in enumerate(players_of(members)):
            member, seat = seats[i]
            is_listed = seat.added and table.membership.member(member.key)
            runner = table.membership.name_of(member.key) if is_listed else member.name
            info = SeatInfo(
                name=player.name,
                id=player.id,
                bot=seat.bot,
                run_by=runner if seat.added else None,
                mine=member.key == table.key,
                hosts=member.key == host and not seat.added,
                ready=waits.is_ready(table, member.key),
                is_it=i == it,
            )
            infos.append((member.key, info))
        return infos

    def _in_lobby(self, key: str, seat: SeatInfo, now: float) -> SeatInfo:
        membership = self._table.membership
        if not membership.is_away(key, now):
            return seat
        until = membership.held_until(key)
        return msgspec.structs.replace(
            seat, presence="away", held_until=until if until > now else None
        )

    def _in_game(self, game: Replica, key: str, seat: SeatInfo, now: float) -> SeatInfo:
        peer, detector = game.config.number_of(key), game.detector
        if peer in detector.gone or (seat.mine and game.me is None):
            return msgspec.structs.replace(seat, presence="gone")
        if peer not in detector.away(now):
            return seat
        until = detector.held_until(peer, now)
        return msgspec.structs.replace(
            seat, presence="away", held_until=until if until > now else None
        )
