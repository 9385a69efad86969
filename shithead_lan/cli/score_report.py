"""What `scores --json` prints."""

import msgspec

from shithead_lan.store.scores import PlayerScore, Scores


class Counts(msgspec.Struct, frozen=True):
    """`streak` is the wins in a row or, below zero, the losses in a row."""

    games: int = 0
    first: int = 0
    last: int = 0
    streak: int = 0
    best_streak: int = 0


class Opponent(msgspec.Struct, frozen=True):
    """How often the player finished ahead of this one, and behind, in games with friends."""

    id: str
    ahead: int
    behind: int


class Standing(msgspec.Struct, tag="player"):
    """One player's results. `it_since` is when they last became "It" among friends, if they are.

    `games`, `first` and `last` are the sums of `friends` and `practice`. `unconfirmed` games are
    in no other count.
    """

    name: str
    id: str
    bot: bool
    games: int = 0
    first: int = 0
    last: int = 0
    it_since: int | None = None
    unconfirmed: int = 0
    friends: Counts = Counts()
    practice: Counts = Counts()
    versus: tuple[Opponent, ...] = ()


def standings(scores: Scores) -> list[Standing]:
    """A line for each player, those with most games first."""
    players = scores.practice.players | scores.friends.players
    lines = [_standing(scores, player) for player in players]
    return sorted(lines, key=lambda line: (-line.games, line.last, line.name))


def _standing(scores: Scores, player: str) -> Standing:
    social = scores.friends.players.get(player)
    solo = scores.practice.players.get(player)
    known = min(filter(None, (social, solo)), key=lambda score: score.bot)
    friends = _counts(social)
    practice = _counts(solo)
    opponents = scores.friends.opponents(social) if social else []
    return Standing(
        name=known.name,
        id=player,
        bot=known.bot,
        games=friends.games + practice.games,
        first=friends.first + practice.first,
        last=friends.last + practice.last,
        it_since=scores.friends.it_since(player),
        unconfirmed=social.unconfirmed if social else 0,
        friends=friends,
        practice=practice,
        versus=tuple(Opponent(other.id, ahead, behind) for other, ahead, behind in opponents),
    )


def _counts(score: PlayerScore | None) -> Counts:
    if score is None:
        return Counts()
    return Counts(score.games, score.first, score.last, score.streak, score.best_streak)
