"""Words for the all-time scores, for the `scores` command and the start screen."""

from collections import Counter
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from shithead_lan.store.scoreboard import PlayerScore, Scoreboard
from shithead_lan.store.scores import Scores
from shithead_lan.text import counted, listed, printable

_MOST_RIVALRIES = 10


def score_lines(scores: Scores) -> Iterator[str]:
    """The scores as text: games with friends, and then practice."""
    friends, practice = scores.friends, scores.practice
    if not (friends.players or practice.players):
        yield "No games yet. Start one with `shithead-lan play`."
        return
    if friends.players:
        yield from _friends_lines(friends)
    else:
        yield "No games with friends yet. Open a table with `shithead-lan host`."
    if practice.players:
        yield ""
        yield f"Practice against your own bots ({counted(practice.games, 'game')})"
        yield from _table(practice, None)


def _friends_lines(board: Scoreboard) -> Iterator[str]:
    names, it = _names(board), board.title_holder()
    yield f'{names[it.id]} is "It". The last to lose deals next.' if it else 'Nobody is "It".'
    yield ""
    yield f"With friends ({counted(board.games, 'game')})"
    yield from _table(board, it)
    if rivalries := _rivalries(board):
        yield ""
        yield "Head to head: who finished ahead"
        for one, other, ahead, behind in rivalries:
            yield f"{names[one.id]} against {names[other.id]}: {ahead}-{behind}"
    if board.unconfirmed:
        who = [f"{names[s.id]} {s.unconfirmed}" for s in _ordered(board) if s.unconfirmed]
        yield ""
        yield f"Unconfirmed ({counted(board.unconfirmed, 'game')}): {listed(who)}."
        yield "Too few players stayed to stand behind these results, so they are not counted."


def _table(board: Scoreboard, it: PlayerScore | None) -> Iterator[str]:
    names = _names(board)
    labels = {s.id: names[s.id] + " (bot)" * s.bot for s in board.players.values()}
    width = max(map(cell_len, [*labels.values(), "Player"]))
    yield f"{'Player':{width}}  Games  First   Last  Streak"
    for s in _ordered(board):
        streak = f"{'won' if s.streak > 0 else 'lost'} {abs(s.streak)}" * (abs(s.streak) > 1)
        counts = f"{s.games:5}  {s.first:5}  {s.last:5}  {streak:7}{'  It' * (s is it)}"
        yield f"{set_cell_size(labels[s.id], width)}  {counts}".rstrip()
    by_matches = sorted(_ordered(board), key=lambda s: -s.matches_won)
    if champions := [f"{names[s.id]} {s.matches_won}" for s in by_matches if s.matches_won]:
        yield f"Matches won: {listed(champions)}."


def _ordered(board: Scoreboard) -> list[PlayerScore]:
    return sorted(board.players.values(), key=lambda s: (-s.games, s.last, -s.first, s.name))


def _names(board: Scoreboard) -> dict[str, str]:
    """Names by id. Two computers, or two terminals, may go by one name."""
    uses = Counter(s.name for s in board.players.values())
    return {
        s.id: printable(s.name + f" #{s.id[:4]}" * (uses[s.name] > 1))
        for s in board.players.values()
    }


def _rivalries(board: Scoreboard) -> list[tuple[PlayerScore, PlayerScore, int, int]]:
    """The pairs of people who have met most, each with its leader first."""
    pairs = [
        (one, other, ahead, behind)
        for one in _ordered(board)
        for other, ahead, behind in board.opponents(one)
        if not (one.bot or other.bot) and (ahead, one.id) > (behind, other.id)
    ]
    return sorted(pairs, key=lambda pair: -pair[2] - pair[3])[:_MOST_RIVALRIES]
