"""The locked deck as everybody sees it: which locks are on each slot, and whose step is next.

The deck is told where slots are going (`send`). It works out every lock and unlock from that, so
no peer ever asks another to unlock a point. The first deal is a re-deal with every slot lost.
"""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec

from shithead_lan.deal import group
from shithead_lan.deal.cards import card_index, card_point
from shithead_lan.deal.denial_proof import Denial, Held, verify_denial
from shithead_lan.deal.group import BadProof, Point
from shithead_lan.deal.keys import EpochKey
from shithead_lan.deal.lock_proof import verify_lock
from shithead_lan.deal.shuffle_proof import verify_shuffle
from shithead_lan.deal.transcript import Context

EVERYBODY = -1  # as a destination: the slot is turned face up


class Proven(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A new point for each slot of a step, and one lock proof for each key that was used."""

    points: tuple[str, ...]
    proofs: tuple[str, ...]


class Slot(NamedTuple):
    point: Point
    locks: Mapping[int, bytes]  # for each peer with a lock on it, the epoch of that lock


class DeckStep(NamedTuple):
    kind: Literal["shuffle", "strike", "lock", "unlock"]
    peer: int
    slots: tuple[int, ...]


class Redeal(NamedTuple):
    """A shuffle under way. `copies` are the kept cards, gathering the same locks as `cards`."""

    cards: tuple[Point, ...]
    copies: Mapping[int, Point]
    to_shuffle: tuple[int, ...]


class Arrival(NamedTuple):
    """A slot reached a peer, which alone can now open it."""

    slot: int
    peer: int
    point: Point
    epoch: bytes


class Claim(NamedTuple):
    """That none of these secret slots holds any of these physical cards."""

    slots: tuple[int, ...]
    cards: tuple[int, ...]


class Deck:
    """The slots, their locks and their destinations. Each `take_` method checks one peer's step."""

    def __init__(self, size: int, peers: int, epoch: bytes) -> None:
        self.size = size
        self.remaining = tuple(range(peers))
        self.slots: dict[int, Slot] = {}
        self.lost = tuple(range(size))
        self.opened: dict[int, int] = {}  # slot to card
        self.routes: dict[int, tuple[int, ...]] = {}
        self.keys: dict[tuple[int, bytes], Point] = {}
        self.epoch = epoch
        self.dealt_epoch: bytes | None = None
        self.redeal: Redeal | None = None
        self.shuffles: tuple[tuple[Point, ...], ...] = ()
        # What happened since this deck was copied.
        self.arrivals: list[Arrival] = []
        self.newly_opened: list[int] = []

    def copy(self) -> "Deck":
        deck = copy.copy(self)
        deck.slots = dict(self.slots)
        deck.opened = dict(self.opened)
        deck.routes = dict(self.routes)
        deck.keys = dict(self.keys)
        deck.arrivals = []
        deck.newly_opened = []
        return deck

    def send(self, slots: Iterable[int], to: int) -> None:
        """Route slots to a peer, or to EVERYBODY, after any journey that they are already on."""
        for slot in slots:
            self.routes[slot] = (*self.routes.get(slot, ()), to)
            self._arrive(slot)

    def recall(self, slot: int) -> None:
        self.routes.pop(slot, None)

    def set_aside(self, slots: Iterable[int]) -> None:
        """Take slots out of the game unseen."""
        aside = set(slots)
        for slot in aside:
            self.slots.pop(slot, None)
            self.recall(slot)
        self.lost = tuple(slot for slot in self.lost if slot not in aside)
        if not self.lost:
            self.redeal = None

    def drop(self, peers: frozenset[int], epoch: bytes) -> None:
        """Go on without some peers. Every slot under one of their locks must be dealt again."""
        self.remaining = tuple(peer for peer in self.remaining if peer not in peers)
        self.epoch = epoch
        self.redeal = None
        lost = {slot for slot, held in self.slots.items() if not peers.isdisjoint(held.locks)}
        self.slots = {slot: held for slot, held in self.slots.items() if slot not in lost}
        self.lost = tuple(sorted(lost.union(self.lost)))
        routes = self.routes
        self.routes = {}
        for slot, route in routes.items():
            for to in route:
                if to not in peers:
                    self.send([slot], to)

    def next_step(self, unlock_order: Sequence[int]) -> DeckStep | None:
        moving = [
            (slot, self.routes[slot][0]) for slot in sorted(self.routes) if slot in self.slots
        ]
        unlocked = [
            (s, to) for s, to in moving if to != EVERYBODY and to not in self.slots[s].locks
        ]
        if unlocked:
            peer = min(to for _, to in unlocked)
            return DeckStep("lock", peer, tuple(slot for slot, to in unlocked if to == peer))
        for peer in unlock_order if moving else ():
            slots = tuple(s for s, to in moving if to != peer and peer in self.slots[s].locks)
            if slots:
                return DeckStep("unlock", peer, slots)
        if not self.lost:
            return None
        redeal = self.shuffle_so_far()
        if redeal.to_shuffle:
            return DeckStep("shuffle", redeal.to_shuffle[0], ())
        peer = min(self._holder(slot) for slot in redeal.copies)
        return DeckStep("strike", peer, tuple(s for s in redeal.copies if self._holder(s) == peer))

    @property
    def to_shuffle(self) -> tuple[int, ...]:
        """The peers that have yet to shuffle in this epoch, while slots are lost."""
        return self.redeal.to_shuffle if self.redeal else self.remaining

    def shuffle_so_far(self) -> Redeal:
        """Before the first shuffle, every slot that is left is a hand card with only one lock."""
        if self.redeal:
            return self.redeal
        seen = set(self.opened.values())
        return Redeal(
            cards=tuple(card_point(card) for card in range(self.size) if card not in seen),
            copies={slot: self.slots[slot].point for slot in sorted(self.slots)},
            to_shuffle=self.remaining,
        )

    def held_by(self, peer: int, slots: Iterable[int]) -> tuple[int, ...]:
        """Those of the slots whose one lock is this peer's."""
        return tuple(s for s in slots if s in self.slots and set(self.slots[s].locks) == {peer})

    def epochs_of(self, peer: int, slots: Sequence[int]) -> dict[bytes, list[int]]:
        """Places in `slots`, grouped by the key that locks them, in order of first appearance."""
        epochs: dict[bytes, list[int]] = {}
        for place, slot in enumerate(slots):
            epochs.setdefault(self.slots[slot].locks[peer], []).append(place)
        return epochs

    def points_by_epoch(self, peer: int, slots: Sequence[int]) -> dict[bytes, list[Point]]:
        return {
            epoch: [self.slots[slots[place]].point for place in places]
            for epoch, places in self.epochs_of(peer, slots).items()
        }

    def check_denial(self, context: Context, peer: int, claim: Claim, denial: Denial) -> None:
        epochs = self.points_by_epoch(peer, claim.slots)
        held = [Held(self.keys[peer, epoch], points) for epoch, points in epochs.items()]
        verify_denial(context, [card_point(card) for card in claim.cards], held, denial)

    def take_shuffle(
        self, context: Context, peer: int, key: str, cards: Sequence[str], proof: str, kept: Proven
    ) -> None:
        before = self.shuffle_so_far()
        public = group.decode_point(key)
        after = tuple(group.claimed_points(cards))
        verify_shuffle(context, public, before.cards, after, proof)
        copies = _check_locking(context, public, list(before.copies.values()), kept)
        self.keys[peer, self.epoch] = public
        self.shuffles += (after,)
        self._go_on(
            Redeal(after, dict(zip(before.copies, copies, strict=True)), before.to_shuffle[1:])
        )

    def take_strike(
        self, context: Context, peer: int, slots: Sequence[int], proven: Proven
    ) -> None:
        """Without its holder's old lock, a kept card's copy is one point of the new deck."""
        redeal = self.shuffle_so_far()
        locked = [redeal.copies[slot] for slot in slots]
        struck = set(self._check_unlocking(context, peer, slots, locked, proven))
        cards = tuple(point for point in redeal.cards if point not in struck)
        copies = {slot: point for slot, point in redeal.copies.items() if slot not in slots}
        self._go_on(Redeal(cards, copies, ()))

    def take_lock(self, context: Context, peer: int, slots: Sequence[int], proven: Proven) -> None:
        epoch = self.dealt_epoch
        assert epoch is not None
        bare = [self.slots[slot].point for slot in slots]
        locked = _check_locking(context, self.keys[peer, epoch], bare, proven)
        for slot, point in zip(slots, locked, strict=True):
            self.slots[slot] = Slot(point, {**self.slots[slot].locks, peer: epoch})

    def take_unlock(
        self, context: Context, peer: int, slots: Sequence[int], proven: Proven
    ) -> None:
        locked = [self.slots[slot].point for slot in slots]
        bare = self._check_unlocking(context, peer, slots, locked, proven)
        for slot, point in zip(slots, bare, strict=True):
            locks = {p: epoch for p, epoch in self.slots[slot].locks.items() if p != peer}
            if locks:
                self.slots[slot] = Slot(point, locks)
                self._arrive(slot)
            else:
                self._open(slot, point)

    def check_revealed(self, peer: int, key: EpochKey) -> None:
        """Check a seed's key against that peer's shuffle in a deck that was dealt only once."""
        before = self.shuffles[peer - 1] if peer else [card_point(i) for i in range(self.size)]
        permuted = [before[place] for place in key.permutation(self.size)]
        if tuple(group.multiply_each(key.secret, permuted)) != self.shuffles[peer]:
            raise BadProof("the shuffle was not the one that the seed gives")

    def _holder(self, slot: int) -> int:
        (peer,) = self.slots[slot].locks
        return peer

    def _go_on(self, redeal: Redeal) -> None:
        self.redeal = redeal
        if redeal.to_shuffle or redeal.copies:
            return
        # Cards beyond the lost slots are the leavers' share, and are set aside.
        locks = dict.fromkeys(self.remaining, self.epoch)
        lost = self.lost
        self.lost = ()
        self.redeal = None
        self.dealt_epoch = self.epoch
        for slot, point in zip(lost, redeal.cards[: len(lost)], strict=True):
            self.slots[slot] = Slot(point, locks)
            self._arrive(slot)

    def _arrive(self, slot: int) -> None:
        while (route := self.routes.get(slot)) and self.held_by(route[0], [slot]):
            point, locks = self.slots[slot]
            self.arrivals.append(Arrival(slot, route[0], point, locks[route[0]]))
            self.routes[slot] = route[1:]
            if not route[1:]:
                self.recall(slot)

    def _open(self, slot: int, point: Point) -> None:
        card = card_index(point)
        assert card is not None, "proven unlocks of a proven shuffle end in a card"
        self.set_aside([slot])
        self.opened[slot] = card
        self.newly_opened.append(slot)

    def _check_unlocking(
        self,
        context: Context,
        peer: int,
        slots: Sequence[int],
        locked: Sequence[Point],
        proven: Proven,
    ) -> list[Point]:
        epochs = self.epochs_of(peer, slots)
        bare = _points_of(proven, len(slots), len(epochs))
        for (epoch, places), proof in zip(epochs.items(), proven.proofs, strict=True):
            pairs = [bare[i] for i in places], [locked[i] for i in places]
            verify_lock(context, self.keys[peer, epoch], *pairs, proof)
        return bare


def _check_locking(
    context: Context, public: Point, bare: Sequence[Point], proven: Proven
) -> list[Point]:
    locked = _points_of(proven, len(bare), 1 if bare else 0)
    for proof in proven.proofs:
        verify_lock(context, public, bare, locked, proof)
    return locked


def _points_of(proven: Proven, points: int, proofs: int) -> list[Point]:
    if (len(proven.points), len(proven.proofs)) != (points, proofs):
        raise BadProof("a list of points or proofs has the wrong length")
    return group.claimed_points(proven.points)
