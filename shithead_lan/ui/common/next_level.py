"""Counts a person's wins against each level of bot, and says when it is time for the next."""

from shithead_lan.players.builtin.levels import LADDER, next_level
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.store.preferences import Preferences

WINS_TO_MOVE_UP = 3


def count_game(preferences: Preferences, snapshot: Snapshot) -> str | None:
    """Counts the game that has just finished, if one person played it against built-in bots.

    It counts for the weakest of them, whose level is returned. The caller saves the preferences.
    """
    result = snapshot.result
    people = [number for number, seat in enumerate(snapshot.seats) if not seat.bot]
    bots = {seat.bot for seat in snapshot.seats if seat.bot}
    if not (result and result.ranking and len(people) == 1 and bots and bots <= LADDER.keys()):
        return None
    if snapshot.autopilot or not snapshot.seats[people[0]].mine:
        return None
    level = next(level for level in LADDER if level in bots)
    wins = preferences.wins_in_a_row.get(level, 0)
    preferences.wins_in_a_row[level] = wins + 1 if result.ranking[0] == people[0] else 0
    return level


def suggested_level(preferences: Preferences, level: str) -> str | None:
    """The level above, once this one has been beaten a few times in a row."""
    if preferences.wins_in_a_row.get(level, 0) < WINS_TO_MOVE_UP:
        return None
    return next_level(level)


def suggestion(preferences: Preferences, level: str) -> str:
    """A sentence that suggests the next level, or nothing."""
    better = suggested_level(preferences, level)
    if not better:
        return ""
    return (
        f"You have beaten {level} {preferences.wins_in_a_row[level]} times in a row. Try {better}."
    )
