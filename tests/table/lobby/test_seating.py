"""Who sits, when a game starts, and when the evening ends."""

import pytest

from shithead_lan import limits
from shithead_lan.session.model.commands import AddBot, LeaveTable, Remove, Say, SetRules, StartGame
from shithead_lan.session.model.snapshot import Happened, Said
from shithead_lan.store.rules_files import load_rules
from tests.support import memory_lan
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


def test_bots_play_the_games_asked_for_and_go(lan):
    bots = [lan.host("Ann", "bot", players=2, games=3), lan.join("Bo", "bot")]
    lan.run(5)
    assert [result.game for result in bots[0].results] == [1, 2, 3]
    assert bots[0].results == bots[1].results
    assert [bot.closed for bot in bots] == ["closed", "closed"]
    assert [(bot.folder.opening, bot.folder.table) for bot in bots] == [(None, None)] * 2


@pytest.mark.parametrize("kind", ["bot", "watcher"])
def test_a_host_that_is_the_only_link_passes_everything_on_before_it_goes(lan, kind):
    host = lan.host("Ann", kind, players=3 if kind == "bot" else 2, games=1)
    bo = lan.computer("Bo", "bot")
    cy = lan.computer("Cy", "bot")
    lan.split([bo], [cy])
    bo.open(), cy.open()
    lan.run(3)
    assert host.results == bo.results == cy.results != []
    assert [host.closed, bo.closed, cy.closed] == ["closed"] * 3


