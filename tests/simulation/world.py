"""One seeded, synchronous loop that drives real peers over a fake network, clock and disk."""

import random

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shithead_lan.table.log.state import LogState
from shithead_lan.table.wire.codec import Signer
from shithead_lan.table.wire.messages import Member, SeatOffer, Settings, Start
from tests.simulation.invariants import Invariants
from tests.simulation.machine import Machine
from tests.simulation.network import Network
from tests.support.timeline import Timeline

GRACE = 4
_TICK_SECONDS = 0.5
_GRACES_BEFORE_CALLING_A_STALL = 12


class World(Timeline):
    """`seats` has a count for each peer. `kinds` maps a peer to a Machine subclass that cheats."""

    def __init__(
        self,
        seed,
        rules,
        seats,
        *,
        kinds=None,
        people=(),
        spectators=0,
        make_signer=None,
        protocol=3,
        turn_seconds=None,
    ):
        self.seed = seed
        self.rng = random.Random(seed)
        self.calm_at = 0.0
        self._progress_at = 0.0
        self.depth = 0
        self.reseed_proofs = None
        super().__init__()
        self._waiting_triggers = []
        self.network = Network(self)
        self.invariants = Invariants(self)
        make_signer = make_signer or real_signer
        self.machines = [
            (kinds or {}).get(number, Machine)(
                self,
                number,
                make_signer(self.rng.randbytes(32)),
                attended=number in people,
                watching=number >= len(seats),
            )
            for number in range(len(seats) + spectators)
        ]
        self.players = self.machines[: len(seats)]
        self.start = self._first_entry(rules, seats, protocol, turn_seconds)

    def machine_with(self, key):
        return next(machine for machine in self.machines if machine.signer.key == key)

    def when(self, condition, action):
        """Call `action(machine)` once, as soon as a machine reaches a node that fits."""
        self._waiting_triggers.append((condition, action))

    def at_entry(self, depth, action):
        self.when(lambda node: node.depth >= depth, action)

    def disturb_for(self, seconds):
        self.calm_at = max(self.calm_at, self.now + seconds)

    def run(self):
        for machine in self.machines:
            machine.boot()
        self.network.connect_all()
        self._tick()
        self.run_until()
        self.invariants.check_outcome()
        return self

    def crash(self, machine, back_after=None):
        if machine.peer is None:
            return
        machine.crash()
        self.network.cut_all(machine)
        if back_after is not None and machine.honest and not machine.end_reason:
            self.disturb_for(back_after)
            self.after(back_after, self._restart, machine)

    def sleep(self, machine, seconds):
        if machine.is_up:
            machine.asleep = True
            self.network.cut_all(machine)
            self.disturb_for(seconds)
            self.after(seconds, self._wake, machine)

    def goodbye(self, machine):
        if machine.is_up:
            machine.say_goodbye()

    def thinking_time(self, machine):
        due = machine.peer.my_due
        is_person = due.kind == "move" and machine.peer.config.seats[due.seat].bot is None
        thinks = is_person and self.rng.random() < 0.03
        # Some knocks come in time and some too late.
        pause = 0.05 if due.kind == "move" and machine.peer.config.rules.jump_in else 0.004
        seconds = self.rng.uniform(0, 1.5 * GRACE if thinks else pause)
        if due.kind == "move":  # It has been thinking since it was asked.
            return max(0, machine.question.asked_at + seconds - self.now)
        return seconds

    def before_writing(self, peer):
        """A game repeats exactly, however early the work on each shuffle was begun."""
        deck = peer.state.game.deck
        if self.reseed_proofs:
            self.reseed_proofs(f"{peer.me} {deck.epoch}" if deck.lost else peer.head.hash)

    def advanced(self, machine, node):
        self._progress_at = self.now
        self.depth = max(self.depth, node.depth)
        if machine.honest:
            self.invariants.check_step(machine, node)
        for trigger in [trigger for trigger in self._waiting_triggers if trigger[0](node)]:
            self._waiting_triggers.remove(trigger)
            trigger[1](machine)

    def finished(self, machine):
        self._progress_at = self.now
        if machine.honest:
            self.invariants.check_result(machine)

    def _restart(self, machine):
        machine.boot()
        self.network.connect_all()

    def _wake(self, machine):
        if machine.asleep:
            machine.asleep = False
            machine.peer.wake(self.now)
            self.network.connect_all()

    def _tick(self):
        for machine in self.machines:
            if machine.is_up:
                machine.tick()
            if machine.is_up and machine.honest:
                self.invariants.check_blame(machine)
            if machine.is_up and machine.result and self._has_lingered(machine):
                self.goodbye(machine)
        if (
            self.now <= self.calm_at
            or any(map(self._is_owed_an_ending, self.machines[len(self.players) :]))
            or any(m.honest and m.is_playing for m in self.machines)
        ):
            waited = self.now - max(self.calm_at, self._progress_at)
            assert waited < _GRACES_BEFORE_CALLING_A_STALL * GRACE, "the game stalled"
            self.after(_TICK_SECONDS, self._tick)
        else:
            self.stop()

    def _is_owed_an_ending(self, spectator):
        """One with only cheats left to watch, on its side of a split, can be kept waiting."""
        if spectator.peer is None or spectator.result:
            return False
        honest = [m for m in self.players if m.honest]
        can_end = honest == self.players or any(m.result for m in honest)
        return can_end and any(m.number not in spectator.peer.state.dropped for m in honest)

    def _has_lingered(self, machine):
        # Half of them quit as soon as they may, and the others stay for the next game.
        may_quit = machine.peer.is_settled or self.now - machine.finished_at > GRACE
        return may_quit and (self.seed + machine.number) % 2

    def _first_entry(self, rules, seats, protocol, turn_seconds):
        members = tuple(
            Member(
                machine.signer.key,
                f"P{machine.number}",
                tuple(
                    SeatOffer(
                        f"P{machine.number}",
                        None if machine.attended and not extra else "bot",
                        added=bool(extra),
                        it_since=None,
                    )
                    for extra in range(count)
                ),
            )
            for machine, count in zip(self.players, seats, strict=True)
        )
        start = Start(
            protocol=protocol,
            table=self.rng.randbytes(16).hex(),
            number=1,
            time=1_800_000_000,
            settings=Settings(
                "Simulated", rules, 1000 * GRACE, turn_seconds and 1000 * turn_seconds
            ),
            peers=members,
            nonces=tuple(self.rng.randbytes(32).hex() for _ in members),
            author=members[0].key,
        )
        return self.players[0].signer.sign(start)


def real_signer(secret):
    return Signer(Ed25519PrivateKey.from_private_bytes(secret))


def share_checks(monkeypatch):
    """Until the monkeypatch is undone, a valid entry is checked by only the first peer to get it.

    A state never changes and does not know its reader, so the others can be given the same one.
    """
    after = LogState.after
    states = {}

    def checked_once(state, entry, head):
        if head not in states:
            states[head] = after(state, entry, head)
        return states[head]

    monkeypatch.setattr(LogState, "after", checked_once)
