"""Scripted peers that say what is not so: of their secret cards, or of a knock."""

from msgspec.structs import replace

from shithead_lan.deal.deck import Claim
from shithead_lan.game.cards import RANK_OF
from shithead_lan.game.moves import Chance, Jump, PickUp
from shithead_lan.table.log.hidden_game import slots_in
from shithead_lan.table.wire import steps
from tests.simulation.cheats import NOTHING, Cheat, tampering
from tests.simulation.machine import Machine


class Lies(Cheat):
    """Denies a secret card that it holds: to the opening call, by picking up, or by a chance."""

    kinds = ("answer", "move")

    def write(self, due):
        step = self._lie(due) if self.is_time and not self.has_cheated else None
        if step is None:
            return Machine.write(self, due)
        self.has_cheated = True
        self.publish(self.entry(step))
        # Version 1 takes the lie, and the liar plays on.
        if self.peer.config.start.protocol == 1:
            self.peer.receive("", self.entry(step), self.world.now)

    def denial(self, state, claim):
        """A true proof of what it does hold, which gives it away."""
        deck = self.peer.writer._private_deck
        return deck.deny(state.context(self.number), state.game.deck, claim)

    def _lie(self, due):
        state = self.peer.state
        game = state.game
        position = game.position
        if due.kind not in self.kinds or position.phase != "play":
            return None
        if due.kind == "answer":
            step = steps.Answer(False)
            denied = game.denied_by_answer(False)
        elif position.pile:
            rules = state.config.rules
            move = Chance() if rules.chance and rules.chance_only_when_stuck else PickUp()
            step = steps.MakeMove(move, (), NOTHING)
            denied = game.denied_by_move(move)
        else:
            return None
        seat = position.seats[due.seat]
        secret = [self.peer.writer.seen[slot] for slot in slots_in(seat.hand)]
        if denied.isdisjoint(secret) or not denied.isdisjoint(seat.hand):
            return None
        claim = game.claim(due.seat, denied)
        return replace(step, denial=claim and self.denial(state, claim))


class LiesInPlay(Lies):
    kinds = ("move",)


class LiesWithoutProof(Lies):
    def denial(self, state, claim):
        return None


class DeniesOtherCards(Lies):
    """Proves that it lacks some cards, but not those that it must deny."""

    def denial(self, state, claim):
        held = {self.world.invariants.card_in(state, slot) for slot in claim.slots}
        others = [card for card in range(state.game.deck.size) if card not in held]
        return super().denial(state, Claim(claim.slots, tuple(others[: len(claim.cards)])))


class HidesTheCard(Lies):
    """Gives a true proof for its innocent cards, with one of them in place of each guilty one."""

    def denial(self, state, claim):
        card_in = self.world.invariants.card_in
        innocent = [slot for slot in claim.slots if card_in(state, slot) not in claim.cards]
        slots = [slot if slot in innocent or not innocent else innocent[0] for slot in claim.slots]
        return super().denial(state, Claim(tuple(slots), claim.cards))


def _claim_the_called_card(step, cheat):
    is_for_one_card = cheat.peer.state.game.opened_by_answer(True)
    return steps.Answer(True) if is_for_one_card and not step.holds else None


def _yield_unasked(step, cheat):
    state = cheat.peer.state
    seat = next(filter(state.may_yield_to, range(len(state.config.seats))), None)
    return None if seat is None else steps.Yield(seat, "ab" * 64)


def _any_secret_card(cheat, seat, is_wrong):
    """A jump that really opens a card of the hand which it may not lay."""
    writer = cheat.peer.writer
    state = cheat.peer.state
    hand = state.game.position.seats[seat].hand
    for slot in slots_in(hand):
        if writer.seen[slot] not in hand and is_wrong(slot, writer.seen[slot]):
            opened = writer._private_deck.unlock(
                state.context(cheat.number), state.game.deck, [slot]
            )
            return Jump((writer.seen[slot],)), (slot,), opened
    return None


def _jump_with_another_rank(step, cheat):
    state = cheat.peer.state
    position = state.game.position
    ranks = {position.must, *map(RANK_OF.get, position.counted_pile())}
    ranks.update(map(RANK_OF.get, state.config.referee.book.any_rank))
    jump = _any_secret_card(cheat, state.jumper, lambda _, card: RANK_OF[card] not in ranks)
    return jump and steps.JumpIn(*jump)


def _throw_in_an_old_card(step, cheat):
    position = cheat.peer.state.game.position
    if position.phase != "throw_in":
        return None
    rank = RANK_OF[position.pile[-1]]
    drawn = slots_in(position.drawn)
    jump = _any_secret_card(
        cheat, position.turn, lambda slot, card: slot not in drawn and RANK_OF[card] == rank
    )
    return jump and steps.MakeMove(*jump)


ClaimsTheCalledCard = tampering("answer", _claim_the_called_card)
YieldsUnasked = tampering("move", _yield_unasked)
ThrowsInAnOldCard = tampering("move", _throw_in_an_old_card)


class JumpsWithoutFour(tampering("jump", _jump_with_another_rank)):
    bluffs = 1.0


ALL = [
    Lies,
    LiesInPlay,
    LiesWithoutProof,
    DeniesOtherCards,
    HidesTheCard,
    ClaimsTheCalledCard,
    YieldsUnasked,
    ThrowsInAnOldCard,
    JumpsWithoutFour,
]
