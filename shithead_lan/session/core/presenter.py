"""Decides what a front end is shown and when: each Snapshot, with the news since the last."""

from collections.abc import Sequence

from msgspec.structs import replace

from shithead_lan.game.events import Event, seen_by
from shithead_lan.session.core import lobby_waits, snapshots
from shithead_lan.session.core.bot_characters import remark
from shithead_lan.session.core.game_waits import SECONDS_BEFORE_NAMING_A_STEP
from shithead_lan.session.core.news import NewsWriter
from shithead_lan.session.core.seats import LocalSeats
from shithead_lan.session.core.services import Store
from shithead_lan.session.model.snapshot import (
    BotRemark,
    Dealt,
    Finished,
    Happened,
    Listening,
    Notice,
    SessionEvent,
    Snapshot,
    Threw,
    Waiting,
)
from shithead_lan.session.scoring.standings import standings_of
from shithead_lan.table.effects import HostChanged
from shithead_lan.table.games import GamePhase
from shithead_lan.table.log.node import Node
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.view import TableView
from shithead_lan.table.wire.messages import Lobby

_MOVES_TO_RECALL = 6
_LONGEST_CATCHING_UP_SECONDS = 10


class Presenter:
    """Owns the news that is still to be shown, and which game is on screen."""

    def __init__(self, table: TableView, seats: LocalSeats, store: Store) -> None:
        self.listening: Listening | None = None
        self.join_command: str | None = None
        self._table = table
        self._seats = seats
        self._store = store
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
        self._game = game
        self._finished = None
        self._dealt_epoch = None
        self._dealing_since = now
        self._behind_since = now if late else None
        self._writer.began(game, late=late)

    def dropped(self, now: float) -> None:
        self._seat = None
        self._behind_since = now
        self.tell(Notice("The others went on without you. You can watch, and play the next game."))

    def end(self, finished: Finished | None) -> None:
        self._finished = finished
        if finished:
            self.tell(finished)
        else:
            self._game = None
            self._forget_untold_moves()

    def advanced(self, node: Node, events: Sequence[Event], now: float) -> None:
        if self._game is None or node.state.config.id != self._game.config.id:
            return
        if node.freezes:
            self._writer.dropped(self._game, node)
            if self._dealt_epoch is not None:
                self._dealing_since = now
        self._tell_of_a_new_deal(node, now)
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
                self._news.insert(0, replace(self.listening, table=snapshot.table))
        if not self._news and snapshot == self._last:
            return None
        news = tuple(self._news)
        self._news.clear()
        self._last = snapshot
        return replace(snapshot, news=news)

    def _forget_untold_moves(self) -> None:
        """They name seats by number, so they can be told only with their own game on show."""
        self._news = [news for news in self._news if not isinstance(news, Dealt | Happened)]

    def _tell_of_a_new_deal(self, node: Node, now: float) -> None:
        state = node.state
        deck = state.game.deck
        if not state.dealer or deck.lost or deck.routes or deck.dealt_epoch == self._dealt_epoch:
            return
        dealt = Dealt(
            game=state.config.start.number,
            ms=round(1000 * (now - self._dealing_since)),
            shuffles=len(deck.remaining),
            dealer=state.dealer,
            again=self._dealt_epoch is not None,
        )
        if state.config.throwers and state.dealer.throws and not dealt.again:
            self.tell(Threw(tuple(state.dealer.throws.items())))
        self.tell(dealt)
        self._dealt_epoch = deck.dealt_epoch

    def _let_a_bot_remark(self, node: Node, events: Sequence[Event]) -> None:
        me = self._table.me
        if not me.attended or me.is_scripted or self._behind_since is not None:
            return
        config = node.state.config
        were_in = (node.parent or node).state.game.position.in_from(0)
        bots = {seat: bot for seat in were_in if (bot := config.seats[seat].bot)}
        said = remark(config.id, node.depth, events, bots)
        if said:
            seat, text = said
            self.tell(BotRemark(config.players[seat].name, text))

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
        is_brief = now - self._behind_since < SECONDS_BEFORE_NAMING_A_STEP
        if is_brief or self._last is None or self._last.status:
            return None
        self._last = replace(self._last, status="Catching up with the game")
        return self._last

    def _snapshot(self, now: float, bot_finishes: bool) -> Snapshot:
        table = self._table
        lobby = table.lobby
        is_arriving = not table.member(table.key) or table.is_fetching_a_game(now)
        if lobby is None or (is_arriving and not (self._game or self._has_arrived)):
            status = (
                "Waiting for the host to let you in"
                if table.awaits_admission
                else "Joining the table"
            )
            return Snapshot(stage="searching", status=status)
        self._writer.look(lobby, now)
        snapshot = replace(
            snapshots.of_lobby(table, lobby, self._seats, now),
            join_command=self.join_command,
            code=self.listening.code if self.listening else None,
            starts_at=lobby.starts_at if self._game or not lobby.number else None,
            standings=standings_of(table.season),
            connection=self._writer.connection,
            autopilot=bot_finishes,
            decision_id=self._last.decision_id if self._last else 0,
        )
        if table.phase is GamePhase.BETWEEN:
            waiting = self._lobby_waiting(lobby, now)
            snapshot = snapshots.between_games(snapshot, table, lobby, waiting, now)
        else:
            self._awaited = None
        return self._with_game(snapshot, self._game, now) if self._game else snapshot

    def _with_game(self, snapshot: Snapshot, game: Replica, now: float) -> Snapshot:
        is_dealt = self._dealt_epoch is not None
        snapshot = snapshots.with_game(
            snapshot, self._table, game, self._seat, now, is_dealt=is_dealt
        )
        finished = self._finished
        if finished:
            return replace(snapshot, stage="over", result=finished.result, summary=finished.summary)
        return snapshots.with_play(snapshot, game, self._seats.person, now)

    def _lobby_waiting(self, lobby: Lobby, now: float) -> Waiting | None:
        waiting = lobby_waits.waiting(self._table, lobby, now)
        awaited = (waiting.why, lobby.author) if waiting else None
        if awaited != self._awaited:
            self._awaited = awaited
            self._awaited_since = now
        is_brief = now - self._awaited_since < SECONDS_BEFORE_NAMING_A_STEP
        if waiting is None or (waiting.why == "deal" and is_brief):
            return None
        return replace(waiting, since=self._awaited_since)
