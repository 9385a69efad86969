"""The player's choice of face-up cards, before it is sent."""

from shithead_lan.game.cards import RANK_OF, Rank
from shithead_lan.game.moves import Prepare
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.ui.tui.state.selection import Cards, places_of


class Swap:
    """The cards that I prepare from, and which of them are to lie face up."""

    def __init__(self, snapshot: Snapshot, view: View) -> None:
        assert view.seat is not None
        self.dealt = view.seats[view.seat].face_up
        self.cards = tuple(sorted(view.hand + self.dealt, key=rulebook_for(snapshot.rules).order))
        self.suggested = (snapshot.suggested_prepare or Prepare(self.dealt)).face_up
        self.up = places_of(self.suggested, self.cards)
        self.cursor = 0

    def move(self) -> Prepare:
        return Prepare(tuple(self.cards[place] for place in sorted(self.up)))

    def arrange(self, face_up: Cards) -> None:
        self.up = places_of(face_up, self.cards)

    def step(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.cards)

    def toggle(self, place: int) -> None:
        self.cursor = place
        self.up ^= {place}

    def type_rank(self, rank: Rank) -> bool:
        """Moves a card of the rank, in the direction that brings the face-up row to its length."""
        places = [place for place, card in enumerate(self.cards) if RANK_OF[card] == rank]
        lowering = len(self.up) > len(self.dealt)
        if places:
            self.toggle(min(places, key=lambda place: (place in self.up) != lowering))
        return bool(places)
