"""Which tables a contest has, and which of their games are left to play.

Every two entries meet in at least `games` games. A table plays each deal once for each seat, with
the entries moved one seat round, so its games 1 and 2 at two seats are one deal, and so on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import ceil, comb

import msgspec
import numpy as np

from shithead_lan.store.contests import Journal, Setup, Table

_DEALS_A_LEG = 50
# Every possible table plays if that puts no two entries at more than this many.
_MOST_SHARED_TABLES = 8
# Otherwise each two entries share about this many, so that they meet in varied company.
_ROUNDS = 4


class Leg(msgspec.Struct, frozen=True):
    """Some games of one table, for which its bots are started afresh.

    Each is of another deal, so no process meets a deal twice.
    """

    table: Table
    games: tuple[int, ...]


def legs_left(setup: Setup, journal: Journal, entries: Sequence[int]) -> list[Leg]:
    """The games among these entries that the journal lacks, in the order in which to play them."""
    plan = _plan(setup, journal, entries)
    span = setup.seats * _DEALS_A_LEG
    legs = []
    for start in range(1, max(plan.values(), default=0) + 1, span):
        for table, games in plan.items():
            played = journal.played.get(table, {})
            stop = min(start + span, games + 1)
            for first in range(start, start + setup.seats):
                left = [game for game in range(first, stop, setup.seats) if game not in played]
                if left:
                    legs.append(Leg(table, tuple(left)))
    return legs


def _plan(setup: Setup, journal: Journal, entries: Sequence[int]) -> dict[Table, int]:
    """How many games each table has in all."""
    seats = setup.seats
    if len(entries) < seats:
        return {}
    if seats == 2:
        return {_table(entries, pair): setup.games for pair in _pairs(len(entries))}
    shared = comb(len(entries) - 2, seats - 2)
    if shared <= _MOST_SHARED_TABLES:
        games = _whole_deals(setup.games / shared, seats)
        return dict.fromkeys(combinations(sorted(entries), seats), games)
    # The tables that have begun are kept, so that a late or changed entry adds only what it must.
    present = set(entries)
    plan = Counter[Table]()
    for table, played in journal.played.items():
        if played and present.issuperset(table):
            plan[table] = _whole_deals(max(played), seats)
    _add_tables(plan, entries, setup)
    return plan


def _add_tables(plan: Counter[Table], entries: Sequence[int], setup: Setup) -> None:
    """Seat each pair that has met too seldom with those whom the table has met least."""
    places = {entry: place for place, entry in enumerate(entries)}
    meetings = np.zeros((len(entries), len(entries)))
    for table, games in plan.items():
        seated = [places[entry] for entry in table]
        meetings[np.ix_(seated, seated)] += games
    games = _whole_deals(setup.games / _ROUNDS, setup.seats)
    for goal in [*range(games, setup.games, games), setup.games]:
        for pair in _pairs(len(entries)):
            if meetings[pair] >= goal:
                continue
            seated = list(pair)
            while len(seated) < setup.seats:
                # The diagonal holds each entry's own games, which settle a tie.
                cost = (meetings[seated] ** 2).sum(axis=0) + meetings.diagonal() / len(entries)
                cost[seated] = np.inf
                seated.append(int(cost.argmin()))
            meetings[np.ix_(seated, seated)] += games
            plan[_table(entries, seated)] += games


def _pairs(count: int) -> Iterator[tuple[int, int]]:
    """Every two places, in an order that gives each an early turn."""
    for distance in range(1, count):
        for first in range(count - distance):
            yield first, first + distance


def _table(entries: Sequence[int], places: Sequence[int]) -> Table:
    return tuple(sorted(entries[place] for place in places))


def _whole_deals(games: float, seats: int) -> int:
    return ceil(games / seats) * seats
