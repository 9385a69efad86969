"""Between games: the lobby or the last result, and the keys that arrange the next game."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll

from shithead_lan.errors import Failure
from shithead_lan.game.replay import Replay
from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import NAME_CHARACTERS
from shithead_lan.players.builtin.levels import LADDER
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import Result, RulesChanged, Snapshot
from shithead_lan.store.records import read_replay, records_of
from shithead_lan.ui.common.actions import ACTIONS
from shithead_lan.ui.common.prompts import prompt_for
from shithead_lan.ui.common.situation import (
    bot_is_finishing,
    is_counting_down,
    is_last_to_be_ready,
    removable,
    wants_rematch_answer,
)
from shithead_lan.ui.common.wording.result_text import proof_lines
from shithead_lan.ui.common.wording.status_text import (
    names_in_lobby,
    next_game_name,
)
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog, InputDialog, TextDialog
from shithead_lan.ui.tui.base.menu import Row, numbered
from shithead_lan.ui.tui.base.text import Lines
from shithead_lan.ui.tui.screens.editor.screen import RulesEditor
from shithead_lan.ui.tui.screens.help import help_dialog, lobby_keys
from shithead_lan.ui.tui.screens.keys import bind
from shithead_lan.ui.tui.screens.review.screen import ReviewScreen, review_with_coach
from shithead_lan.ui.tui.screens.rules_menu import editor_row, rule_set_rows
from shithead_lan.ui.tui.screens.session.dialogs import table_dialog
from shithead_lan.ui.tui.screens.session.lobby_page import Changes, LobbyPage
from shithead_lan.ui.tui.screens.session.result_page import ResultPage
from shithead_lan.ui.tui.state.view_state import ViewState

_LONGEST_PATH = 1000
_MOST_CHAT_LINES = 4


class LobbyPane(Vertical, can_focus=True):
    """`is_over` is set once no more games will be played, and leaves only the review."""

    DEFAULT_CSS = """
    LobbyPane { align: center middle; padding: 0 1; }
    LobbyPane > Vertical { max-width: 110; max-height: 32; }
    LobbyPane #chat { height: auto; max-height: 4; padding: 0 2; scrollbar-size-vertical: 0; }
    LobbyPane #status { text-align: center; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ready", "next game"),
        bind("start"),
        # On the result Enter would be one press too many from the game, so there it takes a letter.
        Binding("enter", "hurry('lobby')", "start without them", tooltip="Start without them"),
        Binding("s", "hurry('result')", "start without them", tooltip="Start without them"),
        Binding("s", "hurry('lobby')", show=False),
        bind("review"),
        Binding("tab", "turn_to('lobby')", "lobby", tooltip="Show the lobby"),
        Binding("tab", "turn_to('result')", "result", tooltip="Show the result"),
        bind("add bot"),
        bind("change rules", "rules"),
        bind("settings", "match, timers"),
        bind("remove"),
        bind("sit out"),
        Binding("down", "scroll(1)", show=False),
        Binding("up", "scroll(-1)", show=False),
        Binding("pagedown", "scroll(5)", show=False),
        Binding("pageup", "scroll(-5)", show=False),
    ]

    def __init__(self, state: ViewState, send: Callable[[Command], None]) -> None:
        super().__init__()
        self.is_over = False
        self._state = state
        self._send = send
        self._lobby = LobbyPage()
        self._result = ResultPage()
        self._chat = Lines()
        self._status = Lines(id="status")
        self._lobby_after_game = 0
        self._rules_before: Rules | None = None
        # Kept while it is open, and after a deal has closed it, so that its draft is not lost.
        self._editor: RulesEditor | None = None

    def compose(self) -> ComposeResult:
        with Vertical():
            yield self._lobby
            yield self._result
            yield VerticalScroll(self._chat, id="chat", can_focus=False)
            yield self._status

    def show(self) -> None:
        """Brings the page, the chat and the status line up to date."""
        state = self._state
        palette = table_app(self).palette
        self._lobby.display = not self._shows_result
        self._result.display = self._shows_result
        if self._shows_result:
            self._result.show(state.snapshot)
        else:
            self._lobby.show(state.snapshot, self._changes())
        said = [*state.since_end][-_MOST_CHAT_LINES:]
        self._chat.lines = [[(told.text, palette.tones[told.tone])] for told in said]
        self.query_one("#chat").anchor()
        if state.remark:
            self._status.lines = [[(state.remark.text, palette.tones[state.remark.tone])]]
        else:
            self._status.lines = [[(self._status_text(), palette.accent)]]

    def notice(self, snapshot: Snapshot) -> None:
        """Is shown each snapshot before the state is. Changes add up until they are accepted."""
        last = self._state.newest
        if snapshot.stage == "playing":
            self._rules_before = None
        for news in snapshot.news:
            if isinstance(news, RulesChanged) and not (last.must_accept and self._rules_before):
                self._rules_before = news.before
        is_proposed = snapshot.proposal and snapshot.proposal != last.proposal
        if is_proposed or (snapshot.must_accept and not last.must_accept):
            self._lobby_after_game = snapshot.game

    def help(self) -> TextDialog:
        snapshot = self._state.snapshot
        rules = snapshot.next_rules
        return help_dialog(rules, lobby_keys(rules), self._changes(), proof_lines(snapshot))

    def _changes(self) -> Changes | None:
        rules = self._state.snapshot.next_rules
        proposal = self._state.snapshot.proposal
        if proposal:
            title = "You propose" if proposal.mine else f"{proposal.by} proposes"
            lines = changes(rules, proposal.rules) or ["They play the same."]
            return Changes(f"{title}: {proposal.rules.name}", lines)
        before = self._rules_before
        if before and changes(before, rules):
            was = "before" if before.name == rules.name else before.name
            return Changes(f"Rules: {rules.name}, changed from {was}", changes(before, rules))
        return None

    @property
    def _shows_result(self) -> bool:
        snapshot = self._state.snapshot
        return bool(snapshot.result) and snapshot.game != self._lobby_after_game

    def _status_text(self) -> str:
        snapshot = self._state.snapshot
        if not self._shows_result:
            return snapshot.status or prompt_for(snapshot).sentence()
        if self.is_over:
            return "" if bot_is_finishing(snapshot) else "That was the last game."
        if wants_rematch_answer(snapshot):
            nudge = "The rest are ready. " if is_last_to_be_ready(snapshot) else ""
            return f"{nudge}Press r for {next_game_name(snapshot)}, or v for the coach's review."
        return prompt_for(snapshot).sentence()

    def take_key(self, key: str) -> bool:
        """A refusal stays until the next key, and then the status line is back."""
        self._state.remark = None
        return False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        snapshot = self._state.snapshot
        if action == "scroll":
            return True
        if parameters == ("review",):
            return self._shows_result and ACTIONS["review"].offered(snapshot)
        if self.is_over:
            return False
        page = "result" if self._shows_result else "lobby"
        if action == "turn_to":
            return bool(snapshot.result) and parameters != (page,)
        would_hurry = self._shows_result or is_counting_down(snapshot)
        if action == "hurry":
            return would_hurry and parameters == (page,) and ACTIONS["start"].offered(snapshot)
        if action != "act":
            return True
        name = str(parameters[0])
        if name == "start" and would_hurry:
            return False
        if name in ("add bot", "remove") and self._shows_result:
            return False
        return ACTIONS[name].offered(snapshot)

    def action_act(self, name: str) -> None:
        dialogs = {
            "review": self._review,
            "add bot": self._choose_bot,
            "change rules": self._choose_rules,
            "settings": self._choose_settings,
            "remove": self._choose_whom_to_remove,
        }
        command = ACTIONS[name].command
        if command:
            self._send(command)
        else:
            dialogs[name]()

    def action_hurry(self, page: str) -> None:
        self._send(commands.StartGame())

    def _review(self) -> None:
        """A spectator is shown the loser's game."""
        result = self._state.snapshot.result
        view = self._state.snapshot.view
        assert result
        me = view.seat if view else None
        seat = result.ranking[-1] if me is None else me
        load = partial(_read_replay, result, table_app(self).warn)
        self.app.push_screen(ReviewScreen(load, review_with_coach, seat, me))

    def action_turn_to(self, page: str) -> None:
        self._lobby_after_game = self._state.snapshot.game if page == "lobby" else 0

    def action_scroll(self, lines: int) -> None:
        page = self._result if self._shows_result else self._lobby.rules.scroller
        page.scroll_relative(y=lines, animate=False, immediate=True)

    def _choose_bot(self) -> None:
        def add(bot: str) -> None:
            self._send(commands.AddBot(bot))

        rows = numbered(Row(bot, style, partial(add, bot)) for bot, style in LADDER.items())
        rows.append(Row("a program…", "", partial(self._ask, "Command", add), "p"))
        self.app.push_screen(ChoiceDialog("Add which bot?", rows, ["The weakest comes first."]))

    def _choose_rules(self) -> None:
        snapshot = self._state.snapshot
        rules = snapshot.next_rules

        def keep(name: str) -> None:
            self._send(commands.KeepRules(name))

        ask_name = partial(self._ask, "Keep them as", keep, NAME_CHARACTERS, rules.name)
        rows = [
            editor_row(self._edit_rules),
            Row("Keep a copy…", "for tables of your own", ask_name, "k"),
            Row("A rules file…", "", partial(self._ask, "Path", self._use_rules), "f"),
            Row(""),
            *rule_set_rows(table_app(self).rule_sets(), self._use_rules),
        ]
        notes = [] if snapshot.hosting else ["What you choose is put to the host."]
        self.app.push_screen(ChoiceDialog(f"Rules: {rules.name}", rows, notes))

    def _edit_rules(self) -> None:
        def done(rules: Rules | None) -> None:
            self._editor = None
            if rules and rules != self._state.newest.next_rules:
                self._use_rules(rules)

        snapshot = self._state.snapshot
        draft = self._editor.rules if self._editor else snapshot.next_rules
        self._editor = RulesEditor(draft, proposing=not snapshot.hosting)
        self.app.push_screen(self._editor, done)

    def _use_rules(self, rules: str | Rules) -> None:
        self._lobby_after_game = self._state.snapshot.game
        self._send(commands.SetRules(rules))

    def _choose_settings(self) -> None:
        self.app.push_screen(table_dialog(self._state.snapshot, self._send))

    def _choose_whom_to_remove(self) -> None:
        names = removable(self._state.snapshot)
        rows = numbered(Row(name, "", partial(self._remove_player, name)) for name in names)
        self.app.push_screen(ChoiceDialog("Remove whom?", rows))

    def _remove_player(self, name: str) -> None:
        # Seats are numbered afresh whenever somebody comes or goes.
        names = names_in_lobby(self._state.newest)
        if name in names:
            self._send(commands.Remove(names.index(name)))

    def _ask(
        self, prompt: str, done: Callable[[str], None], limit: int = _LONGEST_PATH, value: str = ""
    ) -> None:
        self.app.push_screen(InputDialog(prompt, limit, done, value))


def _read_replay(result: Result, warn: Callable[[str], None]) -> Replay:
    [record] = records_of([result.id])
    if record is None:
        raise Failure("The record of this game is no longer in your data folder.")
    return read_replay(record, warn)
