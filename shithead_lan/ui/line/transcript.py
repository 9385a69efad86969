"""What the plain mode has said, for somebody who asks to hear it again."""

from collections import deque
from collections.abc import Sequence

from shithead_lan.game.events import Flipped, PickedUp, Played
from shithead_lan.session.model.snapshot import Dealt, Happened, SessionEvent

_MOST_LINES_REPEATED = 30
_MOST_LINES_OF_HISTORY = 5000
_NOTHING = "Nothing has happened yet."


class Transcript:
    def __init__(self) -> None:
        self._said: deque[str] = deque(maxlen=_MOST_LINES_REPEATED)
        self._is_answered = False
        self._game: deque[str] = deque(maxlen=_MOST_LINES_OF_HISTORY)
        self._since_my_move: deque[str] = deque(maxlen=_MOST_LINES_REPEATED)

    def typed(self) -> None:
        """From the next line that is said, `repeat` forgets what came before."""
        self._is_answered = True

    def said(self, lines: Sequence[str]) -> None:
        if self._is_answered and lines:
            self._is_answered = False
            self._said.clear()
        self._said += lines

    def happened(self, news: SessionEvent, lines: Sequence[str], me: int | None) -> None:
        if isinstance(news, Dealt) and not news.again:
            self._game.clear()
            self._since_my_move.clear()
        if isinstance(news, Happened) and _is_move_by(news, me):
            self._since_my_move.clear()
        if isinstance(news, Dealt | Happened):
            self._game += lines
            self._since_my_move += lines

    def recall(self, question: str) -> list[str]:
        """The answer to `repeat`, `last` or `history`."""
        kept = {"repeat": self._said, "last": self._since_my_move, "history": self._game}
        return list(kept[question]) or [_NOTHING]


def _is_move_by(news: Happened, me: int | None) -> bool:
    """For a spectator, anybody's move counts."""
    moves = (event for event in news.events if isinstance(event, Played | PickedUp | Flipped))
    first = next(moves, None)
    return first is not None and me in (None, first.seat)
