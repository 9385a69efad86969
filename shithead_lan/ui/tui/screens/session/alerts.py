"""The strip over the top line, for what the table wants to tell or ask, and the answering keys."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.binding import Binding

from shithead_lan.session.model.commands import Command
from shithead_lan.ui.common.prompts import Offer, Prompt, alerts
from shithead_lan.ui.tui.base.canvas_view import CanvasView, table_app
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog, InputDialog
from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.theme import CellStyle, Palette

# By `Offer.word`. None of these keys is a rank, or makes an ordinary move.
ANSWERS = {
    word: Binding(key, f"answer({word!r})", word, tooltip=label)
    for word, key, label in [
        ("jump", "tab", "Jump in"),
        ("wait", "w", "Wait longer"),
        ("go on", "g", "Go on"),
        ("drop", "v", "Vote to go on without whoever is stalling"),
        ("ready", "r", "Accept the changes, and be dealt in"),
        ("accept", "y", "Accept the proposed rules"),
        ("decline", "n", "Decline the proposed rules"),
        ("new host", "h", "Vote for a new host"),
        ("sit", "i", "Take a seat"),
    ]
}
_MOST_LINES = 3
_MY_TURN = Prompt("It is your turn", mine=True)


class AlertStrip(CanvasView):
    """Lies over the heading, so that one line moves nothing. An answer can be clicked."""

    DEFAULT_CSS = "AlertStrip { layer: alerts; dock: top; height: 1; display: none; }"

    def __init__(self, send: Callable[[Command], None]) -> None:
        super().__init__(self._paint_alerts)
        self.alerts: list[Prompt] = []
        self._from_table: list[Prompt] = []
        self._is_covered = False
        self._send = send
        self._lines: list[tuple[Prompt, str, Sequence[Offer]]] = []

    def follow(self, state: ViewState, has_news: bool) -> bool:
        """True if the alerts changed. They do not wait behind moves, or behind other screens."""
        shown, before, front = state.snapshot, self.alerts, self.app.screen
        if has_news:
            self._from_table = alerts(state.newest if state.newest.stage == shown.stage else shown)
        is_hidden = front is not self.screen and not isinstance(front, InputDialog | ChoiceDialog)
        self.alerts = [*self._from_table, *[_MY_TURN] * (is_hidden and bool(shown.legal))]
        urgent = [alert.text for alert in self.alerts if alert.mine or alert.tone == "bad"]
        if set(urgent) - {_MY_TURN.text, *(alert.text for alert in before)}:
            self.app.bell()
        table_app(self).alert = f"{urgent[0]}. Esc goes back." if urgent and is_hidden else ""
        was_covered, self._is_covered = self._is_covered, front is not self.screen
        return self.alerts != before or was_covered != self._is_covered

    def offer(self, word: str) -> Offer | None:
        return next((o for alert in self.alerts for o in alert.offers if o.word == word), None)

    def lay_out(self, room: int) -> int:
        """Returns its height. The first alert is always shown, and the others within `room`."""
        app = table_app(self)
        ruler = Canvas(app.size.width, 0, app.palette, app.ascii)
        self._lines = []
        for alert in self.alerts:
            lines = self._laid_out(ruler, alert)
            if not self._lines or len(self._lines) + len(lines) <= room:
                self._lines += lines
        self.display, self.styles.height = bool(self._lines), len(self._lines)
        return len(self._lines)

    def _laid_out(self, ruler: Canvas, alert: Prompt) -> list[tuple[Prompt, str, Sequence[Offer]]]:
        width = ruler.box.width - 2
        *above, last = [*ruler.wrap(alert.sentence(), width)][: _MOST_LINES - 1]
        if ruler.measure(last + "".join(map(self._answer, alert.offers))) > width:
            above, last = [*above, last], ""
        return [*((alert, line, ()) for line in above), (alert, last, alert.offers)]

    def _answer(self, offer: Offer) -> str:
        key = self.app.get_key_display(ANSWERS[offer.word])
        return f"  [{'Esc, then ' * self._is_covered}{key}] {offer.label}"

    def _paint_alerts(self, canvas: Canvas) -> None:
        for y, (alert, text, offers) in enumerate(self._lines):
            style, row = _style(canvas.palette, alert), Box(0, y, canvas.box.width, 1)
            canvas.fill(row, style)
            width = canvas.measure(text + "".join(map(self._answer, offers)))
            x = canvas.put(row.centred(width, 1).x, y, text, style)
            for offer in offers:
                start, x = x, canvas.put(x, y, self._answer(offer), style._replace(bold=True))
                canvas.on_click(Box(start, y, x - start, 1), partial(self._send, offer.command))


def _style(palette: Palette, alert: Prompt) -> CellStyle:
    if alert.tone == "bad":
        return palette.alarm
    return palette.lit if alert.mine else palette.bubble
