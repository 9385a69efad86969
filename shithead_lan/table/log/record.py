"""A game's record: the chain that led to its last entry, as lines, and the check of one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.table.log.evidence import Gathered, gather
from shithead_lan.table.log.log import Log, UnknownParent
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.versions import VERSIONS, open_log
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Count, Drop, Entry, Evidence, Start

_OUT_OF_PLACE = "it does not follow the line before, so lines are changed, missing or out of order"


class Header(msgspec.Struct, frozen=True, tag="record"):
    """A record has the version of its game's peer protocol."""

    version: Count


class DropLine(msgspec.Struct, frozen=True, tag="dropped", forbid_unknown_fields=True):
    """A drop, with the freezes that it is computed from and all that those rest on."""

    drop: Drop
    evidence: tuple[Evidence | Drop, ...]


RecordLine: TypeAlias = Header | Start | Entry | DropLine
_lines: msgspec.json.Decoder[RecordLine] = msgspec.json.Decoder(RecordLine)


class BadRecord(Failure):
    def __init__(self, line: int, why: str) -> None:
        super().__init__(f"line {line}: {why}")
        self.line = line
        self.why = why


class Checked(NamedTuple):
    log: Log
    head: Node


def record_lines(log: Log, head: Node) -> Iterator[bytes]:
    yield codec.encode(Header(log.config.start.protocol))
    written: Gathered = {}
    for node in [log.root, *head.since(log.root)]:
        if isinstance(node.message, Drop):
            before = len(written)
            gather(log, node, written)
            evidence = tuple(_evidence_in(list(written)[before:], node))
            yield codec.encode(DropLine(node.message, evidence))
        else:
            written[node] = None
            if isinstance(node.message, Entry):
                written[node.message] = None
            yield codec.encode(node.message)


def _evidence_in(gathered: list[Evidence | Node], drop: Node) -> Iterator[Evidence | Drop]:
    """A drop off the main chain is listed too, or a reader would not know to compute it."""
    for item in gathered:
        if not isinstance(item, Node):
            yield item
        elif item is not drop and isinstance(item.message, Drop) and item.message.freezes:
            yield item.message


def check_record(lines: Iterable[bytes], *, finished: bool = True) -> Checked:
    """Check every signature, proof and move from nothing. Raises BadRecord."""
    checked: Checked | None = None
    number = 0
    version = 0
    for number, line in enumerate(lines, 1):
        try:
            if number == 1:
                version = _version_in(line)
                continue
            message = codec.decode_exactly(line, _lines)
            if checked:
                checked = Checked(checked.log, _follow(*checked, message))
            elif isinstance(message, Start):
                if message.protocol != version:
                    raise InvalidMessage(f"it does not start a version {version} game")
                log = open_log(message)
                checked = Checked(log, log.root)
            else:
                raise InvalidMessage("the entry that starts the game should be here")
        except InvalidMessage as junk:
            raise BadRecord(number, str(junk)) from None
    if checked is None or (finished and checked.head.state.due is not None):
        raise BadRecord(number + 1, "the record stops here, before the game is over")
    return checked


def _version_in(line: bytes) -> int:
    try:
        version = msgspec.json.decode(line, type=Header).version
    except (msgspec.MsgspecError, ValueError, RecursionError):
        raise InvalidMessage("this is not how a record of a game begins") from None
    if version not in VERSIONS:
        raise InvalidMessage(f"this is a version {version} record; upgrade shithead-lan to read it")
    codec.decode_exactly(line, _lines)
    return version


def _follow(log: Log, head: Node, message: RecordLine) -> Node:
    if head.state.due is None:
        raise InvalidMessage("the game was already over")
    if isinstance(message, DropLine):
        return _follow_drop(log, head, message)
    if not isinstance(message, Entry):
        raise InvalidMessage("an entry should be here")
    if message.parent != head.hash:
        raise InvalidMessage(_OUT_OF_PLACE)
    log.add(message)
    node = log.nodes.get(codec.digest(message))
    if node is None:
        author = log.config.number_of(message.author)
        raise InvalidMessage(f"{log.config.name_of(author)} {log.proofs[author].finding}")
    return node


def _follow_drop(log: Log, head: Node, line: DropLine) -> Node:
    if line.drop.parent != head.hash:
        raise InvalidMessage(_OUT_OF_PLACE)
    try:
        for message in line.evidence:
            if not isinstance(message, Drop):
                log.add(message)
            elif not _node_of(log, message):
                raise InvalidMessage("the evidence has a drop that no freezes give")
    except UnknownParent:
        raise InvalidMessage("the evidence for the drop has a gap") from None
    node = _node_of(log, line.drop)
    if node is None:
        raise InvalidMessage("the peers that stayed did not all agree to this drop")
    return node


def _node_of(log: Log, drop: Drop) -> Node | None:
    log.compute_drop(drop.freezes)
    return log.nodes.get(codec.digest(drop))
