"""Paints the choice of face-up cards: each card keeps its column, in an upper or a lower row."""

from functools import partial

from shithead_lan.text import counted
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.tui.canvas import Box
from shithead_lan.ui.tui.state.swap import Swap
from shithead_lan.ui.tui.widgets.card import SMALL, CardPainter, Size
from shithead_lan.ui.tui.widgets.felt import Felt

_CAPTION = 16
_WIDEST_COLUMN = 10


def swap_height(size: Size) -> int:
    return 2 * (size.height + 1) + 1


def paint_swap(felt: Felt, box: Box, swap: Swap) -> None:
    canvas = felt.canvas
    painter = felt.painter
    palette = felt.canvas.palette
    narrator = Narrator.of(felt.snapshot)
    choosing = bool(felt.snapshot.legal)
    pitch = min(_WIDEST_COLUMN, (box.width - _CAPTION - 2) // len(swap.cards))
    if pitch <= painter.size.width:
        painter = CardPainter(canvas, painter.rules, SMALL)
    box = box.centred(_CAPTION + pitch * len(swap.cards) + 2, swap_height(painter.size))
    upper = box.y
    lower = box.y + painter.size.height + 2
    canvas.put(box.x + 1, lower - 1, "─" * (box.width - 2), palette.faint)
    tone = palette.tones["quiet" if len(swap.up) == len(swap.dealt) else "bad"]
    for y, title, note in (
        (upper, "Face up", f"{len(swap.up)} of {len(swap.dealt)} chosen"),
        (lower, "In your hand", counted(len(swap.cards) - len(swap.up), "card")),
    ):
        canvas.put(box.x + 1, y + painter.size.height // 2 - 1, title, palette.strong)
        canvas.put(box.x + 1, y + painter.size.height // 2, note, tone)
    boxes = []
    for place, card in enumerate(swap.cards):
        column = Box(box.x + _CAPTION + place * pitch, box.y, pitch, box.height)
        at = painter.box(column.centred(*painter.size).x, upper if place in swap.up else lower)
        painter.card(at.x, at.y, card)
        label = narrator.brief_label([card])
        label = label if len(label) < pitch else "*"
        canvas.centre(column, at.bottom, (label, palette.tones["twist"]))
        boxes.append(at)
        if choosing:
            canvas.on_click(column, partial(swap.toggle, place))
    if choosing:
        at = boxes[swap.cursor]
        card = swap.cards[swap.cursor]
        painter.card(at.x, at.y, card)
        canvas.put(at.x - 1, at.y + at.height // 2, "►", palette.accent)
        canvas.put(at.right, at.y + at.height // 2, "◄", palette.accent)
        powers = narrator.label([card])
        if powers:
            words = f" {narrator.cards([card])}: {powers} "
            canvas.centre(box, lower - 1, (words, palette.tones["twist"]))
