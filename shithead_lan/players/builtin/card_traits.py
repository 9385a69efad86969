"""What cards and moves do under one set of rules, as arrays for the network.

The network never sees a rank. It sees *slots*, which are the ranks in order from the least
valuable up, and *traits*, which are their powers. That is why one network plays any house rules.
"""

from functools import lru_cache
from threading import Lock
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from shithead_lan.game.cards import CARDS, JOKER, RANK_OF, RANKS, Card
from shithead_lan.game.moves import Blind, Call, Chance, Jump, Move, Nominate, PickUp, Play, Prepare
from shithead_lan.game.rules.rulebook import Rulebook

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.intp]

SLOTS = len(RANKS) + 1
NO_TOP = SLOTS
# Powers that share a line are one trait.
_TRAITS = {
    "wild": {"wild"},
    "burn": {"burn"},
    "reset": {"reset"},
    "lower": {"lower", "lower_or_equal"},
    "see_through": {"invisible", "mirror"},
    "skip": {"skip"},
    "again": {"again"},
    "force_pick_up": {"force_pick_up"},
    "demand": {"nominate", "threat"},
    "parry": {"parry"},
    "reverse": {"reverse"},
    "pass_hands": {"pass_hands"},
    "single": {"single"},
    "vanish": {"vanish"},
    "any_rank": {"any_rank"},
}
TRAITS = tuple(_TRAITS)
KINDS = ("lay", "pick_up", "blind", "chance", "nominate", "prepare", "jump", "stay")
_KIND_OF: dict[type, str] = {
    Play: "lay",
    PickUp: "pick_up",
    Blind: "blind",
    Chance: "chance",
    Nominate: "nominate",
    Prepare: "prepare",
    Jump: "jump",
}
# What the seat to move may be asked for, each as a position's `must` and `call`.
_DEMANDS: tuple[tuple[str | None, Call | None], ...] = (
    (None, None),
    ("wild", None),
    ("parry", None),
    (None, "lower"),
)
PLAIN, NOMINATED, THREATENED, CALLED_LOWER = range(len(_DEMANDS))
# A row of `moves`: its cards by slot, its kind, its traits, and then these.
SLOT = SLOTS + len(KINDS) + len(TRAITS)
DEMAND = SLOT + 1
TARGET = SLOT + 2
_NEVER_TOP = frozenset(["reset", "burn", "invisible", "mirror", "force_pick_up"])


class CardTraits:
    """`fits[demand, top, slot]` is 1 where a card may be laid. `worth` is its share of the tops."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self._one_of = {RANK_OF[card]: card for card in CARDS}
        cards = sorted(self._one_of.values(), key=self._card_value)
        self.slot_of = {card: cards.index(self._one_of[RANK_OF[card]]) for card in CARDS}
        powers = [book.rank_powers(RANK_OF[card]) for card in cards]
        self.traits = floats([_traits_of(each) for each in powers])
        self.fits = floats(
            [[self._fitting(cards, top, *demand) for top in (*cards, None)] for demand in _DEMANDS]
        )
        dealt = range(SLOTS) if book.rules.jokers else range(1, SLOTS)
        tops = [slot for slot in dealt if powers[slot].isdisjoint(_NEVER_TOP)]
        self.worth: Floats = self.fits[PLAIN, tops or [NO_TOP]].mean(axis=0)
        self.moves = np.zeros((256, TARGET + 1), np.float32)
        self._rows: dict[Move, int] = {}
        self._adding = Lock()  # A table's bots think in threads, and share this object.

    def rows_of(self, moves: list[Move]) -> Ints:
        """Where each move is in `self.moves`, which grows as moves are met."""
        met = self._rows.get
        return np.array([met(move) or self._row_of(move) for move in moves], np.intp)

    def _card_value(self, card: Card) -> tuple[bool, bool, bool, int]:
        powers = self.book.rank_powers(RANK_OF[card])
        in_deck = self.book.rules.jokers or RANK_OF[card] != JOKER
        return in_deck, "wild" in powers, {"wild", "burn"} <= powers, self.book.height[card]

    def _row_of(self, move: Move) -> int:
        if type(move) is Prepare:  # There are too many to keep one row for each choice of suits.
            move = Prepare(tuple([self._one_of[RANK_OF[card]] for card in move.face_up]))
        if move not in self._rows:
            with self._adding:
                if move not in self._rows:
                    self._add(move)
        return self._rows[move]

    def _add(self, move: Move) -> None:
        number = len(self._rows)
        if number == len(self.moves):
            self.moves = np.concatenate([self.moves, np.zeros_like(self.moves)])
        row = self.moves[number]
        cards = move.face_up if type(move) is Prepare else getattr(move, "cards", ())
        kind = "stay" if move == Jump() else _KIND_OF[type(move)]
        row[SLOTS + KINDS.index(kind)] = 1
        for card in cards:
            row[self.slot_of[card]] += 1
        if type(move) is Play and move.rank:
            cards = (self.book.stand_in[move.rank],)
        powers = frozenset[str]().union(*(self.book.powers[card] for card in cards))
        row[SLOTS + len(KINDS) : SLOT] = _traits_of(powers)
        row[SLOT] = self.slot_of[cards[0]] if cards else 0
        if "threat" in powers:
            row[DEMAND] = THREATENED
        elif "nominate" in powers:
            row[DEMAND] = NOMINATED
        row[TARGET] = move.seat if type(move) is Nominate else 0
        self._rows[move] = number

    def _fitting(
        self, cards: list[Card], top: Card | None, must: str | None, call: Call | None
    ) -> list[bool]:
        fitting = self.book.fitting_on(self.book.top([top] if top else []), must, call)
        return [card in fitting for card in cards]


def floats(values: object) -> Floats:
    return np.asarray(values, np.float32)


def _traits_of(powers: frozenset[str]) -> list[bool]:
    return [not powers.isdisjoint(names) for names in _TRAITS.values()]


traits_for = lru_cache(maxsize=16)(CardTraits)
