"""Keeps one peer's copy of a game's log in step with everybody else's.

Messages and the time go in, and what to save, send and show comes out. The state follows from the
messages that were accepted and their order. So the journal is just those messages, and coming back
after a crash is accepting them again.
"""

from collections.abc import Collection, Iterable

from shithead_lan.table.effects import Advanced, Effect, Emit, Save, Send
from shithead_lan.table.log.log import UnknownParent
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.state import LogState
from shithead_lan.table.log.versions import open_log
from shithead_lan.table.rate_limit import TokenBucket
from shithead_lan.table.replica.failure_detector import FailureDetector, Parting
from shithead_lan.table.replica.knocks import Knocks
from shithead_lan.table.replica.private_view import EventBuffer
from shithead_lan.table.replica.sync import CatchUp
from shithead_lan.table.replica.writer import EntryWriter, Secrets
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage, Signer
from shithead_lan.table.wire.messages import (
    Evidence,
    Freeze,
    GameMessage,
    Goodbye,
    Heartbeat,
    Knock,
    Start,
    Vote,
    Want,
)

_HEARTBEATS_A_SECOND = 20


class Follower:
    """Owns this peer's place in one game's log. With no secrets it is a spectator.

    Attributes:
        end_reason: Why this peer's part ended before the game did, if it has.
        is_checking: The next entry has come, and is being checked in another thread.
    """

    def __init__(
        self,
        start: Start,
        signer: Signer,
        secrets: Secrets | None,
        emit: Emit,
        now: float,
        *,
        attended: bool,
    ) -> None:
        self.log = open_log(start)
        self.config = self.log.config
        self.head = self.log.root
        self.emit = emit
        self.writer = EntryWriter(self.config, signer, secrets) if secrets else None
        self.log.reader = self.config.number_of(signer.key) if secrets else None
        self.detector = FailureDetector(self.log, self.log.reader, now, attended=attended)
        self.history = CatchUp(self.log, self.detector.heartbeat_seconds)
        self.history.add(self.config.id, codec.encode(start))
        self.end_reason: Parting | None = None
        self.is_checking = False
        self._signer = signer
        self._knocks = Knocks(self.log)
        self._event_buffer = EventBuffer()
        self._caught_up = True
        self._knows_its_freezes = True
        self._allowances = {
            peer: TokenBucket(_HEARTBEATS_A_SECOND, 2 * _HEARTBEATS_A_SECOND, now)
            for peer in self.config.peers
        }

    @property
    def me(self) -> int | None:
        return self.detector.me

    @property
    def state(self) -> LogState:
        return self.head.state

    @property
    def is_finished(self) -> bool:
        return self.state.due is None

    @property
    def is_frozen(self) -> bool:
        return self.detector.gone != self.state.dropped and not self.is_finished

    @property
    def is_settled(self) -> bool:
        """Every remaining peer has shown that it holds the last entry too."""
        heads = {peer: beat.head for peer, beat in self.detector.heartbeats.items()}
        remaining = self.detector.remaining
        return self.is_finished and all(heads.get(peer) == self.head.hash for peer in remaining)

    @property
    def is_behind(self) -> bool:
        heads = [heartbeat.head for heartbeat in self.detector.heartbeats.values()]
        return not heads or any(head not in self.log.nodes for head in heads)

    def restore(self, journal: Iterable[Evidence | Vote], restarts: int, now: float) -> None:
        """Take the journal's messages again, saving and sending nothing. Raises InvalidMessage.

        The clocks and holds are not in the journal. They come back with the others' heartbeats.
        """
        effects: list[Effect] = []
        emit = self.emit
        self.emit = effects.append
        try:
            for message in journal:
                self._replay(message, now)
        finally:
            self.emit = emit
        for effect in effects:
            if isinstance(effect, Advanced):
                self.emit(effect)
        self.wake(now)
        self.detector.restart(restarts)
        # If the disk lost something that was sent, the others have it. Hear them before writing.
        self._caught_up = False
        # The journal ends with the game. A new freeze could conflict with one sent after that.
        self._knows_its_freezes = not self.is_finished

    def receive(self, link: str, message: GameMessage, now: float) -> bool:
        """Whether the message was news. Raises InvalidMessage."""
        if isinstance(message, Want):
            for line in [*self.history.answer(message), *self.greeting()]:
                self.emit(Send(line, to=link))
            return False
        if isinstance(message, Knock):
            return self._hear_knock(link, message)
        if isinstance(message, Heartbeat):
            return self._hear(link, message, now)
        try:
            return self._accept(message, link, now)
        except UnknownParent:
            self._ask(link, now)
            return False

    def greeting(self) -> list[bytes]:
        """The latest heartbeats, its own first, tell a neighbour how far the game has got."""
        heartbeats = dict(self.detector.heartbeats)
        if self.me is not None and not self._caught_up and not self.is_finished:
            # It would replace the one from before the restart, and so end this peer's own hold.
            heartbeats.pop(self.me, None)
        in_order = sorted(heartbeats, key=lambda peer: peer != self.me)
        return [codec.encode(heartbeats[peer]) for peer in in_order]

    def leave(self) -> None:
        """Say goodbye, and only watch from now on."""
        if self.me is not None:
            goodbye = Goodbye(
                game=self.config.id,
                head=self.head.hash,
                forfeit=self.state.would_forfeit(self.me),
                author=self._signer.key,
            )
            self.emit(Send(codec.encode(self._signer.sign(goodbye))))
        self._become_spectator()

    def wake(self, now: float) -> None:
        self.detector.wake(now)

    def tick(self, now: float, moved_on: Collection[int] = ()) -> None:
        """`moved_on` are peers that are at the table and no longer know this game."""
        if self.me is not None:
            self._beat(now)
        else:
            self.detector.update_holds(now)
            for advanced in self._advance(now):
                self.emit(advanced)
        parting = None if self.is_finished else self.detector.parting(self.state, moved_on, now)
        if parting:
            self.end_reason = parting
        if parting == "dropped":
            self._become_spectator()
            self.wake(now)

    def _replay(self, message: Evidence | Vote, now: float) -> None:
        try:
            is_news = self._accept(message, None, now, is_replayed=True)
        except (InvalidMessage, UnknownParent):
            is_news = False
        # All that came before one of its own messages was synced, so it must follow from that.
        if self._is_mine(message) and codec.digest(message) not in self.log:
            raise InvalidMessage("lines that it depends on are missing")
        if self._is_mine(message) and is_news and isinstance(message, Freeze):
            raise InvalidMessage("the reasons for a freeze are missing")

    def _is_mine(self, message: Evidence | Vote) -> bool:
        return not isinstance(message, Vote) and message.author == self._signer.key

    def _accept(
        self, message: Evidence | Vote, link: str | None, now: float, *, is_replayed: bool = False
    ) -> bool:
        if isinstance(message, Vote):
            by_a_cheat = False
            is_news = self.detector.accepts(message, None if is_replayed else now)
        else:
            by_a_cheat = self.config.number_of(message.author) in self.log.proofs
            is_news = self.log.add(message, self._source(link))
        if not is_news:
            return False
        line = codec.encode(message)
        self.history.add(codec.digest(message), line, by_a_cheat=by_a_cheat)
        has_journal = self.me is not None and not self.is_finished
        # Advance before anybody is counted as gone: the entry itself may be the proof.
        advances = self._advance(now)
        if has_journal:
            self.emit(Save(line, sync=self._is_mine(message) or self.is_finished))
        if not by_a_cheat:
            self.emit(Send(line, but=link))
        for advanced in advances:
            self.emit(advanced)
        suspects = message.suspects if isinstance(message, Vote) else ()
        if self.detector.add_gone([*suspects, *self.log.proofs, *self.log.goodbyes]):
            self._freeze(now)
        return True

    def _source(self, link: str | None) -> str | None:
        """Whose ration a link uses. Anybody can make keys, so all strangers share one."""
        remaining = (self.config.keys[peer] for peer in self.detector.remaining)
        return link if link is None or link in remaining else "anybody"

    def _freeze(self, now: float) -> None:
        if self.me is None or not self._knows_its_freezes:
            return
        self.detector.wait_afresh(now)
        gone = self.detector.gone
        goodbyes = [self.log.goodbyes[peer] for peer in sorted(gone & self.log.goodbyes.keys())]
        freeze = Freeze(
            game=self.config.id,
            head=self.head.hash,
            gone=tuple(sorted(gone)),
            cheats=tuple(sorted(gone.intersection(self.log.proofs))),
            goodbyes=tuple(bye for bye in goodbyes if self.log.is_vouched_for(bye, self.head)),
            rests_on=self.state.rests_on,
            author=self._signer.key,
        )
        self._accept(self._signer.sign(freeze), None, now)

    def _advance(self, now: float) -> list[Advanced]:
        advances = []
        while not self.is_finished and (target := self._next_node(now)):
            for node in target.since(self.head):
                if self.writer:
                    self.writer.look(node.state)
                advances.append(Advanced(node, self._event_buffer.after(node.state, self.writer)))
            self.head = target
            self.detector.wait_afresh(now)
            if self.me is None:
                self.detector.add_gone(self.state.dropped)
        return advances

    def _next_node(self, now: float) -> Node | None:
        if self.me is not None and self.is_frozen:
            return self.log.agreed.get(self.detector.gone)
        if self.me is not None:
            return self.log.child(self.head)
        # A spectator has no say. It follows a drop unless most of those dropped are playing on.
        # Minorities that went their own ways do not count, or each would rule the others out.
        playing = self.detector.playing(self.state, now) - self.detector.minorities(self.state)
        for gone, node in self.log.agreed.items():
            if gone > self.state.dropped and len(gone & playing) <= len(self.config.peers - gone):
                return node
        return self.log.child(self.head)

    def _hear_knock(self, link: str | None, knock: Knock) -> bool:
        is_news = self._knocks.hear(knock, self.state)
        if is_news:
            self.emit(Send(codec.encode(knock), but=link))
        return is_news

    def _hear(self, link: str, heartbeat: Heartbeat, now: float) -> bool:
        detector = self.detector
        peer = self.config.number_of(heartbeat.author)
        if peer == self.me and detector.is_from_before_the_restart(heartbeat):
            self.config.check_signature(heartbeat)
            detector.recall(heartbeat)
            self._beat(now)
        is_news = peer != self.me and detector.is_news(peer, heartbeat)
        if is_news:
            self.config.check_signature(heartbeat)
            if not self._allowances[peer].spend(now):
                return False
            detector.hear(peer, heartbeat, now)
            self.emit(Send(codec.encode(heartbeat), but=link))
            if self.me is not None and (detector.suspects or heartbeat.hold):
                # It may have ended an outage, and no vote must rest on what was suspected before.
                self._beat(now)
        elif heartbeat != detector.heartbeats.get(peer):
            return False
        if self.me is not None and peer in detector.gone:
            return is_news
        # A copy counts too: of two neighbours, perhaps only the slower will answer.
        known = heartbeat.head in self.log.nodes
        if not known or self.is_frozen or not detector.gone.issuperset(heartbeat.gone):
            self._ask(link, now)
        elif peer != self.me:
            self._caught_up = True
            detector.set_clocks_by(peer, self.state, now)
        return is_news

    def _ask(self, link: str, now: float) -> None:
        want = None if self.is_checking else self.history.want(link, self.head, now)
        if want:
            self.emit(Send(codec.encode(want), to=link, asks=True))

    def _beat(self, now: float) -> None:
        detector = self.detector
        suspected_before = detector.suspects
        heartbeat = detector.beat(self.state, now, is_checking=self.is_checking)
        if heartbeat:
            assert self.me is not None
            heartbeat = self._signer.sign(heartbeat)
            detector.hear(self.me, heartbeat, now)
            detector.update_holds(now)
            self.emit(Send(codec.encode(heartbeat)))
            for peer in detector.suspects - suspected_before:
                self.emit(detector.reason_to_suspect(peer, now))
        vote = detector.vote(now)
        if vote:
            self._accept(vote, None, now)

    def _become_spectator(self) -> None:
        self.detector.me = None
        self.writer = None
        self.log.read_as_spectator()
