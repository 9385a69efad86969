"""A seat can give up while its peer stays at the table."""

import pytest

from shithead_lan.game.events import Departed
from shithead_lan.game.moves import IllegalMove
from shithead_lan.table.log.record import check_record
from shithead_lan.table.log.replay import replay_of
from shithead_lan.table.log.signed_result import signed_result_of, signers
from shithead_lan.table.wire import steps
from tests.support.scripted_log import ScriptedLog
from tests.table.games import chain, kind_due, record_of, short, steps_of

RULES = short("classic", 4)


def giving_up(toy_world, seats, phase):
    world = toy_world(1, RULES, seats)
    world.when(
        lambda node: kind_due(node) == "move" and node.state.game.position.phase == phase,
        lambda _: world.after(0.01, world.players[0].peer.give_up, 0),
    )
    return world.run()


@pytest.mark.parametrize("phase", ["prepare", "play"])
def test_her_computer_goes_on_unlocking_runs_her_bot_and_signs(toy_world, phase):
    world = giving_up(toy_world, [2, 1], phase)
    her, other = world.players
    result = other.result
    assert (result.ranking[-1], result.departed, result.audit) == (0, (0,), "clean")
    assert Departed(0, gave_up=True) in other.events
    later = [node.message for node in chain(other) if node.parent and node.parent.state.given_up]
    hers = {type(entry.step) for entry in later if entry.author == her.signer.key}
    assert hers >= {steps.Unlock, steps.MakeMove, steps.Show, steps.Reveal}
    assert signers(signed_result_of(other.last_peer.log, other.last_peer.head)) == {0, 1}
    assert replay_of(*check_record(record_of(other))).frames[-1].position.departed == [0]


def test_of_two_seats_the_other_wins_at_once(toy_world):
    machine = giving_up(toy_world, [1, 1], "play").players[1]
    assert (machine.result.ending, machine.result.it) == ("walkover", 0)
    assert steps_of(machine)[-5] == steps.GiveUp()


def test_nobody_gives_up_before_the_deal_after_the_end_or_for_another_peer(toy_world):
    world = toy_world(1, RULES, [1, 1])
    peers = []

    def refuse(seat):
        peers.append(world.players[0].peer)
        with pytest.raises(IllegalMove):
            peers[-1].give_up(seat)

    world.at_entry(1, lambda _: refuse(0))
    world.at_entry(10, lambda _: refuse(1))
    world.when(lambda node: kind_due(node) == "reveal", lambda _: refuse(0))
    world.run()
    assert len(peers) == 3


def test_giving_up_in_place_of_anything_but_a_move_is_cheating(toy_world):
    script = ScriptedLog(toy_world(1, RULES, [1, 1]))
    script.play_until("unlock")
    script.log.add(script.next_entry(lambda _: steps.GiveUp()))
    assert [proof.finding for proof in script.log.proofs.values()] == [
        "wrote an entry (give_up) out of turn"
    ]
