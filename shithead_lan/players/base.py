"""What every chooser of moves has in common, whether it is built in or a program."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.events import Event
from shithead_lan.game.moves import Move
from shithead_lan.game.position import Ending
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import View, imagine

FaultKind: TypeAlias = Literal["timeout", "crashed", "malformed", "illegal_move"]
Warn: TypeAlias = Callable[[str], None]
# Called every few milliseconds of thinking or waiting. It raises to call the player off.
Checkpoint: TypeAlias = Callable[[], None]

# Time for a move that cuts no search short, so that a busy machine gives the same moves.
UNHURRIED_SECONDS = 600


class Fault(msgspec.Struct, frozen=True, tag="fault", tag_field="type"):
    """What a bot did wrong. `cause` follows its name in a sentence; `stderr` is the last lines."""

    fault: FaultKind
    cause: str
    fix: str
    request: str = ""
    stderr: tuple[str, ...] = ()


class Faulted(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Observation(msgspec.Struct, frozen=True, gc=False):
    """A seat's view, the events since it last looked, and its time for this move."""

    view: View
    events: Sequence[Event]
    seconds: float


Observe: TypeAlias = Callable[[], Observation]
Hear: TypeAlias = Callable[[], Sequence[Event]]


def no_checkpoint() -> None:
    """The Checkpoint of a player that has its thread to itself."""


def choices_in(referee: Referee, view: View) -> list[Move]:
    """`Referee.choices`, for the seat whose view this is."""
    position = imagine(view)
    referee.sort(position)
    assert view.seat is not None
    return referee.choices(position, view.seat)


class Strategy:
    """Plays one seat at a time, for many games. Its methods block."""

    name: str
    # What it has to say about the move that it last chose. The arena saves it with the game.
    note = ""
    # Whether `choose` may be given jumps: a throw-in, or a jump in while it is another seat's turn.
    # The last of them is then the `Jump()` that declines. The caller holds its plays for it.
    takes_jumps = False

    def __init__(self, checkpoint: Checkpoint = no_checkpoint) -> None:
        self._checkpoint = checkpoint

    def greet(self) -> None:
        """Get ready to play, at first and again after a fault. May raise Faulted."""

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        raise NotImplementedError

    def choose(self, legal: Sequence[Move], idle: int, look: Observe) -> Move:
        """A legal move, or Faulted. A view is slow to build, so only `look` builds one."""
        raise NotImplementedError

    def end(self, ranking: Sequence[int], ending: Ending, hear: Hear) -> None:
        """The game is over. `hear` gives the events since the player last looked."""

    def close(self) -> None:
        """Release whatever the player holds."""
