"""The game in hand and the one before it: how each begins and ends for this peer."""

from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from shithead_lan import limits
from shithead_lan.table.effects import Effect, Send
from shithead_lan.table.lobby.client import LobbyClient
from shithead_lan.table.lobby.game_status import GameStatus
from shithead_lan.table.replica.proof_queue import ProofQueue
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import Signer
from shithead_lan.table.wire.messages import Evidence, GameMessage, Goodbye, Start, Vote, Want

_GAMES_REMEMBERED = 16
_SECONDS_TO_FETCH_A_GAME = 5


class GamePhase(Enum):
    BETWEEN = auto()
    PLAYING = auto()
    WATCHING = auto()


# dropped: only this peer's part is over, and it goes on watching.
# stranded: its bots gave up as a minority.
# lost: nobody is left to show it the rest of a game that it was watching.
EndReason: TypeAlias = Literal["finished", "never_started", "dropped", "stranded", "lost", "left"]


class GameStarted(NamedTuple):
    """With `secrets`, this peer has a seat, and must keep them safe before it sends anything.

    A game that it comes to `late` has a past to catch up on.
    """

    game: Replica
    secrets: Secrets | None
    late: bool


class GameEnded(NamedTuple):
    game: Replica
    how: EndReason


class GameManager:
    """Owns the `phase`, which only `_begin` and `_end` change, and the replicas."""

    def __init__(
        self,
        signer: Signer,
        client: LobbyClient,
        emit: Callable[[Effect | GameStarted | GameEnded], None],
    ) -> None:
        self.phase = GamePhase.BETWEEN
        self.current: Replica | None = None
        # The game before stays, to answer whoever is behind or comes back.
        self.previous: Replica | None = None
        self._signer = signer
        self._client = client
        self._membership = client.membership
        self._emit = emit
        self._proofs: ProofQueue | None = None
        self._seen: deque[str] = deque(maxlen=_GAMES_REMEMBERED)
        self._missed: str | None = None
        self._begun = 0
        self._missed_at = 0.0
        self._next_want = 0.0
        self._ended_at = 0.0

    @property
    def held(self) -> list[Replica]:
        return [game for game in (self.current, self.previous) if game]

    @property
    def keys(self) -> tuple[str, ...]:
        return self.current.config.keys if self.current else ()

    def game_to_join(self) -> str | None:
        lobby = self._membership.lobby
        if lobby is None or self.phase is GamePhase.PLAYING or lobby.game in self._seen:
            return None
        return lobby.game

    def status(self, now: float) -> GameStatus:
        game = self.current
        last = self.previous
        wanted = self.game_to_join()
        if wanted == self._missed and now - self._missed_at > _SECONDS_TO_FETCH_A_GAME:
            wanted = None
        finishers = last.config.peers - last.state.dropped if last else ()
        return GameStatus(
            id=game.config.id if game else wanted,
            remaining=tuple(self.keys[peer] for peer in game.detector.remaining) if game else (),
            is_playing=self.phase is GamePhase.PLAYING,
            begun=game.config.start.number if game else self._begun,
            finished=last.config.start.number if last else 0,
            finishers=tuple(last.config.keys[peer] for peer in finishers) if last else (),
            used_nonces=last.config.start.nonces if last else (),
            is_still_needed=self._is_still_needed(now),
        )

    def receive(self, link: str, message: Start | GameMessage, now: float) -> bool:
        """Whether the message was news. Raises InvalidMessage."""
        if isinstance(message, Start):
            is_wanted = codec.digest(message) == self.game_to_join()
            if is_wanted:
                self.join(message, link, now)
            return is_wanted
        game = next((game for game in self.held if game.config.id == message.game), None)
        receiver = self._proofs if game is self.current else game
        return receiver is not None and receiver.receive(link, message, now)

    def join(self, start: Start, link: str | None, now: float) -> None:
        """Play in a game or watch it. Raises InvalidMessage."""
        secrets = Secrets.fresh() if self._client.has_agreed_to(start) else None
        declines = not secrets and self._client.is_invited_to(start)
        game = self._begin(start, secrets, now)
        self._emit(GameStarted(game, secrets, late=not secrets and game.config.id == self._missed))
        self._emit(Send(codec.encode(start), but=link))
        if declines:
            # Its offer changed on the way. Saying so saves the others from waiting.
            goodbye = Goodbye(game=game.config.id, head=game.config.id, author=self._signer.key)
            game.receive(self._signer.key, self._signer.sign(goodbye), now)

    def resume(
        self,
        start: Start,
        secrets: Secrets,
        journal: Iterable[Evidence | Vote],
        restarts: int,
        now: float,
    ) -> None:
        """Raises InvalidMessage if the journal is too damaged to go on from."""
        game = self._begin(start, secrets, now)
        self._emit(GameStarted(game, None, late=True))
        game.restore(journal, restarts, now)

    def wake(self, now: float) -> None:
        for game in self.held:
            game.wake(now)

    def tick(self, now: float) -> None:
        for game in self.held:
            game.tick(now, self._moved_on(game, now) if game is self.current else ())
        missed = self.game_to_join()
        if missed and now >= self._next_want:
            if missed != self._missed:
                self._missed = missed
                self._missed_at = now
            self._next_want = now + 1
            self._emit(Send(codec.encode(Want(missed, ()))))

    def update(self, now: float) -> None:
        """Do this peer's part in the game in hand, and notice if that has come to an end."""
        how = self._ending(self.current, now) if self.current else None
        if self.current and how:
            self._end(self.current, how, now)
        elif self._proofs:
            self._proofs.work(now)

    def leave(self, now: float) -> None:
        for game in self.held:
            game.leave()
        if self.current:
            self._end(self.current, "left", now)

    def _is_still_needed(self, now: float) -> bool:
        """Whether somebody may yet need the end of the last game from this peer."""
        last = self.previous
        return last is not None and not last.is_settled and now - self._ended_at < last.config.grace

    def _pass_on(self, is_a_peer: bool, effect: Effect) -> None:
        """Of spectators, only the host relays the game: it may be the one link between peers."""
        is_relayed = isinstance(effect, Send) and effect.to is None
        if is_a_peer or self._membership.hosting or not is_relayed:
            self._emit(effect)

    def _begin(self, start: Start, secrets: Secrets | None, now: float) -> Replica:
        client = self._client
        emit = partial(self._pass_on, any(peer.key == self._signer.key for peer in start.peers))
        game = Replica(start, self._signer, secrets, emit, now, attended=client.me.is_person)
        if self.current:  # The table has moved on from a game that this peer was watching.
            self._end(self.current, self._ending(self.current, now) or "lost", now)
        self.phase = GamePhase.PLAYING if secrets else GamePhase.WATCHING
        self.current = game
        self._proofs = ProofQueue(game)
        self._seen.append(game.config.id)
        client.begin_game()
        return game

    def _ending(self, game: Replica, now: float) -> EndReason | None:
        if not game.state.is_committed and self._will_not_start(game, now):
            return "never_started"
        if game.is_finished:
            return "finished"
        if self.phase is GamePhase.PLAYING:
            return game.end_reason
        return "lost" if game.end_reason == "stranded" or self._is_forgotten(game, now) else None

    def _end(self, game: Replica, how: EndReason, now: float) -> None:
        if how == "never_started":
            game.leave()
        elif how == "finished":
            game.tick(now)  # so that its last heartbeat goes out at once
        self._emit(GameEnded(game, how))
        if how == "dropped":
            self.phase = GamePhase.WATCHING
            return
        assert self._proofs
        self._proofs.stop()
        self._proofs = None
        self.current = None
        self.phase = GamePhase.BETWEEN
        if how != "never_started":
            self._begun = game.config.start.number
        if how == "finished":
            self.previous = game
            self._ended_at = now
        elif how == "lost" and self._membership.connection(now) != "online":
            self._seen.remove(game.config.id)  # It may still be there when the network is back.

    def _will_not_start(self, game: Replica, now: float) -> bool:
        """Somebody has gone, and no commit is on its way that would make that a game after all."""
        detector = game.detector
        heads = [goodbye.head for goodbye in game.log.goodbyes.values()]
        heads += [heartbeat.head for heartbeat in detector.heartbeats.values()]
        if game.is_finished or game.end_reason == "dropped":
            return True
        if any(head not in game.log.nodes for head in heads):
            return False
        moved_on = self._moved_on(game, now)
        return bool(detector.gone) or (bool(moved_on) and detector.away(now) <= moved_on)

    def _is_forgotten(self, game: Replica, now: float) -> bool:
        others = [key for key in game.config.keys if key != self._signer.key]
        here = [key for key in others if self._membership.is_here(key, now)]
        return bool(here) and len(self._moved_on(game, now)) >= len(here)

    def _moved_on(self, game: Replica, now: float) -> set[int]:
        """The peers of a game who are at the table, have had their part in it, and forgot it."""
        config = game.config
        membership = self._membership
        return {
            number
            for number, key in enumerate(config.keys)
            if key != self._signer.key
            and now - game.detector.timers.heard_at(number) >= limits.SILENCE_SECONDS / 2
            and membership.is_here(key, now)
            and config.id not in membership.presences[key].games
            and membership.presences[key].nonce != config.start.nonces[number]
        }
