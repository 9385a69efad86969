"""Weighing one seat's moves: by the network alone, or by short rollouts on guessed deals.

Every move is tried on the same deals, so that luck cancels out of the comparison. In a rollout all
seats play the network's first choice, and the network then says how the seat stands. A bot cannot
know how well its rivals play, so on every other deal it lets them play as `greedy`.
"""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from shithead_lan.game.cards import CARDS
from shithead_lan.game.moves import Jump, Move
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import View, imagine
from shithead_lan.players.base import Checkpoint
from shithead_lan.players.builtin.baseline import harder_call
from shithead_lan.players.builtin.card_tracker import CardTracker
from shithead_lan.players.builtin.card_traits import Floats, floats, traits_for
from shithead_lan.players.builtin.decisions import advance, distinct, likeness
from shithead_lan.players.builtin.features import describe
from shithead_lan.players.builtin.greedy_rivals import GreedyRivals
from shithead_lan.players.builtin.network import (
    OUTCOMES,
    Judgement,
    Weights,
    best_rows,
    judge,
    one_thread,
    outcome,
)

ROUNDS = 6
DEALS_A_ROUND = 24
# A rollout is scored at each of the seat's next decisions, and the scores are averaged. With no
# stock there is less luck to blur a long rollout, and more that the network misjudges.
DEPTH = 3
ENDGAME_DEPTH = 6
MOST_CANDIDATES = 5
# In log odds: a move that the network likes this much less than its favourite is not tried.
LONGEST_SHOT = 5.0
# What a unit of those log odds is worth beside the rollouts' result. It settles close calls.
TRUST = 0.003
# A move drops out once it is this many standard errors behind, or could gain only TOO_LITTLE.
CONFIDENCE = 1.5
TOO_LITTLE = 0.002


class Ranked(NamedTuple):
    move: Move
    log_odds: float  # against the network's favourite, so 0 or less


class Weighed(NamedTuple):
    move: Move
    chances: Floats  # by outcome


@dataclass(slots=True)
class _Rollout:
    number: int
    position: Position
    choice: Sequence[Move]
    rivals: GreedyRivals | None  # With None, the network plays the other seats.
    to_score: int  # How many of the seat's decisions are still to be scored.


