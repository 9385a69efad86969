"""Lets snapshots onto the screen slowly enough to follow, and times what moves there.

The table never waits for a screen, so the pacer is what falls behind. Each snapshot has a
deadline: the pacer hurries to meet it, and skips what it cannot show by then.
"""

from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from shithead_lan.game import events as ev
from shithead_lan.session.model.snapshot import BotRemark, Happened, Said, Snapshot
from shithead_lan.ui.common.wording.narrator import Narrator, Tone
from shithead_lan.ui.tui.state.animation import Animation, Hang, Period

_MOST_MOVES_BEHIND = 12
_MOST_SNAPSHOTS_BEHIND = 200
_MOST_BEATS_BEHIND = 15
# Other people wait for as long as my turn is kept from me.
_MOST_SECONDS_BEHIND_PEOPLE = 2.5
_MOST_SECONDS_BEHIND_A_CLOCK = 1.0
_MOVES = (ev.Played, ev.PickedUp, ev.Flipped, ev.Nominated)
# A card, and the pick-up that it brings about.
_MOST_MOVES_IN_A_TURN = 2
_SPECTACLE_BEATS = 2.0
_HANG_BEATS = 1.6
_REVEAL_BEATS = 3.0
_BUBBLE_SECONDS = 4.0


def events_in(snapshot: Snapshot) -> list[ev.Event]:
    return [event for news in snapshot.news if isinstance(news, Happened) for event in news.events]


def _move_in(snapshot: Snapshot) -> ev.Played | ev.PickedUp | ev.Flipped | ev.Nominated | None:
    """What comes after a draw belongs to an earlier move."""
    events = takewhile(lambda event: not isinstance(event, ev.Drew), events_in(snapshot))
    return next((event for event in events if isinstance(event, _MOVES)), None)


class _Waiting(NamedTuple):
    """`hang` is the beats for which it is held back, and `beats` those for which it stays."""

    snapshot: Snapshot
    deadline: float
    is_move: bool
    hang: float
    beats: float


class Bubble(NamedTuple):
    text: str
    until: float


