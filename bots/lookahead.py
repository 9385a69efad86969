"""A bot that looks ahead with the real referee. Run it with a Python that has shithead-lan:

    shithead-lan arena "python lookahead.py" greedy --games 100

Once the stock is gone it guesses the unseen cards a few times, plays each of its choices to the
end of every guess, and takes the one that was last least often. An argument sets the number of
guesses.
"""

import json
import random
import sys

from shithead_lan import api

GUESSES = int(sys.argv[1]) if len(sys.argv) > 1 else 8
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "X"]
rng = random.Random()


def worth(card, rules):
    rank = card[:-1]
    if "wild" in rules["powers"].get(rank, []):
        return len(RANKS)
    return -1 if rank == "A" and rules["aces"] == "low" else RANKS.index(rank)


def sensible(legal, rules):
    """The moves worth a thought, best first: for each rank, all of it, or one wild card."""
    if legal[0]["do"] == "prepare":
        return [max(legal, key=lambda move: sum(worth(card, rules) for card in move["face_up"]))]
    by_rank = {}
    for play in (move for move in legal if move["do"] == "play"):
        if len(play["cards"]) == 1 or worth(play["cards"][0], rules) < len(RANKS):
            by_rank[play["cards"][0][:-1]] = play
    return sorted(by_rank.values(), key=lambda move: worth(move["cards"][0], rules)) or legal[:1]


def loses(guess, move, me, rules):
    """Whether we still have cards at the end, if everybody plays plainly after this move."""
    game = guess.copy()
    for _ in range(100):
        game.step(move)
        if me in game.out or game.turn is None:
            break
        move = sensible(game.legal(), rules)[0]
    return me not in game.out


def choose(turn):
    view = turn["view"]
    rules = turn["rules"]
    moves = sensible(turn["legal"], rules)[:3]
    if view["idle"] > 30:
        return rng.choice(moves)
    if view["stock_count"] or len(moves) == 1:
        return moves[0]
    seeds = [rng.getrandbits(32) for _ in range(GUESSES)]
    guesses = [api.Game(api.guess(view, rules=rules, seed=seed), rules=rules) for seed in seeds]
    return min(moves, key=lambda move: sum(loses(g, move, view["seat"], rules) for g in guesses))


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "hello", "protocol": 1, "name": "lookahead"}), flush=True)
    elif message["type"] == "start":
        rng.seed(message["seed"])
    elif message["type"] == "turn":
        answer = {"type": "move", "id": message["id"], "move": choose(message)}
        print(json.dumps(answer), flush=True)
