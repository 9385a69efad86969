"""When a seat is asked, and what becomes of its answer: early moves, throws, races, giving up."""

import pytest

from shithead_lan.game.events import Called, Played
from shithead_lan.session.model import commands as do
from shithead_lan.session.model.snapshot import Dealt, Happened, Threw
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.wire.messages import Settings
from tests.support import memory_lan
from tests.support.memory_lan import settings

lan = memory_lan.lan
CLASSIC = load_rules("classic", [])
RACE = load_rules("classic", ["opener=race"])


def news_of(person, kind):
    return [news for news in person.news if isinstance(news, kind)]


def events_of(person, kind):
    events = (event for news in news_of(person, Happened) for event in news.events)
    return [event for event in events if isinstance(event, kind)]


def prepared(lan, *names, chosen):
    """People who have chosen their face-up cards, and now move only when the test says."""
    people = [lan.host(names[0], players=len(names), chosen=chosen), *map(lan.join, names[1:])]
    for person in people:
        person.thinking = True
    lan.run_until(lan.now + 20, lambda: all(person.snapshot.legal for person in people))
    for person in people:
        person.move()
    lan.run(1)
    return people


def next_to_move(lan, people):
    lan.run_until(lan.now + 10, lambda: any(person.snapshot.legal for person in people))
    (person,) = (person for person in people if person.snapshot.legal)
    return person


def test_the_next_seat_is_asked_within_two_trips_and_its_answer_waits_for_the_draw(lan):
    people = prepared(lan, "Ann", "Bo", "Cy", "Di", "Ed", "Flo", chosen=settings(CLASSIC))
    lan.delay = 0.05
    first = next_to_move(lan, people)
    first.move()
    moved_at = lan.now
    second = next_to_move(lan, people)
    assert lan.now - moved_at <= 2 * lan.delay
    assert second.game.state.due.kind == "unlock"

    head = second.game.head
    second.move()
    assert second.game.head is head
    lan.run(2)
    assert len(events_of(first, Played)) == 2


def test_a_restart_leaves_the_turn_limit_where_the_others_see_it(lan):
    people = prepared(lan, "Ann", "Bo", "Cy", chosen=Settings("T", CLASSIC, 25_000, 40_000))
    person = next_to_move(lan, people)
    move_by = person.snapshot.move_by
    lan.run(30)
    person.kill()
    person.resume()
    lan.run(4)
    assert person.snapshot.move_by == pytest.approx(move_by, abs=1.5)
    lan.run(35)
    assert person.was_told("Your time ran out")
    assert {seat.presence for seat in people[0].snapshot.seats} == {"here"}


@pytest.mark.parametrize(("shape", "dealer"), [("paper", 0), ("scissors", 1)])
def test_whoever_loses_the_throw_deals(lan, shape, dealer):
    ann = lan.host("Ann", players=2)
    bo = lan.join("Bo")
    bo.throws = shape
    lan.run(5)
    assert news_of(ann, Threw) == [Threw(((0, "rock"), (1, shape)))]
    assert news_of(bo, Dealt)[0].dealer.seat == dealer


def test_a_silent_players_computer_throws_for_her(lan):
    ann = lan.host("Ann", players=2)
    bo = lan.join("Bo")
    bo.throws = None
    lan.run(5)
    assert (ann.snapshot.waiting.why, ann.snapshot.waiting.names) == ("throw", ("Bo",))
    lan.run(bo.snapshot.move_by - lan.now + 1)
    assert news_of(ann, Dealt)


def test_the_first_to_lay_the_called_rank_starts(lan):
    people = prepared(lan, "Ann", "Bo", "Cy", "Di", chosen=settings(RACE))
    lan.run_until(lan.now + 60, lambda: any(person.snapshot.jumps for person in people))
    lan.run(0.5)
    racer = [person for person in people if person.snapshot.jumps][-1]
    rank = racer.snapshot.race_for
    racer.send(do.SubmitMove(racer.snapshot.jumps[0]))
    lan.run(1)
    assert events_of(people[0], Called)[-1] == Called(racer.snapshot.view.seat, rank)
    assert events_of(people[0], Played)[0].seat == racer.snapshot.view.seat


def test_somebody_who_gives_up_loses_and_stays_at_the_table(lan):
    ann, bo, cy = prepared(lan, "Ann", "Bo", "Cy", chosen=settings(CLASSIC))
    assert bo.snapshot.can_give_up
    bo.send(do.GiveUp())
    for person in (ann, cy):
        person.thinking = False
        person.move()
    lan.run_until(lan.now + 60, lambda: bo.results and ann.results)
    assert ann.results == bo.results
    assert (ann.results[0].ranking[-1], ann.results[0].audit) == (1, "clean")
    assert ann.seated == ["Ann", "Bo", "Cy"]
