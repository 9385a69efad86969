"""The party controls, and that none of them lets one person hold the table."""

import pytest

from shithead_lan import limits
from shithead_lan.game.moves import Jump, Play
from shithead_lan.session.model import commands as do
from shithead_lan.session.model.snapshot import CommandDone, CommandRejected, Happened, Hint, Said
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.wire.messages import Settings
from tests.support import memory_lan
from tests.support.memory_lan import (
    GRACE,
    QUICK_RULES,
    after_a_game,
    again,
    hosts,
    mid_game,
    settings,
    stop_thinking,
)

lan = memory_lan.lan
PUB = load_rules("pub", ["stalemate_after=1"])


def test_a_pause_stops_every_move_and_timer(lan):
    ann, bo, cy = mid_game(
        lan, "Ann", "Bo", "Cy", chosen=Settings("T", QUICK_RULES, 20_000, 10_000)
    )
    ann.send(do.Pause())
    lan.run(1)
    cy.sleep(3 * GRACE)
    lan.run(3 * GRACE + 5)
    assert (bo.snapshot.hold.by, bo.snapshot.legal, bo.was_told("ran out")) == ("Ann", (), False)
    ann.send(do.GoOn())
    lan.run(1)
    assert 7 < bo.snapshot.move_by - lan.now < 9
    stop_thinking(bo)
    lan.run(2)
    assert cy.results[0].audit == "clean"


def test_most_of_the_others_can_end_a_pause(lan):
    ann, bo, cy, _ = mid_game(lan, "Ann", "Bo", "Cy", "Di")
    bo.send(do.Pause())
    lan.run(1)
    ann.send(do.GoOn())
    lan.run(1)
    assert (bo.snapshot.hold.votes, bo.snapshot.hold.needed) == (1, 2)
    cy.send(do.GoOn())
    lan.run(1)
    assert ann.snapshot.hold is bo.snapshot.hold is None


def test_a_pause_ends_by_itself_whatever_its_author_says(lan):
    ann, bo = mid_game(lan, "Ann", "Bo")
    bo.send(do.Pause())
    lan.run(1)
    bo.kill()
    lan.run(limits.PAUSE_SECONDS - 3)
    assert ann.snapshot.hold
    lan.run(4)
    assert (ann.snapshot.hold, ann.snapshot.cut_off) == (None, False)


def test_pauses_are_counted_across_a_restart(lan):
    ann, bo = mid_game(lan, "Ann", "Bo")
    for _ in range(limits.HOLDS_A_GAME):
        bo.send(do.Pause(), do.GoOn())
        lan.run(1)
    bo.kill()
    bo.resume()
    lan.run(4)
    bo.send(do.Pause())
    assert bo.was_told("You have used your 3 pauses")
    assert ann.snapshot.can_pause


@pytest.mark.parametrize("comes_back", [True, False])
def test_waiting_longer_holds_a_seat_for_one_more_grace_time_and_is_no_veto(lan, comes_back):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    bo.kill()
    lan.run(GRACE - 2)
    cy.send(do.WaitLonger())
    lan.run(GRACE - 3)
    assert 3 < ann.snapshot.seats[1].held_until - lan.now < 6
    if comes_back:
        stop_thinking(bo.resume())
    lan.run(8)
    assert ann.results[0].departed == (() if comes_back else (1,))


