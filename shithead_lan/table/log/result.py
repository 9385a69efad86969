"""The result of a game, worked out from its log: the same at every peer that played to the end."""

from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.outcome import Audit, Result
from shithead_lan.table.log.state import LogState


def result_of(log: Log, head: Node) -> Result:
    """The result of the game that ends at `head`."""
    config = log.config
    state = head.state
    position = state.game.position
    findings = log.findings(state)
    return Result(
        game=config.start.number,
        id=config.id,
        time=config.start.time,
        table=config.start.settings.name,
        rules=config.rules.name,
        players=config.players,
        # The last move fixes the ranking, even if somebody signs twice after it.
        ranking=tuple(position.ranking or ()),
        ending=position.ending or "void",
        it=_title(state),
        departed=tuple(position.departed),
        cheated=tuple(config.seats_of(findings)),
        findings=tuple(f"{config.name_of(peer)} {findings[peer]}." for peer in sorted(findings)),
        audit="failed" if findings else _audit_without_cheats(state),
        head=head.hash,
    )


def _audit_without_cheats(state: LogState) -> Audit:
    return "incomplete" if state.dropped else "clean"


def _title(state: LogState) -> int | None:
    if state.first_cheat is not None:
        return state.first_cheat
    ranking = state.game.position.ranking
    return ranking[-1] if ranking and state.has_majority else None
