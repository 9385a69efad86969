"""The tables that a data folder remembers."""

import msgspec
import pytest

from shithead_lan.store import files
from shithead_lan.store.known_tables import known_table_ids, known_tables, remember_table
from shithead_lan.store.scores import read_scores
from shithead_lan.store.tables import TableFile, forget_table, save_table
from shithead_lan.table.lobby.version2_lobby import upgraded
from shithead_lan.table.wire import codec
from tests.support import data_folder
from tests.support.data_folder import SAMPLES
from tests.support.results import EVENING, SETTINGS, TABLE, keys, signed_game

home = data_folder.home
pytestmark = pytest.mark.usefixtures("home")

SAVED = files.read(SAMPLES / "table-v1.jsonl", TableFile)


def test_a_saved_lobby_still_encodes_to_what_was_signed():
    codec.check_signature(SAVED.lobby)


@pytest.mark.parametrize(("number", "first_game"), [(1, 1), (2, 1), (3, None), (4, 4)])
def test_a_saved_lobby_is_upgraded_with_its_match_in_progress(number, first_game):
    lobby = upgraded(msgspec.structs.replace(SAVED.lobby, number=number))
    assert (lobby.protocol, lobby.match.length, lobby.match.first_game) == (3, 3, first_game)
    assert lobby.match.roster == (SAVED.lobby.heirs if first_game else ())


def test_a_table_at_which_one_has_played_is_remembered_until_it_is_forgotten(home):
    save_table(SAVED)
    (table,) = known_tables(pytest.fail)
    assert (table.name, table.people, table.match_length) == ("Ann's table", ("Ann", "Cy"), 3)
    assert known_table_ids() == {SAVED.lobby.table}
    forget_table(table.id)
    assert known_tables(pytest.fail) == []
    assert list(home.rglob("*.jsonl")) == []


def test_a_table_at_which_one_only_looked_in_is_not():
    lobby = msgspec.structs.replace(SAVED.lobby, heirs=keys("Ann Bo"))
    save_table(msgspec.structs.replace(SAVED, lobby=lobby))
    assert known_tables(pytest.fail) == []


def test_an_open_table_with_the_id_of_a_private_one_does_not_replace_it():
    remember_table(SAVED.lobby, "plum")
    remember_table(SAVED.lobby, None)
    assert [table.code for table in known_tables(pytest.fail)] == ["plum"]


def put_sample(home, text=None):
    (home / "known-tables").mkdir(parents=True)
    sample = (SAMPLES / "table-known-v1.jsonl").read_text()
    (home / "known-tables" / f"{TABLE}.jsonl").write_text(text or sample)


def test_version_1_is_read_and_described_from_the_scores(home):
    put_sample(home)
    scores = read_scores(pytest.fail)
    scores.add(signed_game(1, "Ann Bo Cy", evening=EVENING - 604_800))
    scores.add(signed_game(1, "Bo Ann"))
    (table,) = known_tables(pytest.fail)
    assert (table.people, table.it, table.games, table.code) == (("Bo", "Ann"), "Ann", 2, "pear")
    assert (table.id, table.settings, table.match_length) == (TABLE, SETTINGS, 2)


@pytest.mark.parametrize(("text", "words"), [("{", "is damaged"), ('{"version":2}', "Upgrade")])
def test_one_that_cannot_be_read_is_reported(home, text, words):
    put_sample(home, text)
    warnings = []
    assert known_tables(warnings.append) == []
    assert words in warnings[0]
