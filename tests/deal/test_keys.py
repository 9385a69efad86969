import itertools
import math
from collections import Counter

import pytest

from shithead_lan.deal.keys import EpochKey, commitment, draws
from tests.deal.samples import KEY


def seeded_keys(count):
    return [EpochKey(index.to_bytes(32), b"game", b"epoch") for index in range(count)]


def looks_uniform(samples, outcomes):
    """A chi-squared test, which allows five standard deviations."""
    counts = Counter(samples)
    expected = counts.total() / outcomes
    chi_squared = sum(count**2 for count in counts.values()) / expected - counts.total()
    return chi_squared < outcomes - 1 + 5 * math.sqrt(2 * (outcomes - 1))


def test_a_commitment_is_good_for_one_purpose_game_peer_and_value():
    cases = list(itertools.product(["seed", "toss"], *[[b"", b"a", b"aa"]] * 3))
    assert len({commitment(*case) for case in cases}) == len(cases)


def test_every_seed_game_and_epoch_has_its_own_key_and_permutation():
    keys = [EpochKey(*case) for case in itertools.product([b"a", b"aa"], repeat=3)]
    assert len({key.secret for key in keys}) == 8
    assert len({tuple(key.permutation(52)) for key in keys}) == 8


def test_a_key_shows_only_its_public_half():
    assert repr(KEY) == str(KEY) == f"EpochKey(public={KEY.public.hex()})"


@pytest.mark.parametrize("n", [0, 1, 2, 52, 108])
def test_a_permutation_moves_each_card_once_and_can_be_repeated(n):
    assert sorted(KEY.permutation(n)) == list(range(n))
    assert KEY.permutation(n) == KEY.permutation(n)


def test_every_order_of_four_cards_is_as_likely():
    assert looks_uniform((tuple(key.permutation(4)) for key in seeded_keys(3000)), 24)


def test_every_card_of_a_deck_is_as_likely_in_every_place():
    places = (place for key in seeded_keys(1000) for place in enumerate(key.permutation(52)))
    assert looks_uniform(places, 52 * 52)


@pytest.mark.parametrize(
    "bound", [lambda last: 4, lambda last: max(last, 1)], ids=["any place", "never its own"]
)
def test_the_statistics_catch_a_biased_shuffle(bound):
    draw = draws(b"biased")

    def biased():
        places = list(range(4))
        for last in (3, 2, 1, 0):
            other = draw(bound(last))
            places[last], places[other] = places[other], places[last]
        return tuple(places)

    assert not looks_uniform((biased() for _ in range(3000)), 24)


def test_draws_do_not_favour_small_numbers():
    # With a plain remainder, the lowest third of this range would come up half the time.
    draw = draws(b"thirds")
    assert looks_uniform((draw(3 * 2**30) >> 30 for _ in range(600)), 3)


def test_draws_depend_on_every_part():
    cases = [(b"a", b"b"), (b"b", b"a"), (b"ab",), (b"a",), (b"a", b"b", b"")]
    assert len({draws(*parts)(2**32) for parts in cases}) == len(cases)


@pytest.mark.parametrize("bound", [-1, 0, 2**32 + 1])
def test_an_impossible_draw_is_refused(bound):
    with pytest.raises(ValueError, match="cannot draw"):
        draws(b"")(bound)
