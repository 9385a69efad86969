"""The moment of the evening that is on screen, which may be a few moves behind the table."""

import time
from collections import deque

from msgspec.structs import replace

from shithead_lan.game import events as ev
from shithead_lan.game.moves import Prepare
from shithead_lan.table.scene import Happened, Hint, Refused, Said, Scene
from shithead_lan.ui.choosing import is_new_decision
from shithead_lan.ui.lettering import with_faces
from shithead_lan.ui.screen.pacer import Pacer, events_in, mover
from shithead_lan.ui.screen.selection import Cards, Selection, Swap
from shithead_lan.ui.table_talk import notices, tell_news
from shithead_lan.ui.words import Narrator, Told, Tone

_LINES_KEPT = 300


class Present:
    def __init__(self, pace: float) -> None:
        self.scene = Scene(stage="searching")
        self.newest = self.scene
        self.pacer = Pacer(pace)
        self.log: deque[Told] = deque(maxlen=_LINES_KEPT)
        self.selection = Selection()
        self.swap: Swap | None = None
        # A refusal or a hint, until the next key or decision.
        self.remark: Told | None = None
        # What was notable about the last move, and cards that it took off the pile at once.
        self.headlines: dict[str, Tone] = {}
        self.afterimage: Cards = ()
        self.called_on = False
        # Notices from before there was a table. A quick deal would sweep them out of the log.
        self.warnings: list[Told] = []
        self._answered: Scene | None = None

    def receive(self, scene: Scene) -> None:
        self.newest = scene
        for news in scene.news:
            # Chat does not wait behind moves that are still to be shown.
            if isinstance(news, Said):
                self.log.extend(tell_news(scene, news))
        if scene.stage == "over" and mover(scene) is not None:
            # The last move is shown on the table before the result covers it.
            self.pacer.add(replace(scene, stage="playing", result=None))
            scene = replace(scene, news=())
        self.pacer.add(scene)

    def advance(self, *, everything: bool = False) -> bool:
        """Show the scenes that are due. True if anything changed."""
        now, before = time.monotonic(), (self.scene, self.afterimage)
        for scene in self.pacer.due(now, everything=everything):
            self._enter(scene)
        if everything or now >= self.pacer.free_at:
            self.afterimage = ()
        return self.scene is not before[0] or self.afterimage != before[1]

    def chose(self) -> None:
        """Nothing more can be chosen until the table has answered."""
        self._answered, self.scene = self.scene, replace(self.scene, legal=())
        self.selection = Selection()

    def _without_answered_decision(self, scene: Scene) -> Scene:
        """A scene that crossed with my choice on its way would ask for it again."""
        is_refused = any(isinstance(news, Refused) for news in scene.news)
        answered = self._answered
        if answered and scene.legal and not (is_refused or is_new_decision(answered, scene)):
            return replace(scene, legal=())
        self._answered = None
        return scene

    def _enter(self, scene: Scene) -> None:
        scene = self._without_answered_decision(scene)
        if is_new_decision(self.scene, scene):
            self.remark, self.called_on = None, True
        elif self.scene.legal and not scene.legal:
            self.remark = None
        if (scene.game, scene.stage == "over") != (self.scene.game, self.scene.stage == "over"):
            self.selection, self.swap, self.remark, self.headlines = Selection(), None, None, {}
            self.warnings = [] if self.scene.game else self.warnings
        if self.scene.stage == "searching":
            self.warnings += notices(scene)
        self.scene = scene
        self._follow_preparing(scene)
        self._follow_move(scene)
        for news in scene.news:
            if isinstance(news, Refused):
                self.remark = Told(with_faces(scene.rules, news.text), "bad")
            elif isinstance(news, Hint):
                self._follow_hint(news)
            elif isinstance(news, Happened):
                # Face-up cards are there to be seen, and would crowd out the word on the deal.
                events = [event for event in news.events if not isinstance(event, ev.Prepared)]
                self.log.extend(Narrator.of(scene).tell(events))
            elif not isinstance(news, Said):
                self.log.extend(tell_news(scene, news))

    def _follow_preparing(self, scene: Scene) -> None:
        view = scene.view
        if view is None or view.seat is None or view.phase != "prepare":
            self.swap = None
        elif self.swap is None and scene.legal:
            self.swap = Swap(scene, view)

    def _follow_move(self, scene: Scene) -> None:
        """What follows a draw comes in a later scene than the move, once the cards are unlocked."""
        if mover(scene) is not None:
            self.headlines, self.afterimage = {}, ()
        events = events_in(scene)
        told = Narrator.of(scene).tell(events)
        self.headlines |= {line.headline: line.tone for line in told if line.headline}
        for event in events:
            if isinstance(event, ev.Played) and scene.view and not scene.view.pile:
                self.afterimage = event.cards
            elif isinstance(event, ev.Flipped) and not event.fits:
                self.afterimage = (event.card,)

    def _follow_hint(self, hint: Hint) -> None:
        if not self.scene.legal:
            return
        self.remark = Told(f"Hint: {Narrator.of(self.scene).move(hint.move)}.", "good")
        if self.swap and isinstance(hint.move, Prepare):
            self.swap.arrange(hint.move.face_up)
        self.selection.point_at(self.scene, hint.move)
