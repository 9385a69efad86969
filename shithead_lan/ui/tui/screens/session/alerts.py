"""The strip over the top line, for what the table wants to tell or ask."""

from rich.cells import cell_len
from rich.text import Text
from textual.widgets import Static

from shithead_lan.ui.common.prompts import Offer, Prompt, alerts, jump_prompt
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog, InputDialog
from shithead_lan.ui.tui.base.text import as_text, wrapped
from shithead_lan.ui.tui.canvas import rich_style
from shithead_lan.ui.tui.screens.keys import first_key
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.theme import CellStyle, Palette

_MOST_LINES_OF_TEXT = 2
_MY_TURN = Prompt("It is your turn", mine=True)


class AlertStrip(Static):
    """Lies over the heading, so that one line moves nothing. An answer can be clicked."""

    DEFAULT_CSS = """
    AlertStrip { layer: alerts; dock: top; display: none; text-wrap: nowrap; text-overflow: clip; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.alerts: list[Prompt] = []
        self._urgent: list[str] = []
        self._lines: list[Text] = []

    def follow(self, state: ViewState) -> None:
        """Alerts do not wait behind moves, and an urgent one shows on any screen in front."""
        front = self.app.screen
        is_hidden = front is not self.screen and not isinstance(front, InputDialog | ChoiceDialog)
        self.alerts = alerts(state.current)
        if is_hidden and state.snapshot.legal:
            self.alerts.append(_MY_TURN)
        urgent = [alert.text for alert in self.alerts if alert.mine or alert.tone == "bad"]
        if not {_MY_TURN.text, *self._urgent}.issuperset(urgent):
            self.app.bell()
        self._urgent = urgent
        if front is self.screen and state.current.jumps:
            # The card table shows that offer, next to the hand.
            self.alerts = [alert for alert in self.alerts if alert != jump_prompt(state.current)]
        table_app(self).alert = f"{urgent[0]}. Esc goes back." if urgent and is_hidden else ""

    def show(self, room: int) -> int:
        """Returns its height. The first alert is always shown, and the others within `room`."""
        lines: list[Text] = []
        for alert in self.alerts:
            more = self._lines_of(alert)
            if not lines or len(lines) + len(more) <= room:
                lines += more
        if lines != self._lines:
            self._lines = lines
            self.display = bool(lines)
            self.styles.height = len(lines)
            self.update(Text("\n").join(lines))
        return len(lines)

    def _lines_of(self, alert: Prompt) -> list[Text]:
        width = self.app.size.width
        style = _style(table_app(self).palette, alert)
        sentence = wrapped(self, (alert.sentence(), style), width - 2)[:_MOST_LINES_OF_TEXT]
        lines = [as_text(self, line) for line in sentence]
        answers = Text().join(self._answer(offer, style) for offer in alert.offers)
        if cell_len(lines[-1].plain + answers.plain) > width - 2:
            lines.append(answers)
        else:
            lines[-1] += answers
        for line in lines:
            line.align("center", width)
            line.stylize_before(rich_style(style))
        return lines

    def _answer(self, offer: Offer, style: CellStyle) -> Text:
        key = first_key(offer.action)
        if self.app.screen is not self.screen:
            key = f"Esc, then {key}"
        answer = as_text(self, [(f"  [{key}] {offer.label}", style._replace(bold=True))])
        return answer.on(click=f"screen.act({offer.action.name!r})")


def _style(palette: Palette, alert: Prompt) -> CellStyle:
    if alert.tone == "bad":
        return palette.alarm
    return palette.lit if alert.mine else palette.bubble
