"""Decides which peers this one suspects, and whether it has been cut off or dropped.

A peer is suspected after one grace time of silence, or of owing an entry or a freeze. Suspicions
travel in heartbeats, and become a vote once all the other peers share them. The timers leave out
this peer's own outages and every hold. See protocol/absence.md.
"""

import math
from collections.abc import Callable, Collection, Iterable
from typing import Literal, TypeAlias

import msgspec

from shithead_lan import limits
from shithead_lan.table.effects import Suspected
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.state import LogState, NextEntry
from shithead_lan.table.replica import votes
from shithead_lan.table.replica.holds import Holds
from shithead_lan.table.silence import SilenceTimers
from shithead_lan.table.wire.messages import Heartbeat, Vote

# dropped: the others went on without this peer.
# stranded: nobody is left to play with or watch.
Parting: TypeAlias = Literal["dropped", "stranded"]

_AWAY_AFTER_HEARTBEATS = 3
_HEARTBEATS_A_RUN = 2**32
# Between two peers, either's silence is an outage at the other. Past this much in one wait, outages
# no longer help whoever is awaited, or blinking in and out would hold the table for ever.
_GRACES_EXCUSED_IN_A_WAIT = 2


class FailureDetector:
    """One peer's timers and heartbeats in one game.

    Attributes:
        me: This peer's number, or None at a spectator.
        attended: There is a person to ask. `goes_on` and `votes_to_drop` are their answers.
        due_since: When the log last moved, leaving out the holds.
        waiting_since: The same, leaving out this peer's outages too.
    """

    def __init__(self, log: Log, me: int | None, now: float, *, attended: bool) -> None:
        self.me = me
        self.attended = attended
        self.goes_on = False
        self.votes_to_drop = False
        self.gone: frozenset[int] = frozenset()
        self.heartbeats: dict[int, Heartbeat] = {}
        self.holds = Holds(log.config.grace)
        self.heartbeat_seconds = min(1.0, log.config.grace / 4)
        self._away_after = _AWAY_AFTER_HEARTBEATS * self.heartbeat_seconds
        self.timers = SilenceTimers[int](self._away_after)
        self.timers.watch(log.config.peers, now)
        self.waiting_since = now
        self.due_since = now
        self._log = log
        self._config = log.config
        self._count = 0
        self._first_count = 0  # since the latest restart
        self._recalled_count = -1
        self._next_beat = now
        self._holds_updated_at = now
        self._owing: Collection[int] = ()
        self._suspected_at = dict.fromkeys(log.config.peers, now)
        self._moved_at = now  # as `waiting_since`, by the plain clock
        self._excused = 0.0  # the outages in this wait, in seconds
        self._outage_ended_at = now
        self._pressed_since = now  # when half of the table began to suspect whoever is awaited
        self._cut_off_since = now
        self._asked_since = now  # when somebody else first said to go on
        self._is_just_back = False
        self._sets_clocks_until: float | None = -math.inf  # None until that time is known

    @property
    def remaining(self) -> frozenset[int]:
        return self._config.peers - self.gone

    @property
    def people(self) -> frozenset[int]:
        """The remaining peers that have a person in a seat."""
        seats = zip(self._config.peer_of, self._config.seats, strict=True)
        return self.remaining.intersection(peer for peer, seat in seats if seat.bot is None)

    @property
    def suspects(self) -> frozenset[int]:
        mine = self.heartbeats.get(self.me) if self.me is not None else None
        return self.remaining.intersection(mine.suspects if mine else ())

    def away(self, now: float) -> set[int]:
        return {p for p in self.remaining if p != self.me and self.timers.is_away(p, now)}

    def held_until(self, peer: int, now: float) -> float:
        """When a silent peer will be suspected."""
        return self.timers.counted_from(peer) + self._config.grace + self.holds.seconds_left(now)

    def suspecting(self, peer: int) -> set[int]:
        return {p for p, beat in self.heartbeats.items() if peer in beat.suspects} - self.gone

    def is_cut_off(self, now: float) -> bool:
        """Whether too few are left to go on unasked. Bots go on as half, and people are asked."""
        suspects = self.suspects
        size = len(self.remaining)
        has_lost_half = 2 * len(suspects & self.away(now)) == size and self._has_people()
        # One who comes back to find nobody has probably missed the end of the game.
        finds_nobody = self._is_just_back and 0 < len(suspects) == size - 1
        return 2 * len(suspects) > size or has_lost_half or finds_nobody

    def restart(self, restarts: int) -> None:
        """Count on from above any heartbeat that was sent before."""
        self._first_count = restarts * _HEARTBEATS_A_RUN
        self._count = self._first_count

    def is_from_before_the_restart(self, mine: Heartbeat) -> bool:
        return self._recalled_count < mine.count < self._first_count

    def recall(self, mine: Heartbeat) -> None:
        """Take up this peer's word on holds again, from a heartbeat that a neighbour kept."""
        self._recalled_count = mine.count
        holds = self.holds
        others = [beat for peer, beat in self.heartbeats.items() if peer != self.me]
        if mine.holds >= holds.asked and any(beat.held for beat in others):
            holds.mine = holds.mine or mine.hold
            holds.ends = holds.ends or mine.ends
        holds.asked = max(holds.asked, mine.holds)

    def wake(self, now: float) -> None:
        """After this machine slept or restarted, nobody's silence is their fault."""
        self._is_just_back = True
        self._sets_clocks_until = None
        self._cut_off_since = now
        self._holds_updated_at = now
        self.timers.restart(now)
        self._restart_wait(now)

    def set_clocks_by(self, peer: int, state: LogState, now: float) -> None:
        """Just after waking, learn from a heartbeat how long the wait and the holds have run.

        It is only for a moment, or a modified peer could always hurry this one.
        """
        heartbeat = self.heartbeats[peer]
        if heartbeat.head != state.head or state.due is None:
            return
        if self._sets_clocks_until is None:
            self._sets_clocks_until = now + self._away_after
        if now > self._sets_clocks_until:
            return
        self.update_holds(now)
        if heartbeat.held:
            self.holds.end_by(now + heartbeat.held_ms / 1000)
        # Nobody's word is taken on how late a third peer is.
        if state.due.peer in (self.me, peer):
            since = now - heartbeat.waited_ms / 1000
            self.due_since = min(self.due_since, since)
            self.waiting_since = min(self.waiting_since, since)

    def wait_afresh(self, now: float) -> None:
        self.votes_to_drop = False
        self._excused = 0
        self._pressed_since = now
        self._restart_wait(now)

    def add_gone(self, peers: Iterable[int]) -> bool:
        before = self.gone
        self.gone = before.union(peers) - {self.me}
        return self.gone != before

    def is_news(self, peer: int, heartbeat: Heartbeat) -> bool:
        return peer not in self.heartbeats or heartbeat.count > self.heartbeats[peer].count

    def hear(self, peer: int, heartbeat: Heartbeat, now: float) -> None:
        self.heartbeats[peer] = heartbeat
        if self.me in heartbeat.gone:
            return
        if peer != self.me and peer not in self.gone:
            self._is_just_back = False
        half_with_me = max(1, (len(self.remaining) - 1) // 2)
        outage = self.timers.hear(peer, now, self.remaining - {self.me}, half_with_me)
        if outage:
            self._excuse(outage, now)

    def update_holds(self, now: float) -> None:
        if self.holds.active:
            held = now - self._holds_updated_at
            self.timers.excuse(held, now)
            self.waiting_since = min(now, self.waiting_since + held)
            self.due_since = min(now, self.due_since + held)
            self._pressed_since = now
        self._holds_updated_at = now
        if self.holds.active or any(beat.hold for beat in self.heartbeats.values()):
            beats = {p: beat for p, beat in self.heartbeats.items() if p not in self.gone}
            self.holds.update(beats, self.people, self.away(now), self.me, now)

    def beat(self, state: LogState, now: float, *, is_checking: bool) -> Heartbeat | None:
        """This peer's next heartbeat, unsigned, if one is due or it has news.

        While it `is_checking` an entry, the delay is its own and nobody owes it anything.
        """
        assert self.me is not None
        self.update_holds(now)
        suspects = self._suspects(state, now, is_checking) if not self.holds.active else set()
        self._suspected_at.update(dict.fromkeys(suspects, now))
        last = self.heartbeats.get(self.me)
        # What is copied from the last one is no news when it changes.
        heartbeat = Heartbeat(
            game=self._config.id,
            count=self._count,
            head=last.head if last and state.due else state.head,
            gone=tuple(sorted(self.gone)),
            suspects=tuple(sorted(suspects)),
            go_on=self._answer(now),
            holds=self.holds.asked,
            hold=self.holds.mine,
            ends=self.holds.ends,
            held=bool(self.holds.active),
            waited_ms=last.waited_ms if last else 0,
            held_ms=last.held_ms if last else 0,
            author=self._config.keys[self.me],
            sig=last.sig if last else "",
        )
        if heartbeat == last and now < self._next_beat:
            return None
        self._count += 1
        self._next_beat = now + self.heartbeat_seconds
        return msgspec.structs.replace(
            heartbeat,
            count=self._count,
            head=state.head,
            waited_ms=_milliseconds(now - self.waiting_since),
            held_ms=_milliseconds(self.holds.seconds_left(now)),
        )

    def reason_to_suspect(self, peer: int, now: float) -> Suspected:
        why: Literal["silent", "owing", "vetoing"] = "owing" if peer in self._owing else "vetoing"
        silence = now - self.timers.heard_at(peer)
        if silence >= self._config.grace:
            return Suspected(self._config.keys[peer], "silent", silence)
        return Suspected(self._config.keys[peer], why, now - self.waiting_since)

    def vote(self, now: float) -> Vote | None:
        suspects = self.suspects
        if not suspects:
            return None
        vote = Vote(self._config.id, tuple(sorted(suspects)), tuple(self._rest()))
        may_go_on = not self.is_cut_off(now) or votes.people_consent(vote.heartbeats)
        return vote if may_go_on and votes.is_carried(vote, self._config, self.gone) else None

    def accepts(self, vote: Vote, now: float | None) -> bool:
        """Whether a vote is news and holds. With no time, it is from this peer's own journal."""
        suspects = set(vote.suspects)
        if self.me in suspects or suspects <= self.gone:
            return False
        if not votes.is_carried(vote, self._config, self.gone):
            return False
        for heartbeat in vote.heartbeats:
            self._config.check_signature(heartbeat)
        return now is None or self.me is None or self._has_lately_suspected(suspects, now)

    def parting(self, state: LogState, moved_on: Collection[int], now: float) -> Parting | None:
        """`moved_on` are peers that are at the table and no longer know this game."""
        shunning = {p for p, beat in self.heartbeats.items() if self.me in beat.gone}
        shunning = shunning.union(moved_on) - self.gone
        if self.me is None:
            return None if self._has_game_to_watch(state, shunning, now) else "stranded"
        is_cut_off = self.is_cut_off(now)
        others = self.remaining - {self.me}
        outnumbered = 2 * len(shunning) > len(self.remaining) or shunning == others
        if shunning and (outnumbered or is_cut_off):
            return "dropped"
        if not is_cut_off:
            self._cut_off_since = now
            self.goes_on = False
        has_given_up = now - self._cut_off_since >= 2 * self._config.grace
        return "stranded" if has_given_up and not self._has_people() else None

    def playing(self, state: LogState, now: float, *, within: float | None = None) -> set[int]:
        """As far as a spectator can tell, which has no vote and believes none."""
        left = {*state.dropped, *self._log.proofs, *self._log.goodbyes}
        within = within or self._away_after
        return set(self._config.peers) - left - self._silent(within, now, self.timers.heard_at)

    def minorities(self, state: LogState) -> set[int]:
        """The peers that are going on without most of those who are left in `state`."""
        left = self._config.peers - state.dropped
        beats = self.heartbeats.items()
        return {peer for peer, beat in beats if 2 * len(left.intersection(beat.gone)) > len(left)}

    def _restart_wait(self, now: float) -> None:
        self.waiting_since = now
        self.due_since = now
        self._moved_at = now

    def _excuse(self, outage: float, now: float) -> None:
        self._outage_ended_at = now
        if self._excused >= _GRACES_EXCUSED_IN_A_WAIT * self._config.grace:
            self.timers.excuse(outage, now, but=self._owing)
            return
        self.timers.excuse(outage, now)
        self.waiting_since = min(now, self.waiting_since + outage)
        self._excused += outage

    def _suspects(self, state: LogState, now: float, is_checking: bool) -> set[int]:
        due = None if is_checking else state.due
        if state.due and self.gone != state.dropped:
            due = None
            self._owing = self.remaining - self._log.frozen_for(self.gone)
        else:
            self._owing = [due.peer] if due else []
        suspects = self._late(due, now - self.waiting_since, self.timers.counted_from, now)
        if now - self._outage_ended_at >= self._away_after:
            # The timers of those who stayed in touch ran on, and this peer must not hold them up.
            unexcused = self._late(due, now - self._moved_at, self.timers.heard_at, now)
            suspects.update(p for p in unexcused if self._is_suspected_by_the_rest(p, now))
        # One who shows itself to only a few would otherwise get them dropped for a veto.
        away = self.away(now)
        against = {p: self.suspecting(p) - away - {self.me} for p in self._owing if p != self.me}
        pressed = {peer for peer in against if 2 * len(against[peer]) >= len(self.remaining)}
        if not pressed:
            self._pressed_since = now
        if now - self._pressed_since >= self._config.grace / 2:
            suspects |= pressed
        return suspects

    def _late(
        self, due: NextEntry | None, waited: float, since: Callable[[int], float], now: float
    ) -> set[int]:
        grace = self._config.grace
        owing = self._owing
        late = self._silent(grace, now, since) - self.gone
        overdue = self._overdue(due, waited) if due else waited
        if due and due.peer in late:  # The time that a person spent thinking is not their silence.
            overdue = max(overdue, min(waited, now - since(due.peer)))
        if overdue >= grace:
            late.update(owing)
        if overdue >= 2 * grace and owing and self.me not in owing:
            # Or one peer could veto the drop for ever.
            missing = {*owing, *self._silent(2 * grace, now, since)} - self.gone
            late.update(*(self.remaining - self.suspecting(peer) for peer in missing))
        return late - {self.me}

    def _overdue(self, due: NextEntry, waited: float) -> float:
        config = self._config
        if due.kind != "move" or due.seat is None or config.seats[due.seat].bot:
            return waited
        if config.turn_seconds is not None:
            return waited - config.turn_seconds
        # A person may think for as long as the others let them. Bots go along with the people.
        if self.attended:
            agrees = self.votes_to_drop
        else:
            others_do = bool(self.suspecting(due.peer) - {self.me})
            agrees = others_do or waited >= limits.BOTS_PATIENCE_SECONDS
        # Never past one grace time: not to vote against a person is no veto.
        return min(waited, config.grace) if agrees else 0

    def _silent(self, seconds: float, now: float, since: Callable[[int], float]) -> set[int]:
        return {p for p in self._config.peers if p != self.me and now - since(p) >= seconds}

    def _is_suspected_by_the_rest(self, peer: int, now: float) -> bool:
        rest = self.remaining - self.away(now) - {peer, self.me}
        return 2 * len(rest) >= len(self.remaining) and rest <= self.suspecting(peer)

    def _has_lately_suspected(self, suspects: set[int], now: float) -> bool:
        """An old heartbeat can be replayed. Each peer that has acted on the vote buys it time."""
        frozen = self._log.frozen_for(self.gone.union(suspects))
        oldest = min(self._suspected_at[peer] for peer in suspects - self.gone)
        return now - oldest <= (1 + len(frozen)) * self._config.grace

    def _answer(self, now: float) -> bool | None:
        """A person who does not answer has a grace time, once another has said to go on."""
        if not any(heartbeat.go_on for heartbeat in self._rest()):
            self._asked_since = now
        is_idle = not self.goes_on and now - self._asked_since >= self._config.grace
        return self.goes_on if self.attended and not is_idle else None

    def _rest(self) -> list[Heartbeat]:
        """The latest heartbeats of those whom this peer does not suspect, its own included."""
        peers = sorted(self.remaining - self.suspects)
        return [self.heartbeats[peer] for peer in peers if peer in self.heartbeats]

    def _has_people(self) -> bool:
        return any(heartbeat.go_on is not None for heartbeat in self._rest())

    def _has_game_to_watch(self, state: LogState, shunning: set[int], now: float) -> bool:
        """Hearing a player is not enough: those it dropped relay only its heartbeats."""
        grace = self._config.grace
        beats = self.heartbeats
        playing = self.playing(state, now, within=grace) - shunning
        if any(peer not in beats or beats[peer].head in self._log.nodes for peer in playing):
            self._cut_off_since = now
        return bool(playing) and now - max(self._cut_off_since, self.waiting_since) < 2 * grace


def _milliseconds(seconds: float) -> int:
    """No timer is longer than a day, and a longer time might not fit in a heartbeat."""
    return round(1000 * min(max(0, seconds), limits.LONGEST_TIMER_SECONDS))
