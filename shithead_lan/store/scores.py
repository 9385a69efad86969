"""The results of every game seen here, one to a line, and the standings that follow from them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

import msgspec

from shithead_lan.store import files
from shithead_lan.table.result import Result


class _Line(msgspec.Struct, frozen=True, tag="score"):
    version: Literal[1]
    result: Result

    def __post_init__(self) -> None:
        seats = range(len(self.result.players))
        if not all(seat in seats for seat in self.result.ranking):
            raise ValueError("the ranking names a seat that is not there")


class Standing(msgspec.Struct, tag="player"):
    """One player's results. `it_since` is when they last became "It", if they still are."""

    name: str
    id: str
    bot: bool
    games: int = 0
    first: int = 0
    last: int = 0
    it_since: int | None = None


class Standings:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self.players: dict[str, Standing] = {}
        self._counted: set[str] = set()
        for result in results:
            self.count(result)

    def count(self, result: Result) -> None:
        # Two terminals with one data folder both store the game that they played together.
        if result.id in self._counted:
            return
        self._counted.add(result.id)
        for seat in result.ranking:
            player = result.players[seat]
            standing = self.players.setdefault(player.id, Standing("", player.id, player.bot))
            standing.name, standing.bot = player.name, player.bot
            standing.games += 1
            standing.first += seat == result.ranking[0]
            standing.last += seat == result.ranking[-1]
            if seat == result.it:
                standing.it_since = result.time
            elif seat != result.ranking[-1]:
                standing.it_since = None

    def it_since(self, player: str) -> int | None:
        return self.players[player].it_since if player in self.players else None


def add_score(result: Result) -> None:
    files.make_folder(files.home())
    with files.open_to_append(_path()) as file, files.writing(_path()):
        files.write_all(file, msgspec.json.encode(_Line(1, result)) + b"\n", sync=True)


def read_standings(warn: Callable[[str], None]) -> Standings:
    standings, damaged = Standings(), []
    decode = msgspec.json.Decoder(_Line).decode
    try:
        with _path().open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    standings.count(decode(line).result)
                except files.DAMAGE:
                    damaged += [number] if line.strip() else []
    except FileNotFoundError:
        pass
    except OSError as error:
        warn(f"Cannot read {files.shown(_path())}: {error.strerror}. Its scores were skipped.")
    if damaged:
        more = f" and {len(damaged) - 1} more" if len(damaged) > 1 else ""
        warn(f"Skipped damaged line {damaged[0]}{more} of {files.shown(_path())}; the rest count.")
    return standings


def _path() -> Path:
    return files.home() / "scores.jsonl"
