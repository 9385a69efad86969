"""The `list` and `doctor` commands."""

from typing import TYPE_CHECKING

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output import print_json
from shithead_lan.errors import Failure

if TYPE_CHECKING:
    from shithead_lan.net.discovery.browser import FoundTable

# mDNS makes a peer that has just answered somebody else wait up to 1.2 s before it answers again.
_SEARCH_SECONDS = 1.6
_NEXT_STEP = "Run `shithead-lan doctor` to find out why, or use `shithead-lan join ADDRESS`."


def list_tables(interface: o.Interface = None, as_json: o.Json = False) -> None:
    """List the tables on the LAN that answer."""
    import trio

    trio.run(_print_tables, interface, as_json)


async def _print_tables(interface: str | None, as_json: bool) -> None:
    """Print each table as soon as it answers."""
    import trio

    from shithead_lan.net.discovery.browser import browse_tables

    seen: set[str] = set()
    async with browse_tables(interface) as browser:
        await browser.started()
        with trio.move_on_after(_SEARCH_SECONDS):
            while not browser.problem:
                for table in browser.tables:
                    if table.summary.table not in seen:
                        seen.add(table.summary.table)
                        _show(table.as_listed(), _in_words(table), as_json)
                await browser.changed()
    if browser.problem:
        raise Failure(f"{browser.problem}. {_NEXT_STEP}")
    if not seen:
        typer.echo(f"No table was found on {browser.searching}. {_NEXT_STEP}", err=as_json)


def _in_words(table: "FoundTable") -> str:
    from shithead_lan.net.addresses import command_to_join

    if table.version_advice:
        return f"{table.in_words()}\n    It {table.version_advice}"
    return f"{table.in_words()}\n    {command_to_join(str(table.endpoints[0]))}"


def doctor(interface: o.Interface = None, as_json: o.Json = False) -> None:
    """Find out why tables cannot be seen or reached."""
    import trio

    from shithead_lan.net.diagnostics import examine

    async def find_problem() -> bool:
        statuses = set()
        async for check in examine(interface):
            _show(check, check.in_words(), as_json)
            statuses.add(check.status)
        return "problem" in statuses

    if trio.run(find_problem):
        raise typer.Exit(1)


def _show(report: object, words: str, as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        typer.echo(words)
