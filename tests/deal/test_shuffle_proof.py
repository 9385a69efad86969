from types import SimpleNamespace

import pytest

from shithead_lan.deal import group, shuffle_proof
from shithead_lan.deal.group import BadProof
from shithead_lan.deal.shuffle_proof import shuffle, verify_shuffle
from tests.deal import cheating_shuffler, samples
from tests.deal.samples import CONTEXT, IDENTITY, KEY, OTHER_KEY, deck

BEFORE = deck(3)
AFTER, PROOF = shuffle(CONTEXT, KEY, BEFORE)
LOCKED = group.multiply_each(KEY.secret, BEFORE)
HALF = group.invert(2)
MARKED = [group.multiply(HALF, LOCKED[0]), group.multiply(2, LOCKED[1]), LOCKED[2]]
MIXING = [[2, -1, 0], [0, 1, 0], [0, 0, 1]]
MIXED = [MARKED[0], group.add(LOCKED[1], MARKED[0]), LOCKED[2]]


def refused(why, context=CONTEXT, public=KEY.public, before=BEFORE, after=AFTER, proof=PROOF):
    with pytest.raises(BadProof, match=why):
        verify_shuffle(context, public, before, after, proof)


def cheat_is_refused(after, before=BEFORE, **how):
    proof = cheating_shuffler.prove(before, after, **how)
    refused("does not hold", before=before, after=after, proof=proof)


@pytest.mark.parametrize("n", [1, 2, 3, 52, 108])
def test_an_honest_shuffle_verifies(n):
    before = deck(n)
    after, proof = shuffle(CONTEXT, KEY, before)
    verify_shuffle(CONTEXT, KEY.public, before, after, proof)
    assert after == [group.multiply(KEY.secret, before[place]) for place in KEY.permutation(n)]
    assert len(proof) == 64 * (4 * n + 5)


def test_two_proofs_of_one_shuffle_share_no_element():
    after, proof = shuffle(CONTEXT, KEY, BEFORE)
    assert after == AFTER
    assert len(set(group.split_elements(proof + PROOF, 34))) == 34


def test_the_cheats_prover_passes_when_it_is_honest():
    proof = cheating_shuffler.prove(BEFORE, LOCKED[::-1], matrix=cheating_shuffler.UNMOVED[::-1])
    verify_shuffle(CONTEXT, KEY.public, BEFORE, LOCKED[::-1], proof)


@samples.each(
    "card",
    {
        "duplicated": LOCKED[1],
        "marked": group.multiply(2, LOCKED[0]),
        "foreign": group.multiply(KEY.secret, deck(4)[3]),
        "not locked": BEFORE[0],
    },
)
def test_a_wrong_card_is_refused(card):
    cheat_is_refused([card, *LOCKED[1:]])


def test_errors_that_cancel_in_the_plain_sum_are_refused():
    cheat_is_refused(samples.with_cancelling_errors(LOCKED, [1, 1, 1]))


def test_errors_made_to_cancel_under_the_weights_are_refused():
    _, _, weights = cheating_shuffler.commit(BEFORE, LOCKED)
    cheat_is_refused(samples.with_cancelling_errors(LOCKED, weights))
    cheat_is_refused(LOCKED, before=samples.with_cancelling_errors(BEFORE, weights))


# Each of the next five cheats satisfies every equation but the one named.


def test_t1_refuses_a_matrix_that_scales_cards():
    cheat_is_refused(MARKED, matrix=[[2, 0, 0], [0, HALF, 0], [0, 0, 1]])


def test_t2_refuses_a_matrix_that_mixes_cards():
    cheat_is_refused(MIXED, matrix=MIXING)


def test_the_links_refuse_a_chain_of_other_weights():
    cheat_is_refused(MIXED, matrix=MIXING, chain=lambda u: u)


def test_t3_refuses_weights_that_were_not_committed_to():
    cheat_is_refused(MARKED, claim=lambda u: [2 * u[0], HALF * u[1], u[2]])


def test_t5_refuses_another_key():
    liar = SimpleNamespace(secret=OTHER_KEY.secret, public=KEY.public)
    cheat_is_refused(group.multiply_each(OTHER_KEY.secret, BEFORE), key=liar)


def test_the_key_zero_is_refused():
    after = [IDENTITY] * 3
    proof = cheating_shuffler.prove(BEFORE, after, key=SimpleNamespace(secret=0, public=IDENTITY))
    refused("not in the group", public=IDENTITY, after=after, proof=proof)


@samples.each_other_context
def test_a_copied_proof_is_refused(other_context):
    refused("does not hold", context=other_context)


def test_every_part_of_the_statement_and_the_commitments_is_hashed():
    def challenge(public, before, after, c, d, t, t_links):
        statement = shuffle_proof._statement(CONTEXT, public[0], before, after, c)
        return shuffle_proof._challenge(statement, d, t, t_links)

    changed = [[AFTER if part == other else BEFORE for part in range(7)] for other in range(8)]
    assert len({challenge(*parts) for parts in changed}) == 8


@pytest.mark.parametrize("index", range(17))
def test_every_element_of_the_proof_counts(index):
    element = group.BASE if index < 6 else group.encode_scalar(1)
    refused("does not hold", proof=samples.with_element(PROOF, index, element))


@pytest.mark.parametrize(("before", "after"), [(0, 0), (3, 0), (3, 2), (3, 4), (2, 3), (109, 109)])
def test_decks_of_the_wrong_length_are_refused(before, after):
    refused("wrong number", before=(BEFORE * 40)[:before], after=(AFTER * 40)[:after])


@samples.each_bad_point
def test_a_bad_point_is_refused_anywhere(bad_point):
    refused("not in the group", public=bad_point)
    refused("not in the group", before=[bad_point, *BEFORE[1:]])
    refused("not in the group", after=[*AFTER[:2], bad_point])
    for index in range(6):
        refused("not in the group", proof=samples.with_element(PROOF, index, bad_point))


@pytest.mark.parametrize("index", range(6, 17))
def test_a_scalar_out_of_range_is_refused(index):
    for proof in samples.with_bad_scalars(PROOF, index):
        refused("out of range", proof=proof)


@samples.each_bad_text
def test_junk_is_refused(spoil):
    refused("length|hex", proof=spoil(PROOF))
