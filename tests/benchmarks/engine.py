"""The engine and the arena."""

import importlib.util
import json
import random
import statistics
import subprocess
import sys
import time

from shithead_lan import api
from shithead_lan.env import env
from shithead_lan.game.referee import Referee
from shithead_lan.store.rules_files import preset
from tests.benchmarks.figure import Figure, median_seconds, run
from tests.support.processes import STARTER
from tests.support.random_rules import shuffled_deck


def moves_a_second(*games):
    """For each way to play one game. They take turns, so that a slow spell hits them all."""

    def once(play_one_game):
        rng = random.Random(1)
        moves = 0
        began = time.process_time()
        while time.process_time() - began < 0.3:
            moves += play_one_game(rng)
        return moves / (time.process_time() - began)

    rounds = [[once(game) for game in games] for _ in range(15)]
    return [statistics.median(rates) for rates in zip(*rounds, strict=True)]


def shithead():
    referee = Referee(preset("classic"))

    def play(rng):
        position = referee.deal(shuffled_deck(rng, referee.rules, 4), 4, 0)
        moves = 0
        while position.turn is not None:
            referee.apply(position, rng.choice(referee.legal(position)))
            moves += 1
        return moves

    return play


def uno():
    from rlcard.games.uno.game import UnoGame

    game = UnoGame(num_players=4)

    def play(rng):
        game.init_game()
        moves = 0
        while not game.is_over():
            game.step(rng.choice(game.get_legal_actions()))
            moves += 1
        return moves

    return play


def crazy_eights():
    import pyspiel

    game = pyspiel.load_game("crazy_eights", {"players": 4})

    def play(rng):
        state = game.new_initial_state()
        moves = 0
        while not state.is_terminal():
            moves += not state.is_chance_node()
            state.apply_action(rng.choice(state.legal_actions()))
        return moves

    return play


def engine(folder):
    if not all(map(importlib.util.find_spec, ["rlcard", "pyspiel"])):
        sys.exit("The engine's baselines are missing. Run: pip install rlcard open_spiel")
    ours, rlcard, open_spiel = moves_a_second(shithead(), uno(), crazy_eights())
    yield Figure(
        "Random playouts, 4 seats, one core",
        f"{ours:,.0f} moves a second, {ours / rlcard:.1f} times RLCard",
        f"RLCard's UNO {rlcard:,.0f}; OpenSpiel's crazy eights {open_spiel:,.0f}",
    )


def arena(folder):
    alone = f"the engine alone {moves_a_second(shithead())[0]:,.0f}"
    echoes = f"a Python program echoes {_echoes_a_second():,.0f} lines"
    for what, bot, games, baseline in [
        ("arena greedy greedy, one job", "greedy", 5000, alone),
        ("The arena with two Python programs, one job", STARTER, 400, echoes),
    ]:
        command = ["arena", bot, bot, "--games", games, "--seed", 1, "--jobs", 1, "--json"]
        reports = [json.loads(run(folder, *command).output) for _ in range(5)]
        rate = statistics.median(report["moves"] / report["seconds"] for report in reports)
        yield Figure(what, f"{rate:,.0f} moves a second", baseline)


def api_step(folder):
    """Whole games of four seats, each move with the listing of the next legal ones."""

    def by_function(rng):
        answer = api.step(api.deal(4, seed=rng.random()))
        moves = 0
        while answer["legal"]:
            answer = api.step(answer["position"], answer["legal"][0])
            moves += 1
        return moves

    def by_game(rng):
        game = api.Game(api.deal(4, seed=rng.random()))
        moves = 0
        while legal := game.legal():
            game.step(legal[0])
            moves += 1
        return moves

    slow, fast = moves_a_second(by_function, by_game)
    measured = f"{fast:,.0f} moves a second, {fast / slow:.1f} times api.step"
    yield Figure("api.Game", measured, f"api.step {slow:,.0f}")


def environment(folder):
    """Four seats take random legal actions, and each step builds the next observation."""
    if not importlib.util.find_spec("pyspiel"):
        sys.exit("The environment's baseline is missing. Run: pip install open_spiel")
    from open_spiel.python import rl_environment

    ours = env(seats=4)
    theirs = rl_environment.Environment("crazy_eights", players=4)

    def play_ours(rng):
        ours.reset(seed=rng.getrandbits(32))
        steps = 0
        for _ in ours.agent_iter():
            observation, _, is_over, _, _ = ours.last()
            if is_over:
                break
            ours.step(rng.choice(observation["action_mask"].nonzero()[0]))
            steps += 1
        return steps

    def play_theirs(rng):
        time_step = theirs.reset()
        steps = 0
        while not time_step.last():
            legal = time_step.observations["legal_actions"][time_step.current_player()]
            time_step = theirs.step([rng.choice(legal)])
            steps += 1
        return steps

    rate, open_spiel = moves_a_second(play_ours, play_theirs)
    yield Figure(
        "The PettingZoo environment, 4 seats",
        f"{rate:,.0f} steps a second, {rate / open_spiel:.1f} times OpenSpiel",
        f"OpenSpiel's rl_environment for crazy eights {open_spiel:,.0f}",
    )


def _echoes_a_second():
    """What this machine's pipes and scheduler allow, with no game at all."""
    echo = [sys.executable, "-uc", "import sys\nfor line in sys.stdin: print(line, end='')"]
    with subprocess.Popen(
        echo, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:

        def lines():
            for _ in range(1000):
                process.stdin.write(b"x\n")
                process.stdout.read(2)

        return 1000 / median_seconds(lines, 5)
