import functools
import random

import pytest

from shithead_lan.deal import group
from shithead_lan.table.wire import codec
from tests.simulation.world import World, share_checks
from tests.support import toy_group

# Real arithmetic, remembered: several peers in one process check the same proofs.
_multiply = functools.lru_cache(maxsize=200_000)(group.multiply)
_add = functools.lru_cache(maxsize=200_000)(group.add)
_verifies = functools.lru_cache(maxsize=2000)(codec._verifies)


@pytest.fixture(autouse=True)
def _remember_signatures(monkeypatch):
    monkeypatch.setattr(codec, "_verifies", _verifies)


@pytest.fixture
def real_world(monkeypatch):
    """Makes Worlds with real proofs and signatures, whose games repeat from their seed."""
    rng = random.Random()
    monkeypatch.setattr(group, "multiply", _multiply)
    monkeypatch.setattr(group, "add", _add)
    monkeypatch.setattr(group, "random_scalar", lambda: rng.randrange(1, group.ORDER))
    share_checks(monkeypatch)
    return functools.partial(_world, rng)


@pytest.fixture
def toy_world(monkeypatch):
    """Makes Worlds with real signatures, whose proofs run on a fast stand-in for the group."""
    rng = random.Random(0)
    toy_group.install(monkeypatch, rng)
    share_checks(monkeypatch)
    return functools.partial(_world, rng)


def _world(rng, *arguments, **options):
    world = World(*arguments, **options)
    world.reseed_proofs = rng.seed
    return world
