from types import SimpleNamespace

import pytest

from shithead_lan.deal import group, lock_proof, transcript
from shithead_lan.deal.group import BadProof
from shithead_lan.deal.lock_proof import prove_lock, verify_lock
from tests.deal import samples
from tests.deal.samples import CONTEXT, IDENTITY, KEY, OTHER_KEY, deck

BARE = deck(3)
LOCKED = group.multiply_each(KEY.secret, BARE)
PROOF = prove_lock(CONTEXT, KEY, BARE, LOCKED)


def refused(why, context=CONTEXT, public=KEY.public, bare=BARE, locked=LOCKED, proof=PROOF):
    with pytest.raises(BadProof, match=why):
        verify_lock(context, public, bare, locked, proof)


def cheat_is_refused(locked, key=KEY):
    refused("does not hold", locked=locked, proof=prove_lock(CONTEXT, key, BARE, locked))


@pytest.mark.parametrize("n", [1, 2, 108])
def test_an_honest_lock_verifies(n):
    locked = group.multiply_each(KEY.secret, deck(n))
    proof = prove_lock(CONTEXT, KEY, deck(n), locked)
    verify_lock(CONTEXT, KEY.public, deck(n), locked, proof)
    assert len(proof) == 128


def test_each_proof_has_fresh_randomness():
    assert prove_lock(CONTEXT, KEY, BARE, LOCKED) != PROOF


@pytest.mark.parametrize("place", range(3))
def test_a_forged_card_is_refused(place):
    locked = list(LOCKED)
    locked[place] = group.multiply(KEY.secret, deck(4)[3])
    cheat_is_refused(locked)


def test_swapped_cards_are_refused():
    cheat_is_refused(LOCKED[::-1])


def test_a_lock_with_another_key_is_refused():
    liar = SimpleNamespace(secret=OTHER_KEY.secret, public=KEY.public)
    cheat_is_refused(group.multiply_each(OTHER_KEY.secret, BARE), liar)


def test_errors_that_cancel_in_the_plain_sum_are_refused():
    cheat_is_refused(samples.with_cancelling_errors(LOCKED, [1, 1, 1]))


def test_errors_made_to_cancel_under_the_weights_are_refused():
    weights = transcript.weights(lock_proof._statement(CONTEXT, KEY.public, BARE, LOCKED), 3)
    cheat_is_refused(samples.with_cancelling_errors(LOCKED, weights))
    bare = samples.with_cancelling_errors(BARE, weights)
    refused("does not hold", bare=bare, proof=prove_lock(CONTEXT, KEY, bare, LOCKED))


def test_every_part_of_the_statement_and_the_commitments_is_hashed():
    def challenge(public, bare, locked, t_key, t_lock):
        statement = lock_proof._statement(CONTEXT, public[0], bare, locked)
        return lock_proof._challenge(statement, t_key[0], t_lock[0])

    changed = [[LOCKED if part == other else BARE for part in range(5)] for other in range(6)]
    assert len({challenge(*parts) for parts in changed}) == 6


@samples.each_other_context
def test_a_copied_proof_is_refused(other_context):
    refused("does not hold", context=other_context)


@pytest.mark.parametrize(("bare", "locked"), [(0, 0), (0, 3), (3, 0), (2, 3), (3, 2)])
def test_lists_of_the_wrong_length_are_refused(bare, locked):
    refused("wrong number", bare=BARE[:bare], locked=LOCKED[:locked])


@samples.each_bad_point
def test_a_bad_point_is_refused_anywhere(bad_point):
    refused("not in the group", public=bad_point)
    refused("not in the group", bare=[bad_point, *BARE[1:]])
    refused("not in the group", locked=[*LOCKED[:2], bad_point])


def test_the_key_zero_is_refused():
    zero = SimpleNamespace(secret=0, public=IDENTITY)
    proof = prove_lock(CONTEXT, zero, BARE, [IDENTITY] * 3)
    refused("not in the group", public=IDENTITY, locked=[IDENTITY] * 3, proof=proof)


@pytest.mark.parametrize("index", range(2))
def test_a_scalar_out_of_range_is_refused(index):
    for proof in samples.with_bad_scalars(PROOF, index):
        refused("out of range", proof=proof)


@samples.each_bad_text
def test_junk_is_refused(spoil):
    refused("length|hex", proof=spoil(PROOF))
