"""The referee and the locked deck, joined: a game in which secret cards are HIDDEN stand-ins."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from shithead_lan.deal.deck import EVERYBODY, Claim, Deck, DeckStep, Proven
from shithead_lan.deal.denial_proof import Denial
from shithead_lan.deal.group import BadProof
from shithead_lan.deal.transcript import Context
from shithead_lan.game.cards import CARDS, HIDDEN, SLOT_OF, Card
from shithead_lan.game.events import Called, Drew, Event, HandPassed, Turned
from shithead_lan.game.moves import Blind, Chance, IllegalMove, Jump, Move, Play, Prepare
from shithead_lan.game.position import Position
from shithead_lan.game.referee.legality import denied_by
from shithead_lan.table.log.config import GameConfig
from shithead_lan.table.wire import steps


class Flip(NamedTuple):
    """A move that waits for its card to be opened."""

    seat: int
    move: Blind | Chance
    slot: int


class HiddenGame:
    """A position and a deck, kept in step: what the referee moves, the deck sends and opens."""

    def __init__(self, config: GameConfig) -> None:
        self.config = config
        self.deck = Deck(len(config.faces), len(config.keys), bytes.fromhex(config.id))
        # The dealer is not known until the tosses are, and no card's place depends on it.
        self.position = config.referee.lay_out(HIDDEN[: len(config.faces)], len(config.seats))
        placed = {slot for place in self.position.places() for slot in slots_in(place)}
        self.deck.set_aside(set(self.deck.lost) - placed)  # what a short stock leaves over
        self.flipping: Flip | None = None
        self.called: Called | None = None
        self.events: list[Event] = []  # since this game was copied
        for number, seat in enumerate(self.position.seats):
            self.deck.send(slots_in(seat.hand), config.peer_of[number])
            self.deck.send(slots_in(seat.face_up), EVERYBODY)

    def copy(self) -> Self:
        game = copy.copy(self)
        game.deck = self.deck.copy()
        game.position = self.position.copy()
        game.events = []
        return game

    @property
    def is_calling(self) -> bool:
        """The opening call has stopped at a seat that has not answered."""
        turn = self.position.turn
        must = self.position.must
        if turn is None or must is None or not self.position.is_opening():
            return False
        return self.position.phase != "race" and self.called != Called(turn, must)

    @property
    def is_ready_to_ask(self) -> bool:
        """Whether the seat to move already sees all that it will see when its move falls due."""
        turn = self.position.turn
        if turn is None or self.deck.lost or self.is_calling or self.position.phase == "race":
            return False
        destinations = {to for route in self.deck.routes.values() for to in route}
        return destinations.isdisjoint({self.config.peer_of[turn], EVERYBODY})

    @property
    def is_unsettled(self) -> bool:
        """A card is on its way to the pile, so nobody can tell yet what lies on top."""
        pile = self.position.pile
        return self.flipping is not None or bool(pile and pile[0] in SLOT_OF)

    def deck_step(self) -> DeckStep | None:
        if not (self.deck.routes or self.deck.lost):
            return None
        # Whoever unlocks last sees the card first, so that falls to those with most at stake.
        playing = {self.config.peer_of[seat] for seat in self.position.in_from(0)}
        flipper = self.config.peer_of[self.flipping.seat] if self.flipping else None
        order = sorted(self.deck.remaining, key=lambda peer: (peer == flipper, peer in playing))
        return self.deck.next_step(order)

    def secrets_held(self, peer: int) -> tuple[int, ...]:
        hands = (self.position.seats[seat].hand for seat in self.config.seats_of([peer]))
        return self.deck.held_by(peer, sorted(slot for hand in hands for slot in slots_in(hand)))

    def seat_dealer(self, dealer: int) -> None:
        self._follow(self.config.referee.begin(self.position, dealer))

    def claim(self, seat: int, denied: frozenset[Card]) -> Claim | None:
        """What a seat must prove in order to deny some cards, if anything."""
        if not denied:
            return None
        slots = tuple(sorted(slots_in(self.position.seats[seat].hand)))
        opened = set(self.deck.opened.values())
        faces = enumerate(self.config.faces)
        cards = tuple(card for card, face in faces if face in denied and card not in opened)
        return Claim(slots, cards) if slots and cards else None

    def denied_by_answer(self, holds: bool) -> frozenset[Card]:
        return frozenset() if holds else denied_by(self.config.referee.book, self.position, None)

    def opened_by_answer(self, holds: bool) -> Counter[Card]:
        """A called rank is shown by the move that must follow. A called card need not be laid."""
        return Counter(card for card in CARDS if holds and card == self.position.must)

    def denied_by_move(self, move: Move) -> frozenset[Card]:
        return denied_by(self.config.referee.book, self.position, move)

    def answer(self, context: Context, seat: int, step: steps.Answer) -> None:
        self._take_denial(context, seat, self.denied_by_answer(step.holds), step.denial)
        needed = self.opened_by_answer(step.holds)
        if step.cards and not needed:
            raise IllegalMove("it opens a card that was not called")
        self._open(context, seat, step.slots, step.cards or Proven((), ()), needed)
        self._follow(self.config.referee.answer_call(self.position, step.holds))

    def jump_in(self, context: Context, seat: int, step: steps.JumpIn) -> None:
        needed = secret_cards_in(self.position, seat, step.move)
        self._open(context, seat, step.slots, step.cards, needed)
        self._follow(self.config.referee.jump_in(self.position, seat, step.move.cards))

    def move(self, context: Context, seat: int, step: steps.MakeMove) -> None:
        position = self.position
        referee = self.config.referee
        move = step.move
        self._take_denial(context, seat, self.denied_by_move(move), step.denial)
        self._open(context, seat, step.slots, step.cards, secret_cards_in(position, seat, move))
        if isinstance(move, Blind | Chance):
            # The choice is in the log before any lock comes off.
            referee.check(position, move)
            if isinstance(move, Blind):
                slot = SLOT_OF[position.seats[seat].face_down[move.index]]
            else:
                slot = SLOT_OF[position.stock[0]]
            self.flipping = Flip(seat, move, slot)
            self.deck.send([slot], EVERYBODY)
        else:
            self._follow(referee.apply(position, move))

    def end_race(self) -> None:
        self._follow(self.config.referee.end_race(self.position))

    def give_up(self, seat: int) -> None:
        self._set_aside_cards_of([seat])
        self._follow(self.config.referee.give_up(self.position, seat))

    def drop(self, peers: frozenset[int], epoch: bytes) -> None:
        """Go on without some peers, their seats and their locks."""
        seats = self.config.seats_of(peers)
        if self.position.turn is not None:
            self._set_aside_cards_of(seats)
        self._follow(self.config.referee.leave(self.position, seats))
        if self.flipping and self.position.turn != self.flipping.seat:
            self.deck.recall(self.flipping.slot)
            self.flipping = None
        self.deck.drop(peers, epoch)
        self.turn_up()

    def face(self, slot: int) -> Card:
        return self.config.faces[self.deck.opened[slot]]

    def turn_up(self) -> None:
        """Put the faces of newly opened cards in their places, and finish a waiting flip."""
        opened = {HIDDEN[slot]: self.face(slot) for slot in self.deck.newly_opened}
        self.deck.newly_opened = []
        if opened:
            self.position.show_faces(opened)
            self.config.referee.sort(self.position)
        if self.flipping and HIDDEN[self.flipping.slot] in opened:
            move = self.flipping.move
            self.flipping = None
            self._follow(self.config.referee.apply(self.position, move))
        if self.position.turn is None:
            self.deck.set_aside(self.deck.lost)

    def _set_aside_cards_of(self, seats: Iterable[int]) -> None:
        for number in seats:
            seat = self.position.seats[number]
            self.deck.set_aside(slots_in(seat.hand + seat.face_up + seat.face_down))

    def _take_denial(
        self, context: Context, seat: int, denied: frozenset[Card], denial: Denial | None
    ) -> None:
        """Check the proof that a seat holds none of some cards."""
        claim = self.claim(seat, denied)
        if claim and denial:
            self.deck.check_denial(context, self.config.peer_of[seat], claim, denial)
        elif claim or denial:
            raise BadProof("its claim has no proof" if claim else "it has a proof and no claim")

    def _open(
        self,
        context: Context,
        seat: int,
        slots: Sequence[int],
        proven: Proven,
        needed: Counter[Card] | None,
    ) -> None:
        """Open secret cards of a hand: just those that are `needed`, or for None all of them."""
        secret = slots_in(self.position.seats[seat].hand)
        if len(set(slots).intersection(secret)) != len(slots):
            raise IllegalMove("it opens a card that is not a secret one of that hand")
        self.deck.take_unlock(context, self.config.peer_of[seat], slots, proven)
        faces = Counter(map(self.face, slots))
        is_as_needed = len(slots) == len(secret) if needed is None else faces == needed
        if not is_as_needed:
            raise IllegalMove("the cards that it names are not the cards that it opens")
        self.turn_up()

    def _follow(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Drew | HandPassed):
                seat = event.to if isinstance(event, HandPassed) else event.seat
                self.deck.send(slots_in(event.cards or ()), self.config.peer_of[seat])
            elif isinstance(event, Turned):
                self.deck.send(slots_in([event.card]), EVERYBODY)
            elif isinstance(event, Called):
                self.called = event
        self.events += events


def slots_in(cards: Iterable[Card]) -> list[int]:
    return [SLOT_OF[card] for card in cards if card in SLOT_OF]


def secret_cards_in(position: Position, seat: int, move: Move) -> Counter[Card] | None:
    """The cards that a move must open, or None if it lays the whole hand and more.

    Of two equal cards the opened one goes first, unless the move throws in the one just drawn.
    """
    held = position.seats[seat]
    if isinstance(move, Prepare):
        return Counter(move.face_up) - Counter(held.face_up)
    if not (isinstance(move, Play | Jump) and held.hand):
        return Counter()
    if position.phase == "throw_in":
        return Counter(move.cards)
    if len(move.cards) > len(held.hand):
        return None
    return Counter(move.cards) - Counter(card for card in held.hand if card not in SLOT_OF)
