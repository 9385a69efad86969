"""The player's choice of a move, before it is sent."""

from collections import Counter
from itertools import groupby

from shithead_lan.game.cards import RANK_OF, Card, Rank
from shithead_lan.game.known_first import known_first
from shithead_lan.game.moves import (
    Blind,
    HighOrLow,
    IllegalMove,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
)
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.ui.common.move_choice import (
    cards_in_use,
    check_choice,
    face_up_in_reach,
    most_cards,
)

Cards = tuple[Card, ...]


def by_rank(cards: Cards) -> list[Cards]:
    return [tuple(group) for _, group in groupby(cards, RANK_OF.__getitem__)]


def places_of(chosen: Cards, among: Cards) -> set[int]:
    """Where the chosen cards lie. With two decks a card can be there twice."""
    wanted = Counter(chosen)
    places = set()
    for place, card in enumerate(among):
        if wanted[card]:
            wanted[card] -= 1
            places.add(place)
    return places


def is_allowed(snapshot: Snapshot, move: Move) -> bool:
    try:
        check_choice(snapshot, move)
    except IllegalMove:
        return False
    return True


def ways_to_lay(snapshot: Snapshot, cards: Cards) -> list[Play]:
    """The legal plays of just these cards: as each rank that can be named, and as themselves."""
    book = rulebook_for(snapshot.rules)
    named = () if book.any_rank.isdisjoint(cards) else book.stand_in
    plays = (Play(cards, rank=rank) for rank in (*named, None))
    return [play for play in plays if is_allowed(snapshot, play)]


class Selection:
    """What Enter would play. It outlasts other seats' moves.

    It is some cards or, for a blind card or a nomination, a place among the legal moves. The first
    card has the selected rank. Any others of another rank are `any_rank` cards that go with it.
    """

    def __init__(self) -> None:
        self._cards: Cards = ()
        self._place = 0
        # The rank that was typed last, if nothing else has been chosen since.
        self._typed = ""

    def cards(self, snapshot: Snapshot) -> Cards:
        """What I chose if I still hold it, or else the plainest move's cards."""
        if _is_calling(snapshot):
            return ()
        if _is_throwing_in(snapshot) or snapshot.jumps:
            return self.jump(snapshot).cards
        held = Counter(cards_in_use(snapshot) + face_up_in_reach(snapshot))
        if self._cards and Counter(self._cards) <= held:
            return self._cards
        wild = rulebook_for(snapshot.rules).wild
        playable = [move.cards[0] for move in snapshot.legal if isinstance(move, Play)]
        if playable:
            plainest = min(playable, key=wild.__contains__)
            return _usual(snapshot, RANK_OF[plainest])
        return next((move.cards for move in snapshot.legal if isinstance(move, PickUp)), ())

    def jump(self, snapshot: Snapshot) -> Jump:
        """The jump or throw-in that I chose, or else the one with the most cards."""
        if self._cards and is_allowed(snapshot, Jump(self._cards)):
            return Jump(self._cards)
        return most_cards(snapshot.jumps or snapshot.legal)

    def pointed(self, snapshot: Snapshot) -> Blind | Nominate | None:
        moves = _pointable(snapshot)
        return moves[self._place % len(moves)] if moves else None

    def move(self, snapshot: Snapshot) -> Move | None:
        """What Enter does. Of several ways to lay the cards, the person is then asked which."""
        if not snapshot.legal or _is_calling(snapshot):
            return None
        if _is_throwing_in(snapshot):
            return self.jump(snapshot)
        if isinstance(snapshot.legal[0], PickUp):
            return self.pick_up(snapshot)
        pointed = self.pointed(snapshot)
        if pointed:
            return pointed
        cards = self.cards(snapshot)
        ways = ways_to_lay(snapshot, cards)
        return ways[-1] if ways else Play(cards)

    def pick_up(self, snapshot: Snapshot) -> PickUp:
        if not any(isinstance(move, PickUp) and move.cards for move in snapshot.legal):
            return PickUp()
        cards = self.cards(snapshot)
        return PickUp(cards if snapshot.rules.pick_up_takes_several else cards[:1])

    def point_at(self, snapshot: Snapshot, move: Move) -> None:
        pointable = _pointable(snapshot)
        if isinstance(move, Play | PickUp | Jump):
            self._choose(move.cards)
        elif move in pointable:
            self._place = pointable.index(move)

    def step(self, snapshot: Snapshot, step: int) -> None:
        """Selects the next rank to the right, or with -1 to the left."""
        ranks = _ranks(snapshot)
        now = self.cards(snapshot)
        if _pointable(snapshot):
            self._place += step
        elif ranks and now and RANK_OF[now[0]] in ranks:
            at = ranks.index(RANK_OF[now[0]]) + step
            self.take_rank(snapshot, ranks[at % len(ranks)])
        elif ranks:
            self.take_rank(snapshot, ranks[min(step, 0)])

    def choices(self, snapshot: Snapshot) -> list[Cards]:
        """The different sets of cards in the selected rank, fewest first."""
        now = self.cards(snapshot)
        return _choices(snapshot, RANK_OF[now[0]]) if now else []

    def more(self, snapshot: Snapshot, step: int) -> None:
        choices = self.choices(snapshot)
        if choices:
            at = self._place_among(snapshot, choices) + step
            self._cards = choices[max(0, min(at, len(choices) - 1))]

    def type_rank(self, snapshot: Snapshot, rank: Rank) -> bool:
        """One card, and another each time it is typed again. False if I have none."""
        choices = _choices(snapshot, rank)
        if not choices:
            return False
        at = 0
        if self._typed == rank and choices == self.choices(snapshot):
            at = self._place_among(snapshot, choices) + 1
        self._cards = choices[at % len(choices)]
        self._typed = rank
        return True

    def add(self, snapshot: Snapshot, card: Card) -> None:
        """Raises a card beside those that are raised if it can go with them, and else alone."""
        together = (*self.cards(snapshot), card)
        joins = _ranks_of(together) in map(_ranks_of, self.choices(snapshot))
        self._choose(together if joins else (card,))

    def take_rank(self, snapshot: Snapshot, rank: Rank) -> None:
        self._choose(_usual(snapshot, rank))

    def _choose(self, cards: Cards) -> None:
        self._cards = cards
        self._typed = ""

    def _place_among(self, snapshot: Snapshot, choices: list[Cards]) -> int:
        """Cards that were clicked or hinted at may differ from a choice in their suits."""
        now = self.cards(snapshot)
        if now in choices:
            return choices.index(now)
        alike = (at for at, cards in enumerate(choices) if _ranks_of(cards) == _ranks_of(now))
        return next(alike, 0)


