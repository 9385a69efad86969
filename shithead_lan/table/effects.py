"""What a table asks of the world, and tells it. Whoever drives one must act on these in order.

They give reasons, never sentences: the session puts them into words.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from shithead_lan.game.events import Event
from shithead_lan.table.log.node import Node

_Result = TypeVar("_Result")

HostChange: TypeAlias = Literal["left", "silent", "voted_out", "merged"]
Closing: TypeAlias = Literal[
    "done", "deserted", "game_lost", "host_left", "host_lost", "no_seat", "no_room", "removed"
]


class Send(NamedTuple):
    """A line for one link or, with no `to`, for every link `but` one."""

    line: bytes
    to: str | None = None
    but: str | None = None
    asks: bool = False  # a burst of lines will come back


class Save(NamedTuple):
    """A line for the journal. With `sync`, nothing more may be sent until it is on the disk."""

    line: bytes
    sync: bool


class HangUp(NamedTuple):
    link: str
    why: str
    misbehaved: bool = False


@dataclass(frozen=True, eq=False)
class Later(Generic[_Result]):
    """Slow work. Run `job`, and then call `then` with its result and the time.

    A job that is not a coroutine function runs in another thread, so it must change nothing. If it
    raises Failure, that is its result. `then` is an input, so poll for effects after it.
    """

    job: Callable[[], _Result] | Callable[[], Awaitable[_Result]]
    then: Callable[[_Result, float], object]


class Advanced(NamedTuple):
    """The log moved on to a node, and these events can now be told."""

    node: Node
    events: list[Event]


class Suspected(NamedTuple):
    key: str
    why: Literal["silent", "owing", "vetoing"]
    seconds: float


class ChatReceived(NamedTuple):
    name: str
    text: str
    is_watching: bool


class HostChanged(NamedTuple):
    before: str
    after: str
    why: HostChange


class StartFailed(NamedTuple):
    """Too few are ready or, with a `misfit`, the rules cannot deal to so many."""

    misfit: str | None


class SeatRefused(NamedTuple):
    """This peer now offers more seats than fit, and must offer fewer or leave."""

    why: Closing


class KeyInUse(NamedTuple):
    """Another computer at the table has this peer's key, and was there first."""


class TableClosed(NamedTuple):
    why: Closing


Effect: TypeAlias = (
    Send
    | Save
    | HangUp
    | Later[Any]
    | Advanced
    | Suspected
    | ChatReceived
    | HostChanged
    | StartFailed
    | SeatRefused
    | KeyInUse
    | TableClosed
)
Emit: TypeAlias = Callable[[Effect], None]
