"""Who is at the table, from the presences and lobbies that peers publish."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from shithead_lan import limits
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import BadRules, check_rules
from shithead_lan.table.log.config import check_table, players_of, unused_name
from shithead_lan.table.silence import SilenceTimers
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import (
    Chat,
    Lobby,
    Member,
    Presence,
    Refusal,
    SeatOffer,
    Start,
)

Connection: TypeAlias = Literal["online", "offline", "unsure"]

# A vote against the host has this long to find others, before its voter can be removed.
_SECONDS_A_VOTER_IS_SAFE = 60


class Attendance(NamedTuple):
    """Whether a peer is at the table.

    One that is `away` is silent, and its place is held `until` a time, or None once that is up.
    One that is `gone` has lost its place, and one that has `left` said goodbye.
    """

    state: Literal["here", "away", "gone", "left"]
    until: float | None = None

    @classmethod
    def away(cls, until: float, now: float) -> "Attendance":
        return cls("away", until if until > now else None)


def has_person(peers: Iterable[Member | Presence]) -> bool:
    return any(seat.bot is None for peer in peers for seat in peer.seats)


def has_own_seat(seats: Iterable[SeatOffer]) -> bool:
    """Whether one of a peer's seats is its player's, and not that of a bot which it added."""
    return any(not seat.added for seat in seats)


def electorate(lobby: Lobby) -> list[str]:
    """Those with a say in who hosts: heirs with a person in a seat. Anybody can make a new key."""
    seated = {member.key for member in lobby.members if has_person([member])}
    return [key for key in lobby.heirs if key in seated]


class Membership:
    """The latest presence and lobby of each peer, and the `lobby` that this one follows.

    A peer is *here* while its presences arrive. After that its place is *held* for a grace time,
    which leaves out any time in which this peer heard nobody at all.
    """

    def __init__(self, key: str, lobby: Lobby | None, now: float) -> None:
        self.key = key
        self.lobby: Lobby | None = None
        self.presences: dict[str, Presence] = {}
        self.lobbies: dict[str, Lobby] = {}
        self._timers = SilenceTimers[str](limits.AWAY_SECONDS)
        self._back_at: dict[str, float] = {}
        self._settled: set[str] = set()
        self._heirs_at_last_deal_with: dict[str, tuple[str, ...]] = {}
        self._voted_at: dict[str, float] = {}
        if lobby:
            self.follow(lobby, now)

    @property
    def members(self) -> tuple[Member, ...]:
        return self.lobby.members if self.lobby else ()

    @property
    def heirs(self) -> tuple[str, ...]:
        return self.lobby.heirs if self.lobby else ()

    @property
    def host(self) -> str | None:
        return self.lobby.author if self.lobby else None

    @property
    def hosting(self) -> bool:
        return self.host == self.key

    @property
    def screens_newcomers(self) -> bool:
        """Whether unknown keys wait for a yes: whoever was removed can make a new key."""
        refused = self.lobby.refused if self.lobby else ()
        return any(refusal.why == "removed" for refusal in refused)

    @property
    def hold_seconds(self) -> float:
        """How long a silent member keeps its place: at least the time to find a link dead."""
        grace = self.lobby.settings.grace_ms / 1000 if self.lobby else 0
        return max(grace, limits.SILENCE_SECONDS)

    @property
    def listed(self) -> list[str]:
        """The host, its heirs and the members: all whom this peer keeps looking for."""
        if self.lobby is None:
            return []
        keys = [*self.lobby.heirs, self.lobby.author, *(member.key for member in self.members)]
        return list(dict.fromkeys(keys))

    def member(self, key: str) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def refusal_of(self, key: str) -> Refusal | None:
        refused = self.lobby.refused if self.lobby else ()
        return next((refusal for refusal in refused if refusal.key == key), None)

    def needs_approval(self, key: str) -> bool:
        """Whether the host has yet to say yes to this key."""
        # Not the lobby's `players`, to which two keys can add others by signing a result.
        return self.screens_newcomers and key not in self.listed

    def attendance(self, key: str, now: float) -> Attendance:
        if self.has_left(key):
            return Attendance("left")
        if self.is_here(key, now):
            return Attendance("here")
        if key != self.host and not self.member(key):
            return Attendance("gone")
        if self.is_away(key, now):
            return Attendance.away(self.held_until(key), now)
        return Attendance("here")

    def has_left(self, key: str) -> bool:
        return key in self.presences and self.presences[key].leaving

    def is_here(self, key: str, now: float) -> bool:
        is_heard = key in self.presences and not self._timers.is_away(key, now)
        return (key == self.key or is_heard) and not self.has_left(key)

    def is_away(self, key: str, now: float) -> bool:
        """Unlike `not is_here`, this gives a peer that has just been listed time to be heard."""
        return key != self.key and self._timers.is_away(key, now) and not self.has_left(key)

    def is_held(self, key: str, now: float) -> bool:
        return not self.has_left(key) and (key == self.key or now < self.held_until(key))

    def hears_anybody(self, now: float) -> bool:
        return any(self.is_here(key, now) for key in self.presences if key != self.key)

    def is_only_watching(self, key: str) -> bool:
        offer = self.presences.get(key)
        return offer is None or not has_own_seat(offer.seats)

    def is_ready(self, key: str) -> bool:
        """Whether its latest presence asks this host for a game under these settings."""
        presence = self.presences.get(key)
        if not (presence and presence.ready and self.lobby):
            return False
        return presence.host == self.host and presence.ready == codec.digest(self.lobby.settings)

    def is_safe_from_removal(self, key: str, now: float) -> bool:
        """Whether it is here, with a recent vote against the host."""
        if key not in self._voted_at or not self.is_here(key, now):
            return False
        presence = self.presences[key]
        is_recent = now - self._voted_at[key] < _SECONDS_A_VOTER_IS_SAFE
        return is_recent and presence.votes_against == self.host and has_person([presence])

    def proposal(self, now: float) -> tuple[str, Rules] | None:
        """The first that the host has neither taken nor declined, and whose it is."""
        for member in self.members:
            presence = self.presences.get(member.key)
            rules = presence.proposal if presence else None
            if rules and self.is_open(rules) and self.is_here(member.key, now):
                return member.key, rules
        return None

    def is_open(self, proposal: Rules) -> bool:
        assert self.lobby
        is_declined = codec.digest(proposal) in self.lobby.declined
        return proposal != self.lobby.settings.rules and not is_declined

    def silent_since(self, key: str) -> float:
        return self._timers.counted_from(key)

    def held_until(self, key: str) -> float:
        return self.silent_since(key) + self.hold_seconds

    def has_been_with_us(self, key: str) -> bool:
        """Whether it settled under this peer's host, and has not been away since."""
        return key in self._settled

    def heirs_shared_with(self, rival: str) -> list[str]:
        """The heirs that another host knows too. It cannot disown those that it was dealt with."""
        theirs = {*self.lobbies[rival].heirs, *self._heirs_at_last_deal_with.get(rival, ())}
        return [key for key in self.heirs if key in theirs]

    def connection(self, now: float) -> Connection:
        """Several peers that fall silent together point to a fault here. One does not."""
        others = [key for key in self.presences if key != self.key and not self.has_left(key)]
        if not others or any(self.is_here(key, now) for key in others):
            return "online"
        last = max(map(self._timers.heard_at, others))
        vanished = [k for k in others if last - self._timers.heard_at(k) < limits.AWAY_SECONDS]
        if len(vanished) > 1:
            return "offline"
        return "unsure" if self.member(vanished[0]) else "online"

    def host_of(self, key: str) -> str | None:
        if self.lobby and (key == self.key or key not in self.presences):
            return self.lobby.author
        return self.presences[key].host

    def possible_hosts(self) -> list[str]:
        """In order of seniority. An heir may follow somebody who came while this peer was away."""
        if self.lobby is None:
            return []
        known = [*self.lobby.heirs, self.lobby.author]
        return list(dict.fromkeys([*known, *filter(None, map(self.host_of, known))]))

    def name_of(self, key: str) -> str:
        """A peer goes by its own seat's name, which the table has made unique."""
        owners = [(member.key, seat.added) for member in self.members for seat in member.seats]
        if (key, False) in owners:
            return players_of(self.members)[owners.index((key, False))].name
        known = self.member(key) or self.presences.get(key)
        return self.watchers().get(key) or (known.name if known else "The host")

    def watchers(self) -> dict[str, str]:
        """Spectators' names by key. People are removed by name, so no name is there twice."""
        watchers = [member for member in self.members if not member.seats]
        players = [player.name for player in players_of(self.members)] if watchers else []
        names: dict[str, str] = {}
        for member in watchers:
            names[member.key] = unused_name(member.name, [*players, *names.values()])
        return names

    def is_news(self, link: str, message: Presence | Lobby) -> bool:
        """Whether to take a message, should its signature hold."""
        author = message.author
        latest = self.presences if isinstance(message, Presence) else self.lobbies
        held = latest.get(author)
        if held and message.count <= held.count:
            return False
        if isinstance(message, Lobby):
            # A newcomer takes the first host that it hears of on trust.
            return not self.lobby or author in self.possible_hosts()
        if held or author == link or self.member(author) or author in self.possible_hosts():
            return True
        via = self.member(link)
        return bool(via and via.seats) and len(self.presences) < limits.LINKS

    def is_repeat(self, note: Presence | Lobby | Chat) -> bool:
        """Whether a note says only that its author is still here."""
        held = self.presences.get(note.author)
        return held is not None and note == replace(held, count=note.count, sig=note.sig)

    def take(self, message: Presence | Lobby, now: float) -> None:
        """Raises InvalidMessage."""
        if isinstance(message, Presence):
            self._hear(message, now)
            return
        held = self.lobbies.get(message.author)
        if not held or (held.settings, held.members) != (message.settings, message.members):
            check_table(message.settings, message.members)
        self.lobbies[message.author] = message
        if self.host in (None, message.author) and not self._removes_a_voter(message, now):
            self.follow(message, now)

    def follow(self, lobby: Lobby, now: float) -> None:
        if self.host != lobby.author:
            self._settled.clear()
            self._voted_at.clear()
        self.lobby = lobby
        self.lobbies[lobby.author] = lobby
        self._timers.watch(self.listed, now)

    def note_deal(self, start: Start) -> None:
        self._voted_at.clear()
        for key in (start.author, *(peer.key for peer in start.peers)):
            self._heirs_at_last_deal_with[key] = self.heirs

    def wake(self, now: float) -> None:
        self._timers.restart(now)
        self._back_at = dict.fromkeys(self._back_at, now)
        self._settled.clear()

    def forget_absent(self, keep: Collection[str], now: float) -> None:
        kept = {self.key, *keep, *self.listed, *self.possible_hosts()}
        for key in self.presences.keys() - kept:
            if now - self._timers.heard_at(key) >= limits.SILENCE_SECONDS:
                del self.presences[key]
                del self._back_at[key]
                self._settled.discard(key)
        self._timers.keep({*kept, *self.presences})
        self.lobbies = {key: lobby for key, lobby in self.lobbies.items() if key in kept}

    def _removes_a_voter(self, lobby: Lobby, now: float) -> bool:
        """Whether a lobby drops somebody with a recent vote against its host."""
        kept = set(electorate(lobby)) - {refusal.key for refusal in lobby.refused}
        return any(self.is_safe_from_removal(key, now) for key in self._voted_at.keys() - kept)

    def _hear(self, presence: Presence, now: float) -> None:
        key = presence.author
        before = self.presences.get(key)
        if presence.proposal and not (before and before.proposal == presence.proposal):
            try:
                check_rules(presence.proposal)
            except BadRules as error:
                raise InvalidMessage(f"it proposes rules that make no sense: {error}") from None
        if not before or self._timers.is_away(key, now):
            self._back_at[key] = now
            self._settled.discard(key)
        self.presences[key] = presence
        if key in self.heirs and presence.votes_against == self.host and self.member(key):
            self._voted_at.setdefault(key, now)
        # What comes just after an absence may be old, and passed on by somebody else.
        is_fresh = now - self._back_at[key] >= limits.SILENCE_SECONDS
        if is_fresh and self.lobby and presence.host == self.lobby.author:
            self._settled.add(key)
        others = [other for other in self.listed if other != self.key]
        outage = self._timers.hear(key, now, others, enough=1)
        if outage:
            self._timers.excuse(outage, now)
