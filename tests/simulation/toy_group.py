"""A fast stand-in for the group, with no security: a point is its own logarithm.

The real proof code runs on it unchanged, and still refuses a wrong shuffle or lock.
"""

import functools

from shithead_lan.deal import group, transcript
from shithead_lan.deal.group import ELEMENT_BYTES, ORDER, BadProof

# A cache of its own, so that toy points and real ones never meet.
_hashed_points = functools.cache(transcript.hashed_points.__wrapped__)


def install(monkeypatch, rng):
    """Until the monkeypatch is undone, use toy arithmetic and take proofs' randomness from rng."""
    stand_ins = {
        "BASE": _point(1),
        "decode_point": _decode_point,
        "point_from_digest": lambda digest: _point(group.scalar_from_digest(digest)),
        "random_scalar": lambda: rng.randrange(1, ORDER),
        "invert": lambda scalar: pow(scalar, -1, ORDER),
        "add": lambda left, right: _total([left, right]),
        "total": _total,
        "multiply": lambda scalar, point: _point(scalar * _logarithm(point)),
        "combine": lambda *terms: _combine(terms),
        "combine_each": lambda rows: [_combine(row) for row in rows],
        "fold": lambda weights, points: _combine(zip(weights, points, strict=True)),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(group, name, stand_in)
    monkeypatch.setattr(transcript, "hashed_points", _hashed_points)


def _point(logarithm):
    return (logarithm % ORDER).to_bytes(ELEMENT_BYTES, "little")


def _logarithm(point):
    logarithm = int.from_bytes(point, "little")
    if not 0 < logarithm < ORDER:
        raise BadProof("a point is not in the group")
    return logarithm


def _decode_point(text):
    return _point(_logarithm(group.split_elements(text, 1)[0]))


def _total(points):
    return _point(sum([int.from_bytes(point, "little") for point in points]))


def _combine(terms):
    return _point(sum([scalar * _logarithm(point) for scalar, point in terms]))
