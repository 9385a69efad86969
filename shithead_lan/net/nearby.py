"""What counts as "in the room": the networks that this machine is directly on, less tunnels."""

from collections.abc import Sequence
from typing import NamedTuple

from shithead_lan.net.addresses import LOOPBACK, Adapter, is_ipv6, is_loopback, parse_ip


class Segment(NamedTuple):
    """One interface's adapters, and the addresses that are `advertised` on it."""

    adapters: list[Adapter]
    advertised: list[str]

    @property
    def address(self) -> str:
        """The one to send mDNS from: IPv4 if there is one."""
        return min((adapter.address for adapter in self.adapters), key=is_ipv6)


def is_on_link(address: str, adapters: Sequence[Adapter]) -> bool:
    """Whether one of these adapters reaches the address with no router between."""
    ip = parse_ip(address)
    return ip is not None and any(ip in adapter.network for adapter in adapters)


def is_nearby(caller: str, called: str, adapters: Sequence[Adapter]) -> bool:
    """Whether a connection to this machine's address `called` came from inside the room."""
    caller = _without_scope(caller)
    called = _without_scope(called)
    if is_loopback(caller) or any(adapter.address == caller for adapter in adapters):
        return True
    direct = [adapter for adapter in adapters if not adapter.is_tunnel]
    # A VPN may number its network just as the LAN does, so the address called matters too.
    is_called_directly = any(adapter.address == called for adapter in direct)
    return is_called_directly and is_on_link(caller, direct)


def segments(adapters: Sequence[Adapter], *, with_loopback: bool) -> list[Segment]:
    """Where mDNS is used: on each interface that is not a tunnel, in the adapters' order."""
    direct = [adapter for adapter in adapters if not adapter.is_tunnel]
    found = []
    for name in dict.fromkeys(adapter.name for adapter in direct):
        own = [adapter for adapter in direct if adapter.name == name]
        found.append(Segment(own, [adapter.address for adapter in own]))
    addresses = [adapter.address for adapter in direct]
    if with_loopback and LOOPBACK not in addresses:
        # This reaches other players on this computer, even if a firewall drops its multicast.
        found.append(Segment([Adapter("loopback", LOOPBACK, 8)], addresses or [LOOPBACK]))
    return found


def _without_scope(address: str) -> str:
    return address.partition("%")[0]
