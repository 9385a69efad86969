"""The state after one entry of the log: who writes next, and the checks on what they write.

A state never changes. It holds no secret and does not know which peer is reading it.
"""

import copy
from typing import Literal, NamedTuple, Self, TypeAlias

from shithead_lan.deal import group
from shithead_lan.deal.denial_proof import FalseDenial
from shithead_lan.deal.group import BadProof
from shithead_lan.deal.keys import EpochKey, commitment, draws
from shithead_lan.deal.transcript import Context
from shithead_lan.game.dealer import Dealer, Throw, dealer_for
from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.referee.card_sets import is_open_to_jumps
from shithead_lan.table.log.hidden_game import HiddenGame
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.messages import Drop, Entry, Knock, Signed
from shithead_lan.text import tidy

Kind: TypeAlias = Literal[
    "commit",
    "shuffle",
    "strike",
    "lock",
    "unlock",
    "answer",
    "move",
    "yield",
    "jump",
    "end_race",
    "give_up",
    "show",
    "reveal",
    "confirm",
]

# For some kinds that fall due, the others that may be written in their place.
_IN_PLACE_OF: dict[Kind, tuple[Kind, ...]] = {"move": ("yield", "give_up"), "end_race": ("yield",)}


class Cheating(Exception):
    """A signed entry fails its checks. The message says what its author did."""


class NextEntry(NamedTuple):
    """The next entry. `seat` is set for an answer, a move or a jump, and for giving up.

    A yield is never due in the log, but may take the place of a move or of the end of a race. Its
    `seat` is the jumper's, and `knock` is the signature of that seat's knock.
    """

    kind: Kind
    peer: int
    slots: tuple[int, ...] = ()
    seat: int | None = None
    knock: str = ""


class SignedOutcome(Signed, frozen=True, tag="outcome"):
    """A peer's word on how a game ended. Only its signature is sent, in a `show`."""

    outcome: steps.Outcome


