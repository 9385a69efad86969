"""One entry of the log, with the state after it and the way back to the first."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from shithead_lan.table.log.state import LogState
from shithead_lan.table.wire.messages import Drop, Entry, Freeze, Start


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    message: Start | Entry | Drop
    state: LogState
    parent: "Node | None" = None
    depth: int = 0
    freezes: tuple[Freeze, ...] = ()

    @property
    def hash(self) -> str:
        return self.state.head

    def lineage(self) -> Iterator["Node"]:
        """This node, its parent, and so on to the first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def fork_with(self, other: "Node") -> "Node":
        """The last node that both descend from."""
        first = self
        second = other
        while first is not second:
            if first.depth < second.depth:
                first, second = second, first
            assert first.parent
            first = first.parent
        return first

    def descends_from(self, other: "Node") -> bool:
        return self.fork_with(other) is other

    def since(self, other: "Node") -> list["Node"]:
        """The nodes that lead here and not to `other`, oldest first."""
        return list(islice(self.lineage(), self.depth - self.fork_with(other).depth))[::-1]
