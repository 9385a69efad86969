"""The game's name, beside a fan of cards."""

from shithead_lan.game.rules.model import Rules
from shithead_lan.ui.tui.canvas import Canvas
from shithead_lan.ui.tui.widgets.card import CORNER, SMALL, CardPainter

_EMBLEM = ("2S", "9D", "10C", "AH")
_NAME = (
    "█▀▀ █ █ ▀█▀ ▀█▀ █ █ █▀▀ █▀█ █▀▄",
    "▀▀█ █▀█  █   █  █▀█ █▀▀ █▀█ █ █",
    "▀▀▀ ▀ ▀ ▀▀▀  ▀  ▀ ▀ ▀▀▀ ▀ ▀ ▀▀ ",
)
_ASCII_NAME = ("", "S H I T H E A D", "")
_MOTTO = "Get rid of your cards, and do not be last."


def paint_banner(canvas: Canvas) -> None:
    fan = SMALL.width + CORNER * (len(_EMBLEM) - 1)
    x = canvas.box.centred(fan + 3 + len(_MOTTO), 1).x
    painter = CardPainter(canvas, Rules(), SMALL)
    for number, card in enumerate(_EMBLEM):
        painter.card(x + number * CORNER, 1, card)
    for y, line in enumerate(_ASCII_NAME if canvas.ascii else _NAME, 1):
        canvas.put(x + fan + 3, y, line, canvas.palette.accent)
    canvas.put(x + fan + 3, 4, _MOTTO, canvas.palette.tones["quiet"])
