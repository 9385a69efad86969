"""From a bare connection to a proven peer of this table. protocol/link.md is the specification."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.net.addresses import HIGHEST_PORT
from shithead_lan.net.transport.connection import LineConnection, ProtocolError
from shithead_lan.net.transport.greeting import own_greeting, version_advice
from shithead_lan.net.transport.join_code import CodeExchange, GuessLimiter
from shithead_lan.net.transport.tls import Credentials, key_of
from shithead_lan.table_id import TableId
from shithead_lan.text import tidy

Reason = Literal[
    "no_table",
    "other_table",
    "same_key",
    "too_far",
    "busy",
    "code_needed",
    "no_code",
    "wrong_code",
    "too_many_guesses",
    "turned_away",
]


class CodeNeeded(Failure):
    """The table is private and no code was given."""


class WrongCode(Failure):
    """The two ends have different codes."""


class TurnedAway(Failure):
    """The table does not want this key, and has said why."""


class TooFar(Failure):
    """The table is open, and the caller is a stranger from another network."""


class OtherVersion(Failure):
    """The two ends speak different peer protocols."""


class SameKey(Failure):
    """The peer that answered has the caller's own key."""


class Knock(msgspec.Struct, tag="knock"):
    table: TableId | None
    port: Annotated[int, msgspec.Meta(ge=1, le=HIGHEST_PORT)]
    spake: bytes | None


class Challenge(msgspec.Struct, tag="challenge"):
    spake: bytes


class Proof(msgspec.Struct, tag="proof"):
    proof: bytes


class Welcome(msgspec.Struct, tag="welcome"):
    table: TableId
    proof: bytes | None


class Refused(msgspec.Struct, tag="refused"):
    reason: Reason
    text: str = ""


class Settle(msgspec.Struct, tag="settle"):
    linked: bool


KNOCK = msgspec.json.Decoder(Knock)
SETTLE = msgspec.json.Decoder(Settle)
_PROOF = msgspec.json.Decoder(Proof)
_REPLY = msgspec.json.Decoder(Challenge | Welcome | Refused)

_EXPLANATIONS: dict[Reason, str] = {
    "no_table": "The player at {where} is not at a table yet. Use the host's address.",
    "other_table": "{where} is now at another table. `shithead-lan list` shows the open ones.",
    "same_key": "The player at {where} is you. Go back to the terminal where that game is running.",
    "too_far": (
        "The table at {where} takes new players only from its own network, and you are calling "
        "through a router or a VPN. Join the same Wi-Fi, or ask the host to open the table with "
        "--private and give you its code."
    ),
    "busy": "The table at {where} has too many connections. Try again in a moment.",
    "code_needed": (
        "The table at {where} is private. Get its code from a player, and give it with --code "
        "or in SHITHEAD_LAN_CODE."
    ),
    "no_code": (
        "The table at {where} has no code, so it may not be the one you were invited to. "
        "To join it anyway, leave out --code and unset SHITHEAD_LAN_CODE."
    ),
    "wrong_code": "That is not the code of the table at {where}. Check it with a player there.",
    "too_many_guesses": (
        "The table at {where} has had too many wrong codes. Wait a minute and try again."
    ),
    "turned_away": "The table at {where} turned you away. Ask its host why.",
}
_FAILURES: dict[Reason, type[Failure]] = {
    "code_needed": CodeNeeded,
    "wrong_code": WrongCode,
    "same_key": SameKey,
    "too_far": TooFar,
}


class HandshakeRejected(Exception):
    """Raised on the answering side, to be sent to the caller."""

    def __init__(self, reason: Reason, text: str = "") -> None:
        self.message = Refused(reason, tidy(text, limits.CHAT_CHARACTERS))


