"""The moment of the evening that is on screen, which may be a few moves behind the table."""

import time
from collections import deque

import msgspec

from shithead_lan.game import events as ev
from shithead_lan.game.moves import Prepare
from shithead_lan.table.scene import Hint, Listening, Refused, Said, Scene
from shithead_lan.ui.choosing import is_new_decision
from shithead_lan.ui.lettering import with_faces
from shithead_lan.ui.screen.pacer import Pacer, events_in, mover
from shithead_lan.ui.screen.selection import Cards, Selection, Swap
from shithead_lan.ui.table_talk import tell_news
from shithead_lan.ui.words import Narrator, Told

_LINES_KEPT = 300
# These do not wait behind moves that are still to be shown.
_URGENT = (Said, Listening)


class Present:
    def __init__(self, pace: float) -> None:
        self.scene = Scene(stage="searching")
        self.pacer = Pacer(pace)
        self.log: deque[Told] = deque(maxlen=_LINES_KEPT)
        self.selection = Selection()
        self.swap: Swap | None = None
        # A refusal or a hint, until the next key or decision.
        self.remark: Told | None = None
        # What was notable about the last move, and cards that it took off the pile at once.
        self.headlines: list[Told] = []
        self.afterimage: Cards = ()
        self.code: str | None = None
        self.called_on = False

    def receive(self, scene: Scene) -> None:
        for news in scene.news:
            if isinstance(news, Listening):
                self.code = news.code
            elif isinstance(news, Said):
                self.log.extend(tell_news(scene, news))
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
        self.scene = msgspec.structs.replace(self.scene, legal=())
        self.selection = Selection()

    def _enter(self, scene: Scene) -> None:
        if is_new_decision(self.scene, scene):
            self.remark, self.called_on = None, True
        if (scene.game, scene.stage == "over") != (self.scene.game, self.scene.stage == "over"):
            self.selection, self.swap, self.remark, self.headlines = Selection(), None, None, []
        self.scene = scene
        self._follow_preparing(scene)
        if mover(scene) is not None:
            self._follow_move(scene)
        for news in scene.news:
            if isinstance(news, Refused):
                self.remark = Told(with_faces(scene.rules, news.text), "bad")
            elif isinstance(news, Hint):
                self._follow_hint(news)
            elif not isinstance(news, _URGENT):
                self.log.extend(tell_news(scene, news))

    def _follow_preparing(self, scene: Scene) -> None:
        view = scene.view
        if view is None or view.seat is None or view.phase != "prepare":
            self.swap = None
        elif self.swap is None and scene.legal:
            self.swap = Swap(scene, view)

    def _follow_move(self, scene: Scene) -> None:
        events = events_in(scene)
        notable = {told.headline: told for told in Narrator.of(scene).tell(events)}
        self.headlines = [told for headline, told in notable.items() if headline]
        self.afterimage = ()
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
