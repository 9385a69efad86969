"""One peer's secrets in one game: the cards that it may see, and the steps that it writes."""

import secrets
from collections import Counter
from collections.abc import Callable
from functools import partial

import msgspec

from shithead_lan.deal.deck import Proven
from shithead_lan.deal.denial_proof import Denial
from shithead_lan.deal.keys import draws
from shithead_lan.deal.private_deck import Ahead, PrivateDeck
from shithead_lan.game.cards import HIDDEN, SLOT_OF, Card
from shithead_lan.game.dealer import THROWS, Throw
from shithead_lan.game.moves import IllegalMove, Jump, Move
from shithead_lan.game.position import Position
from shithead_lan.game.referee.jumps import check_jump
from shithead_lan.table.log.config import GameConfig
from shithead_lan.table.log.hidden_game import secret_cards_in, slots_in
from shithead_lan.table.log.state import LogState, NextEntry, SignedOutcome, commitment_to
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.codec import Signer
from shithead_lan.table.wire.messages import Entry

_SECRET_BYTES = 32


class Secrets(msgspec.Struct, frozen=True):
    """`seed` makes the locks and permutations; `toss` is a share of the shared randomness."""

    seed: bytes
    toss: bytes

    @classmethod
    def fresh(cls) -> "Secrets":
        return cls(secrets.token_bytes(_SECRET_BYTES), secrets.token_bytes(_SECRET_BYTES))

    def __repr__(self) -> str:
        return "Secrets(...)"


