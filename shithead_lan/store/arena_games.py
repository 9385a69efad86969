"""The file of one game played with open cards, as the arena saves it: a deal, then its moves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.game.cards import FEWEST_SEATS, MOST_SEATS, Card
from shithead_lan.game.moves import Jump, Move
from shithead_lan.game.referee import Referee
from shithead_lan.game.replay import Frame, Replay
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import check_rules
from shithead_lan.game.stepper import JumpIn, Leave
from shithead_lan.limits import NAME_CHARACTERS
from shithead_lan.store.files import place_for
from shithead_lan.text import is_tidy, quoted, tidy

VERSION = 3
# The last version in which a game has only the referee's `earlier_moves`.
EARLIER_MOVES_VERSION = 2
FILE_BYTES = 4 * 1024 * 1024

_NOTE_CHARACTERS = 500
_UNREADABLE = (Failure, msgspec.MsgspecError, UnicodeError, RecursionError)

SavedMove: TypeAlias = Move | JumpIn | Leave


class _Versioned(msgspec.Struct, frozen=True, tag="open_game", tag_field="type"):
    version: int


class OpenGame(_Versioned, frozen=True, tag="open_game"):
    """The first line. `game` and `seeds`, by seat, are what the bots were told at the start."""

    rules: Rules
    players: tuple[str, ...]
    dealer: int
    deck: tuple[Card, ...]
    game: int = 1
    seeds: tuple[int, ...] = ()

    @property
    def earlier_moves(self) -> bool:
        return self.version <= EARLIER_MOVES_VERSION

    def referee(self) -> Referee:
        return Referee(self.rules, earlier_moves=self.earlier_moves)


class _Noted(msgspec.Struct, frozen=True):
    note: str = ""


class SavedGame(msgspec.Struct, frozen=True):
    """A file that the referee has played through. Move N, from 1, leads to `frames[N]`."""

    header: OpenGame
    moves: tuple[SavedMove, ...]
    frames: tuple[Frame, ...]

    def mover(self, number: int) -> int | None:
        """The seat that was asked for this move. None if there was nothing to ask it."""
        position = self.frames[number - 1].position
        move = self.moves[number - 1]
        seat = move.seat if isinstance(move, Leave | JumpIn) else position.turn
        assert seat is not None
        referee = self.header.referee()
        if seat == position.turn:
            return None if referee.legal(position) == [Jump()] else seat
        return seat if referee.jumps(position, seat) else None


_decode_move = msgspec.json.Decoder(SavedMove).decode


def encode_game(header: OpenGame, moves: Sequence[SavedMove], notes: Mapping[int, str]) -> bytes:
    """The whole file. `notes` are by place in `moves`."""
    lines: list[object] = [header, *moves]
    for place, note in notes.items():
        lines[place + 1] = msgspec.to_builtins(moves[place]) | {"note": note}
    return msgspec.json.Encoder().encode_lines(lines)


def make_folder(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(
            f"Cannot make the folder {quoted(folder, 200)}: {error.strerror}. "
            f"Give {option} another one."
        ) from None


def save_game(folder: Path, stem: str, data: bytes) -> Path:
    """Save a game under a name that begins with `stem`. No other file is overwritten."""
    try:
        path = place_for(folder, stem, data)
        if not path.exists():
            with path.open("xb") as file:
                file.write(data)
    except OSError as error:
        raise Failure(
            f"Cannot save a game in {quoted(folder, 200)}: {error.strerror}. "
            "Make room there, or name another folder."
        ) from None
    return path


def is_open_game(first_line: bytes) -> bool:
    try:
        return bool(msgspec.json.decode(first_line, type=dict).get("type") == "open_game")
    except _UNREADABLE:
        return False


def read_open_game(path: Path, lines: Iterable[bytes]) -> Replay:
    game = read_saved_game(path, lines)
    header = game.header
    return Replay(header.rules, header.players, game.frames, header.earlier_moves)


def read_saved_game(path: Path, lines: Iterable[bytes]) -> SavedGame:
    """The game, played through again by the referee. Raises Failure if it does not hold."""
    shown = quoted(path, 200)
    data = bytearray()
    for line in lines:
        data += line + b"\n"
        if len(data) > FILE_BYTES:
            raise Failure(f"{shown} is too long for a game. Name a file that the arena saved.")
    first, *rest = bytes(data).rstrip().split(b"\n")
    frames: list[Frame] = []
    try:
        version = msgspec.json.decode(first, type=_Versioned).version
        if not 1 <= version <= VERSION:
            raise Failure(
                f"it has version {version}, and this release reads versions 1 to {VERSION}"
            )
        header = msgspec.json.decode(first, type=OpenGame)
        _check(header)
        for frame in _frames(header, rest):
            frames.append(frame)
    except _UNREADABLE as error:
        raise Failure(
            f"Cannot replay line {len(frames) + 1} of {shown}: {tidy(str(error), 200).rstrip('.')}."
            " Save the game again with this release and the same --seed."
        ) from None
    return SavedGame(header, tuple(map(_decode_move, rest)), tuple(frames))


def _check(game: OpenGame) -> None:
    check_rules(game.rules)
    seats = len(game.players)
    if not (FEWEST_SEATS <= seats <= MOST_SEATS and 0 <= game.dealer < seats):
        raise Failure(f"a game has {FEWEST_SEATS} to {MOST_SEATS} players, and one of them deals")
    if not all(is_tidy(name, NAME_CHARACTERS) for name in game.players):
        raise Failure(f"a name is 1 to {NAME_CHARACTERS} printable characters")
    if len(game.seeds) not in (0, seats):
        raise Failure("it needs a seed for each player, or none")
    if sorted(game.deck) != sorted(deck_for(game.rules, seats)):
        raise Failure("its deck is not a whole one")


def _frames(game: OpenGame, lines: list[bytes]) -> Iterator[Frame]:
    referee = game.referee()
    position = referee.lay_out(game.deck, len(game.players))
    events = referee.begin(position, game.dealer)
    yield Frame(position.copy(), tuple(events))
    for line in lines:
        move = _decode_move(line)
        if isinstance(move, JumpIn):
            events = referee.jump_in(position, move.seat, move.cards)
        elif not isinstance(move, Leave):
            events = referee.apply(position, move)
        elif position.turn is not None and move.seat in position.in_from(0):
            events = referee.leave(position, [move.seat])
        else:
            raise Failure(f"seat {move.seat} is not in the game, so it cannot leave")
        note = tidy(msgspec.json.decode(line, type=_Noted).note, _NOTE_CHARACTERS)
        yield Frame(position.copy(), tuple(events), note)
    if position.phase != "over":
        raise Failure("the file ends before the game does")
