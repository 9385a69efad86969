"""Who this peer is: a key that stays the same from evening to evening, and the name last used.

A second terminal with the same data folder finds the first key in use, and takes the next.
"""

import getpass
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import filelock
import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.store import files
from shithead_lan.table.wire import Signer
from shithead_lan.text import tidy


class _KeyFile(msgspec.Struct, tag="identity"):
    version: Literal[1]
    private_key: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]


class _Profile(msgspec.Struct, tag="profile"):
    version: Literal[1]
    name: str


class Identity(NamedTuple):
    number: int
    signer: Signer


@contextmanager
def claim_identity(warn: Callable[[str], None], number: int | None = None) -> Iterator[Identity]:
    """The first identity that no other terminal is using, or exactly the one asked for."""
    for candidate in count(1) if number is None else [number]:
        if (lock := _try_lock(candidate)) is None:
            continue
        try:
            if signer := _read_or_make(_path(candidate), warn):
                yield Identity(candidate, signer)
                return
        finally:
            lock.release()
    raise Failure(
        "The key for that game is in use in another terminal, or is damaged. "
        "Close the other shithead-lan and try again."
    )


def is_in_use(number: int) -> bool:
    if lock := _try_lock(number):
        lock.release()
    return lock is None


def last_name(warn: Callable[[str], None]) -> str:
    """The name last used, or else the login name."""
    name = ""
    try:
        name = _read_profile().name
    except FileNotFoundError:
        pass
    except files.DAMAGE:
        warn(
            f"{files.shown(_profile_path())} is damaged, so it was skipped. Delete it to mend that."
        )
    with suppress(OSError, KeyError, ImportError):
        name = name or getpass.getuser()
    return tidy(name, limits.NAME_CHARACTERS) or "Player"


def remember_name(name: str) -> None:
    try:
        if _read_profile().name == name:
            return
    except FileNotFoundError:
        pass
    except files.DAMAGE:
        return
    files.write_whole(_profile_path(), msgspec.json.encode(_Profile(1, name)) + b"\n")


def _read_profile() -> _Profile:
    return msgspec.json.decode(_profile_path().read_bytes(), type=_Profile)


def _profile_path() -> Path:
    return files.home() / "profile.json"


def _path(number: int) -> Path:
    return files.home() / "identities" / f"{number}.json"


def _try_lock(number: int) -> filelock.BaseFileLock | None:
    path = _path(number).with_suffix(".lock")
    files.make_folder(path.parent)
    lock = filelock.FileLock(path, thread_local=False)
    with files.writing(path):
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            return None
    return lock


def _read_or_make(path: Path, warn: Callable[[str], None]) -> Signer | None:
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=_KeyFile)
    except FileNotFoundError:
        stored = _KeyFile(1, Ed25519PrivateKey.generate().private_bytes_raw().hex())
        files.write_whole(path, msgspec.json.encode(stored) + b"\n")
    except files.DAMAGE:
        warn(f"{files.shown(path)} is damaged, so it was skipped. Restore it from a backup.")
        return None
    return Signer(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(stored.private_key)))
