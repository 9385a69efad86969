"""Turning the keys of a rules file into Rules, and refusing rules that make no sense."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import combinations
from typing import Any, TypeAlias

from msgspec.structs import asdict, replace

from shithead_lan.game.cards import CARDS, JOKER, RANK_OF, RANKS, Rank, ranks_in_order
from shithead_lan.game.rules.ambiguity import (
    TypedPowers,
    ambiguities,
    as_file_lines,
    as_options,
    from_nothing,
    refuse,
)
from shithead_lan.game.rules.model import CHANGED, FORMAT_VERSION, Rules
from shithead_lan.game.rules.powers import POWERS, Power, Trait, clash, powers_with
from shithead_lan.game.rules.settings import SETTINGS, TABLE_LABELS
from shithead_lan.game.rules.spelling import BadRules as BadRules
from shithead_lan.game.rules.spelling import (
    find_power,
    find_rank_or_card,
    plain,
    read_powers,
    read_rank,
    read_rank_or_card,
    read_ranks,
    read_suits,
    read_value,
    read_word,
    shown,
    spellings,
    unknown,
)
from shithead_lan.text import listed, tidy

NAME_CHARACTERS = 40
DESCRIPTION_CHARACTERS = 200
# With every power on every card, the lists of resolved rules hold under half as many words.
_MOST_LISTED = 4000
BASED_ON = "Based on {}, with changes."

_Entries: TypeAlias = list[tuple[str, object]]

_BARE = Rules()
_NO_BASE = "none"
_KEYS = (*Rules.__struct_fields__, "extends", "version")
_KEY_SPELLINGS = (
    {key: key for key in _KEYS}
    | spellings("extends", "base, based on, preset")
    | spellings("powers", "cards, special cards, magic cards")
    | {
        word: key
        for key, setting in SETTINGS.items()
        for word in spellings(key, setting.words, setting.label)
    }
)
_TEXT_LIMITS = {"name": NAME_CHARACTERS, "description": DESCRIPTION_CHARACTERS}
# Each rank, followed by its cards.
_HOLDERS = tuple(dict.fromkeys(holder for card in CARDS for holder in (RANK_OF[card], card)))
_CARD_POWERS = powers_with(Trait.ONE_CARD)


def resolve(written: Mapping[str, object], presets: Mapping[str, Rules]) -> Rules:
    """The rules that a rules file's keys describe. `presets` are what it may extend.

    The keys are taken at their word, as those of a program or of a stored file must be.
    """
    _check_version(written)
    settings, powers = _sort_out(written.items())
    version = settings.pop("version", None)
    extends = read_word("a preset", settings.pop("extends", _NO_BASE), [*presets, _NO_BASE])
    if extends == _NO_BASE:
        return _with(_BARE, settings, powers)
    base = presets[extends]
    if version is not None and base.opener == "race":
        # A file that states its version never changes its meaning, and no preset had a race then.
        base = replace(base, opener="called")
    return mark_changed(_with(base, settings, powers), base)


def resolve_stored(written: Mapping[str, object], presets: Mapping[str, Rules]) -> Rules:
    """`resolve`, for a file in the data folder, which is of version 1 if it does not say."""
    if "version" not in map(plain, written):
        written = {"version": FORMAT_VERSION, **written}
    return resolve(written, presets)


def resolve_typed(written: Mapping[str, object], presets: Mapping[str, Rules]) -> Rules:
    """`resolve`, for a person's file. Unless it states its version, ambiguous rules are refused."""
    rules = resolve(written, presets)
    settings, powers = _sort_out(written.items())
    if "version" not in settings:
        found = ambiguities(rules, settings, _by_holder(powers))
        if not found and "extends" not in settings:
            found = from_nothing(rules)
        refuse(found, as_file_lines)
    return rules


def with_settings(base: Rules, settings: Iterable[str], source: str = "set") -> Rules:
    """The rules after each typed `KEY=VALUE` in turn, named as changed.

    Ambiguous rules are refused. `source` is how the person gives a setting, for the errors.
    """
    rules = base
    typed_keys: list[str] = []
    typed_powers: _Entries = []
    for setting in settings:
        key, equals, value = setting.partition("=")
        try:
            if not equals:
                raise BadRules("Write KEY=VALUE, such as 7=reverse or chance=true.")
            rules = amend(rules, key, value)
        except BadRules as error:
            raise BadRules(f"{source} {shown(setting)}: {error}") from None
        keys, powers = _sort_out_one(key, value)
        typed_keys += keys
        typed_powers += powers
    refuse(ambiguities(rules, typed_keys, _by_holder(typed_powers)), partial(as_options, source))
    return mark_changed(rules, base)