class EntryWriter:
    """Makes this peer's steps from its secrets, and remembers the secret cards it has seen.

    Slow work is handed out as jobs. A job changes nothing, so it may run in another thread.

    Attributes:
        throw: What the commit will throw for the deal. It is random unless a person sets it.
    """

    def __init__(self, config: GameConfig, signer: Signer, held: Secrets) -> None:
        self.me = config.number_of(signer.key)
        self.throw: Throw | None = None
        if self.me in config.throwers:
            self.throw = THROWS[draws(held.toss)(len(THROWS))]
        self._config = config
        self._signer = signer
        self._secrets = held
        self._private_deck = PrivateDeck(held.seed, bytes.fromhex(config.id), self.me)
        self.seen: dict[int, Card] = {}  # by slot
        self._jumps: dict[int, tuple[str, Jump]] = {}  # by seat, with the move to jump in on
        self._ahead: Ahead = None
        self._prepared_for: tuple[bytes, int] | None = None  # the epoch, and the cards opened

    def look(self, state: LogState) -> None:
        """Open in private the cards that an entry brought to this peer."""
        for arrival in state.game.deck.arrivals:
            if arrival.peer == self.me:
                self.seen[arrival.slot] = self._config.faces[self._private_deck.look(arrival)]

    def hand(self, state: LogState, seat: int) -> list[Card]:
        """One of this peer's hands, without any cards that are still on their way."""
        cards = state.game.position.seats[seat].hand
        here = state.game.deck.held_by(self.me, slots_in(cards))
        hand = [card for card in cards if card not in SLOT_OF] + [self.seen[slot] for slot in here]
        return sorted(hand, key=self._config.referee.book.order)

    def jumps(self, state: LogState, seat: int) -> list[Jump]:
        """The ways in which one of this peer's seats can jump in now."""
        if not state.may_yield_to(seat):
            return []
        position = self._as_seen(state, seat)
        self._config.referee.sort(position)
        return self._config.referee.jumps(position, seat)

    def intend(self, state: LogState, seat: int, jump: Jump) -> None:
        """Remember what a seat is to lay if its knock is yielded to. Raises IllegalMove."""
        if not state.may_yield_to(seat):
            raise IllegalMove("you cannot jump in now")
        position = self._as_seen(state, seat)
        check_jump(self._config.referee.book, position, seat, jump.cards)
        self._jumps[seat] = (state.latest_move, jump)

    def preparing(self, state: LogState) -> Callable[[], Ahead] | None:
        """A job to run while waiting, once for each shuffle that this peer will owe."""
        deck = state.game.deck
        due = state.due
        if state.void or not deck.lost or self.me not in deck.to_shuffle or due is None:
            return None
        if due[:2] == ("shuffle", self.me) or self._prepared_for == (deck.epoch, len(deck.opened)):
            return None
        self._prepared_for = (deck.epoch, len(deck.opened))
        return partial(self._private_deck.prepare, deck)

    def shuffling_early(self, state: LogState, entry: Entry) -> Callable[[], Ahead] | None:
        """A job to run beside the check of a signed entry, if this peer shuffles right after it."""
        due = state.due
        deck = state.game.deck
        step = entry.step
        if not (isinstance(step, steps.Shuffle) and due and due.kind == "shuffle"):
            return None
        is_next = (entry.parent, entry.author) == (state.head, self._config.keys[due.peer])
        if not is_next or deck.to_shuffle[1:2] != (self.me,):
            return None
        context = state.context(self.me)._replace(parent=bytes.fromhex(codec.digest(entry)))
        shuffle = self._private_deck.shuffle_early
        return partial(shuffle, context, deck, step.cards, self._take_ahead())

    def keep(self, ahead: Ahead) -> None:
        """Take the result of `preparing` or `shuffling_early`. One that is late does no harm."""
        self._ahead = ahead

    def proving(self, state: LogState, due: NextEntry) -> Callable[[], steps.Step]:
        """A job that makes the step that is due, for anything but a player's choice."""
        return partial(self.step, state, due, self._take_ahead() if due.kind == "shuffle" else None)

    def step(self, state: LogState, due: NextEntry, ahead: Ahead = None) -> steps.Step:
        """The step that is due, for anything but a player's choice."""
        context = state.context(self.me)
        deck = state.game.deck
        match due:
            case NextEntry("commit"):
                return self._commit(state)
            case NextEntry("shuffle"):
                return self._shuffle(state, ahead)
            case NextEntry("strike"):
                return steps.Strike(self._private_deck.strike(context, deck, due.slots))
            case NextEntry("lock"):
                return steps.Lock(self._private_deck.lock(context, deck, due.slots))
            case NextEntry("unlock"):
                return steps.Unlock(self._private_deck.unlock(context, deck, due.slots))
            case NextEntry("answer", seat=int(seat)):
                return self._answer(state, seat)
            case NextEntry("yield", seat=int(seat)):
                return steps.Yield(seat, due.knock)
            case NextEntry("jump", seat=int(seat)):
                return self._jump(state, seat)
            case NextEntry("end_race"):
                return steps.EndRace()
            case NextEntry("give_up"):
                return steps.GiveUp()
            case NextEntry("show"):
                cards = self._private_deck.unlock(context, deck, due.slots)
                return steps.Show(cards, self._outcome_signature(state))
            case NextEntry("confirm"):
                return steps.Confirm()
        assert due.kind == "reveal"
        return steps.Reveal(self._secrets.seed.hex())

    def move(self, state: LogState, seat: int, move: Move) -> steps.MakeMove:
        """Raises IllegalMove. The whole hand is checked, so an honest peer makes no false claim."""
        self._config.referee.check(self._as_seen(state, seat), move)
        opened = self._opened(state, seat, secret_cards_in(state.game.position, seat, move))
        denial = self.denial(state, seat, state.game.denied_by_move(move))
        return steps.MakeMove(move, *opened, denial)

    def denial(self, state: LogState, seat: int, denied: frozenset[Card]) -> Denial | None:
        """The proof that a seat holds none of some cards, if the log asks for one."""
        claim = state.game.claim(seat, denied)
        return claim and self._private_deck.deny(state.context(self.me), state.game.deck, claim)

    def _commit(self, state: LogState) -> steps.Commit:
        context = state.context(self.me)
        return steps.Commit(
            key=self._private_deck.key(context.game).public.hex(),
            seed=commitment_to(context, "seed", self._secrets.seed),
            toss=commitment_to(context, "toss", self._secrets.toss, self.throw),
        )

    def _shuffle(self, state: LogState, ahead: Ahead) -> steps.Shuffle:
        context = state.context(self.me)
        deck = state.game.deck
        toss = self._secrets.toss
        # The throw is read back from the commit, because a restart forgets it.
        committed = state.commits[self.me].toss
        throws = [t for t in THROWS if commitment_to(context, "toss", toss, t) == committed]
        key = self._private_deck.key(deck.epoch).public.hex()
        cards, proof, kept = self._private_deck.shuffle(context, deck, ahead)
        return steps.Shuffle(key, cards, proof, kept, toss.hex(), throws[0] if throws else None)

    def _answer(self, state: LogState, seat: int) -> steps.Answer:
        denied = state.game.denied_by_answer(holds=False)
        if denied.isdisjoint(self.hand(state, seat)):
            return steps.Answer(False, self.denial(state, seat, denied))
        slots, cards = self._opened(state, seat, state.game.opened_by_answer(True))
        return steps.Answer(True, None, slots, cards if slots else None)

    def _jump(self, state: LogState, seat: int) -> steps.JumpIn:
        # After a restart the cards are forgotten, and the turn is handed back.
        move, jump = self._jumps.get(seat, ("", Jump()))
        if move != state.latest_move:
            jump = Jump()
        needed = secret_cards_in(state.game.position, seat, jump)
        return steps.JumpIn(jump, *self._opened(state, seat, needed))

    def _outcome_signature(self, state: LogState) -> str | None:
        if state.outcome is None:
            return None
        return self._signer.sign(SignedOutcome(state.outcome, author=self._signer.key)).sig

    def _as_seen(self, state: LogState, seat: int) -> Position:
        """The position, with faces for those of a seat's secret cards that have arrived."""
        position = state.game.position.copy()
        here = state.game.deck.held_by(self.me, slots_in(position.seats[seat].hand))
        position.show_faces({HIDDEN[slot]: self.seen[slot] for slot in here})
        return position

    def _opened(
        self, state: LogState, seat: int, needed: Counter[Card] | None
    ) -> tuple[tuple[int, ...], Proven]:
        """Slots of a hand that hold the needed cards, or for None all its slots, unlocked."""
        position = state.game.position
        slots = slots_in(position.drawn or position.seats[seat].hand)
        if needed is not None:
            holding = {card: [slot for slot in slots if self.seen[slot] == card] for card in needed}
            slots = [slot for card, count in needed.items() for slot in holding[card][:count]]
        opened = self._private_deck.unlock(state.context(self.me), state.game.deck, slots)
        return tuple(slots), opened

    def _take_ahead(self) -> Ahead:
        """Two proofs from one preparation would give the key away, so it is handed out once."""
        ahead = self._ahead
        self._ahead = None
        return ahead
