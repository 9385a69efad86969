"""A seed becomes an evening: who comes, what they do, and what goes wrong.

There are three kinds. In a *mild* one, faults come one at a time and are shorter than the grace
time. In a *blackout*, the whole network goes for longer than that. In a *wild* one, anything goes.
At the end of each the network is whole, and the table must mend and deal everybody in.
"""

import random
from functools import partial

import pytest

from shithead_lan.session.model.commands import AddBot, SetTurnLimit
from shithead_lan.table.games import GamePhase
from tests.simulation.evening import faults
from tests.simulation.evening.person import HOUSE_RULES, TURN_LIMITS, Person
from tests.simulation.evening.promises import Promises
from tests.support.memory_lan import GRACE, TICK, Lan, settings

_NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]
# What it takes to notice a dead link, find a peer again and redial.
_SECONDS_TO_RECONNECT = 8
_SECONDS_TO_MEND = 9 * GRACE


def simulate(seed, **aim):
    """Run one seed's evening on stand-in arithmetic and signatures. Raises AssertionError."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        return Evening(Lan(monkeypatch, seed), seed, **aim).run()


class Evening:
    """Left alone, the seed chooses everything. A `kind` or a `fault` aims a search at one case.

    `capacity` is the host's `--players`, if any. `faults` lists what has gone wrong so far.
    """

    def __init__(self, lan, seed, kind=None, fault=None):
        rng = random.Random(f"evening {seed}")
        self.lan = lan
        self.rng = rng
        self.kind = kind or rng.choice(["mild", "mild", "blackout", "wild", "wild", "wild"])
        self._only_fault = fault
        self.people = {}
        self.faults = []
        self.capacity = None
        self._promises = Promises(self)
        self._calm_at = lan.now
        self._is_calm = False
        self._seen_to_leave = {}
        lan.delay = rng.choice([0.002, 0.02, 0.08])
        lan.on_tick = self._tick

    def run(self):
        self._open_the_table()
        self.lan.run(2)
        for _ in range(self.rng.randint(1, 4 if self.kind == "wild" else 2)):
            self._wait_for_a_moment()
            self._go_wrong()
        self.lan.run(max(0, self._calm_at - self.lan.now))
        self._mend()
        self.lan.run_until(self.lan.now + GRACE, lambda: not self._promises.is_anything_in_doubt)
        self._promises.check_scores()
        return self

    def arrive(self, kind):
        computer = self.lan.computer(_NAMES[len(self.lan.computers)], kind)
        self._watch(computer)
        computer.open()
        if kind == "person" and self.rng.random() < 0.2:
            self.lan.after(1, computer.send, AddBot("greedy"))

    def stop_and_return(self, computer, seconds, *, power_cut):
        if not computer.closed:
            computer.kill(power_cut=power_cut)
            self.lan.after(seconds, self.come_back, computer)

    def come_back(self, computer):
        folder = computer.folder
        joins_afresh = self.kind == "wild" and self.rng.random() < 0.2
        resuming = bool(folder.opening or (folder.table and not joins_afresh))
        if computer in self.people:
            self.people[computer].restart(resuming=resuming)
        if resuming:
            computer.resume()
        else:
            computer.open()

    def has_been_seen_to_leave(self, computer):
        """Whether everybody has had its goodbye for long enough to act on it."""
        return self.lan.now - self._seen_to_leave.get(computer, self.lan.now) >= 1

    def _open_the_table(self):
        lan = self.lan
        rng = self.rng
        guests = rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 5])
        if self.kind == "wild" and rng.random() < 0.3:
            self.capacity = guests + 1
        chosen = settings(rng.choice(HOUSE_RULES))
        match = rng.choice([None, None, 1, 2, 3])
        host = lan.host(_NAMES[0], players=self.capacity, match=match, chosen=chosen)
        host.send(SetTurnLimit(rng.choice(TURN_LIMITS)))
        self._watch(host)
        lan.after(rng.uniform(0, 1), self.arrive, "person")
        kinds = ["person"] * 6 + ["watcher", "person" if self.kind == "blackout" else "bot"]
        for _ in range(guests - 1):
            is_late = self.kind == "wild" and rng.random() < 0.3
            lan.after(rng.uniform(0, 40 if is_late else 1), self.arrive, rng.choice(kinds))

    def _watch(self, computer):
        computer.on_deal = partial(self._promises.check_deal, computer)
        if computer.kind != "bot":
            self.people[computer] = Person(computer, self.rng, patient=self.kind != "wild")
            computer.on_show(computer.snapshot)

    def _tick(self):
        for person in list(self.people.values()):
            person.calm = self._is_calm
            if person.computer.is_running:
                person.act()
        for computer in self.lan.computers:
            if computer.closed == "closed" and self._has_been_heard_to_leave(computer):
                self._seen_to_leave.setdefault(computer, self.lan.now)
            else:
                self._seen_to_leave.pop(computer, None)
        self._promises.check_now()

    def _has_been_heard_to_leave(self, leaver):
        seated = [c for c in self.lan.computers if c.is_running and c.table.member(c.key)]
        return all(c.table.attendance(leaver.key, c.now).state == "left" for c in seated)

    def _wait_for_a_moment(self):
        """Faults land in the short steps that are hardest to survive as often as anywhere else."""
        moment = self.rng.choice(
            [
                lambda table: table.game and not table.game.state.is_committed,
                lambda table: table.game and table.game.state.game.deck.lost,
                lambda table: table.game and table.game.state.dealer,
                lambda table: table.game and table.game.state.is_over,
                lambda table: table.previous_game and not table.previous_game.is_settled,
                lambda table: table.previous_game and table.phase is GamePhase.BETWEEN,
                lambda table: table.countdown,
                lambda table: table.previous_game and table.game,
                lambda table: table.game and table.game.upcoming_move is not None,
                lambda table: False,
            ]
        )
        lan = self.lan
        latest = lan.now + self.rng.uniform(0, 30)
        lan.run_until(latest, lambda: any(c.is_running and moment(c.table) for c in lan.computers))

    def _go_wrong(self):
        lan = self.lan
        rng = self.rng
        if self.kind == "mild":
            fault = rng.choice(faults.PASSING)
            seconds = rng.uniform(1, GRACE - _SECONDS_TO_RECONNECT)
        elif self.kind == "blackout":
            fault = faults.restart_the_router
            seconds = rng.uniform(1.2, 2.5) * GRACE
        else:
            fault = rng.choice(faults.ALL)
            seconds = (
                rng.choice([0.4, rng.uniform(0.7, 1.3), rng.uniform(0, 2.5), rng.uniform(1.3, 3)])
                * GRACE
            )
        fault = self._only_fault or fault
        victim = rng.choice(lan.computers)
        self.faults.append((round(lan.now, 1), fault.__name__, victim.name, round(seconds, 1)))
        fault(self, victim, seconds)
        self._calm_at = max(self._calm_at, lan.now + seconds + TICK)
        if self.kind != "wild":
            lan.run(seconds + _SECONDS_TO_RECONNECT)

    def _mend(self):
        lan = self.lan
        self._is_calm = True
        calm_at = lan.now
        while not self._is_one_table(calm_at):
            assert lan.now - calm_at < _SECONDS_TO_MEND, "the table does not mend"
            lan.run(TICK)

    def _is_one_table(self, since):
        """One host, and a game dealt since the calm began that has everybody with a seat in it."""
        running = [computer for computer in self.lan.computers if computer.is_running]
        running = [
            computer
            for computer in running
            if not any(other.table.refusal_for(computer.key) == "removed" for other in running)
        ]
        running = [c for c in running if any(_can_meet(c, other) for other in running)]
        may_host = {key for c in running for key in c.table.membership.possible_hosts()}
        hosting = [c for c in running if c.key in may_host and c.table.lobby]
        if not hosting or not any(c.key in (c.host, *c.table.lobby.heirs) for c in hosting):
            return True  # Nobody who could host is left, and those who wait can see that.
        if not any(c.table.hosting and c.table.me.attended for c in running):
            # With no person to say yes, a stranger stays outside once somebody has been removed.
            running = [computer for computer in running if not computer.table.awaits_admission]
        if len({computer.host for computer in running}) > 1:
            return False
        host = next((computer for computer in running if computer.key == running[0].host), None)
        if host is None or not all(host.table.member(c.key) for c in running):
            return False
        seated = {computer.key for computer in running if computer.table.me.seats}
        if sum(len(c.table.me.seats) for c in running) < 2 or not any(
            c.table.me.is_person for c in running
        ):
            return True
        game = host.game
        is_new = game and game.config.start.time >= int(since) + 10**9 and game.state.is_committed
        return bool(is_new) and set(game.config.keys) == seated


def _can_meet(one, other):
    """Somebody who resumes a table finds nobody, if all whom she knew there have left since."""

    def looks_for(seeker, sought):
        membership = seeker.table.membership
        is_listed = sought.key in membership.listed and not membership.has_left(sought.key)
        return is_listed or seeker.table.lobby is None

    return one is not other and (looks_for(one, other) or looks_for(other, one))
