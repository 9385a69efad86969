"""The running account of the evening: the last few moves, and chat."""

from collections.abc import Sequence
from itertools import islice

from shithead_lan.ui.screen.canvas import Box, Canvas, Span
from shithead_lan.ui.words import Told

# Bots fill the box in seconds, so the last thing said stays for this many more lines.
_CHAT_LINGERS = 30


def paint_account(canvas: Canvas, box: Box, log: Sequence[Told]) -> None:
    if box.height < 1:
        return
    recent = list(islice(reversed(log), max(_CHAT_LINGERS, box.height)))
    lines: list[Span] = []
    said: list[Span] = []
    for told in recent:
        ink = canvas.palette.tones[told.tone]
        wrapped = [(line, ink) for line in canvas.wrap(told.text, box.width, "  ")]
        lines[:0] = wrapped
        if told.tone == "chat" and not said:
            said = wrapped[: box.height // 2]
    lines = lines[-box.height :]
    if said and said[-1] not in lines:
        lines[: len(said)] = said
    for y, (line, ink) in enumerate(lines, box.bottom - len(lines)):
        canvas.put(box.x, y, line, ink, box.width)
