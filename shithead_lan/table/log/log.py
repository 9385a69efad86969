"""Everything signed that a peer holds about one game, checked.

An honest game is a chain. It is held as a tree, because an entry can race the decision to drop its
author and a cheat can sign twice; which branch to stand on is the business of `Follower`.

Until a peer is proven a cheat it can add one entry for each place and one freeze for each size of
set. After that its messages are rationed by where they come from, not refused: some may be needed
to follow the logs of those whom it fooled, and it must not be able to use up their share.
"""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from shithead_lan.table.log import drops
from shithead_lan.table.log.config import GameConfig
from shithead_lan.table.log.hidden_game import HiddenGame
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.state import Cheating, LogState
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Entry, Evidence, Freeze, Goodbye, Start

_RATION = 32
_VERDICTS_KEPT = 8


class UnknownParent(Exception):
    """An entry's parent is not held."""


class CheatProof(NamedTuple):
    """Anybody who holds `node` and `messages` can see what `finding` says."""

    finding: str
    node: Node
    messages: tuple[Entry | Freeze, ...]


class Verdict(NamedTuple):
    """The state after the entry whose hash is `name`, or what its author did wrong."""

    name: str
    outcome: LogState | Cheating


def judge(parent: LogState, entry: Entry) -> Verdict:
    """Check an entry's step. This is the slow part of `Log.add`, and it changes nothing."""
    name = codec.digest(entry)
    try:
        return Verdict(name, parent.after(entry, name))
    except Cheating as cheating:
        return Verdict(name, cheating)


