"""An unfinished game on disk: this peer's secrets, then every message that it accepted.

The file is only ever added to, is for its owner alone, and goes when the game is over.
"""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.store import files
from shithead_lan.table.log.versions import VERSIONS
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import (
    Entry,
    Evidence,
    Freeze,
    Goodbye,
    Lobby,
    Member,
    ProtocolVersion,
    Start,
    Vote,
)

_RESUMED = b'{"type":"resumed"}'


class Network(msgspec.Struct, frozen=True):
    """How to be found again, and where the others were."""

    interface: str | None
    port: int
    code: str | None
    peers: dict[str, list[tuple[str, int]]]


class Opening(msgspec.Struct, frozen=True, tag="journal"):
    """The first line. `bots` has the command of each of this peer's seats; None is the person.

    `version` is that of the game's peer protocol.
    """

    version: ProtocolVersion
    identity: Annotated[int, msgspec.Meta(ge=1)]
    key: str
    secrets: Secrets
    start: Start
    lobby: Lobby
    bots: tuple[str | None, ...]
    network: Network | None

    def __post_init__(self) -> None:
        if (self.key, len(self.bots)) not in [(p.key, len(p.seats)) for p in self.start.peers]:
            raise ValueError("its seats are not those of the game")


class SavedGame(NamedTuple):
    path: Path
    opening: Opening

    @property
    def member(self) -> Member:
        return next(peer for peer in self.opening.start.peers if peer.key == self.opening.key)

    @property
    def description(self) -> str:
        start = self.opening.start
        return f"game {start.number} at {start.settings.name}"

    def discard(self) -> None:
        _delete(self.path)


class Journal:
    """While it is open it is locked, which tells other terminals that its game is being played."""

    def __init__(self, path: Path, opening: Opening | None = None) -> None:
        """With an `opening`, the file is made afresh."""
        self._path = path
        with ExitStack() as stack:
            if not stack.enter_context(files.locked(path)):
                raise Failure("That game is being played in another terminal. Go back to that one.")
            if opening:
                files.write_whole(path, msgspec.json.encode(opening) + b"\n")
            self._file = stack.enter_context(files.open_to_append(path))
            self._to_close = stack.pop_all()

    @classmethod
    def begin(cls, opening: Opening) -> "Journal":
        path = _folder() / f"{codec.digest(opening.start)[:16]}-{opening.identity}.jsonl"
        return cls(path, opening)

    def resume(self) -> tuple[list[Evidence | Vote], int]:
        """The messages, and which restart this is. A torn line was never sent, and is skipped."""
        self.add(_RESUMED, sync=True)
        lines = self._path.read_bytes().split(b"\n")[1:]
        messages = [message for line in lines if (message := _message_in(line))]
        return messages, lines.count(_RESUMED)

    def add(self, line: bytes, *, sync: bool) -> None:
        with files.writing(self._path):
            files.write_all(self._file, line + b"\n", sync=sync)

    def close(self) -> None:
        self._to_close.close()

    def discard(self) -> None:
        self.close()
        _delete(self._path)


def resumable_games(warn: Callable[[str], None]) -> list[SavedGame]:
    """Those that no other terminal is playing, newest first."""
    openings = files.read_each(_folder(), Opening, warn, first_line=True, version=max(VERSIONS))
    found = [SavedGame(path, opening) for path, opening in openings]
    idle = [game for game in found if not files.is_locked(game.path)]
    return sorted(idle, key=lambda game: (-game.opening.start.time, game.opening.identity))


def _delete(path: Path) -> None:
    files.delete(path)
    files.delete(files.lock_of(path))


def _folder() -> Path:
    return files.home() / "unfinished"


def _message_in(line: bytes) -> Evidence | Vote | None:
    try:
        message = codec.decode(line)
    except codec.InvalidMessage:
        return None
    return message if isinstance(message, Entry | Goodbye | Freeze | Vote) else None
