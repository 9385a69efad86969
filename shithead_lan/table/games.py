"""The game in hand and the one before it: how each begins and ends for this peer."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from shithead_lan import limits
from shithead_lan.table import wire
from shithead_lan.table.author import Secrets
from shithead_lan.table.foyer import Foyer
from shithead_lan.table.messages import Evidence, GameMessage, Goodbye, Start, Vote, Want
from shithead_lan.table.outputs import Advanced, Save, Send
from shithead_lan.table.peer import Peer
from shithead_lan.table.wire import Signer

_COMMIT_SECONDS = 15

# dropped: only this peer's part is over, and it goes on watching.
# stranded: its bots gave up as a minority.
# lost: nobody is left to show it the rest of a game that it was watching.
How: TypeAlias = Literal["finished", "never_started", "dropped", "stranded", "lost", "left"]


class Began(NamedTuple):
    """With `secrets`, this peer has a seat, and must keep them safe before it sends anything.

    A game that it comes to `late` has a past to catch up on.
    """

    peer: Peer
    secrets: Secrets | None
    late: bool


class Ended(NamedTuple):
    peer: Peer
    how: How


Output: TypeAlias = Send | Save | Advanced | Began | Ended


class Games:
    def __init__(self, signer: Signer, foyer: Foyer) -> None:
        self.current: Peer | None = None
        # The game before stays, to answer whoever is behind or comes back.
        self.previous: Peer | None = None
        self.ended_at = 0.0
        self._signer, self._foyer, self._gathering = signer, foyer, foyer.gathering
        self._outbox: list[Output] = []
        self._seen: str | None = None
        self._missed: str | None = None
        self._began_at = self._next_want = 0.0

    @property
    def held(self) -> list[Peer]:
        return [peer for peer in (self.current, self.previous) if peer]

    @property
    def is_playing(self) -> bool:
        return self.current is not None and self.current.me is not None

    @property
    def keys(self) -> tuple[str, ...]:
        return self.current.terms.keys if self.current else ()

    def receive(self, link: str, message: Start | GameMessage, now: float) -> bool:
        """Whether the message was news. Raises Junk."""
        if not isinstance(message, Start):
            peer = next((peer for peer in self.held if peer.terms.id == message.game), None)
            return peer is not None and peer.receive(link, message, now)
        if wire.digest(message) != self.game_to_join():
            return False
        self.join(message, link, now)
        return True

    def join(self, start: Start, link: str | None, now: float) -> None:
        """Play in a game or watch it. Raises Junk."""
        secrets = Secrets.fresh() if self._foyer.has_agreed_to(start) else None
        is_invited = (self._foyer.key, self._foyer.nonce) in zip(
            (peer.key for peer in start.peers), start.nonces, strict=False
        )
        peer = self._begin(start, secrets, now)
        self._tell(Began(peer, secrets, late=not secrets and peer.terms.id == self._missed))
        self._tell(Send(wire.encode(start), but=link))
        if is_invited and not secrets:
            # Its offer changed on the way. Saying so saves the others from waiting.
            goodbye = Goodbye(game=peer.terms.id, head=peer.terms.id, author=self._foyer.key)
            peer.receive(self._foyer.key, self._signer.sign(goodbye), now)
            self._foyer.renew_nonce()

    def resume(
        self,
        start: Start,
        secrets: Secrets,
        journal: Iterable[Evidence | Vote],
        life: int,
        now: float,
    ) -> None:
        """Raises Junk if the journal is too damaged to go on from."""
        peer = self._begin(start, secrets, now)
        self._tell(Began(peer, None, late=True))
        peer.restore(journal, life, now)

    def wake(self, now: float) -> None:
        self._began_at = now
        for peer in self.held:
            peer.wake(now)

    def tick(self, now: float) -> None:
        for peer in self.held:
            peer.tick(now, self._moved_on(peer, now))
        if (missed := self.game_to_join()) and now >= self._next_want:
            self._missed, self._next_want = missed, now + 1
            self._tell(Send(wire.encode(Want(missed, ()))))

    def follow(self, now: float) -> None:
        """Notice if the game in hand has come to an end for this peer."""
        game = self.current
        if game is None:
            return
        if self._will_not_start(game, now):
            game.leave()
            self._end(game, "never_started", now)
        elif game.is_finished:
            game.tick(now)  # so that its last heartbeat goes out at once
            self._end(game, "finished", now)
        elif game.fate == "dropped":
            game.fate = None
            self._tell(Ended(game, "dropped"))
        elif game.fate == "stranded":
            self._end(game, "stranded" if self.is_playing else "lost", now)
        elif not self.is_playing and self._is_forgotten(game, now):
            self._end(game, "lost", now)

    def leave(self) -> None:
        for peer in self.held:
            peer.leave()
        if self.current:
            self._tell(Ended(self.current, "left"))
            self.current = None

    def drain(self) -> list[Output]:
        self._collect()
        outputs, self._outbox = self._outbox, []
        return outputs

    def game_to_join(self) -> str | None:
        lobby = self._foyer.lobby
        if lobby is None or self.is_playing or lobby.game == self._seen:
            return None
        return lobby.game

    def _begin(self, start: Start, secrets: Secrets | None, now: float) -> Peer:
        me = self._foyer.me
        peer = Peer(start, self._signer, secrets, now, attended=me.is_person)
        self._collect()
        self.current, self._seen, self._began_at = peer, peer.terms.id, now
        if secrets or self._gathering.hosting:
            me.wants_game = False
            self._foyer.renew_nonce()
        return peer

    def _will_not_start(self, game: Peer, now: float) -> bool:
        if len(game.ledger.commits) == len(game.terms.peers):
            return False
        return bool(game.attendance.gone) or now - self._began_at > _COMMIT_SECONDS

    def _is_forgotten(self, game: Peer, now: float) -> bool:
        others = [key for key in game.terms.keys if key != self._foyer.key]
        here = [key for key in others if self._gathering.is_here(key, now)]
        return bool(here) and len(self._moved_on(game, now)) >= len(here)

    def _end(self, game: Peer, how: How, now: float) -> None:
        self._tell(Ended(game, how))
        self.current, self.ended_at = None, now
        if how == "finished":
            self.previous = game
        elif how == "lost" or self._foyer.key in game.terms.keys or self._gathering.hosting:
            # There is no result to read, and so no rematch to be asked about.
            self._foyer.me.wants_game = True
        if self._gathering.hosting and (lobby := self._foyer.lobby):
            played = game.terms.start.number - (how == "never_started")
            self._foyer.change_lobby(lobby, now, game=None, number=played)

    def _moved_on(self, peer: Peer, now: float) -> list[int]:
        """The peers of a game who are at the table and no longer know of it."""
        presences = self._gathering.presences
        return [
            number
            for number in peer.attendance.silent(limits.SILENCE_SECONDS / 2, now)
            if (presence := presences.get(peer.terms.keys[number]))
            and self._gathering.is_here(presence.author, now)
            and peer.terms.id not in presence.games
        ]

    def _tell(self, output: Output) -> None:
        self._collect()
        self._outbox.append(output)

    def _collect(self) -> None:
        for peer in self.held:
            # Of spectators, only the host passes the game on: it may be the one link between peers.
            relays = self._foyer.key in peer.terms.keys or self._gathering.hosting
            self._outbox += [
                output
                for output in peer.outbox
                if relays or not isinstance(output, Send) or output.to
            ]
            peer.outbox.clear()
