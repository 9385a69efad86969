"""Scripted peers that cheat after the last move, and the accomplices that they need."""

from msgspec.structs import replace

from shithead_lan.table.wire import steps
from shithead_lan.table.wire.messages import Entry, Freeze, Goodbye
from tests.simulation.cheats import Cheat, FreezesTwice, Rewrites, SignsTwice

LAST_ROUND = ("reveal", "confirm")


class SignsAnEarlyTwin(Cheat):
    """Once all have shown, signs its first unlock again, with another proof."""

    which = 0

    def write(self, due):
        if self.has_cheated or due.kind not in LAST_ROUND:
            return super().write(due)
        self.has_cheated = True
        self.before_the_twin(due)
        mine = [node for node in self.peer.head.since(self.peer.log.root) if self._can_twin(node)]
        if mine:
            node = mine[self.which]
            step = self.peer.writer.step(node.parent.state, node.parent.state.due)
            self.publish(self.signer.sign(replace(node.message, step=step)))

    def before_the_twin(self, due):
        pass

    def _can_twin(self, node):
        entry = node.message
        is_mine = isinstance(entry, Entry) and entry.author == self.signer.key
        return is_mine and isinstance(entry.step, steps.Unlock)


class SignsALateTwin(SignsAnEarlyTwin):
    which = -1


class FinishesForOne(SignsAnEarlyTwin):
    """First gives its last entry to one honest peer, which hears nothing else for a moment."""

    def before_the_twin(self, due):
        favourite = next((machine for machine in self.others() if machine.honest), None)
        if favourite:
            self.publish(self.entry(self.honest_step(due)), [favourite])
            for other in self.others():
                self.world.network.stall(favourite, other, 0.5)
            self.world.disturb_for(0.5)


class FinishesForOneAndVanishes(FinishesForOne):
    def write(self, due):
        if self.has_cheated or due.kind not in LAST_ROUND:
            return super().write(due)
        self.has_cheated = True
        self.before_the_twin(due)
        self.world.after(0.1, self.world.crash, self)


class ShowsTwice(Cheat):
    """Gives each of the others a show of its own, and keeps them apart for a moment."""

    def write(self, due):
        if self.has_cheated or due.kind != "show":
            return super().write(due)
        self.has_cheated = True
        self.world.disturb_for(1)
        for machine in self.others():
            for other in self.others():
                self.world.network.stall(machine, other, 1)
            self.publish(self.entry(self.honest_step(due)), [machine])


class FreezesOnAnotherBranch(Rewrites):
    """The accomplice: it names as its head the longest branch that it did not follow."""

    rewritten = Freeze

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._sent = {}

    def send_instead(self, freeze):
        nodes = self.peer.log.nodes
        head = nodes[freeze.head]
        branches = [node for node in nodes.values() if node.fork_with(head) not in (node, head)]
        head = max(branches, key=lambda node: node.depth, default=head)
        lie = replace(freeze, head=head.hash, goodbyes=(), rests_on=head.state.rests_on)
        lie = self.signer.sign(lie)
        self.publish(self._sent.setdefault(freeze.gone, lie))


class SaysGoodbyeAndPlaysOn(Cheat):
    """Tells the peers in `told` that it has left, and goes on playing with the rest."""

    def say_goodbye_to(self, told):
        peer = self.peer
        goodbye = Goodbye(game=peer.config.id, head=peer.config.id, author=self.signer.key)
        for machine in told:
            machine.receive(self.signer.key, self.signer.sign(goodbye))


ALONE = [SignsAnEarlyTwin, SignsALateTwin, FinishesForOne, FinishesForOneAndVanishes, ShowsTwice]
FORKERS = [*ALONE, SignsTwice, FreezesTwice]
ACCOMPLICES = [FreezesOnAnotherBranch, FreezesOnAnotherBranch, FreezesTwice]
