"""Self-play: many games in step under the real referee, turned into batches for the learner."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from shithead_lan.game.moves import Move
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.builtin.card_traits import SLOTS, Floats, Ints, floats, traits_for
from shithead_lan.players.builtin.decisions import advance, next_choice, shuffled
from shithead_lan.players.builtin.features import describe
from shithead_lan.players.builtin.greedy_rivals import GreedyRivals
from shithead_lan.players.builtin.network import (
    OUTCOMES,
    Weights,
    best_rows,
    judge,
    outcome,
    utility,
)

# How far a move is judged by what followed, and not by the network's next estimate (TD's lambda).
POLICY_TRACE = 0.6
VALUE_TRACE = 0.8
_IMITATION_ADVANTAGE = 0.03

# The games that ended in one step, each with its outcome for every seat.
_Endings: TypeAlias = dict[int, list[tuple[bool, bool, bool]]]


class TrainingBatch(NamedTuple):
    """`moves` has `counts` rows for each decision; the rest have one."""

    moves: Floats
    counts: Ints
    states: Floats
    unseen: Floats
    chosen: Ints
    log_policy: Floats
    secret: Floats  # 1 at the slot of a card drawn from the rival's hand, if that card is secret
    advantage: Floats
    target: Floats
    followed: Floats  # 0 if the round ended before anything came of the move


class Games:
    """Games under one set of rules. Each that ends is replaced by a new deal.

    In a share `mixed` of new deals the network has seat 0 and `greedy` has the rest. The network is
    not told which, so it learns not to count on its opponents playing as it does.
    """

    def __init__(self, rules: Rules, seats: int, count: int, rng: Random, mixed: float) -> None:
        self._referee = Referee(rules)
        self._seats = seats
        self._rng = rng
        self._np_rng = np.random.default_rng(rng.getrandbits(64))
        self._mixed = mixed
        self._greedy = GreedyRivals(self._referee, rng.getrandbits(32))
        self._positions, self._choices, self._is_mixed = map(
            list, zip(*(self._deal() for _ in range(count)), strict=True)
        )
        self.finished = 0

    def play(self, weights: Weights, steps: int, copying: bool) -> TrainingBatch:
        """Make `steps` decisions in every game: drawn from the policy, or `copying` greedy."""
        referee = self._referee
        positions = self._positions
        choices = self._choices
        played = []
        chances = []
        turns = []
        endings: list[_Endings] = []
        for _ in range(steps):
            features = describe(referee.book, positions, choices)
            judged = judge(weights, features)
            np_rng = floats(self._np_rng.gumbel(size=len(judged.log_policy)))
            rows = best_rows(judged.log_policy + np_rng, features)
            if copying:
                rows = features.first + np.array(list(map(self._greedy.pick, positions, choices)))
            chosen = rows - features.first
            counts = np.bincount(features.owner)
            seen = (features.moves, counts, features.states, features.unseen)
            played.append((*seen, chosen, judged.log_policy[rows], self._secret_slots()))
            chances.append(judged.chances)
            turns.append([position.turn for position in positions])
            endings.append({})
            for game, number in enumerate(chosen.tolist()):
                position = positions[game]
                choices[game] = advance(referee, position, position.turn, choices[game][number])
                if self._is_mixed[game]:
                    choices[game] = self._greedy.play_up_to(0, position, choices[game])
                if not choices[game]:
                    seats = [0] * self._seats if self._is_mixed[game] else range(self._seats)
                    endings[-1][game] = [outcome(position, seat) for seat in seats]
                    self.finished += 1
                    positions[game], choices[game], self._is_mixed[game] = self._deal()
        columns = map(np.concatenate, zip(*played, strict=True))
        traces = (1.0, 1.0) if copying else (POLICY_TRACE, VALUE_TRACE)
        batch = TrainingBatch(
            *columns, *self._returns(floats(chances), np.array(turns), endings, traces)
        )
        if copying:  # Greedy's move was certain, and is taken to be good.
            sure = np.zeros_like(batch.log_policy)
            return batch._replace(log_policy=sure, advantage=sure + _IMITATION_ADVANTAGE)
        return batch

    def _returns(
        self, chances: Floats, turns: Ints, endings: list[_Endings], lambdas: tuple[float, float]
    ) -> tuple[Floats, Floats, Floats]:
        """Work backwards, from each seat's decision to its previous one."""
        games = np.arange(turns.shape[1])
        traces = floats(lambdas)[:, None]
        ahead = np.full((len(games), self._seats, len(traces), OUTCOMES), np.nan, np.float32)
        errors = np.empty((*turns.shape, len(traces), OUTCOMES), np.float32)
        for step in reversed(range(len(turns))):
            for game, outcomes in endings[step].items():
                ahead[game] = floats(outcomes)[:, None]
            estimate = chances[step][:, None]
            errors[step] = ahead[games, turns[step]] - estimate
            ahead[games, turns[step]] = estimate + traces * np.nan_to_num(errors[step])
        errors = errors.reshape(-1, len(traces), OUTCOMES)
        followed = floats(~np.isnan(errors[:, 0, 0]))
        errors = np.nan_to_num(errors)
        target = chances.reshape(-1, OUTCOMES) + errors[:, 1]
        return errors[:, 0] @ utility(self._referee.rules), target, followed

    def _secret_slots(self) -> Floats:
        slot_of = traits_for(self._referee.book).slot_of
        draw = self._rng.random
        slots = []
        for position in self._positions:
            assert position.turn is not None
            rival = position.seats[position.next_in(position.turn)]
            card = rival.hand[int(draw() * len(rival.hand))] if rival.hand else None
            slots.append(slot_of[card] if card and card not in rival.known else -1)
        return floats(np.array(slots)[:, None] == np.arange(SLOTS))

    def _deal(self) -> tuple[Position, Sequence[Move], bool]:
        is_mixed = self._rng.random() < self._mixed
        while True:
            position = shuffled(self._referee, self._seats, self._rng)
            choice = next_choice(self._referee, position)
            if is_mixed:
                choice = self._greedy.play_up_to(0, position, choice)
            if choice:
                return position, choice, is_mixed
