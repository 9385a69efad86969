"""Messages as bytes: canonical JSON, hashes and signatures."""

import hashlib
import json
from typing import Any, TypeVar

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

from shithead_lan import limits
from shithead_lan.table.wire.messages import Message, Signed
from shithead_lan.text import tidy

_Signed = TypeVar("_Signed", bound=Signed)
_Shape = TypeVar("_Shape")

# With ASCII keys and no floats, this is RFC 8785.
_canonical = msgspec.json.Encoder(order="sorted")
_messages: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


class InvalidMessage(Exception):
    """A line is malformed or badly signed. It proves nothing about anyone."""


class Signer:
    """An identity. Its public key, in hex, is the name by which other peers know it."""

    def __init__(self, private_key: Ed25519PrivateKey) -> None:
        self.private_key = private_key
        self.key = private_key.public_key().public_bytes_raw().hex()

    def sign(self, message: _Signed) -> _Signed:
        return msgspec.structs.replace(
            message, sig=self.private_key.sign(signed_bytes(message)).hex()
        )


def encode(message: Any) -> bytes:
    return _canonical.encode(message)


def decode(line: bytes) -> Message:
    if len(line) > limits.LINE_BYTES:
        raise InvalidMessage("the line is too long")
    return decode_exactly(line, _messages)


def decode_exactly(line: bytes, decoder: "msgspec.json.Decoder[_Shape]") -> _Shape:
    """Refuses a line that holds anything which its signatures would not cover."""
    try:
        message = decoder.decode(line)
        canonical = encode(message)
        if canonical != line and canonical != encode(json.loads(line, object_pairs_hook=_once)):
            raise InvalidMessage("it has a key that does not belong")
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise InvalidMessage(tidy(str(error), 120)) from None
    return message


def _once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Parsers differ on which of two values for one key they keep."""
    keys = dict(pairs)
    if len(keys) != len(pairs):
        raise InvalidMessage("it has a key twice")
    return keys


def digest(message: msgspec.Struct) -> str:
    """The hash of a message, without its signature."""
    return hashlib.sha256(signed_bytes(message)).hexdigest()


def check_signature(message: Signed) -> None:
    if not _verifies(message.author, message.sig, signed_bytes(message)):
        raise InvalidMessage("the signature is wrong")


def _verifies(key: str, signature: str, body: bytes) -> bool:
    try:
        VerifyKey(bytes.fromhex(key)).verify(body, bytes.fromhex(signature))
    except CryptoError:
        return False
    return True


def signed_bytes(message: msgspec.Struct) -> bytes:
    if isinstance(message, Signed):
        message = msgspec.structs.replace(message, sig="")
    return encode(message)
