"""Tells a deliberate key press from a held key or a stutter, so that one press makes one move.

A terminal reports no release of a key. A held key arrives once, again after the system's repeat
delay, and from then on many times a second. Only its second arrival looks like a real press, and
what gives that one away is the third, which follows at once.
"""

import math
from typing import Literal, TypeAlias

# repeat: ignore it.   doubtful: act on it after WAIT_SECONDS, unless a repeat comes first.
Verdict: TypeAlias = Literal["deliberate", "doubtful", "repeat"]

# Nobody sees a new position and answers it sooner than this.
REPEAT_SECONDS = 0.25
# Longer than the usual gap between repeats: 33 ms on Windows, 40 on X11 and 90 on macOS.
WAIT_SECONDS = 0.12
# Longer than the longest repeat delay that Windows offers.
_DELAY_SECONDS = 1.1


class PressGuard:
    """Is shown every key. A press that follows a different key is always deliberate."""

    def __init__(self) -> None:
        self._key = ""
        self._at = -math.inf

    def judge(self, key: str, now: float) -> Verdict:
        gap = now - self._at if key == self._key else math.inf
        self._key = key
        self._at = now
        if gap < REPEAT_SECONDS:
            return "repeat"
        return "doubtful" if gap < _DELAY_SECONDS else "deliberate"
