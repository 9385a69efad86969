"""How a game that was started under version 1 differs from one of version 2.

Such games are verified, replayed and resumed, but never started. Each class overrides only what
version 2 changed. See protocol/peer.md, "Stored games of earlier versions".
"""

from collections.abc import Iterator, Sequence
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from shithead_lan.deal.denial_proof import Denial
from shithead_lan.deal.transcript import Context
from shithead_lan.game.cards import Card
from shithead_lan.game.moves import Jump, Play
from shithead_lan.table.log import drops
from shithead_lan.table.log.config import GameConfig
from shithead_lan.table.log.hidden_game import HiddenGame, slots_in
from shithead_lan.table.log.log import CheatProof
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.state import LogState
from shithead_lan.table.log.version2 import Version2Config, Version2Log, Version2State
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.messages import Entry, Evidence, Freeze, Signed, Start


def is_signed(key: str, signature: str, body: bytes) -> bool:
    """OpenSSL's rule, which also accepts keys and nonces of small order."""
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(
            bytes.fromhex(signature), body
        )
    except InvalidSignature:
        return False
    return True


class Version1Config(Version2Config):
    def check_signature(self, message: Signed) -> None:
        try:
            super().check_signature(message)
        except codec.InvalidMessage:
            if not is_signed(message.author, message.sig, codec.signed_bytes(message)):
                raise


class Version1Game(HiddenGame):
    """A denial has no proof. It is taken on trust, and checked when the cards are opened."""

    def __init__(self, config: GameConfig) -> None:
        super().__init__(config)
        self.liars: dict[int, str] = {}  # for each peer, the first lie that came out
        self._denied: dict[tuple[int, int], frozenset[Card]] = {}  # by slot and peer

    def copy(self) -> Self:
        game = super().copy()
        game.liars = dict(self.liars)
        game._denied = dict(self._denied)
        return game

    def claim(self, seat: int, denied: frozenset[Card]) -> None:
        return None

    def turn_up(self) -> None:
        for (slot, peer), cards in list(self._denied.items()):
            if slot in self.deck.newly_opened and self.face(slot) in cards:
                lie = f"claimed to have no card to play while holding {self.face(slot)}"
                self.liars.setdefault(peer, lie)
            # A slot that is dealt again holds another card.
            if slot not in self.deck.slots:
                del self._denied[slot, peer]
        super().turn_up()

    def _take_denial(
        self, context: Context, seat: int, denied: frozenset[Card], denial: Denial | None
    ) -> None:
        peer = self.config.peer_of[seat]
        if denied:
            for slot in slots_in(self.position.seats[seat].hand):
                self._denied[slot, peer] = denied.union(self._denied.get((slot, peer), ()))


class Version1State(Version2State):
    """Cheating does not earn the title, and a log with a drop ends without confirmations."""

    @property
    def has_majority(self) -> bool:
        peers = self.config.peers
        return 2 * len(peers - self.dropped) > len(peers - self.goodbyes)

    @property
    def first_cheat(self) -> None:
        return None

    def _next_to_confirm(self) -> None:
        return None


class Version1Log(Version2Log):
    """A lie is proven by the entry that opens its card, and a drop does not name its freezes."""

    def findings(self, state: LogState) -> dict[int, str]:
        return super().findings(state) | _liars(state)

    def compute_drop(self, names: tuple[str, ...]) -> None:
        """Every drop that the freezes can give is held already."""

    def _first_state(self, start: Start) -> LogState:
        return Version1State(Version1Game(Version1Config(start)))

    def _is_too_new(self, message: Evidence) -> bool:
        match message:
            case Freeze():
                return bool(message.rests_on)
            case Entry(step=step) if _is_of_version_2(step):
                return True
        return super()._is_too_new(message)

    def _add_node(self, author: int, node: Node) -> None:
        super()._add_node(author, node)
        # A lie that comes out after the last move is named in the result, with nobody to drop.
        if not node.state.is_over:
            for liar, finding in _liars(node.state).items():
                self.proofs.setdefault(liar, CheatProof(finding, node, ()))

    def _agree(self, gone: frozenset[int], by_peer: Sequence[Sequence[drops.Frozen]]) -> None:
        for choice in dict.fromkeys(_choices(by_peer)):
            heads = [head for _, head in drops.after_latest_drop(choice)]
            self._hold(gone, drops.drop_after(drops.last_shared(heads), choice, heads, names=()))


def _liars(state: LogState) -> dict[int, str]:
    assert isinstance(state.game, Version1Game)
    return state.game.liars


def _choices(by_peer: Sequence[Sequence[drops.Frozen]]) -> Iterator[tuple[drops.Frozen, ...]]:
    """The ways to take one freeze from each peer. There are several if somebody signed twice."""
    shortest = [min(signed, key=lambda frozen: frozen[1].depth) for signed in by_peer]
    for place, signed in enumerate(by_peer):
        for frozen in signed:
            yield (*shortest[:place], frozen, *shortest[place + 1 :])


def _is_of_version_2(step: steps.Step) -> bool:
    match step:
        case steps.Answer():
            return step != steps.Answer(step.holds)
        case steps.MakeMove(move=Play() as play) if play != Play(play.cards):
            return True
        case steps.MakeMove():
            return step.denial is not None or isinstance(step.move, Jump)
    return isinstance(step, steps.Yield | steps.JumpIn | steps.Confirm)
