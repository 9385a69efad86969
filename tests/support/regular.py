"""Somebody who opens last week's table again: `python -m tests.support.regular NAME`.

It prints who is seated, and whether it hosts, whenever that changes.
"""

import json
import sys

import trio

from shithead_lan.cli.session_config import NetworkOptions, SeatOptions, to_host_again
from shithead_lan.session.runner import run_session
from shithead_lan.store.known_tables import KnownTable
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.lobby.seating import first_lobby
from shithead_lan.table.wire.messages import Settings


def show(snapshot):
    seated = sorted(seat.name for seat in snapshot.lobby)
    line = {"type": "lobby", "seated": seated, "hosting": snapshot.hosting, "code": snapshot.code}
    print(json.dumps(line), flush=True)


async def main(name):
    settings = Settings("Thursday", load_rules("classic"), grace_ms=90_000, turn_ms=None)
    known = KnownTable(first_lobby("ab" * 16, "cd" * 32, settings), 0, "otter", (), None, 0)
    config = to_host_again(SeatOptions(name), known, NetworkOptions(None))
    _keep_open, commands = trio.open_memory_channel(0)
    await run_session(config, show, commands)


if __name__ == "__main__":
    trio.run(main, sys.argv[1])
