"""The test vectors of protocol/proofs.md. If one changes, old records no longer verify."""

import itertools
import re
from pathlib import Path

from shithead_lan.deal import group, keys, transcript
from shithead_lan.deal.cards import MOST_CARDS, card_point
from shithead_lan.deal.lock_proof import prove_lock, verify_lock
from shithead_lan.deal.shuffle_proof import shuffle, verify_shuffle
from tests.deal.samples import CONTEXT, KEY, deck

SPECIFICATION = Path(__file__).parents[2] / "protocol" / "proofs.md"


def published():
    text = SPECIFICATION.read_text(encoding="utf-8").partition("## Test vectors")[2]
    vectors = re.findall(r"^(\S.*?) +=((?:\s+[0-9a-f]+$)+)", text, re.MULTILINE)
    return {name: "".join(value.split()) for name, value in vectors}


def computed(monkeypatch):
    def with_fixed_randomness(prove, *arguments):
        nonces = (transcript.challenge("example", transcript.number(i)) for i in itertools.count())
        monkeypatch.setattr(group, "random_scalar", lambda: next(nonces))
        return prove(CONTEXT, KEY, *arguments)

    draw = keys.draws(b"a", b"b")
    locked = group.multiply_each(KEY.secret, deck(2))
    after, shuffle_proof = with_fixed_randomness(shuffle, deck(3))
    return {
        'frame("card", u32(1))': transcript.frame("card", transcript.number(1)),
        "M(0)": card_point(0),
        "M(107)": card_point(107),
        'hash("example", M(0) to M(107))': transcript.digest("example", b"".join(deck(MOST_CARDS))),
        "H, H1": b"".join(transcript.hashed_points("generator", 2)),
        "seed commitment": keys.commitment("seed", CONTEXT.game, CONTEXT.prover, bytes(range(32))),
        '8 draws below 100 from "a", "b"': bytes(draw(100) for _ in range(8)),
        "k": group.encode_scalar(KEY.secret),
        "X": KEY.public,
        "permutation of 3": bytes(KEY.permutation(3)),
        "permutation of 16": bytes(KEY.permutation(16)),
        "locked": b"".join(locked),
        "lock proof": bytes.fromhex(with_fixed_randomness(prove_lock, deck(2), locked)),
        "B": b"".join(after),
        "shuffle proof": bytes.fromhex(shuffle_proof),
    }


def test_the_code_gives_the_published_vectors(monkeypatch):
    assert {name: value.hex() for name, value in computed(monkeypatch).items()} == published()


def test_the_published_proofs_verify():
    vectors = published()
    public = group.decode_point(vectors["X"])
    locked, after = (
        group.split_elements(vectors["locked"], 2),
        group.split_elements(vectors["B"], 3),
    )
    verify_lock(CONTEXT, public, deck(2), locked, vectors["lock proof"])
    verify_shuffle(CONTEXT, public, deck(3), after, vectors["shuffle proof"])
