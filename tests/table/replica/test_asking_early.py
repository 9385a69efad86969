"""A seat is asked while the draw before its move is still being unlocked."""

from itertools import pairwise

from shithead_lan.game.events import Drew
from shithead_lan.table.wire import codec, steps
from tests.simulation.machine import Machine
from tests.table.games import chain, short, steps_of

RULES = short("classic", 3)


class Notes(Machine):
    """Notes its log, the last event and its disk at each moment that it is asked."""

    def _ask_early(self, peer):
        before = self.question
        super()._ask_early(peer)
        if self.question is not before:
            self.world.asked.append((self, peer.head, self.events[-1:], self.question))


def noted(toy_world, seats):
    world = toy_world(1, RULES, seats, kinds=dict.fromkeys(range(len(seats)), Notes))
    world.asked = []
    return world


def draws(node):
    return any(isinstance(event, Drew) for event in node.state.game.events)


def test_the_next_seat_is_asked_at_the_move_itself_and_is_told_the_draw_as_a_count(toy_world):
    world = noted(toy_world, [1] * 4).run()
    asked = {question.latest_move: (head, told) for _, head, told, question in world.asked}
    moves = [node for node in chain(world.players[0]) if draws(node)]
    passed_on = [n for n in moves if n.state.game.position.turn != n.parent.state.due.seat]
    assert len(passed_on) > 5
    for node in passed_on:
        head, (told,) = asked[node.hash]
        assert head.hash == node.hash
        assert (type(told), told.cards) == (Drew, None)


def test_a_seat_is_not_asked_while_a_card_is_heading_for_its_peer(toy_world):
    world = noted(toy_world, [2, 1]).run()
    for machine, head, _, _ in world.asked:
        assert all(machine.number not in route for route in head.state.game.deck.routes.values())
    assert any(draws(head.parent) for _, head, _, _ in world.asked)


def test_nothing_is_written_early_and_a_drop_discards_the_answer(toy_world):
    world = noted(toy_world, [1] * 4)

    def lose_the_last_to_unlock(machine):
        position = machine.peer.state.game.position
        busy = {position.turn, machine.peer.head.parent.state.due.seat}
        world.next_seat = position.turn
        world.crash(world.players[max({0, 1, 2, 3} - busy)])

    world.when(draws, lose_the_last_to_unlock)
    world.run()
    machine = world.players[world.next_seat]
    drop = next(node for node in chain(machine) if node.freezes)
    asked = [question.latest_move for m, _, _, question in world.asked if m is machine]
    assert (drop.parent.state.latest_move, drop.hash) in pairwise(asked)
    saved = [getattr(codec.decode(line), "step", None) for line in machine.disk]
    moves = [step for step in steps_of(machine) if isinstance(step, steps.MakeMove)]
    assert [step for step in saved if isinstance(step, steps.MakeMove)] == moves
