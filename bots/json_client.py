"""A small front end for shithead-lan, built on protocol/json.md and the standard library alone.

    python json_client.py shithead-lan play
    python json_client.py shithead-lan join --name Ann

It runs the command that it is given with `--json`, lists your moves, and reads a move's number.
Enter alone takes the first. It leaves after one game.
"""

import json
import subprocess
import sys


def send(table: "subprocess.Popen[str]", command: dict[str, object]) -> None:
    assert table.stdin
    print(json.dumps(command), file=table.stdin, flush=True)


def in_words(move: dict[str, object]) -> str:
    return " ".join(" ".join(v) if isinstance(v, list) else str(v) for v in move.values())


def choose(legal: list[dict[str, object]]) -> dict[str, object]:
    choices = {str(number): move for number, move in enumerate(legal, 1)}
    for number, move in choices.items():
        print(f"  {number}. {in_words(move)}")
    while True:
        print("Your move? ", end="", flush=True)
        typed = sys.stdin.readline().strip() or "1"
        if typed in choices:
            return choices[typed]


def play(table: "subprocess.Popen[str]") -> None:
    assert table.stdout
    names = []
    for line in map(json.loads, table.stdout):
        match line["type"]:
            case "dealt":
                names = [player["name"] for player in line["players"]]
            case "events":
                for event in line["events"]:
                    if event["event"] in ("played", "picked_up"):
                        print(names[event["seat"]], event["event"], *event["cards"])
            case "turn":
                print("Top:", line["view"]["top"], " Hand:", *line["view"]["hand"])
                # With its turn_id, a move that comes too late is refused, and not played later.
                send(table, {**choose(line["legal"]), "turn_id": line["turn_id"]})
            case "chat" | "notice" | "refused":
                print(line["type"], line["text"], sep=": ")
            case "result":
                print("Ranking:", ", ".join(names[seat] for seat in line["ranking"]))
                send(table, {"do": "leave"})


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command = [*sys.argv[1:], "--json"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as table:
        play(table)
    return table.returncode


if __name__ == "__main__":
    sys.exit(main())
