"""A contest's journal, `contest.jsonl`: all that it has played, so that it can go on from there.

It holds the seed, so only its owner may read it. An entry is a number here, which stands for one
name with one content. A resubmission gets a new number, and so none of the old code's games.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO, Literal, TypeAlias

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.game.position import Ending
from shithead_lan.game.rules.model import Rules
from shithead_lan.store import files
from shithead_lan.store.contests_version1 import PlayedVersion1
from shithead_lan.text import counted, quoted

VERSION = 2
JOURNAL = "contest.jsonl"

_OWNER_ONLY = 0o600
# A bot that took less than this share of its time was not shaping its move by the limit.
_UNHURRIED = 0.1

_Entry = Annotated[int, msgspec.Meta(ge=0)]
_Count = Annotated[int, msgspec.Meta(ge=1)]
# The entries of one game, in rising order.
Table: TypeAlias = tuple[_Entry, ...]


class _Line(msgspec.Struct, frozen=True, tag_field="type", omit_defaults=True, gc=False):
    pass


class Setup(_Line, frozen=True, tag="setup"):
    """The first line, and again whenever an option changes. `games` is for each pairing.

    Only a contest that began in version 1 has `bots` and `salt`. See `contest.version1`.
    """

    version: int
    rules: Rules
    games: _Count
    seed: int
    seconds: float
    load_seconds: float = 0.0
    seats: _Count = 2
    bots: tuple[str, ...] = ()
    salt: str = ""


class Entered(_Line, frozen=True, tag="entered"):
    """Gives a number to an entry's name and the hash of its content."""

    entry: _Entry
    name: str
    content: str


class Tried(_Line, frozen=True, tag="tried"):
    """An entry's trial. `broken` says why it cannot play. The latest for each entry holds."""

    entry: _Entry
    broken: str | None
    stderr: str = ""


class Problem(_Line, frozen=True, tag="problem"):
    """The first fault of a kind that an entry made, or the first warning about it, in words.

    `file` is the game of a fault, as `replay` reads it.
    """

    entry: _Entry
    kind: str
    text: str
    stderr: str = ""
    file: str = ""


class Lost(_Line, frozen=True, tag="lost"):
    """A game that is kept to be handed back to an entry that lost it."""

    entry: _Entry
    entries: Table
    file: str


class Played(_Line, frozen=True, tag="game"):
    """One game. `faults`, `moves` and `seconds` are in the order of `entries`.

    `winners` did not lose, and are best first. `slowest` is the longest that any move took.
    """

    entries: Table
    game: _Count
    winners: tuple[_Entry, ...]
    ending: Ending | Literal["forfeit"]
    faults: tuple[str | None, ...]
    moves: tuple[int, ...]
    seconds: tuple[float, ...]
    slowest: float

    def __post_init__(self) -> None:
        if not len(self.entries) == len(self.faults) == len(self.moves) == len(self.seconds):
            raise ValueError("its lists differ in length")


Line: TypeAlias = Setup | Entered | Tried | Problem | Lost | Played

_decode = msgspec.json.Decoder(Line | PlayedVersion1).decode


class Journal:
    """What the file says so far. Made by `open_journal`; `add` changes the file and this alike."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path = path
        self._file = file
        self.setup: Setup | None = None
        self.entered: dict[int, Entered] = {}
        self.trials: dict[int, Tried] = {}
        self.problems: dict[int, dict[str, Problem]] = {}
        self.lost: dict[int, list[Lost]] = {}
        self.played: dict[Table, dict[int, Played]] = {}

    def add(self, line: Line) -> None:
        with _writing(self._path):
            files.write_all(self._file, msgspec.json.encode(line) + b"\n", sync=False)
        self._take(line)

    def _take(self, line: Line | PlayedVersion1) -> None:
        match line:
            case Played():
                self.played.setdefault(line.entries, {})[line.game] = line
            case PlayedVersion1():
                self._take(Played(**line.upgraded()))
            case Problem():
                self.problems.setdefault(line.entry, {})[line.kind] = line
            case Lost():
                self.lost.setdefault(line.entry, []).append(line)
            case Tried():
                self.trials[line.entry] = line
            case Entered():
                self.entered[line.entry] = line
            case Setup():
                # The line that upgrades a journal gives it an allowance, and replays nothing.
                is_same_version = self.setup and self.setup.version == line.version
                if (
                    self.setup
                    and is_same_version
                    and _time_limits(self.setup) != _time_limits(line)
                ):
                    self._forget_hurried_games(min(self.setup.seconds, line.seconds))
                self.setup = line

    def _forget_hurried_games(self, seconds: float) -> None:
        """Under other time limits, only the games in which time played no part still stand."""
        for games in self.played.values():
            for game in list(games.values()):
                ran_out = "timeout" in game.faults or "forfeit" in game.faults
                if ran_out or game.slowest > _UNHURRIED * seconds:
                    del games[game.game]
        for problems in self.problems.values():
            problems.pop("timeout", None)

    def _load(self, warn: Callable[[str], None]) -> None:
        shown = quoted(self._path, 200)
        damaged = 0
        line = b"\n"
        with self._path.open("rb") as file:
            for line in filter(bytes.strip, file):
                line = line.removeprefix(b"\xef\xbb\xbf")
                try:
                    if b'"version"' in line:
                        files.refuse_later_version(line, VERSION)
                    self._take(_decode(line))
                except files.TooNew as too_new:
                    raise Failure(f"{shown} {too_new}. {too_new.advice}") from None
                except (ValueError, RecursionError, msgspec.MsgspecError):
                    damaged += 1
                if self.setup is None:
                    raise Failure(f"{shown} is not a contest's journal. Give --out another folder.")
            if not line.endswith(b"\n"):
                files.write_all(self._file, b"\n", sync=False)
        if damaged:
            warn(
                f"Skipped {counted(damaged, 'damaged line')} of {shown}. Missing games are played."
            )


def _time_limits(setup: Setup) -> tuple[float, float]:
    return setup.seconds, setup.load_seconds


@contextmanager
def open_journal(folder: Path, warn: Callable[[str], None]) -> Iterator[Journal]:
    """The folder's journal, new or old, for this process alone."""
    import filelock

    path = folder / JOURNAL
    with ExitStack() as stack:
        with _writing(path):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(filelock.FileLock(folder / ".lock", blocking=False))
            except filelock.Timeout:
                raise Failure(
                    f"A contest is already running in {quoted(folder, 200)}. "
                    "Wait for it, or give --out another folder."
                ) from None
            _make_private(path)
            journal = Journal(path, stack.enter_context(path.open("ab", buffering=0)))
            journal._load(warn)
        yield journal


def write_report(path: Path, data: bytes, is_private: bool = False) -> None:
    """A file that follows from the journal, and so can always be written again."""
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_private:
            _make_private(path)
        files.patiently(lambda: path.write_bytes(data))


def delete_reports(folder: Path, pattern: str) -> None:
    with _writing(folder):
        for path in list(folder.glob(pattern)):
            files.patiently(path.unlink)


def _make_private(path: Path) -> None:
    path.touch(_OWNER_ONLY)
    # Some file systems, such as a memory stick's, have no modes.
    with suppress(PermissionError):
        path.chmod(_OWNER_ONLY)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(
            f"Cannot write {quoted(path, 200)}: {error.strerror}. "
            "Put that right and run the same command again, or give --out another folder."
        ) from None
