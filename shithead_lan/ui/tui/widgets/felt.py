"""What the painters of a game share while they paint one frame."""

from collections import Counter
from dataclasses import dataclass, field

from shithead_lan.game.cards import HIDDEN, SLOT_OF, Card
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.state.animation import Location
from shithead_lan.ui.tui.state.controls import Controls
from shithead_lan.ui.tui.state.pacer import Pacer
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.widgets.card import CardPainter

# The part of its share of the reveal for which a blind card is turning, and not just waiting.
_TURNING = 0.4


@dataclass
class Felt:
    """One frame of a game. Each painter notes in `locations` where it put cards, for flights."""

    painter: CardPainter
    state: ViewState
    view: View
    controls: Controls
    locations: dict[Location, Box] = field(default_factory=dict)

    @property
    def canvas(self) -> Canvas:
        return self.painter.canvas

    @property
    def snapshot(self) -> Snapshot:
        return self.state.snapshot

    @property
    def pacer(self) -> Pacer:
        return self.state.pacer

    def chosen_face_up(self) -> tuple[Card, ...]:
        """The face-up cards that the selection would lay along with my hand."""
        chosen = self.state.selection.cards(self.snapshot) if self.view.hand else ()
        return tuple((Counter(chosen) - Counter(self.view.hand)).elements())

    def face_down(self, seat: int) -> list[tuple[Card, float]]:
        """A seat's blind cards, and how far each is turned over: only after the game, in turn."""
        count = self.view.seats[seat].face_down_count
        hang = self.pacer.hang
        if hang and hang.source == Location("face_down", seat):
            count -= 1
        summary = self.snapshot.summary if self.snapshot.stage == "over" else None
        if not (summary and summary.cards_left):
            return [(card, 0) for card in HIDDEN[:count]]
        cards = summary.cards_left[seat].face_down
        turns = (self.pacer.revealed * len(cards) - place - 1 for place in range(len(cards)))
        return [
            (card, 0 if card in SLOT_OF else min(1, max(0, 1 + turn / _TURNING)))
            for card, turn in zip(cards, turns, strict=True)
        ]
