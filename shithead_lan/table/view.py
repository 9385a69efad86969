"""All that can be read off a table: who is there, what it waits for, and the game in hand."""

from shithead_lan.game.rules.model import Rules
from shithead_lan.table.games import GameManager, GamePhase
from shithead_lan.table.lobby import succession
from shithead_lan.table.lobby.admission import Admission, LinkRefusal
from shithead_lan.table.lobby.client import LobbyClient
from shithead_lan.table.lobby.host import Countdown, LobbyHost
from shithead_lan.table.lobby.membership import Attendance, Connection
from shithead_lan.table.lobby.succession import HostVoteCount
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.scores.season import Season
from shithead_lan.table.wire.messages import Lobby, Member, Presence


class TableView:
    """The half of a `Table` that changes nothing."""

    def __init__(
        self, client: LobbyClient, host: LobbyHost, games: GameManager, admission: Admission
    ) -> None:
        self.key = client.key
        self.id = client.table
        self.me = client.me
        self.membership = client.membership
        self._client = client
        self._host = host
        self._games = games
        self._admission = admission

    @property
    def lobby(self) -> Lobby | None:
        return self.membership.lobby

    @property
    def phase(self) -> GamePhase:
        return self._games.phase

    @property
    def game(self) -> Replica | None:
        return self._games.current

    @property
    def previous_game(self) -> Replica | None:
        return self._games.previous

    @property
    def season(self) -> Season:
        """The games that count here. There must be a lobby."""
        return self._client.season

    @property
    def wants_game(self) -> bool:
        return self._client.readiness.wants_game

    @property
    def must_accept(self) -> bool:
        """The settings have changed since the person here last agreed to them."""
        return self._client.readiness.must_accept

    @property
    def hosting(self) -> bool:
        return self.membership.hosting

    @property
    def members(self) -> tuple[Member, ...]:
        return self.membership.members

    @property
    def watchers(self) -> dict[str, str]:
        """Spectators' names by key."""
        return self.membership.watchers()

    @property
    def is_alone(self) -> bool:
        """This peer hosts, and no other offers a seat. Its next game would be practice."""
        others = [p for p in self.membership.presences.values() if p.author != self.key]
        return self.hosting and not any(p.seats and not p.leaving for p in others)

    @property
    def awaits_admission(self) -> bool:
        """Somebody has been removed from this table, so this peer needs the host's yes."""
        return self.membership.needs_approval(self.key)

    @property
    def countdown(self) -> Countdown | None:
        return self._host.countdown

    def member(self, key: str) -> Member | None:
        return self.membership.member(key)

    def name_of(self, key: str) -> str:
        return self.membership.name_of(key)

    def connection(self, now: float) -> Connection:
        return self.membership.connection(now)

    def attendance(self, key: str, now: float) -> Attendance:
        """Whether a peer is here. For one that is in the game in hand, that game's timers say."""
        game = self.game
        if game is None or key not in game.config.keys:
            return self.membership.attendance(key, now)
        peer = game.config.number_of(key)
        if self.membership.has_left(key):
            return Attendance("left")
        if peer in game.detector.gone or (key == self.key and game.me is None):
            return Attendance("gone")
        if peer in game.detector.away(now):
            return Attendance.away(game.detector.held_until(peer, now), now)
        return Attendance("here")

    def is_ready(self, key: str) -> bool:
        """A person here who has said "again" counts while still reading, or being dealt in."""
        if key == self.key:
            return self._client.readiness.is_willing or self.phase is GamePhase.PLAYING
        return self.membership.is_ready(key)

    def proposal(self, now: float) -> tuple[str, Rules] | None:
        """The first that the host has neither taken nor declined, and whose it is."""
        return self.membership.proposal(now)

    def host_vote(self, now: float) -> HostVoteCount:
        assert self.lobby
        return succession.host_vote(self.membership, self.lobby.author, now)

    def can_host_alone(self, now: float) -> bool:
        return succession.can_host_alone(self.membership, self._games.status(now), now)

    def merge_awaits(self, now: float) -> tuple[str, ...]:
        """The table is in two parts, which join when the game of those named is over."""
        return tuple(map(self.name_of, succession.busy_elsewhere(self.membership, now)))

    def newcomer(self, now: float) -> str | None:
        """At the host, the name of somebody who is waiting for a yes."""
        key = self._host.newcomer(now)
        return self.name_of(key) if key else None

    def known_presences(self) -> dict[str, Presence | None]:
        """Everybody whose address is worth keeping, with the latest presence, which has it."""
        keys = [*self.membership.listed, *self.keys_to_link()]
        return {key: self.membership.presences.get(key) for key in keys}

    def is_fetching_a_game(self, now: float) -> bool:
        return self.game is None and self._games.status(now).id is not None

    def keys_to_link(self) -> list[str]:
        """Everybody who has played here and has not said goodbye, however long they are away."""
        keys = dict.fromkeys([*self.membership.listed, *self._games.keys])
        return [key for key in keys if key != self.key and not self.membership.has_left(key)]

    def refusal_for(self, key: str) -> LinkRefusal | None:
        return self._admission.refusal_for(key, self._games.keys)
