"""What the core needs from outside: the data folder, bots and the coach.

The product and the simulator each supply their own. The core calls a plain method at once. It
never awaits: it passes an `async` method out as the job of a `Later` effect.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from shithead_lan.game.events import Event
from shithead_lan.game.moves import Move
from shithead_lan.game.position import Ending
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Finished, Hint
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.outcome import Forfeit
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.scores.scored_game import ScoredGame
from shithead_lan.table.wire.messages import Lobby, Member, Start


class Store(Protocol):
    """The data folder. A method that cannot write raises Failure.

    `bots` is always the command of each of this peer's seats, with None for the person's.
    """

    def begin_journal(
        self, start: Start, secrets: Secrets, lobby: Lobby, bots: tuple[str | None, ...]
    ) -> None: ...

    def add_to_journal(self, line: bytes, *, sync: bool) -> None: ...

    def discard_journal(self) -> None: ...

    def save_table(self, lobby: Lobby, member: Member, bots: tuple[str | None, ...]) -> None: ...

    def discard_table(self) -> None: ...

    def save_unfinished(self, log: Log, head: Node) -> str:
        """Keep the record of a game that has no result, and say where."""

    def save_game(self, log: Log, head: Node) -> Finished: ...

    def save_score(self, game: ScoredGame) -> None: ...

    def save_forfeit(self, forfeit: Forfeit) -> None: ...

    def it_since(self, player: str, *, practice: bool) -> int | None: ...

    async def load_rules(self, source: str) -> Rules: ...

    def save_rules(self, name: str, rules: Rules) -> Rules:
        """Gives the rules as they were named."""

    def remember_rules(self, rules: Rules) -> None: ...


class Bot(Protocol):
    """A running bot. It hears of things in the order of these calls, none of which waits for it."""

    command: str
    name: str
    takes_jumps: bool

    def begin_game(
        self, game: int, seat: int, players: Sequence[str], referee: Referee
    ) -> None: ...

    def ask(
        self, view: View, events: Sequence[Event], seconds: float
    ) -> Callable[[], Awaitable[Move]]:
        """Put a question. Gives the job that waits for its answer."""

    def end_game(self, ranking: Sequence[int], ending: Ending, events: Sequence[Event]) -> None: ...

    def dismiss(self) -> None: ...


class Players(Protocol):
    """Starts bots, and advises the person. `history` is the events that their seat has seen."""

    async def start_bot(self, command: str) -> Bot:
        """Raises Failure if it will not start or say hello."""

    async def suggest(self, referee: Referee, view: View, history: Sequence[Event]) -> Move:
        """A quick move, to make for the person or to offer as their default."""

    async def hint(self, referee: Referee, view: View, history: Sequence[Event]) -> Hint:
        """The coach's move, with its reason."""
