import itertools
import random
import re
import socket
from pathlib import Path

import msgspec
import pytest
import trio
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.net.addresses import LOOPBACK, Endpoint
from shithead_lan.net.mesh import CodeNeeded, Linked, WrongCode
from shithead_lan.net.transport import handshake
from shithead_lan.net.transport.connection import (
    ConnectionClosed,
    LinkError,
    ProtocolError,
)
from shithead_lan.net.transport.dialer import open_connection
from shithead_lan.net.transport.greeting import Greeting, own_greeting, own_version
from shithead_lan.net.transport.join_code import GuessLimiter, make_code
from shithead_lan.net.transport.tls import Credentials, key_of
from tests.support.meshes import TABLE, at, call, events, identity, key, peer, server


async def answer_as(seed, connection):
    theirs = await connection.receive_greeting()
    return await handshake.answer(connection, Credentials(identity(seed)), theirs.certificate)


def damaged_greetings():
    dice = random.Random(1)
    certificate = Credentials(identity(3)).certificate
    for _ in range(20):
        damaged = bytearray(certificate)
        damaged[dice.randrange(len(damaged))] = dice.randrange(256)
        yield msgspec.json.encode(own_greeting(bytes(damaged))) + b"\n"


async def test_junk_costs_only_its_sender():
    junk = [
        b"GET / HTTP/1.1\r\n\r\n",
        b'{"game":"\xff"}\n',
        b"x" * 100_000,
        b'{"a":' + b"[" * 4000 + b"\n",
        b'{"game":"shithead-lan","protocol":' + b"9" * 4000 + b".5}\n",
        b'{"game":"shithead-lan","protocol":%d,"certificate":""}\n' % limits.PEER_PROTOCOL,
    ]
    async with peer(1) as ann, peer(2) as bo:
        for sent in junk:
            connection = await open_connection(at(ann)[0], LOOPBACK)
            await connection.write(sent)
            with pytest.raises(ConnectionClosed):
                await connection.read_line(9999)
            connection.close()
        for sent in damaged_greetings():
            connection = await open_connection(at(ann)[0], LOOPBACK)
            await connection.write(sent + b"not TLS")
            await connection.hang_up()
            connection.close()
        await bo.connect(at(ann))
        assert await events(ann, 1) == [Linked(key(2))]


def test_no_damage_to_a_certificate_does_worse_than_get_it_refused(recwarn):
    certificate = Credentials(identity(3)).certificate
    refused = 0
    for position, byte in itertools.product(range(len(certificate)), (b"\0", b"\x80")):
        try:
            key_of(certificate[:position] + byte + certificate[position + 1 :])
        except ProtocolError:
            refused += 1
    assert refused
    assert not [warning for warning in recwarn if warning.category is not ResourceWarning]


async def test_half_open_connections_neither_keep_others_out_nor_stay(mock_clock):
    async with peer(1) as ann, peer(2) as bo:
        mock_clock.rate = 0.1
        held = [await open_connection(at(ann)[0], LOOPBACK) for _ in range(40)]
        with pytest.raises(ConnectionClosed):
            await held[0].read_line(10)
        assert await bo.connect(at(ann)) == key(1)
        mock_clock.jump(limits.HANDSHAKE_SECONDS)
        for connection in held:
            with pytest.raises(ConnectionClosed), trio.fail_after(1):
                await connection.read_line(10)
            connection.close()


async def test_a_borrowed_certificate_proves_nothing_at_either_end():
    borrowed = Credentials(identity(3))
    borrowed.certificate = Credentials(identity(4)).certificate

    async def pose(connection):
        with pytest.raises(LinkError):
            await handshake.answer(
                connection, borrowed, (await connection.receive_greeting()).certificate
            )

    async def pose_to(mesh):
        connection = await open_connection(at(mesh)[0], LOOPBACK)
        await handshake.knock(await handshake.call(connection, borrowed, None), None, None, 1)

    async with peer(1) as ann, server(pose) as impostor:
        with pytest.raises(Failure, match="not a shithead-lan table"):
            await ann.connect([impostor])
        with pytest.raises(LinkError):
            await pose_to(ann)
        assert ann.events.statistics().current_buffer_used == 0


@pytest.mark.parametrize(
    ("protocol", "version", "words"),
    [
        (1, None, "runs an older shithead-lan than yours"),
        (99, "7.0.1", "runs a newer shithead-lan (7.0.1) than yours"),
        (99, "\x1b[2J", "runs a newer shithead-lan than yours"),
    ],
)
async def test_both_ends_hear_that_a_caller_speaks_another_protocol(protocol, version, words):
    async with peer(1) as ann:
        connection = await open_connection(at(ann)[0], LOOPBACK)
        certificate = Credentials(identity(2)).certificate
        await connection.send(Greeting("shithead-lan", protocol, version, certificate))
        answer = await connection.receive_greeting()
        assert answer == Greeting("shithead-lan", limits.PEER_PROTOCOL, own_version())
        [warning] = await events(ann, 1)
        assert warning.text.startswith(f"A player at {LOOPBACK} {words} ({own_version()}).")
        connection.close()


async def test_a_member_that_has_not_upgraded_is_named_when_it_is_redialled():
    async def greet(connection):
        await connection.receive_greeting()
        await connection.send(Greeting("shithead-lan", 1))

    async with peer(1) as ann, server(greet) as older:
        ann.keep_linked({key(2): [older]})
        [warning] = await events(ann, 1)
        assert "They must upgrade" in warning.text


