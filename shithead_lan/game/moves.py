"""Moves, in the one shape that travels from a bot to its peer and from peer to peer."""

from typing import TypeAlias

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.game.cards import Card, respelled_card


class IllegalMove(Failure):
    """The rules refuse a move. The message says why."""


class _Move(msgspec.Struct, frozen=True, tag_field="do", omit_defaults=True, gc=False):
    pass


class Prepare(_Move, frozen=True, tag="prepare"):
    """Choose the three cards that lie face up."""

    face_up: tuple[Card, ...]


class Play(_Move, frozen=True, tag="play"):
    """Lay one or more cards of one rank."""

    cards: tuple[Card, ...]


class PickUp(_Move, frozen=True, tag="pick_up"):
    """Take the pile, and under `pick_up_takes_face_up` one face-up card with it."""

    cards: tuple[Card, ...] = ()


class Blind(_Move, frozen=True, tag="blind"):
    """Flip a face-down card. `index` counts those that are left."""

    index: int


class Chance(_Move, frozen=True, tag="chance"):
    """Flip the top card of the stock."""


class Nominate(_Move, frozen=True, tag="nominate"):
    """Name the seat that must answer with a wild card."""

    seat: int


Move: TypeAlias = Prepare | Play | PickUp | Blind | Chance | Nominate


def respelled(move: Move) -> Move:
    """The move with cards such as `th` or `10♥` in their standard spelling."""
    match move:
        case Prepare(cards) | Play(cards) | PickUp(cards):
            return type(move)(tuple(respelled_card(card, IllegalMove) for card in cards))
    return move
