"""The plain and JSON front ends with no streams: snapshots go in, and what they write comes out."""

import json
from contextlib import aclosing

import msgspec
from msgspec.structs import replace

from shithead_lan.game.moves import Jump
from shithead_lan.session.model.commands import Request
from shithead_lan.session.model.snapshot import CommandDone, CommandRejected, Hint
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.line.json_lines import JsonFrontend
from shithead_lan.ui.line.plain import PlainFrontend


class Written(list):
    write = list.append


def answering(session):
    """A stand-in for a table, made to answer each `Request` as a real one does."""

    async def run(show, incoming):
        shown = []
        requests = []

        def show_with_answer(snapshot):
            if requests:
                snapshot = replace(snapshot, news=_answered(snapshot.news, requests.pop()))
            shown.append(snapshot)
            show(snapshot)

        async def commands():
            async for command in incoming:
                if isinstance(command, Request):
                    requests.append(command.id)
                    command = command.command
                yield command
                if requests:
                    show_with_answer(replace(shown[-1], news=()))

        async with aclosing(commands()) as plain_commands:
            await session(show_with_answer, plain_commands)

    return run


def _answered(news, request):
    if news and isinstance(news[0], Hint | CommandRejected):
        return (replace(news[0], id=request),)
    return (*news, CommandDone(request))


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
    output = Written()
    frontend = PlainFrontend(output, DisplayOptions())
    return _written(frontend, output, snapshots, typed, last_only)


def in_json(*snapshots, typed=None, last_only=False):
    output = Written()
    text = _written(JsonFrontend(output), output, snapshots, typed, last_only)
    return [json.loads(line) for line in text.splitlines()]
