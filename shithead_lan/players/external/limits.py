"""The limits on bot programs. This imports nothing, so that `--help` can show them quickly."""

from typing import NamedTuple

HELLO_SECONDS = 10.0
# The usual time to load a model or a JVM. It is added to the limits for hello and the first move.
LOAD_SECONDS = 10.0
BUILD_SECONDS = 120


class Limits(NamedTuple):
    """The most that a confined program may use, with its descendants. Threads count too."""

    megabytes: int = 2048
    processes: int = 256
