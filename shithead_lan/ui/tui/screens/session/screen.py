"""Shows one session, from the search for a table to the last result, and sends its commands."""

import time
from collections import deque
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer

from shithead_lan import limits
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import Finished, Snapshot
from shithead_lan.ui.common.actions import ACTIONS
from shithead_lan.ui.common.next_level import count_game, suggestion
from shithead_lan.ui.common.session_handle import SessionHandle
from shithead_lan.ui.common.situation import between_games, in_game, only_bots_are_left
from shithead_lan.ui.common.terminal import RunSession
from shithead_lan.ui.common.tips import Tips
from shithead_lan.ui.common.wording.narrator import StyledText
from shithead_lan.ui.common.wording.result_text import match_progress, proof_lines, tell_result
from shithead_lan.ui.common.wording.status_text import FAIR_DEAL, notices
from shithead_lan.ui.tui.app import Warned
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog, InputDialog, TextDialog
from shithead_lan.ui.tui.base.screen import BaseScreen
from shithead_lan.ui.tui.screens.help import help_dialog
from shithead_lan.ui.tui.screens.keys import REACTIONS, bind
from shithead_lan.ui.tui.screens.review.screen import ReviewScreen
from shithead_lan.ui.tui.screens.session import dialogs
from shithead_lan.ui.tui.screens.session.alerts import AlertStrip
from shithead_lan.ui.tui.screens.session.game_pane import MOVE_KEYS, GamePane
from shithead_lan.ui.tui.screens.session.lobby_pane import LobbyPane
from shithead_lan.ui.tui.screens.settings import display_rows
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.trio_thread import TrioThread
from shithead_lan.ui.tui.widgets.seats import way

_MOST_SNAPSHOTS_WAITING = 4096
_BEATS_ON_THE_LAST_RESULT = 5
_ANIMATION_FRAME_SECONDS = 0.04
_COUNTDOWN_FRAME_SECONDS = 0.2
# The actions that answer an alert, in a game or between games.
_ANSWERS = (
    *("wait", "go on", "drop", "rock", "paper", "scissors"),
    *("let in", "turn away", "accept", "decline", "new host", "host", "sit"),
)