class Pacer:
    """Queues snapshots with `add`, and gives them out with `due`.

    Attributes:
        pace: The seconds in a beat, for which an ordinary move stays. It may change at any time.
        motion: Whether cards fly and flames flicker. It may change at any time.
        now: The time of the last call of `due`, which is the moment to paint.
        moving: Whether the last call of `due` changed the picture by the passing of time alone.
        hang: The blind card that is about to turn. Its snapshot is still held back.
        bubbles: What people have just said, by name.
    """

    def __init__(self, pace: float, motion: bool = True) -> None:
        self.pace = pace
        self.motion = motion
        self.now = 0.0
        self.moving = False
        self.animation = Animation()
        self.hang: Hang | None = None
        self.bubbles: dict[str, Bubble] = {}
        self._headlines: dict[str, Tone] = {}
        self._arrived: list[Snapshot] = []
        self._waiting: deque[_Waiting] = deque()
        self._shown = Snapshot(stage="searching")
        self._reveal = Period(0, 0)
        # When the move on screen has been there for long enough.
        self._free_at = 0.0

    @property
    def behind(self) -> bool:
        return bool(self._arrived or self._waiting)

    @property
    def headlines(self) -> dict[str, Tone]:
        """What was notable about the last move, once its cards are down."""
        return {} if self.hang or self.now < self.animation.landed_at else self._headlines

    @property
    def revealed(self) -> float:
        """How far the turning over of the loser's cards has come, from 0 to 1."""
        return 1 if self.now >= self._reveal.end else self._reveal.progress(self.now) or 0

    @property
    def rested(self) -> bool:
        """Whether what is on screen has been there for long enough."""
        return self.now >= self._free_at

    @property
    def is_busy(self) -> bool:
        """Whether `due` has more to do as time passes, apart from taking bubbles away."""
        return self.behind or not self.rested or self.now < self.animation.end

    def finish(self) -> None:
        """End whatever is moving."""
        self.animation = Animation()
        self._reveal = Period(0, 0)
        self._free_at = self.now

    def add(self, snapshot: Snapshot) -> None:
        self._arrived.append(snapshot)

    def due(self, now: float, *, everything: bool = False) -> Iterator[Snapshot]:
        """The snapshots whose time has come. `everything` skips to the newest."""
        before = self.now
        self.now = now
        self.moving = bool(self.hang) or before < max(self.animation.end, self._reveal.end)
        self._queue_arrivals()
        moves = sum(waiting.is_move for waiting in self._waiting)
        while self._waiting:
            behind = moves - 1 > _MOST_MOVES_BEHIND or len(self._waiting) > _MOST_SNAPSHOTS_BEHIND
            skipping = everything or behind
            if not skipping and self._holds(self._waiting[0]):
                break
            beat = 0 if skipping else self._beat()
            waiting = self._waiting.popleft()
            if waiting.is_move:
                moves -= 1
            self._show(waiting, beat)
            yield waiting.snapshot
        bubbles = {name: said for name, said in self.bubbles.items() if now < said.until}
        self.moving |= bool(self.hang) or bubbles != self.bubbles
        self.bubbles = bubbles

    def _queue_arrivals(self) -> None:
        for snapshot in self._arrived:
            move = _move_in(snapshot)
            told = Narrator.of(snapshot).tell(events_in(snapshot))
            spectacular = any(line.headline for line in told)
            beats = 0.0 if move is None else 1.0
            if spectacular:
                beats = _SPECTACLE_BEATS
            hang = _HANG_BEATS if isinstance(move, ev.Flipped) else 0
            deadline = self.now + self._patience(snapshot)
            self._waiting.append(_Waiting(snapshot, deadline, move is not None, hang, beats))
            for news in snapshot.news:
                # Chat does not wait behind moves that are still to be shown.
                if isinstance(news, Said):
                    self._say(news.name, news.text)
        self._arrived.clear()

    def _patience(self, snapshot: Snapshot) -> float:
        """The most seconds for which a snapshot may be kept from the screen."""
        seconds = _MOST_BEATS_BEHIND * self.pace
        if snapshot.jumps:
            return 0
        if snapshot.move_by:
            return min(seconds, _MOST_SECONDS_BEHIND_A_CLOCK)
        if snapshot.legal and any(not (seat.mine or seat.bot) for seat in snapshot.seats):
            return min(seconds, _MOST_SECONDS_BEHIND_PEOPLE)
        return seconds

    def _beat(self) -> float:
        """The pace, or as much less as gets every waiting snapshot shown by its deadline."""
        beat = self.pace
        beats = 0.0
        for number, waiting in enumerate(self._waiting):
            beats += 0 if self.hang and not number else waiting.hang
            if beats:
                beat = min(beat, (waiting.deadline - self.now) / beats)
            beats += waiting.beats
        return max(0, beat)

    def _holds(self, waiting: _Waiting) -> bool:
        """Whether the next snapshot must wait. For a blind card, this starts the hang."""
        snapshot = waiting.snapshot
        move = _move_in(waiting.snapshot)
        if self.now >= min(other.deadline for other in self._waiting):
            return False
        if self.hang:
            return self.now < self.hang.period.end
        if move is None:
            return snapshot.game != self._shown.game and not self.rested
        mine = snapshot.view and move.seat == snapshot.view.seat and not snapshot.autopilot
        if not (self.rested or mine):
            return True
        seconds = waiting.hang * self._beat()
        if isinstance(move, ev.Flipped) and seconds:
            self.hang = Hang(move, Period(self.now, self.now + seconds))
            self.animation = Animation()
        return self.hang is not None

    def _show(self, waiting: _Waiting, beat: float) -> None:
        before = self._shown
        snapshot = waiting.snapshot
        self._shown = snapshot
        self.hang = None
        events = events_in(snapshot)
        if sum(isinstance(event, _MOVES) for event in events) > _MOST_MOVES_IN_A_TURN:
            # After a resume or an outage many turns come at once, and are no longer news.
            events = []
            self._headlines = {}
        if waiting.is_move or snapshot.game != before.game:
            self._headlines = {}
            self._free_at = self.now
        if waiting.is_move or snapshot.game != before.game or self.now >= self.animation.end:
            pile = before.view.pile if before.view else ()
            self.animation = Animation(self.now, pile, self.motion)
        # What follows a draw comes in a later snapshot than the move, once the cards are unlocked.
        self.animation.add(events, self.now, beat)
        told = Narrator.of(snapshot).tell(events)
        self._headlines |= {line.headline: line.tone for line in told if line.headline}
        for news in snapshot.news:
            # A bot remarks on a move, so it waits for that move to be shown.
            if isinstance(news, BotRemark) and (beat or not self.pace):
                self._say(news.name, news.text)
        if events:
            self._free_at = max(self._free_at, self.now + waiting.beats * beat, self.animation.end)
        if snapshot.stage == "over" and before.stage != "over":
            start = max(self.animation.end, self.now)
            seconds = _REVEAL_BEATS * beat if self.motion else 0
            self._reveal = Period(start, start + seconds)
            self._free_at = self._reveal.end + _SPECTACLE_BEATS * beat

    def _say(self, name: str, text: str) -> None:
        self.bubbles[name] = Bubble(text, self.now + _BUBBLE_SECONDS)
        self.moving = True
