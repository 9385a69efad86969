"""The full screen in terminals that send odd bytes, give a wrong size, or stop the job."""

import os
import re
import shlex
import signal
import sys

from tests.support.processes import COMMAND
from tests.support.terminal import NORMAL_SCREEN, wait

SWAPPING = "to lie face up"
OLD_MOUSE_REPORT = b"\x1b[MC\x84*"
LATIN_1_LETTER = b"\xf6"
NO_SUCH_CHARACTER = b"\x1b[9999999u"
RESIZE_REPORT = b"\x1b[48;24;80;384;640t"
CTRL_L = "\x0c"
CTRL_Z = "\x1a"
KITTY_KEYS_ON = re.compile(rb"\x1b\[>\d+u")
# The product, with a fault planted in its handling of the key `!`.
FAULTY = """
from shithead_lan.__main__ import launch
from shithead_lan.ui.tui.app import TableApp

async def on_event(app, event, working=TableApp.on_event):
    if getattr(event, "character", None) == "!":
        raise ZeroDivisionError
    await working(app, event)

TableApp.on_event = on_event
launch()
"""


def start_game(person):
    wait([person], "Enter start")
    person.type("s")
    wait([person], SWAPPING)


def shows_table_after(person, keys):
    person.read()
    person.forget()
    person.type(keys)
    wait([person], SWAPPING)


def test_a_game_goes_on_whatever_the_terminal_sends_or_says_of_its_size(terminal):
    person = terminal("play", through=["env", "COLUMNS=160", "LINES=50"])
    start_game(person)
    rows_drawn = {int(row) for row in re.findall(rb"\x1b\[(\d+);\d+H", person.output)}
    assert max(rows_drawn) <= 24
    for odd in (OLD_MOUSE_REPORT, LATIN_1_LETTER, NO_SUCH_CHARACTER, RESIZE_REPORT):
        shows_table_after(person, odd + CTRL_L.encode())
    person.process.terminate()
    assert person.scrollback().endswith("Go back to it with: shithead-lan resume\n")


def test_a_name_and_a_chat_line_from_an_input_method_arrive_whole(terminal):
    """An input method sends what it composed as text, and only while kitty's key mode is off."""
    name = "李雷 Zoe\u0308"
    chat = "こんにちは\u3000한글 می\u200cروم"
    person = terminal("--interface", "127.0.0.1")
    wait([person], "Your name")
    person.type(f"n{name}\rh\r")
    wait([person], "Waiting for somebody")
    person.type(f"c{chat}\r")
    wait([person], f"<{name}> こんにちは 한글 میروم")
    assert not KITTY_KEYS_ON.search(person.output)


def test_a_stopped_job_gives_the_terminal_back_and_fg_redraws(terminal):
    shell = terminal(command=["sh", "-i"])
    shell.type(f"{shlex.join(COMMAND)} play\n")
    start_game(shell)
    job = os.tcgetpgrp(shell.master)

    def stop_with(stop):
        shell.forget()
        stop()
        wait([shell], lambda _: os.tcgetpgrp(shell.master) != job)
        shell.type("echo $((6 * 7))th\n")
        wait([shell], "42th")
        assert NORMAL_SCREEN.encode() in shell.output

    try:
        stop_with(lambda: shell.type(CTRL_Z))
        shows_table_after(shell, "fg\n")
        stop_with(lambda: os.kill(job, signal.SIGTSTP))
        shows_table_after(shell, "bg; sleep 0.5; fg\n")
    finally:
        os.killpg(job, signal.SIGKILL)


def test_a_screen_that_fails_says_how_to_resume_and_the_game_is_there(terminal):
    person = terminal("play", command=[sys.executable, "-c", FAULTY])
    start_game(person)
    person.type("!")
    left = person.scrollback()
    assert "The screen failed (ZeroDivisionError)" in left
    assert "shithead-lan resume" in left
    assert "Traceback" not in left
    assert person.process.returncode == 1
    wait([terminal("resume", "--plain", "--interface", "127.0.0.1")], SWAPPING)
