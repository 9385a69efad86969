"""Train a bot with MaskablePPO and enter it in the arena. It needs the rl extra and sb3-contrib.

    python train_ppo.py train ppo.zip --steps 300000
    shithead-lan arena "python train_ppo.py play ppo.zip" greedy --games 1000

`train` ends by playing those 1,000 games.
"""

import argparse
import json
import shlex
import subprocess
import sys
import time

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from shithead_lan.env import from_turn, gym_env

RULES = "classic"
OPPONENT = "greedy"


def train(path, steps):
    games = make_vec_env(lambda: gym_env([OPPONENT], RULES), n_envs=32, seed=1)
    # The only reward comes at the end of a game, so it is not discounted.
    model = MaskablePPO(
        "MlpPolicy",
        games,
        n_steps=128,
        batch_size=512,
        n_epochs=4,
        learning_rate=1e-3,
        gamma=1,
        seed=1,
    )
    began = time.process_time()
    model.learn(steps)
    model.save(path)
    print(f"Trained for {steps:,} steps in {time.process_time() - began:.0f} s of CPU.", flush=True)


def enter_in_the_arena(path):
    bot = shlex.join([sys.executable, __file__, "play", path])
    options = ["--rules", RULES, "--games", "1000", "--seed", "1", "--jobs", "1"]
    options += ["--load-seconds", "120"]  # PyTorch is slow to import.
    command = [sys.executable, "-m", "shithead_lan", "arena", bot, OPPONENT, *options]
    sys.exit(subprocess.run(command).returncode)


def play(path):
    """Speak the bot protocol on stdin and stdout."""
    model = MaskablePPO.load(path)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"type": "hello", "protocol": 1, "name": "ppo"}), flush=True)
        elif message["type"] == "turn":
            seen, moves = from_turn(message)
            # A game that goes round in circles needs some chance in the moves.
            action, _ = model.predict(
                seen["observation"],
                action_masks=seen["action_mask"],
                deterministic=message["view"]["idle"] < 30,
            )
            answer = {"type": "move", "id": message["id"], "move": moves[int(action)]}
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a bot with MaskablePPO, or play as one.")
    parser.add_argument("job", choices=["train", "play"])
    parser.add_argument("model", help="the model's file, such as ppo.zip")
    parser.add_argument("--steps", type=int, default=300_000)
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # The network is too small to gain from more.
    if arguments.job == "train":
        train(arguments.model, arguments.steps)
        enter_in_the_arena(arguments.model)
    else:
        play(arguments.model)
