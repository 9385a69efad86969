"""Paints the graph of a seat's chances, move by move."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from shithead_lan.ui.tui.canvas import Box, Canvas

_AXIS = len("100%│")
_BARS = " ▁▂▃▄▅▆▇█"
_ASCII_BARS = " .:#"


def paint_graph(
    canvas: Canvas,
    box: Box,
    chances: Sequence[float],
    marks: Mapping[int, str],
    at: int,
    go_to: Callable[[int], None],
) -> None:
    """A bar for each chance, over a row for the `marks` and for a pointer to bar `at`.

    Where moves must share a column, it shows the one that is pointed at or marked.
    """
    palette = canvas.palette
    rows = box.height - 1
    width = box.width - _AXIS
    for y, label in enumerate(_labels(rows), box.y):
        canvas.put(box.x, y, f"{label:>4}│", palette.tones["quiet"])
    bars = _ASCII_BARS if canvas.ascii else _BARS
    count = len(chances)
    steps = len(bars) - 1
    for column in range(width):
        moves = _moves_in(column, width, count)
        move = max(moves, key=lambda move: (move == at, move in marks, move))
        tone = palette.tones["bad"] if move in marks else palette.faint
        style = palette.accent if move == at else tone
        x = box.x + _AXIS + column
        height = max(1, round(chances[move] * rows * steps))
        for up in range(rows):
            canvas.put(
                x, box.y + rows - 1 - up, bars[max(0, min(steps, height - up * steps))], style
            )
        if column == (2 * move + 1) * width // (2 * count):
            canvas.put(x, box.y + rows, "▲" if move == at else marks.get(move, ""), style)
        canvas.on_click(Box(x, box.y, 1, box.height), partial(go_to, move))


def _moves_in(column: int, width: int, count: int) -> list[int]:
    """Those whose middles lie in the column, or else the one that covers it."""
    inside = [move for move in range(count) if (2 * move + 1) * width // (2 * count) == column]
    return inside or [(2 * column + 1) * count // (2 * width)]


def _labels(rows: int) -> list[str]:
    labels = {rows // 2: "50%", rows - 1: "0%", 0: "100%"}
    return [labels.get(row, "") for row in range(rows)]
