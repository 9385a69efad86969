"""`bot ask`: putting a move of a saved game, or of a game's record, to a bot again."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from shithead_lan.errors import BadUsage
from shithead_lan.game.events import Event, seen_by
from shithead_lan.game.moves import Jump, Move, Play
from shithead_lan.game.referee import Referee
from shithead_lan.game.replay import Frame, Replay
from shithead_lan.game.stepper import JumpIn, Leave
from shithead_lan.game.view import View, view_of
from shithead_lan.players.base import Fault, Faulted, Observation, Strategy, Warn, choices_in
from shithead_lan.players.coach.past_moves import past_moves
from shithead_lan.players.external.client import ExternalBot
from shithead_lan.players.external.limits import LOAD_SECONDS
from shithead_lan.players.registry import open_player
from shithead_lan.store.arena_games import SavedGame, SavedMove, read_saved_game
from shithead_lan.store.records import not_genuine, open_game_file, read_replay
from shithead_lan.table.log.record import BadRecord


class Asked(msgspec.Struct, frozen=True, tag="asked", tag_field="type"):
    """The line of `bot ask --json`. It has a `move` or a `fault`.

    `number` is the move that was asked about, or an earlier one if the bot made a fault there.
    `saved` is what happened in the game. `request` and `stderr` are empty for a built-in bot.
    """

    name: str
    number: int
    seat: int
    saved: Move | Leave
    move: Move | None
    note: str
    fault: Fault | None
    request: str
    stderr: tuple[str, ...]


class _Turn(NamedTuple):
    """A decision that a seat had in the game. `number` is the move's in `replay`."""

    number: int
    seat: int
    view: View
    saved: Move | Leave


def load_game(path: Path, warn: Warn) -> SavedGame | Replay:
    """A game that the arena saved, which has its very moves and seeds, or else a record."""
    try:
        is_from_the_arena, lines = open_game_file(path)
        if is_from_the_arena:
            return read_saved_game(path, lines)
    except BadRecord as bad:
        raise not_genuine(path, bad) from None
    return read_replay(path, warn)


def ask_again(
    bot: str,
    game: SavedGame | Replay,
    number: int,
    seconds: float,
    log: Path | None,
    warn: Warn,
    load_seconds: float = LOAD_SECONDS,
) -> Asked:
    """Ask for the move that `replay` shows with this number.

    The bot is first sent that seat's earlier turns, so that its memory and its random choices are
    as they were. Its answers to those are dropped.
    """
    if not 1 <= number < len(game.frames):
        moves = len(game.frames) - 1
        raise BadUsage(f"That game has moves 1 to {moves}. `replay` shows their numbers.")
    if isinstance(game, SavedGame):
        referee = game.header.referee()
        turns = list(_saved_turns(referee, game))
    else:
        referee = Referee(game.rules, earlier_moves=game.earlier_moves)
        turns = list(_recorded_turns(referee, game))
    seat = next((turn.seat for turn in turns if turn.number == number), None)
    if seat is None:
        nearest = min((turn.number for turn in turns), key=lambda n: abs(n - number), default=None)
        advice = f"The nearest is move {nearest}." if nearest else "Choose another game."
        raise BadUsage(f"Move {number} was not a choice made from a known hand. {advice}")
    turns = [turn for turn in turns if turn.seat == seat and turn.number <= number]
    with open_player(bot, log, warn, load_seconds=load_seconds) as player:
        if isinstance(game, SavedGame):
            header = game.header
            seed = header.seeds[seat] if header.seeds else 0
            player.start(referee, header.game, seat, header.players, seed)
        else:
            player.start(referee, 1, seat, game.players, 0)
        turn, answer = _Conversation(player, referee, game.frames, seconds).ask_all(turns)
        program = player if isinstance(player, ExternalBot) else None
        return Asked(
            name=player.name,
            number=turn.number,
            seat=seat,
            saved=turn.saved,
            move=None if isinstance(answer, Fault) else answer,
            note="" if isinstance(answer, Fault) else player.note,
            fault=answer if isinstance(answer, Fault) else None,
            request=program.request if program else "",
            stderr=program.stderr_tail() if program else (),
        )


def _saved_turns(referee: Referee, game: SavedGame) -> Iterator[_Turn]:
    for number, move in enumerate(game.moves, 1):
        seat = game.mover(number)
        if seat is not None:
            view = view_of(referee.book, game.frames[number - 1].position, seat)
            yield _Turn(number, seat, view, _as_answer(move))


def _recorded_turns(referee: Referee, replay: Replay) -> Iterator[_Turn]:
    for seat in range(len(replay.players)):
        for number, view, move in past_moves(referee, replay, seat):
            # At a table everybody prepares at once, and races at once. A bot sees its own turn.
            if view.phase == "prepare":
                view = msgspec.structs.replace(view, turn=seat)
            elif view.phase == "race":
                view = msgspec.structs.replace(view, phase="play", turn=seat)
            yield _Turn(number, seat, view, move)


def _as_answer(move: SavedMove) -> Move | Leave:
    """A saved move in the form that a bot gives it."""
    if isinstance(move, JumpIn):
        return Jump(move.cards)
    return msgspec.structs.replace(move, hold=False) if isinstance(move, Play) else move


class _Conversation:
    """Puts one seat's turns to a player, each with the events since the player last looked."""

    def __init__(
        self, player: Strategy, referee: Referee, frames: Sequence[Frame], seconds: float
    ) -> None:
        self._player = player
        self._referee = referee
        self._frames = frames
        self._seconds = seconds
        self._frames_heard = 0

    def ask_all(self, turns: Sequence[_Turn]) -> tuple[_Turn, Move | Fault]:
        """The last turn and its answer, or the first at which the player made a fault."""
        last = turns[-1]
        if not self._is_offered(last):
            raise BadUsage(
                f"Move {last.number} is a jump, and this bot takes none. Choose another."
            )
        for turn in filter(self._is_offered, turns):
            try:
                move = self._ask(turn)
            except Faulted as faulted:
                return turn, faulted.fault
        return last, move

    def _is_offered(self, turn: _Turn) -> bool:
        is_jump = turn.view.phase == "throw_in" or turn.view.turn != turn.seat
        return self._player.takes_jumps or not is_jump

    def _ask(self, turn: _Turn) -> Move:
        def look() -> Observation:
            unheard = self._frames[self._frames_heard : turn.number]
            self._frames_heard = turn.number
            events: list[Event] = [
                seen_by(event, turn.seat) for frame in unheard for event in frame.events
            ]
            return Observation(turn.view, events, self._seconds)

        return self._player.choose(choices_in(self._referee, turn.view), turn.view.idle, look)
