"""Jumping in at a table with one writer: a knock, a yield and a jump, and their races."""

import pytest

from shithead_lan.game.events import JumpedIn
from shithead_lan.game.moves import IllegalMove, Jump
from shithead_lan.table.wire import steps
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Knock
from tests.simulation.machine import Machine
from tests.simulation.world import GRACE
from tests.table.games import chain, kind_due, short

RULES = short("classic", 40, jump_in=True, hand_size=7, table_cards=1, decks=2)


class Patient(Machine):
    """Knocks only when told to, and does not move while the test has the floor."""

    def _look_for_jumps(self, peer):
        seats = peer.config.seats_of([self.number])
        is_here = kind_due(peer.head) == "move" and peer.head.depth == self.world.depth
        if is_here and not self.world.jumper and peer.jumps(seats[0]):
            self.world.jumper = self
            self.world.after(0, self.world.on_offer)

    def write(self, due):
        if due.kind != "move" or not self.world.jumper:
            super().write(due)


@pytest.fixture
def at_an_offer(toy_world):
    """Runs a script at the first moment at which a seat could jump in."""

    def run(script, seconds=GRACE / 2):
        world = toy_world(3, RULES, [1] * 4, kinds=dict.fromkeys(range(4), Patient))
        world.jumper = None

        def on_offer():
            state = world.jumper.peer.state
            world.offer = world.jumper.peer.head
            world.mover = world.players[state.due.peer]
            world.third = next(m for m in world.players if m not in (world.jumper, world.mover))
            world.after(0.05, script, world)
            world.after(seconds, world.stop)

        world.on_offer = on_offer
        world.run()
        return world

    return run


def knock(machine, jump=None):
    machine.peer.jump_in(machine.number, jump or machine.peer.jumps(machine.number)[0])
    machine.act()


def written(world):
    nodes = chain(world.mover)[world.offer.depth + 1 :]
    return [getattr(node.message, "step", node.message) for node in nodes]


def test_a_knock_is_yielded_to_and_the_jumper_burns_the_pile_and_leads(at_an_offer):
    world = at_an_offer(lambda world: knock(world.jumper))
    yielded, jumped, *_ = written(world)
    assert (type(yielded), yielded.seat, type(jumped)) == (
        steps.Yield,
        world.jumper.number,
        steps.JumpIn,
    )
    position = world.third.peer.state.game.position
    assert (position.pile, position.turn) == ([], world.jumper.number)
    assert JumpedIn(world.jumper.number) in world.third.events


def test_a_knock_reaches_the_mover_through_another_peer(at_an_offer):
    def script(world):
        world.network.block([(world.jumper, world.mover)])
        knock(world.jumper)

    assert written(at_an_offer(script))[1].move.cards


def test_the_second_knock_stands_if_the_first_jump_is_empty_and_each_seat_gets_one(at_an_offer):
    def script(world):
        knock(world.third, Jump())
        world.after(0.003, knock, world.jumper)

    world = at_an_offer(script)
    first, declined, second, jumped, *_ = written(world)
    assert (first.seat, second.seat) == (world.third.number, world.jumper.number)
    assert (declined.move.cards, bool(jumped.move.cards)) == ((), True)


def test_a_seat_cannot_knock_twice_on_one_move(at_an_offer):
    world = at_an_offer(lambda world: knock(world.jumper, Jump()))
    assert (len(written(world)), world.jumper.peer.jumps(world.jumper.number)) == (2, [])
    with pytest.raises(IllegalMove):
        knock(world.jumper, Jump())


def test_a_knock_that_loses_to_a_move_lapses(at_an_offer):
    def script(world):
        knock(world.jumper)
        Machine.write(world.mover, world.mover.peer.my_due)
        world.mover.act()

    world = at_an_offer(script)
    assert isinstance(written(world)[0], steps.MakeMove)
    assert not any(isinstance(step, steps.Yield) for step in written(world))
    assert not world.jumper.peer.is_knocking(world.jumper.number)


def test_a_jumper_that_restarts_hands_the_turn_back(at_an_offer):
    def script(world):
        knock(world.jumper)
        world.network.stall(world.mover, world.jumper, 1)
        world.after(0.002, world.crash, world.jumper, 0.5)

    assert written(at_an_offer(script))[1].move == Jump()


def test_silence_after_a_yield_is_an_ordinary_stall(at_an_offer):
    def script(world):
        knock(world.jumper)
        world.after(0.002, world.crash, world.jumper)

    world = at_an_offer(script, 1.5 * GRACE)
    assert written(world)[1].gone == (world.jumper.number,)
    assert world.mover.peer.state.jumper is None


def test_a_knock_for_somebody_elses_seat_is_junk(at_an_offer):
    world = at_an_offer(lambda world: None)
    signer = world.third.signer
    state = world.offer.state
    forged = Knock(state.config.id, state.latest_move, world.jumper.number, author=signer.key)
    with pytest.raises(InvalidMessage, match="somebody else"):
        world.mover.peer.receive(signer.key, signer.sign(forged), world.now)
