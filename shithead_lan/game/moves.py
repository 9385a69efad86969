"""Moves, in the one shape that travels from a bot to its peer and from peer to peer."""

from typing import Literal, TypeAlias

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.game.cards import Card, Rank, respelled_card

Call: TypeAlias = Literal["higher", "lower"]
CALLS: tuple[Call, ...] = ("higher", "lower")


class IllegalMove(Failure):
    """The rules refuse a move. The message says why."""


class _Move(msgspec.Struct, frozen=True, tag_field="do", omit_defaults=True, gc=False):
    pass


class Prepare(_Move, frozen=True, tag="prepare"):
    """Choose the cards that lie face up."""

    face_up: tuple[Card, ...]


class Play(_Move, frozen=True, tag="play"):
    """Lay one or more cards of one rank.

    `hold` asks, under `throw_in`, to see the draw before the turn ends. `rank` is what the
    `any_rank` cards are to count as, and is the rank of any natural cards that go with them.
    """

    cards: tuple[Card, ...]
    hold: bool = False
    rank: Rank | None = msgspec.field(default=None, name="as")


class PickUp(_Move, frozen=True, tag="pick_up"):
    """Take the pile, and under `pick_up_takes_face_up` a face-up card with it."""

    cards: tuple[Card, ...] = ()


class Blind(_Move, frozen=True, tag="blind"):
    """Flip a face-down card. `index` counts those that are left."""

    index: int


class Chance(_Move, frozen=True, tag="chance"):
    """Flip the top card of the stock."""


class Nominate(_Move, frozen=True, tag="nominate"):
    """Name the seat that must answer with a wild card."""

    seat: int


class Jump(_Move, frozen=True, tag="jump"):
    """Take up an offer to throw in or to jump in. With no cards, decline it."""

    cards: tuple[Card, ...] = ()


class HighOrLow(_Move, frozen=True, tag="high_or_low"):
    """Say which way the next card must go from the `high_or_low` card that was just laid."""

    call: Call


Move: TypeAlias = Prepare | Play | PickUp | Blind | Chance | Nominate | Jump | HighOrLow


def respelled(move: Move) -> Move:
    """The move with cards such as `th` or `10♥` in their standard spelling."""
    match move:
        case Play(cards, hold, rank):
            return Play(_respelled(cards), hold, rank and rank.upper())
        case Prepare(cards) | PickUp(cards) | Jump(cards):
            return type(move)(_respelled(cards))
    return move


def _respelled(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple(respelled_card(card, IllegalMove) for card in cards)
