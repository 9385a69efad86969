"""A table's standings: tonight's, its match's and its season's. A pure function of the results."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from shithead_lan.session.model.standings import HeadToHead, MatchScore, PlayerStanding, Standings
from shithead_lan.table.scores import matches
from shithead_lan.table.scores.scoreboard import Scoreboard
from shithead_lan.table.scores.scored_game import ScoredGame
from shithead_lan.table.scores.season import Season
from shithead_lan.table.wire.messages import Match


@lru_cache(maxsize=16)  # Every snapshot asks, and a season never changes.
def standings_of(season: Season) -> Standings:
    lobby = season.lobby
    evenings = {game.evening for game in season.games}
    has_history = bool(evenings - {lobby.evening})
    return Standings(
        players=ranked(season.tonight, matches.bots_gone(season.tonight, lobby.members)),
        games=len(season.tonight),
        unconfirmed=season.unconfirmed,
        match=_match_score(season, lobby.match) if lobby.match else None,
        season=ranked(season.games, matches.bots_gone(season.games)) if has_history else (),
        evenings=len(evenings),
    )


def ranked(games: Sequence[ScoredGame], gone: Collection[str] = ()) -> tuple[PlayerStanding, ...]:
    """The players of these games, best first. The bots that have `gone` come after the rest."""
    board = Scoreboard(games)
    return tuple(
        PlayerStanding(
            name=score.name,
            id=score.id,
            bot=score.bot,
            place=place,
            points=score.points,
            games=score.games,
            first=score.first,
            last=score.last,
            streak=score.streak,
            versus=tuple(
                HeadToHead(other.name, other.id, ahead, behind)
                for other, ahead, behind in board.opponents(score)
            ),
            gone=score.id in gone,
        )
        for place, score in board.places(gone)
    )


def _match_score(season: Season, match: Match) -> MatchScore:
    games = season.match_games
    # Once a match is over, nobody's coming or going changes its table.
    seated = None if season.is_match_over else season.lobby.members
    names = {peer.key: peer.name for g in games if g.signed for peer in g.signed.start.peers}
    return MatchScore(
        length=match.length,
        played=len(games),
        players=ranked(games, matches.bots_gone(games, seated)),
        champions=matches.champions(match, games),
        missing=tuple(names.get(key, "a player") for key in season.missing_from_match),
    )
