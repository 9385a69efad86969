"""Telling a bot's answers from the rest of what it prints."""

import re
from typing import Any, TypeVar

import msgspec

from shithead_lan.players.external.messages import HelloReply, MoveReply
from shithead_lan.text import quoted, tidy

Reply = TypeVar("Reply", HelloReply, MoveReply)

_SHOWN = 120
_KEYS_OF_ANSWERS = frozenset(["do", "move", "protocol"])
_TEXT_FOR_A_NUMBER = re.compile(r"Expected `int`, got `str` - at `.*\.(\w+)`")
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode


class Malformed(Exception):
    """The message finishes a sentence that begins with the bot's name."""

    def __init__(self, cause: str, fix: str | None = None) -> None:
        super().__init__(cause)
        self.fix = fix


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
    return b"{" in line and names_type(line, wanted)


def names_type(line: bytes, wanted: type[Reply]) -> bool:
    return b"type" in line and str(wanted.__struct_config__.tag).encode() in line


def opens_object(line: bytes) -> bool:
    """Whether this is how pretty-printed JSON begins."""
    return line.startswith(b"{") and line.endswith((b"{", b"[", b","))


def as_reply(line: bytes, message: dict[str, Any], wanted: type[Reply], turn: int) -> Reply | None:
    """The answer that is awaited. None for a message of another type or to an earlier turn."""
    kind = message.get("type")
    answers = message.get("id")
    if type(answers) is int and 0 < answers < turn:
        return None
    if not isinstance(kind, str):
        raise Malformed(f'answered {shown(line)}, which has no "type"')
    if kind != wanted.__struct_config__.tag:
        return None
    try:
        reply = msgspec.convert(message, wanted)
    except msgspec.ValidationError as error:
        mistyped = _TEXT_FOR_A_NUMBER.fullmatch(str(error))
        if mistyped:
            cause = f'answered {shown(line)}, in which "{mistyped[1]}" is text'
            raise Malformed(cause, f'Write "{mistyped[1]}" as a number, without quotes.') from None
        raise Malformed(f"answered {shown(line)}: {tidy(str(error), _SHOWN)}") from None
    if isinstance(reply, MoveReply) and reply.id != turn:
        raise Malformed(f"answered {shown(line)}, but the turn's id is {turn}")
    return reply
