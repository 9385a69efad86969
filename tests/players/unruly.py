"""A bot that misbehaves on request: unruly.py HABIT [FILE]. In FILE it writes process ids."""

import json
import os
import signal
import subprocess
import sys
import time

habit = sys.argv[1]
LONG = 200


def write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def say(message):
    line = json.dumps(message).encode()
    if habit == "untidy":
        write(b'\xef\xbb\xbf\r\nthinking \x1b[2J\xff\n[1]\n{"note":1}\n{"type":"chat"}\n')
        write(b'{"a":' + b"[" * 50_000 + b"\n\xef\xbb\xbf" + line + b"\r\n")
    elif habit == "pretty" and message["type"] == "move":
        write(json.dumps(message, indent=2).encode() + b"\n")
    elif habit == "pretty_debug":
        write(json.dumps(message, indent=2).encode() + b"\n" + line + b"\n")
    elif habit == "unflushed":
        print(line.decode())
    else:
        write(line + b"\n")


def answer(turn):
    reply = {"type": "move", "id": turn["id"], "move": turn["legal"][0], "mood": "fine"}
    match habit:
        case "crashes":
            raise ValueError("no \x1b[31mcards")
        case "quits" | "orphans":
            sys.exit(0)
        case "hangs" | "stubborn":
            time.sleep(LONG)
        case "tires" if turn["id"] > 5:
            time.sleep(LONG)
        case "ponders":
            time.sleep(0.3)
            say(reply)
        case "notes":
            say({**reply, "note": f"turn\x1b[2J {turn['id']}"})
        case "late" if turn["id"] == 1:
            return {**reply, "move": {"do": "chance"}}
        case "same_id":
            say({**reply, "id": 1})
        case "floods_stdout":
            while True:
                write(b"spam\n" * 1000)
        case "floods_stderr":
            sys.stderr.write("spam\n" * 200_000)
            say(reply)
        case "endless_line":
            while True:
                write(b"x" * 5000)
        case "illegal":
            say({**reply, "move": {"do": "play", "cards": ["ZZ"]}})
        case "shapeless":
            say({**reply, "move": "pick_up"})
        case "bare":
            say(reply["move"])
        case "wrong_id":
            say({**reply, "id": turn["id"] + 1})
        case "quoted_id":
            say({**reply, "id": str(turn["id"])})
        case "quoted_seat":
            say({**reply, "move": {"do": "nominate", "seat": "0"}})
        case "wrong_type":
            say({**reply, "type": "answer"})
        case "no_newline":
            write(json.dumps(reply).encode())
        case "repr":
            write(repr(reply).encode() + b"\n")
        case "lower_case" if "face_up" in reply["move"]:
            cards = [card.lower().replace("10", "t") for card in reply["move"]["face_up"]]
            say({**reply, "move": {"do": "prepare", "face_up": cards[::-1]}})
        case "never_nominates" if reply["move"]["do"] == "nominate":
            say({**reply, "move": {"do": "pick_up"}})
        case "barges_in" if turn["view"]["turn"] != turn["view"]["seat"]:
            say({**reply, "move": {**reply["move"], "do": "play"}})
        case _:
            say(reply)
    return None


if habit == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
if len(sys.argv) > 2:
    child = subprocess.Popen([sys.executable, "-S", "-c", f"import time; time.sleep({LONG})"])
    with open(sys.argv[2], "a") as ids:  # noqa: PTH123
        print(os.getpid(), child.pid, file=ids)

held_back = None
for line in sys.stdin:
    message = json.loads(line)
    if held_back:
        say(held_back)
        held_back = None
    if message["type"] == "hello":
        if habit != "mute":
            name = " Ev\x1b]0;il\n" + "x" * 99 if habit == "untidy" else habit
            hello = {"type": "hello", "protocol": 2 if habit == "too_new" else 1, "name": name}
            say({**hello, "jumps": True} if habit == "barges_in" else hello)
        if habit == "deaf":
            time.sleep(LONG)
    elif message["type"] == "turn":
        held_back = answer(message)
    elif habit == "strict" and message["type"] not in ("start", "end"):
        raise KeyError(message["type"])
if habit in ("lingers", "stubborn"):
    time.sleep(LONG)
