"""Storing real games, and what is said of them."""

import pytest
from msgspec.structs import replace

from shithead_lan.game.cards import SLOT_OF
from shithead_lan.game.dealer import choose_dealer
from shithead_lan.session.scoring.summary import summary_of
from shithead_lan.store.records import read_lines
from shithead_lan.store.scores import read_scores
from shithead_lan.table.log.record import check_record
from shithead_lan.table.scores.scored_game import from_log
from tests.simulation.world import World
from tests.support import data_folder
from tests.table.games import kind_due, short

home = data_folder.home
pytestmark = pytest.mark.usefixtures("home")


def game(sample):
    return check_record(read_lines(data_folder.SAMPLES / sample))


def store(log, head):
    scored = from_log(log, head)
    stored().add(scored)
    return scored.result, summary_of(log, head, scored.result)


def stored():
    return read_scores(pytest.fail)


def test_the_games_of_a_table_survive_a_restart():
    log, head = game("record-v1.jsonl")
    result, summary = store(log, head)
    assert stored().at_table(log.config.start.table) == [from_log(log, head)]
    assert stored().at_table("0" * 32) == []
    assert stored().it_since(result.players[0].id) == result.time
    assert stored().it_since(result.players[0].id, practice=True) is None
    assert (summary.confirmed, summary.practice, summary.disconnected) == (True, False, ())
    blind = summary.cards_left[result.it].face_down
    assert len(blind) == 3
    assert not set(blind) & set(SLOT_OF)


def game_that_peer_0_vanishes_from(peers):
    world = World(1, short("classic"), [1] * peers)
    world.when(
        lambda node: node.depth > 20 and kind_due(node) == "move",
        lambda _: world.after(0, world.crash, world.players[0], None),
    )
    stayer = world.run().players[1].last_peer
    return stayer.log, stayer.head


def test_a_loser_who_vanished_is_told_from_the_last_to_play():
    result, summary = store(*game_that_peer_0_vanishes_from(3))
    assert (result.it, summary.disconnected, summary.confirmed) == (0, (0,), True)
    assert summary.last_to_play == result.ranking[-2]


def test_one_of_two_gains_no_win_by_losing_the_other():
    log, head = game_that_peer_0_vanishes_from(2)
    result, summary = store(log, head)
    stayer = stored().friends.players[result.players[1].id]
    assert (result.ranking, summary.confirmed) == ((1, 0), False)
    assert (stayer.games, stayer.first, stayer.unconfirmed) == (0, 0, 1)


@pytest.mark.parametrize("sample", ["record-v2-cheat.jsonl", "record-v2-void.jsonl"])
def test_a_cheat_takes_the_title(sample):
    result, _ = store(*game(sample))
    (cheat,) = result.cheated
    assert stored().it_since(result.players[cheat].id) == result.time


@pytest.mark.parametrize("sample", ["record-v1-drop.jsonl", "record-v1-cheat.jsonl"])
def test_one_who_said_goodbye_or_cheated_did_not_just_lose_the_connection(sample):
    result, summary = store(*game(sample))
    assert result.departed
    assert (summary.disconnected, summary.last_to_play) == ((), None)


def test_a_tie_for_the_title_goes_to_the_seat_that_deals():
    log, head = game("record-v1.jsonl")
    log.config.seats = tuple(replace(seat, it_since=5) for seat in log.config.seats)
    dealer = choose_dealer(dict.fromkeys(range(3), 5), pytest.fail)
    assert store(log, head)[1].previous_it == dealer.seat
