"""The referee for Python programs. With `env`, this is all that the package makes public.

Everything goes in and comes out as plain dicts, lists, strings and numbers, in the shapes of the
bot protocol, and no argument is ever changed.
"""

import random
from collections.abc import Mapping
from typing import Any

import msgspec

from shithead_lan.game.cards import FEWEST_SEATS, MOST_SEATS
from shithead_lan.game.events import Event
from shithead_lan.game.moves import IllegalMove, Move
from shithead_lan.game.position import Position
from shithead_lan.game.position_parser import guess_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import check_deal
from shithead_lan.game.stepper import Refused, Stepper, jumps_in, make_move, read_request, refusing
from shithead_lan.game.view import View, view_of
from shithead_lan.players.base import UNHURRIED_SECONDS, Observation, Strategy
from shithead_lan.players.builtin.decisions import shuffled
from shithead_lan.players.builtin.levels import BUILT_IN, make_built_in
from shithead_lan.store.rules_files import presets
from shithead_lan.text import listed

__all__ = ["Game", "Refused", "bot_move", "deal", "guess", "step", "view"]

_NOT_JSON = (TypeError, ValueError, RecursionError, msgspec.MsgspecError)

_stepper = Stepper(presets())
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_decode_move = msgspec.json.Decoder(Move).decode


def step(
    position: Mapping[str, Any],
    move: Mapping[str, Any] | None = None,
    *,
    rules: str | Mapping[str, Any] = "classic",
) -> dict[str, Any]:
    """Make a move, or with none just list the legal ones, as `shithead-lan step` does.

    `rules` is a preset's name or has the keys of a rules file. The answer has the keys
    `position`, `legal` and `events`. Raises Refused for an illegal move or any bad argument.
    """
    return _plain(_stepper.answer(_request(rules=rules, position=position, move=move)))


def guess(
    view: Mapping[str, Any],
    *,
    rules: str | Mapping[str, Any] = "classic",
    seed: int | None = None,
) -> dict[str, Any]:
    """A position that looks like a bot's view, with the cards it cannot see dealt at random.

    The same seed gives the same guess. Raises Refused if no game in progress has such a view.
    """
    _, position = _guess(_referee(rules), view, random.Random(seed))
    return _plain(position)


def bot_move(
    bot: str,
    view: Mapping[str, Any],
    *,
    rules: str | Mapping[str, Any] = "classic",
    seed: int | None = None,
) -> dict[str, Any]:
    """The move that a built-in bot makes with this view, knowing nothing of earlier events.

    Out of turn, that is a `jump`, with no cards if it declines. The same seed gives the same move.
    Raises Refused if there is no such bot, or the view's seat has nothing to choose from.
    """
    player = _built_in(bot)
    referee = _referee(rules)
    rng = random.Random(seed)
    seat, position = _guess(referee, view, rng)
    if seat is None or not referee.choices(position, seat):
        raise Refused("bad_position", "the seat whose view it is has no move to make")
    player.start(referee, 1, seat, [""] * len(position.seats), rng.getrandbits(32))
    observation = Observation(view_of(referee.book, position, seat), (), UNHURRIED_SECONDS)
    move = player.choose(referee.choices(position, seat), position.idle, lambda: observation)
    return _plain(move)


def deal(
    seats: int = 2, *, rules: str | Mapping[str, Any] = "classic", seed: int | None = None
) -> dict[str, Any]:
    """The position at the start of a game. The same seed gives the same cards and dealer."""
    referee = _referee(rules)
    _check_seats(referee, seats)
    return _plain(shuffled(referee, seats, random.Random(seed)))


def view(
    position: Mapping[str, Any], seat: int | None, *, rules: str | Mapping[str, Any] = "classic"
) -> dict[str, Any]:
    """What a seat sees of a position, as a bot is sent it. With None, what a spectator sees."""
    return Game(position, rules=rules).view(seat)


