"""The result of a finished game, from its log alone."""

from shithead_lan.table.log import Log
from shithead_lan.table.node import Node
from shithead_lan.table.result import Audit, Result


def result_of(log: Log, head: Node) -> Result:
    terms, ledger = log.terms, head.ledger
    position = ledger.game.position
    cheats = {peer: log.proofs[peer].finding for peer in ledger.cheats} | ledger.game.liars
    # The last move fixes the result, even if somebody signs twice after it.
    ranking = tuple(position.ranking or ())
    # If the table split, each part finished its own game, and at most one may give the title.
    is_majority = 2 * len(terms.peers - ledger.dropped) > len(terms.peers - ledger.goodbyes)
    audit: Audit = "failed" if cheats else "incomplete" if ledger.dropped else "clean"
    return Result(
        game=terms.start.number,
        id=terms.id,
        time=terms.start.time,
        table=terms.start.settings.name,
        rules=terms.rules.name,
        players=terms.players,
        ranking=ranking,
        ending=position.ending or "void",
        it=ranking[-1] if ranking and is_majority else None,
        departed=tuple(position.departed),
        cheated=tuple(terms.seats_of(cheats)),
        findings=tuple(f"{terms.name_of(peer)} {cheats[peer]}." for peer in sorted(cheats)),
        audit=audit,
        head=head.hash,
    )
