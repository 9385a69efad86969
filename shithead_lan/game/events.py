"""Events: together they tell everything that a move changed."""

from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.cards import Card, Rank

Place: TypeAlias = Literal["hand", "face_up", "face_down", "stock"]


class _Event(msgspec.Struct, frozen=True, tag_field="event", omit_defaults=True, gc=False):
    pass


class Prepared(_Event, frozen=True, tag="prepared"):
    seat: int
    face_up: tuple[Card, ...]


class Called(_Event, frozen=True, tag="called"):
    """The opening call that was answered."""

    seat: int
    rank: Rank


class Flipped(_Event, frozen=True, tag="flipped"):
    """A blind or chance card was shown. `played` or `picked_up` follows."""

    seat: int
    card: Card
    place: Literal["face_down", "stock"] = msgspec.field(name="from")
    fits: bool


class Played(_Event, frozen=True, tag="played"):
    seat: int
    cards: tuple[Card, ...]
    place: Place = msgspec.field(name="from")


class PickedUp(_Event, frozen=True, tag="picked_up"):
    seat: int
    cards: tuple[Card, ...]


class Burned(_Event, frozen=True, tag="burned"):
    seat: int
    cards: tuple[Card, ...]


class Drew(_Event, frozen=True, tag="drew"):
    """Only the seat that drew is told the cards."""

    seat: int
    count: int
    cards: tuple[Card, ...] | None = None


class HandPassed(_Event, frozen=True, tag="hand_passed"):
    """Only the giver and the receiver are told the cards."""

    seat: int
    to: int
    count: int
    cards: tuple[Card, ...] | None = None


class Nominated(_Event, frozen=True, tag="nominated"):
    seat: int
    target: int


class Reversed(_Event, frozen=True, tag="reversed"):
    direction: int


class Skipped(_Event, frozen=True, tag="skipped"):
    seat: int


class Out(_Event, frozen=True, tag="out"):
    seat: int


class Departed(_Event, frozen=True, tag="departed"):
    seat: int


Event: TypeAlias = (
    Prepared
    | Called
    | Flipped
    | Played
    | PickedUp
    | Burned
    | Drew
    | HandPassed
    | Nominated
    | Reversed
    | Skipped
    | Out
    | Departed
)


def seen_by(event: Event, seat: int | None) -> Event:
    """The event without the cards that this seat, or a spectator (None), does not see."""
    if type(event) is Drew and seat != event.seat:
        return Drew(event.seat, event.count)
    if type(event) is HandPassed and seat not in (event.seat, event.to):
        return HandPassed(event.seat, event.to, event.count)
    return event
