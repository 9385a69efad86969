import errno
from dataclasses import replace

import pytest
import trio

from shithead_lan.cli import plans
from shithead_lan.errors import Failure
from shithead_lan.net import clock
from shithead_lan.net.evening import run_evening
from shithead_lan.net.mesh import Mesh
from shithead_lan.net.plan import Join
from shithead_lan.net.tasks import background
from shithead_lan.store import files
from shithead_lan.table.scene import Listening


@pytest.mark.parametrize(
    ("gap", "grace", "wakes"),
    [(0.2, 90, False), (600, 90, True), (1.5, 2, True), (-600, 90, False)],
)
def test_a_jump_of_the_wall_clock_means_that_the_machine_slept(monkeypatch, gap, grace, wakes):
    wall, woken = iter([1000, 1000 + gap]), []
    monkeypatch.setattr(clock.time, "time", lambda: next(wall, 0))
    now = clock.Clock(woken.append).now(grace)
    assert woken == [now] * wakes


async def test_an_entry_that_could_not_be_saved_is_never_sent(monkeypatch, tmp_path):
    monkeypatch.setenv("SHITHEAD_LAN_HOME", str(tmp_path))
    sent, unsaved, send, write_all = [], [], Mesh.send, files.write_all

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
    house, reach = plans.House("classic", players=2), plans.Reach("127.0.0.1", 0)
    plan = plans.to_host(plans.Seats("Ann", "greedy"), house, reach)
    _keep_open, intents = trio.open_memory_channel(1)

    def show(scene):
        for news in scene.news:
            if isinstance(news, Listening):
                guest = replace(plan, goal=Join(f"127.0.0.1:{news.port}"))
                nursery.start_soon(run_evening, guest, lambda _: None, intents)

    async with background() as nursery:
        with pytest.raises(Failure, match="No space left"):
            await run_evening(plan, show, intents)
    assert len(unsaved) == 1
    assert sum(b'"kind":"commit"' in line for line in sent) >= 2
    assert not any(b'"shuffle"' in line or b'"goodbye"' in line for line in sent)
