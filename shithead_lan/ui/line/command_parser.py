"""Reading a typed line: a command if it starts with one, or else a move."""

import re
from typing import Literal, NamedTuple, TypeAlias

from shithead_lan.game.moves import IllegalMove
from shithead_lan.game.rules.parser import BadRules, with_settings
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import quoted
from shithead_lan.ui.common.move_parser import is_jump, read_move, read_seat
from shithead_lan.ui.common.prompts import alerts_and_waits
from shithead_lan.ui.common.wording.status_text import REACTIONS, names_in_lobby


class LookAt(NamedTuple):
    seat: int


# What a front end answers by itself, without troubling the table.
Ask: TypeAlias = (
    Literal["help", "more", "rules", "table", "hand", "pile", "status", "scores", "quit"] | LookAt
)

_SPELLINGS: dict[str, Command | Ask] = {
    "|table|look": "table",
    "hand|my hand|cards|my cards": "hand",
    "pile|top|stock": "pile",
    "status|who|turn": "status",
    "scores|score|standings": "scores",
    "help|?": "help",
    "help more|more": "more",
    "rules|powers": "rules",
    "quit|exit": "quit",
    "leave": commands.LeaveTable(),
    "bot": commands.LetBotFinish(),
    "hint": commands.AskForHint(),
    "start": commands.StartGame(),
    "again|rematch|ready": commands.Rematch(),
    "add": commands.AddBot("greedy"),
    "drop": commands.VoteToDrop(),
    "go on|resume|unpause|continue": commands.GoOn(),
    "pause": commands.Pause(),
    "wait|wait longer": commands.WaitLonger(),
    "sit out|watch": commands.SitOut(),
    "sit|sit down|sit in|take a seat|take seat": commands.TakeSeat(),
    "new host|replace host": commands.ReplaceHost(),
    "accept": commands.AnswerProposal(True),
    "decline": commands.AnswerProposal(False),
    "always jump|always jump in|always jump on": commands.AlwaysJumpIn(),
    "always jump off|always jump in off": commands.AlwaysJumpIn(False),
    **{word: commands.Say(text) for word, text in REACTIONS.items()},
}
_WORDS = {word: meant for words, meant in _SPELLINGS.items() for word in words.split("|")}
_AFTER_A_GAME: dict[str, Command | Ask] = {
    **dict.fromkeys(("y", "yes", "r"), commands.Rematch()),
    "n": "quit",
    "no": "quit",
    "q": "quit",
}
_TABLE_SETTING = re.compile(r"(?:set )?(turn[ _-]?limit|grace|match|hints)\b ?=? ?(.*)")
_KEEP_RULES = re.compile(r"(?i)(?:keep|save) rules\b ?(.*)")
_AMOUNT = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?) ?(?:s|secs?|seconds?|(m|mins?|minutes?))?")
_NEXT_SETTING = re.compile(r"\s+(?=[^\s=]+\s*=)")
_OFF = ("off", "no", "none", "false")
# Commands that mean something only in the moment, so that waiting for a turn would spoil them.
_URGENT = (commands.Pause, commands.WaitLonger, commands.AlwaysJumpIn, commands.Say)


def needs_no_decision(line: str, snapshot: Snapshot) -> bool:
    """Whether a piped line can be used now, although there is nothing to decide."""
    word, rest = _split(line)
    if word in ("help", "quit", "exit", "leave", "stay", "bot"):
        return True
    if snapshot.stage == "searching":
        return False
    whole = _whole(word, rest)
    meant = _WORDS.get(whole)
    if word in ("say", "rules") or meant == "status" or isinstance(meant, _URGENT):
        return True
    if snapshot.rules.jump_in and is_jump(line):
        return True
    if _accepts_changes(snapshot, meant) or meant in _on_offer(snapshot):
        return True
    if is_command(line) or isinstance(meant, commands.LobbyCommand):
        # "again" and "start" that are piped in ahead wait for their moment.
        in_turn = isinstance(meant, commands.Rematch | commands.StartGame)
        is_held_up = isinstance(meant, commands.StartGame) and snapshot.waiting is not None
        return snapshot.stage in ("lobby", "over") and (is_held_up or not in_turn)
    return meant == "scores" and snapshot.stage in ("lobby", "over")


def is_command(line: str) -> bool:
    """Whether the line starts as a command that arranges the table does, well typed or not."""
    word, rest = _split(line)
    forms = (form.fullmatch(_whole(word, rest)) for form in (_TABLE_SETTING, _KEEP_RULES))
    return word in ("add", "remove", "set", "propose") or any(forms)


def _on_offer(snapshot: Snapshot) -> list[Command]:
    return [offer.command for alert in alerts_and_waits(snapshot) for offer in alert.offers]


def _accepts_changes(snapshot: Snapshot, meant: Command | Ask | None) -> bool:
    """From a guest who has been shown new rules, "accept" is the word for being ready."""
    return snapshot.must_accept and meant == commands.AnswerProposal(True)


def read_line(snapshot: Snapshot, line: str) -> Command | Ask:
    """Raises IllegalMove with the reason if the line means nothing that can be done now."""
    word, rest = _split(line)
    whole = _whole(word, rest)
    if whole in _WORDS:
        return commands.Rematch() if _accepts_changes(snapshot, _WORDS[whole]) else _WORDS[whole]
    if setting := _TABLE_SETTING.fullmatch(whole):
        return _read_table_setting(setting[1], setting[2])
    if keep := _KEEP_RULES.fullmatch(f"{word} {rest}"):
        return commands.KeepRules(keep[1].removeprefix("as ").strip() or None)
    if (command := _read_with_argument(snapshot, word, rest)) is not None:
        return command
    if snapshot.stage == "over" and whole in _AFTER_A_GAME:
        return _AFTER_A_GAME[whole]
    if snapshot.stage in ("lobby", "over"):
        raise IllegalMove(f'{quoted(line)} is not a command; type "help" for the list')
    return commands.SubmitMove(read_move(snapshot, line), snapshot.decision_id)


def _read_with_argument(snapshot: Snapshot, word: str, rest: str) -> Command | Ask | None:
    match word:
        case "say" if rest:
            return commands.Say(rest)
        case "say":
            raise IllegalMove('type your message after "say"')
        case "add":
            return commands.AddBot(rest)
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


def _read_rule_changes(snapshot: Snapshot, text: str) -> Command:
    """A guest's changes add to those that they have already proposed."""
    if "=" not in text:
        raise IllegalMove("say what to change, as in: set 7=reverse, or set jump_in=yes")
    proposal = snapshot.proposal
    base = proposal.rules if proposal and proposal.mine else snapshot.next_rules
    try:
        settings = _NEXT_SETTING.split(text) if text.count("=") > 1 else [text]
        return commands.SetRules(with_settings(base, settings))
    except BadRules as error:
        raise IllegalMove(str(error)) from None


def _read_table_setting(key: str, value: str) -> Command:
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
    if not (amount := _AMOUNT.fullmatch(value)):
        raise IllegalMove(f'type a number of seconds, as in "{key} 60"')
    seconds = float(amount[1]) * (60 if amount[2] else 1)
    return commands.SetGrace(seconds) if key == "grace" else commands.SetTurnLimit(seconds)


def _split(line: str) -> tuple[str, str]:
    word, _, rest = line.strip().removeprefix("/").partition(" ")
    return word.lower(), rest.strip()


def _whole(word: str, rest: str) -> str:
    return " ".join([word, *rest.lower().split()])
