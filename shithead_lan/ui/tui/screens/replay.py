"""Stepping through a finished game, with every card that its record opens."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.timer import Timer

from shithead_lan.game.cards import Card
from shithead_lan.game.position import Position
from shithead_lan.game.replay import Replay
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.store.profile import last_name
from shithead_lan.ui.common.wording.replay_text import (
    UNKNOWN,
    has_unknown_cards,
    standing,
    tell_frame,
)
from shithead_lan.ui.common.wording.review_text import seat_named, seat_to_review
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.screen import CanvasScreen
from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.screens.help import help_dialog
from shithead_lan.ui.tui.screens.review.screen import ReviewScreen, review_with_coach
from shithead_lan.ui.tui.state.selection import by_rank
from shithead_lan.ui.tui.widgets.card import CORNER, SMALL, CardPainter
from shithead_lan.ui.tui.widgets.event_log import paint_log
from shithead_lan.ui.tui.widgets.hand import paint_spot, spread

_KEYS = (
    "→ ←      a move forwards or back      ↓ ↑   ten moves",
    "Home     the deal                     End   the last move",
    "Space    let it run, or stop it       Esc   close",
    "v        the coach's review, from which you come back to the same move",
)
_WIDEST = 130
_LABEL = 11
_FOOT = 5
_SHORTEST_STEP_SECONDS = 0.05


class ReplayScreen(CanvasScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,enter,n", "step(1)", "move", key_display="←→"),
        Binding("left,backspace,b", "step(-1)", show=False),
        Binding("down,pagedown", "step(10)", "ten moves", key_display="↑↓"),
        Binding("up,pageup", "step(-10)", show=False),
        Binding("home", "go_to(0)", show=False, tooltip="Go to the deal"),
        Binding("end", "go_to(-1)", show=False, tooltip="Go to the end"),
        Binding("space", "play", "play"),
        Binding("space", "pause", "pause"),
        Binding("v", "review", "review", tooltip="Review the game with the coach"),
        Binding("question_mark,f1", "help", "help", key_display="?"),
        Binding("escape,q", "close", "close"),
    ]

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self.at = 0
        self._replay = replay
        self._player: Timer | None = None

    def heading(self) -> tuple[str, str]:
        last = len(self._replay.frames) - 1
        position = self._replay.frames[self.at].position
        key = f"▒ {UNKNOWN} · " if has_unknown_cards(position) else ""
        return f"Replay · {self._replay.rules.name}", f"{key}move {self.at} of {last}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != ("pause" if self._player is None else "play")

    def action_play(self) -> None:
        self.action_step(1)
        if self.at < len(self._replay.frames) - 1:
            seconds = max(_SHORTEST_STEP_SECONDS, table_app(self).preferences.pace)
            self._player = self.set_timer(seconds, self.action_play)
        self.redraw()

    def action_pause(self) -> None:
        if self._player:
            self._player.stop()
        self._player = None

    def action_help(self) -> None:
        self.show(help_dialog(self._replay.rules, _KEYS))

    def action_review(self) -> None:
        def come_back(frame: int | None) -> None:
            self.at = self.at if frame is None else frame
            self.redraw()

        self.action_pause()
        me = seat_named(self._replay, last_name(table_app(self).warn))
        seat = seat_to_review(self._replay, me)
        self.app.push_screen(
            ReviewScreen(lambda: self._replay, review_with_coach, seat, me), come_back
        )

    def action_go_to(self, frame: int) -> None:
        self.action_step(frame % len(self._replay.frames) - self.at)

    def action_step(self, step: int) -> None:
        self.at = max(0, min(self.at + step, len(self._replay.frames) - 1))
        self.action_pause()

    def paint_body(self, canvas: Canvas, box: Box) -> None:
        position = self._replay.frames[self.at].position
        painter = CardPainter(canvas, self._replay.rules, SMALL)
        box = box.centred(min(_WIDEST, box.width - 2), box.height)
        seats = len(position.seats)
        tall = SMALL.height + 1 if seats * (SMALL.height + 1) + _FOOT <= box.height else 2
        if seats * (tall + 1) + _FOOT + 2 <= box.height:
            tall += 1
        y = box.y + 1 if seats * tall + _FOOT + 2 < box.height else box.y
        for seat in range(seats):
            self._paint_seat(painter, Box(box.x, y, box.width, tall), position, seat)
            y += tall
        for label, cards in (("pile", position.pile[::-1]), ("stock", position.stock)):
            canvas.put(box.x, y, f"{label} {len(cards)}", canvas.palette.strong)
            _paint_chips(
                painter, Box(box.x + _LABEL, y, box.width - _LABEL, 1), [(c,) for c in cards]
            )
            y += 1
        told = [
            line if frame == self.at else line._replace(tone="quiet")
            for frame in range(max(0, self.at - box.height), self.at + 1)
            for line in tell_frame(self._replay, frame)
        ]
        if box.bottom - y > _FOOT:
            y += 1
        paint_log(canvas, Box(box.x, y, box.width, box.bottom - y), told)

    def _paint_seat(self, painter: CardPainter, box: Box, position: Position, seat: int) -> None:
        canvas = painter.canvas
        cards = position.seats[seat]
        palette = painter.canvas.palette
        row = painter.rules.table_cards
        width = len("down ") + CORNER * row if row else 0
        room = box.width - 2 * width
        _paint_hand(painter, box, room - 1, cards.hand)
        name = canvas.shorten(self._replay.players[seat], room // 2)
        plate = (f" ► {name} ", palette.lit) if seat == position.turn else (name, palette.strong)
        note = standing(position, seat) or f"{len(cards.hand)} in hand"
        canvas.spans(box.x, box.y, [plate, (f"  {note}", palette.tones["quiet"])], room - 1)
        lying = box._replace(x=box.x + room, width=width)
        _paint_lying(painter, lying, "up", cards.face_up)
        _paint_lying(painter, lying._replace(x=lying.right), "down", cards.face_down)


def _paint_hand(painter: CardPainter, box: Box, room: int, hand: list[Card]) -> None:
    groups = by_rank(tuple(sorted(hand, key=rulebook_for(painter.rules).order)))
    spots = spread(groups, [0] * len(groups), SMALL, box._replace(width=room), around=0)
    if box.height <= SMALL.height:
        _paint_chips(painter, Box(box.x + 2, box.y + 1, box.width - 2, 1), groups)
    elif spots and spots[0].stacked:
        _paint_chips(painter, Box(box.x, box.y + 2, room, 3), groups)
    else:
        for spot in spots:
            paint_spot(painter, spot, box.y + 1, set(), dull=False)


def _paint_lying(painter: CardPainter, box: Box, face: str, cards: list[Card]) -> None:
    quiet = painter.canvas.palette.tones["quiet"]
    if cards and box.height <= SMALL.height:
        x = painter.canvas.put(box.x, box.y, f"{face} ", quiet)
        _paint_chips(painter, box._replace(x=x, height=1), [(card,) for card in cards])
    elif cards:
        painter.canvas.put(box.x + 1, box.y, f"face {face}", quiet)
        pitch = SMALL.width if len(cards) * SMALL.width < box.width else CORNER
        for place, card in enumerate(cards):
            painter.card(box.x + place * pitch, box.y + 1, card)


def _paint_chips(painter: CardPainter, box: Box, groups: Sequence[tuple[Card, ...]]) -> None:
    x = box.x
    y = box.y
    for group in groups:
        if x + len(group) + 3 > box.right:
            if y + 1 >= box.bottom:
                painter.canvas.put(x, y, "…")
                return
            x = box.x
            y = y + 1
        x = painter.chip(x, y, group) + 1
