"""Replays protocol/vectors/. If one of these fails, old records or other programs would too."""

import functools
import hmac
import json
import re
from pathlib import Path

import msgspec
import pytest

from shithead_lan.deal import group, keys, transcript
from shithead_lan.deal.cards import MOST_CARDS, card_point
from shithead_lan.deal.denial_proof import Denial, Held, prove_denial, verify_denial
from shithead_lan.deal.group import BadProof
from shithead_lan.deal.lock_proof import prove_lock, verify_lock
from shithead_lan.deal.shuffle_proof import shuffle, verify_shuffle
from shithead_lan.game.dealer import choose_dealer
from shithead_lan.net.transport.connection import ProtocolError
from shithead_lan.table.log import version1
from shithead_lan.table.log.log import Log, judge
from shithead_lan.table.log.record import check_record
from shithead_lan.table.log.result import result_of
from shithead_lan.table.log.signed_result import check_signed_result, signed_result_of
from shithead_lan.table.log.state import Cheating, _opened
from shithead_lan.table.wire import codec
from tests.protocol.vectors.randomness import exchange_with, fixed_scalars

PROTOCOL = Path(__file__).parents[2] / "protocol"
raw = bytes.fromhex


@functools.cache
def vectors(name):
    return json.loads((PROTOCOL / "vectors" / f"{name}.json").read_bytes())


def each(name, *lists):
    cases = [case for key in lists for case in vectors(name)[key]]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["why"])


def message(value):
    return codec.decode(json.dumps(value).encode())


def points(texts):
    return group.claimed_points(texts)


def context(case):
    return transcript.Context(raw(case["game"]), raw(case["parent"]), raw(case["prover"]))


def key_pair(text):
    return keys.KeyPair(group.decode_scalar(raw(text)))


@each("canonical", "accept")
def test_a_line_gives_its_body_and_hash(case):
    decoded = codec.decode(case["line"].encode())
    codec.check_signature(decoded)
    assert (codec.signed_bytes(decoded).decode(), codec.digest(decoded)) == (
        case["body"],
        case["hash"],
    )


@each("canonical", "refuse")
def test_a_malformed_line_is_junk(case):
    with pytest.raises(codec.InvalidMessage):
        codec.decode(case["line"].encode())


@each("signatures", "accept", "refuse")
def test_a_signature_is_valid_in_just_its_versions(case):
    signed = case["key"], case["sig"], raw(case["message"])
    checks = {1: version1.is_signed, 2: codec._verifies, 3: codec._verifies}
    assert [version for version in checks if checks[version](*signed)] == case["valid_in"]


def test_hashes_points_draws_and_keys():
    given = vectors("hashing")
    for case in given["frames"]:
        parts = case["label"], *map(raw, case["parts"])
        scalar = group.encode_scalar(transcript.challenge(*parts))
        computed = transcript.frame(*parts), transcript.digest(*parts), scalar
        assert computed == (raw(case["frame"]), raw(case["hash"]), raw(case["scalar"]))
    assert list(map(card_point, range(MOST_CARDS))) == points(given["cards"])
    assert list(transcript.hashed_points("generator", 109)) == points(given["generators"])
    for case in given["commitments"]:
        parts = (raw(case[name]) for name in ("game", "peer", "value"))
        assert keys.commitment(case["purpose"], *parts) == raw(case["commitment"])
    for case in given["draws"]:
        assert list(map(keys.draws(*map(raw, case["parts"])), case["bounds"])) == case["numbers"]
    for case in given["keys"]:
        key = keys.EpochKey(raw(case["seed"]), raw(case["game"]), raw(case["epoch"]))
        assert (key.secret, key.public) == (key_pair(case["k"]).secret, raw(case["X"]))
        assert key.permutation(len(case["permutation"])) == case["permutation"]


@each("hashing", "not_points")
def test_what_is_not_a_point_is_refused(case):
    with pytest.raises(BadProof):
        group.decode_point(case["point"])


def check_lock(case):
    lists = points(case["bare"]), points(case["locked"])
    verify_lock(context(case), raw(case["X"]), *lists, case["proof"])


def check_shuffle(case):
    lists = points(case["A"]), points(case["B"])
    verify_shuffle(context(case), raw(case["X"]), *lists, case["proof"])


def check_denial(case):
    held = [Held(raw(epoch["X"]), points(epoch["P"])) for epoch in case["slots"]]
    denial = msgspec.convert(case["denial"], Denial)
    verify_denial(context(case), list(map(card_point, case["D"])), held, denial)


CHECKS = {"lock": check_lock, "shuffle": check_shuffle, "denial": check_denial}


@pytest.mark.parametrize(
    ("check", "case"),
    [
        pytest.param(check, case, id=f"{name}: {case['why']}")
        for name, check in CHECKS.items()
        for case in vectors(name)["refuse"]
    ],
)
def test_a_wrong_proof_is_refused(check, case):
    with pytest.raises(BadProof):
        check(case)


