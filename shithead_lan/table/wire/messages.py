"""Every message that peers exchange. One that does not have its shape exactly is junk."""

from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta

from shithead_lan import limits
from shithead_lan.game.rules.model import Rules
from shithead_lan.limits import MOST_SEATS
from shithead_lan.table.wire.steps import Outcome, Signature, Step
from shithead_lan.table_id import TableId
from shithead_lan.text import is_tidy

# So many of those who have played at a table are remembered in its lobby.
PLAYERS_A_TABLE = 128
# So many of a table's results, the latest, travel and make its standings.
RESULTS_A_TABLE = 5000

# Peers speak only the latest. Stored games and lobbies have the version that they were signed in.
ProtocolVersion: TypeAlias = Literal[1, 2, 3]
Key: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Hash: TypeAlias = Key
Count: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]
UnixTime: TypeAlias = Annotated[int, Meta(ge=0, lt=2**35)]
PeerNumber: TypeAlias = Annotated[int, Meta(ge=0, lt=MOST_SEATS)]
Peers: TypeAlias = Annotated[tuple[PeerNumber, ...], Meta(max_length=MOST_SEATS)]
HoldKind: TypeAlias = Literal["pause", "wait"]
HoldNumber: TypeAlias = Annotated[int, Meta(ge=0, le=limits.HOLDS_A_GAME)]
Milliseconds: TypeAlias = Annotated[
    int, Meta(ge=int(limits.SHORTEST_TIMER_SECONDS * 1000), le=limits.LONGEST_TIMER_SECONDS * 1000)
]


def _check_text(text: str, limit: int) -> None:
    if not is_tidy(text, limit):
        raise ValueError(f"text must be one printable line of at most {limit} characters")


class _Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class SeatOffer(_Part, frozen=True):
    """A seat that a peer plays. An `added` one is a bot beside the peer's own player."""

    name: str
    bot: str | None
    added: bool
    it_since: Count | None

    def __post_init__(self) -> None:
        _check_text(self.name, limits.NAME_CHARACTERS)
        if self.bot is not None:
            _check_text(self.bot, limits.NAME_CHARACTERS)


Seats: TypeAlias = Annotated[tuple[SeatOffer, ...], Meta(max_length=MOST_SEATS)]


class Member(_Part, frozen=True):
    """A peer at the table. A spectator has no seats."""

    key: Key
    name: str
    seats: Seats

    def __post_init__(self) -> None:
        _check_text(self.name, limits.NAME_CHARACTERS)


class Settings(_Part, frozen=True):
    """What the host decides about a game."""

    name: str
    rules: Rules
    grace_ms: Milliseconds
    turn_ms: Milliseconds | None

    def __post_init__(self) -> None:
        _check_text(self.name, limits.TABLE_NAME_CHARACTERS)


class Match(_Part, frozen=True, omit_defaults=True):
    """The terms of a match of `length` counted games. Its first deal gives it the rest.

    `roster` has the keys of that deal. Only a match that was begun under version 2 has a
    `first_game`: the number from which the games that each computer stored then are part of it.
    """

    length: Annotated[int, Meta(ge=1, le=RESULTS_A_TABLE)]
    id: Hash | None = None
    roster: Annotated[tuple[Key, ...], Meta(max_length=MOST_SEATS)] = ()
    first_game: Annotated[int, Meta(ge=1, lt=2**31)] | None = None


