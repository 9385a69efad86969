"""Finding what a person typed that has two likely meanings, so that it is refused with both.

Each reading comes with the entries that say it beyond doubt. Only the entries that were typed are
questioned, never what they inherit. Rules that were stored, or sent by a program, do not come here.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from shithead_lan.game.cards import JOKER, RANK_OF, RANK_WORDS
from shithead_lan.game.rules.describe import (
    holder_name,
    plurals,
    ranks_in_deck,
    ranks_that_ask_lower,
)
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.powers import ENDS_A_TURN, ROWS, USUALLY_MAGIC
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.rules.settings import SETTINGS, missing_for
from shithead_lan.game.rules.spelling import NOT_WILD, BadRules, says_not_wild
from shithead_lan.game.rules.writer import toml_line
from shithead_lan.text import listed

Entry: TypeAlias = tuple[str, int | str | Sequence[str]]


class TypedPowers(NamedTuple):
    """One entry of powers, just as it was typed."""

    key: str
    value: object


class Reading(NamedTuple):
    """`meaning` follows the word "if"."""

    meaning: str
    entries: list[Entry]


class Ambiguity(NamedTuple):
    subject: str
    one: Reading
    other: Reading


def as_file_lines(entries: list[Entry]) -> str:
    return " and ".join(toml_line(*entry) for entry in entries)


def as_options(source: str, entries: list[Entry]) -> str:
    """The entries for `--set`, which is given once for each, or for the typed command `set`."""
    separator = f" {source} " if source.startswith("-") else " "
    return f"{source} " + separator.join(f"{key}={_as_option(value)}" for key, value in entries)


def refuse(found: Sequence[Ambiguity], spell: Callable[[list[Entry]], str]) -> None:
    """Raise BadRules, with a paragraph for each, if any were found."""
    if found:
        raise BadRules(
            "\n".join(
                f"{subject} can mean two things. If {one.meaning}, write {spell(one.entries)}. "
                f"If {other.meaning}, write {spell(other.entries)}."
                for subject, one, other in found
            )
        )


def ambiguities(
    rules: Rules, settings: Collection[str], powers: Mapping[str, TypedPowers]
) -> list[Ambiguity]:
    """`rules` is what would be played. `settings` and `powers`, by holder, are what was typed."""
    found = []
    for holder, typed in powers.items():
        about_it = [
            *_plural_or_spade(rules, holder, typed),
            *_magic_or_not(rules, holder, typed),
            *_two_ends_of_a_turn(rules, holder, typed),
        ]
        found += about_it[:1]
    found += _one_or_two_go_lower(rules, powers)
    found += _jokers_in_or_out(rules, settings, powers)
    found += _setting_without_its_switch(rules, settings)
    if "not_on_lower" in settings:
        found += _plain_card_kept_off_lower(rules)
    return found


def from_nothing(rules: Rules) -> list[Ambiguity]:
    """For a file with no `extends`, whose author may have taken the usual 2 and 10 for granted."""
    if rulebook_for(rules).wild:
        return []
    usual = Reading("it adds to the usual game, with its magic 2 and 10", [("extends", "classic")])
    bare = Reading("no card is magic", [("extends", "none")])
    return [Ambiguity("A file with no magic card", usual, bare)]


def _plural_or_spade(rules: Rules, holder: str, typed: TypedPowers) -> Iterator[Ambiguity]:
    rank = RANK_OF.get(holder)
    key = typed.key.strip()
    if rank and key.endswith("s") and key[:-1].upper() in (rank, "T"):
        powers = rules.powers.get(holder, ())
        for_rank = [*powers]
        if _is_usually_magic(rank, powers):
            for_rank.insert(0, "wild")
        yield Ambiguity(
            f'"{key}"',
            Reading(f"it is all the {plurals(rules, [rank])}", [(rank, for_rank)]),
            Reading(f"it is the {RANK_WORDS[rank]} of spades", [(holder, powers)]),
        )


def _magic_or_not(rules: Rules, rank: str, typed: TypedPowers) -> Iterator[Ambiguity]:
    """Players take it for granted that some cards fit on anything."""
    powers = rules.powers.get(rank, ())
    if rank in RANK_OF or rank in rules.fits_on or "wild" in powers or says_not_wild(typed.value):
        return
    if _is_usually_magic(rank, powers):
        names = plurals(rules, [rank])
        yield Ambiguity(
            f"{holder_name(rules, rank)} with {listed(powers)}, but not wild,",
            Reading(f"{names} are magic, and fit on anything", [(rank, ["wild", *powers])]),
            Reading("they fit only where their rank does", [(rank, [*powers, NOT_WILD])]),
        )


def _two_ends_of_a_turn(rules: Rules, holder: str, typed: TypedPowers) -> Iterator[Ambiguity]:
    """The referee uses only the first, which may not be the one that was wanted."""
    powers = rules.powers.get(holder, ())
    ending = [power for power in ENDS_A_TURN if power in powers]
    if len(ending) > 1:
        rest = [power for power in _as_typed(rules, holder, typed) if power not in ending]
        one, other = (
            Reading(f'it is "{ROWS[power].effect}"', [(holder, [*rest, power])])
            for power in ending[:2]
        )
        subject = f"A turn ends in one way, so {ending[0]} with {ending[1]}"
        yield Ambiguity(subject, one, other)


def _one_or_two_go_lower(rules: Rules, powers: Mapping[str, TypedPowers]) -> Iterator[Ambiguity]:
    """Whoever names a go-lower card seldom knows that the rules beneath have another."""
    lower = ranks_that_ask_lower(rules)
    named = [rank for rank in lower if rank in powers]
    inherited = [rank for rank in lower if rank not in powers]
    if not (named and inherited):
        return
    typed: list[Entry] = [(rank, _as_typed(rules, rank, powers[rank])) for rank in named]
    kept = {rank: _beyond_doubt(rank, rules.powers[rank]) for rank in inherited}
    cleared = {
        rank: _beyond_doubt(rank, [has for has in rules.powers[rank] if "lower" not in has])
        for rank in inherited
    }
    yield Ambiguity(
        f"A go-lower {holder_name(rules, named[0]).lower()}, where {plurals(rules, inherited)} "
        "already ask for lower,",
        Reading(f"only {plurals(rules, named)} do", [*typed, *cleared.items()]),
        Reading(f"{plurals(rules, inherited)} still do too", [*typed, *kept.items()]),
    )


def _jokers_in_or_out(
    rules: Rules, settings: Collection[str], powers: Mapping[str, TypedPowers]
) -> Iterator[Ambiguity]:
    jokers = [holder for holder in powers if holder.startswith(JOKER) and holder in rules.powers]
    if jokers and not rules.jokers and "jokers" not in settings:
        typed: list[Entry] = [(each, _as_typed(rules, each, powers[each])) for each in jokers]
        yield Ambiguity(
            "A power for jokers, which are not in the deck,",
            Reading("you play with jokers", [("jokers", True), *typed]),
            Reading("they stay out", [("jokers", False), *typed]),
        )


def _setting_without_its_switch(rules: Rules, settings: Collection[str]) -> Iterator[Ambiguity]:
    for key in SETTINGS:
        missing = missing_for(rules, key)
        value = getattr(rules, key)
        if key not in settings or missing not in SETTINGS or value in (False, "auto"):
            continue
        if missing == "decks":
            yield Ambiguity(
                "two_decks_from beside decks",
                Reading("the seats decide", [("decks", "auto"), (key, value)]),
                Reading("they do not", [("decks", rules.decks), (key, "auto")]),
            )
        elif missing != "stock" and missing not in settings:
            yield Ambiguity(
                f"{key} without {missing}",
                Reading(f"{missing} is on too", [(missing, True), (key, value)]),
                Reading("both are off", [(key, False)]),
            )


def _plain_card_kept_off_lower(rules: Rules) -> Iterator[Ambiguity]:
    """`not_on_lower` holds back only magic cards, so a plain one in it would go on fitting."""
    book = rulebook_for(rules)
    for rank in rules.not_on_lower:
        tops = [top for top in ranks_that_ask_lower(rules) if book.rank_fits(rank, top)]
        if "wild" in book.rank_powers(rank) or rank in rules.fits_on or not tops:
            continue
        others = [each for each in rules.not_on_lower if each != rank]
        allowed = [top for top in ranks_in_deck(rules) if book.rank_fits(rank, top)]
        as_magic: list[Entry] = [
            (rank, ["wild", *rules.powers.get(rank, ())]),
            ("not_on_lower", rules.not_on_lower),
        ]
        as_plain: list[Entry] = [
            (f"fits_on.{rank}", [top for top in allowed if top not in tops] or ["nothing"]),
            ("not_on_lower", others),
        ]
        yield Ambiguity(
            f"{rank} in not_on_lower, though it is not wild,",
            Reading(f"{plurals(rules, [rank])} fit on anything else", as_magic),
            Reading(f"they are plain cards, but not for {plurals(rules, tops, 'or')}", as_plain),
        )


def _as_typed(rules: Rules, holder: str, typed: TypedPowers) -> list[str]:
    powers = rules.powers.get(holder, ())
    return [*powers, NOT_WILD] if says_not_wild(typed.value) else [*powers]


def _beyond_doubt(rank: str, powers: Sequence[str]) -> list[str]:
    is_doubtful = _is_usually_magic(rank, powers) and "wild" not in powers
    return [*powers, NOT_WILD] if is_doubtful else [*powers]


def _is_usually_magic(rank: str, powers: Sequence[str]) -> bool:
    return bool(powers) and (rank == "2" or not USUALLY_MAGIC.isdisjoint(powers))


def _as_option(value: int | str | Sequence[str]) -> str:
    if isinstance(value, int):
        return str(value).lower()
    return value if isinstance(value, str) else ",".join(value)
