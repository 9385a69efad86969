"""Reads and appends `scores.jsonl`, which has a line for each result that this folder holds.

Version 3 of a score line adds the `signed` result, from which matches are worked out. Version 2
added the table, any champions, and whether the game was practice or unconfirmed. A version 1 line
says none of these, so it counts as a confirmed game between friends.
"""

import bisect
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, Final, Literal, NamedTuple, TypeAlias

import msgspec

from shithead_lan import limits
from shithead_lan.store import files
from shithead_lan.table.log.outcome import Forfeit, Result
from shithead_lan.table.scores import matches
from shithead_lan.table.scores.scoreboard import PlayerScore as PlayerScore
from shithead_lan.table.scores.scoreboard import Scoreboard as Scoreboard
from shithead_lan.table.scores.scored_game import ScoredGame, best_result, one_for_each_game
from shithead_lan.table.wire.messages import Count, SignedResult
from shithead_lan.text import counted

SCORES_VERSION: Final = 3
# Of a larger file only the end is read. This holds some 50,000 games of four.
MOST_BYTES = 256 * 1024 * 1024
_MOST_USELESS_LINES = 10_000


class ScoreLine(msgspec.Struct, frozen=True, tag="score", omit_defaults=True):
    """A `ScoredGame`. Only version 2 has `champions`, who won the match that its game ended."""

    version: Literal[1, 2, 3]
    result: Result
    table: str | None = None
    confirmed: bool = True
    practice: bool = False
    champions: tuple[str, ...] = ()
    signed: SignedResult | None = None

    def __post_init__(self) -> None:
        seats = range(len(self.result.players))
        if not all(seat in seats for seat in (*self.result.ranking, self.result.it or 0)):
            raise ValueError("the result names a seat that is not there")
        _check_time(self.result.time)


class ForfeitLine(msgspec.Struct, frozen=True, tag="forfeit"):
    """A game that this folder's player left before its end."""

    version: Literal[1]
    forfeit: Forfeit

    def __post_init__(self) -> None:
        _check_time(self.forfeit.time)


def _check_time(time: int) -> None:
    # It goes on to other peers with the title, and they would hang up on one that cannot be.
    msgspec.convert(time, Count)


Line: TypeAlias = ScoreLine | ForfeitLine
_decoder: msgspec.json.Decoder[Line] = msgspec.json.Decoder(Line)


class SeasonScore(NamedTuple):
    """The counted games of a table. `gone` are the ids of the bots that no longer play there."""

    name: str
    evenings: int
    board: Scoreboard
    gone: set[str]


