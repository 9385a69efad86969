"""From a seed to a deal. The arena, contests and training all get their luck here."""

import hashlib
from random import Random

import msgspec

from shithead_lan.game.cards import Card
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.external.messages import SEED_BITS

# Every JSON reader holds a whole number below this exactly.
SEED_LIMIT = 2**53


class Deal(msgspec.Struct, frozen=True):
    """All the luck of one game. `seeds` are by seat, for the bots' own random choices."""

    deck: tuple[Card, ...]
    dealer: int
    seeds: tuple[int, ...]


def seeded_rng(*labels: object) -> Random:
    """The generator for a seed and the labels that say what it is for, such as a deal's number."""
    return Random(_joined(labels))


def seeded_deal(rules: Rules, seats: int, *labels: object) -> Deal:
    """The deal for a seed and its labels. A bot's seed is a hash, so it tells nothing of them."""
    deck, dealer = shuffle(seeded_rng(*labels), seats, rules)
    seeds = tuple(_bot_seed(*labels, "seat", seat) for seat in range(seats))
    return Deal(deck, dealer, seeds)


def shuffle(rng: Random, seats: int, rules: Rules) -> tuple[tuple[Card, ...], int]:
    """A shuffled deck, and the seat that deals it."""
    deck = deck_for(rules, seats)
    rng.shuffle(deck)
    # Stored contests chose the dealer after one more draw for each seat, and keep their deals.
    rng.getrandbits(32 * seats)
    return tuple(deck), rng.randrange(seats)


def _bot_seed(*labels: object) -> int:
    digest = hashlib.sha256(_joined(labels).encode()).digest()
    return int.from_bytes(digest) % (1 << SEED_BITS)


def _joined(labels: tuple[object, ...]) -> str:
    return "/".join(map(str, labels))
