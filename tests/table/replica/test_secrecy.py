"""Nobody learns a card that they would not see at a real table."""

from functools import cache
from itertools import product
from math import prod

import msgspec
import pytest

from shithead_lan.deal import group
from shithead_lan.deal.cards import card_index
from shithead_lan.deal.keys import EpochKey
from shithead_lan.game.events import Drew, HandPassed
from shithead_lan.game.moves import Blind
from shithead_lan.table.log.hidden_game import slots_in
from shithead_lan.table.wire import steps
from tests.table.games import chain, kind_due, short, steps_of

VICTIM = 1


class Observer:
    """Has the whole log and all secrets but one peer's, and tries every key on every slot."""

    def __init__(self, world):
        self.nodes = chain(world.players[VICTIM])
        config = self.nodes[0].state.config
        epochs = {node.state.game.deck.epoch for node in self.nodes}
        choices = [
            [1, *(EpochKey(m.secrets.seed, bytes.fromhex(config.id), e).secret for e in epochs)]
            for m in world.players
            if m.number != VICTIM
        ]
        inverses = [group.invert(prod(keys) % group.ORDER) for keys in product(*choices)]
        self.opens = cache(
            lambda p: any(card_index(group.multiply(k, p)) is not None for k in inverses)
        )


@pytest.mark.parametrize("leaver", [None, 3], ids=["whole", "with a re-deal"])
def test_all_the_others_together_open_exactly_the_cards_that_they_may_see(real_world, leaver):
    rules = short("chaos", 6, chance=True, powers=dict.fromkeys("468JK", ("pass_hands",)))
    world = real_world(2, rules, [1, 1, 1, 1])
    if leaver:
        world.at_entry(45, lambda _: world.after(0, world.goodbye, world.players[leaver]))
    observer = Observer(world.run())

    # At a real table: their own hands, and cards that are on their way to being face up.
    seats = observer.nodes[0].state.game.position.seats
    may_see = {slot for i, seat in enumerate(seats) if i != VICTIM for slot in slots_in(seat.hand)}
    turning = {slot for seat in seats for slot in slots_in(seat.face_up)}
    opened = set()
    kept_secret = set()
    for node in observer.nodes:
        game = node.state.game
        if node.freezes:
            opened -= set(game.deck.lost)
            held = [s.hand for i, s in enumerate(game.position.seats) if i != VICTIM]
            may_see = (may_see - set(game.deck.lost)).union(*map(slots_in, held))
        for event in game.events:
            if isinstance(event, Drew | HandPassed) and getattr(event, "to", event.seat) != VICTIM:
                may_see.update(slots_in(event.cards))
        turning |= {game.flipping[2]} if game.flipping else set()
        opened |= {slot for slot, held in game.deck.slots.items() if observer.opens(held.point)}
        assert opened <= may_see | turning
        if kind_due(node) == "move":
            assert opened & game.deck.slots.keys() == may_see & game.deck.slots.keys()
            kept_secret |= set(slots_in(game.position.seats[VICTIM].hand)) - opened
    assert len(opened) > 12
    assert len(kept_secret) > 3
    assert any(isinstance(event, HandPassed) for event in world.players[VICTIM].events)


def test_a_face_down_card_keeps_every_lock_until_it_is_chosen_and_the_flipper_unlocks_last(
    real_world,
):
    world = real_world(3, short("classic", 150), [1] * 5).run()
    nodes = chain(world.players[0])
    flips = [n for n in nodes[1:] if isinstance(getattr(n.message.step, "move", None), Blind)]
    for flip in flips:
        game = flip.state.game
        keys = flip.state.config.keys
        seat, _, slot = game.flipping
        assert len(game.deck.slots[slot].locks) == 5
        order = [keys.index(node.message.author) for node in nodes[flip.depth + 1 :][:5]]
        assert order[-1] == seat
        assert set(order[: len(game.position.out)]) == set(game.position.out)
    assert any(flip.state.game.position.out for flip in flips)


def test_no_message_can_ask_a_peer_to_unlock_anything(real_world):
    """Only a seat's own choices name slots, and those are opened by their author."""
    naming = [step for step in steps.Step.__args__ if "slots" in step.__struct_fields__]
    assert naming == [steps.Answer, steps.MakeMove, steps.JumpIn]
    world = real_world(2, short("classic"), [1, 1, 1]).run()
    for node in chain(world.players[0]):
        if kind_due(node) == "unlock":
            position = node.state.game.position
            visible = [card for seat in position.seats for card in seat.hand + seat.face_up]
            assert set(node.state.due.slots) <= set(slots_in(visible))


def test_seeds_are_published_only_after_everybody_has_shown(real_world):
    machine = real_world(2, short("classic"), [1, 1, 1]).run().players[0]
    kinds = [type(step) for step in steps_of(machine)]
    assert kinds[-6:] == [steps.Show] * 3 + [steps.Reveal] * 3
    seed = machine.secrets.seed.hex().encode()
    assert [line for line in machine.disk if seed in line] == [machine.disk[-3]]


@pytest.mark.parametrize("moment", ["move", "show"])
def test_no_seed_or_key_is_ever_published_once_somebody_was_dropped(real_world, moment):
    world = real_world(2, short("classic"), [1, 1, 1])
    world.when(lambda node: kind_due(node) == moment, lambda _: world.crash(world.players[2]))
    machine = world.run().players[0]
    config = machine.last_peer.config
    key = EpochKey(machine.secrets.seed, bytes.fromhex(config.id), bytes.fromhex(config.id))
    said = b"".join(machine.disk) + msgspec.json.encode([machine.events, machine.result])
    said += repr([machine.secrets, key]).encode()
    for secret in (machine.secrets.seed, group.encode_scalar(key.secret)):
        assert secret.hex().encode() not in said
        assert repr(secret).encode() not in said
    assert machine.result.audit == "incomplete"