def test_asking_for_a_rematch_with_somebody_who_then_leaves_starts_no_game_with_a_stranger(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    again(ann)
    bo.send(LeaveTable())
    lan.run(1)
    lan.join("Cy")
    lan.run(20)
    assert (ann.seated, len(ann.results)) == (["Ann", "Cy"], 1)
    again(ann)
    lan.run(2)
    assert ann.played_with[-1] == ["Ann", "Cy"]


def test_a_person_has_time_to_read_the_rules(lan):
    host = lan.host("Ann", "bot", players=2, games=1)
    lan.join("Bo")
    lan.run(2)
    assert (host.seated, host.results) == (["Ann", "Bo"], [])
    lan.run(3)
    assert len(host.results) == 1


def test_a_name_that_is_taken_gets_a_number_and_a_watcher_cannot_borrow_one(lan):
    host = lan.host("Ann")
    twin = lan.join("ann")
    watcher = lan.join("Ann", "watcher")
    lan.run(2)
    for guest in (twin, watcher):
        guest.send(Say("hello"))
        lan.run(1)
    said = [news.name for news in host.news if isinstance(news, Said)]
    assert said == ["ann 2", "Ann 3 (watching)"]
    lan.join("Ann", "watcher")
    lan.run(2)
    assert host.snapshot.watchers == ("Ann 3", "Ann 4")


def test_a_name_that_got_a_number_keeps_it_when_the_first_of_that_name_has_gone(lan):
    first, second = after_a_game(lan, "Sam", "Sam")
    first.send(LeaveTable())
    lan.run(2)
    assert second.seated == ["Sam 2"]


def test_a_full_table_turns_a_player_away_until_a_seat_is_free(lan):
    host = lan.host("Ann", players=2)
    bo = lan.join("Bo")
    lan.run(5)
    late = lan.join("Cy")
    watcher = lan.join("Di", "watcher")
    lan.run(2)
    assert "The table is full" in str(late.failure)
    assert watcher.closed is None
    bo.send(LeaveTable())
    lan.run(1)
    late.open()
    lan.run(3)
    assert (late.closed, host.seated) == (None, ["Ann", "Cy"])


def test_bots_that_a_member_brings_give_way_if_they_do_not_fit(lan):
    host = lan.host("Ann", players=4)
    bo = lan.join("Bo")
    cy = lan.join("Cy")
    lan.run(2)
    bo.send(AddBot("Rex")), cy.send(AddBot("Rob"))
    lan.run(5)
    assert host.played_with in ([["Ann", "Bo", "Cy", "Rex"]], [["Ann", "Bo", "Cy", "Rob"]])
    assert bo.was_told("has no seat") != cy.was_told("has no seat")


def test_a_spectator_who_comes_straight_back_for_a_seat_is_told_that_there_is_none(lan):
    lan.host("Ann", players=2), lan.join("Bo")
    watcher = lan.join("Cy", "watcher")
    lan.run(5)
    watcher.kill()
    back = lan.join("Cy", signer=watcher.signer)
    lan.run(2)
    assert "The table is full" in str(back.failure)


def test_spectators_are_limited(lan):
    host = lan.host("Ann")
    watchers = []
    for number in range(limits.SPECTATORS + 1):
        watcher = lan.computer(f"W{number}", "watcher")
        lan.split([watcher], watchers)
        watchers.append(watcher.open())
        lan.run(0.2)
    assert len(host.table.membership.watchers()) == limits.SPECTATORS
    assert "as many spectators" in str(watchers[-1].failure)


def test_somebody_removed_is_kept_out_by_every_peer(lan):
    host = lan.host("Ann")
    bo = lan.join("Bo")
    cy = lan.join("Cy")
    lan.run(2)
    host.send(Remove(host.seated.index("Bo")))
    lan.run(2)
    assert "removed you" in str(bo.failure)
    assert cy.seated == ["Ann", "Cy"]
    assert host.table.refusal_for(bo.key) == cy.table.refusal_for(bo.key) == "removed"


def test_the_table_closes_when_its_host_leaves_before_the_first_game(lan):
    host = lan.host("Ann")
    bo = lan.join("Bo")
    lan.run(2)
    host.send(LeaveTable())
    lan.run(1)
    assert "The host closed the table" in str(bo.failure)
    assert host.folder.table is bo.folder.table is None


def test_a_bot_gives_up_on_a_first_host_after_the_grace_time_and_a_person_waits(lan):
    host = lan.host("Ann")
    bo = lan.join("Bo")
    bot = lan.join("Cy", "bot")
    lan.run(2)
    host.kill()
    lan.run(GRACE - 2)
    assert bot.closed is None
    lan.run(4)
    assert "stopped answering" in str(bot.failure)
    assert (bo.closed, bo.snapshot.waiting.why, bo.snapshot.waiting.until) == (None, "host", None)


def test_a_rematch_waits_for_all_who_finished_unless_the_host_starts_it(lan):
    host, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    again(host, bo)
    lan.run(40)
    assert (len(host.results), bo.snapshot.waiting.names) == (1, ("Cy",))
    host.send(StartGame())
    lan.run(15)
    play_out(lan, cy)
    assert cy.played_with == [["Ann", "Bo", "Cy"], ["Ann", "Bo"]]
    assert host.was_told("started without Cy")
    assert cy.was_told("it started without you")


def test_a_host_who_says_start_again_waits_only_a_moment(lan):
    host, bo, _ = after_a_game(lan, "Ann", "Bo", "Cy")
    again(bo)
    host.send(StartGame(), StartGame())
    lan.run(6)
    assert host.played_with[-1] == ["Ann", "Bo"]


def test_the_host_is_told_when_too_few_are_ready(lan):
    host, _ = after_a_game(lan, "Ann", "Bo")
    host.send(StartGame())
    lan.run(16)
    assert host.was_told("Too few players are ready")


def test_the_host_is_told_once_when_the_cards_will_not_go_round(lan):
    rules = load_rules("classic", ["hand_size=7", "table_cards=5", "decks=1"])
    host = lan.host("Ann", players=4, chosen=settings(rules))
    for name in ("Bo", "Cy", "Di"):
        lan.join(name)
    lan.run(30)
    assert host.game is None
    assert sum("52" in getattr(news, "text", "") for news in host.news) == 1


def test_a_newcomer_watches_and_then_sits_under_new_rules(lan):
    host, bo = mid_game(lan, "Ann", "Bo")
    cy = lan.join("Cy")
    lan.run(3)
    assert (cy.snapshot.stage, cy.snapshot.view.seat) == ("playing", None)
    stop_thinking(bo)
    lan.run(1)
    pub = load_rules("pub", ["stalemate_after=1"])
    host.send(SetRules(pub))
    lan.run(1)
    again(host, bo, cy)
    lan.run(1)
    assert [seat.ready for seat in bo.snapshot.lobby if seat.mine] == [True]
    lan.run(4)
    assert cy.played_with == [["Ann", "Bo"], ["Ann", "Bo", "Cy"]]
    assert cy.results[-1].rules == pub.name


def test_a_late_spectator_is_told_only_the_last_moves(lan):
    host = lan.host("Ann", players=2, chosen=settings(load_rules("classic", [])))
    host.thinking = True
    bo = lan.join("Bo", "bot")
    for _ in range(12):
        lan.run(0.5)
        host.move()
    watcher = lan.join("Cy", "watcher")
    lan.run(3)
    assert watcher.snapshot.view == bo.game.view(None)
    assert sum(isinstance(news, Happened) for news in watcher.news) == 6


@pytest.mark.parametrize(("kind", "games"), [("person", 2), ("bot", 1)])
def test_a_host_who_only_watches_is_asked_only_if_no_player_can_be(lan, kind, games):
    host = lan.host("Ann", "watcher", players=2)
    bo = lan.join("Bo", kind)
    lan.join("Cy", "bot")
    lan.run(5)
    again(bo)
    lan.run(20)
    assert len(host.results) == games
    again(bo)
    host.send(StartGame())
    lan.run(2)
    assert len(host.results) == games + 1


def test_a_guest_who_is_never_ready_cannot_hold_up_a_table_of_bots(lan):
    host = lan.host("Ann", "bot", 3, games=1)
    lan.join("Bo", "bot")
    idler = lan.join("Cy")
    idler.table.set_wants_game(False)
    lan.run(18)
    assert host.played_with == [["Ann", "Bo"]]


def test_an_offer_that_changes_as_the_game_starts_costs_no_wait(lan):
    host = lan.host("Ann")
    bo = lan.join("Bo")
    lan.run(5)
    lan.delay = 0.1
    bo.send(AddBot("Rex"))
    lan.run(0.01)  # its new presence is still on the way
    host.send(StartGame())
    lan.delay = 0.002
    lan.run(2)
    assert host.was_told("Not everybody accepted")
    host.send(StartGame())
    lan.run(2)
    assert host.played_with == [["Ann", "Bo", "Rex"]]
    assert host.results[0].game == 1


def test_bots_go_when_the_last_person_has(lan):
    host = lan.host("Ann", players=3)
    bots = [lan.join("Bo", "bot"), lan.join("Cy", "bot")]
    lan.run(5)
    host.send(LeaveTable())
    lan.run(3)
    assert [len(bot.results) for bot in bots] == [1, 1]
    assert [(bot.closed, bot.was_told("table is closed")) for bot in bots] == [("closed", True)] * 2
