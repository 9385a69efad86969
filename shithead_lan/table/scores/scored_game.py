"""One game as the scores know it, and which to believe of several results for one game."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from shithead_lan.table.log.config import players_of
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.outcome import Result
from shithead_lan.table.log.result import result_of
from shithead_lan.table.log.signed_result import (
    FIRST_SIGNING_VERSION,
    is_counted,
    signed_result_of,
    signers,
)
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Match, SignedResult


@dataclass(frozen=True)
class ScoredGame:
    """A game's result, from its log or from a neighbour.

    Attributes:
        table: The table's id. The oldest stored scores have none.
        confirmed: Most of its peers stand behind the result. Otherwise it is in no count.
        practice: One peer ran every seat.
        signed: The proof of a confirmed result. A void game has none, and nor has one that was
            played under an earlier protocol. Those count only on this computer.
    """

    result: Result
    table: str | None = None
    confirmed: bool = True
    practice: bool = False
    signed: SignedResult | None = None

    @property
    def counts(self) -> bool:
        return self.confirmed and bool(self.result.ranking)

    @property
    def order(self) -> tuple[int, int, str]:
        """Games sort by this, so that every peer counts streaks and titles alike."""
        return self.result.time, self.result.game, self.result.id

    @property
    def evening(self) -> int:
        return self.signed.start.evening if self.signed else 0

    @property
    def match(self) -> Match | None:
        return self.signed.start.match if self.signed else None

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(peer.key for peer in self.signed.start.peers) if self.signed else ()

    @cached_property
    def signer_count(self) -> int:
        return len(signers(self.signed)) if self.signed else 0

    @cached_property
    def fingerprint(self) -> str:
        """A short name, which two signed results share unless one could outweigh the other."""
        assert self.signed
        weighed = codec.encode([self.signed.outcome, self.signer_count])
        return hashlib.sha256(weighed).hexdigest()[:16]


def from_log(log: Log, head: Node) -> ScoredGame:
    """The game that ends at `head`."""
    config = log.config
    result = result_of(log, head)
    game = ScoredGame(result, config.start.table, practice=len(config.peers) == 1)
    if not result.ranking:
        return game
    if config.start.protocol < FIRST_SIGNING_VERSION:
        return replace(game, confirmed=head.state.has_majority)
    signed = signed_result_of(log, head)
    if signed is None or not is_counted(signed):
        return replace(game, confirmed=False)
    result = msgspec.structs.replace(result, it=signed.outcome.loser)
    return replace(game, result=result, signed=signed)


def from_signed(signed: SignedResult) -> ScoredGame:
    """The game of a signed result. Its log was not seen here, so it has no audit and no head."""
    start = signed.start
    result = Result(
        game=start.number,
        id=signed.outcome.game,
        time=start.time,
        table=start.settings.name,
        rules=start.settings.rules.name,
        players=players_of(start.peers),
        ranking=signed.outcome.ranking,
        ending=signed.outcome.ending,
        it=signed.outcome.loser,
        departed=signed.outcome.departed,
        cheated=(),
        findings=(),
        audit="incomplete",
        head="",
    )
    return ScoredGame(result, start.table, practice=len(start.peers) == 1, signed=signed)


def best_result(versions: Sequence[ScoredGame]) -> ScoredGame:
    """The one to count of several results for one game, which a split table can leave behind.

    The outcome with more signers counts. If two have equally many, the game is unconfirmed.
    """
    best = max(versions, key=lambda game: (game.signer_count, game.confirmed))
    if best.signed is None:
        return best
    for other in versions:
        if other.signer_count == best.signer_count and other.fingerprint != best.fingerprint:
            untitled = msgspec.structs.replace(best.result, it=None)
            return replace(best, result=untitled, confirmed=False)
    # One that was worked out from the log here says more.
    agreeing = [g for g in versions if g.signed and g.signed.outcome == best.signed.outcome]
    return max(agreeing, key=lambda game: bool(game.result.head))


def one_for_each_game(games: Iterable[ScoredGame]) -> list[ScoredGame]:
    """The believed result of each game, oldest first."""
    versions: defaultdict[str, list[ScoredGame]] = defaultdict(list)
    for game in games:
        versions[game.result.id].append(game)
    return sorted(map(best_result, versions.values()), key=lambda game: game.order)
