"""Paints the middle of the table: the stock, the pile and the burned cards."""

from functools import partial

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import Chance
from shithead_lan.game.view import View
from shithead_lan.ui.tui.canvas import Box
from shithead_lan.ui.tui.state.animation import BURNED, PILE, STOCK, PileImage
from shithead_lan.ui.tui.widgets.card import CORNER
from shithead_lan.ui.tui.widgets.felt import Felt
from shithead_lan.ui.tui.widgets.motion import paint_flames

# A row above the cards for headlines, and one below for counts.
MARGINS = 2
_PILE_SHOWN = 4
_CAPTION = 10
# How far into a burn the cards turn to ash, and the ash is gone.
_CHARRED = 0.45
_CONSUMED = 0.8
_FLAMES_BEYOND = 3


def paint_middle(felt: Felt, box: Box) -> None:
    width, height = felt.painter.size
    view = felt.view
    fan = width + CORNER * (_PILE_SHOWN - 1)
    side = max(_CAPTION, width)
    box = box.centred(fan + 2 * side + width + 2, height + MARGINS)
    cards = Box(box.x, box.y + 1, box.width, height)
    stock = cards._replace(width=side)
    burned = cards._replace(x=box.right - side, width=side)
    image = felt.pacer.animation.pile(felt.pacer.now)
    burning = len(image.cards) if image and not view.pile and _ends_burned(view, image) else 0
    burning += len(felt.pacer.animation.arriving(BURNED, felt.pacer.now))
    _paint_heap(felt, stock, "stock", view.stock_count)
    _paint_heap(felt, burned, "burned", len(view.burned) - burning)
    felt.locations |= {STOCK: stock, BURNED: burned}
    _paint_pile(felt, cards, image)
    _paint_headline(felt, box)
    if Chance() in felt.snapshot.legal:
        felt.canvas.on_click(stock, partial(felt.controls.choose, Chance()))


def _ends_burned(view: View, image: PileImage) -> bool:
    return bool(image.cards) and view.burned[-len(image.cards) :] == image.cards


def _paint_heap(felt: Felt, box: Box, name: str, count: int) -> None:
    x = box.centred(*felt.painter.size).x
    if count:
        felt.painter.back(x, box.y, burned=name == "burned")
    else:
        felt.painter.space(x, box.y)
    felt.canvas.centre(box, box.bottom, (f"{name} {count}", felt.canvas.palette.tones["quiet"]))


def _paint_pile(felt: Felt, box: Box, image: PileImage | None) -> None:
    """Room is kept on top for the cards that are on their way."""
    painter = felt.painter
    canvas = felt.canvas
    pacer = felt.pacer
    cards = image.cards if image else felt.view.pile
    lying = cards[: max(0, len(cards) - len(pacer.animation.arriving(PILE, pacer.now)))]
    expected = len(cards) + 1 if pacer.hang else len(cards)
    slots = min(_PILE_SHOWN, expected)
    awaited = expected - len(lying)
    shown = lying[len(lying) - max(0, slots - awaited) :]
    counted = (*felt.view.counts_as, *lying[len(felt.view.counts_as) :])[: len(lying)]
    counted = counted[len(lying) - len(shown) :]
    fan = box.centred(painter.size.width + CORNER * max(0, slots - 1), box.height)
    burn = image.period.progress(pacer.now) if image and image.state == "burning" else None
    burn = _CHARRED / 2 if burn is not None and not pacer.motion else burn
    if not shown or (burn or 0) >= _CONSUMED:
        painter.space(box.centred(*painter.size).x, box.y)
    for number, card in enumerate(shown if (burn or 0) < _CONSUMED else ()):
        x = fan.x + number * CORNER
        if (burn or 0) >= _CHARRED:
            painter.back(x, box.y, burned=True)
        else:
            painter.card(
                x, box.y, card, dull=not image and number < _judged_from(felt.view, counted)
            )
            if RANK_OF[counted[number]] != RANK_OF[card]:
                painter.counts_as(x, box.y, RANK_OF[counted[number]])
    if burn is not None:
        fire = box.centred(fan.width + 2 * _FLAMES_BEYOND, box.height)
        # Still flames stay low, so that the cards can be read.
        tall = box.height + _FLAMES_BEYOND if pacer.motion else box.height - 1
        paint_flames(canvas, fire._replace(y=box.bottom - tall, height=tall), burn)
    captions = {"burning": "burning", "taken": "picked up"}
    caption = captions.get(image.state if image else "", f"pile {len(lying)}")
    canvas.centre(box, box.bottom, (caption, canvas.palette.strong))
    felt.locations[PILE] = painter.box(fan.right - painter.size.width, box.y)
    if felt.snapshot.legal:
        canvas.on_click(fan, felt.controls.confirm)


def _paint_headline(felt: Felt, box: Box) -> None:
    palette = felt.canvas.palette
    headlines = felt.pacer.headlines
    if felt.pacer.hang:
        felt.canvas.centre(box, box.y, ("  Will it fit?  ", palette.bubble))
    elif headlines:
        hot = any(tone in ("burn", "bad") for tone in headlines.values())
        words = f"  {' '.join(headlines)}  "
        felt.canvas.centre(box, box.y, (words, palette.alarm if hot else palette.lit))


def _judged_from(view: View, shown: tuple[Card, ...]) -> int:
    """The cards that count are the top, those that lie on it, and the run of its rank beneath."""
    if view.top not in shown:
        return 0
    first = len(shown) - 1 - shown[::-1].index(view.top)
    while first and RANK_OF[shown[first - 1]] == RANK_OF[view.top]:
        first -= 1
    return first
