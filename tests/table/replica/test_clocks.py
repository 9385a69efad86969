"""A peer that restarts or wakes takes up the clocks and holds where the others have them."""

import pytest
from msgspec.structs import replace

from shithead_lan import limits
from shithead_lan.table.wire import codec
from tests.simulation.machine import Machine
from tests.table.games import kind_due, short


class Thinks(Machine):
    """Never moves."""

    def write(self, due):
        if due.kind != "move":
            super().write(due)


@pytest.fixture
def at_a_move(toy_world):
    """Runs for some seconds from the first move that is due. `script` gets the world and mover."""

    def run(script, seconds):
        kinds = dict.fromkeys(range(3), Thinks)
        world = toy_world(
            1, short("classic"), [1] * 3, kinds=kinds, people=[0, 1, 2], turn_seconds=40
        )

        def begin(machine):
            world.began = world.now
            world.mover = world.players[machine.peer.state.due.peer]
            world.other, world.third = (m for m in world.players if m is not world.mover)
            script(world)
            world.after(seconds, world.stop)

        world.when(lambda node: kind_due(node) == "move", begin)
        return world.run()

    return run


def pause(machine):
    machine.peer.detector.holds.ask("pause")


@pytest.mark.parametrize("stop", ["crash", "sleep"])
@pytest.mark.parametrize("who", ["mover", "other"])
def test_a_move_has_been_due_for_as_long_as_the_others_have_waited(at_a_move, who, stop):
    world = at_a_move(lambda w: w.after(20, getattr(w, stop), getattr(w, who), 2), 23)
    assert getattr(world, who).peer.due_since == pytest.approx(world.began, abs=1.1)


def test_time_on_hold_before_a_restart_is_left_out(at_a_move):
    def script(world):
        world.after(2, pause, world.other)
        world.after(12, lambda: world.other.peer.detector.holds.end())
        world.after(20, world.crash, world.mover, 1)

    world = at_a_move(script, 22)
    assert world.mover.peer.due_since == pytest.approx(world.began + 10, abs=1.1)


@pytest.mark.parametrize("who", ["mover", "other"])
def test_a_pause_stands_after_a_restart_with_the_time_that_it_has_left(at_a_move, who):
    def script(world):
        world.after(1, pause, world.mover)
        world.after(20, world.crash, getattr(world, who), 5)

    world = at_a_move(script, 30)
    for machine in world.players:
        (hold,) = machine.peer.detector.holds.active
        assert hold.until == pytest.approx(world.began + 1 + limits.PAUSE_SECONDS, abs=1.6)
    assert world.mover.peer.detector.holds.asked == 1


def test_a_pause_that_was_ended_meanwhile_does_not_come_back(at_a_move):
    def script(world):
        world.after(1, pause, world.mover)
        world.after(5, world.crash, world.mover, 2)
        for machine in (world.other, world.third):
            world.after(5.1, machine.peer.detector.holds.end)

    holds = at_a_move(script, 7.2).mover.peer.detector.holds
    assert (holds.active, holds.mine, holds.asked) == ([], None, 1)


def test_a_vote_to_end_a_pause_survives_a_restart(at_a_move):
    def script(world):
        world.after(1, pause, world.mover)
        world.after(3, world.other.peer.detector.holds.end)
        world.after(5, world.crash, world.other, 1)

    world = at_a_move(script, 9)
    (hold,) = world.third.peer.detector.holds.active
    assert hold.votes == {world.other.number}


@pytest.mark.parametrize("restarts", [False, True])
def test_nobody_can_hurry_a_peer_that_is_not_just_back_or_make_it_blame_a_third(
    at_a_move, restarts
):
    def script(world):
        if restarts:
            world.after(1, world.crash, world.other, 0.5)

    world = at_a_move(script, 2)
    listener = world.other if restarts else world.mover
    liar = world.third
    last = liar.peer.detector.heartbeats[liar.number]
    lie = liar.signer.sign(replace(last, count=last.count + 1, waited_ms=3_600_000))
    listener.receive(liar.signer.key, codec.decode(codec.encode(lie)))
    assert listener.peer.detector.heartbeats[liar.number] == lie
    assert listener.peer.due_since == pytest.approx(world.began, abs=1.1)
