"""The start screen: a menu of everything, with the live list of tables."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from shithead_lan import limits
from shithead_lan.game.rules.model import Rules
from shithead_lan.store.known_tables import KnownTable, known_tables
from shithead_lan.store.profile import remember_name
from shithead_lan.store.tables import forget_table, resumable
from shithead_lan.text import tidy
from shithead_lan.ui.tui.app import Warned
from shithead_lan.ui.tui.base.canvas_view import CanvasView, table_app
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog, InputDialog, TextDialog
from shithead_lan.ui.tui.base.menu import Menu, Row
from shithead_lan.ui.tui.base.screen import BaseScreen
from shithead_lan.ui.tui.base.text import Lines
from shithead_lan.ui.tui.screens.rules_menu import editor_row, rule_set_rows
from shithead_lan.ui.tui.screens.settings import display_rows
from shithead_lan.ui.tui.screens.start.forms import Forms
from shithead_lan.ui.tui.screens.start.known_tables import known_rows
from shithead_lan.ui.tui.state.choice import Choice, Join, OpenAgain, OpenTable, Resume, TableSearch
from shithead_lan.ui.tui.widgets.banner import paint_banner

_LONGEST_ADDRESS = 260
# With the banner, a window of this height has room for the latest known table and no more.
_USUAL_HEIGHT = 24
_MOST_KNOWN_SHOWN = 3
_NO_TABLES = "None yet. If a friend's is missing, run: shithead-lan doctor"


class StartScreen(BaseScreen[None]):
    """Closes with a `choice`, or with none to quit. `news` says how the last choice ended.

    `drawn` is called after the first frame. So that it comes soon, what only an action needs is
    imported by that action.
    """

    DEFAULT_CSS = """
    StartScreen { align: center middle; }
    StartScreen > Vertical { width: 78; max-width: 100%; height: 100%; max-height: 32; }
    StartScreen #banner { dock: top; height: 6; }
    StartScreen #banner.hidden { height: 1; }
    StartScreen #news { text-align: center; max-height: 5; }
    StartScreen Menu { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "spectate", "watch", tooltip="Watch this table"),
        Binding("t", "season", "season", tooltip="This table's season"),
        Binding("x,delete", "forget", "forget", tooltip="Forget this table"),
        Binding("question_mark,f1", "help", "how to play", key_display="?", tooltip="How to play"),
        Binding("escape", "home", "back"),
        Binding("escape", "close", "quit"),
        Binding("q", "close", show=False, tooltip="Quit"),
    ]

    def __init__(
        self, news: Sequence[str] = (), drawn: Callable[[], object] = lambda: None
    ) -> None:
        super().__init__()
        self.choice: Choice | None = None
        self._first_news = news
        self._drawn = drawn
        self._news = Lines(id="news")
        self._unfinished = ""
        self._known: list[KnownTable] = []
        self._search = TableSearch("Looking for tables")
        self._form: Callable[[], list[Row]] | None = None
        self._menu = Menu(lambda: (self._form or self._home_rows)(), label_width=26)

    def found(self, search: TableSearch) -> None:
        """May be called from another thread."""
        self._search = search
        self.wake()

    def heading(self) -> tuple[str, str]:
        return "shithead-lan", "no server · a deal that nobody can rig"

    def compose_body(self) -> ComposeResult:
        app = table_app(self)
        self._forms = Forms(app, self._choose)
        with app.warning_on_failure():
            self._unfinished = next((game.description for game in resumable(app.warn)), "")
        with app.warning_on_failure():
            self._known = known_tables(app.warn)
        with Vertical():
            yield CanvasView(paint_banner, id="banner")
            yield self._news
            yield self._menu

    def on_mount(self) -> None:
        self.set_focus(self._menu)
        for text in self._first_news:
            self._tell(text)
        self.call_after_refresh(self._drawn)

    def on_resize(self) -> None:
        """The banner gives way to known tables, and leaves its blank first line."""
        more_rows = 2 * max(0, len(self._known[:_MOST_KNOWN_SHOWN]) - 1)
        has_room = self.size.height >= _USUAL_HEIGHT + more_rows
        self.query_one("#banner").set_class(not has_room, "hidden")

    def on_woken(self) -> None:
        self._menu.reload()

    def on_warned(self, warned: Warned) -> None:
        self._tell(warned.text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "spectate": self._pointed_table() is not None,
            "season": self._pointed_known() is not None,
            "forget": self._pointed_known() is not None,
            "home": self._form is not None,
        }
        return applies.get(action, True)

    def action_spectate(self) -> None:
        table = self._pointed_table()
        if table:
            self._join_listed(table, watch=True)

    def action_season(self) -> None:
        from shithead_lan.store.scores import read_scores
        from shithead_lan.ui.common.wording.score_text import season_lines

        table = self._pointed_known()
        if table:
            scores = read_scores(table_app(self).warn)
            self.show(TextDialog(table.name, [*season_lines(scores, table.id)]))

    def action_forget(self) -> None:
        table = self._pointed_known()
        if table:
            rows = [
                Row("No, keep it", "", self.redraw, "n"),
                Row("Yes, forget it", "", partial(self._forget, table), "y"),
            ]
            self.show(ChoiceDialog(f"Forget {table.name}?", rows, ["Its scores are kept."]))

    def _forget(self, table: KnownTable) -> None:
        with table_app(self).warning_on_failure():
            forget_table(table.id)
            self._known.remove(table)
        self._menu.reload()

    def action_help(self) -> None:
        from shithead_lan.ui.tui.screens.help import help_dialog

        self.show(help_dialog(self._forms.rules))

    def action_home(self) -> None:
        self._open_form(None)

    def _tell(self, text: str) -> None:
        self._news.lines = [*self._news.lines, [(text, table_app(self).palette.tones["bad"])]]

    def _pointed_table(self) -> OpenTable | None:
        row = self._menu.pointed
        return next((table for table in self._search.tables if row and table.id == row.id), None)

    def _pointed_known(self) -> KnownTable | None:
        row = self._menu.pointed
        return next((table for table in self._known if row and table.id == row.id), None)

    def _home_rows(self) -> list[Row]:
        forms = self._forms
        search = self._search
        play = partial(self._open_form, forms.play_rows)
        host = partial(self._open_form, forms.host_rows)
        resume = Row("Resume", self._unfinished, partial(self._choose, Resume()), "r")
        known = self._known_rows()
        listed_above = {row.id for row in known}
        tables = [
            Row(f"Join {table.name}", table.about, partial(self._join_listed, table), id=table.id)
            for table in search.tables
            if table.id not in listed_above
        ]
        nothing = "No others." if search.tables else _NO_TABLES
        return [
            *([resume] if self._unfinished else []),
            *known,
            Row("Play against bots", forms.opponents, play, "p"),
            Row("Host a table", "for friends on this network", host, "h"),
            Row(""),
            Row(search.title),
            *(tables or [Row("", nothing)]),
            *([Row("", search.problem)] if search.problem else []),
            Row("Join by address", "for a table that is not listed", self._ask_address, "a"),
            Row(""),
            Row("House rules", forms.rules.name, self._show_rules, "e"),
            Row("Scores", "who is the shithead, and who beats whom", self._show_scores, "s"),
            Row("Past games", "to replay and review", self._show_past_games, "g"),
            Row("Your name", forms.name, self._ask_name, "n"),
            Row("Options", "speed, motion and tips", self._show_options, "o"),
        ]

    def _known_rows(self) -> list[Row]:
        """The latest few, with the way to the rest."""
        if not self._known:
            return []
        rows = known_rows(self._known[:_MOST_KNOWN_SHOWN], self._search.tables, self._open_again)
        if len(self._known) > _MOST_KNOWN_SHOWN:
            show_all = partial(self._open_form, self._all_known_rows)
            rows.append(Row("m More tables…", f"{len(self._known)} in all", show_all, "m"))
        return [Row("Your tables"), *rows, Row("")]

    def _all_known_rows(self) -> list[Row]:
        return [Row("Your tables"), *known_rows(self._known, self._search.tables, self._open_again)]

    def _open_again(self, table: KnownTable) -> None:
        found = next((each for each in self._search.tables if each.id == table.id), None)
        if found:
            self._join_listed(found)
        else:
            self._choose(OpenAgain(self._forms.name, table))

    def _open_form(self, form: Callable[[], list[Row]] | None) -> None:
        self._form = form
        self._news.lines = []
        self._menu.reload()

    def _choose(self, choice: Choice) -> None:
        self.choice = self.choice or choice
        self.close()

    def _join_listed(self, table: OpenTable, watch: bool = False) -> None:
        code = next((known.code for known in self._known if known.id == table.id), None)
        if table.private and code:
            self._choose(Join(self._forms.name, table.address, code, watch))
        else:
            self._join(table.address, "Code" if table.private else None, watch)

    def _join(self, table: str, ask_for_code: str | None, watch: bool = False) -> None:
        def go(code: str) -> None:
            self._choose(Join(self._forms.name, table, code or None, watch))

        if ask_for_code:
            self.show(InputDialog(ask_for_code, limits.CODE_CHARACTERS, go, may_be_empty=True))
        else:
            go("")

    def _ask_address(self) -> None:
        then = partial(self._join, ask_for_code="Code, if it is private")
        self.show(InputDialog("Address", _LONGEST_ADDRESS, then))

    def _ask_name(self) -> None:
        def rename(name: str) -> None:
            self._forms.name = tidy(name, limits.NAME_CHARACTERS) or self._forms.name
            app = table_app(self)
            with app.warning_on_failure():
                remember_name(self._forms.name, app.warn)
            self._menu.reload()

        self.show(InputDialog("Your name", limits.NAME_CHARACTERS, rename, self._forms.name))

    def _show_rules(self) -> None:
        from shithead_lan.ui.tui.screens.editor.screen import RulesEditor

        rules = self._forms.rules
        edit = partial(self.app.push_screen, RulesEditor(rules), self._use_rules)
        rows = [
            editor_row(edit),
            Row(""),
            *rule_set_rows(table_app(self).rule_sets(), self._use_rules),
        ]
        self.show(ChoiceDialog(f"House rules: {rules.name}", rows))

    def _use_rules(self, rules: Rules | None) -> None:
        """With None the choice stays, but the editor may have saved other rules."""
        self._forms.use_rules(rules or self._forms.rules)
        self._forms.remember_rules()
        self._menu.reload()

    def _show_scores(self) -> None:
        from shithead_lan.store.scores import read_scores
        from shithead_lan.ui.common.wording.score_text import score_lines

        self.show(TextDialog("Scores", [*score_lines(read_scores(table_app(self).warn))]))

    def _show_past_games(self) -> None:
        from shithead_lan.ui.tui.screens.start.past_games import PastGamesScreen

        self.show(PastGamesScreen())

    def _show_options(self) -> None:
        self.show(ChoiceDialog("Options", partial(display_rows, table_app(self))))
