"""One log and every peer's writer, with no network: the caller decides what is signed, and when."""

from shithead_lan.game.view import imagine
from shithead_lan.table.log.versions import open_log
from shithead_lan.table.replica.private_view import view_for
from shithead_lan.table.replica.writer import EntryWriter
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Entry, Freeze, Goodbye


class ScriptedLog:
    """Takes its start, keys and secrets from a simulated world, which is never run."""

    def __init__(self, world):
        self.start = world.start
        self.players = world.players
        self.log = open_log(world.start)
        self.config = self.log.config
        self.head = self.log.root
        self.writers = [EntryWriter(self.config, m.signer, m.secrets) for m in world.players]

    def next_entry(self, change=lambda step: step, after=None):
        """The entry that is due after a node, or after the head. A move is the first legal one."""
        state = (after or self.head).state
        due = state.due
        writer = self.writers[due.peer]
        if due.kind == "move":
            legal = self.config.referee.legal(imagine(view_for(state, writer, due.seat)))
            step = writer.move(state, due.seat, legal[0])
        else:
            step = writer.proving(state, due)()
        return self._signed(Entry, due.peer, parent=state.head, step=change(step))

    def add(self, entry):
        self.stand_on(self.branch(entry))

    def branch(self, entry):
        """An entry's node. The head stays where it is."""
        self.log.add(entry)
        return self.log.nodes[codec.digest(entry)]

    def drop(self, freezes):
        """The drop that one freeze from each stayer gives."""
        freezes = tuple(freezes)
        for freeze in freezes:
            self.log.add(freeze)
        self.log.compute_drop(tuple(map(codec.digest, freezes)))
        return next(node for node in self.log.nodes.values() if node.freezes == freezes)

    def stand_on(self, node):
        self.head = node
        for writer in self.writers:
            writer.look(node.state)

    def play_until(self, kind):
        """Until an entry of this kind is due or, for None, to the end. Gives the head."""
        while self.head.state.due and self.head.state.due.kind != kind:
            self.add(self.next_entry())
        return self.head

    def goodbye(self, peer, head, *, forfeit=False):
        return self._signed(Goodbye, peer, head=head.hash, forfeit=forfeit)

    def freeze(self, peer, node, gone, cheats=(), goodbyes=(), **lies):
        fields = {"head": node.hash, "rests_on": node.state.rests_on} | lies
        return self._signed(Freeze, peer, gone=gone, cheats=cheats, goodbyes=goodbyes, **fields)

    def _signed(self, kind, peer, **fields):
        signer = self.players[peer].signer
        return signer.sign(kind(game=self.config.id, author=signer.key, **fields))
