"""The felt during a game, and the keys that choose and make a move."""

import math
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from shithead_lan.game.moves import Blind, Chance, Jump, Nominate, PickUp, Play
from shithead_lan.session.model.commands import Command
from shithead_lan.ui.common.situation import only_bots_are_left
from shithead_lan.ui.tui.base.canvas_view import CanvasView
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog
from shithead_lan.ui.tui.base.menu import Row
from shithead_lan.ui.tui.canvas import Action, Canvas
from shithead_lan.ui.tui.screens.game import paint_game, uncovered
from shithead_lan.ui.tui.screens.waiting import paint_waiting
from shithead_lan.ui.tui.state.controls import RANK_KEYS, Answer, Controls
from shithead_lan.ui.tui.state.press_guard import REPEAT_SECONDS
from shithead_lan.ui.tui.state.view_state import ViewState

MOVE_KEYS = frozenset(["enter", "p", "s"])
# They only move the selection, so they are safe on a position that has just been caught up to.
_SELECTING_KEYS = frozenset([*RANK_KEYS, "left", "right", "up", "down"])
_VERBS = {Play: "play", PickUp: "pick up", Blind: "flip", Nominate: "nominate", Jump: "throw in"}


class GamePane(CanvasView, can_focus=True):
    """`catch_up` shows the newest position, and says whether the screen was behind it.

    Attributes:
        covered_rows: How many rows at the top lie under a long warning.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "move_on", "result"),
        Binding("enter", "ready", "ready"),
        *(Binding("enter", f"confirm({verb!r})", verb) for verb in _VERBS.values()),
        Binding("enter", "confirm('')", show=False),
        Binding("right", "step(1)", "choose", key_display="←→"),
        Binding("left", "step(-1)", show=False),
        Binding("up,down,space", "toggle_card", "move", key_display="↑↓"),
        Binding("down", "more(-1)", "how many", key_display="↑↓"),
        Binding("up", "more(1)", show=False),
        Binding("n,backspace", "keep", "keep it", tooltip="Keep what you drew"),
        Binding("d", "undo_swap", "undo swap", tooltip="Keep the face-up cards that were dealt"),
        Binding("p", "pick_up(True)", "pick up", tooltip="Pick up the pile"),
        Binding("p", "pick_up(False)", show=False),
        Binding("s", "chance", "chance", tooltip="Take a chance on the stock"),
        Binding("h", "hint(True)", "hint", tooltip="Ask for a hint"),
        Binding("h", "hint(False)", show=False),
    ]

    def __init__(
        self, state: ViewState, send: Callable[[Command], None], catch_up: Callable[[], bool]
    ) -> None:
        super().__init__(self._paint_game)
        self.covered_rows = 0
        self._state = state
        self._catch_up = catch_up
        self._controls = Controls(state, send, self._ask)
        self._last_key = ""
        self._clicked_move_at = -math.inf

    def _paint_game(self, canvas: Canvas) -> None:
        if view := self._state.snapshot.view:
            box = uncovered(canvas.box, self.covered_rows, self._state.snapshot, view)
            paint_game(canvas, box, self._state, view, self._controls)
        else:
            paint_waiting(canvas, canvas.box, self._state)

    def take_key(self, key: str) -> bool:
        """A move key on a screen that is behind only catches up."""
        last_key, self._last_key = self._last_key, key
        if key == "enter" and only_bots_are_left(self._state.snapshot):
            return False
        if key in _SELECTING_KEYS:
            self._catch_up()
        elif key in (*MOVE_KEYS, "space", "h", "d") and self._catch_up():
            return True
        if is_rank := len(key) == 1 and key in RANK_KEYS and self._is_playing():
            self._controls.type_rank(key, last_key)
        return is_rank

    def clicked(self, action: Action | None, time: float) -> None:
        """The clicks that follow hard on one that made a move belong to it."""
        if time - self._clicked_move_at < REPEAT_SECONDS:
            self._clicked_move_at = time
        elif self._state.lingers:
            self.action_move_on()
        elif not self._catch_up() and action:
            asked = self._state.snapshot.legal
            action()
            if asked and not self._state.snapshot.legal:
                self._clicked_move_at = time

    def _is_playing(self) -> bool:
        snapshot = self._state.snapshot
        return bool(snapshot.view and snapshot.view.seat is not None and not snapshot.autopilot)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Where a key has two bindings, the hidden one is there to say why it does nothing."""
        snapshot, selection, swap = self._state.snapshot, self._state.selection, self._state.swap
        if self._state.lingers or action == "move_on":
            return self._state.lingers and action == "move_on"
        if not self._is_playing() or (swap and not snapshot.legal):
            return False
        if action == "hint":
            return parameters == (bool(snapshot.legal and snapshot.hints),)
        if swap:
            return action in ("ready", "step", "toggle_card", "undo_swap")
        move, kinds = selection.move(snapshot), {type(move) for move in snapshot.legal}
        match action:
            case "confirm":
                return parameters == (_VERBS.get(type(move), "") if move in snapshot.legal else "",)
            case "step":
                return move != PickUp() and Jump not in kinds
            case "more":
                can_vary = snapshot.rules.pick_up_takes_several or not isinstance(move, PickUp)
                return len(selection.choices(snapshot)) > 1 and can_vary and move != PickUp()
            case "keep":
                return Jump in kinds
            case "pick_up":
                return parameters == (PickUp in kinds and not isinstance(move, PickUp),)
        return action == "chance" and Chance in kinds

    def action_move_on(self) -> None:
        self._state.move_on()
        self._catch_up()

    def action_ready(self) -> None:
        if self._state.swap:
            self._controls.choose(self._state.swap.move())

    def action_confirm(self, verb: str) -> None:
        self._controls.confirm()

    def action_step(self, step: int) -> None:
        if self._state.swap:
            self._state.swap.step(step)
        else:
            self._state.selection.step(self._state.snapshot, step)

    def action_toggle_card(self) -> None:
        if swap := self._state.swap:
            swap.toggle(swap.cursor)

    def action_undo_swap(self) -> None:
        if swap := self._state.swap:
            swap.arrange(swap.dealt)

    def action_more(self, step: int) -> None:
        self._state.selection.more(self._state.snapshot, step)

    def action_pick_up(self, offered: bool) -> None:
        if not self._catch_up():
            self._controls.pick_up()

    def action_chance(self) -> None:
        if not self._catch_up():
            self._controls.choose(Chance())

    def action_keep(self) -> None:
        self._controls.choose(Jump())

    def action_hint(self, offered: bool) -> None:
        self._controls.hint()

    def _ask(self, title: str, note: str, answers: Sequence[Answer]) -> None:
        rows = [Row(label, "", action, keys) for label, keys, action in answers]
        self.app.push_screen(ChoiceDialog(title, rows, [note]))
