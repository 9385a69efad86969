"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shithead_lan.cli.arguments import expanded
from shithead_lan.cli.output import warn
from shithead_lan.errors import BadUsage
from shithead_lan.limits import DEFAULT_PORT, LONGEST_TIMER_SECONDS

if TYPE_CHECKING:
    from shithead_lan.game.rules import model

CODE_VARIABLE = "SHITHEAD_LAN_CODE"


def _checked_seconds(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_TIMER_SECONDS:
        raise BadUsage("--bot-seconds must be more than 0 and at most a day, such as 0.5 or 5.")
    return seconds


def _checked_bot(bot: str | None) -> str | None:
    """Runs before the parser can call the rest of an unquoted command an extra argument."""
    if bot:
        from shithead_lan.players.external.command_line import check_quotes

        check_quotes([bot])
    return bot


def _checked_bots(bots: list[str] | None) -> list[str] | None:
    for bot in bots or ():
        _checked_bot(bot)
    return bots


def _start_log(path: Path | None) -> Path | None:
    if path:
        from shithead_lan.cli.log_file import log_to

        log_to(expanded(path))
    return path


def chosen_rules(
    name: "str | model.Rules", settings: Sequence[str], seats: int | None = None
) -> "model.Rules":
    """The rules that `--rules` and `--set` ask for, fit for `seats`. Warnings go to stderr."""
    from shithead_lan.game.rules.decks import check_deal
    from shithead_lan.game.rules.warnings import warnings
    from shithead_lan.store.rules_files import load_rules

    rules = load_rules(name, settings) if isinstance(name, str) else name
    if seats:
        check_deal(rules, seats)
    for warning in warnings(rules):
        warn(f"Warning: {warning}")
    return rules


Name = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", help="Default: the name last used, or that of --bot."),
]
Bot = Annotated[
    str | None,
    typer.Option(
        "--bot",
        metavar="BOT",
        callback=_checked_bot,
        help="A bot plays my seat: a built-in such as greedy, a file, a folder or a command.",
    ),
]
AddedBots = Annotated[
    list[str] | None,
    typer.Option(
        "--add-bot",
        metavar="BOT",
        callback=_checked_bots,
        help="One more seat, run here. Repeatable.",
    ),
]
BotSeconds = Annotated[
    float,
    typer.Option(
        "--bot-seconds", metavar="S", callback=_checked_seconds, help="A bot's time for a move."
    ),
]
BotLog = Annotated[
    Path | None,
    typer.Option("--bot-log", metavar="FILE", help="Log the conversation with bot programs."),
]
Log = Annotated[
    Path | None,
    typer.Option(
        "--log",
        metavar="FILE",
        callback=_start_log,
        help="Log why links close, players are suspected and hosts change.",
    ),
]
Rules = Annotated[
    str, typer.Option("--rules", metavar="RULES", help="A preset, saved rules or a TOML file.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one rule, such as 7=reverse."),
]
Games = Annotated[
    int | None,
    typer.Option("--games", metavar="N", min=1, max=10**6, help="Stop after N games."),
]
TurnSeconds = Annotated[
    float | None,
    typer.Option("--turn-seconds", metavar="S", help="After this, a move is made for a person."),
]
KnownTable = Annotated[
    str | None,
    typer.Argument(metavar="[TABLE]", help="Its name, or its number in `shithead-lan tables`."),
]
Players = Annotated[
    int | None,
    typer.Option(
        "--players", metavar="N", min=2, max=8, help="Seat N, and start as soon as they are here."
    ),
]
Watch = Annotated[bool, typer.Option("--watch", help="Take no seat.")]
Code = Annotated[
    str | None,
    typer.Option(
        "--code",
        metavar="CODE",
        envvar=CODE_VARIABLE,
        help="A private table's join code, or - to be asked. Other users can see a command line.",
    ),
]
_PORT_HELP = f"Default {DEFAULT_PORT} or, if that is taken, any free one."
Port = Annotated[int | None, typer.Option("--port", metavar="N", min=0, max=65535, help=_PORT_HELP)]
ListenPort = Annotated[
    int | None, typer.Option("--listen-port", metavar="N", min=0, max=65535, help=_PORT_HELP)
]
Interface = Annotated[
    str | None,
    typer.Option("--interface", metavar="ADDRESS", help="Use only this address, for mDNS too."),
]
Plain = Annotated[bool, typer.Option("--plain", help="Line by line, not full screen.")]
Ascii = Annotated[bool, typer.Option("--ascii", help="No Unicode.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON lines and nothing else.")]
