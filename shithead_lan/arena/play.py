"""The one loop that plays a game of bots with open cards, and the one rule that scores it."""

from collections.abc import Sequence
from functools import partial
from time import perf_counter

import msgspec

from shithead_lan.arena.deals import Deal
from shithead_lan.game.events import Event, seen_by
from shithead_lan.game.moves import Jump, Move
from shithead_lan.game.position import Ending, Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.stepper import JumpIn, Leave
from shithead_lan.game.view import view_of
from shithead_lan.limits import NAME_CHARACTERS
from shithead_lan.players.base import Fault, Faulted, Observation, Strategy
from shithead_lan.players.registry import what_happened
from shithead_lan.store.arena_games import (
    EARLIER_MOVES_VERSION,
    VERSION,
    OpenGame,
    SavedMove,
    encode_game,
)


class PlayedGame(msgspec.Struct, frozen=True):
    """What happened in one game. Every number that stands for a player is a seat.

    Attributes:
        winners: The seats that did not lose, best first.
        thinking: By seat, the seconds that each answer took.
        notes: By place in `moves`, the seat and what it said of its move, or what its fault was.
    """

    header: OpenGame
    position: Position
    ranking: list[int]
    ending: Ending
    winners: list[int]
    faults: dict[int, Fault]
    thinking: list[list[float]]
    moves: list[SavedMove]
    notes: dict[int, tuple[int, str]]

    @property
    def first(self) -> int | None:
        """The seat that came first. A stalemate may have none."""
        return self.winners[0] if self.winners else None

    @property
    def last(self) -> list[int]:
        """The seat that came last, or every seat that lost by a stalemate."""
        if self.ending == "stalemate":
            return [seat for seat in self.ranking if seat not in self.winners]
        return self.ranking[-1:]

    def as_file(self, for_seat: int | None = None) -> bytes:
        """The game as `replay` reads it. With `for_seat`, other seats' notes are left out."""
        notes = {
            place: text for place, (seat, text) in self.notes.items() if for_seat in (None, seat)
        }
        return encode_game(self.header, self.moves, notes)


def play_game(
    referee: Referee,
    players: Sequence[Strategy],
    deal: Deal,
    seconds: float,
    *,
    number: int = 1,
    names: Sequence[str] = (),
) -> PlayedGame:
    """Play a deal to its end. `players` and `names` are by seat, and a fault costs the seat."""
    names = names or [f"seat {seat}" for seat in range(len(players))]
    version = EARLIER_MOVES_VERSION if referee.earlier_moves else VERSION
    header = OpenGame(
        version, referee.rules, tuple(names), deal.dealer, deal.deck, number, deal.seeds
    )
    return _Game(referee, players, header, seconds).play()


def winners(rules: Rules, position: Position) -> list[int]:
    """The seats that did not lose a finished game, best first.

    The referee ranks a stalemate by fewest cards, so a bot that was ahead could gain by stalling.
    Among bots, a stalemate is therefore a loss for every seat that is still in.
    """
    assert position.ranking is not None
    if position.ending == "stalemate":
        return list(position.out)
    if rules.goal == "first_wins":
        return position.ranking[:1]
    return [seat for seat in position.ranking[:-1] if seat not in position.departed]


def seat_names(names: Sequence[str]) -> list[str]:
    """The names cut to a seat's length, with its place added to each that then appears twice."""
    short = [name[:NAME_CHARACTERS].rstrip() for name in names]
    return [
        f"{name[: NAME_CHARACTERS - 2].rstrip()} {place}" if short.count(name) > 1 else name
        for place, name in enumerate(short, 1)
    ]


