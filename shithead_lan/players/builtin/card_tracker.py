"""What a seat has learnt about other hands beyond its view, and deals that agree with all of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import copy, deepcopy
from random import Random

import msgspec

from shithead_lan.game import events as ev
from shithead_lan.game.cards import SLOT_OF, Card
from shithead_lan.game.moves import PickUp
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.referee.legality import denied_by
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.view import View, imagine

# The odds of a card that the clues rule out, so that a deal is found even if they are wrong.
_TRACE = 1e-12


class _Clues(msgspec.Struct):
    """`holds` came from our own hand. None of the hand's unseen cards is in `lacks`."""

    holds: list[Card] = []
    lacks: frozenset[Card] = frozenset()


class CardTracker:
    """Counts cards for one seat, from the events that it sees."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        # A pile with one of these does not show whether its taker was stuck, or on what.
        self._unclear = referee.book.cards_with("force_pick_up", "any_rank", "high_or_low")
        self._clues: defaultdict[int, _Clues] = defaultdict(_Clues)
        self._passed: dict[int, _Clues] = {}
        self._must: str | None = None
        self._had_no_say = False

    def copy(self) -> "CardTracker":
        """A tracker that knows what this one knows now."""
        other = copy(self)
        other._clues = deepcopy(self._clues)
        other._passed = {}
        return other

    def hear(self, events: Iterable[ev.Event]) -> None:
        for event in events:
            if type(event) is ev.HandPassed:
                clues = self._clues[event.seat]
                self._passed[event.to] = clues if event.cards is None else _Clues(list(event.cards))
            else:
                self._finish_passing()
                self._note(event)
        self._finish_passing()

    def unseen(self, view: View) -> Counter[Card]:
        """The cards that the view does not show."""
        shown = Counter(card for cards in imagine(view).places() for card in cards)
        return Counter(deck_for(self._referee.rules, len(view.seats))) - shown

    def deals(
        self, view: View, rng: Random, odds: Mapping[Card, float] | None = None
    ) -> Iterator[Position]:
        """Endless positions that the seat cannot tell from the true one.

        Args:
            odds: How likely each unseen card is to be in a hand, against the others.
        """
        partial = imagine(view)
        unseen = self.unseen(view)
        for number, seat in enumerate(partial.seats):
            for card in (Counter(self._clues[number].holds) - Counter(seat.known)).elements():
                # Stand-ins are at the end of a hand.
                if unseen[card] and seat.hand and seat.hand[-1] in SLOT_OF:
                    seat.hand[:] = [card, *seat.hand[:-1]]
                    unseen[card] -= 1
        cards = list(unseen.elements())
        # The hand with the most clues is filled first, while the cards it can have are left.
        seats = sorted(range(len(view.seats)), key=lambda n: -len(self._clues[n].lacks))
        odds_by_seat = {}
        for number in seats:
            in_hand = dict.fromkeys(unseen, _TRACE)
            for card in unseen.keys() - self._clues[number].lacks:
                in_hand[card] += odds[card] if odds else 1
            odds_by_seat[number] = in_hand
        while True:
            yield self._fill(partial.copy(), cards[:], odds_by_seat, rng)

    def _fill(
        self,
        position: Position,
        cards: list[Card],
        odds_by_seat: dict[int, dict[Card, float]],
        rng: Random,
    ) -> Position:
        for number, odds in odds_by_seat.items():
            hand = position.seats[number].hand
            for i, card in enumerate(hand):
                if card in SLOT_OF:
                    (hand[i],) = rng.choices(cards, list(map(odds.__getitem__, cards)))
                    cards.remove(hand[i])
        rng.shuffle(cards)
        for place in (position.stock, *(seat.face_down for seat in position.seats)):
            place[:] = [cards.pop() for _ in place]
        self._referee.sort(position)
        return position

    def _finish_passing(self) -> None:
        self._clues.update(self._passed)
        self._passed.clear()

    def _note(self, event: ev.Event) -> None:
        match event:
            case ev.Played(seat, cards, place):
                self._must = None
                self._had_no_say = False
                holds = self._clues[seat].holds
                for card in cards if place == "hand" else ():
                    if card in holds:
                        holds.remove(card)
            case ev.PickedUp(seat, cards):
                if not self._had_no_say and self._unclear.isdisjoint(cards):
                    before = Position(dealer=0, seats=[], pile=list(cards), must=self._must)
                    self._clues[seat].lacks |= denied_by(self._referee.book, before, PickUp())
                self._must = None
                self._had_no_say = False
            case ev.Flipped() | ev.FinishRefused() | ev.Vanished() | ev.Departed():
                self._had_no_say = True
            case ev.Nominated():
                self._must = "wild"
            case ev.Threatened():
                self._must = "parry"
            case ev.Drew(seat):
                self._clues[seat].lacks = frozenset()
