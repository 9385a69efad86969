"""An arena's results in words and tables, for a terminal."""

import io
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from shithead_lan.arena.play import seat_names
from shithead_lan.arena.stats import GameResult, Standing, Standings
from shithead_lan.arena.worker import ArenaConfig
from shithead_lan.text import counted, listed


def table_lines(
    heading: Sequence[str], rows: Sequence[Sequence[str]], align: str, gap: int = 2
) -> list[str]:
    """Columns of plain text, never wrapped. `align` has an `l` or an `r` for each."""
    columns = (
        Column(Text(words), justify="left" if side == "l" else "right", no_wrap=True)
        for words, side in zip(heading, align, strict=True)
    )
    table = Table(*columns, box=None, padding=(0, gap, 0, 0), pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    text = io.StringIO()
    Console(file=text, width=10_000, color_system=None).print(table)
    return [line.rstrip() for line in text.getvalue().splitlines()]


def game_line(game: GameResult, names: Sequence[str]) -> str:
    ranking = ", ".join(
        names[bot] + (f" ({game.faults[bot]})" if bot in game.faults else "")
        for bot in game.ranking
    )
    return f"Game {game.game}: {ranking}; {_spaced(game.ending)}, {counted(game.moves, 'move')}"


def report_lines(standings: Standings, config: ArenaConfig) -> Iterator[str]:
    games = standings.games
    if standings.interrupted:
        yield f"Stopped after {games} of {counted(len(config.game_numbers), 'game')}."
    if not games:
        return
    yield (
        f"{counted(games, 'game')} of {standings.rules} with --seed {standings.seed}: "
        f"{standings.moves:,} moves in {standings.seconds:.1f} s, "
        f"{counted(standings.stalemates, 'stalemate')}\n"
    )
    names = seat_names([bot.name for bot in standings.bots])
    ranked = sorted(zip(names, standings.bots, strict=True), key=lambda r: (r[1].last, -r[1].first))
    rows = [
        [
            name,
            _share(bot.first, games, bot.first_interval),
            _share(bot.last, games, bot.last_interval),
            f"{bot.mean_ms:.3f}",
            ", ".join(f"{n} {kind}" for kind, n in bot.faults_by_kind.items() if n) or "0",
        ]
        for name, bot in ranked
    ]
    yield from table_lines(
        ["bot", "first (95%)", "last (95%)", "ms a move", "faults"], rows, "lllrl"
    )
    yield from _ending_lines(standings, ranked)
    test = standings.sprt
    if test:
        deals = f"{max(test.sweeps)} deals to {min(test.sweeps)}"
        if test.better is not None:
            yield f"\n{names[test.better]} is better: it won both games of {deals}."
        elif not standings.interrupted:
            yield "\nNeither bot was shown to be better. More --games may tell them apart."
    folders = [str(folder) for folder in (config.save_all, config.save_lost) if folder]
    if folders:
        saved = counted(standings.saved, "game" if config.save_all else "lost game")
        yield f"\nSaved {saved} in {listed(folders)}."
        if standings.saved:
            yield "Step through one with: shithead-lan replay FILE"


def _ending_lines(standings: Standings, ranked: Sequence[tuple[str, Standing]]) -> Iterator[str]:
    """Only if the games did not all end one way."""
    endings = {ending: games for ending, games in standings.endings.items() if games}
    if len(endings) > 1:
        heading = [f"{_spaced(ending)} ({games})" for ending, games in endings.items()]
        rows = [
            [name, *(f"{bot.by_ending[e].first} / {bot.by_ending[e].last}" for e in endings)]
            for name, bot in ranked
        ]
        yield ""
        yield from table_lines(["first / last", *heading], rows, "l" + "r" * len(endings))


def _share(count: int, games: int, interval: tuple[float, float]) -> str:
    low, high = interval
    return f"{count / games:6.1%} ({100 * low:.1f}-{100 * high:.1f})"


def _spaced(ending: str) -> str:
    return ending.replace("_", " ")
