"""The felt during a game, and the keys that choose and make a move."""

import math
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from shithead_lan.game.moves import Blind, Call, Chance, HighOrLow, Jump, Nominate, PickUp, Play
from shithead_lan.session.model.commands import Command
from shithead_lan.ui.common.actions import ACTIONS
from shithead_lan.ui.common.situation import in_game, only_bots_are_left
from shithead_lan.ui.tui.base.canvas_view import CanvasView
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog
from shithead_lan.ui.tui.base.menu import Row
from shithead_lan.ui.tui.canvas import Action, Canvas
from shithead_lan.ui.tui.screens.game import paint_game, uncovered
from shithead_lan.ui.tui.screens.keys import bind
from shithead_lan.ui.tui.screens.waiting import paint_waiting
from shithead_lan.ui.tui.state.controls import RANK_KEYS, Answer, Controls
from shithead_lan.ui.tui.state.press_guard import REPEAT_SECONDS
from shithead_lan.ui.tui.state.selection import is_allowed
from shithead_lan.ui.tui.state.view_state import ViewState

MOVE_KEYS = frozenset(["enter", ACTIONS["pick up"].keys, ACTIONS["chance"].keys])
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
        bind("jump", calling="jump"),
        bind("higher", calling="call('higher')"),
        bind("lower", calling="call('lower')"),
        Binding("right", "step(1)", "choose", key_display="←→"),
        Binding("left", "step(-1)", show=False),
        Binding("up,down,space", "toggle_card", "move", key_display="↑↓"),
        Binding("down", "more(-1)", "how many", key_display="↑↓"),
        Binding("up", "more(1)", show=False),
        bind("keep it", calling="keep"),
        bind("undo swap", calling="undo_swap"),
        bind("pick up", calling="pick_up(True)"),
        Binding(ACTIONS["pick up"].keys, "pick_up(False)", show=False),
        bind("chance", calling="chance"),
        bind("hint", calling="hint(True)"),
        Binding(ACTIONS["hint"].keys, "hint(False)", show=False),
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
        view = self._state.snapshot.view
        if view:
            box = uncovered(canvas.box, self.covered_rows, self._state.snapshot, view)
            paint_game(canvas, box, self._state, view, self._controls)
        else:
            paint_waiting(canvas, canvas.box, self._state)

    def take_key(self, key: str) -> bool:
        """A move key on a screen that is behind only catches up."""
        last_key = self._last_key
        self._last_key = key
        if key == "enter" and only_bots_are_left(self._state.snapshot):
            return False
        if key in _SELECTING_KEYS:
            was_behind = self._catch_up()
            if was_behind and ACTIONS["higher"].offered(self._state.snapshot):
                return True
        elif key in (*MOVE_KEYS, "space", "h", "d") and self._catch_up():
            return True
        is_rank = len(key) == 1 and key in RANK_KEYS and self._is_playing()
        if is_rank:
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
        snapshot = self._state.snapshot
        selection = self._state.selection
        swap = self._state.swap
        if self._state.lingers or action == "move_on":
            return self._state.lingers and action == "move_on"
        if not self._is_playing() or (swap and not snapshot.legal):
            return False
        if action == "hint":
            return parameters == (bool(snapshot.legal and snapshot.hints),)
        if swap:
            return action in ("ready", "step", "toggle_card", "undo_swap")
        kinds = {type(move) for move in snapshot.legal}
        if HighOrLow in kinds:
            return action == "call" or (action, parameters) == ("confirm", ("",))
        move = selection.move(snapshot)
        match action:
            case "confirm":
                verb = _VERBS[type(move)] if move and is_allowed(snapshot, move) else ""
                return parameters == (verb,)
            case "jump":
                return bool(snapshot.jumps)
            case "step":
                return in_game(snapshot) and move != PickUp() and Jump not in kinds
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
        swap = self._state.swap
        if swap:
            swap.toggle(swap.cursor)

    def action_undo_swap(self) -> None:
        swap = self._state.swap
        if swap:
            swap.arrange(swap.dealt)

    def action_more(self, step: int) -> None:
        self._state.selection.more(self._state.snapshot, step)

    def action_pick_up(self, offered: bool) -> None:
        if not self._catch_up():
            self._controls.pick_up()

    def action_chance(self) -> None:
        if not self._catch_up():
            self._controls.choose(Chance())

    def action_jump(self) -> None:
        self._controls.jump()

    def action_call(self, call: Call) -> None:
        self._controls.choose(HighOrLow(call))

    def action_keep(self) -> None:
        self._controls.choose(Jump())

    def action_hint(self, offered: bool) -> None:
        self._controls.hint()

    def _ask(self, title: str, note: str, answers: Sequence[Answer]) -> None:
        rows = [Row(label, "", action, keys) for label, keys, action in answers]
        self.app.push_screen(ChoiceDialog(title, rows, [note]))
