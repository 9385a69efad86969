"""What a front end is shown: an immutable picture of the table, and the events since the last.

Times are `time.monotonic()` readings, so a front end can count down by itself.
"""

from typing import Literal, TypeAlias

import msgspec

from shithead_lan import limits
from shithead_lan.game.cards import Rank
from shithead_lan.game.dealer import Dealer
from shithead_lan.game.events import Event
from shithead_lan.game.moves import Move, Prepare
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import View
from shithead_lan.session.model.commands import RequestId, Shape
from shithead_lan.session.model.standings import GameSummary, Standings
from shithead_lan.table.log.outcome import Player as Player
from shithead_lan.table.log.outcome import Result as Result

# searching: no table yet.   lobby: before a game, with no result to show.
# dealing: shuffling, at the start (no view) or again after somebody left (with a view).
# over: the lobby after a game, with its result and last view.
Stage: TypeAlias = Literal["searching", "lobby", "dealing", "playing", "over"]


class SeatInfo(msgspec.Struct, frozen=True):
    """Who is in a seat.

    `bot` is the bot's own name, and `run_by` the person on whose computer an added bot runs: that
    computer can see its hand. An `away` seat is silent, and is held until `held_until`, in the
    lobby as in a game.
    """

    name: str
    id: str
    bot: str | None = None
    run_by: str | None = None
    mine: bool = False
    hosts: bool = False
    ready: bool = True
    is_it: bool = False
    presence: Literal["here", "away", "gone"] = "here"
    held_until: float | None = None


class Shuffling(msgspec.Struct, frozen=True):
    """The peers by name, in the order in which they shuffle, and how many are done and verified."""

    peers: tuple[str, ...]
    done: int


class DropVote(msgspec.Struct, frozen=True):
    """A seat has kept the table waiting long enough for the others to vote it out."""

    seat: int
    votes: int
    needed: int
    mine: bool


class Waiting(msgspec.Struct, frozen=True):
    """Who the table is waiting for, since when, and when it stops waiting, if it does.

    away: they are not answering.   host: so is the host, between games.
    ready: the host has said start, or the others want a rematch, and these have not agreed.
    deal: their computer owes a step of the deal.   agreement: it owes its word on a drop.
    merge: the table is in two parts, which join when the game that these are playing is over.
    throw, prepare, move: they are choosing.
    """

    why: Literal["away", "host", "ready", "deal", "agreement", "merge", "throw", "prepare", "move"]
    names: tuple[str, ...]
    since: float
    until: float | None = None
    includes_me: bool = False


class Hold(msgspec.Struct, frozen=True):
    """A pause, or a longer wait for somebody who is away. `GoOn` ends one's own, or is a vote."""

    kind: Literal["pause", "wait"]
    by: str
    mine: bool
    until: float
    votes: int
    needed: int
    voted: bool


class HostVote(msgspec.Struct, frozen=True):
    """The vote to move on from the host, once it can be won."""

    host: str
    votes: int
    needed: int
    mine: bool


class Proposal(msgspec.Struct, frozen=True):
    """Rules that a guest has put to the host."""

    by: str
    rules: Rules
    mine: bool


class Listening(msgspec.Struct, frozen=True, tag="listening"):
    """This peer has opened or joined a table, and can be reached here."""

    table: str
    addresses: tuple[str, ...]
    port: int
    code: str | None


class Dealt(msgspec.Struct, frozen=True):
    """Every shuffle is verified and the cards can be seen. `again` marks a re-deal."""

    game: int
    ms: int
    shuffles: int
    dealer: Dealer
    again: bool


class Threw(msgspec.Struct, frozen=True):
    """What each seat with a person in it threw for the deal. `Dealt` then says who deals."""

    throws: tuple[tuple[int, Shape], ...]


class Happened(msgspec.Struct, frozen=True):
    """Events of the game, as this seat saw them."""

    events: tuple[Event, ...]


class Finished(msgspec.Struct, frozen=True):
    result: Result
    record: str
    summary: GameSummary | None = None


class Said(msgspec.Struct, frozen=True, tag="chat"):
    name: str
    text: str


class BotRemark(msgspec.Struct, frozen=True):
    name: str
    text: str