@each("lock", "accept")
def test_a_lock_proof_holds_and_is_made_again(case):
    check_lock(case)
    lists = points(case["bare"]), points(case["locked"])
    with fixed_scalars():
        assert prove_lock(context(case), key_pair(case["k"]), *lists) == case["proof"]


@each("shuffle", "accept")
def test_a_shuffle_proof_holds_and_is_made_again(case):
    check_shuffle(case)
    key = key_pair(case["k"])
    key.permutation = lambda _: case["permutation"]
    with fixed_scalars():
        assert shuffle(context(case), key, points(case["A"])) == (points(case["B"]), case["proof"])


@each("denial", "accept")
def test_a_denial_holds_and_is_made_again(case):
    check_denial(case)
    held = [(key_pair(k), points(e["P"])) for k, e in zip(case["k"], case["slots"], strict=True)]
    with fixed_scalars():
        made = prove_denial(context(case), list(map(card_point, case["D"])), held)
    assert made == msgspec.convert(case["denial"], Denial)


@each("dealer", "accept")
def test_the_dealers_draw(case):
    titles = {seat["seat"]: seat["it_since"] for seat in case["seats"]}
    thrown = {seat["seat"]: seat["throw"] for seat in case["seats"] if "throw" in seat}
    draw = keys.draws(raw(case["game"]), *map(raw, case["tosses"]))
    assert choose_dealer(titles, draw, thrown).seat == case["dealer"]


@each("dealer", "refuse")
def test_a_toss_must_open_its_commitment(case):
    tosser = transcript.Context(raw(case["game"]), b"", raw(case["peer"]))
    with pytest.raises(BadProof):
        _opened(tosser, "toss", case["toss"], case["commitment"])


def end_of(case, scalar, *, answering):
    given = case["code"], raw(case["caller"]), raw(case["answerer"])
    return exchange_with(key_pair(case[scalar]).secret, *given, answering=answering)


@each("handshake", "accept")
def test_both_ends_of_a_handshake_send_what_is_published(case):
    caller = end_of(case, "x", answering=False)
    answerer = end_of(case, "y", answering=True)
    assert (caller.opening, answerer.opening) == (raw(case["knock"]), raw(case["challenge"]))
    proofs = raw(case["proof"]), raw(case["welcome"])
    assert caller.proofs(answerer.opening) == proofs == answerer.proofs(caller.opening)[::-1]


@each("handshake", "refuse")
def test_the_answerer_admits_no_wrong_handshake(case):
    answerer = end_of(case, "y", answering=True)
    if case["proof"] is None:
        with pytest.raises(ProtocolError):
            answerer.proofs(raw(case["knock"]))
    else:
        assert not hmac.compare_digest(answerer.proofs(raw(case["knock"]))[1], raw(case["proof"]))


@pytest.mark.parametrize("name", ["game", "redeal"])
def test_a_whole_log_gives_its_result_and_refuses_the_wrong_entries(name):
    given = vectors(name)
    log, head = check_record(json.dumps(line).encode() for line in given["record"])
    assert [node.hash for node in head.lineage()] == given["hashes"][::-1]
    assert head.state.game.deck.opened == dict(given["opened"])
    result = json.loads(msgspec.json.encode(result_of(log, head)))
    assert result.items() >= given["result"].items()
    signed = signed_result_of(log, head)
    check_signed_result(signed)
    assert json.loads(codec.encode(signed)) == given["signed_result"]
    for entry in (message(case["entry"]) for case in given["refuse"]):
        codec.check_signature(entry)
        assert isinstance(judge(log.nodes[entry.parent].state, entry).outcome, Cheating)


def test_the_worked_game_is_the_published_one():
    page = (PROTOCOL / "peer.md").read_text(encoding="utf-8").partition("## A worked game")[2]
    _, start, *entries = vectors("game")["record"]
    names = {peer["key"]: peer["name"] for peer in start["peers"]}
    rows = re.findall(r"^\| [\d, ]+ \| ([\w, ]+) \| `(\w+)`", page, re.MULTILINE)
    told = [(name, kind) for authors, kind in rows for name in authors.split(", ")]
    assert told == [(names[entry["author"]], entry["step"]["kind"]) for entry in entries]


@pytest.fixture(scope="module")
def checked_entries():
    """Each entry of the game that the drops are from, with its verdict, so as to check it once."""
    log = Log(message(vectors("drops")["start"]))
    checked = []
    for entry in map(message, vectors("drops")["entries"]):
        verdict = log.checking(entry)()
        log.keep(verdict)
        log.add(entry)
        checked.append((entry, verdict))
    return checked


@each("drops", "accept", "refuse")
def test_freezes_give_the_published_drop_or_none(case, checked_entries):
    log = Log(message(vectors("drops")["start"]))
    for entry, verdict in checked_entries:
        log.keep(verdict)
        log.add(entry)
    for value in case["messages"]:
        log.add(message(value))
    node = log.agreed.get(frozenset(case["messages"][-1]["gone"]))
    assert (node and node.hash) == case.get("hash")
    assert case.get("drop") == (
        json.loads(codec.encode(node.message)) if node and node.freezes else None
    )
