"""The questions that a session's screen asks: how to leave, how to react, and the settings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import counted
from shithead_lan.ui.common.situation import in_game
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog
from shithead_lan.ui.tui.base.menu import Row, stepped
from shithead_lan.ui.tui.canvas import Action
from shithead_lan.ui.tui.screens.keys import REACTIONS, first_key
from shithead_lan.ui.tui.screens.settings import on_or_off

Send = Callable[[Command], None]


def reactions_dialog(send: Send) -> ChoiceDialog:
    rows = [
        Row(action.help, "", partial(send, action.command), f"{first_key(action)} {action.keys}")
        for action in REACTIONS
        if action.command
    ]
    return ChoiceDialog("React", rows, ["These keys also work without this list."])


def give_up_dialog(send: Send) -> ChoiceDialog:
    rows = [
        Row("No, play on", "", lambda: None, "n"),
        Row("Yes, give up", "", partial(send, commands.GiveUp()), "y"),
    ]
    return ChoiceDialog("Give up this game?", rows, ["You lose it, and stay for the next one."])


def leave_dialog(snapshot: Snapshot, send: Send, step_away: Action) -> ChoiceDialog:
    """`step_away` ends the session with no goodbye."""
    leave = partial(send, commands.LeaveTable())
    stay = Row("Stay", "", lambda: None, "s n")
    if not in_game(snapshot):
        return ChoiceDialog("Leave the table?", [stay, Row("Leave", "", leave, "l y")], at=1)
    rows = [stay]
    if snapshot.can_give_up:
        give_up = partial(send, commands.GiveUp())
        rows.append(Row("Give up this game, and stay at the table", "", give_up, "g"))
    if not snapshot.autopilot:
        finish = partial(send, commands.LetBotFinish())
        rows.append(Row("Let a bot finish for me, then leave", "", finish, "b"))
    if snapshot.join_command:
        title = "Leave the table?"
        held = _duration(snapshot.grace_seconds)
        rows.append(Row("Leave for good, and rank last", "", leave, "l y"))
        rows.append(Row(f"Step away, to Resume within {held}", "", step_away, "k"))
    else:
        title = "Leave the game?"
        rows.append(Row("Give up, and leave for good", "", leave, "l y"))
        rows.append(Row("Keep the game, to Resume from the start screen", "", step_away, "k"))
    return ChoiceDialog(title, rows)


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
        return [*display_rows(), jumps] if has_jumps else display_rows()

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
    limit = snapshot.turn_seconds
    grace = snapshot.grace_seconds
    games = _Setting("Match", length, [None, 2, 3, 5, 7, 10], _match_words, commands.SetMatch)
    hints = _Setting("Hints", snapshot.hints, [True, False], on_or_off, commands.AllowHints)
    turn = _Setting("Turn limit", limit, [None, 10, 20, 30, 60], _duration, commands.SetTurnLimit)
    hold = _Setting("Hold a seat for", grace, [30, 60, 90, 180, 300], _duration, commands.SetGrace)
    return [games, hints, turn, hold] if snapshot.join_command else [games, hints, turn]


def _match_words(games: int | None) -> str:
    return counted(games, "game") if games else "none"


def _duration(seconds: float | None) -> str:
    return f"{seconds:g} seconds" if seconds else "none"
