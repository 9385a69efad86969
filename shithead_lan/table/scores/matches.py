"""Which games make up a match, and who has won it. A champion is worked out, and never stored."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from shithead_lan.table.log.config import player_id
from shithead_lan.table.scores.scoreboard import Scoreboard
from shithead_lan.table.scores.scored_game import ScoredGame
from shithead_lan.table.wire.messages import Match, Member


def has_quorum(match: Match, keys: Collection[str]) -> bool:
    """Whether these peers are more than half of the match's roster."""
    return 2 * len(set(match.roster).intersection(keys)) > len(match.roster)


def games_of(match: Match, games: Iterable[ScoredGame]) -> tuple[ScoredGame, ...]:
    """Those of one table's games that count towards a match."""
    return tuple(game for game in games if game.counts and _belongs(game, match))


def champions(match: Match, games: Sequence[ScoredGame]) -> tuple[str, ...]:
    """The ids of those who won the match of these games: none until it is over."""
    if len(games) < match.length:
        return ()
    places = Scoreboard(games).places(gone=bots_gone(games))
    return tuple(score.id for place, score in places if place == 0)


def matches_won(games: Sequence[ScoredGame]) -> Counter[str]:
    """How many matches each player has won, by id, over the games of any tables."""
    by_terms: defaultdict[tuple[str | None, Match | None], list[ScoredGame]] = defaultdict(list)
    for game in games:
        by_terms[game.table, game.match].append(game)
    won: Counter[str] = Counter()
    for (table, match), dealt in by_terms.items():
        if match:
            earlier = by_terms.get((table, None), []) if match.first_game else []
            won.update(champions(match, games_of(match, [*earlier, *dealt])))
    return won


def bots_gone(games: Sequence[ScoredGame], seated: Iterable[Member] | None = None) -> set[str]:
    """The ids of the added bots in these games that are not `seated`: by default, in the last one.

    A bot goes home with whoever runs it, and should not lead those who stayed.
    """
    deals = [game.signed.start.peers for game in games if game.signed]
    if seated is None:
        seated = deals[-1] if deals else ()
    return _added_bots({peer for peers in deals for peer in peers}) - _added_bots(seated)


def _added_bots(members: Iterable[Member]) -> set[str]:
    return {player_id(m.key, seat) for m in members for seat in m.seats if seat.added}


def _belongs(game: ScoredGame, match: Match) -> bool:
    if game.signed:
        return game.match == match and has_quorum(match, game.keys)
    # The match was begun under version 2 of the protocol, where it was a range of numbers.
    return match.first_game is not None and 0 <= game.result.game - match.first_game < match.length
