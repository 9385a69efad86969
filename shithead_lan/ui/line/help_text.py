"""What can be typed, from the table of actions. The first help is short enough to be heard."""

from shithead_lan.game.rules.model import Rules
from shithead_lan.ui.common.actions import GROUPS

_FIRST = ("In a game", "Between games", "At any time")


def first_help(rules: Rules, between_games: bool) -> list[str]:
    now = "Between games" if between_games else "In a game"
    return [*_rows(now, rules), *_rows("At any time", rules), _in_one_line("Questions")]


def more_help(rules: Rules) -> list[str]:
    headings = [heading for heading in GROUPS if heading not in (*_FIRST, "Reactions")]
    rows = [row for heading in headings for row in _rows(heading, rules)]
    return [*rows, _in_one_line("Reactions")]


def whole_help(rules: Rules) -> list[str]:
    return [*(row for heading in _FIRST for row in _rows(heading, rules)), *more_help(rules)]


def _rows(heading: str, rules: Rules) -> list[str]:
    """Only what these rules have."""
    actions = [action for action in GROUPS[heading] if action.typed and action.exists(rules)]
    return [heading, *(f"  {action.typed:21}  {action.help}" for action in actions)]


def _in_one_line(heading: str) -> str:
    return f"{heading}: {', '.join(action.typed for action in GROUPS[heading])}"
