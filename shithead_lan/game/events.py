"""Events: together they tell everything that a move changed."""

from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.cards import Card, Rank
from shithead_lan.game.moves import Call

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
    rank: Rank | None = msgspec.field(default=None, name="as")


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
    """The seat left the game with its cards. If it `gave_up`, its player is still at the table."""

    seat: int
    gave_up: bool = False


class Turned(_Event, frozen=True, tag="turned"):
    """The dealer turned the stock's top card to begin the pile."""

    seat: int
    card: Card


class Opened(_Event, frozen=True, tag="opened"):
    """The seat starts, and leads what it likes. `rank` is the face-up rank that chose it."""

    seat: int
    rank: Rank | None = None


class Threatened(_Event, frozen=True, tag="threatened"):
    seat: int
    target: int


class Parried(_Event, frozen=True, tag="parried"):
    """The cards that were just laid answered a threat."""

    seat: int


class WentAgain(_Event, frozen=True, tag="went_again"):
    seat: int


class JumpedIn(_Event, frozen=True, tag="jumped_in"):
    """The seat moves out of turn. `played` follows."""

    seat: int


class ThrewIn(_Event, frozen=True, tag="threw_in"):
    """The seat adds cards that it has just drawn. `played` follows."""

    seat: int


class Vanished(_Event, frozen=True, tag="vanished"):
    """Cards left the pile for the burned cards, as this seat was about to pick it up."""

    seat: int
    cards: tuple[Card, ...]


class FinishRefused(_Event, frozen=True, tag="finish_refused"):
    """The seat's last cards were magic, and it may not go out on them. `picked_up` follows."""

    seat: int


class CalledHighOrLow(_Event, frozen=True, tag="called_high_or_low"):
    seat: int
    call: Call


class RaceCalled(_Event, frozen=True, tag="race_called"):
    """The dealer calls a rank, and the first seat to lay it starts."""

    seat: int
    rank: Rank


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
    | Turned
    | Opened
    | Threatened
    | Parried
    | WentAgain
    | JumpedIn
    | ThrewIn
    | Vanished
    | FinishRefused
    | CalledHighOrLow
    | RaceCalled
)


def seen_by(event: Event, seat: int | None) -> Event:
    """The event without the cards that this seat, or a spectator (None), does not see."""
    if type(event) is Drew and seat != event.seat:
        return Drew(event.seat, event.count)
    if type(event) is HandPassed and seat not in (event.seat, event.to):
        return HandPassed(event.seat, event.to, event.count)
    return event
