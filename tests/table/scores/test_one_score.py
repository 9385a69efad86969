"""Every peer at a table has the same standings, whichever games it missed."""

import pytest
from msgspec.structs import replace

from shithead_lan.session.model.commands import AddBot, LeaveTable, SetMatch, StartGame
from shithead_lan.table.effects import Send
from shithead_lan.table.lobby.seating import first_lobby
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Match, Start, WantResults
from tests.support import memory_lan
from tests.support.memory_computer import TABLE
from tests.support.memory_lan import (
    GRACE,
    after_a_game,
    again,
    mid_game,
    play_out,
    settings,
    stop_thinking,
)

lan = memory_lan.lan


def agreed(*computers):
    (standings,) = {replace(c.snapshot.standings, unconfirmed=0) for c in computers}
    return standings


def play(lan, *people):
    again(*people)
    lan.run(4)
    play_out(lan, *people)


def test_one_who_missed_a_game_and_a_newcomer_crown_the_same_champion(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy", match=3)
    cy.send(LeaveTable())
    lan.run(1)
    play(lan, ann, bo)
    cy.resume()
    di = lan.join("Di")
    lan.run(3)
    assert agreed(ann, bo, cy, di).match.played == 2
    play(lan, ann, bo, cy, di)
    match = agreed(ann, bo, cy, di).match
    assert (match.played, bool(match.champions)) == (3, True)
    assert [len(person.results) for person in (ann, bo, cy, di)] == [3] * 4


def test_a_result_reaches_a_peer_through_any_holder(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    cy = lan.join("Cy", "watcher")
    lan.run(3)
    di = lan.computer("Di", "watcher")
    lan.split([di], [ann, bo])
    di.open()
    lan.run(5)
    assert [result.id for result in di.results] == [cy.results[0].id]


@pytest.mark.parametrize("games_after", [0, 1])
def test_a_stale_host_does_not_play_a_finished_match_again(lan, games_after):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy", match=2)
    ann.send(LeaveTable())
    lan.run(1)
    for _ in range(1 + games_after):
        play(lan, bo, cy)
    bo.send(LeaveTable())
    cy.send(LeaveTable())
    ann.resume()
    bo.open()
    cy.open()
    lan.run(4)
    assert agreed(ann, bo, cy).match.played == [2, 1][games_after]
    play(lan, ann, bo, cy)
    assert agreed(ann, bo, cy).match.played == 1 + games_after
    won = [person.folder.scores.matches_won(practice=False) for person in (ann, bo, cy)]
    assert won[0] == won[1] == won[2]


@pytest.mark.parametrize("terms", ["full", "none"])
def test_nobody_commits_to_a_full_match_or_to_other_terms_than_the_lobby_shows(lan, terms):
    ann, bo = after_a_game(lan, "Ann", "Bo", match=1 if terms == "full" else 2)
    again(bo)
    lan.run(1)
    ann.asleep = True
    lobby = ann.table.lobby
    presences = [bo.table.membership.presences[person.key] for person in (ann, bo)]
    start = Start(
        protocol=3,
        table=TABLE,
        number=2,
        time=0,
        settings=lobby.settings,
        peers=lobby.members,
        nonces=tuple(presence.nonce for presence in presences),
        evening=lobby.evening,
        match=lobby.match if terms == "full" else None,
        author=ann.key,
    )
    assert presences[1].ready
    lan.forge(ann, lobby, count=2**50, number=2, game=codec.digest(start))
    lan.forge(ann, start)
    assert bo.folder.opening is None
    assert bo.was_told("Not everybody accepted")


def test_an_unconfirmed_game_uses_no_place_in_the_match(lan):
    ann, bo = mid_game(lan, "Ann", "Bo", match=1)
    bo.kill()
    lan.run(GRACE + 2)
    ann.table.go_on(lan.now)
    lan.run(3)
    standings = ann.snapshot.standings
    assert (standings.unconfirmed, standings.match.played, standings.match.champions) == (1, 0, ())


def test_a_dropped_player_gets_her_result_and_title_during_the_next_game(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    cy.kill()
    stop_thinking(bo)
    lan.run(GRACE + 3)
    bo.thinking = True
    again(ann, bo)
    lan.run(2)
    cy.resume()
    lan.run(12)
    (result,) = cy.results
    assert result.players[result.it].name == "Cy"
    assert cy.folder.scores.it_since(result.players[result.it].id) == result.time
    assert agreed(ann, bo, cy).games == 1


def test_a_game_with_her_own_bot_while_offline_counts_for_nothing_at_the_table(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy", match=2)
    cy.send(AddBot("Rex"))
    lan.run(1)
    lan.pull_cable(cy)
    lan.run(GRACE + 2)
    cy.table.host_alone(lan.now)
    lan.run(1)
    cy.send(StartGame())
    lan.run(5)
    assert len(cy.results) == 2
    lan.heal()
    lan.run(8)
    standings = agreed(ann, bo, cy)
    assert (standings.games, standings.match.played, len(ann.results)) == (1, 1, 1)


def test_an_heir_cannot_end_a_match_early_with_a_high_number(lan):
    ann, bo, _ = after_a_game(lan, "Ann", "Bo", "Cy", games=3)
    bo.kill()
    lan.run(4)
    bo.resume()
    lan.forge(bo, bo.table.lobby, author=bo.key, count=2**50, number=3)
    lan.run(1)
    assert (ann.closed, ann.snapshot.standings.match.champions) == (None, ())


def test_with_half_the_roster_gone_a_person_is_offered_a_new_match(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo", games=3)
    bo.send(LeaveTable())
    ann.send(AddBot("Rex"))
    lan.run(30)
    assert (ann.snapshot.standings.match.missing, len(ann.results)) == (("Bo",), 1)
    ann.send(SetMatch(1))
    lan.run(5)
    assert (ann.closed, ann.played_with[-1]) == ("closed", ["Ann", "Rex"])


def test_with_half_the_roster_gone_a_table_of_bots_closes(lan):
    ann = lan.host("Ann", "bot", players=4, games=3)
    bo = lan.join("Bo", "bot")
    people = [lan.join("Cy"), lan.join("Di")]
    lan.run_until(lan.now + GRACE, lambda: all(person.results for person in people))
    for person in people:
        person.send(LeaveTable())
    lan.run(5)
    assert [(bot.closed, len(bot.results)) for bot in (ann, bo)] == [("closed", 1)] * 2


def test_another_member_opens_the_table_next_week_and_the_season_goes_on(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    cy.send(LeaveTable())
    lan.run(1)
    play(lan, ann, bo)
    ann.send(LeaveTable())
    bo.send(LeaveTable())
    cy.open(first_lobby(TABLE, cy.key, settings(), evening=cy.table.lobby.evening + 604_800))
    bo.open()
    di = lan.join("Di")
    lan.run(5)
    before = agreed(bo, cy, di)
    assert (before.games, sum(player.first for player in before.season)) == (0, 2)
    cy.send(StartGame())
    lan.run(4)
    after = agreed(bo, cy, di)
    assert (after.games, after.evenings, sum(player.first for player in after.season)) == (1, 2, 3)


def test_a_long_season_travels_in_parts_and_costs_no_link(lan, monkeypatch):
    monkeypatch.setattr("shithead_lan.table.scores.exchange._RESULTS_AN_ANSWER", 2)
    ann, bo = after_a_game(lan, "Ann", "Bo")
    for _ in range(4):
        play(lan, ann, bo)
    cy = lan.join("Cy")
    lan.run(4)
    assert agreed(ann, bo, cy).games == 5
    assert ann.hung_up_on == cy.hung_up_on == []


def test_asking_for_results_without_end_costs_the_link(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    for _ in range(400):
        lan.send(bo, Send(codec.encode(WantResults(())), to=ann.key))
    lan.run(0.1)
    assert [hang_up.misbehaved for hang_up in ann.hung_up_on] == [True]


def test_a_match_that_an_earlier_release_saved_goes_on(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    for person in (ann, bo):
        person.send(LeaveTable())
        saved = person.folder.table
        lobby = replace(saved.lobby, protocol=2, players=(), match=Match(3, first_game=1))
        person.folder.table = saved._replace(lobby=lobby)
    ann.resume()
    bo.resume()
    lan.run(2)
    play(lan, ann, bo)
    assert (bo.table.lobby.protocol, agreed(ann, bo).match.played) == (3, 1)


def test_a_game_is_dated_rightly_after_the_host_has_slept(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    for person in (ann, bo):
        person.sleep(3600, clock_stops=True)
    lan.run(3605)
    play(lan, ann, bo)
    assert ann.results[1].time - ann.results[0].time > 3600
