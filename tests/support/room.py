"""Visits to a host that is on two LANs, a router and a tunnel, for tests/net/test_room.py.

`python -m tests.support.room` wires h1 and h2 together, and prints what happened as JSON. Both ends
are in this one process: a socket stays in the namespace in which it was made.
"""

import ctypes
import json
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import trio
from zeroconf import DNSAddress, DNSIncoming

from shithead_lan.errors import Failure
from shithead_lan.net.addresses import Endpoint
from shithead_lan.net.discovery.advert import SERVICE
from shithead_lan.net.discovery.zeroconf_thread import question_for
from shithead_lan.net.mesh import NetworkWarning, open_mesh
from shithead_lan.net.transport import handshake
from shithead_lan.net.transport.connection import LineConnection
from shithead_lan.net.transport.greeting import own_greeting
from shithead_lan.net.transport.tls import Credentials
from tests.support.meshes import PATIENCE, TABLE, identity, key, summary

# Each way to the host: the caller's address, and the host's.
WAYS = {
    "lan": ("10.9.0.2", "10.9.0.1"),
    "second_lan": ("10.5.0.2", "10.5.0.1"),
    "tunnel": ("10.8.0.2", "10.8.0.1"),
    "routed": ("10.6.0.2", "10.9.0.1"),
}
GROUP = "224.0.0.251"
WIRING = """
    ip -n h1 link add eth1 type veth peer name eth1 netns h2
    ip -n h1 link add tun0 type veth peer name tun0 netns h2
    for host in 1 2; do
        ip -n h$host address add 10.5.0.$host/24 dev eth1
        ip -n h$host address add 10.8.0.$host/24 dev tun0
        ip -n h$host link set eth1 up
        ip -n h$host link set tun0 up
    done
    ip -n h2 address add 10.6.0.2/32 dev lo
    ip -n h1 route add 10.6.0.0/24 via 10.9.0.2
"""


def enter(host):
    with Path("/run/netns", host).open() as namespace:
        assert ctypes.CDLL(None).setns(namespace.fileno(), 0) == 0


@contextmanager
def socket_at_h2(kind):
    enter("h2")
    made = trio.socket.socket(type=kind)
    enter("h1")
    with made:
        yield made


async def connect(sock, source, endpoint):
    await sock.bind((source, 0))
    await sock.connect(endpoint)
    return LineConnection(trio.SocketStream(sock), endpoint)


async def visit(mesh, way, called=None):
    source, usual = WAYS[way]
    endpoint = Endpoint(called or usual, mesh.port)
    seen = {"address": source, "refusal": None}
    with socket_at_h2(socket.SOCK_STREAM) as sock:
        connection = await connect(sock, source, endpoint)
        await connection.send(own_greeting())
        seen["is_shown"] = (await connection.receive_greeting()).summary is not None
    with socket_at_h2(socket.SOCK_STREAM) as sock:
        connection = await connect(sock, source, endpoint)
        peer = await handshake.call(connection, Credentials(identity(2)), None)
        try:
            await handshake.knock(peer, None, mesh.code, 1)
        except Failure as failure:
            seen["refusal"] = str(failure)
            async for event in mesh.events:
                if isinstance(event, NetworkWarning):
                    seen["host_was_told"] = event.text
                    break
    return seen


async def link_from_afar(mesh, seed):
    source, called = WAYS["tunnel"]
    with socket_at_h2(socket.SOCK_STREAM) as sock:
        connection = await connect(sock, source, Endpoint(called, mesh.port))
        peer = await handshake.call(connection, Credentials(identity(seed)), None)
        await handshake.knock(peer, TABLE, None, 1)
        await connection.send(handshake.Settle(linked=False))
        await connection.receive(handshake.SETTLE)


async def advertised(way, heard):
    """Listens on one link, and asks there too: by multicast, and directly."""
    source, host = WAYS[way]
    own = socket.inet_aton(source)
    heard[way] = set()
    with socket_at_h2(socket.SOCK_DGRAM) as sock:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        device = {"lan": b"eth0", "second_lan": b"eth1", "tunnel": b"tun0"}[way]
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, device)
        await sock.bind(("", 5353))
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(GROUP) + own)
        sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, own)
        question = question_for(SERVICE)
        question.questions[0].unicast = True
        while True:
            for to in (GROUP, host):
                await sock.sendto(question.packets()[0], (to, 5353))
            with trio.move_on_after(0.2):
                while True:
                    heard[way].update(addresses_in(await sock.recv(9000)))


def addresses_in(packet):
    records = [record for record in DNSIncoming(packet).answers() if isinstance(record, DNSAddress)]
    return [socket.inet_ntoa(record.address) for record in records]


async def adverts():
    heard = {}
    async with trio.open_nursery() as nursery:
        for way in ("lan", "second_lan", "tunnel"):
            nursery.start_soon(advertised, way, heard)
        while not (heard.get("lan") and heard.get("second_lan")):
            await trio.sleep(0.05)
        await trio.sleep(1.2)  # Long enough for an announcement that should not come.
        nursery.cancel_scope.cancel()
    return {way: sorted(addresses) for way, addresses in heard.items()}


async def main():
    seen = {}
    afar = ("routed", "tunnel")

    def table(interface=None, code=None):
        return open_mesh(identity(1), interface=interface, port=0, code=code, table=TABLE)

    with trio.fail_after(PATIENCE):
        async with table() as mesh:
            mesh.describe(summary())
            seen["adverts"] = await adverts()
            seen["open"] = {way: await visit(mesh, way) for way in WAYS}
            mesh.keep_linked({key(2): []})
            seen["seated"] = {way: await visit(mesh, way) for way in afar}
        async with table() as mesh:
            mesh.host = key(3)
            mesh.keep_linked({key(3): []})
            await link_from_afar(mesh, 3)
            seen["far_from_the_host"] = await visit(mesh, "lan")
        async with table(code="otter") as mesh:
            seen["private"] = {way: await visit(mesh, way) for way in afar}
        async with table(interface="10.9.0.1") as mesh:
            seen["guests_interface"] = {way: await visit(mesh, way, "10.9.0.1") for way in afar}
            mesh.host = key(1)
            seen["interface"] = {way: await visit(mesh, way, "10.9.0.1") for way in afar}
    print(json.dumps(seen))


if __name__ == "__main__":
    subprocess.run(["sh", "-ec", WIRING], check=True)
    enter("h1")
    trio.run(main)
