"""The start screen's two short forms: a game against bots, and a table to host."""

from collections.abc import Callable

from shithead_lan.game.cards import MOST_SEATS
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.builtin.levels import LADDER
from shithead_lan.store.profile import last_name
from shithead_lan.store.saved_rules import last_rules, remember_rules
from shithead_lan.text import counted
from shithead_lan.ui.common.next_level import suggested_level, suggestion
from shithead_lan.ui.tui.app import TableApp
from shithead_lan.ui.tui.base.menu import Row, stepped
from shithead_lan.ui.tui.state.choice import Choice, Host, PlayBots

_COUNTS = range(1, MOST_SEATS)
_ACCESS = {
    False: ("open", "Anybody on this network can join."),
    True: ("private", "Joining takes a code, which you tell them."),
}


class Forms:
    """Holds what the forms say. They start as they were last time, and Enter sends either."""

    def __init__(self, app: TableApp, choose: Callable[[Choice], None]) -> None:
        self.name = last_name(app.warn)
        self.rules = last_rules(app.warn)
        self._app = app
        self._choose = choose
        self._private = False
        self._unsaved = self.rules
        last = app.preferences
        self._opponents = last.opponents if last.opponents in _COUNTS else 2
        self._level = last.level if last.level in LADDER else "greedy"

    @property
    def opponents(self) -> str:
        bots = counted(self._opponents, f"{self._level} bot")
        better = suggested_level(self._app.preferences, self._level)
        return f"{bots} · time to try {better}" if better else f"{bots}, on this computer"

    def use_rules(self, rules: Rules) -> None:
        self.rules = rules
        self._unsaved = rules

    def remember_rules(self) -> None:
        with self._app.warning_on_failure():
            remember_rules(self.rules)

    def play_rows(self) -> list[Row]:
        place = f"Level {[*LADDER].index(self._level) + 1} of {len(LADDER)}"
        about = suggestion(self._app.preferences, self._level) or f"{place}: {LADDER[self._level]}."
        return self._form(
            "Play against bots",
            Row("Sit down", "", self._play),
            Row("Bots", str(self._opponents), self._play, turn=self._turn_opponents),
            Row(""),
            Row("Strength", self._level, self._play, turn=self._turn_level),
            Row("", about),
        )

    def host_rows(self) -> list[Row]:
        access, note = _ACCESS[self._private]
        return self._form(
            "Host a table",
            Row("Open the table", "", self._host),
            Row("Table", access, self._host, turn=self._turn_access),
            Row("", note),
        )

    def _form(self, title: str, last: Row, *settings: Row) -> list[Row]:
        rules = Row("Rules", self.rules.name, last.action, turn=self._turn_rules)
        gap = Row("")
        return [Row(title), gap, *settings, gap, rules, Row("", self.rules.description), gap, last]

    def _turn_opponents(self, step: int) -> None:
        self._opponents = stepped(_COUNTS, self._opponents, step)

    def _turn_level(self, step: int) -> None:
        self._level = stepped([*LADDER], self._level, step)

    def _turn_access(self, _step: int) -> None:
        self._private = not self._private

    def _turn_rules(self, step: int) -> None:
        """Rules that were changed at a table and never saved can be turned back to as well."""
        choices = [*self._app.rule_sets().values()]
        if self._unsaved not in choices:
            choices.insert(0, self._unsaved)
        self.rules = stepped(choices, self.rules, step)

    def _play(self) -> None:
        self._app.preferences.opponents = self._opponents
        self._app.preferences.level = self._level
        self._app.save_preferences()
        self.remember_rules()
        self._choose(PlayBots(self.name, (self._level,) * self._opponents, self.rules))

    def _host(self) -> None:
        self.remember_rules()
        self._choose(Host(self.name, self._private, self.rules))
