"""The full screen's bindings and its help on keys, made from the table of actions."""

from textual.binding import Binding

from shithead_lan.game.rules.model import Rules
from shithead_lan.ui.common.actions import ACTIONS, GROUPS, Action
from shithead_lan.ui.tui.app import key_cap

REACTIONS = GROUPS["Reactions"]


def bind(name: str, label: str = "", show: bool = True, calling: str = "") -> Binding:
    """The binding of an action's keys.

    Args:
        label: Its word in the footer, if not `name`.
        calling: The Textual action that it runs, if not `action_act(name)`.
    """
    action = ACTIONS[name]
    in_menu = "" if action in REACTIONS else action.help[0].upper() + action.help[1:]
    calling = calling or f"act({name!r})"
    return Binding(action.keys, calling, label or name, show=show, tooltip=in_menu)


def first_key(action: Action) -> str:
    """What is printed on the first of an action's keys."""
    return key_cap(action.keys.partition(",")[0])


def key_lines(rules: Rules, *groups: str) -> list[str]:
    """A line for each action in these groups that has a key, and that these rules have."""
    actions = (action for group in groups for action in GROUPS[group])
    usable = (action for action in actions if action.keys and action.exists(rules))
    return [f"{first_key(action):<8} {action.help}" for action in usable]
