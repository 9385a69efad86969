"""Keeping other people's text as text."""

import difflib
import re
from collections.abc import Iterable

# Spelled out, not taken from unicodedata, so that peers on different Pythons agree. Controls,
# line breaks, invisible and direction-changing marks, and lone surrogates.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)


def printable(text: str) -> str:
    """The text with everything that could steer a terminal turned into spaces."""
    return _UNSAFE.sub(" ", text)


def tidy(text: str, limit: int) -> str:
    """One printable line of at most `limit` characters."""
    return " ".join(printable(text[: limit * 8]).split())[:limit].strip()


def is_tidy(text: str, limit: int) -> bool:
    return bool(text) and tidy(text, limit) == text


def quoted(text: object, limit: int = 40) -> str:
    """Somebody's input, safe and short enough to repeat in an error."""
    shown = printable(str(text)[: limit + 1])
    return f'"{shown[:limit]}..."' if len(shown) > limit else f'"{shown}"'


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a mistyped word most likely meant."""
    matches = difflib.get_close_matches(word[:40], list(choices), n=1, cutoff=0.5)
    return matches[0] if matches else None


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
