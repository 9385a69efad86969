"""Runs the program with a delay on every link: slow_links SECONDS python -m shithead_lan ...

The delay is added above the socket, so it shows the protocol's trips and not TCP's own. The proofs
run on the stand-in group, because real arithmetic would overlap some trips and hide them.
"""

import random
import runpy
import sys
from collections import defaultdict, deque

import pytest
import trio

from shithead_lan.net.transport.link import Link
from tests.support import toy_group


def delay_links(seconds):
    send = Link.send
    on_their_way = defaultdict(deque)

    async def arrive(link):
        await trio.sleep(seconds)
        line, options = on_their_way[link].popleft()  # the oldest, whichever timer this is
        send(link, line, **options)

    def send_later(link, line, **options):
        on_their_way[link].append((line, options))
        trio.lowlevel.spawn_system_task(arrive, link)

    Link.send = send_later


if __name__ == "__main__":
    _, seconds, _python, _dash_m, *sys.argv = sys.argv
    toy_group.install(pytest.MonkeyPatch(), random.Random())
    delay_links(float(seconds))
    runpy.run_module(sys.argv[0], run_name="__main__")
