import copy
import pickle
import re
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from shithead_lan import api
from shithead_lan.env import env, from_turn, gym_env
from tests.support.random_rules import random_rules

LOUD = {"extends": "chaos", "jump_in": True, "throw_in": True}
NEWEST = {
    "extends": "riot",
    "jokers": True,
    "must_beat": True,
    "powers": {"X": ["wild", "any_rank"], "8": ["high_or_low"]},
}

# PettingZoo exempts only its own games from its advice against observations with masks.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not|space for)")


def episode(game, seed):
    """Random play. Gives each agent's last reward and info, and the names of the actions taken."""
    rng = Random(seed)
    ends = {}
    taken = []
    game.reset(seed=seed)
    for agent in game.agent_iter():
        observation, reward, is_over, _, info = game.last()
        assert game.observation_space(agent).contains(observation)
        if is_over:
            ends[agent] = reward, info
            game.step(None)
        else:
            action = rng.choice(list(observation["action_mask"].nonzero()[0]))
            taken.append(game.action_names[action])
            game.step(action)
    return ends, taken


@pytest.mark.parametrize(("rules", "seats"), [("classic", 2), ("it", 6), (LOUD, 3), (NEWEST, 3)])
def test_it_passes_pettingzoos_own_tests(rules, seats):
    api_test(env(rules=rules, seats=seats), num_cycles=50)
    seed_test(lambda: env(rules=rules, seats=seats), num_cycles=20)


def test_every_move_has_an_action_under_random_rules():
    rng = Random(1)
    verbs = set()
    for seed in range(15):
        seats = rng.randint(2, 4)
        rules = msgspec.to_builtins(random_rules(rng, seats=seats))
        ends, taken = episode(env(rules, seats), seed)
        assert sorted(info["place"] for _, info in ends.values()) == [*range(1, seats + 1)]
        verbs.update(name.split()[0] for name in taken)
    assert verbs == {"lay", "pick_up", "blind", "chance", "nominate", "prepare", "decline", "call"}


@pytest.mark.parametrize(
    ("settings", "ending", "rewards"),
    [
        ({"stalemate_after": 1000}, "played_out", [0.5, 0.5, -1]),
        ({"stalemate_after": 1000, "goal": "first_wins"}, "played_out", [1, -0.5, -0.5]),
        ({"stalemate_after": 10, "voluntary_pick_up": True}, "stalemate", [-1, -1, -1]),
    ],
)
def test_the_rewards_follow_the_goal_and_nobody_gains_by_a_stalemate(settings, ending, rewards):
    ends, _ = episode(env({"extends": "classic", **settings}, 3), 1)
    in_order = sorted(ends.values(), key=lambda end: end[1]["place"])
    assert [(reward, info["ending"]) for reward, info in in_order] == [(r, ending) for r in rewards]


def test_a_masked_action_is_refused_and_only_the_agent_to_act_has_any():
    game = env(render_mode="ansi")
    game.reset(seed=1)
    before = game.render()
    with pytest.raises(api.Refused, match="action_mask"):
        game.step(game.action_names.index("pick_up"))
    assert game.render() == before
    masks = {agent: game.observe(agent)["action_mask"].sum() for agent in game.agents}
    assert (masks.pop(game.agent_selection), *masks.values()) == (20, 0)


def test_a_bots_turn_gives_what_an_agent_observes():
    game = env("pub", 3)
    rng = Random(1)
    game.reset(seed=1)
    for _ in range(60):
        same = api.Game(msgspec.to_builtins(game.unwrapped._episode.position), rules="pub")
        view = same.view(same.turn)
        legal = same.legal()
        observation, moves = from_turn({"view": view, "legal": legal, "rules": "pub"})
        assert all((observation[key] == game.last()[0][key]).all() for key in observation)
        assert sorted(map(str, moves.values())) == sorted(map(str, legal))
        game.step(rng.choice(list(moves)))


