"""The secret side of the deck: one peer's keys, used only on points from its own copy."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from shithead_lan.deal import group
from shithead_lan.deal.cards import card_index, card_point
from shithead_lan.deal.deck import Arrival, Claim, Deck, Proven
from shithead_lan.deal.denial_proof import Denial, prove_denial
from shithead_lan.deal.group import BadProof, Point
from shithead_lan.deal.keys import EpochKey
from shithead_lan.deal.lock_proof import prove_lock
from shithead_lan.deal.shuffle_proof import Prepared, finish_shuffle, verify_shuffle
from shithead_lan.deal.transcript import Context


class Shuffled(NamedTuple):
    """A shuffle and its proof, with all that they were made from."""

    context: Context
    epoch: bytes
    before: tuple[Point, ...]
    cards: list[Point]
    proof: str


# Work towards a shuffle. It is used if it fits, and must be given to one call only.
Ahead: TypeAlias = Prepared | Shuffled | None


class PrivateDeck:
    """Makes one peer's steps on a `Deck`, with their proofs. No call changes a later one."""

    def __init__(self, seed: bytes, game: bytes, peer: int) -> None:
        self._seed = seed
        self._game = game
        self._peer = peer
        self._keys: dict[bytes, EpochKey] = {}

    def key(self, epoch: bytes) -> EpochKey:
        if epoch not in self._keys:
            self._keys[epoch] = EpochKey(self._seed, self._game, epoch)
        return self._keys[epoch]

    def prepare(self, deck: Deck) -> Prepared:
        """The part of this epoch's shuffle that needs no cards."""
        return Prepared(self.key(deck.epoch), deck.size - len(deck.opened))

    def shuffle_early(
        self, context: Context, deck: Deck, unchecked: Sequence[str], ahead: Ahead
    ) -> Shuffled | None:
        """Shuffle cards whose own proof is still being checked, and check the result.

        Nothing comes of it unless `shuffle` is then asked for just these cards, in this context.
        """
        if len(unchecked) != deck.size - len(deck.opened):
            return None
        try:
            done = self._shuffled(context, deck, tuple(group.claimed_points(unchecked)), ahead)
            verify_shuffle(
                context, self.key(deck.epoch).public, done.before, done.cards, done.proof
            )
        except BadProof:
            return None
        return done

    def shuffle(
        self, context: Context, deck: Deck, ahead: Ahead = None
    ) -> tuple[tuple[str, ...], str, Proven]:
        """The shuffled cards, their proof, and the kept cards' copies under the same new lock."""
        before = deck.shuffle_so_far()
        done = self._shuffled(context, deck, before.cards, ahead)
        kept = _locked(context, self.key(deck.epoch), list(before.copies.values()))
        return _hex(done.cards), done.proof, kept

    def strike(self, context: Context, deck: Deck, slots: Sequence[int]) -> Proven:
        copies = deck.shuffle_so_far().copies
        return self._unlocked(context, deck, slots, [copies[slot] for slot in slots])

    def lock(self, context: Context, deck: Deck, slots: Sequence[int]) -> Proven:
        assert deck.dealt_epoch is not None
        return _locked(context, self.key(deck.dealt_epoch), [deck.slots[s].point for s in slots])

    def unlock(self, context: Context, deck: Deck, slots: Sequence[int]) -> Proven:
        return self._unlocked(context, deck, slots, [deck.slots[slot].point for slot in slots])

    def deny(self, context: Context, deck: Deck, claim: Claim) -> Denial:
        epochs = deck.points_by_epoch(self._peer, claim.slots)
        held = [(self.key(epoch), points) for epoch, points in epochs.items()]
        return prove_denial(context, [card_point(card) for card in claim.cards], held)

    def look(self, arrival: Arrival) -> int:
        """Take the last lock off in private."""
        inverse = group.invert(self.key(arrival.epoch).secret)
        card = card_index(group.multiply(inverse, arrival.point))
        assert card is not None, "proven unlocks of a proven shuffle end in a card"
        return card

    def _shuffled(
        self, context: Context, deck: Deck, before: tuple[Point, ...], ahead: Ahead
    ) -> Shuffled:
        source = (context, deck.epoch, before)
        key = self.key(deck.epoch)
        if isinstance(ahead, Shuffled) and ahead[:3] == source:
            return ahead
        if not (isinstance(ahead, Prepared) and ahead.is_for(key, len(before))):
            ahead = Prepared(key, len(before))
        return Shuffled(*source, *finish_shuffle(context, ahead, before))

    def _unlocked(
        self, context: Context, deck: Deck, slots: Sequence[int], locked: Sequence[Point]
    ) -> Proven:
        bare = list(locked)
        proofs = []
        for epoch, places in deck.epochs_of(self._peer, slots).items():
            key = self.key(epoch)
            before = [locked[place] for place in places]
            after = group.multiply_each(group.invert(key.secret), before)
            proofs.append(prove_lock(context, key, after, before))
            for place, point in zip(places, after, strict=True):
                bare[place] = point
        return Proven(_hex(bare), tuple(proofs))


def _locked(context: Context, key: EpochKey, bare: Sequence[Point]) -> Proven:
    if not bare:
        return Proven((), ())
    locked = group.multiply_each(key.secret, bare)
    return Proven(_hex(locked), (prove_lock(context, key, bare, locked),))


def _hex(points: Sequence[Point]) -> tuple[str, ...]:
    return tuple(point.hex() for point in points)
