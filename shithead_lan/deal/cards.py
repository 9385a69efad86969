"""The point that stands for each physical card."""

from shithead_lan.deal import transcript
from shithead_lan.deal.group import Point

MOST_CARDS = 108


def card_point(index: int) -> Point:
    if not 0 <= index < MOST_CARDS:
        raise ValueError(f"cards are numbered from 0 to {MOST_CARDS - 1}")
    return _card_points()[index]


def card_index(point: Point) -> int | None:
    """The card that a point with no lock on it stands for, if any."""
    points = _card_points()
    return points.index(point) if point in points else None


def _card_points() -> tuple[Point, ...]:
    return transcript.hashed_points("card", MOST_CARDS)
