"""Between games: the lobby or the last result, and the keys that arrange the next game."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import NAME_CHARACTERS
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import RulesChanged, Snapshot
from shithead_lan.ui.common.prompts import is_counting_down, prompt_for
from shithead_lan.ui.common.wording.narrator import bot_is_finishing
from shithead_lan.ui.common.wording.status_text import (
    BOT_LEVELS,
    is_last_to_be_ready,
    names_in_lobby,
    next_game_name,
    wants_rematch_answer,
)
from shithead_lan.ui.tui.base.canvas_view import CanvasView
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog, InputDialog, TextDialog
from shithead_lan.ui.tui.base.menu import Row
from shithead_lan.ui.tui.canvas import Canvas
from shithead_lan.ui.tui.screens.editor.screen import RulesEditor
from shithead_lan.ui.tui.screens.help import LOBBY_KEYS, help_dialog
from shithead_lan.ui.tui.screens.lobby import Changes, paint_lobby
from shithead_lan.ui.tui.screens.result import paint_result
from shithead_lan.ui.tui.screens.review.screen import ReviewScreen
from shithead_lan.ui.tui.screens.rules_menu import editor_row, rule_set_rows
from shithead_lan.ui.tui.screens.session.dialogs import table_dialog
from shithead_lan.ui.tui.state.data_folder import DataFolder
from shithead_lan.ui.tui.state.view_state import ViewState

_LONGEST_PATH = 1000


class LobbyPane(CanvasView, can_focus=True):
    """`is_over` is set once no more games will be played, and leaves only the review."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "rematch", "next game", tooltip="Ask for the next game"),
        Binding("enter,s", "start(False)", "start", tooltip="Start the game"),
        Binding("enter,s", "start(True)", "start without them", tooltip="Start without them"),
        Binding("s", "start_now", "start without them", tooltip="Start without them"),
        Binding("v", "review", "review", tooltip="Review the last game with the coach"),
        Binding("tab", "turn_to('lobby')", "lobby", tooltip="Show the lobby"),
        Binding("tab", "turn_to('result')", "result", tooltip="Show the result"),
        Binding("b,a", "add_bot", "add bot", tooltip="Seat a bot"),
        Binding("e", "rules", "rules", tooltip="Change, propose or keep the rules"),
        Binding("t", "table", "match, timers", tooltip="Set a match, the timers and hints"),
        Binding("x", "remove_player", "remove", tooltip="Remove a player or a bot"),
        Binding("z", "sit_out", "sit out", tooltip="Sit the next game out"),
    ]

    def __init__(
        self, state: ViewState, send: Callable[[Command], None], folder: DataFolder
    ) -> None:
        super().__init__(self._paint_lobby)
        self.is_over = False
        self._state = state
        self._send = send
        self._folder = folder
        self._lobby_after_game = 0
        self._rules_before: Rules | None = None
        # Kept while it is open, and after a deal has closed it, so that its draft is not lost.
        self._editor: RulesEditor | None = None

    def notice(self, snapshot: Snapshot) -> None:
        """Is shown each snapshot before the state is. Changes add up until they are accepted."""
        last = self._state.newest
        if snapshot.stage == "playing":
            self._rules_before = None
        for news in snapshot.news:
            if isinstance(news, RulesChanged) and not (last.must_accept and self._rules_before):
                self._rules_before = news.before
        if (snapshot.proposal and snapshot.proposal != last.proposal) or (
            snapshot.must_accept > last.must_accept
        ):
            self._lobby_after_game = snapshot.game

    def help(self) -> TextDialog:
        return help_dialog(self._state.snapshot.next_rules, LOBBY_KEYS, self._changes())

    def _changes(self) -> Changes | None:
        snapshot, before = self._state.snapshot, self._rules_before
        if proposal := snapshot.proposal:
            title = f"{'You propose' if proposal.mine else f'{proposal.by} proposes'}"
            lines = changes(snapshot.next_rules, proposal.rules) or ["They play the same."]
            return Changes(f"{title}: {proposal.rules.name}", lines)
        if before and (lines := changes(before, snapshot.next_rules)):
            was = "before" if before.name == snapshot.next_rules.name else before.name
            return Changes(f"Rules: {snapshot.next_rules.name}, changed from {was}", lines)
        return None

    @property
    def _shows_result(self) -> bool:
        snapshot = self._state.snapshot
        return bool(snapshot.result) and snapshot.game != self._lobby_after_game

    def _paint_lobby(self, canvas: Canvas) -> None:
        result = self._state.snapshot.result
        if result and self._shows_result:
            paint_result(canvas, canvas.box, self._state, result, self._result_status())
        else:
            paint_lobby(canvas, canvas.box, self._state, self._changes())

    def _result_status(self) -> str:
        snapshot = self._state.snapshot
        if self.is_over:
            return "" if bot_is_finishing(snapshot) else "That was the last game."
        if wants_rematch_answer(snapshot):
            nudge = "The rest are ready. " * is_last_to_be_ready(snapshot)
            return f"{nudge}Press r for {next_game_name(snapshot)}, or v for the coach's review."
        return prompt_for(snapshot).sentence()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        snapshot, in_lobby = self._state.snapshot, not self._shows_result
        if action == "review":
            return not in_lobby and bool(snapshot.result and snapshot.result.ranking)
        may_start = snapshot.hosting and not wants_rematch_answer(snapshot)
        is_seated = any(seat.mine and not seat.run_by for seat in snapshot.lobby)
        applies = {
            "rematch": wants_rematch_answer(snapshot) and not snapshot.must_accept,
            "start": may_start and in_lobby and parameters == (is_counting_down(snapshot),),
            "start_now": may_start and not in_lobby,
            "turn_to": bool(snapshot.result) and parameters == ("result" if in_lobby else "lobby",),
            "table": snapshot.hosting,
            "rules": True,
            "remove_player": in_lobby and bool(_removable(snapshot)),
            "sit_out": is_seated and bool(snapshot.join_command) and not snapshot.sitting_out,
        }
        return not self.is_over and applies.get(action, in_lobby)

    def action_rematch(self) -> None:
        self._send(commands.Rematch())

    def action_review(self) -> None:
        """A spectator is shown the loser's game."""
        result, view = self._state.snapshot.result, self._state.snapshot.view
        assert result
        me = view.seat if view else None
        seat = result.ranking[-1] if me is None else me
        load = partial(self._folder.replay_of, result)
        self.app.push_screen(ReviewScreen(load, self._folder.review, seat, me))

    def action_start(self, insisting: bool) -> None:
        self._send(commands.StartGame())

    def action_start_now(self) -> None:
        self._send(commands.StartGame())

    def action_turn_to(self, page: str) -> None:
        self._lobby_after_game = self._state.snapshot.game if page == "lobby" else 0

    def action_add_bot(self) -> None:
        def add(bot: str) -> None:
            self._send(commands.AddBot(bot))

        rows = [
            Row(strength, bot, partial(add, bot), str(number))
            for number, (bot, strength) in enumerate(BOT_LEVELS.items(), 1)
        ]
        rows.append(Row("a program…", "", partial(self._ask, "Command", add), "p"))
        self.app.push_screen(ChoiceDialog("Add which bot?", rows, at=1))

    def action_rules(self) -> None:
        snapshot = self._state.snapshot
        rules = snapshot.next_rules

        def keep(name: str) -> None:
            self._send(commands.KeepRules(name))

        name = partial(self._ask, "Keep them as", keep, NAME_CHARACTERS, rules.name)
        rows = [Row("Keep a copy…", "for tables of your own", name, "k")]
        file = Row("A rules file…", "", partial(self._ask, "Path", self._use_rules), "f")
        others = rule_set_rows(self._folder, self._use_rules)
        rows = [editor_row(self._edit_rules), *rows, file, Row(""), *others]
        notes = [] if snapshot.hosting else ["What you choose is put to the host."]
        self.app.push_screen(ChoiceDialog(f"Rules: {rules.name}", rows, notes))

    def _edit_rules(self) -> None:
        def done(rules: Rules | None) -> None:
            self._editor = None
            if rules and rules != self._state.newest.next_rules:
                self._use_rules(rules)

        snapshot = self._state.snapshot
        draft = self._editor.rules if self._editor else snapshot.next_rules
        self._editor = RulesEditor(draft, self._folder, proposing=not snapshot.hosting)
        self.app.push_screen(self._editor, done)

    def _use_rules(self, rules: str | Rules) -> None:
        self._lobby_after_game = self._state.snapshot.game
        self._send(commands.SetRules(rules))

    def action_table(self) -> None:
        self.app.push_screen(table_dialog(self._state.snapshot, self._send))

    def action_sit_out(self) -> None:
        self._send(commands.SitOut())

    def action_remove_player(self) -> None:
        rows = [
            Row(name, "", partial(self._remove_player, name), str(number))
            for number, name in enumerate(_removable(self._state.snapshot), 1)
        ]
        self.app.push_screen(ChoiceDialog("Remove whom?", rows))

    def _remove_player(self, name: str) -> None:
        # Seats are numbered afresh whenever somebody comes or goes.
        if name in (names := names_in_lobby(self._state.newest)):
            self._send(commands.Remove(names.index(name)))

    def _ask(
        self, prompt: str, done: Callable[[str], None], limit: int = _LONGEST_PATH, value: str = ""
    ) -> None:
        self.app.push_screen(InputDialog(prompt, limit, done, value))


def _removable(snapshot: Snapshot) -> list[str]:
    """My own bots; and for the host, everybody else."""
    names = [c.name for c in snapshot.lobby if (c.run_by if c.mine else snapshot.hosting)]
    return [*names, *snapshot.watchers] if snapshot.hosting else names
