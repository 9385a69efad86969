"""Lays out the table during a game, and paints its last position."""

from typing import NamedTuple

from shithead_lan.game.cards import SLOT_OF
from shithead_lan.game.rules.describe import goal
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import counted, listed
from shithead_lan.ui.common.prompts import Prompt
from shithead_lan.ui.common.wording.narrator import Narrator, StyledText
from shithead_lan.ui.common.wording.result_text import verdict
from shithead_lan.ui.common.wording.table_text import table_lines
from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.state.controls import Controls
from shithead_lan.ui.tui.state.swap import Swap
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.widgets import hand, piles, prompt_bar, seats
from shithead_lan.ui.tui.widgets.card import LARGE, SMALL, CardPainter, Size
from shithead_lan.ui.tui.widgets.event_log import paint_log
from shithead_lan.ui.tui.widgets.felt import Felt
from shithead_lan.ui.tui.widgets.motion import paint_flights
from shithead_lan.ui.tui.widgets.swap import paint_swap, swap_height

_LARGEST = (150, 44)
_NARROWEST = 68
_SIDE_FROM = 116
_SIDE_WIDTH = 38
_MIDDLE_WIDTH = 44
_PROMPT_AND_REMARK = 2
_LINES_WHILE_PREPARING = 2
_LOG_WHILE_PREPARING = 78
_LARGE_CARDS_FROM = 78
_MOST_CARDS_NAMED = 6
_ANY_KEY = "Press any key for the result."


class _Layout(NamedTuple):
    """The size of the cards, and the room for the other seats."""

    size: Size
    compact: bool
    seats_height: int

    def mine_height(self, view: View) -> int:
        return 0 if view.seat is None else self.size.height + hand.MARGINS

    def height(self, view: View) -> int:
        middle = self.size.height + piles.MARGINS
        return self.seats_height + middle + self.mine_height(view) + _PROMPT_AND_REMARK


