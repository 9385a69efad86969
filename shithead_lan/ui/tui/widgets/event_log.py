"""The event log: the last few moves, chat, and a tip for a new player."""

from collections.abc import Sequence
from itertools import islice

from shithead_lan.ui.common.wording.narrator import StyledText
from shithead_lan.ui.tui.canvas import Box, Canvas, Span

# Bots fill the box in seconds, so the last thing said stays for this many entries.
_CHAT_LINGERS = 9
_ROOM_TO_KEEP_CHAT = 4


def paint_log(canvas: Canvas, box: Box, log: Sequence[StyledText], tip: str | None = None) -> None:
    """The newest is at the bottom, over any tip. Only the newest may be shown in part."""
    if tip:
        box = _paint_tip(canvas, box, tip)

    def wrapped(told: StyledText) -> list[Span]:
        style = canvas.palette.tones[told.tone]
        return [(line, style) for line in canvas.wrap(told.text, box.width, "  ")]

    def newest(room: int) -> list[Span]:
        lines: list[Span] = []
        for more in map(wrapped, reversed(log)):
            if len(lines) + len(more) > room:
                return lines or more[: max(0, room)]
            lines[:0] = more
        return lines

    lines = newest(box.height)
    chat = (told for told in islice(reversed(log), _CHAT_LINGERS) if told.tone == "chat")
    said = next(map(wrapped, chat), [])[: box.height // 2]
    if said and said[0] not in lines and box.height >= _ROOM_TO_KEEP_CHAT:
        lines = said + newest(box.height - len(said))
    for y, (line, style) in enumerate(lines, box.bottom - len(lines)):
        canvas.put(box.x, y, line, style, box.width)


def _paint_tip(canvas: Canvas, box: Box, tip: str) -> Box:
    """Returns the room that is left above it."""
    lines = [*canvas.wrap(tip, box.width - 2)][: max(0, box.height)]
    above = box._replace(height=box.height - len(lines))
    canvas.fill(Box(box.x, above.bottom, box.width, len(lines)), canvas.palette.bubble)
    for y, line in enumerate(lines, above.bottom):
        canvas.put(box.x + 1, y, line, canvas.palette.bubble)
    return above
