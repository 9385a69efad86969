"""Each stored format: its version 1 sample, damage, and later versions."""

import errno
import os
import stat
import sys
from contextlib import closing, nullcontext

import pytest

from shithead_lan.errors import Failure
from shithead_lan.store import files
from shithead_lan.store.identity import claim_identity, reclaim_identity
from shithead_lan.store.journal import Journal, resumable_games
from shithead_lan.store.profile import last_name, remember_name
from shithead_lan.store.records import read_lines, save_record
from shithead_lan.store.scores import read_scores
from shithead_lan.table.log.record import check_record
from shithead_lan.table.scores.scored_game import from_log
from tests.support import data_folder
from tests.support.data_folder import SAMPLES, change_first_line, fill

home = data_folder.home
pytestmark = pytest.mark.usefixtures("home")

FILES = ["identities/1.json", "profile.json", "scores.jsonl", "unfinished/game.jsonl"]


@pytest.fixture(scope="module")
def game():
    return check_record(read_lines(SAMPLES / "record-v1.jsonl"))


def use_everything():
    """What sitting down at a table reads and writes. Returns the warnings."""
    warnings = []
    remember_name("Di", warnings.append)
    read_scores(warnings.append)
    resumable_games(warnings.append)
    with claim_identity(warnings.append):
        return warnings


def test_version_1_is_read(home):
    fill(home)
    (game,) = resumable_games(pytest.fail)
    with claim_identity(pytest.fail) as identity:
        assert identity.signer.key == game.opening.key
    assert (last_name(pytest.fail), game.description) == ("Cy", "game 2 at Ann's table")
    assert game.opening.network.interface == "127.0.0.1"
    standings = {s.name: s for s in read_scores(pytest.fail).friends.players.values()}
    assert {name: standing.games for name, standing in standings.items()} == {
        "Ann": 1,
        "Bo": 1,
        "Cy": 1,
    }
    assert standings["Cy"].it_since == game.opening.start.time


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "damage",
    [b"\xff\x00\n", b'{"type":"score","vers', b"[" * 100_000, b'{"version":1}'],
    ids=["binary", "torn", "nested", "empty object"],
)
def test_a_damaged_file_is_reported_and_left_alone(home, name, damage):
    fill(home)
    (home / name).write_bytes(damage)
    (warning,) = use_everything()
    assert f"{home / name} is damaged" in warning
    assert (home / name).read_bytes() == damage


@pytest.mark.parametrize("name", FILES)
def test_a_file_from_a_later_version_says_to_upgrade(home, name):
    fill(home)
    change_first_line(home / name, version=4, type="something new")
    before = (home / name).read_bytes()
    (warning,) = use_everything()
    assert str(home / name) in warning
    assert "Upgrade shithead-lan" in warning
    assert (home / name).read_bytes() == before


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_notepad_saved_is_still_read(home, name):
    fill(home)
    (home / name).write_bytes(b"\xef\xbb\xbf" + (home / name).read_bytes().replace(b"\n", b"\r\n"))
    assert use_everything() == []


def test_scores_go_on_after_a_torn_line_and_count_a_game_once(home, game):
    home.mkdir()
    (home / "scores.jsonl").write_bytes(b'{"type":"sco')
    for _ in range(2):
        read_scores(print).add(from_log(*game))
    warnings = []
    assert [s.games for s in read_scores(warnings.append).friends.players.values()] == [1, 1, 1]
    assert [warning.split(" of ")[0] for warning in warnings] == ["Line 1"]


def test_a_time_that_other_peers_would_refuse_is_damage(home):
    fill(home)
    path = home / "scores.jsonl"
    path.write_text(path.read_text().replace('"time":', '"time":-'))
    warnings = []
    assert read_scores(warnings.append).friends.players == {}
    assert "1 more line" in warnings[0]


def test_a_record_is_saved_once_and_never_over_a_damaged_one(game):
    path = save_record(*game)
    assert save_record(*game) == path
    assert list(read_lines(path)) == list(read_lines(SAMPLES / "record-v1.jsonl"))
    path.write_bytes(b"damaged")
    assert save_record(*game) != path
    assert path.read_bytes() == b"damaged"


def test_a_second_terminal_gets_another_key_and_cannot_resume_the_first_one_s_game(home):
    fill(home)
    with claim_identity(pytest.fail) as first, claim_identity(pytest.fail) as second:
        assert first.signer.key != second.signer.key
        (game,) = resumable_games(pytest.fail)
        with closing(Journal(game.path)):
            assert resumable_games(pytest.fail) == []
            with pytest.raises(Failure, match="another terminal"):
                Journal(game.path)
        with (
            pytest.raises(Failure, match="another terminal"),
            reclaim_identity(1, first.signer.key),
        ):
            pass


def test_a_game_cannot_be_resumed_without_its_key(home):
    fill(home)
    (game,) = resumable_games(pytest.fail)
    (home / "identities/1.json").unlink()
    with pytest.raises(Failure, match="--discard"), reclaim_identity(1, game.opening.key):
        pass
    assert not (home / "identities/1.json").exists()


def test_a_journal_skips_a_torn_line_and_counts_its_restarts(home):
    fill(home)
    path = home / "unfinished/game.jsonl"
    whole = len(path.read_bytes().splitlines()) - 1
    for life in (1, 2):
        path.write_bytes(path.read_bytes() + b'{"type":"entry","ga')
        journal = Journal(path)
        messages, restarts = journal.resume()
        journal.close()
        assert (len(messages), restarts) == (whole, life)


def test_a_failed_write_leaves_the_old_file(home, monkeypatch):
    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    files.write_whole(home / "file", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Failure, match="No space left on device"):
        files.write_whole(home / "file", b"new")
    assert [path.read_bytes() for path in home.iterdir()] == [b"old"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_the_folder_and_the_key_are_for_their_owner_only(home):
    with claim_identity(pytest.fail):
        paths = [home, home / "identities", home / "identities/1.json"]
        assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o700, 0o600]


@pytest.mark.parametrize("denials", [2, 99])
def test_a_file_that_is_busy_for_a_moment_is_waited_for(home, monkeypatch, denials):
    path = home / "file"
    files.write_whole(path, b"old")
    busy = iter(range(denials))
    replace = os.replace

    def as_on_windows(source, target):
        if next(busy, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    with pytest.raises(Failure, match="Access is denied") if denials > 2 else nullcontext():
        files.write_whole(path, b"new")
    assert [file.read_bytes() for file in home.iterdir()] == [b"old" if denials > 2 else b"new"]