def paint_game(canvas: Canvas, box: Box, state: ViewState, view: View, controls: Controls) -> None:
    box = box.centred(*_LARGEST)
    side = _SIDE_WIDTH if box.width >= _SIDE_FROM else 0
    layout = _layout_that_fits(state.snapshot, view, box.width - side, box.height)
    if layout is None:
        _paint_cramped(canvas, box, state, view, controls)
        return
    felt = Felt(CardPainter(canvas, state.snapshot.rules, layout.size), state, view, controls)
    air = min(1, (box.height - layout.height(view)) // 3)
    top = Box(
        box.x, box.y + air, box.width if state.swap else box.width - side, layout.seats_height
    )
    seats.paint_others(felt, top, layout.compact)
    if state.swap:
        canvas.centre(box, top.bottom, (goal(state.snapshot.rules), canvas.palette.strong))
        prompt = top.bottom + 1
        below = Box(box.x, prompt + 1, box.width, box.bottom - prompt - _PROMPT_AND_REMARK)
        _paint_preparing(felt, below, state.swap)
        _paint_words(canvas, box, prompt, state, controls)
        return
    prompt = box.bottom - _PROMPT_AND_REMARK - layout.mine_height(view) - air
    centre = Box(box.x, top.bottom, top.width, prompt - top.bottom)
    if side:
        _paint_side(canvas, Box(top.right, box.y, side, prompt - box.y), state)
    else:
        centre = _paint_log_beside(canvas, centre, state)
    piles.paint_middle(felt, centre)
    if view.seat is not None:
        hand.paint_mine(felt, Box(box.x, prompt + 1 + air, box.width, layout.mine_height(view)))
    _paint_words(canvas, box, prompt, state, controls)
    paint_flights(felt)


def uncovered(box: Box, rows: int, snapshot: Snapshot, view: View) -> Box:
    """The box without its top rows, unless that would leave no room for the cards."""
    rest = box._replace(y=box.y + rows, height=box.height - rows)
    return rest if _layout_that_fits(snapshot, view, rest.width, rest.height) else box


def _layout_that_fits(snapshot: Snapshot, view: View, width: int, height: int) -> _Layout | None:
    """The largest cards, and the most room for the other seats, that fit."""
    rows = seats.rows_needed(view, width, seats.full_width(snapshot.rules))
    full = rows * (seats.FULL_HEIGHT + 1) - 1
    compact = seats.rows_needed(view, width, seats.COMPACT_WIDTH) * seats.COMPACT_HEIGHT
    layouts = []
    if width >= _LARGE_CARDS_FROM:
        layouts.append(_Layout(LARGE, False, full))
    if width >= _NARROWEST:
        layouts += [_Layout(SMALL, False, full), _Layout(SMALL, True, compact)]
    return next((layout for layout in layouts if layout.height(view) <= height), None)


def _paint_words(
    canvas: Canvas, box: Box, prompt: int, state: ViewState, controls: Controls
) -> None:
    """The bar across the table, and the line at its foot."""
    snapshot = state.snapshot
    bar = Box(0, prompt, canvas.box.width, 1)
    if snapshot.stage != "over":
        prompt_bar.paint_prompt(canvas, bar, prompt_bar.prompt(state))
        prompt_bar.paint_remark(canvas, box, prompt_bar.remark(state))
        if snapshot.jumps:
            canvas.on_click(bar, controls.jump)
    elif state.pacer.revealed < 1:
        prompt_bar.paint_prompt(canvas, bar, Prompt("Game over"))
    else:
        told = verdict(snapshot, snapshot.result) if snapshot.result else []
        text = f"{told[0].text if told and told[0].tone == 'bad' else 'Game over.'} {_ANY_KEY}"
        prompt_bar.paint_prompt(canvas, bar, Prompt(text, mine=True))
        prompt_bar.paint_remark(canvas, box, StyledText(_left_holding(snapshot)))


def _left_holding(snapshot: Snapshot) -> str:
    """The cards of the last seat to play on, as far as the audit opened them."""
    result = snapshot.result
    summary = snapshot.summary
    narrator = Narrator.of(snapshot)
    if not (result and result.ranking and summary and summary.cards_left):
        return ""
    loser = result.ranking[-1] if summary.last_to_play is None else summary.last_to_play
    left = summary.cards_left[loser]
    parts = []
    for cards, where in (
        (left.hand, "in hand"),
        (left.face_up, "face up"),
        (left.face_down, "face down"),
    ):
        named = len(cards) <= _MOST_CARDS_NAMED and SLOT_OF.keys().isdisjoint(cards)
        if cards:
            parts.append(
                f"{narrator.cards(cards) if named else counted(len(cards), 'card')} {where}"
            )
    return f"{narrator.who(loser)} still had {listed(parts)}." if parts else ""


def _paint_preparing(felt: Felt, box: Box, swap: Swap) -> None:
    lines = max(0, min(_LINES_WHILE_PREPARING, box.height - swap_height(felt.painter.size)))
    paint_swap(felt, box._replace(height=box.height - lines), swap)
    log = box.centred(_LOG_WHILE_PREPARING, lines)._replace(y=box.bottom - lines)
    if felt.state.warnings and felt.snapshot.legal:
        paint_log(felt.canvas, log, felt.state.warnings)
    else:
        paint_log(felt.canvas, log, felt.state.log, felt.state.tip)


def _paint_log_beside(canvas: Canvas, box: Box, state: ViewState) -> Box:
    """Returns the room that is left for the pile."""
    left = box._replace(width=max(_MIDDLE_WIDTH, box.width * 3 // 5 - 4))
    right = Box(left.right + 1, box.y + 1, box.right - left.right - 2, box.height - 1)
    paint_log(canvas, right, state.log, state.tip)
    return left


def _paint_side(canvas: Canvas, box: Box, state: ViewState) -> None:
    palette = canvas.palette
    width = box.width - 10
    legend = [
        ("" if number else holder, line)
        for holder, labels in Narrator.of(state.snapshot).legend()
        for number, line in enumerate(canvas.wrap(labels, width))
    ]
    legend = legend if len(legend) + 10 <= box.height else []
    rest = Box(box.x, box.y, box.width - 1, box.height)
    if legend:
        powers = rest._replace(height=len(legend) + 2)
        canvas.frame(powers, palette.faint, ("Powers", palette.tones["quiet"]))
        for y, (holder, labels) in enumerate(legend, powers.y + 1):
            canvas.put(powers.x + 2, y, holder, palette.strong)
            canvas.put(powers.x + 8, y, labels, palette.tones["twist"])
        rest = rest._replace(y=powers.bottom, height=box.height - powers.height)
    canvas.frame(rest, palette.faint, ("So far", palette.tones["quiet"]))
    inside = Box(rest.x + 2, rest.y + 1, rest.width - 4, rest.height - 2)
    paint_log(canvas, inside, state.log, state.tip)


def _paint_cramped(
    canvas: Canvas, box: Box, state: ViewState, view: View, controls: Controls
) -> None:
    """In a window too small for cards the game goes on in words."""
    canvas.centre(box, box.y, ("Enlarge to 80×24 for the cards.", canvas.palette.tones["quiet"]))
    text = [line.strip() for line in table_lines(state.snapshot, view)]
    lines = [part for line in text for part in canvas.wrap(line, box.width - 2, "  ")]
    lines = lines[-max(1, box.height - 3) :]
    for y, line in enumerate(lines, box.bottom - 2 - len(lines)):
        canvas.put(box.x + 1, y, line)
    above = Box(box.x + 1, box.y + 1, box.width - 2, box.height - len(lines) - 4)
    paint_log(canvas, above, state.log, state.tip)
    _paint_words(canvas, box, box.bottom - 2, state, controls)
