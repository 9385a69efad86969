# A Shithead bot to change. Try it with: shithead-lan bot check FILE-OR-FOLDER
import json
import sys


def choose(turn):
    legal = turn["legal"]
    if legal[0]["do"] == "prepare":
        return legal[-1]  # The highest cards go face up.
    # Plays come first, from the lowest rank and the fewest cards. Lay all of that lowest rank.
    best = legal[0]
    for move in legal[1:]:
        if move["do"] != "play" or len(move["cards"]) <= len(best["cards"]):
            break
        best = move
    return best


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "hello", "protocol": 1, "name": "starter-py"}), flush=True)
    elif message["type"] == "turn":
        answer = {"type": "move", "id": message["id"], "move": choose(message)}
        print(json.dumps(answer), flush=True)
