from random import Random

import numpy as np
import pytest

from bots.trainer import __main__ as trainer
from bots.trainer.house_rules import random_rules
from bots.trainer.learner import batches, loss_and_gradient
from bots.trainer.measure import measure
from bots.trainer.self_play import Games
from shithead_lan.players.builtin.network import shipped_weights


def test_the_gradient_is_the_slope_of_the_loss():
    rng = Random(1)
    np_rng = np.random.default_rng(1)
    lessons = Games(random_rules(rng, 3), 3, 8, rng, mixed=0.5).play(
        shipped_weights(), 24, copying=False
    )
    batch = next(batches([lessons], np_rng))
    weights = {name: values.astype(float) for name, values in shipped_weights().items()}
    _, gradient = loss_and_gradient(weights, batch, 10, 0.03)
    assert gradient.keys() == weights.keys() - {"rounds"}
    for name, slopes in gradient.items():
        step = slopes / np.linalg.norm(slopes) * 1e-3
        up, down = (
            loss_and_gradient(weights | {name: weights[name] + way}, batch, 10, 0.03)[0]
            for way in (step, -step)
        )
        assert (up - down) / 2 == pytest.approx((slopes * step).sum(), rel=0.05), name


def test_it_trains_and_resumes_a_network_of_the_shipped_shape(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "STEPS", 3)
    monkeypatch.setattr(trainer, "COPYING_ROUNDS", 1)
    out = tmp_path / "weights.npz"
    saved = []
    for rounds in (1, 2):
        trainer.train(out, rounds, resume=rounds > 1)
        with np.load(out) as file:
            saved.append(dict(file))
    assert [each["rounds"] for each in saved] == [1, 2]
    assert not np.array_equal(saved[0]["lower"], saved[1]["lower"])
    assert all(saved[1][name].shape == values.shape for name, values in shipped_weights().items())


def test_measuring_counts_every_game_once(capsys):
    measure(["greedy", "random"], games=10, rules="random")
    shares = [part.split()[-4] for part in capsys.readouterr().out.split(";")[0].split("),")]
    first, last, stalemates = (float(share.rstrip("%")) for share in shares)
    assert first + last == 100
    assert stalemates <= last
