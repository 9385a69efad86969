"""How a game ended: the same at every peer that played it to the end."""

from typing import TYPE_CHECKING

from shithead_lan.table.log.outcome import Audit, Player, Result

if TYPE_CHECKING:
    from shithead_lan.table.log.log import Log
    from shithead_lan.table.log.node import Node
    from shithead_lan.table.log.state import LogState

__all__ = ["Audit", "Player", "Result", "has_majority", "result_of"]


def result_of(log: "Log", head: "Node") -> Result:
    """The result of the game that ends at `head`, from its log alone."""
    config, state = log.config, head.state
    position = state.game.position
    cheats = {peer: log.proofs[peer].finding for peer in state.cheats} | dict(state.game.liars)
    # The last move fixes the result, even if somebody signs twice after it.
    ranking = tuple(position.ranking or ())
    audit: Audit = "failed" if cheats else "incomplete" if state.dropped else "clean"
    return Result(
        game=config.start.number,
        id=config.id,
        time=config.start.time,
        table=config.start.settings.name,
        rules=config.rules.name,
        players=config.players,
        ranking=ranking,
        ending=position.ending or "void",
        it=_title(state),
        departed=tuple(position.departed),
        cheated=tuple(config.seats_of(cheats)),
        findings=tuple(f"{config.name_of(peer)} {cheats[peer]}." for peer in sorted(cheats)),
        audit=audit,
        head=head.hash,
    )


def has_majority(state: "LogState") -> bool:
    """Whether most of the table stands behind this log's result.

    If the table split, each part finished its own game. At most one of them has a majority, unless
    some peer signed to both.
    """
    peers = state.config.peers
    if state.config.protocol == 1:
        return 2 * len(peers - state.dropped) > len(peers - state.goodbyes)
    return 2 * len(peers - state.absent) > len(peers - state.excused)


def _title(state: "LogState") -> int | None:
    config, ranking = state.config, state.game.position.ranking
    if config.protocol > 1 and state.cheats_in_play and state.is_committed:
        return config.seats_of(state.cheats_in_play)[0]
    return ranking[-1] if ranking and has_majority(state) else None
