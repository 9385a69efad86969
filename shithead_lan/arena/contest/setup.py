"""Matching this run's options and entries with the contest that the folder already holds."""

import hashlib
import secrets
from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec

from shithead_lan.arena.contest import version1
from shithead_lan.arena.contest.entries import HandIn
from shithead_lan.arena.deals import SEED_LIMIT
from shithead_lan.errors import BadUsage
from shithead_lan.game.rules.decks import check_deal
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.base import Warn
from shithead_lan.players.external.limits import LOAD_SECONDS, Limits
from shithead_lan.store.contests import VERSION, Entered, Journal, Setup
from shithead_lan.text import counted, listed, quoted

DEFAULT_GAMES = 100

_MOST_GAMES = 4_000_000
_STRETCHING_ROUNDS = 100_000
_NAMES_LISTED = 10


class ContestConfig(msgspec.Struct, frozen=True, kw_only=True):
    """What was asked for. Where an option is None, a contest keeps the one that it has."""

    bots: tuple[str, ...]
    rules: Rules
    folder: Path
    games: int | None = None
    seed: int | None = None
    seats: int | None = None
    seconds: float
    load_seconds: float
    limits: Limits
    sandbox: bool = True
    log: Path | None = None
    save_all: bool = False


def settle_setup(config: ContestConfig, journal: Journal, warn: Warn) -> Setup:
    """This run's setup, written to the journal. Raises BadUsage if it is another contest's."""
    if journal.setup:
        old = version1.upgraded(journal.setup)
        _check_it_continues(old, config)
    else:
        seed = secrets.randbelow(SEED_LIMIT) if config.seed is None else config.seed
        old = Setup(VERSION, config.rules, DEFAULT_GAMES, seed, 0, seats=config.seats or 2)
    setup = msgspec.structs.replace(
        old,
        games=_games_to_play(config.games or old.games, old, journal, warn),
        seconds=config.seconds,
        load_seconds=config.load_seconds,
    )
    _check_size(setup, len(config.bots))
    if journal.setup and journal.setup.version < VERSION:
        journal.add(msgspec.structs.replace(old, load_seconds=LOAD_SECONDS))
    if setup != journal.setup:
        before = _count_games(journal)
        journal.add(setup)
        forgotten = before - _count_games(journal)
        if forgotten:
            games = counted(forgotten, "game")
            warn(f"The time limits are new, so {games} in which time mattered will be replayed.")
    return setup


def number_entries(
    hand_ins: Sequence[HandIn], setup: Setup, journal: Journal, warn: Warn
) -> dict[int, HandIn]:
    """The entries by their numbers in the journal, in the order given. Says what has changed."""
    known = {(old.name, old.content): old.entry for old in journal.entered.values()}
    old_names = {name for name, _ in known}
    entries: dict[int, HandIn] = {}
    new_names = []
    hand_ins = [_under_its_old_name(hand_in, hand_ins, known) for hand_in in hand_ins]
    for hand_in in hand_ins:
        number = known.get((hand_in.name, hand_in.content))
        if number is None:
            claimed = {*journal.entered, *entries}
            number = version1.unclaimed_place(setup, claimed, hand_in.command)
            if number is not None and hand_in.broken:
                # Its files may only be missing for now, so its place waits for their content.
                entries[number] = hand_in
                continue
        if number is None:
            number = 1 + max([len(setup.bots) - 1, *journal.entered, *journal.trials])
            new_names.append(hand_in.name)
        if number not in journal.entered:
            journal.add(Entered(number, hand_in.name, hand_in.content))
        entries[number] = hand_in
    if journal.played:
        late = [name for name in new_names if name not in old_names]
        changed = [name for name in new_names if name in old_names]
        absent = sorted(old_names - {hand_in.name for hand_in in hand_ins})
        _tell(warn, "New", late)
        _tell(warn, "Changed, and so to be played again", changed)
        _tell(warn, "Not named this time, and so left out", absent)
    return entries


def _under_its_old_name(
    hand_in: HandIn, hand_ins: Sequence[HandIn], known: Collection[tuple[str, str]]
) -> HandIn:
    """A late ann.js makes ann.py be told apart by its ending. That must not cost it its games."""
    stem = hand_in.name.rpartition(".")[0]
    is_stem_free = all(other.name != stem for other in hand_ins)
    if is_stem_free and (stem, hand_in.content) in known:
        return msgspec.structs.replace(hand_in, name=stem)
    return hand_in


def secret_of(setup: Setup) -> str:
    """What the deals derive from. It is slow to make, so that seeds cannot be tried in bulk."""
    seed = str(setup.seed).encode()
    salt = f"shithead-lan contest {setup.salt}".encode()
    return hashlib.pbkdf2_hmac("sha256", seed, salt, _STRETCHING_ROUNDS).hex()


def _check_it_continues(old: Setup, config: ContestConfig) -> None:
    if config.seed not in (None, old.seed):
        cause = "it has another --seed"
    elif config.seats not in (None, old.seats):
        cause = f"it has --seats {old.seats}"
    elif _as_played(old.rules) != _as_played(config.rules):
        cause = f"its rules, {quoted(old.rules.name)}, are not these"
    else:
        return
    raise BadUsage(
        f"That folder holds another contest: {cause}. "
        "Repeat its command to go on with it, or give --out a new folder."
    )


def _as_played(rules: Rules) -> Rules:
    """Without what makes no difference here. With no real time, a race to open is a call."""
    opener = "called" if rules.opener == "race" else rules.opener
    return msgspec.structs.replace(rules, description="", opener=opener)


def _games_to_play(asked: int, old: Setup, journal: Journal, warn: Warn) -> int:
    """Never fewer than some table has played, so that no result is thrown away."""
    if asked >= old.games:
        return asked
    highest = max((max(games, default=0) for games in journal.played.values()), default=0)
    games = max(asked, min(highest, old.games))
    if games > asked:
        warn(f"This contest has got further than --games {asked}. All its games still count.")
    return games


def _check_size(setup: Setup, entries: int) -> None:
    check_deal(setup.rules, setup.seats)
    if entries < setup.seats:
        raise BadUsage(f"Tables of {setup.seats} need that many bots, not {entries}. Add some.")
    most = _MOST_GAMES * setup.seats * (setup.seats - 1) // (entries * (entries - 1))
    if setup.games > most:
        raise BadUsage(
            f"A contest has at most {_MOST_GAMES:,} games in all. "
            f"For {entries} bots, give --games {most} or fewer."
        )


def _count_games(journal: Journal) -> int:
    return sum(map(len, journal.played.values()))


def _tell(warn: Warn, heading: str, names: list[str]) -> None:
    if len(names) > _NAMES_LISTED:
        names = [*names[:_NAMES_LISTED], f"{len(names) - _NAMES_LISTED} more"]
    if names:
        warn(f"{heading}: {listed(names)}.")
