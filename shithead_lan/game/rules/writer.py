"""Writing Rules as a rules file, which the parser reads back unchanged."""

import json

from msgspec.structs import asdict

from shithead_lan.game.rules.describe import rank_ranges
from shithead_lan.game.rules.model import FORMAT_VERSION, Rules
from shithead_lan.game.rules.settings import TABLE_LABELS

_DEFAULTS = asdict(Rules())


def as_toml(rules: Rules) -> str:
    """Only what differs from the defaults, so the file needs no preset."""
    changed = {key: value for key, value in asdict(rules).items() if value != _DEFAULTS[key]}
    tables = {"powers": changed.pop("powers", {})}
    for key in TABLE_LABELS:
        tables[key] = {
            rank: rank_ranges(rules, ranks).split(", ")
            for rank, ranks in changed.pop(key, {}).items()
        }
    lines = [toml_line(*item) for item in ({"version": FORMAT_VERSION} | changed).items()]
    for key, table in tables.items():
        if table:
            lines += ["", f"[{key}]", *(toml_line(*item) for item in table.items())]
    return "\n".join(lines) + "\n"


def toml_line(key: str, value: object) -> str:
    # Printable text, whole numbers, flags and lists of them are spelled alike in JSON and TOML.
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"