async def test_each_failure_to_connect_names_its_cause():
    def speaking(protocol):
        async def greet(connection):
            await connection.receive_greeting()
            await connection.send(Greeting("shithead-lan", protocol, "9.1"))

        return server(greet)

    async with peer(1) as ann, peer(2, table=None) as bo, peer(3, table=None) as lost:
        ann.admit = lambda who: f"No room for {who[:4]}.\x1b"
        with socket.create_server((LOOPBACK, 0)) as sock:
            closed = Endpoint(*sock.getsockname())
        async with speaking(99) as newer, speaking(1) as older:
            for endpoints, cause in [
                ([closed], "refused the connection"),
                ([closed, newer], r"newer shithead-lan \(9.1\) than yours \(\d.*You must upgrade"),
                ([older], "They must upgrade"),
                (at(ann), rf"^No room for {key(2)[:4]}\.$"),
                (at(bo), "is you"),
                (at(lost), "not at a table yet"),
            ]:
                with pytest.raises(Failure, match=cause):
                    await bo.connect(endpoints)
        assert bo.table is None


async def test_silence_is_a_time_out(mock_clock):
    async def stall(_connection):
        mock_clock.jump(limits.HANDSHAKE_SECONDS)
        await trio.sleep_forever()

    async with peer(1) as ann, server(stall) as mute:
        with pytest.raises(Failure, match="did not answer in time"):
            await ann.connect([mute])


async def test_a_code_is_needed_and_forgives_case_spaces_and_hyphens():
    code = make_code()
    assert re.fullmatch(r"[a-z]+-[a-z]+-\d{3}", code)
    async with peer(1, code=code) as ann, peer(2, table=None) as bo:
        with pytest.raises(CodeNeeded):
            await bo.connect(at(ann))
        bo.code = code + "1"
        with pytest.raises(WrongCode):
            await bo.connect(at(ann))
        bo.code = code.upper().replace("-", " ", 1).replace("-", "")
        await bo.connect(at(ann))
        assert await events(ann, 1) == [Linked(key(2))]


async def test_a_peer_with_a_code_never_settles_for_an_open_link():
    async def wave_through(connection):
        await answer_as(3, connection)
        await connection.receive(handshake.KNOCK)
        await connection.send(handshake.Welcome(TABLE, None))

    async with peer(1) as ann, peer(2, code="otter") as bo, server(wave_through) as eager:
        for endpoints in (at(ann), [eager]):
            with pytest.raises(Failure, match="has no code"):
                await bo.connect(endpoints)


async def test_a_man_in_the_middle_cannot_relay_the_code():
    async def relay(connection):
        await answer_as(3, connection)
        onward = (await call(ann, 3)).connection
        for source, target in [(connection, onward), (onward, connection)] * 2:
            await target.write(await source.read_line(9999) + b"\n")

    async with peer(1, code="otter") as ann, peer(2, code="otter") as bo, server(relay) as middle:
        with pytest.raises(WrongCode):
            await bo.connect([middle])
        assert ann.events.statistics().current_buffer_used == 0


async def test_broken_off_guesses_count_but_do_not_lock_a_member_out():
    async with peer(1, code="otter") as ann, peer(2, code="otter") as bo:
        for seed in range(limits.WRONG_CODES_AN_ADDRESS):
            connection = (await call(ann, 10 + seed)).connection
            await connection.send(handshake.Knock(None, 1, b"A" + bytes([seed]) * 32))
            await connection.hang_up()
            connection.close()
        with pytest.raises(Failure, match="too many wrong codes"):
            await bo.connect(at(ann))
        ann.keep_linked({key(2): []})
        assert await bo.connect(at(ann)) == key(1)


async def test_guesses_are_limited_in_all_and_forgotten_in_time(mock_clock):
    guesses = GuessLimiter()
    for _ in range(100):
        guesses.count("10.0.0.99", member=False)
    assert guesses.allowed("10.0.0.1", member=False)
    for host in range(limits.WRONG_CODES_IN_ALL - limits.WRONG_CODES_AN_ADDRESS):
        guesses.count(f"10.0.1.{host}", member=False)
    assert not guesses.allowed("10.0.0.1", member=False)
    assert guesses.allowed(key(1), member=True)
    mock_clock.jump(limits.WRONG_CODE_SECONDS + 1)
    assert guesses.allowed("10.0.0.99", member=False)


def test_the_examples_in_the_specification_are_what_is_sent():
    text = (Path(__file__).parents[3] / "protocol" / "link.md").read_text(encoding="utf-8")
    tagged = handshake.Knock | handshake.Challenge | handshake.Proof | handshake.Welcome
    examples = [line.encode() for line in text.splitlines() if line.startswith('{"')]
    assert examples
    for line in examples:
        kind = Greeting if b'"game"' in line else tagged | handshake.Refused | handshake.Settle
        assert msgspec.json.encode(msgspec.json.decode(line, type=kind)) == line


def test_the_key_file_is_encrypted_and_deleted(monkeypatch):
    written = {}
    write = Path.write_bytes
    monkeypatch.setattr(
        Path, "write_bytes", lambda path, data: write(path, written.setdefault(path, data))
    )
    credentials = Credentials(identity(1))
    credentials.context(credentials.certificate, answering=True)
    [(path, data)] = written.items()
    assert not path.parent.exists()
    with pytest.raises(TypeError, match="encrypted"):
        load_pem_private_key(data, None)
