"""The referee: the one place where a position changes.

It serves a simulation, where every card has its face, and a table, where some are HIDDEN
stand-ins. Hidden cards matter to it in one way only: the opening call stops at a seat that might
hold the rank, and `answer_call` takes it on from there.
"""

from collections.abc import Iterable, Sequence

from shithead_lan.game import events as ev
from shithead_lan.game.cards import RANK_OF, Card, Rank
from shithead_lan.game.events import Event, Place
from shithead_lan.game.moves import Blind, IllegalMove, Jump, Move, Nominate, PickUp, Play, Prepare
from shithead_lan.game.position import Ending, Position, Seat
from shithead_lan.game.referee import opening
from shithead_lan.game.referee.jumps import check_jump, is_open_to_jumps, legal_jumps
from shithead_lan.game.referee.legality import check_move, legal_moves
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.powers import Trait, powers_with
from shithead_lan.game.rules.rulebook import rulebook_for

_MIRRORED = frozenset(powers_with(Trait.MIRRORED))
_FOUR = 4


class Referee:
    """Applies one set of rules to positions, in place. Hands and face-up cards stay sorted."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.book = book = rulebook_for(rules)
        self._burning = book.cards_with("burn")
        self._vanishing = book.cards_with("vanish")
        self._steering = book.cards_with(*powers_with(Trait.STEERS))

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

        Out of turn, the last choice is the `Jump()` that declines.
        """
        if seat == position.turn:
            return self.legal(position)
        jumps = self.jumps(position, seat)
        return [*jumps, Jump()] if jumps else []

    def jumpers(self, position: Position) -> list[int]:
        """The seats that could jump in, in the order of play after the seat to move."""
        if position.turn is None or not is_open_to_jumps(self.book, position):
            return []
        others = position.in_from(position.turn)[1:][:: position.direction]
        return [seat for seat in others if self.jumps(position, seat)]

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
        if seat != position.turn:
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
        return legal_moves(self.book, position)

    def check(self, position: Position, move: Move) -> None:
        check_move(self.book, position, move)

    def apply(self, position: Position, move: Move) -> list[Event]:
        """Make a move for the seat whose turn it is. An IllegalMove changes nothing."""
        turn = check_move(self.book, position, move)
        events: list[Event] = []
        if type(move) is Play:
            self._lay_held(position, turn, move.cards, move.rank, events)
            self._after_laying(position, turn, len(move.cards), move.hold and not move.rank, events)
        elif type(move) is PickUp:
            position.idle = 0 if move.cards else position.idle + 1
            for card in move.cards:
                position.seats[turn].face_up.remove(card)
            self._pick_up(position, turn, move.cards, events)
        elif type(move) is Prepare:
            events = opening.prepare(self.book, position, turn, move.face_up)
        elif type(move) is Nominate:
            position.phase, position.turn, position.must = "play", move.seat, "wild"
            events.append(ev.Nominated(turn, move.seat))
        elif type(move) is Jump:
            self._throw_in(position, turn, move.cards, events)
        else:
            self._flip(position, turn, move.index if type(move) is Blind else None, events)
        if position.idle >= self.rules.stalemate_after and position.turn is not None:
            _finish(position, "stalemate")
        return events

    def with_hold(self, move: Move) -> Move:
        """The move as it is made by a player who wants to be offered any throw-in."""
        if self.rules.throw_in and type(move) is Play:
            return Play(move.cards, True, move.rank)
        return move

    def jumps(self, position: Position, seat: int) -> list[Jump]:
        """The ways in which a seat can jump in now. Most often there are none."""
        return legal_jumps(self.book, position, seat)

    def jump_in(self, position: Position, seat: int, cards: tuple[Card, ...]) -> list[Event]:
        """Lay cards out of turn. No cards, or an IllegalMove, change nothing."""
        check_jump(self.book, position, seat, cards)
        if not cards:
            return []
        events: list[Event] = [ev.JumpedIn(seat)]
        self._lay_held(position, seat, cards, None, events)
        self._after_laying(position, seat, len(cards), False, events)
        if position.idle >= self.rules.stalemate_after and position.turn is not None:
            _finish(position, "stalemate")
        return events

    def answer_call(self, position: Position, holds: bool) -> list[Event]:
        """Take the word of the seat that the opening call stopped at."""
        return opening.answer_call(self.book, position, holds)

    def leave(self, position: Position, seats: Iterable[int]) -> list[Event]:
        """Take seats out of the game, with their cards. A seat that is out keeps its place."""
        turn = position.turn
        if turn is None:
            return []
        events: list[Event] = []
        for seat in filter(position.is_in, seats):
            position.departed.append(seat)
            position.seats[seat] = Seat()
            events.append(ev.Departed(seat))
        if position.is_decided():
            _finish(position, "walkover")
        elif not position.is_in(turn):
            if position.phase == "prepare":
                events += opening.next_to_prepare(self.book, position, turn)
            elif position.is_opening():
                events += opening.call(self.book, position)
            else:
                position.phase, position.must, position.laid, position.drawn = "play", None, 0, ()
                position.turn = position.next_in(turn)
        return events

    def _flip(self, position: Position, turn: int, index: int | None, events: list[Event]) -> None:
        card = position.stock.pop(0) if index is None else position.seats[turn].face_down.pop(index)
        fits = card in self.book.fitting(position)
        flipped = ev.Flipped(turn, card, "stock" if index is None else "face_down", fits)
        events.append(flipped)
        position.idle = 0
        if fits:
            position.pile.append(card)
            events.append(ev.Played(turn, (card,), flipped.place))
            self._after_laying(position, turn, 1, False, events)
        else:
            self._pick_up(position, turn, (card,), events)

    def _pick_up(
        self, position: Position, turn: int, extra: tuple[Card, ...], events: list[Event]
    ) -> None:
        seat, pile = position.seats[turn], position.pile
        if self._vanishing and (gone := [card for card in pile if card in self._vanishing]):
            pile = [card for card in pile if card not in gone]
            position.burned += gone
            position.idle = 0
            events.append(ev.Vanished(turn, tuple(gone)))
        cards = (*pile, *extra)
        position.pile, position.counts_as = [], ()
        seat.hand += cards
        seat.hand.sort(key=self.book.order)
        seat.known += cards
        events.append(ev.PickedUp(turn, cards))
        position.turn, position.must = position.next_in(turn), None

    def _throw_in(
        self, position: Position, turn: int, cards: tuple[Card, ...], events: list[Event]
    ) -> None:
        laid = position.laid + len(cards)
        position.phase, position.laid, position.drawn = "play", 0, ()
        if cards:
            events.append(ev.ThrewIn(turn))
            self._lay_held(position, turn, cards, None, events)
            self._after_laying(position, turn, laid, True, events)
        else:
            self._use_powers(position, turn, position.pile[-laid:], events)

    def _lay_held(
        self,
        position: Position,
        turn: int,
        cards: tuple[Card, ...],
        rank: Rank | None,
        events: list[Event],
    ) -> None:
        """Move cards to the pile from the hand, and any that are not there from the face-up row."""
        seat = position.seats[turn]
        if self.rules.hand_with_face_up and len(cards) > len(seat.hand) > 0:
            face_up = list(cards)
            for card in seat.hand:
                face_up.remove(card)
            self._lay_held(position, turn, tuple(seat.hand), rank, events)
            cards = tuple(face_up)
        place: Place = "hand" if seat.hand else "face_up"
        held = seat.hand or seat.face_up
        for card in cards:
            held.remove(card)
            if card in seat.known:
                seat.known.remove(card)
        if rank:
            position.counts_as = (
                *position.counted_pile(),
                *[self.book.stand_in[rank]] * len(cards),
            )
        position.pile += cards
        position.idle = position.idle + 1 if place == "hand" else 0
        events.append(ev.Played(turn, cards, place, rank))

    def _after_laying(
        self, position: Position, turn: int, laid: int, hold: bool, events: list[Event]
    ) -> None:
        """The steps that follow a play, which is the uppermost `laid` cards of the pile."""
        rules, seat = self.rules, position.seats[turn]
        pile = position.counted_pile() if position.counts_as else position.pile
        cards = pile[-laid:]
        if position.must:
            if position.must == "parry":
                events.append(ev.Parried(turn))
            position.must = None

        if not rules.magic_finish and self._is_magic_finish(position, turn, pile, laid):
            events.append(ev.FinishRefused(turn))
            own, position.pile = tuple(position.pile[-laid:]), position.pile[:-laid]
            self._pick_up(position, turn, own, events)
            return
        burns = (len(pile) >= _FOUR and self.book.is_four(pile)) or not (
            self._burning.isdisjoint(cards) or (rules.burn_needs_pile and len(pile) == laid)
        )
        if burns:
            events.append(ev.Burned(turn, tuple(position.pile)))
            position.burned += position.pile
            position.pile, position.counts_as, position.idle = [], (), 0
        if position.stock and len(seat.hand) < rules.hand_size:
            drawn = self._draw(position, turn, events)
            if hold and not burns and cards[0] not in self.book.single:
                position.phase, position.laid, position.drawn = "throw_in", laid, drawn
                return
        if not (seat.hand or seat.face_down) and self._go_out(position, [turn], events):
            return
        if burns:
            position.turn = turn if position.is_in(turn) else position.next_in(turn)
        elif self._steering.isdisjoint(cards):
            position.turn = position.next_in(turn)
        else:
            self._use_powers(position, turn, cards, events)

    def _is_magic_finish(self, position: Position, turn: int, pile: list[Card], laid: int) -> bool:
        nothing_left = not (position.seats[turn].card_count() or position.stock)
        return nothing_left and pile[-1] in self.book.wild and len(pile) > laid

    def _draw(self, position: Position, turn: int, events: list[Event]) -> tuple[Card, ...]:
        hand = position.seats[turn].hand
        drawn = tuple(position.stock[: self.rules.hand_size - len(hand)])
        del position.stock[: len(drawn)]
        hand += drawn
        hand.sort(key=self.book.order)
        position.idle = 0
        events.append(ev.Drew(turn, len(drawn), drawn))
        return drawn

    def _go_out(self, position: Position, seats: list[int], events: list[Event]) -> bool:
        """Seats with no cards go out. True if that ends the game."""
        emptied = [seat for seat in seats if not position.seats[seat].card_count()]
        if not emptied:
            return False
        position.out += emptied
        position.idle = 0
        events += map(ev.Out, emptied)
        if position.is_decided(self.rules.goal == "first_wins"):
            _finish(position, "played_out")
        return position.turn is None

    def _use_powers(
        self, position: Position, turn: int, cards: list[Card], events: list[Event]
    ) -> None:
        each = [self.book.powers[card] for card in cards]
        # Mirrors are seen through, so the top is still the card that they were laid on.
        if "mirror" in each[0] and (top := self.book.top(position.counted_pile())):
            mirrored = self.book.rank_powers(RANK_OF[top]) & _MIRRORED
            each = [powers | mirrored for powers in each]
        powers = each[0].union(*each)

        if "reverse" in powers:
            times = sum("reverse" in has for has in each) if self.rules.reverses_stack else 1
            for _ in range(times):
                position.direction = -position.direction
                events.append(ev.Reversed(position.direction))
        if "pass_hands" in powers:
            self._pass_hands(position, turn, events)
            if self._go_out(position, position.in_from(turn), events):
                return
        if "force_pick_up" in powers:
            self._pick_up(position, position.next_in(turn), (), events)
        elif "threat" in powers:
            position.turn, position.must = position.next_in(turn), "parry"
            events.append(ev.Threatened(turn, position.turn))
        elif "nominate" in powers and position.is_in(turn):
            position.phase = "nominate"
        elif "again" in powers and position.is_in(turn):
            events.append(ev.WentAgain(turn))
        else:
            position.turn = position.next_in(turn)
            if "skip" in powers:
                for _ in range(sum("skip" in has for has in each) if self.rules.skips_stack else 1):
                    events.append(ev.Skipped(position.turn))
                    position.turn = position.next_in(position.turn)

    def _pass_hands(self, position: Position, turn: int, events: list[Event]) -> None:
        givers = position.in_from(turn)
        step = -1 if self.rules.pass_direction == "right" else 1
        given = [(position.seats[seat].hand, position.seats[seat].known) for seat in givers]
        for i, (hand, known) in enumerate(given):
            to = givers[(i + step) % len(givers)]
            position.seats[to].hand, position.seats[to].known = hand, known
            events.append(ev.HandPassed(givers[i], to, len(hand), tuple(hand)))


def _finish(position: Position, ending: Ending) -> None:
    still_in = position.in_from(position.dealer + 1)
    still_in.sort(key=lambda seat: position.seats[seat].card_count())
    position.ranking = position.out + still_in + position.departed[::-1]
    position.phase, position.ending = "over", ending
    position.turn = position.must = None
    position.laid, position.drawn = 0, ()
