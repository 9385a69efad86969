"""The list of presets and saved rules, with the way to the editor."""

from collections.abc import Callable
from functools import partial

from shithead_lan.game.rules.model import Rules
from shithead_lan.ui.tui.base.menu import Row, numbered
from shithead_lan.ui.tui.canvas import Action


def editor_row(edit: Action) -> Row:
    return Row("Change these rules…", "card by card, in the editor", edit, "e")


def rule_set_rows(rule_sets: dict[str, Rules], use: Callable[[Rules], object]) -> list[Row]:
    return numbered(
        Row(rules.name, rules.description, partial(use, rules), id=name)
        for name, rules in rule_sets.items()
    )
