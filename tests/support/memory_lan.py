"""Computers on a network in memory, with a clock that the test winds on.

Links behave as TCP does under the real mesh: lines wait while there is no path, ten silent seconds
close a link, and a peer dials only the keys that its table asks for, at the addresses that it
knows or, a little later, by mDNS.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

import msgspec
import pytest

from shithead_lan import limits
from shithead_lan.session.model import commands
from shithead_lan.store.rules_files import load_rules
from shithead_lan.table.effects import Send
from shithead_lan.table.lobby.seating import first_lobby
from shithead_lan.table.log import config, log
from shithead_lan.table.replica import proof_queue
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Settings
from tests.support import toy_group
from tests.support.memory_computer import TABLE, Computer
from tests.support.timeline import Timeline

GRACE = 20
QUICK_RULES = load_rules("classic", ["stalemate_after=1"])
TICK = 0.5
_LONGEST_REDIAL_SECONDS = 2
_MDNS_SECONDS = 3
_SHUN_SECONDS = 5


@pytest.fixture
def lan(monkeypatch):
    return Lan(monkeypatch, seed=1)


def settings(rules=QUICK_RULES, grace=GRACE):
    return Settings("The table", rules, grace * 1000, None)


@dataclass(eq=False)
class _End:
    """One direction of a link, to the computer `to`."""

    to: Computer
    controller: object
    heard_at: float
    busy_until: float = 0.0
    unsent: list = field(default_factory=list)
    is_open: bool = True


class Lan(Timeline):
    """`blocked` counts, for each sender and receiver, the faults that lie between them."""

    def __init__(self, monkeypatch, seed):
        super().__init__(now=100.0)
        self.rng = random.Random(seed)
        self.computers = []
        self.blocked = Counter()
        self.delay = 0.002
        self.seconds_to_start_a_bot = 0.0
        self.on_tick = lambda: None
        self._ends = {}
        self._next_dial = {}
        self._moved_at = {}
        self._shunned = {}
        self._given = {}
        self._addresses = 0
        toy_group.install(monkeypatch, self.rng)
        toy_group.install_signatures(monkeypatch)
        monkeypatch.setattr("secrets.token_bytes", self.rng.randbytes)
        _share_work(monkeypatch)
        self.after(TICK, self._tick)

    def new_address(self):
        self._addresses += 1
        return f"10.0.0.{self._addresses}"

    def computer(self, name, kind="person", signer=None):
        return Computer(self, name, kind, signer or toy_group.ToySigner(self.rng.randbytes(32)))

    def host(self, name, kind="person", players=None, games=None, match=None, chosen=None):
        host = self.computer(name, kind)
        lobby = first_lobby(
            TABLE,
            host.key,
            chosen or settings(),
            starts_at=players,
            last_game=games,
            match_length=match,
        )
        return host.open(lobby)

    def join(self, name, kind="person", signer=None, **how):
        guest = self.computer(name, kind, signer).open(**how)
        self.run(5 * self.delay)  # so that guests sit in the order in which they came
        return guest

    def run(self, seconds):
        end = self.now + seconds
        self.run_until(end)
        self.now = end

    def block(self, pairs, seconds=None):
        pairs = list(pairs)
        self.blocked.update(pairs)
        if seconds is not None:
            self.after(seconds, self.blocked.subtract, pairs)

    def split(self, side, others=None, seconds=None):
        others = [c for c in self.computers if c not in side] if others is None else others
        self.block([p for a in side for b in others for p in ((a, b), (b, a))], seconds)

    def pull_cable(self, computer, seconds=None):
        self.split([computer], seconds=seconds)

    def heal(self):
        self.blocked.clear()

    def change_address(self, computer):
        computer.address = self.new_address()
        self._moved_at[computer] = self.now
        computer.listen()
        self.unplug(computer, silently=True)
        for other in self.computers:
            self._close(other, computer)

    def forge(self, computer, message, **changes):
        """Sends what the computer's own program would not, under its signature."""
        message = computer.signer.sign(msgspec.structs.replace(message, **changes))
        self.send(computer, Send(codec.encode(message)))
        self.run(2 * self.delay)

    def inject(self, computer, other, message, **changes):
        """As `forge`, but to one other, and over a link of its own if it has none."""
        message = computer.signer.sign(msgspec.structs.replace(message, **changes))
        other.input(other.table.linked, computer.key)
        other.input(other.table.receive, computer.key, codec.encode(message))

    def plug_in(self, computer):
        if computer not in self.computers:
            self.computers.append(computer)
        self._given[computer] = set()
        self._dial(computer)

    def unplug(self, computer, *, silently):
        """What it has sent still arrives. Unless it goes `silently`, its links are then closed."""
        for other in self.computers:
            end = self._ends.get((computer, other))
            if end and not silently:
                self._transmit(computer, end, None)
            end = self._ends.get((other, computer))
            if end:
                end.is_open = False

    def hang_up(self, computer, effect):
        for other in self.computers:
            end = self._ends.get((computer, other))
            if end and other.key == effect.link:
                self._transmit(computer, end, None)
                self._close(other, computer)
        if effect.misbehaved:
            self._shunned[computer, effect.link] = self.now + _SHUN_SECONDS

    def send(self, sender, effect):
        for receiver in self.computers:
            wanted = receiver.key == effect.to if effect.to else receiver.key != effect.but
            if not wanted or receiver is sender or not self._holds_link(sender, receiver):
                continue
            # Most of what is passed on is a copy, and sparing those makes a long run affordable.
            if not (effect.but and effect.line in self._given[receiver]):
                self._transmit(sender, self._ends[sender, receiver], effect.line)

    def _holds_link(self, computer, other):
        end = self._ends.get((other, computer))
        return end is not None and end.is_open

    def _transmit(self, sender, end, *lines):
        end.unsent += lines
        if self.blocked[sender, end.to] > 0:
            return
        for line in end.unsent:
            end.busy_until = max(end.busy_until, self.now + self.delay * (0.5 + self.rng.random()))
            self.at(end.busy_until, self._deliver, sender, end, line)
            self._given[end.to].add(line)
        end.unsent = []

    def _deliver(self, sender, end, line):
        if self._ends.get((sender, end.to)) is not end or not end.is_open:
            self._given[end.to].discard(line)
        elif line is None:
            self._close(sender, end.to)
        else:
            end.heard_at = self.now
            end.to.input(end.controller.table.receive, sender.key, line)

    def _close(self, other, computer):
        """The computer gives up its link to the other, who finds out when a path allows."""
        end = self._ends.get((other, computer))
        if end and end.is_open:
            end.is_open = False
            computer.input(lambda _: end.controller.table.unlinked(other.key))
            self._transmit(computer, self._ends[computer, other], None)

    def _tick(self):
        self.after(TICK, self._tick)
        for (sender, receiver), end in list(self._ends.items()):
            if end.unsent and not sender.closed:
                self._transmit(sender, end)
            if end.is_open and self.now - end.heard_at >= limits.SILENCE_SECONDS:
                self._close(sender, receiver)
        for computer in list(self.computers):
            if computer.is_running:
                self._dial(computer)
                computer.tick()
        self.on_tick()

    def _dial(self, caller):
        wanted = caller.table.keys_to_link()
        is_new = caller.table.lobby is None and not any(
            self._holds_link(caller, other) for other in self.computers
        )
        for other in self.computers:
            is_wanted = other.key in wanted or (is_new and other.key != caller.key)
            if not is_wanted or self._holds_link(caller, other):
                continue
            if self.now >= self._next_dial.get((caller, other), 0):
                pause = _LONGEST_REDIAL_SECONDS * self.rng.uniform(0.2, 1)
                self._next_dial[caller, other] = self.now + pause
                if self._answers(caller, other) and self._link(caller, other) and is_new:
                    return

    def _answers(self, caller, other):
        if not other.is_running or other.table.lobby is None:
            return False
        presence = caller.table.membership.presences.get(other.key)
        knows_where = presence is not None and other.address in presence.addresses
        is_found = knows_where or self.now - self._moved_at.get(other, 0) >= _MDNS_SECONDS
        shunned = max(self._shunned.get(p, 0) for p in ((other, caller.key), (caller, other.key)))
        has_path = self.blocked[caller, other] <= 0 and self.blocked[other, caller] <= 0
        return is_found and has_path and self.now >= shunned

    def _link(self, caller, other):
        if other.table.refusal_for(caller.key):
            return False
        for a, b in ((caller, other), (other, caller)):
            for same in (c for c in self.computers if c.key == a.key):
                self._close(same, b)
        for a, b in ((caller, other), (other, caller)):
            self._ends[a, b] = _End(b, b.controller, self.now)
        for a, b in ((caller, other), (other, caller)):
            a.input(a.table.linked, b.key)
        return True


