"""A position: the whole truth about a game at one moment."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.always_written import always_written
from shithead_lan.game.cards import Card
from shithead_lan.game.moves import Call

Phase: TypeAlias = Literal["prepare", "play", "nominate", "throw_in", "high_or_low", "race", "over"]
Ending: TypeAlias = Literal["played_out", "stalemate", "walkover", "void"]

# What `must` can be, other than the rank that is called at the opening.
ANSWERS = ("wild", "parry")


class Seat(msgspec.Struct, forbid_unknown_fields=True):
    """One seat's cards. `known` is the part of the hand that everybody saw go in."""

    hand: list[Card] = []
    known: list[Card] = []
    face_up: list[Card] = []
    face_down: list[Card] = []

    def card_count(self) -> int:
        return len(self.hand) + len(self.face_up) + len(self.face_down)


class Position(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """`pile` runs from bottom to top, `stock[0]` is drawn next, and direction 1 is clockwise.

    `counts_as` is the bottom of the pile as it counts, up to the last card that was given a rank.
    In the phases `throw_in` and `high_or_low`, the uppermost `laid` cards are the play whose powers
    wait. In the first, `drawn` is the part of the hand that it drew. `call` is what was called on
    the top, if it is a `high_or_low` card. In the phase `race`, `turn` is the seat that calls.
    """

    phase: Phase = always_written("play")
    turn: int | None = always_written(0)
    dealer: int
    direction: int = always_written(1)
    must: str | None = always_written(None)
    pile: list[Card] = always_written([])
    stock: list[Card] = always_written([])
    burned: list[Card] = always_written([])
    out: list[int] = always_written([])
    departed: list[int] = always_written([])
    idle: int = always_written(0)
    ranking: list[int] | None = always_written(None)
    ending: Ending | None = always_written(None)
    seats: list[Seat]
    counts_as: tuple[Card, ...] = ()
    laid: int = 0
    drawn: tuple[Card, ...] = ()
    call: Call | None = None

    def copy(self) -> "Position":
        return msgspec.structs.replace(
            self,
            pile=self.pile[:],
            stock=self.stock[:],
            burned=self.burned[:],
            out=self.out[:],
            departed=self.departed[:],
            seats=[Seat(s.hand[:], s.known[:], s.face_up[:], s.face_down[:]) for s in self.seats],
        )

    def places(self) -> list[list[Card]]:
        """Every list that holds cards. Each card of the game is in just one."""
        held = [cards for s in self.seats for cards in (s.hand, s.face_up, s.face_down)]
        return [self.pile, self.stock, self.burned, *held]

    def show_faces(self, faces: Mapping[Card, Card]) -> None:
        """Put faces in the places of HIDDEN stand-ins."""
        for place in self.places():
            if not faces.keys().isdisjoint(place):
                place[:] = [faces.get(card, card) for card in place]
        self.drawn = tuple(faces.get(card, card) for card in self.drawn)

    def counted_pile(self) -> list[Card]:
        """The pile, in which a card that was given a rank is replaced by one of that rank."""
        return [*self.counts_as, *self.pile[len(self.counts_as) :]] if self.counts_as else self.pile

    def clear_pile(self) -> None:
        self.pile = []
        self.counts_as = ()
        self.call = None

    def clear_pending(self) -> None:
        """Go back to ordinary play, with nothing waiting for an answer."""
        self.phase = "play"
        self.must = None
        self.laid = 0
        self.drawn = ()

    def is_to_move(self, seat: int) -> bool:
        return seat == self.turn and self.phase != "race"

    def is_opening(self) -> bool:
        """Whether the opening call is at the seat to move, or is being raced for."""
        return self.must is not None and self.must not in ANSWERS

    def is_decided(self, first_wins: bool = False) -> bool:
        """Whether so many seats are out or departed that the game is over."""
        still_in = len(self.seats) - len(self.out) - len(self.departed)
        return still_in < 2 or (first_wins and bool(self.out))

    def is_in(self, seat: int) -> bool:
        return seat not in self.out and seat not in self.departed

    def in_from(self, first: int) -> list[int]:
        """The seats still in, clockwise, starting at `first`."""
        count = len(self.seats)
        return [seat % count for seat in range(first, first + count) if self.is_in(seat % count)]

    def next_in(self, seat: int) -> int:
        """The next seat still in, in the direction of play."""
        while True:
            seat = (seat + self.direction) % len(self.seats)
            if seat not in self.out and seat not in self.departed:
                return seat

    def steps_from_dealer(self, seat: int) -> int:
        """0 for the seat on the dealer's left, and most for the dealer."""
        return (seat - self.dealer - 1) % len(self.seats)