class Search:
    """Thinks for one seat in one game. Tell `tracker` the events that the seat sees."""

    def __init__(
        self,
        referee: Referee,
        weights: Weights,
        rng: Random,
        checkpoint: Checkpoint,
        greedy: GreedyRivals | None = None,
    ) -> None:
        self._greedy = greedy
        self.tracker = CardTracker(referee)
        self._referee = referee
        self._weights = weights
        self._rng = rng
        self._checkpoint = checkpoint

    def rank(self, view: View, legal: Sequence[Move]) -> list[Ranked]:
        """The moves that differ, in the network's order."""
        book = self._referee.book
        moves = distinct(legal)
        if view.phase == "high_or_low":
            usual = harder_call(book, view.top)
            return [Ranked(usual, 0.0), *(Ranked(move, -1.0) for move in moves if move != usual)]
        if view.turn != view.seat:
            # Jumping in is seldom wrong, and the more cards the better.
            jumps = sorted(moves, key=lambda move: -len(move.cards) if type(move) is Jump else 0)
            return [Ranked(move, -1.0 if move == Jump() else 0.0) for move in jumps]
        scores = self._judge(view, moves).log_policy
        ranked: dict[object, Ranked] = {}
        for number in np.argsort(-scores, kind="stable"):
            log_odds = float(scores[number] - scores.max())
            ranked.setdefault(likeness(book, moves[number]), Ranked(moves[number], log_odds))
        return list(ranked.values())

    def estimate(self, view: View) -> Floats | None:
        """The seat's chances by outcome, with no search. None if the network cannot say."""
        if not _is_for_the_network(view):
            return None
        return floats(self._judge(view, [Jump()]).chances[0])

    def race(
        self,
        view: View,
        candidates: Sequence[Ranked],
        worth: Floats,
        rounds: int,
        deadline: float = math.inf,
    ) -> list[Weighed]:
        """The candidates, best first by `worth` of outcomes. Empty if there was no time at all."""
        deals = self.deals(view)
        racing = list(candidates)
        results = np.empty((0, len(racing), OUTCOMES), np.float32)
        beaten: list[Weighed] = []
        for _ in range(rounds):
            moves = [candidate.move for candidate in racing]
            try:
                more = self.roll_out(view, list(islice(deals, DEALS_A_ROUND)), moves, deadline)
            except TimeoutError:
                break
            results = np.concatenate([results, more])
            scores = results @ worth + TRUST * floats([each.log_odds for each in racing])
            order = np.argsort(-scores.mean(axis=0), kind="stable")
            gaps = scores[:, order] - scores[:, order[:1]]
            best_case = gaps.mean(axis=0) + CONFIDENCE * gaps.std(axis=0) / math.sqrt(len(gaps))
            best_case[0] = math.inf
            staying = order[best_case > TOO_LITTLE]
            going = order[best_case <= TOO_LITTLE]
            beaten[:0] = [Weighed(moves[n], results[:, n].mean(axis=0)) for n in going]
            racing = [racing[n] for n in staying]
            results = results[:, staying]
            if len(racing) == 1:
                break
        if not len(results):
            return []
        means = results.mean(axis=0)
        return [Weighed(each.move, means[n]) for n, each in enumerate(racing)] + beaten

    def deals(self, view: View) -> Iterator[Position]:
        """Endless guesses at the unseen cards. Hands lean to the cards that players keep."""
        if not _is_for_the_network(view):
            return self.tracker.deals(view, self._rng)
        kept = self._judge(view, [Jump()]).kept[0]
        odds = np.exp(kept - kept.max()).tolist()
        slot_of = traits_for(self._referee.book).slot_of
        return self.tracker.deals(view, self._rng, {card: odds[slot_of[card]] for card in CARDS})

    def roll_out(
        self,
        view: View,
        deals: Sequence[Position],
        moves: Sequence[Move],
        deadline: float = math.inf,
    ) -> Floats:
        """The seat's chances, by deal, move and outcome. Raises TimeoutError at the deadline."""
        seat = view.seat
        assert seat is not None
        depth = DEPTH if view.stock_count else ENDGAME_DEPTH
        rollouts: list[_Rollout] = []
        for number, deal in enumerate(deals):
            self._check(deadline)
            rivals = self._greedy if number % 2 else None
            for move in moves:
                position = deal.copy()
                choice = advance(self._referee, position, seat, move)
                rollouts.append(_Rollout(len(rollouts), position, choice, rivals, depth))
        totals = np.zeros((len(rollouts), OUTCOMES), np.float32)
        with one_thread():
            while rollouts := _unfinished(rollouts, seat, totals):
                self._check(deadline)
                self._decide(rollouts, seat, totals)
        return floats(totals / depth).reshape(len(deals), len(moves), OUTCOMES)

    def _decide(self, rollouts: list[_Rollout], seat: int, totals: Floats) -> None:
        """Make one decision in every rollout. Where it is the seat's own, score it."""
        positions = [each.position for each in rollouts]
        features = describe(self._referee.book, positions, [each.choice for each in rollouts])
        judged = judge(self._weights, features)
        own = [row for row, position in enumerate(positions) if position.turn == seat]
        totals[[rollouts[row].number for row in own]] += judged.chances[own]
        for row in own:
            rollouts[row].to_score -= 1
        picks = best_rows(judged.log_policy, features) - features.first
        for each, pick in zip(rollouts, picks.tolist(), strict=True):
            if each.to_score:
                move = each.choice[pick]
                each.choice = advance(self._referee, each.position, each.position.turn, move)

    def _judge(self, view: View, moves: Sequence[Move]) -> Judgement:
        with one_thread():
            return judge(self._weights, describe(self._referee.book, [imagine(view)], [moves]))

    def _check(self, deadline: float) -> None:
        self._checkpoint()
        if time.monotonic() >= deadline:
            raise TimeoutError


def shortlist(ranked: Sequence[Ranked]) -> list[Ranked]:
    """The moves that are worth a search."""
    return [each for each in ranked[:MOST_CANDIDATES] if each.log_odds > -LONGEST_SHOT]


def _is_for_the_network(view: View) -> bool:
    """It has not learnt jumping in, or calling higher or lower."""
    return view.turn == view.seat and view.phase != "high_or_low"


def _unfinished(rollouts: list[_Rollout], seat: int, totals: Floats) -> list[_Rollout]:
    """Those that wait for the network. Where the seat's game has ended, its outcome is scored."""
    waiting = []
    for each in rollouts:
        if not each.to_score:
            continue
        if each.rivals:
            each.choice = each.rivals.play_up_to(seat, each.position, each.choice)
        if each.choice and seat not in each.position.out:
            waiting.append(each)
        else:
            totals[each.number] += each.to_score * floats(outcome(each.position, seat))
    return waiting
