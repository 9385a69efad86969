"""A network with TCP's faults: each link is in order, but may be slow, stall, or be cut."""

from collections import Counter
from functools import lru_cache
from itertools import combinations

from shithead_lan.table.effects import Send
from shithead_lan.table.wire import codec

_REDIAL_SECONDS = 0.3
# Messages never change, so machines can share the work of decoding a line.
_decode = lru_cache(maxsize=256)(codec.decode)


class Network:
    def __init__(self, world):
        self.world = world
        self.delay = 0.002
        self.blocked = Counter()  # for each pair that cannot connect, how many faults say so
        self.deaf = set()  # (from, to): the lines vanish
        self._links = {}  # for each connected pair, an object that stands for the connection
        self._busy_until = Counter()

    def connect_all(self):
        for a, b in combinations(self.world.machines, 2):
            pair = frozenset((a, b))
            if pair not in self._links and not self.blocked[pair] and a.is_up and b.is_up:
                self._links[pair] = object()
                for sender, receiver in ((a, b), (b, a)):
                    for line in sender.peer.greeting():
                        sender.send(Send(line, to=receiver.signer.key))

    def send(self, sender, output):
        world = self.world
        for receiver in world.machines:
            key = receiver.signer.key
            link = self._links.get(frozenset((sender, receiver)))
            wanted = key == output.to if output.to else key != output.but
            if link and wanted and (sender, receiver) not in self.deaf:
                due = world.now + self.delay * (0.2 + world.rng.random())
                due = max(due, self._busy_until[sender, receiver])
                self._busy_until[sender, receiver] = due
                world.at(due, self._deliver, link, sender, receiver, output.line)

    def stall(self, sender, receiver, seconds):
        until = self.world.now + seconds
        self._busy_until[sender, receiver] = max(until, self._busy_until[sender, receiver])

    def cut(self, a, b):
        """What was on its way is lost."""
        if self._links.pop(frozenset((a, b)), None):
            self._busy_until[a, b] = 0
            self._busy_until[b, a] = 0
            self.deaf -= {(a, b), (b, a)}
            self.world.after(_REDIAL_SECONDS, self.connect_all)

    def refuse(self, sender, receiver):
        assert not sender.honest, "an honest peer's line was taken for junk"
        self.cut(sender, receiver)

    def cut_all(self, machine):
        for other in self.world.machines:
            self.cut(machine, other)

    def block(self, pairs, seconds=None):
        pairs = [frozenset(pair) for pair in pairs]
        self.blocked.update(pairs)
        for pair in pairs:
            self.cut(*sorted(pair, key=lambda machine: machine.number))
        if seconds is not None:
            self.world.after(seconds, self._unblock, pairs)

    def _unblock(self, pairs):
        self.blocked.subtract(pairs)
        self.connect_all()

    def _deliver(self, link, sender, receiver, line):
        if self._links.get(frozenset((sender, receiver))) is not link or not receiver.is_up:
            return
        try:
            receiver.receive(sender.signer.key, _decode(line))
        except codec.InvalidMessage:
            self.refuse(sender, receiver)
