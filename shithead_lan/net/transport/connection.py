"""One TCP connection as lines of bounded length, in the clear, then in TLS, then compressed."""

import socket
import ssl
import sys
import zlib
from contextlib import suppress
from typing import TypeVar

import msgspec
import trio

from shithead_lan import limits
from shithead_lan.net.addresses import Endpoint, parse_ip
from shithead_lan.net.transport.greeting import Greeting

_Message = TypeVar("_Message")
_CHUNK_BYTES = 64 * 1024


class LinkError(Exception):
    """The connection is of no more use."""


class ConnectionClosed(LinkError):
    """The other end has gone."""


class ProtocolError(LinkError):
    """The other end broke the protocol."""


def send_in_bursts(sock: socket.socket | trio.socket.SocketType) -> None:
    """Call it before connecting or accepting.

    Where BBR is Linux's default, it takes a link that is mostly idle for a slow one, and spreads
    each shuffle over a round trip. Reno is the one alternative that every user may choose.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_CONGESTION, b"reno")


class _Outbound(trio.abc.SendStream):
    """Hides failed writes. TLS would refuse to read after one, losing the other's last lines."""

    def __init__(self, tcp: trio.SocketStream) -> None:
        self._tcp = tcp

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        with suppress(trio.BrokenResourceError):
            await self._tcp.send_all(data)

    async def wait_send_all_might_not_block(self) -> None:
        await self._tcp.wait_send_all_might_not_block()

    async def aclose(self) -> None:
        await self._tcp.aclose()


class _Deflated(trio.abc.Stream):
    """Raw DEFLATE both ways. Entries are mostly hex, so it halves them.

    That brings a shuffle under the 14 kB that TCP sends before it waits a round trip. Only Huffman
    coding is used: with no matches, one line's length says nothing of another line.
    """

    def __init__(self, stream: trio.abc.Stream, already_read: bytes) -> None:
        self._stream = stream
        self._compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS, strategy=zlib.Z_HUFFMAN_ONLY)
        self._decompressor = zlib.decompressobj(wbits=-zlib.MAX_WBITS)
        self._compressed = already_read

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        compressed = self._compressor.compress(data) + self._compressor.flush(zlib.Z_SYNC_FLUSH)
        await self._stream.send_all(compressed)

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        await trio.lowlevel.checkpoint()
        while not self._decompressor.eof:
            try:
                data = self._decompressor.decompress(self._compressed, max_bytes or _CHUNK_BYTES)
            except zlib.error as error:
                raise ProtocolError("not DEFLATE") from error
            self._compressed = self._decompressor.unconsumed_tail
            if data:
                return data
            received = await self._stream.receive_some(_CHUNK_BYTES)
            if not received:
                break
            self._compressed += received
        return b""

    async def wait_send_all_might_not_block(self) -> None:
        await self._stream.wait_send_all_might_not_block()

    async def aclose(self) -> None:
        await self._stream.aclose()


class LineConnection:
    """Reads and writes lines on one TCP connection. Every failure is a LinkError."""

    def __init__(self, tcp: trio.SocketStream, remote: Endpoint) -> None:
        self.remote = remote
        self._tcp = tcp
        self._stream: trio.abc.Stream = trio.StapledStream(_Outbound(tcp), tcp)
        self._unread = bytearray()

    @property
    def local_address(self) -> str:
        """This machine's end of the connection. macOS forgets it once the other end resets."""
        with suppress(OSError):
            return str(parse_ip(self._tcp.socket.getsockname()[0]))
        return ""

    async def read_line(self, limit: int) -> bytes:
        searched = 0
        while (end := self._unread.find(b"\n", searched, limit + 1)) < 0:
            searched = len(self._unread)
            if searched > limit:
                raise ProtocolError("a line is too long")
            try:
                data = await self._stream.receive_some(_CHUNK_BYTES)
            except trio.BrokenResourceError as error:
                raise ConnectionClosed from error
            if not data:
                raise ConnectionClosed
            self._unread += data
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    async def write(self, data: bytes | bytearray) -> None:
        try:
            await self._stream.send_all(data)
        except trio.BrokenResourceError as error:
            raise ConnectionClosed from error

    async def send(self, message: msgspec.Struct) -> None:
        await self.write(msgspec.json.encode(message) + b"\n")

    async def receive(self, decoder: msgspec.json.Decoder[_Message]) -> _Message:
        line = await self.read_line(limits.HANDSHAKE_LINE_BYTES)
        try:
            return decoder.decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ProtocolError("not the message that was due") from error

    async def receive_greeting(self) -> Greeting:
        return await self.receive(msgspec.json.Decoder(Greeting))

    async def start_tls(self, context: ssl.SSLContext, certificate: bytes) -> None:
        """Returns once the other end has proved that it holds this very certificate's key."""
        if self._unread:
            raise ProtocolError("bytes followed the greeting")
        server_side = context.protocol == ssl.PROTOCOL_TLS_SERVER
        # A line counts only once it is whole, so TLS's own closing message would add nothing.
        tls = trio.SSLStream(self._stream, context, server_side=server_side, https_compatible=True)
        self._stream = tls
        try:
            await tls.do_handshake()
        except trio.BrokenResourceError as error:
            raise ProtocolError("TLS failed") from error
        if tls.getpeercert(True) != certificate:
            raise ProtocolError("TLS used another certificate")

    def start_compressing(self) -> None:
        self._stream = _Deflated(self._stream, bytes(self._unread))
        self._unread.clear()

    async def hang_up(self) -> None:
        """Waits for the other end to close first: a reset could wipe out what it has not read."""
        with suppress(trio.BrokenResourceError):
            await self._tcp.send_eof()
            while await self._tcp.receive_some(_CHUNK_BYTES):
                pass

    def close(self) -> None:
        self._tcp.socket.close()
