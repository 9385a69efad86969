"""Getting to the table that `join` means: by its address, by its name, or as the only one."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

import trio

from shithead_lan.errors import BadUsage, Failure
from shithead_lan.net.addresses import Endpoint, parse_endpoint, parse_ip
from shithead_lan.net.discovery.browser import (
    FoundTable,
    NotShown,
    TableBrowser,
    browse_tables,
    probe,
)
from shithead_lan.net.transport.dialer import resolve
from shithead_lan.text import listed, quoted

_SECONDS_FOR_OTHERS_TO_ANSWER = 0.4
_SECONDS_BEFORE_ADVICE = 4
_SECONDS_BEFORE_TRYING_A_HOST_NAME = 1.5
_SECONDS_TO_FIND_A_NAME = 10
_HOST_NAME = re.compile(r"[A-Za-z0-9.-]+")
_ADVICE = "Run `shithead-lan doctor`, or use the `join ADDRESS` command on the host's screen."


class SeveralTables(Failure):
    def __init__(self, tables: Sequence[FoundTable]) -> None:
        choices = "".join(f"\n  {table.in_words()}" for table in tables)
        super().__init__(f"There are several tables. Give `join` the address of one:{choices}")
        self.tables = tables


async def find_endpoints(
    wanted: str | None,
    interface: str | None,
    tell: Callable[[str], None],
    known: Collection[str] = (),
) -> Sequence[Endpoint]:
    """Where the wanted table is. `tell` is given the progress of the search, in words.

    Raises SeveralTables, with those whose ids are `known` first.
    """
    address = None if wanted is None else as_address(wanted)
    if address:
        tell(f"Connecting to {address}")
        return [address]
    async with browse_tables(interface) as browser:
        instead = await _wait_for_a_match(browser, wanted, interface, tell)
        if instead:
            return instead
        found = _matching(browser.tables, wanted)
        await trio.sleep(_SECONDS_FOR_OTHERS_TO_ANSWER)
        tables = _matching(browser.tables, wanted) or found
    if len(tables) > 1:
        raise SeveralTables(sorted(tables, key=lambda table: table.summary.table not in known))
    return tables[0].endpoints


async def _wait_for_a_match(
    browser: TableBrowser, wanted: str | None, interface: str | None, tell: Callable[[str], None]
) -> Sequence[Endpoint] | None:
    """Returns None once a table matches, or else somewhere that is worth calling instead."""
    began = trio.current_time()
    may_be_a_host = wanted is not None and bool(_HOST_NAME.fullmatch(wanted))
    while not _matching(browser.tables, wanted):
        waited = trio.current_time() - began
        if wanted and may_be_a_host and waited > _SECONDS_BEFORE_TRYING_A_HOST_NAME:
            may_be_a_host = False
            with suppress(Failure):
                endpoints = [parse_endpoint(wanted)]
                await asks_for_code(endpoints, interface)  # Any answer shows that it is a host.
                return endpoints
        if wanted is not None and waited > _SECONDS_TO_FIND_A_NAME:
            raise _not_found(wanted, browser)
        if wanted is None and browser.too_far and waited > _SECONDS_BEFORE_ADVICE:
            # Calling it tells both ends why this computer is refused, or finds a seat still held.
            return next(iter(browser.too_far)).endpoints
        advice = f". None so far. {_ADVICE}" if waited > _SECONDS_BEFORE_ADVICE else ""
        tell(f"Looking for a table on {browser.searching}{advice}")
        if browser.problem:
            raise Failure(f"{browser.problem}. {_ADVICE}")
        with trio.move_on_after(0.5):
            await browser.changed()
    return None


async def asks_for_code(endpoints: Sequence[Endpoint], interface: str | None) -> bool:
    """Whether the table there is private. Raises Failure if nobody answers."""
    try:
        found = await probe(await resolve(endpoints, interface), interface)
    except NotShown:
        return False
    return found.summary.private


def as_address(text: str) -> Endpoint | None:
    """A bare word is first tried as a table's name; a number or a port makes it an address."""
    if parse_ip(text.strip()) or re.fullmatch(r"[\d.]+\.\d+|\S*:\d*|\[.*\]", text.strip()):
        return parse_endpoint(text)
    if not text.strip():
        raise BadUsage("The table's name is empty. Leave it out to join whichever there is.")
    return None


def _matching(tables: Sequence[FoundTable], wanted: str | None) -> list[FoundTable]:
    """Tables with exactly that name or, failing that, whose names begin with it."""
    name = _plain(wanted or "")
    close = [table for table in tables if _plain(table.summary.name).startswith(name)]
    return [table for table in close if _plain(table.summary.name) == name] or close


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())


def _not_found(wanted: str, browser: TableBrowser) -> Failure:
    others = listed(quoted(table.summary.name) for table in browser.tables)
    next_step = f"The tables there are {others}." if others else _ADVICE
    return Failure(
        f"No table called {quoted(wanted)} was found on {browser.searching}. {next_step}"
    )
