"""The messages of the bot protocol, as protocol/bot.md describes them."""

from typing import Any, TypeAlias

import msgspec

from shithead_lan.game.events import Event
from shithead_lan.game.moves import Move
from shithead_lan.game.position import Ending
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import View
from shithead_lan.players.base import FaultKind

PROTOCOL = 1
# A seed fits a signed 32-bit integer, so that every language holds it exactly.
SEED_BITS = 31
NOTE_CHARACTERS = 200


class _Message(msgspec.Struct, frozen=True, tag_field="type", gc=False):
    pass


class Hello(_Message, frozen=True, tag="hello"):
    """The first message. `protocol` is the highest version on offer."""

    protocol: int


class Start(_Message, frozen=True, tag="start"):
    """A game begins. `seed` is for the bot's own random choices, and says nothing
    of the deck.
    """

    game: int
    seat: int
    players: tuple[str, ...]
    rules: Rules
    seed: int


class Turn(_Message, frozen=True, tag="turn"):
    """The bot must move, or answer the offer of a jump. `events` are those since it last heard."""

    id: int
    game: int
    time_ms: int
    rules: Rules
    view: View
    events: tuple[Event, ...]
    legal: tuple[Move, ...]


class Error(_Message, frozen=True, tag="error"):
    """The turn with this `id` ended in a fault."""

    id: int
    code: FaultKind
    message: str


class End(_Message, frozen=True, tag="end"):
    """The game is over. `ranking` holds seats, best first."""

    game: int
    ranking: tuple[int, ...]
    ending: Ending
    events: tuple[Event, ...]


class HelloReply(_Message, frozen=True, tag="hello"):
    """The bot's answer to `hello`: the highest version it speaks, at most the one offered.

    `jumps` asks for a `turn` whenever it could jump in or throw in. Only true does that.
    """

    protocol: int
    name: str = ""
    jumps: Any = False


class MoveReply(_Message, frozen=True, tag="move", omit_defaults=True):
    """The bot's answer to the `turn` with this `id`. `note` is for the bot's author to read."""

    id: int
    move: Move
    note: Any = None


ToBot: TypeAlias = Hello | Start | Turn | Error | End
FromBot: TypeAlias = HelloReply | MoveReply
