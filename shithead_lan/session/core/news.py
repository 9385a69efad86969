"""Notices what has changed at the table since the last look, and says so."""

from shithead_lan.game.rules.model import Rules
from shithead_lan.session.core.comings_and_goings import ComingsAndGoings
from shithead_lan.session.core.effects import Tell
from shithead_lan.session.model.snapshot import Notice, RulesChanged
from shithead_lan.table.effects import HostChanged
from shithead_lan.table.lobby.membership import Connection
from shithead_lan.table.log.node import Node
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.view import TableView
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.messages import Lobby
from shithead_lan.text import listed


class NewsWriter:
    """Owns what the person has already been told."""

    def __init__(self, table: TableView, tell: Tell) -> None:
        self._table = table
        self._tell = tell
        self._people = ComingsAndGoings(table)
        self._lobby: Lobby | None = None
        self._cheats: set[tuple[str, int]] = set()
        self._proposed: Rules | None = None
        self._votes_against_me = 0

    @property
    def connection(self) -> Connection:
        return self._people.connection

    def look(self, lobby: Lobby, now: float) -> None:
        table = self._table
        if lobby is not self._lobby:
            self._say(*self._people.members_changed(lobby, now))
            if self._lobby:
                self._settings_changed(self._lobby, lobby)
            self._lobby = lobby
        proposal = table.proposal(now)
        if proposal and proposal[0] == table.key:
            self._proposed = proposal[1]
        if table.game:
            self._name_cheats(table.game)
        self._say(*self._people.absences(lobby, now))
        if table.hosting:
            self._count_votes_against_me(now)

    def began(self, game: Replica, *, late: bool) -> None:
        table = self._table
        self._people.set_dropped(())
        seated = [member.key for member in table.members if member.seats]
        left_out = [key for key in seated if key not in game.config.keys]
        if table.me.seats and table.key not in game.config.keys:
            cause = (
                "A game is under way" if late else "You were not ready, so it started without you"
            )
            self._say(f"{cause}. You can watch it, and play the next one.")
        elif left_out and not late:
            names = listed(map(table.name_of, left_out))
            was = "was" if len(left_out) == 1 else "were"
            self._say(f"The game has started without {names}, who {was} not ready.")

    def dropped(self, game: Replica, node: Node) -> None:
        assert node.parent
        state = node.state
        self._name_cheats(game)
        self._people.set_dropped(game.config.keys[peer] for peer in state.dropped)
        if state.due is None or state.is_over or state.void:
            return
        for peer in sorted(state.dropped - node.parent.state.dropped):
            if game.config.keys[peer] != self._table.key:
                self._say(f"The game goes on without {game.config.name_of(peer)}.")

    def host_changed(self, change: HostChanged) -> None:
        table = self._table
        match change.why:
            case "left":
                cause = self._people.leaving_of(change.before)
            case "silent":
                cause = f"{table.name_of(change.before)} cannot be reached."
            case "voted_out":
                voters = "others" if change.before == table.key else "players"
                cause = f"The {voters} voted for a new host."
            case "merged":
                cause = "The table is together again."
        if change.after == table.key:
            self._say(f"{cause} You are the host now.")
        else:
            self._say(f"{cause} {table.name_of(change.after)} is the host now.")

    def _say(self, *sentences: str) -> None:
        for sentence in sentences:
            self._tell(Notice(sentence))

    def _settings_changed(self, before: Lobby, after: Lobby) -> None:
        if before.settings.rules != after.settings.rules:
            self._tell(RulesChanged(before.settings.rules, after.settings.rules))
        declined = set(after.declined) - set(before.declined)
        if self._proposed and codec.digest(self._proposed) in declined:
            self._say("The host has declined the rules that you proposed.")

    def _count_votes_against_me(self, now: float) -> None:
        vote = self._table.host_vote(now)
        if len(vote.voters) > self._votes_against_me and not vote.is_carried:
            who = listed(map(self._table.name_of, vote.voters))
            self._say(f"{who} voted for a new host: {len(vote.voters)} of {vote.needed} votes.")
        self._votes_against_me = len(vote.voters)

    def _name_cheats(self, game: Replica) -> None:
        for cheat, proof in sorted(game.log.proofs.items()):
            if (game.config.id, cheat) not in self._cheats:
                self._cheats.add((game.config.id, cheat))
                self._say(f"Cheat! {game.config.name_of(cheat)} {proof.finding}.")
