"""Which of a seat's cards can be laid together, and which of them complete four of a kind.

A turn and a jump both ask these questions. Whether the cards fit on the pile is not asked here.
Cards are *named* when some of them are `any_rank` cards that count as another rank.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from shithead_lan.game.cards import RANK_OF, Card, Rank
from shithead_lan.game.moves import IllegalMove, Jump, Move, Play
from shithead_lan.game.position import Position, Seat
from shithead_lan.game.rules.rulebook import FOUR, Rulebook
from shithead_lan.game.view import View
from shithead_lan.text import listed, quoted

Cards = tuple[Card, ...]


def check_held(cards: Cards, held: Sequence[Card], place: str) -> None:
    for card in cards:
        if cards.count(card) > held.count(card):
            if card in held:
                raise IllegalMove(f"{card} is named more often than you hold it")
            raise IllegalMove(f"{card if card in RANK_OF else quoted(card)} is not in {place}")


def check_in_reach(position: Position, seat: Seat, cards: Cards, with_face_up: bool) -> None:
    """Refuse cards that the seat cannot take from its hand or, after that, its face-up row."""
    if not seat.hand:
        check_held(cards, seat.face_up, "your face-up cards")
    elif with_face_up and len(cards) > len(seat.hand):
        check_held(cards, seat.hand + seat.face_up, "your hand or face-up cards")
        if position.stock or Counter(seat.hand) - Counter(cards):
            raise IllegalMove("face-up cards go only with your whole hand, once the stock is empty")
    else:
        check_held(cards, seat.hand, "your hand")


def why_not_together(book: Rulebook, cards: Cards, named: Rank | None) -> str | None:
    """Why these cards are not one play, as their own rank or else as the `named` one."""
    own_ranks = set(map(RANK_OF.__getitem__, cards))
    if len(own_ranks) > 1 and (book.earlier_moves or len(own_ranks - {named}) > 1):
        return f"{listed(cards)} are not of one rank"
    if named is not None:
        for card in cards:
            if RANK_OF[card] != named and card not in book.any_rank:
                return f"{card} cannot count as another rank"
        if named not in book.stand_in or own_ranks == {named}:
            return f"{quoted(named)} is not another rank from 2 to A"
    if len(cards) > 1:
        for card in (*cards, book.stand_in[named]) if named else cards:
            if card in book.single:
                return f"only one {RANK_OF[card]} may be played at a time"
    return None


def plays_as(book: Rulebook, position: Position, seat: Seat, rank: Rank) -> list[Play]:
    """Each different set of the seat's cards that could be laid together as this rank."""
    sets = _sets_from(book, seat.hand or seat.face_up, rank)
    if sets and seat.hand and may_add_face_up(book, position):
        sets += [(*seat.hand, *more) for more in _sets_from(book, seat.face_up, rank)]
    plays = (Play(cards, rank=_named(cards, rank)) for cards in sets)
    return [play for play in plays if not why_not_together(book, play.cards, play.rank)]


def may_add_face_up(book: Rulebook, position: Position) -> bool:
    """Whether face-up cards may go with a whole hand, in a jump or beside `any_rank` cards."""
    return book.rules.hand_with_face_up and not position.stock and not book.earlier_moves


def is_open_to_jumps(book: Rulebook, position: Position) -> bool:
    """Whether the pile has cards, and no nomination, threat, throw-in or call is pending."""
    return (
        book.rules.jump_in
        and position.phase == "play"
        and position.must is None
        and bool(position.pile)
    )


def ranks_to_complete(book: Rulebook, pile: list[Card]) -> list[Rank]:
    """The rank of the uppermost card, and of the one that invisible cards may not hide."""
    if book.rules.fours_ignore_invisible and pile[-1] in book.invisible:
        beneath = [RANK_OF[card] for card in pile if card not in book.invisible]
        return [RANK_OF[pile[-1]], *beneath[-1:]]
    return [RANK_OF[pile[-1]]]


def completions(book: Rulebook, position: Position, seat: Seat) -> list[Play]:
    """The seat's ways to complete four of a kind, on a pile that is open to jumps."""
    pile = position.counted_pile()
    found = []
    for rank in ranks_to_complete(book, pile):
        # This is asked of every seat after every move, and nearly all have too few cards.
        usable = book.counting_as(rank)
        if usable.isdisjoint(seat.hand or seat.face_up):
            continue
        if count_of(seat.hand + seat.face_up + pile, usable) >= FOUR:
            plays = plays_as(book, position, seat, rank)
            found += [play for play in plays if completes_four(book, pile, play)]
    return found


def completes_four(book: Rulebook, pile: list[Card], play: Play) -> bool:
    rank = play.rank or RANK_OF[play.cards[0]]
    if rank not in ranks_to_complete(book, pile):
        return False
    return book.is_four([*pile, *book.counted_as(play.cards, rank)])


def jump_as_play(book: Rulebook, pile: list[Card], cards: Cards) -> Play | None:
    """How these cards complete four of a kind, if they do. They keep their own rank if they can."""
    ranks = [] if book.earlier_moves else ranks_to_complete(book, pile)
    for named in (None, *ranks):
        play = Play(cards, rank=named)
        if not why_not_together(book, cards, named) and completes_four(book, pile, play):
            return play
    return None


def is_added(book: Rulebook, view: View, move: Move) -> bool:
    """Whether a legal move is one that games of versions 1 and 2 did not have."""
    if type(move) is Play:
        is_mixed = len({RANK_OF[card] for card in move.cards}) > 1
        return is_mixed or not book.all_fit(move, book.fitting_on(view.top, view.must, view.call))
    if type(move) is Jump and move.cards and view.phase == "play":
        pile = [*view.counts_as, *view.pile[len(view.counts_as) :]]
        play = jump_as_play(book, pile, move.cards)
        return len(move.cards) > len(view.hand) > 0 or (play is not None and play.rank is not None)
    return False


def count_of(cards: Iterable[Card], wanted: frozenset[Card]) -> int:
    return len(list(filter(wanted.__contains__, cards)))


def _sets_from(book: Rulebook, cards: list[Card], rank: Rank) -> list[Cards]:
    """Cards of the rank alone, and then with the `any_rank` cards of one other rank."""
    usable = book.counting_as(rank)
    by_rank: dict[Rank, Cards] = {}
    for card in cards:
        if card in usable:
            by_rank[RANK_OF[card]] = (*by_rank.get(RANK_OF[card], ()), card)
    natural = [play.cards for play in book.plays(by_rank.pop(rank, ()))]
    return natural + [
        own + play.cards
        for others in by_rank.values()
        for own in [(), *natural]
        for play in book.plays(others)
    ]


def _named(cards: Cards, rank: Rank) -> Rank | None:
    return None if all(RANK_OF[card] == rank for card in cards) else rank
