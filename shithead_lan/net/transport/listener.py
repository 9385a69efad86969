"""Accepting connections, so that no address can crowd out the others."""

import socket
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from shithead_lan import limits
from shithead_lan.errors import BadUsage, Failure
from shithead_lan.net.addresses import HIGHEST_PORT, is_ipv6
from shithead_lan.net.transport.connection import LineConnection, LinkError, send_in_bursts
from shithead_lan.net.transport.dialer import endpoint_of

_ACCEPT_RETRY_SECONDS = 0.1


def bind(interface: str | None, port: int) -> socket.socket:
    """A listening socket on one address, or on all of them in both families."""
    if interface is None and socket.has_dualstack_ipv6():
        return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
    family = socket.AF_INET6 if is_ipv6(interface or "") else socket.AF_INET
    return socket.create_server((interface or "", port), family=family)


def bind_or_move(interface: str | None, port: int) -> socket.socket:
    """Takes any free port if that one cannot be had."""
    if not 0 <= port <= HIGHEST_PORT:
        raise BadUsage(f"{port} is not a port. Choose one from 1024 to {HIGHEST_PORT}.")
    with suppress(OSError):
        return bind(interface, port)
    try:
        return bind(interface, 0)
    except OSError as error:
        raise Failure(
            f"This computer would not open a port for the table: {error.strerror}. "
            "Run `shithead-lan doctor`."
        ) from error


class Listener:
    """Accepts connections, and limits the handshakes that are unfinished or come too fast."""

    def __init__(self, sock: socket.socket) -> None:
        self.port: int = sock.getsockname()[1]
        self._socket = sock
        send_in_bursts(sock)
        self._unfinished: dict[trio.CancelScope, str] = {}  # Oldest first.
        self._paced: Counter[str] = Counter()
        self._pace_ends = -float("inf")

    async def serve(self, handshake: Callable[[LineConnection], Awaitable[bool]]) -> None:
        """Runs the handshake on each connection, and closes it unless that says to keep it."""
        sock = trio.socket.from_stdlib_socket(self._socket)
        async with trio.SocketListener(sock), trio.open_nursery() as nursery:
            while True:
                try:
                    accepted, address = await sock.accept()
                except OSError:  # Out of file descriptors, or the caller gave up.
                    await trio.sleep(_ACCEPT_RETRY_SECONDS)
                    continue
                connection = LineConnection(trio.SocketStream(accepted), endpoint_of(address))
                nursery.start_soon(self._run_handshake, connection, handshake)

    async def pace(self, address: str) -> None:
        """Holds back an address that asks for more TLS handshakes than a player could need."""
        while True:
            if trio.current_time() >= self._pace_ends:
                self._paced.clear()
                self._pace_ends = trio.current_time() + 1
            if self._paced[address] < limits.HANDSHAKES_A_SECOND:
                self._paced[address] += 1
                return
            await trio.sleep_until(self._pace_ends)

    async def _run_handshake(
        self, connection: LineConnection, handshake: Callable[[LineConnection], Awaitable[bool]]
    ) -> None:
        scope = trio.move_on_after(limits.HANDSHAKE_SECONDS)
        self._unfinished[scope] = connection.remote.address
        if len(self._unfinished) > limits.UNFINISHED_HANDSHAKES:
            self._evict()
        keep = False
        try:
            with scope, suppress(LinkError):
                keep = await handshake(connection)
        finally:
            self._unfinished.pop(scope, None)
            if not keep:
                connection.close()

    def _evict(self) -> None:
        """Ends the oldest handshake of the address that has the most."""
        held = Counter(self._unfinished.values())
        victim = max(self._unfinished, key=lambda scope: held[self._unfinished[scope]])
        del self._unfinished[victim]
        victim.cancel()
