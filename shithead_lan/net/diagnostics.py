"""Why tables cannot be seen or reached from this machine, and what to do about it."""

import errno
import platform
import secrets
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Literal

import msgspec
import trio

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.net.addresses import (
    Adapter,
    Endpoint,
    adapters,
    is_ipv6,
    is_link_local,
    is_loopback,
    own_addresses,
)
from shithead_lan.net.discovery.advert import Candidate
from shithead_lan.net.discovery.browser import TableBrowser, browse_tables, probe
from shithead_lan.net.discovery.zeroconf_thread import question_for
from shithead_lan.net.transport.dialer import LOCAL_NETWORK_ADVICE
from shithead_lan.net.transport.greeting import own_version
from shithead_lan.net.transport.listener import bind
from shithead_lan.text import counted, listed, quoted

_GROUP = "224.0.0.251"
_MDNS_PORT = 5353
_ECHO_SECONDS = 2
_SEARCH_SECONDS = 3  # Long enough for a probe of a blocked table to time out.
_PORT = limits.DEFAULT_PORT
_BY_ADDRESS = "`shithead-lan join ADDRESS` works without it."
# The name under which a firewall lists this process.
_PROGRAM = "shithead-lan" if getattr(sys, "frozen", False) else "Python"
_FIREWALL_FIXES = {
    "win32": (
        "In Settings > Network & internet, make this network Private, "
        f"and allow {_PROGRAM} through Windows Firewall."
    ),
    "darwin": f"Allow {_PROGRAM} in System Settings > Network > Firewall. {LOCAL_NETWORK_ADVICE}",
    "linux": (
        f"With ufw: `sudo ufw allow {_PORT}/tcp; sudo ufw allow {_MDNS_PORT}/udp`. "
        f"With firewalld: `sudo firewall-cmd --add-port={_PORT}/tcp --add-port={_MDNS_PORT}/udp`."
    ),
}
_FIREWALL_FIX = _FIREWALL_FIXES.get(
    sys.platform, f"Allow TCP port {_PORT} and UDP port {_MDNS_PORT} in the firewall."
)


class Check(msgspec.Struct, frozen=True, tag="check"):
    """One finding. A `note` may matter, and a `problem` does."""

    check: Literal["version", "interfaces", "multicast", "port", "tables"]
    status: Literal["ok", "note", "problem"]
    finding: str
    fix: str | None = None

    def in_words(self) -> str:
        return f"{self.status:<8} {self.finding}" + (f"\n{'':<8} {self.fix}" if self.fix else "")


async def examine(interface: str | None) -> AsyncIterator[Check]:
    """Run the checks of `shithead-lan doctor`, and yield each finding as it is made."""
    addresses = own_addresses(interface)
    chosen = interface and addresses[0]
    used = [one for one in adapters() if one.address in addresses] or [Adapter("", addresses[0])]
    finding = f"This is shithead-lan {own_version()}, with peer protocol {limits.PEER_PROTOCOL}."
    yield Check("version", "ok", finding)
    for check in check_interfaces(used, chosen=bool(chosen), kernel=platform.release()):
        yield check
    yield await _check_multicast([one.address for one in used if not one.is_tunnel])
    yield await check_port(chosen, addresses[0], _PORT)
    async with browse_tables(chosen) as browser:
        await browser.started()
        await trio.sleep(_SEARCH_SECONDS)
    for check in _check_tables(browser):
        yield check


def check_interfaces(used: list[Adapter], *, chosen: bool, kernel: str) -> Iterator[Check]:
    best = used[0]
    shown = listed(f"{one.address} ({one.name})" for one in used)
    connect = "Connect to the same Wi-Fi or cable network as the other players."
    if is_loopback(best.address) and chosen:
        finding = f"Using {shown}, which only this computer can reach."
        yield Check("interfaces", "note", finding, "Leave out --interface to play with others.")
    elif is_loopback(best.address):
        yield Check("interfaces", "problem", "This computer is not on any network.", connect)
    elif best.is_bridge and not chosen:
        finding = f"The only networks here lead to containers or virtual machines: {shown}."
        yield Check("interfaces", "problem", finding, connect)
    elif is_link_local(best.address):
        finding = f"No router gave this computer an address, so it made one up: {shown}."
        yield Check("interfaces", "note", finding, f"That suits a direct cable. If not: {connect}")
    else:
        yield Check("interfaces", "ok", f"Using {shown}.")
    # A VPN that is switched off keeps only a link-local address.
    tunnels = dict.fromkeys(a.name for a in used if a.is_tunnel and not is_link_local(a.address))
    if tunnels:
        finding = f"A VPN seems to be on ({listed(tunnels)}), and many block the local network."
        fix = (
            "Allow LAN traffic in the VPN, or pause it. "
            "To play through it, host with --private and join by address."
        )
        yield Check("interfaces", "note", finding, fix)
    if "microsoft" in kernel.lower():
        finding = "This is WSL, which by default sits on a network of its own."
        fix = "Set networkingMode=mirrored in .wslconfig, or run shithead-lan in Windows itself."
        yield Check("interfaces", "note", finding, fix)


