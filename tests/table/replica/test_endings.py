"""Whatever is done after the last move, honest peers store one ranking and give one title."""

import pytest

from shithead_lan.table.wire import steps
from tests.simulation import cheats, late_cheats
from tests.table.games import chain, kind_due, played_once, short, steps_of

RULES = short("classic", 2)
SEED = 1
ACCOMPLICE = late_cheats.FreezesOnAnotherBranch


def outcomes(world):
    return {(m.result.ranking, m.result.it) for m in world.players if m.honest and m.result}


@pytest.mark.parametrize("accomplices", [(), (1,), (1, 2)], ids=len)
@pytest.mark.parametrize("kind", late_cheats.ALONE)
def test_cheating_after_the_last_move_rescues_no_loser(toy_world, kind, accomplices):
    fair = played_once(toy_world, SEED, RULES, [1] * 5)
    kinds = {4: kind} | dict.fromkeys(accomplices, ACCOMPLICE)
    world = toy_world(SEED, RULES, [1] * 5, kinds=kinds).run()
    assert world.players[4].has_cheated
    assert world.players[0].result
    assert world.players[3].result
    assert outcomes(world) == outcomes(fair)


def test_in_version_1_a_cheat_and_an_accomplice_void_a_finished_game(toy_world):
    kinds = {3: late_cheats.SignsAnEarlyTwin, 1: ACCOMPLICE}
    world = toy_world(SEED, RULES, [1] * 4, kinds=kinds, protocol=1).run()
    assert outcomes(world) == {((), None)}


def test_a_fork_after_the_accomplices_last_entry_does_not_void_the_game(toy_world):
    fair = toy_world(SEED, RULES, [1] * 4).run()

    class ShowsTwiceInTheOpen(cheats.Cheat):
        def write(self, due):
            if self.has_cheated or due.kind != "show":
                return super().write(due)
            self.has_cheated = True
            for _ in range(2):
                self.publish(self.entry(self.honest_step(due)))

    world = toy_world(SEED, RULES, [1] * 4, kinds={0: ACCOMPLICE, 2: ShowsTwiceInTheOpen}).run()
    assert world.players[3].last_peer.state.void
    assert outcomes(world) == outcomes(fair)


@pytest.mark.parametrize("peers", [2, 3])
def test_a_power_cut_as_the_first_peer_finishes_leaves_the_title_on_both_sides(toy_world, peers):
    world = toy_world(SEED, RULES, [1] * peers)
    *others, first = world.players
    world.when(
        lambda node: kind_due(node) is None,
        lambda _: world.network.block([(first, other) for other in others]),
    )
    world.run()
    assert (first.result.audit, others[0].result.audit) == ("clean", "incomplete")
    ((ranking, it),) = outcomes(world)
    assert it == ranking[-1]
    assert all(machine.last_peer.state.has_majority for machine in world.players)


def test_a_goodbye_in_the_last_round_does_not_take_the_majority_away(toy_world):
    world = toy_world(SEED, RULES, [1] * 3)
    world.at_entry(15, lambda _: world.crash(world.players[2]))
    world.when(
        lambda node: kind_due(node) == "confirm",
        lambda _: world.after(0, world.goodbye, world.players[1]),
    )
    machine = world.run().players[0]
    assert machine.last_peer.state.dropped == {1, 2}
    assert machine.result.it == 2


@pytest.mark.parametrize(("leave", "it"), [("goodbye", 1), ("crash", None)])
def test_one_of_two_has_a_majority_only_if_the_other_said_goodbye(toy_world, leave, it):
    world = toy_world(SEED, RULES, [1, 1])
    world.at_entry(10, lambda _: world.after(0, getattr(world, leave), world.players[1]))
    machine = world.run().players[0]
    assert (machine.result.it, machine.last_peer.state.has_majority) == (it, it is not None)
    assert steps_of(machine)[-1] == steps.Confirm()


def test_both_parts_of_a_split_give_the_title_only_if_their_records_expose_a_peer(toy_world):
    """Neither part can tell this from an honest goodbye, so it is stated and not prevented."""
    two_faced = late_cheats.SaysGoodbyeAndPlaysOn
    world = toy_world(SEED, RULES, [1] * 4, kinds={1: two_faced, 3: two_faced})
    left = world.players[:2]
    right = world.players[2:]

    def split(_):
        world.network.block([(a, b) for a in left for b in right])
        left[1].say_goodbye_to(right)
        right[1].say_goodbye_to(left)

    world.when(lambda node: kind_due(node) == "move", lambda _: world.after(0.0001, split, _))
    world.run()
    here = left[0].last_peer.state
    there = right[0].last_peer.state
    assert here.has_majority
    assert there.has_majority
    assert (here.goodbyes & there.shown, there.goodbyes & here.shown) == ({3}, {1})


def test_of_several_cheats_the_lowest_seat_takes_the_title(toy_world):
    kinds = {3: cheats.DuplicatesACard, 1: cheats.FakesAnEnding}
    machine = toy_world(SEED, RULES, [1] * 5, kinds=kinds).run().players[0]
    assert [node.message.cheats for node in chain(machine) if node.freezes] == [(3,), (1, 3)]
    assert machine.result.it == 1
