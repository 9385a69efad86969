import zlib
from pathlib import Path

import pytest
import trio

from shithead_lan import limits
from shithead_lan.concurrency import background
from shithead_lan.errors import Failure
from shithead_lan.net.addresses import LOOPBACK
from shithead_lan.net.mesh import Linked, Received, Unlinked
from shithead_lan.net.transport.listener import Listener, bind
from tests.support.meshes import at, bare_link, events, key, peer

INCOMPRESSIBLE = bytes(byte for byte in range(256) if byte != ord("\n"))


async def test_a_line_past_the_limit_closes_the_link():
    async with peer(1) as ann, peer(2) as bo:
        await bo.connect(at(ann))
        bo.send(key(1), b"x" * (limits.LINE_BYTES + 1))
        assert await events(ann, 2) == [Linked(key(2)), Unlinked(key(2))]


async def test_a_reader_that_never_reads_loses_its_link():
    async with peer(1) as ann:
        connection = await bare_link(ann, 2)
        assert await events(ann, 1) == [Linked(key(2))]
        for _ in range(200):
            ann.send(key(2), INCOMPRESSIBLE * 1000)
            await trio.lowlevel.checkpoint()
        assert ann.events.receive_nowait() == Unlinked(key(2))
        connection.close()


async def test_dribbling_without_ending_a_line_is_silence(mock_clock):
    async with peer(1) as ann:
        mock_clock.rate = 0.1
        connection = await bare_link(ann, 2)
        assert await events(ann, 1) == [Linked(key(2))]
        for _ in range(2):
            await connection.write(b"x")
            await trio.testing.wait_all_tasks_blocked(0.01)
            assert ann.events.statistics().current_buffer_used == 0
            mock_clock.jump(limits.SILENCE_SECONDS * 0.55)
        await trio.testing.wait_all_tasks_blocked(0.01)
        assert ann.events.receive_nowait() == Unlinked(key(2))
        connection.close()


async def test_a_flood_waits_in_the_network_and_others_get_their_turn():
    async def flood(connection):
        try:
            await connection.write((INCOMPRESSIBLE + b"\n") * 120_000)
            finished.set()
        finally:
            connection.close()

    finished = trio.Event()
    async with peer(1) as ann, peer(2) as bo, background() as nursery:
        nursery.start_soon(flood, await bare_link(ann, 3))
        await bo.connect(at(ann))
        bo.send(key(1), b"me too")
        await trio.testing.wait_all_tasks_blocked(0.05)
        assert Received(key(2), b"me too") in await events(ann, 100)
        assert not finished.is_set()


async def test_last_lines_reach_a_slow_reader_that_goes_on_writing():
    lines = [b"%d" % n * 500 for n in range(40)]
    async with peer(1) as ann:
        connection = await bare_link(ann, 2)
        await connection.write(b"\n".join(lines) + b"\n")
        await trio.testing.wait_all_tasks_blocked(0.01)
        connection.close()
        for _ in range(3):
            ann.send(key(2), b"still there?")
            await trio.testing.wait_all_tasks_blocked(0.01)
        heard = await events(ann, len(lines) + 2)
        assert heard[1:] == [*(Received(key(2), line) for line in lines), Unlinked(key(2))]


async def test_strangers_cannot_take_the_links_that_members_need(monkeypatch):
    monkeypatch.setattr(limits, "LINKS_AN_ADDRESS", 1)
    async with peer(1) as ann, peer(2) as bo, peer(3) as stranger:
        await stranger.connect(at(ann))
        assert await events(ann, 1) == [Linked(key(3))]
        with pytest.raises(Failure, match="too many connections"):
            await bo.connect(at(ann))
        ann.keep_linked({key(2): []})
        assert await bo.connect(at(ann)) == key(1)


async def test_one_address_is_paced_and_another_is_not(autojump_clock):
    with bind(LOOPBACK, 0) as sock:
        listener = Listener(sock)
        for _ in range(3 * limits.HANDSHAKES_A_SECOND):
            await listener.pace("10.0.0.1")
        await listener.pace("10.0.0.2")
        assert trio.current_time() == 2


async def test_lines_that_are_not_flushed_arrive_by_themselves_and_in_order():
    async with peer(1) as ann, peer(2) as bo:
        await bo.connect(at(ann))
        bo.send(key(1), b"first", flush=False)
        assert await events(ann, 2) == [Linked(key(2)), Received(key(2), b"first")]
        bo.send(key(1), b"second", flush=False)
        bo.send(key(1), b"third")
        assert [event.line for event in await events(ann, 2)] == [b"second", b"third"]


async def test_a_shuffle_fits_in_what_tcp_sends_before_it_waits():
    record = (Path(__file__).parents[2] / "samples" / "record-v2.jsonl").read_bytes()
    shuffle = max(record.splitlines(), key=len)
    first_window = 10 * 1448  # RFC 6928
    async with peer(1) as ann:
        connection = await bare_link(ann, 2, compressing=False)
        assert await events(ann, 1) == [Linked(key(2))]
        ann.send(key(2), shuffle)
        ann.close(key(2))
        sent = bytes(connection._unread) + b"".join([chunk async for chunk in connection._stream])
        connection.close()
    assert len(sent) < first_window < len(shuffle)
    assert zlib.decompressobj(-zlib.MAX_WBITS).decompress(sent) == shuffle + b"\n"


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(b"\xff" * 99, id="not DEFLATE"),
        pytest.param(zlib.compress(b"x", wbits=-zlib.MAX_WBITS) + b"more", id="past its end"),
        pytest.param(zlib.compress(bytes(10**7), wbits=-zlib.MAX_WBITS), id="a bomb"),
    ],
)
async def test_bad_compression_closes_the_link(sent):
    async with peer(1) as ann:
        connection = await bare_link(ann, 2, compressing=False)
        await connection.write(sent)
        with trio.fail_after(limits.SILENCE_SECONDS - 1):
            assert await events(ann, 2) == [Linked(key(2)), Unlinked(key(2))]
        connection.close()