def test_the_examples_in_the_manual_run():
    page = (Path(__file__).parents[1] / "docs" / "bots" / "python.md").read_text("utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        if "shithead_lan.env" in code:
            exec(code, names)
    game = api.Game(api.deal(seed=1))
    turn = {"view": game.view(game.turn), "legal": game.legal(), "rules": "classic"}
    assert names["choose"](turn) in turn["legal"]


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def first_legal(observation):
    return observation["action_mask"].argmax()


def gym_episode(game, rng):
    """Random play from where the game stands. Gives every observation, the reward and the info."""
    seen = []
    is_over = False
    while not is_over:
        action = rng.choice(np.flatnonzero(game.action_masks()))
        observation, reward, is_over, _, info = game.step(action)
        seen.append(observation.tolist())
    return seen, reward, info


def test_new_actions_come_after_the_old():
    assert len(env().action_names) == 80
    names = env(NEWEST).action_names
    assert names.index("prepare 19") < names.index("lay 4 4 X as 4") < names.index("call higher")
    taken = {name for seed in range(6) for name in episode(env(NEWEST, 3), seed)[1]}
    assert {"call higher", "call lower"} < taken
    assert any(re.fullmatch(r"lay (\w+) (\1 )*X as \1", name) for name in taken)


def test_an_observation_is_laid_out_as_the_manual_says():
    seats = [{"hand": ["3C", "3D"], "face_down": ["9C"]}, {"hand": ["AS"], "known": ["AS"]}]
    game = api.Game({"pile": ["2C"], "stock": ["5C"], "idle": 15, "seats": seats})
    observation, _ = from_turn({"view": game.view(0), "legal": game.legal(), "rules": "classic"})
    vector = observation["observation"]
    table = {1: 0.5, 13: 0.25, 39: 1, 52: 1, 92: 1, 98: 1, 100: 1 / 52, 101: 0.1}
    mine = {128: 2 / 52, 129: 1 / 3, 130: 1}
    theirs = {144: 0.25, 158: 1 / 52}
    assert len(vector) == 162
    assert {n: vector[n] for n in vector.nonzero()[0]} == pytest.approx(table | mine | theirs)


def test_the_state_accounts_for_every_card():
    game = env(seats=3)
    game.reset(seed=1)
    state = game.state()
    seen = game.observe("player_0")["observation"]
    assert game.state_space.contains(state)
    assert (state[: len(seen)] == seen).all()
    cards = state[len(seen) :].reshape(-1, 13).sum(axis=1) * 4
    assert cards.tolist() == [25, 3, 3, 3, 3, 3, 3]


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])
def test_a_copy_made_at_any_step_plays_on_alike(duplicate):
    game = env(LOUD | {"stalemate_after": 10}, 3)
    game.reset(seed=2)
    other = duplicate(game)
    for _ in game.agent_iter():
        other = duplicate(other)
        observation, *rest = game.last()
        assert (other.state() == game.state()).all()
        assert list(other.last()[1:]) == rest
        action = None if rest[1] else first_legal(observation)
        game.step(action)
        other.step(action)
    game.reset()
    other.reset()
    assert (other.state() == game.state()).all()


@pytest.mark.parametrize(
    ("opponents", "rules"), [(["greedy"], "classic"), (["steady", first_legal, "random"], NEWEST)]
)
def test_the_single_agent_environment_passes_gymnasiums_checker(opponents, rules):
    check_env(gym_env(opponents, rules, render_mode="ansi"), skip_render_check=True)


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])
def test_a_single_agent_game_can_be_copied_with_its_opponents(duplicate):
    game = gym_env(["expert", "greedy", first_legal], LOUD)
    game.reset(seed=1)
    game.step(game.action_masks().argmax())
    other = duplicate(game)
    ending = gym_episode(game, Random(1))
    assert gym_episode(other, Random(1)) == ending
    _, reward, info = ending
    is_lost = info["place"] == 4 or info["ending"] == "stalemate"
    assert reward == (-1 if is_lost else 1 / 3)


def test_a_single_agent_loses_by_an_action_outside_the_mask():
    game = gym_env()
    game.reset(seed=1)
    _, reward, is_over, _, info = game.step(game.action_masks().argmin())
    assert (reward, is_over, info["ending"]) == (-1, True, "illegal_move")
    assert not game.action_masks().any()
    with pytest.raises(ResetNeeded):
        game.step(0)


@pytest.mark.parametrize(
    ("opponents", "words"), [("greedy", "is a list"), (["wizard"], "steady"), ([], "2 to 8")]
)
def test_bad_opponents_are_refused(opponents, words):
    with pytest.raises(api.Refused, match=words):
        gym_env(opponents)
