"""Cheats who choose what each honest peer hears, and in which order, cannot part the honest."""

import pytest

from shithead_lan.game.view import imagine
from shithead_lan.table.effects import Send
from shithead_lan.table.log.record import check_record, record_lines
from shithead_lan.table.log.result import result_of
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.wire import codec, steps
from tests.simulation.world import GRACE
from tests.support.scripted_log import ScriptedLog
from tests.table.games import short

RULES = short("classic", 5)
FLOOD = 40


class Honest:
    """Real replicas, which start at the script's head, on a network that loses nothing."""

    def __init__(self, script, *peers):
        self.keys = script.config.keys
        self.now = 0.0
        self.effects = {peer: [] for peer in peers}
        self.replicas = {
            m.number: Replica(
                script.start, m.signer, m.secrets, self.effects[m.number].append, 0, attended=False
            )
            for m in script.players
            if m.number in peers
        }
        for replica in self.replicas.values():
            for node in script.head.since(script.log.root):
                replica.receive("", node.message, 0)
            self.effects[replica.me].clear()

    def hear(self, peers, sender, *messages):
        for peer in peers:
            for message in messages:
                self.replicas[peer].receive(self.keys[sender], message, self.now)

    def talk(self, seconds=0.5):
        for _ in range(int(2 * seconds)):
            self.now += 0.5
            for replica in self.replicas.values():
                replica.tick(self.now)
            while sum(map(self._act, self.replicas)):
                pass

    def results(self):
        self.talk(8 * GRACE)
        records = [record_lines(replica.log, replica.head) for replica in self.replicas.values()]
        return [result_of(*check_record(record)) for record in records]

    def _act(self, peer):
        replica = self.replicas[peer]
        due = replica.my_due
        if due and not replica.write(self.now):
            replica.move(replica.config.referee.legal(imagine(replica.view(due.seat)))[0], self.now)
        sends = [effect for effect in self.effects[peer] if isinstance(effect, Send)]
        self.effects[peer].clear()
        for send in sends:
            others = (other for other in self.replicas if other != peer)
            to = [p for p in others if send.to in (None, self.keys[p]) and send.but != self.keys[p]]
            self.hear(to, peer, codec.decode(send.line))
        return len(sends)


def at_a_move_of(toy_world, peer):
    """A table of five, with the move that is due held back."""
    script = ScriptedLog(toy_world(1, RULES, [1] * 5))
    while script.head.state.due[:2] != ("move", peer):
        script.add(script.next_entry())
    return script, script.head, script.branch(script.next_entry())


def junk_freezes(script, peer, gone, salt):
    heads = (f"{salt * FLOOD + number:064}" for number in range(FLOOD))
    return [script.freeze(peer, script.head, gone, head=head) for head in heads]


def test_the_order_in_which_twin_freezes_arrive_does_not_change_who_is_named(toy_world):
    script, head, ahead = at_a_move_of(toy_world, 1)
    honest = Honest(script, 2, 3)
    honest.hear([2, 3], 4, script.goodbye(4, head))
    honest.talk()
    a1, a2 = (script.freeze(0, node, (4,)) for node in (head.parent, head))
    b1, b2 = (script.freeze(1, node, (4,)) for node in (head, ahead))
    goodbyes = [script.goodbye(peer, script.log.root) for peer in (0, 1)]
    honest.hear([2], 0, ahead.message, a1, b2, *goodbyes, b1, a2)
    honest.hear([3], 0, ahead.message, a2, b1, *goodbyes, a1, b2)
    first, second = honest.results()
    assert first == second
    assert (first.cheated, first.it) == ((0, 1), 0)


def test_junk_that_others_hold_does_not_crowd_out_the_entry_that_a_freeze_rests_on(toy_world):
    script, _, ahead = at_a_move_of(toy_world, 3)
    honest = Honest(script, 0, 1, 2)
    honest.hear([0, 1, 2], 3, script.next_entry(lambda _: steps.Confirm()))
    honest.talk()
    for peer in (0, 1):
        honest.hear([peer], 3, *junk_freezes(script, 3, (0,), peer))
    honest.hear([0, 1], 4, ahead.message, script.freeze(4, ahead, (3,), (3,)))
    honest.talk(GRACE / 2)
    assert [replica.state.dropped for replica in honest.replicas.values()] == [{3}] * 3


