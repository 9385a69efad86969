"""Who deals: the latest loser, the loser of rock-paper-scissors, or each seat in turn.

`it_since` has every seat that takes part, with the time at which it became "It" if it still is.
`below(n)` gives a random number from 0 to n - 1.
"""

from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias

import msgspec

from shithead_lan.game.rules.model import Rules

Throw: TypeAlias = Literal["rock", "paper", "scissors"]
THROWS: tuple[Throw, ...] = ("rock", "paper", "scissors")
_BEATEN_BY: dict[Throw, Throw] = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


class Dealer(msgspec.Struct, frozen=True):
    """`throws` is by seat: what the people threw, or else the round that decided, if any did."""

    seat: int
    throws: dict[int, Throw]


def dealer_for(
    rules: Rules,
    number: int,
    it_since: Mapping[int, int | None],
    below: Callable[[int], int],
    thrown: Mapping[int, Throw] | None = None,
) -> Dealer:
    """The dealer of an evening's `number`th game, counted from 1."""
    if rules.dealer == "rotates":
        return Dealer(sorted(it_since)[(number - 1) % len(it_since)], {})
    return choose_dealer(it_since, below, thrown)


def is_left_to_luck(rules: Rules, it_since: Mapping[int, int | None]) -> bool:
    """Whether rock-paper-scissors decides who deals."""
    return rules.dealer != "rotates" and latest_it(it_since) is None


def latest_it(it_since: Mapping[int, int | None]) -> int | None:
    """The seat that became "It" last, or None if nobody is. A tie goes to the lowest seat."""
    titled = {seat: since for seat, since in sorted(it_since.items()) if since is not None}
    return max(titled, key=titled.__getitem__, default=None)


def choose_dealer(
    it_since: Mapping[int, int | None],
    below: Callable[[int], int],
    thrown: Mapping[int, Throw] | None = None,
) -> Dealer:
    """If two or more people have `thrown`, only they take part, and `below` settles a tie."""
    it = latest_it(it_since)
    if it is not None:
        return Dealer(it, {})
    own = {seat: throw for seat, throw in sorted((thrown or {}).items()) if seat in it_since}
    if len(own) < 2:
        return _throw_at_random(sorted(it_since), below)
    return Dealer(_throw_at_random(losers_of(own), below).seat, own)


def losers_of(throws: Mapping[int, Throw]) -> list[int]:
    """The seats whose throw is beaten by another, or all of them if none is."""
    beaten = [seat for seat, throw in throws.items() if _BEATEN_BY[throw] in throws.values()]
    return beaten or list(throws)


def _throw_at_random(seats: list[int], below: Callable[[int], int]) -> Dealer:
    throws: dict[int, Throw] = {}
    while len(seats) > 1:
        throws = {seat: THROWS[below(len(THROWS))] for seat in seats}
        seats = losers_of(throws)
    return Dealer(seats[0], throws)
