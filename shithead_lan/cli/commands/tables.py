"""The `tables` command."""

from functools import cache
from typing import Annotated

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output import print_json, warn
from shithead_lan.errors import BadUsage
from shithead_lan.text import printable


def tables(
    table: o.KnownTable = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Forget that table and its code. Its scores stay.")
    ] = False,
    as_json: o.Json = False,
) -> None:
    """The tables that you have played at, or one table's season."""
    from shithead_lan.cli.known_tables import NONE_YET, as_line, chosen_table, numbered
    from shithead_lan.store.known_tables import known_tables
    from shithead_lan.store.scores import read_scores
    from shithead_lan.store.tables import forget_table
    from shithead_lan.ui.common.wording.score_text import season_lines

    if forget and table is None:
        raise BadUsage("Say which table to forget. `shithead-lan tables` lists them.")
    warn_once = cache(warn)  # The scores are read twice for a season.
    known = known_tables(warn_once)
    shown = known if table is None else [chosen_table(known, table)]
    if forget:
        forget_table(shown[0].id)
    if as_json:
        for each in shown:
            print_json(as_line(each))
    elif forget:
        print(f"Forgot {printable(shown[0].name)}.")
    elif table is not None:
        season = season_lines(read_scores(warn_once), shown[0].id)
        print(*numbered(known, shown), "", *season, sep="\n")
    elif known:
        print(*numbered(known, shown), "", "To play at one: shithead-lan again NUMBER", sep="\n")
    else:
        print(NONE_YET)
