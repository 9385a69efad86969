"""A prover that follows the equations of the shuffle proof to the letter, for any witness."""

import math

from shithead_lan.deal import group, shuffle_proof, transcript
from shithead_lan.deal.group import BASE, ORDER
from tests.deal.samples import CONTEXT, IDENTITY, KEY

UNMOVED = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
R = [11, 22, 33]


def prove(before, after, *, matrix=UNMOVED, key=KEY, claim=None, chain=None):
    """Prove a shuffle of three cards, committing to `matrix` in place of a permutation.

    `claim` turns the weights into the u' to answer with, and `chain` into those to build D from.
    """
    h, *hs = transcript.hashed_points("generator", 4)
    c, statement, u = commit(before, after, matrix, key)
    u_claimed = claim(u) if claim else [dot(row, u) for row in matrix]
    u_chained = chain(u) if chain else u_claimed
    d = [h]
    for r, weight in zip(R, u_chained, strict=True):
        d.append(weigh([r, weight], [BASE, d[-1]]))
    x_product = sum(r * math.prod(u_chained[i + 1 :]) for i, r in enumerate(R))
    secrets = [sum(R), x_product, dot(R, u), key.secret, *R, *u_claimed]
    masks = [group.random_scalar() for _ in secrets]
    w1, w2, w3, wk = masks[:4]
    w_links = masks[4:7]
    w_weights = masks[7:]
    t = [
        weigh([w1], [BASE]),
        weigh([w2], [BASE]),
        weigh([w3, *w_weights], [BASE, *hs]),
        weigh([*w_weights, -wk], [*after, weigh(u, before)]),
        weigh([wk], [BASE]),
    ]
    t_links = [weigh([w_links[i], w_weights[i]], [BASE, d[i]]) for i in range(3)]
    e = shuffle_proof._challenge(statement, d[1:], t, t_links)
    responses = [mask - e * secret for mask, secret in zip(masks, secrets, strict=True)]
    return b"".join([*c, *d[1:], *map(group.encode_scalar, [e, *responses])]).hex()


def commit(before, after, matrix=UNMOVED, key=KEY):
    """C, the statement and the weights."""
    hs = transcript.hashed_points("generator", 4)[1:]
    c = [weigh([R[j], *(row[j] for row in matrix)], [BASE, *hs]) for j in range(3)]
    statement = shuffle_proof._statement(CONTEXT, key.public, before, after, c)
    return c, statement, transcript.weights(statement, 3)


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def weigh(scalars, points):
    """Like group.fold, but it takes zero and the identity, as a cheat's own software would."""
    terms = zip(scalars, points, strict=True)
    return group.combine(*[(s, point) for s, point in terms if s % ORDER and point != IDENTITY])
