"""Which moves the seat to move has, and why any other is refused."""

from itertools import combinations

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import (
    CALLS,
    Blind,
    Chance,
    HighOrLow,
    IllegalMove,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.position import Position, Seat
from shithead_lan.game.referee.card_sets import (
    check_held,
    check_in_reach,
    completes_four,
    completions,
    is_open_to_jumps,
    plays_as,
    why_not_together,
)
from shithead_lan.game.rules.rulebook import Rulebook, called_cards
from shithead_lan.text import counted, listed

_PICK_UP = PickUp()
_CHANCE = Chance()


def legal_moves(book: Rulebook, position: Position) -> list[Move]:
    """Each different move once. Plays come first, from the lowest rank up."""
    if position.turn is None:
        return []
    seat = position.seats[position.turn]
    if position.phase != "play":
        return _moves_of_other_phases(book, position, seat)

    rules = book.rules
    held = seat.hand or seat.face_up
    if held:
        fitting = book.fitting(position)
        moves = _plays(book, held, fitting)
        if moves and book.must_lay_plainly:
            return moves
        if rules.hand_with_face_up and seat.hand and not position.stock:
            moves += _plays_with_face_up(book, seat, fitting)
        if book.any_rank:
            moves += _named_plays(book, moves, fitting)
        may_pick_up = not moves or (rules.voluntary_pick_up and not position.is_opening())
        if book.adds_moves:
            moves += _added_plays(book, position, seat, fitting)
        if may_pick_up and position.pile:
            if _takes_face_up(book, seat):
                moves += _pick_ups_with_face_up(book, seat)
            else:
                moves.append(_PICK_UP)
    else:
        moves = [Blind(index) for index in range(len(seat.face_down))]
    if rules.chance and position.stock and not _why_no_chance(book, position, seat):
        moves.append(_CHANCE)
    return moves


def check_move(book: Rulebook, position: Position, move: Move) -> int:
    """The seat that makes the move. Raises IllegalMove if it may not."""
    if position.turn is None:
        raise IllegalMove("the game is over")
    seat = position.seats[position.turn]
    if position.phase != "play":
        _check_in_other_phases(book, position, seat, move)
    elif type(move) is Play:
        _check_play(book, position, seat, move)
    elif type(move) is PickUp:
        _check_pick_up(book, position, seat, move.cards)
    elif type(move) is Blind:
        _check_blind(seat, move.index)
    elif type(move) is Chance:
        _refuse_if(_why_no_chance(book, position, seat))
    elif type(move) is Jump:
        raise IllegalMove("there is nothing to throw in now")
    elif type(move) is Nominate:
        raise IllegalMove("there is nobody to nominate now")
    elif type(move) is HighOrLow:
        raise IllegalMove("there is no call of higher or lower to make now")
    else:
        raise IllegalMove("the face-up cards are already chosen")
    return position.turn


def denied_by(book: Rulebook, position: Position, move: Move | None) -> frozenset[Card]:
    """The cards that the seat to move claims not to have in hand, by making this move here.

    None stands for letting the opening call pass.
    """
    if move is None:
        assert position.must is not None
        return called_cards(position.must)
    if type(move) is PickUp and not book.rules.voluntary_pick_up:
        return book.fitting(position)
    if type(move) is Chance and book.rules.chance_only_when_stuck:
        return book.fitting(position)
    return frozenset()


def _moves_of_other_phases(book: Rulebook, position: Position, seat: Seat) -> list[Move]:
    match position.phase:
        case "prepare":
            visible = sorted(seat.hand + seat.face_up, key=book.order)
            return list(map(Prepare, dict.fromkeys(combinations(visible, book.rules.table_cards))))
        case "nominate":
            return [Nominate(target) for target in position.in_from(0)]
        case "throw_in":
            return [*_throws(book, position), Jump()]
        case "high_or_low":
            return [HighOrLow(call) for call in CALLS]
    return []  # Nobody has a turn in the race: every seat may jump.


def _plays(book: Rulebook, held: list[Card], fitting: frozenset[Card]) -> list[Move]:
    """The cards are sorted, so those of one rank come in a run."""
    plays_of = book.plays
    plays: list[Move] = []
    run: tuple[Card, ...] = ()
    rank = None
    for card in held:
        if card in fitting:
            if RANK_OF[card] == rank:
                run += (card,)
            else:
                if run:
                    plays += plays_of(run)
                run = (card,)
                rank = RANK_OF[card]
    if run:
        plays += plays_of(run)
    return plays


def _plays_with_face_up(book: Rulebook, seat: Seat, fitting: frozenset[Card]) -> list[Move]:
    rank = RANK_OF[seat.hand[0]]
    if RANK_OF[seat.hand[-1]] != rank or seat.hand[0] in book.single:
        return []
    if not fitting.issuperset(seat.hand):
        return []
    matching = tuple(card for card in seat.face_up if RANK_OF[card] == rank and card in fitting)
    return [Play((*seat.hand, *play.cards)) for play in book.plays(matching)]


def _named_plays(book: Rulebook, plays: list[Move], fitting: frozenset[Card]) -> list[Move]:
    return [
        Play(play.cards, rank=rank)
        for play in plays
        if type(play) is Play and play.cards[0] in book.any_rank
        for rank, stand_in in book.stand_in.items()
        if stand_in in fitting and not why_not_together(book, play.cards, rank)
    ]


def _added_plays(
    book: Rulebook, position: Position, seat: Seat, fitting: frozenset[Card]
) -> list[Move]:
    """Natural and `any_rank` cards together, and then cards that complete a four but do not fit."""
    plays: list[Move] = []
    if book.any_rank and not book.any_rank.isdisjoint(seat.hand + seat.face_up):
        own_ranks = {RANK_OF[card] for card in seat.hand + seat.face_up}
        plays += [
            play
            for rank in book.stand_in
            if rank in own_ranks
            for play in plays_as(book, position, seat, rank)
            if len({RANK_OF[card] for card in play.cards}) > 1 and book.all_fit(play, fitting)
        ]
    if is_open_to_jumps(book, position):
        fours = completions(book, position, seat)
        if fours:
            plays += [play for play in fours if not book.all_fit(play, fitting)]
    return plays


def _pick_ups_with_face_up(book: Rulebook, seat: Seat) -> list[Move]:
    most = len(seat.face_up) if book.rules.pick_up_takes_several else 1
    return [
        PickUp(cards)
        for size in range(1, most + 1)
        for cards in book.distinct_choices(tuple(seat.face_up), size)
        if RANK_OF[cards[0]] == RANK_OF[cards[-1]]
    ]


def _throws(book: Rulebook, position: Position) -> list[Move]:
    rank = RANK_OF[position.pile[-1]]
    matching = sorted((card for card in position.drawn if RANK_OF[card] == rank), key=book.order)
    return [Jump(play.cards) for play in book.plays(tuple(matching))]


def _takes_face_up(book: Rulebook, seat: Seat) -> bool:
    return book.rules.pick_up_takes_face_up and not seat.hand


def _refuse_if(why: str | None) -> None:
    if why:
        raise IllegalMove(why)


def _check_in_other_phases(book: Rulebook, position: Position, seat: Seat, move: Move) -> None:
    match position.phase:
        case "prepare":
            _check_prepare(book, seat, move)
        case "throw_in":
            _check_throw(position, move)
        case "nominate":
            _check_nomination(position, move)
        case "high_or_low":
            if type(move) is not HighOrLow or move.call not in CALLS:
                raise IllegalMove("first call higher or lower")
        case _:
            raise IllegalMove(f"the race is on to lay a card of the rank {position.must}")


def _check_prepare(book: Rulebook, seat: Seat, move: Move) -> None:
    count = book.rules.table_cards
    if type(move) is not Prepare or len(move.face_up) != count:
        cards = "three cards" if count == 3 else counted(count, "card")
        raise IllegalMove(f"first choose {cards} to lie face up")
    check_held(move.face_up, seat.hand + seat.face_up, "your hand and face-up cards")


def _check_throw(position: Position, move: Move) -> None:
    if type(move) is not Jump:
        raise IllegalMove("first throw in what you drew, or decline to")
    check_held(move.cards, position.drawn, "what you just drew")
    for card in move.cards:
        if RANK_OF[card] != RANK_OF[position.pile[-1]]:
            raise IllegalMove(f"{card} does not match {position.pile[-1]}")


def _check_nomination(position: Position, move: Move) -> None:
    if type(move) is not Nominate:
        raise IllegalMove("first nominate a seat")
    if move.seat not in position.in_from(0):
        raise IllegalMove("only a seat that is still in can be nominated")


def _check_play(book: Rulebook, position: Position, seat: Seat, play: Play) -> None:
    cards = play.cards
    held = seat.hand or seat.face_up
    fitting = book.fitting(position)
    is_simple = len(cards) == 1 and play.rank is None and not play.hold
    if is_simple and cards[0] in fitting and cards[0] in held:
        return  # Most plays are of one plain card, and need no more checks than these.
    if not held:
        raise IllegalMove("you have only face-down cards left: flip one")
    if not cards:
        raise IllegalMove("a play needs at least one card")
    check_in_reach(position, seat, cards, book.rules.hand_with_face_up)
    _refuse_if(why_not_together(book, cards, play.rank))
    if not book.all_fit(play, fitting) and not _may_complete_four(book, position, play):
        for card in cards:
            if card not in fitting:
                raise IllegalMove(_why_it_does_not_fit(book, position, card))
        raise IllegalMove(f"a card of the rank {play.rank} does not fit here")
    if play.hold and not book.rules.throw_in:
        raise IllegalMove("these rules have no throwing in")


def _may_complete_four(book: Rulebook, position: Position, play: Play) -> bool:
    if book.earlier_moves or not is_open_to_jumps(book, position):
        return False
    return completes_four(book, position.counted_pile(), play)


def _why_it_does_not_fit(book: Rulebook, position: Position, card: Card) -> str:
    top = book.top(position.counted_pile())
    if position.is_opening():
        return f"the opening call is for {position.must}s, so you must lay one"
    if position.must == "parry":
        return f"{card} does not parry, and you are under threat"
    if position.must == "wild" and card not in book.wild:
        return f"{card} is not a magic card, and you were nominated"
    if top and (RANK_OF[top] in book.rules.followed_by or RANK_OF[card] in book.rules.fits_on):
        return f"these rules do not let {card} go on {top}"
    if card in book.wild:
        return f"{card} is a magic card, but these rules keep it off {top}"
    if position.call == "lower":
        return f"{card} is higher than {top}, and the call was lower"
    match book.demand(top):
        case "lower":
            return f"{card} is not lower than {top}"
        case "lower_or_equal":
            return f"{card} is higher than {top}, which asks for the same or lower"
    return f"{card} does not beat {top}"


def _check_pick_up(book: Rulebook, position: Position, seat: Seat, cards: tuple[Card, ...]) -> None:
    held = seat.hand or seat.face_up
    if not position.pile:
        raise IllegalMove("there is no pile to pick up")
    if not held:
        raise IllegalMove("flip a face-down card first; it might fit")
    if position.must and position.is_opening():
        raise IllegalMove(_why_it_does_not_fit(book, position, held[0]))
    denied = denied_by(book, position, _PICK_UP)
    if not denied.isdisjoint(held):
        card = next(card for card in held if card in denied)
        raise IllegalMove(f"{card} fits, and these rules do not let you pick up by choice")
    if _takes_face_up(book, seat):
        if not cards or (len(cards) > 1 and not book.rules.pick_up_takes_several):
            raise IllegalMove("name one face-up card to take with the pile")
        check_held(cards, held, "your face-up cards")
        if len({RANK_OF[card] for card in cards}) > 1:
            raise IllegalMove(f"{listed(cards)} are not of one rank")
    elif cards:
        raise IllegalMove("no face-up card goes with the pile here")


def _check_blind(seat: Seat, index: int) -> None:
    if seat.hand or seat.face_up:
        raise IllegalMove("face-down cards come last, after your hand and face-up cards")
    if not 0 <= index < len(seat.face_down):
        raise IllegalMove(f"there is no such face-down card; you have {len(seat.face_down)} left")


def _why_no_chance(book: Rulebook, position: Position, seat: Seat) -> str | None:
    if not book.rules.chance:
        return "these rules have no chance card"
    if not (position.stock and (position.pile or book.rules.chance_on_empty_pile)):
        places = "the stock" if book.rules.chance_on_empty_pile else "both the stock and the pile"
        return f"a chance needs cards in {places}"
    if position.is_opening():
        return f"the opening call is for {position.must}s, so you must lay one"
    if not denied_by(book, position, _CHANCE).isdisjoint(seat.hand or seat.face_up):
        return "you have a card that fits, and these rules allow a chance only when you are stuck"
    return None
