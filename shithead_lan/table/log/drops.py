"""Where the log goes once every remaining peer has frozen: all compute the same drop.

Honest peers' heads lie on one chain unless somebody signed twice. A cheat's head can be any node,
so no head may undo what its own freezer signed, a finished log, or the last move.
See protocol/peer.md, "Going on without somebody".
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from shithead_lan.table.log.node import Node
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Drop, Entry, Freeze

Frozen = tuple[Freeze, Node]  # a freeze, and its head


def node_after(choice: Sequence[Frozen]) -> Node:
    """A drop after the longest log or, if that log is finished, its last entry."""
    latest = after_latest_drop(choice)
    heads = [head for _, head in latest]
    heads = [head for freeze, head in latest if not _disowns(freeze.author, head, heads)] or heads
    parent = last_shared(heads)
    if _have_forked(heads):
        ended = [head for head in heads if head.state.is_over or head.state.void]
        parent = max(ended, key=_progress, default=parent)
    # One hash must never stand for two sets of freezes, which would name different cheats.
    names = tuple(codec.digest(freeze) for freeze, _ in choice)
    return drop_after(parent, choice, heads, names)


def after_latest_drop(choice: Sequence[Frozen]) -> list[Frozen]:
    """All who remain signed each earlier drop, so a head that lacks one is behind it, or a lie."""
    most_dropped = max(len(head.state.dropped) for _, head in choice)
    return [(freeze, head) for freeze, head in choice if len(head.state.dropped) == most_dropped]


def last_shared(heads: Sequence[Node]) -> Node:
    """The longest head or, if the heads have forked, the last node before they part."""
    longest = max(heads, key=_depth)
    forks = [longest.fork_with(head) for head in heads if not longest.descends_from(head)]
    return min(forks, key=_depth, default=longest)


def drop_after(
    parent: Node, choice: Sequence[Frozen], heads: Sequence[Node], names: tuple[str, ...]
) -> Node:
    """The drop that follows `parent`, or `parent` itself if the log is finished there."""
    if parent.state.due is None:
        return parent
    config = parent.state.config
    freezes = tuple(freeze for freeze, _ in choice)
    goodbyes = {config.number_of(bye.author) for freeze in freezes for bye in freeze.goodbyes}
    cheats = {peer for freeze in freezes for peer in freeze.cheats}
    cheats.update(map(config.number_of, _signed_twice(last_shared(heads), heads)))
    drop = Drop(
        parent=parent.hash,
        gone=freezes[0].gone,
        cheats=tuple(sorted(cheats)),
        goodbyes=tuple(sorted(goodbyes)),
        void=_have_forked(heads) or parent.state.void or not parent.state.is_committed,
        freezes=names,
    )
    return Node(drop, parent.state.after_drop(drop), parent, parent.depth + 1, freezes)


def _have_forked(heads: Sequence[Node]) -> bool:
    return last_shared(heads) is not max(heads, key=_depth)


def _depth(node: Node) -> int:
    return node.depth


def _progress(head: Node) -> tuple[int, int, bool, int]:
    """Cheats can lengthen a branch of their own, but cannot take a round past an honest peer."""
    state = head.state
    signed_the_end = (state.shown | state.confirmed) - state.dropped
    last_round = len(state.confirmed) + (0 if state.dropped else len(state.revealed))
    return len(signed_the_end), last_round, state.is_over, head.depth


def _disowns(author: str, head: Node, others: Sequence[Node]) -> bool:
    """Whether a head leaves out an entry that its freezer signed on another head's chain.

    Only entries since that chain's last drop count: a drop can take an honest peer off a branch.
    """
    for other in others:
        for node in takewhile(lambda node: not node.freezes, reversed(other.since(head))):
            if isinstance(node.message, Entry) and node.message.author == author:
                return True
    return False


def _signed_twice(fork: Node, heads: Sequence[Node]) -> Iterator[str]:
    """The authors whose messages made the logs part."""
    first: dict[tuple[str, object], Entry | Freeze] = {}
    for node in {node for head in heads for node in head.since(fork)}:
        for signed in [node.message] if isinstance(node.message, Entry) else node.freezes:
            place = signed.parent if isinstance(signed, Entry) else signed.gone
            if first.setdefault((signed.author, place), signed) is not signed:
                yield signed.author
