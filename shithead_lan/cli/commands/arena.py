"""The `arena` command, and the options that `contest` and `bot` share with it."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output import print_json
from shithead_lan.errors import BadUsage
from shithead_lan.limits import BOT_SECONDS, LONGEST_TIMER_SECONDS
from shithead_lan.players.external.limits import LOAD_SECONDS

if TYPE_CHECKING:
    from shithead_lan.arena.stats import GameResult

# The most that Windows can wait on at once.
_MOST_JOBS = 60
_GAMES = 1000
_SPRT_GAMES = 20_000
INTERRUPTED = 130
BOT_HELP = "a built-in bot such as greedy, a file, a folder, or a command line in quotes."


def _checked_seed(seed: int | None) -> int | None:
    from shithead_lan.arena.deals import SEED_LIMIT

    if seed is not None and abs(seed) >= SEED_LIMIT:
        raise BadUsage(f"--seed must be below {SEED_LIMIT}. Choose a smaller one.")
    return seed


def _checked_load_seconds(seconds: float) -> float:
    if not 0 <= seconds <= LONGEST_TIMER_SECONDS:
        raise BadUsage("--load-seconds must be from 0 to a day, such as 30.")
    return seconds


Seed = Annotated[
    int | None,
    typer.Option(metavar="N", callback=_checked_seed, help="The same seed gives the same deals."),
]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=_MOST_JOBS, metavar="N", help="Processes. Default: one a core."),
]
LoadSeconds = Annotated[
    float,
    typer.Option(
        metavar="S",
        callback=_checked_load_seconds,
        help="More time for a program's hello and first move.",
    ),
]


def arena(
    bots: Annotated[list[str], typer.Argument(metavar="BOT", help=f"2 to 8, each {BOT_HELP}")],
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**9,
            metavar="N",
            help=f"Games to play. Default: {_GAMES}, or with --sprt up to {_SPRT_GAMES}.",
        ),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    rules: o.Rules = "classic",
    settings: o.Settings = None,
    sprt: Annotated[
        bool, typer.Option("--sprt", help="Stop once one of two bots is shown to be better.")
    ] = False,
    each: Annotated[bool, typer.Option("--each", help="Print a line for each game.")] = False,
    only_game: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="N", help="Play game N of this --seed again."),
    ] = None,
    save_lost: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Save the games that the first bot loses, for replay."),
    ] = None,
    save_all: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save every game.")
    ] = None,
    seconds: o.BotSeconds = BOT_SECONDS,
    load_seconds: LoadSeconds = LOAD_SECONDS,
    log: o.BotLog = None,
    as_json: o.Json = False,
) -> None:
    """Play many games between bots and rank them. Ctrl-C prints the results so far."""
    import secrets

    from shithead_lan.arena.deals import SEED_LIMIT
    from shithead_lan.arena.report import game_line, report_lines
    from shithead_lan.arena.runner import run_arena
    from shithead_lan.arena.worker import ArenaConfig
    from shithead_lan.cli.progress import open_progress

    _check_arena(bots, sprt)
    if only_game and seed is None:
        raise BadUsage("--only-game needs the --seed of the run that the game was in. Add it.")
    config = ArenaConfig(
        bots=tuple(bots),
        rules=o.chosen_rules(rules, settings or (), len(bots)),
        games=games or (_SPRT_GAMES if sprt else _GAMES),
        seed=secrets.randbelow(SEED_LIMIT) if seed is None else seed,
        seconds=seconds,
        log=log,
        save_lost=save_lost,
        save_all=save_all,
        sprt=sprt,
        only_game=only_game,
        load_seconds=load_seconds,
    )

    def print_game(game: "GameResult", names: list[str]) -> None:
        if as_json:
            print_json(game)
        else:
            typer.echo(game_line(game, names))

    with open_progress(with_bar=not (each and sys.stdout.isatty())) as progress:
        standings = run_arena(
            config,
            jobs or default_jobs(),
            progress.warn,
            lambda done: progress.show(done, len(config.game_numbers)),
            print_game if each else None,
        )
    if as_json:
        print_json(standings)
    else:
        typer.echo("\n".join(report_lines(standings, config)))
    if standings.interrupted:
        raise typer.Exit(INTERRUPTED)


def _check_arena(bots: list[str], sprt: bool) -> None:
    from shithead_lan.game.cards import FEWEST_SEATS, MOST_SEATS
    from shithead_lan.players.builtin.levels import BUILT_IN
    from shithead_lan.players.external.command_line import check_quotes

    check_quotes(bots, BUILT_IN)
    if not FEWEST_SEATS <= len(bots) <= MOST_SEATS:
        advice = "Try: shithead-lan arena mybot.py greedy"
        raise BadUsage(
            f"The arena takes {FEWEST_SEATS} to {MOST_SEATS} bots, not {len(bots)}. "
            + ("For more, use `shithead-lan contest`." if len(bots) > MOST_SEATS else advice)
        )
    if sprt and len(bots) != 2:
        raise BadUsage(f"--sprt compares two bots, not {len(bots)}. Name two, or leave it out.")


def default_jobs() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return min(len(usable) if usable else os.cpu_count() or 1, _MOST_JOBS)
