"""Reviewing one seat's game: what each move cost, and what was luck.

Judging a move takes a search, so a long game takes many seconds. Every move therefore starts with
the network's estimate, and the moves that it likes least are judged first. Each move has its own
random numbers, so that the order makes no difference to the finished review.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import TypeAlias

from msgspec.structs import replace

from shithead_lan.game.events import seen_by
from shithead_lan.game.known_first import known_first
from shithead_lan.game.referee import Referee
from shithead_lan.game.replay import Replay
from shithead_lan.game.review import Grade, Review, ReviewedMove
from shithead_lan.players.base import Checkpoint, choices_in
from shithead_lan.players.builtin.card_tracker import CardTracker
from shithead_lan.players.builtin.decisions import likeness
from shithead_lan.players.builtin.network import goal, outcome, shipped_weights, utility
from shithead_lan.players.builtin.search import ROUNDS, Search, shortlist
from shithead_lan.players.coach.past_moves import PastMove, past_moves
from shithead_lan.players.coach.reasons import why_better

# It is given a whole review, and the numbers of the moves in it that are only estimated so far.
ShowDraft: TypeAlias = Callable[[Review, frozenset[int]], None]

# The deals on which a chance is measured, and those on which a cost is.
_DEALS = 64
_DEALS_FOR_A_COST = 160
# The least cost for each grade. A cost within two standard errors of nothing is no error.
_GRADES: tuple[tuple[float, Grade], ...] = ((0.15, "blunder"), (0.07, "mistake"), (0.025, "slip"))
_DIGITS = 3
_JUDGED_FOR_A_DRAFT = 3


def review_game(
    replay: Replay,
    seat: int,
    progress: Callable[[int, int], None],
    show_draft: ShowDraft | None = None,
) -> Review:
    """Judge each of the seat's moves, from its view and the events that it had seen by then.

    Args:
        progress: Told every few milliseconds how many moves are done, and of how many. It may
            raise, to call the review off.
        show_draft: Called once the likeliest few errors are judged, and after each later move
            but the last.
    """
    referee = Referee(replay.rules, earlier_moves=replay.earlier_moves)
    done = 0

    def report() -> None:
        progress(done, len(decisions))

    decisions = list(_decisions(referee, replay, seat, report))
    moves: list[ReviewedMove] = []
    for decision in decisions:
        moves.append(decision.estimated(moves[-1].chance if moves else 0.5))
    pending = {decision.number for decision in decisions}
    for decision in sorted(decisions, key=_Decision.suspicion, reverse=True):
        if show_draft and done >= _JUDGED_FOR_A_DRAFT:
            show_draft(_with_luck(replay, seat, moves), frozenset(pending))
        moves[decision.number - 1] = decision.judged()
        pending.remove(decision.number)
        done += 1
    report()
    return _with_luck(replay, seat, moves)


class _Decision:
    """One of the seat's moves, with what the seat knew when it made it."""

    def __init__(self, referee: Referee, search: Search, past: PastMove, number: int) -> None:
        self.number = number
        self._referee = referee
        self._search = search
        self._past = past
        self._ranked = search.rank(past.view, choices_in(referee, past.view))

    def suspicion(self) -> float:
        """How much less the network likes the move than its favourite, in log odds."""
        book = self._referee.book
        played = likeness(book, self._past.move)
        alike = (-each.log_odds for each in self._ranked if likeness(book, each.move) == played)
        return next(alike, 0.0)

    def estimated(self, chance_before: float) -> ReviewedMove:
        chances = self._search.estimate(self._past.view)
        if chances is None:
            return self._faultless(chance_before)
        return self._faultless(round(float(chances[goal(self._referee.rules)]), _DIGITS))

    def judged(self) -> ReviewedMove:
        referee = self._referee
        search = self._search
        frame, view, played = self._past
        candidates = shortlist(self._ranked)
        best = candidates[0].move
        if len(candidates) > 1:
            best = search.race(view, candidates, utility(referee.rules), ROUNDS)[0].move
        agrees = likeness(referee.book, best) == likeness(referee.book, played)
        # The deals are fresh: on those that chose it, the best move would be flattered by luck.
        deals = list(islice(search.deals(view), _DEALS if agrees else _DEALS_FOR_A_COST))
        moves = [played] if agrees else [played, best]
        chances = search.roll_out(view, deals, moves)[..., goal(referee.rules)]
        losses = chances[:, -1] - chances[:, 0]
        cost = round(max(float(losses.mean()), 0.0), _DIGITS)
        chance = min(round(float(chances[:, 0].mean()) + cost, _DIGITS), 1.0)
        if not cost:
            return self._faultless(chance)
        is_sure = cost > 2 * losses.std() / len(losses) ** 0.5
        grade: Grade = next((each for least, each in _GRADES if is_sure and cost >= least), "good")
        best = known_first(referee.book, view, best)
        reason = why_better(referee, search.tracker, view, best, played)
        return ReviewedMove(frame, self.number, played, best, grade, chance, cost, 0.0, reason)

    def _faultless(self, chance: float) -> ReviewedMove:
        frame, _, played = self._past
        grade: Grade = "best" if len(self._ranked) > 1 else "forced"
        return ReviewedMove(frame, self.number, played, played, grade, chance, 0.0, 0.0, "")


def _decisions(
    referee: Referee, replay: Replay, seat: int, checkpoint: Checkpoint
) -> Iterator[_Decision]:
    tracker = CardTracker(referee)
    heard = 0
    for number, past in enumerate(past_moves(referee, replay, seat), 1):
        for frame in replay.frames[heard : past.frame]:
            tracker.hear(seen_by(event, seat) for event in frame.events)
        heard = past.frame
        search = Search(referee, shipped_weights(), Random(number), checkpoint)
        search.tracker = tracker.copy()
        yield _Decision(referee, search, past, number)


def _with_luck(replay: Replay, seat: int, moves: list[ReviewedMove]) -> Review:
    """Luck is whatever changed the chance between one move and the next."""
    review = Review(seat, tuple(moves), _result(replay, seat, moves))
    with_luck = (
        replace(move, luck=round(then - move.chance + move.cost, _DIGITS))
        for move, then in zip(moves, review.chances[1:], strict=True)
    )
    return replace(review, moves=tuple(with_luck))


def _result(replay: Replay, seat: int, moves: list[ReviewedMove]) -> float:
    """1 or 0 if the cards decided the seat's game. Otherwise, where its last move left it."""
    position = replay.frames[-1].position
    is_played_out = position.ending in ("played_out", "stalemate") and position.is_in(seat)
    if seat in position.out or is_played_out:
        return float(outcome(position, seat)[goal(replay.rules)])
    return round(moves[-1].chance - moves[-1].cost, _DIGITS) if moves else 0.0
