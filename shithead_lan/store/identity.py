"""Who this peer is: a key that stays the same from run to run.

A second terminal with the same data folder finds the first key in use, and takes the next. An
offline game meets nobody, so it borrows the first key and leaves it free for a table.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shithead_lan.errors import Failure
from shithead_lan.store import files
from shithead_lan.table.wire.codec import Signer


class _KeyFile(msgspec.Struct, tag="identity"):
    version: Literal[1]
    private_key: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$", max_length=64)]


class Identity(NamedTuple):
    number: int
    signer: Signer


@contextmanager
def claim_identity(
    warn: Callable[[str], None], but: Collection[int] = (), *, offline: bool = False
) -> Iterator[Identity]:
    """The first identity that no other terminal is using at a table."""
    for number in count(1):
        if number in but:
            continue
        with _claimed(number, offline) as is_free:
            if not is_free:
                continue
            try:
                signer = _read_key(number) or _make_key(number)
            except files.Unusable as unusable:
                warn(files.skipped(files.shown(_path(number)), unusable))
                continue
            yield Identity(number, signer)
            return


@contextmanager
def reclaim_identity(number: int, key: str, *, offline: bool = False) -> Iterator[Identity]:
    """The identity that began a game, for only that one can go on with it."""
    with _claimed(number, offline) as is_free:
        if not is_free:
            raise Failure("That game's key is in use in another terminal. Close that one first.")
        signer = None
        with suppress(files.Unusable):
            signer = _read_key(number)
        if signer is None or signer.key != key:
            raise Failure(
                f"The key for that game is no longer in {files.shown(_path(number))}. Restore it "
                "from a backup, or forget the game with `shithead-lan resume --discard`."
            )
        yield Identity(number, signer)


def is_in_use(number: int) -> bool:
    return files.is_locked(_path(number))


def _path(number: int) -> Path:
    return files.home() / "identities" / f"{number}.json"


def _claimed(number: int, offline: bool) -> AbstractContextManager[bool]:
    return nullcontext(True) if offline else files.locked(_path(number))


def _read_key(number: int) -> Signer | None:
    stored = files.read(_path(number), _KeyFile)
    if stored is None:
        return None
    return Signer(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(stored.private_key)))


def _make_key(number: int) -> Signer:
    # Two terminals that start at the same moment must not each make a key for this number.
    with files.waiting_for(_path(number).with_name("new")):
        signer = _read_key(number)
        if signer:
            return signer
        key = Ed25519PrivateKey.generate()
        stored = _KeyFile(1, key.private_bytes_raw().hex())
        files.write_whole(_path(number), msgspec.json.encode(stored) + b"\n")
        return Signer(key)
