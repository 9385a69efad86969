"""A contest's results in words and tables, for a terminal. The page uses the same wording.

None of it shows the seed, since any of it may be passed round the class.
"""

from collections.abc import Iterator

from rich.cells import cell_len

from shithead_lan.arena.contest.results import ContestResults, Entry
from shithead_lan.arena.report import table_lines
from shithead_lan.text import counted

_CROSS_CELL = 4


def report_lines(results: ContestResults, width: int) -> Iterator[str]:
    """The cross table and the problems, and then the standings, which so stay on the screen."""
    yield from _cross_table(results, width)
    notes = [f"{bot.name}: {text}" for bot in results.bots for text in problems(bot)]
    if notes:
        yield from notes
        yield ""
    yield f"{summary(results)}\n"
    rows = [
        [str(bot.rank), bot.name, *rating_words(bot), won(bot), str(bot.faults)]
        for _, bot in results.ranked()
    ]
    yield from table_lines(
        ["", "bot", "rating", "95%", won_heading(results), "faults"], rows, "rlrlrr"
    )


def summary(results: ContestResults) -> str:
    games = f"{results.games:,} games"
    if results.interrupted:
        games = f"Stopped after {results.games:,} of {results.games_planned:,} games"
    each = f"{results.games_per_pairing:,} a pairing"
    if results.seats > 2:
        each = f"tables of {results.seats}, at least {each}"
    return f"{games} of {results.rules}: {each}, {counted(results.stalemates, 'stalemate')}"


def cross_table_key(results: ContestResults) -> str:
    verb = "won from" if results.seats == 2 else "finished ahead of"
    return f"The share of games, in %, that the bot of each row {verb} that of each column."


def problems(bot: Entry) -> Iterator[str]:
    if bot.broken:
        yield f"Broken. {bot.broken}"
    elif bot.forfeits:
        yield f"It kept running out of time, and so forfeited {counted(bot.forfeits, 'game')}."
    yield from bot.problems


def never_played(bot: Entry) -> bool:
    return bool(bot.broken) and bot.forfeits == bot.games


def players(results: ContestResults) -> list[tuple[int, Entry]]:
    """The bots that have played, best first, each with its place in `bots`."""
    return [(place, bot) for place, bot in results.ranked() if not never_played(bot)]


def rating_words(bot: Entry) -> tuple[str, str]:
    if never_played(bot):
        return "broken", ""
    low, high = bot.rating_interval
    return f"{bot.rating:.0f}", f"+/-{(high - low) / 2:.0f}"


def won_heading(results: ContestResults) -> str:
    """At a larger table, every seat but the loser's has a win."""
    return "won" if results.seats == 2 else "not lost"


def unplayed_wins(results: ContestResults, bot: Entry) -> int:
    rivals = zip(results.bots, bot.wins_against, strict=True)
    return sum(wins for rival, wins in rivals if never_played(rival))


def won(bot: Entry) -> str:
    return f"{bot.wins / bot.games:.1%}" if bot.games else ""


def percent_against(bot: Entry, rival: int) -> int | None:
    games = bot.games_against[rival]
    return round(100 * bot.wins_against[rival] / games) if games else None


def _cross_table(results: ContestResults, width: int) -> Iterator[str]:
    """Only if it fits. The page always has it."""
    ranked = players(results)
    names_width = max(cell_len(bot.name) for bot in results.bots)
    if len(ranked) < 2 or names_width + _CROSS_CELL * (len(ranked) + 1) > width:
        return
    rows = [
        [f"#{row}", bot.name, *(_cell(percent_against(bot, rival)) for rival, _ in ranked)]
        for row, (_, bot) in enumerate(ranked, 1)
    ]
    heading = ["", "bot", *(row[0].rjust(3) for row in rows)]
    yield f"{cross_table_key(results)}\n"
    yield from table_lines(heading, rows, "rl" + "r" * len(ranked), gap=1)
    yield ""


def _cell(percent: int | None) -> str:
    return "-" if percent is None else str(percent)
