"""`shithead-lan` alone: the start screen."""

import gc
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output_mode import OutputMode
from shithead_lan.errors import Failure
from shithead_lan.text import counted, listed

if TYPE_CHECKING:
    from shithead_lan.net.discovery.browser import FoundTable
    from shithead_lan.session.config import SessionConfig
    from shithead_lan.ui.tui.state.choice import Choice, OpenTable, TableSearch


def start(
    context: typer.Context,
    interface: o.Interface = None,
    ascii_only: o.Ascii = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Shithead in your terminal: with friends on one network, or against bots.

    With no command, opens a start screen.
    """
    if version:
        from importlib import metadata

        print("shithead-lan", metadata.version("shithead-lan"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        _offer_choices(context, interface, ascii_only)
    elif interface or ascii_only:
        context.fail(f"Put --interface and --ascii after `{context.invoked_subcommand}`.")


def _offer_choices(context: typer.Context, interface: str | None, ascii_only: bool) -> None:
    output_mode = OutputMode(ascii=ascii_only)
    if not output_mode.is_full_screen:
        print(context.get_help())
        return

    # Loading makes many objects and no garbage, so the first frame need not wait for collections.
    gc.disable()
    from shithead_lan.ui.tui.launch import choose_start, run_from_start

    search = partial(_search_for_tables, interface)
    news: list[str] | None = []
    while news is not None and (choice := choose_start(search, output_mode.display, news)):
        gc.enable()  # A choice that was typed ahead comes before the first frame.
        from shithead_lan.session.runner import run_session

        try:
            config = _config_for(choice, interface)
        except Failure as failure:
            news = [str(failure)]
        else:
            news = run_from_start(partial(run_session, config), output_mode.display)


async def _search_for_tables(interface: str | None, show: Callable[["TableSearch"], None]) -> None:
    """Begins after the first frame."""
    gc.enable()
    from shithead_lan.net.discovery.browser import browse_tables
    from shithead_lan.ui.tui.state.choice import TableSearch

    async with browse_tables(interface) as browser:
        while True:
            tables = tuple(map(_as_offered, browser.tables))
            show(TableSearch(f"Tables on {browser.searching}", tables, browser.problem))
            await browser.changed()


def _as_offered(found: "FoundTable") -> "OpenTable":
    from shithead_lan.ui.tui.state.choice import OpenTable

    table = found.as_listed()
    notes = [
        "private" if table.private else "",
        "mid-game" if table.state == "playing" else "",
        table.rules,
        listed(table.players) or counted(table.seats, "player"),
    ]
    if found.version_advice:
        notes.insert(0, "another version")
    about = " · ".join(filter(None, notes))
    return OpenTable(table.id, table.name, about, table.address, table.private)


def _config_for(choice: "Choice", interface: str | None) -> "SessionConfig":
    from shithead_lan.cli import session_config
    from shithead_lan.ui.tui.state.choice import Host, Join, OpenAgain, PlayBots

    match choice:
        case PlayBots(name, bots, rules):
            return session_config.to_play(
                session_config.SeatOptions(name, added_bots=bots),
                session_config.TableOptions(rules),
            )
        case Host(name, private, rules):
            network = session_config.NetworkOptions(interface, private=private)
            return session_config.to_host(
                session_config.SeatOptions(name), session_config.TableOptions(rules), network
            )
        case Join(name, table, code, watch):
            network = session_config.NetworkOptions(interface, code=code)
            return session_config.to_join(
                session_config.SeatOptions(name, watch=watch), table, network
            )
        case OpenAgain(name, known):
            network = session_config.NetworkOptions(interface)
            return session_config.to_host_again(session_config.SeatOptions(name), known, network)
    return session_config.to_resume(session_config.SeatOptions(None), interface)
