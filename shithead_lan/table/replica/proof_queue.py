"""Sends a game's slow proofs to other threads, so that a busy peer still answers.

While one entry is being checked, the signed messages behind it wait here in order. Heartbeats do
not. A job changes nothing by itself: its result comes back as an input of its own.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias, TypeVar

from shithead_lan.deal.private_deck import Ahead
from shithead_lan.table.effects import HangUp, Later
from shithead_lan.table.log.log import Verdict, judge
from shithead_lan.table.log.state import LogState, NextEntry
from shithead_lan.table.replica.replica import Replica
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Entry, Evidence, GameMessage

_Job: TypeAlias = Literal["check", "write", "shuffle_ahead"]
_Result = TypeVar("_Result")

# A thread costs more than the few multiplications of an ordinary move.
_FEW_SLOTS = 6
_MOST_WAITING = 1000


class ProofQueue:
    """Stands between a `Replica` and its links, and writes the entries that need no choice."""

    def __init__(self, replica: Replica) -> None:
        self._replica = replica
        self._running: set[_Job] = set()  # at most one of each kind
        self._waiting: dict[str, tuple[str, Evidence]] = {}

    def receive(self, link: str, message: GameMessage, now: float) -> bool:
        """Whether the message was news. Raises InvalidMessage."""
        replica = self._replica
        if not isinstance(message, Evidence) or not (self._waiting or self._is_slow(message)):
            return replica.receive(link, message, now)
        name = codec.digest(message)
        if name in self._waiting or name in replica.log or len(self._waiting) >= _MOST_WAITING:
            return False
        replica.config.number_of(message.author)
        replica.config.check_signature(message)
        self._waiting[name] = (link, message)
        self._take_waiting(now)
        return True

    def work(self, now: float) -> None:
        """Write, or begin to prove, whatever this peer owes or soon will."""
        replica = self._replica
        if replica.writer is None:
            return
        if "shuffle_ahead" not in self._running:
            self._work_ahead(replica.writer.preparing(replica.state))
        due = replica.automatic_step
        if due is None or "write" in self._running:
            return
        if due.kind == "shuffle" and "shuffle_ahead" in self._running:
            return
        if _takes_long(due):
            proving = replica.writer.proving(replica.state, due)
            self._start("write", partial(_draft, replica, replica.state, proving), self._publish)
        else:
            replica.write(now)

    def stop(self) -> None:
        """The game is over for this peer, so the results of running jobs are thrown away."""
        self._running.clear()

    def _is_slow(self, message: Evidence) -> bool:
        """Only the entry that is due counts, or a cheat could keep this peer checking for ever."""
        state = self._replica.state
        if not isinstance(message, Entry) or state.due is None or not _takes_long(state.due):
            return False
        return (message.parent, message.author) == (state.head, state.config.keys[state.due.peer])

    def _take_waiting(self, now: float) -> None:
        replica = self._replica
        while self._waiting and not replica.is_checking:
            name, (link, message) = next(iter(self._waiting.items()))
            try:
                if isinstance(message, Entry) and self._is_slow(message) and self._check(message):
                    return
                replica.receive(link, message, now)
            except InvalidMessage as junk:
                replica.emit(HangUp(link, str(junk), misbehaved=True))
            del self._waiting[name]

    def _check(self, entry: Entry) -> bool:
        """Begin to check an entry in another thread. False if it needs no such check."""
        replica = self._replica
        is_cheat = replica.config.number_of(entry.author) in replica.log.proofs
        job = None if is_cheat else replica.log.checking(entry)
        if job is None:
            return False
        replica.is_checking = True
        self._start("check", job, self._take_verdict)
        if replica.writer and not replica.is_frozen and "shuffle_ahead" not in self._running:
            self._work_ahead(replica.writer.shuffling_early(replica.state, entry))
        return True

    def _work_ahead(self, job: Callable[[], Ahead] | None) -> None:
        if job:
            self._start("shuffle_ahead", job, self._keep_ahead)

    def _start(
        self, kind: _Job, job: Callable[[], _Result], then: Callable[[_Result, float], None]
    ) -> None:
        def finish(result: _Result, now: float) -> None:
            if kind in self._running:
                self._running.remove(kind)
                then(result, now)

        self._running.add(kind)
        self._replica.emit(Later(job, finish))

    def _take_verdict(self, verdict: Verdict, now: float) -> None:
        self._replica.log.keep(verdict)
        self._replica.is_checking = False
        self._take_waiting(now)

    def _publish(self, draft: tuple[Entry, Verdict], now: float) -> None:
        replica = self._replica
        entry, verdict = draft
        if replica.my_due and replica.head.hash == entry.parent:
            replica.log.keep(verdict)
            replica.publish(entry.step, now)

    def _keep_ahead(self, ahead: Ahead, now: float) -> None:
        if self._replica.writer:
            self._replica.writer.keep(ahead)


def _takes_long(due: NextEntry) -> bool:
    return due.kind in ("shuffle", "strike", "reveal") or len(due.slots) > _FEW_SLOTS


def _draft(
    replica: Replica, state: LogState, proving: Callable[[], steps.Step]
) -> tuple[Entry, Verdict]:
    entry = replica.entry_after(state, proving())
    return entry, judge(state, entry)
