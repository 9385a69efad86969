"""The lines of one game in the order in which they were accepted, for whoever is behind.

Fed to another peer in that order, each line finds what it depends on already there.
"""

from shithead_lan.table.log.evidence import needed_of_cheats
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.wire.messages import Want

ENTRIES_AN_ANSWER = 200
_TIPS_A_WANT = 32


class CatchUp:
    """Asks neighbours for what this peer lacks, at most once an `interval`, and answers."""

    def __init__(self, log: Log, interval: float) -> None:
        self._log = log
        self._interval = interval
        self._asked: dict[str, tuple[float, int]] = {}
        self._lines: list[tuple[str, bytes, bool]] = []
        self._by_cheats: set[str] = set()

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, name: str, line: bytes, *, by_a_cheat: bool = False) -> None:
        # A cheat's entries do not fill an answer, or it could keep the real ones out of every one.
        self._lines.append((name, line, name in self._log.nodes and not by_a_cheat))
        if by_a_cheat:
            self._by_cheats.add(name)

    def want(self, link: str, head: Node, now: float) -> Want | None:
        """Names the newest nodes and, in case those are unknown, ever older ones.

        None if this link was asked a moment ago, unless its answer was a long one.
        """
        self._asked = {k: at for k, at in self._asked.items() if now - at[0] < self._interval}
        if link in self._asked and len(self) <= self._asked[link][1] + ENTRIES_AN_ANSWER / 2:
            return None
        self._asked[link] = (now, len(self))
        newest = list(self._log.nodes)[-_TIPS_A_WANT:]
        older = [node.hash for i, node in enumerate(head.lineage()) if i & (i - 1) == 0]
        have = dict.fromkeys([*newest, *older, self._log.root.hash])
        return Want(self._log.config.id, tuple(have))

    def answer(self, want: Want) -> list[bytes]:
        left_out: set[str] = set()
        for name in want.have:
            node = self._log.nodes.get(name)
            while node and node.hash not in left_out:
                left_out.add(node.hash)
                node = node.parent
        if self._by_cheats:
            left_out |= self._by_cheats - needed_of_cheats(self._log)
        lines = []
        entries = 0
        for name, line, counts in self._lines:
            if name not in left_out:
                lines.append(line)
                if counts:
                    entries += 1
                if entries == ENTRIES_AN_ANSWER:
                    break
        return lines
