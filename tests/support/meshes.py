"""Real meshes on loopback, and callers that can be made to misbehave."""

import secrets
from contextlib import asynccontextmanager

import trio
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from shithead_lan.concurrency import background
from shithead_lan.net.addresses import LOOPBACK, Endpoint
from shithead_lan.net.mesh import open_mesh
from shithead_lan.net.transport import handshake
from shithead_lan.net.transport.connection import LineConnection
from shithead_lan.net.transport.dialer import open_connection
from shithead_lan.net.transport.greeting import Summary
from shithead_lan.net.transport.tls import Credentials

TABLE = "ab" * 16
PATIENCE = 60


def identity(seed):
    return Ed25519PrivateKey.from_private_bytes(bytes([seed]) * 32)


def key(seed):
    return identity(seed).public_key().public_bytes_raw().hex()


def peer(seed, *, table=TABLE, code=None, port=0):
    return open_mesh(identity(seed), interface=LOOPBACK, port=port, code=code, table=table)


def at(mesh):
    return [Endpoint(LOOPBACK, mesh.port)]


def summary(**changes):
    """Of a table with an id of its own, since other tests' adverts are heard too."""
    usual = {
        "table": secrets.token_hex(16),
        "name": "Ann's table",
        "rules": "classic",
        "players": ("Ann", "Bo"),
        "state": "lobby",
        "private": False,
    }
    return Summary(**usual | changes)


async def events(mesh, count):
    with trio.fail_after(PATIENCE):
        return [await mesh.events.receive() for _ in range(count)]


async def call(mesh, seed, source=LOOPBACK):
    """A connection that has got as far as TLS."""
    connection = await open_connection(at(mesh)[0], source)
    return await handshake.call(connection, Credentials(identity(seed)), None)


async def bare_link(mesh, seed, *, compressing=True):
    """A finished link with nothing behind it: it reads and writes only when told to."""
    other = await call(mesh, seed)
    await handshake.knock(other, None, None, 1)
    await other.connection.send(handshake.Settle(linked=False))
    await other.connection.receive(handshake.SETTLE)
    if compressing:
        other.connection.start_compressing()
    return other.connection


@asynccontextmanager
async def server(handle):
    """The endpoint of something that is not a mesh."""

    async def attend(stream):
        await handle(LineConnection(stream, Endpoint(LOOPBACK, 1)))

    listeners = await trio.open_tcp_listeners(0, host=LOOPBACK)
    async with background() as nursery:
        nursery.start_soon(trio.serve_listeners, attend, listeners)
        yield Endpoint(LOOPBACK, listeners[0].socket.getsockname()[1])
