"""The `bot new`, `bot check`, `bot ask` and `bot run` commands."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.commands.arena import BOT_HELP, LoadSeconds
from shithead_lan.cli.output import print_json, warn
from shithead_lan.errors import Failure
from shithead_lan.limits import BOT_SECONDS, LINE_BYTES
from shithead_lan.players.external.limits import LOAD_SECONDS
from shithead_lan.text import counted, printable

if TYPE_CHECKING:
    from shithead_lan.arena.ask import Asked
    from shithead_lan.arena.conformance import Stage
    from shithead_lan.players.base import Fault

bot = typer.Typer(
    help="Start a bot, test one, or run a built-in one as a program.", no_args_is_help=True
)


@bot.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the bot.")],
    language: Annotated[
        Literal["python", "javascript", "c", "java"],
        typer.Option("--lang", case_sensitive=False, help="The language to write it in."),
    ] = "python",
) -> None:
    """Write a small bot that works, for you to improve."""
    from shithead_lan.arena.starters import write_starter
    from shithead_lan.players.builtin.levels import BUILT_IN
    from shithead_lan.players.external.command_line import as_typed

    source = write_starter(folder, language)
    name = as_typed(f"./{folder}" if str(folder) in BUILT_IN else str(folder))
    typer.echo(f"Wrote {printable(str(source))}, and a README.md beside it. Try it:")
    typer.echo(f"  shithead-lan bot check {name}")
    typer.echo(f"  shithead-lan arena {name} greedy")


@bot.command(context_settings={"allow_extra_args": True})
def check(
    context: typer.Context,
    command: Annotated[str, typer.Argument(metavar="BOT", help=f"The bot to check: {BOT_HELP}")],
    seconds: o.BotSeconds = BOT_SECONDS,
    load_seconds: LoadSeconds = LOAD_SECONDS,
    log: o.BotLog = None,
    as_json: o.Json = False,
) -> None:
    """Take a bot through every kind of decision, and name each fault and its fix."""
    from contextlib import closing

    from shithead_lan.arena.conformance import Stage, check_bot
    from shithead_lan.players.external.command_line import as_typed, needs_quotes

    if context.args:
        raise needs_quotes([command, *context.args])
    with closing(check_bot(command, seconds, log, warn, load_seconds)) as reports:
        for report in reports:
            if as_json:
                print_json(report)
            if isinstance(report, Stage):
                if not as_json:
                    typer.echo("\n".join(_stage_lines(report)))
            elif not report.ok:
                raise Failure(
                    f"{report.name} made {counted(report.faults, 'fault')}. "
                    "Mend the first, and check it again."
                )
            elif not as_json:
                arena = f"shithead-lan arena {as_typed(command)} greedy"
                typer.echo(f"{report.name} passed. Is it any good? {arena}")


@bot.command()
def ask(
    command: Annotated[str, typer.Argument(metavar="BOT", help=f"The bot to ask: {BOT_HELP}")],
    file: Annotated[
        Path, typer.Argument(metavar="GAME", help="A record, or a saved game of bots.")
    ],
    number: Annotated[int, typer.Argument(metavar="MOVE", help="A move's number in replay.")],
    seconds: o.BotSeconds = BOT_SECONDS,
    load_seconds: LoadSeconds = LOAD_SECONDS,
    log: o.BotLog = None,
    as_json: o.Json = False,
) -> None:
    """Ask a bot what it would do at one move of a past game."""
    from shithead_lan.arena.ask import ask_again, load_game

    game = load_game(file, warn)
    asked = ask_again(command, game, number, seconds, log, warn, load_seconds)
    if as_json:
        print_json(asked)
    else:
        typer.echo("\n".join(_asked_lines(asked)))
    if asked.fault:
        raise Failure(f"{asked.name} made a fault at move {asked.number}. Mend it, and ask again.")


@bot.command()
def run(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A built-in bot, such as greedy.")],
) -> None:
    """Run a built-in bot as a program that speaks the bot protocol on stdin and stdout."""
    from shithead_lan.players.server import Server

    server = Server(name)
    while line := sys.stdin.buffer.readline(LINE_BYTES + 1):
        reply = server.reply(line)
        if reply:
            print_json(reply)


def _stage_lines(stage: "Stage") -> Iterator[str]:
    if stage.fault:
        yield f"FAULT  {stage.name:12} {stage.fault.fault}: it {stage.fault.cause}"
        yield from (f"       {line}" for line in _fault_lines(stage.fault))
    elif stage.games:
        played = f"{counted(stage.games, 'game')}, {counted(stage.moves, 'move')}"
        yield f"ok     {stage.name:12} {played}, slowest {stage.slowest_ms:g} ms"
    else:
        yield f"ok     {stage.name}"


def _asked_lines(asked: "Asked") -> Iterator[str]:
    from msgspec.json import encode

    if not asked.fault:
        yield from _exchange_lines(asked.request, asked.stderr)
    yield f"In the game, move {asked.number} (seat {asked.seat}) was {encode(asked.saved).decode()}"
    if asked.fault:
        yield f"{asked.name} {asked.fault.cause} ({asked.fault.fault})"
        yield from _fault_lines(asked.fault)
    else:
        same = " the same:" if asked.move == asked.saved else ""
        yield f"{asked.name} answers{same} {encode(asked.move).decode()}"
    if asked.note:
        yield f"Note: {asked.note}"


def _fault_lines(fault: "Fault") -> Iterator[str]:
    yield from _exchange_lines(fault.request, fault.stderr)
    yield f"Fix: {fault.fix}"


def _exchange_lines(request: str, stderr: tuple[str, ...]) -> Iterator[str]:
    if request:
        yield f"Request: {printable(request)}"
    if stderr:
        yield "The end of its stderr:"
        yield from (f"  {line}" for line in stderr)
