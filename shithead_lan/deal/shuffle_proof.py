"""Locking and permuting a deck, with a Terelius-Wikström proof that nothing else was done to it.

The letters are those of protocol/proofs.md, which has the equations.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from shithead_lan.deal import group, transcript
from shithead_lan.deal.cards import MOST_CARDS
from shithead_lan.deal.group import ORDER, BadProof, Point, Scalar
from shithead_lan.deal.keys import EpochKey
from shithead_lan.deal.transcript import Context


class _Scalars(NamedTuple):
    """One scalar for each of the prover's secrets: itself (x), its mask (w) or its response (s)."""

    ones: Scalar  # 1: C commits to a matrix whose rows each add up to one,
    product: Scalar  # 2: which keeps the product of the weights, so is a permutation,
    weighted: Scalar  # 3: and which turns the weights u into u'
    key: Scalar
    links: Sequence[Scalar]  # what blinds each link of the chain D
    weights: Sequence[Scalar]  # u'

    @classmethod
    def from_list(cls, scalars: Sequence[Scalar]) -> "_Scalars":
        ones, product, weighted, key, *rest = scalars
        n = len(rest) // 2
        return cls(ones, product, weighted, key, rest[:n], rest[n:])

    def to_list(self) -> list[Scalar]:
        return [self.ones, self.product, self.weighted, self.key, *self.links, *self.weights]


class _Proof(NamedTuple):
    c: Sequence[Point]  # commits to the permutation
    d: Sequence[Point]  # commits to the running products of u'
    e: Scalar
    s: _Scalars

    @classmethod
    def decode(cls, text: str, n: int) -> "_Proof":
        elements = group.split_elements(text, 4 * n + 5)
        # The verifier multiplies each of these points, which checks that it is in the group.
        points = [Point(element) for element in elements[: 2 * n]]
        e, *s = map(group.decode_scalar, elements[2 * n :])
        return cls(points[:n], points[n:], e, _Scalars.from_list(s))

    def encode(self) -> str:
        scalars = map(group.encode_scalar, [self.e, *self.s.to_list()])
        return b"".join([*self.c, *self.d, *scalars]).hex()


class Prepared:
    """The part of a shuffle that needs no deck, so can be made while waiting for one.

    It holds all of the proof's randomness. Two proofs published from it would give the key away.
    """

    def __init__(self, key: EpochKey, n: int) -> None:
        g, _, hs = _generators(n)
        self.key = key
        self.permutation = key.permutation(n)
        self.r = _random_scalars(n)
        self.r_links = _random_scalars(n)
        self.w = _Scalars.from_list(_random_scalars(2 * n + 4))
        self.c = _commit_to_permutation(self.permutation, self.r)
        self.t3 = group.fold([self.w.weighted, *self.w.weights], [g, *hs])

    def is_for(self, key: EpochKey, n: int) -> bool:
        return (self.key.public, len(self.permutation)) == (key.public, n)


def shuffle(context: Context, key: EpochKey, deck: Sequence[Point]) -> tuple[list[Point], str]:
    """The deck, locked and permuted with `key`, and the proof."""
    _check_sizes(deck, deck)
    return finish_shuffle(context, Prepared(key, len(deck)), deck)


def finish_shuffle(
    context: Context, prepared: Prepared, deck: Sequence[Point]
) -> tuple[list[Point], str]:
    """As `shuffle`. The caller must not use `prepared` again."""
    permuted = [deck[place] for place in prepared.permutation]
    after = group.multiply_each(prepared.key.secret, permuted)
    return after, _prove(context, prepared, deck, after).encode()


def verify_shuffle(
    context: Context, public: Point, before: Sequence[Point], after: Sequence[Point], proof: str
) -> None:
    """Raises BadProof unless the proof holds and every point given is in the group."""
    _verify(context, public, tuple(before), tuple(after), proof)


# A peer checks its own shuffle as it makes it, and again as an entry. Only a pass is remembered.
@functools.lru_cache(maxsize=2)
def _verify(
    context: Context, public: Point, before: tuple[Point, ...], after: tuple[Point, ...], proof: str
) -> None:
    _check_sizes(before, after)
    n = len(before)
    c, d, e, s = _Proof.decode(proof, n)
    statement = _statement(context, public, before, after, c)
    u = transcript.weights(statement, n)
    g, h, hs = _generators(n)
    t = [
        group.combine((s.ones, g), (e, group.total(c)), (-e, _total_of_generators(hs))),
        group.combine((s.product, g), (e, d[-1]), (-e * _product(u), h)),
        group.fold([s.weighted, *s.weights, *(e * uj for uj in u)], [g, *hs, *c]),
        group.fold([*s.weights, *(-s.key * uj for uj in u)], [*after, *before]),
        group.combine((s.key, g), (e, public)),
    ]
    t_links = group.combine_each(
        [[(s.links[i], g), (s.weights[i], d[i - 1] if i else h), (e, d[i])] for i in range(n)]
    )
    if e != _challenge(statement, d, t, t_links):
        raise BadProof("the shuffle proof does not hold")


