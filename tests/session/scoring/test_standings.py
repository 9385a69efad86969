"""A table's standings, its match and its season."""

import random

import pytest

from shithead_lan.session.scoring.standings import standings_of
from shithead_lan.table.scores import season
from shithead_lan.table.scores.season import Season
from shithead_lan.table.wire.messages import Match
from tests.support.results import EVENING, keys, line, lobby_of, signed_game, terms

EVERYBODY = "Ann Bo Cy Dee Eli"
THREE_GAMES = terms(3, "Ann Bo")
LAST_WEEK = EVENING - 7 * 24 * 3600


def night(*orders, **how):
    return [signed_game(number, order, **how) for number, order in enumerate(orders, 1)]


def standings(games, match=None, seated=EVERYBODY, **lobby):
    lobby.setdefault("players", keys(EVERYBODY))
    return standings_of(Season(games, lobby_of(seated, match, **lobby)))


def places(players):
    return [(player.place, player.name, player.points) for player in players]


def champions(match):
    return [player.name for player in match.players if player.id in match.champions]


def test_everybody_who_played_is_ranked_even_after_going_home():
    players = standings(night("Cy Bo Ann", "Cy Ann Bo", "Dee Ann"), seated="Ann Dee").players
    assert places(players) == [(0, "Cy", 4), (1, "Dee", 1), (2, "Bo", 1), (3, "Ann", 1)]


def test_streaks_and_head_to_head():
    players = standings(night("Bo Ann Cy", "Ann Bo Cy", "Ann Bo Cy")).players
    assert {p.name: p.streak for p in players} == {"Ann": 2, "Bo": 0, "Cy": -3}
    assert {(v.name, v.ahead, v.behind) for v in players[0].versus} == {("Bo", 2, 1), ("Cy", 3, 0)}


def test_an_unconfirmed_game_is_noted_and_uses_no_place_in_a_match():
    counted = night("Bo Ann", match=THREE_GAMES)
    doubted = line(2, "Ann Bo", confirmed=False, time=EVENING + 120)
    after = standings([*counted, doubted], THREE_GAMES)
    assert (after.games, after.unconfirmed, after.match.played) == (1, 1, 1)
    assert after.players == standings(counted, THREE_GAMES).players


def test_a_match_has_no_champion_until_its_last_game_is_over():
    games = night("Ann Bo", "Bo Ann", "Bo Ann", match=THREE_GAMES)
    during = standings(games[:2], THREE_GAMES).match
    after = standings(games, THREE_GAMES).match
    assert (during.played, during.champions) == (2, ())
    assert (after.played, champions(after)) == (3, ["Bo"])


def test_a_missed_game_is_not_taken_for_played():
    last = signed_game(3, "Ann Bo", match=THREE_GAMES)
    match = standings([last], THREE_GAMES).match
    assert (match.played, match.champions) == (1, ())


def test_the_next_match_starts_from_nothing_and_the_night_goes_on():
    second = terms(3, "Ann Bo", "second")
    games = night("Ann Bo", "Ann Bo", "Ann Bo", match=THREE_GAMES)
    after = standings([*games, signed_game(4, "Bo Ann", match=second)], second)
    assert places(after.match.players) == [(0, "Bo", 1), (1, "Ann", 0)]
    assert places(after.players) == [(0, "Ann", 3), (1, "Bo", 1)]


def test_games_before_the_match_was_set_are_not_part_of_it():
    match = standings(night("Ann Bo", "Ann Bo"), Match(3)).match
    assert (match.played, match.players) == (0, ())


def test_equals_share_a_match():
    two_games = terms(2, "Ann Bo")
    match = standings(night("Ann Bo", "Bo Ann", match=two_games), two_games).match
    assert champions(match) == ["Ann", "Bo"]


def test_a_game_without_most_of_the_roster_counts_for_the_table_and_not_for_the_match():
    match = terms(2, "Ann Bo Cy Dee")
    after = standings(night("Ann Bo Cy Dee", "Ann Bo Eli", match=match), match, "Ann Bo Eli")
    assert (after.games, after.match.played) == (2, 1)
    assert after.match.missing == ("Cy", "Dee")


def test_the_games_that_an_earlier_release_stored_are_the_first_of_their_match():
    match = Match(3, "0" * 64, keys("Ann Bo"), first_game=2)
    stored = [line(1, "Ann Bo"), line(2, "Bo Ann"), line(3, "Bo Ann")]
    games = [*stored, signed_game(4, "Ann Bo", match=match, evening=0)]
    after = standings(games, match, evening=0)
    assert (after.games, after.match.played, champions(after.match)) == (4, 3, ["Bo"])


def test_a_bot_that_went_home_with_its_runner_does_not_lead():
    match = terms(2, "Ann Bo Cy")
    first = signed_game(1, "Rex Bo Cy Ann", peers="Ann+Rex Bo Cy", match=match)
    assert standings([first], match, "Ann+Rex Bo Cy").players[0].name == "Rex"
    during = standings([first], match, "Bo Cy")
    for players in (during.players, during.match.players):
        assert (players[0].name, players[-1].name, players[-1].gone) == ("Bo", "Rex", True)
    after = standings([first, signed_game(2, "Cy Bo", match=match)], match, "Bo Cy")
    assert champions(after.match) == ["Cy"]


def test_a_bot_that_has_won_a_match_is_still_its_champion_after_going_home():
    match = terms(1, "Ann Bo")
    games = [signed_game(1, "Rex Bo Ann", peers="Ann+Rex Bo", match=match)]
    assert champions(standings(games, match, "Bo").match) == ["Rex"]


def test_practice_is_in_the_standings_only_until_the_host_has_company():
    practice = [signed_game(1, "Ann Rex", peers="Ann+Rex")]
    assert standings(practice, seated="Ann+Rex").games == 1
    assert standings(practice, seated="Ann+Rex Bo").games == 0


def test_the_evenings_add_up_to_a_season():
    earlier = night("Bo Ann", "Bo Ann", evening=LAST_WEEK)
    after = standings([*earlier, *night("Ann Bo")])
    assert places(after.players) == [(0, "Ann", 1), (1, "Bo", 0)]
    assert (places(after.season), after.evenings) == ([(0, "Bo", 2), (1, "Ann", 1)], 2)
    assert standings(night("Ann Bo")).season == ()


@pytest.mark.parametrize("seed", range(10))
def test_the_counts_agree_with_each_other_in_whatever_order_the_results_came(seed):
    dice = random.Random(seed)
    match = terms(5, "Ann Bo Cy")
    orders = [" ".join(dice.sample(EVERYBODY.split(), dice.randint(2, 5))) for _ in range(12)]
    games = night(*orders, match=match)
    after = standings(games, match)
    players = after.players
    assert sum(p.first for p in players) == sum(p.last for p in players) == 12
    assert [p.points for p in players] == sorted((p.points for p in players), reverse=True)
    assert all(p.points == sum(v.ahead for v in p.versus) for p in players)
    assert standings(dice.sample(games * 2, 24), match) == after


def test_a_flood_of_results_by_two_keys_pushes_out_only_their_own(monkeypatch):
    monkeypatch.setattr(season, "RESULTS_A_TABLE", 6)
    real = night("Ann Bo Cy", "Bo Ann Cy")
    flood = [signed_game(number, "Dee Eli") for number in range(3, 13)]
    assert Season([*real, *flood], lobby_of(EVERYBODY)).games == (*real, *flood[-4:])
