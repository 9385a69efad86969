"""Train the network by self-play: `python -m bots.trainer`, from the top of the repository."""

import time
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer

from bots.trainer.house_rules import PRESET_NAMES, random_rules
from bots.trainer.learner import Optimiser, batches, fresh_weights, loss_and_gradient
from bots.trainer.self_play import Games
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.players.builtin import network
from shithead_lan.players.builtin.features import describe
from shithead_lan.store.rules_files import preset

SHIPPED = Path(network.__file__).with_name("weights.npz")
ROUNDS = 1500
# Games between untrained players hardly ever end, so the network first learns to copy greedy.
COPYING_ROUNDS = 5
STEPS = 48  # decisions in each game, in a round
TABLES = 5  # each round, one of them gets new rules
KEPT_TABLES = 2  # except the first of them, whose long games must reach their ends
RATE = 1.5e-3
ENTROPY_BONUS = 0.03
# The policy stays loose at first, so that the network meets every kind of position.
EXPLORING_ROUNDS = 400
EARLY_ADVANTAGE_SCALE = 10.0
ADVANTAGE_SCALE = 35.0
MIXING_FROM = 800  # the round from which greedy takes some seats; a multiple of TABLES
_SEATS = (2, 2, 2, 2, 3, 3, 4, 4, 5, 6)


def train(
    out: Annotated[Path, typer.Option(help="Where to save the weights.")] = SHIPPED,
    rounds: Annotated[int, typer.Option(min=1)] = ROUNDS,
    seed: int = 1,
    resume: Annotated[bool, typer.Option(help="Carry on from the round saved in --out.")] = False,
) -> None:
    """Train the network of the built-in bots, on one core."""
    weights, done = _load(out) if resume else (_untrained(seed), 0)
    rng = Random(f"{seed} {done}")
    np_rng = np.random.default_rng([seed, done])
    optimiser = Optimiser(weights)
    began = time.process_time()
    tables = [_table(number, rng, done >= MIXING_FROM) for number in range(TABLES)]
    finished = 0
    for round_ in range(done, rounds):
        number = round_ % TABLES
        if number >= KEPT_TABLES or round_ == MIXING_FROM + number:
            finished += tables[number].finished
            tables[number] = _table(number, rng, round_ >= MIXING_FROM)
        left = 1 - round_ / rounds
        advantage_scale = EARLY_ADVANTAGE_SCALE if round_ < EXPLORING_ROUNDS else ADVANTAGE_SCALE
        entropy_bonus = ENTROPY_BONUS * (0.15 + 0.85 * left)
        played = [games.play(weights, STEPS, round_ < COPYING_ROUNDS) for games in tables]
        for batch in batches(played, np_rng):
            _, gradient = loss_and_gradient(weights, batch, advantage_scale, entropy_bonus)
            optimiser.step(gradient, RATE * (0.02 + 0.98 * left))
        if (round_ + 1) % 10 == 0 or round_ + 1 == rounds:
            _save(out, weights, round_ + 1)
            games = finished + sum(table.finished for table in tables)
            minutes = (time.process_time() - began) / 60
            print(f"Round {round_ + 1} of {rounds}: {games:,} games, {minutes:.1f} min", flush=True)


def _table(number: int, rng: Random, is_mixing: bool) -> Games:
    """Two thirds of all play is `classic` at two or four seats. A fifth is under random rules."""
    seats = rng.choice(_SEATS)
    if number == 0:
        rules = preset("classic")
        seats = 2
        games = 208
    elif number == 1:
        rules = preset("classic")
        seats = 4
        games = 208
    elif number == 2:
        rules = preset(rng.choice(PRESET_NAMES)).for_game(rng.randint(1, 2))
        games = 96
    else:
        rules = random_rules(rng, seats)
        games = 64
    # A mixed game teaches only one seat, so a crowded table needs more of them.
    mixed = 0.5 if seats == 2 else 0.85
    return Games(rules, seats, games, rng, mixed if is_mixing else 0)


def _untrained(seed: int) -> network.Weights:
    referee = Referee(preset("classic"))
    position = referee.deal(deck_for(referee.rules, 2), 2, 0)
    sample = describe(referee.book, [position], [referee.legal(position)])
    inputs = sample.states.shape[1], sample.moves.shape[1]
    return fresh_weights(*inputs, np.random.default_rng(seed))


def _save(path: Path, weights: network.Weights, rounds: int) -> None:
    partial = path.with_suffix(".partial.npz")
    halved = {name: values.astype(np.float16) for name, values in weights.items()}
    np.savez_compressed(partial, rounds=rounds, **halved)
    partial.replace(path)


def _load(path: Path) -> tuple[network.Weights, int]:
    with np.load(path) as saved:
        weights = {name: saved[name].astype(np.float32) for name in saved.files}
    return weights, int(weights.pop("rounds"))


if __name__ == "__main__":
    with network.one_thread():
        typer.run(train)
