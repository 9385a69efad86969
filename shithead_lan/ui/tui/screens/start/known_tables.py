"""The start screen's list of the tables that this computer has played at."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from shithead_lan.store.known_tables import KnownTable
from shithead_lan.ui.common.wording.known_table_text import last_played, who_plays
from shithead_lan.ui.tui.base.menu import NUMBER_KEYS, Row
from shithead_lan.ui.tui.state.choice import OpenTable


def known_rows(
    known: Sequence[KnownTable], found: Sequence[OpenTable], go: Callable[[KnownTable], None]
) -> list[Row]:
    """Two rows for each table. Its number is its key, whether or not a member has it open."""
    open_now = {table.id for table in found}
    rows = []
    for number, table in enumerate(known, 1):
        key = str(number) if number <= NUMBER_KEYS else ""
        verb = "Join" if table.id in open_now else "Open"
        when = "open now" if table.id in open_now else last_played(table, date.today())
        about = f"{when} · {table.settings.rules.name} rules"
        if table.match_length:
            about += f" · match of {table.match_length}"
        rows.append(Row(f"{key:1} {verb} {table.name}", about, partial(go, table), key, table.id))
        rows.append(Row("", who_plays(table)))
    return rows
