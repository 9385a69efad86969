"""Evenings that once went wrong with real programs, each as a script.

The eighth, `resume` beside a running `play`, needs real files and is among the commands' tests.
"""

import pytest
from msgspec.structs import replace

from shithead_lan.session.model.commands import (
    AddBot,
    HostAlone,
    LeaveTable,
    Rematch,
    SetMatch,
    StartGame,
)
from shithead_lan.table.wire.messages import Settings
from tests.support import memory_lan
from tests.support.memory_computer import TABLE
from tests.support.memory_lan import (
    GRACE,
    QUICK_RULES,
    after_a_game,
    again,
    hosts,
    mid_game,
    stop_thinking,
)

lan = memory_lan.lan


def play_one(lan, host, *guests):
    """They all ask for a game, and play it to its end."""
    before = len(host.results)
    again(*guests)
    host.send(StartGame())
    lan.run_until(lan.now + 2 * GRACE, lambda: len(host.results) > before)
    lan.run(1)
    assert len(host.results) == before + 1


def after_one_game_of_a_match(lan, length):
    ann = lan.host("Ann")
    people = [ann, lan.join("Bo"), lan.join("Cy")]
    ann.send(SetMatch(length))
    lan.run(4)
    play_one(lan, *people)
    return people


def the_one_score(*computers):
    first, *others = [replace(c.snapshot.standings, unconfirmed=0) for c in computers]
    assert others == [first] * len(others)
    return first


def test_a_guest_who_missed_a_game_and_a_newcomer_see_the_same_champion(lan):
    ann, bo, cy = after_one_game_of_a_match(lan, 3)
    cy.send(LeaveTable())
    lan.run(1)
    play_one(lan, ann, bo)
    cy.resume()
    di = lan.join("Di")
    lan.run(5)
    play_one(lan, ann, bo, cy, di)
    match = the_one_score(ann, bo, cy, di).match
    assert match.played == 3
    assert match.champions
    games = {player.name: player.games for player in match.players}
    assert games == {"Ann": 3, "Bo": 3, "Cy": 2, "Di": 1}


def test_a_guest_with_a_bot_who_loses_wi_fi_does_not_host_unasked(lan):
    ann, bo, cy = after_one_game_of_a_match(lan, 3)
    bo.send(AddBot("greedy"), Rematch())
    lan.run(1)
    lan.pull_cable(bo, 3 * GRACE)
    lan.run(3 * GRACE - 1)
    assert (bo.host, len(bo.results), bo.snapshot.can_host_alone) == (ann.key, 1, True)
    lan.run(8)
    play_one(lan, ann, bo, cy)
    assert the_one_score(ann, bo, cy).match.played == 2


def test_a_game_that_she_chooses_to_play_alone_counts_for_nothing_at_the_table(lan):
    ann, bo, cy = after_one_game_of_a_match(lan, 3)
    bo.send(AddBot("greedy"))
    lan.pull_cable(bo, 5 * GRACE)
    lan.run(3 * GRACE)
    bo.send(HostAlone())
    lan.run(GRACE)
    play_one(lan, bo)
    lan.run(GRACE + 5)
    assert hosts(ann, bo, cy) == {ann.key}
    score = the_one_score(ann, bo, cy)
    assert (score.games, score.match.played) == (1, 1)


def test_a_host_who_resumes_a_stale_table_does_not_win_its_match_again(lan):
    ann, bo, cy = after_one_game_of_a_match(lan, 2)
    ann.send(LeaveTable())
    lan.run(2)
    play_one(lan, bo, cy)
    won = bo.folder.scores.matches_won(practice=False)
    assert won
    bo.send(LeaveTable())
    cy.send(LeaveTable())
    ann.resume()
    lan.run(2 * GRACE)
    bo.open()
    cy.open()
    lan.run(6)
    play_one(lan, ann, bo, cy)
    assert the_one_score(ann, bo, cy).games == 3
    for computer in (ann, bo, cy):
        assert computer.folder.scores.matches_won(practice=False) == won


def test_a_player_who_thought_for_long_and_resumed_at_once_keeps_her_seat(lan):
    chosen = Settings("The table", QUICK_RULES, grace_ms=25_000, turn_ms=40_000)
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy", chosen=chosen)
    bo.move()
    lan.run(2)
    deadline = bo.snapshot.move_by
    lan.run(deadline - lan.now - 10)
    bo.kill()
    bo.resume()
    lan.run(3)
    assert abs(bo.snapshot.move_by - deadline) < 2
    lan.run(45)
    stop_thinking(bo)
    lan.run(5)
    assert [result.departed for result in ann.results + bo.results + cy.results] == [()] * 3


def test_guests_who_resume_between_games_and_type_nothing_are_not_dealt_in(lan):
    people = after_a_game(lan, "Ann", "Bo", "Cy")
    lan.run(3)
    for person in people:
        person.kill()
    _, bo, cy = people
    bo.resume()
    cy.resume()
    lan.run(4 * GRACE)
    assert hosts(bo, cy) == {bo.key}
    assert (bo.game, len(bo.results), len(cy.results)) == (None, 1, 1)
    play_one(lan, bo, cy)


def test_a_dropped_player_who_returns_during_the_next_game_has_the_score_and_the_title(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    lan.pull_cable(cy, 3 * GRACE)
    stop_thinking(bo)
    lan.run(2 * GRACE + 5)
    [result] = ann.results
    loser = result.players[result.it]
    assert loser.name == "Cy"
    bo.thinking = True
    again(ann, bo)
    lan.run(GRACE + 5)
    assert ann.game is not None
    assert [game.result.id for game in cy.folder.scores.counted_at(TABLE)] == [result.id]
    assert cy.folder.scores.it_since(loser.id) is not None
    assert the_one_score(ann, bo, cy).games == 1


@pytest.mark.parametrize("is_dealt_in", [False, True])
def test_a_newcomer_takes_the_seat_of_a_host_who_quit_a_table_of_three(lan, is_dealt_in):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy", players=3)
    bo.thinking = is_dealt_in
    if is_dealt_in:
        again(ann, bo, cy)
        lan.run(2)
    ann.send(LeaveTable())
    di = lan.join("Di")
    lan.run(5)
    assert (di.closed, di.seated) == (None, ["Bo", "Cy", "Di"])
    stop_thinking(bo)
    lan.run(5)
    play_one(lan, bo, cy, di)
