"""A position: the whole truth about a game at one moment."""

from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.cards import Card

Phase: TypeAlias = Literal["prepare", "play", "nominate", "over"]
Ending: TypeAlias = Literal["played_out", "stalemate", "walkover", "void"]

# Face down, face up and in hand: each seat is dealt this many of each, and draws back up to it.
HAND_SIZE = 3


class Seat(msgspec.Struct, forbid_unknown_fields=True):
    """One seat's cards. `known` is the part of the hand that everybody saw go in."""

    hand: list[Card] = []
    known: list[Card] = []
    face_up: list[Card] = []
    face_down: list[Card] = []

    def card_count(self) -> int:
        return len(self.hand) + len(self.face_up) + len(self.face_down)


class Position(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """`pile` runs from bottom to top, `stock[0]` is drawn next, and direction 1 is clockwise."""

    phase: Phase = "play"
    turn: int | None = 0
    dealer: int
    direction: int = 1
    must: str | None = None
    pile: list[Card] = []
    stock: list[Card] = []
    burned: list[Card] = []
    out: list[int] = []
    departed: list[int] = []
    idle: int = 0
    ranking: list[int] | None = None
    ending: Ending | None = None
    seats: list[Seat]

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
