"""A seccomp filter for the sandbox, which refuses the system calls that escape its limits.

Memory behind `memfd_create` or `shmget` counts against no process, and the kernel's keyring is
shared with whatever else the user runs. To an entry these calls seem not to exist.
"""

import errno
import platform
import struct
from typing import NamedTuple


class _Processor(NamedTuple):
    """Its number in the kernel's audit.h, and the numbers of the calls to refuse."""

    number: int
    calls: dict[str, int]


_PROCESSORS = {
    "x86_64": _Processor(
        0xC000003E,
        {"shmget": 29, "add_key": 248, "request_key": 249, "keyctl": 250, "memfd_create": 319},
    ),
    "aarch64": _Processor(
        0xC00000B7,
        {"shmget": 194, "add_key": 217, "request_key": 218, "keyctl": 219, "memfd_create": 279},
    ),
}
# x86-64 offers every call a second time, with this added to its number.
_FIRST_X32_CALL = 0x40000000

# Classic BPF instructions, the offsets in `seccomp_data` that they load, and the verdicts.
_LOAD = 0x20
_JUMP_IF_EQUAL = 0x15
_JUMP_IF_AT_LEAST = 0x35
_RETURN = 0x06
_CALL = 0
_PROCESSOR = 4
_ALLOW = 0x7FFF0000
_REFUSE = 0x00050000 | errno.ENOSYS


def syscall_filter() -> bytes | None:
    """The program that `bwrap --seccomp` takes, or None on any other kind of processor."""
    processor = _PROCESSORS.get(platform.machine())
    if processor is None:
        return None
    refuse = _instruction(_RETURN, _REFUSE)
    program = [
        _instruction(_LOAD, _PROCESSOR),
        _instruction(_JUMP_IF_EQUAL, processor.number, skip_if_true=1),
        refuse,
        _instruction(_LOAD, _CALL),
        _instruction(_JUMP_IF_AT_LEAST, _FIRST_X32_CALL, skip_if_false=1),
        refuse,
    ]
    for call in processor.calls.values():
        program += [_instruction(_JUMP_IF_EQUAL, call, skip_if_false=1), refuse]
    program.append(_instruction(_RETURN, _ALLOW))
    return b"".join(program)


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if_true, skip_if_false, value)
