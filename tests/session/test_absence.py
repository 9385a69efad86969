"""Outages, at every stage of an evening."""

import pytest
from msgspec.structs import replace

from shithead_lan.session.core.effects import KeyIsTaken
from shithead_lan.session.model.commands import (
    GoOn,
    LeaveTable,
    Rematch,
    Say,
    SetMatch,
    SetRules,
    StartGame,
    VoteToDrop,
)
from shithead_lan.session.model.snapshot import Said
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Settings, Vote
from tests.support import memory_lan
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
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]


def audits(people):
    return [[result.audit for result in person.results] for person in people]


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_the_last_to_reconnect_after_a_long_outage_keeps_their_seat(lan, size):
    people = mid_game(lan, *NAMES[:size])
    for number, person in enumerate(people):
        lan.pull_cable(person, 2 * GRACE + 3 * number)
    stop_thinking(*people)
    lan.run(2 * GRACE)
    assert {person.snapshot.connection for person in people} == {
        "offline" if size > 2 else "unsure"
    }
    lan.run(3 * size + 3)
    assert audits(people) == [["clean"]] * size
    assert len(hosts(*people)) == 1


@pytest.mark.parametrize("seconds", [13, 3 * GRACE])
def test_an_outage_on_the_end_screen_leaves_one_table(lan, seconds):
    people = after_a_game(lan, "Ann", "Bo", "Cy")
    for person in people:
        lan.pull_cable(person, seconds)
    lan.run(seconds)
    lan.change_address(people[0])
    lan.run(8)
    again(*people)
    lan.run(2)
    assert [person.played_with for person in people] == [[["Ann", "Bo", "Cy"]] * 2] * 3


