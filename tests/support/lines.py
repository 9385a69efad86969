"""The plain and JSON front ends with no streams: snapshots go in, and what they write comes out."""

import json

import msgspec

from shithead_lan.game.moves import Jump
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.line.json_lines import JsonFrontend
from shithead_lan.ui.line.plain import PlainFrontend


class Written(list):
    write = list.append


def as_typed(move):
    """The words that mean exactly this move."""
    if move == Jump():
        return "keep"
    fields = msgspec.to_builtins(move)
    words = [fields.get("call", fields["do"]), *fields.get("face_up", ()), *fields.get("cards", ())]
    words += [str(fields[key] + 1) for key in ("index", "seat") if key in fields]
    if "as" in fields:
        words += ["as", fields["as"]]
    return " ".join(words).lower()


def _written(frontend, output, snapshots, typed, last_only):
    for snapshot in snapshots:
        if last_only:
            output.clear()
        frontend.show(snapshot)
    if typed is not None:
        output.clear()
        frontend.hear(snapshots[-1], typed)
    return "".join(output)


def in_lines(*snapshots, typed=None, last_only=False):
    """With `typed`, only the answer to that line."""
    frontend = PlainFrontend(output := Written(), DisplayOptions())
    return _written(frontend, output, snapshots, typed, last_only)


def in_json(*snapshots, typed=None, last_only=False):
    text = _written(JsonFrontend(output := Written()), output, snapshots, typed, last_only)
    return [json.loads(line) for line in text.splitlines()]