def amend(base: Rules, key: str, value: object) -> Rules:
    """The rules with one thing replaced: a setting, `fits_on.7`, or the powers of `7` or `7H`."""
    settings, powers = _sort_out_one(key, value)
    if "extends" in settings or "version" in settings:
        raise BadRules(f"{shown(key)} belongs in a rules file. Choose the rules by name instead.")
    return _with(base, settings, powers)


def check_rules(rules: Rules) -> None:
    """Refuse resolved rules from elsewhere unless a rules file could have given just these."""
    lists = [rules.not_on_lower, rules.opening_suits]
    for table in (rules.powers, rules.fits_on, rules.followed_by):
        lists += [tuple(table), *table.values()]
    if sum(map(len, lists)) > _MOST_LISTED:
        raise BadRules("The rules are longer than any that a rules file can give.")
    given = asdict(rules)
    for key, value in asdict(resolve(given, {})).items():
        if _unordered(value) != _unordered(given[key]):
            raise BadRules(f"The rules do not give {key} in its standard form.")


def is_dead_end(rules: Rules, rank: Rank) -> bool:
    """Whether the seat that lays this rank has to pick it up again."""
    powers = set(rules.powers.get(rank, ())) - {"wild", "single", *powers_with(Trait.DEMAND)}
    return powers == {"again"} and rules.followed_by.get(rank) == ()


def mark_changed(rules: Rules, base: Rules) -> Rules:
    """Changed rules must not pass for those they came from, so inherited labels say so."""
    if replace(rules, name=base.name, description=base.description) == base:
        return rules
    stem = base.name.removesuffix(CHANGED)
    if rules.name == base.name != _BARE.name:
        rules = replace(rules, name=tidy(stem, NAME_CHARACTERS - len(CHANGED)) + CHANGED)
    if rules.description == base.description != "":
        rules = replace(rules, description=BASED_ON.format(stem))
    return rules


def _unordered(value: object) -> object:
    if isinstance(value, dict):
        return {key: _unordered(item) for key, item in value.items()}
    return sorted(value, key=str) if isinstance(value, tuple) else value


def _check_version(written: Mapping[str, object]) -> None:
    # Before anything else: a later version may have keys that this one does not know.
    for key, value in written.items():
        if plain(key) == "version" and plain(value) != str(FORMAT_VERSION):
            raise BadRules(
                f"The version is {shown(value)}, and this release reads rules of version "
                f"{FORMAT_VERSION}. Correct it, or upgrade shithead-lan."
            )


def _by_holder(powers: _Entries) -> dict[str, TypedPowers]:
    return {read_rank_or_card(key, aces_low=True): TypedPowers(key, value) for key, value in powers}


def _sort_out_one(key: str, value: object) -> tuple[dict[str, object], _Entries]:
    table, dot, entry = key.partition(".")
    return _sort_out([(table, {entry: value}) if dot else (key, value)])


def _sort_out(written: Iterable[tuple[str, object]]) -> tuple[dict[str, object], _Entries]:
    """The settings by their standard keys, and the entries that give powers."""
    settings: dict[str, object] = {}
    powers: _Entries = []
    for typed, value in written:
        key = _KEY_SPELLINGS.get(plain(typed), plain(typed))
        if key in settings:
            raise BadRules(f"{key} is set twice. Keep one.")
        if key in _KEYS:
            settings[key] = value
        elif key[:1].isdigit() or find_rank_or_card(key, aces_low=True):
            powers.append((typed, value))
        else:
            _refuse_power_as_key(typed)
            raise unknown("a setting", typed, _KEYS, _KEY_SPELLINGS)
    table = settings.pop("powers", {})
    if not isinstance(table, Mapping):
        raise BadRules('powers must list ranks and their powers, such as 7 = ["reverse"].')
    return settings, [*powers, *table.items()]


def _refuse_power_as_key(typed: str) -> None:
    power = find_power(typed)
    if power:
        raise BadRules(f'{shown(typed)} is a power. Name the rank first, as in 8 = ["{power}"].')


def _with(base: Rules, settings: dict[str, object], powers: _Entries) -> Rules:
    aces_low = plain(settings.get("aces", base.aces)) == "low"
    changes = {key: _read_setting(base, key, value, aces_low) for key, value in settings.items()}
    merged = base.powers | _read_powers(powers, aces_low)
    kept = {holder: merged[holder] for holder in _HOLDERS if merged.get(holder)}
    rules = replace(base, powers=kept, **changes)
    _check_it_can_end(rules)
    return rules


