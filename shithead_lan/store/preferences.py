"""What a person has chosen and been shown, remembered between runs in `preferences.json`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from shithead_lan.store import files

_VERSION: Literal[2] = 2


class Preferences(msgspec.Struct, tag="preferences"):
    """Change them in place, and then call `save_preferences`.

    Attributes:
        opponents: How many bots the last game from the start screen had.
        level: The name of the built-in bot that they were.
        pace: The seconds for which each move of another seat stays on screen.
        motion: Whether cards fly and flames flicker.
        tips: Whether tips are shown during a game.
        tips_seen: The names of the tips that have been shown, and so are not shown again.
        wins_in_a_row: For each built-in bot, the games won against it since one was not.
    """

    version: Literal[1, 2] = _VERSION
    opponents: int = 2
    level: str = "greedy"
    pace: Annotated[float, msgspec.Meta(ge=0, le=10)] = 0.7
    motion: bool = True
    tips: bool = True
    tips_seen: list[str] = []
    wins_in_a_row: dict[str, int] = {}


def read_preferences(warn: Callable[[str], None]) -> Preferences:
    """Version 1 has nothing about tips or wins, which start from their defaults."""
    try:
        stored = files.read(_path(), Preferences, version=_VERSION)
    except files.Unusable as unusable:
        warn(files.skipped(files.shown(_path()), unusable))
        return Preferences()
    return msgspec.structs.replace(stored or Preferences(), version=_VERSION)


def save_preferences(preferences: Preferences) -> None:
    """A file that cannot be read is left as it is. Raises Failure if it cannot be written."""
    problems: list[str] = []
    if read_preferences(problems.append) != preferences and not problems:
        files.write_whole(_path(), msgspec.json.encode(preferences) + b"\n")


def _path() -> Path:
    return files.home() / "preferences.json"