def test_a_flood_of_freezes_does_not_hide_the_drop_that_another_peer_stands_on(toy_world):
    script, head, ahead = at_a_move_of(toy_world, 2)
    honest = Honest(script, 0, 1)
    honest.hear([0, 1], 4, script.goodbye(4, head))
    honest.talk()
    honest.hear([0], 2, ahead.message, *(script.freeze(p, ahead, (4,)) for p in (2, 3)))
    for sender, author in ((2, 2), (2, 3), (3, 2), (3, 3)):
        older = list(head.lineage())[1 + sender % 2 :: 2]
        honest.hear([1], sender, *(script.freeze(author, node, (4,)) for node in older))
        honest.hear([1], sender, *junk_freezes(script, author, (4,), sender))
    first, second = honest.results()
    assert (first.head, first.cheated) == (second.head, (2, 3))


@pytest.mark.parametrize("is_named", [False, True], ids=["passed by", "named by a cheat"])
def test_a_proof_beyond_a_twin_drop_does_not_part_the_honest(toy_world, is_named):
    """Peer 0 cheats on a drop that only peer 1 has computed. Peer 3 freezes twice."""
    script, head, _ = at_a_move_of(toy_world, 2)
    honest = Honest(script, 1, 2)
    honest.hear([1, 2], 4, script.goodbye(4, head))
    honest.talk()
    honest.hear([1, 2], 3, script.goodbye(3, head))
    honest.talk()
    theirs = [
        script.freeze(peer, head, (4,), goodbyes=(script.goodbye(4, head),)) for peer in (1, 2)
    ]
    first, seen, twin = (
        script.freeze(p, n, (4,)) for p, n in [(0, head), (3, head), (3, head.parent)]
    )
    drop = script.drop([first, *theirs, twin])
    honest.hear([2], 3, first, seen)
    if is_named:
        honest.hear([1], 3, first, seen, twin, script.freeze(3, drop, (0, 4)))
    else:
        honest.hear([1], 3, first, twin)
    assert drop.hash in honest.replicas[1].log.nodes
    honest.hear([1], 0, script.next_entry(lambda _: steps.Confirm(), drop))
    one, other = honest.results()
    assert one.head == other.head
    assert (0 in one.cheated) == is_named


def with_two_seats_in(toy_world):
    """Peer 3 is about to unlock, and the game would end if it left."""
    for seed in range(400):
        rules = short("classic", 30, table_cards=1, hand_size=1, stock=2)
        script = ScriptedLog(toy_world(seed, rules, [1] * 4))
        while not (state := script.head.state).is_over:
            still_in = state.game.position.in_from(0)
            if state.due[:2] == ("unlock", 3) and len(still_in) == 2 and 3 in still_in:
                return script
            script.add(script.next_entry())
    raise AssertionError("no game came to that")


def test_a_void_twin_of_the_drop_that_ended_a_game_does_not_outweigh_an_honest_show(toy_world):
    """Peer 1 is the only honest one, and peer 2 signs nothing after the drop."""
    script = with_two_seats_in(toy_world)
    entry, twin = (script.branch(script.next_entry()) for _ in range(2))
    script.stand_on(script.drop(script.freeze(peer, entry, (3,)) for peer in (0, 1, 2)))
    for _ in range(2):
        script.add(script.next_entry())
    assert script.head.state.shown == {0, 1}

    void = script.drop(script.freeze(p, n, (3,)) for p, n in enumerate([twin, entry, entry]))
    assert void.state.void
    confirmed = script.branch(script.next_entry(after=void))
    heads = {1: script.head, 2: confirmed}
    last = script.drop(script.freeze(peer, head, (0, 3)) for peer, head in heads.items())
    assert last.parent is script.head

    script.stand_on(last)
    result = result_of(*check_record(record_lines(script.log, script.play_until(None))))
    assert (result.ending, result.cheated) == ("walkover", (0,))
