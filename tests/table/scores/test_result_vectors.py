"""Replays protocol/vectors/results.json: what a peer takes, and what then counts."""

import json

import pytest

from shithead_lan.session.scoring.standings import standings_of
from shithead_lan.table.scores.exchange import is_acceptable
from shithead_lan.table.scores.scored_game import from_signed
from shithead_lan.table.scores.season import Season
from shithead_lan.table.wire import codec
from tests.protocol.vectors.results import PATH

VECTORS = json.loads(PATH.read_bytes())


def message(value):
    return codec.decode(json.dumps(value).encode())


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["why"])
def test_results(case):
    lobby = message(VECTORS["lobby"])
    sent = [message(result) for result in case["results"]]
    taken = [result for result in sent if is_acceptable(result, Season([], lobby))]
    assert [result in taken for result in sent] == case["taken"]
    standings = standings_of(Season(map(from_signed, taken), lobby))
    match = standings.match
    assert (standings.games, match.played) == (case["games"], case["match_games"])
    assert [p.name for p in match.players if p.id in match.champions] == case["champions"]
