"""A game's outcome with the signatures that prove it, for peers that do not hold the log.

See protocol/peer.md, "The signed result".
"""

from shithead_lan.table.log.config import GameConfig
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.state import SignedOutcome
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Entry, Goodbye, SignedResult

FIRST_SIGNING_VERSION = 3


def signed_result_of(log: Log, head: Node) -> SignedResult | None:
    """None until somebody has signed an outcome. The log need not be finished."""
    state = head.state
    if state.outcome is None or not state.signatures:
        return None
    peers = sorted(log.config.peers)
    nodes = head.since(log.root)
    goodbyes = [bye for node in nodes for freeze in node.freezes for bye in freeze.goodbyes]
    forfeits = {bye.author: bye for bye in [*goodbyes, *log.goodbyes.values()] if bye.forfeit}
    return SignedResult(
        start=log.config.start,
        commits=tuple(n.message for n in nodes[: len(peers)] if isinstance(n.message, Entry)),
        outcome=state.outcome,
        signatures=tuple(state.signatures.get(peer) for peer in peers),
        forfeits=tuple(forfeits[key] for key in log.config.keys if key in forfeits),
    )


def check_signed_result(signed: SignedResult) -> GameConfig:
    """Raises InvalidMessage unless every part is what it claims to be. It may still not count."""
    if signed.start.protocol < FIRST_SIGNING_VERSION:
        raise InvalidMessage("games of that version have no signed result")
    config = GameConfig(signed.start)
    _check_commits(config, signed.commits)
    _check_outcome(config, signed.outcome)
    if len(signed.signatures) != len(config.keys) or not signers(signed):
        raise InvalidMessage("a result needs a place for each peer's signature, and one signature")
    for key, signature in zip(config.keys, signed.signatures, strict=True):
        if signature is not None:
            codec.check_signature(SignedOutcome(signed.outcome, author=key, sig=signature))
    _check_forfeits(config, signed.forfeits)
    return config


def signers(signed: SignedResult) -> frozenset[int]:
    return frozenset(peer for peer, signature in enumerate(signed.signatures) if signature)


def is_counted(signed: SignedResult) -> bool:
    """Whether more than half of the peers that did not forfeit have signed a checked result.

    A signer's forfeit is ignored, so that nobody can take a signature back.
    """
    forfeited = {goodbye.author for goodbye in signed.forfeits}
    stayed = {number for number, peer in enumerate(signed.start.peers) if peer.key not in forfeited}
    return 2 * len(signers(signed)) > len(stayed | signers(signed))


def _check_commits(config: GameConfig, commits: tuple[Entry, ...]) -> None:
    """The commits are the first entries of the log, and prove that everybody agreed to play."""
    if tuple(entry.author for entry in commits) != config.keys:
        raise InvalidMessage("a result needs every peer's commit, in order")
    parent = config.id
    for entry in commits:
        is_in_place = entry.game == config.id and entry.parent == parent
        if not (is_in_place and isinstance(entry.step, steps.Commit)):
            raise InvalidMessage("a result has an entry that is not a commit to its game")
        codec.check_signature(entry)
        parent = codec.digest(entry)


def _check_outcome(config: GameConfig, outcome: steps.Outcome) -> None:
    seats = list(range(len(config.seats)))
    if outcome.game != config.id:
        raise InvalidMessage("its outcome belongs to another game")
    if sorted(outcome.ranking) != seats or outcome.ending == "void":
        raise InvalidMessage("its outcome does not rank every seat once")
    is_distinct = len(set(outcome.departed)) == len(outcome.departed)
    if not (is_distinct and {outcome.loser, *outcome.departed}.issubset(seats)):
        raise InvalidMessage("its outcome names a seat twice, or one that the game does not have")


def _check_forfeits(config: GameConfig, forfeits: tuple[Goodbye, ...]) -> None:
    if len({config.number_of(goodbye.author) for goodbye in forfeits}) != len(forfeits):
        raise InvalidMessage("a peer forfeits twice")
    for goodbye in forfeits:
        if goodbye.game != config.id or not goodbye.forfeit:
            raise InvalidMessage("a goodbye in a result is not a forfeit of its game")
        codec.check_signature(goodbye)