def _read_setting(base: Rules, key: str, value: object, aces_low: bool) -> Any:
    if key in SETTINGS:
        return read_value(key, value)
    if key in _TEXT_LIMITS:
        return _read_text(key, value)
    if key in TABLE_LABELS:
        return _read_table(key, value, getattr(base, key), aces_low)
    if key == "opening":
        return _read_opening(value, aces_low)
    if key == "opening_suits":
        return read_suits(key, value)
    return _read_ranks(key, value, aces_low)


def _read_ranks(key: str, value: object, aces_low: bool) -> tuple[Rank, ...]:
    return tuple(sorted(read_ranks(key, value, ranks_in_order(aces_low)), key=_HOLDERS.index))


def _read_table(
    key: str, value: object, inherited: Mapping[Rank, tuple[Rank, ...]], aces_low: bool
) -> dict[Rank, tuple[Rank, ...]]:
    if not isinstance(value, Mapping):
        raise BadRules(
            f'{key} gives a rank a list of ranks: 7 = ["7-A"] under [{key}], or {key}.7=7-A.'
        )
    table = dict(inherited)
    given: set[Rank] = set()
    for typed, ranks in value.items():
        _refuse_setting(typed, ranks, key)
        rank = read_rank(key, typed, aces_low)
        if rank in given:
            raise BadRules(f"{rank} is in {key} twice. Put its ranks in one list.")
        given.add(rank)
        if isinstance(ranks, str) and plain(ranks) in ("", "usual"):
            table.pop(rank, None)
        else:
            table[rank] = _read_ranks(key, ranks, aces_low)
    return {rank: table[rank] for rank in _HOLDERS if rank in table}


def _read_text(key: str, value: object) -> str:
    limit = _TEXT_LIMITS[key]
    if not isinstance(value, str):
        raise BadRules(f"{key} must be text in quotes, not {shown(value)}.")
    if len(" ".join(value.split())) > limit:
        raise BadRules(f"{key} is longer than {limit} characters. Shorten it.")
    return tidy(value, limit) or getattr(_BARE, key)


def _read_opening(value: object, aces_low: bool) -> Rank:
    if plain(value).startswith("lowest"):
        raise BadRules(
            'opening is the first rank called, so say which is lowest: "2", or "3" if 2s are kept. '
            'The other ways to start are opener = "dealers_left" and opener = "face_up".'
        )
    rank = read_rank("opening", value, aces_low)
    if rank == JOKER:
        raise BadRules("Jokers are always called last, so opening must be another rank.")
    return rank


def _read_powers(entries: _Entries, aces_low: bool) -> dict[str, tuple[Power, ...]]:
    powers: dict[str, tuple[Power, ...]] = {}
    for typed, value in entries:
        _refuse_setting(typed, value, "powers")
        if not find_rank_or_card(typed, aces_low):
            _refuse_power_as_key(typed)
        holder = read_rank_or_card(typed, aces_low)
        if holder in powers:
            raise BadRules(f"{holder} is given powers twice. Put them in one list.")
        named = read_powers(value, holder)
        powers[holder] = tuple(power for power in POWERS if power in named)
        _check_sense(holder, powers[holder])
    return powers


def _refuse_setting(typed: str, value: object, table: str) -> None:
    key = plain(typed)
    also_a_rank = key in ("aces", "jokers")
    if also_a_rank and not (isinstance(value, bool) or plain(value) in SETTINGS["aces"].choices):
        return
    if key in _KEY_SPELLINGS:
        raise BadRules(f"{shown(typed)} is a setting, not a rank. Move it above [{table}].")


def _check_it_can_end(rules: Rules) -> None:
    ranks = (*RANKS, JOKER) if rules.jokers else RANKS
    if all(is_dead_end(rules, rank) for rank in ranks):
        raise BadRules(
            "You go again after every card and nothing may follow it, so you pick up whatever you "
            "lay and the game has no way to end. Take again from a rank, or let something follow."
        )


def _check_sense(holder: str, powers: tuple[Power, ...]) -> None:
    for_ranks = [power for power in powers if power not in _CARD_POWERS]
    if holder in RANK_OF and for_ranks:
        raise BadRules(
            f"{holder} is one card, and {for_ranks[0]} is for a whole rank such as "
            f"{RANK_OF[holder]}. One card can have {listed(_CARD_POWERS, 'or')}."
        )
    for one, other in combinations(powers, 2):
        if clash(one, other):
            raise BadRules(
                f"{holder} cannot be both {one} and {other}: they disagree about what may follow "
                "it. Keep one."
            )
