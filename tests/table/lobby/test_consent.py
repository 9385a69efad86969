"""Nobody is dealt in unasked, and a host has no say over those who are playing."""

import msgspec
import pytest

from shithead_lan import limits
from shithead_lan.session.model.commands import Remove, SetGrace, SetRules, SetTurnLimit, StartGame
from shithead_lan.session.model.snapshot import RulesChanged
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.lobby import seating
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Start
from tests.support import memory_lan
from tests.support.memory_computer import TABLE
from tests.support.memory_lan import after_a_game, again, mid_game, settings, stop_thinking

lan = memory_lan.lan
PUB = load_rules("pub", ["stalemate_after=1"])


@pytest.mark.parametrize(
    ("change", "takes_the_seat"),
    [({}, True), ({"settings": settings(PUB)}, False), ({"protocol": 2}, False)],
)
def test_a_peer_takes_no_seat_in_a_game_that_it_did_not_agree_to(lan, change, takes_the_seat):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    lan.run(4)
    ann.asleep = True
    lobby = ann.table.lobby
    nonces = tuple(ann.table.membership.presences[member.key].nonce for member in lobby.members)
    start = Start(3, TABLE, 1, 0, lobby.settings, lobby.members, nonces, author=ann.key)
    start = msgspec.structs.replace(start, **change)
    lan.forge(ann, lobby, count=2**50, number=1, game=codec.digest(start))
    lan.forge(ann, start)
    assert (bo.folder.opening is not None) == takes_the_seat


def test_a_nonce_from_the_last_game_does_not_count_as_ready(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    lan.run(4)
    before_the_game = bo.table.membership.presences[bo.key]
    ann.send(StartGame())
    lan.run(2)
    bo.asleep = True
    lan.forge(bo, before_the_game, count=2**50)
    again(ann)
    lan.run(1)
    assert (len(ann.results), ann.game) == (1, None)


def test_a_crowd_cannot_push_a_removal_off_the_list(lan):
    ann = lan.host("Ann", players=3)
    bo = lan.join("Bo")
    lan.join("Cy", "watcher")
    lan.run(1)
    ann.send(Remove(1))
    ann.table.change_lobby(lan.now, starts_at=2)
    lan.join("Di").thinking = True
    ann.table.answer_newcomer(True, lan.now)
    for number in range(limits.REFUSALS + 1):
        lan.join(f"Fan {number}")
        lan.run(0.1)
    assert len(ann.table.lobby.refused) == limits.REFUSALS
    assert ann.table.refusal_for(bo.key) == "removed"


def test_the_host_cannot_lock_out_a_peer_that_is_playing(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    lan.forge(ann, seating.without(ann.table.lobby, bo.key), count=2**50)
    assert cy.table.membership.refusal_of(bo.key).why == "removed"
    assert cy.table.refusal_for(bo.key) is None
    lan.run(1)
    assert cy.hung_up_on == []
    stop_thinking(bo)
    lan.run(1)
    assert cy.results[0].audit == "clean"


@pytest.mark.parametrize("change", [SetRules(PUB), SetTurnLimit(30), SetGrace(5)], ids=repr)
def test_a_rematch_that_was_asked_for_before_a_change_must_be_asked_for_again(lan, change):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    again(bo, cy)
    ann.send(change)
    again(ann)
    lan.run(30)
    assert (len(ann.results), bo.snapshot.must_accept, ann.snapshot.must_accept) == (1, True, False)
    assert any(isinstance(news, RulesChanged) for news in bo.news) == isinstance(change, SetRules)
    again(bo, cy)
    lan.run(2)
    assert ann.played_with == [["Ann", "Bo", "Cy"]] * 2


def test_a_host_who_changes_the_rules_and_starts_at_once_waits_for_a_slow_guest(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    cy = lan.join("Cy")
    lan.run(4)
    cy.sleep(1.5)
    ann.send(SetRules(PUB), StartGame())
    lan.run(1)
    again(bo)
    lan.run(16)
    assert (ann.snapshot.waiting.why, ann.snapshot.waiting.names) == ("ready", ("Cy",))
    assert cy.snapshot.waiting.includes_me
    again(cy)
    lan.run(4)
    assert ann.played_with == [["Ann", "Bo", "Cy"]]


def test_a_program_in_a_seat_is_not_asked_about_rules_before_its_first_game(lan):
    ann = lan.host("Ann")
    lan.join("Bo", scripted=True)
    lan.run(4)
    ann.send(SetRules(PUB), StartGame())
    lan.run(2)
    assert ann.game is None
    lan.run(4)
    assert ann.results[0].rules == PUB.name
