"""The name that this computer's player last went by."""

import getpass
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from shithead_lan import limits
from shithead_lan.store import files
from shithead_lan.text import tidy


class _Profile(msgspec.Struct, tag="profile"):
    version: Literal[1]
    name: str


def last_name(warn: Callable[[str], None]) -> str:
    """The name last used, or else the login name."""
    name = ""
    try:
        profile = files.read(_path(), _Profile)
        name = profile.name if profile else ""
    except files.Unusable as unusable:
        warn(files.skipped(files.shown(_path()), unusable))
    with suppress(OSError, KeyError, ImportError):
        name = name or getpass.getuser()
    return tidy(name, limits.NAME_CHARACTERS) or "Player"


def remember_name(name: str, warn: Callable[[str], None]) -> None:
    path = _path()
    profile = _Profile(1, name)
    try:
        if files.read(path, _Profile) != profile:
            files.write_whole(path, msgspec.json.encode(profile) + b"\n")
    except files.Unusable as unusable:
        warn(files.skipped(files.shown(path), unusable))


def _path() -> Path:
    return files.home() / "profile.json"
