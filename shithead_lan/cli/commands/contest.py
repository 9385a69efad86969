"""The `contest` command."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.commands.arena import (
    BOT_HELP,
    INTERRUPTED,
    Jobs,
    LoadSeconds,
    Seed,
    default_jobs,
)
from shithead_lan.cli.output import print_json
from shithead_lan.errors import BadUsage
from shithead_lan.limits import BOT_SECONDS, MOST_SEATS
from shithead_lan.players.external.limits import LOAD_SECONDS, Limits
from shithead_lan.text import printable

_MOST_ENTRIES = 250
_LIMITS = Limits()


def contest(
    bots: Annotated[
        list[str],
        typer.Argument(metavar="BOT", help=f"A folder of hand-ins, or 2 or more, each {BOT_HELP}"),
    ],
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="For the page of results, and for going on.")
    ],
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Games for each pairing. Default: 100.")
    ] = None,
    seats: Annotated[
        int | None,
        typer.Option(min=2, max=MOST_SEATS, metavar="N", help="Bots at a table. Default: 2."),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    rules: o.Rules = "classic",
    settings: o.Settings = None,
    save_all: Annotated[
        bool, typer.Option("--save-all", help="Save every game in the folder, for replay.")
    ] = False,
    seconds: o.BotSeconds = BOT_SECONDS,
    load_seconds: LoadSeconds = LOAD_SECONDS,
    megabytes: Annotated[
        int,
        typer.Option("--memory", min=64, max=2**20, metavar="MB", help="A confined entry's limit."),
    ] = _LIMITS.megabytes,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run entries unconfined, with all your rights.")
    ] = False,
    log: o.BotLog = None,
    as_json: o.Json = False,
) -> None:
    """Rate bots by a round robin. Repeat the command to go on, or to take in new entries."""
    from shithead_lan.arena.contest.report import report_lines
    from shithead_lan.arena.contest.runner import HAND_BACK, PAGE, run_contest
    from shithead_lan.arena.contest.setup import ContestConfig
    from shithead_lan.cli.progress import open_progress

    config = ContestConfig(
        bots=_entries(bots, out),
        rules=o.chosen_rules(rules, settings or (), seats or 2),
        folder=out,
        games=games,
        seed=seed,
        seats=seats,
        seconds=seconds,
        load_seconds=load_seconds,
        limits=Limits(megabytes),
        sandbox=not no_sandbox,
        log=log,
        save_all=save_all,
    )
    with open_progress() as progress:
        results = run_contest(config, jobs or default_jobs(), progress.warn, progress.show)
    if as_json:
        print_json(results)
    else:
        typer.echo("\n".join(report_lines(results, shutil.get_terminal_size().columns)))
        typer.echo(f"\nThe page of results is {printable(str(out / PAGE))}")
        if (out / HAND_BACK).is_dir():
            typer.echo(f"Each entrant's folder is in {printable(str(out / HAND_BACK))}")
    if results.interrupted:
        typer.echo("Run the same command again to go on.", err=True)
        raise typer.Exit(INTERRUPTED)


def _entries(bots: list[str], out: Path) -> tuple[str, ...]:
    from shithead_lan.arena.contest.entries import list_entries
    from shithead_lan.players.builtin.levels import BUILT_IN
    from shithead_lan.players.external.command_line import check_quotes

    check_quotes(bots, BUILT_IN)
    entries = list_entries(bots, out)
    if not 2 <= len(entries) <= _MOST_ENTRIES:
        raise BadUsage(
            f"A contest takes 2 to {_MOST_ENTRIES} bots, not {len(entries)}. "
            "Try: shithead-lan contest hand-ins greedy --out results"
        )
    return tuple(entries)