class Scores:
    """Every game of a data folder, counted once, with practice apart from games with friends.

    Args:
        path: The file to which `add` appends. With none, the scores are held only in memory.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        # Two terminals may share a folder, and a split table gives one game several results.
        self._versions: dict[str, list[ScoredGame]] = {}
        self._history: list[str | Forfeit] = []  # of games, the id
        self._forfeits: set[Forfeit] = set()
        self._stored_champions: dict[str, tuple[str, ...]] = {}
        self._boards: dict[bool, Scoreboard] = {}  # by whether it is of practice

    @property
    def friends(self) -> Scoreboard:
        return self._board(practice=False)

    @property
    def practice(self) -> Scoreboard:
        return self._board(practice=True)

    def add(self, game: ScoredGame) -> None:
        """Raises Failure if it cannot be written."""
        line = ScoreLine(
            SCORES_VERSION, game.result, game.table, game.confirmed, game.practice, (), game.signed
        )
        self._append(line)

    def add_forfeit(self, forfeit: Forfeit) -> None:
        """Store a game that this peer left, so that leaving does not dodge the title."""
        self._append(ForfeitLine(1, forfeit))

    def games(self) -> list[ScoredGame]:
        """Each game once, oldest first."""
        return [
            best_result(self._versions[item]) for item in self._history if isinstance(item, str)
        ]

    def results(self) -> list[Result]:
        return [game.result for game in self.games()]

    def at_table(self, table: str) -> list[ScoredGame]:
        """All that is held of the table with this id, where one game may have several results."""
        return [g for versions in self._versions.values() for g in versions if g.table == table]

    def counted_at(self, table: str) -> list[ScoredGame]:
        """The games between friends that count at the table with this id, oldest first."""
        games = one_for_each_game(self.at_table(table))
        return [game for game in games if game.counts and not game.practice]

    def season(self, table: str) -> SeasonScore | None:
        """None until a game has counted at the table with this id."""
        games = self.counted_at(table)
        if not games:
            return None
        evenings = len({game.evening for game in games})
        gone = matches.bots_gone(games)
        return SeasonScore(games[-1].result.table, evenings, Scoreboard(games), gone)

    def regular_tables(self) -> list[str]:
        """The ids of the tables that have met more than once, the latest first."""
        evenings: defaultdict[str, set[int]] = defaultdict(set)
        for game in reversed(self.games()):
            if game.table and game.counts and not game.practice:
                evenings[game.table].add(game.evening)
        return [table for table, met in evenings.items() if len(met) > 1]

    def it_since(self, player: str, *, practice: bool = False) -> int | None:
        """When a player became "It", if they still are. Practice has a title of its own."""
        return self._board(practice=practice).it_since(player)

    def matches_won(self, *, practice: bool) -> Counter[str]:
        games = [game for game in self.games() if game.practice == practice]
        won = matches.matches_won(games)
        for game in games:
            won.update(self._stored_champions.get(game.result.id, ()))
        return won

    def keep(self, line: Line) -> None:
        """Count a line that is already stored."""
        if isinstance(line, ForfeitLine):
            if line.forfeit not in self._forfeits:
                self._forfeits.add(line.forfeit)
                self._insert(len(self._history), line.forfeit)
            return
        name = line.result.id
        if line.champions:
            self._stored_champions[name] = line.champions
        game = ScoredGame(line.result, line.table, line.confirmed, line.practice, line.signed)
        if name in self._versions:
            self._versions[name].append(game)
            self._boards.clear()
        else:
            self._versions[name] = [game]
            self._insert(self._place_for(game), name)

    def _append(self, line: Line) -> None:
        if self._path:
            files.append_shared(self._path, msgspec.json.encode(line) + b"\n")
        self.keep(line)

    def _place_for(self, game: ScoredGame) -> int:
        """A result that travelled may come long after its game, and must not move a later title.

        One that ended here is the latest, whatever its host's clock said.
        """
        if game.result.head:
            return len(self._history)
        return bisect.bisect(self._history, game.order, key=self._order_of)

    def _order_of(self, item: str | Forfeit) -> tuple[int, int, str]:
        if isinstance(item, Forfeit):
            return item.time, 0, item.id
        return self._versions[item][0].order

    def _insert(self, place: int, item: str | Forfeit) -> None:
        if place < len(self._history):
            self._boards.clear()
        self._history.insert(place, item)
        if self._boards:
            self._count(item)

    def _board(self, *, practice: bool) -> Scoreboard:
        if not self._boards:
            self._boards = {False: Scoreboard(), True: Scoreboard()}
            for item in self._history:
                self._count(item)
        return self._boards[practice]

    def _count(self, item: str | Forfeit) -> None:
        if isinstance(item, Forfeit):
            self._boards[False].count_forfeit(item)
        else:
            game = best_result(self._versions[item])
            self._boards[game.practice].count(game)


def read_scores(warn: Callable[[str], None]) -> Scores:
    """The scores of this data folder. Lines that cannot be read are reported and skipped."""
    path = files.home() / "scores.jsonl"
    scores = Scores(path)
    try:
        with path.open("rb") as file:
            for line in _read_lines(file, files.shown(path), warn):
                scores.keep(line)
    except FileNotFoundError:
        pass
    except OSError as error:
        warn(f"Cannot read {files.shown(path)}: {error.strerror}. Its scores were skipped.")
    return scores


def _read_lines(file: BinaryIO, name: str, warn: Callable[[str], None]) -> Iterator[Line]:
    if os.fstat(file.fileno()).st_size > MOST_BYTES:
        warn(
            f"{name} is larger than {MOST_BYTES >> 20} MB, so only its latest games were counted. "
            "Move it elsewhere to start afresh."
        )
        file.seek(-MOST_BYTES, os.SEEK_END)
        file.readline(limits.LINE_BYTES)
    skipped: dict[str, list[int]] = {}
    useless = 0
    for number, line in enumerate(_bounded_lines(file), 1):
        try:
            yield files.decode(line, _decoder, SCORES_VERSION)
        except files.Unusable as unusable:
            useless += 1
            if line.strip():
                skipped.setdefault(files.skipped(name, unusable), []).append(number)
        if useless == _MOST_USELESS_LINES:
            warn(f"{name} was read only as far as line {number}: too little of it is scores.")
            break
    for sentence, (first, *others) in skipped.items():
        more = f" So it is with {counted(len(others), 'more line')}." if others else ""
        warn(f"Line {first} of {sentence}{more}")


def _bounded_lines(file: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long to be a score, only the start is held in memory."""
    is_new_line = True
    while part := file.readline(limits.LINE_BYTES):
        if is_new_line:
            yield part
        is_new_line = part.endswith(b"\n")
