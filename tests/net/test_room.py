"""An open table stays in the room: who may call it, and where it is advertised."""

import json
import sys

import pytest

from shithead_lan.net.addresses import LOOPBACK, Adapter
from shithead_lan.net.nearby import is_call_from_nearby, segments
from tests.support.namespaces import run_on_lan

WIFI = Adapter("wlan0", "192.168.1.20", 24)
WIFI_6 = Adapter("wlan0", "fe80::20", 64)
CABLE = Adapter("eth0", "10.1.0.5", 16)
VPN = Adapter("wg0", "10.8.0.2", 24)
VPN_6 = Adapter("wg0", "fe80::8", 64)
ODDLY_NAMED_VPN = Adapter("office", "192.168.1.99", 24, is_point_to_point=True)
ALL = [WIFI, WIFI_6, CABLE, VPN, VPN_6, ODDLY_NAMED_VPN]


@pytest.mark.parametrize(
    ("caller", "called", "expected"),
    [
        ("192.168.1.7", WIFI, True),
        ("10.1.200.1", CABLE, True),
        ("fe80::7%2", WIFI_6, True),
        (LOOPBACK, Adapter("lo", LOOPBACK), True),
        (VPN.address, VPN, True),
        ("192.168.2.7", WIFI, False),
        ("2001:db8::7", WIFI_6, False),
        ("10.8.0.3", VPN, False),
        ("10.8.0.3", WIFI, False),
        ("fe80::7%5", VPN_6, False),
        ("192.168.1.7", ODDLY_NAMED_VPN, False),
    ],
)
def test_a_caller_is_nearby_only_on_a_direct_link(caller, called, expected):
    assert is_call_from_nearby(caller, called.address, ALL) == expected


def test_each_interface_has_its_own_addresses_and_a_tunnel_has_none():
    found = segments([WIFI_6, WIFI, CABLE, VPN, ODDLY_NAMED_VPN], with_loopback=True)
    assert {segment.address: segment.advertised for segment in found} == {
        WIFI.address: [WIFI_6.address, WIFI.address],
        CABLE.address: [CABLE.address],
        LOOPBACK: [WIFI_6.address, WIFI.address, CABLE.address],
    }
    assert segments([VPN], with_loopback=False) == []


@pytest.fixture(scope="module")
def seen():
    """What happened at a host with two LANs, a router and a tunnel. See `room.py`."""
    done = run_on_lan(2, [sys.executable, "-m", "tests.support.room"])
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("caller", ["routed", "tunnel"])
def test_a_stranger_from_afar_is_refused_and_both_sides_are_told_what_to_do(seen, caller):
    visit = seen["open"][caller]
    assert not visit["is_shown"]
    assert "only from its own network" in visit["refusal"]
    assert "--private" in visit["refusal"]
    assert f"A player at {visit['address']} was refused" in visit["host_was_told"]


@pytest.mark.parametrize("caller", ["lan", "second_lan"])
def test_a_stranger_on_any_of_the_hosts_own_networks_gets_in(seen, caller):
    assert seen["open"][caller]["is_shown"]
    assert seen["open"][caller]["refusal"] is None


@pytest.mark.parametrize("table", ["private", "seated", "interface"])
def test_a_code_a_seat_or_the_hosts_interface_lets_a_caller_in_from_afar(seen, table):
    assert [visit["refusal"] for visit in seen[table].values()] == [None, None]


def test_a_guests_interface_does_not_open_the_table(seen):
    assert all(visit["refusal"] for visit in seen["guests_interface"].values())


def test_a_member_who_is_far_from_the_host_takes_no_strangers(seen):
    assert "only from its own network" in seen["far_from_the_host"]["refusal"]


def test_each_lan_hears_only_its_own_address_and_the_tunnel_hears_nothing(seen):
    assert seen["adverts"] == {"lan": ["10.9.0.1"], "second_lan": ["10.5.0.1"], "tunnel": []}