@pytest.mark.parametrize("size", [2, 4])
def test_halves_are_asked_and_neither_counts_its_win(lan, size):
    people = mid_game(lan, *NAMES[:size])
    lan.split(people[: size // 2])
    stop_thinking(*people)
    lan.run(2 * GRACE)
    assert [(person.snapshot.cut_off, person.results) for person in people] == [(True, [])] * size
    for person in people:
        person.send(GoOn())
    lan.run(3)
    assert [[line.confirmed for line in p.score_lines] for p in people] == [[False]] * size
    assert {person.snapshot.standings.games for person in people} == {0}


def test_a_person_who_does_not_answer_cannot_keep_their_half_from_going_on(lan):
    ann, bo, cy, di = mid_game(lan, *NAMES[:4])
    cy.kill(), di.kill()
    stop_thinking(bo)
    lan.run(GRACE + 2)
    ann.send(GoOn())
    lan.run(GRACE - 2)
    assert ann.results == []
    lan.run(5)
    assert ann.results[0].departed == (2, 3)


@pytest.mark.parametrize("fault", ["host sleeps", "guest is cut off", "host restarts"])
def test_the_first_lobby_holds_a_seat_for_the_grace_time(lan, fault):
    people = [lan.host("Ann"), lan.join("Bo"), lan.join("Cy")]
    ann, bo, cy = people
    lan.run(4)
    if fault == "host restarts":
        ann.kill(power_cut=True)
        lan.after(15, ann.resume)
    elif fault == "host sleeps":
        ann.sleep(15)
    else:
        lan.pull_cable(bo, 15)
    lan.run(14)
    assert [seat.presence == "away" for seat in cy.snapshot.lobby].count(True) == 1
    lan.run(5)
    ann.send(StartGame())
    lan.run(5)
    assert [person.played_with for person in people] == [[["Ann", "Bo", "Cy"]]] * 3


def test_somebody_who_goes_on_alone_after_the_others_went_home_counts_no_win(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    bo.kill()
    lan.run(GRACE + 3)
    ann.send(LeaveTable())
    cy.send(LeaveTable())
    bo.resume()
    lan.run(GRACE + 2)
    bo.send(GoOn())
    lan.run(2)
    assert [line.confirmed for line in ann.score_lines + bo.score_lines] == [True, False]
    assert bo.folder.scores.friends.games == 0


@pytest.mark.parametrize("commits", [0, 2])
def test_a_seat_is_held_while_the_game_starts(lan, commits):
    people = [lan.host("Ann"), lan.join("Bo"), lan.join("Cy")]
    ann, bo, _ = people
    lan.run(4)
    ann.send(StartGame())
    lan.run_until(lan.now + 5, lambda: not commits or (bo.game and len(bo.game.state.commits) == 2))
    lan.pull_cable(bo, 17)
    lan.run(22)
    assert audits(people) == [["clean"]] * 3


def test_a_second_computer_with_the_same_key_gives_way_in_silence(lan):
    ann = lan.host("Ann")
    bo = lan.join("Bo")
    lan.run(4)
    copy = lan.join("Cy", signer=bo.signer)
    lan.run(8)
    assert isinstance(copy.failure, KeyIsTaken)
    assert (bo.closed, ann.seated) == (None, ["Ann", "Bo"])


def test_somebody_who_joins_after_the_host_left_in_mid_game_is_heard(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    ann.send(LeaveTable())
    di = lan.join("Di")
    lan.run(3)
    di.send(Say("hello"))
    lan.run(1)
    assert cy.was_told("Di has joined")
    assert Said("Di", "hello") in bo.news


@pytest.mark.parametrize("first", [0, 2])
def test_a_power_cut_as_the_first_peer_finishes_leaves_one_result(lan, first):
    people = mid_game(lan, "Ann", "Bo", "Cy")
    stop_thinking(*people)
    lan.run_until(lan.now + 5, lambda: any(person.results for person in people))
    for person in people:
        person.kill(power_cut=True)
    lan.pull_cable(people[2], 1)
    lan.run(1)
    for person in people[first:] + people[:first]:
        person.resume()
        lan.run(3)
    assert len({(person.results[0].head, person.results[0].it) for person in people}) == 1
    assert audits(people) == [["clean"]] * 3
    assert [person.folder.opening for person in people] == [None] * 3


def test_slow_proofs_keep_nobody_from_answering(lan):
    people = [lan.host("Ann"), *map(lan.join, NAMES[1:4])]
    for person in people:
        person.seconds_a_proof = 4
    lan.run(4)
    people[0].send(StartGame())
    lan.run(12)
    assert people[0].snapshot.waiting.why == "deal"
    lan.run(120)
    assert audits(people) == [["clean"]] * 4
    assert not any(person.was_told("not answering") for person in people)


def test_somebody_idle_is_named_and_is_warned_of_a_vote(lan):
    ann, bo, _ = mid_game(lan, "Ann", "Bo", "Cy")
    assert (ann.snapshot.waiting.why, ann.snapshot.waiting.names) == ("prepare", ("Bo",))
    lan.run(GRACE + 1)
    ann.send(VoteToDrop())
    lan.run(1)
    assert (bo.snapshot.vote_against_me.votes, bo.snapshot.vote_against_me.needed) == (1, 2)


def test_blinking_in_and_out_does_not_hold_a_table_of_two(lan):
    ann = lan.host("Ann", "bot", players=2)
    bo = lan.join("Bo", "bot")
    bo.seconds_a_proof = 10**6
    for _ in range(6):
        lan.run(3)
        lan.pull_cable(bo, 0.6 * GRACE)
        lan.run(0.6 * GRACE)
    assert ann.results[0].departed == (1,)


def test_one_who_was_cut_off_goes_along_with_those_who_stayed_in_touch(lan):
    ann, bo, cy, di, ed = mid_game(lan, *NAMES)
    ed.kill()
    stop_thinking(bo)
    lan.pull_cable(di, 0.7 * GRACE)
    lan.run(GRACE + 4)
    assert [person.results[0].departed for person in (ann, bo, cy, di)] == [(4,)] * 4


def test_a_long_think_before_a_crash_gets_nobody_else_suspected(lan):
    ann, bo, cy, di = mid_game(lan, *NAMES[:4])
    lan.run(3 * GRACE)
    lan.split([bo], [ann, cy])
    lan.split([di], [ann, cy], seconds=2)
    lan.after(1.9, bo.kill)
    lan.run(GRACE + 5)
    assert [person.results[0].departed for person in (ann, cy, di)] == [(1,)] * 3


@pytest.mark.parametrize(
    ("size", "fooled", "to_the_fooled", "to_the_rest"),
    [
        (4, 1, {"holds": 1, "hold": "pause", "held": True}, {}),
        (4, 1, {}, {"gone": (2, 3)}),
        (6, 2, {}, {"gone": (3, 4, 5)}),
    ],
)
def test_a_staller_with_two_faces_gets_only_itself_dropped(
    lan, size, fooled, to_the_fooled, to_the_rest
):
    turn = Settings("T", QUICK_RULES, 1000 * GRACE, 5000 if to_the_fooled else None)
    ann, bo, *others = mid_game(lan, *[*NAMES, "Flo"][:size], chosen=turn)
    honest = [ann, *others]
    bo.asleep = True
    heartbeat = bo.game.detector.heartbeats[1]
    for count in range(2**40, 2**40 + 3 * GRACE):
        for number, other in enumerate(honest):
            face = replace(
                heartbeat, count=count, **(to_the_fooled if number < fooled else to_the_rest)
            )
            other.table.linked(bo.key, lan.now)
            other.input(other.table.receive, bo.key, codec.encode(bo.signer.sign(face)))
        lan.run(1)
    assert [person.results[0].departed for person in honest] == [(1,)] * (size - 1)


def old_suspicion(lan, victim, others):
    """The victim's heartbeat from a moment when it was cut off, and suspected everybody."""
    lan.split([victim], others, GRACE + 2)
    for other in others:
        other.sleep(GRACE + 2)
    lan.run(GRACE + 1.5)
    heartbeat = victim.game.detector.heartbeats[victim.game.me]
    assert len(heartbeat.suspects) == len(others)
    lan.run(4)
    return heartbeat


def test_a_suspect_does_not_count_as_a_voter(lan):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    old = old_suspicion(lan, ann, [bo, cy])
    own = cy.signer.sign(type(old)(old.game, 2**50, old.head, (), (1, 2), None, author=cy.key))
    ann.game.receive(cy.key, Vote(old.game, (1, 2), (old, own)), lan.now)
    assert ann.game.detector.gone == frozenset()


@pytest.mark.parametrize(("later", "gone"), [(0, {1}), (GRACE, set())])
def test_a_suspicion_that_was_withdrawn_long_ago_cannot_be_replayed(lan, later, gone):
    ann, bo, cy = mid_game(lan, "Ann", "Bo", "Cy")
    old = old_suspicion(lan, ann, [bo, cy])
    lan.run(later)
    own = cy.signer.sign(type(old)(old.game, 2**50, old.head, (), (1,), None, author=cy.key))
    ann.game.receive(cy.key, Vote(old.game, (1,), (old, own)), lan.now)
    assert ann.game.detector.gone == gone


@pytest.mark.parametrize("how", ["leave", "power cut"])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_a_table_is_resumed_between_games_with_its_rules_and_score(lan, how, order):
    people = after_a_game(lan, "Ann", "Bo", "Cy")
    ann = people[0]
    pub = load_rules("pub", ["stalemate_after=1"])
    ann.send(SetRules(pub), SetMatch(2))
    lan.run(1)
    for person in people:
        if how == "leave":
            person.send(LeaveTable())
        else:
            person.kill(power_cut=True)
        lan.run(1)
    lan.run(600)
    for number in order:
        people[number].resume()
        lan.run(4)
    assert len(hosts(*people)) == 1
    assert {(p.snapshot.standings.games, p.snapshot.next_rules.name) for p in people} == {
        (1, pub.name)
    }
    assert {person.snapshot.stage for person in people} == {"lobby"}
    for person in people:
        person.send(StartGame() if person.snapshot.hosting else Rematch())
    lan.run(5)
    assert [(p.played_with[-1], p.results[-1].game) for p in people] == [
        (["Ann", "Bo", "Cy"], 2)
    ] * 3
    assert ann.snapshot.standings.match.played == 1


def test_a_host_who_is_offline_is_not_told_that_the_others_have_left(lan):
    ann, _, _ = after_a_game(lan, "Ann", "Bo", "Cy")
    lan.pull_cable(ann, GRACE + 10)
    lan.run(GRACE + 20)
    assert not ann.was_told("has left")
