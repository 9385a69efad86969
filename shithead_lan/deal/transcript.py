"""Hashing. Every hash has a label, and every part its length, so no two inputs can be confused."""

import functools
import hashlib
from typing import NamedTuple

from shithead_lan.deal import group
from shithead_lan.deal.group import Point, Scalar

_DOMAIN = "shithead-lan/1/"


class Context(NamedTuple):
    """Where a proof stands. It verifies nowhere else."""

    game: bytes
    parent: bytes  # the hash of the entry before
    prover: bytes


def number(value: int) -> bytes:
    return value.to_bytes(4, "big")


def frame(label: str, *parts: bytes) -> bytes:
    return b"".join([number(len(part)) + part for part in ((_DOMAIN + label).encode(), *parts)])


def digest(label: str, *parts: bytes) -> bytes:
    return hashlib.sha512(frame(label, *parts)).digest()


def challenge(label: str, *parts: bytes) -> Scalar:
    return group.scalar_from_digest(digest(label, *parts))


def weights(statement: bytes, count: int) -> list[Scalar]:
    """Independent scalars that nobody knows until the statement, given as a digest, is fixed."""
    return [challenge("weight", statement, number(index)) for index in range(count)]


@functools.cache
def hashed_points(label: str, count: int) -> tuple[Point, ...]:
    """Points that nobody chose, so nobody knows a relation between them."""
    return tuple(group.point_from_digest(digest(label, number(index))) for index in range(count))
