"""A seat's view as a vector of numbers from 0 to 1, laid out as docs/bots/python.md describes.

Every number is a count divided by the most that it can be. A *row* counts cards by their kind.
"""

from array import array
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from shithead_lan.env.actions import kinds_of_card
from shithead_lan.game.cards import Card
from shithead_lan.game.position import Position
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.rulebook import Rulebook
from shithead_lan.game.view import View

Vector: TypeAlias = NDArray[np.float32]
# Where in the vector each card is counted.
_Row: TypeAlias = dict[Card, int]

_UPPERMOST = 3  # This is enough to see whether a card would complete four of a kind.


class _SeatCells(NamedTuple):
    known: _Row
    face_up: _Row
    hand_count: int
    face_down_count: int
    is_to_move: int
    is_out: int


class Observations:
    """An observation is built from a view alone, so it holds nothing that the seat may not see."""

    def __init__(self, book: Rulebook, seats: int, actions: int) -> None:
        rules = book.rules
        deck = deck_for(rules, seats)
        self._actions = actions
        self._kind = kinds_of_card(book, seats)
        copies = Counter(self._kind[card] for card in deck)
        self._copies = {kind: copies[kind] for kind in self._kind.values()}

        # The cells are handed out in the order of the vector.
        self._most: list[int] = []
        self._hand = self._row()
        self._pile = self._row()
        self._burned = self._row()
        self._top = self._row(one_hot=True)
        self._uppermost = [self._row(one_hot=True) for _ in range(_UPPERMOST)]
        self._phase = {phase: self._cell() for phase in ("prepare", "play", "nominate", "throw_in")}
        self._must = {must: self._cell() for must in ("wild", "parry")}
        self._called = self._cell()
        self._clockwise = self._cell()
        passes_right = self._cell()
        self._stock = self._cell(len(deck))
        self._idle = self._cell(rules.stalemate_after)
        self._seats = [self._seat_cells(len(deck), max(rules.table_cards, 1)) for _ in range(seats)]
        self._call: dict[str, int] = {}
        if book.cards_with("high_or_low"):
            self._phase["high_or_low"] = self._cell()
            self._call["lower"] = self._cell()

        self.size = len(self._most)
        self._divisors = np.array(self._most, np.float32)
        self._blank = array("f", [0] * self.size)
        self._blank[passes_right] = rules.pass_direction == "right"

    def of(self, view: View, legal_actions: Iterable[int]) -> dict[str, Any]:
        mask = bytearray(self._actions)
        for action in legal_actions:
            mask[action] = 1
        return {"observation": self._vector(view), "action_mask": np.frombuffer(mask, np.int8)}

    def state(self, view: View, position: Position) -> Vector:
        """The view's vector, then rows for the stock and each seat's hand and face-down cards."""
        places = [position.stock]
        for seat in position.seats:
            places += [seat.hand, seat.face_down]
        shares = []
        for cards in places:
            held = Counter(self._kind[card] for card in cards)
            shares += [held[kind] / copies for kind, copies in self._copies.items()]
        return np.concatenate([self._vector(view), np.array(shares, np.float32)])

    def _vector(self, view: View) -> Vector:
        counts = self._blank[:]
        self._count_table(counts, view)
        self._count_seats(counts, view)
        vector: Vector = np.frombuffer(counts, np.float32) / self._divisors
        np.minimum(vector, 1, out=vector)
        return vector

    def _count_table(self, counts: "array[float]", view: View) -> None:
        _count(counts, self._hand, view.hand)
        _count(counts, self._pile, view.pile)
        _count(counts, self._burned, view.burned)
        if view.top:
            counts[self._top[view.top]] = 1
        counted_pile = view.counts_as + view.pile[len(view.counts_as) :]
        for row, card in zip(self._uppermost, reversed(counted_pile), strict=False):
            counts[row[card]] = 1
        if view.phase in self._phase:
            counts[self._phase[view.phase]] = 1
        if view.must:
            counts[self._must.get(view.must, self._called)] = 1
        if view.call in self._call:
            counts[self._call[view.call]] = 1
        counts[self._clockwise] = view.direction == 1
        counts[self._stock] = view.stock_count
        counts[self._idle] = view.idle

    def _count_seats(self, counts: "array[float]", view: View) -> None:
        assert view.seat is not None
        for number, seat in enumerate(view.seats):
            cells = self._seats[number - view.seat]  # They go clockwise from the view's own.
            _count(counts, cells.known, seat.known)
            _count(counts, cells.face_up, seat.face_up)
            counts[cells.hand_count] = seat.hand_count
            counts[cells.face_down_count] = seat.face_down_count
        if view.turn is not None:
            counts[self._seats[view.turn - view.seat].is_to_move] = 1
        for number in view.out + view.departed:
            counts[self._seats[number - view.seat].is_out] = 1

    def _cell(self, most: int = 1) -> int:
        self._most.append(most)
        return len(self._most) - 1

    def _row(self, one_hot: bool = False) -> _Row:
        cells = {kind: self._cell(1 if one_hot else most) for kind, most in self._copies.items()}
        return {card: cells[kind] for card, kind in self._kind.items()}

    def _seat_cells(self, deck_size: int, table_cards: int) -> _SeatCells:
        return _SeatCells(
            known=self._row(),
            face_up=self._row(),
            hand_count=self._cell(deck_size),
            face_down_count=self._cell(table_cards),
            is_to_move=self._cell(),
            is_out=self._cell(),
        )


def _count(counts: "array[float]", row: _Row, cards: Iterable[Card]) -> None:
    for card in cards:
        counts[row[card]] += 1
