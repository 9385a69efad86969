"""A widget that shows what a function paints on a `Canvas`."""

from collections.abc import Callable
from typing import cast

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from shithead_lan.ui.tui.app import TableApp
from shithead_lan.ui.tui.canvas import Action, Canvas


def table_app(widget: Widget) -> TableApp:
    return cast(TableApp, widget.app)


class CanvasView(Widget):
    """Paints when it is resized or told to `repaint`. The wheel presses Up and Down."""

    DEFAULT_CSS = "CanvasView { width: 100%; height: 1fr; }"

    def __init__(self, paint: Callable[[Canvas], object], id: str | None = None) -> None:
        super().__init__(id=id)
        self._paint = paint
        self._canvas: Canvas | None = None
        self._rows: list[list[Segment]] = []

    def repaint(self) -> None:
        """Sends the terminal only the rows that have changed."""
        app = table_app(self)
        width, height = self.size
        if not (width and height and self.display):
            return
        self._canvas = Canvas(width, height, app.palette, app.ascii)
        self._paint(self._canvas)
        before = self._rows
        self._rows = self._canvas.rows()
        changed = [y for y, row in enumerate(self._rows) if before[y : y + 1] != [row]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        row = self._rows[y] if y < len(self._rows) else []
        return Strip(row).adjust_cell_length(self.size.width, self.rich_style)

    def clicked(self, action: Action | None, time: float) -> None:
        """`action` is what was painted under the mouse."""
        if action:
            action()

    def on_resize(self) -> None:
        self.repaint()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._canvas and event.button == 1:
            self.clicked(self._canvas.clicked(event.x, event.y), event.time)
            table_app(self).redraw()

    def on_mouse_scroll_up(self) -> None:
        self.app.simulate_key("up")

    def on_mouse_scroll_down(self) -> None:
        self.app.simulate_key("down")
