"""The settings that are this person's own: the speed of moves, motion and tips."""

from collections.abc import Callable

from shithead_lan.ui.tui.app import TableApp
from shithead_lan.ui.tui.base.menu import Row, stepped

# The seconds for which each move of another seat is shown.
_SPEEDS = {1.4: "slow", 1.0: "unhurried", 0.7: "normal", 0.35: "fast", 0.1: "very fast"}


def on_or_off(on: bool) -> str:
    return "on" if on else "off"


def display_rows(app: TableApp, changed: Callable[[], object] = lambda: None) -> list[Row]:
    """Each change is saved at once."""
    preferences = app.preferences

    def save() -> None:
        app.save_preferences()
        changed()

    def turn_speed(step: int) -> None:
        preferences.pace = stepped([*_SPEEDS], preferences.pace, step)
        save()

    def turn_motion(_step: int) -> None:
        preferences.motion = not preferences.motion
        save()

    def turn_tips(_step: int) -> None:
        from shithead_lan.ui.common.tips import Tips  # The start screen does not wait for it.

        Tips(preferences, save).turn(not preferences.tips)

    speed = _SPEEDS.get(preferences.pace, f"{preferences.pace:g} s a move")
    return [
        Row("Speed", speed, turn=turn_speed),
        Row("Motion", on_or_off(preferences.motion), turn=turn_motion),
        Row("Tips", on_or_off(preferences.tips), turn=turn_tips),
    ]
