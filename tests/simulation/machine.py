"""One simulated computer: a real replica and proof queue, with a disk that can lose lines."""

import random
from contextlib import suppress
from typing import NamedTuple

from shithead_lan.game.dealer import THROWS
from shithead_lan.game.moves import IllegalMove, Jump
from shithead_lan.game.view import View, imagine
from shithead_lan.table.effects import Advanced, HangUp, Later, Save, Send
from shithead_lan.table.log.result import result_of
from shithead_lan.table.replica.proof_queue import ProofQueue
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Entry

_LONGEST_JOB_SECONDS = 0.01


class Question(NamedTuple):
    latest_move: str
    view: View
    asked_at: float


class Machine:
    honest = True
    bluffs = 0.02  # how often it knocks with nothing to lay

    def __init__(self, world, number, signer, *, attended=False, watching=False):
        self.world = world
        self.number = number
        self.signer = signer
        self.attended = attended
        self.secrets = None
        if not watching:
            self.secrets = Secrets(world.rng.randbytes(32), world.rng.randbytes(32))
        self.peer = None
        self.last_peer = None
        self.queue = None
        self.effects = []
        self.disk = []
        self.synced = 0
        self.restarts = 0
        self.asleep = False
        self.result = None
        self.end_reason = None
        self.finished_at = None
        self.events = []
        self.question = None
        self._thinking_about = None
        self._offers_seen = set()

    @property
    def is_up(self):
        return self.peer is not None and not self.asleep

    @property
    def is_playing(self):
        return self.peer is not None and self.peer.me is not None and self.result is None

    def boot(self):
        world = self.world
        self.effects = []
        self.events = []
        self.question = None
        self._thinking_about = None
        emit = self.effects.append
        self.peer = Replica(
            world.start, self.signer, self.secrets, emit, world.now, attended=self.attended
        )
        self.last_peer = self.peer
        self.queue = ProofQueue(self.peer)
        if self.restarts and self.secrets:
            self.peer.restore(_whole_messages(self.disk), self.restarts, world.now)
            self.synced = len(self.disk)
        if self.peer.throw_by is not None and world.rng.random() < 0.8:
            world.after(world.rng.uniform(0, 0.1), self._throw, self.peer)
        self.act()

    def crash(self):
        """A power cut: part of what was not synced is lost, and the last write may be torn."""
        rng = self.world.rng
        del self.disk[rng.randint(self.synced, len(self.disk)) :]
        if len(self.disk) > self.synced and rng.random() < 0.5:
            self.disk[-1] = self.disk[-1][: rng.randrange(len(self.disk[-1]))]
        self.peer = None
        self.asleep = False
        self.restarts += 1

    def say_goodbye(self):
        if self.is_playing:
            self.end_reason = self.end_reason or "left"
        self.peer.leave()
        self.act()
        self.peer = None

    def receive(self, link, message):
        is_news = self.queue.receive(link, message, self.world.now)
        if is_news or self.effects or not isinstance(message, Entry):  # Most entries are copies.
            self.act()

    def tick(self):
        peer = self.peer
        world = self.world
        if peer.detector.is_cut_off(world.now) and self.attended and world.rng.random() < 0.2:
            peer.detector.goes_on = True
        waited = world.now - peer.detector.waiting_since
        peer.detector.votes_to_drop = waited > 2 * peer.config.grace
        peer.tick(world.now)
        self.act()
        if peer.end_reason and not self.result:
            self.end_reason = self.end_reason or peer.end_reason
        if self.peer and peer.end_reason == "stranded":
            self.peer = None

    def act(self):
        """Do as the peer asks, in order. The machine may crash between any two effects."""
        peer = self.peer
        if not peer.automatic_step:  # What is due goes through `write`, where a cheat can step in.
            self.queue.work(self.world.now)
        effects = self.effects[:]
        self.effects.clear()
        for effect in effects:
            self._perform(effect)
            if self.peer is not peer:
                return
        if peer.is_finished and self.result is None:
            self.result = result_of(peer.log, peer.head)
            self.finished_at = self.world.now
            self.world.finished(self)
        self._look_for_jumps(peer)
        self._ask_early(peer)
        due = peer.my_due and (peer.head.hash, peer.my_due)
        if due and due != self._thinking_about:
            self.world.after(self.world.thinking_time(self), self._take_turn, peer, due)
        self._thinking_about = due

    def send(self, output):
        self.world.network.send(self, output)

    def write(self, due):
        if due.kind == "move":
            self.peer.move(self.choose(due.seat), self.world.now)
        else:
            self.queue.work(self.world.now)

    def choose(self, seat):
        """The same choice for the same view, so that a game can be played again."""
        view = self.peer.view(seat)
        assert view == self.question.view, "a seat was asked early with another view"
        legal = self.peer.config.referee.legal(imagine(view))
        rng = random.Random(f"{self.world.seed} {view.hand} {view.pile} {view.idle}")
        move = legal[0] if rng.random() < 0.6 else rng.choice(legal)
        return self.peer.config.referee.with_hold(move) if rng.random() < 0.7 else move

    def _perform(self, effect):
        match effect:
            case Save(line, sync):
                self.disk.append(line)
                if sync:
                    self.synced = len(self.disk)
            case Advanced(node, events):
                self.events += events
                self.world.advanced(self, node)
            case Send():
                self.send(effect)
            case Later():
                seconds = self.world.rng.uniform(0, _LONGEST_JOB_SECONDS)
                self.world.after(seconds, self._finish_job, self.peer, effect)
            case HangUp(link):
                self.world.network.refuse(self.world.machine_with(link), self)

    def _finish_job(self, peer, later):
        if self.peer is peer and self.asleep:
            self.world.after(0.5, self._finish_job, peer, later)
        elif self.peer is peer:
            self.world.before_writing(peer)
            later.then(later.job(), self.world.now)
            self._thinking_about = None
            self.act()

    def _ask_early(self, peer):
        seat = peer.upcoming_move
        latest_move = peer.state.latest_move
        if seat is not None and latest_move != (self.question and self.question.latest_move):
            self.question = Question(latest_move, peer.view(seat), self.world.now)

    def _look_for_jumps(self, peer):
        """Most jumps are taken, and now and then a seat knocks with nothing to lay."""
        if peer.me is None:
            return
        rng = self.world.rng
        for seat in filter(peer.state.may_yield_to, peer.config.seats_of([peer.me])):
            jumps = peer.jumps(seat)
            offer = (peer.state.latest_move, seat, tuple(jumps))
            if offer not in self._offers_seen and rng.random() < (0.9 if jumps else self.bluffs):
                jump = rng.choice(jumps or [Jump()])
                self.world.after(rng.uniform(0, 0.02), self._knock, peer, seat, jump)
            self._offers_seen.add(offer)

    def _knock(self, peer, seat, jump):
        if self.peer is peer and self.is_up and peer.me is not None:
            with suppress(IllegalMove):  # The pile has changed since.
                peer.jump_in(seat, jump)
            self.act()

    def _throw(self, peer):
        if self.peer is peer and self.is_up and peer.throw_by is not None:
            peer.throw(self.world.rng.choice(THROWS))
            self.act()

    def _take_turn(self, peer, due):
        if self.peer is not peer:
            return
        if self.asleep:
            self._thinking_about = None
        elif due == (peer.head.hash, peer.my_due):
            self.world.before_writing(peer)
            self.write(peer.my_due)
            self.act()


def _whole_messages(lines):
    for line in lines:
        try:
            yield codec.decode(line)
        except codec.InvalidMessage:
            continue
