"""The powers that house rules give to cards: one row for each, with its words and its traits.

Every list of powers is derived from these rows. What a power does is in the referee, or, if it
changes what fits, in the rulebook.
"""

from enum import Flag, auto
from typing import Literal, NamedTuple, TypeAlias

Power: TypeAlias = Literal[
    "wild",
    "reset",
    "burn",
    "lower",
    "lower_or_equal",
    "single",
    "invisible",
    "mirror",
    "reverse",
    "skip",
    "force_pick_up",
    "nominate",
    "pass_hands",
    "again",
    "threat",
    "parry",
    "vanish",
    "any_rank",
    "high_or_low",
]


class Trait(Flag):
    ONE_CARD = auto()  # can be given to one card, as well as to a rank
    DEMAND = auto()  # says what may follow it, so a rank has at most one
    SEE_THROUGH = auto()  # is never the top
    MIRRORED = auto()  # is copied by a mirror
    STEERS = auto()  # changes what happens once the cards are laid


class PowerRow(NamedTuple):
    """`label` fits beside a card and `brief` on one. `words` are what players call the power.

    `since` is the first version of a stored game that can have it.
    """

    label: str
    effect: str
    words: str
    traits: Trait = Trait(0)
    brief: str = ""
    since: int = 1


_ACTS = Trait.ONE_CARD | Trait.STEERS

ROWS: dict[Power, PowerRow] = {
    "wild": PowerRow(
        "magic",
        "magic, so it fits on anything",
        "magic, magic card, wild card, wildcard, plays on anything, goes on anything, "
        "fits on anything, play on anything, always playable, trump, trumps, trump card",
    ),
    "reset": PowerRow(
        "resets",
        "any card may follow it",
        "restart, restarts, start again, start over, reset pile",
        Trait.DEMAND,
    ),
    "burn": PowerRow(
        "burns",
        "burns the pile and you go again",
        "clear, clears, clear pile, burn pile, bomb, blow up, nuke, kill, flush, explode",
        Trait.ONE_CARD,
    ),
    "lower": PowerRow(
        "go lower",
        "the next card must be lower",
        "lower than, play lower, strictly lower, under, below",
        Trait.DEMAND,
    ),
    "lower_or_equal": PowerRow(
        "no higher",
        "the next card must be the same or lower",
        "or lower, same or lower, equal or lower, lower or same, or under, or below",
        Trait.DEMAND,
    ),
    "single": PowerRow("one only", "lay only one at a time", "one at a time, only one, singles"),
    "invisible": PowerRow(
        "invisible",
        "the card beneath it counts",
        "transparent, glass, see through, ghost, window",
        Trait.SEE_THROUGH,
        brief="see-thru",
    ),
    "mirror": PowerRow(
        "mirrors",
        "mirrors the card beneath, even a skip, reverse or nomination",
        "copy, copies, copycat, mimic, clone, clones",
        Trait.SEE_THROUGH | Trait.STEERS,
    ),
    "reverse": PowerRow(
        "reverses",
        "reverses the direction of play",
        "change direction, changes direction, reverse direction, switch direction, reversal",
        _ACTS | Trait.MIRRORED,
    ),
    "skip": PowerRow(
        "skips",
        "the next seat misses a turn",
        "miss a turn, miss a go, miss turn, skip a turn, skip a go, skip turn, skip next, "
        "lose a turn",
        _ACTS | Trait.MIRRORED,
    ),
    "force_pick_up": PowerRow(
        "forces pick-up",
        "the next seat must pick up the pile",
        "pick up, pick up pile, next picks up, take the pile",
        _ACTS,
        brief="pick-up",
    ),
    "nominate": PowerRow(
        "nominates",
        "name a seat, which must lay a magic card or pick up",
        "target, choose a player, pick a player, name a player",
        _ACTS | Trait.MIRRORED,
    ),
    "pass_hands": PowerRow(
        "passes hands",
        "all hands are passed",
        "rotate hands, pass cards, pass hand",
        _ACTS,
        brief="passes",
    ),
    "again": PowerRow(
        "go again",
        "you go again, on top of it",
        "play again, another turn, another go, extra turn, extra go, goes again",
        _ACTS,
        since=2,
        brief="again",
    ),
    "threat": PowerRow(
        "threat",
        "a threat, so the next seat must parry or pick up",
        "attack, attacks, threaten, threatens",
        _ACTS,
        since=2,
    ),
    "parry": PowerRow(
        "parries",
        "parries a threat",
        "counter, counters, defend, defence, defense, shield, deflect",
        Trait.ONE_CARD,
        since=2,
    ),
    "vanish": PowerRow(
        "vanishes",
        "leaves the game when the pile is picked up",
        "disappear, disappears, leaves the game, one use",
        Trait.ONE_CARD,
        since=2,
    ),
    "any_rank": PowerRow(
        "any rank",
        "counts as any rank that you name and that fits",
        "any card, chameleon, name a rank",
        since=2,
    ),
    "high_or_low": PowerRow(
        "high or low",
        "you call whether the next card goes higher or lower",
        "higher or lower, lower or higher, low or high, high low, hi lo, up or down, over or under",
        Trait.DEMAND | Trait.STEERS,
        brief="hi or lo",
        since=3,
    ),
}
POWERS: tuple[Power, ...] = tuple(ROWS)
# In the referee's order. Only the first that applies is used.
ENDS_A_TURN: tuple[Power, ...] = ("force_pick_up", "threat", "nominate", "again", "skip")
# In most families, a card with one of these is also `wild`.
USUALLY_MAGIC: frozenset[Power] = frozenset(("reset", "burn", "invisible", "mirror", "any_rank"))


def powers_with(trait: Trait) -> tuple[Power, ...]:
    return tuple(power for power, row in ROWS.items() if trait in row.traits)


def clash(one: Power, other: Power) -> bool:
    """Whether two different powers disagree about what may follow a card."""
    traits = (ROWS[one].traits, ROWS[other].traits)
    decide = all(each & (Trait.DEMAND | Trait.SEE_THROUGH) for each in traits)
    return decide and Trait.DEMAND in traits[0] | traits[1]


def power_label(power: Power, *, brief: bool = False) -> str:
    """One or two words that fit beside a card. A brief label is no wider than a large card."""
    row = ROWS[power]
    return (brief and row.brief) or row.label
