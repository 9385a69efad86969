"""House rules in plain words, for someone who has read nothing else."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from shithead_lan.game.cards import (
    MOST_SEATS,
    RANK_OF,
    RANK_WORDS,
    SUIT_WORDS,
    Rank,
    ranks_in_order,
)
from shithead_lan.game.rules.decks import most_seats
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import CHANGED
from shithead_lan.game.rules.powers import ROWS, Power
from shithead_lan.game.rules.powers import power_label as power_label
from shithead_lan.game.rules.rulebook import Rulebook, rulebook_for
from shithead_lan.game.rules.settings import SETTINGS, TABLE_LABELS
from shithead_lan.text import counted, listed

_GOALS = {
    "last_loses": "Get rid of all your cards: the last one holding any loses.",
    "first_wins": "Get rid of all your cards: the first to do so wins.",
}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")
_BARE = Rules()
_WIDTH = 70
_PASSING = {
    "left": " to the left",
    "right": " to the right",
    "alternate": " left, or right in every second game",
}
_JOKER_WORDS = {"XR": "Red joker", "XB": "Black joker"}


def how_to_play(rules: Rules) -> list[str]:
    """The game itself, with these rules' goal and deal."""
    row, hand = _NUMBERS[rules.table_cards], _cards(rules.hand_size)
    lines = [goal(rules)]
    if rules.table_cards:
        lines += [
            f"You have {_cards(rules.table_cards)} face down, {row} face up and "
            f"{_NUMBERS[rules.hand_size]} in hand.",
            "First choose your face-up cards. High and magic cards are best.",
        ]
    else:
        lines.append(f"You have {hand} in hand, and none on the table.")
    lines += [
        "On your turn lay cards of one rank, equal to the top card or higher.",
        "If nothing fits, you pick up the whole pile.",
    ]
    if rules.stock not in ("dealt", 0):
        lines.append(f"While the stock lasts, you draw back up to {hand}.")
    lines.append("Four of a rank in a row burn the pile: it is gone, and you go again.")
    if rules.table_cards:
        lines.append("With no hand, play your face-up cards; then flip the rest blind.")
    return lines


def explain(rules: Rules) -> list[str]:
    """What these rules add to `how_to_play`: the cards with powers, then the settings."""
    book = rulebook_for(rules)
    powers = [line for holder in holders_in_order(rules) for line in _power_lines(book, holder)]
    return [*(powers or ["No card has a power."]), *_table_lines(rules), *_setting_lines(rules)]


def holders_in_order(*rules: Rules) -> list[str]:
    """The ranks and cards that have powers under any of these rules, from the lowest up."""
    ranks = ranks_in_order(rules[0].aces == "low")
    holders = {holder for each in rules for holder in each.powers}
    return sorted(holders, key=lambda key: (ranks.index(RANK_OF.get(key, key)), key))


def ranks_that_ask_lower(book: Rulebook) -> list[Rank]:
    return [rank for rank in book.ranks if book.rank_powers(rank) & {"lower", "lower_or_equal"}]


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


def loser_title(rules: Rules) -> str:
    return "It" if rules.name.removesuffix(CHANGED) == "it" else "the shithead"


def holder_name(rules: Rules, holder: str) -> str:
    """A rank or one card, to start a sentence: `7`, `Jack`, `9 of clubs`."""
    if holder in _JOKER_WORDS:
        return _JOKER_WORDS[holder]
    name = rank_name(rules, RANK_OF.get(holder, holder)).capitalize()
    return f"{name} of {SUIT_WORDS[holder[-1]]}" if holder in RANK_OF else name


def _power_lines(book: Rulebook, holder: str) -> list[str]:
    """As many of the holder's powers on each line as fit."""
    name = holder_name(book.rules, holder)
    lines: list[str] = []
    for power in book.rules.powers[holder]:
        effect = _effect(book, holder, power)
        if lines and len(longer := f"{lines[-1][:-1]}; {effect}.") <= _WIDTH:
            lines[-1] = longer
        else:
            lines.append(f"{name}: {effect}.")
    return lines


def _effect(book: Rulebook, holder: str, power: Power) -> str:
    rules = book.rules
    if power == "wild" and holder in rules.fits_on:
        return "magic"
    if power == "wild" and holder in rules.not_on_lower and (lower := ranks_that_ask_lower(book)):
        names = listed((f"{rank_name(rules, rank)}s" for rank in lower), "or")
        return f"magic, so it fits on anything but {names}"
    if power == "pass_hands":
        return ROWS[power].effect + _PASSING[rules.pass_direction]
    if power == "skip" and "single" not in rules.powers[holder] and holder not in RANK_OF:
        stacking = ", one seat for each laid" if rules.skips_stack else ", however many are laid"
        return ROWS[power].effect + stacking
    return ROWS[power].effect


def _cards(count: int) -> str:
    return f"{_NUMBERS[count]} card{'s' * (count != 1)}"


def _table_lines(rules: Rules) -> Iterator[str]:
    for key, label in TABLE_LABELS.items():
        for rank, ranks in getattr(rules, key).items():
            words = f"{label} {rank_ranges(rules, ranks)}"
            yield f"{holder_name(rules, rank)}: {words.replace('only ', '', not ranks)}."


def _opening_lines(rules: Rules) -> Iterator[str]:
    opening = rank_name(rules, rules.opening)
    if rules.opener == "called":
        yield f"{opening.capitalize()}s open the game, or else the next rank up that anyone holds."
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
    if (rules.hand_size, rules.table_cards) != (_BARE.hand_size, _BARE.table_cards):
        row = _NUMBERS[rules.table_cards]
        yield f"Each seat has {_cards(rules.hand_size)} in hand, {row} face up and {row} face down."
    if most_seats(rules) < MOST_SEATS:
        yield f"There are cards for at most {most_seats(rules)} seats."
    yield from _opening_lines(rules)
    for key, setting in SETTINGS.items():
        if (value := getattr(rules, key)) == "dealt":
            yield "There is no stock: all of it is dealt into the hands."
        elif setting.says and value != getattr(_BARE, key):
            yield setting.says.format(value)
    if rules.goal == "first_wins":
        yield "The first one out wins, and that ends the game."
    else:
        yield f"The last one with cards is {loser_title(rules)}."
    if rules.stalemate_after != _BARE.stalemate_after:
        yield f"After {counted(rules.stalemate_after, 'move')} with no progress, fewest cards wins."
