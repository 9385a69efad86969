"""A seed becomes an evening: who comes, what they do, and what goes wrong.

There are three kinds. In a *mild* one, faults come one at a time and are shorter than the grace
time. In a *blackout*, the whole network goes for longer than that. In a *wild* one, anything goes.
At the end of each the network is whole, and the table must mend and deal everybody in.
"""

import random
from functools import partial

import pytest

from shithead_lan.table.games import GamePhase
from tests.simulation.evening import faults
from tests.simulation.evening.person import HOUSE_RULES, Person
from tests.simulation.evening.promises import Promises
from tests.support.memory_lan import GRACE, TICK, Lan, settings

_NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
# What it takes to notice a dead link, find a peer again and redial.
_SECONDS_TO_RECONNECT = 8
_SECONDS_TO_MEND = 9 * GRACE


def simulate(seed):
    """Run one seed's evening on stand-in arithmetic and signatures. Raises AssertionError."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        return Evening(Lan(monkeypatch, seed), random.Random(f"evening {seed}")).run()


class Evening:
    def __init__(self, lan, rng):
        self.lan, self.rng = lan, rng
        self.kind = rng.choice(["mild", "mild", "blackout", "wild", "wild", "wild"])
        self.people, self.faults = [], []
        self._promises = Promises(self)
        self._calm_at = lan.now
        lan.delay, lan.on_tick = rng.choice([0.002, 0.02, 0.08]), self._tick

    def run(self):
        lan, rng = self.lan, self.rng
        first, *others = _NAMES[: rng.choice([2, 2, 3, 3, 3, 4, 4, 5, 6])]
        chosen = settings(rng.choice(HOUSE_RULES[:4]))
        self._add_person(lan.host(first, chosen=chosen))
        for number, name in enumerate(others):
            kinds = ["person"] * 6 + ["watcher", "bot" if self.kind != "blackout" else "person"]
            is_late = number > 0 and self.kind == "wild" and rng.random() < 0.3
            lan.after(
                rng.uniform(0, 40 if is_late else 1),
                self._arrive,
                name,
                rng.choice(kinds) if number else "person",
            )
        lan.run(2)
        for _ in range(rng.randint(1, 4 if self.kind == "wild" else 2)):
            self._wait_for_a_moment()
            self._go_wrong()
        lan.run(max(0, self._calm_at - lan.now))
        self._mend()
        self._promises.check_scores()
        return self

    def stop_and_return(self, computer, seconds, *, power_cut):
        if not computer.closed:
            computer.kill(power_cut=power_cut)
            self.lan.after(seconds, self._come_back, computer)

    def _come_back(self, computer):
        for person in self.people:
            if person.computer is computer:
                person.seen = None
        folder = computer.folder
        if folder.opening or (folder.table and (self.kind != "wild" or self.rng.random() < 0.8)):
            computer.resume()
        else:
            computer.open()

    def _arrive(self, name, kind):
        computer = self.lan.computer(name, kind)
        if kind != "bot":
            self._add_person(computer)
        computer.open()

    def _add_person(self, computer):
        person = Person(computer, self.rng, patient=self.kind != "wild")
        computer.on_deal = partial(self._promises.check_deal, person)
        self.people.append(person)

    def _tick(self):
        for person in self.people:
            if person.computer.is_running:
                person.act()
        self._promises.check_now()

    def _wait_for_a_moment(self):
        """Faults land in the short steps that are hardest to survive as often as anywhere else."""
        moment = self.rng.choice(
            [
                lambda table: table.game and not table.game.state.is_committed,
                lambda table: table.game and table.game.state.game.deck.lost,
                lambda table: table.game and table.game.state.dealer,
                lambda table: table.game and table.game.state.is_over,
                lambda table: table.last_game and not table.last_game.is_settled,
                lambda table: table.last_game and table.phase is GamePhase.BETWEEN,
                lambda table: table.countdown,
                lambda table: False,
            ]
        )
        lan = self.lan
        latest = lan.now + self.rng.uniform(0, 30)
        lan.run_until(latest, lambda: any(c.is_running and moment(c.table) for c in lan.computers))

    def _go_wrong(self):
        lan, rng = self.lan, self.rng
        if self.kind == "mild":
            fault, seconds = (
                rng.choice(faults.PASSING),
                rng.uniform(1, GRACE - _SECONDS_TO_RECONNECT),
            )
        elif self.kind == "blackout":
            fault, seconds = faults.restart_the_router, rng.uniform(1.2, 2.5) * GRACE
        else:
            fault = rng.choice(faults.ALL)
            seconds = rng.choice([0.4, rng.uniform(0.7, 1.3), rng.uniform(0, 2.5)]) * GRACE
        victim = rng.choice(lan.computers)
        self.faults.append((round(lan.now, 1), fault.__name__, victim.name, round(seconds, 1)))
        fault(self, victim, seconds)
        self._calm_at = max(self._calm_at, lan.now + seconds + TICK)
        if self.kind != "wild":
            lan.run(seconds + _SECONDS_TO_RECONNECT)

    def _mend(self):
        lan = self.lan
        for person in self.people:
            person.calm = True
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
        may_host = {key for c in running for key in c.table.membership.possible_hosts()}
        hosting = [c for c in running if c.key in may_host and c.table.lobby]
        if not hosting or not any(c.key in (c.host, *c.table.lobby.heirs) for c in hosting):
            return True  # Nobody who could host is left, and those who wait can see that.
        if len({computer.host for computer in running}) > 1:
            return False
        host = next((computer for computer in running if computer.key == running[0].host), None)
        if host is None or not all(host.table.membership.member(c.key) for c in running):
            return False
        seated = {computer.key for computer in running if computer.table.me.seats}
        if sum(len(c.table.me.seats) for c in running) < 2 or not any(
            c.table.me.is_person for c in running
        ):
            return True
        game = host.game
        is_new = game and game.config.start.time >= int(since) + 10**9 and game.state.is_committed
        return bool(is_new) and set(game.config.keys) == seated
