"""What must hold in every simulated game. These checks know every peer's secrets."""

from collections import Counter
from functools import reduce
from itertools import combinations, permutations

import msgspec

from shithead_lan.deal import group
from shithead_lan.deal.cards import card_index
from shithead_lan.deal.keys import EpochKey
from shithead_lan.game.cards import HIDDEN, SLOT_OF
from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.rules.rulebook import called_cards
from shithead_lan.table.log.hidden_game import slots_in
from shithead_lan.table.log.record import check_record, record_lines
from shithead_lan.table.log.result import result_of
from shithead_lan.table.log.signed_result import (
    check_signed_result,
    is_counted,
    signed_result_of,
    signers,
)
from shithead_lan.table.wire import steps
from shithead_lan.table.wire.messages import Entry


class Invariants:
    def __init__(self, world):
        self.world = world
        self._states = {}
        self._heads = {}
        self._verified = set()
        self._inverses = {}
        self._cards = {}

    def check_step(self, machine, node):
        state = node.state
        seen = (state.game.position, state.game.deck.slots, state.due, state.dropped)
        if node.hash not in self._states:
            self._each_card_is_in_one_place(state)
            self._hidden_cards_are_under_every_lock(state)
            if state.config.start.protocol > 1 and isinstance(node.message, Entry):
                self._no_lie_is_accepted(node.parent.state, node.message.step)
        assert self._states.setdefault(node.hash, seen) == seen, "one position has two states"
        if machine.peer.me is not None:
            before = self._heads.get(machine.peer)
            # Only a cheat can fork the log, and then a peer may move to the branch that ended.
            has_ended = machine.peer.state.void or machine.peer.state.is_over
            may_jump = state.void or (has_ended and machine.peer.log.proofs)
            assert before is None or node.parent is before or may_jump, "a log was rolled back"
            self._heads[machine.peer] = node
            self._sees_only_its_own_cards(machine, state)

    def check_blame(self, machine):
        blamed = {*machine.peer.log.proofs, *machine.peer.log.findings(machine.peer.state)}
        assert not any(self.world.players[peer].honest for peer in blamed), (
            "an honest peer is blamed"
        )

    def check_result(self, machine):
        self.check_blame(machine)
        peer = machine.peer
        lines = tuple(record_lines(peer.log, peer.head))
        if lines not in self._verified:
            self._verified.add(lines)
            verdict = result_of(*check_record(lines))
            assert _agreed(verdict) == _agreed(machine.result), "verify reaches another verdict"
            self._the_signed_result_is_the_result(machine)

    def check_outcome(self):
        finishers = [m for m in self.world.players if m.honest and m.result and not m.end_reason]
        for a, b in combinations(finishers, 2):
            if a.number not in _dropped_by(b) and b.number not in _dropped_by(a):
                assert _agreed(a.result) == _agreed(b.result), "peers that played on disagree"
        for a, b in permutations(finishers, 2):
            if self.world.start.protocol > 1 and b.number not in _dropped_by(a):
                outcomes = {(m.result.ranking, m.result.it) for m in (a, b)}
                assert len(outcomes) == 1, "a peer confirmed one result and stored another"
        if all(machine.honest for machine in self.world.players):
            assert len({m.result.it for m in finishers} - {None}) <= 1, 'two players became "It"'
            void = [m.last_peer.state for m in finishers if m.result.ending == "void"]
            assert all(state.dealer is None for state in void), "an honest game is void"
            peers = [machine.last_peer for machine in self.world.players]
            signed = [signed_result_of(peer.log, peer.head) for peer in peers]
            counted = {result.outcome for result in signed if result and is_counted(result)}
            assert len(counted) <= 1, "two outcomes count"

    def card_in(self, state, slot):
        """The physical card, found by taking off exactly the locks that the slot says it has."""
        point, locks = state.game.deck.slots[slot]
        if point not in self._cards:
            inverses = [self._inverse(state, peer, epoch) for peer, epoch in locks.items()]
            inverse = reduce(lambda a, b: a * b % group.ORDER, inverses)
            self._cards[point] = card_index(group.multiply(inverse, point))
        return self._cards[point]

    def _inverse(self, state, peer, epoch):
        if (peer, epoch) not in self._inverses:
            seed = self.world.players[peer].secrets.seed
            key = EpochKey(seed, bytes.fromhex(state.config.id), epoch)
            self._inverses[peer, epoch] = group.invert(key.secret)
        return self._inverses[peer, epoch]

    def _the_signed_result_is_the_result(self, machine):
        peer = machine.peer
        result = machine.result
        signed = signed_result_of(peer.log, peer.head)
        if not (result.ranking and self.world.start.protocol > 2):
            assert signed is None, "a game with no outcome has a signed result"
            return
        assert signed, "a peer did not sign"
        check_signed_result(signed)
        outcome = signed.outcome
        assert signers(signed) >= peer.config.peers - peer.state.dropped, "a peer did not sign"
        assert (outcome.ranking, outcome.departed) == (result.ranking, result.departed)
        assert result.it in (outcome.loser, None), "the title is not the signed loser's"

    def _no_lie_is_accepted(self, before, step):
        """The referee, shown the whole hand, allows what the log allowed."""
        if not isinstance(step, steps.Answer | steps.MakeMove | steps.JumpIn):
            return
        config = before.config
        seat = before.due.seat
        position = before.game.position.copy()
        secret = slots_in(position.seats[seat].hand)
        position.show_faces({HIDDEN[s]: config.faces[self.card_in(before, s)] for s in secret})
        if isinstance(step, steps.Answer):
            holds = not called_cards(position.must).isdisjoint(position.seats[seat].hand)
            assert step.holds == holds, "a lie was accepted"
            return
        try:
            if isinstance(step, steps.JumpIn):
                config.referee.jump_in(position, seat, step.move.cards)
            else:
                config.referee.check(position, step.move)
        except IllegalMove as error:
            raise AssertionError(f"a lie was accepted: {error}") from None

    def _each_card_is_in_one_place(self, state):
        deck = state.game.deck
        position = state.game.position
        cards = [self.card_in(state, slot) for slot in deck.slots] + list(deck.opened.values())
        assert None not in cards, "a slot holds no card"
        assert len(set(cards)) == len(cards), "a card is in two places"
        placed = [card for place in position.places() for card in place]
        faces = Counter(card for card in placed if card not in SLOT_OF)
        opened = Counter(map(state.game.face, deck.opened))
        assert faces <= opened if position.departed else faces == opened, "a card came from nowhere"
        if position.turn is not None:
            assert sorted(slots_in(placed)) == sorted([*deck.slots, *deck.lost]), "a slot is astray"

    def _hidden_cards_are_under_every_lock(self, state):
        game = state.game
        if game.position.turn is None:
            return
        unseen = game.position.stock + [card for s in game.position.seats for card in s.face_down]
        flipping = game.flipping.slot if game.flipping else None
        for slot in slots_in(unseen):
            if slot in game.deck.slots and slot != flipping:
                assert len(game.deck.slots[slot].locks) == len(game.deck.remaining), "a lock is off"
        if not (game.deck.routes or game.deck.lost):
            for peer, seat in zip(state.config.peer_of, game.position.seats, strict=True):
                slots = tuple(slots_in(seat.hand))
                assert game.deck.held_by(peer, slots) == slots, "a hand is under the wrong lock"

    def _sees_only_its_own_cards(self, machine, state):
        game = state.game
        me = machine.peer.me
        arrived = [arrival.slot for arrival in game.deck.arrivals if arrival.peer == me]
        hands = {slot for seat in game.position.seats for slot in slots_in(seat.hand)}
        assert hands.issuperset(arrived), "a peer looked at a card that is in no hand"
        if state is machine.peer.state:
            for slot in arrived:
                face = state.config.faces[self.card_in(state, slot)]
                assert machine.peer.writer.seen[slot] == face, "a peer sees the wrong card"


def _dropped_by(machine):
    return machine.last_peer.state.dropped


def _agreed(result):
    """Peers may have caught one cheat in different acts."""
    return msgspec.structs.replace(result, findings=())
