"""What I have pointed at and not yet played. It outlasts other seats' moves."""

from collections import Counter
from itertools import groupby

from shithead_lan.game.cards import RANK_OF, Card, Rank
from shithead_lan.game.moves import Blind, Move, Nominate, PickUp, Play, Prepare
from shithead_lan.game.view import View
from shithead_lan.players.seated import suggested_prepare
from shithead_lan.table.scene import Scene
from shithead_lan.ui.choosing import cards_in_use
from shithead_lan.ui.words import rulebook

Cards = tuple[Card, ...]


def by_rank(cards: Cards) -> list[Cards]:
    return [tuple(group) for _, group in groupby(cards, RANK_OF.__getitem__)]


def places_of(chosen: Cards, among: Cards) -> set[int]:
    """Where the chosen cards lie. With two decks a card can be there twice."""
    wanted, places = Counter(chosen), set()
    for place, card in enumerate(among):
        if wanted[card]:
            wanted[card] -= 1
            places.add(place)
    return places


class Selection:
    """Cards of one rank; or, for a blind card or a nomination, a place among the legal moves."""

    def __init__(self) -> None:
        self._cards: Cards = ()
        self._place = 0
        self._typed = ""

    def cards(self, scene: Scene) -> Cards:
        """What I chose if I still hold it, or else on my turn the plainest play."""
        if self._cards and Counter(self._cards) <= Counter(cards_in_use(scene)):
            return self._cards
        wild = rulebook(scene.rules).wild
        if plays := [move.cards for move in scene.legal if isinstance(move, Play)]:
            first = min(plays, key=lambda cards: cards[0] in wild)
            return self._usual(scene, RANK_OF[first[0]])
        return next((move.cards for move in scene.legal if isinstance(move, PickUp)), ())

    def pointed(self, scene: Scene) -> Blind | Nominate | None:
        moves = _pointable(scene)
        return moves[self._place % len(moves)] if moves else None

    def move(self, scene: Scene) -> Move | None:
        """What Enter does."""
        if not scene.legal:
            return None
        if isinstance(scene.legal[0], PickUp):
            return self.pick_up(scene)
        return self.pointed(scene) or Play(self.cards(scene))

    def pick_up(self, scene: Scene) -> PickUp:
        takes_one = any(isinstance(move, PickUp) and move.cards for move in scene.legal)
        return PickUp(self.cards(scene)[:1] if takes_one else ())

    def point_at(self, scene: Scene, move: Move) -> None:
        if isinstance(move, Play | PickUp):
            self._cards, self._typed = move.cards, ""
        elif move in (moves := _pointable(scene)):
            self._place = moves.index(move)

    def step(self, scene: Scene, step: int) -> None:
        ranks = [RANK_OF[group[0]] for group in by_rank(cards_in_use(scene))]
        if _pointable(scene):
            self._place += step
        elif ranks:
            now = self.cards(scene)
            at = ranks.index(RANK_OF[now[0]]) + step if now else min(step, 0)
            self._cards, self._typed = self._usual(scene, ranks[at % len(ranks)]), ""

    def choices(self, scene: Scene) -> list[Cards]:
        """The different plays in the selected rank, fewest cards first."""
        now = self.cards(scene)
        return _plays(scene, RANK_OF[now[0]]) if now else []

    def more(self, scene: Scene, step: int) -> None:
        if choices := self.choices(scene):
            at = self._among(scene, choices) + step
            self._cards = choices[max(0, min(at, len(choices) - 1))]

    def type_rank(self, scene: Scene, rank: Rank) -> bool:
        """One card, and another each time it is typed again. False if I have none."""
        if not (choices := _plays(scene, rank)):
            return False
        again = self._typed == rank and choices == self.choices(scene)
        self._cards = choices[(self._among(scene, choices) + 1) % len(choices) if again else 0]
        self._typed = rank
        return True

    def add(self, scene: Scene, card: Card) -> None:
        now, choices = self.cards(scene), _plays(scene, RANK_OF[card])
        joins = choices == self.choices(scene) and len(now) < len(choices[-1])
        self._cards, self._typed = (*now, card) if joins else (card,), ""

    def take_rank(self, scene: Scene, card: Card) -> None:
        self._cards, self._typed = self._usual(scene, RANK_OF[card]), ""

    def _among(self, scene: Scene, choices: list[Cards]) -> int:
        now = self.cards(scene)
        return choices.index(now) if now in choices else [*map(len, choices)].index(len(now))

    def _usual(self, scene: Scene, rank: Rank) -> Cards:
        """All of the rank, but magic cards are worth keeping."""
        choices = _plays(scene, rank)
        return choices[0 if choices[0][0] in rulebook(scene.rules).wild else -1]


class Swap:
    """The six cards that I prepare from, and which of them are to lie face up."""

    def __init__(self, scene: Scene, view: View) -> None:
        assert view.seat is not None
        self.dealt = view.seats[view.seat].face_up
        self.cards = tuple(sorted(view.hand + self.dealt, key=rulebook(scene.rules).order))
        self.suggested = suggested_prepare(scene.rules, view).face_up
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
        """Moves a card of the rank, in the direction that brings the face-up cards to three."""
        places = [place for place, card in enumerate(self.cards) if RANK_OF[card] == rank]
        lowering = len(self.up) > len(self.dealt)
        if places:
            self.toggle(min(places, key=lambda place: (place in self.up) != lowering))
        return bool(places)


def _plays(scene: Scene, rank: Rank) -> list[Cards]:
    group = tuple(card for card in cards_in_use(scene) if RANK_OF[card] == rank)
    plays = rulebook(scene.rules).plays(group) if group else ()

    def plainest_first(cards: Cards) -> tuple[int, int]:
        return len(cards), sum(bool(scene.rules.powers.get(card)) for card in cards)

    return sorted((play.cards for play in plays), key=plainest_first)


def _pointable(scene: Scene) -> list[Blind | Nominate]:
    """Nominations start from my left, so that I come last."""
    moves = [move for move in scene.legal if isinstance(move, Blind | Nominate)]
    me = scene.view.seat or 0 if scene.view else 0
    return sorted(moves, key=lambda move: isinstance(move, Nominate) and move.seat <= me)
