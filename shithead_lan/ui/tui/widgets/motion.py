"""Paints what moves over the table: cards in flight, a blind card that hangs, and flames."""

import math

from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.state.animation import PILE, Hang, Location
from shithead_lan.ui.tui.theme import CellStyle
from shithead_lan.ui.tui.widgets.card import CORNER
from shithead_lan.ui.tui.widgets.felt import Felt

_TREMBLES = (0, 0, 1, 0, -1, 0, 1, -1, 1, -1, 1, 0)
_FLICKERS = 12
_FLAME_MARKS = ("'.,", "()^", "^)(", "#%&")


def paint_flights(felt: Felt) -> None:
    """Comes last, when every other painter has said where its cards lie."""
    now = felt.pacer.now
    for flight in felt.pacer.animation.flights(now):
        source = _locate(felt, flight.source._replace(card=flight.card), flight.depth)
        target = _locate(felt, flight.target._replace(card=flight.card), flight.depth)
        felt.painter.card(*_between(source, target, flight.period.progress(now) or 0), flight.card)
    if felt.pacer.hang:
        _paint_hang(felt, felt.pacer.hang)


def _paint_hang(felt: Felt, hang: Hang) -> None:
    now = felt.pacer.now
    target = _locate(felt, PILE)
    if not felt.pacer.motion:
        return felt.painter.back(*target)
    x, y = _between(_locate(felt, hang.source), target, hang.arrival(now))
    turn = hang.turn(now)
    if turn:
        return felt.painter.turning(x, y, hang.flip.card, turn)
    tremble = _TREMBLES[int((hang.period.progress(now) or 0) * len(_TREMBLES))]
    return felt.painter.back(x + tremble, y)


def _locate(felt: Felt, location: Location, depth: int = 0) -> tuple[int, int]:
    """The corner of a card at the middle of a location."""
    box = felt.locations.get(location) or felt.locations[location._replace(card=None)]
    width, height = felt.painter.size
    x = box.x + (box.width - width) // 2
    if location.place == "pile":
        x -= CORNER * depth
    return x, box.y + max(0, (box.height - height) // 2)


def _between(source: tuple[int, int], target: tuple[int, int], progress: float) -> tuple[int, int]:
    """Quick at first, as a card is thrown."""
    eased = 1 - (1 - progress) ** 1.7
    x, y = (round(a + (b - a) * eased) for a, b in zip(source, target, strict=True))
    return x, y


def paint_flames(canvas: Canvas, box: Box, progress: float) -> None:
    """A fire that rises from the foot of the box, fills it, and dies down."""
    blaze = math.sin(math.pi * progress**0.8)
    flicker = int(progress * _FLICKERS)
    for across in range(box.width):
        edge = math.sin(math.pi * (across + 0.5) / box.width) ** 0.6
        tongues = math.sin(across * 1.5 + flicker * 2.1) + math.sin(across * 0.7 - flicker * 1.3)
        height = box.height * blaze * edge * (0.72 + 0.14 * tongues)
        for up in range(math.ceil(height)):
            x = box.x + across
            y = box.bottom - 1 - up
            if canvas.palette.solid:
                _paint_glow(
                    canvas, x, y, (1 - (up + 0.5) / height) * edge, (1 - up / height) * edge
                )
            else:
                heat = 1 - up / height
                marks = _FLAME_MARKS[_level(heat * edge, len(_FLAME_MARKS))]
                style = CellStyle(_colour(canvas, heat), bold=True)
                canvas.put(x, y, marks[(across + up + flicker) % len(marks)], style)


def _paint_glow(canvas: Canvas, x: int, y: int, upper: float, lower: float) -> None:
    """A cell is two dots of fire, one above the other."""
    above = _colour(canvas, upper) if upper > 0 else None
    canvas.put(x, y, "▄", CellStyle(_colour(canvas, lower), above))


def _colour(canvas: Canvas, heat: float) -> str:
    return canvas.palette.flames[_level(heat, len(canvas.palette.flames))]


def _level(heat: float, levels: int) -> int:
    return min(levels - 1, int(heat * levels))