class SessionScreen(BaseScreen[None]):
    """The session runs inside `with screen.thread`. Only `_receive` is called from there.

    Attributes:
        quits: Ctrl-C or a signal ended it, so the start screen is not wanted next.
        last_ending: The result of the game just played, unless another has begun.
    """

    AUTO_FOCUS = ""
    DEFAULT_CSS = "SessionScreen { layers: default alerts; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,escape", "close", "close"),
        *(bind(name) for name in _ANSWERS),
        # It goes before the card table's own Enter.
        replace(bind("skip", "skip to the result"), priority=True),
        Binding("tab", "no_jump", show=False),
        bind("chat"),
        bind("react"),
        *(bind(reaction.name, show=False) for reaction in REACTIONS),
        bind("pause"),
        bind("give up"),
        bind("history", show=False),
        bind("options", show=False),
        bind("help"),
        Binding("escape", "menu", "menu"),
        bind("quit", show=False),
        Binding("escape,q", "stop_searching", "stop"),
    ]

    def __init__(self, run_session: RunSession) -> None:
        super().__init__()
        self.handle = SessionHandle(run_session, self._receive)
        self.thread = TrioThread(self.handle.run, self.wake)
        self.state = ViewState(pace=0)
        self.last_ending: Snapshot | None = None
        self.quits = False
        self._arrived: deque[Snapshot] = deque(maxlen=_MOST_SNAPSHOTS_WAITING)
        self._game = GamePane(self.state, self._send, self._catch_up)
        self._lobby = LobbyPane(self.state, self._send)
        self._strip = AlertStrip()
        self._timer: Timer | None = None
        self._skipped_game: int | None = None
        self._stopping = False
        self._leave_dialog: ChoiceDialog | None = None
        self._closes_at: float | None = None

    def stop(self) -> None:
        self.quits = True
        self._step_away()

    def scrollback(self) -> list[str]:
        """What stays in the terminal: the result of the game just played, and why it closed."""
        ending = self.last_ending
        result = tell_result(ending, ending.result) if ending and ending.result else []
        return [*result, *self.why_it_closed()]

    def why_it_closed(self) -> list[str]:
        """The table's last notices, if it closed by itself."""
        if self.handle.leaving or self.thread.error:
            return []
        return [told.text for told in notices(self.handle.snapshot)]

    def _step_away(self) -> None:
        """End with no goodbye, so that the game can be resumed."""
        self._stopping = True
        self.thread.call(self.handle.terminate)

    def _receive(self, snapshot: Snapshot) -> None:
        if snapshot.stage == "over" and snapshot.result:
            self.last_ending = snapshot
        elif snapshot.stage in ("dealing", "playing"):
            self.last_ending = None
        self._arrived.append(snapshot)
        self.wake()

    def _send(self, command: Command) -> None:
        if isinstance(command, commands.LeaveTable):
            self._stopping = True
        self.state.jump_race.sent(self.state.snapshot, command)
        self.thread.call(partial(self.handle.send, command))

    def compose_body(self) -> ComposeResult:
        yield self._game
        yield self._lobby
        yield self._strip

    def on_mount(self) -> None:
        app = table_app(self)
        self.state.tips = Tips(app.preferences, app.save_preferences)
        self._follow_preferences()
        self._follow_session()
        # Alerts are shown in another way while a dialog or a screen lies over this one.
        self.app.screen_change_signal.subscribe(self, lambda _: self.wake())

    def on_woken(self) -> None:
        self._follow_session()

    def on_warned(self, warned: Warned) -> None:
        self.state.tell(StyledText(warned.text, "bad"))
        self.redraw()

    def _follow_session(self, *, everything: bool = False) -> bool:
        """Takes in what has arrived, and shows what is due. True if the picture has changed."""
        # Read first: the last snapshots arrive just before the thread is done.
        is_done = self.thread.done
        state = self.state
        while self._arrived:
            self._take_in(self._arrived.popleft())
        is_skipping = self._skipped_game == state.snapshot.game
        changed = state.advance(everything=everything or is_skipping)
        if is_skipping and state.snapshot.stage == "over":
            self._skipped_game = None
            while state.lingers:
                state.move_on()
        if state.called_on and state.snapshot.legal:
            self.app.bell()
        state.called_on = False
        self._show_pane()
        self._strip.follow(state)
        if is_done:
            self._wind_up()
        self._set_timer()
        return changed

    def _take_in(self, snapshot: Snapshot) -> None:
        if between_games(self.state.newest) and not between_games(snapshot):
            self._uncover()
        self._lobby.notice(snapshot)
        self.state.receive(snapshot)
        if any(isinstance(news, Finished) for news in snapshot.news):
            self._count_win(snapshot)

    def _count_win(self, snapshot: Snapshot) -> None:
        app = table_app(self)
        level = count_game(app.preferences, snapshot)
        if level:
            app.save_preferences()
            advice = suggestion(app.preferences, level)
            if advice:
                self.state.since_end.append(StyledText(advice, "good"))

    def _set_timer(self) -> None:
        """There is a timer only while something on the screen changes as time passes."""
        if self._timer:
            self._timer.stop()
        if self.state.pacer.is_busy:
            self._timer = self.set_timer(_ANIMATION_FRAME_SECONDS, self._next_frame)
        elif self._is_counting_down() or self.state.pacer.bubbles:
            self._timer = self.set_timer(_COUNTDOWN_FRAME_SECONDS, self._next_frame)

    def _next_frame(self) -> None:
        if self._follow_session() or self._is_counting_down():
            self.redraw()

    def _is_counting_down(self) -> bool:
        """Whether a clock runs, or the deck is being riffled."""
        snapshot = self.state.snapshot
        clocks = [self._closes_at, snapshot.move_by, snapshot.waiting and snapshot.waiting.until]
        clocks += [seat.held_until for seat in (*snapshot.seats, *snapshot.lobby)]
        clocks += [alert.until for alert in self._strip.alerts]
        riffling = snapshot.stage in ("searching", "dealing") and snapshot.view is None
        return riffling or any(clocks)

    def _uncover(self) -> None:
        """Nothing hides a new deal. A line that is being typed lies below the table, and stays."""
        stack = self.app.screen_stack
        if not (isinstance(stack[-1], InputDialog) and stack[-2] is self):
            for _ in stack[1:]:
                self.app.pop_screen()

    def _show_pane(self) -> None:
        is_in_lobby = between_games(self.state.snapshot) and not self.state.lingers
        pane = self._lobby if is_in_lobby else self._game
        if self.focused is not pane:
            self._lobby.display = is_in_lobby
            self._game.display = not is_in_lobby
            self.set_focus(pane)

    def redraw(self) -> None:
        # The lobby's first row is free, and the felt's is not.
        alert_rows = self._strip.show(room=2 if self._lobby.display else 1)
        self._game.covered_rows = max(0, alert_rows - 1)
        if self._lobby.display:
            self._lobby.show()
        super().redraw()

    def on_resize(self) -> None:
        self.wake()

    def _wind_up(self) -> None:
        """When the games that were asked for are played, their end is still worth seeing."""
        is_seen = self._closes_at is not None and time.monotonic() >= self._closes_at
        is_reviewing = any(isinstance(screen, ReviewScreen) for screen in self.app.screen_stack)
        if self._stopping or self.thread.error or (is_seen and not is_reviewing):
            self.close()
        elif self._closes_at is None and not (self.state.pacer.behind or self.state.lingers):
            beats = _BEATS_ON_THE_LAST_RESULT if self.state.snapshot.stage == "over" else 0
            self._closes_at = time.monotonic() + self.state.pacer.pace * beats
            self._lobby.is_over = True

    def _catch_up(self) -> bool:
        """True if the screen was showing an older game than the table has."""
        seen = self.state.snapshot
        self._follow_session(everything=True)
        self.state.remark = None
        now = self.state.snapshot
        if seen.legal and self.state.swap:
            return not now.legal
        return (seen.stage, seen.view, seen.legal) != (now.stage, now.view, now.legal)

    def take_key(self, key: str) -> bool:
        """Any key leaves the last position, and does nothing else."""
        lingered = self.state.lingers
        if lingered:
            self.state.move_on()
            self._follow_session()
        return lingered

    def is_guarded(self, key: str) -> bool:
        snapshot = self.state.snapshot
        would_act = snapshot.legal or snapshot.stage != "playing" or only_bots_are_left(snapshot)
        is_move = key in MOVE_KEYS and bool(would_act)
        return is_move or any(key == reaction.keys for reaction in REACTIONS)

    def heading(self) -> tuple[str, str]:
        snapshot = self.state.snapshot
        notes = "leaving…" if self._stopping else " · ".join(_notes(snapshot))
        if snapshot.stage in ("searching", "lobby"):
            return snapshot.table or "shithead-lan", notes
        game = f"game {snapshot.game}" if snapshot.game else ""
        title = [snapshot.table, snapshot.rules.name, match_progress(snapshot).lower() or game]
        return " · ".join(filter(None, title)), notes

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        snapshot = self.state.snapshot
        if self.state.lingers:
            return action == "interrupt"
        if self._closes_at is not None or snapshot.stage == "searching":
            way_out = "stop_searching" if self._closes_at is None else "close"
            return action in ("interrupt", way_out)
        if action == "act":
            return self._is_offered(str(parameters[0]))
        if action == "no_jump":
            return snapshot.rules.jump_in and in_game(snapshot)
        return action not in ("close", "stop_searching")

    def _is_offered(self, name: str) -> bool:
        # The table may have finished the game that is still being shown.
        return ACTIONS[name].offered(self.state.snapshot if name == "skip" else self.state.current)

    def action_act(self, name: str) -> None:
        """Does an action of the table of actions: here if it is listed, or else by its command."""
        done_here = {
            "skip": self._skip,
            "chat": self._chat,
            "react": lambda: self.show(dialogs.reactions_dialog(self._send)),
            "give up": lambda: self.show(dialogs.give_up_dialog(self._send)),
            "history": self._look_back,
            "options": self._options,
            "help": self._help,
            "quit": self._ask_how_to_leave,
        }
        command = ACTIONS[name].command
        if name in done_here:
            done_here[name]()
        elif command:
            self._send(command)

    def action_no_jump(self) -> None:
        self.state.remark = StyledText("Too late, or you have nothing to jump in with.", "bad")

    def action_interrupt(self) -> None:
        if self._stopping or self.app.screen is self._leave_dialog:
            self.stop()
        elif in_game(self.handle.snapshot):
            self._ask_how_to_leave()
        else:
            self.quits = True
            self.action_stop_searching()

    def action_stop_searching(self) -> None:
        self._send(commands.LeaveTable())

    def _skip(self) -> None:
        self._skipped_game = self.state.snapshot.game
        self._follow_session()

    def _chat(self) -> None:
        def say(text: str) -> None:
            self._send(commands.Say(text))

        self.show(InputDialog("Say", limits.CHAT_CHARACTERS, say))

    def _look_back(self) -> None:
        lines = [told.text for told in self.state.log] or ["Nothing has happened yet."]
        self.show(TextDialog("So far", lines, at_end=True))

    def _options(self) -> None:
        display = partial(display_rows, table_app(self), self._follow_preferences)
        self.show(dialogs.options_dialog(self.state.newest, self._send, display))

    def _follow_preferences(self) -> None:
        preferences = table_app(self).preferences
        self.state.pacer.pace = preferences.pace
        self.state.pacer.motion = preferences.motion
        if not preferences.tips:
            self.state.tip = None

    def _help(self) -> None:
        snapshot = self.state.snapshot
        if between_games(snapshot):
            self.show(self._lobby.help())
        else:
            self.show(help_dialog(snapshot.rules, deal=proof_lines(snapshot)))

    def _ask_how_to_leave(self) -> None:
        self._leave_dialog = dialogs.leave_dialog(self.handle.snapshot, self._send, self._step_away)
        self.show(self._leave_dialog)


def _notes(snapshot: Snapshot) -> list[str]:
    """The right of the top line. One small mark says that the deal was verified."""
    view = snapshot.view if snapshot.stage == "playing" else None
    notes = []
    if view and view.seat is None:
        notes.append("you are watching")
    elif snapshot.watchers and snapshot.stage != "lobby":
        notes.append(f"{len(snapshot.watchers)} watching")
    if view:
        notes += [FAIR_DEAL, f"play runs {way(view)}"]
    elif snapshot.result and snapshot.result.audit == "clean":
        notes.append(FAIR_DEAL)
    return notes
