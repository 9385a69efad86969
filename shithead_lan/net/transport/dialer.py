"""Reaching a peer that may be at any of several endpoints, and saying why it failed."""

import errno
import socket
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

import trio

from shithead_lan.concurrency import background
from shithead_lan.errors import Failure
from shithead_lan.net.addresses import Endpoint, can_dial, dialable, is_loopback, parse_ip
from shithead_lan.net.transport.connection import (
    ConnectionClosed,
    LineConnection,
    LinkError,
    ProtocolError,
    send_in_bursts,
)
from shithead_lan.text import quoted

_Result = TypeVar("_Result")

# The head start that each endpoint has on the next, so that usually only the first is called.
_STAGGER_SECONDS = 0.1

# macOS exempts its own Terminal from this permission, and does not show it in the list.
LOCAL_NETWORK_ADVICE = (
    "Any terminal but Apple's own Terminal must be allowed in System Settings > "
    "Privacy & Security > Local Network; if yours is not listed there, use Terminal."
)


async def resolve(endpoints: Sequence[Endpoint], interface: str | None) -> list[Endpoint]:
    """Literal endpoints for the ones that a person gave, which may have host names."""
    found: list[Endpoint] = []
    for host, port in endpoints:
        addresses = await _addresses_of(host, interface)
        usable = (Endpoint(address, port) for address in addresses if can_dial(address, interface))
        found += dialable(usable, interface)
    if found:
        return found
    host = quoted(endpoints[0].address if endpoints else "")
    if interface is not None:
        raise Failure(
            f"{host} cannot be reached from {interface}. Change or leave out --interface."
        )
    raise Failure(f"{host} is not the address of one computer. Use the one on the host's screen.")


async def _addresses_of(host: str, interface: str | None) -> list[str]:
    if parse_ip(host):
        return [host]
    if host.lower() == "localhost":
        return ["127.0.0.1", "::1"]
    if is_loopback(interface):
        return []  # Even looking the name up would send something to the network.
    try:
        answers = await trio.socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise Failure(
            f"No computer called {quoted(host)} was found. Use the address on the host's screen."
        ) from error
    return [_scoped(answer[4]) for answer in answers]


def _scoped(socket_address: Sequence[object]) -> str:
    host, _, *rest = socket_address
    return f"{host}%{rest[1]}" if rest and rest[1] and "%" not in str(host) else str(host)


def endpoint_of(socket_address: Sequence[object]) -> Endpoint:
    return Endpoint(str(parse_ip(_scoped(socket_address))), int(str(socket_address[1])))


async def open_connection(endpoint: Endpoint, interface: str | None) -> LineConnection:
    # An IPv6 scope can be any text. As bytes it skips the IDNA codec, so only OSError can come.
    address = endpoint.address.encode()
    family, *_, target = socket.getaddrinfo(address, endpoint.port, flags=socket.AI_NUMERICHOST)[0]
    sock = trio.socket.socket(family)
    try:
        send_in_bursts(sock)
        if interface is not None:
            await sock.bind((interface, 0))
        await sock.connect(target)
        return LineConnection(trio.SocketStream(sock), endpoint)
    except BaseException:
        sock.close()
        raise


async def race(
    endpoints: Sequence[Endpoint],
    interface: str | None,
    seconds: float,
    begin: Callable[[LineConnection], Awaitable[_Result]],
) -> tuple[LineConnection, _Result]:
    """The first connection on which `begin` succeeds. The others are closed."""
    connections: list[LineConnection] = []
    winners: list[tuple[LineConnection, _Result]] = []
    errors: dict[Endpoint, Exception] = dict.fromkeys(endpoints, trio.TooSlowError())

    async def attempt(endpoint: Endpoint, failed: trio.Event) -> None:
        try:
            connection = await open_connection(endpoint, interface)
            connections.append(connection)
            winners.append((connection, await begin(connection)))
            nursery.cancel_scope.cancel()
        except (OSError, LinkError, Failure) as error:
            errors[endpoint] = error
            failed.set()

    kept = None
    try:
        with trio.move_on_after(seconds):
            async with background() as nursery:
                failures = []
                for endpoint in list(errors):
                    failures.append(trio.Event())
                    nursery.start_soon(attempt, endpoint, failures[-1])
                    with trio.move_on_after(_STAGGER_SECONDS):
                        await failures[-1].wait()
                for failed in failures:
                    await failed.wait()
        if not winners:
            raise explain(*min(errors.items(), key=lambda item: _vagueness(item[1])))
        kept = winners[0][0]
        return winners[0]
    finally:
        for connection in connections:
            if connection is not kept:
                connection.close()


def _vagueness(error: Exception) -> int:
    kinds = (Failure, LinkError, ConnectionRefusedError, trio.TooSlowError, Exception)
    return next(rank for rank, kind in enumerate(kinds) if isinstance(error, kind))


def explain(where: Endpoint, error: Exception) -> Failure:
    """The likely cause of a failed call, and the next step."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, ProtocolError):
        return Failure(
            f"What answered at {where} is not a shithead-lan table. Check the address and port."
        )
    if isinstance(error, ConnectionClosed):
        return Failure(
            f"{where} hung up without letting you in. Check the address and port, and try again."
        )
    if isinstance(error, ConnectionRefusedError):
        return Failure(
            f"{where.address} refused the connection: no table is open on port {where.port}. "
            "Check the address on the host's screen, and that the host is still running."
        )
    if isinstance(error, OSError) and error.errno != errno.ETIMEDOUT:
        return Failure(f"There is no route to {where}. {_route_advice(error)}")
    # Windows drops a call to a closed port in silence, just as a firewall does.
    return Failure(
        f"{where} did not answer in time. Either no table is open there, or a firewall is blocking "
        f"TCP port {where.port}. Check the address on the host's screen, and that the host is "
        "still running; then run `shithead-lan doctor` on both computers."
    )


def _route_advice(error: OSError) -> str:
    advice = "Check the address, and that both computers are on the same network"
    advice += "; `shithead-lan doctor` can help."
    if sys.platform == "darwin" and error.errno == errno.EHOSTUNREACH:
        advice += f" {LOCAL_NETWORK_ADVICE}"
    return advice
