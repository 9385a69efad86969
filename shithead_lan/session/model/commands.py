"""What a person can ask for. A command that cannot be done is answered with `CommandRejected`."""

from typing import TypeAlias

import msgspec

from shithead_lan.game import dealer
from shithead_lan.game.moves import Move
from shithead_lan.game.rules.model import Rules

Shape: TypeAlias = dealer.Throw
RequestId: TypeAlias = str | int


class SubmitMove(msgspec.Struct, frozen=True):
    """One of the snapshot's `legal` moves or `jumps`.

    With the snapshot's `decision_id`, it is dropped in silence if that decision has passed.
    """

    move: Move
    decision_id: int | None = None


class AlwaysJumpIn(msgspec.Struct, frozen=True):
    """Jump in and throw in whenever the rules allow, without being asked."""

    on: bool = True


class Throw(msgspec.Struct, frozen=True):
    """Throw for the deal, when the snapshot says `must_throw`."""

    shape: Shape


class GiveUp(msgspec.Struct, frozen=True):
    """Lose this game now, and stay at the table."""


class Say(msgspec.Struct, frozen=True):
    text: str


class AskForHint(msgspec.Struct, frozen=True):
    pass


class StartGame(msgspec.Struct, frozen=True):
    """The host starts once all are ready. Said again while it waits, it starts without the rest."""


class Rematch(msgspec.Struct, frozen=True):
    """Ready for a game under `next_rules`. This is also how changed rules are accepted."""


class SitOut(msgspec.Struct, frozen=True):
    """Watch the next game, and have the seat back after it."""


class TakeSeat(msgspec.Struct, frozen=True):
    """A spectator, or somebody sitting out, takes a free seat for the next game."""


class AddBot(msgspec.Struct, frozen=True):
    """One more seat, run by this peer: a built-in's name or a command line."""

    bot: str


class Remove(msgspec.Struct, frozen=True):
    """Empty a seat of the lobby: one's own bot or, for the host, anybody."""

    seat: int


class SetRules(msgspec.Struct, frozen=True):
    """The host changes the rules, and a guest proposes them. Text is a name or a file's path."""

    rules: str | Rules


class AnswerProposal(msgspec.Struct, frozen=True):
    """The host accepts or dismisses the snapshot's `proposal`."""

    accept: bool


class KeepRules(msgspec.Struct, frozen=True):
    """Save the table's `next_rules` in the data folder, under this name or else their own."""

    name: str | None = None


class SetTurnLimit(msgspec.Struct, frozen=True):
    seconds: float | None


class SetGrace(msgspec.Struct, frozen=True):
    seconds: float


class SetMatch(msgspec.Struct, frozen=True):
    """The host makes the next so many games a match, or with None ends the match."""

    games: int | None


class AllowHints(msgspec.Struct, frozen=True):
    on: bool


class ReplaceHost(msgspec.Struct, frozen=True):
    """Vote, between games, that somebody else should host."""


class HostAlone(msgspec.Struct, frozen=True):
    """Stop waiting for a host who cannot be reached, when the snapshot says `can_host_alone`."""


class AnswerNewcomer(msgspec.Struct, frozen=True):
    """The host lets the snapshot's `newcomer` in, or turns them away."""

    accept: bool


class Pause(msgspec.Struct, frozen=True):
    """Stop the game and its timers for everybody."""


class WaitLonger(msgspec.Struct, frozen=True):
    """Hold the seats of those who are away for one more grace time."""


class VoteToDrop(msgspec.Struct, frozen=True):
    """Vote on the snapshot's `drop_vote`."""


class GoOn(msgspec.Struct, frozen=True):
    """End one's own `hold` or vote to end another's; or, when `cut_off`, go on without the rest."""


class LetBotFinish(msgspec.Struct, frozen=True):
    """A bot plays the rest of this game, and then this peer leaves."""


class LeaveTable(msgspec.Struct, frozen=True):
    """Say goodbye. In a game the seat ranks last and cannot be resumed."""


LobbyCommand: TypeAlias = (
    StartGame
    | Rematch
    | SitOut
    | TakeSeat
    | AddBot
    | Remove
    | SetRules
    | AnswerProposal
    | KeepRules
    | SetTurnLimit
    | SetGrace
    | SetMatch
    | AllowHints
    | ReplaceHost
    | HostAlone
    | AnswerNewcomer
)
GameCommand: TypeAlias = (
    SubmitMove
    | Throw
    | GiveUp
    | AlwaysJumpIn
    | AskForHint
    | Pause
    | WaitLonger
    | VoteToDrop
    | GoOn
    | LetBotFinish
)
PlainCommand: TypeAlias = LobbyCommand | GameCommand | Say | LeaveTable


class Request(msgspec.Struct, frozen=True):
    """A command that gets exactly one answer with this id: `CommandDone`, `Hint` or a refusal."""

    id: RequestId
    command: PlainCommand


Command: TypeAlias = PlainCommand | Request