async def _check_multicast(addresses: list[str]) -> Check:
    address = next((address for address in addresses if not is_ipv6(address)), None)
    if address is None:
        return Check("multicast", "note", "There is no IPv4 address on a LAN to test multicast on.")
    try:
        with trio.fail_after(_ECHO_SECONDS):
            await _hear_own_question(address)
    except trio.TooSlowError:
        finding = f"Multicast sent from {address} is not heard here, so a firewall is dropping it."
        return Check("multicast", "problem", finding, f"{_FIREWALL_FIX} {_BY_ADDRESS}")
    except OSError as error:
        finding = f"Multicast from {address} failed: {error.strerror}."
        return Check("multicast", "problem", finding, f"{_multicast_fix(error)} {_BY_ADDRESS}")
    return Check("multicast", "ok", f"This computer sends and hears mDNS on {address}.")


def _multicast_fix(error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Another program keeps UDP port {_MDNS_PORT} to itself; close it."
    if error.errno in (errno.ENETUNREACH, errno.ENETDOWN, errno.ENODEV, errno.EADDRNOTAVAIL):
        return "That interface seems to be down; reconnect, or choose another with --interface."
    return f"A firewall or a VPN's kill switch is the likely cause. {_FIREWALL_FIX}"


async def _hear_own_question(address: str) -> None:
    (question,) = question_for(f"{secrets.token_hex(8)}.local.").packets()
    own = socket.inet_aton(address)
    with trio.socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform != "win32":
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        await sock.bind(("", _MDNS_PORT))
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(_GROUP) + own)
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own)
        await sock.sendto(question, (_GROUP, _MDNS_PORT))
        while await sock.recv(65535) != question:
            pass


async def check_port(interface: str | None, address: str, port: int) -> Check:
    try:
        bind(interface, port).close()
    except OSError as error:
        with suppress(Failure):
            found = await probe([Endpoint(address, port)], interface)
            return Check("port", "ok", f"TCP port {port} serves {quoted(found.summary.name)}.")
        finding = f"TCP port {port} cannot be used ({error.strerror}), so tables get a random one."
        fix = "Close the program that has it, or host with --port and allow that in the firewall."
        return Check("port", "problem", finding, fix)
    return Check("port", "ok", f"TCP port {port} is free.")


def _check_tables(browser: TableBrowser) -> Iterator[Check]:
    if browser.problem:
        yield Check("tables", "problem", f"{browser.problem}.", _BY_ADDRESS)
        return
    if browser.tables:
        names = listed(quoted(table.summary.name) for table in browser.tables)
        yield Check("tables", "ok", f"{counted(len(browser.tables), 'table')} answered: {names}.")
    for table in browser.tables:
        if table.version_advice:
            yield Check("tables", "problem", f"{quoted(table.summary.name)} {table.version_advice}")
    if browser.too_far:
        finding = f"A table at {_where(browser.too_far)} takes players only from its own network."
        fix = "Join the same Wi-Fi, or ask its host to open it with --private."
        yield Check("tables", "note" if browser.tables else "problem", finding, fix)
    if browser.silent:
        finding = f"A table is advertised at {_where(browser.silent)} but does not answer."
        fix = (
            "It may have just closed. If it is still open, that computer's firewall is the likely "
            "cause: run `shithead-lan doctor` there."
        )
        yield Check("tables", "note" if browser.tables else "problem", finding, fix)
    # A firewall on this machine lets its own calls through, so no check here can rule one out.
    if browser.tables:
        yield Check("tables", "note", "If others cannot reach a table hosted here:", _FIREWALL_FIX)
    elif not (browser.silent or browser.too_far):
        fix = (
            "If one is open, check that both computers are on the same network, and that it is not "
            f"guest Wi-Fi, which keeps devices apart. Then check the firewall. {_FIREWALL_FIX}"
        )
        yield Check("tables", "note", f"No table was found on {browser.searching}.", fix)


def _where(candidates: set[Candidate]) -> str:
    return listed(sorted({str(candidate.endpoints[0]) for candidate in candidates})[:4])
