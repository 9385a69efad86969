"""House rules in plain words, for someone who has read nothing else.

What is said about which card fits on which comes from the rulebook's answers, and not from the
names of the powers, so that no table of `fits_on` or `followed_by` can make it untrue.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from shithead_lan.game.cards import (
    JOKER,
    MOST_SEATS,
    RANK_OF,
    RANK_WORDS,
    SUIT_WORDS,
    Rank,
    ranks_in_order,
)
from shithead_lan.game.moves import CALLS, Call
from shithead_lan.game.rules.decks import most_seats
from shithead_lan.game.rules.model import CHANGED, Rules
from shithead_lan.game.rules.powers import (
    ENDS_A_TURN,
    ROWS,
    USUALLY_MAGIC,
    Power,
    Trait,
    powers_with,
)
from shithead_lan.game.rules.powers import power_label as power_label
from shithead_lan.game.rules.rulebook import Rulebook, meets, rulebook_for
from shithead_lan.game.rules.settings import SETTINGS, has_effect
from shithead_lan.text import counted, listed

_GOALS = {
    "last_loses": "Get rid of all your cards: the last one holding any loses.",
    "first_wins": "Get rid of all your cards: the first to do so wins.",
}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")
_BARE = Rules()
_WIDTH = 70
_MOST_NAMED = 3  # exceptions, before a list of the other ranks is easier to read
_PASSING = {
    "left": " to the left",
    "right": " to the right",
    "alternate": " left, or right in every second game",
}
_JOKER_WORDS = {"XR": "Red joker", "XB": "Black joker"}


def how_to_play(rules: Rules) -> list[str]:
    """The game itself, with these rules' goal and deal."""
    hand = _cards(rules.hand_size)
    lines = [goal(rules)]
    if rules.table_cards:
        lines += [
            f"You have {_cards(rules.table_cards)} face down, {_NUMBERS[rules.table_cards]} face "
            f"up and {_NUMBERS[rules.hand_size]} in hand.",
            "First choose your face-up cards. High and magic cards are best.",
        ]
    else:
        lines.append(f"You have {hand} in hand, and none on the table.")
    height = "higher than the top card" if rules.must_beat else "equal to the top card or higher"
    lines += [
        f"On your turn lay cards of one rank, {height}.",
        "If nothing fits, you pick up the whole pile.",
    ]
    if rules.stock not in ("dealt", 0):
        lines.append(f"While the stock lasts, you draw back up to {hand}.")
    lines.append("Four of a rank in a row burn the pile: it is gone, and you go again.")
    if rules.table_cards:
        lines.append("With no hand, play your face-up cards; then flip the rest blind.")
    return lines


def explain(rules: Rules) -> list[str]:
    """What these rules add to `how_to_play`: the cards that are special, then the settings."""
    holders = _in_order(rules, {*rules.powers, *rules.fits_on, *rules.followed_by})
    cards = [line for holder in holders for line in _card_lines(rules, holder)]
    return [*(cards or ["No card has a power."]), *_setting_lines(rules)]


def card_sentence(rules: Rules, holder: str) -> str:
    """All that a rank or one card does: `10: magic, so it fits on anything; burns the pile...`."""
    return (
        f"{holder_name(rules, holder)}: {'; '.join(effects_of(rules, holder)) or 'a plain card'}."
    )


def effects_of(rules: Rules, holder: str) -> list[str]:
    """What a rank does, or what one card does beyond its rank: a clause for each thing."""
    book = rulebook_for(rules)
    clauses = []
    if holder not in RANK_OF:
        clauses += [_what_it_fits_on(book, holder), _what_may_follow(book, holder)]
    clauses += [_other_effect(book, holder, power) for power in rules.powers.get(holder, ())]
    return [clause for clause in clauses if clause]


def holders_in_order(*rules: Rules) -> list[str]:
    """The ranks and cards that have powers under any of these rules, from the lowest up."""
    return _in_order(rules[0], {holder for each in rules for holder in each.powers})


def ranks_in_deck(rules: Rules) -> list[Rank]:
    return [rank for rank in ranks_in_order(rules.aces == "low") if rules.jokers or rank != JOKER]


