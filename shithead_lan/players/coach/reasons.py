"""Why one move is better than another, in a player's words.

The search says which move is better, but not why. So the two moves are compared, and the reason is
the most telling thing that is true of the better one alone.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from random import Random

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import (
    Blind,
    Call,
    Chance,
    HighOrLow,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.powers import ROWS, Trait, powers_with
from shithead_lan.game.view import View
from shithead_lan.players.builtin.card_tracker import CardTracker
from shithead_lan.players.builtin.card_traits import traits_for
from shithead_lan.players.coach.consequences import consequences, outlook
from shithead_lan.text import counted, listed

_DEALS = 60
_FEW_UNSEEN = 4
# Differences between two chances, by how much they explain.
_DECISIVE = 0.6
_TELLING = 0.25
_SLIGHT = 0.08
_FALLBACK = "No one thing decides it, but it did best when the next few turns were played out."


def why_better(
    referee: Referee, tracker: CardTracker, view: View, best: Move, other: Move | None
) -> str:
    """A sentence, and any last unseen cards. With no `other`, the seat had no choice."""
    if other is None:
        return _why_forced(best)
    comparison = _Comparison(referee, tracker, view, best, other)
    reason = next(chain(comparison.reasons(), comparison.for_what_follows(2 * _SLIGHT)), _FALLBACK)
    unseen = sorted(tracker.unseen(view).elements(), key=referee.book.order)
    if not 0 < len(unseen) <= _FEW_UNSEEN:
        return reason
    # Otherwise a coach that has counted the cards seems to have looked at them.
    return f"{reason} You have seen every card but {listed(unseen)}."


def _why_forced(move: Move) -> str:
    if type(move) is Blind:
        return "Nobody knows the face-down cards, so one is as good as another."
    return "Nothing that you can lay fits." if type(move) is PickUp else "It is your only move."


class _Comparison:
    def __init__(
        self, referee: Referee, tracker: CardTracker, view: View, best: Move, other: Move
    ) -> None:
        assert view.seat is not None
        self._book = referee.book
        self._view = view
        self._best = best
        self._other = other
        self._held = view.hand or view.seats[view.seat].face_up
        deals = list(islice(tracker.deals(view, Random(0)), _DEALS))
        self._does = consequences(referee, deals, view.seat, best)
        self._other_does = consequences(referee, deals, view.seat, other)
        self._outlook = partial(outlook, referee, deals, view.seat)

    def reasons(self) -> Iterator[str]:
        """What is true of the best move and not of the other, the most telling first."""
        best = self._best
        other = self._other
        if type(best) is Prepare and type(other) is Prepare:
            return self._for_preparing(best.face_up, other.face_up)
        if type(best) is Nominate and type(other) is Nominate:
            return self._for_nominating(best.seat, other.seat)
        if type(best) is HighOrLow and type(other) is HighOrLow:
            return self._for_calling(best.call, other.call)
        if type(best) is PickUp:
            return self._for_picking_up(best)
        if type(best) is Chance:
            return self._for_a_chance()
        if best == Jump():
            return self._for_declining()
        return self._for_laying(_laid(best), _laid(other))

    def _for_laying(self, cards: Sequence[Card], instead: Sequence[Card]) -> Iterator[str]:
        does = self._does
        other_does = self._other_does
        pile = len(self._view.pile)
        pressure = does.rival_picks_up - other_does.rival_picks_up
        if does.goes_out == 1 > other_does.goes_out:
            yield "It takes you out of the game."
        if other_does.rival_can_go_out - does.rival_can_go_out > _TELLING:
            yield "It is your best chance of stopping the next player from going out."
        if does.burned and not other_does.burned:
            how = "burns" if self._book.burning.issuperset(cards) else "makes four, which burns"
            yield f"It {how} {counted(round(does.burned), 'card')}, and you go again."
        if type(self._other) in (PickUp, Chance):
            risk = "picking" if type(self._other) is PickUp else "the risk of picking"
            yield f"It spares you {risk} up {counted(pile, 'card')}."
        if not instead:
            yield "It gets rid of more cards without costing you a turn."
            return
        if pressure > _TELLING:
            stake = counted(pile + len(cards), "card")
            if does.rival_picks_up == 1:
                yield f"From what you have seen, the next player will have to pick up {stake}."
            yield f"The next player has to pick up {stake} {_how_often(does.rival_picks_up)}."
        if not self._view.stock_count:  # By now, how the next turns go matters more than any habit.
            yield from self.for_what_follows(_DECISIVE)
        if len({RANK_OF[card] for card in cards}) > 1 and len(cards) > len(instead):
            named = [card for card in cards if card in self._book.any_rank]
            yield f"With {listed(named)} as the same rank, {len(cards)} cards go in one turn."
        if RANK_OF[cards[0]] == RANK_OF[instead[0]]:
            yield from self._for_how_many(cards, instead)
        else:
            yield from self._for_which_rank(cards, instead)
        if pressure > _SLIGHT:
            yield "It is harder for the next player to follow."
        if other_does.burned and not does.burned:
            yield "It leaves the pile there for somebody else to pick up."
        if pressure < -_TELLING and self._worth([*self._view.pile, *instead]) > 0.6:
            yield "Making the next player pick up now would hand them good cards."

    def for_what_follows(self, least: float) -> Iterator[str]:
        soon = self._outlook(self._best)
        otherwise = self._outlook(self._other)
        for what, better, worse, sign in (
            ("you go out", soon.goes_out, otherwise.goes_out, 1),
            ("another player goes out", soon.another_goes_out, otherwise.another_goes_out, -1),
            ("you pick up", soon.picks_up, otherwise.picks_up, -1),
            ("another player picks up", soon.another_picks_up, otherwise.another_picks_up, 1),
        ):
            if sign * (better - worse) > least:
                yield f"The chance that {what} soon is {better:.0%}, not {worse:.0%}."

    def _for_how_many(self, cards: Sequence[Card], instead: Sequence[Card]) -> Iterator[str]:
        if len(cards) > len(instead):
            yield f"It gets rid of {len(cards)} cards in one turn."
        if len(cards) < len(instead):
            kept = next((card for card in instead if card not in cards), instead[0])
            if self._worth([kept]) > 0.6:
                yield f"Good cards go further one at a time: {kept} can save you on another turn."
            yield f"It keeps {kept} back, so that you have one to lay on another turn."
        yield from self._for_powers(cards, instead)

    def _for_which_rank(self, cards: Sequence[Card], instead: Sequence[Card]) -> Iterator[str]:
        card = cards[0]
        saved = instead[0]
        wild = self._book.wild
        if saved in wild and card not in wild:
            yield f"It saves {saved}, a magic card, for when nothing else fits."
        if len(cards) > len(instead):
            yield f"It gets rid of {len(cards)} cards in one turn."
        if self._worth(cards) < self._worth(instead):
            yield f"{card} fits on fewer cards than {saved}, so get rid of it while you can."
        if "burn" in self._book.powers[saved] - self._book.powers[card]:
            yield f"It saves {saved} to burn a pile later."
        yield from self._for_powers(cards, instead)
        if self._does.rival_picks_up - self._other_does.rival_picks_up > _SLIGHT:
            return
        kept = [each for each in self._held if RANK_OF[each] == RANK_OF[saved]]
        if len(kept) > len(instead):
            yield f"It keeps {listed(kept[:4])} together, to lay in one turn."
        alike = [each for each in self._held if RANK_OF[each] == RANK_OF[card]]
        if len(alike) > len(cards):
            yield f"You can spare it, as you have {len(alike)} of that rank."

    def _for_powers(self, cards: Sequence[Card], instead: Sequence[Card]) -> Iterator[str]:
        powers = self._book.powers
        for power in powers_with(Trait.STEERS):
            having = [card for card in cards if power in powers[card]]
            if having and not any(power in powers[card] for card in instead):
                yield f"Now is the time for the power of {having[0]}: {ROWS[power].effect}."

    def _for_picking_up(self, best: PickUp) -> Iterator[str]:
        other = self._other
        pile = self._view.pile
        if type(other) is PickUp:
            if len(best.cards) > len(other.cards):
                yield "It clears more of your face-up cards."
            if self._worth(best.cards) < self._worth(other.cards):
                yield f"{best.cards[0]} is the harder card to lay from the table."
            return
        if type(other) is Chance:
            yield f"A chance fails {_how_often(self._other_does.picks_up)}, and adds a card."
            return
        good = [card for card in pile if self._worth([card]) > 0.8]
        if good:
            yield f"The pile is worth having: it holds {listed(good[-3:])}."
        spent = _laid(other)
        if spent and self._worth(spent) > 0.6:
            yield f"Taking {counted(len(pile), 'card')} costs less than spending {spent[0]}."
        if {RANK_OF[card] for card in pile} & {RANK_OF[card] for card in self._view.hand}:
            yield "The pile matches cards in your hand, and you can lay those together."

    def _for_a_chance(self) -> Iterator[str]:
        fits = _how_often(1 - self._does.picks_up)
        spent = _laid(self._other)
        if spent:
            yield f"The stock's top card fits {fits}, and you keep {spent[0]}."
        yield f"The stock's top card fits {fits}, and a miss costs only one more card."

    def _for_declining(self) -> Iterator[str]:
        if self._does.rival_picks_up > _TELLING and self._other_does.burned:
            yield "It leaves the pile there for somebody else to pick up."
        yield f"{_laid(self._other)[0]} is worth more to you on a later turn."

    def _for_preparing(self, cards: Sequence[Card], instead: Sequence[Card]) -> Iterator[str]:
        if self._worth(cards) > self._worth(instead):
            yield "Face-up cards come late, when you have least choice, so put your best there."
        if len({RANK_OF[card] for card in cards}) < len({RANK_OF[card] for card in instead}):
            yield "Face-up cards of one rank go down in one turn."
        kept = [card for card in instead if card not in cards]
        if kept:
            yield f"The face-up cards are strong enough, and {kept[-1]} is more use in hand."

    def _for_nominating(self, target: int, instead: int) -> Iterator[str]:
        if target == self._view.seat:
            yield "Naming yourself gives you another move."
            return
        if self._does.rival_picks_up - self._other_does.rival_picks_up > _SLIGHT:
            yield f"That player has to pick up {_how_often(self._does.rival_picks_up)}."
        cards = [s.hand_count + len(s.face_up) + s.face_down_count for s in self._view.seats]
        if cards[target] < cards[instead]:
            yield "That player is closer to going out."

    def _for_calling(self, call: Call, instead: Call) -> Iterator[str]:
        does = self._does
        if self._other_does.rival_can_go_out - does.rival_can_go_out > _TELLING:
            yield "It is your best chance of stopping the next player from going out."
        if does.rival_picks_up - self._other_does.rival_picks_up > _SLIGHT:
            yield f"The next player then has to pick up {_how_often(does.rival_picks_up)}."
        fitting = self._book.fitting_on(self._view.top, None, call)
        otherwise = self._book.fitting_on(self._view.top, None, instead)
        if len(fitting) < len(otherwise):
            yield f"Fewer cards can follow a call of {call}."
        if len(fitting.intersection(self._held)) > len(otherwise.intersection(self._held)):
            yield f"More of your own cards can follow a call of {call}."

    def _worth(self, cards: Sequence[Card]) -> float:
        """The share of piles that these cards fit on."""
        traits = traits_for(self._book)
        return float(traits.worth[[traits.slot_of[card] for card in cards]].mean())


def _laid(move: Move) -> tuple[Card, ...]:
    return move.cards if isinstance(move, Play | Jump) else ()


def _how_often(chance: float) -> str:
    tenths = round(chance * 10)
    if 0 < tenths < 10:
        return f"about {counted(tenths, 'time')} in 10"
    return "nearly every time" if tenths else "hardly ever"
