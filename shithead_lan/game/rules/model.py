"""A resolved set of house rules, as plain data."""

from typing import Literal

import msgspec

from shithead_lan.game.always_written import always_written
from shithead_lan.game.cards import Rank
from shithead_lan.game.rules.powers import POWERS as POWERS
from shithead_lan.game.rules.powers import Power as Power

# Ends the name of rules that are no longer those that they came from.
CHANGED = " (changed)"
FORMAT_VERSION = 1  # of a rules file


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """House rules. `powers` is keyed by a rank (`9`) or by one card (`9C`).

    The keys after `powers` are left out of JSON while they are at their defaults.
    """

    name: str = always_written("house rules")
    description: str = always_written("")
    aces: Literal["high", "low"] = always_written("high")
    jokers: bool = always_written(False)
    opening: Rank = always_written("2")
    goal: Literal["last_loses", "first_wins"] = always_written("last_loses")
    voluntary_pick_up: bool = always_written(False)
    pick_up_takes_face_up: bool = always_written(False)
    chance: bool = always_written(False)
    not_on_lower: tuple[Rank, ...] = always_written(())
    skips_stack: bool = always_written(True)
    fours_ignore_invisible: bool = always_written(False)
    pass_direction: Literal["left", "right", "alternate"] = always_written("left")
    stalemate_after: int = always_written(150)
    powers: dict[str, tuple[Power, ...]] = always_written({})

    fits_on: dict[Rank, tuple[Rank, ...]] = {}
    followed_by: dict[Rank, tuple[Rank, ...]] = {}
    hand_size: int = 3
    table_cards: int = 3
    decks: Literal["auto", 1, 2] = "auto"
    two_decks_from: Literal["auto"] | int = "auto"
    stock: Literal["rest", "dealt"] | int = "rest"
    dealer: Literal["loser", "rotates"] = "loser"
    opener: Literal["called", "race", "dealers_left", "face_up"] = "called"
    opening_suits: tuple[str, ...] = ()
    starter_card: bool = False
    chance_only_when_stuck: bool = False
    chance_on_empty_pile: bool = False
    pick_up_takes_several: bool = False
    reverses_stack: bool = False
    burn_needs_pile: bool = False
    hand_with_face_up: bool = False
    magic_finish: bool = True
    jump_in: bool = False
    throw_in: bool = False
    must_beat: bool = False

    def __post_init__(self) -> None:
        # `omit_defaults` compares by identity, and a word from a file or a pickle is a copy.
        for key, default in LATER_DEFAULTS.items():
            if type(default) is str and getattr(self, key) == default:
                msgspec.structs.force_setattr(self, key, default)

    def __hash__(self) -> int:
        return hash((self.name, frozenset(self.powers)))

    def for_game(self, number: int) -> "Rules":
        """The rules of an evening's `number`th game, counted from 1: passing has a direction."""
        if self.pass_direction != "alternate":
            return self
        return msgspec.structs.replace(self, pass_direction="left" if number % 2 else "right")


_FIRST_LATER = Rules.__struct_fields__.index("powers") + 1
# The keys that are left out of JSON at their defaults. No game of version 1 has any of them.
LATER_DEFAULTS: dict[str, object] = dict(
    zip(
        Rules.__struct_fields__[_FIRST_LATER:],
        Rules.__struct_defaults__[_FIRST_LATER:],
        strict=True,
    )
) | {"fits_on": {}, "followed_by": {}}