def _prove(
    context: Context, prepared: Prepared, before: Sequence[Point], after: Sequence[Point]
) -> _Proof:
    key = prepared.key
    r = prepared.r
    r_links = prepared.r_links
    c = prepared.c
    w = prepared.w
    statement = _statement(context, key.public, before, after, c)
    u = transcript.weights(statement, len(before))
    u_permuted = [u[place] for place in prepared.permutation]
    chain = _open_chain(r_links, u_permuted)
    r_weighted = sum(rj * uj for rj, uj in zip(r, u, strict=True))
    x = _Scalars(sum(r), chain[-1][0], r_weighted, key.secret, r_links, u_permuted)
    d = _commit_to_each(chain[1:])
    t = _commit_to_masks(x, w, prepared.t3, after)
    e = _challenge(statement, d, t, _commit_to_link_masks(chain, w))
    s = [mask - e * secret for mask, secret in zip(w.to_list(), x.to_list(), strict=True)]
    return _Proof(c, d, e, _Scalars.from_list(s))


def _commit_to_permutation(permutation: Sequence[int], r: Sequence[Scalar]) -> list[Point]:
    g, _, hs = _generators(len(r))
    generator_at = dict(zip(permutation, hs, strict=True))
    return [group.add(group.multiply(rj, g), generator_at[j]) for j, rj in enumerate(r)]


def _open_chain(r: Sequence[Scalar], u: Sequence[Scalar]) -> list[tuple[Scalar, Scalar]]:
    """The factors of G and of H in D0 to Dn. With them, no link waits for the one before."""
    chain = [(0, 1)]
    for ri, ui in zip(r, u, strict=True):
        blind, product = chain[-1]
        chain.append(((ri + ui * blind) % ORDER, ui * product % ORDER))
    return chain


def _commit_to_masks(x: _Scalars, w: _Scalars, t3: Point, after: Sequence[Point]) -> list[Point]:
    """T1 to T5."""
    g = group.BASE
    # The old deck is the new one without its lock, so T4 needs only the new one.
    ratio = w.key * group.invert(x.key) % ORDER
    return [
        group.multiply(w.ones, g),
        group.multiply(w.product, g),
        t3,
        group.fold([wi - ratio * ui for wi, ui in zip(w.weights, x.weights, strict=True)], after),
        group.multiply(w.key, g),
    ]


def _commit_to_link_masks(chain: Sequence[tuple[Scalar, Scalar]], w: _Scalars) -> list[Point]:
    links = zip(chain[:-1], w.links, w.weights, strict=True)
    return _commit_to_each(
        [(w_link + wi * blind, wi * product) for (blind, product), w_link, wi in links]
    )


def _commit_to_each(openings: Sequence[tuple[Scalar, Scalar]]) -> list[Point]:
    g, h, _ = _generators(0)
    return group.combine_each([[(blind, g), (value, h)] for blind, value in openings])


def _check_sizes(before: Sequence[Point], after: Sequence[Point]) -> None:
    if not 0 < len(before) <= MOST_CARDS or len(after) != len(before):
        raise BadProof("a shuffle has the wrong number of cards")


def _statement(
    context: Context,
    public: Point,
    before: Sequence[Point],
    after: Sequence[Point],
    c: Sequence[Point],
) -> bytes:
    lists = map(b"".join, (before, after, c))
    return transcript.digest("shuffle statement", *context, public, *lists)


def _challenge(
    statement: bytes, d: Sequence[Point], t: Sequence[Point], t_links: Sequence[Point]
) -> Scalar:
    return transcript.challenge("shuffle challenge", statement, *map(b"".join, (d, t, t_links)))


def _generators(n: int) -> tuple[Point, Point, tuple[Point, ...]]:
    """G, H, and H1 to Hn."""
    points = transcript.hashed_points("generator", n + 1)
    return group.BASE, points[0], points[1:]


@functools.cache
def _total_of_generators(generators: tuple[Point, ...]) -> Point:
    return group.total(generators)


def _product(scalars: Sequence[Scalar]) -> Scalar:
    return functools.reduce(lambda left, right: left * right % ORDER, scalars)


def _random_scalars(count: int) -> list[Scalar]:
    return [group.random_scalar() for _ in range(count)]
