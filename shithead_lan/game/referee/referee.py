"""The referee: the one place where a position changes.

It serves a simulation, where every card has its face, and a table, where some are HIDDEN
stand-ins. Hidden cards matter to it in one way only: the opening call stops at a seat that might
hold the rank, and `answer_call` takes it on from there.
"""

from collections.abc import Iterable, Sequence

from shithead_lan.game import events as ev
from shithead_lan.game.cards import Card
from shithead_lan.game.events import Event
from shithead_lan.game.moves import (
    Blind,
    HighOrLow,
    IllegalMove,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.position import Position, Seat
from shithead_lan.game.referee import opening, turn
from shithead_lan.game.referee.card_sets import is_added, is_open_to_jumps
from shithead_lan.game.referee.jumps import check_jump, legal_jumps
from shithead_lan.game.referee.legality import check_move, legal_moves
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import View


class Referee:
    """Applies one set of rules to positions, in place. Hands and face-up cards stay sorted.

    Args:
        earlier_moves: Leave out the moves that `is_added` names. Games that were stored under
            versions 1 and 2 need this, since a record may convict a cheat of just such a move.
        live: The game is played in real time, so `opener = "race"` is a race and not a call.

    Attributes:
        adds_moves: Whether `is_added` can be true of any move under these rules.
    """

    def __init__(self, rules: Rules, *, earlier_moves: bool = False, live: bool = False) -> None:
        self.rules = rules
        self.earlier_moves = earlier_moves
        self.book = rulebook_for(rules, earlier_moves=earlier_moves, live=live)
        self.adds_moves = self.book.adds_moves

    def deal(self, deck: Sequence[Card], seats: int, dealer: int) -> Position:
        """`lay_out` and `begin`, for a caller that has no use for the events."""
        position = self.lay_out(deck, seats)
        self.begin(position, dealer)
        return position

    def lay_out(self, deck: Sequence[Card], seats: int) -> Position:
        """Put the cards in their places, which do not depend on who deals. `begin` comes next."""
        position = opening.lay_out(self.rules, deck, seats)
        self.sort(position)
        return position

    def begin(self, position: Position, dealer: int) -> list[Event]:
        """Seat the dealer. There are events only if there are no face-up cards to prepare."""
        return opening.begin(self.book, position, dealer)

    def sort(self, position: Position) -> None:
        """Needed once for a position whose cards were put in place by anybody else."""
        for seat in position.seats:
            seat.hand.sort(key=self.book.order)
            seat.face_up.sort(key=self.book.order)

    def choices(self, position: Position, seat: int) -> list[Move]:
        """What a seat can be asked to choose from, in its turn or out of it. Empty if nothing.

        Out of turn, and in a race, the last choice is the `Jump()` that declines.
        """
        if position.is_to_move(seat):
            return self.legal(position)
        jumps = self.jumps(position, seat)
        return [*jumps, Jump()] if jumps else []

    def jumpers(self, position: Position) -> list[int]:
        """The seats that could jump in, in the order of play after the seat to move."""
        if position.turn is None:
            return []
        if position.phase == "race":
            seats = position.in_from(position.dealer + 1)
        elif is_open_to_jumps(self.book, position):
            seats = position.in_from(position.turn)[1:][:: position.direction]
        else:
            return []
        return [seat for seat in seats if self.jumps(position, seat)]

    def act(
        self,
        position: Position,
        seat: int,
        move: Move,
        *,
        offer_throw_in: bool = False,
        record: list[Move] | None = None,
    ) -> list[Event]:
        """Make one of a seat's `choices`, in its turn or out of it. An IllegalMove changes nothing.

        With `offer_throw_in`, the turn waits if the seat draws a card that it could throw in. That
        looks at the drawn cards, so it is only for games in which every card has its face.
        `record` gains the moves with which `apply` or `jump_in` would do just the same.
        """
        made = [move]
        if not position.is_to_move(seat):
            if type(move) is not Jump:
                raise IllegalMove("it is not your turn")
            events = self.jump_in(position, seat, move.cards)
        elif not (offer_throw_in and self.rules.throw_in):
            events = self.apply(position, move)
        else:
            made = [self.with_hold(move)]
            events = self.apply(position, made[0])
            if position.phase == "throw_in" and self.legal(position) == [Jump()]:
                events += self.apply(position, Jump())
                # A play that held in vain is the same as one that never held.
                made = [Play(move.cards)] if type(move) is Play else [move, Jump()]
        if record is not None:
            record += made
        return events

    def legal(self, position: Position) -> list[Move]:
        """The moves of the seat whose turn it is."""
        return legal_moves(self.book, position)

    def check(self, position: Position, move: Move) -> None:
        check_move(self.book, position, move)

    def is_added(self, view: View, move: Move) -> bool:
        """Whether one of the choices of the view's seat is not among the `earlier_moves`."""
        return self.adds_moves and is_added(self.book, view, move)

    def apply(self, position: Position, move: Move) -> list[Event]:
        """Make a move for the seat whose turn it is. An IllegalMove changes nothing."""
        book = self.book
        seat = check_move(book, position, move)
        events: list[Event] = []
        if type(move) is Play:
            turn.lay_held(book, position, seat, move.cards, move.rank, events)
            holds = move.hold and not move.rank
            turn.after_laying(book, position, seat, len(move.cards), holds, events)
        elif type(move) is PickUp:
            turn.choose_to_pick_up(book, position, seat, move.cards, events)
        elif type(move) is Prepare:
            events = opening.prepare(book, position, seat, move.face_up)
        elif type(move) is Nominate:
            turn.nominate(position, seat, move.seat, events)
        elif type(move) is Jump:
            turn.throw_in(book, position, seat, move.cards, events)
        elif type(move) is HighOrLow:
            turn.call_high_or_low(book, position, seat, move.call, events)
        else:
            turn.flip(book, position, seat, move.index if type(move) is Blind else None, events)
        if position.idle >= self.rules.stalemate_after and position.turn is not None:
            turn.finish(position, "stalemate")
        return events

    def with_hold(self, move: Move) -> Move:
        """The move as it is made by a player who wants to be offered any throw-in."""
        if self.rules.throw_in and type(move) is Play:
            return Play(move.cards, True, move.rank)
        return move

    def jumps(self, position: Position, seat: int) -> list[Jump]:
        """The ways in which a seat can jump in, or win the race, now. Most often there are none."""
        return legal_jumps(self.book, position, seat)

    def jump_in(self, position: Position, seat: int, cards: tuple[Card, ...]) -> list[Event]:
        """Lay cards out of turn, or in the race. No cards, or an IllegalMove, change nothing."""
        named = check_jump(self.book, position, seat, cards)
        if not cards:
            return []
        if position.phase == "race":
            events = opening.win_race(self.book, position, seat)
        else:
            events = [ev.JumpedIn(seat)]
        turn.lay_held(self.book, position, seat, cards, named, events)
        turn.after_laying(self.book, position, seat, len(cards), False, events)
        if position.idle >= self.rules.stalemate_after and position.turn is not None:
            turn.finish(position, "stalemate")
        return events

    def end_race(self, position: Position) -> list[Event]:
        """Nobody has laid the rank in time, so the opening call goes round for it."""
        return opening.end_race(self.book, position)

    def answer_call(self, position: Position, holds: bool) -> list[Event]:
        """Take the word of the seat that the opening call stopped at."""
        return opening.answer_call(self.book, position, holds)

    def leave(self, position: Position, seats: Iterable[int]) -> list[Event]:
        """Take seats out of the game, with their cards. A seat that is out keeps its place."""
        return self._depart(position, seats, gave_up=False)

    def give_up(self, position: Position, seat: int) -> list[Event]:
        """`leave`, for a seat whose player stays at the table. Raises IllegalMove."""
        if position.turn is None:
            raise IllegalMove("the game is over")
        if seat not in position.in_from(0):
            raise IllegalMove("only a seat that is still in can give up")
        return self._depart(position, [seat], gave_up=True)

    def _depart(self, position: Position, seats: Iterable[int], gave_up: bool) -> list[Event]:
        to_move = position.turn
        if to_move is None:
            return []
        events: list[Event] = []
        for seat in filter(position.is_in, seats):
            position.departed.append(seat)
            position.seats[seat] = Seat()
            events.append(ev.Departed(seat, gave_up))
        if position.is_decided():
            turn.finish(position, "walkover")
        elif not position.is_in(to_move):
            if position.phase == "prepare":
                events += opening.next_to_prepare(self.book, position, to_move)
            elif position.is_opening():
                events += opening.call(self.book, position)
            else:
                position.clear_pending()
                position.turn = position.next_in(to_move)
        return events
