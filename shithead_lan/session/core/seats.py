"""All of this peer's seats together: what it offers the table, and who makes each move."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

import msgspec

from shithead_lan.game.events import Event
from shithead_lan.session.core.bot_characters import bot_name
from shithead_lan.session.core.bot_seat import BotSeat
from shithead_lan.session.core.effects import Emit, Tell
from shithead_lan.session.core.human_seat import HumanSeat
from shithead_lan.session.core.services import Bot, Players
from shithead_lan.table.games import GamePhase
from shithead_lan.table.log.config import player_id, unused_name
from shithead_lan.table.log.outcome import Result
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.table import Table
from shithead_lan.table.wire.messages import SeatOffer


class OwnSeat(Enum):
    """What has become of the seat of this peer's own player."""

    NONE = auto()  # a spectator
    TAKEN = auto()  # since this peer arrived
    RETAKEN = auto()  # later, so it can go back to watching if the seat has gone
    SITTING_OUT = auto()


class LocalSeat(NamedTuple):
    """A seat with no bot is the person's."""

    offer: SeatOffer
    bot: Bot | None


class LocalSeats:
    """Owns the seats between games and, during one, a `HumanSeat` or `BotSeat` for each."""

    def __init__(self, table: Table, players: Players, emit: Emit, tell: Tell) -> None:
        self.own = OwnSeat.NONE
        self.person: HumanSeat | None = None
        self.always_jumps = False
        self._table = table
        self._players = players
        self._emit = emit
        self._tell = tell
        self._seats: list[LocalSeat] = []  # in seat order
        self._bots: list[BotSeat] = []
        self._decision_ids = count(1)
        self._watched_when_sitting_out: str | None = None

    @property
    def all(self) -> list[LocalSeat]:
        return self._seats.copy()

    @property
    def offered(self) -> list[LocalSeat]:
        if self.own is OwnSeat.SITTING_OUT:
            return [seat for seat in self._seats if seat.offer.added]
        return self.all

    def offers(self, it_since: Callable[[str], int | None]) -> tuple[SeatOffer, ...]:
        return tuple(
            msgspec.structs.replace(offer, it_since=it_since(player_id(self._table.key, offer)))
            for offer, _ in self.offered
        )

    # Between games

    def seat_own(self, name: str, bot: Bot | None, own: OwnSeat = OwnSeat.TAKEN) -> None:
        if self.own is OwnSeat.NONE:
            offer = SeatOffer(name, bot.name if bot else None, added=False, it_since=None)
            self._seats.insert(0, LocalSeat(offer, bot))
        self.own = own

    def give_up_own(self) -> None:
        self.own = OwnSeat.NONE
        self._seats = [seat for seat in self._seats if seat.offer.added]

    def sit_out(self) -> None:
        game = self._table.game
        self.own = OwnSeat.SITTING_OUT
        self._watched_when_sitting_out = game.config.id if game else None

    def return_after_sitting_out(self, result: Result) -> bool:
        """Take the seat back if this was the game to sit out, and say whether it was."""
        if self.own is not OwnSeat.SITTING_OUT or result.id == self._watched_when_sitting_out:
            return False
        self.own = OwnSeat.RETAKEN
        return True

    def add(self, bot: Bot, name: str | None = None, others: Iterable[str] = ()) -> None:
        """`others` are the names at the table, which a bot's own should not repeat."""
        me = self._table.me
        mine = [seat.offer.name for seat in self._seats]
        # For people, a built-in bot gets a name of its own. Programs expect the bot's.
        wanted = bot.name
        if me.attended and not me.is_scripted:
            wanted = bot_name(bot.name, [*mine, *others])
        offer = SeatOffer(name or unused_name(wanted, mine), bot.name, added=True, it_since=None)
        self._seats.append(LocalSeat(offer, bot))

    def remove(self, name: str) -> None:
        for seat in self._seats:
            if seat.bot and seat.offer.added and seat.offer.name == name:
                self._seats.remove(seat)
                seat.bot.dismiss()
                return

    # In a game

    def begin(self, game: Replica) -> None:
        self.end(None)
        if game.me is None:
            return
        for number, seat in zip(game.config.seats_of([game.me]), self.offered, strict=True):
            if seat.bot:
                self._bots.append(BotSeat(game, number, seat.bot, self._emit))
            else:
                self.person = HumanSeat(
                    game, number, self._decision_ids, self._players, self._emit, self._tell
                )

    def hear(self, events: Sequence[Event]) -> None:
        for seat in (*self._bots, self.person):
            if seat and events:
                seat.hear(events)

    def play(self, now: float) -> bool:
        """Make one move or jump, if any seat has one ready. False if none has."""
        if self._table.phase is not GamePhase.PLAYING:
            return False
        if self.person:
            move = self.person.next_move(now, always_jumps=self.always_jumps)
            if move:
                self._table.submit_move(self.person.seat, move, now)
                return True
        for bot in self._bots:
            move = bot.next_move(now)
            if move:
                self._table.submit_move(bot.seat, move, now)
                return True
        return False

    def end(self, result: Result | None) -> None:
        for bot in self._bots:
            bot.end(result)
        self.person = None
        self._bots = []
        if result:
            self._keep_own_name(result)

    def _keep_own_name(self, result: Result) -> None:
        """Somebody who played as "Sam 2" stays that, even when the first Sam has gone."""
        names = {player.id: player.name for player in result.players}
        for index, (offer, bot) in enumerate(self._seats):
            name = names.get(player_id(self._table.key, offer))
            if name and not offer.added:
                self._seats[index] = LocalSeat(msgspec.structs.replace(offer, name=name), bot)
