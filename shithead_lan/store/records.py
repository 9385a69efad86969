"""Records on disk: one file for each game."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.game.replay import Replay
from shithead_lan.store import files
from shithead_lan.store.arena_games import is_open_game, read_open_game
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.record import BadRecord, check_record, record_lines
from shithead_lan.table.log.replay import replay_of
from shithead_lan.table.log.versions import VERSIONS

_ID_CHARACTERS = 12


def save_record(log: Log, head: Node) -> Path:
    """Names come from the time and the game's id, never from anything that a person typed."""
    data = b"".join(line + b"\n" for line in record_lines(log, head))
    # The host's clock may say anything, and on Windows `fromtimestamp` stops at the year 3001.
    started = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=log.config.start.time)
    stem = f"{started:%Y%m%d-%H%M%S}-{log.config.id[:_ID_CHARACTERS]}"
    stem += "" if head.state.due is None else "-unfinished"
    with files.writing(_folder()):
        path = files.place_for(_folder(), stem, data)
    if not path.exists():
        files.write_whole(path, data)
    return path


def latest_record() -> Path:
    finished = [path for path in files.listing(_folder()) if "unfinished" not in path.name]
    if not finished:
        raise Failure("There is no record here yet. Finish a game first, or name a record's file.")
    return max(finished, key=lambda path: path.stat().st_mtime_ns)


def records_of(games: Iterable[str]) -> list[Path | None]:
    """The record of each game with one of these ids, or None where it is gone."""
    finished = sorted(path for path in files.listing(_folder()) if "unfinished" not in path.name)
    by_id = {part: path for path in finished for part in path.stem.split("-")}
    return [by_id.get(game[:_ID_CHARACTERS]) for game in games]


def read_replay(path: Path, warn: Callable[[str], None]) -> Replay:
    """The game in a record, or in a file that the arena saved. Raises Failure."""
    try:
        is_from_the_arena, lines = open_game_file(path)
        if is_from_the_arena:
            return read_open_game(path, lines)
        log, head = check_record(lines, finished=False)
    except BadRecord as bad:
        raise not_genuine(path, bad) from None
    if head.state.due is not None:
        warn("This record stops before its game is over. Another player may have all of it.")
    return replay_of(log, head)


def open_game_file(path: Path) -> tuple[bool, Iterator[bytes]]:
    """Whether the arena saved it, and its lines. It is opened once, as it may be a pipe."""
    lines = read_lines(path)
    first = list(islice(lines, 1))
    return any(map(is_open_game, first)), chain(first, lines)


def not_genuine(path: Path, bad: BadRecord) -> Failure:
    return Failure(f"{files.shown(path)} fails at {bad}. Ask another player for their copy.")


def read_lines(path: Path) -> Iterator[bytes]:
    """As an editor may have left them: a byte order mark, CRLF and blank lines at the end go."""
    try:
        with path.open("rb") as file:
            first_blank = None
            for number, line in enumerate(iter(partial(_read_line, file), b""), 1):
                if len(line) > limits.RECORD_LINE_BYTES:
                    raise BadRecord(number, "it is longer than any line of a record")
                if not line.strip():
                    first_blank = first_blank or number
                elif first_blank:
                    raise BadRecord(first_blank, "it is blank")
                else:
                    yield (_checked_opening(line) if number == 1 else line).rstrip(b"\r\n")
    except files.TooNew as too_new:
        raise Failure(f"{files.shown(path)} {too_new}. {too_new.advice}") from None
    except OSError as error:
        raise Failure(
            f"Cannot read {files.shown(path)}: {error.strerror}. "
            f"Records of games played here are in {files.shown(_folder())}."
        ) from None


def _read_line(file: BinaryIO) -> bytes:
    return file.readline(limits.RECORD_LINE_BYTES + 1)


def _checked_opening(line: bytes) -> bytes:
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BadRecord(1, "it was saved as UTF-16, and a record is UTF-8")
    line = line.removeprefix(codecs.BOM_UTF8)
    files.refuse_later_version(line, max(VERSIONS))
    return line


def _folder() -> Path:
    return files.home() / "records"
