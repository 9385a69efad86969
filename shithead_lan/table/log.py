"""Everything signed that a peer holds about one game, checked.

An honest game is a chain. It is held as a tree, because an entry can race the decision to drop its
author and a cheat can sign twice; which branch to stand on is the business of `Peer`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

from shithead_lan.table import wire
from shithead_lan.table.ledger import Cheating, Ledger
from shithead_lan.table.messages import Drop, Entry, Evidence, Freeze, Goodbye, Start
from shithead_lan.table.terms import Terms
from shithead_lan.table.wire import Junk

# A proven cheat's messages may still be needed, to follow the logs of those whom it fooled.
_MESSAGES_FROM_A_CHEAT = 1000
_FREEZES_A_PEER = 32
_COMBINATIONS_OF_FREEZES = 64


class Orphan(Exception):
    """An entry's parent is not held."""


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    message: Start | Entry | Drop
    ledger: Ledger
    parent: "Node | None" = None
    depth: int = 0
    freezes: tuple[Freeze, ...] = ()

    @property
    def hash(self) -> str:
        return self.ledger.head

    def lineage(self) -> Iterator["Node"]:
        """This node, its parent, and so on to the first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def fork_with(self, other: "Node") -> "Node":
        """The last node that both descend from."""
        first, second = self, other
        while first is not second:
            if first.depth < second.depth:
                first, second = second, first
            assert first.parent
            first = first.parent
        return first

    def since(self, other: "Node") -> list["Node"]:
        """The nodes that lead here and not to `other`, oldest first."""
        return list(islice(self.lineage(), self.depth - self.fork_with(other).depth))[::-1]


class Proof(NamedTuple):
    """Anybody who holds `node` and `messages` can see what `finding` says."""

    finding: str
    node: Node
    messages: tuple[Entry | Freeze, ...]


class Log:
    def __init__(self, start: Start) -> None:
        # Drops that name the reader are not its game, and it does not follow them.
        self.reader: int | None = None
        self.terms = Terms(start)
        self.root = Node(start, Ledger(self.terms))
        self.nodes = {self.root.hash: self.root}
        self.proofs: dict[int, Proof] = {}
        self.goodbyes: dict[int, Goodbye] = {}
        # Where the log goes once a set of peers is gone: a drop, or an end that made one needless.
        self.agreed: dict[frozenset[int], Node] = {}
        self._held: set[str] = set()
        self._first_entries: dict[tuple[str, int], Entry] = {}
        self._children: dict[str, Node] = {}
        self._freezes: dict[frozenset[int], dict[int, list[Freeze]]] = {}
        self._combined: set[tuple[Freeze, ...]] = set()
        self._from_cheats = dict.fromkeys(self.terms.peers, 0)

    def __contains__(self, name: str) -> bool:
        return name in self._held

    def add(self, message: Evidence) -> bool:
        """Whether the message was new and worth keeping. Raises Junk or Orphan."""
        name = wire.digest(message)
        if name in self._held:
            return False
        author = self.terms.number_of(message.author)
        if message.game != self.terms.id:
            raise Junk("it belongs to another game")
        wire.check_signature(message)
        if self._from_cheats[author] >= _MESSAGES_FROM_A_CHEAT:
            return False
        if isinstance(message, Entry):
            is_kept = self._add_entry(author, message, name)
        elif isinstance(message, Freeze):
            is_kept = self._add_freeze(author, message)
        else:
            is_kept = self.goodbyes.setdefault(author, message) is message
        if not is_kept:
            return False
        self._held.add(name)
        self._from_cheats[author] += author in self.proofs
        self.compute_drops()
        return True

    def child(self, node: Node) -> Node | None:
        """The first valid entry that followed a node."""
        return self._children.get(node.hash)

    def frozen_for(self, gone: frozenset[int]) -> set[int]:
        """The peers whose freeze for exactly this set counts."""
        by_author = self._freezes.get(gone, {})
        return {peer for peer, freezes in by_author.items() if any(map(self._counts, freezes))}

    def _add_entry(self, author: int, entry: Entry, name: str) -> bool:
        parent = self.nodes.get(entry.parent)
        if parent is None:
            raise Orphan
        if parent.ledger.due is None:
            return False
        try:
            node = Node(entry, parent.ledger.after(entry, name), parent, parent.depth + 1)
        except Cheating as cheating:
            is_news = author not in self.proofs
            self.proofs.setdefault(author, Proof(str(cheating), parent, (entry,)))
            return is_news
        self.nodes[name] = node
        self._children.setdefault(parent.hash, node)
        first = self._first_entries.setdefault((parent.hash, author), entry)
        if first is not entry:
            finding = "signed two entries for one place in the log"
            self.proofs.setdefault(author, Proof(finding, parent, (first, entry)))
        # A lie that comes out after the last move is named in the result, with nobody to drop.
        if node.ledger.game.position.turn is not None:
            for liar, finding in node.ledger.game.liars.items():
                self.proofs.setdefault(liar, Proof(finding, node, ()))
        return True

    def _add_freeze(self, author: int, freeze: Freeze) -> bool:
        gone = frozenset(freeze.gone)
        if not gone <= self.terms.peers - {author} or not gone >= {
            *freeze.cheats,
            *freeze.goodbyes,
        }:
            raise Junk("a freeze names the wrong peers")
        if sum(len(held.get(author, ())) for held in self._freezes.values()) >= _FREEZES_A_PEER:
            return False
        freezes = self._freezes.setdefault(gone, {}).setdefault(author, [])
        freezes.append(freeze)
        if len(freezes) > 1:
            finding = "signed two freezes for one drop"
            self.proofs.setdefault(author, Proof(finding, self.root, tuple(freezes[:2])))
        return True

    def _counts(self, freeze: Freeze) -> bool:
        head = self.nodes.get(freeze.head)
        return (
            head is not None
            and head.ledger.dropped < frozenset(freeze.gone)
            and all(peer in self.proofs for peer in freeze.cheats)
            and all(peer in self.goodbyes for peer in freeze.goodbyes)
        )

    def compute_drops(self) -> None:
        # Smaller sets first: a freeze's head may be the drop of an earlier set.
        for gone in sorted((gone for gone in self._freezes if self.reader not in gone), key=len):
            stayers = sorted(self.terms.peers - gone)
            counted = [filter(self._counts, self._freezes[gone].get(peer, ())) for peer in stayers]
            for freezes in islice(product(*counted), _COMBINATIONS_OF_FREEZES):
                if freezes not in self._combined:
                    self._combined.add(freezes)
                    self.agreed.setdefault(gone, self._drop_after(gone, freezes))

    def _drop_after(self, gone: frozenset[int], freezes: tuple[Freeze, ...]) -> Node:
        heads = [self.nodes[freeze.head] for freeze in freezes]
        # Every stayer signed each earlier drop, so a head that lacks one is behind it, or a lie.
        most_dropped = max(len(head.ledger.dropped) for head in heads)
        heads = [head for head in heads if len(head.ledger.dropped) == most_dropped]
        longest = max(heads, key=lambda head: head.depth)
        forks = [fork for head in heads if (fork := longest.fork_with(head)) is not head]
        if not forks and longest.ledger.due is None:
            return longest
        parent = min(forks, key=lambda fork: fork.depth, default=longest)
        drop = Drop(parent.hash, tuple(sorted(gone)), void=bool(forks))
        ledger = parent.ledger.after_drop(drop, freezes)
        return self.nodes.setdefault(
            ledger.head, Node(drop, ledger, parent, parent.depth + 1, freezes)
        )
