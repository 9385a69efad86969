"""What people do before the first turn: throw for the deal, and race to lay the called rank."""

import pytest

from shithead_lan.game.cards import RANK_OF
from shithead_lan.game.events import Called, Played, RaceCalled
from shithead_lan.game.moves import IllegalMove, Jump
from shithead_lan.table.wire import steps
from tests.simulation import cheats
from tests.simulation.false_claims import JumpsWithoutFour
from tests.simulation.machine import Machine
from tests.simulation.world import GRACE
from tests.table.games import chain, game_with_a_cheat, kind_due, short, steps_of

CLASSIC = short("classic", 1)
RACE = short("classic", 1, opener="race", hand_size=7, table_cards=0, decks=2)


def throwing(throw):
    class Thrower(Machine):
        def boot(self):
            super().boot()
            if throw and not self.restarts:
                self.peer.throw(throw)
                self.act()

        def _throw(self, peer):
            pass

    return Thrower


def thrown_for(toy_world, throws, seats=None, seed=1):
    kinds = dict(enumerate(map(throwing, throws)))
    return toy_world(seed, CLASSIC, seats or [1] * len(throws), kinds=kinds, people=list(kinds))


def dealer_of(world):
    return world.run().players[0].last_peer.state.dealer


def time_of_the_commits(world):
    times = []
    world.when(lambda node: node.state.is_committed, lambda _: times.append(world.now))
    world.run()
    return times[0]


def test_the_person_whose_throw_loses_deals_and_bots_take_no_part(toy_world):
    world = thrown_for(toy_world, ["paper", "rock"], seats=[2, 1, 1])
    dealer = dealer_of(world)
    assert (dealer.seat, dealer.throws) == (2, {0: "paper", 2: "rock"})
    commits = [step for step in steps_of(world.players[0]) if isinstance(step, steps.Commit)]
    assert not any("rock" in repr(commit) for commit in commits)


def test_shared_randomness_settles_a_tie(toy_world):
    dealers = {dealer_of(thrown_for(toy_world, ["rock"] * 2, seed=seed)).seat for seed in range(6)}
    assert dealers == {0, 1}


def test_a_silent_persons_computer_throws_for_her_well_within_the_grace_time(toy_world):
    world = thrown_for(toy_world, ["rock", None])
    assert time_of_the_commits(world) == pytest.approx(GRACE / 2, abs=0.6)
    assert len(world.players[0].last_peer.state.dealer.throws) == 2


def test_a_table_with_one_person_loses_no_time(toy_world):
    world = thrown_for(toy_world, [None], seats=[1, 1])
    assert time_of_the_commits(world) < 0.1
    with pytest.raises(IllegalMove):
        world.players[0].last_peer.throw("rock")


@pytest.mark.parametrize("throw", ["rock", "paper", "scissors"])
def test_a_throw_survives_a_restart_between_commit_and_reveal(toy_world, throw):
    world = thrown_for(toy_world, ["rock", throw])
    world.when(lambda node: node.state.is_committed, lambda _: world.crash(world.players[1], 0.2))
    assert dealer_of(world).throws[1] == throw


def test_changing_a_throw_after_seeing_the_others_is_cheating(toy_world):
    world = toy_world(1, CLASSIC, [1] * 3, kinds={2: cheats.ChangesItsThrow}, people=[0, 1, 2])
    result = world.run().players[0].result
    assert result.cheated == (2,)
    assert "not the one that was committed to" in result.findings[0]


def test_a_withheld_reveal_is_a_stall_and_the_other_throws_stand(toy_world):
    world = thrown_for(toy_world, ["rock", "scissors", "paper"])
    world.when(lambda node: len(node.state.throws) == 2, lambda _: world.crash(world.players[2]))
    dealer = dealer_of(world)
    assert (dealer.seat, dealer.throws) == (1, {0: "rock", 1: "scissors"})


class Watches(Machine):
    """Knocks only when told to."""

    def _look_for_jumps(self, peer):
        pass


def race(toy_world, script):
    """The first race in which the dealer and another seat both hold the rank."""
    for seed in range(50):
        world = toy_world(seed, RACE, [1] * 3, kinds=dict.fromkeys(range(3), Watches))
        world.rival = None

        def begin(world=world):
            world.dealer = world.players[world.players[0].peer.state.due.peer]
            holders = [m for m in world.players if m.peer.jumps(m.number)]
            if world.dealer in holders and len(holders) > 1:
                world.rival = next(m for m in holders if m is not world.dealer)
                script(world)
            else:
                world.stop()

        world.when(
            lambda node: kind_due(node) == "end_race",
            lambda _, world=world, begin=begin: world.after(0.1, begin),
        )
        if world.run().rival:
            return world
    raise AssertionError("no deal came to that")


def lay(machine, jump=None):
    machine.peer.jump_in(machine.number, jump or machine.peer.jumps(machine.number)[0])
    machine.act()


def opening_of(world):
    kinds = RaceCalled | Called | Played
    return [event for event in world.dealer.events if isinstance(event, kinds)][:3]


@pytest.mark.parametrize(("first", "second"), [("rival", "dealer"), ("dealer", "rival")])
def test_the_first_knock_that_the_dealers_peer_hears_starts(toy_world, first, second):
    def script(world):
        loser = getattr(world, second)
        late = loser.peer.jumps(loser.number)[0]
        lay(getattr(world, first))
        world.after(0.003, lambda: loser.peer.jumps(loser.number) and lay(loser, late))

    world = race(toy_world, script)
    raced, called, played = opening_of(world)
    assert called.seat == played.seat == getattr(world, first).number
    assert raced.rank == called.rank == RANK_OF[played.cards[0]]
    assert not any(isinstance(step, steps.Answer) for step in steps_of(world.dealer))


def test_after_silence_the_proven_call_decides_that_rank(toy_world):
    times = []

    def script(world):
        times.append(world.now)
        world.when(lambda node: kind_due(node) != "end_race", lambda _: times.append(world.now))

    world = race(toy_world, script)
    raced, called, _ = opening_of(world)
    assert raced.rank == called.rank
    assert times[1] - times[0] == pytest.approx(world.dealer.last_peer.race_seconds, abs=0.6)
    assert steps_of(world.dealer).count(steps.EndRace()) == 1


def test_a_knock_with_nothing_to_lay_leaves_the_race_open(toy_world):
    def script(world):
        lay(world.rival, Jump())
        world.after(0.1, lay, world.dealer)

    world = race(toy_world, script)
    assert opening_of(world)[1].seat == world.dealer.number


def test_laying_another_rank_in_the_race_is_cheating(toy_world):
    machine = game_with_a_cheat(toy_world, RACE, [1] * 3, {1: JumpsWithoutFour}).players[0]
    assert "the race is to lay" in machine.result.findings[0]
    assert any(node.freezes for node in chain(machine))
