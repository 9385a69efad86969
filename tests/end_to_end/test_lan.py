"""Separate hosts on a private LAN, which find each other over mDNS alone.

Each scenario runs in a process of its own, inside the LAN.
"""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import namespaces
from tests.support.processes import (
    COMMAND,
    SHORT_GAMES,
    STARTER,
    Computers,
    Process,
    agreed_result,
    names,
)


def seat(computers, host_options, guests, options=()):
    def start(number, name, command, *more):
        prefix = namespaces.on(number)
        return computers.start(name, command, "--name", name, *options, *more, prefix=prefix)

    host = start(1, "Ann", "host", "--players", 1 + len(guests), *SHORT_GAMES, *host_options)
    return [host, *(start(number, name, "join") for number, name in enumerate(guests, 2))]


def four_bot_programs_play_chaos(computers):
    peers = seat(computers, ["--rules", "chaos"], ["Bo", "Cy", "Di"], ["--bot", STARTER])
    assert agreed_result(*peers)["audit"] == "clean"
    assert [peer.exit_status() for peer in peers] == [0] * 4


def three_finish_after_a_kill_and_a_pulled_cable(computers):
    ann, bo, *stayers = seat(computers, ["--grace-seconds", 8], ["Bo", "Cy", "Di", "Ed"])
    for peer in (ann, bo, *stayers):
        peer.held_turn()
    ann.kill()
    subprocess.run(["ip", "link", "set", "h2", "down"], check=True)
    result = agreed_result(*(peer.allow() for peer in stayers))
    assert sorted(names(result, result["departed"])) == ["Ann", "Bo"]
    subprocess.run([*COMMAND, "verify", stayers[0].expect("result")["record"]], check=True)
    bo.expect("notice", "Too few")


def one_of_two_knows_that_its_own_cable_is_out(computers):
    ann, bo = seat(computers, [], ["Bo"])
    bo.held_turn()
    subprocess.run(["ip", "link", "set", "h2", "down"], check=True)
    bo.expect("status", '"connection": "offline"')
    ann.expect("status", '"connection": "unsure"')
    subprocess.run(["ip", "link", "set", "h2", "up"], check=True)
    assert agreed_result(ann.allow(), bo.allow())["audit"] == "clean"


def three_open_last_weeks_table_and_have_one_host(computers):
    def start(number, name):
        command = [*namespaces.on(number), sys.executable, "-m", "tests.support.regular", name]
        computers.processes.append(Process(command, computers.folder / name))
        return computers.processes[-1]

    # Two begin to host, since neither can see the other. The third finds the table open.
    subprocess.run(["ip", "link", "set", "h2", "down"], check=True)
    pair = [start(1, "Ann"), start(2, "Bo")]
    for peer in pair:
        peer.expect("lobby", '"hosting": true')
    subprocess.run(["ip", "link", "set", "h2", "up"], check=True)
    for peer in pair:
        peer.expect("lobby", '["Ann", "Bo"]')
    cy = start(3, "Cy")
    lobbies = [peer.expect("lobby", '["Ann", "Bo", "Cy"]') for peer in (*pair, cy)]
    assert sorted(lobby["hosting"] for lobby in lobbies) == [False, False, True]
    assert {lobby["code"] for lobby in lobbies} == {"otter"}
    assert not cy.all("lobby", '"hosting": true')


@pytest.mark.parametrize(
    "scenario",
    [
        four_bot_programs_play_chaos,
        three_finish_after_a_kill_and_a_pulled_cable,
        one_of_two_knows_that_its_own_cable_is_out,
        three_open_last_weeks_table_and_have_one_host,
    ],
)
def test_on_a_lan(scenario, tmp_path):
    command = [sys.executable, "-m", "tests.end_to_end.test_lan", scenario.__name__, tmp_path]
    ran = namespaces.run_on_lan(5, command, timeout=200)
    assert ran.returncode == 0, ran.stderr


if __name__ == "__main__":
    with Computers(Path(sys.argv[2])) as computers:
        globals()[sys.argv[1]](computers)
