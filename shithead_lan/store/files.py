"""The data folder, and writing to it so that a crash or a full disk loses nothing."""

import codecs
import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec
import platformdirs

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.text import printable

_Stored = TypeVar("_Stored")
_Result = TypeVar("_Result")

_VERSION = 1
_OWNER_ONLY = 0o600
_RETRIES = 10
_RETRY_SECONDS = 0.03
_CHECK_FOLDER = "Check that folder, or set SHITHEAD_LAN_HOME to another."
_DAMAGE = (ValueError, RecursionError, msgspec.MsgspecError)


class Unusable(Exception):
    """Something stored cannot be read. The message says why, in words that follow its name."""

    advice = "Restore it from a backup, or delete it."


class TooNew(Unusable):
    advice = "Upgrade shithead-lan to use it."


class _Versioned(msgspec.Struct):
    version: int


def home() -> Path:
    chosen = os.environ.get("SHITHEAD_LAN_HOME")
    if not chosen:
        return platformdirs.user_data_path("shithead-lan", False)
    return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 - Path's would raise


def shown(path: Path) -> str:
    return printable(str(path))


def listing(folder: Path) -> list[Path]:
    """The files of JSON lines in a folder, which need not exist yet."""
    try:
        return [path for path in folder.iterdir() if path.suffix == ".jsonl"]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise Failure(f"Cannot read {shown(folder)}: {error.strerror}. {_CHECK_FOLDER}") from None


def read(
    path: Path, shape: type[_Stored], *, first_line: bool = False, version: int = _VERSION
) -> _Stored | None:
    """A small file, or the first line of a long one. None if there is none. Raises Unusable."""
    try:
        with path.open("rb") as file:
            data = (file.readline if first_line else file.read)(limits.LINE_BYTES)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Unusable(f"cannot be read ({error.strerror})") from None
    return decode(data, msgspec.json.Decoder(shape), version)


def read_each(
    folder: Path,
    shape: type[_Stored],
    warn: Callable[[str], None],
    *,
    first_line: bool = False,
    version: int = _VERSION,
) -> Iterator[tuple[Path, _Stored]]:
    """`read` every file in a folder. One that is unusable is reported and skipped."""
    for path in listing(folder):
        try:
            stored = read(path, shape, first_line=first_line, version=version)
        except Unusable as unusable:
            warn(skipped(shown(path), unusable))
            continue
        if stored:
            yield path, stored


def decode(
    line: bytes, decoder: "msgspec.json.Decoder[_Stored]", version: int = _VERSION
) -> _Stored:
    """Decode a line of a format whose latest version is `version`. Raises Unusable."""
    try:
        return decoder.decode(line.removeprefix(codecs.BOM_UTF8))
    except _DAMAGE:
        refuse_later_version(line, version)
        raise Unusable("is damaged") from None


def refuse_later_version(line: bytes, known: int) -> None:
    """Raises TooNew. A later version may have any shape, so only its number is looked at."""
    with suppress(*_DAMAGE):
        if msgspec.json.decode(line, type=_Versioned).version > known:
            raise TooNew("is from a later version of shithead-lan")


def skipped(what: str, unusable: Unusable) -> str:
    return f"{what} {unusable}, so it was skipped. {unusable.advice}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = (
            "Make room there; `shithead-lan resume` then goes back to an unfinished game."
            if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
            else _CHECK_FOLDER
        )
        raise Failure(f"Cannot write {shown(path)}: {error.strerror}. {advice}") from None


def make_folder(folder: Path) -> None:
    with writing(folder):
        for level in (home(), folder):
            level.mkdir(mode=0o700, parents=True, exist_ok=True)


def delete(path: Path) -> None:
    with writing(path):
        patiently(lambda: path.unlink(missing_ok=True))


def place_for(folder: Path, stem: str, data: bytes) -> Path:
    """The first name that begins with `stem` and is free, or holds this very data already."""
    for copy in count(1):
        path = folder / (f"{stem}.jsonl" if copy == 1 else f"{stem}-{copy}.jsonl")
        if not path.exists() or (path.is_file() and patiently(path.read_bytes) == data):
            break
    return path


def append_shared(path: Path, data: bytes) -> None:
    """Add whole lines to a file that other terminals may be adding to at the same moment."""
    # Windows appends by seeking and then writing, so two writers can overwrite each other.
    with waiting_for(path), open_to_append(path) as file:
        write_all(file, data, sync=True)


@contextmanager
def waiting_for(path: Path) -> Iterator[None]:
    """Have a file to oneself until the block ends, once any other terminal has done with it."""
    import filelock

    make_folder(path.parent)
    with writing(path), filelock.FileLock(lock_of(path)):
        yield


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Mark a file as in use until the block ends. Gives False if another terminal has done so."""
    import filelock

    make_folder(path.parent)
    lock = filelock.FileLock(lock_of(path), thread_local=False)
    with writing(path), suppress(filelock.Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


def lock_of(path: Path) -> Path:
    return path.with_suffix(".lock")


def is_locked(path: Path) -> bool:
    with locked(path) as was_free:
        return not was_free


def open_to_append(path: Path) -> BinaryIO:
    """Open a file that has one writer: unbuffered, and on a new line even after a torn write."""
    with writing(path):
        file = open(path, "a+b", buffering=0, opener=_private)  # noqa: SIM115
        try:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            if file.read(1) not in (b"", b"\n"):
                write_all(file, b"\n", sync=False)
        except OSError:
            file.close()
            raise
    return file


def write_all(file: BinaryIO, data: bytes, *, sync: bool) -> None:
    while data:
        data = data[file.write(data) :]
    if sync:
        _sync(file.fileno())


def patiently(action: Callable[[], _Result]) -> _Result:
    """Windows denies the use of a file while another terminal or a virus scanner has it open."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(_RETRY_SECONDS)
    return action()


def write_whole(path: Path, data: bytes) -> None:
    """Afterwards the file is all there, for its owner only, or else is as it was."""
    make_folder(path.parent)
    partial = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    with writing(path):
        try:
            with open(partial, "wb", buffering=0, opener=_private) as file:
                write_all(file, data, sync=True)
            patiently(lambda: partial.replace(path))
        finally:
            partial.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, _OWNER_ONLY)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's own cache. Some file systems offer no more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(folder: Path) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # not every file system can
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                _sync(descriptor)
            finally:
                os.close(descriptor)
