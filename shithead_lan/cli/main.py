"""The `shithead-lan` command, and the one place where failures become sentences."""

import errno
import io
import sys

import typer

from shithead_lan.cli import arena, bot, network, records, rules, start, tables
from shithead_lan.errors import Failure

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(start.start)
app.command()(tables.play)
app.command()(tables.host)
app.command()(tables.join)
app.command()(tables.resume)
app.command("list")(network.list_tables)
app.command()(network.doctor)
app.command()(rules.rules)
app.command()(records.scores)
app.command()(records.replay)
app.command()(records.verify)
app.add_typer(bot.bot, name="bot")
app.command()(arena.arena)
app.command()(rules.step)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A name in an alphabet that this terminal lacks is no reason to stop.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="shithead-lan")
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(failure.exit_status)
    except OSError as error:
        from shithead_lan.ui.streams import write_out

        # Windows reports a pipe that nobody reads as an invalid argument.
        reader_has_gone = error.errno in (errno.EPIPE, errno.EINVAL) and not write_out("")
        if reader_has_gone or error.errno == errno.EPIPE:
            sys.exit(1)
        raise
