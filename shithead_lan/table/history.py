"""The lines of one game in the order in which they were accepted, for whoever is behind.

Fed to another peer in that order, each line finds what it depends on already there.
"""

from shithead_lan.table.log import Log, Node
from shithead_lan.table.messages import Want

ENTRIES_AN_ANSWER = 200
_TIPS_A_WANT = 24


class History:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._lines: list[tuple[str, bytes]] = []

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, name: str, line: bytes) -> None:
        self._lines.append((name, line))

    def want(self, head: Node) -> Want:
        """Names the newest nodes and, in case those are unknown, ever older ones."""
        newest = list(self._log.nodes)[-_TIPS_A_WANT:]
        older = [node.hash for i, node in enumerate(head.lineage()) if i & (i - 1) == 0]
        return Want(
            self._log.terms.id, tuple(dict.fromkeys([*newest, *older, self._log.root.hash]))
        )

    def answer(self, want: Want) -> list[bytes]:
        nodes = self._log.nodes
        theirs: set[str] = set()
        for name in want.have:
            node = nodes.get(name)
            while node and node.hash not in theirs:
                theirs.add(node.hash)
                node = node.parent
        lines, entries = [], 0
        for name, line in self._lines:
            if name not in theirs:
                lines.append(line)
                entries += name in nodes
                if entries == ENTRIES_AN_ANSWER:
                    break
        return lines
