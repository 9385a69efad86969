"""A finished game, move by move, for replay."""

import msgspec

from shithead_lan.game.events import Event
from shithead_lan.game.position import Position
from shithead_lan.game.rules.model import Rules


class Frame(msgspec.Struct, frozen=True, omit_defaults=True):
    """A position and the events that led to it. Cards that were never opened are HIDDEN.

    In a game from the arena, `note` is what the bot said of its move, or what its fault was.
    """

    position: Position
    events: tuple[Event, ...]
    note: str = ""


class Replay(msgspec.Struct, frozen=True, omit_defaults=True):
    """The first frame is the deal. `earlier_moves` is what the game's `Referee` was given."""

    rules: Rules
    players: tuple[str, ...]
    frames: tuple[Frame, ...]
    earlier_moves: bool = False
