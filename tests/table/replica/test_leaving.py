"""Going on without somebody, and coming back."""

import pytest

from shithead_lan.game.cards import HIDDEN
from shithead_lan.game.events import Flipped, HandPassed, Turned
from shithead_lan.table.log.hidden_game import slots_in
from shithead_lan.table.log.replay import replay_of
from shithead_lan.table.replica.private_view import view_for
from shithead_lan.table.wire import steps
from shithead_lan.table.wire.messages import Goodbye, Heartbeat
from tests.simulation.machine import Machine
from tests.simulation.world import GRACE
from tests.table.games import chain, kind_due, played_once, short, steps_of

# With these rules and this seed the game is short, and has a passed hand and a flip in it.
RULES = short("chaos", 1, chance=True, powers={"3": ("pass_hands",), "4": ("pass_hands",)})
SEED = 134
ENTRIES = 35


def results(world):
    return [
        machine.result for machine in world.players if machine.result and not machine.end_reason
    ]


def test_the_short_game_has_every_kind_of_entry(real_world):
    machine = real_world(SEED, RULES, [1, 1, 1]).run().players[0]
    kinds = {step.__struct_config__.tag for step in steps_of(machine)}
    assert kinds == {"commit", "shuffle", "unlock", "lock", "answer", "move", "show", "reveal"}
    assert {Flipped, HandPassed} <= {type(event) for event in machine.events}
    assert len(steps_of(machine)) == ENTRIES


def test_a_peer_that_comes_back_to_a_finished_game_cannot_be_made_to_sign_twice(real_world):
    """The journal ends with the game, so it lacks the freezes that were sent after that."""
    world = real_world(SEED, RULES, [1, 1, 1]).run()
    me, *others = world.players
    game = me.last_peer.config.id
    head = me.result.head
    signed = []
    for leaver in others:
        me.crash()
        me.boot()
        goodbye = Goodbye(game=game, head=head, author=leaver.signer.key)
        me.peer.receive(leaver.signer.key, leaver.signer.sign(goodbye), world.now)
        assert me.peer.is_finished
        signed += me.peer.log.frozen_for(frozenset([leaver.number]))
    assert not signed


def crash_at(world, entry, back_after):
    """The author dies with that entry on its disk and, every other time, partly sent."""

    def crash(author):
        if entry % 2:
            world.crash(author, back_after)
        else:
            world.after(0.0012, world.crash, author, back_after)

    world.at_entry(entry, crash)
    return world.run()


@pytest.mark.parametrize("entry", range(1, ENTRIES))
def test_a_peer_that_crashes_at_any_entry_comes_back_to_the_same_game(toy_world, entry):
    undisturbed = played_once(toy_world, SEED, RULES, [1, 1, 1])
    world = crash_at(toy_world(SEED, RULES, [1, 1, 1]), entry, back_after=1)
    assert sum(machine.restarts for machine in world.players) == 1
    assert results(world) == results(undisturbed)
    assert [m.events for m in world.players] == [m.events for m in undisturbed.players]


@pytest.mark.parametrize("entry", range(1, ENTRIES))
def test_the_others_finish_without_a_peer_that_crashes_at_any_entry(toy_world, entry):
    world = crash_at(toy_world(SEED, RULES, [1, 1, 1]), entry, back_after=None)
    first, second = [machine.result for machine in world.players if not machine.restarts]
    assert first == second
    assert first.cheated == ()
    # Before everybody has committed, there is no game to finish.
    assert sorted(first.ranking) == [0, 1, 2] or (entry <= 3 and first.ending == "void")


def test_the_others_keep_their_hands_and_the_unseen_cards_are_dealt_again(real_world):
    world = real_world(SEED, short("classic"), [1, 1, 1])
    world.when(
        lambda node: node.depth > 25 and kind_due(node) == "move",
        lambda _: world.after(0, world.goodbye, world.players[0]),
    )
    nodes = chain(world.run().players[1])
    drop = next(node for node in nodes if node.freezes)
    before = drop.parent.state
    after = next(n.state for n in nodes[drop.depth :] if not n.state.game.deck.lost)

    def cards(state, held):
        return [world.invariants.card_in(state, slot) for slot in slots_in(held)]

    for seat in (1, 2):
        held = before.game.secrets_held(seat)
        hand = [HIDDEN[slot] for slot in held]
        assert cards(after, hand) == cards(before, hand)
    assert before.game.secrets_held(1) + before.game.secrets_held(2)
    stock = before.game.position.stock
    assert after.game.position.stock == stock
    assert cards(after, stock) != cards(before, stock)
    assert world.players[1].finished_at < GRACE
    assert results(world)[0].it == 0


