"""Notices what has changed at the table since the last look, and says so."""

import math
from collections.abc import Callable, Iterator

from shithead_lan import limits
from shithead_lan.session.core import wording
from shithead_lan.session.model.snapshot import Notice, RulesChanged, SessionEvent
from shithead_lan.table.effects import HostChanged
from shithead_lan.table.lobby import succession
from shithead_lan.table.lobby.membership import Connection
from shithead_lan.table.log.node import Node
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.table import Table
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Lobby
from shithead_lan.text import counted, listed


class NewsWriter:
    """Owns what the person has already been told, and what they are told of their `connection`."""

    def __init__(self, table: Table, tell: Callable[[SessionEvent], None]) -> None:
        self._table = table
        self._membership = table.membership
        self._tell = tell
        self.connection: Connection = "online"
        self._lobby: Lobby | None = None
        self._names: dict[str, str] = {}
        self._away: set[str] = set()
        self._dropped: set[str] = set()
        self._hosts_gone: set[str] = set()
        self._cheats: set[tuple[str, int]] = set()
        self._offline_at = -math.inf
        self._proposed: str | None = None
        self._votes_against_me = 0

    def look(self, lobby: Lobby, now: float) -> None:
        if lobby is not self._lobby:
            self._say(*self._members_changed(lobby))
            if self._lobby:
                self._settings_changed(self._lobby, lobby)
            self._lobby = lobby
        if (mine := self._membership.presences.get(self._table.key)) and mine.proposal:
            self._proposed = codec.digest(mine.proposal)
        if game := self._table.game:
            self._name_cheats(game)
        self._check_connection(now)
        self._say(*self._absences(lobby, now), *self._host_votes(lobby, now))

    def began(self, game: Replica, *, late: bool) -> None:
        table = self._table
        me = self._table.key
        self._dropped = set()
        seated = [member.key for member in self._membership.members if member.seats]
        left_out = [key for key in seated if key not in game.config.keys]
        if game.me is None and table.me.seats and me not in game.config.keys:
            cause = (
                "A game is under way" if late else "You were not ready, so it started without you"
            )
            self._say(f"{cause}. You can watch it, and play the next one.")
        elif left_out and not late:
            names = listed(map(self._membership.name_of, left_out))
            was = "was" if len(left_out) == 1 else "were"
            self._say(f"The game has started without {names}, who {was} not ready.")

    def dropped(self, game: Replica, node: Node) -> None:
        assert node.parent
        self._name_cheats(game)
        self._dropped = {game.config.keys[peer] for peer in node.state.dropped}
        for number in sorted(node.state.dropped - node.parent.state.dropped):
            goes_on = node.state.due is not None and not (node.state.is_over or node.state.void)
            if goes_on and game.config.keys[number] != self._table.key:
                self._say(f"The game goes on without {game.config.name_of(number)}.")

    def host_changed(self, change: HostChanged) -> None:
        if change.why == "left":
            self._hosts_gone.add(change.before)
        self._say(wording.host_changed(change, self._membership))

    def _say(self, *sentences: str) -> None:
        for sentence in sentences:
            self._tell(Notice(sentence))

    def _members_changed(self, lobby: Lobby) -> Iterator[str]:
        membership = self._membership
        before = self._names
        others = [member.key for member in lobby.members if member.key != self._table.key]
        self._names = {key: membership.name_of(key) for key in others}
        if self._lobby is None:
            return
        for key in others:
            if key not in before:
                yield f"{self._names[key]} has joined."
        for key in (key for key in before if key not in self._names):
            timed_out = key in self._away and not membership.has_left(key)
            if not timed_out and key not in self._hosts_gone:
                yield f"{before[key]} has left."
            elif timed_out and key not in self._dropped:
                yield f"{before[key]} did not come back in time."
            self._away.discard(key)
            self._hosts_gone.discard(key)

    def _settings_changed(self, before: Lobby, after: Lobby) -> None:
        old = before.settings
        new = after.settings
        if old.rules != new.rules:
            self._tell(RulesChanged(old.rules, new.rules))
        declined = set(after.declined) - set(before.declined)
        if self._proposed in declined:
            self._say("The host has declined the rules that you proposed.")

    def _check_connection(self, now: float) -> None:
        """Peers fall silent, and come back, a moment apart when the fault is here."""
        membership = self._membership
        game = self._table.game
        moment = limits.AWAY_SECONDS / 2
        self.connection = membership.connection(now)
        is_somebody_away = any(membership.is_away(key, now) for key in self._names)
        if is_somebody_away or (game and game.detector.away(now)):
            if self._table.me.is_unplugged or membership.connection(now + moment) == "offline":
                self.connection = "offline"
                self._offline_at = now
            elif now - self._offline_at < moment:
                self.connection = "offline"

    def _absences(self, lobby: Lobby, now: float) -> Iterator[str]:
        if now - self._offline_at < limits.AWAY_SECONDS:
            return
        membership = self._membership
        held = self._held(lobby, now)
        for key in [key for key in held if key not in self._away | self._dropped]:
            left = counted(max(1, round(held[key] - now)), "second")
            name = membership.name_of(key)
            yield f"{name} is not answering. They have {left} to reconnect or resume."
        back = [key for key in self._names if key in self._away and key not in held]
        back = [key for key in back if membership.is_here(key, now)]
        yield from (f"{membership.name_of(key)} is back." for key in back)
        self._away = self._away.union(held).difference(back)

    def _held(self, lobby: Lobby, now: float) -> dict[str, float]:
        """Those with seats who are away, and until when their seats are held."""
        membership = self._membership
        game = self._table.game
        if game:
            away = {
                game.config.keys[p]: game.detector.held_until(p, now)
                for p in game.detector.away(now)
            }
            return {
                key: until for key, until in away.items() if key != self._table.key and until > now
            }
        keys = [
            member.key for member in lobby.members if member.seats or member.key == lobby.author
        ]
        return {key: membership.held_until(key) for key in keys if membership.is_away(key, now)}

    def _host_votes(self, lobby: Lobby, now: float) -> Iterator[str]:
        if not self._membership.hosting:
            return
        vote = succession.ousting(self._membership, lobby.author, now)
        if len(vote.voters) > self._votes_against_me and not vote.is_carried:
            who = listed(map(self._membership.name_of, vote.voters))
            yield f"{who} voted for a new host: {len(vote.voters)} of {vote.needed} votes."
        self._votes_against_me = len(vote.voters)

    def _name_cheats(self, game: Replica) -> None:
        for cheat, proof in sorted(game.log.proofs.items()):
            if (game.config.id, cheat) not in self._cheats:
                self._cheats.add((game.config.id, cheat))
                self._say(f"Cheat! {game.config.name_of(cheat)} {proof.finding}.")
