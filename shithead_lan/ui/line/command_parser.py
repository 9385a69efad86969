"""Reading a typed line: an action if it starts with one, or else a move."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.rules.parser import BadRules, with_settings
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import PlainCommand
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import quoted
from shithead_lan.ui.common.actions import ACTIONS, GROUPS, Action
from shithead_lan.ui.common.move_parser import is_jump, read_move, read_seat
from shithead_lan.ui.common.prompts import alerts_and_waits
from shithead_lan.ui.common.situation import between_games, in_game
from shithead_lan.ui.common.wording.status_text import names_in_lobby


class LookAt(NamedTuple):
    seat: int


# What a front end does by itself, without troubling the table. Text is the name of an action.
Ask: TypeAlias = str | LookAt

_BY_WORD = {word: action for action in ACTIONS.values() for word in action.words}
_AFTER_A_GAME = {"y": "ready", "yes": "ready", "r": "ready", "n": "quit", "no": "quit", "q": "quit"}
_THROWS = {"r": "rock", "p": "paper", "s": "scissors"}
_TABLE_SETTING = re.compile(r"(?:set )?(turn[ _-]?limit|grace|match|hints)\b ?=? ?(.*)")
_KEEP_RULES = re.compile(r"(?i)(?:keep|save) rules\b ?(.*)")
_AMOUNT = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?) ?(?:s|secs?|seconds?|(m|mins?|minutes?))?")
_NEXT_SETTING = re.compile(r"\s+(?=[^\s=]+\s*=)")
_OFF = ("off", "no", "none", "false")


def named_action(snapshot: Snapshot, line: str) -> Action | None:
    """The action that the whole line stands for just now, if it needs no argument."""
    whole = _whole(line)
    if snapshot.stage == "over":
        whole = _AFTER_A_GAME.get(whole, whole)
    if snapshot.must_throw:
        whole = _THROWS.get(whole, whole)
    # A guest who has been shown new rules accepts them by being ready.
    if snapshot.must_accept and whole == "accept":
        whole = "ready"
    return _BY_WORD.get(whole)


def needs_no_decision(line: str, snapshot: Snapshot) -> bool:
    """Whether a piped line can be used now, although there is nothing to decide."""
    word, _ = _split(line)
    action = named_action(snapshot, line)
    piped = action.piped if action else "in turn"
    if piped == "at once" or word == "stay":
        return True
    if snapshot.stage == "searching":
        return False
    if piped == "at a table" or word in ("say", "rules") or is_on_offer(line, snapshot):
        return True
    if (snapshot.rules.jump_in or snapshot.jumps) and is_jump(line):
        return True
    if between_games(snapshot):
        is_held_up = action is ACTIONS["start"] and snapshot.waiting is not None
        return piped == "between games" or is_held_up or is_command(line)
    # No turn is coming for a spectator, or for a seat that is out or is played by a bot.
    has_no_turn = snapshot.stage == "playing" and (snapshot.autopilot or not in_game(snapshot))
    return has_no_turn and piped == "in turn" and is_question(line, snapshot)


def is_on_offer(line: str, snapshot: Snapshot) -> bool:
    action = named_action(snapshot, line)
    if action is None:
        return False
    return any(o.action is action for alert in alerts_and_waits(snapshot) for o in alert.offers)


def is_question(line: str, snapshot: Snapshot) -> bool:
    word, _ = _split(line)
    return word in ("look", "help") or named_action(snapshot, line) in GROUPS["Questions"]


def is_command(line: str) -> bool:
    """Whether the line starts as a command that arranges the table does, well typed or not."""
    word, _ = _split(line)
    forms = (form.fullmatch(_whole(line)) for form in (_TABLE_SETTING, _KEEP_RULES))
    return word in ("add", "remove", "set", "propose") or any(forms)


def read_line(snapshot: Snapshot, line: str) -> PlainCommand | Ask:
    """Raises IllegalMove with the reason if the line means nothing that can be done now."""
    action = named_action(snapshot, line)
    if action:
        return action.name if action.command is None else action.command
    meant = _read_with_argument(snapshot, line)
    if meant is not None:
        return meant
    if between_games(snapshot):
        raise IllegalMove(f'{quoted(line)} is not a command; type "help" for the list')
    return commands.SubmitMove(read_move(snapshot, line), snapshot.decision_id)


def _read_with_argument(snapshot: Snapshot, line: str) -> PlainCommand | Ask | None:
    word, rest = _split(line)
    setting = _TABLE_SETTING.fullmatch(_whole(line))
    if setting:
        return _read_table_setting(setting[1], setting[2])
    keep = _KEEP_RULES.fullmatch(f"{word} {rest}")
    if keep:
        return commands.KeepRules(keep[1].removeprefix("as ").strip() or None)
    match word:
        case "help":
            return "help"
        case "say" if rest:
            return commands.Say(rest)
        case "say":
            raise IllegalMove('type your message after "say"')
        case "add":
            return commands.AddBot("greedy" if rest.lower() in ("", "bot", "a bot") else rest)
        case "rules" | "propose" if rest and (word == "rules" or "=" not in rest):
            return commands.SetRules(rest)
        case "set" | "propose":
            return _read_rule_changes(snapshot, rest)
        case "remove":
            return commands.Remove(read_seat(names_in_lobby(snapshot), rest))
        case "look" if snapshot.view:
            names = [seat.name for seat in snapshot.seats]
            return LookAt(read_seat(names, rest.removeprefix("at ")))
    return None


def _read_rule_changes(snapshot: Snapshot, text: str) -> PlainCommand:
    if "=" not in text:
        raise IllegalMove("say what to change, as in: set 7=reverse, or set jump_in=yes")
    return changed_rules(snapshot, _NEXT_SETTING.split(text) if text.count("=") > 1 else [text])


def changed_rules(snapshot: Snapshot, settings: Sequence[str]) -> PlainCommand:
    """A guest's changes add to those that they have already proposed."""
    proposal = snapshot.proposal
    base = proposal.rules if proposal and proposal.mine else snapshot.next_rules
    try:
        return commands.SetRules(with_settings(base, settings))
    except BadRules as error:
        raise IllegalMove(str(error)) from None


def _read_table_setting(key: str, value: str) -> PlainCommand:
    if key == "hints":
        if value not in (*_OFF, "on", "yes", "true"):
            raise IllegalMove('type "hints on" or "hints off"')
        return commands.AllowHints(value not in _OFF)
    if key == "match":
        games = re.fullmatch(r"(?:of )?([0-9]{1,6})(?: games?)?", value)
        if not (games or value in _OFF):
            raise IllegalMove('type a number of games, as in "match 3", or "match off"')
        return commands.SetMatch(int(games[1]) if games else None)
    if key != "grace" and value in _OFF:
        return commands.SetTurnLimit(None)
    amount = _AMOUNT.fullmatch(value)
    if not amount:
        raise IllegalMove(f'type a number of seconds, as in "{key} 60"')
    seconds = float(amount[1]) * (60 if amount[2] else 1)
    return commands.SetGrace(seconds) if key == "grace" else commands.SetTurnLimit(seconds)


def _split(line: str) -> tuple[str, str]:
    word, _, rest = line.strip().removeprefix("/").partition(" ")
    return word.lower(), rest.strip()


def _whole(line: str) -> str:
    return " ".join(line.strip().removeprefix("/").lower().split())
