"""Going on with a contest that began in version 1 of the journal.

That version knew an entry by its place in the setup's `bots`, and dealt from those places. Such an
entry keeps its place as its number, and two of them keep their deals. The contest keeps the moves
that the referee allowed then. Its seed was on its page, so the deals of any new entry take a salt.
"""

import secrets
from collections.abc import Container

import msgspec

from shithead_lan.store.contests import VERSION, Setup, Table
from shithead_lan.text import printable


def upgraded(setup: Setup) -> Setup:
    if setup.version == VERSION:
        return setup
    return msgspec.structs.replace(setup, version=VERSION, salt=secrets.token_hex(16))


def has_earlier_moves(setup: Setup) -> bool:
    return bool(setup.bots)


def unclaimed_place(setup: Setup, claimed: Container[int], command: str) -> int | None:
    """The number of the entry that was given just so, unless its content is known by now."""
    for place, bot in enumerate(setup.bots):
        if bot == printable(command) and place not in claimed:
            return place
    return None


def deal_labels(setup: Setup, table: Table) -> tuple[int, ...] | None:
    """What the table's deals derive from, if all its entries are from version 1."""
    return (setup.seed, *table) if max(table) < len(setup.bots) else None
