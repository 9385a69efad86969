"""Telling a bot's answers from the rest of what it prints."""

from typing import Any, TypeVar

import msgspec

from shithead_lan.players.messages import HelloReply, MoveReply
from shithead_lan.text import quoted, tidy

Reply = TypeVar("Reply", HelloReply, MoveReply)

_SHOWN = 120
_KEYS_OF_ANSWERS = frozenset(["do", "move", "protocol"])
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode


class Malformed(Exception):
    """The message finishes a sentence that begins with the bot's name."""


def shown(line: bytes) -> str:
    return quoted(line[: 4 * _SHOWN].decode(errors="replace"), _SHOWN)


def as_message(line: bytes) -> dict[str, Any] | None:
    """The line as an object that is, or is meant to be, a message. None for debug text."""
    if not line.startswith(b"{"):
        return None
    try:
        fields = _decode_object(line)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None
    return fields if "type" in fields or not _KEYS_OF_ANSWERS.isdisjoint(fields) else None


def looks_like(line: bytes, wanted: type[Reply]) -> bool:
    """Whether a line that is not JSON was probably meant as this answer."""
    tag = str(wanted.__struct_config__.tag).encode()
    return b"{" in line and b"type" in line and tag in line


def as_reply(line: bytes, message: dict[str, Any], wanted: type[Reply], turn: int) -> Reply | None:
    """The answer that is awaited. None for a message of another type or to an earlier turn."""
    kind, answers = message.get("type"), message.get("id")
    if type(answers) is int and 0 < answers < turn:
        return None
    if not isinstance(kind, str):
        raise Malformed(f'answered {shown(line)}, which has no "type"')
    if kind != wanted.__struct_config__.tag:
        return None
    try:
        reply = msgspec.convert(message, wanted)
    except msgspec.ValidationError as error:
        raise Malformed(f"answered {shown(line)}: {tidy(str(error), _SHOWN)}") from None
    if isinstance(reply, MoveReply) and reply.id != turn:
        raise Malformed(f"answered {shown(line)}, but the turn's id is {turn}")
    return reply
