"""Who may act, and `Referee.act`, which makes a move in turn or out of it."""

import random

import pytest

from shithead_lan.game.moves import IllegalMove, Jump, Play
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.store.rules_files import preset
from tests.support.positions import table
from tests.support.random_rules import shuffled_deck


@pytest.mark.parametrize(("direction", "expected"), [(1, [2, 0]), (-1, [0, 2])])
def test_jumpers_follow_the_order_of_play(direction, expected):
    referee = Referee(preset("riot"))
    written = table("5H KC", ..., "5S KD", ..., pile="5C 5D", turn=1, direction=direction)
    position = read_position(referee, written)
    assert referee.jumpers(position) == []
    position.pile.append("5C")
    assert referee.jumpers(position) == expected
    assert referee.choices(position, 0) == [Jump(("5H",)), Jump()]
    assert referee.choices(position, 1) == referee.legal(position)
    assert referee.choices(position, 3) == []
    with pytest.raises(IllegalMove, match="not your turn"):
        referee.act(position, 0, Play(("5H",)))


@pytest.mark.parametrize("seed", range(10))
def test_what_act_records_replays_and_no_empty_throw_in_is_offered(seed):
    rng = random.Random(seed)
    referee = Referee(preset("riot"))
    position = referee.deal(shuffled_deck(rng, referee.rules, 3), 3, 0)
    replayed = position.copy()
    while position.turn is not None:
        seat = rng.choice([position.turn, *referee.jumpers(position)])
        choices = referee.choices(position, seat)
        assert choices != [Jump()]
        record = []
        events = referee.act(
            position, seat, rng.choice(choices[:2]), offer_throw_in=True, record=record
        )
        assert [event for move in record for event in referee.act(replayed, seat, move)] == events
        assert replayed == position
