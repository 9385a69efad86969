"""A contest's standings, worked out from its journal: what `contest --json` prints."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

import msgspec

from shithead_lan.arena.contest.entries import HandIn
from shithead_lan.arena.contest.ratings import ratings
from shithead_lan.store.contests import Journal, Played, Problem, Setup
from shithead_lan.text import printable


class Entry(msgspec.Struct, frozen=True):
    """One bot. The interval is a 95% one, and `*_against` are in the order of `bots`.

    `losses` are all the games that it did not win: `stalemates`, `faults` and `forfeits` are among
    them. `broken` says why it could not play, and `problems` has its first fault of each kind.
    """

    name: str
    command: str
    rank: int
    rating: float
    rating_interval: tuple[float, float]
    games: int
    wins: int
    losses: int
    stalemates: int
    faults: int
    forfeits: int
    faults_by_kind: dict[str, int]
    mean_ms: float
    wins_against: tuple[int, ...]
    games_against: tuple[int, ...]
    broken: str | None
    problems: tuple[str, ...]


class ContestResults(msgspec.Struct, frozen=True, tag="contest", tag_field="type"):
    """The last line of `contest --json`. `bots` is in the order of the arguments."""

    rules: str
    seed: int
    seats: int
    games_per_pairing: int
    games: int
    games_planned: int
    stalemates: int
    interrupted: bool
    bots: tuple[Entry, ...]

    def ranked(self) -> list[tuple[int, Entry]]:
        """The bots, best first, each with its place in `bots`."""
        return sorted(enumerate(self.bots), key=lambda pair: (pair[1].rank, pair[1].name))


class _Totals:
    """One entry's counts. It beats a rival in a game that it does not lose and finishes ahead."""

    def __init__(self) -> None:
        self.wins_against: Counter[int] = Counter()
        self.games_against: Counter[int] = Counter()
        self.faults: Counter[str] = Counter()
        self.games = 0
        self.wins = 0
        self.stalemates = 0
        self.forfeits = 0
        self.moves = 0
        self.seconds = 0.0
        self.has_won_at_cards = False

    def add(self, game: Played, place: int) -> None:
        entry = game.entries[place]
        self.games += 1
        self.moves += game.moves[place]
        self.seconds += game.seconds[place]
        for rival in game.entries:
            if rival != entry:
                self.games_against[rival] += 1
        if entry in game.winners:
            self.wins += 1
            self.has_won_at_cards |= game.ending == "played_out"
            not_beaten = game.winners[: game.winners.index(entry) + 1]
            for rival in game.entries:
                if rival not in not_beaten:
                    self.wins_against[rival] += 1
        fault = game.faults[place]
        if fault == "forfeit":
            self.forfeits += 1
        elif fault:
            self.faults[fault] += 1
        elif game.ending == "stalemate" and entry not in game.winners:
            self.stalemates += 1

    def add_forfeits(self, rival: int, games: int, is_broken: bool, rival_is_broken: bool) -> None:
        self.games += games
        self.games_against[rival] += games
        if is_broken:
            self.forfeits += games
        elif rival_is_broken:
            self.wins += games
            self.wins_against[rival] += games


def broken_entries(journal: Journal) -> dict[int, str]:
    return {entry: trial.broken for entry, trial in journal.trials.items() if trial.broken}


def problems_of(journal: Journal, entry: int, faults: Mapping[str, int]) -> list[Problem]:
    """Without those of a kind that has happened only in games that no longer count."""
    problems = journal.problems.get(entry, {}).values()
    return [problem for problem in problems if problem.kind == "warning" or problem.kind in faults]


def results_of(
    setup: Setup, journal: Journal, entries: Mapping[int, HandIn], games_left: int
) -> ContestResults:
    totals = {entry: _Totals() for entry in entries}
    endings: Counter[str] = Counter()
    for game in _games_among(journal, entries):
        endings[game.ending] += 1
        for place, entry in enumerate(game.entries):
            totals[entry].add(game, place)
    broken = broken_entries(journal)
    games = endings.total() + _add_forfeits(totals, broken, setup.games)
    wins = [tuple(total.wins_against[rival] for rival in entries) for total in totals.values()]
    met = [tuple(total.games_against[rival] for rival in entries) for total in totals.values()]
    # Bots that never finish a game are far down the scale, and would drag the average about.
    anchors = [place for place, total in enumerate(totals.values()) if total.has_won_at_cards]
    rated = ratings(wins, met, anchors if len(anchors) > 1 else range(len(totals)), setup.seats)
    bots = tuple(
        Entry(
            name=entries[entry].name,
            command=printable(entries[entry].command),
            rank=1 + len([other for other in rated if other.value > rated[place].value]),
            rating=rated[place].value,
            rating_interval=(rated[place].low, rated[place].high),
            games=total.games,
            wins=total.wins,
            losses=total.games - total.wins,
            stalemates=total.stalemates,
            faults=total.faults.total(),
            forfeits=total.forfeits,
            faults_by_kind={printable(kind): n for kind, n in sorted(total.faults.items())},
            mean_ms=round(1000 * total.seconds / max(total.moves, 1), 3),
            wins_against=wins[place],
            games_against=met[place],
            broken=printable(broken[entry]) if entry in broken else None,
            problems=tuple(printable(p.text) for p in problems_of(journal, entry, total.faults)),
        )
        for place, (entry, total) in enumerate(totals.items())
    )
    return ContestResults(
        rules=setup.rules.name,
        seed=setup.seed,
        seats=setup.seats,
        games_per_pairing=setup.games,
        games=games,
        games_planned=games + games_left,
        stalemates=endings["stalemate"],
        interrupted=games_left > 0,
        bots=bots,
    )


def _games_among(journal: Journal, entries: Mapping[int, HandIn]) -> Iterator[Played]:
    for table, games in journal.played.items():
        if all(entry in entries for entry in table):
            yield from games.values()


def _add_forfeits(totals: Mapping[int, _Totals], broken: Mapping[int, str], games: int) -> int:
    """A broken entry loses the games that it owes each rival. Gives how many those are in all.

    The journal leaves them open, so that the entry can play them once it works.
    """
    forfeited = 0
    for first, second in combinations(totals, 2):
        if first in broken or second in broken:
            owed = max(0, games - totals[first].games_against[second])
            totals[first].add_forfeits(second, owed, first in broken, second in broken)
            totals[second].add_forfeits(first, owed, second in broken, first in broken)
            forfeited += owed
    return forfeited
