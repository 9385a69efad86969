"""What the pile asks of the next card, and why, in a few words."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from shithead_lan.game.cards import RANK_OF, SLOT_OF, Card
from shithead_lan.game.moves import Call
from shithead_lan.game.rules.describe import rank_name, rank_ranges
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import View, imagine
from shithead_lan.text import listed
from shithead_lan.ui.common.glyphs import card_name

ANYTHING = "any card"


def demand_of(rules: Rules, view: View, spell: Callable[[Iterable[Card]], str]) -> tuple[str, str]:
    """The words that follow "play", and an aside that may be empty. `spell` names cards."""
    if view.must == "wild":
        return "a magic card", "nominated"
    if view.must == "parry":
        return "a card that parries", "under threat"
    if view.must and view.must in RANK_OF:
        return f"the {card_name(rules, view.must)}", "to open the game"
    if view.must:
        # Not "4s", which typed back is the four of spades.
        return f"any {rank_name(rules, view.must)}", "to open the game"
    if view.top is None:
        return ANYTHING, "no card on the pile counts" if view.pile else "the pile is empty"
    if view.top in SLOT_OF:
        return "on the card that is being turned up", ""
    demand, reason = _demand_of_top(rules, view.top, view.call)
    demand += _exceptions(rules, view)
    uppermost = spell(view.pile[-1:])
    if imagine(view).counted_pile()[-1] != view.top:
        return demand, f"the card under {uppermost} counts"
    if view.pile[-1] != view.top:
        return demand, f"{uppermost} counts as {rank_name(rules, RANK_OF[view.top])}"
    return demand, f"{uppermost} {reason}" if reason else ""


def _demand_of_top(rules: Rules, top: Card, call: Call | None) -> tuple[str, str]:
    rank = rank_name(rules, RANK_OF[top])
    followers = rules.followed_by.get(RANK_OF[top])
    if followers is not None:
        if not followers:
            return "nothing", "blocks the pile"
        return f"only {rank_ranges(rules, followers)}".replace("-", " to "), "allows nothing else"
    match rulebook_for(rules).demand(top, call):
        case "reset":
            return ANYTHING, "resets the pile"
        case "lower":
            return f"lower than {rank}", "asks for lower"
        case "lower_or_equal":
            return f"{rank} or lower", "was called lower" if call else "allows nothing higher"
        case "higher":
            return f"higher than {rank}", ""
    return f"{rank} or higher", "was called higher" if call else ""


def _exceptions(rules: Rules, view: View) -> str:
    """The ranks that `fits_on` lets on to this pile, or keeps off it, against the usual test."""
    if not rules.fits_on:
        return ""
    fitting = rulebook_for(rules).fitting(imagine(view))
    usual = rulebook_for(replace(rules, fits_on={})).fitting(imagine(view))

    def named(cards: frozenset[Card]) -> str:
        ranks = {RANK_OF[card] for card in cards}
        return listed((rank_name(rules, rank) for rank in rules.fits_on if rank in ranks), "or")

    text = ""
    if fitting - usual:
        text += f", or any {named(fitting - usual)}"
    if usual - fitting:
        text += f", but no {named(usual - fitting)}"
    return text
