"""Warnings, each with its fix, about rules with a part that does nothing, or does it twice.

They are found in resolved rules, wherever those came from. Typed rules that may mean something
other than what would be played are refused instead, in `ambiguity`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from shithead_lan.game.cards import JOKER
from shithead_lan.game.rules.describe import holder_name, plurals, ranks_that_ask_lower
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import is_dead_end
from shithead_lan.game.rules.powers import ENDS_A_TURN
from shithead_lan.game.rules.rulebook import Rulebook, rulebook_for
from shithead_lan.game.rules.settings import SETTINGS, missing_for

_BARE = Rules()
# From this many entries, a `fits_on` table is probably a way of saying `must_beat`.
_MOST_RANKS = 7


class RulesWarning(NamedTuple):
    """Two sentences. The `fix` speaks of a rules file."""

    problem: str
    fix: str


def warnings(rules: Rules) -> list[str]:
    return [" ".join(warning) for warning in find_warnings(rules)]


def find_warnings(rules: Rules) -> list[RulesWarning]:
    book = rulebook_for(rules)
    return [*_idle_powers(book), *_odd_tables(book), *_idle_settings(rules)]


def _idle_powers(book: Rulebook) -> Iterator[RulesWarning]:
    rules = book.rules
    for holder, powers in rules.powers.items():
        ending = [power for power in ENDS_A_TURN if power in powers]
        if len(ending) > 1:
            overruled = f"{ending[0]} comes first, so {ending[1]} almost never counts."
            yield RulesWarning(f"{holder_name(rules, holder)}: {overruled}", "Keep one.")
    threats = book.cards_with("threat")
    parries = book.cards_with("parry")
    if parries and not threats:
        yield RulesWarning(
            "No card threatens, so there is nothing to parry.", "Give a card threat."
        )
    if threats and not parries and not rules.burn_needs_pile:
        yield RulesWarning("No card parries, so every threat is a pick-up.", "Give a card parry.")
    if not rules.jokers and any(holder.startswith(JOKER) for holder in rules.powers):
        yield RulesWarning("Jokers have powers, but are not in the deck.", "Write jokers = true.")


def _odd_tables(book: Rulebook) -> Iterator[RulesWarning]:
    rules = book.rules
    for rank in rules.followed_by:
        if is_dead_end(rules, rank):
            yield RulesWarning(
                f"{holder_name(rules, rank)}s go again, but nothing may follow them.",
                f"Add a rank to followed_by.{rank}.",
            )
    for rank in rules.not_on_lower:
        if "wild" not in book.rank_powers(rank):
            yield RulesWarning(
                f"{holder_name(rules, rank)}s are not magic, so not_on_lower does nothing to them.",
                f"Take {rank} out of it.",
            )
    lower = [rank for rank in ranks_that_ask_lower(rules) if rank not in rules.followed_by]
    if lower and len(rules.fits_on) >= _MOST_RANKS:
        yield RulesWarning(
            f"fits_on decides what goes on {plurals(rules, lower)}, whatever they ask for.",
            "If it is there to keep equal cards off, delete it and write must_beat = true.",
        )


def _idle_settings(rules: Rules) -> Iterator[RulesWarning]:
    for key in SETTINGS:
        missing = missing_for(rules, key)
        if not missing or getattr(rules, key) == getattr(_BARE, key):
            continue
        if missing == "decks":
            yield RulesWarning(
                f"{key} changes nothing while decks is set.", 'Write decks = "auto".'
            )
        elif missing == "stock":
            yield RulesWarning(f"{key} changes nothing without a stock.", 'Write stock = "rest".')
        else:
            fix = f"Write {missing} = true." if missing in SETTINGS else f"Give a card {missing}."
            yield RulesWarning(f"{key} changes nothing without {missing}.", fix)
