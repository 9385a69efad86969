"""Each cheat is named or dropped. The World checks on every run that `verify` reaches the same
verdict from the record, and that no honest peer is blamed."""

import pytest
from msgspec.structs import replace

from shithead_lan.deal.deck import Proven
from shithead_lan.table.log.state import LogState
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.messages import Entry
from tests.simulation import cheats
from tests.simulation.cheats import tampering
from tests.simulation.world import GRACE
from tests.table.games import chain, game_with_a_cheat, kind_due, short, steps_of

SEED = 1
CHEAT = 1


def play(make_world, kind, *, peers=3, rules=None, prepare=lambda world: None):
    world = make_world(SEED, rules or short("classic"), [1] * peers, kinds={CHEAT: kind})
    prepare(world)
    world.run()
    results = [m.result for m in world.players if m.honest and m.result]
    assert len({result.head for result in results}) == 1
    return world, results[0]


def longer(step, cheat):
    points = (*step.cards.points, step.cards.points[0])
    return replace(step, cards=replace(step.cards, points=points))


def copied_shuffle(step, cheat):
    return replace(steps_of(cheat)[-1], key=step.key, toss=step.toss)


def opens_a_face_down_card(step, cheat):
    """Slot 9 is the first face-down card of seat 1."""
    return steps.MakeMove(step.move, (9,), Proven(("0" * 64,), ("0" * 128,)))


NAMED = {
    "a duplicated card": (cheats.DuplicatesACard, "sent a bad shuffle"),
    "a short deck": (tampering("shuffle", lambda s, _: replace(s, cards=s.cards[1:])), "shuffle"),
    "another's shuffle": (tampering("shuffle", copied_shuffle), "sent a bad shuffle"),
    "a huge commitment": (tampering("commit", lambda s, _: replace(s, seed="ab" * 999)), "length"),
    "another toss": (tampering("shuffle", lambda s, _: replace(s, toss="ab" * 32)), "its toss"),
    "another key": (
        tampering("shuffle", lambda s, c: replace(s, key=c.peer.state.commits[0].key)),
        "its key is not the one",
    ),
    "a wrong unlock": (cheats.UnlocksWrongly, "sent a bad unlock"),
    "a longer list": (tampering("unlock", longer), "wrong length"),
    "no proof": (
        tampering("unlock", lambda s, _: replace(s, cards=replace(s.cards, proofs=()))),
        "wrong length",
    ),
    "a forged card": (cheats.ForgesACard, "sent a bad move"),
    "a card named falsely": (
        tampering(
            "move", lambda s, _: replace(s, slots=(), cards=cheats.NOTHING) if s.slots else None
        ),
        "not the cards that it opens",
    ),
    "a face-down card": (
        tampering("move", opens_a_face_down_card),
        "not a secret one of that hand",
    ),
    "a card that does not fit": (cheats.PlaysAMisfit, "made an illegal move"),
    "an early flip": (cheats.FlipsTooEarly, "face-down cards come last"),
    "a move out of turn": (cheats.MovesOutOfTurn, "out of turn"),
    "a faked ending": (cheats.FakesAnEnding, "(show) out of turn"),
    "another seed": (cheats.RevealsAnotherSeed, "its seed is not the one"),
}


@pytest.mark.parametrize(("kind", "finding"), NAMED.values(), ids=NAMED)
def test_a_cheat_is_named_at_once(real_world, kind, finding):
    world = game_with_a_cheat(real_world, short("classic"), [1] * 3, {CHEAT: kind})
    result = world.players[0].result
    assert (result.cheated, result.audit) == ((CHEAT,), "failed")
    assert result.findings[0].startswith("P1 ")
    assert finding in result.findings[0]
    assert (result.ending == "void") == ("commit" in result.findings[0].split(":")[0])
    assert world.players[0].finished_at < GRACE


@pytest.mark.parametrize("kind", [cheats.DuplicatesACard, NAMED["a short deck"][0]])
def test_a_bad_deck_is_refused_before_any_card_is_opened(real_world, kind):
    world, _ = play(real_world, kind)
    drop = next(node for node in chain(world.players[0]) if node.freezes)
    assert not any(
        isinstance(step, steps.Unlock) for step in steps_of(world.players[0])[: drop.depth - 1]
    )


def test_a_faked_ending_collects_no_seed(real_world):
    world, _ = play(real_world, cheats.FakesAnEnding)
    for machine in (world.players[0], world.players[2]):
        assert machine.secrets.seed.hex().encode() not in b"".join(machine.disk)


def test_a_commitment_copied_from_another_peer_cannot_be_opened(real_world):
    class Copies(cheats.Cheat):
        def write(self, due):
            if self.has_cheated:
                return
            self.has_cheated = due.kind == "shuffle"
            step = self.honest_step(due)
            if due.kind == "commit":
                step = replace(step, toss=self.peer.state.commits[0].toss)
            if due.kind == "shuffle":
                step = replace(step, toss=steps_of(self)[-1].toss)
            self.publish(self.entry(step))
            self.peer.receive("", self.entry(step), self.world.now)

    _, result = play(real_world, Copies)
    assert "its toss is not the one" in result.findings[0]


def test_a_proof_from_another_game_is_cheating_but_a_replayed_entry_proves_nothing(real_world):
    earlier = real_world(SEED, short("pub"), [1, 1, 1]).run()
    old = [n.message for n in chain(earlier.players[0]) if isinstance(n.message, Entry)]
    old_shuffle = [entry.step for entry in old if isinstance(entry.step, steps.Shuffle)][CHEAT]

    replays = tampering("shuffle", lambda s, _: replace(old_shuffle, key=s.key, toss=s.toss))
    world, result = play(real_world, replays)
    assert "sent a bad shuffle" in result.findings[0]

    # The same keys played both games, so only the game's id tells these entries apart.
    log = world.players[0].last_peer.log
    assert log.config.keys == earlier.players[0].last_peer.config.keys
    for entry in old[:8]:
        for attempt in (entry, replace(entry, game=log.config.id, parent=log.config.id)):
            with pytest.raises(codec.InvalidMessage):
                log.add(attempt)
    assert log.proofs.keys() == {CHEAT}


