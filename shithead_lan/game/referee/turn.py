"""What a legal move does. Each function changes the position in place, and adds to `events`."""

from shithead_lan.game import events as ev
from shithead_lan.game.cards import RANK_OF, Card, Rank
from shithead_lan.game.events import Event, Place
from shithead_lan.game.moves import Call
from shithead_lan.game.position import Ending, Position
from shithead_lan.game.rules.powers import Trait, powers_with
from shithead_lan.game.rules.rulebook import FOUR, Rulebook

_MIRRORED = frozenset(powers_with(Trait.MIRRORED))


def lay_held(
    book: Rulebook,
    position: Position,
    turn: int,
    cards: tuple[Card, ...],
    named: Rank | None,
    events: list[Event],
) -> None:
    """Move cards to the pile from the hand, and any that are not there from the face-up row."""
    seat = position.seats[turn]
    if book.rules.hand_with_face_up and len(cards) > len(seat.hand) > 0:
        face_up = list(cards)
        for card in seat.hand:
            face_up.remove(card)
        lay_held(book, position, turn, tuple(seat.hand), named, events)
        cards = tuple(face_up)
    place: Place
    if seat.hand:
        place = "hand"
        position.idle += 1
        for card in cards:
            seat.hand.remove(card)
            if card in seat.known:
                seat.known.remove(card)
    else:
        place = "face_up"
        position.idle = 0
        for card in cards:
            seat.face_up.remove(card)
    if named:
        position.counts_as = (*position.counted_pile(), *book.counted_as(cards, named))
    position.pile += cards
    events.append(ev.Played(turn, cards, place, named))


def after_laying(
    book: Rulebook, position: Position, turn: int, laid: int, hold: bool, events: list[Event]
) -> None:
    """The steps that follow a play, which is the uppermost `laid` cards of the pile."""
    rules = book.rules
    seat = position.seats[turn]
    pile = position.counted_pile() if position.counts_as else position.pile
    cards = pile[-laid:]
    if position.must:
        if position.must == "parry":
            events.append(ev.Parried(turn))
        position.must = None
    if position.call and cards[0] not in book.see_through:
        position.call = None

    if not rules.magic_finish and _is_magic_finish(book, position, turn, pile, laid):
        events.append(ev.FinishRefused(turn))
        own = tuple(position.pile[-laid:])
        del position.pile[-laid:]
        _pick_up(book, position, turn, own, events)
        return
    if book.burning.isdisjoint(cards) or (rules.burn_needs_pile and len(pile) == laid):
        burns = len(pile) >= FOUR and book.is_four(pile)
    else:
        burns = True
    if burns:
        events.append(ev.Burned(turn, tuple(position.pile)))
        position.burned += position.pile
        position.clear_pile()
        position.idle = 0
    if position.stock and len(seat.hand) < rules.hand_size:
        drawn = _draw(book, position, turn, events)
        if hold and not burns and cards[0] not in book.single:
            position.phase = "throw_in"
            position.laid = laid
            position.drawn = drawn
            return
    if not (seat.hand or seat.face_down) and _go_out(book, position, [turn], events):
        return
    if burns:
        position.turn = turn if position.is_in(turn) else position.next_in(turn)
    elif book.steering.isdisjoint(cards):
        position.turn = position.next_in(turn)
    else:
        _call_or_use_powers(book, position, turn, cards, events)


def flip(
    book: Rulebook, position: Position, turn: int, index: int | None, events: list[Event]
) -> None:
    """Turn a face-down card, or with no index the top card of the stock."""
    card = position.stock.pop(0) if index is None else position.seats[turn].face_down.pop(index)
    fits = card in book.fitting(position)
    flipped = ev.Flipped(turn, card, "stock" if index is None else "face_down", fits)
    events.append(flipped)
    position.idle = 0
    if fits:
        position.pile.append(card)
        events.append(ev.Played(turn, (card,), flipped.place))
        after_laying(book, position, turn, 1, False, events)
    else:
        _pick_up(book, position, turn, (card,), events)


def choose_to_pick_up(
    book: Rulebook, position: Position, turn: int, face_up: tuple[Card, ...], events: list[Event]
) -> None:
    position.idle = 0 if face_up else position.idle + 1
    for card in face_up:
        position.seats[turn].face_up.remove(card)
    _pick_up(book, position, turn, face_up, events)


def throw_in(
    book: Rulebook, position: Position, turn: int, cards: tuple[Card, ...], events: list[Event]
) -> None:
    laid = position.laid + len(cards)
    position.clear_pending()
    if cards:
        events.append(ev.ThrewIn(turn))
        lay_held(book, position, turn, cards, None, events)
        after_laying(book, position, turn, laid, True, events)
    else:
        _call_or_use_powers(book, position, turn, position.pile[-laid:], events)


def call_high_or_low(
    book: Rulebook, position: Position, turn: int, call: Call, events: list[Event]
) -> None:
    cards = position.counted_pile()[-position.laid :]
    position.clear_pending()
    position.call = call
    events.append(ev.CalledHighOrLow(turn, call))
    _use_powers(book, position, turn, cards, events)


