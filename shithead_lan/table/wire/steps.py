"""What an entry of the log can say. protocol/peer.md gives the checks on each."""

from typing import Annotated, TypeAlias

import msgspec

from shithead_lan.deal.deck import Proven
from shithead_lan.deal.denial_proof import Denial
from shithead_lan.game.dealer import Throw
from shithead_lan.game.moves import Jump, Move
from shithead_lan.game.position import Ending
from shithead_lan.limits import MOST_SEATS

Signature: TypeAlias = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{128}$", max_length=128)]
_Hash: TypeAlias = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
_Seat: TypeAlias = Annotated[int, msgspec.Meta(ge=0, lt=MOST_SEATS)]
_Seats: TypeAlias = Annotated[tuple[_Seat, ...], msgspec.Meta(max_length=MOST_SEATS)]


class Outcome(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What each `show` signs. `ranking` is best first, and `loser` takes the title."""

    game: _Hash
    ranking: _Seats
    ending: Ending
    departed: _Seats
    loser: _Seat


class _Step(
    msgspec.Struct, frozen=True, tag_field="kind", omit_defaults=True, forbid_unknown_fields=True
):
    pass


class Commit(_Step, frozen=True, tag="commit"):
    """The public key of the first lock, and commitments to the seed and the toss."""

    key: str
    seed: str
    toss: str


class Shuffle(_Step, frozen=True, tag="shuffle"):
    """The deck locked and permuted, the kept cards' copies locked too, and the toss revealed.

    `throw` is the rock-paper-scissors of the author's person, which was committed with the toss.
    """

    key: str
    cards: tuple[str, ...]
    proof: str
    kept: Proven
    toss: str
    throw: Throw | None = None


class Strike(_Step, frozen=True, tag="strike"):
    """The copies of the author's kept cards, without its old locks."""

    cards: Proven


class Lock(_Step, frozen=True, tag="lock"):
    """Cards that are being passed to the author, under its lock."""

    cards: Proven


class Unlock(_Step, frozen=True, tag="unlock"):
    """Cards that are going to somebody else or face up, without the author's locks."""

    cards: Proven


class Answer(_Step, frozen=True, tag="answer"):
    """Whether the seat holds what the opening calls. A call for one card is met by opening it."""

    holds: bool
    denial: Denial | None = None
    slots: tuple[int, ...] = ()
    cards: Proven | None = None


class MakeMove(_Step, frozen=True, tag="move"):
    """A move, opening the secret cards that it uses."""

    move: Move
    slots: tuple[int, ...]
    cards: Proven
    denial: Denial | None = None


class Yield(_Step, frozen=True, tag="yield"):
    """Lets a seat jump in, or win the race. `knock` is the signature of that seat's knock."""

    seat: int
    knock: Signature


class JumpIn(_Step, frozen=True, tag="jump"):
    """What the seat that was yielded to lays, perhaps nothing, opened as in a move."""

    move: Jump
    slots: tuple[int, ...]
    cards: Proven


class EndRace(_Step, frozen=True, tag="end_race"):
    """Nobody has knocked in time, so the opening call goes round for this rank."""


class GiveUp(_Step, frozen=True, tag="give_up"):
    """In place of a move, takes the seat out of the game. Its peer stays."""


class Show(_Step, frozen=True, tag="show"):
    """The game is over. This opens the author's secret cards, and signs the `Outcome`."""

    cards: Proven
    outcome: Signature | None = None


class Reveal(_Step, frozen=True, tag="reveal"):
    """The seed, once everybody has shown."""

    seed: str


class Confirm(_Step, frozen=True, tag="confirm"):
    """The log ends here. It takes the place of `reveal` after a drop."""


_DeckStep: TypeAlias = Commit | Shuffle | Strike | Lock | Unlock
SeatStep: TypeAlias = Answer | MakeMove | JumpIn | GiveUp
Step: TypeAlias = _DeckStep | SeatStep | Yield | EndRace | Show | Reveal | Confirm
