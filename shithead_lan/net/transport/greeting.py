"""The first line each way, what a table tells those who ask, and who must upgrade."""

import re
from functools import cache
from typing import Annotated, Literal

import msgspec

from shithead_lan import limits
from shithead_lan.table_id import TableId
from shithead_lan.text import tidy

_HOW_TO_UPGRADE = "`git pull` and install again, or get the newer executable"
_VERSION = re.compile(r"[0-9][0-9A-Za-z.+]{0,19}")


class Summary(msgspec.Struct, frozen=True, omit_defaults=True):
    table: TableId
    name: str
    rules: str
    players: tuple[str, ...]
    state: Literal["lobby", "playing"]
    private: bool
    # How many seats are taken. `for_strangers` fills it in, since it may take the names away.
    seats: Annotated[int, msgspec.Meta(ge=0, le=99)] = 0
    # Its host is alone, and will join anybody else who has opened this table.
    tentative: bool = False

    def for_strangers(self) -> "Summary":
        """Short, printable, and without the players' names if the table is private."""
        shown = () if self.private else self.players[: limits.MOST_SEATS]
        return msgspec.structs.replace(
            self,
            name=tidy(self.name, limits.TABLE_NAME_CHARACTERS),
            rules=tidy(self.rules, limits.TABLE_NAME_CHARACTERS),
            players=tuple(tidy(name, limits.NAME_CHARACTERS) for name in shown),
            seats=len(self.players) or self.seats,
        )


class Greeting(msgspec.Struct, frozen=True, omit_defaults=True):
    """It travels in the clear, and every version of the protocol keeps its shape.

    `version` is the program's, and is only ever shown to people.
    """

    game: Literal["shithead-lan"]
    protocol: int
    version: str | None = None
    certificate: bytes | None = None
    summary: Summary | None = None


@cache
def own_version() -> str:
    from importlib import metadata  # Slow to import, and a game with no network never needs it.

    return metadata.version("shithead-lan")


def own_greeting(certificate: bytes | None = None, summary: Summary | None = None) -> Greeting:
    return Greeting("shithead-lan", limits.PEER_PROTOCOL, own_version(), certificate, summary)


def version_advice(protocol: int, version: str | None) -> str | None:
    """Who must upgrade and how, if anybody. The words follow the name of a table or a player."""
    if protocol == limits.PEER_PROTOCOL:
        return None
    theirs = f" ({version})" if version and _VERSION.fullmatch(version) else ""
    is_newer = protocol > limits.PEER_PROTOCOL
    age = "a newer" if is_newer else "an older"
    who = "You" if is_newer else "They"
    return (
        f"runs {age} shithead-lan{theirs} than yours ({own_version()}). "
        f"{who} must upgrade: {_HOW_TO_UPGRADE}."
    )
