"""The tables that this computer has played at, so that any member can open one again.

Each has a file in `known-tables/`, with its latest lobby. It has the join code too, so it is for
its owner alone. The results are in the scores, under the table's id.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from shithead_lan.store import files
from shithead_lan.store.scores import Scores, read_scores
from shithead_lan.table.lobby.version2_lobby import upgraded
from shithead_lan.table.log.config import players_of
from shithead_lan.table.scores.scoreboard import Scoreboard
from shithead_lan.table.wire.messages import Lobby, Settings, UnixTime


class KnownTableFile(msgspec.Struct, frozen=True, tag="known_table"):
    version: Literal[1]
    time: UnixTime
    lobby: Lobby
    code: str | None


class KnownTable(NamedTuple):
    """A table as it was when this computer was last there.

    Attributes:
        time: When that was, in Unix seconds.
        code: What a private table was joined with. It stays private when it is opened again.
        people: The names of those who played on its latest evening, without the bots.
        it: The name of whoever lost last, if they still have the title.
        games: How many games have counted there, over all its evenings.
    """

    lobby: Lobby
    time: int
    code: str | None
    people: tuple[str, ...]
    it: str | None
    games: int

    @property
    def id(self) -> str:
        return self.lobby.table

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def settings(self) -> Settings:
        """Its name, rules and timers."""
        return self.lobby.settings

    @property
    def match_length(self) -> int | None:
        return self.lobby.match.length if self.lobby.match else None


def remember_table(lobby: Lobby, code: str | None) -> None:
    """Raises Failure if it cannot be written.

    A private table is always opened again as private. So an open one with its id is somebody
    else's, and must not replace it.
    """
    with suppress(files.Unusable):
        before = files.read(_path(lobby.table), KnownTableFile)
        if before and before.code and not code:
            return
    table = KnownTableFile(1, int(time.time()), lobby, code)
    files.write_whole(_path(lobby.table), msgspec.json.encode(table) + b"\n")


def forget_known_table(table: str) -> None:
    files.delete(_path(table))


def known_table_ids() -> set[str]:
    return {path.stem for path in files.listing(_folder())}


def known_tables(warn: Callable[[str], None]) -> list[KnownTable]:
    """The latest first."""
    found = [table for _, table in files.read_each(_folder(), KnownTableFile, warn)]
    if not found:
        return []
    scores = read_scores(warn)
    return [_described(table, scores) for table in sorted(found, key=lambda table: -table.time)]


def _described(table: KnownTableFile, scores: Scores) -> KnownTable:
    lobby = upgraded(table.lobby)
    games = scores.counted_at(lobby.table)
    board = Scoreboard(games)
    latest = Scoreboard(game for game in games if game.evening == games[-1].evening)
    players = latest.players.values() or players_of(lobby.members)
    people = tuple(player.name for player in players if not player.bot)
    it = board.title_holder()
    return KnownTable(lobby, table.time, table.code, people, it.name if it else None, board.games)


def _folder() -> Path:
    return files.home() / "known-tables"


def _path(table: str) -> Path:
    return _folder() / f"{table}.jsonl"
