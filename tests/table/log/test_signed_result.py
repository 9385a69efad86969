"""A result can be checked without its log, and counts only if most of its peers signed it."""

import pytest
from msgspec.structs import replace

from shithead_lan.table.log.signed_result import (
    check_signed_result,
    is_counted,
    signed_result_of,
    signers,
)
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Goodbye
from tests.simulation import cheats, late_cheats
from tests.support.scripted_log import ScriptedLog
from tests.table.games import kind_due, played_once, short

RULES = short("classic", 1)


def signed_at(machine):
    signed = signed_result_of(machine.last_peer.log, machine.last_peer.head)
    check_signed_result(signed)
    return signed


def goodbye_of(script, peer, *, forfeit=True, game=None):
    signer = script.players[peer].signer
    game = game or script.config.id
    return signer.sign(Goodbye(game, game, forfeit, author=signer.key))


def test_every_peer_holds_the_same_result_signed_by_all(toy_world):
    world = toy_world(1, RULES, [1, 2, 1]).run()
    signed, *others = map(signed_at, world.players)
    result = world.players[0].result
    assert others == [signed, signed]
    assert (signers(signed), is_counted(signed)) == ({0, 1, 2}, True)
    assert (signed.outcome.ranking, signed.outcome.loser) == (result.ranking, result.it)


@pytest.mark.parametrize(("leave", "counts"), [("goodbye", True), ("crash", False)])
def test_one_of_two_is_enough_only_if_the_other_forfeits(toy_world, leave, counts):
    world = toy_world(1, RULES, [1, 1])
    world.at_entry(8, lambda _: world.after(0, getattr(world, leave), world.players[1]))
    signed = signed_at(world.run().players[0])
    assert (is_counted(signed), bool(signed.forfeits)) == (counts, counts)
    assert (signed.outcome.departed, signed.outcome.loser) == ((1,), 1)


def test_a_goodbye_is_a_forfeit_only_between_the_commits_and_its_authors_show(toy_world):
    script = ScriptedLog(toy_world(1, RULES, [1, 1]))
    end = script.play_until(None)
    nodes = [script.log.root, *end.since(script.log.root)]
    forfeits = [node.state.would_forfeit(0) for node in nodes]
    assert forfeits == [False] * 2 + [True] * (len(nodes) - 6) + [False] * 4


def test_a_cheat_is_the_signed_loser_and_is_not_excused(toy_world):
    signed = signed_at(
        toy_world(1, RULES, [1, 1], kinds={0: cheats.FakesAnEnding}).run().players[1]
    )
    assert (signed.outcome.loser, is_counted(signed)) == (0, False)


@pytest.mark.parametrize(
    "kind", [cheats.SignsAnotherOutcome, cheats.SignsNoOutcome, late_cheats.ShowsTwice]
)
def test_spoiling_a_show_does_not_keep_the_game_from_counting(toy_world, kind):
    fair = signed_at(played_once(toy_world, 1, RULES, [1] * 3).players[1])
    world = toy_world(1, RULES, [1] * 3, kinds={0: kind}).run()
    signed = signed_at(world.players[1])
    assert world.players[1].result.cheated == (0,)
    assert (signed.outcome, is_counted(signed)) == (fair.outcome, True)


def test_the_outcome_is_signed_even_after_a_void_drop(toy_world):
    script = ScriptedLog(toy_world(1, RULES, [1] * 3))
    script.play_until("show")
    twins = [script.branch(script.next_entry()) for _ in range(2)]
    script.stand_on(script.drop(script.freeze(p, twins[p - 1], (0,), (0,)) for p in (1, 2)))
    assert script.head.state.void
    signed = signed_result_of(script.log, script.play_until(None))
    check_signed_result(signed)
    assert signers(signed) == {0, 1, 2}


def test_a_void_game_has_no_signed_result(toy_world):
    world = toy_world(1, RULES, [1] * 3)
    world.when(lambda node: kind_due(node) == "commit", lambda _: world.crash(world.players[2]))
    peer = world.run().players[0].last_peer
    assert signed_result_of(peer.log, peer.head) is None


def test_a_signer_cannot_take_a_signature_back_with_a_forfeit(toy_world):
    script = ScriptedLog(toy_world(1, RULES, [1] * 3))
    signed = signed_result_of(script.log, script.play_until(None))
    two = replace(signed, signatures=(*signed.signatures[:2], None))
    assert is_counted(replace(two, forfeits=(goodbye_of(script, 1),)))
    one = replace(signed, signatures=(signed.signatures[0], None, None))
    assert not is_counted(replace(one, forfeits=(goodbye_of(script, 1),)))


def test_every_forged_part_is_refused(toy_world):
    script = ScriptedLog(toy_world(1, RULES, [1] * 3))
    signed = signed_result_of(script.log, script.play_until(None))
    other = ScriptedLog(toy_world(1, short("classic", 2), [1] * 3))
    elsewhere = signed_result_of(other.log, other.play_until(None))
    outcome = signed.outcome
    first, second, third = signed.commits
    forgeries = [
        {"start": replace(signed.start, number=2)},
        {"commits": (first, second)},
        {"commits": (second, first, third)},
        {"commits": (first, second, replace(third, sig=first.sig))},
        {"commits": elsewhere.commits},
        {"outcome": replace(outcome, ranking=outcome.ranking[::-1])},
        {"outcome": replace(outcome, loser=outcome.ranking[0])},
        {"outcome": elsewhere.outcome, "signatures": elsewhere.signatures},
        {"signatures": signed.signatures[::-1]},
        {"signatures": signed.signatures[:2]},
        {"signatures": (None, None, None)},
        {"forfeits": (goodbye_of(script, 1, forfeit=False),)},
        {"forfeits": (replace(goodbye_of(script, 1, forfeit=False), forfeit=True),)},
        {"forfeits": (goodbye_of(script, 1, game=other.config.id),)},
        {"forfeits": (goodbye_of(script, 1),) * 2},
    ]
    for changes in forgeries:
        with pytest.raises(InvalidMessage):
            check_signed_result(replace(signed, **changes))
