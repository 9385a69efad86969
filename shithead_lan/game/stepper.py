"""The referee for other programs: one line of JSON asks, and one answers."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal, TypeAlias

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.game.cards import Card, respelled_card
from shithead_lan.game.events import Event
from shithead_lan.game.moves import IllegalMove, Move, respelled
from shithead_lan.game.position import Position
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import BadRules, resolve
from shithead_lan.limits import LINE_BYTES, NESTING
from shithead_lan.text import quoted, tidy

Code: TypeAlias = Literal["bad_request", "bad_rules", "bad_position", "illegal_move"]

_KEYS = ("rules", "position", "move")
_MESSAGE_CHARACTERS = 300
_REMEMBERED_RULES = 32


class Refused(Exception):
    """A request was refused. `code` says which part was at fault, and `message` says why."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class Leave(msgspec.Struct, frozen=True, tag_field="do", tag="leave"):
    """Take a seat out of the game, whoever's turn it is."""

    seat: int


class JumpIn(msgspec.Struct, frozen=True, tag_field="do", tag="jump_in"):
    """A seat that is not to move completes four of a kind."""

    seat: int
    cards: tuple[Card, ...]


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    """The position after the move, the moves it allows, and what happened on the way."""

    position: Position
    legal: list[Move]
    events: list[Event]
    jumps: list[JumpIn] = []


class Reason(msgspec.Struct, frozen=True):
    code: Code
    message: str


class Refusal(msgspec.Struct, frozen=True):
    """The answer to a request that was refused."""

    error: Reason


_AnyMove = Move | Leave | JumpIn


class Stepper:
    """Answers requests. It remembers nothing between them but the rules it has worked out."""

    def __init__(self, presets: Mapping[str, Rules]) -> None:
        self._presets = presets
        self._referee_for = lru_cache(_REMEMBERED_RULES)(self._make_referee)

    def reply(self, line: bytes) -> Answer | Refusal:
        try:
            return self.answer(read_request(line))
        except Refused as refused:
            return Refusal(Reason(refused.code, refused.message))

    def answer(self, request: Mapping[str, object]) -> Answer:
        referee = self.referee(request.get("rules"))
        if request.get("position") is None:
            raise Refused("bad_request", 'a request needs a "position"')
        with refusing("bad_position"):
            position = read_position(referee, request["position"])
        events: list[Event] = []
        if request.get("move") is not None:
            events = make_move(referee, position, request["move"])
        return Answer(position, referee.legal(position), events, jumps_in(referee, position))

    def referee(self, rules: object) -> Referee:
        with refusing("bad_rules"):
            return self._referee_for(msgspec.json.encode("classic" if rules is None else rules))

    def _make_referee(self, encoded: bytes) -> Referee:
        rules = msgspec.json.decode(encoded)
        if not isinstance(rules, str | dict):
            raise BadRules("rules is a preset's name, or an object with a rules file's keys")
        written = {"extends": rules} if isinstance(rules, str) else rules
        return Referee(resolve(written, self._presets))


@contextmanager
def refusing(code: Code, prefix: str = "") -> Iterator[None]:
    """Turns what goes wrong in reading one part of a request into Refused."""
    try:
        yield
    except (Failure, msgspec.MsgspecError, UnicodeError) as error:
        raise Refused(code, tidy(f"{prefix}{error}", _MESSAGE_CHARACTERS)) from None


def read_request(line: bytes) -> dict[str, object]:
    if len(line) > LINE_BYTES:
        raise Refused("bad_request", f"a request is at most {LINE_BYTES} bytes")
    try:
        with refusing("bad_request", "a request is one JSON object on one line, in UTF-8: "):
            request = msgspec.json.decode(line.decode("utf-8-sig"), type=dict[str, object])
        too_deep = _is_too_deep(request)
    except RecursionError:
        too_deep = True
    if too_deep:
        raise Refused("bad_request", f"a request is nested at most {NESTING} deep")
    _check_keys(request)
    return request


def _is_too_deep(request: dict[str, object]) -> bool:
    level: list[dict[str, object] | list[object]] = [request]
    for _ in range(NESTING):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if type(inner) is dict or type(inner) is list
        ]
    return bool(level)


def _check_keys(request: dict[str, object]) -> None:
    """Other keys are ignored, but a mistyped one would silently change the answer."""
    missing = [key for key in _KEYS if key not in request]
    for key in request:
        if key in _KEYS:
            continue
        meant = difflib.get_close_matches(key[:40].lower(), missing, n=1, cutoff=0.75)
        if meant:
            raise Refused("bad_request", f'{quoted(key)} is not a key; did you mean "{meant[0]}"?')


def jumps_in(referee: Referee, position: Position) -> list[JumpIn]:
    return [
        JumpIn(seat, jump.cards)
        for seat in sorted(referee.jumpers(position))
        for jump in referee.jumps(position, seat)
    ]


def make_move(referee: Referee, position: Position, written: object) -> list[Event]:
    """Make a request's move, in place. Raises Refused."""
    with refusing("bad_request", "move: "):
        move = msgspec.convert(written, _AnyMove)
    with refusing("illegal_move"):
        return _make(referee, position, move)


def _make(referee: Referee, position: Position, move: Move | Leave | JumpIn) -> list[Event]:
    if isinstance(move, JumpIn):
        cards = tuple(respelled_card(card, IllegalMove) for card in move.cards)
        return referee.jump_in(position, move.seat, cards)
    if not isinstance(move, Leave):
        return referee.apply(position, respelled(move))
    if position.phase == "over":
        raise IllegalMove("the game is over")
    if move.seat not in range(len(position.seats)) or move.seat in position.departed:
        raise IllegalMove("there is no such seat at the table")
    return referee.leave(position, [move.seat])
