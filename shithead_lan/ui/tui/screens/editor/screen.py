"""The editor's screen: its pages, and opening, saving and using the rules."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static, TabbedContent, TabPane, Tabs

from shithead_lan.errors import Failure
from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.model import CHANGED, Rules
from shithead_lan.game.rules.parser import NAME_CHARACTERS
from shithead_lan.game.rules.warnings import find_warnings
from shithead_lan.store.rules_files import PRESETS, lookup_name
from shithead_lan.store.saved_rules import save_rules, saved_names
from shithead_lan.text import counted
from shithead_lan.ui.tui.base.canvas_view import table_app
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog, InputDialog
from shithead_lan.ui.tui.base.menu import Row
from shithead_lan.ui.tui.base.screen import BaseScreen
from shithead_lan.ui.tui.screens.editor.cards import CardsPage
from shithead_lan.ui.tui.screens.editor.draft import Draft
from shithead_lan.ui.tui.screens.editor.draft_dialog import UNDO_AND_HELP, Note, help_on
from shithead_lan.ui.tui.screens.editor.grids import AdvancedPage
from shithead_lan.ui.tui.screens.editor.settings_menu import Page, SettingsPage


class RulesEditor(BaseScreen[Rules | None]):
    """Closes with the rules to use, or with None. A guest is `proposing` them."""

    DEFAULT_CSS = """
    RulesEditor TabbedContent, RulesEditor ContentSwitcher, RulesEditor TabPane { height: 1fr; }
    RulesEditor Page { height: 1fr; max-height: 100%; }
    RulesEditor ContentTabs { height: 1; padding-left: 2; }
    RulesEditor Underline { display: none; }
    RulesEditor ContentTabs Tab { color: $quiet-fg; text-style: none; }
    RulesEditor ContentTabs Tab.-active {
        color: $lit-fg;
        background: $lit-bg;
        text-style: $lit-style;
    }
    RulesEditor #warning { max-height: 2; padding: 0 1; color: $bad-fg; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "use(False)", "use", tooltip="Use these rules"),
        Binding("u", "use(True)", "propose", tooltip="Propose these rules to the host"),
        Binding("tab", "turn_page(1)", "page", priority=True, tooltip="Turn to the next page"),
        Binding("shift+tab", "turn_page(-1)", show=False, priority=True),
        Binding("s", "save", "save", tooltip="Save these rules under a name"),
        *UNDO_AND_HELP,
        Binding("o", "open", "open", tooltip="Start from a preset or saved rules"),
        Binding("escape", "leave", "back"),
    ]
    # Tells the app that Ctrl-Z is undo here, and does not suspend the program.
    undoes = True

    def __init__(self, rules: Rules, proposing: bool = False) -> None:
        super().__init__()
        self._proposing = proposing
        self._draft = Draft(rules)
        self._pages: dict[str, Page] = {
            "Cards": CardsPage(self._draft),
            "Settings": SettingsPage(self._draft),
            "Advanced": AdvancedPage(self._draft),
        }
        self._tabs = TabbedContent(initial="Cards")
        self._warning = Static(id="warning")
        self._note = Note()
        self._shown: Rules | None = None

    @property
    def rules(self) -> Rules:
        """The rules as they stand, for a caller that has to close the editor and reopen it."""
        return self._draft.rules

    def heading(self) -> tuple[str, str]:
        count = len(changes(self._draft.first, self.rules))
        return f"House rules: {self.rules.name}", counted(count, "change") if count else ""

    def compose_body(self) -> ComposeResult:
        with self._tabs:
            for title, page in self._pages.items():
                yield TabPane(title, page, id=title)
        yield self._warning
        yield self._note

    def on_mount(self) -> None:
        self.query_one(Tabs).can_focus = False
        self.set_focus(self._page)

    def on_tabbed_content_tab_activated(self) -> None:
        self.set_focus(self._page)
        self.redraw()

    def on_option_list_option_highlighted(self) -> None:
        self._note.show(self._draft, self._page.note())

    def redraw(self) -> None:
        if self._shown != self.rules:
            self._shown = self.rules
            for page in self._pages.values():
                page.reload()
            problems = [warning.problem for warning in find_warnings(self.rules)]
            self._warning.display = bool(problems)
            self._warning.update(Content(f"! {' '.join(problems)}"))
        self._note.show(self._draft, self._page.note())
        super().redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "use" or parameters == (self._proposing,)

    def action_turn_page(self, step: int) -> None:
        titles = list(self._pages)
        self._draft.tell("")
        self._tabs.active = titles[(titles.index(self._title) + step) % len(titles)]
        self.set_focus(self._page)

    def action_undo(self) -> None:
        self._draft.undo()

    def action_help(self) -> None:
        self.show(help_on(self._draft))

    def action_use(self, proposing: bool) -> None:
        self.close(self.rules)

    def action_leave(self) -> None:
        if self.rules == self._draft.first:
            self.close()
            return
        use = "Propose them" if self._proposing else "Use them"
        rows = [
            Row(use, action=partial(self.close, self.rules), keys="u"),
            Row("Go on editing", action=self.redraw, keys="e"),
            Row("Leave without them", action=self.close, keys="l"),
        ]
        self.show(ChoiceDialog("You have changed the rules", rows))

    def action_open(self) -> None:
        rows = [
            Row(
                rules.name,
                rules.description,
                partial(self._draft.start_from, rules, f"Opened {rules.name}."),
                id=name,
            )
            for name, rules in table_app(self).rule_sets().items()
        ]
        self.show(ChoiceDialog("Start from which rules?", rows))

    def action_save(self) -> None:
        name = self.rules.name.removesuffix(CHANGED)
        offered = "" if lookup_name(name) in PRESETS else name
        self.show(InputDialog("Save as", NAME_CHARACTERS, self._save_as, offered))

    @property
    def _title(self) -> str:
        return self._tabs.active or "Cards"

    @property
    def _page(self) -> Page:
        return self._pages[self._title]

    def _save_as(self, name: str) -> None:
        if lookup_name(name) not in saved_names():
            self._save(name, replace=False)
            return
        rows = [
            Row("Keep both", action=partial(self._save, name, replace=False), keys="k"),
            Row("Replace them", action=partial(self._save, name, replace=True), keys="r"),
        ]
        self.show(ChoiceDialog(f"There are rules called {name}", rows))

    def _save(self, name: str, replace: bool) -> None:
        try:
            saved = save_rules(name, self.rules, replace=replace)
        except Failure as failure:
            self._draft.tell(str(failure), refused=True)
        else:
            found_by = f"--rules {lookup_name(saved.name)}"
            self._draft.start_from(saved, f"Saved as {saved.name}, which {found_by} finds.")
