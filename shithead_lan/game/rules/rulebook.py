"""What house rules say about cards, worked out once: their order, their powers and what fits."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations
from typing import Literal, TypeAlias

from shithead_lan.game.cards import CARDS, HIDDEN, JOKER, RANK_OF, SUITS, Card, Rank, ranks_in_order
from shithead_lan.game.moves import Call, Play
from shithead_lan.game.position import Position
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.powers import Power, Trait, powers_with

# What a top asks of the next card. "reset" asks nothing.
Demand: TypeAlias = Literal["reset", "lower", "lower_or_equal", "higher_or_equal", "higher"]

_FIXED_DEMANDS: tuple[Demand, ...] = ("reset", "lower", "lower_or_equal")
FOUR = 4
_A_CARD_OF = {RANK_OF[card]: card for card in CARDS}


class Rulebook:
    """Answers questions about cards under one set of rules. Get one from `rulebook_for`."""

    def __init__(self, rules: Rules, earlier_moves: bool, live: bool) -> None:
        self.rules = rules
        self.ranks = ranks_in_order(rules.aces == "low")
        suited = self.ranks[:-1]
        self.height: dict[Card, int] = {card: self.ranks.index(RANK_OF[card]) for card in CARDS}
        ordered = sorted(CARDS, key=self.height.__getitem__) + list(HIDDEN)
        self.order: Callable[[Card], int] = {card: i for i, card in enumerate(ordered)}.__getitem__
        first = suited.index(rules.opening)
        called = (*suited[first:], *suited[:first])
        suits = rules.opening_suits or ("",)
        # What the opening asks for, in order: ranks, or cards if suits break ties.
        self.calls: tuple[str, ...] = (*(rank + suit for rank in called for suit in suits), JOKER)
        self.powers: dict[Card, frozenset[Power]] = {
            card: self.rank_powers(RANK_OF[card]).union(rules.powers.get(card, ()))
            for card in CARDS
        }
        self.wild = self.cards_with("wild")
        self.invisible = self.cards_with("invisible")
        self.single = self.cards_with("single")
        self.any_rank = self.cards_with("any_rank")
        self.burning = self.cards_with("burn")
        self.vanishing = self.cards_with("vanish")
        self.steering = self.cards_with(*powers_with(Trait.STEERS))
        self.see_through = self.cards_with(*powers_with(Trait.SEE_THROUGH))
        # A card for each rank that can be named, with no powers of its own if there is such a one.
        self.stand_in: dict[Rank, Card] = {
            rank: min((rank + suit for suit in SUITS), key=rules.powers.__contains__)
            for rank in suited
        }
        # Whether a seat that holds a card that fits has no moves but the plain plays.
        self.must_lay_plainly = not (
            rules.voluntary_pick_up
            or rules.chance
            or rules.hand_with_face_up
            or rules.jump_in
            or self.any_rank
        )
        # `Referee` says what these mean.
        self.earlier_moves = earlier_moves
        self.adds_moves = not earlier_moves and (rules.jump_in or bool(self.any_rank))
        self.races = live and rules.opener == "race"

        self.plays = cache(self._work_out_plays)
        self.fitting_on = cache(self._work_out_fitting)
        self.counting_as = cache(self._work_out_counting_as)
        self._usually_fitting: dict[Card | None, frozenset[Card]] = {}

    def __reduce__(self) -> tuple[Callable[..., "Rulebook"], tuple[Rules, bool, bool]]:
        """A pickle or a copy holds only the arguments, since the caches can be filled again."""
        return _shared_rulebook, (self.rules, self.earlier_moves, self.races)

    def rank_powers(self, rank: Rank) -> frozenset[Power]:
        return frozenset(self.rules.powers.get(rank, ()))

    def cards_with(self, *powers: Power) -> frozenset[Card]:
        """The cards that have any of these powers."""
        return frozenset(card for card in CARDS if not self.powers[card].isdisjoint(powers))

    def top(self, pile: list[Card]) -> Card | None:
        """The card that the pile is judged by."""
        for card in reversed(pile):
            if card not in self.see_through:
                return card
        return None

    def fitting(self, position: Position) -> frozenset[Card]:
        """Every card that the seat to move could lay, if it had it."""
        if position.must or position.counts_as or position.call:
            return self.fitting_on(self.top(position.counted_pile()), position.must, position.call)
        # Most turns come this way, twice each.
        pile = position.pile
        return self._usually_fitting.get(pile[-1] if pile else None) or self._remember(pile)

    def _remember(self, pile: list[Card]) -> frozenset[Card]:
        top = self.top(pile)
        self._usually_fitting[top] = self.fitting_on(top, None, None)
        return self._usually_fitting[top]

    def all_fit(self, play: Play, fitting: frozenset[Card]) -> bool:
        """Whether each card of the play fits, both as itself and as any rank that is named."""
        if play.rank is not None and self.stand_in[play.rank] not in fitting:
            return False
        return fitting.issuperset(play.cards)

    def counted_as(self, cards: tuple[Card, ...], rank: Rank) -> tuple[Card, ...]:
        """The cards as they count on the pile, once they have been laid as this rank."""
        return tuple(card if RANK_OF[card] == rank else self.stand_in[rank] for card in cards)

    def a_card_of(self, rank: Rank) -> Card:
        return _A_CARD_OF[rank]

    def can_be_top(self, rank: Rank) -> bool:
        return _A_CARD_OF[rank] not in self.see_through

    def rank_fits(self, rank: Rank, top: Rank, call: Call | None = None) -> bool:
        return _A_CARD_OF[rank] in self.fitting_on(_A_CARD_OF[top], None, call)

    def demand(self, top: Card | None, call: Call | None = None) -> Demand:
        """What a top asks for, after any call of higher or lower that was made on it."""
        if top is None:
            return "reset"
        powers = self.powers.get(top, frozenset())
        for demand in _FIXED_DEMANDS:
            if demand in powers:
                return demand
        if "high_or_low" in powers:
            return "lower_or_equal" if call == "lower" else "higher_or_equal"
        return "higher" if self.rules.must_beat else "higher_or_equal"

    def is_four(self, pile: list[Card]) -> bool:
        """Whether the pile ends in four of a kind."""
        if self.rules.fours_ignore_invisible and pile[-1] not in self.invisible:
            pile = [card for card in pile if card not in self.invisible]
        return len(pile) >= FOUR and (
            RANK_OF[pile[-4]] == RANK_OF[pile[-1]] == RANK_OF[pile[-2]] == RANK_OF[pile[-3]]
        )

    def distinct_choices(self, cards: tuple[Card, ...], size: int) -> list[tuple[Card, ...]]:
        """The ways to choose from sorted cards, where suits with no power of their own are one."""
        choices: dict[tuple[str, ...], tuple[Card, ...]] = {}
        for choice in combinations(cards, size):
            kinds = sorted(
                card if self.rules.powers.get(card) else RANK_OF[card] for card in choice
            )
            choices.setdefault(tuple(kinds), choice)
        return list(choices.values())

    def _work_out_plays(self, same_rank: tuple[Card, ...]) -> tuple[Play, ...]:
        """Each different play of some of these cards, from the fewest up."""
        most = len(same_rank) if self.single.isdisjoint(same_rank) else 1
        return tuple(
            Play(choice)
            for size in range(1, most + 1)
            for choice in self.distinct_choices(same_rank, size)
        )

    def _work_out_counting_as(self, rank: Rank) -> frozenset[Card]:
        """The cards of the rank, and the `any_rank` cards that can be laid among them."""
        if self.earlier_moves or rank not in self.stand_in:
            return called_cards(rank)
        return called_cards(rank) | self.any_rank

    def _work_out_fitting(
        self, top: Card | None, must: str | None, call: Call | None
    ) -> frozenset[Card]:
        if must == "parry":
            return self.cards_with("parry")
        if must is not None and must != "wild":
            return called_cards(must)
        demand = self.demand(top, call)
        cards = frozenset(card for card in CARDS if self._fits(card, top, demand))
        return cards & self.wild if must == "wild" else cards

    def _fits(self, card: Card, top: Card | None, demand: Demand) -> bool:
        if top is None:
            return True
        if top not in self.height:  # It is a starter card that a table has yet to open.
            return False
        if RANK_OF[top] in self.rules.followed_by:
            return RANK_OF[card] in self.rules.followed_by[RANK_OF[top]]
        if RANK_OF[card] in self.rules.fits_on:
            return RANK_OF[top] in self.rules.fits_on[RANK_OF[card]]
        if card in self.wild:
            asks_lower = demand in ("lower", "lower_or_equal")
            return not (asks_lower and RANK_OF[card] in self.rules.not_on_lower)
        return meets(demand, self.height[card] - self.height[top])


def meets(demand: Demand, rise: int) -> bool:
    """Whether a plain card meets a demand, if it is `rise` ranks higher than the top."""
    match demand:
        case "reset":
            return True
        case "lower":
            return rise < 0
        case "lower_or_equal":
            return rise <= 0
        case "higher_or_equal":
            return rise >= 0
        case "higher":
            return rise > 0


@cache
def called_cards(call: str) -> frozenset[Card]:
    """The cards that answer an opening call for a rank, or for one card."""
    return frozenset(card for card in CARDS if call in (card, RANK_OF[card]))


@lru_cache(maxsize=32)
def _shared_rulebook(rules: Rules, earlier_moves: bool, live: bool) -> Rulebook:
    return Rulebook(rules, earlier_moves, live)


def rulebook_for(rules: Rules, *, earlier_moves: bool = False, live: bool = False) -> Rulebook:
    """A rulebook gets quicker as it is used, so all games with the same rules share one."""
    return _shared_rulebook(rules, earlier_moves, live)
