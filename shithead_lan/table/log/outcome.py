"""How a game ended, as plain data. Scores and front ends read it without the cryptography."""

from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.position import Ending

Audit: TypeAlias = Literal["clean", "incomplete", "failed"]


class Player(msgspec.Struct, frozen=True):
    """`id` stays the same from game to game and from table to table."""

    name: str
    id: str
    bot: bool


class Result(msgspec.Struct, frozen=True):
    """Seats are numbers, and `ranking` is best first (empty for a void game).

    `it` is the seat that takes the title: a cheat's if one was named before the last move, and
    otherwise the last, unless too few peers stand behind the result.
    `findings` says in words what each cheat did. `time` is the start, in Unix seconds.
    """

    game: int
    id: str
    time: int
    table: str
    rules: str
    players: tuple[Player, ...]
    ranking: tuple[int, ...]
    ending: Ending
    it: int | None
    departed: tuple[int, ...]
    cheated: tuple[int, ...]
    findings: tuple[str, ...]
    audit: Audit
    head: str


class Forfeit(msgspec.Struct, frozen=True):
    """`players` are the leaver's own, and `it` is the id of the one who must rank last, if any."""

    id: str
    time: int
    players: tuple[Player, ...]
    it: str | None
