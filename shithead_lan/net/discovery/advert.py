"""What goes into an mDNS record. Anybody can forge one, so it only says where to look."""

from typing import NamedTuple

from shithead_lan import limits
from shithead_lan.net.addresses import Endpoint
from shithead_lan.net.transport.greeting import Summary

SERVICE = "_shithead-lan._tcp.local."


class Advert(NamedTuple):
    """What this peer publishes about its table."""

    port: int
    txt: dict[str, str]


class Candidate(NamedTuple):
    """Somebody's claim, not yet checked, that a key is at a table and at these endpoints."""

    key: str
    table: str
    endpoints: tuple[Endpoint, ...]


def advert_for(summary: Summary, key: str, port: int) -> Advert:
    txt = {
        "protocol": str(limits.PEER_PROTOCOL),
        "table": summary.table,
        "key": key,
        "name": summary.name,
        "rules": summary.rules,
        "seats": str(summary.seats),
        "state": summary.state,
        "private": "1" if summary.private else "0",
    }
    return Advert(port, txt)