def test_somebody_who_sits_a_game_out_has_their_seat_back_after_it(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    cy.send(do.SitOut())
    again(ann, bo)
    lan.run(3)
    assert (cy.played_with[-1], ann.seated) == (["Ann", "Bo"], ["Ann", "Bo", "Cy"])
    assert [seat.ready for seat in cy.snapshot.lobby if seat.mine] == [False]


def test_two_spectators_race_for_one_free_seat_and_the_other_watches_on(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo", players=2)
    watchers = [lan.join(name, "watcher") for name in ("Cy", "Di")]
    lan.run(2)
    watchers[0].send(do.TakeSeat())
    assert watchers[0].was_told("The table is full")
    bo.send(do.LeaveTable())
    lan.run(1)
    for watcher in watchers:
        assert watcher.snapshot.can_take_seat
        watcher.send(do.TakeSeat())
    lan.run(1)
    again(ann)
    lan.run(5)
    assert ann.played_with[-1] in (["Ann", "Cy"], ["Ann", "Di"])
    assert sorted(watcher.was_told("last seat has been taken") for watcher in watchers) == [0, 1]


def test_a_majority_moves_on_from_an_idle_host(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    again(bo, cy)
    lan.run(58)
    assert cy.snapshot.host_vote is None
    lan.run(4)
    assert (cy.snapshot.host_vote.votes, cy.snapshot.host_vote.needed) == (0, 2)
    cy.send(do.ReplaceHost())
    lan.run(1)
    assert hosts(ann, bo, cy) == {ann.key}
    assert ann.was_told("Cy voted for a new host")
    bo.send(do.ReplaceHost())
    lan.run(1)
    assert hosts(ann, bo, cy) == {bo.key}
    bo.send(do.StartGame())
    lan.run(17)
    assert (cy.played_with[-1], hosts(ann, bo, cy)) == (["Bo", "Cy"], {bo.key})


def test_a_host_who_leaves_is_announced_once(lan):
    ann, bo, cy = after_a_game(lan, "Ann", "Bo", "Cy")
    ann.send(do.LeaveTable())
    lan.run(5)
    for guest, host in ((bo, "You are"), (cy, "Bo is")):
        told = [news.text for news in guest.news if "has left" in getattr(news, "text", "")]
        assert told == [f"Ann has left. {host} the host now."]


def test_one_of_two_cannot_vote_the_host_out(lan):
    _, bo = after_a_game(lan, "Ann", "Bo")
    bo.send(do.ReplaceHost())
    assert bo.was_told("too few of you")


@pytest.mark.parametrize("accept", [True, False])
def test_a_guest_proposes_rules_and_the_host_decides(lan, accept):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    lan.run(1)
    bo.send(do.SetRules(PUB))
    lan.run(1)
    assert (ann.snapshot.proposal.by, ann.snapshot.next_rules) == ("Bo", QUICK_RULES)
    ann.send(do.AnswerProposal(accept))
    lan.run(1)
    assert bo.snapshot.next_rules == (PUB if accept else QUICK_RULES)
    assert (ann.snapshot.proposal, bo.was_told("declined")) == (None, not accept)


def test_a_match_ends_with_a_champion(lan):
    ann, bo = after_a_game(lan, "Ann", "Bo")
    ann.send(do.SetMatch(3))
    for _ in range(3):
        assert not (bo.snapshot.standings.match and bo.snapshot.standings.match.champions)
        again(ann, bo)
        lan.run(2)
    assert len(bo.snapshot.standings.match.champions) == 1
    assert (bo.snapshot.standings.games, bo.snapshot.standings) == (4, ann.snapshot.standings)


@pytest.mark.parametrize("on", [True, False])
def test_the_host_can_turn_hints_off(lan, on):
    ann = lan.host("Ann", players=2)
    bo = lan.join("Bo")
    ann.send(do.AllowHints(on))
    bo.thinking = True
    lan.run(5)
    bo.send(do.AskForHint())
    lan.run(1)
    assert any(isinstance(news, Hint) for news in bo.news) == on
    assert bo.was_told("hints off") != on


def answers_to(person, request):
    answers = (
        news for news in person.news if isinstance(news, CommandDone | CommandRejected | Hint)
    )
    return [type(answer) for answer in answers if answer.id == request]


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        (do.Say("hello"), CommandDone),
        (do.AskForHint(), Hint),
        (do.AddBot("greedy"), CommandRejected),
        (do.SubmitMove(Jump(), decision_id=0), CommandRejected),
        (do.LeaveTable(), CommandDone),
    ],
    ids=repr,
)
def test_a_request_gets_exactly_one_answer_with_its_id(lan, command, answer):
    _, bo = mid_game(lan, "Ann", "Bo")
    bo.send(do.Request("a", command))
    lan.run(1)
    assert answers_to(bo, "a") == [answer]


def test_a_start_that_waited_for_rules_that_would_not_load_is_refused(lan):
    ann = lan.host("Ann")
    lan.join("Bo")
    lan.run(4)
    ann.send(do.Request(1, do.SetRules("no such rules")), do.Request(2, do.StartGame()))
    lan.run(5)
    assert answers_to(ann, 1) == [CommandRejected]
    assert answers_to(ann, 2) == [CommandRejected]
    assert ann.snapshot.stage == "lobby"


def test_a_slow_bot_holds_up_no_chat_and_is_in_the_game_that_was_started_after_it(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    lan.seconds_to_start_a_bot = 9
    lan.run(4)
    ann.send(do.AddBot("Rex"), do.StartGame(), do.Say("hello"))
    lan.run(1)
    assert (Said("Ann", "hello") in bo.news, ann.game) == (True, None)
    lan.run(10)
    assert ann.played_with == [["Ann", "Bo", "Rex"]]


def test_a_move_for_a_decision_that_has_passed_is_dropped_in_silence(lan):
    ann, bo = mid_game(lan, "Ann", "Bo", chosen=settings(load_rules("classic", [])))
    stale = bo.snapshot.decision_id
    bo.move()
    lan.run(2)
    before = bo.snapshot
    bo.send(do.SubmitMove(before.legal[0], stale))
    assert (bo.snapshot, before.decision_id > stale) == (before, True)
    assert not ann.results


@pytest.mark.parametrize("always", [True, False])
def test_a_person_can_jump_in_and_throw_in(lan, always):
    rules = load_rules("classic", ["jump_in=true", "throw_in=true", "stalemate_after=40"])
    people = [
        lan.host("Ann", players=3, games=2, chosen=settings(rules)),
        *map(lan.join, ("Bo", "Cy")),
    ]
    for person in people:
        person.thinking = True
        person.send(do.AlwaysJumpIn(always))
    while len(people[0].results) < 2 and lan.now < 1000:
        lan.run(0.1)
        for person in (person for person in people if person.snapshot.jumps):
            person.send(do.SubmitMove(person.snapshot.jumps[0], person.snapshot.decision_id))
            lan.run(0.1)
        for person in (person for person in people if person.snapshot.legal):
            assert person.snapshot.legal != (Jump(),)
            singles = [
                m for m in person.snapshot.legal if isinstance(m, Play) and len(m.cards) == 1
            ]
            person.send(do.SubmitMove((singles or person.snapshot.legal)[0]))
    events = [e for news in people[0].news if isinstance(news, Happened) for e in news.events]
    assert {"JumpedIn", "ThrewIn"} <= {type(event).__name__ for event in events}
    assert [result.audit for result in people[0].results] == ["clean"] * 2
