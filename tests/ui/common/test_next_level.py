"""When the next level of bot is suggested."""

import pytest
from msgspec.structs import replace

from shithead_lan.store.preferences import Preferences
from shithead_lan.ui.common.next_level import count_game, suggestion
from tests.support.sample_snapshots import TURN, ended, with_seat_info

WIN = (0, 1, 2)
SECOND = (1, 0, 2)


def game(ranking, bots=("greedy", "greedy")):
    snapshot = TURN
    for seat, bot in enumerate(bots, 1):
        snapshot = with_seat_info(snapshot, seat, bot=bot)
    return ended(snapshot, ranking=ranking)


def after(*games):
    preferences = Preferences()
    for snapshot in games:
        count_game(preferences, snapshot)
    return preferences


def test_three_wins_in_a_row_suggest_the_next_level():
    assert suggestion(after(*[game(WIN)] * 2), "greedy") == ""
    assert suggestion(after(*[game(WIN)] * 3), "greedy").endswith("3 times in a row. Try steady.")


def test_a_game_that_is_not_won_starts_the_count_again():
    assert after(game(WIN), game(WIN), game(SECOND), game(WIN)).wins_in_a_row == {"greedy": 1}


def test_a_win_counts_for_the_weakest_bot():
    assert after(game(WIN, ("master", "steady"))).wins_in_a_row == {"steady": 1}


def test_nothing_is_above_master():
    assert suggestion(after(*[game(WIN, ("master", "master"))] * 5), "master") == ""


@pytest.mark.parametrize(
    "snapshot",
    [
        game(WIN, ("greedy", None)),
        game(WIN, ("greedy", "my-bot")),
        game(()),
        replace(game(WIN), autopilot=True),
    ],
    ids=["a friend played", "a program played", "void", "a bot finished for me"],
)
def test_other_games_are_not_counted(snapshot):
    assert after(snapshot).wins_in_a_row == {}
