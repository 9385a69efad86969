"""A folder for each entrant: how it did, its faults, its stderr and some games that it lost.

Of other entries it shows only their names and their moves. Their notes and errors, which may quote
their code, were left out when the games were kept.
"""

import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from shithead_lan.arena.contest import report
from shithead_lan.arena.contest.entries import HandIn, folder_name
from shithead_lan.arena.contest.results import ContestResults, Entry, problems_of
from shithead_lan.store.contests import Journal, delete_reports, write_report
from shithead_lan.text import counted

_WIDTH = 79


def write_hand_backs(
    folder: Path, results: ContestResults, journal: Journal, entries: Mapping[int, HandIn]
) -> None:
    for (entry, hand_in), bot in zip(entries.items(), results.bots, strict=True):
        if not isinstance(hand_in.bot, str):
            _write(folder / folder_name(bot.name), results, bot, journal, entry)


def _write(folder: Path, results: ContestResults, bot: Entry, journal: Journal, entry: int) -> None:
    games = {}
    stderr = {}
    if entry in journal.trials:
        stderr["In its trial"] = journal.trials[entry].stderr
    for problem in problems_of(journal, entry, bot.faults_by_kind):
        stderr[f"Up to its first fault ({problem.kind})"] = problem.stderr
        if problem.file:
            games[f"lost-by-{folder_name(problem.kind)}.jsonl"] = problem.file
    for number, lost in enumerate(journal.lost.get(entry, []), 1):
        games[f"lost-{number}.jsonl"] = lost.file
    delete_reports(folder, "lost-*.jsonl")
    for name, game in games.items():
        write_report(folder / name, game.encode())
    printed = [f"--- {when} ---\n{text}" for when, text in stderr.items() if text]
    write_report(folder / "stderr.txt", "\n".join(printed).encode())
    paragraphs = _paragraphs(results, bot, list(games), has_stderr=bool(printed))
    write_report(folder / "README.txt", ("\n\n".join(paragraphs) + "\n").encode())


def _paragraphs(
    results: ContestResults, bot: Entry, games: list[str], has_stderr: bool
) -> Iterator[str]:
    yield f"{bot.name}\n{report.summary(results)}."
    if not report.never_played(bot):
        rating, margin = report.rating_words(bot)
        unplayed = report.unplayed_wins(results, bot)
        free = f" ({unplayed:,} unplayed, against broken entries)" if unplayed else ""
        yield _wrapped(
            f"It came {bot.rank} of {len(results.bots)}, with a rating of {rating} {margin}. "
            f"It won {bot.wins:,} of {counted(bot.games, 'game')}{free}, and lost {bot.faults:,} "
            f"by a fault and {bot.stalemates:,} by a stalemate. "
            f"A move took it {bot.mean_ms:.1f} ms."
        )
    problems = list(report.problems(bot))
    yield from map(_wrapped, problems)
    if problems:
        yield "To look for faults yourself:\n  shithead-lan bot check YOUR-BOT"
    if has_stderr:
        yield "The end of what it printed on stderr is in stderr.txt."
    if games:
        yield (
            "The .jsonl files here are games that it lost. Step through one, hear what the\n"
            "coach would have played, or ask your bot again for a move of its own there:\n"
            f"  shithead-lan replay {games[0]}\n"
            f"  shithead-lan review {games[0]}\n"
            f"  shithead-lan bot ask YOUR-BOT {games[0]} NUMBER"
        )


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
