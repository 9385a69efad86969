"""Decides what is kept for `resume`: the game's journal, and the table between games."""

import msgspec

from shithead_lan.session.core.seats import LocalSeat, LocalSeats
from shithead_lan.session.core.services import Store
from shithead_lan.table.games import GameStarted
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.table import Table
from shithead_lan.table.wire.messages import Lobby, Member


class Saver:
    """Owns which game has a journal, and what was last saved of the table."""

    def __init__(self, table: Table, seats: LocalSeats, store: Store) -> None:
        self.journalled: Replica | None = None
        self._table = table
        self._seats = seats
        self._store = store
        self._saved: tuple[Lobby, list[LocalSeat]] | None = None

    def begin_journal(self, started: GameStarted) -> None:
        """A game that is being resumed has its journal already, and a watched one needs none."""
        game = started.game
        if game.me is not None:
            self.discard_journal()
            self.journalled = game
        if started.secrets:
            assert self._table.lobby
            bots = _commands(self._seats.offered)
            self._store.begin_journal(game.config.start, started.secrets, self._table.lobby, bots)

    def discard_journal(self) -> None:
        if self.journalled:
            self._store.discard_journal()
            self.journalled = None

    def discard_settled_journal(self) -> None:
        """Until all hold the last entry, a power cut here could leave them with two endings."""
        if self.journalled and self.journalled.is_settled:
            self.discard_journal()

    def save_table(self) -> None:
        """Only for people on a network: nobody comes back to a table of bots."""
        table = self._table
        lobby = table.lobby
        if not (lobby and table.me.attended and table.me.addresses):
            return
        lasting = msgspec.structs.replace(lobby, count=0, sig="", refused=(), starting=False)
        seats = self._seats.all
        if (lasting, seats) == self._saved or not table.member(table.key):
            return
        self._saved = (lasting, seats)
        member = Member(table.key, table.me.name, tuple(seat.offer for seat in seats))
        self._store.save_table(lobby, member, _commands(seats))

    def discard_table(self) -> None:
        if self._saved:
            self._store.discard_table()


def _commands(seats: list[LocalSeat]) -> tuple[str | None, ...]:
    return tuple(seat.bot.command if seat.bot else None for seat in seats)
