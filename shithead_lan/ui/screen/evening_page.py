"""The page for a whole evening, from the search for a table to the last result."""

import time
from collections import deque
from functools import partial

from shithead_lan import limits
from shithead_lan.table import intents
from shithead_lan.table.intents import Intent
from shithead_lan.table.scene import Scene
from shithead_lan.ui.face import Evening
from shithead_lan.ui.screen.backstage import Backstage
from shithead_lan.ui.screen.canvas import Action, Box, Canvas
from shithead_lan.ui.screen.controls import SELECTING_KEYS, Controls
from shithead_lan.ui.screen.dialogs import bot_dialog, help_dialog, leave_dialog, rules_dialog
from shithead_lan.ui.screen.game_view import paint_game
from shithead_lan.ui.screen.lobby_view import paint_lobby, paint_waiting
from shithead_lan.ui.screen.page import Button, Dialog, Page, Typing
from shithead_lan.ui.screen.present import Present
from shithead_lan.ui.screen.result_view import paint_result
from shithead_lan.ui.screen.seats import way
from shithead_lan.ui.sitting import Sitting
from shithead_lan.ui.table_talk import (
    BOT_FINISHED,
    in_game,
    lobby_status,
    names_in_lobby,
    wants_rematch_answer,
)
from shithead_lan.ui.words import bot_is_finishing

_MOST_SCENES_WAITING = 4096
_LONGEST_PATH = 1000
_BEATS_ON_THE_LAST_RESULT = 5
_ALWAYS_KEYS = frozenset(["c", "/", "?", "f1", "l", "escape"])


