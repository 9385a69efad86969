"""The data folder, and writing to it so that a crash or a full disk loses nothing."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
import platformdirs

from shithead_lan.errors import Failure
from shithead_lan.text import printable

# What reading a damaged file can raise.
DAMAGE = (OSError, ValueError, RecursionError, msgspec.MsgspecError)
_OWNER_ONLY = 0o600


def home() -> Path:
    chosen = os.environ.get("SHITHEAD_LAN_HOME")
    return Path(chosen).absolute() if chosen else platformdirs.user_data_path("shithead-lan", False)


def shown(path: Path) -> str:
    return printable(str(path))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(
            f"Cannot write {shown(path)}: {error.strerror}. Make room there, or set "
            "SHITHEAD_LAN_HOME to another folder; an unfinished game can then be resumed."
        ) from None


def make_folder(folder: Path) -> None:
    with writing(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def open_to_append(path: Path) -> BinaryIO:
    """Unbuffered, and after a line break even if the last write was torn."""
    with writing(path):
        file = open(path, "a+b", buffering=0, opener=_private)  # noqa: SIM115
        try:
            if (
                file.seek(0, os.SEEK_END)
                and file.seek(-1, os.SEEK_END) >= 0
                and file.read(1) != b"\n"
            ):
                write_all(file, b"\n", sync=False)
        except OSError:
            file.close()
            raise
    return file


def write_all(file: BinaryIO, data: bytes, *, sync: bool) -> None:
    while data:
        data = data[file.write(data) :]
    if sync:
        os.fsync(file.fileno())


def write_whole(path: Path, data: bytes) -> None:
    """Afterwards the file is all there, for its owner only, or else is as it was."""
    make_folder(path.parent)
    partial = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    with writing(path):
        try:
            with open(partial, "wb", buffering=0, opener=_private) as file:
                write_all(file, data, sync=True)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, _OWNER_ONLY)


def _sync_folder(folder: Path) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # not every file system can
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