@dataclass(frozen=True)
class AuthenticatedPeer:
    """A connection under TLS, to the holder of `key`."""

    connection: LineConnection
    key: str
    certificates: tuple[bytes, bytes]  # The caller's, then the answerer's.

    def failure(self, reason: Reason, text: str = "") -> Failure:
        said = tidy(text, limits.CHAT_CHARACTERS) if reason == "turned_away" else ""
        sentence = _EXPLANATIONS[reason].format(where=self.connection.remote)
        return TurnedAway(said) if said else _FAILURES.get(reason, Failure)(sentence)


async def call(
    connection: LineConnection, credentials: Credentials, expected: str | None
) -> AuthenticatedPeer:
    """Swaps certificates and starts TLS, with the expected key or else with anybody."""
    await connection.send(own_greeting(credentials.certificate))
    theirs = await connection.receive_greeting()
    advice = version_advice(theirs.protocol, theirs.version)
    if advice:
        raise OtherVersion(f"The table at {connection.remote} {advice}")
    certificate = theirs.certificate or b""
    key = key_of(certificate)
    if expected not in (None, key):
        raise ProtocolError("somebody else answered")
    await connection.start_tls(credentials.context(certificate, answering=False), certificate)
    return AuthenticatedPeer(connection, key, (credentials.certificate, certificate))


async def answer(
    connection: LineConnection, credentials: Credentials, certificate: bytes
) -> AuthenticatedPeer:
    """The other half of `call`, once its greeting has been read."""
    key = key_of(certificate)
    context = credentials.context(certificate, answering=True)
    await connection.send(own_greeting(credentials.certificate))
    await connection.start_tls(context, certificate)
    return AuthenticatedPeer(connection, key, (certificate, credentials.certificate))


async def knock(peer: AuthenticatedPeer, table: str | None, code: str | None, port: int) -> str:
    """Asks to be let in, and returns the table's id."""
    exchange = None if code is None else CodeExchange(code, *peer.certificates, answering=False)
    await peer.connection.send(Knock(table, port, exchange.opening if exchange else None))
    reply = await peer.connection.receive(_REPLY)
    expected = None
    if exchange and isinstance(reply, Challenge):
        mine, expected = exchange.proofs(reply.spake)
        await peer.connection.send(Proof(mine))
        reply = await peer.connection.receive(_REPLY)
    if isinstance(reply, Refused):
        raise peer.failure(reply.reason, reply.text)
    if not isinstance(reply, Welcome):
        raise ProtocolError("a challenge out of turn")
    if exchange and expected is None:
        raise peer.failure("no_code")
    if expected and not hmac.compare_digest(expected, reply.proof or b""):
        raise peer.failure("wrong_code")
    if table not in (None, reply.table):
        raise peer.failure("other_table")
    return reply.table


async def check_code(
    peer: AuthenticatedPeer,
    knocked: Knock,
    code: str | None,
    guesses: GuessLimiter,
    *,
    member: bool,
) -> bytes | None:
    """Makes the caller prove the code, if there is one, and returns our own proof of it."""
    if code is None:
        if knocked.spake is not None:
            raise HandshakeRejected("no_code")
        return None
    if knocked.spake is None:
        raise HandshakeRejected("code_needed")
    guesser = peer.key if member else peer.connection.remote.address

    def check_limit() -> None:
        if not guesses.allowed(guesser, member=member):
            raise HandshakeRejected("too_many_guesses")

    check_limit()
    try:
        return await _challenge(peer, knocked.spake, code, check_limit)
    except BaseException:  # An attempt that is abandoned or times out counts as a wrong one.
        guesses.count(guesser, member=member)
        raise


async def _challenge(
    peer: AuthenticatedPeer, opening: bytes, code: str, check_limit: Callable[[], None]
) -> bytes:
    exchange = CodeExchange(code, *peer.certificates, answering=True)
    mine, expected = exchange.proofs(opening)
    await peer.connection.send(Challenge(exchange.opening))
    theirs = await peer.connection.receive(_PROOF)
    check_limit()  # Again, or guesses made side by side would all be judged.
    if not hmac.compare_digest(expected, theirs.proof):
        raise HandshakeRejected("wrong_code")
    return mine