class Game:
    """A position that is checked once and then changed in place, which makes it fast to step."""

    def __init__(
        self, position: Mapping[str, Any], *, rules: str | Mapping[str, Any] = "classic"
    ) -> None:
        request = _request(rules=rules, position=position)
        self._referee = _stepper.referee(request["rules"])
        self._position = _stepper.answer(request).position
        self._events: list[Event] = []

    @property
    def turn(self) -> int | None:
        """The seat to move. None once the game is over."""
        return self._position.turn

    @property
    def out(self) -> list[int]:
        """The seats that have gone out, the earliest first."""
        return self._position.out[:]

    @property
    def ranking(self) -> list[int] | None:
        """The seats, best first, once the game is over."""
        return self._position.ranking and self._position.ranking[:]

    def legal(self) -> list[dict[str, Any]]:
        """The moves of the seat to move."""
        return _plain_list(self._referee.legal(self._position))

    def jumps(self) -> list[dict[str, Any]]:
        """The moves that other seats may make out of turn, under `jump_in`."""
        return _plain_list(jumps_in(self._referee, self._position))

    def step(self, move: Mapping[str, Any]) -> None:
        """Make any move that the function `step` takes. A refused move changes nothing."""
        try:
            self._events = self._referee.apply(self._position, _decode_move(_encode(move)))
        except (IllegalMove, *_NOT_JSON):
            # The slower way reads every spelling and kind of move, and words the refusals.
            self._events = make_move(self._referee, self._position, _request(move=move)["move"])

    def events(self) -> list[dict[str, Any]]:
        """What the latest step did, with every card shown."""
        return _plain_list(self._events)

    def position(self) -> dict[str, Any]:
        return _plain(self._position)

    def view(self, seat: int | None) -> dict[str, Any]:
        seats = len(self._position.seats)
        if seat is not None and (type(seat) is not int or not 0 <= seat < seats):
            raise Refused("bad_request", f"seat is a number from 0 to {seats - 1}, or None")
        return _plain(view_of(self._referee.book, self._position, seat))

    def copy(self) -> "Game":
        """A game that goes on from here without changing this one."""
        game = object.__new__(type(self))
        vars(game).update(vars(self), _position=self._position.copy())
        return game

    __copy__ = copy


def _referee(rules: str | Mapping[str, Any]) -> Referee:
    return _stepper.referee(_request(rules=rules)["rules"])


def _guess(
    referee: Referee, view: Mapping[str, Any], rng: random.Random
) -> tuple[int | None, Position]:
    """The seat whose view it is, and a position that looks like the view."""
    written = _request(position=view)["position"]
    with refusing("bad_position"):
        seen = msgspec.convert(written, View)
        return seen.seat, guess_position(referee, seen, rng.shuffle)


def _built_in(name: object) -> Strategy:
    if not isinstance(name, str) or name not in BUILT_IN:
        raise Refused("bad_request", f"a built-in bot is {listed(BUILT_IN, 'or')}")
    return make_built_in(name)


def _check_seats(referee: Referee, seats: int) -> None:
    if type(seats) is not int or not FEWEST_SEATS <= seats <= MOST_SEATS:
        raise Refused("bad_request", f"seats is a number from {FEWEST_SEATS} to {MOST_SEATS}")
    with refusing("bad_rules"):
        check_deal(referee.rules, seats)


def _request(**parts: object) -> dict[str, object]:
    try:
        line = msgspec.json.encode(parts, enc_hook=_as_dict)
    except _NOT_JSON:
        raise Refused("bad_request", "the arguments must be data that JSON can hold") from None
    return read_request(line)


def _as_dict(value: object) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError
    return dict(value)


def _plain(value: msgspec.Struct) -> dict[str, Any]:
    plain: dict[str, Any] = _decode(_encode(value))
    return plain


def _plain_list(values: object) -> list[dict[str, Any]]:
    plain: list[dict[str, Any]] = _decode(_encode(values))
    return plain
