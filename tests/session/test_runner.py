import errno
import math
import shutil
from dataclasses import replace
from unittest import mock

import msgspec
import pytest
import trio

from shithead_lan.cli import session_config
from shithead_lan.concurrency import background
from shithead_lan.errors import Failure
from shithead_lan.net.mesh import Mesh
from shithead_lan.session import driver
from shithead_lan.session.config import JoinMode
from shithead_lan.session.model.snapshot import Listening
from shithead_lan.session.runner import run_session
from shithead_lan.store import files
from shithead_lan.store.journal import resumable_games
from shithead_lan.store.known_tables import known_tables, remember_table
from shithead_lan.table.wire.messages import Match
from tests.support import data_folder
from tests.support.data_folder import SAMPLES

home = data_folder.home


@pytest.mark.parametrize(
    ("gap", "grace", "wakes"),
    [(0.2, 90, False), (600, 90, True), (1.5, 2, True), (-600, 90, False)],
)
def test_a_jump_of_the_wall_clock_means_that_the_machine_slept(monkeypatch, gap, grace, wakes):
    wall = iter([1000, 1000 + gap])
    monkeypatch.setattr(driver.time, "time", lambda: next(wall, 0))
    assert driver.SleepDetector().has_slept(grace) == wakes


async def test_an_entry_that_could_not_be_saved_is_never_sent(monkeypatch, tmp_path):
    monkeypatch.setenv("SHITHEAD_LAN_HOME", str(tmp_path))
    sent = []
    unsaved = []
    send = Mesh.send
    write_all = files.write_all

    def tapped(mesh, key, line, **how):
        sent.append(line)
        send(mesh, key, line, **how)

    def fills_up_at_the_first_shuffle(file, data, *, sync):
        if b'"kind":"shuffle"' in data:
            unsaved.append(data)
            raise OSError(errno.ENOSPC, "No space left on device")
        write_all(file, data, sync=sync)

    monkeypatch.setattr(Mesh, "send", tapped)
    monkeypatch.setattr(files, "write_all", fills_up_at_the_first_shuffle)
    table = session_config.TableOptions("classic", players=2)
    network = session_config.NetworkOptions("127.0.0.1", 0)
    config = session_config.to_host(session_config.SeatOptions("Ann", "greedy"), table, network)
    _keep_open, commands = trio.open_memory_channel(1)

    def show(snapshot):
        for news in snapshot.news:
            if isinstance(news, Listening):
                guest = replace(config, goal=JoinMode(f"127.0.0.1:{news.port}"))
                nursery.start_soon(run_session, guest, lambda _: None, commands)

    async with background() as nursery:
        with pytest.raises(Failure, match="No space left"):
            await run_session(config, show, commands)
    assert len(unsaved) == 1
    assert sum(b'"kind":"commit"' in line for line in sent) >= 2
    assert not any(b'"shuffle"' in line or b'"goodbye"' in line for line in sent)


async def first_look_at_a_known_table(**options):
    """The snapshot that `again` comes to, on loopback."""
    [known] = known_tables(pytest.fail)
    seats = session_config.SeatOptions("Ann")
    network = session_config.NetworkOptions("127.0.0.1", 0)
    config = session_config.to_host_again(seats, known, network, **options)
    _keep_open, commands = trio.open_memory_channel(1)
    show, shown = trio.open_memory_channel(math.inf)
    async with background() as nursery:
        nursery.start_soon(run_session, config, show.send_nowait, commands)
        async for snapshot in shown:
            if snapshot.stage != "searching":
                return snapshot


async def test_a_new_evening_is_not_last_weeks_unfinished_game_and_stops_as_asked(home):
    (home / "unfinished").mkdir(parents=True)
    journal = shutil.copy(SAMPLES / "journal-v3.jsonl", home / "unfinished/game.jsonl")
    [game] = resumable_games(pytest.fail)
    remember_table(msgspec.structs.replace(game.opening.lobby, match=Match(5)), None)
    with mock.patch("time.time", return_value=game.opening.start.time + 7 * 24 * 3600):
        snapshot = await first_look_at_a_known_table(games=1)
    assert (snapshot.stage, snapshot.standings.match) == ("lobby", None)
    assert journal.exists()
