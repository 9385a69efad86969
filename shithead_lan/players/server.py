"""`bot run`: the bot's side of the protocol, spoken for a built-in."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any, get_args

import msgspec

from shithead_lan.errors import BadUsage, Failure
from shithead_lan.game.cards import CARDS, not_a_card
from shithead_lan.game.events import Event
from shithead_lan.game.moves import Move
from shithead_lan.game.position_parser import guess_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import check_rules
from shithead_lan.game.view import View, view_of
from shithead_lan.limits import LINE_BYTES
from shithead_lan.players.base import Observation
from shithead_lan.players.builtin.levels import BUILT_IN, make_built_in
from shithead_lan.players.external.messages import PROTOCOL, FromBot, HelloReply, MoveReply
from shithead_lan.players.external.reply_parser import as_message
from shithead_lan.text import listed, nearest, quoted, tidy

_EVENTS = frozenset(kind.__struct_config__.tag for kind in get_args(Event))


class _Start(msgspec.Struct, frozen=True):
    seed: int = 0


class _Turn(msgspec.Struct, frozen=True):
    """What a built-in needs of a turn. The referee works out the moves again.

    `legal` can only narrow them, as it does in a game that was stored with fewer kinds of move.
    """

    id: int
    rules: Rules
    view: View
    game: int = 1
    time_ms: Annotated[int, msgspec.Meta(ge=0, le=2**53)] = 5000
    events: tuple[dict[str, Any], ...] = ()
    legal: tuple[Move, ...] = ()


class Server:
    def __init__(self, name: str) -> None:
        if name not in BUILT_IN:
            meant = nearest(name.lower(), BUILT_IN)
            hint = f"Did you mean {meant}?" if meant else f"Choose {listed(BUILT_IN, 'or')}."
            raise BadUsage(f"There is no built-in bot called {quoted(name)}. {hint}")
        self._player = make_built_in(name)
        self._referee = Referee(Rules())
        self._seed = 0
        self._unheard: list[Event] = []
        self._playing: tuple[object, ...] = ()

    def reply(self, line: bytes) -> FromBot | None:
        """The answer that the line calls for, if any. Raises Failure for a broken message."""
        if len(line) > LINE_BYTES:
            raise Failure(f"A line of more than {LINE_BYTES // 1024} KiB came. Send shorter ones.")
        message = as_message(line) or {}
        try:
            match message.get("type"):
                case "hello":
                    return HelloReply(PROTOCOL, self._player.name, self._player.takes_jumps)
                case "start":
                    self._seed = msgspec.convert(message, _Start).seed
                    self._playing = ()
                case "turn":
                    turn = msgspec.convert(message, _Turn)
                    return MoveReply(turn.id, self._choose(turn))
        except (Failure, msgspec.ValidationError) as error:
            raise Failure(
                f"A {message['type']} message makes no sense: {tidy(str(error), 200).rstrip('.')}. "
                "Send messages as protocol/bot.md describes them."
            ) from None
        return None

    def _choose(self, turn: _Turn) -> Move:
        if turn.rules != self._referee.rules:
            check_rules(turn.rules)
            self._referee = Referee(turn.rules)
        position = guess_position(self._referee, turn.view, Random(0).shuffle)
        seat = turn.view.seat
        if seat is None or seat not in position.in_from(0):
            raise Failure("the seat whose view it is, is not in the game")
        legal = self._referee.choices(position, seat)
        legal = [move for move in legal if move in turn.legal] or legal
        if not legal:
            raise Failure("it is not the turn of the seat whose view it is")
        view = view_of(self._referee.book, position, seat)
        # A turn is complete in itself, so one may come with no start before it.
        playing = (turn.game, view.seat, len(view.seats), turn.rules)
        if self._playing != playing:
            self._playing = playing
            self._unheard = []
            names = [""] * len(view.seats)
            self._player.start(self._referee, turn.game, seat, names, self._seed)
        self._unheard += _read_events(turn.events)

        def look() -> Observation:
            events = self._unheard
            self._unheard = []
            return Observation(view, events, turn.time_ms / 1000)

        return self._player.choose(legal, view.idle, look)


def _read_events(written: Sequence[dict[str, Any]]) -> list[Event]:
    known = [event for event in written if str(event.get("event")) in _EVENTS]
    events = msgspec.convert(known, list[Event])
    for event in events:
        for card in getattr(event, "cards", None) or ():
            if card not in CARDS:
                raise Failure(not_a_card(card))
    return events
