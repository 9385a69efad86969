"""Made-up results, for tests of the scores. Those from `signed_result` bear real signatures."""

import hashlib
from functools import cache

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from shithead_lan.session.scoring.standings import standings_of
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.lobby.seating import first_lobby
from shithead_lan.table.log.outcome import Player, Result
from shithead_lan.table.log.state import SignedOutcome
from shithead_lan.table.scores.scored_game import ScoredGame, from_signed
from shithead_lan.table.scores.season import Season
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.messages import (
    Entry,
    Goodbye,
    Match,
    Member,
    SeatOffer,
    Settings,
    SignedResult,
    Start,
)

TABLE = "ab" * 16
SETTINGS = Settings("Ann's table", load_rules("classic", []), 90_000, None)
EVENING = 1_800_000_000


def result(game, order, *, bots="", **changes):
    """Game number `game`, which the players named in `order` finished in that order."""
    names = sorted(order.split())
    ranking = tuple(map(names.index, order.split()))
    fields = {
        "game": game,
        "id": f"game{game}",
        "time": 1000 + game,
        "table": "Ann's table",
        "rules": "classic",
        "players": tuple(Player(name, f"id-{name}", name in bots.split()) for name in names),
        "ranking": ranking,
        "ending": "played_out",
        "it": ranking[-1],
        "departed": (),
        "cheated": (),
        "findings": (),
        "audit": "clean",
        "head": "cd",
    }
    return Result(**fields | changes)


def line(game, order, *, confirmed=True, practice=False, table=TABLE, **changes):
    """A game with no signed result, as an earlier release stored it."""
    if not confirmed:
        changes["it"] = None
    return ScoredGame(result(game, order, **changes), table, confirmed, practice)


def night(*orders):
    return [line(game, order) for game, order in enumerate(orders, 1)]


def standings_after(results, match_length=None):
    """The standings of a table with these results, numbered from 1, and a match from the first."""
    match = Match(match_length, first_game=1) if match_length else None
    lobby = replace(first_lobby(TABLE, key("Ann"), SETTINGS), match=match)
    return standings_of(Season(map(ScoredGame, results), lobby))


@cache
def signer(name):
    secret = hashlib.sha256(name.encode()).digest()
    return codec.Signer(Ed25519PrivateKey.from_private_bytes(secret))


def key(name):
    return signer(name).key


def keys(names):
    return tuple(map(key, names.split()))


def member(name):
    """Ann+Rex is Ann, who also runs the bot Rex."""
    person, *bots = name.split("+")
    added = [SeatOffer(bot, "greedy", True, None) for bot in bots]
    return Member(key(person), person, (SeatOffer(person, None, False, None), *added))


def terms(length, roster, name="first"):
    return Match(length, hashlib.sha256(name.encode()).hexdigest(), keys(roster))


def lobby_of(names, match=None, **changes):
    """A lobby at which all these have played tonight, and are seated."""
    members = tuple(map(member, names.split()))
    heirs = tuple(each.key for each in members)
    lobby = first_lobby(TABLE, heirs[0], SETTINGS, evening=EVENING)
    fields = {"members": members, "heirs": heirs, "players": heirs, "match": match}
    return replace(lobby, **fields | changes)


def signed_result(
    number, order, *, peers=None, signers=None, forfeits="", match=None, evening=EVENING, **changes
):
    """The players in `order` finished so. Unless they are named, all are `peers` and `signers`."""
    members = tuple(map(member, peers.split() if peers else sorted(order.split())))
    names = [each.name for each in members]
    start = Start(
        protocol=3,
        table=TABLE,
        number=number,
        time=evening + 60 * number,
        settings=SETTINGS,
        peers=members,
        nonces=tuple(each.key for each in members),
        evening=evening,
        match=match,
        author=members[0].key,
    )
    start = signer(names[0]).sign(replace(start, **changes))
    game = codec.digest(start)
    commits = []
    for name in names:
        parent = codec.digest(commits[-1]) if commits else game
        step = steps.Commit(key(name), key(name), key(name))
        commits.append(signer(name).sign(Entry(game, parent, step, author=key(name))))
    seats = [seat.name for each in members for seat in each.seats]
    ranking = tuple(map(seats.index, order.split()))
    departed = tuple(map(seats.index, forfeits.split()))
    outcome = steps.Outcome(game, ranking, "played_out", departed, ranking[-1])
    signing = names if signers is None else signers.split()
    signatures = tuple(
        signer(name).sign(SignedOutcome(outcome, author=key(name))).sig if name in signing else None
        for name in names
    )
    goodbyes = tuple(
        signer(name).sign(Goodbye(game, game, forfeit=True, author=key(name)))
        for name in forfeits.split()
    )
    return SignedResult(start, tuple(commits), outcome, signatures, goodbyes)


def signed_game(number, order, **how):
    return from_signed(signed_result(number, order, **how))
