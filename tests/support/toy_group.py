"""A fast stand-in for the group, with no security: a point is a number modulo the order.

The real proof code runs on it unchanged, and still refuses a wrong shuffle or lock.
"""

import functools
import hashlib

import msgspec

from shithead_lan.deal import group, transcript
from shithead_lan.deal.group import ELEMENT_BYTES, ORDER, BadProof
from shithead_lan.table.wire import codec

# A cache of its own, so that toy points and real ones never meet.
_hashed_points = functools.cache(transcript.hashed_points.__wrapped__)


def install(monkeypatch, rng):
    """Until the monkeypatch is undone, use toy arithmetic and take proofs' randomness from rng."""
    stand_ins = {
        "BASE": _point(3**200),  # not 1, or a public key would spell out its secret
        "decode_point": _decode_point,
        "point_from_digest": lambda digest: _point(group.scalar_from_digest(digest)),
        "random_scalar": lambda: rng.randrange(1, ORDER),
        "invert": lambda scalar: pow(scalar, -1, ORDER),
        "add": lambda left, right: _total([left, right]),
        "total": _total,
        "multiply": lambda scalar, point: _point(scalar * _number(point)),
        "combine": lambda *terms: _combine(terms),
        "combine_each": lambda rows: [_combine(row) for row in rows],
        "fold": lambda weights, points: _combine(zip(weights, points, strict=True)),
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(group, name, stand_in)
    monkeypatch.setattr(transcript, "hashed_points", _hashed_points)


def install_signatures(monkeypatch):
    """Until the monkeypatch is undone, accept the signatures of a ToySigner and no others."""
    monkeypatch.setattr(codec, "_verifies", lambda key, sig, body: sig == _signature(key, body))


class ToySigner:
    def __init__(self, secret):
        self.key = secret.hex()

    def sign(self, message):
        return msgspec.structs.replace(message, sig=self.signature_of(codec.signed_bytes(message)))

    def signature_of(self, body):
        return _signature(self.key, body)


def _signature(key, body):
    return hashlib.sha512(key.encode() + body).hexdigest()


def _point(number):
    return (number % ORDER).to_bytes(ELEMENT_BYTES, "little")


def _number(point):
    number = int.from_bytes(point, "little")
    if not 0 < number < ORDER:
        raise BadProof("a point is not in the group")
    return number


def _decode_point(text):
    return _point(_number(group.split_elements(text, 1)[0]))


def _total(points):
    return _point(sum([int.from_bytes(point, "little") for point in points]))


def _combine(terms):
    return _point(sum([scalar * _number(point) for scalar, point in terms]))
