"""One peer's secrets in one game: the cards that it may see, and the steps that it writes."""

import secrets

import msgspec

from shithead_lan.deal.keys import commitment
from shithead_lan.deal.locksmith import Locksmith
from shithead_lan.game.cards import RANK_OF, SLOT_OF, Card
from shithead_lan.game.moves import Move
from shithead_lan.table import steps
from shithead_lan.table.ledger import Due, Ledger
from shithead_lan.table.play import secret_cards_in, slots_in
from shithead_lan.table.terms import Terms

_SECRET_BYTES = 32


class Secrets(msgspec.Struct, frozen=True):
    """`seed` makes the locks and permutations; `toss` is a share of rock-paper-scissors."""

    seed: bytes
    toss: bytes

    @classmethod
    def fresh(cls) -> "Secrets":
        return cls(secrets.token_bytes(_SECRET_BYTES), secrets.token_bytes(_SECRET_BYTES))

    def __repr__(self) -> str:
        return "Secrets(...)"


class Author:
    def __init__(self, terms: Terms, me: int, held: Secrets) -> None:
        self._terms, self._me, self._secrets = terms, me, held
        self._locksmith = Locksmith(held.seed, bytes.fromhex(terms.id), me)
        self.seen: dict[int, Card] = {}  # by slot

    def look(self, ledger: Ledger) -> None:
        """Open in private the cards that an entry brought to this peer."""
        for arrival in ledger.game.deck.arrivals:
            if arrival.peer == self._me:
                self.seen[arrival.slot] = self._terms.faces[self._locksmith.look(arrival)]

    def hand(self, ledger: Ledger, seat: int) -> list[Card]:
        """One of this peer's hands, without any cards that are still on their way."""
        cards = ledger.game.position.seats[seat].hand
        here = ledger.game.deck.held_by(self._me, slots_in(cards))
        hand = [card for card in cards if card not in SLOT_OF] + [self.seen[slot] for slot in here]
        return sorted(hand, key=self._terms.referee.book.order)

    def step(self, ledger: Ledger, due: Due) -> steps.Step:
        """The step that is due, for anything but a move."""
        context, deck, locksmith = ledger.context(self._me), ledger.game.deck, self._locksmith
        seed, toss = self._secrets.seed, self._secrets.toss
        match due.kind:
            case "commit":
                return steps.Commit(
                    key=locksmith.key(context.game).public.hex(),
                    seed=commitment("seed", context.game, context.prover, seed).hex(),
                    toss=commitment("toss", context.game, context.prover, toss).hex(),
                )
            case "shuffle":
                key = locksmith.key(deck.epoch).public.hex()
                return steps.Shuffle(key, *locksmith.shuffle(context, deck), toss.hex())
            case "strike":
                return steps.Strike(locksmith.strike(context, deck, due.slots))
            case "lock":
                return steps.Lock(locksmith.lock(context, deck, due.slots))
            case "unlock":
                return steps.Unlock(locksmith.unlock(context, deck, due.slots))
            case "answer":
                assert due.seat is not None
                ranks = [RANK_OF[card] for card in self.hand(ledger, due.seat)]
                return steps.Answer(ledger.game.position.must in ranks)
            case "show":
                return steps.Show(locksmith.unlock(context, deck, due.slots))
        assert due.kind == "reveal"
        return steps.Reveal(seed.hex())

    def move(self, ledger: Ledger, seat: int, move: Move) -> steps.MakeMove:
        """Raises IllegalMove. The whole hand is checked, so an honest peer makes no false claim."""
        position = ledger.game.position
        mine = position.copy()
        mine.seats[seat].hand = self.hand(ledger, seat)
        self._terms.referee.check(mine, move)
        needed = secret_cards_in(position, seat, move)
        slots = []
        for slot in slots_in(position.seats[seat].hand):
            if needed[self.seen[slot]] > 0:
                needed[self.seen[slot]] -= 1
                slots.append(slot)
        opened = self._locksmith.unlock(ledger.context(self._me), ledger.game.deck, slots)
        return steps.MakeMove(move, tuple(slots), opened)
