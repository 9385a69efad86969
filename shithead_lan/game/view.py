"""A view: a position with what one seat cannot see replaced by counts."""

import msgspec

from shithead_lan.game.cards import HIDDEN, SLOT_OF, Card
from shithead_lan.game.moves import Call
from shithead_lan.game.position import Phase, Position, Seat
from shithead_lan.game.rules.rulebook import Rulebook


class SeatView(msgspec.Struct, frozen=True, gc=False):
    hand_count: int
    known: tuple[Card, ...]
    face_up: tuple[Card, ...]
    face_down_count: int


class View(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """What one seat sees. A spectator's has no `seat` and no `hand`.

    Only the seat that is throwing in sees `drawn`.
    """

    seat: int | None
    phase: Phase
    turn: int | None
    dealer: int
    direction: int
    must: str | None
    hand: tuple[Card, ...]
    pile: tuple[Card, ...]
    top: Card | None
    burned: tuple[Card, ...]
    stock_count: int
    out: tuple[int, ...]
    departed: tuple[int, ...]
    idle: int
    seats: tuple[SeatView, ...]
    counts_as: tuple[Card, ...] = ()
    laid: int = 0
    drawn: tuple[Card, ...] = ()
    call: Call | None = None


def view_of(book: Rulebook, position: Position, seat: int | None) -> View:
    return View(
        seat,
        position.phase,
        position.turn,
        position.dealer,
        position.direction,
        position.must,
        () if seat is None else tuple(position.seats[seat].hand),
        tuple(position.pile),
        book.top(position.counted_pile()),
        tuple(position.burned),
        len(position.stock),
        tuple(position.out),
        tuple(position.departed),
        position.idle,
        tuple(
            [
                SeatView(len(s.hand), tuple(s.known), tuple(s.face_up), len(s.face_down))
                for s in position.seats
            ]
        ),
        position.counts_as,
        position.laid,
        position.drawn if seat == position.turn else (),
        position.call,
    )


def imagine(view: View) -> Position:
    """The position behind a view, with HIDDEN stand-ins for the unseen cards.

    It is enough for the referee to list and check the moves of the seat whose view it is.
    """
    stand_ins = iter(HIDDEN)

    def padded(cards: tuple[Card, ...], count: int) -> list[Card]:
        seen = [card for card in cards if card not in SLOT_OF]
        return seen + [next(stand_ins) for _ in range(count - len(seen))]

    return Position(
        phase=view.phase,
        turn=view.turn,
        dealer=view.dealer,
        direction=view.direction,
        must=view.must,
        pile=list(view.pile),
        stock=padded((), view.stock_count),
        burned=list(view.burned),
        out=list(view.out),
        departed=list(view.departed),
        idle=view.idle,
        ranking=None,
        ending=None,
        counts_as=view.counts_as,
        laid=view.laid,
        drawn=view.drawn,
        call=view.call,
        seats=[
            Seat(
                hand=padded(view.hand if number == view.seat else seat.known, seat.hand_count),
                known=list(seat.known),
                face_up=list(seat.face_up),
                face_down=padded((), seat.face_down_count),
            )
            for number, seat in enumerate(view.seats)
        ],
    )
