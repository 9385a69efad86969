"""Vectors that are whole logs: the worked game, a re-deal, and drops."""

import json

from msgspec.structs import replace

from shithead_lan.game.moves import PickUp
from shithead_lan.table.log.record import record_lines
from shithead_lan.table.log.result import result_of
from shithead_lan.table.log.signed_result import signed_result_of
from shithead_lan.table.log.state import SignedOutcome
from shithead_lan.table.wire import steps
from shithead_lan.table.wire.messages import Drop
from tests.simulation.cheats import NOTHING
from tests.simulation.world import World
from tests.support.scripted_log import ScriptedLog
from tests.table.games import short

TINY = short("classic", 20, hand_size=1, table_cards=1, stock=1)
WORKED_SEED = 295
_RESULT = ("ranking", "ending", "it", "departed", "cheated", "audit")


def _whole(table, refused):
    lines = record_lines(table.log, table.head)
    result = result_of(table.log, table.head)
    return {
        "peers": [
            {"private_key": m.signer.private_key.private_bytes_raw().hex()}
            | {"seed": m.secrets.seed.hex(), "toss": m.secrets.toss.hex()}
            for m in table.players
        ],
        "record": list(map(json.loads, lines)),
        "hashes": [node.hash for node in [table.log.root, *table.head.since(table.log.root)]],
        "opened": sorted(table.head.state.game.deck.opened.items()),
        "result": {key: getattr(result, key) for key in _RESULT},
        "signed_result": signed_result_of(table.log, table.head),
        "refuse": [{"why": why, "entry": entry} for why, entry in refused.items()],
    }


def _before(table, fits):
    """The first node after which an entry fits."""
    nodes = table.head.since(table.log.root)
    return next(n.parent for n in nodes if not n.freezes and fits(n.message.step, n.parent.state))


def game():
    table = ScriptedLog(World(WORKED_SEED, TINY, [1, 1], people=[0, 1]))
    table.play_until(None)
    denying = _before(table, lambda step, _: getattr(step, "denial", None))
    holding = _before(table, lambda step, _: getattr(step, "holds", False))
    playing = _before(
        table, lambda s, before: getattr(s, "slots", ()) and before.game.position.pile
    )

    def lie(node, denied, step):
        state = node.state
        deck = table.writers[state.due.peer]._private_deck
        claim = state.game.claim(state.due.seat, denied)
        denial = deck.deny(state.context(state.due.peer), state.game.deck, claim)
        return table.next_entry(lambda _: replace(step, denial=denial), node)

    shuffling = _before(table, lambda step, _: isinstance(step, steps.Shuffle))
    showing = _before(table, lambda step, _: isinstance(step, steps.Show))
    signer = table.players[0].signer
    other = SignedOutcome(replace(showing.state.outcome, loser=1), author=signer.key)
    pick_up = steps.MakeMove(PickUp(), (), NOTHING)
    refused = {
        "a true claim with no proof": table.next_entry(lambda s: replace(s, denial=None), denying),
        "a false answer": lie(
            holding, holding.state.game.denied_by_answer(False), steps.Answer(False)
        ),
        "a pick-up with a card that fits": lie(
            playing, playing.state.game.denied_by_move(PickUp()), pick_up
        ),
        "a show before the end": table.next_entry(lambda _: steps.Show(NOTHING), playing),
        "another throw": table.next_entry(lambda s: replace(s, throw="paper"), shuffling),
        "no throw": table.next_entry(lambda s: replace(s, throw=None), shuffling),
        "giving up in place of an answer": table.next_entry(lambda _: steps.GiveUp(), denying),
        "the end of a race that is not on": table.next_entry(lambda _: steps.EndRace(), playing),
        "a show that signs nothing": table.next_entry(lambda s: replace(s, outcome=None), showing),
        "a show that signs another loser": table.next_entry(
            lambda s: replace(s, outcome=signer.sign(other).sig), showing
        ),
        "another seed": table.next_entry(lambda _: steps.Reveal("00" * 32), table.head.parent),
    }
    return _whole(table, refused)


