"""The referee's work before the first turn: the deal, preparing, and finding who starts."""

from collections.abc import Sequence

from shithead_lan.game.cards import RANK_OF, SLOT_OF, Card, Rank
from shithead_lan.game.events import Called, Drew, Event, Opened, Prepared, RaceCalled, Turned
from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.position import Position, Seat
from shithead_lan.game.rules.decks import cards_each, check_deal, starter_cards
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.rulebook import Rulebook, called_cards

# What is called, which is a rank or one card, and the seat that is asked for it.
_Question = tuple[str, int]


def lay_out(rules: Rules, deck: Sequence[Card], seats: int) -> Position:
    """Each seat in turn gets its face-down, face-up and hand cards. The stock comes after them."""
    check_deal(rules, seats)
    row = rules.table_cards
    each = cards_each(rules)
    shares = [list(deck[seat * each : (seat + 1) * each]) for seat in range(seats)]
    stock = list(deck[seats * each :])
    if isinstance(rules.stock, int):
        del stock[rules.stock + starter_cards(rules) :]
    return Position(
        phase="prepare",
        turn=0,
        dealer=seats - 1,
        direction=1,
        must=None,
        pile=[],
        stock=stock,
        burned=[],
        out=[],
        departed=[],
        idle=0,
        ranking=None,
        ending=None,
        seats=[Seat(cards[2 * row :], [], cards[row : 2 * row], cards[:row]) for cards in shares],
    )


def begin(book: Rulebook, position: Position, dealer: int) -> list[Event]:
    position.dealer = dealer
    position.turn = position.in_from(dealer + 1)[0]
    return [] if book.rules.table_cards else _open(book, position)


def prepare(book: Rulebook, position: Position, turn: int, chosen: tuple[Card, ...]) -> list[Event]:
    seat = position.seats[turn]
    seen = seat.face_up + seat.known
    seat.hand = sorted(seat.hand + seat.face_up, key=book.order)
    for card in chosen:
        seat.hand.remove(card)
        if card in seen:
            seen.remove(card)
    seat.known = seen
    seat.face_up = sorted(chosen, key=book.order)
    return [Prepared(turn, tuple(seat.face_up)), *next_to_prepare(book, position, turn)]


def next_to_prepare(book: Rulebook, position: Position, turn: int) -> list[Event]:
    following = position.in_from(turn + 1)[0]
    if position.steps_from_dealer(following) <= position.steps_from_dealer(turn):
        return _open(book, position)
    position.turn = following
    return []


def call(book: Rulebook, position: Position) -> list[Event]:
    """Begin the opening call, from the first rank."""
    return _ask(book, position, _questions(book, position), raced=None)


def answer_call(book: Rulebook, position: Position, holds: bool) -> list[Event]:
    assert position.turn is not None
    assert position.must is not None
    rank = _rank_called(position.must)
    if not holds:
        questions = _questions(book, position)
        answered = questions.index((position.must, position.turn))
        return _ask(book, position, questions[answered + 1 :], raced=rank)
    # A suit only finds the seat, which may lay any card of the rank.
    position.must = rank
    return [Called(position.turn, rank)]


def win_race(book: Rulebook, position: Position, seat: int) -> list[Event]:
    position.phase = "play"
    position.turn = seat
    return answer_call(book, position, holds=True)


def end_race(book: Rulebook, position: Position) -> list[Event]:
    if position.phase != "race":
        raise IllegalMove("there is no race now")
    position.phase = "play"
    questions = _questions(book, position)
    first = [_rank_called(wanted) for wanted, _ in questions].index(str(position.must))
    return _ask(book, position, questions[first:], raced=position.must)


def _questions(book: Rulebook, position: Position) -> list[_Question]:
    seats = position.in_from(position.dealer + 1)
    return [(wanted, seat) for wanted in book.calls for seat in seats]


def _ask(
    book: Rulebook, position: Position, questions: list[_Question], raced: Rank | None
) -> list[Event]:
    """Call until a seat holds what is called, or has HIDDEN cards and so must answer for itself.

    In a live race, it stops first at each rank but the one that has been `raced` for already.
    """
    for wanted, seat in questions:
        if book.races and _rank_called(wanted) != raced:
            return _start_race(position, _rank_called(wanted))
        hand = position.seats[seat].hand
        position.turn = seat
        position.must = wanted
        if not called_cards(wanted).isdisjoint(hand):
            return answer_call(book, position, holds=True)
        if not SLOT_OF.keys().isdisjoint(hand):
            return []
    position.turn = position.in_from(position.dealer + 1)[0]
    position.must = None
    return []


def _start_race(position: Position, rank: Rank) -> list[Event]:
    position.phase = "race"
    position.turn = position.in_from(position.dealer)[0]
    position.must = rank
    return [RaceCalled(position.turn, rank)]


def _rank_called(wanted: str) -> Rank:
    return RANK_OF.get(wanted, wanted)


def _open(book: Rulebook, position: Position) -> list[Event]:
    rules = book.rules
    events: list[Event] = []
    position.phase = "play"
    seats = position.in_from(position.dealer + 1)
    if rules.starter_card and position.stock:
        position.pile.append(position.stock.pop(0))
        events.append(Turned(position.dealer, position.pile[-1]))
    if rules.stock == "dealt":
        events += _deal_out(book, position, seats)
    if rules.opener in ("called", "race"):
        return events + call(book, position)
    opened = Opened(seats[0])
    if rules.opener == "face_up":
        for wanted, seat in _questions(book, position):
            if not called_cards(wanted).isdisjoint(position.seats[seat].face_up):
                opened = Opened(seat, _rank_called(wanted))
                break
    position.turn = opened.seat
    return [*events, opened]


def _deal_out(book: Rulebook, position: Position, seats: list[int]) -> list[Event]:
    stock = position.stock
    position.stock = []
    events: list[Event] = []
    for place, seat in enumerate(seats):
        share = stock[place :: len(seats)]
        if share:
            position.seats[seat].hand = sorted(position.seats[seat].hand + share, key=book.order)
            events.append(Drew(seat, len(share), tuple(share)))
    return events