class EveningPage(Page):
    """Its methods are for Textual's thread, but for `_receive`, which is for trio's."""

    def __init__(self, evening: Evening, pace: float) -> None:
        super().__init__()
        self.sitting = Sitting(evening, self._receive)
        self.backstage = Backstage(self.sitting.run)
        self.present = Present(pace)
        self.stir: Action = lambda: None
        self.last_ending: Scene | None = None
        self._pace = pace
        self._arrived: deque[Scene] = deque(maxlen=_MOST_SCENES_WAITING)
        self._controls = Controls(self, self.present, self._send)
        self._seats_shown = False
        self._stopping = False
        self._asked_to_leave: Dialog | None = None
        self._closes_at: float | None = None

    def stop(self) -> None:
        """End with no goodbye, so that the game can be resumed."""
        self._stopping = True
        self.backstage.call(self.sitting.terminate)

    def _receive(self, scene: Scene) -> None:
        if scene.stage == "over" and scene.result:
            self.last_ending = scene
        elif scene.stage in ("dealing", "playing"):
            self.last_ending = None
        self._arrived.append(scene)
        if len(self._arrived) == 1:
            self.stir()

    def _send(self, intent: Intent) -> None:
        self._stopping |= isinstance(intent, intents.Leave)
        self.backstage.call(partial(self.sitting.send, intent))

    def tick(self, *, everything: bool = False) -> bool:
        done, present = self.backstage.done, self.present
        changed = bool(self._arrived)
        while self._arrived:
            present.receive(self._arrived.popleft())
        changed |= present.advance(everything=everything)
        if present.called_on:
            present.called_on, self.rings = False, bool(present.scene.legal)
        self._seats_shown &= present.scene.stage == "over"
        if done:
            self._wind_up()
        return changed or _moves_by_itself(present.scene)

    def _wind_up(self) -> None:
        """When the games that were asked for are played, their end is still worth seeing."""
        if self._stopping or self.backstage.error:
            self.finish()
        elif not self.present.pacer.behind:
            linger = self._pace * _BEATS_ON_THE_LAST_RESULT * (self.present.scene.stage == "over")
            self._closes_at = self._closes_at or time.monotonic() + linger
            self.finished |= time.monotonic() >= self._closes_at

    def _catch_up(self) -> bool:
        """True if the screen was showing an older game than the table has."""
        seen = self.present.scene
        self.tick(everything=True)
        self.present.remark = None
        now = self.present.scene
        if seen.legal and self.present.swap:
            return not now.legal
        return (seen.stage, seen.view, seen.legal) != (now.stage, now.view, now.legal)

    def press_button(self, key: str) -> None:
        if key in _ALWAYS_KEYS or not self._catch_up() or key in SELECTING_KEYS:
            super().press_button(key)
        self._controls.last_key = key

    def click(self, action: Action) -> None:
        if self.dialog or not self._catch_up():
            action()

    def interrupt(self) -> None:
        if self._stopping or (self.dialog and self.dialog is self._asked_to_leave):
            self.stop()
        elif in_game(self.sitting.scene):
            self._ask_to_leave()
        else:
            self._send(intents.Leave())

    def _ask_to_leave(self) -> None:
        self._asked_to_leave = leave_dialog(self.sitting.scene, self._send)
        self.open(self._asked_to_leave)

    def heading(self) -> tuple[str, str]:
        scene, view = self.present.scene, self.present.scene.view
        if scene.stage in ("searching", "lobby"):
            return scene.table or "shithead-lan", "leaving…" if self._stopping else ""
        notes = [f"{len(scene.watchers)} watching"] if scene.watchers else []
        if scene.stage == "playing" and view:
            notes = ["you are watching"] if view.seat is None else notes
            notes += ["√ fair deal", f"play runs {way(view)}"]
        title = [scene.table, scene.rules.name, f"game {scene.game}" * bool(scene.game)]
        return " · ".join(filter(None, title)), "leaving…" if self._stopping else " · ".join(notes)

    def paint_body(self, canvas: Canvas, box: Box) -> None:
        present, scene = self.present, self.present.scene
        if scene.stage == "over" and scene.result and not self._seats_shown:
            paint_result(canvas, box, present, scene.result, self._result_status())
        elif scene.stage in ("lobby", "over"):
            paint_lobby(canvas, box, present)
        elif scene.view:
            paint_game(canvas, box, present, scene.view, self._controls)
        else:
            paint_waiting(canvas, box, present, moving=bool(self._pace))

    def _result_status(self) -> str:
        scene = self.present.scene
        if bot_is_finishing(scene):
            return BOT_FINISHED
        if self.backstage.done:
            return "That was the last game."
        return "Press r for a rematch." if wants_rematch_answer(scene) else lobby_status(scene)

    def buttons(self) -> list[Button]:
        scene = self.present.scene
        if self.backstage.done and not self.present.pacer.behind:
            return [Button("enter escape", "close", self.finish)]
        between_games = scene.stage in ("lobby", "over")
        rules = scene.next_rules if between_games else scene.rules
        say = Typing("Say", limits.CHAT_CHARACTERS, lambda text: self._send(intents.Say(text)))
        leave = Button("escape q" if between_games else "escape", "leave", self._ask_to_leave)
        if scene.stage == "searching":
            return [Button("escape q", "stop", self.interrupt)]
        return [
            *(self._lobby_buttons(scene) if between_games else self._controls.buttons()),
            Button("c /", "chat" if scene.join_command else "", partial(self.ask, say)),
            Button("l", "", self._look_back),
            Button("? f1", "help", lambda: self.open(help_dialog(rules))),
            leave,
        ]

    def _look_back(self) -> None:
        lines = [told.text for told in self.present.log] or ["Nothing has happened yet."]
        self.open(Dialog("So far", lines, at=len(lines) * limits.CHAT_CHARACTERS))

    def _lobby_buttons(self, scene: Scene) -> list[Button]:
        buttons = []
        if wants_rematch_answer(scene):
            buttons.append(Button("r", "rematch", partial(self._send, intents.Rematch())))
        elif scene.hosting:
            label = "start" if all(chair.ready for chair in scene.lobby) else "start without them"
            keys = "enter s" if scene.stage == "lobby" or self._seats_shown else "s"
            buttons.append(Button(keys, label, partial(self._send, intents.Start())))
        if scene.stage == "over":
            label = "show result" if self._seats_shown else "show lobby"
            buttons.append(Button("tab", label, self._turn_over))
        if scene.stage == "lobby" or self._seats_shown:
            buttons += self._seat_buttons(scene)
        return buttons

    def _seat_buttons(self, scene: Scene) -> list[Button]:
        def add(bot: str) -> None:
            self._send(intents.AddBot(bot))

        def use(rules: str) -> None:
            self._send(intents.SetRules(rules))

        program = Button(
            "p", "a program…", partial(self.ask, Typing("Command", _LONGEST_PATH, add))
        )
        file = Button("f", "a rules file…", partial(self.ask, Typing("Path", _LONGEST_PATH, use)))
        buttons = [Button("b a", "add bot", lambda: self.open(bot_dialog(add, program)))]
        if scene.hosting:
            name = scene.next_rules.name
            buttons.append(Button("e", "rules", lambda: self.open(rules_dialog(name, use, file))))
        if names := _removable(scene):
            buttons.append(Button("x", "remove", partial(self._ask_whom, names)))
        return buttons

    def _ask_whom(self, names: list[str]) -> None:
        answers = [
            Button(str(number), name, partial(self._remove, name))
            for number, name in enumerate(names, 1)
        ]
        self.open(Dialog("Remove whom?", [], answers))

    def _remove(self, name: str) -> None:
        # Seats are numbered afresh whenever somebody comes or goes.
        if name in (names := names_in_lobby(self.sitting.scene)):
            self._send(intents.Remove(names.index(name)))

    def _turn_over(self) -> None:
        self._seats_shown = not self._seats_shown


def _removable(scene: Scene) -> list[str]:
    """My own bots; and for the host, everybody else."""
    names = [c.name for c in scene.lobby if (c.run_by if c.mine else scene.hosting)]
    return [*names, *scene.watchers] if scene.hosting else names


def _moves_by_itself(scene: Scene) -> bool:
    counting = scene.move_by or any(chair.held_until for chair in scene.chairs)
    return bool(counting) or (scene.stage in ("searching", "dealing") and scene.view is None)
