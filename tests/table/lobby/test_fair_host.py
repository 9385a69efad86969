"""Who becomes host, and what a host can and cannot do to the guests."""

import pytest

from shithead_lan import limits
from shithead_lan.session.model.commands import (
    AddBot,
    LeaveTable,
    Rematch,
    Remove,
    ReplaceHost,
    Say,
    SitOut,
    StartGame,
)
from shithead_lan.session.model.snapshot import Said
from shithead_lan.table.lobby import seating
from tests.support import memory_lan
from tests.support.memory_lan import GRACE, after_a_game, again, hosts, mid_game, stop_thinking

lan = memory_lan.lan


@pytest.mark.parametrize("offline", [0, 2], ids=["host", "guest"])
def test_one_who_loses_the_network_is_not_dealt_in_with_her_own_bot(lan, offline):
    people = after_a_game(lan, "Ann", "Bo", "Cy")
    person = people[offline]
    host = person.host
    person.send(AddBot("Rex"), Rematch())
    lan.run(1)
    lan.pull_cable(person)
    lan.run(3 * GRACE)
    assert (person.host, len(person.results), person.game) == (host, 1, None)
    assert person.table.can_host_alone(lan.now) == (person.key != host)


def test_a_bot_that_loses_the_network_closes_and_does_not_host(lan):
    ann = lan.host("Ann", players=2)
    bot = lan.join("Bo", "bot")
    lan.run(6)
    lan.pull_cable(bot)
    lan.run(2 * GRACE)
    assert (bot.host, bot.closed, len(bot.results)) == (ann.key, "closed", 1)


