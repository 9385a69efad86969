"""Who is at the table and who hosts it, from the presences and lobbies that peers publish."""

from collections.abc import Collection

from shithead_lan import limits
from shithead_lan.table.messages import Lobby, Member, Presence
from shithead_lan.table.terms import check_table


class Gathering:
    def __init__(self, key: str, lobby: Lobby | None, now: float) -> None:
        self._key = key
        self.lobby = lobby
        self.presences: dict[str, Presence] = {}
        self._heard_at: dict[str, float] = {}
        self._awake_since = now
        self._lobbies = {lobby.author: lobby} if lobby else {}

    @property
    def members(self) -> tuple[Member, ...]:
        return self.lobby.members if self.lobby else ()

    @property
    def hosting(self) -> bool:
        return self.lobby is not None and self.lobby.author == self._key

    def member(self, key: str) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def wake(self, now: float) -> None:
        self._awake_since = now

    def has_just_arrived(self, now: float) -> bool:
        """Everybody gets the benefit of the doubt for a while after this peer arrives or wakes."""
        return now - self._awake_since < limits.SILENCE_SECONDS

    def is_here(self, key: str, now: float) -> bool:
        if key in self.presences and self.presences[key].leaving:
            return False
        heard = key in self._heard_at and now - self._heard_at[key] < limits.SILENCE_SECONDS
        return heard or key == self._key or self.has_just_arrived(now)

    def is_news(self, link: str, message: Presence | Lobby) -> bool:
        """Whether to take a message, should its signature hold."""
        author = message.author
        held = (self.presences if isinstance(message, Presence) else self._lobbies).get(author)
        if held and message.count <= held.count:
            return False
        if isinstance(message, Lobby):
            # A newcomer takes the first host that it hears of on trust.
            return not self.lobby or author == self.lobby.author or author in self.lobby.heirs
        if held or author == link or self._is_listed(author):
            return author != self._key
        via = self.member(link)
        return bool(via and via.seats) and len(self.presences) < limits.LINKS

    def take(self, message: Presence | Lobby, now: float) -> None:
        """Raises Junk."""
        if isinstance(message, Presence):
            self.presences[message.author], self._heard_at[message.author] = message, now
            return
        check_table(message.settings, message.members)
        self._lobbies[message.author] = message
        if self.lobby is None or self.lobby.author == message.author:
            self.lobby = message

    def follow(self, lobby: Lobby) -> None:
        self.lobby = self._lobbies[lobby.author] = lobby

    def forget_absent(self, keep: Collection[str], now: float) -> None:
        for key, heard_at in list(self._heard_at.items()):
            listed = key in keep or key == self._key or self._is_listed(key)
            if not listed and now - heard_at >= limits.SILENCE_SECONDS:
                del self.presences[key], self._heard_at[key]
        self._lobbies = {key: held for key, held in self._lobbies.items() if self._is_listed(key)}

    def settle_host(self, now: float) -> str | None:
        """Follow the best claim to be host. Returns who should host, or None if nobody can."""
        assert self.lobby
        heirs = [key for key in self.lobby.heirs if self.is_here(key, now)]
        following = {key: self.presences[key].host for key in heirs if key in self.presences}
        claims = [key for key in heirs if following.get(key) == key and key in self._lobbies]
        if self.lobby.author not in claims and self.is_here(self.lobby.author, now):
            claims.insert(0, self.lobby.author)
        if not claims:
            return heirs[0] if heirs else None
        # After a split there may be two. The larger following wins, and then the earlier heir.
        self.lobby = self._lobbies[max(claims, key=list(following.values()).count)]
        return self.lobby.author

    def _is_listed(self, key: str) -> bool:
        lobby = self.lobby
        return bool(lobby and (key == lobby.author or key in lobby.heirs or self.member(key)))
