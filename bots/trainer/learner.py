"""Learning from self-play: proximal policy optimisation, with the gradients written out."""

from collections.abc import Iterator

import numpy as np

from bots.trainer.self_play import TrainingBatch
from shithead_lan.players.builtin.card_traits import Floats, floats
from shithead_lan.players.builtin.features import Features
from shithead_lan.players.builtin.network import HEADS, Weights, judge

LOWER = 192
UPPER = 128
MOVE = 96
BATCH = 1536
PASSES = 2
CLIP = 0.2
# The other parts of the loss.
VALUE_WEIGHT = 4.0
KEPT_WEIGHT = 0.3
_MATRICES = ("lower", "upper", "context", "move")


def fresh_weights(state_inputs: int, move_inputs: int, np_rng: np.random.Generator) -> Weights:
    shapes = {
        "lower": (state_inputs, LOWER),
        "upper": (LOWER, UPPER),
        "context": (UPPER, MOVE),
        "move": (move_inputs, MOVE),
    }
    weights = {name: np_rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    zeros = {"lower_bias": LOWER, "upper_bias": UPPER, "context_bias": MOVE, "score": MOVE}
    weights |= {name: np.zeros(size) for name, size in zeros.items()}
    weights |= {"heads": np.zeros((UPPER, HEADS)), "heads_bias": np.zeros(HEADS)}
    return {name: floats(values) for name, values in weights.items()}


def batches(parts: list[TrainingBatch], np_rng: np.random.Generator) -> Iterator[TrainingBatch]:
    """Every decision that has a result, PASSES times, in a random order."""
    whole = TrainingBatch(*map(np.concatenate, zip(*parts, strict=True)))
    first = np.cumsum(whole.counts) - whole.counts
    order = np.concatenate(
        [np_rng.permutation(np.flatnonzero(whole.followed)) for _ in range(PASSES)]
    )
    for picked in np.array_split(order, max(1, len(order) // BATCH)):
        counts = whole.counts[picked]
        rows = np.repeat(first[picked] - (np.cumsum(counts) - counts), counts)
        moves = whole.moves[rows + np.arange(len(rows))]
        yield TrainingBatch(moves, *(column[picked] for column in whole[1:]))


def loss_and_gradient(
    weights: Weights, batch: TrainingBatch, advantage_scale: float, entropy_bonus: float
) -> tuple[float, Weights]:
    """`advantage_scale` rewards better moves, and `entropy_bonus` an undecided policy."""
    owner = np.repeat(np.arange(len(batch.counts)), batch.counts)
    first = np.cumsum(batch.counts) - batch.counts
    judged = judge(weights, Features(batch.states, batch.moves, owner, first, batch.unseen))
    lower, upper, moves = judged.layers
    policy = np.exp(judged.log_policy)

    advantage = batch.advantage * advantage_scale
    ratio = np.exp(judged.log_policy[first + batch.chosen] - batch.log_policy)
    gain = np.minimum(ratio * advantage, np.clip(ratio, 1 - CLIP, 1 + CLIP) * advantage)
    pull = np.where(gain == ratio * advantage, gain, 0)
    entropy = -np.add.reduceat(policy * judged.log_policy, first)
    d_scores = policy * (pull[owner] + entropy_bonus * (judged.log_policy + entropy[owner]))
    d_scores[first + batch.chosen] -= pull

    chances = np.clip(judged.chances, 1e-6, 1 - 1e-6)
    surprise = -batch.target * np.log(chances) - (1 - batch.target) * np.log(1 - chances)
    kept = np.exp(judged.kept) * batch.unseen + 1e-9
    kept /= kept.sum(axis=1, keepdims=True)
    d_kept = kept * batch.secret.sum(axis=1, keepdims=True) - batch.secret
    d_heads = np.hstack([VALUE_WEIGHT * (judged.chances - batch.target), KEPT_WEIGHT * d_kept])
    loss = VALUE_WEIGHT * surprise.sum() - KEPT_WEIGHT * (batch.secret * np.log(kept)).sum()
    loss -= gain.sum() + entropy_bonus * entropy.sum()

    d_moves = np.where(moves > 0, d_scores[:, None], 0)
    d_context = _sum_by_decision(d_moves, first, batch.counts) * weights["score"]
    d_upper = d_context @ weights["context"].T + d_heads @ weights["heads"].T
    d_upper = np.where(upper > 0, d_upper, 0)
    d_lower = np.where(lower > 0, d_upper @ weights["upper"].T, 0)
    gradient = {"score": d_scores @ moves, "move": batch.moves.T @ d_moves * weights["score"]}
    for name, inputs, d_outputs in (
        ("lower", batch.states, d_lower),
        ("upper", lower, d_upper),
        ("context", upper, d_context),
        ("heads", upper, d_heads),
    ):
        gradient[name] = inputs.T @ d_outputs
        gradient[f"{name}_bias"] = d_outputs.sum(axis=0)
    return float(loss) / len(first), {name: part / len(first) for name, part in gradient.items()}


class Optimiser:
    """Muon for the hidden matrices, and Adam for the rest."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._steps = 0
        self._mean = {name: np.zeros_like(values) for name, values in weights.items()}
        self._square = {name: np.zeros_like(values) for name, values in weights.items()}

    def step(self, gradient: Weights, rate: float) -> None:
        self._steps += 1
        for name, values in self._weights.items():
            mean = self._mean[name]
            square = self._square[name]
            mean += 0.1 * (gradient[name] - mean)
            if name in _MATRICES:
                values *= 1 - 0.02 * rate
                values -= rate * 0.2 * max(values.shape) ** 0.5 * _orthogonal(mean)
            else:
                square += 0.01 * (gradient[name] ** 2 - square)
                values -= rate * mean / (np.sqrt(square / (1 - 0.99**self._steps)) + 1e-8)


def _orthogonal(matrix: Floats) -> Floats:
    """The matrix with every singular value near 1, by Newton-Schulz iteration."""
    matrix = matrix / (float(np.linalg.norm(matrix)) + 1e-12)
    for _ in range(5):
        gram = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * gram @ gram - 4.775 * gram)
    return matrix


def _sum_by_decision(rows: Floats, first: np.ndarray, counts: np.ndarray) -> Floats:
    # The same as np.add.reduceat, which is slow for rows.
    sums = rows[first]
    for nth in range(1, counts.max()):
        having = np.flatnonzero(counts > nth)
        sums[having] += rows[first[having] + nth]
    return sums
