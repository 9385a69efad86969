"""Faults that the simulator finds about once in thousands of evenings, each as a script."""

from shithead_lan.session.model.commands import GoOn, LeaveTable, SetTurnLimit, SitOut, StartGame
from tests.support import memory_lan
from tests.support.memory_lan import GRACE, after_a_game, again, hosts, mid_game, stop_thinking

lan = memory_lan.lan


def lose_what_is_sent(lan, senders, receivers, seconds):
    lan.block([(sender, receiver) for sender in senders for receiver in receivers], seconds)


def test_a_resumed_peer_says_that_it_waits_for_the_entries_that_it_missed(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    ann.kill()
    stop_thinking(bo)
    lan.run(1)
    # Ann hears how far the others have got, but her request for the rest is held up.
    ann.resume()
    lose_what_is_sent(lan, [ann], [bo, cy], seconds=6)
    lan.run(4)
    assert ann.snapshot.status == "Catching up with the game"
    lan.run(6)
    assert ann.results == bo.results != []


def test_a_guest_who_is_ready_only_for_the_settings_before_is_waited_for(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    again(bo)
    lan.run(1)
    lose_what_is_sent(lan, [ann], [bo], seconds=8)
    ann.send(SetTurnLimit(5))
    again(ann)
    lan.run(2)
    waiting = ann.snapshot.waiting
    assert waiting is not None
    assert (waiting.why, waiting.names) == ("ready", ("Bo",))


def test_a_bot_that_takes_over_before_a_first_game_starts_one(lan):
    ann = lan.host("Ann")
    bot = lan.join("Bo", "bot")
    cy = lan.join("Cy")
    di = lan.join("Di")
    lan.run(4)
    # Di never hears of the first deal, and Ann gives up on it.
    lose_what_is_sent(lan, [ann, bot, cy], [di], seconds=2)
    ann.send(StartGame())
    lan.run(1)
    ann.send(LeaveTable())
    di.send(LeaveTable())
    lan.run(10)
    assert hosts(bot, cy) == {bot.key}
    assert cy.played_with == [["Bo", "Cy"]]


def test_a_spectator_follows_one_of_three_minorities(lan):
    players = mid_game(lan, "Ann", "Bo", "Cy")
    watcher = lan.join("Di", "watcher")
    lan.run(2)
    for player in players:
        lan.split([player], others=[other for other in players if other is not player])
    lan.run(GRACE + 2)
    for player in players:
        player.send(GoOn())
    lan.run(3)
    assert [len(player.results) for player in players] == [1, 1, 1]
    assert watcher.snapshot.stage == "over"


def test_settings_that_changed_while_a_resumed_game_failed_to_start_must_be_accepted(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    cy = lan.join("Cy")
    lan.run(4)
    # Cy has saved the game's start when her program dies, but Bo backs out before it arrives.
    lose_what_is_sent(lan, [ann, cy], [bo], seconds=2)
    ann.send(StartGame())
    lan.run(0.5)
    assert cy.folder.opening is not None
    cy.kill()
    bo.send(SitOut())
    lan.run(4)
    ann.send(SetTurnLimit(5))
    cy.resume()
    lan.run(GRACE + 5)
    assert cy.snapshot.turn_seconds == 5
    assert cy.snapshot.must_accept


def test_a_guest_who_missed_the_lobby_that_named_the_heirs_follows_the_new_host(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    cy = lan.join("Cy")
    di = lan.join("Di")
    lan.run(4)
    lan.pull_cable(di, seconds=15)
    ann.send(StartGame())
    lan.run(1)
    ann.send(LeaveTable())
    lan.run(14 + GRACE)
    assert hosts(bo, cy, di) == {bo.key}