def test_everybody_is_told_whose_game_a_merge_waits_for(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    cy.send(AddBot("Rex"))
    lan.pull_cable(cy)
    lan.run(GRACE + 2)
    cy.table.host_alone(lan.now)
    cy.thinking = True
    lan.run(1)
    cy.send(StartGame())
    lan.run(2)
    lan.heal()
    lan.run(6)
    assert [person.table.merge_awaits(lan.now) for person in (ann, bo)] == [("Cy",)] * 2
    stop_thinking(cy)
    lan.run(5)
    assert (hosts(ann, bo, cy), ann.table.merge_awaits(lan.now)) == ({ann.key}, ())


def test_an_earlier_host_cannot_retake_the_table_by_disowning_the_other_heirs(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    lobby = ann.table.lobby
    presence = ann.table.membership.presences[ann.key]
    ann.asleep = True
    lan.pull_cable(ann, GRACE + 2)
    lan.run(GRACE + 2)
    assert hosts(bo, cy) == {bo.key}
    for count in range(2**50, 2**50 + 5):
        # As a modified program would send them, over a new link.
        for note in (lobby, presence):
            changes = {"heirs": (ann.key,)} if note is lobby else {}
            for other in (bo, cy):
                lan.inject(ann, other, note, count=count, **changes)
        lan.run(1)
    assert bo.table.attendance(ann.key, lan.now).state == "here"
    assert hosts(bo, cy) == {bo.key}


def test_two_parts_that_have_each_dealt_newcomers_in_still_merge(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    newcomers = [lan.computer("Di"), lan.computer("Ed")]
    lan.split([ann, *newcomers], [bo, cy])
    lan.run(GRACE + 2)
    for newcomer in newcomers:
        newcomer.open()
    lan.run(4)
    again(ann)
    lan.run(4)
    assert ann.played_with[-1] == ["Ann", "Di", "Ed"]
    lan.heal()
    lan.run(2 * limits.SILENCE_SECONDS)
    assert len(hosts(ann, bo, cy, *newcomers)) == 1


def test_somebody_who_is_sitting_out_is_not_made_host(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    bo.send(SitOut())
    lan.run(1)
    ann.send(LeaveTable())
    lan.run(2)
    assert hosts(bo, cy) == {cy.key}


def test_the_host_can_remove_a_voter_only_once_the_vote_has_had_its_time(lan):
    ann, bo, _ = after_a_game(lan, "Ann", "Bo", "Cy")
    bo.send(ReplaceHost())
    lan.run(1)
    assert not ann.table.remove(bo.key, lan.now)
    lan.run(60)
    assert bo.closed is None
    assert ann.table.remove(bo.key, lan.now)
    lan.run(2)
    assert "removed you" in str(bo.failure)


def test_a_modified_host_who_removes_a_voter_is_voted_out_all_the_same(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    bo.send(ReplaceHost())
    lan.run(1)
    lan.forge(ann, seating.without(ann.table.lobby, bo.key), count=2**50)
    cy.send(ReplaceHost())
    lan.run(2)
    assert (bo.closed, hosts(bo, cy)) == (None, {bo.key})


def after_a_removal(lan):
    ann, bo, _ = after_a_game(lan, "Ann", "Bo", "Cy")
    ann.send(Remove(ann.seated.index("Cy")))
    lan.run(1)
    return ann, bo


@pytest.mark.parametrize("kind", ["person", "watcher"])
def test_after_a_removal_an_unknown_key_neither_watches_nor_chats_until_the_host_agrees(lan, kind):
    ann, bo = after_a_removal(lan)
    cy = lan.join("Cy", kind)
    bo.thinking = True
    again(ann, bo)
    lan.run(3)
    ann.send(Say("secret"))
    cy.send(Say("let me in"))
    lan.run(limits.SILENCE_SECONDS + 2)
    assert (cy.table.awaits_admission, ann.table.newcomer(lan.now)) == (True, "Cy")
    assert (cy.game, cy.results, ann.game is not None) == (None, [], True)
    assert "secret" not in [news.text for news in cy.news if isinstance(news, Said)]
    assert [news.text for news in bo.news if isinstance(news, Said)] == ["secret"]

    ann.table.answer_newcomer(True, lan.now)
    lan.run(4)
    assert (cy.game.config.id, len(cy.results)) == (ann.game.config.id, 1)


def test_a_newcomer_has_time_to_read_the_rules_once_she_is_let_in(lan):
    ann, _ = after_a_removal(lan)
    di = lan.join("Di")
    lan.run(10)
    ann.table.answer_newcomer(True, lan.now)
    lan.run(2)
    assert ann.table.member(di.key)
    assert not ann.table.is_ready(di.key)
    lan.run(3)
    assert ann.table.is_ready(di.key)


def test_a_newcomer_who_is_turned_away_is_told(lan):
    ann, _ = after_a_removal(lan)
    di = lan.join("Di")
    lan.run(2)
    ann.table.answer_newcomer(False, lan.now)
    lan.run(2)
    assert (di.closed, ann.table.newcomer(lan.now)) == ("failed", None)


def test_somebody_who_has_played_here_needs_no_yes_after_a_removal(lan):
    ann, bo = after_a_removal(lan)
    bo.send(LeaveTable())
    lan.run(1)
    bo.open()
    lan.run(2)
    assert ann.seated == ["Ann", "Bo"]


@pytest.mark.parametrize("table", [mid_game, after_a_game])
def test_the_seat_of_a_host_who_quit_is_free_for_a_newcomer(lan, table):
    ann, bo, _ = table(lan, "Ann", "Bo", "Cy", players=3)
    ann.send(LeaveTable())
    lan.run(1)
    di = lan.join("Di")
    lan.run(3)
    assert (di.closed, bo.seated) == (None, ["Bo", "Cy", "Di"])


@pytest.mark.parametrize("table", [mid_game, after_a_game])
def test_attendance_has_one_answer_in_a_game_and_between_games(lan, table):
    ann, bo, cy, di, _ = table(lan, "Ann", "Bo", "Cy", "Di", "Ed")
    cy.send(LeaveTable())
    di.kill()
    lan.run(5)
    answers = [ann.table.attendance(person.key, lan.now) for person in (ann, bo, cy, di)]
    assert [answer.state for answer in answers] == ["here", "here", "left", "away"]
    assert GRACE - 7 <= answers[3].until - lan.now <= GRACE - 5 + lan.delay * 2
    lan.run(GRACE)
    assert ann.table.attendance(di.key, lan.now).state == "gone"
