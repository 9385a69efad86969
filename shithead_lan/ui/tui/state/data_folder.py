"""What the rules editor needs from the data folder."""

from shithead_lan.game.rules.model import Rules
from shithead_lan.store import saved_rules
from shithead_lan.store.rules_files import lookup_name, presets


class DataFolder:
    def __init__(self) -> None:
        self.problems: list[str] = []

    def rule_sets(self) -> dict[str, Rules]:
        return {**saved_rules.saved_rules(self.problems.append), **presets()}

    def lookup_name(self, name: str) -> str:
        return lookup_name(name)

    def has_saved_rules(self, name: str) -> bool:
        return lookup_name(name) in saved_rules.saved_names()

    def save_rules(self, name: str, rules: Rules, replace: bool) -> Rules:
        return saved_rules.save_rules(name, rules, replace=replace)
