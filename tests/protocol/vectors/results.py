"""Writes protocol/vectors/results.json: python -m tests.protocol.vectors.results

What each case should come to is stated here, not worked out by the code that it tests.
"""

import json
from pathlib import Path

import msgspec
from msgspec.structs import replace

from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Goodbye
from tests.support.results import key, lobby_of, signed_result, signer, terms

PATH = Path(__file__).parents[3] / "protocol" / "vectors" / "results.json"
MATCH = terms(2, "Ann Bo Cy Di")


def game(order, number=1, **how):
    return signed_result(number, order, match=MATCH, **how)


def case(why, *results, taken, games=0, in_match=0, champions=""):
    """A peer is sent these results in turn."""
    return {
        "why": why,
        "results": results,
        "taken": taken,
        "games": games,
        "match_games": in_match,
        "champions": champions.split(),
    }


def refused(why, result):
    return case(why, result, taken=[False])


def counted(why, result):
    return case(why, result, taken=[True], games=1, in_match=1)


def forgeries():
    honest = game("Ann Bo Cy")
    yield refused("a game against one's own bot", game("Ann Rex", peers="Ann+Rex"))
    yield refused("a game among fresh keys", game("Ann X Y"))
    yield refused("a game at another table", game("Ann Bo Cy", table="cd" * 16))
    yield refused("an invented game lacks the others' commits", replace(honest, commits=()))
    borrowed = game("Ann Bo Cy", number=2).commits
    yield refused("commits from another game", replace(honest, commits=borrowed))
    reversed_outcome = game("Cy Bo Ann").outcome
    yield refused("a ranking that nobody signed", replace(honest, outcome=reversed_outcome))
    repeated = honest.signatures[:1] * 3
    yield refused("one peer's signature in every place", replace(honest, signatures=repeated))
    yield refused("half of the peers signed", game("Ann Bo Cy Di", signers="Ann Bo"))
    walkover = game("Ann Bo", signers="Ann", forfeits="Bo")
    name = codec.digest(walkover.start)
    plain = signer("Bo").sign(Goodbye(name, name, author=key("Bo")))
    yield refused("a plain goodbye excuses nobody", replace(walkover, forfeits=(plain,)))
    marked = replace(plain, forfeit=True)
    yield refused("a goodbye that another marked a forfeit", replace(walkover, forfeits=(marked,)))


def cases():
    yield counted("everybody signed", game("Ann Bo Cy"))
    yield counted("the loser refused to show", game("Ann Bo Cy", signers="Ann Bo"))
    yield counted("the others forfeited", game("Ann Bo Cy", signers="Ann", forfeits="Bo Cy"))
    yield from forgeries()
    yield case("half of the roster played", game("Ann Bo"), taken=[True], games=1)
    yield case(
        "of two outcomes, the one with more signers counts",
        game("Ann Bo Cy", signers="Ann Bo"),
        game("Cy Bo Ann"),
        game("Cy Bo Ann", number=2),
        taken=[True, True, True],
        games=2,
        in_match=2,
        champions="Cy",
    )
    yield case(
        "of two outcomes with as many signers, neither counts",
        game("Ann Bo Cy", signers="Ann Bo"),
        game("Cy Bo Ann", signers="Bo Cy"),
        taken=[True, True],
    )
    yield case(
        "a withheld result comes late and overfills the match",
        game("Ann Bo Cy", number=2),
        game("Bo Ann Cy", number=3),
        game("Bo Cy Ann", number=1),
        taken=[True, True, True],
        games=3,
        in_match=3,
        champions="Bo",
    )


def results():
    lobby = signer("Ann").sign(lobby_of("Ann Bo Cy Di", MATCH))
    return {"lobby": lobby, "cases": list(cases())}


if __name__ == "__main__":
    text = json.dumps(json.loads(msgspec.json.encode(results())), indent=1) + "\n"
    PATH.write_text(text, encoding="utf-8", newline="\n")
