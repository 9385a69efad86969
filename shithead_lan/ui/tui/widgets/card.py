"""Drawing one card, small, large or as a chip on one line."""

from typing import NamedTuple

from shithead_lan.game.cards import JOKERS, RANK_OF, SLOT_OF, SUIT_SYMBOLS, Card, Rank
from shithead_lan.game.rules.model import Rules
from shithead_lan.ui.common.glyphs import card_face, rank_face
from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.theme import CellStyle


class Size(NamedTuple):
    width: int
    height: int


SMALL = Size(5, 4)
LARGE = Size(9, 7)
# How much of a card shows from under the next one: its edge and its corner.
CORNER = 4

_SOLID = ("▗▄▖", "▐ ▌", "▝▀▘")
_OUTLINED = ("╭─╮", "│ │", "╰─╯")
_PIPS = {
    "2": ("   o   ", "       ", "   o   "),
    "3": ("   o   ", "   o   ", "   o   "),
    "4": ("  o o  ", "       ", "  o o  "),
    "5": ("  o o  ", "   o   ", "  o o  "),
    "6": ("  o o  ", "  o o  ", "  o o  "),
    "7": ("  o o  ", " o o o ", "  o o  "),
    "8": (" o o o ", "  o o  ", " o o o "),
    "9": (" o o o ", " o o o ", " o o o "),
    "10": (" o o o ", "o o o o", " o o o "),
    "J": (" ╭───╮ ", " │ J │ ", " ╰───╯ "),
    "Q": (" ╭─o─╮ ", " │ Q │ ", " ╰─o─╯ "),
    "K": (" ╭ooo╮ ", " │ K │ ", " ╰ooo╯ "),
    "A": ("       ", "   o   ", "       "),
    "X": ("       ", " JOKER ", "       "),
}


class CardPainter:
    """Draws cards of one size, spelled as one set of rules spells them."""

    def __init__(self, canvas: Canvas, rules: Rules, size: Size) -> None:
        self.canvas = canvas
        self.rules = rules
        self.size = size

    def box(self, x: int, y: int) -> Box:
        return Box(x, y, *self.size)

    def card(self, x: int, y: int, card: Card, dull: bool = False) -> None:
        if card in SLOT_OF:
            return self.back(x, y)
        suit = SUIT_SYMBOLS.get(card[-1], "*")
        corner = self.corner(card)
        lines = [corner, "" if self.canvas.ascii else suit.rjust(3)]
        if self.size == LARGE:
            pip = "*" if self.canvas.ascii else suit
            pips = [row.replace("o", pip) for row in _PIPS[RANK_OF[card]]]
            lines = [corner, *pips, corner.rjust(LARGE.width - 2)]
        return self._draw(x, y, lines, self.style(card, dull))

    def counts_as(self, x: int, y: int, rank: Rank) -> None:
        """Tags a card with the rank that its player named, where the next card leaves it seen."""
        self.canvas.put(x + 1, y + 2, f"={rank_face(self.rules, rank)}", self.canvas.palette.lit)

    def stack(self, x: int, y: int, cards: tuple[Card, ...], dull: bool) -> None:
        """Several cards of one rank in the room of one."""
        palette = self.canvas.palette
        lines = [rank_face(self.rules, RANK_OF[cards[0]]), f"×{len(cards)}"]
        self._draw(x, y, lines, palette.dull_face if dull else palette.face._replace(bold=True))
        if self.size == LARGE:
            for place, card in enumerate(cards):
                down, across = divmod(place, CORNER - 1)
                suit = self.corner(card)[-1]
                self.canvas.put(x + 1 + across, y + 3 + down, suit, self.style(card, dull))

    def back(self, x: int, y: int, burned: bool = False) -> None:
        palette = self.canvas.palette
        lines = [("░" if burned else "▒") * (self.size.width - 2)] * (self.size.height - 2)
        self._draw(x, y, lines, palette.ash if burned else palette.back)

    def turning(self, x: int, y: int, card: Card, progress: float) -> None:
        """A card part of the way from its back (0) to its face (1), narrowest in the middle."""
        inset = round((1 - abs(1 - 2 * progress)) * (self.size.width - 2) / 2)
        if not inset:
            return self.card(x, y, card) if progress > 0.5 else self.back(x, y)
        narrow = self.size._replace(width=max(2, self.size.width - 2 * inset))
        painter = CardPainter(self.canvas, self.rules, narrow)
        if progress > 0.5:
            return painter._draw(x + inset, y, [], self.style(card))
        return painter.back(x + inset, y)

    def space(self, x: int, y: int) -> None:
        self.canvas.frame(self.box(x, y), self.canvas.palette.faint)

    def chip(self, x: int, y: int, cards: tuple[Card, ...]) -> int:
        """Cards of one rank on one line, as `7♣♦`. Returns the column after them."""
        if cards[0] in SLOT_OF:
            return self.canvas.put(x, y, "▒" * len(cards), self.canvas.palette.back)
        x = self.canvas.put(x, y, self.corner(cards[0]), self.style(cards[0]))
        for card in cards[1:]:
            x = self.canvas.put(x, y, self.corner(card)[-1], self.style(card))
        return x

    def style(self, card: Card, dull: bool = False) -> CellStyle:
        palette = self.canvas.palette
        paper = palette.dull_face if dull else palette.face
        return paper._replace(fg=palette.red if card[-1] in "DHR" else paper.fg, bold=not dull)

    def corner(self, card: Card) -> str:
        return "X*" if card in JOKERS else card_face(self.rules, card)

    def _draw(self, x: int, y: int, lines: list[str], style: CellStyle) -> None:
        canvas = self.canvas
        width, height = self.size
        top, side, bottom = _SOLID if canvas.palette.solid else _OUTLINED
        # Felt shows round a solid card even on another, so that the two can be told apart.
        edge = CellStyle(style.bg, canvas.palette.ground.bg, dim=style.dim)
        for row, shape in ((y, top), (y + height - 1, bottom)):
            canvas.put(x, row, shape[0] + shape[1] * (width - 2) + shape[2], edge)
        for row, line in enumerate((lines + [""] * height)[: height - 2], y + 1):
            canvas.put(x, row, side[0], edge)
            canvas.put(x + 1, row, line.ljust(width - 2), style)
            canvas.put(x + width - 1, row, side[2], edge)
