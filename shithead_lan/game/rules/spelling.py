"""Reading the words of house rules as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from shithead_lan.errors import BadUsage
from shithead_lan.game.cards import (
    JOKER,
    RANK_OF,
    RANK_WORDS,
    SUIT_SYMBOLS,
    SUIT_WORDS,
    Card,
    Rank,
    read_card,
)
from shithead_lan.game.rules.powers import POWERS, ROWS, Power
from shithead_lan.game.rules.settings import SETTINGS, YES_NO, Value
from shithead_lan.text import listed, quoted

Word = TypeVar("Word", bound=str)

_RANK_SPELLINGS: dict[str, Rank] = {"t": "10"} | {
    spelling: rank
    for rank, word in RANK_WORDS.items()
    for spelling in (rank.lower(), word, "sixes" if word == "six" else word + "s")
}
_LOW_ACE_SPELLINGS = ("1", "one", "ones")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SUIT_SPELLINGS = {
    spelling: suit
    for suit, word in SUIT_WORDS.items()
    for spelling in (suit.lower(), word, word[:-1], SUIT_SYMBOLS[suit])
}
# Words that mean one power in some families, and another in others.
_AMBIGUOUS: dict[str, tuple[Power, Power]] = {
    "block": ("skip", "parry"),
    "stop": ("skip", "parry"),
    "low": ("lower", "lower_or_equal"),
    "reflect": ("mirror", "parry"),
    "joker": ("wild", "any_rank"),
    "pass": ("skip", "pass_hands"),
}
# Says that a missing `wild` is meant. It is no power, so resolved rules never have it.
NOT_WILD = "not_wild"
_NOT_WILD_SPELLINGS = (NOT_WILD, "not_magic")
_RANGE = re.compile(r"(?i)\s*(?:[-\u2013]|\.\.|\bto\b)\s*")
_ACCENTS = re.compile("[\u0300-\u036f]")
# What a power acts on, as in "clears the pile", which its name says already.
_OBJECT = re.compile(r"(_(the|a|next|pile|direction|player|turn))+$")
_NEAR = 0.75


class BadRules(BadUsage):
    """House rules that cannot be read, or that make no sense."""


def shown(value: object) -> str:
    """Somebody's value, fit to repeat in an error."""
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(value) if abs(value) < 10**12 else "a huge number"
    if isinstance(value, list | tuple):
        return "a list"
    return "a table" if isinstance(value, dict) else "this kind of value"


def plain(value: object) -> str:
    """A word in lower case, with underscores and no accents. "" for a list, a table or a date."""
    if not isinstance(value, str | int):
        return ""
    text = unicodedata.normalize("NFKD", value) if isinstance(value, str) else shown(value)
    text = _ACCENTS.sub("", text)
    return re.sub(r"(?<=\w)[-\s]+", "_", text.strip().lower())


def spellings(key: Word, *others: str) -> dict[str, Word]:
    """The key, under its own name and under each of the comma-separated others."""
    return {plain(word): key for word in ",".join([key, *others]).split(",") if word}


_POWER_SPELLINGS: dict[str, Power] = {
    word: power
    for power, row in ROWS.items()
    for word in spellings(power, row.label, row.brief, row.words)
}