def test_two_entries_for_one_place_that_all_see_in_one_order_cost_only_the_cheat(real_world):
    class InTheOpen(cheats.SignsTwice):
        to_everybody = True

    _, result = play(real_world, InTheOpen)
    assert result.findings == ("P1 signed two entries for one place in the log.",)
    assert result.ranking[-1] == CHEAT


def test_two_entries_that_split_the_table_void_the_game_and_the_cheat_takes_the_title(real_world):
    def keep_the_honest_apart(world):
        first = world.players[0]
        last = world.players[2]
        world.at_entry(
            6, lambda _: [world.network.stall(a, b, 1) for a, b in [(first, last), (last, first)]]
        )

    world, result = play(real_world, cheats.SignsTwice, prepare=keep_the_honest_apart)
    # With forfeits from the others as they go home, the cheat could sign any outcome alone.
    assert not any(map(world.players[0].last_peer.state.would_forfeit, range(3)))
    assert (result.ending, result.ranking, result.it, result.cheated) == (
        "void",
        (),
        CHEAT,
        (CHEAT,),
    )


def test_a_staller_is_dropped_after_the_grace_time_and_accused_of_nothing(toy_world):
    def stall_in_mid_game(world):
        world.players[CHEAT].not_before = 15

    world, result = play(toy_world, cheats.Stalls, prepare=stall_in_mid_game)
    assert (result.departed, result.cheated, result.audit) == ((CHEAT,), (), "incomplete")
    assert GRACE <= world.players[0].finished_at < 2 * GRACE


@pytest.mark.parametrize("kind", [cheats.Vetoes, cheats.NeverFreezes, cheats.FreezesOnNothing])
def test_a_peer_that_blocks_a_drop_is_dropped_too(toy_world, kind):
    def lose_a_peer(world):
        world.when(lambda node: kind_due(node) == "move", lambda _: world.crash(world.players[3]))

    _, result = play(toy_world, kind, peers=4, prepare=lose_a_peer)
    assert (sorted(result.departed), result.cheated) == ([CHEAT, 3], ())


@pytest.mark.parametrize("people", [(), (3,)], ids=["bot", "person"])
def test_a_veto_does_not_hold_the_table_for_a_peer_that_vanished_on_its_turn(toy_world, people):
    world = toy_world(SEED, short("classic"), [1] * 4, kinds={CHEAT: cheats.Vetoes}, people=people)
    world.when(
        lambda node: kind_due(node) == "move" and node.state.due.peer == 3,
        lambda _: world.crash(world.players[3]),
    )
    assert sorted(world.run().players[0].result.departed) == [CHEAT, 3]


def test_suspecting_only_one_of_two_vanished_peers_is_a_veto_too(toy_world):
    class HalfVetoes(cheats.Vetoes):
        def send_instead(self, heartbeat):
            suspects = tuple(peer for peer in heartbeat.suspects if peer == 3)
            self.publish(self.signer.sign(replace(heartbeat, suspects=suspects)))

    def lose_two(world):
        world.when(
            lambda node: kind_due(node) == "move" and node.state.due.peer == 3,
            lambda _: [world.crash(world.players[peer]) for peer in (3, 4)],
        )

    _, result = play(toy_world, HalfVetoes, peers=6, prepare=lose_two)
    assert sorted(result.departed) == [CHEAT, 3, 4]


def test_a_flood_of_signed_variants_is_rationed_and_keeps_nobody_from_catching_up(toy_world):
    def nap_after_the_drop(world):
        world.when(
            lambda node: node.state.dropped and kind_due(node) == "move",
            lambda _: world.sleep(world.players[0], 0.3),
        )

    world, result = play(toy_world, cheats.FloodsWithVariants, peers=4, prepare=nap_after_the_drop)
    assert result.departed == result.cheated == (CHEAT,)
    peer = world.players[0].last_peer
    assert len(peer.log.nodes) - peer.head.depth < 4 * 32


def test_a_flood_of_freezes_does_not_split_the_honest_peers(toy_world):
    def lose_a_peer(world):
        def leave(_):
            world.network.stall(world.players[0], world.players[2], 0.5)
            world.after(0, world.goodbye, world.players[3])

        world.when(lambda node: kind_due(node) == "move", leave)

    _, result = play(toy_world, cheats.FloodsWithFreezes, peers=4, prepare=lose_a_peer)
    assert (sorted(result.departed), result.cheated) == ([CHEAT, 3], (CHEAT,))


def test_a_bad_entry_is_checked_once_however_often_it_is_sent(toy_world, monkeypatch):
    world, _ = play(toy_world, cheats.DuplicatesACard)
    log = world.players[0].last_peer.log
    cheat = world.players[CHEAT]
    (bad,) = log.proofs[CHEAT].messages
    checks = []
    after = LogState.after
    monkeypatch.setattr(LogState, "after", lambda *given: checks.append(1) or after(*given))
    for number in [0] * 20 + list(range(100)):
        worse = cheat.signer.sign(replace(bad, step=replace(bad.step, toss=f"{number:064}")))
        assert not log.add(worse, "a spectator")
    assert len(checks) == 32


def test_one_peer_cannot_drop_the_others(toy_world):
    class InMidGame(cheats.DropsEverybody):
        not_before = 15

    _, result = play(toy_world, InMidGame)
    assert result.departed == (CHEAT,)