def _share_work(monkeypatch):
    """Messages and the states of a log never change, so computers can share the work on them."""
    monkeypatch.setattr(codec, "decode", lru_cache(maxsize=256)(codec.decode))
    checked = []
    check_rules = config.check_rules
    configs = {}
    verdicts = {}
    config_of = log.GameConfig
    judge = log.judge

    def shared_config(start):
        return configs.get(start.sig) or configs.setdefault(start.sig, config_of(start))

    def shared_judge(parent, entry):
        name = codec.digest(entry)
        return verdicts.get(name) or verdicts.setdefault(name, judge(parent, entry))

    def shared_check(rules):
        if rules not in checked:
            check_rules(rules)
            checked.append(rules)

    monkeypatch.setattr(config, "check_rules", shared_check)
    monkeypatch.setattr(log, "GameConfig", shared_config)
    monkeypatch.setattr(log, "judge", shared_judge)
    monkeypatch.setattr(proof_queue, "judge", shared_judge)


def again(*computers):
    for computer in computers:
        computer.send(commands.Rematch())


def mid_game(lan, *names, **table):
    """People at a table whose first game waits for the second of them. The first hosts."""
    host = lan.host(names[0], **table)
    people = [host, *map(lan.join, names[1:])]
    people[1].thinking = True
    lan.run(4)
    host.send(commands.StartGame())
    lan.run(1)
    assert all(person.snapshot.stage == "playing" for person in people)
    return people


def stop_thinking(*people):
    for person in people:
        person.thinking = False
        person.move()


def play_out(lan, *people):
    """How long a game lasts depends on its deal."""
    lan.run(2)
    lan.run_until(lan.now + GRACE, lambda: all(p.snapshot.stage != "playing" for p in people))


def after_a_game(lan, *names, **table):
    people = mid_game(lan, *names, **table)
    stop_thinking(people[1])
    play_out(lan, *people)
    assert all(len(person.results) == 1 for person in people)
    return people


def hosts(*computers):
    return {computer.host for computer in computers}