def _is_throwing_in(snapshot: Snapshot) -> bool:
    return bool(snapshot.legal) and isinstance(snapshot.legal[0], Jump)


def _is_calling(snapshot: Snapshot) -> bool:
    return bool(snapshot.legal) and isinstance(snapshot.legal[0], HighOrLow)


def _ranks_of(cards: Cards) -> Counter[Rank]:
    return Counter(RANK_OF[card] for card in cards)


def _ranks(snapshot: Snapshot) -> list[Rank]:
    """The ranks that can be selected, from the left."""
    held = (RANK_OF[group[0]] for group in by_rank(cards_in_use(snapshot)))
    return [rank for rank in held if _choices(snapshot, rank)]


def _usual(snapshot: Snapshot, rank: Rank) -> Cards:
    """All of the rank that fit, but magic and `any_rank` cards are worth keeping."""
    choices = _choices(snapshot, rank)
    choices = [cards for cards in choices if ways_to_lay(snapshot, cards)] or choices
    natural = [cards for cards in choices if len(_ranks_of(cards)) == 1]
    if not natural:
        return choices[0] if choices else ()
    is_magic = natural[0][0] in rulebook_for(snapshot.rules).wild
    return natural[0] if is_magic else natural[-1]


def _choices(snapshot: Snapshot, rank: Rank) -> list[Cards]:
    """The cards of each legal move that starts with a rank, and on a turn its other plays too."""
    moves = snapshot.legal or snapshot.jumps
    found = [move for move in moves if isinstance(move, Play | Jump | PickUp) and move.cards]
    found = [move for move in found if RANK_OF[move.cards[0]] == rank]
    if not (snapshot.jumps or _is_throwing_in(snapshot)):
        group = tuple(card for card in cards_in_use(snapshot) if RANK_OF[card] == rank)
        found += rulebook_for(snapshot.rules).plays(group)

    def plainest_first(cards: Cards) -> tuple[int, int, int]:
        with_own_powers = [card for card in cards if snapshot.rules.powers.get(card)]
        return len(_ranks_of(cards)), len(cards), len(with_own_powers)

    choices = dict.fromkeys(_as_laid(snapshot, move) for move in found)
    return sorted(choices, key=plainest_first)


def _as_laid(snapshot: Snapshot, move: Play | Jump | PickUp) -> Cards:
    """Of equal cards, those that everybody has seen. The selected rank stays in front."""
    assert snapshot.view is not None
    laid = known_first(rulebook_for(snapshot.rules), snapshot.view, move)
    assert isinstance(laid, Play | Jump | PickUp)
    return tuple(sorted(laid.cards, key=lambda card: RANK_OF[card] != RANK_OF[move.cards[0]]))


def _pointable(snapshot: Snapshot) -> list[Blind | Nominate]:
    """Nominations start from my left, so that I come last."""
    moves = [move for move in snapshot.legal if isinstance(move, Blind | Nominate)]
    me = snapshot.view.seat or 0 if snapshot.view else 0
    return sorted(moves, key=lambda move: isinstance(move, Nominate) and move.seat <= me)