class Signed(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """`sig` is the author's signature of the canonical JSON of all the other keys."""

    author: Key
    sig: Signature = ""


class Start(Signed, frozen=True, tag="start"):
    """The first entry. Its hash is the game's id. `evening` and `match` are the lobby's."""

    protocol: ProtocolVersion
    table: TableId
    number: Annotated[int, Meta(ge=1, lt=2**31)]
    time: UnixTime
    settings: Settings
    peers: Annotated[tuple[Member, ...], Meta(min_length=1, max_length=MOST_SEATS)]
    nonces: Annotated[tuple[Hash, ...], Meta(max_length=MOST_SEATS)]
    evening: UnixTime = 0
    match: Match | None = None


class Entry(Signed, frozen=True, tag="entry"):
    game: Hash
    parent: Hash
    step: Step


class Heartbeat(Signed, frozen=True, tag="heartbeat"):
    """`go_on` answers whether to go on as a minority; it is null where there is nobody to ask.

    From version 2: its author has asked for so many `holds`, the latest of which may stand as
    `hold`, and votes that those in `ends`, each a peer and its number, should end. Its timers are
    `held` by somebody's. From version 3: it has waited `waited_ms` for the entry after `head`, and
    the holds have `held_ms` left.
    """

    game: Hash
    count: Count
    head: Hash
    gone: Peers
    suspects: Peers
    go_on: bool | None
    holds: HoldNumber = 0
    hold: HoldKind | None = None
    ends: Annotated[tuple[tuple[PeerNumber, HoldNumber], ...], Meta(max_length=MOST_SEATS)] = ()
    held: bool = False
    waited_ms: Count = 0
    held_ms: Count = 0

    def __post_init__(self) -> None:
        if self.hold and not self.holds:
            raise ValueError("a hold needs a number")


class Goodbye(Signed, frozen=True, tag="goodbye"):
    """It is a `forfeit` if it is said after all the commits and before its author's `show`."""

    game: Hash
    head: Hash
    forfeit: bool = False


class SignedResult(_Part, frozen=True, tag="result"):
    """A game's outcome with its proof. `signatures` has a place for each peer, in order."""

    start: Start
    commits: Annotated[tuple[Entry, ...], Meta(max_length=MOST_SEATS)]
    outcome: Outcome
    signatures: Annotated[tuple[Signature | None, ...], Meta(max_length=MOST_SEATS)]
    forfeits: Annotated[tuple[Goodbye, ...], Meta(max_length=MOST_SEATS)]


class Freeze(Signed, frozen=True, tag="freeze"):
    """The author's log stands at `head` until all who stay agree to go on without `gone`.

    From version 2: `rests_on` is the `freezes` of the latest drop that leads to `head`.
    """

    game: Hash
    head: Hash
    gone: Peers
    cheats: Peers
    goodbyes: Annotated[tuple[Goodbye, ...], Meta(max_length=MOST_SEATS)]
    rests_on: Annotated[tuple[Hash, ...], Meta(max_length=MOST_SEATS)] = ()


class Vote(_Part, frozen=True, tag="vote"):
    """Heartbeats in which all the rest suspect the same peers."""

    game: Hash
    suspects: Peers
    heartbeats: Annotated[tuple[Heartbeat, ...], Meta(min_length=1, max_length=MOST_SEATS)]


class Knock(Signed, frozen=True, tag="knock"):
    """A seat asks to jump in on the pile that `move` left. It names no card."""

    game: Hash
    move: Hash
    seat: PeerNumber


class Want(_Part, frozen=True, tag="want"):
    """Asks a neighbour for what it has of a game, beyond these entries and those before them."""

    game: Hash
    have: Annotated[tuple[Hash, ...], Meta(max_length=64)]


class WantResults(_Part, frozen=True, tag="want_results"):
    """Asks a neighbour for the table's signed results, but for those with these fingerprints."""

    have: Annotated[
        tuple[Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)], ...],
        Meta(max_length=RESULTS_A_TABLE),
    ]


class Presence(Signed, frozen=True, tag="presence"):
    """A peer's word on itself, once a second.

    `ready` is the hash of the settings that it is ready to play under, and `games` are the games
    that it can answer for. It `votes_against` a host, and has a `proposal` for the rules.
    `results` is the hash of the signed results that it holds.
    """

    table: TableId
    count: Count
    name: str
    seats: Seats
    addresses: Annotated[
        tuple[Annotated[str, Meta(max_length=64)], ...], Meta(max_length=limits.ADDRESSES_A_PEER)
    ]
    port: Annotated[int, Meta(ge=0, le=65535)]
    host: Key | None
    nonce: Hash
    ready: Hash | None
    games: Annotated[tuple[Hash, ...], Meta(max_length=2)]
    leaving: bool
    votes_against: Key | None = None
    proposal: Rules | None = None
    results: Hash | None = None

    def __post_init__(self) -> None:
        _check_text(self.name, limits.NAME_CHARACTERS)


class Refusal(_Part, frozen=True):
    """`count` is that of the presence that was refused."""

    key: Key
    count: Count
    why: Literal["no_seat", "no_room", "removed"]


class Lobby(Signed, frozen=True, tag="lobby"):
    """The host's word on the table. `heirs` take the host's job over, in this order.

    The host is `starting` a game, and has `declined` proposals with these hashes. `evening` is the
    Unix time at which the table was opened, and `players` have been dealt in on any evening.
    """

    table: TableId
    count: Count
    settings: Settings
    members: Annotated[tuple[Member, ...], Meta(max_length=MOST_SEATS + limits.SPECTATORS)]
    refused: Annotated[tuple[Refusal, ...], Meta(max_length=limits.REFUSALS)]
    heirs: Annotated[tuple[Key, ...], Meta(max_length=MOST_SEATS + 1)]
    starts_at: Annotated[int, Meta(ge=2, le=MOST_SEATS)] | None
    last_game: Count | None
    number: Annotated[int, Meta(ge=0, lt=2**31 - 1)]
    game: Hash | None
    protocol: ProtocolVersion = 1
    match: Match | None = None
    hints: bool = True
    starting: bool = False
    declined: Annotated[tuple[Hash, ...], Meta(max_length=MOST_SEATS)] = ()
    evening: UnixTime = 0
    players: Annotated[tuple[Key, ...], Meta(max_length=PLAYERS_A_TABLE)] = ()


class Chat(Signed, frozen=True, tag="chat"):
    table: TableId
    count: Count
    text: str

    def __post_init__(self) -> None:
        _check_text(self.text, limits.CHAT_CHARACTERS)


class Drop(_Part, frozen=True, tag="drop", omit_defaults=True):
    """An entry that nobody signs or sends: all compute it from the freezes.

    From version 2: `freezes` has their hashes, in peer order.
    """

    parent: Hash
    gone: Peers
    cheats: Peers
    goodbyes: Peers
    void: bool
    freezes: Annotated[tuple[Hash, ...], Meta(max_length=MOST_SEATS)] = ()


Evidence: TypeAlias = Entry | Goodbye | Freeze
GameMessage: TypeAlias = Entry | Goodbye | Freeze | Vote | Heartbeat | Knock | Want
Message: TypeAlias = Start | GameMessage | Presence | Lobby | Chat | WantResults | SignedResult
