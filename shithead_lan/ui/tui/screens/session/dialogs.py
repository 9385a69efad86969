"""The questions that a session's screen asks: how to leave, how to react, and the settings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import counted
from shithead_lan.ui.common.wording.status_text import REACTIONS, in_game
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog
from shithead_lan.ui.tui.base.menu import Row, stepped
from shithead_lan.ui.tui.canvas import Action

Send = Callable[[Command], None]

# By Textual's name for the key: what is on its cap, and what it says.
REACTION_KEYS = {
    "plus": ("+", REACTIONS["nice"]),
    "minus": ("-", REACTIONS["ouch"]),
    "right_parenthesis": (")", REACTIONS["haha"]),
    "exclamation_mark": ("!", REACTIONS["wow"]),
    "full_stop": (".", REACTIONS["hurry"]),
    "equals_sign": ("=", REACTIONS["gg"]),
}


def reactions_dialog(send: Send) -> ChoiceDialog:
    rows = [
        Row(text, "", partial(send, commands.Say(text)), f"{cap} {key}")
        for key, (cap, text) in REACTION_KEYS.items()
    ]
    return ChoiceDialog("React", rows, ["These keys also work without this list."])


def leave_dialog(snapshot: Snapshot, send: Send, step_away: Action) -> ChoiceDialog:
    """`step_away` ends the session with no goodbye."""
    leave, stay = partial(send, commands.LeaveTable()), Row("Stay", "", lambda: None, "s n")
    if not in_game(snapshot):
        return ChoiceDialog("Leave the table?", [stay, Row("Leave", "", leave, "l y")], at=1)
    if snapshot.join_command:
        title, give_up = "Leave the table?", "Leave now, and rank last"
        keep = f"Step away: my seat is held for {_duration(snapshot.grace_seconds)}"
    else:
        title, give_up, keep = "Leave the game?", "Give up and leave now", "Keep the game for later"
    finish = partial(send, commands.LetBotFinish())
    bot = [Row("Let a bot finish for me, then leave", "", finish, "b")] * (not snapshot.autopilot)
    rows = [stay, *bot, Row(give_up, "", leave, "l y"), Row(keep, "", step_away, "k")]
    return ChoiceDialog(title, rows, ["Resume, on the start screen, brings you back."])


def options_dialog(
    snapshot: Snapshot, send: Send, display_rows: Callable[[], list[Row]]
) -> ChoiceDialog:
    always = snapshot.always_jumps
    has_jumps = any(each.jump_in or each.throw_in for each in (snapshot.rules, snapshot.next_rules))

    def turn(step: int) -> None:
        nonlocal always
        always = not always
        send(commands.AlwaysJumpIn(always))

    def rows() -> list[Row]:
        jumps = Row("Jump in, throw in", "always" if always else "ask me", turn=turn)
        return [*display_rows(), *[jumps] * has_jumps]

    return ChoiceDialog("Options", rows)


class _Setting(NamedTuple):
    label: str
    now: Any
    values: Sequence[Any]
    words: Callable[[Any], str]
    command: Callable[[Any], Command]


def table_dialog(snapshot: Snapshot, send: Send) -> ChoiceDialog:
    """Nothing is sent before Enter, since every change asks the others to accept it."""
    settings = _table_settings(snapshot)
    chosen = {setting.label: setting.now for setting in settings}

    def turn(setting: _Setting, step: int) -> None:
        chosen[setting.label] = stepped(setting.values, chosen[setting.label], step)

    def apply() -> None:
        for setting in settings:
            if chosen[setting.label] != setting.now:
                send(setting.command(chosen[setting.label]))

    def rows() -> list[Row]:
        dials = [
            Row(each.label, each.words(chosen[each.label]), apply, turn=partial(turn, each))
            for each in settings
        ]
        return [*dials, Row(""), Row("Use these settings", "", apply)]

    return ChoiceDialog("Table settings", rows, ["They hold from the next game, for everybody."])


def _table_settings(snapshot: Snapshot) -> list[_Setting]:
    match = snapshot.standings.match
    length = match.length if match and not match.champions else None
    limit, grace = snapshot.turn_seconds, snapshot.grace_seconds
    games = _Setting("Match", length, [None, 2, 3, 5, 7, 10], _match_words, commands.SetMatch)
    hints = _Setting("Hints", snapshot.hints, [True, False], _on_or_off, commands.AllowHints)
    turn = _Setting("Turn limit", limit, [None, 10, 20, 30, 60], _duration, commands.SetTurnLimit)
    hold = _Setting("Hold a seat for", grace, [30, 60, 90, 180, 300], _duration, commands.SetGrace)
    return [games, hints, turn, hold] if snapshot.join_command else [games, hints, turn]


def _match_words(games: int | None) -> str:
    return counted(games, "game") if games else "none"


def _on_or_off(on: bool) -> str:
    return "on" if on else "off"


def _duration(seconds: float | None) -> str:
    return f"{seconds:g} seconds" if seconds else "none"
