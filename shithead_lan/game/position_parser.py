"""Reading a position that somebody else wrote, and refusing one that no game could be in."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import msgspec

from shithead_lan.errors import BadUsage
from shithead_lan.game.cards import (
    FEWEST_SEATS,
    MOST_SEATS,
    RANK_OF,
    SLOT_OF,
    Card,
    read_card,
    respelled_card,
)
from shithead_lan.game.position import ANSWERS, Position, Seat
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import deck_for, starter_cards
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.spelling import find_rank_or_card, plain
from shithead_lan.game.view import View, imagine
from shithead_lan.text import quoted

_MOST_IDLE = 1_000_000


class BadPosition(BadUsage):
    """A position has the wrong shape, or contradicts itself or the rules."""


def read_position(referee: Referee, written: object) -> Position:
    """The position with its defaults filled in and its cards in standard spelling."""
    try:
        position = msgspec.convert(_with_defaults(written), Position)
    except msgspec.ValidationError as error:
        raise BadPosition(str(error)) from None
    _respell(position)
    _check_numbers(position)
    _check_deck(referee.rules, position)
    for number, seat in enumerate(position.seats):
        _check_seat(referee.rules, number, seat, position.is_in(number))
    _check_pending(referee, position)
    if position.phase == "over":
        _check_ending(position)
    else:
        _check_turn(referee.rules, position)
    referee.sort(position)
    if position.phase != "over" and not referee.legal(position):
        raise BadPosition(f"seat {position.turn} is to move, but has no legal move")
    return position


def guess_position(referee: Referee, view: View, shuffle: Callable[[list[Card]], None]) -> Position:
    """A position with this view, in which the cards it cannot see are dealt from the unseen."""
    deck = Counter(deck_for(referee.rules, len(view.seats)))
    counts = [count for seat in view.seats for count in (seat.hand_count, seat.face_down_count)]
    counts.append(view.stock_count)
    if min(counts) < 0 or sum(counts) > deck.total():
        raise BadPosition(f"the view's counts do not fit a deck of {deck.total()} cards")
    position = imagine(view)
    places = position.places()
    seen = Counter(read_card(card) for cards in places for card in cards)
    unseen = [card for card, count in deck.items() for _ in range(count - seen[card])]
    if seen[None] > len(unseen):
        raise BadPosition("the view has more cards than the deck")
    shuffle(unseen)
    for cards in places:
        cards[:] = [unseen.pop() if card in SLOT_OF else card for card in cards]
    return read_position(referee, msgspec.to_builtins(position))


def _with_defaults(written: object) -> dict[str, Any]:
    if not isinstance(written, dict) or not isinstance(written.get("seats"), list):
        raise BadPosition('a position is an object with a list of "seats"')
    seats = written["seats"]
    if not FEWEST_SEATS <= len(seats) <= MOST_SEATS:
        raise BadPosition(f"a game has {FEWEST_SEATS} to {MOST_SEATS} seats, not {len(seats)}")
    turn = written.get("turn", None if written.get("phase") == "over" else 0)
    seats = [_without_nulls(seat) if isinstance(seat, dict) else seat for seat in seats]
    return {"dealer": len(seats) - 1, **_without_nulls(written), "turn": turn, "seats": seats}


def _without_nulls(written: dict[str, Any]) -> dict[str, Any]:
    # Some languages write an empty list as null.
    return {key: value for key, value in written.items() if value is not None}


def _respell(position: Position) -> None:
    for cards in position.places() + [seat.known for seat in position.seats]:
        cards[:] = [respelled_card(card, BadPosition) for card in cards]
    position.drawn = tuple(respelled_card(card, BadPosition) for card in position.drawn)
    position.counts_as = tuple(respelled_card(card, BadPosition) for card in position.counts_as)
    if position.must is not None:
        position.must = _respelled_must(position.must)


def _respelled_must(text: str) -> str:
    must = plain(text) if plain(text) in ANSWERS else find_rank_or_card(text, aces_low=False)
    if must is None or must in RANK_OF:
        raise BadPosition(f'must is null, "wild", "parry" or a rank, not {quoted(text)}')
    return must


def _check_numbers(position: Position) -> None:
    gone = position.out + position.departed
    named = {"turn": [position.turn or 0], "dealer": [position.dealer], "out and departed": gone}
    for key, numbers in named.items():
        if not all(0 <= number < len(position.seats) for number in numbers):
            raise BadPosition(f"{key} can name only seats 0 to {len(position.seats) - 1}")
    if len(set(gone)) < len(gone):
        raise BadPosition("a seat is listed twice in out and departed")
    if position.direction not in (1, -1):
        raise BadPosition("direction is 1 or -1")
    if not 0 <= position.idle <= _MOST_IDLE:
        raise BadPosition(f"idle is a count from 0 to {_MOST_IDLE}")


def _check_deck(rules: Rules, position: Position) -> None:
    deck = Counter(deck_for(rules, len(position.seats)))
    for card, count in Counter(card for cards in position.places() for card in cards).items():
        if card not in deck:
            raise BadPosition(f"{card} is a joker, and these rules have none")
        if count > deck[card]:
            raise BadPosition(
                f"{card} appears {count} times, and a game of {len(position.seats)} seats "
                f"has {deck[card]}"
            )


def _check_seat(rules: Rules, number: int, seat: Seat, is_in: bool) -> None:
    if is_in and not seat.card_count():
        raise BadPosition(f"seat {number} has no cards, so it belongs in out or departed")
    if seat.card_count() and not is_in:
        raise BadPosition(f"seat {number} is out or departed, so it can have no cards")
    if max(len(seat.face_up), len(seat.face_down)) > rules.table_cards:
        raise BadPosition(f"seat {number} has more than {_row(rules)} cards face up or face down")
    extra = Counter(seat.known) - Counter(seat.hand)
    if extra:
        raise BadPosition(f"seat {number} has {next(iter(extra))} in known but not in its hand")


def _row(rules: Rules) -> str:
    return "three" if rules.table_cards == 3 else str(rules.table_cards)


def _check_pending(referee: Referee, position: Position) -> None:
    pile = position.pile
    counts_as = position.counts_as
    renamed = [card for card, counted in zip(pile, counts_as, strict=False) if card != counted]
    if len(counts_as) > len(pile) or not referee.book.any_rank.issuperset(renamed):
        raise BadPosition("counts_as is the bottom of the pile, with only any_rank cards changed")
    if position.must == "parry" and not pile:
        raise BadPosition("the card that threatens must be on the pile")
    if position.phase == "race":
        raise BadPosition('the phase "race" needs real time, so only a table has it')
    calling = referee.book.cards_with("high_or_low")
    if position.call and referee.book.top(position.counted_pile()) not in calling:
        raise BadPosition("call is set only while the top is a high_or_low card")
    if position.phase == "throw_in":
        _check_throw_in(referee.rules, position)
    elif position.phase == "high_or_low" and not position.drawn:
        laid = position.counted_pile()[-position.laid :]
        if position.call or len(laid) != position.laid or not laid or not calling.issuperset(laid):
            raise BadPosition("laid counts the high_or_low cards on the pile that await their call")
    elif position.laid or position.drawn:
        raise BadPosition('laid and drawn belong to the phase "throw_in"')


def _check_throw_in(rules: Rules, position: Position) -> None:
    if not rules.throw_in:
        raise BadPosition("these rules have no throwing in")
    if not 0 < position.laid <= len(position.pile) - len(position.counts_as):
        raise BadPosition("laid counts the uppermost cards of the pile, which were just laid")
    if Counter(position.drawn) - Counter(position.seats[position.turn or 0].hand):
        raise BadPosition("drawn is a part of the hand of the seat to move")


def _check_ending(position: Position) -> None:
    if position.turn is not None or position.must is not None:
        raise BadPosition("turn and must are null once the game is over")
    if position.ending is None or sorted(position.ranking or []) != [*range(len(position.seats))]:
        raise BadPosition("a game that is over has an ending, and a ranking with each seat once")


def _check_turn(rules: Rules, position: Position) -> None:
    if position.ranking is not None or position.ending is not None:
        raise BadPosition('ranking and ending are null until the phase is "over"')
    if position.is_decided(rules.goal == "first_wins"):
        raise BadPosition('with these seats out or departed, the phase must be "over"')
    if position.turn is None or not position.is_in(position.turn):
        raise BadPosition("turn must name a seat that is still in")
    if position.must is not None and position.phase != "play":
        raise BadPosition(f'must is null in the phase "{position.phase}"')
    if position.phase == "nominate" and not position.pile:
        raise BadPosition("the card that nominates must be on the pile")
    if position.phase == "prepare":
        _check_preparing(rules, position, position.turn)
    elif position.is_opening():
        _check_opening(rules, position, position.seats[position.turn])


def _check_preparing(rules: Rules, position: Position, turn: int) -> None:
    if not rules.table_cards:
        raise BadPosition("these rules have no face-up cards, so nobody prepares")
    if position.pile:
        raise BadPosition("the pile is empty while seats prepare")
    for number in position.in_from(turn):
        to_come = position.steps_from_dealer(number) >= position.steps_from_dealer(turn)
        if to_come and len(position.seats[number].face_up) != rules.table_cards:
            raise BadPosition(
                f"seat {number} has yet to prepare, so it has {_row(rules)} face-up cards"
            )


def _check_opening(rules: Rules, position: Position, seat: Seat) -> None:
    if len(position.pile) > starter_cards(rules):
        raise BadPosition("the pile is empty at the opening call, but for any starter card")
    if all(RANK_OF[card] != position.must for card in seat.hand):
        raise BadPosition(f"seat {position.turn} must open with {position.must}, but holds none")