class Notice(msgspec.Struct, frozen=True, tag="notice"):
    """A sentence for the player: who came or went, a bot's fault, a cheat."""

    text: str


class CommandRejected(msgspec.Struct, frozen=True):
    """Why the last command was not carried out, as a sentence."""

    text: str
    id: RequestId | None = None


class CommandDone(msgspec.Struct, frozen=True):
    """The `Request` with this id was carried out."""

    id: RequestId


class Hint(msgspec.Struct, frozen=True):
    move: Move
    reason: str = ""
    id: RequestId | None = None


class RulesChanged(msgspec.Struct, frozen=True):
    """The rules for the next game have changed. Everybody is shown how."""

    before: Rules
    after: Rules


SessionEvent: TypeAlias = (
    Listening
    | Dealt
    | Threw
    | Happened
    | Finished
    | Said
    | Notice
    | CommandDone
    | CommandRejected
    | Hint
    | RulesChanged
    | BotRemark
)


class Snapshot(msgspec.Struct, frozen=True, kw_only=True):
    stage: Stage
    # What is being searched for or waited on, in words, when there is nothing else to show.
    status: str = ""
    table: str = ""
    table_id: str = ""
    # What others type to join. None when playing with no network.
    join_command: str | None = None
    # A private table's code. It is not in `join_command`, since a command line is no secret.
    code: str | None = None
    hosting: bool = False
    # The game starts by itself when this many seats are taken.
    starts_at: int | None = None
    # Who sits for the next game, and under what rules. Seat numbers in commands count these.
    lobby: tuple[SeatInfo, ...] = ()
    next_rules: Rules = Rules()
    watchers: tuple[str, ...] = ()
    turn_seconds: float | None = None
    grace_seconds: float = limits.GRACE_SECONDS
    standings: Standings = Standings()
    hints: bool = True
    # The rules or timers have changed, and this person is not dealt in until they send `Rematch`.
    must_accept: bool = False
    proposal: Proposal | None = None
    host_vote: HostVote | None = None
    # The host is silent, and nobody else is here to take over. Ask: wait, or `HostAlone`?
    can_host_alone: bool = False
    # The name of an unknown player who, since somebody was removed, needs the host's yes.
    newcomer: str | None = None
    sitting_out: bool = False
    can_take_seat: bool = False

    # unsure: the only other player cannot be reached, and either end may be at fault.
    connection: Literal["online", "offline", "unsure"] = "online"
    waiting: Waiting | None = None

    # The game being played or just finished. Seat numbers in views and events count `seats`.
    game: int = 0
    rules: Rules = Rules()
    seats: tuple[SeatInfo, ...] = ()
    shuffling: Shuffling | None = None
    # `view.seat` is None for a spectator. While a draw is being unlocked, normally for some
    # milliseconds, `view.hand` is shorter than the seat's `hand_count`; while the opening call goes
    # round, `view.turn` is None.
    view: View | None = None
    # The moves that the person here may choose now: while preparing, before their turn too.
    legal: tuple[Move, ...] = ()
    # Rises with each new choice that is put to the person, in `legal` or `jumps`.
    decision_id: int = 0
    suggested_prepare: Prepare | None = None
    # The person is to `Throw` for the deal. At `move_by` this computer throws for them.
    must_throw: bool = False
    # The rank that the dealer has called. Whoever lays it first starts: see `jumps`.
    race_for: Rank | None = None
    given_up: frozenset[int] = frozenset()  # seats whose players stayed at the table
    # What the person may lay out of turn just now, and need not.
    jumps: tuple[Move, ...] = ()
    always_jumps: bool = False
    move_by: float | None = None
    # A bot plays this peer's own seat.
    autopilot: bool = False
    drop_vote: DropVote | None = None
    # The others can now vote this person out for not moving. Warn them over everything else.
    vote_against_me: DropVote | None = None
    # Half of the table or more has vanished: ask whether to go on without them.
    cut_off: bool = False
    hold: Hold | None = None
    can_give_up: bool = False
    can_pause: bool = False
    can_wait_longer: bool = False
    result: Result | None = None
    summary: GameSummary | None = None

    news: tuple[SessionEvent, ...] = ()
