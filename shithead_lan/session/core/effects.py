"""What the controller asks of whoever drives it. They must act on these in order."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from shithead_lan.errors import Failure
from shithead_lan.session.model.snapshot import SessionEvent, Snapshot
from shithead_lan.table.effects import HangUp, HostChanged, Later, Send, Suspected


class KeyIsTaken(Failure):
    """Another computer at the table plays under this one's key."""


class Show(NamedTuple):
    snapshot: Snapshot


class Stop(NamedTuple):
    """The session is over. This is the last effect."""

    failure: Failure | None


Effect: TypeAlias = Send | HangUp | Later[Any] | Suspected | HostChanged | Show | Stop
Emit: TypeAlias = Callable[[Effect], None]
Tell: TypeAlias = Callable[[SessionEvent], None]
