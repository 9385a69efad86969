"""A stored game keeps the rules of its own version."""

import pytest

from shithead_lan.game.moves import HighOrLow, Jump, Play
from shithead_lan.store.records import read_lines
from shithead_lan.table.log.record import check_record
from shithead_lan.table.log.signed_result import check_signed_result, is_counted, signed_result_of
from shithead_lan.table.log.versions import open_log
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Entry, Goodbye
from tests.simulation.cheats import NOTHING
from tests.support.data_folder import SAMPLES
from tests.table.games import kind_due, short

CLASSIC = short("classic")
SINCE_VERSION_2 = [
    steps.Confirm(),
    steps.Yield(1, "ab" * 64),
    steps.JumpIn(Jump(), (), NOTHING),
    steps.Answer(True, None, (6,), NOTHING),
    steps.MakeMove(Jump(), (), NOTHING),
    steps.MakeMove(Play(("3C",), hold=True), (), NOTHING),
    steps.MakeMove(Play(("3C",), rank="4"), (), NOTHING),
]
SINCE_VERSION_3 = [
    steps.GiveUp(),
    steps.EndRace(),
    steps.Show(NOTHING, "ab" * 64),
    steps.Shuffle("", (), "", NOTHING, "", "rock"),
    steps.MakeMove(HighOrLow("lower"), (), NOTHING),
]


@pytest.mark.parametrize(
    ("version", "step"),
    [(1, step) for step in SINCE_VERSION_2 + SINCE_VERSION_3]
    + [(2, step) for step in SINCE_VERSION_3],
)
def test_a_later_step_is_junk_and_convicts_nobody(toy_world, version, step):
    world = toy_world(1, CLASSIC, [1, 1], protocol=version)
    log = open_log(world.start)
    signer = world.players[0].signer
    with pytest.raises(InvalidMessage, match=f"a version {version} game does not"):
        log.add(signer.sign(Entry(log.config.id, log.config.id, step, author=signer.key)))
    assert not log.proofs


@pytest.mark.parametrize(
    ("version", "changes", "named"),
    [
        (1, {"hand_size": 5, "jump_in": True}, r"hand_size.*jump_in"),
        (2, {"opener": "race"}, "opener"),
        (2, {"must_beat": True}, "must_beat"),
        (2, {"powers": {"8": ("high_or_low",)}}, "high_or_low"),
    ],
)
def test_later_rules_are_refused_by_name(toy_world, version, changes, named):
    with pytest.raises(InvalidMessage, match=named):
        open_log(toy_world(1, short("classic", **changes), [1, 1], protocol=version).start)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_only_version_3_has_the_added_moves_and_the_throws(toy_world, version):
    config = open_log(toy_world(1, CLASSIC, [1, 1], people=[0, 1], protocol=version).start).config
    assert config.referee.earlier_moves == (version < 3)
    assert bool(config.throwers) == (version == 3)


@pytest.mark.parametrize("version", [1, 2])
def test_nobody_gives_up_forfeits_or_signs_an_outcome(toy_world, version):
    world = toy_world(1, CLASSIC, [1, 1, 1], protocol=version)
    leaver = world.players[2]

    def leave(_):
        assert not leaver.peer.can_give_up(2)
        world.after(0, world.goodbye, leaver)

    world.when(lambda node: kind_due(node) == "move", leave)
    peer = world.run().players[0].last_peer
    assert not peer.log.goodbyes[2].forfeit
    assert signed_result_of(peer.log, peer.head) is None
    forfeit = Goodbye(peer.config.id, peer.config.id, forfeit=True, author=leaver.signer.key)
    with pytest.raises(InvalidMessage):
        peer.log.add(codec.decode(codec.encode(leaver.signer.sign(forfeit))))


def test_the_sample_of_version_3_gives_the_signed_result_that_it_always_gave():
    log, head = check_record(read_lines(SAMPLES / "record-v3.jsonl"))
    signed = signed_result_of(log, head)
    check_signed_result(signed)
    assert head.hash.startswith("401734b79336")
    assert (head.state.dealer.throws, head.state.given_up) == ({0: "rock", 1: "paper"}, {0})
    assert (signed.outcome.ranking, signed.outcome.loser) == ((2, 1, 0), 0)
    assert is_counted(signed)
