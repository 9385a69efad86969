"""One peer in one game: what its seats may do, and the entries that it writes for them."""

from collections.abc import Collection

from shithead_lan.game.dealer import Throw
from shithead_lan.game.moves import IllegalMove, Jump, Move
from shithead_lan.game.view import View
from shithead_lan.table.effects import Emit
from shithead_lan.table.log.state import LogState, NextEntry
from shithead_lan.table.replica.follower import Follower
from shithead_lan.table.replica.private_view import view_for
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.wire import steps
from shithead_lan.table.wire.codec import Signer
from shithead_lan.table.wire.messages import Entry, Knock, Start

_SECONDS_TO_THROW = 6
_SECONDS_TO_RACE = 4


class Replica(Follower):
    """A `Follower` that also acts. Nothing is signed until `my_due` asks for it.

    Attributes:
        race_seconds: How long the dealer's peer waits for a knock before the call goes round.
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
        super().__init__(start, signer, secrets, emit, now, attended=attended)
        # The others are owed an entry during both waits, so each is well within the grace time.
        self.race_seconds = min(_SECONDS_TO_RACE, self.config.grace / 2)
        self._throw_by: float | None = now + min(_SECONDS_TO_THROW, self.config.grace / 2)
        self._unanswered_race: str | None = None  # the head at which the time ran out
        self._giving_up: set[int] = set()

    @property
    def my_due(self) -> NextEntry | None:
        """The entry that this peer is to write now, if any."""
        due = self._knocks.due(self.state)
        if due is None or due.peer != self.me or not self._may_write:
            return None
        if due.kind == "commit" and self.throw_by is not None:
            return None
        if due.kind == "end_race" and self._unanswered_race != self.head.hash:
            return None
        if due.kind == "move" and due.seat in self._giving_up:
            return due._replace(kind="give_up")
        return due

    @property
    def automatic_step(self) -> NextEntry | None:
        """The entry that this peer owes, if it needs no player's choice."""
        due = self.my_due
        return due if due and due.kind != "move" else None

    @property
    def upcoming_move(self) -> int | None:
        """This peer's seat whose move is due, or will be once other peers' draws are unlocked.

        Its view is already what it will be then, so its player may be asked now. The answer holds
        while `state.latest_move` stays the same, and is made when `my_due` asks for it.
        """
        state = self.state
        seat = state.game.position.turn
        if seat is None or self.config.peer_of[seat] != self.me or seat in self._giving_up:
            return None
        is_decided = state.dealer is not None and not state.void and state.game.is_ready_to_ask
        return seat if is_decided and self._may_write else None

    @property
    def due_since(self) -> float:
        """When the next entry fell due as the others see it, leaving out the holds."""
        return self.detector.due_since

    @property
    def throw_by(self) -> float | None:
        """While its person is to throw for the deal, the time at which it will throw for them."""
        is_asked = self.me in self.config.throwers and self.detector.attended
        is_too_late = self.me in self.state.commits or self.state.void
        return self._throw_by if is_asked and not is_too_late else None

    @property
    def _may_write(self) -> bool:
        return not self.is_frozen and (self._caught_up or self.detector.remaining == {self.me})

    def view(self, seat: int | None) -> View:
        return view_for(self.state, self.writer, seat)

    def tick(self, now: float, moved_on: Collection[int] = ()) -> None:
        super().tick(now, moved_on)
        if self._throw_by is not None and now >= self._throw_by:
            self._throw_by = None
        due = self.state.due
        if due and due.kind == "end_race" and now - self.due_since >= self.race_seconds:
            self._unanswered_race = self.head.hash

    def throw(self, throw: Throw) -> None:
        """The person's throw for the deal, which goes into the commit. Raises IllegalMove."""
        if self.throw_by is None:
            raise IllegalMove("there is no rock-paper-scissors to throw now")
        assert self.writer
        self.writer.throw = throw
        self._throw_by = None

    def move(self, move: Move, now: float) -> None:
        """Make the move that `my_due` asks for. Raises IllegalMove."""
        due = self.my_due
        assert self.writer
        assert due
        assert due.seat is not None
        self.publish(self.writer.move(self.state, due.seat, move), now)

    def jumps(self, seat: int) -> list[Jump]:
        """The ways in which one of this peer's seats can jump in, or win the race, now."""
        is_busy = self.is_frozen or self.is_knocking(seat) or seat in self._giving_up
        return self.writer.jumps(self.state, seat) if self.writer and not is_busy else []

    def is_knocking(self, seat: int) -> bool:
        return self._knocks.is_knocking(self.state, seat)

    def jump_in(self, seat: int, jump: Jump) -> None:
        """Knock. The cards are laid if the peer to write yields in time. Raises IllegalMove."""
        assert self.writer
        self.writer.intend(self.state, seat, jump)
        knock = Knock(self.config.id, self.state.latest_move, seat, author=self._signer.key)
        self._hear_knock(None, self._signer.sign(knock))

    def can_give_up(self, seat: int) -> bool:
        return self.config.peer_of[seat] == self.me and self.state.may_give_up(seat)

    def is_giving_up(self, seat: int) -> bool:
        return seat in self._giving_up and self.can_give_up(seat)

    def give_up(self, seat: int) -> None:
        """Take a seat out of the game in place of its next move. Raises IllegalMove."""
        if not self.can_give_up(seat):
            raise IllegalMove("you cannot give up now")
        self._giving_up.add(seat)

    def write(self, now: float) -> bool:
        """Write this peer's next entry, if one is due that needs no player's choice."""
        due = self.automatic_step
        if due is None:
            return False
        assert self.writer
        self.publish(self.writer.proving(self.state, due)(), now)
        return True

    def entry_after(self, state: LogState, step: steps.Step) -> Entry:
        return Entry(game=self.config.id, parent=state.head, step=step, author=self._signer.key)

    def publish(self, step: steps.Step, now: float) -> None:
        """Check, sign, save and send this peer's next entry."""
        entry = self.entry_after(self.state, step)
        # Once signed and sent, a faulty entry would be proof of cheating.
        self.log.check(entry)
        self._accept(self._signer.sign(entry), None, now)
