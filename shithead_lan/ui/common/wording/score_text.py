"""The all-time scores as lines of text: friends, their seasons, and practice."""

from collections import Counter
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size

from shithead_lan.store.scores import PlayerScore, Scoreboard, Scores
from shithead_lan.text import counted, listed, printable

_MOST_RIVALRIES = 10
_MOST_SEASONS = 3


def score_lines(scores: Scores) -> Iterator[str]:
    friends = scores.friends
    practice = scores.practice
    if not (friends.players or practice.players):
        yield "No games yet. Start one with `shithead-lan play`."
        return
    if friends.players:
        yield from _friends_lines(friends, scores.matches_won(practice=False))
    else:
        yield "No games with friends yet. Open a table with `shithead-lan host`."
    for table in scores.regular_tables()[:_MOST_SEASONS]:
        yield ""
        yield from season_lines(scores, table)
    if practice.players:
        yield ""
        yield f"Practice against your own bots ({counted(practice.games, 'game')})"
        yield from _table(practice, None)
        yield from _champions(practice, scores.matches_won(practice=True))


def _friends_lines(board: Scoreboard, matches_won: Counter[str]) -> Iterator[str]:
    names = _names(board)
    it = board.title_holder()
    if it:
        yield f"{names[it.id]} is the shithead. The last to lose deals next."
    else:
        yield "Nobody is the shithead."
    yield ""
    yield f"With friends ({counted(board.games, 'game')})"
    yield from _table(board, it)
    yield from _champions(board, matches_won)
    rivalries = _rivalries(board)
    if rivalries:
        yield ""
        yield "Head to head: who finished ahead"
        for one, other, ahead, behind in rivalries:
            yield f"{names[one.id]} against {names[other.id]}: {ahead}-{behind}"
    if board.unconfirmed:
        who = [f"{names[s.id]} {s.unconfirmed}" for s in _ordered(board) if s.unconfirmed]
        yield ""
        yield f"Unconfirmed ({counted(board.unconfirmed, 'game')}): {listed(who)}."
        yield "Too few players stayed to stand behind these results, so they are not counted."


def season_lines(scores: Scores, table: str) -> Iterator[str]:
    """The standings over every evening at the table with this id."""
    season = scores.season(table)
    if season is None:
        yield "No game has counted at this table yet."
        return
    board = season.board
    size = f"{counted(board.games, 'game')} on {counted(season.evenings, 'evening')}"
    yield f"The season at {printable(season.name)} ({size})"
    labels = _labels(board)
    width = max(map(cell_len, [*labels.values(), "Player"]))
    yield f"    {'Player':{width}}  Points  Games  First   Last"
    for place, score in board.places(season.gone):
        label = set_cell_size(labels[score.id], width)
        counts = f"{score.points:6}  {score.games:5}  {score.first:5}  {score.last:5}"
        yield f"{place + 1:2}. {label}  {counts}"


def _table(board: Scoreboard, it: PlayerScore | None) -> Iterator[str]:
    """The people, and then the bots."""
    labels = _labels(board)
    width = max(map(cell_len, [*labels.values(), "Player"]))
    people = [score for score in _ordered(board) if not score.bot]
    bots = [score for score in _ordered(board) if score.bot]
    yield f"{'Player':{width}}  Games  First   Last  Streak"
    for score in [*people, *bots]:
        if people and bots and score is bots[0]:
            yield ""
        label = set_cell_size(labels[score.id], width)
        counts = f"{score.games:5}  {score.first:5}  {score.last:5}  {_streak(score):7}"
        title = "  Shithead" if score is it else ""
        yield f"{label}  {counts}{title}".rstrip()


def _streak(score: PlayerScore) -> str:
    if score.streak > 1:
        return f"won {score.streak}"
    return f"lost {-score.streak}" if score.streak < -1 else ""


def _champions(board: Scoreboard, won: Counter[str]) -> Iterator[str]:
    names = _names(board)
    by_matches = sorted(_ordered(board), key=lambda score: -won[score.id])
    champions = [f"{names[score.id]} {won[score.id]}" for score in by_matches if won[score.id]]
    if champions:
        yield f"Matches won: {listed(champions)}."


def _ordered(board: Scoreboard) -> list[PlayerScore]:
    return sorted(board.players.values(), key=lambda s: (-s.games, s.last, -s.first, s.name))


def _names(board: Scoreboard) -> dict[str, str]:
    """Names by id. Where two people or two bots go by one name, the start of the id follows it."""
    uses = Counter((score.name, score.bot) for score in board.players.values())
    names = {}
    for score in board.players.values():
        suffix = f" #{score.id[:4]}" if uses[score.name, score.bot] > 1 else ""
        names[score.id] = printable(score.name + suffix)
    return names


def _labels(board: Scoreboard) -> dict[str, str]:
    return {
        player: f"{name} (bot)" if board.players[player].bot else name
        for player, name in _names(board).items()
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
