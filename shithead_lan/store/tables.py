"""The table that somebody was sitting at, kept so that they can go back to it between games.

It holds no secret of any game, but has the join code, so it is for its owner alone.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from shithead_lan.store import files
from shithead_lan.store.identity import is_in_use
from shithead_lan.store.journal import Network, SavedGame, resumable_games
from shithead_lan.store.known_tables import forget_known_table, remember_table
from shithead_lan.table.wire.messages import Lobby, Member

_SECONDS_KEPT = 24 * 60 * 60


class TableFile(msgspec.Struct, frozen=True, tag="table"):
    """`bots` has the command of each of the member's seats; None is the person."""

    version: Literal[1]
    identity: Annotated[int, msgspec.Meta(ge=1)]
    time: int
    lobby: Lobby
    member: Member
    bots: tuple[str | None, ...]
    network: Network

    def __post_init__(self) -> None:
        if len(self.bots) != len(self.member.seats):
            raise ValueError("its bots are not those of its seats")

    @property
    def key(self) -> str:
        return self.member.key


class SavedTable(NamedTuple):
    path: Path
    opening: TableFile

    @property
    def member(self) -> Member:
        return self.opening.member

    @property
    def description(self) -> str:
        return f"the evening at {self.opening.lobby.settings.name}"

    def discard(self) -> None:
        files.delete(self.path)


def save_table(table: TableFile) -> None:
    files.write_whole(_path(table.identity), msgspec.json.encode(table) + b"\n")
    # One who only looked in, or only played their own bots, has no group to come back to.
    if table.key in table.lobby.heirs and len(table.lobby.heirs) > 1:
        remember_table(table.lobby, table.network.code)


def discard_table(identity: int) -> None:
    files.delete(_path(identity))


def forget_table(table: str) -> None:
    """Delete all that has the code of the table with this id. Its results stay in the scores."""
    forget_known_table(table)
    for saved in _saved_tables(lambda warning: None):
        if saved.opening.lobby.table == table:
            saved.discard()


def is_recent(unix_time: int) -> bool:
    """Whether an evening of that time may still be going on."""
    return time.time() - unix_time < _SECONDS_KEPT


def resumable(warn: Callable[[str], None]) -> list[SavedGame | SavedTable]:
    """All that `resume` can go back to: unfinished games, then the last day's tables."""
    games = resumable_games(warn)
    tables = [
        table
        for table in _saved_tables(warn)
        if is_recent(table.opening.time) and not is_in_use(table.opening.identity)
    ]
    return [*games, *sorted(tables, key=lambda table: -table.opening.time)]


def _saved_tables(warn: Callable[[str], None]) -> list[SavedTable]:
    return [SavedTable(*found) for found in files.read_each(_folder(), TableFile, warn)]


def _folder() -> Path:
    return files.home() / "tables"


def _path(identity: int) -> Path:
    return _folder() / f"{identity}.jsonl"
