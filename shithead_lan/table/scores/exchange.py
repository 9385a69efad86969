"""Fetches the results that neighbours hold and this peer lacks, and answers when they ask."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from shithead_lan.table.effects import Send
from shithead_lan.table.log.signed_result import check_signed_result, is_counted
from shithead_lan.table.scores import scored_game
from shithead_lan.table.scores.book import ScoreBook, Scored
from shithead_lan.table.scores.season import Season, is_shared
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import RESULTS_A_TABLE, SignedResult, WantResults

_RESULTS_AN_ANSWER = 32
_RESULT_BYTES = 24 * 1024
# Peers finish a game a moment apart, and that difference mends itself.
_SECONDS_BEFORE_ASKING = 0.5
_LONGEST_PAUSE_SECONDS = 16
_SECONDS_BETWEEN_ANSWERS = 0.2


@dataclass
class _Difference:
    """A neighbour's hash that is not this peer's, and when to ask about it next."""

    digest: str
    ask_at: float
    pause: float = _SECONDS_BEFORE_ASKING


class ResultExchange:
    """Owns whom to ask and when. It takes only what it has asked for, so a flood costs little."""

    def __init__(self, book: ScoreBook, emit: Callable[[Send | Scored], None]) -> None:
        self._book = book
        self._emit = emit
        # Two peers who have played here can sign results without end, and each one is stored.
        self._room = RESULTS_A_TABLE
        self._differences: dict[str, _Difference] = {}
        self._awaited: dict[str, int] = {}
        self._next_answer: dict[str, float] = {}

    def ask(self, season: Season, digests: Mapping[str, str | None], now: float) -> None:
        """`digests` has the hash in each neighbour's presence. At most one of them is asked."""
        self._awaited = {link: n for link, n in self._awaited.items() if link in digests}
        self._next_answer = {link: at for link, at in self._next_answer.items() if at > now}
        before = self._differences
        self._differences = {}
        for link, digest in digests.items():
            if digest is None or digest == season.digest:
                continue
            difference = before.get(link) or _Difference(digest, now + _SECONDS_BEFORE_ASKING)
            if difference.digest != digest:
                soon = min(difference.ask_at, now + _SECONDS_BEFORE_ASKING)
                difference = _Difference(digest, soon)
            self._differences[link] = difference
        due = [link for link, difference in self._differences.items() if now >= difference.ask_at]
        if due:
            self._ask(min(due, key=lambda link: self._differences[link].ask_at), season, now)

    def answer(self, link: str, want: WantResults, season: Season, now: float) -> None:
        """Send what a neighbour lacks. The latest go first, since they make tonight's score."""
        if now < self._next_answer.get(link, now):
            return
        self._next_answer[link] = now + _SECONDS_BETWEEN_ANSWERS
        have = set(want.have)
        lacking = [game for name, game in season.shared.items() if name not in have]
        for game in reversed(lacking[-_RESULTS_AN_ANSWER:]):
            self._emit(Send(codec.encode(game.signed), to=link))

    def take(self, link: str, signed: SignedResult, season: Season, now: float) -> bool:
        """Whether the result was news."""
        if not (self._room and self._awaited.get(link)):
            return False
        self._awaited[link] -= 1
        game = scored_game.from_signed(signed)
        if self._book.holds(game) or not is_acceptable(signed, season):
            return False
        self._room -= 1
        self._book.add(game)
        if not game.practice:
            self._emit(Scored(game))
        if link in self._differences:
            self._differences[link] = _Difference(self._differences[link].digest, now)
        return True

    def _ask(self, link: str, season: Season, now: float) -> None:
        # A neighbour who only lacks results has none to send, so it is asked less and less often.
        difference = self._differences[link]
        difference.pause = min(2 * difference.pause, _LONGEST_PAUSE_SECONDS)
        difference.ask_at = now + difference.pause
        self._awaited[link] = _RESULTS_AN_ANSWER
        self._emit(Send(codec.encode(WantResults(tuple(season.shared))), to=link))


def is_acceptable(signed: SignedResult, season: Season) -> bool:
    """Whether to keep a result. A bad one may come from a damaged file, so nobody is blamed."""
    if not is_shared(signed.start, season.lobby) or len(codec.encode(signed)) > _RESULT_BYTES:
        return False
    try:
        check_signed_result(signed)
    except InvalidMessage:
        return False
    return is_counted(signed)
