"""A fixed number for every move that one set of rules can allow."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, product
from math import comb

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import (
    CALLS,
    Blind,
    Chance,
    HighOrLow,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.rulebook import Rulebook
from shithead_lan.game.view import View


def kinds_of_card(book: Rulebook, seats: int) -> dict[Card, str]:
    """What each card is to a learner, lowest first: its rank, unless it has a power of its own."""
    deck = sorted(deck_for(book.rules, seats), key=book.order)
    return {card: card if book.rules.powers.get(card) else RANK_OF[card] for card in deck}


class Actions:
    """`names` says what each action is, such as `lay 7 7`."""

    def __init__(self, book: Rulebook, seats: int) -> None:
        self._book = book
        self._seats = seats
        self._kind = kinds_of_card(book, seats)
        self.names = tuple(dict.fromkeys(self._every_name()))
        self._number = {name: number for number, name in enumerate(self.names)}
        self._met: dict[Move, int] = {}

    def of(self, view: View, legal: Sequence[Move]) -> dict[int, Move]:
        """The legal moves of the seat whose view it is, by their actions."""
        assert view.seat is not None
        if view.phase == "prepare":
            visible = sorted(view.hand + view.seats[view.seat].face_up, key=self._book.order)
            rows = combinations(visible, self._book.rules.table_cards)
            return {self._number[f"prepare {n}"]: Prepare(row) for n, row in enumerate(rows)}
        moves: dict[int, Move] = {}
        for move in legal:
            number = self._met.get(move)
            if number is None:
                number = self._number[self._name(move, view.seat)]
                if type(move) is not Nominate:  # A nomination's number depends on who makes it.
                    self._met[move] = number
            moves.setdefault(number, move)
        return moves

    def _name(self, move: Move, seat: int) -> str:
        match move:
            case Play(cards, _, rank) if rank:
                return f"{self._with_cards('lay', cards)} as {rank}"
            case Play(cards) | Jump(cards):
                return self._with_cards("lay", cards) if cards else "decline"
            case PickUp(cards):
                return self._with_cards("pick_up", cards)
            case Blind(index):
                return f"blind {index}"
            case Nominate(target):
                return f"nominate {(target - seat) % self._seats}"
            case HighOrLow(call):
                return f"call {call}"
        return "chance"

    def _with_cards(self, verb: str, cards: Iterable[Card]) -> str:
        return " ".join([verb, *sorted(self._kind[card] for card in cards)])

    def _every_name(self) -> Iterator[str]:
        """Trained policies depend on this order, so a new kind of move goes at the end."""
        book = self._book
        rules = book.rules
        sets = list(self._sets_of_one_rank())
        moves: list[Move] = [*map(Play, sets), PickUp(), Chance(), Jump()]
        moves += [Blind(index) for index in range(rules.table_cards)]
        moves += [Nominate(seat) for seat in range(self._seats)]
        if rules.pick_up_takes_face_up:
            most = rules.table_cards if rules.pick_up_takes_several else 1
            moves += [PickUp(cards) for cards in sets if len(cards) <= most]
        for cards, rank in product(sets, book.stand_in):
            if cards[0] in book.any_rank:
                moves.append(Play(cards, rank=rank))
        yield from (self._name(move, 0) for move in moves)
        rows = comb(rules.hand_size + rules.table_cards, rules.table_cards)
        yield from (f"prepare {n}" for n in range(rows if rules.table_cards else 0))
        yield from (self._name(move, 0) for move in self._mixed_sets(sets))
        if book.cards_with("high_or_low"):
            yield from (self._name(HighOrLow(call), 0) for call in CALLS)

    def _mixed_sets(self, sets: list[tuple[Card, ...]]) -> Iterator[Move]:
        """The ways to lay `any_rank` cards together with natural cards of another rank."""
        book = self._book
        for named, natural in product(filter(book.any_rank.issuperset, sets), sets):
            rank = RANK_OF[natural[0]]
            if rank in book.stand_in and rank != RANK_OF[named[0]]:
                yield Play(natural + named, rank=rank)
                if book.rules.jump_in:
                    yield Jump(natural + named)

    def _sets_of_one_rank(self) -> Iterator[tuple[Card, ...]]:
        deck = sorted(deck_for(self._book.rules, self._seats), key=self._book.order)
        example = {kind: card for card, kind in self._kind.items()}
        for _, cards in groupby(deck, RANK_OF.get):
            copies = Counter(example[self._kind[card]] for card in cards)
            for counts in product(*(range(most + 1) for most in copies.values())):
                if any(counts):
                    yield tuple(Counter(dict(zip(copies, counts, strict=True))).elements())