def ranks_that_ask_lower(rules: Rules) -> list[Rank]:
    asking = {"lower", "lower_or_equal"}
    return [rank for rank in ranks_in_deck(rules) if asking & {*rules.powers.get(rank, ())}]


def goal(rules: Rules) -> str:
    return _GOALS[rules.goal]


def rank_ranges(rules: Rules, ranks: Sequence[Rank]) -> str:
    """Ranks as a rules file may have them: `2, 7-A`, or `nothing`."""
    order = ranks_in_order(rules.aces == "low")
    runs = [list(run) for chosen, run in groupby(order, ranks.__contains__) if chosen]
    words = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)
    return ", ".join(words) or "nothing"


def rank_name(rules: Rules, rank: Rank) -> str:
    """One card of the rank in a sentence: `7`, `jack`, `ace`, or `one` when aces are low."""
    if rank == "A" and rules.aces == "low":
        return "one"
    return rank if rank.isdigit() else RANK_WORDS[rank]


def plurals(rules: Rules, ranks: Sequence[Rank], joiner: str = "and") -> str:
    """Ranks in a sentence: `7s and jacks`."""
    return listed((f"{rank_name(rules, rank)}s" for rank in ranks), joiner)


def loser_title(rules: Rules) -> str:
    return "It" if rules.name.removesuffix(CHANGED) == "it" else "the shithead"


def holder_name(rules: Rules, holder: str) -> str:
    """A rank or one card, to start a sentence: `7`, `Jack`, `9 of clubs`."""
    if holder in _JOKER_WORDS:
        return _JOKER_WORDS[holder]
    name = rank_name(rules, RANK_OF.get(holder, holder)).capitalize()
    return f"{name} of {SUIT_WORDS[holder[-1]]}" if holder in RANK_OF else name


def _in_order(rules: Rules, holders: set[str]) -> list[str]:
    ranks = ranks_in_order(rules.aces == "low")
    return sorted(holders, key=lambda holder: (ranks.index(RANK_OF.get(holder, holder)), holder))


def _card_lines(rules: Rules, holder: str) -> list[str]:
    """As many of the holder's effects on each line as fit."""
    lines: list[str] = []
    for effect in effects_of(rules, holder):
        if lines and len(f"{lines[-1]}; {effect}") <= _WIDTH:
            lines[-1] = f"{lines[-1].removesuffix('.')}; {effect}."
        else:
            lines.append(f"{holder_name(rules, holder)}: {effect}.")
    return lines


def _what_it_fits_on(book: Rulebook, rank: Rank) -> str:
    rules = book.rules
    powers = book.rank_powers(rank)
    if "wild" not in powers and rank not in rules.fits_on:
        return "not magic" if powers & USUALLY_MAGIC else ""
    tops = [top for top in ranks_in_deck(rules) if book.can_be_top(top)]
    allowed = [top for top in tops if book.rank_fits(rank, top)]
    barred = [top for top in tops if top not in allowed]
    if not allowed:
        words = "fits only on an empty pile"
    elif len(barred) > _MOST_NAMED:
        words = f"fits only on {rank_ranges(rules, allowed)}"
    elif barred:
        words = f"fits on anything but {plurals(rules, barred, 'or')}"
    else:
        words = "fits on anything"
    if not all(book.rank_fits(rank, top, "lower") for top in allowed):
        words += ", unless lower is called"
    if "wild" not in powers:
        return words
    return f"magic, but it {words}" if "only" in words else f"magic, so it {words}"


def _what_may_follow(book: Rulebook, top: Rank) -> str:
    demands = book.rank_powers(top) & {*powers_with(Trait.DEMAND)}
    if not book.can_be_top(top) or not (demands or top in book.rules.followed_by):
        return ""
    if demands:
        (power,) = demands
        if all(_keeps_its_word(book, top, call) for call in CALLS):
            return ROWS[power].effect
    if "high_or_low" not in demands:
        return f"{_followers(book, top, None)} may follow it"
    return (
        f"call higher, and {_followers(book, top, 'higher')} may follow it, "
        f"or lower, and {_followers(book, top, 'lower')} may"
    )


