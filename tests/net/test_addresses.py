import pytest

from shithead_lan.errors import BadUsage, Failure
from shithead_lan.net.addresses import (
    LOOPBACK,
    Endpoint,
    command_to_join,
    dialable,
    own_addresses,
    parse_endpoint,
)
from shithead_lan.net.transport.dialer import race, resolve


@pytest.mark.parametrize(
    ("text", "address", "port"),
    [
        ("192.168.1.20", "192.168.1.20", 47474),
        (" 192.168.1.20:5 ", "192.168.1.20", 5),
        ("laptop.local:65535", "laptop.local", 65535),
        ("FD00::1", "fd00::1", 47474),
        ("[fe80::1%eth0]:80", "fe80::1%eth0", 80),
        ("[::ffff:10.0.0.1]", "10.0.0.1", 47474),
    ],
)
def test_endpoints_are_read_as_typed_and_printed_as_read(text, address, port):
    assert parse_endpoint(text) == Endpoint(address, port)
    assert parse_endpoint(str(Endpoint(address, port))) == Endpoint(address, port)


@pytest.mark.parametrize(
    "text", ["", ":80", "a:0", "a:65536", "a:b", "[a]:1", "a b", "1.2.3", "1.2.3.256", "::1%\x1b"]
)
def test_what_is_not_an_endpoint_is_bad_usage(text):
    with pytest.raises(BadUsage):
        parse_endpoint(text)


@pytest.mark.parametrize("interface", ["203.0.113.9", "eth0", "", "0.0.0.0"])
def test_an_interface_must_be_this_machines(interface):
    with pytest.raises(BadUsage, match=r"not an address of this machine.*127\.0\.0\.1"):
        own_addresses(interface)


def test_only_literal_unicast_endpoints_are_taken_from_others():
    bad = ["a.example", "224.0.0.251", "255.255.255.255", "0.0.0.0", "::", "ff02::1", "127.1"]
    assert dialable([Endpoint(address, 1) for address in bad], None) == ()
    assert dialable([Endpoint("10.0.0.1", port) for port in (0, -1, 65536)], None) == ()
    many = [Endpoint(f"10.0.0.{n}", 1) for n in range(1, 99)]
    assert dialable(many, None) == tuple(many[:8])


async def test_loopback_never_leads_off_the_machine():
    here = Endpoint(LOOPBACK, 1)
    assert dialable([Endpoint("10.0.0.1", 1), Endpoint("::1", 1), here], LOOPBACK) == (here,)
    assert await resolve([Endpoint("localhost", 1)], LOOPBACK) == [here]
    with pytest.raises(Failure, match=r"cannot be reached from 127\.0\.0\.1"):
        await resolve([Endpoint("10.0.0.1", 1)], LOOPBACK)


@pytest.mark.parametrize(
    ("address", "typed"), [("10.0.0.2:5000", "10.0.0.2:5000"), ("[fd00::2]:5", '"[fd00::2]:5"')]
)
def test_the_command_to_join_can_be_pasted(address, typed):
    assert command_to_join(address) == f"shithead-lan join {typed}"


@pytest.mark.parametrize("scope", ["a..b", "x" * 70, "\u05d0a", "李"])
async def test_a_scope_that_names_no_interface_is_a_failed_call(scope):
    endpoints = dialable([Endpoint(f"::1%{scope}", 1)], None)
    with pytest.raises(Failure, match="no route"):
        await race(endpoints, None, 60, pytest.fail)