def test_every_attempt_at_a_deal_has_its_own_key(real_world):
    world = real_world(SEED, short("classic"), [1, 1, 1, 1])
    world.at_entry(6, lambda _: world.after(0, world.goodbye, world.players[3]))
    world.when(
        lambda node: node.state.dropped and node.state.game.deck.redeal,
        lambda _: world.after(0, world.goodbye, world.players[2]),
    )
    shuffles = [s for s in steps_of(world.run().players[0]) if isinstance(s, steps.Shuffle)]
    assert len(shuffles) >= 5
    assert len({shuffle.key for shuffle in shuffles}) == len(shuffles)
    assert results(world)[0].departed == (3, 2)


def test_a_seat_that_is_out_and_quits_keeps_its_place(toy_world):
    world = toy_world(SEED, short("classic", 150), [1] * 5)
    quitters = []

    def quit_game(machine):
        quitters.append(machine.peer.state.game.position.out[0])
        world.after(0, world.goodbye, world.players[quitters[0]])

    world.when(lambda node: node.state.game.position.out, quit_game)
    result = results(world.run())[0]
    assert (result.ranking[0], result.departed, result.audit) == (quitters[0], (), "incomplete")


def test_two_peers_that_cannot_reach_each_other_play_through_a_third(toy_world):
    world = toy_world(SEED, RULES, [1, 1, 1])
    world.network.block([world.players[::2]])
    assert [result.audit for result in results(world.run())] == ["clean"] * 3


def split(world, side, seconds=None, split_at=20):
    pairs = [(a, b) for a in world.players[:side] for b in world.players[side:]]
    world.at_entry(split_at, lambda _: world.network.block(pairs, seconds))


def test_two_halves_each_finish_and_neither_gives_the_title(toy_world):
    world = toy_world(SEED, RULES, [1] * 4)
    split(world, 2)
    outcome = [(result.departed, result.it) for result in results(world.run())]
    assert outcome == [((2, 3), None)] * 2 + [((0, 1), None)] * 2


def test_a_goodbye_does_not_let_both_halves_give_the_title(toy_world):
    world = toy_world(SEED, short("classic"), [1] * 5)
    world.at_entry(6, lambda _: world.after(0, world.goodbye, world.players[4]))
    split(world, 2)
    assert [result.it for result in results(world.run())] == [None] * 4


def test_bots_in_a_minority_give_up_after_three_grace_times(toy_world):
    world = toy_world(SEED, RULES, [1, 1, 1])
    split(world, 1)
    world.run()
    assert (world.players[0].end_reason, world.players[0].result) == ("stranded", None)
    assert world.now == pytest.approx(3 * GRACE, abs=1.1)


def test_a_person_in_a_minority_can_go_on_but_wins_no_title(toy_world):
    world = toy_world(SEED, RULES, [1, 1, 1], people=[0])
    split(world, 1, split_at=12)
    result = world.run().players[0].result
    assert (result.ending, result.ranking[0], result.it) == ("walkover", 0, None)


@pytest.mark.parametrize("away", ["crash", "sleep"])
def test_one_of_two_who_comes_back_to_nobody_does_not_win_by_default(toy_world, away):
    world = toy_world(1, RULES, [1, 1])  # With an odd seed, peer 0 goes home after the game.
    winner, late = world.players
    world.at_entry(12, lambda _: getattr(world, away)(late, 3 * GRACE))
    world.run()
    assert (winner.result.ending, winner.peer) == ("walkover", None)
    assert (late.end_reason, late.result) == ("stranded", None)


def test_a_dropped_peer_that_returns_is_told_and_sees_the_result(toy_world):
    world = toy_world(SEED + 1, RULES, [1, 1, 1])
    late = world.players[2]
    world.at_entry(20, lambda _: world.sleep(late, 2 * GRACE))
    world.disturb_for(3 * GRACE)
    world.run()
    assert late.end_reason == "dropped"
    assert late.result == world.players[0].result


def test_a_spectator_gives_up_on_players_that_it_hears_but_cannot_follow(toy_world):
    class GetsOnlyHeartbeats(Machine):
        def receive(self, link, message):
            if isinstance(message, Heartbeat):
                super().receive(link, message)

    world = toy_world(SEED, RULES, [1, 1, 1], spectators=1, kinds={3: GetsOnlyHeartbeats})
    world.disturb_for(3 * GRACE)
    assert world.run().machines[3].end_reason == "stranded"


@pytest.mark.parametrize("peers", [2, 3])
def test_nobody_is_shown_a_stand_in_for_a_starter_card_that_a_leaver_had_locked(toy_world, peers):
    world = toy_world(SEED, short("classic", starter_card=True), [1] * peers)
    world.when(lambda node: node.state.game.is_unsettled, lambda _: world.crash(world.players[1]))
    machine = world.run().players[0]
    replay = replay_of(machine.last_peer.log, machine.last_peer.head)
    piles = [frame.position.pile for frame in replay.frames]
    piles += [view_for(node.state, None, None).pile for node in chain(machine)]
    assert not any(map(slots_in, piles))
    turned = [event.card for event in machine.events if isinstance(event, Turned)]
    assert (len(turned), slots_in(turned)) == (peers - 2, [])
