"""The page of settings, each in plain words, and what all the editor's pages share."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from shithead_lan.game.cards import RANKS
from shithead_lan.game.rules.compare import shown_value
from shithead_lan.game.rules.parser import DESCRIPTION_CHARACTERS
from shithead_lan.game.rules.settings import LIST_LABELS, SETTINGS, YES_NO, Value, missing_for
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


class Page(Menu):
    """A page of the editor. Subclasses give its `rows`, whose ids say what they stand for."""

    # The footer has no room for the keys that every list has.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "select", "change"),
        Binding("down", "cursor_down", show=False),
        Binding("right", "turn(1)", show=False),
    ]

    def __init__(self, draft: Draft) -> None:
        super().__init__(self.rows)
        self.draft = draft

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def note(self) -> str:
        """What the pointed setting does, and its key in a rules file."""
        key = self.pointed.id if self.pointed else ""
        sentences = [f"In a rules file: {key}."]
        if key in SETTINGS:
            setting = SETTINGS[key]
            missing = missing_for(self.draft.rules, key)
            if setting.choices is YES_NO and setting.says:
                when = "no" if key == "magic_finish" else "yes"
                sentences.insert(0, f"If {when}: {setting.says}")
            if missing:
                sentences.append(f"It depends on {missing}.")
        return " ".join(sentences)

    def action_cursor_up(self) -> None:
        self.draft.tell("")
        super().action_cursor_up()

    def action_cursor_down(self) -> None:
        self.draft.tell("")
        super().action_cursor_down()


class SettingsPage(Page):
    def rows(self) -> list[Row]:
        rows = []
        for key, setting in SETTINGS.items():
            row = setting_row(self.draft, key)
            if _has_many_numbers(key):
                row = row._replace(action=partial(self._ask, key, setting.label))
            rows.append(row)
            if key == "opener":
                turn = partial(_turn, self.draft, "opening", RANKS)
                rows.append(
                    Row(LIST_LABELS["opening"], self._text("opening"), id="opening", turn=turn)
                )
                rows.append(self._typed("opening_suits"))
        return [*rows, self._typed("not_on_lower"), self._typed("description")]

    def _typed(self, key: str) -> Row:
        label = LIST_LABELS.get(key, _PROMPTS[key])
        ask = partial(self._ask, key, _PROMPTS[key])
        return Row(label, f"  {self._text(key) or 'none'}", ask, id=key)

    def _text(self, key: str) -> str:
        rules = self.draft.rules
        return rules.description if key == "description" else shown_value(rules, key)

    def _ask(self, key: str, prompt: str) -> None:
        def done(text: str) -> None:
            self.draft.change({key: text})

        self.app.push_screen(
            InputDialog(prompt, DESCRIPTION_CHARACTERS, done, self._text(key), may_be_empty=True)
        )


def setting_row(draft: Draft, key: str) -> Row:
    setting = SETTINGS[key]
    numbers = [n for n in setting.numbers if n in _ROUND_NUMBERS or not _has_many_numbers(key)]
    turn = partial(_turn, draft, key, [*setting.choices, *numbers])
    return Row(setting.label, shown_value(draft.rules, key), id=key, turn=turn)


def _has_many_numbers(key: str) -> bool:
    return len(SETTINGS[key].numbers) > len(_ROUND_NUMBERS)


def _turn(draft: Draft, key: str, values: Sequence[Value], step: int) -> None:
    now = getattr(draft.rules, key)
    if now not in values:  # It is a number that was typed.
        words = [value for value in values if isinstance(value, str)]
        values = [*words, *sorted([now, *(value for value in values if value not in words)])]
    draft.change_setting(key, values[(values.index(now) + step) % len(values)])
