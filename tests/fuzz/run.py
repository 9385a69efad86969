"""Coverage-guided fuzzing of peer messages, records and bot replies. Needs atheris.

python -m tests.fuzz.run -max_total_time=300
"""

import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
import pytest

with atheris.instrument_imports(include=["shithead_lan"]):
    from shithead_lan.game.moves import IllegalMove, respelled
    from shithead_lan.players.external import reply_parser
    from shithead_lan.players.external.messages import HelloReply, MoveReply
    from shithead_lan.table.log.config import GameConfig
    from shithead_lan.table.log.record import BadRecord, check_record
    from shithead_lan.table.replica.replica import Replica
    from shithead_lan.table.wire import codec
    from shithead_lan.table.wire.messages import GameMessage, Start
    from tests.simulation import cheats
    from tests.simulation.world import World
    from tests.support import toy_group
    from tests.table.games import record_of, short

BOT_LINES = [
    b'{"type":"hello","protocol":1,"name":"mybot"}',
    b'{"type":"move","id":7,"move":{"do":"play","cards":["9H","th"]}}',
    b'{"type":"move","id":7,"move":{"do":"blind","index":0}}',
]


class Targets:
    """The first byte of an input picks the target. Signatures always hold, so that the fuzzer
    plays a peer with a real key and reaches the checks behind them."""

    def __init__(self):
        monkeypatch = pytest.MonkeyPatch()
        toy_group.install(monkeypatch, random.Random(0))
        world = World(1, short("chaos", 1, chance=True), [1] * 3, kinds={1: cheats.ForgesACard})
        self.machine = world.run().players[0]
        self.record = record_of(self.machine)
        monkeypatch.setattr(codec, "_verifies", lambda *_: True)

    def examples(self):
        yield from (b"\0" + line for line in [*self.machine.disk, self.record[1]])
        yield from (bytes([1, i]) + line for i, line in enumerate(self.record[:8]))
        yield from (bytes([1, i]) + line for i, line in enumerate(self.record) if b"drop" in line)
        yield from (b"\2" + line for line in BOT_LINES)

    def run(self, data):
        if data:
            (self.peer_message, self.record_line, self.bot_reply)[data[0] % 3](data[1:])

    def peer_message(self, line):
        with suppress(codec.InvalidMessage):
            message = codec.decode(line)
            if isinstance(message, Start):
                GameConfig(message)
            elif isinstance(message, GameMessage):
                self._fresh_peer().receive("link", message, 0)

    def record_line(self, data):
        with suppress(BadRecord):
            check_record([*self.record[: data[0] if data else 0], data[1:]], finished=False)

    def bot_reply(self, line):
        message = reply_parser.as_message(line)
        for wanted in (HelloReply, MoveReply):
            reply_parser.looks_like(line, wanted)
            with suppress(reply_parser.Malformed, IllegalMove):
                reply = message and reply_parser.as_reply(line, message, wanted, 7)
                if isinstance(reply, MoveReply):
                    respelled(reply.move)

    def _fresh_peer(self):
        """A fresh peer that holds the game's states, and has yet to judge any message."""
        played = self.machine.last_peer
        peer = Replica(played.config.start, self.machine.signer, None, 0, attended=False)
        peer.log.nodes = dict(played.log.nodes)
        peer.log.root = played.log.root
        peer.head = played.log.root
        return peer


def main():
    targets = Targets()
    with tempfile.TemporaryDirectory() as corpus:
        for number, example in enumerate(targets.examples()):
            Path(corpus, str(number)).write_bytes(example)
        atheris.Setup([*sys.argv, "-timeout=10", "-max_len=30000", corpus], targets.run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
