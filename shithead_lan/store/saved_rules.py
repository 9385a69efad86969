"""Rules that are kept in the data folder: under names, and the last choice."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

import msgspec

from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import BASED_ON, NAME_CHARACTERS, BadRules, amend
from shithead_lan.game.rules.writer import as_toml
from shithead_lan.store import files
from shithead_lan.store.rules_files import (
    PRESETS,
    lookup_name,
    preset,
    read_own_rules_file,
    read_rules_file,
    saved_folder,
    saved_paths,
)
from shithead_lan.text import quoted, tidy

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def saved_names() -> list[str]:
    """The names by which `load_rules` finds saved rules."""
    return list(saved_paths())


def saved_rules(warn: Callable[[str], object]) -> dict[str, Rules]:
    """Every saved set by that name. One that cannot be read is reported and left alone."""
    found = {name: _read(path, warn) for name, path in saved_paths().items()}
    return {name: rules for name, rules in found.items() if rules}


def save_rules(name: str, rules: Rules, *, replace: bool = False) -> Rules:
    """Save the rules and return them as named. Raises Failure.

    Without `replace`, a name that other rules have gets a number, so nothing is lost.
    """
    name = amend(rules, "name", name).name if name.strip() else rules.name
    if not lookup_name(name):
        raise BadRules(f"The name {quoted(name)} has no letter or digit. Choose another.")
    if replace:
        return _replace(msgspec.structs.replace(rules, name=name))
    for number in count(1):
        suffix = f" {number}" if number > 1 else ""
        numbered = tidy(name, NAME_CHARACTERS - len(suffix)) + suffix
        named = msgspec.structs.replace(rules, name=numbered)
        key = lookup_name(numbered)
        if key not in (*PRESETS, *saved_paths()):
            _write(named)
            break
        if named == _called(key):
            break
    return named


def last_rules(warn: Callable[[str], object] = lambda _: None) -> Rules:
    """The rules that were last chosen in the full screen, or else `classic`."""
    if _last_path().exists():
        try:
            return read_own_rules_file(_last_path())
        except BadRules as error:
            warn(str(error))
    return preset("classic")


def remember_rules(rules: Rules) -> None:
    """Raises Failure if the data folder cannot be written."""
    files.write_whole(_last_path(), as_toml(rules).encode())


def _replace(rules: Rules) -> Rules:
    key = lookup_name(rules.name)
    if key in PRESETS:
        raise BadRules(f"{quoted(rules.name)} is the name of a preset. Choose another.")
    old = _called(key)
    if old and rules.description == BASED_ON.format(old.name):
        # They are no longer a variation of those rules, but the rules themselves.
        rules = msgspec.structs.replace(rules, description=old.description)
    _write(rules)
    return rules


def _called(key: str) -> Rules | None:
    if key in PRESETS:
        return preset(key)
    return _read(saved_paths()[key], lambda _: None) if key in saved_paths() else None


def _write(rules: Rules) -> None:
    key = lookup_name(rules.name)
    stem = f"{key}_" if _WINDOWS_DEVICE.fullmatch(key) else key
    path = saved_paths().get(key, saved_folder() / f"{stem}.toml")
    files.write_whole(path, as_toml(rules).encode())


def _last_path() -> Path:
    return files.home() / "last-rules.toml"


def _read(path: Path, warn: Callable[[str], object]) -> Rules | None:
    try:
        return read_rules_file(str(path))
    except BadRules as error:
        warn(str(error))
        return None