class LogState:
    """The game, and how far each peer has got. `due` is None once the log is finished."""

    def __init__(self, game: HiddenGame) -> None:
        self.game = game
        self.config = game.config
        self.head = game.config.id
        self.commits: dict[int, steps.Commit] = {}
        self.tosses: dict[int, bytes] = {}
        self.throws: dict[int, Throw] = {}  # by seat
        self.dealer: Dealer | None = None
        self.latest_move = self.head  # the hash of the latest entry that changed the position
        self.yielded_to: frozenset[int] = frozenset()  # seats, since then
        self.jumper: int | None = None  # the seat that owes a jump
        self.given_up: frozenset[int] = frozenset()  # seats
        self.shown: frozenset[int] = frozenset()
        self.signatures: dict[int, str] = {}  # of the outcome
        self.revealed: dict[int, EpochKey] = {}
        self.confirmed: frozenset[int] = frozenset()  # since the latest drop
        self.dropped: frozenset[int] = frozenset()
        self.rests_on: tuple[str, ...] = ()  # the `freezes` of the latest drop
        self.cheats: frozenset[int] = frozenset()
        self.cheats_in_play: frozenset[int] = frozenset()  # named before the last move
        self.goodbyes: frozenset[int] = frozenset()
        self.void = False
        # Who does not stand behind the result, and which of them had said goodbye or cheated.
        self.absent: frozenset[int] = frozenset()
        self.excused: frozenset[int] = frozenset()
        self.due = self._next_due()

    @property
    def is_over(self) -> bool:
        """Whether the last move has been made. The log goes on for a few entries more."""
        return self.game.position.turn is None

    @property
    def is_closing(self) -> bool:
        """Whether at most the last round is left. From here on, no drop changes the title."""
        return self.due is None or self.due.kind in ("reveal", "confirm")

    @property
    def is_committed(self) -> bool:
        """Without everybody's commitment there is no game: anybody can name anybody in a start."""
        return len(self.commits) == len(self.config.peers)

    @property
    def has_majority(self) -> bool:
        """Whether most of the table stands behind this log's result.

        If the table split, each part finished its own game. At most one of them has a majority,
        unless some peer signed to both.
        """
        peers = self.config.peers
        return 2 * len(peers - self.absent) > len(peers - self.excused)

    @property
    def first_cheat(self) -> int | None:
        """The seat that takes the title for cheating before the last move, if there is one."""
        if self.cheats_in_play and self.is_committed:
            return self.config.seats_of(self.cheats_in_play)[0]
        return None

    @property
    def outcome(self) -> steps.Outcome | None:
        """What a `show` signs. The last move fixes it, and no later entry or drop changes it."""
        position = self.game.position
        if not (position.ranking and position.ending):
            return None
        return steps.Outcome(
            game=self.config.id,
            ranking=tuple(position.ranking),
            ending=position.ending,
            departed=tuple(position.departed),
            loser=position.ranking[-1] if self.first_cheat is None else self.first_cheat,
        )

    def would_forfeit(self, peer: int) -> bool:
        """Whether a goodbye from this peer would now be a forfeit.

        Never in a void game: with everybody's forfeits, its cheat could sign any outcome alone.
        """
        is_undecided = self.due is not None and not self.void
        return self.is_committed and is_undecided and peer not in self.shown

    def may_give_up(self, seat: int) -> bool:
        """Whether a seat may give up when its move is next due."""
        is_under_way = self.dealer is not None and not self.void and not self.is_over
        return is_under_way and self.game.position.is_in(seat)

    def may_yield_to(self, seat: int) -> bool:
        """Whether a knock from this seat stands, now or once the cards in motion have arrived."""
        position = self.game.position
        if self.void or self.game.is_unsettled or seat in self.yielded_to:
            return False
        if seat not in position.in_from(0):
            return False
        if position.phase == "race":
            return self.game.deck_step() is None  # Everybody must have all their cards first.
        return seat != position.turn and is_open_to_jumps(self.config.referee.book, position)

    def context(self, peer: int) -> Context:
        return Context(*map(bytes.fromhex, (self.config.id, self.head, self.config.keys[peer])))

    def after(self, entry: Entry, head: str) -> Self:
        """The state after a correctly signed entry whose hash is `head`. Raises Cheating."""
        due = self.due
        kind = entry.step.__struct_config__.tag
        is_its_turn = due is not None and entry.author == self.config.keys[due.peer]
        if not (due and is_its_turn and kind in (due.kind, *_IN_PLACE_OF.get(due.kind, ()))):
            raise Cheating(f"wrote an entry ({kind}) out of turn")
        state = self._successor(head)
        try:
            state._take(self.context(due.peer), due, entry.step)
        except FalseDenial:
            raise Cheating("claimed to have no card to play while holding one") from None
        except BadProof as error:
            raise Cheating(f"sent a bad {kind}: {error}") from None
        except IllegalMove as error:
            raise Cheating(f"made an illegal move: {tidy(str(error), 120)}") from None
        state.game.turn_up()
        state.due = state._next_due()
        return state

    def after_drop(self, drop: Drop) -> Self:
        state = self._successor(codec.digest(drop))
        state.dropped = frozenset(drop.gone)
        state.void = drop.void
        state.rests_on = drop.freezes
        state.cheats = self.cheats.union(drop.cheats)
        state.goodbyes = self.goodbyes.union(drop.goodbyes)
        state.confirmed = frozenset()
        if not self.is_closing:
            # To show is to sign that the game is over, so leaving after that takes nothing back.
            state.absent = state.dropped - self.shown
            state.excused = state.absent & (state.goodbyes | state.cheats)
            state.cheats_in_play = self.cheats_in_play if self.is_over else state.cheats
        state._moved()
        if not drop.void:
            state.game.drop(state.dropped - self.dropped, bytes.fromhex(state.head))
        state.due = state._next_due()
        return state

    def _successor(self, head: str) -> Self:
        state = copy.copy(self)
        state.head = head
        state.game = self.game.copy()
        return state

    def _moved(self) -> None:
        self.latest_move = self.head
        self.yielded_to = frozenset()
        self.jumper = None

    def _next_due(self) -> NextEntry | None:
        if self.void:
            return self._next_after_a_fork()
        game = self.game
        turn = game.position.turn
        uncommitted = [peer for peer in game.deck.remaining if peer not in self.commits]
        if uncommitted and turn is not None:
            return NextEntry("commit", uncommitted[0])
        step = game.deck_step()
        if step:
            return NextEntry(*step)
        if self.jumper is not None:
            return NextEntry("jump", self.config.peer_of[self.jumper], seat=self.jumper)
        if turn is not None and game.position.phase == "race":
            return NextEntry("end_race", self.config.peer_of[turn])
        if turn is not None:
            kind: Kind = "answer" if game.is_calling else "move"
            return NextEntry(kind, self.config.peer_of[turn], seat=turn)
        unshown = [peer for peer in game.deck.remaining if peer not in self.shown]
        if unshown:
            return NextEntry("show", unshown[0], game.secrets_held(unshown[0]))
        # A dropped peer may be playing on elsewhere, with cards that the seeds would open.
        if self.dropped:
            return self._next_to_confirm()
        if len(self.revealed) < len(self.config.peers):
            return NextEntry("reveal", len(self.revealed))
        return None

    def _next_after_a_fork(self) -> NextEntry | None:
        """An outcome is still signed, or a loser could keep it uncounted by signing twice."""
        unshown = self.config.peers - self.dropped - self.shown
        if unshown and self.outcome:
            return NextEntry("show", min(unshown))
        return self._next_to_confirm()

    def _next_to_confirm(self) -> NextEntry | None:
        """A log ends in a round of entries that can each be written in only one way.

        So two peers that both finish, and have not dropped each other, have the same last entry.
        """
        waiting = self.config.peers - self.dropped - self.confirmed
        return NextEntry("confirm", min(waiting)) if waiting else None

    def _take(self, context: Context, due: NextEntry, step: steps.Step) -> None:
        deck = self.game.deck
        match step:
            case steps.Commit():
                group.decode_point(step.key)
                for committed in (step.seed, step.toss):
                    group.split_elements(committed, 1)
                self.commits = self.commits | {due.peer: step}
            case steps.Shuffle():
                self._take_shuffle(context, due.peer, step)
            case steps.Strike():
                deck.take_strike(context, due.peer, due.slots, step.cards)
            case steps.Lock():
                deck.take_lock(context, due.peer, due.slots, step.cards)
            case steps.Unlock():
                deck.take_unlock(context, due.peer, due.slots, step.cards)
            case steps.Yield():
                self._take_yield(step)
            case steps.EndRace():
                self.game.end_race()
                self._moved()
            case steps.Show():
                deck.take_unlock(context, due.peer, due.slots, step.cards)
                self._take_signature(due.peer, step.outcome)
                self.shown |= {due.peer}
            case steps.Reveal():
                seed = _opened(context, "seed", step.seed, self.commits[due.peer].seed)
                key = EpochKey(seed, context.game, deck.epoch)
                deck.check_revealed(due.peer, key)
                self.revealed = self.revealed | {due.peer: key}
            case steps.Confirm():
                self.confirmed |= {due.peer}
            case _:
                assert due.seat is not None
                self._take_for_seat(context, due.seat, step)

    def _take_for_seat(self, context: Context, seat: int, step: steps.SeatStep) -> None:
        match step:
            case steps.Answer():
                self.game.answer(context, seat, step)
            case steps.MakeMove():
                self.game.move(context, seat, step)
                self._moved()
            case steps.JumpIn():
                self.game.jump_in(context, seat, step)
                self.jumper = None
                if step.move.cards:
                    self._moved()
            case steps.GiveUp():
                self.game.give_up(seat)
                self.given_up |= {seat}
                self._moved()

    def _take_yield(self, step: steps.Yield) -> None:
        if not self.may_yield_to(step.seat):
            raise IllegalMove("it yields to a seat that cannot jump in now")
        key = self.config.keys[self.config.peer_of[step.seat]]
        knock = Knock(self.config.id, self.latest_move, step.seat, author=key, sig=step.knock)
        _check_signature(knock, "that seat did not knock")
        self.jumper = step.seat
        self.yielded_to |= {step.seat}

    def _take_signature(self, peer: int, signature: str | None) -> None:
        if self.outcome:
            signature = signature or ""
            signed = SignedOutcome(self.outcome, author=self.config.keys[peer], sig=signature)
            _check_signature(signed, "it does not sign the outcome")
            self.signatures = self.signatures | {peer: signature}

    def _take_shuffle(self, context: Context, peer: int, step: steps.Shuffle) -> None:
        deck = self.game.deck
        commit = self.commits[peer]
        if not self.dropped and step.key != commit.key:
            raise BadProof("its key is not the one that was committed to")
        if (step.throw is not None) != (peer in self.config.throwers):
            raise BadProof("it has a throw that nobody asked for, or lacks one")
        toss = _opened(context, "toss", step.toss, commit.toss, step.throw)
        self.tosses = self.tosses | {peer: toss}
        if step.throw:
            self.throws = self.throws | {self.config.throwers[peer]: step.throw}
        deck.take_shuffle(context, peer, step.key, step.cards, step.proof, step.kept)
        if self.dealer is None and not deck.lost:
            self.dealer = self._choose_dealer()
            self.game.seat_dealer(self.dealer.seat)

    def _choose_dealer(self) -> Dealer:
        config = self.config
        tosses = [self.tosses[peer] for peer in self.game.deck.remaining]
        titles = {seat: config.seats[seat].it_since for seat in self.game.position.in_from(0)}
        below = draws(bytes.fromhex(config.id), *tosses)
        return dealer_for(config.rules, config.start.number, titles, below, self.throws)


def _check_signature(message: Signed, otherwise: str) -> None:
    """A bad signature inside a signed entry is its author's fault, and is not mere junk."""
    try:
        codec.check_signature(message)
    except codec.InvalidMessage:
        raise BadProof(otherwise) from None


def commitment_to(context: Context, label: str, secret: bytes, throw: Throw | None = None) -> str:
    """A throw is committed together with the toss, whose randomness hides it."""
    return commitment(label, context.game, context.prover, secret + (throw or "").encode()).hex()


def _opened(
    context: Context, label: str, value: str, committed: str, throw: Throw | None = None
) -> bytes:
    (secret,) = group.split_elements(value, 1)
    if commitment_to(context, label, secret, throw) != committed:
        raise BadProof(f"its {label} is not the one that was committed to")
    return secret
