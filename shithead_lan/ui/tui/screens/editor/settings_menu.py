"""The page of settings, each in plain words."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from shithead_lan.game.cards import RANKS
from shithead_lan.game.rules.compare import shown_value
from shithead_lan.game.rules.parser import DESCRIPTION_CHARACTERS
from shithead_lan.game.rules.settings import LIST_LABELS, SETTINGS, Value, has_effect
from shithead_lan.ui.tui.base.dialogs import InputDialog
from shithead_lan.ui.tui.base.menu import Menu, Row
from shithead_lan.ui.tui.screens.editor.draft import Draft

# Of a long range of numbers, the arrows stop at these. Enter asks for any other.
_ROUND_NUMBERS = (0, 5, 10, 15, 20, 30, 50, 100, 150, 300, 1000)
_PROMPTS = {
    "description": "Description",
    "opening_suits": "Suits in order, with commas",
    "not_on_lower": "Ranks, with commas",
}


class SettingsMenu(Menu):
    # The footer has no room for the keys that every list has.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", show=False),
        Binding("down", "cursor_down", show=False),
    ]

    def __init__(self, draft: Draft) -> None:
        super().__init__(self._settings)
        self._draft = draft

    def note(self) -> str:
        """The key that a rules file has for the pointed row, and what it is waiting for."""
        key = self.pointed.id if self.pointed else ""
        if key in SETTINGS and not has_effect(self._draft.rules, key):
            return f"In a rules file: {key}. It changes nothing without {SETTINGS[key].needs}."
        return f"In a rules file: {key}."

    def action_cursor_up(self) -> None:
        self._draft.news = None
        super().action_cursor_up()

    def action_cursor_down(self) -> None:
        self._draft.news = None
        super().action_cursor_down()

    def _settings(self) -> list[Row]:
        rules, rows = self._draft.rules, list[Row]()
        for key, setting in SETTINGS.items():
            is_long = len(setting.numbers) > len(_ROUND_NUMBERS)
            numbers = [n for n in setting.numbers if not is_long or n in _ROUND_NUMBERS]
            ask = partial(self._ask, key, setting.label) if is_long else None
            turn = partial(self._turn, key, [*setting.choices, *numbers])
            rows.append(Row(setting.label, shown_value(rules, key), ask, id=key, turn=turn))
            if key == "opener":
                turn = partial(self._turn, "opening", RANKS)
                rows.append(Row(LIST_LABELS["opening"], rules.opening, id="opening", turn=turn))
                rows.append(self._typed("opening_suits"))
        return [*rows, self._typed("not_on_lower"), self._typed("description")]

    def _typed(self, key: str) -> Row:
        label, ask = LIST_LABELS.get(key, _PROMPTS[key]), partial(self._ask, key, _PROMPTS[key])
        return Row(label, f"  {self._text(key) or 'none'}", ask, id=key)

    def _text(self, key: str) -> str:
        rules = self._draft.rules
        return rules.description if key == "description" else shown_value(rules, key)

    def _turn(self, key: str, values: Sequence[Value], step: int) -> None:
        now = getattr(self._draft.rules, key)
        if now not in values:  # A number that was typed.
            words = [value for value in values if isinstance(value, str)]
            values = [*words, *sorted([now, *(v for v in values if v not in words)])]
        self._draft.change({key: values[(values.index(now) + step) % len(values)]})

    def _ask(self, key: str, prompt: str) -> None:
        def done(text: str) -> None:
            self._draft.change({key: text})

        self.app.push_screen(
            InputDialog(prompt, DESCRIPTION_CHARACTERS, done, self._text(key), may_be_empty=True)
        )
