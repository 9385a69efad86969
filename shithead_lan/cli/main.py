"""The `shithead-lan` command, and the one place where failures become sentences."""

import errno
import io
import logging
import os
import sys
from pathlib import Path

import typer

from shithead_lan.cli.arguments import expand_home_in_paths
from shithead_lan.cli.commands import (
    arena,
    bot,
    contest,
    network,
    play,
    records,
    review,
    rules,
    scores,
    start,
    tables,
)
from shithead_lan.cli.help_groups import GroupedCommands
from shithead_lan.errors import Failure
from shithead_lan.text import quoted
from shithead_lan.ui.common.terminal import prepare_terminal

_ADVICE: dict[int | None, str] = {
    errno.ENOSPC: "Make room where the output goes, and try again.",
    errno.EMFILE: "Run fewer bots or --jobs, or raise `ulimit -n`.",
    errno.ENOENT: "Check that it exists, and that the folder you are in still does.",
}

app = typer.Typer(
    cls=GroupedCommands,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(start.start)
app.command()(play.play)
app.command()(play.host)
app.command()(play.join)
app.command()(play.again)
app.command()(play.resume)
app.command("list")(network.list_tables)
app.command()(network.doctor)
app.command()(rules.rules)
app.command()(scores.scores)
app.command()(tables.tables)
app.command()(records.replay)
app.command()(review.review)
app.command()(records.verify)
app.add_typer(bot.bot, name="bot")
app.command()(arena.arena)
app.command()(contest.contest)
app.command()(rules.step)
expand_home_in_paths(app)


def main() -> None:
    _prepare_streams()
    prepare_terminal()
    # With no handler at all, logging would write warnings over the table.
    logging.getLogger().addHandler(logging.NullHandler())
    try:
        try:
            # On Windows, typer would expand `$`, `%` and `*` in a name or a code.
            app(prog_name="shithead-lan", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(failure.exit_status)
    except OSError as error:
        from shithead_lan.ui.common.stdio import flush_or_drop_stdout, is_closed_pipe

        is_quiet = is_closed_pipe(error)
        flush_or_drop_stdout()
        if not is_quiet:
            print(_in_words(error), file=sys.stderr)
        sys.exit(1)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        # A name in an alphabet that this terminal lacks is no reason to stop.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _in_words(error: OSError) -> str:
    """For what the system refuses where nothing nearer can say more."""
    where = f" ({quoted(error.filename, 200)})" if error.filename else ""
    advice = _ADVICE.get(error.errno, "Put that right, and try again.")
    return f"Cannot go on: {error.strerror or error}{where}. {advice}"
