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


def is_nearby(address: str, adapters: Sequence[Adapter]) -> bool:
    """Whether an address is this machine's, or on a network that it is directly on."""
    address = _without_scope(address)
    return _is_own(address, adapters) or is_on_link(address, _direct(adapters))


def is_call_from_nearby(caller: str, called: str, adapters: Sequence[Adapter]) -> bool:
    """A VPN may number its network just as the LAN does, so the address `called` matters too."""
    is_called_directly = any(one.address == _without_scope(called) for one in _direct(adapters))
    is_from_here = _is_own(_without_scope(caller), adapters)
    return is_from_here or (is_called_directly and is_nearby(caller, adapters))


def segments(adapters: Sequence[Adapter], *, with_loopback: bool) -> list[Segment]:
    """Where mDNS is used: on each interface that is not a tunnel, in the adapters' order."""
    direct = _direct(adapters)
    found = []
    for name in dict.fromkeys(adapter.name for adapter in direct):
        own = [adapter for adapter in direct if adapter.name == name]
        found.append(Segment(own, [adapter.address for adapter in own]))
    addresses = [adapter.address for adapter in direct]
    if with_loopback and LOOPBACK not in addresses:
        # This reaches other players on this computer, even if a firewall drops its multicast.
        found.append(Segment([Adapter("loopback", LOOPBACK, 8)], addresses or [LOOPBACK]))
    return found


def _direct(adapters: Sequence[Adapter]) -> list[Adapter]:
    return [adapter for adapter in adapters if not adapter.is_tunnel]


def _is_own(address: str, adapters: Sequence[Adapter]) -> bool:
    return is_loopback(address) or any(adapter.address == address for adapter in adapters)


def _without_scope(address: str) -> str:
    return address.partition("%")[0]
