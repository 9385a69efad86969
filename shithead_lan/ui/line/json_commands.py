"""Every object that `--json` reads at a table, and what each means. protocol/json.md has them."""

import operator
from functools import reduce
from typing import Annotated, Any, get_args

import msgspec
from msgspec import UNSET, UnsetType

from shithead_lan.game.moves import IllegalMove, Move, respelled
from shithead_lan.game.rules.parser import BadRules, resolve
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import PlainCommand, RequestId
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.store.rules_files import presets
from shithead_lan.text import quoted, tidy
from shithead_lan.ui.common.actions import ACTIONS
from shithead_lan.ui.common.move_choice import check_choice
from shithead_lan.ui.common.wording.status_text import names_in_lobby
from shithead_lan.ui.line.command_parser import Ask, changed_rules

QUESTIONS = ("table", "hand", "pile", "status", "scores", "rules", "proof", "help")
_LONGEST_REASON = 200


class _Identified(msgspec.Struct, frozen=True, kw_only=True):
    id: RequestId | UnsetType = UNSET


class _Command(_Identified, frozen=True, tag_field="do"):
    pass


class Say(_Command, frozen=True, tag="say"):
    text: str


class AddBot(_Command, frozen=True, tag="add_bot"):
    bot: str = "greedy"


class Remove(_Command, frozen=True, tag="remove"):
    name: str


class SetRules(_Command, frozen=True, tag="set_rules"):
    """`rules` is a name, a file's path, or an object with the keys of a rules file."""

    rules: str | dict[str, Any]


class Set(_Command, frozen=True, tag="set"):
    """Each setting is as `--set` takes it, such as `7=reverse`."""

    settings: Annotated[list[str], msgspec.Meta(min_length=1)]


class KeepRules(_Command, frozen=True, tag="keep_rules"):
    name: str | None = None


class Match(_Command, frozen=True, tag="match"):
    games: int | None


class TurnLimit(_Command, frozen=True, tag="turn_limit"):
    seconds: float | None


class Grace(_Command, frozen=True, tag="grace"):
    seconds: float


class Hints(_Command, frozen=True, tag="hints"):
    on: bool


def _without_arguments(name: str) -> type:
    title = name.title().replace(" ", "") + "Command"
    tag = name.replace(" ", "_")
    return msgspec.defstruct(title, [], bases=(_Command,), frozen=True, tag=tag)


def _with_ids(move: type[msgspec.Struct]) -> type:
    return msgspec.defstruct(
        f"{move.__name__}Command",
        [("id", RequestId | UnsetType, UNSET), ("turn_id", int | None, None)],
        bases=(move,),
        frozen=True,
        tag=move.__struct_config__.tag,
    )


_ACTION_OF = {
    _without_arguments(name): action
    for name, action in ACTIONS.items()
    if name in QUESTIONS or (action.words and action.command is not None)
}
_WITH_ARGUMENTS = (Say, AddBot, Remove, SetRules, Set, KeepRules, Match, TurnLimit, Grace, Hints)
CommandObject: Any = reduce(
    operator.or_, [*map(_with_ids, get_args(Move)), *_WITH_ARGUMENTS, *_ACTION_OF]
)


def is_object(line: str) -> bool:
    return line.lstrip().startswith(("{", "["))


def id_in(line: str) -> RequestId | UnsetType:
    """The line's id, even if the rest of it is to be refused."""
    try:
        return msgspec.json.decode(line, type=_Identified).id
    except (msgspec.DecodeError, RecursionError):
        return UNSET


def read_object(snapshot: Snapshot, line: str) -> PlainCommand | Ask:
    """Raises IllegalMove with the reason if the line means nothing that can be done now."""
    try:
        sent = msgspec.json.decode(line, type=CommandObject)
    except (msgspec.DecodeError, RecursionError) as error:
        why = tidy(str(error), _LONGEST_REASON)
        raise IllegalMove(f"that is not a move or a command: {why}") from None
    if not isinstance(sent, _Command):
        return _read_move(snapshot, msgspec.json.decode(line, type=Move), sent.turn_id)
    action = _ACTION_OF.get(type(sent))
    if action:
        return action.name if action.command is None else action.command
    return _read_with_argument(snapshot, sent)


def _read_move(snapshot: Snapshot, move: Move, turn_id: int | None) -> PlainCommand:
    if turn_id not in (None, snapshot.decision_id):
        raise IllegalMove(f"turn_id {turn_id} is not the choice that is open now")
    move = respelled(move)
    check_choice(snapshot, move)
    # With the decision's id, the table refuses a second move that was sent for the same choice.
    return commands.SubmitMove(move, snapshot.decision_id)


def _read_with_argument(snapshot: Snapshot, sent: _Command) -> PlainCommand:
    match sent:
        case Say(text):
            return commands.Say(text)
        case AddBot(bot):
            return commands.AddBot(bot)
        case Remove(name) if name in names_in_lobby(snapshot):
            return commands.Remove(names_in_lobby(snapshot).index(name))
        case Remove(name):
            raise IllegalMove(f"nobody at the table is called {quoted(name)}")
        case SetRules(str(name)):
            return commands.SetRules(name)
        case SetRules(dict(written)):
            return _read_rules(written)
        case Set(settings):
            return changed_rules(snapshot, settings)
        case KeepRules(name):
            return commands.KeepRules(name)
        case Match(games):
            return commands.SetMatch(games)
        case TurnLimit(seconds):
            return commands.SetTurnLimit(seconds)
        case Grace(seconds):
            return commands.SetGrace(seconds)
    assert isinstance(sent, Hints)
    return commands.AllowHints(sent.on)


def _read_rules(written: dict[str, Any]) -> PlainCommand:
    try:
        return commands.SetRules(resolve(written, presets()))
    except BadRules as error:
        raise IllegalMove(str(error)) from None
