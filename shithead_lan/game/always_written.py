"""A default that JSON spells out, in a struct that leaves its other defaults out."""

from copy import copy
from typing import TypeVar

import msgspec

_Value = TypeVar("_Value")


def always_written(default: _Value) -> _Value:
    """A field's default. It comes from a factory, whose values `omit_defaults` never skips.

    Stored games were signed with these keys in them, and programs that read the JSON rely on them.
    """
    return msgspec.field(default_factory=lambda: copy(default))
