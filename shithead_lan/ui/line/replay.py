"""Replay: a finished game, forwards and back, with every card that its record opens."""

import contextlib
import sys
from collections.abc import Iterator

from shithead_lan.game.replay import Replay
from shithead_lan.ui.common.stdio import as_text, write_out
from shithead_lan.ui.common.terminal import DisplayOptions, is_terminal
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.common.wording.replay_text import (
    UNKNOWN,
    has_unknown_cards,
    standing,
    tell_frame,
)

_ADVICE = 'Press Enter for the next move, or type "back", a move\'s number, "end" or "quit".'


def replay_plain(replay: Replay, display: DisplayOptions) -> None:
    """Steps as the lines of stdin say. If there are none, it prints the whole game."""
    ascii = display.for_stdout().ascii
    last = len(replay.frames) - 1
    with contextlib.suppress(KeyboardInterrupt):
        for at in _steps(last):
            lines = [_ADVICE] if at is None else _frame_lines(replay, at)
            if not write_out(as_text(lines, ascii)):
                return


def _steps(last: int) -> Iterator[int | None]:
    """The frames to print, with None where advice is called for."""
    at = 0
    steered = False
    yield at
    typed = is_terminal(sys.stdin)
    if typed and not is_terminal(sys.stdout):
        yield from range(1, last + 1)
        return
    if typed:
        yield None
    for line in sys.stdin or ():
        word = line.strip().lower()
        steered = True
        moves = {"": at + 1, "next": at + 1, "n": at + 1, "back": at - 1, "b": at - 1, "end": last}
        wanted = int(word) if word.isdecimal() and len(word) < 10 else moves.get(word)
        if word in ("quit", "q") or (not word and at == last):
            return
        if wanted is not None:
            at = max(0, min(wanted, last))
        yield None if wanted is None else at
    if not (typed or steered):
        yield from range(1, last + 1)


def _frame_lines(replay: Replay, at: int) -> Iterator[str]:
    position = replay.frames[at].position
    narrator = Narrator(replay.rules, replay.players, None)
    yield ""
    happened = " ".join(told.text for told in tell_frame(replay, at))
    yield f"Move {at} of {len(replay.frames) - 1}. {happened}"
    for seat, cards in enumerate(position.seats):
        places = {"hand": cards.hand, "face up": cards.face_up, "face down": cards.face_down}
        held = "; ".join(f"{name} {narrator.cards(c) or 'none'}" for name, c in places.items())
        yield f"  {replay.players[seat]}: {standing(position, seat) or held}"
    yield f"  Pile, from the bottom: {narrator.cards(position.pile) or 'empty'}"
    if position.stock:
        yield f"  Stock, from the top: {narrator.cards(position.stock)}"
    if at == 0 and has_unknown_cards(position):
        yield f"  ?? {UNKNOWN}."
