"""This machine's addresses, and the ones that people type or peers pass on."""

import ipaddress
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import ifaddr

from shithead_lan import limits
from shithead_lan.errors import BadUsage
from shithead_lan.text import listed, quoted

LOOPBACK = "127.0.0.1"
HIGHEST_PORT = 65535

_HOST_AND_PORT = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<host>[^:\[\]]+))(?::(?P<port>[0-9]{1,5}))?")
_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.){0,8}(?![0-9]+\.?$)[\w-]{1,63}\.?")
_BRIDGE = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]br|podman|cni|bridge1)|hyper-v|virtualbox|vmware",
    re.IGNORECASE,
)
_TUNNEL = re.compile(
    # Linux and macOS give the device's name, and Windows the description of its driver.
    r"^(u?tun|tap|wg|ppp|zt|ipsec|nordlynx|gpd|cscotun)|vpn|wireguard|wintun|tailscale|zerotier"
    r"|pangp|anyconnect|cisco secure|fortinet|juniper|cloudflare ?warp|zscaler",
    re.IGNORECASE,
)

_IP = ipaddress.IPv4Address | ipaddress.IPv6Address


class Endpoint(NamedTuple):
    address: str
    port: int

    def __str__(self) -> str:
        """As it is typed after `join`."""
        host = f"[{self.address}]" if is_ipv6(self.address) else self.address
        return host if self.port == limits.DEFAULT_PORT else f"{host}:{self.port}"


class Adapter(NamedTuple):
    """One address of this machine, and what is known of the interface that has it."""

    name: str
    address: str
    prefix: int = 32
    is_point_to_point: bool = False
    is_up: bool = True

    @property
    def network(self) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
        """The addresses that it reaches with no router between."""
        return ipaddress.ip_network((self.address, self.prefix), strict=False)

    @property
    def is_bridge(self) -> bool:
        """Whether it leads only to containers or virtual machines."""
        return bool(_BRIDGE.search(self.name))

    @property
    def is_tunnel(self) -> bool:
        """Whether it seems to be a VPN's. Only some systems say so, and the rest is a guess."""
        return self.is_point_to_point or bool(_TUNNEL.search(self.name))


def parse_ip(text: str) -> _IP | None:
    """The literal address, with an IPv4 address in IPv6 dress taken out of it."""
    with suppress(ValueError):
        ip = ipaddress.ip_address(text)
        return getattr(ip, "ipv4_mapped", None) or ip
    return None


def is_ipv6(address: str) -> bool:
    return ":" in address


def is_loopback(address: str | None) -> bool:
    ip = parse_ip(address or "")
    return ip is not None and ip.is_loopback


def is_link_local(address: str) -> bool:
    ip = parse_ip(address)
    return ip is not None and ip.is_link_local


def command_to_join(address: str) -> str:
    """What to type at another computer. Its shell may not be this one's, and all take `"`."""
    typed = address if re.fullmatch(r"[\w.:%-]+", address) else f'"{address}"'
    return f"shithead-lan join {typed}"


def parse_endpoint(text: str) -> Endpoint:
    """HOST[:PORT], where HOST is a name, an IPv4 address, or an IPv6 address in brackets."""
    text = text.strip()
    ip = parse_ip(text)
    if ip and text.isprintable():
        return Endpoint(str(ip), limits.DEFAULT_PORT)
    parts = _HOST_AND_PORT.fullmatch(text)
    if parts and text.isprintable():
        port = int(parts["port"] or limits.DEFAULT_PORT)
        if not 0 < port <= HIGHEST_PORT:
            raise BadUsage(f"{port} is not a port. Ports run from 1 to {HIGHEST_PORT}.")
        ip = parse_ip(parts["v6"] or parts["host"])
        if ip:
            return Endpoint(str(ip), port)
        if _HOST_NAME.fullmatch(parts["host"] or ""):
            return Endpoint(parts["host"], port)
    raise BadUsage(
        f"{quoted(text)} is not an address. "
        f"Write it like 192.168.1.20, 192.168.1.20:{limits.DEFAULT_PORT} or laptop.local."
    )


def every_adapter() -> list[Adapter]:
    """In the system's order, with link-local IPv6 addresses."""
    import psutil  # A game with no network never needs it.

    # Windows has no such flags, and gives psutil other names for its adapters.
    states = {}
    if sys.platform != "win32":
        with suppress(OSError):  # Some sandboxes forbid the question.
            states = psutil.net_if_stats()
    found = []
    for interface in ifaddr.get_adapters():
        state = states.get(interface.name)
        is_point_to_point = state is not None and "pointopoint" in state.flags
        is_up = state is None or state.isup
        for ip in interface.ips:
            address = ip.ip if isinstance(ip.ip, str) else ip.ip[0]
            name = interface.nice_name
            found.append(Adapter(name, address, ip.network_prefix, is_point_to_point, is_up))
    return found


def adapters() -> list[Adapter]:
    """Best first: the LAN, then VPNs, then container bridges, then loopback."""
    # A link-local IPv6 address means nothing to another machine without that machine's scope.
    usable = [a for a in every_adapter() if not (is_ipv6(a.address) and is_link_local(a.address))]
    return sorted(usable, key=_drawbacks)


def _drawbacks(adapter: Adapter) -> tuple[bool, ...]:
    return (
        is_loopback(adapter.address),
        # Windows lists unplugged adapters too, each with a link-local address.
        sys.platform == "win32" and is_link_local(adapter.address),
        adapter.is_bridge,
        adapter.is_tunnel,
        is_link_local(adapter.address),
        is_ipv6(adapter.address),
    )


def own_addresses(interface: str | None) -> list[str]:
    """Where others can reach this machine, best first. Loopback only if there is nothing else."""
    addresses = list(dict.fromkeys(adapter.address for adapter in adapters()))
    if interface is None:
        outward = [address for address in addresses if not is_loopback(address)]
        return outward[: limits.ADDRESSES_A_PEER] or [LOOPBACK]
    chosen = str(parse_ip(interface))
    if chosen not in addresses:
        raise BadUsage(
            f"{quoted(interface)} is not an address of this machine. "
            f"Give --interface one of {listed(addresses or [LOOPBACK], 'or')}, or leave it out."
        )
    return [chosen]


def is_unplugged(interface: str | None) -> bool:
    """Whether no adapter that a table could use has a cable in, or has joined a network."""
    import psutil

    live = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    addresses = {
        nic.address for name, nics in psutil.net_if_addrs().items() if name in live for nic in nics
    }
    usable = [interface] if interface else [a for a in own_addresses(None) if not is_loopback(a)]
    return addresses.isdisjoint(usable)


def can_dial(address: str, interface: str | None) -> bool:
    """Whether it is a literal unicast address that this interface may call."""
    ip = parse_ip(address)
    if ip is None or ip.is_multicast or ip.is_unspecified or not address.isprintable():
        return False
    if ip.is_reserved and not ip.is_loopback:
        return False
    if interface is None:
        return True
    same_family = is_ipv6(str(ip)) == is_ipv6(interface)
    return same_family and (ip.is_loopback or not is_loopback(interface))


def dialable(endpoints: Iterable[Endpoint], interface: str | None) -> tuple[Endpoint, ...]:
    """Those of somebody else's endpoints that are safe to try."""
    safe = (
        Endpoint(str(parse_ip(address)), port)
        for address, port in islice(endpoints, limits.ADDRESSES_A_PEER)
        if 0 < port <= HIGHEST_PORT and can_dial(address, interface)
    )
    return tuple(dict.fromkeys(safe))
