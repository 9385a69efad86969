"""From a BOT to a player. A BOT is a built-in's name, a file, a folder or a command line."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from shithead_lan.errors import Failure
from shithead_lan.players.base import Checkpoint, Fault, Faulted, Strategy, Warn, no_checkpoint
from shithead_lan.players.builtin.levels import BUILT_IN, make_built_in
from shithead_lan.players.external.build import build
from shithead_lan.players.external.client import ExternalBot
from shithead_lan.players.external.command_line import check_quotes, why_it_will_not_run
from shithead_lan.players.external.program import Program, find_program
from shithead_lan.players.external.transcript import BotLog, LogTarget
from shithead_lan.text import quoted

# A built-in's name, or a program that has been built. Any process can make players from it.
ReadyBot: TypeAlias = str | Program


@contextmanager
def open_player(
    bot: str,
    log: LogTarget | None,
    warn: Warn,
    checkpoint: Checkpoint = no_checkpoint,
    load_seconds: float = 0.0,
) -> Iterator[Strategy]:
    """The player for a BOT, greeted. Raises Failure if it will not build, start or say hello."""
    with (
        ready_bot(bot) as ready,
        closing(make_player(ready, log, warn, checkpoint, load_seconds)) as player,
    ):
        greet_or_fail(bot, player)
        yield player


@contextmanager
def ready_bot(bot: str) -> Iterator[ReadyBot]:
    """Find a BOT's program and build it. What is compiled lasts until the block ends."""
    if bot in BUILT_IN:
        yield bot
        return
    check_quotes([bot])
    with TemporaryDirectory(prefix="shithead-bot-", ignore_cleanup_errors=True) as output:
        program = find_program(bot, Path(output))
        build(program)
        yield program


def make_player(
    bot: ReadyBot,
    log: LogTarget | None,
    warn: Warn,
    checkpoint: Checkpoint = no_checkpoint,
    load_seconds: float = 0.0,
) -> Strategy:
    """A player that is yet to be greeted, and must be closed."""
    if isinstance(bot, str):
        return make_built_in(bot, checkpoint)
    return ExternalBot(bot, BotLog(log, warn) if log else None, warn, checkpoint, load_seconds)


def greet(player: Strategy) -> None:
    """Raises Failure if the player's program cannot run, and Faulted for a bad hello."""
    try:
        player.greet()
    except OSError as error:
        assert isinstance(player, ExternalBot)
        raise why_it_will_not_run(player.program.arguments[0], error, BUILT_IN) from None


def greet_or_fail(bot: str, player: Strategy) -> None:
    """Like `greet`, but a bad hello is a Failure too."""
    try:
        greet(player)
    except Faulted as faulted:
        fault = faulted.fault
        raise Failure(f"The bot {quoted(bot, 200)} {what_happened(fault)}. {fault.fix}") from None


def what_happened(fault: Fault) -> str:
    """The cause with the last of stderr, for where there is room for just one sentence."""
    if not fault.stderr:
        return fault.cause
    # Runtimes end a trace with notes of their own, so prefer the line that names the error.
    errors = [line for line in fault.stderr if "error" in line.lower() and line[0] != " "]
    return f"{fault.cause} (stderr: {quoted((errors or fault.stderr)[-1].strip(), 200)})"
