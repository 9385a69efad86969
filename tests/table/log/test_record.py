"""A record verifies as it was written, and at no other line if anything is done to it."""

import json
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shithead_lan.game.cards import SLOT_OF
from shithead_lan.table.log.record import BadRecord, check_record
from shithead_lan.table.log.replay import replay_of
from shithead_lan.table.log.result import result_of
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Freeze, Goodbye
from tests.simulation import cheats
from tests.simulation.world import World, share_checks
from tests.support import toy_group
from tests.table.games import record_of, short

FUZZ = settings(
    max_examples=80,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=5,
)


@pytest.fixture
def machine(monkeypatch):
    """A peer after a game with a goodbye and a cheat. Signatures are real; the group is not."""
    toy_group.install(monkeypatch, random.Random(0))
    share_checks(monkeypatch)
    world = World(3, short("classic", 1, powers={}), [1] * 4, kinds={1: cheats.ForgesACard})
    world.at_entry(14, lambda _: world.after(0, world.goodbye, world.players[3]))
    return world.run().players[0]


def failing_line(lines):
    with pytest.raises(BadRecord) as raised:
        check_record(lines)
    return raised.value.line


def test_a_record_gives_its_result_however_its_json_is_spaced(machine):
    lines = record_of(machine)
    spaced = [json.dumps(json.loads(line)).encode() for line in lines]
    assert result_of(*check_record(lines)) == result_of(*check_record(spaced)) == machine.result
    assert sum(b'"dropped"' in line for line in lines) == 2


def test_a_record_that_is_cut_short_loses_a_line_or_is_reordered_fails_there(machine):
    lines = record_of(machine)
    for i in range(len(lines)):
        assert failing_line(lines[:i]) == i + 1
        assert failing_line(lines[:i] + lines[i + 1 :]) == i + 1
        assert failing_line(lines[: i + 1] + lines[i:]) == i + 2
    for i in range(len(lines) - 1):
        assert failing_line([*lines[:i], lines[i + 1], lines[i], *lines[i + 2 :]]) == i + 1


def test_a_changed_byte_fails_at_its_line(machine):
    lines = record_of(machine)
    rng = random.Random(0)
    for i, line in enumerate(lines):
        for place in rng.sample(range(len(line)), 12 if b'"dropped"' in line else 2):
            edited = line[:place] + bytes([line[place] ^ 1]) + line[place + 1 :]
            # Another version that is known is a good first line, which the second contradicts.
            expected = 2 if edited == b'{"type":"record","version":2}' else i + 1
            assert failing_line([*lines[:i], edited, *lines[i + 1 :]]) == expected


def test_a_drop_fails_without_any_one_piece_of_its_evidence(machine):
    lines = record_of(machine)
    for i, line in enumerate(map(json.loads, lines)):
        for missing in line.get("evidence", ()):
            thinner = line | {"evidence": [piece for piece in line["evidence"] if piece != missing]}
            assert (
                failing_line([*lines[:i], json.dumps(thinner).encode(), *lines[i + 1 :]]) == i + 1
            )


def alone(machine, lines, goodbyes=()):
    """The record of a peer that cuts a game short there, and says that the others left."""
    log, head = check_record(lines, finished=False)
    gone = tuple(sorted(log.config.peers - {machine.number}))
    freeze = Freeze(
        game=log.config.id,
        head=head.hash,
        gone=gone,
        cheats=(),
        goodbyes=goodbyes,
        author=machine.signer.key,
    )
    log.add(machine.signer.sign(freeze))
    return log, log.agreed.get(frozenset(gone))


def test_goodbyes_said_after_a_game_cannot_be_used_to_end_it_earlier(machine):
    head = machine.last_peer.head.hash
    lines = record_of(machine)[:12]
    goodbyes = tuple(
        other.signer.sign(Goodbye(game=machine.result.id, head=head, author=other.signer.key))
        for other in machine.world.players[1:]
    )
    assert alone(machine, lines, goodbyes)[1] is None
    assert result_of(*alone(machine, lines)).it is None


def test_a_game_against_keys_that_signed_nothing_is_void(machine):
    result = result_of(*alone(machine, record_of(machine)[:3]))
    assert (result.ending, result.ranking) == ("void", ())


def test_a_later_version_says_to_upgrade():
    with pytest.raises(BadRecord, match="version 4 record; upgrade"):
        check_record([b'{"type":"record","version":4,"more":true}'])


def test_a_replay_shows_no_card_twice_although_slots_were_dealt_again(machine):
    for frame in replay_of(*check_record(record_of(machine))).frames:
        faces = [card for place in frame.position.places() for card in place if card not in SLOT_OF]
        assert len(faces) == len(set(faces))


def with_a_value_replaced(data, value):
    """Some value deep inside a JSON value becomes another, or a key is added."""
    if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 5)) == 0:
        return data.draw(JSON)
    keys = [*value, "extra"] if isinstance(value, dict) else range(len(value))
    key = data.draw(st.sampled_from(keys))
    changed = value.copy()
    changed[key] = with_a_value_replaced(data, None if key == "extra" else value[key])
    return changed


@FUZZ
@given(data=st.data())
def test_any_value_changed_in_a_record_fails_at_its_line(machine, data):
    lines = record_of(machine)
    i = data.draw(st.integers(0, len(lines) - 1))
    edited = json.dumps(with_a_value_replaced(data, json.loads(lines[i])))
    if edited != json.dumps(json.loads(lines[i])):
        assert failing_line([*lines[:i], edited.encode(), *lines[i + 1 :]]) == i + 1


@FUZZ
@given(data=st.data())
def test_whatever_a_peer_signs_is_junk_or_cheating_or_valid_but_never_a_crash(machine, data):
    """This gets past the signature, to the checks behind it."""
    lines = record_of(machine)
    i = data.draw(
        st.sampled_from([i for i, line in enumerate(lines) if b'"dropped"' not in line][2:])
    )
    entry = json.loads(lines[i])
    entry["step"] = with_a_value_replaced(data, entry["step"])
    try:
        message = codec.decode(json.dumps(entry).encode())
    except codec.InvalidMessage:
        return
    author = next(m for m in machine.world.players if m.signer.key == message.author)
    log, _ = check_record(lines[:i], finished=False)
    assert log.add(author.signer.sign(message)) or author.number in log.proofs
    assert (codec.digest(message) in log.nodes) != (author.number in log.proofs)
