"""The installed command in real terminals, on loopback."""

import re
import signal
import uuid

import pytest

from tests.support.terminal import PATIENCE, wait

LOOPBACK = ["--interface", "127.0.0.1"]


def test_two_people_finish_a_game_and_a_rematch(terminal, tmp_path):
    # Other tests watch the cards fly. Here it would only take time.
    (tmp_path / "preferences.json").write_text('{"version": 2, "pace": 0, "motion": false}')
    table = ["--table", uuid.uuid4().hex, "--set", "stalemate_after=1"]
    ann = terminal("host", "--name", "Ann", *table, *LOOPBACK)
    wait([ann], "Waiting for somebody")
    address = re.search(r"join (127\.0\.0\.1\S*)", ann.text)[1]
    lei = terminal("join", address, "--name", "李雷", *LOOPBACK)
    both = [ann, lei]
    wait(both, "Seats: 2")
    lei.type("c[bold]hi\r")
    wait(both, "<李雷> [bold]hi")
    ann.type("\r")

    wait(both, "Press r for a rematch", pressing="\r")
    wait(both, "game 2", pressing="r")
    assert all("\a" in person.text for person in both)
    for person in both:
        person.forget()
    wait(both, "Press r for a rematch", pressing="\r")

    for person in both:
        person.type("\x03")
    # The verdict, the highlights and the head-to-head say "you", and so differ.
    verdicts, _, rests = zip(*(one.scrollback().partition("1st") for one in both), strict=True)
    assert all(verdict.startswith("Game 2 is over.") for verdict in verdicts)
    assert sum("You are" in verdict for verdict in verdicts) == 1
    scrollback, other = rests
    assert scrollback.splitlines()[:2] == other.splitlines()[:2]
    ours, theirs = ([line for line in r.splitlines() if "Head to head" not in line] for r in rests)
    assert ours[-3:] == theirs[-3:]
    assert scrollback.count("played 2, ") == 2
    assert "audit" not in scrollback.lower()
    assert [person.process.returncode for person in both] == [0, 0]


@pytest.mark.parametrize("mode", [[], ["--plain"]])
def test_a_closed_terminal_leaves_a_game_to_resume_and_so_does_sigterm(terminal, mode):
    first = terminal("play", *mode)
    wait([first], "when you are ready")
    first.type("start\r" if mode else "s")
    wait([first], "to lie face up")
    first.hang_up()
    first.process.wait(PATIENCE)

    second = terminal("resume", *mode, *LOOPBACK)
    wait([second], "to lie face up")
    second.process.send_signal(signal.SIGTERM)
    assert second.scrollback().endswith("Go back to it with: shithead-lan resume\n")
    assert second.process.returncode == 1


def test_the_start_screen_leads_to_a_game(terminal):
    person = terminal(*LOOPBACK)
    wait([person], "Tables on this computer only")
    person.type("p\r")
    wait([person], "Enter start")
    person.type("s")
    wait([person], "to lie face up")
    person.forget()
    person.type("\x03l")
    wait([person], "Tables on this computer only")
    person.type("\x03")
    assert "Traceback" not in person.scrollback()
    assert person.process.returncode == 0


def test_a_bot_in_a_background_job_is_not_stopped_by_its_terminal(terminal):
    in_the_background = ["sh", "-c", 'set -m; "$@" & wait $!', "sh"]
    bot = terminal("play", "--bot", "greedy", through=in_the_background)
    assert "Game 1 is over." in bot.scrollback()
    assert bot.process.returncode == 0
