"""Notices who has joined, left, fallen silent or come back, and whether the fault is here."""

import math
from collections.abc import Iterable, Iterator

from shithead_lan import limits
from shithead_lan.table.lobby.membership import Connection
from shithead_lan.table.view import TableView
from shithead_lan.table.wire.messages import Lobby, Member
from shithead_lan.text import counted, listed

# When the fault is here, the others fall silent, and come back, up to this long apart.
_A_MOMENT = limits.AWAY_SECONDS / 2


class ComingsAndGoings:
    """Owns whom the person has been told about, and what they see as their `connection`."""

    def __init__(self, table: TableView) -> None:
        self.connection: Connection = "online"
        self._table = table
        self._known: dict[str, tuple[str, Member]] | None = None  # with the name that it went by
        self._away: set[str] = set()
        self._dropped: set[str] = set()
        self._told_of_leaving: set[str] = set()
        self._offline_at = -math.inf

    def set_dropped(self, keys: Iterable[str]) -> None:
        """The game has gone on without these, and the person has been told that."""
        self._dropped = set(keys)

    def leaving_of(self, key: str) -> str:
        """The sentence for a host who has left. It is not said again when the lobby drops them."""
        self._told_of_leaving.add(key)
        name, member = (self._known or {}).get(key, (self._table.name_of(key), None))
        return _has_left(name, member)

    def members_changed(self, lobby: Lobby, now: float) -> Iterator[str]:
        table = self._table
        before = self._known
        others = [member for member in lobby.members if member.key != table.key]
        self._known = {member.key: (table.name_of(member.key), member) for member in others}
        if before is None:
            return
        for key, (name, _) in self._known.items():
            if key not in before:
                yield f"{name} has joined."
        for key, (name, member) in before.items():
            if key not in self._known:
                yield from self._departure(name, member, now)

    def absences(self, lobby: Lobby, now: float) -> Iterator[str]:
        table = self._table
        self._check_connection(now)
        if self._is_offline(now):
            return
        for key in self._with_a_place(lobby):
            attendance = table.attendance(key, now)
            if attendance.state == "here" and key in self._away:
                self._away.remove(key)
                yield f"{table.name_of(key)} is back."
            elif attendance.until and key not in self._away | self._dropped:
                self._away.add(key)
                seconds = counted(max(1, round(attendance.until - now)), "second")
                name = table.name_of(key)
                yield f"{name} is not answering. They have {seconds} to reconnect or resume."

    def _is_offline(self, now: float) -> bool:
        """Now or just lately, so that the others' silence says nothing about them."""
        return now - self._offline_at < limits.AWAY_SECONDS

    def _with_a_place(self, lobby: Lobby) -> list[str]:
        """The others for whom the table would wait."""
        game = self._table.game
        if game:
            keys = list(game.config.keys)
        else:
            keys = [m.key for m in lobby.members if m.seats or m.key == lobby.author]
        return [key for key in keys if key != self._table.key]

    def _departure(self, name: str, member: Member, now: float) -> Iterator[str]:
        key = member.key
        said_goodbye = self._table.attendance(key, now).state == "left"
        if said_goodbye or not (key in self._away or self._is_offline(now)):
            if key not in self._told_of_leaving:
                yield _has_left(name, member)
        elif key in self._away - self._dropped:
            yield f"{name} did not come back in time."
        self._away.discard(key)
        self._told_of_leaving.discard(key)

    def _check_connection(self, now: float) -> None:
        table = self._table
        self.connection = table.connection(now)
        keys = [*(self._known or ()), *(table.game.config.keys if table.game else ())]
        if not any(table.attendance(key, now).state == "away" for key in keys):
            return
        if table.me.is_unplugged or table.connection(now + _A_MOMENT) == "offline":
            self.connection = "offline"
            self._offline_at = now
        elif now - self._offline_at < _A_MOMENT:
            self.connection = "offline"


def _has_left(name: str, member: Member | None) -> str:
    bots = [seat.name for seat in member.seats if seat.added] if member else []
    if not bots:
        return f"{name} has left."
    noun = "bot" if len(bots) == 1 else "bots"
    return f"{name} has left, with the {noun} {listed(bots)}."
