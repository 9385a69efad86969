import json
import shlex
import sys

from tests.support.namespaces import address, on, run_on_lan
from tests.support.processes import COMMAND


def role(host, name):
    return shlex.join([*on(host), sys.executable, "-m", "tests.support.lan_peer", name])


def command(host, *arguments):
    return shlex.join([*on(host), *COMMAND, *arguments])


def test_a_table_is_found_over_mdns_and_again_at_a_new_address():
    listed = f"for _ in 1 2 3 4 5 6 7 8; do {command(2, 'list', '--json')} | grep . && break; done"
    script = f"{role(1, 'host')} & {listed}; {role(2, 'guest')}"
    done = run_on_lan(2, ["sh", "-c", script])
    *listing, first, second = done.stdout.splitlines()
    assert (first, second) == (address(1), address(11)), done.stderr
    assert [json.loads(line)["address"] for line in listing] == [address(1)]


def test_a_table_on_loopback_does_not_answer_the_lan():
    done = run_on_lan(2, ["sh", "-c", f"{role(1, 'hermit')} & {role(2, 'caller')}"])
    assert (done.stdout, done.stderr) == ("Ann\n", "")


def test_doctor_passes_a_sound_host_and_fails_one_whose_interface_is_down():
    sound = command(1, "doctor", "--json")
    broken = command(2, "doctor")
    script = f"ip -n h2 link set eth0 down; ({broken}; echo $?) >&2 & {sound}; s=$?; wait; exit $s"
    done = run_on_lan(2, ["sh", "-c", script])
    checks = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(check["type"], check["check"], check["status"]) for check in checks] == [
        ("check", "version", "ok"),
        ("check", "interfaces", "ok"),
        ("check", "multicast", "ok"),
        ("check", "port", "ok"),
        ("check", "tables", "note"),
    ]
    assert done.returncode == 0
    assert "That interface seems to be down" in done.stderr
    assert done.stderr.endswith("\n1\n")
