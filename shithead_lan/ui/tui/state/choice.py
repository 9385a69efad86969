"""What the start screen offers, and what a person can choose there."""

from typing import TypeAlias

import msgspec

from shithead_lan.game.rules.model import Rules
from shithead_lan.store.known_tables import KnownTable


class OpenTable(msgspec.Struct, frozen=True):
    """A table on the network. `about` is its rules and players, in words."""

    id: str
    name: str
    about: str
    address: str
    private: bool


class TableSearch(msgspec.Struct, frozen=True):
    """`title` says where the search is looking, and `problem` why it may find nothing."""

    title: str
    tables: tuple[OpenTable, ...] = ()
    problem: str | None = None


class PlayBots(msgspec.Struct, frozen=True):
    """`bots` has a built-in's name for each other seat."""

    name: str
    bots: tuple[str, ...]
    rules: Rules


class Host(msgspec.Struct, frozen=True):
    name: str
    private: bool
    rules: Rules


class Join(msgspec.Struct, frozen=True):
    """`table` is what `join` takes: `HOST[:PORT]`, or a table's name."""

    name: str
    table: str
    code: str | None = None
    watch: bool = False


class OpenAgain(msgspec.Struct, frozen=True):
    """Host a table that this computer has played at, or join a member who already does."""

    name: str
    table: KnownTable


class Resume(msgspec.Struct, frozen=True):
    pass


Choice: TypeAlias = PlayBots | Host | Join | OpenAgain | Resume
