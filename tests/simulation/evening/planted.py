"""Faults that the product once had, put back, with what the simulator should say of each."""

import copy
import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from shithead_lan import limits
from shithead_lan.session.core import snapshots
from shithead_lan.session.core.controller import SessionController
from shithead_lan.table.lobby import seating
from shithead_lan.table.lobby.membership import Membership
from shithead_lan.table.lobby.readiness import ReadinessTracker
from shithead_lan.table.replica.failure_detector import FailureDetector
from shithead_lan.table.scores import scored_game, season
from shithead_lan.table.scores.book import Scored
from shithead_lan.table.scores.exchange import ResultExchange
from shithead_lan.table.scores.season import Season
from shithead_lan.table.silence import SilenceTimers
from shithead_lan.table.table import Table
from tests.simulation.evening.faults import (
    crash,
    pull_a_cable,
    quit_and_make_room,
    quit_and_resume,
    split_in_two,
    think_and_then_crash,
)


def do_nothing(*_, **__):
    return None


def count_my_outage_as_their_silence(monkeypatch):
    monkeypatch.setattr(SilenceTimers, "excuse", do_nothing)


def dial_only_members(monkeypatch):
    def members(table):
        return [member.key for member in table.members if member.key != table.key]

    monkeypatch.setattr(Table, "keys_to_link", members)


def hold_lobby_seats_for_ten_seconds(monkeypatch):
    monkeypatch.setattr(Membership, "hold_seconds", limits.SILENCE_SECONDS)


def take_silence_for_consent(monkeypatch):
    see = ReadinessTracker.see
    monkeypatch.setattr(ReadinessTracker, "see", lambda *given, asks: see(*given, asks=False))


def count_a_win_that_half_the_table_gave_itself(monkeypatch):
    monkeypatch.setattr(scored_game, "is_counted", lambda signed: True)


def say_nothing_between_games(monkeypatch):
    between_games = snapshots.between_games
    monkeypatch.setattr(
        snapshots, "between_games", lambda *given: replace(between_games(*given), waiting=None)
    )


def count_only_the_games_seen_here(monkeypatch):
    monkeypatch.setattr(ResultExchange, "ask", do_nothing)


def host_when_nobody_is_heard(monkeypatch):
    monkeypatch.setattr(Membership, "hears_anybody", lambda *_: True)


def count_a_game_against_my_own_bots(monkeypatch):
    from_log = scored_game.from_log
    monkeypatch.setattr(season, "is_shared", lambda start, lobby: True)
    monkeypatch.setattr(
        scored_game,
        "from_log",
        lambda log, head: dataclasses.replace(from_log(log, head), practice=False),
    )


def go_on_with_a_match_that_others_finished(monkeypatch):
    def is_over_here(season):
        seen = [game for game in season.match_games if game.result.head]
        return season.lobby.match is not None and len(seen) >= season.lobby.match.length

    monkeypatch.setattr(Season, "is_match_over", property(is_over_here))
    monkeypatch.setattr(Season, "may_commit_to", lambda season, start: True)


def start_the_clock_again_on_resuming(monkeypatch):
    monkeypatch.setattr(FailureDetector, "set_clocks_by", do_nothing)


def take_resuming_for_asking(monkeypatch):
    monkeypatch.setattr(SessionController, "resume_table", do_nothing)


def store_nothing_of_a_game_after_being_dropped(monkeypatch):
    emit = Table._emit

    def emit_unless_missed(table, effect):
        is_mine = isinstance(effect, Scored) and table.key in effect.game.keys
        played_to_the_end = table.game is not None and table.game.me is not None
        if played_to_the_end or not is_mine:
            emit(table, effect)

    monkeypatch.setattr(Table, "_emit", emit_unless_missed)


def keep_a_place_for_all_who_were_dealt_in(monkeypatch):
    reseated = seating.reseated

    def with_leavers(membership, playing, approved, now):
        unaware = copy.copy(membership)
        unaware.has_left = lambda key: False
        return reseated(unaware, membership.heirs, approved, now)

    monkeypatch.setattr(seating, "reseated", with_leavers)


class Planted(NamedTuple):
    """`kind` and `fault` aim the evenings, and `first_seed` is where the search last succeeded.

    All three only save time: the simulator finds each of these unaided too.
    """

    plant: Callable
    symptom: str
    kind: str
    fault: Callable | None
    first_seed: int


PLANTED = [
    Planted(count_my_outage_as_their_silence, "cost somebody their seat", "blackout", None, 1),
    Planted(dial_only_members, "does not mend", "wild", split_in_two, 5),
    Planted(hold_lobby_seats_for_ten_seconds, "their place in the lobby", "mild", crash, 8),
    Planted(take_silence_for_consent, "rules unasked", "mild", None, 0),
    Planted(
        count_a_win_that_half_the_table_gave_itself, "different|lacks", "wild", split_in_two, 21
    ),
    Planted(say_nothing_between_games, "no message", "wild", None, 6),
    Planted(count_only_the_games_seen_here, "different scores", "wild", quit_and_resume, 12),
    Planted(host_when_nobody_is_heard, "hosts alone unasked", "wild", pull_a_cable, 11),
    Planted(count_a_game_against_my_own_bots, "played alone counts", "wild", pull_a_cable, 13),
    Planted(go_on_with_a_match_that_others_finished, "again|differ", "wild", quit_and_resume, 45),
    Planted(start_the_clock_again_on_resuming, "clock|seat", "mild", think_and_then_crash, 7),
    Planted(take_resuming_for_asking, "dealt in unasked", "wild", quit_and_resume, 3),
    Planted(store_nothing_of_a_game_after_being_dropped, "lacks", "wild", pull_a_cable, 14),
    Planted(keep_a_place_for_all_who_were_dealt_in, "full", "wild", quit_and_make_room, 2),
]
