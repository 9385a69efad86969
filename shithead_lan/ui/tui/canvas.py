"""A grid of cells to paint on. Text put here is only ever text, and never leaves its place."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

from rich.cells import get_character_cell_size
from rich.segment import Segment
from rich.style import Style

from shithead_lan.ui.common.glyphs import safe, unjoined
from shithead_lan.ui.tui.theme import CellStyle, Palette

Action: TypeAlias = Callable[[], object]
Span: TypeAlias = tuple[str, CellStyle]

_ASCII_SHAPES = str.maketrans("╭╮╰╯┌┐└┘─│━▒░►◄▲▼→←↑↓√×", "..''++++-|=#:><^v><^v+x")
_LONGEST_CLUSTER = 3
_PLAIN = CellStyle()


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def centred(self, width: int, height: int) -> "Box":
        width = min(width, self.width)
        height = min(height, self.height)
        left = (self.width - width) // 2
        top = (self.height - height) // 2
        return Box(self.x + left, self.y + top, width, height)


def spelled(text: str, ascii: bool) -> str:
    """Anybody's text, and our own lines and arrows, as this terminal can show them."""
    return safe(unjoined(text.translate(_ASCII_SHAPES) if ascii else text), ascii)


@lru_cache(maxsize=2048)
def _cells(text: str, ascii: bool) -> tuple[str, ...]:
    """One string for each cell. The second cell of a wide character is empty."""
    cells: list[str] = []
    last = -1
    for character in spelled(text, ascii):
        width = get_character_cell_size(character)
        if width:
            last = len(cells)
            cells += [character, ""] if width == 2 else [character]
        elif cells and len(cells[last]) < _LONGEST_CLUSTER:
            cells[last] += character
    return tuple(cells)


@lru_cache(maxsize=256)
def rich_style(style: CellStyle) -> Style:
    return Style(
        color=style.fg, bgcolor=style.bg, bold=style.bold, dim=style.dim, reverse=style.reverse
    )


class Canvas:
    def __init__(self, width: int, height: int, palette: Palette, ascii: bool) -> None:
        self.box = Box(0, 0, width, height)
        self.palette = palette
        self.ascii = ascii
        self._text = [[" "] * width for _ in range(height)]
        self._styles = [[palette.ground] * width for _ in range(height)]
        self._zones: list[tuple[Box, Action]] = []

    def measure(self, text: str) -> int:
        return len(_cells(text, self.ascii))

    def shorten(self, text: str, width: int) -> str:
        cells = _cells(text, self.ascii)
        if len(cells) <= width:
            return text
        return "".join(cells[: _whole(cells, width - 1)]) + "…" if width > 0 else ""

    def wrap(self, text: str, width: int, indent: str = "") -> Iterator[str]:
        cells = _cells(text, self.ascii)
        lead = ""
        while len(cells) > (room := max(2, width - len(lead))):
            cut = next((at for at in range(room, 0, -1) if cells[at] == " "), _whole(cells, room))
            yield lead + "".join(cells[:cut])
            cells = cells[cut + 1 :] if cells[cut] == " " else cells[cut:]
            lead = indent
        yield lead + "".join(cells)

    def put(
        self, x: int, y: int, text: str, style: CellStyle = _PLAIN, width: int | None = None
    ) -> int:
        """Returns the column after the text."""
        cells = _cells(text if width is None else self.shorten(text, width), self.ascii)
        first = _whole_from(cells, max(0, -x))
        end = _whole(cells, self.box.width - x)
        if 0 <= y < self.box.height and first < end:
            row = self._text[y]
            styles = self._styles[y]
            # Half of a wide character cannot stay behind.
            if not row[x + first]:
                row[x + first - 1] = " "
            if x + end < len(row) and not row[x + end]:
                row[x + end] = " "
            row[x + first : x + end] = cells[first:end]
            style = style if style.fg else style._replace(fg=self.palette.ground.fg)
            for at in range(x + first, x + end):
                styles[at] = style if style.bg else _on(style, styles[at].bg)
        return x + len(cells)

    def spans(self, x: int, y: int, spans: list[Span], width: int) -> int:
        right = x + width
        for text, style in spans:
            x = self.put(x, y, text, style, right - x)
        return x

    def centre(self, box: Box, y: int, *spans: Span) -> None:
        width = min(box.width, sum(self.measure(text) for text, _ in spans))
        self.spans(box.x + (box.width - width) // 2, y, list(spans), width)

    def fill(self, box: Box, style: CellStyle) -> None:
        for y in range(box.y, box.bottom):
            self.put(box.x, y, " " * box.width, style)

    def frame(self, box: Box, style: CellStyle, title: Span | None = None) -> None:
        line = "─" * (box.width - 2)
        self.put(box.x, box.y, f"╭{line}╮", style)
        self.put(box.x, box.bottom - 1, f"╰{line}╯", style)
        for y in range(box.y + 1, box.bottom - 1):
            self.put(box.x, y, "│", style)
            self.put(box.right - 1, y, "│", style)
        if title:
            self.put(box.x + 2, box.y, f" {title[0]} ", title[1], box.width - 4)

    def on_click(self, box: Box, action: Action) -> None:
        self._zones.append((box, action))

    def clicked(self, x: int, y: int) -> Action | None:
        """What was painted last is on top."""
        for box, action in reversed(self._zones):
            if box.x <= x < box.right and box.y <= y < box.bottom:
                return action
        return None

    def rows(self) -> list[list[Segment]]:
        return [
            [
                Segment("".join(text for text, _ in run), rich_style(style))
                for style, run in groupby(zip(row, styles, strict=True), lambda cell: cell[1])
            ]
            for row, styles in zip(self._text, self._styles, strict=True)
        ]


@lru_cache(maxsize=1024)
def _on(style: CellStyle, bg: str | None) -> CellStyle:
    return style._replace(bg=bg)


def _whole(cells: tuple[str, ...], end: int) -> int:
    """The nearest cut at or before `end` that does not split a wide character."""
    end = max(0, min(end, len(cells)))
    return end - 1 if end < len(cells) and not cells[end] else end


def _whole_from(cells: tuple[str, ...], first: int) -> int:
    return first + 1 if first < len(cells) and not cells[first] else first
