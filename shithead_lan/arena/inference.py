"""What counts of games allow one to conclude: an interval for a share, and a sequential test.

The games of one deal are played with the same cards, so deals are the sample, not games.
"""

from collections import Counter
from math import lgamma, log, sqrt
from typing import TypeAlias

import msgspec

# For each (games in which it happened, games played) of a deal, how many deals went that way.
ByDeal: TypeAlias = Counter[tuple[int, int]]

Z_95 = 1.96
# The weight of the guess that games are independent, in the units of a binomial variance.
_PRIOR_VARIANCE = 3.0
# Of two equal bots, the chance that the test ever calls one better.
_FALSE_ALARMS = 0.05
_LLR_BOUND = log(1 / _FALSE_ALARMS)
# The test's alternative is Beta(this, this): the better bot takes up to about 3 in 4 swept deals.
_SPREAD = 8


def interval(by_deal: ByDeal) -> tuple[float, float]:
    """A 95% interval for a share of games: Wilson's, for as many games as these are worth.

    They are worth more than their number if the deals vary less than independent games would, and
    fewer if they vary more. With few hits that is hard to tell, so it leans to independence.
    """
    games = sum(played * deals for (_, played), deals in by_deal.items())
    if not games:
        return 0.0, 1.0
    share = total(by_deal) / games
    variance = sum(
        (hits - share * played) ** 2 * n for (hits, played), n in sorted(by_deal.items())
    )
    freedom = max(by_deal.total() - 1, 1)
    variance *= (freedom + 1) / freedom
    design_effect = (variance + _PRIOR_VARIANCE) / (games * share * (1 - share) + _PRIOR_VARIANCE)
    # Student's t to first order, since the variance is itself an estimate.
    t = Z_95 * (1 + (Z_95**2 + 1) / (4 * freedom))
    pull = t**2 * design_effect / games
    middle = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return round(max(middle - margin, 0.0), 4), round(min(middle + margin, 1.0), 4)


def total(by_deal: ByDeal) -> int:
    return sum(hits * deals for (hits, _), deals in by_deal.items())


class Sprt(msgspec.Struct, frozen=True):
    """The test of `--sprt`. `better` is a place in `bots`, once `llr` has reached `bound`.

    `sweeps` counts, for each bot, the deals of which it won both games.
    """

    better: int | None
    sweeps: tuple[int, int]
    llr: float
    bound: float


def sprt(first: int, second: int) -> Sprt:
    """A mixture sequential probability ratio test, of the deals that each of two bots swept.

    Equal bots are equally likely to sweep a deal. The likelihood ratio against that is then a
    martingale, so it may be looked at after every deal (Ville's inequality).
    """
    mixture = _log_beta(_SPREAD + first, _SPREAD + second) - _log_beta(_SPREAD, _SPREAD)
    llr = mixture + (first + second) * log(2)
    leader = 1 if second > first else 0
    better = leader if llr >= _LLR_BOUND else None
    return Sprt(better, (first, second), round(llr, 3), round(_LLR_BOUND, 3))


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
