"""A Shithead bot to copy. Try it: shithead-lan bot check "python3 bots/starter.py" """

import json
import sys


def choose(turn):
    """Lay every card of the lowest rank that fits. Plays come first in `legal`, lowest first."""
    plays = [move for move in turn["legal"] if move["do"] == "play"]
    lowest = [move for move in plays if move["cards"][0][:-1] == plays[0]["cards"][0][:-1]]
    return lowest[-1] if plays else turn["legal"][-1 if turn["view"]["phase"] == "prepare" else 0]


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "hello", "protocol": 1, "name": "starter-py"}), flush=True)
    elif message["type"] == "turn":
        answer = {"type": "move", "id": message["id"], "move": choose(message)}
        print(json.dumps(answer), flush=True)
