"""Compiling a bot, or running the build commands of its folder."""

import os
from contextlib import suppress
from pathlib import PurePath

import msgspec

from shithead_lan.errors import Failure
from shithead_lan.players.base import Checkpoint, no_checkpoint
from shithead_lan.players.external.limits import BUILD_SECONDS
from shithead_lan.players.external.process import (
    BotProcess,
    Countdown,
    LineTooLong,
    ProcessExited,
)
from shithead_lan.players.external.program import Program
from shithead_lan.text import quoted


class BuildFailed(Failure):
    """`stderr` has more of what the compiler said than the message has room for."""

    def __init__(self, message: str, stderr: str = "") -> None:
        super().__init__(message)
        self.stderr = stderr


def build(program: Program, checkpoint: Checkpoint = no_checkpoint) -> None:
    """Run each of the program's build commands. Raises BuildFailed."""
    failed = f"The bot {quoted(program.name, 200)} could not be built"
    for command in program.build:
        try:
            process = BotProcess(
                msgspec.structs.replace(program, arguments=command), None, checkpoint
            )
        except OSError as error:
            tool = quoted(PurePath(command[0]).name)
            raise BuildFailed(
                f"{failed}, since {tool} cannot be run: {error.strerror}. Install it."
            ) from None
        try:
            _wait_for(process)
        except TimeoutError:
            raise BuildFailed(f"{failed} within {BUILD_SECONDS} s. Build less.") from None
        finally:
            status = process.close(patient=True)
        if status != 0:
            error_line = _first_error(process.stderr, program)
            raise BuildFailed(f"{failed}: {error_line}. Mend that error.", process.stderr)


def _wait_for(process: BotProcess) -> None:
    countdown = Countdown(BUILD_SECONDS)
    with suppress(ProcessExited):
        while True:
            with suppress(LineTooLong):
                process.receive(countdown)


def _first_error(stderr: str, program: Program) -> str:
    lines = stderr.replace(f"{program.folder}{os.sep}", "").strip().splitlines()
    errors = [line for line in lines if "error" in line.lower()] or lines
    return quoted(errors[0].strip(), 300) if errors else "a command failed and printed nothing"
