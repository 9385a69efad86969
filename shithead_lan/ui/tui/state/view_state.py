"""The moment of the session that is on screen, which may be a few moves behind the table."""

import time
from collections import deque

from msgspec.structs import replace

from shithead_lan.game import events as ev
from shithead_lan.game.moves import Prepare
from shithead_lan.session.model.snapshot import (
    CommandRejected,
    Happened,
    Hint,
    RulesChanged,
    Said,
    SessionEvent,
    Snapshot,
)
from shithead_lan.ui.common.glyphs import with_faces
from shithead_lan.ui.common.move_choice import TOO_LATE, JumpRace, is_new_decision
from shithead_lan.ui.common.tips import Tips
from shithead_lan.ui.common.wording.narrator import Narrator, StyledText
from shithead_lan.ui.common.wording.status_text import hint_text, notices, tell_news
from shithead_lan.ui.tui.state.pacer import Pacer
from shithead_lan.ui.tui.state.selection import Selection
from shithead_lan.ui.tui.state.swap import Swap

_LINES_KEPT = 300


class ViewState:
    def __init__(self, pace: float) -> None:
        self.snapshot = Snapshot(stage="searching")
        self.newest = self.snapshot
        self.pacer = Pacer(pace)
        self.log: deque[StyledText] = deque(maxlen=_LINES_KEPT)
        # The chat and notices of the lobby and the end screen, which leave out the moves.
        self.since_end: deque[StyledText] = deque(maxlen=_LINES_KEPT)
        self.selection = Selection()
        self.swap: Swap | None = None
        # A refusal or a hint, until the next key or decision.
        self.remark: StyledText | None = None
        self.tips: Tips | None = None
        # It stays until the move that it came with is made.
        self.tip: str | None = None
        self.called_on = False
        self.jump_race = JumpRace()
        # Notices from before there was a table. A quick deal would sweep them out of the log.
        self.warnings: list[StyledText] = []
        self._answered: Snapshot | None = None
        self._last_line_of_game: StyledText | None = None
        self._lingers = False

    @property
    def lingers(self) -> bool:
        """Whether the last position is still on show. It waits for a key, unless a bot played."""
        return self._lingers and not (self.snapshot.autopilot and self.pacer.rested)

    @property
    def current(self) -> Snapshot:
        """What alerts and their keys go by: the newest, unless that would give the end away."""
        return self.newest if self.newest.stage == self.snapshot.stage else self.snapshot

    def move_on(self) -> None:
        """A key on the last position first turns the loser's cards over, and then leaves it."""
        self._lingers = self._lingers and self.pacer.revealed < 1
        self.pacer.finish()

    def receive(self, snapshot: Snapshot) -> None:
        if self.newest.stage in ("dealing", "playing"):
            self.since_end.clear()
        self.newest = snapshot
        for news in snapshot.news:
            # Chat does not wait behind moves that are still to be shown.
            if isinstance(news, Said):
                self._note(snapshot, news)
        self.pacer.add(snapshot)

    def advance(self, *, everything: bool = False) -> bool:
        """Show the snapshots that are due. True if anything changed."""
        before = self.snapshot
        lingered = self.lingers
        for snapshot in self.pacer.due(time.monotonic(), everything=everything):
            self._enter(snapshot)
        return self.snapshot is not before or self.pacer.moving or self.lingers != lingered

    def tell(self, told: StyledText) -> None:
        """Add a line that did not come from the table."""
        self.log.append(told)
        self.since_end.append(told)

    def chose(self) -> None:
        """Nothing more can be chosen until the table has answered."""
        self._answered = self.snapshot
        self.snapshot = replace(self.snapshot, legal=())
        self.tip = None
        self.selection = Selection()

    def _without_answered_decision(self, snapshot: Snapshot) -> Snapshot:
        """A snapshot that crossed with my choice on its way would ask for it again."""
        is_refused = any(isinstance(news, CommandRejected) for news in snapshot.news)
        answered = self._answered
        if answered and snapshot.legal and not (is_refused or is_new_decision(answered, snapshot)):
            return replace(snapshot, legal=())
        self._answered = None
        return snapshot

    def _enter(self, snapshot: Snapshot) -> None:
        snapshot = self._without_answered_decision(snapshot)
        if is_new_decision(self.snapshot, snapshot):
            self.remark = None
            self.called_on = True
        elif (self.snapshot.legal and not snapshot.legal) or snapshot.jumps:
            self.remark = None
        is_over = snapshot.stage == "over"
        was_over = self.snapshot.stage == "over"
        if snapshot.game != self.snapshot.game or is_over != was_over:
            self.selection = Selection()
            self.swap = None
            self.remark = None
            self.warnings = [] if self.snapshot.game else self.warnings
        if was_over and not is_over:
            self._forget_the_last_game()
        if self.snapshot.stage == "searching":
            self.warnings += notices(snapshot)
        ends = self._lingers or self.snapshot.stage in ("dealing", "playing")
        self._lingers = ends and is_over and snapshot.view is not None
        self.snapshot = snapshot
        self._follow_preparing(snapshot)
        self._follow_tips(snapshot)
        if self.jump_race.is_lost(snapshot):
            self.remark = StyledText(TOO_LATE, "bad")
        for news in snapshot.news:
            if isinstance(news, CommandRejected):
                self.remark = StyledText(with_faces(snapshot.rules, news.text), "bad")
            elif isinstance(news, Hint):
                self._follow_hint(news)
            elif isinstance(news, Happened):
                # Face-up cards are there to be seen, and would crowd out the word on the deal.
                events = [event for event in news.events if not isinstance(event, ev.Prepared)]
                self.log.extend(Narrator.of(snapshot).tell(events))
            elif not isinstance(news, Said):
                self._note(snapshot, news)
        if is_over and not was_over:
            self._last_line_of_game = self.log[-1] if self.log else None

    def _forget_the_last_game(self) -> None:
        """Its moves would pass for the new game's. What has been said since stays."""
        while any(told is self._last_line_of_game for told in self.log):
            self.log.popleft()

    def _note(self, snapshot: Snapshot, news: SessionEvent) -> None:
        told = [*tell_news(snapshot, news)]
        self.log.extend(told)
        # The lobby shows a change of the rules in a box of its own.
        if snapshot.stage not in ("dealing", "playing") and not isinstance(news, RulesChanged):
            self.since_end.extend(told)

    def _follow_preparing(self, snapshot: Snapshot) -> None:
        view = snapshot.view
        if view is None or view.seat is None or view.phase != "prepare":
            self.swap = None
        elif self.swap is None and snapshot.legal:
            self.swap = Swap(snapshot, view)

    def _follow_tips(self, snapshot: Snapshot) -> None:
        due = self.tips.next(snapshot) if self.tips else None
        if due or not snapshot.legal:
            self.tip = due

    def _follow_hint(self, hint: Hint) -> None:
        if not self.snapshot.legal:
            return
        self.remark = StyledText(hint_text(hint, Narrator.of(self.snapshot)), "good")
        if self.swap and isinstance(hint.move, Prepare):
            self.swap.arrange(hint.move.face_up)
        self.selection.point_at(self.snapshot, hint.move)
