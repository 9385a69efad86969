"""Hosts and players who vanish, and who come back."""

import pytest

from shithead_lan.session.model.commands import LeaveTable, VoteToDrop
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.replica.forfeit import forfeit_of
from tests.support import memory_lan
from tests.support.memory_lan import (
    GRACE,
    after_a_game,
    again,
    hosts,
    mid_game,
    play_out,
    settings,
    stop_thinking,
)

lan = memory_lan.lan


def test_the_next_game_starts_without_the_first_host(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    ann.kill()
    stop_thinking(bo)
    lan.run(GRACE + 3)
    di = lan.join("Di")
    lan.run(2)
    again(bo, cy)
    lan.run(4)
    assert hosts(bo, cy, di) == {bo.key}
    assert di.played_with == [["Ann", "Bo", "Cy"], ["Bo", "Cy", "Di"]]
    assert di.results[1].game == 2
    assert cy.was_told("Ann cannot be reached. Bo is the host now.")


@pytest.mark.parametrize("table", [mid_game, after_a_game])
def test_the_notice_of_a_held_seat_gives_the_time_that_is_left(lan, table):
    ann, bo, _ = table(lan, "Ann", "Bo", "Cy")
    ann.kill()
    lan.run(3.5)
    left = round((bo.snapshot.seats if bo.game else bo.snapshot.lobby)[0].held_until - lan.now)
    assert GRACE - 5 <= left <= GRACE - 3
    assert any(
        bo.was_told(f"Ann is not answering. They have {seconds} seconds to reconnect or resume.")
        for seconds in (left, left + 1)
    )


def test_a_spectator_can_still_arrive_after_a_watching_host_has_left(lan):
    host = lan.host("Ann", "watcher", players=2)
    bo = lan.join("Bo")
    lan.join("Cy")
    bo.thinking = True
    lan.run(5)
    host.send(LeaveTable())
    watcher = lan.join("Di", "watcher")
    lan.run(3)
    stop_thinking(bo)
    lan.run(1)
    assert watcher.results == bo.results != []


def test_a_watching_host_closes_the_table_if_the_players_of_its_last_game_vanish(lan):
    host = lan.host("Ann", "watcher", players=2, games=1)
    players = [lan.join("Bo"), lan.join("Cy")]
    players[0].thinking = True
    lan.run(5)
    for player in players:
        player.kill()
    lan.run(4 * GRACE)
    assert "it has no result here" in str(host.failure)


def test_a_spectator_who_was_offline_for_long_goes_back_to_the_game(lan):
    ann, bo = mid_game(lan, "Ann", "Bo")
    watcher = lan.join("Cy", "watcher")
    lan.run(2)
    lan.pull_cable(watcher, 2 * GRACE)
    lan.run(2 * GRACE - 1)
    assert (watcher.game, watcher.snapshot.connection) == (None, "offline")
    lan.run(6)
    stop_thinking(bo)
    lan.run(2)
    assert watcher.results == ann.results != []


def test_an_heir_does_not_count_on_from_the_last_host(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    lan.forge(ann, ann.table.lobby, count=2**53 - 1)
    ann.kill()
    lan.run(GRACE + 2)
    again(bo, cy)
    lan.run(2)
    assert (cy.played_with[-1], cy.hung_up_on) == (["Bo", "Cy"], [])


@pytest.mark.parametrize(("side", "winner"), [(1, "Bo"), (2, "Ann"), (3, "Ann")])
def test_two_hosts_become_one_by_following_and_then_by_heir_order(lan, side, winner):
    people = after_a_game(lan, "Ann", "Bo", "Cy", "Di")
    lan.split(people[:side], seconds=GRACE + 4)
    lan.run(GRACE + 2)
    people[side].table.host_alone(lan.now)
    lan.run(1)
    assert hosts(*people) == {people[0].key, people[side].key}
    lan.run(5)
    again(*people)
    lan.run(3)
    assert hosts(*people) == {person.key for person in people if person.name == winner}
    assert [person.played_with[-1] for person in people] == [["Ann", "Bo", "Cy", "Di"]] * 4


@pytest.mark.parametrize("games_missed", [0, 2])
@pytest.mark.parametrize("returner", [0, 2], ids=["host", "guest"])
def test_a_dropped_peer_that_returns_is_told_and_plays_again(lan, returner, games_missed):
    remaining = mid_game(lan, "Ann", "Bo", "Cy")
    gone = remaining.pop(returner)
    gone.kill()
    stop_thinking(*remaining)
    lan.run(GRACE + 3)
    for _ in range(games_missed):
        again(*remaining)
        lan.run(2)
    gone.resume()
    lan.run(12)
    assert gone.was_told("The others went on without you")
    assert len(gone.results) == 1 + games_missed
    again(gone, *remaining)
    lan.run(4)
    assert gone.played_with[-1] == ["Ann", "Bo", "Cy"]
    assert gone.results[-1].game == games_missed + 2


def test_a_returning_host_counts_a_lone_heir_s_game_once_its_newcomer_is_dealt_in(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    cy = lan.computer("Cy")
    lan.split([ann], [bo, cy])
    lan.run(GRACE + 2)
    bo.table.host_alone(lan.now)
    lan.run(1)
    cy.open()
    lan.run(4)
    again(bo)
    lan.run(2)
    assert len(bo.results) == 2
    lan.heal()
    lan.run(8)
    again(ann, bo, cy)
    lan.run(4)
    assert len(hosts(ann, bo, cy)) == 1
    assert ann.played_with == [["Ann", "Bo"], ["Bo", "Cy"], ["Ann", "Bo", "Cy"]]


@pytest.mark.parametrize("order", [("Ann", "Bo", "Cy"), ("Bo", "Ann", "Cy")])
def test_somebody_voted_out_is_not_dealt_in_again_until_they_ask(lan, order):
    everybody_moves = settings(load_rules("classic", ["stalemate_after=4"]))
    people = mid_game(lan, *order, chosen=everybody_moves)
    ann, bo, cy = sorted(people, key=lambda person: person.name)
    bo.thinking = True
    stop_thinking(ann)
    lan.run(GRACE + 2)
    assert ann.snapshot.seats[ann.snapshot.drop_vote.seat].name == "Bo"
    ann.send(VoteToDrop()), cy.send(VoteToDrop())
    lan.run(3)
    assert bo.was_told("The others went on without you")
    again(ann, cy)
    lan.run(17)
    bo.thinking = False
    again(ann, bo, cy)
    play_out(lan, bo)
    assert bo.played_with[1:] == [["Ann", "Cy"], ["Ann", "Bo", "Cy"]]


@pytest.mark.parametrize("table", [mid_game, after_a_game])
def test_a_host_can_go_and_join_its_own_table_again(lan, table):
    ann, bo, cy = table(lan, "Ann", "Bo", "Cy")
    ann.send(LeaveTable()) if ann.game else ann.kill()
    lan.run(1)
    ann.open()
    lan.run(2)
    stop_thinking(bo)
    lan.run(2)
    again(ann, bo, cy)
    lan.run(4)
    assert bo.played_with == [["Ann", "Bo", "Cy"]] * 2
    assert hosts(ann, bo, cy) == {(bo if table is mid_game else ann).key}


def test_a_peer_whose_clock_was_put_back_is_still_heard(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    bo.kill()
    bo.open(clock_error=-3600)
    again(ann)
    lan.run(8)
    assert len(bo.results) == 2


def test_a_leaver_works_out_the_title_as_the_others_do(lan):
    ann, bo, cy, di = mid_game(lan, "Ann", "Bo", "Cy", "Di")
    for leaver in (cy, di):
        leaver.send(LeaveTable())
        lan.run(1)
    stop_thinking(bo)
    lan.run(1)
    (result,) = ann.results
    forfeits = [leaver.folder.forfeits[0] for leaver in (cy, di)]
    assert [forfeit.it for forfeit in forfeits] == [result.players[result.it].id, None]


def test_being_dropped_by_half_a_table_settles_no_title(lan):
    ann = lan.host("Ann", "bot", players=2)
    bo = lan.join("Bo")
    bo.thinking = True
    lan.run(5)
    assert forfeit_of(bo.game, bo.key, said_goodbye=False) is None
    bo.kill()
    lan.run(GRACE + 3)
    assert ann.results[0].it is None
