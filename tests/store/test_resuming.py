"""The samples of all that `resume` goes back to."""

import time

import pytest

from shithead_lan.store.identity import claim_identity
from shithead_lan.store.journal import Journal, SavedGame
from shithead_lan.store.tables import SavedTable, resumable
from shithead_lan.table.replica.replica import Replica
from tests.support import data_folder
from tests.support.data_folder import SAMPLES, change_first_line, fill

home = data_folder.home


def with_table(home, hours_old):
    fill(home)
    (home / "tables").mkdir()
    path = home / "tables/1.jsonl"
    path.write_bytes((SAMPLES / "table-v1.jsonl").read_bytes())
    change_first_line(path, time=int(time.time()) - 3600 * hours_old)
    return path


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_line_of_a_journal_is_taken_into_the_game_again(home, version):
    fill(home)
    sample = (SAMPLES / f"journal-v{version}.jsonl").read_bytes()
    (home / "unfinished/game.jsonl").write_bytes(sample)
    ((path, opening),) = resumable(pytest.fail)
    journal = Journal(path)
    with claim_identity(pytest.fail) as identity:
        game = Replica(opening.start, identity.signer, opening.secrets, [].append, 0, attended=True)
        game.restore(*journal.resume(), 0)
    journal.close()
    assert (opening.start.protocol, opening.lobby.protocol) == (version, version)
    assert game.head.depth == len(sample.splitlines()) - 1


def test_a_table_comes_after_any_game_and_keeps_its_rules_match_and_bots(home):
    with_table(home, hours_old=23)
    game, table = resumable(pytest.fail)
    assert (type(game), type(table)) == (SavedGame, SavedTable)
    lobby = table.opening.lobby
    assert (lobby.number, lobby.match.length, lobby.settings.rules.jump_in) == (1, 3, True)
    assert table.opening.bots == (None, "greedy")


def test_a_table_is_not_offered_after_a_day(home):
    with_table(home, hours_old=25)
    assert [type(saved) for saved in resumable(pytest.fail)] == [SavedGame]


@pytest.mark.parametrize(
    ("change", "words"), [({"bots": []}, "is damaged"), ({"version": 2}, "later version")]
)
def test_a_table_that_cannot_be_read_is_reported_and_left_alone(home, change, words):
    path = with_table(home, hours_old=0)
    change_first_line(path, **change)
    warnings = []
    assert len(resumable(warnings.append)) == 1
    assert words in warnings[0]
    assert path.exists()
