"""Choosing between equal cards: give up the one that everybody has seen, and keep the secret."""

from collections.abc import Sequence

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import Move, Play, Prepare
from shithead_lan.game.rules.rulebook import Rulebook
from shithead_lan.game.view import View


def known_first(book: Rulebook, view: View, move: Move) -> Move:
    """The same move for the view's seat, made with known cards wherever equal ones allow it."""
    if view.seat is None:
        return move
    seat = view.seats[view.seat]
    return with_known_cards(book, move, view.hand, seat.known, seat.face_up)


def with_known_cards(
    book: Rulebook, move: Move, hand: Sequence[Card], known: Sequence[Card], face_up: Sequence[Card]
) -> Move:
    """`known_first`, from a seat's cards. While preparing, the face-up ones have been seen too."""
    if type(move) is Prepare:
        return Prepare(_exchanged(book, move.face_up, [*known, *face_up]))
    if type(move) is Play and len(move.cards) < len(hand) > len(known) > 0:
        return Play(_exchanged(book, move.cards, list(known)), move.hold, move.rank)
    return move


def _exchanged(book: Rulebook, cards: tuple[Card, ...], seen: list[Card]) -> tuple[Card, ...]:
    chosen = []
    secret = []
    for card in cards:
        if card in seen:
            seen.remove(card)
            chosen.append(card)
        else:
            secret.append(card)
    for card in secret:
        for other in seen:
            if RANK_OF[other] == RANK_OF[card] and book.powers[other] == book.powers[card]:
                seen.remove(other)
                chosen.append(other)
                break
        else:
            chosen.append(card)
    return tuple(sorted(chosen, key=book.order))
