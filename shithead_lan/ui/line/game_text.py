"""A game as it is read out: what has changed, what there is to decide, and answers to questions."""

from collections.abc import Iterator
from itertools import groupby

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.events import HandPassed, PickedUp
from shithead_lan.game.moves import Blind, Chance, Nominate, PickUp, Play
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import SeatView, View
from shithead_lan.session.model.snapshot import Happened, Snapshot
from shithead_lan.text import counted, listed
from shithead_lan.ui.common.glyphs import card_name
from shithead_lan.ui.common.move_choice import cards_in_use, face_up_in_reach, fitting_now
from shithead_lan.ui.common.prompts import prompt_for
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.common.wording.status_text import seconds_until

# As deep as a four of a kind can reach.
_PILE_CARDS_NAMED = 4


def milestones(before: View, view: View, narrator: Narrator) -> Iterator[str]:
    """What a glance at the table would show to have changed, and no event tells."""
    if before.stock_count and not view.stock_count:
        yield "The stock has run out."
    for seat, (was, now) in enumerate(zip(before.seats, view.seats, strict=True)):
        left = _what_is_left(now, narrator)
        if left and _stage_of(now) != _stage_of(was):
            who = narrator.who(seat)
            yield f"{who} {'are' if who == 'You' else 'is'} down to {left}."


def _stage_of(cards: SeatView) -> tuple[bool, bool, bool]:
    total = cards.hand_count + len(cards.face_up) + cards.face_down_count
    return bool(cards.hand_count), bool(cards.face_up), total == 1


def _what_is_left(cards: SeatView, narrator: Narrator) -> str:
    in_hand, face_up, last = _stage_of(cards)
    if last:
        return "one card"
    if in_hand:
        return ""
    if face_up:
        return f"the face-up cards: {narrator.cards(cards.face_up)}"
    return counted(cards.face_down_count, "face-down card") if cards.face_down_count else ""


def gained_a_hand(snapshot: Snapshot) -> bool:
    """Whether this snapshot's events gave me cards that were not each named."""
    me = snapshot.view.seat if snapshot.view else None
    return any(
        (isinstance(event, PickedUp) and event.seat == me)
        or (isinstance(event, HandPassed) and event.to == me)
        for news in snapshot.news
        if isinstance(news, Happened)
        for event in news.events
    )


def hand_lines(view: View, narrator: Narrator) -> Iterator[str]:
    """My cards in full, with their suits."""
    if view.seat is None:
        yield "You are only watching."
        return

    def in_full(cards: tuple[Card, ...]) -> str:
        return listed(card_name(narrator.rules, card) for card in cards) or "none"

    mine = view.seats[view.seat]
    yield f"Your hand: {in_full(view.hand)}."
    if narrator.rules.table_cards:
        yield f"Face up: {in_full(mine.face_up)}. Face down: {mine.face_down_count}."


def pile_lines(view: View, narrator: Narrator) -> Iterator[str]:
    if view.pile:
        uppermost = [card_name(narrator.rules, card) for card in view.pile[::-1]]
        more = ", and more" if len(uppermost) > _PILE_CARDS_NAMED else ""
        named = ", ".join(uppermost[:_PILE_CARDS_NAMED])
        yield f"The pile has {counted(len(view.pile), 'card')}. From the top: {named}{more}."
    else:
        yield "The pile is empty."
    if view.phase == "play":
        yield f"The next play: {narrator.demand(view)[0]}."
    yield f"Stock: {view.stock_count}. Burned: {len(view.burned)}."


def decision_lines(snapshot: Snapshot, view: View, narrator: Narrator) -> Iterator[str]:
    """What there is to decide, and how to type it."""
    prompt = prompt_for(snapshot, narrator)
    if not (snapshot.legal and prompt.mine):
        yield prompt.sentence()
        return
    yield f"{prompt._replace(until=None).sentence()} {_how_to_answer(snapshot, view, narrator)}"
    if prompt.until:
        yield f"You have {counted(seconds_until(prompt.until), 'second')}."


def _how_to_answer(snapshot: Snapshot, view: View, narrator: Narrator) -> str:
    if view.phase == "prepare":
        assert snapshot.suggested_prepare
        advice = narrator.move(snapshot.suggested_prepare)
        return f'Type "ok" to {advice}, "keep" for no change, or your own choice.'
    if view.phase == "nominate":
        seats = [move.seat for move in snapshot.legal if isinstance(move, Nominate)]
        return f"Type {listed((f'{seat + 1} for {narrator.whom(seat)}' for seat in seats), 'or')}."
    if view.phase == "throw_in":
        return 'Type "throw" or "keep".'
    if view.phase == "high_or_low":
        return 'Type "higher" or "lower".'
    kinds = {type(move) for move in snapshot.legal}
    naming = any(isinstance(move, PickUp) and move.cards for move in snapshot.legal)
    pick_up = " and the face-up card to take with" if naming else " to take"
    others = {
        '"flip"': Blind in kinds,
        f'"pick up"{pick_up} {counted(len(view.pile), "card")}': PickUp in kinds,
        '"chance"': Chance in kinds,
    }
    words = listed((word for word, offered in others.items() if offered), "or")
    if Play not in kinds:
        return f"Type {words}."
    return _playable(snapshot, view, narrator) + (f" Or type {words}." if words else "")


def _playable(snapshot: Snapshot, view: View, narrator: Narrator) -> str:
    fits = fitting_now(snapshot, view)
    fitting = [card for card in cards_in_use(snapshot) if card in fits]
    runs = groupby(fitting, lambda card: (RANK_OF[card], ", ".join(narrator.powers(card))))
    named = (narrator.cards(cards) + (f" ({label})" if label else "") for (_, label), cards in runs)
    text = f"You can play {listed(named, 'or')}."
    extra = face_up_in_reach(snapshot)
    if extra:
        text += f" With your whole hand you may add {narrator.cards(extra)} from face up."
    any_rank = [card for card in fitting if card in rulebook_for(snapshot.rules).any_rank]
    if any_rank:
        rank = narrator.rank(RANK_OF[any_rank[0]])
        text += f' To name a rank, type "{rank} as" and the rank.'
    return text