def near(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a word is a slip of the fingers away from."""
    return next(iter(difflib.get_close_matches(word[:40], list(choices), 1, _NEAR)), None)


def unknown(
    kind: str, value: object, choices: Collection[str], others: Mapping[str, str] | None = None
) -> BadRules:
    """The error for a wrong word. `others` are more spellings of the choices."""
    known = {choice: choice for choice in choices} | dict(others or {})
    meant = near(plain(value), known)
    guess = f'Did you mean "{known[meant]}"? ' if meant else ""
    return BadRules(f"{shown(value)} is not {kind}. {guess}Use {listed(choices, 'or')}.")


def read_word(kind: str, value: object, choices: Collection[Word]) -> Word:
    word = plain(value)
    for choice in choices:
        if choice == word:
            return choice
    raise unknown(kind, value, choices)


def find_power(value: object) -> Power | None:
    word = plain(value)
    return _POWER_SPELLINGS.get(word) or _POWER_SPELLINGS.get(_OBJECT.sub("", word[:80]))


def read_powers(value: object, holder: Rank | Card) -> set[Power]:
    items = [item for item in _power_items(value) if plain(item) not in _NOT_WILD_SPELLINGS]
    powers = {_read_power(item, holder) for item in items}
    if "wild" in powers and says_not_wild(value):
        raise BadRules(f"{holder} cannot be both wild and {NOT_WILD}. Keep one.")
    return powers


def says_not_wild(value: object) -> bool:
    return any(plain(item) in _NOT_WILD_SPELLINGS for item in _power_items(value))


def _power_items(value: object) -> list[object]:
    """A list of powers, in which `and` separates too."""
    return read_list(re.sub(r"(?i)\band\b", ",", value) if isinstance(value, str) else value)


def _read_power(value: object, holder: Rank | Card) -> Power:
    # A rank may name itself, as in "7 or lower".
    words = [word for word in plain(value).split("_") if _RANK_SPELLINGS.get(word) != holder]
    power = find_power(value) or find_power("_".join(words))
    if power:
        return power
    meanings = _AMBIGUOUS.get(_OBJECT.sub("", plain(value)[:80]))
    if meanings:
        either = listed((f"{each} ({ROWS[each].effect})" for each in meanings), "or")
        raise BadRules(f"{shown(value)} can mean two things. Write {either}.")
    raise unknown("a power", value, POWERS, _POWER_SPELLINGS)


def read_value(key: str, value: object) -> Value:
    """The value of one of the SETTINGS."""
    setting = SETTINGS[key]
    word = plain(value)
    if setting.choices is YES_NO:
        if word not in _FLAGS:
            raise unknown(f"a value for {key}", value, ("true", "false"))
        return _FLAGS[word]
    words = [str(choice) for choice in setting.choices]
    for choice, phrase in zip(words, setting.choices.values(), strict=True):
        if word in (choice, plain(phrase)):
            return choice
    numbers = setting.numbers
    if not numbers:
        raise unknown(f"a value for {key}", value, words)
    if word.isdecimal() and len(word) < 10 and int(word) in numbers:
        return int(word)
    allowed = listed([*words, f"a whole number from {numbers[0]} to {numbers[-1]}"], "or")
    raise BadRules(f"{key} must be {allowed}, not {shown(value)}.")


def read_list(value: object) -> list[object]:
    """The items of a list, of `a, b`, or of one value on its own."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return [value]


def find_rank_or_card(value: object, aces_low: bool) -> Rank | Card | None:
    word = plain(value)
    if aces_low and word in _LOW_ACE_SPELLINGS:
        return "A"
    rank, _, suit = word.partition("_of_")
    if rank in _RANK_SPELLINGS and suit in _SUIT_SPELLINGS:
        return read_card(_RANK_SPELLINGS[rank] + _SUIT_SPELLINGS[suit])
    return _RANK_SPELLINGS.get(word) or read_card(word)


def read_rank_or_card(value: object, aces_low: bool) -> Rank | Card:
    found = find_rank_or_card(value, aces_low)
    if found:
        return found
    raise BadRules(f"{shown(value)} is not a rank or a card such as 9C. {_rank_hint(value)}")


def read_rank(key: str, value: object, aces_low: bool) -> Rank:
    found = find_rank_or_card(value, aces_low)
    if found is None:
        raise BadRules(f"{shown(value)} in {key} is not a rank. {_rank_hint(value)}")
    if found in RANK_OF:
        raise BadRules(f'{shown(value)} in {key} is one card. Did you mean "{RANK_OF[found]}"?')
    return found


def read_ranks(key: str, value: object, order: Sequence[Rank]) -> set[Rank]:
    """A list of ranks, ranges such as `7-A`, `any` or `nothing`. `order` is from low to high."""
    ranks: set[Rank] = set()
    for item in read_list(value):
        if plain(item) in ("any", "anything", "all"):
            ranks.update(order)
        elif plain(item) not in ("none", "nothing"):
            ends = _RANGE.split(item, maxsplit=1) if isinstance(item, str) else [item]
            heights = [order.index(read_rank(key, end, order[0] == "A")) for end in ends]
            if heights[0] > heights[-1]:
                raise BadRules(
                    f"{shown(item)} in {key} runs downwards. The order is {' '.join(order)}."
                )
            ranks.update(order[heights[0] : heights[-1] + 1])
    return ranks


def read_suits(key: str, value: object) -> tuple[str, ...]:
    """All four suits in some order, or none."""
    items = [item for item in read_list(value) if plain(item) != "none"]
    suits = tuple(_SUIT_SPELLINGS.get(plain(item), "") for item in items)
    if suits and sorted(suits) != sorted(SUIT_WORDS):
        raise BadRules(f"{key} lists each suit once, such as {', '.join(SUIT_WORDS.values())}.")
    return suits


def _rank_hint(value: object) -> str:
    word = plain(value)
    numbered = {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}
    meant = numbered.get(word) or near(word, _RANK_SPELLINGS)
    if meant and len(meant) == 1:
        meant = meant.upper()
    guess = f'Did you mean "{meant}"? ' if meant else ""
    return f"{guess}The ranks are 2 to 10, J, Q, K, A, and {JOKER} for jokers."
