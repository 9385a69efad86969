"""Opens a game's log under the rules of the version that it was started with."""

from shithead_lan.table.log.log import Log
from shithead_lan.table.log.version1 import Version1Log
from shithead_lan.table.log.version2 import Version2Log
from shithead_lan.table.wire.messages import Start

_LOGS: dict[int, type[Log]] = {1: Version1Log, 2: Version2Log, 3: Log}
VERSIONS = frozenset(_LOGS)


def open_log(start: Start) -> Log:
    """Raises InvalidMessage."""
    return _LOGS[start.protocol](start)