def nominate(position: Position, turn: int, target: int, events: list[Event]) -> None:
    position.phase = "play"
    position.turn = target
    position.must = "wild"
    events.append(ev.Nominated(turn, target))


def finish(position: Position, ending: Ending) -> None:
    still_in = position.in_from(position.dealer + 1)
    still_in.sort(key=lambda seat: position.seats[seat].card_count())
    position.clear_pending()
    position.phase = "over"
    position.turn = None
    position.ranking = position.out + still_in + position.departed[::-1]
    position.ending = ending


def _pick_up(
    book: Rulebook, position: Position, turn: int, extra: tuple[Card, ...], events: list[Event]
) -> None:
    seat = position.seats[turn]
    pile = position.pile
    if book.vanishing and not book.vanishing.isdisjoint(pile):
        gone = [card for card in pile if card in book.vanishing]
        pile = [card for card in pile if card not in book.vanishing]
        position.burned += gone
        position.idle = 0
        events.append(ev.Vanished(turn, tuple(gone)))
    cards = (*pile, *extra)
    position.clear_pile()
    seat.hand += cards
    seat.hand.sort(key=book.order)
    seat.known += cards
    events.append(ev.PickedUp(turn, cards))
    position.turn = position.next_in(turn)
    position.must = None


def _is_magic_finish(
    book: Rulebook, position: Position, turn: int, pile: list[Card], laid: int
) -> bool:
    nothing_left = not (position.seats[turn].card_count() or position.stock)
    return nothing_left and pile[-1] in book.wild and len(pile) > laid


def _draw(book: Rulebook, position: Position, turn: int, events: list[Event]) -> tuple[Card, ...]:
    hand = position.seats[turn].hand
    drawn = tuple(position.stock[: book.rules.hand_size - len(hand)])
    del position.stock[: len(drawn)]
    hand += drawn
    hand.sort(key=book.order)
    position.idle = 0
    events.append(ev.Drew(turn, len(drawn), drawn))
    return drawn


def _go_out(book: Rulebook, position: Position, seats: list[int], events: list[Event]) -> bool:
    """Seats with no cards go out. True if that ends the game."""
    emptied = [seat for seat in seats if not position.seats[seat].card_count()]
    if not emptied:
        return False
    position.out += emptied
    position.idle = 0
    events += map(ev.Out, emptied)
    if position.is_decided(book.rules.goal == "first_wins"):
        finish(position, "played_out")
    return position.turn is None


def _call_or_use_powers(
    book: Rulebook, position: Position, turn: int, cards: list[Card], events: list[Event]
) -> None:
    if "high_or_low" in book.powers[cards[0]] and position.is_in(turn):
        position.phase = "high_or_low"
        position.laid = len(cards)
    else:
        _use_powers(book, position, turn, cards, events)


def _use_powers(
    book: Rulebook, position: Position, turn: int, cards: list[Card], events: list[Event]
) -> None:
    each = [book.powers[card] for card in cards]
    if "mirror" in each[0]:
        # Mirrors are seen through, so the top is still the card that they were laid on.
        top = book.top(position.counted_pile())
        if top:
            mirrored = book.rank_powers(RANK_OF[top]) & _MIRRORED
            each = [powers | mirrored for powers in each]
    powers = [power for has in each for power in has]

    if "reverse" in powers:
        for _ in range(powers.count("reverse") if book.rules.reverses_stack else 1):
            position.direction = -position.direction
            events.append(ev.Reversed(position.direction))
    if "pass_hands" in powers:
        _pass_hands(book, position, turn, events)
        if _go_out(book, position, position.in_from(turn), events):
            return
    if "force_pick_up" in powers:
        _pick_up(book, position, position.next_in(turn), (), events)
    elif "threat" in powers:
        position.turn = position.next_in(turn)
        position.must = "parry"
        events.append(ev.Threatened(turn, position.turn))
    elif "nominate" in powers and position.is_in(turn):
        position.phase = "nominate"
    elif "again" in powers and position.is_in(turn):
        events.append(ev.WentAgain(turn))
    else:
        position.turn = position.next_in(turn)
        if "skip" in powers:
            for _ in range(powers.count("skip") if book.rules.skips_stack else 1):
                events.append(ev.Skipped(position.turn))
                position.turn = position.next_in(position.turn)


def _pass_hands(book: Rulebook, position: Position, turn: int, events: list[Event]) -> None:
    givers = position.in_from(turn)
    step = -1 if book.rules.pass_direction == "right" else 1
    given = [(position.seats[seat].hand, position.seats[seat].known) for seat in givers]
    for i, (hand, known) in enumerate(given):
        to = givers[(i + step) % len(givers)]
        position.seats[to].hand = hand
        position.seats[to].known = known
        events.append(ev.HandPassed(givers[i], to, len(hand), tuple(hand)))