def _keeps_its_word(book: Rulebook, top: Rank, call: Call) -> bool:
    """Whether what the top asks for is what fits on it. Magic cards say where else they fit."""
    demand = book.demand(book.a_card_of(top), call)
    for rank in ranks_in_deck(book.rules):
        is_promised = meets(demand, book.ranks.index(rank) - book.ranks.index(top))
        speaks_for_itself = "wild" in book.rank_powers(rank) and demand != "reset"
        if book.rank_fits(rank, top, call) != is_promised and not speaks_for_itself:
            return False
    return True


def _followers(book: Rulebook, top: Rank, call: Call | None) -> str:
    rules = book.rules
    allowed = [rank for rank in ranks_in_deck(rules) if book.rank_fits(rank, top, call)]
    barred = [rank for rank in ranks_in_deck(rules) if rank not in allowed]
    if not allowed:
        return "nothing"
    if len(barred) > _MOST_NAMED:
        return f"only {rank_ranges(rules, allowed)}"
    return f"any card but {plurals(rules, barred, 'or')}" if barred else "any card"


def _other_effect(book: Rulebook, holder: str, power: Power) -> str:
    """The clause for a power that is not about what fits. It is empty if the power never acts."""
    rules = book.rules
    traits = ROWS[power].traits
    if power == "wild" or Trait.DEMAND in traits:
        return ""
    words = ROWS[power].effect
    powers = book.powers.get(holder) or book.rank_powers(holder)
    if power == "pass_hands":
        words += _PASSING[rules.pass_direction]
    if power == "skip" and "single" not in powers and holder not in RANK_OF:
        words += ", one seat for each laid" if rules.skips_stack else ", however many are laid"
    if power in ENDS_A_TURN:
        earlier = powers.intersection(ENDS_A_TURN[: ENDS_A_TURN.index(power)])
        # Only `nominate` and `again` lapse, and they do so when their player goes out.
        if earlier and (power != "skip" or not earlier <= {"nominate", "again"}):
            return ""
        if earlier:
            words = f"if you go out on it, {ROWS[power].effect}"
    if "burn" in powers and Trait.STEERS in traits and Trait.SEE_THROUGH not in traits:
        return f"on an empty pile, {words}" if rules.burn_needs_pile else ""
    return words


def _cards(count: int) -> str:
    return "one card" if count == 1 else f"{_NUMBERS[count]} cards"


def _opening_lines(rules: Rules) -> Iterator[str]:
    opening = rank_name(rules, rules.opening)
    if rules.opener == "called":
        yield f"{opening.capitalize()}s open the game, or else the next rank up that is in a hand."
    elif rules.opener == "race":
        yield f"The dealer calls ranks from {opening}s up. The first to lay one starts."
    elif rules.opener == "face_up" and rules.table_cards:
        yield f"The lowest face-up card, from {opening}s up, starts and leads any card."
    else:
        yield "The seat on the dealer's left starts, and leads any card."
        return
    if rules.opening_suits:
        yield f"Ties go by suit: {', '.join(SUIT_WORDS[suit] for suit in rules.opening_suits)}."


def _setting_lines(rules: Rules) -> Iterator[str]:
    yield "Aces are high." if rules.aces == "high" else "Aces are low, and are called ones."
    if rules.jokers:
        yield "Jokers are in, and rank above every other card."
    elif any(holder.startswith(JOKER) for holder in (*rules.powers, *rules.fits_on)):
        yield "There are no jokers in the deck."
    if (rules.hand_size, rules.table_cards) != (_BARE.hand_size, _BARE.table_cards):
        row = _NUMBERS[rules.table_cards]
        yield f"Each seat has {_cards(rules.hand_size)} in hand, {row} face up and {row} face down."
    if most_seats(rules) < MOST_SEATS:
        yield f"There are cards for at most {most_seats(rules)} seats."
    yield from _opening_lines(rules)
    for key, setting in SETTINGS.items():
        value = getattr(rules, key)
        if value == "dealt":
            yield "There is no stock: all of it is dealt into the hands."
        elif setting.says and value != getattr(_BARE, key) and has_effect(rules, key):
            yield setting.says.format(value)
    if rules.goal == "first_wins":
        yield "The first one out wins, and that ends the game."
    else:
        yield f"The last one with cards is {loser_title(rules)}."
    if rules.stalemate_after != _BARE.stalemate_after:
        yield f"After {counted(rules.stalemate_after, 'move')} with no progress, fewest cards wins."
