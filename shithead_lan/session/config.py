"""What a command asks of a session."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from shithead_lan import limits
from shithead_lan.store.journal import SavedGame
from shithead_lan.store.known_tables import KnownTable
from shithead_lan.store.tables import SavedTable
from shithead_lan.table.wire.messages import Settings


@dataclass(frozen=True)
class HostMode:
    """Open a table. `offline` is for playing against bots with no network.

    With `known`, it is another evening at that table. If a member has opened it already, the
    session joins them instead.
    """

    settings: Settings
    starts_at: int | None = None
    games: int | None = None
    offline: bool = False
    known: KnownTable | None = None


@dataclass(frozen=True)
class JoinMode:
    """`table` is a name or an address. None is whichever table there is."""

    table: str | None = None


ResumeMode: TypeAlias = SavedGame | SavedTable
Mode: TypeAlias = HostMode | JoinMode | ResumeMode


@dataclass(frozen=True)
class SessionConfig:
    """Where to sit, with which seats, and on what network.

    Attributes:
        named_after_bot: The seat that `bot` plays takes the bot's name in place of `name`.
        attended: A person is at the keyboard.
        scripted: A program reads the output, and answers for the person.
        taken_identities: Their keys are in use on another computer.
        times_given_way: How often it has stopped hosting a known table, to join another host.
    """

    goal: Mode
    name: str
    bot: str | None = None
    named_after_bot: bool = False
    added_bots: tuple[str, ...] = ()
    watch: bool = False
    attended: bool = True
    scripted: bool = False
    bot_seconds: float = limits.BOT_SECONDS
    bot_log: Path | None = None
    interface: str | None = None
    port: int | None = None
    code: str | None = None
    warnings: tuple[str, ...] = ()
    taken_identities: tuple[int, ...] = ()
    times_given_way: int = 0

    @property
    def is_offline(self) -> bool:
        if isinstance(self.goal, ResumeMode):
            return self.goal.opening.network is None
        return isinstance(self.goal, HostMode) and self.goal.offline
