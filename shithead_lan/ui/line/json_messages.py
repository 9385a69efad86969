"""Every line that `--json` prints at a table."""

from typing import Literal, TypeAlias

import msgspec
from msgspec import UNSET, UnsetType

from shithead_lan import limits
from shithead_lan.game.cards import Rank
from shithead_lan.game.events import Event
from shithead_lan.game.moves import Move
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import View
from shithead_lan.session.model.commands import RequestId, Shape
from shithead_lan.session.model.snapshot import Listening, Player, Result, Said
from shithead_lan.session.model.standings import Standings


class _Answer(msgspec.Struct, frozen=True, kw_only=True):
    """A line that quotes the `id` of the object that it answers, if that had one."""

    id: RequestId | UnsetType = UNSET


class LobbyLine(_Answer, frozen=True, tag="lobby"):
    """Who sits for the next game, and on what terms. Printed when any of it changes.

    `match` is the number of games in a match.
    """

    players: tuple[Player, ...]
    rules: Rules
    turn_seconds: float | None = None
    grace_seconds: float = limits.GRACE_SECONDS
    hints: bool = True
    match: int | None = None


class RulesLine(msgspec.Struct, frozen=True, tag="rules_changed"):
    """The rules for the next game, and a line of text for each difference."""

    rules: Rules
    changes: tuple[str, ...]


class Alert(msgspec.Struct, frozen=True):
    """One thing to know. Each of `answers` is a line for stdin."""

    text: str
    seconds_left: int | None
    answers: tuple[str, ...]
    details: tuple[str, ...]


class StatusLine(_Answer, frozen=True, tag="status"):
    """All that holds the table up or may be answered, other than a move. It replaces the last.

    `waiting_for` names those who are not answering. `must_accept` means that the rules or timers
    have changed, and that this seat is dealt in only once it sends `ready`.
    """

    connection: Literal["online", "offline", "unsure"] = "online"
    paused: bool = False
    waiting_for: tuple[str, ...] = ()
    must_accept: bool = False
    alerts: tuple[Alert, ...] = ()


class DealtLine(msgspec.Struct, frozen=True, tag="dealt"):
    """`ms` runs from the entry that opens the game until this peer has verified the deal.

    `players` are by seat, and `rules` are those of this game.
    """

    game: int
    ms: int
    players: tuple[Player, ...]
    rules: Rules


class ThrewLine(msgspec.Struct, frozen=True, tag="threw"):
    """What the people threw for the deal, by seat. It is null for a seat that took no part."""

    game: int
    throws: tuple[Shape | None, ...]


class RedealtLine(msgspec.Struct, frozen=True, tag="redealt"):
    """The unseen cards were dealt again, because somebody left."""

    game: int
    ms: int


class EventsLine(msgspec.Struct, frozen=True, tag="events"):
    """What happened, as this seat saw it. Left out while a bot plays the seat."""

    game: int
    events: tuple[Event, ...]


class TurnLine(_Answer, frozen=True, tag="turn"):
    """Answer on stdin with a move object, or with a move as a person would type it."""

    game: int
    view: View
    legal: tuple[Move, ...]
    turn_id: int


class ViewLine(_Answer, frozen=True, tag="view"):
    """The game, when there is nothing to choose. A spectator's `view.seat` is null."""

    game: int
    view: View


class JumpLine(_Answer, frozen=True, tag="jump"):
    """Cards that may be laid out of turn. Send one of `legal` at once, or nothing.

    `race_for` is the rank that the dealer has called, in the race that opens a game.
    """

    game: int
    view: View
    legal: tuple[Move, ...]
    turn_id: int
    race_for: Rank | None


class HintLine(_Answer, frozen=True, tag="hint"):
    move: Move
    reason: str = ""


class RefusedLine(_Answer, frozen=True, tag="refused"):
    """Why a line of stdin was not carried out."""

    text: str


class DoneLine(_Answer, frozen=True, tag="done"):
    """The object with this id was carried out."""


class NoticeLine(_Answer, frozen=True, tag="notice"):
    """Anything else that is worth a sentence."""

    text: str


class ResultLine(Result, frozen=True, tag="result"):
    """How a game ended, and the path of its record.

    A result that is not `confirmed` counts for nobody. `disconnected` seats said no goodbye.
    """

    record: str
    confirmed: bool = True
    disconnected: tuple[int, ...] = ()


class StandingsLine(Standings, frozen=True, tag="standings"):
    """The night so far. Printed for `scores`, and after each game of a match."""

    id: RequestId | UnsetType = UNSET


Line: TypeAlias = (
    Listening
    | LobbyLine
    | DealtLine
    | RedealtLine
    | EventsLine
    | TurnLine
    | HintLine
    | RefusedLine
    | Said
    | NoticeLine
    | DoneLine
    | ViewLine
    | ThrewLine
    | ResultLine
    | RulesLine
    | StatusLine
    | JumpLine
    | StandingsLine
)
