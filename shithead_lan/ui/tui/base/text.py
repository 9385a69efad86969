"""Textual's `Static` and `DataTable`, in the palette's styles, for text that anybody may write."""

from collections.abc import Iterable
from typing import TypeAlias

from rich.text import Text
from textual.content import Content
from textual.reactive import var
from textual.widget import Widget
from textual.widgets import DataTable, Static

from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.canvas import Span, rich_style, spelled

Line: TypeAlias = list[Span]

FRAME_HEIGHT = 2
_GAP = 1


def as_text(widget: Widget, line: Line) -> Text:
    """Markup and control characters in the line do nothing."""
    ascii = table_app(widget).ascii
    return Text.assemble(*((spelled(text, ascii), rich_style(style)) for text, style in line))


def wrapped(widget: Widget, span: Span, width: int, indent: str = "") -> list[Line]:
    """The lines that a span takes. All but the first start with `indent`."""
    _, style = span
    content = Content(as_text(widget, [span]).plain)
    if content.cell_length <= width:
        return [[span]]
    parts = [part.plain.rstrip() for part in content.wrap(max(2, width - len(indent)))]
    return [[(parts[0], style)], *([(indent + part, style)] for part in parts[1:])]


def set_titles(widget: Widget, title: Span, subtitle: str = "") -> None:
    """Writes on the top and bottom of a widget's frame."""
    quiet = table_app(widget).palette.tones["quiet"]
    widget.border_title = as_text(widget, [title])
    widget.border_subtitle = as_text(widget, [(subtitle, quiet)]) if subtitle else None


class Lines(Static):
    """Shows `lines`, and takes no room while there are none."""

    DEFAULT_CSS = "Lines { display: none; }"
    lines: var[list[Line]] = var(list, init=False)

    def watch_lines(self, lines: list[Line]) -> None:
        self.display = bool(lines)
        self.update(Text("\n").join(as_text(self, line) for line in lines))
        self.on_resize()

    def on_resize(self) -> None:
        # Not `height: auto`, which Textual leaves stale after two updates around one layout.
        wrapped_height = self.get_content_height(self.size, self.size, self.size.width)
        self.styles.height = max(len(self.lines), wrapped_height)


class Columns(DataTable[Text], can_focus=False):
    """Shows `cells`, a row for each player, in a frame. It takes no room while there are none.

    The column numbered `elastic` takes whatever width the others leave. A cell that is too long
    for it is cut short, and keeps only its first span: a name, without the badge after it.
    """

    DEFAULT_CSS = "Columns { display: none; }"
    cells: var[list[list[Line]]] = var(list, init=False)

    def __init__(self, elastic: int, id: str) -> None:
        super().__init__(show_header=False, show_cursor=False, cell_padding=0, id=id)
        self._elastic = elastic

    def on_resize(self) -> None:
        self.watch_cells(self.cells)

    def watch_cells(self, cells: list[list[Line]]) -> None:
        self.clear(columns=True)
        self.display = bool(cells)
        self.styles.height = len(cells) + FRAME_HEIGHT
        if not cells:
            return
        widths = [self._widest(column) + _GAP for column in zip(*cells, strict=True)]
        widths[-1] -= _GAP
        widths[self._elastic] = max(2, widths[self._elastic] + self.size.width - sum(widths))
        for width in widths:
            self.add_column("", width=width)
        for row in cells:
            texts = [as_text(self, cell) for cell in row]
            texts[self._elastic] = self._cut(row[self._elastic], widths[self._elastic] - _GAP)
            self.add_row(*texts)

    def _widest(self, column: Iterable[Line]) -> int:
        return max(as_text(self, cell).cell_len for cell in column)

    def _cut(self, cell: Line, width: int) -> Text:
        text = as_text(self, cell)
        if text.cell_len > width:
            text = as_text(self, cell[:1])
            text.truncate(width, overflow="ellipsis")
        return text
