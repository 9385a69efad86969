"""The scores that a front end draws: a table's standings, its match, and one game's summary.

`session.scoring` works them out, and `ui.common.wording.result_text` puts them into words.
"""

from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.cards import Card
from shithead_lan.game.position import Seat


class HeadToHead(msgspec.Struct, frozen=True):
    """How often a player finished ahead of, and behind, the opponent with this name and id."""

    name: str
    id: str
    ahead: int
    behind: int


class PlayerStanding(msgspec.Struct, frozen=True):
    """One player's results in some of a table's games.

    A game gives a point for each player beaten. `place` counts from 0, and equals share one.
    `streak` is the wins in a row, or below zero the losses in a row. A bot that has `gone` with
    whoever ran it is placed after everybody else.
    """

    name: str
    id: str
    bot: bool = False
    place: int = 0
    points: int = 0
    games: int = 0
    first: int = 0
    last: int = 0
    streak: int = 0
    versus: tuple[HeadToHead, ...] = ()
    gone: bool = False


class MatchScore(msgspec.Struct, frozen=True):
    """A match of `length` counted games, of which `played` are over. `players` are best first.

    `champions` are ids: none until the match is over, and several after a tie. If half of those
    who began it have no seat, no game can count for it, and their names are `missing`.
    """

    length: int
    played: int = 0
    players: tuple[PlayerStanding, ...] = ()
    champions: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()


class Standings(msgspec.Struct, frozen=True):
    """Everybody who has played at this table tonight, best first, over the `games` that count.

    From the second of its `evenings`, `season` ranks all of its games. Every peer at the table has
    the same standings, but for `unconfirmed`: the games that this one saw end with no majority.
    """

    players: tuple[PlayerStanding, ...] = ()
    games: int = 0
    unconfirmed: int = 0
    match: MatchScore | None = None
    season: tuple[PlayerStanding, ...] = ()
    evenings: int = 0

    def of(self, player: str) -> PlayerStanding | None:
        """The standing of the player with this id, if they have played here."""
        return next((standing for standing in self.players if standing.id == player), None)


HighlightKind: TypeAlias = Literal[
    "blind_finish",  # went out on the blind card in `cards`
    "comeback",  # held `count` cards, the most of anybody, and did not lose
    "so_close",  # lost after being down to `count` cards
    "biggest_pick_up",  # took `count` cards at once
    "biggest_burn",  # burned `count` cards at once
    "blind_run",  # `count` blind cards in a row fitted
    "blind_misses",  # `count` blind cards did not fit
    "never_picked_up",
]


class Highlight(msgspec.Struct, frozen=True):
    """Something worth retelling that a seat did. `move` is its frame in the replay."""

    kind: HighlightKind
    seat: int
    move: int
    count: int = 0
    cards: tuple[Card, ...] = ()


class GameSummary(msgspec.Struct, frozen=True):
    """What there is to say of a finished game, beyond its result. Seats are those of the result.

    Attributes:
        confirmed: Most of the table stands behind the result. Otherwise it is in no count.
        practice: One computer ran every seat, so the game is kept apart from friends' scores.
        previous_it: The seat that held the title as the game began.
        disconnected: Seats that left with cards in hand, with no goodbye and no cheating.
        last_to_play: If the loser is one of those, the last of the seats that played it out.
        highlights: The best first.
        cards_left: Each seat's cards at the end. Those that the audit did not open are HIDDEN.
    """

    confirmed: bool = True
    practice: bool = False
    previous_it: int | None = None
    disconnected: tuple[int, ...] = ()
    last_to_play: int | None = None
    highlights: tuple[Highlight, ...] = ()
    cards_left: tuple[Seat, ...] = ()
