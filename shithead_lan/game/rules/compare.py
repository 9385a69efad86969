"""How rules differ: from other rules, and from what a game of an earlier version can have."""

from shithead_lan.game.cards import SUIT_WORDS
from shithead_lan.game.rules.describe import holder_name, holders_in_order, rank_ranges
from shithead_lan.game.rules.model import LATER_DEFAULTS, Rules
from shithead_lan.game.rules.powers import ROWS, power_label
from shithead_lan.game.rules.settings import LIST_LABELS, SETTINGS, TABLE_LABELS


def newer_than(rules: Rules, version: int) -> list[str]:
    """The powers and keys in these rules that no game stored under this version can have."""
    used = {power for powers in rules.powers.values() for power in powers}
    newer: list[str] = [power for power in ROWS if power in used and ROWS[power].since > version]
    if version == 1:
        newer += [key for key, default in LATER_DEFAULTS.items() if getattr(rules, key) != default]
    elif version == 2:
        if rules.opener == "race":
            newer.append("opener")
        if rules.must_beat:
            newer.append("must_beat")
    return newer


def changes(old: Rules, new: Rules) -> list[str]:
    """One short line for each difference in play, such as `7: reverses (was no power)`."""
    rows = [
        (holder_name(new, holder), _powers(old, holder), _powers(new, holder))
        for holder in holders_in_order(new, old)
    ]
    rows += [
        (f"{holder_name(new, rank)} {label}", entry(old, key, rank), entry(new, key, rank))
        for key, label in TABLE_LABELS.items()
        for rank in getattr(old, key) | getattr(new, key)
    ]
    rows += [
        (_full_label(key), shown_value(old, key), shown_value(new, key))
        for key in (*SETTINGS, *LIST_LABELS)
    ]
    return [f"{label}: {now} (was {was})" for label, was, now in rows if was != now]


def shown_value(rules: Rules, key: str) -> str:
    """A setting's value in a few plain words."""
    if key in SETTINGS:
        return SETTINGS[key].shown(getattr(rules, key))
    if key == "opening_suits":
        return ", ".join(SUIT_WORDS[suit] for suit in rules.opening_suits) or "none"
    return rules.opening if key == "opening" else rank_ranges(rules, rules.not_on_lower)


def entry(rules: Rules, table: str, rank: str) -> str:
    """A rank's entry in `fits_on` or `followed_by`."""
    ranks = getattr(rules, table).get(rank)
    return "usual" if ranks is None else rank_ranges(rules, ranks)


def _powers(rules: Rules, holder: str) -> str:
    return ", ".join(map(power_label, rules.powers.get(holder, ()))) or "no power"


def _full_label(key: str) -> str:
    if key in LIST_LABELS:
        return LIST_LABELS[key]
    setting = SETTINGS[key]
    rest = setting.label.removeprefix("...")
    return setting.label if rest == setting.label else SETTINGS[setting.needs].label + rest