class Log:
    """The tree of checked entries, the proof against cheats, and the drops that freezes give."""

    def __init__(self, start: Start) -> None:
        self.root = Node(start, self._first_state(start))
        self.config = self.root.state.config
        # Drops that name the reader are not its game, and it does not follow them.
        self.reader: int | None = None
        self.nodes = {self.root.hash: self.root}
        self.proofs: dict[int, CheatProof] = {}
        self.goodbyes: dict[int, Goodbye] = {}
        # Where the log goes once a set of peers is gone: a drop, or an end that made one needless.
        self.agreed: dict[frozenset[int], Node] = {}
        # For each `rests_on`, the first freeze that had it, which lets others compute that drop.
        self.named_by: dict[tuple[str, ...], Freeze] = {}
        self._verdicts: deque[Verdict] = deque(maxlen=_VERDICTS_KEPT)
        self._judged: set[str] = set()
        self._children: dict[str, Node] = {}
        self._freezes: dict[frozenset[int], dict[int, list[Freeze]]] = {}
        self._counted: dict[Freeze, Node] = {}
        self._by_hash: dict[str, drops.Frozen] = {}  # the freezes that count
        self._computed: set[tuple[str, ...]] = set()
        self._uncounted: list[Freeze] = []
        self._rations: Counter[tuple[str | None, int]] = Counter()

    def __contains__(self, name: str) -> bool:
        return name in self._judged

    def add(self, message: Evidence, source: str | None = None) -> bool:
        """Whether the message was new and worth keeping. Raises InvalidMessage or UnknownParent.

        What has no `source` comes from this machine's own disk, and is not rationed.
        """
        name = codec.digest(message)
        if name in self._judged:
            return False
        author = self._author_of(message)
        is_rationed = source is not None and author in self.proofs
        if self._is_over_ration(source, author):
            return False
        if isinstance(message, Goodbye):
            if self.goodbyes.setdefault(author, message) is not message:
                return False
            is_kept = True
        elif isinstance(message, Freeze):
            is_kept = self._add_freeze(author, message)
        else:
            parent = self.nodes.get(message.parent)
            if parent is None or self._is_unnamed(parent):
                raise UnknownParent
            if parent.state.due is None:
                return False
            is_kept = self._add_entry(author, message, name, parent)
            if self.child(parent) is self.nodes.get(name, self.root):
                is_rationed = False  # The first entry for a place is always taken.
        self._judged.add(name)
        if is_rationed:
            self._rations[source, author] += 1
        self._count_freezes()
        return is_kept

    def checking(self, entry: Entry) -> Callable[[], Verdict] | None:
        """A job for another thread, or None if `add` has no slow work to do for this entry.

        Give its result to `keep`, and then add the entry. Raises InvalidMessage.
        """
        name = codec.digest(entry)
        parent = self.nodes.get(entry.parent)
        if name in self._judged or self._verdict_on(name) or not parent or not parent.state.due:
            return None
        self._author_of(entry)  # Nobody's forgery is worth the work.
        return partial(judge, parent.state, entry)

    def keep(self, verdict: Verdict) -> None:
        self._verdicts.append(verdict)

    def check(self, entry: Entry) -> None:
        """Raises Cheating if this peer's own entry would prove it a cheat. Adds nothing."""
        verdict = self._verdict_on(codec.digest(entry))
        if verdict is None:
            verdict = judge(self.nodes[entry.parent].state, entry)
        self.keep(verdict)
        if isinstance(verdict.outcome, Cheating):
            raise verdict.outcome

    def child(self, node: Node) -> Node | None:
        """The first valid entry that followed a node."""
        return self._children.get(node.hash)

    def frozen_for(self, gone: frozenset[int]) -> set[int]:
        """The peers whose freeze for exactly this set counts."""
        signed = self._freezes.get(gone, {})
        return {peer for peer in signed if not self._counted.keys().isdisjoint(signed[peer])}

    def frozen_heads(self) -> list[Node]:
        """The heads of the freezes that count, but for those of proven cheats."""
        cheats = {self.config.keys[peer] for peer in self.proofs}
        return [head for freeze, head in self._counted.items() if freeze.author not in cheats]

    def compute_drop(self, names: tuple[str, ...]) -> None:
        """Hold the drop that these freezes give, if they count and are one from each who remains.

        Another peer may stand on other freezes than this one does, if somebody signed two.
        """
        if not names or names in self._computed or not all(map(self._by_hash.get, names)):
            return
        choice = [self._by_hash[name] for name in names]
        gone = choice[0][0].gone
        needed = [(self.config.keys[peer], gone) for peer in sorted(self.config.peers - {*gone})]
        if self.reader not in gone and [(f.author, f.gone) for f, _ in choice] == needed:
            self._computed.add(names)
            self._hold(frozenset(gone), drops.node_after(choice))

    def is_vouched_for(self, goodbye: Goodbye, head: Node) -> bool:
        """A goodbye said on another branch, or after this one was cut short, is not part of it."""
        return goodbye.head in self.nodes and head.descends_from(self.nodes[goodbye.head])

    def findings(self, state: LogState) -> dict[int, str]:
        """What each peer that is named as a cheat in this state did."""
        return {peer: self.proofs[peer].finding for peer in state.cheats}

    def read_as_spectator(self) -> None:
        self.reader = None
        for gone in sorted(self._freezes, key=len):
            self._compute_drops(gone)
        self._count_freezes()

    def _first_state(self, start: Start) -> LogState:
        return LogState(HiddenGame(GameConfig(start)))

    def _is_unnamed(self, node: Node) -> bool:
        """Whether a node follows a drop that the reader passed by, and that no freeze rests on.

        The others may never hold that drop, so they could not follow a proof that lay beyond it.
        """
        state = node.state
        if not state.rests_on or state.rests_on in self.named_by:
            return False
        return any(self.reader in by and gone > state.dropped for gone, by in self._freezes.items())

    def _is_over_ration(self, source: str | None, author: int) -> bool:
        return source is not None and self._rations[source, author] >= _RATION

    def _verdict_on(self, name: str) -> Verdict | None:
        return next((verdict for verdict in self._verdicts if verdict.name == name), None)

    def _author_of(self, message: Evidence) -> int:
        author = self.config.number_of(message.author)
        if message.game != self.config.id:
            raise InvalidMessage("it belongs to another game")
        self.config.check_signature(message)
        return author

    def _add_entry(self, author: int, entry: Entry, name: str, parent: Node) -> bool:
        _, state = self._verdict_on(name) or judge(parent.state, entry)
        if isinstance(state, Cheating):
            proof = CheatProof(str(state), parent, (entry,))
            return self.proofs.setdefault(author, proof) is proof
        self._add_node(author, Node(entry, state, parent, parent.depth + 1))
        return True

    def _add_node(self, author: int, node: Node) -> None:
        assert node.parent
        self.nodes[node.hash] = node
        first = self._children.setdefault(node.parent.hash, node)
        if first is not node:
            twins = tuple(n.message for n in (first, node) if isinstance(n.message, Entry))
            finding = "signed two entries for one place in the log"
            self.proofs.setdefault(author, CheatProof(finding, node.parent, twins))

    def _add_freeze(self, author: int, freeze: Freeze) -> bool:
        gone = frozenset(freeze.gone)
        named = {*freeze.cheats, *map(self._author_of, freeze.goodbyes)}
        if freeze.gone != tuple(sorted(gone - {author})) or not named <= gone <= self.config.peers:
            raise InvalidMessage("a freeze names the wrong peers")
        for other, signed in self._freezes.items():
            if author in signed and not (other < gone or gone < other):
                proof = CheatProof(
                    "signed two freezes that conflict", self.root, (signed[author][0], freeze)
                )
                self.proofs.setdefault(author, proof)
        self._freezes.setdefault(gone, {}).setdefault(author, []).append(freeze)
        self._uncounted.append(freeze)
        if freeze.rests_on:
            self.named_by.setdefault(freeze.rests_on, freeze)
        return True

    def _count_freezes(self) -> None:
        # One drop can make more freezes count, since it may be their head.
        while True:
            for waiting in self._uncounted:
                self.compute_drop(waiting.rests_on)
            freeze = next(filter(self._counts, self._uncounted), None)
            if freeze is None:
                return
            self._uncounted.remove(freeze)
            head = self.nodes[freeze.head]
            self._counted[freeze] = head
            self._by_hash[codec.digest(freeze)] = (freeze, head)
            self._compute_drops(frozenset(freeze.gone))

    def _counts(self, freeze: Freeze) -> bool:
        head = self.nodes.get(freeze.head)
        return (
            head is not None
            and head.state.dropped < frozenset(freeze.gone)
            and head.state.rests_on == freeze.rests_on
            and all(peer in self.proofs for peer in freeze.cheats)
            and all(self.is_vouched_for(goodbye, head) for goodbye in freeze.goodbyes)
        )

    def _compute_drops(self, gone: frozenset[int]) -> None:
        if self.reader in gone:
            return
        signed = self._freezes[gone]
        by_peer = [
            [(f, self._counted[f]) for f in signed.get(peer, ()) if f in self._counted]
            for peer in sorted(self.config.peers - gone)
        ]
        if all(by_peer):
            self._agree(gone, by_peer)

    def _agree(self, gone: frozenset[int], by_peer: Sequence[Sequence[drops.Frozen]]) -> None:
        """All who remain have frozen. The first freeze of each decides where the log goes."""
        if gone not in self.agreed:
            self.compute_drop(tuple(codec.digest(signed[0][0]) for signed in by_peer))

    def _hold(self, gone: frozenset[int], node: Node) -> None:
        self.agreed.setdefault(gone, self.nodes.setdefault(node.hash, node))