def redeal():
    rules = short("classic", 1, hand_size=2, table_cards=1, stock=2, opener="dealers_left")
    table = ScriptedLog(World(1, rules, [1, 1, 1]))
    head = table.play_until("move")
    goodbye = table.goodbye(2, head, forfeit=True)
    drop = table.drop(table.freeze(peer, head, (2,), goodbyes=(goodbye,)) for peer in (0, 1))
    table.stand_on(drop)
    striking = table.play_until("strike")
    table.play_until(None)

    def swapped(proven):
        return replace(proven, points=proven.points[::-1])

    first_key = drop.state.commits[0].key
    refused = {
        "no copies of the kept cards": table.next_entry(lambda s: replace(s, kept=NOTHING), drop),
        "the copies swapped": table.next_entry(lambda s: replace(s, kept=swapped(s.kept)), drop),
        "the first epoch's key": table.next_entry(lambda s: replace(s, key=first_key), drop),
        "a wrong strike": table.next_entry(lambda s: steps.Strike(swapped(s.cards)), striking),
        "a seed after a drop": table.next_entry(
            lambda _: steps.Reveal(table.players[1].secrets.seed.hex()), table.head.parent
        ),
    }
    return _whole(table, refused)


def drops():
    rules = short("classic", 1, hand_size=2, table_cards=0, stock=0, opener="dealers_left")
    table = ScriptedLog(World(1, rules, [1] * 4))
    end = table.play_until(None)
    freeze = table.freeze
    chain = [table.log.root, *end.since(table.log.root)]
    unlock, show = (
        next(n for n in chain if n.state.due[:2] == (kind, 2)) for kind in ("unlock", "show")
    )

    def at(node, later):
        return chain[node.depth + later]

    early, late = (table.branch(table.next_entry(after=node)) for node in (unlock, show))
    bad = table.next_entry(lambda _: steps.Unlock(NOTHING), unlock)

    def frozen(gone, heads, *extra, **fields):
        remaining = [peer for peer in range(4) if peer != gone]
        return [
            *extra,
            *(freeze(p, h, (gone,), **fields) for p, h in zip(remaining, heads, strict=False)),
        ]

    def twins(twin, heads):
        return frozen(2, heads, twin.message, cheats=(2,))

    byes = [(table.goodbye(2, at(unlock, later)),) for later in (0, 1)]
    # Peer 3 freezes twice as peer 2 goes, so peers 0 and 1 stand on different drops.
    *honest, first = frozen(2, [unlock] * 3)
    second = freeze(3, at(unlock, -1), (2,))
    one, other = (table.drop([*honest, last]) for last in (first, second))
    parted = [*honest, first, second, freeze(0, one, (2, 3))]
    accept = {
        "the longest head": frozen(2, [at(unlock, -1), at(unlock, 1), unlock]),
        "a goodbye": frozen(2, [unlock] * 3, goodbyes=byes[0]),
        "an entry that fails": frozen(2, [unlock] * 3, bad, cheats=(2,)),
        "not everybody has committed": frozen(2, [chain[2]] * 3),
        "a twin that fooled peer 1": twins(early, [at(unlock, 1), early, at(unlock, 1)]),
        "peer 3's head leaves out its own entry": twins(early, [end.parent, end.parent, early]),
        "a twin after the last move": twins(late, [at(show, 2), late, at(show, 2)]),
        "a finished head": frozen(3, [end.parent, end, end.parent]),
        "two drops from a peer that froze twice": [*parted, freeze(1, other, (2, 3))],
    }
    refuse = {
        "a remaining peer has not frozen": frozen(2, [unlock] * 2),
        "a cheat with no proof": frozen(2, [unlock] * 3, cheats=(2,)),
        "a head that is not held": frozen(2, [unlock, unlock, early]),
        "a goodbye said after the head": frozen(2, [unlock] * 3, goodbyes=byes[1]),
        "a freeze that hides what its head rests on": [
            *parted,
            freeze(1, one, (2, 3), rests_on=()),
        ],
    }
    entries = [node.message for node in chain[1:]]

    def case(why, messages):
        log = ScriptedLog(World(1, rules, [1] * 4)).log
        for message in [*entries, *messages]:
            log.add(message)
        node = log.agreed.get(frozenset(messages[-1].gone))
        assert (node is None) == (why in refuse), why
        drop = node.message if node and isinstance(node.message, Drop) else None
        return {"why": why, "messages": messages} | (
            {"drop": drop, "hash": node.hash} if node else {}
        )

    return {
        "start": table.start,
        "entries": entries,
        "accept": [case(*item) for item in accept.items()],
        "refuse": [case(*item) for item in refuse.items()],
    }