class _Game:
    def __init__(
        self, referee: Referee, players: Sequence[Strategy], header: OpenGame, seconds: float
    ) -> None:
        self._referee = referee
        self._players = players
        self._header = header
        self._seconds = seconds
        self._position = referee.lay_out(header.deck, len(players))
        self._events = referee.begin(self._position, header.dealer)
        self._moves: list[SavedMove] = []
        self._notes: dict[int, tuple[int, str]] = {}
        self._faults: dict[int, Fault] = {}
        self._thinking: list[list[float]] = [[] for _ in players]
        self._events_heard = [0] * len(players)
        self._asked_seat = 0

    def play(self) -> PlayedGame:
        started = [seat for seat in range(len(self._players)) if self._start(seat)]
        self._play_out()
        position = self._position
        assert position.ranking is not None
        assert position.ending is not None
        for seat in started:
            self._players[seat].end(position.ranking, position.ending, partial(self._hear, seat))
        # If no player could start, the referee has given a walkover to the last to fail.
        won = [seat for seat in winners(self._referee.rules, position) if seat in started]
        return PlayedGame(
            header=self._header,
            position=position,
            ranking=position.ranking,
            ending=position.ending,
            winners=won,
            faults=self._faults,
            thinking=self._thinking,
            moves=self._moves,
            notes=self._notes,
        )

    def _start(self, seat: int) -> bool:
        header = self._header
        player = self._players[seat]
        try:
            player.greet()
            player.start(self._referee, header.game, seat, header.players, header.seeds[seat])
        except Faulted as faulted:
            self._unseat(seat, faulted.fault)
        except OSError as error:
            cause = f"could not be started again: {error.strerror}"
            self._unseat(seat, Fault("crashed", cause, "Leave its program where it is."))
        return seat not in self._faults

    def _play_out(self) -> None:
        referee = self._referee
        position = self._position
        while position.turn is not None:
            seat = position.turn
            if referee.rules.jump_in and self._offer_jumps():
                continue
            move = self._ask(seat, referee.legal(position))
            if move is None:
                continue
            if referee.rules.throw_in and self._players[seat].takes_jumps:
                made: list[Move] = []
                self._events += referee.act(position, seat, move, offer_throw_in=True, record=made)
                self._moves += made
            else:
                # This is all that `act` would do here, and nearly every move comes this way.
                self._events += referee.apply(position, move)
                self._moves.append(move)

    def _offer_jumps(self) -> bool:
        """Ask each seat that could jump in. True once a jump or a fault changes the position."""
        for seat in self._referee.jumpers(self._position):
            if not self._players[seat].takes_jumps:
                continue
            jump = self._ask(seat, self._referee.choices(self._position, seat))
            if not isinstance(jump, Jump):
                return True
            self._events += self._referee.act(self._position, seat, jump)
            self._moves.append(JumpIn(seat, jump.cards))
            if jump.cards:
                return True
        return False

    def _ask(self, seat: int, legal: Sequence[Move]) -> Move | None:
        """The seat's answer, which the caller adds to the moves next. None after a fault."""
        player = self._players[seat]
        self._asked_seat = seat
        began = perf_counter()
        try:
            move = player.choose(legal, self._position.idle, self._look)
        except Faulted as faulted:
            self._unseat(seat, faulted.fault)
            return None
        self._thinking[seat].append(perf_counter() - began)
        if player.note:
            self._notes[len(self._moves)] = (seat, player.note)
        return move

    def _unseat(self, seat: int, fault: Fault) -> None:
        self._faults[seat] = fault
        if self._position.turn is not None:
            self._events += self._referee.leave(self._position, [seat])
            self._notes[len(self._moves)] = (seat, f"It {what_happened(fault)} ({fault.fault}).")
            self._moves.append(Leave(seat))

    def _look(self) -> Observation:
        view = view_of(self._referee.book, self._position, self._asked_seat)
        return Observation(view, self._hear(self._asked_seat), self._seconds)

    def _hear(self, seat: int) -> list[Event]:
        unheard = self._events[self._events_heard[seat] :]
        self._events_heard[seat] = len(self._events)
        return [seen_by(event, seat) for event in unheard]
