"""Words for a table that this computer has played at before."""

from datetime import date

from shithead_lan.game.rules.describe import loser_title
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.store.known_tables import KnownTable
from shithead_lan.text import counted, listed

_DAYS_IN_A_WEEK = 7
_MOST_LEADERS = 4


def last_played(table: KnownTable, today: date) -> str:
    """`yesterday`, `last Thursday`, or a date."""
    try:
        day = date.fromtimestamp(table.time)
    except (OverflowError, OSError, ValueError):  # A clock may have said anything.
        return "some time ago"
    ago = (today - day).days
    if ago == 0:
        return "today"
    if ago == 1:
        return "yesterday"
    if 1 < ago <= _DAYS_IN_A_WEEK:
        return f"last {day:%A}"
    return f"{day.day} {day:%b %Y}"


def who_plays(table: KnownTable) -> str:
    """`Bo is the shithead · Ann, Bo and Cy`. The title is first, since the names may be many."""
    people = listed(table.people)
    if not table.it:
        return people
    return f"{table.it} is {loser_title(table.settings.rules)} · {people}"


def season_line(snapshot: Snapshot) -> str:
    """Who leads over all of the table's evenings. Nothing on its first."""
    standings = snapshot.standings
    leaders = ", ".join(f"{each.name} {each.points}" for each in standings.season[:_MOST_LEADERS])
    if not leaders:
        return ""
    return f"Points this season, over {counted(standings.evenings, 'evening')}: {leaders}."
