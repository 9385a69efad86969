"""The tables that this computer has played at, as `tables` lists them and `again` chooses one."""

from collections.abc import Sequence
from datetime import date

import msgspec

from shithead_lan.errors import BadUsage, Failure
from shithead_lan.store.known_tables import KnownTable
from shithead_lan.text import printable, quoted
from shithead_lan.ui.common.wording.known_table_text import last_played, who_plays

NONE_YET = "You have played at no table yet. Open one with `shithead-lan host`, or `join` one."


class KnownTableLine(msgspec.Struct, frozen=True, tag="known_table"):
    """`time` is when this computer was last there, in Unix seconds. `it` is who lost last."""

    id: str
    name: str
    time: int
    rules: str
    match: int | None
    private: bool
    people: tuple[str, ...]
    it: str | None
    games: int


def as_line(table: KnownTable) -> KnownTableLine:
    return KnownTableLine(
        id=table.id,
        name=table.name,
        time=table.time,
        rules=table.settings.rules.name,
        match=table.match_length,
        private=table.code is not None,
        people=table.people,
        it=table.it,
        games=table.games,
    )


def numbered(tables: Sequence[KnownTable], only: Sequence[KnownTable]) -> list[str]:
    """Two lines for each table in `only`, under its number among all of them."""
    lines = []
    for table in only:
        lines.append(printable(f"{tables.index(table) + 1:2}. {table.name} ({_terms(table)})"))
        lines.append(printable(f"    {who_plays(table).replace(' · ', '; ')}"))
    return lines


def _terms(table: KnownTable) -> str:
    terms = [last_played(table, date.today()), f"{table.settings.rules.name} rules"]
    if table.match_length:
        terms.append(f"a match of {table.match_length}")
    if table.code:
        terms.append("private")
    return ", ".join(terms)


def chosen_table(tables: Sequence[KnownTable], wanted: str | None) -> KnownTable:
    """The table meant by its number, its id, its name or the start of it; by default the latest."""
    if not tables:
        raise Failure(NONE_YET)
    if wanted is None:
        return tables[0]
    for number, table in enumerate(tables, 1):
        if wanted.strip() in (str(number), table.id):
            return table
    close = [table for table in tables if _folded(table.name).startswith(_folded(wanted))]
    found = [table for table in close if _folded(table.name) == _folded(wanted)] or close
    if len(found) == 1:
        return found[0]
    cause = "could be more than one table" if found else "is no table that you have played at"
    advice = f"{quoted(wanted)} {cause}. Give the number of one:"
    raise BadUsage("\n".join([advice, *numbered(tables, found or tables)]))


def _folded(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())
