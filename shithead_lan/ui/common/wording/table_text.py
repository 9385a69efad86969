"""The table as lines of text, in the order in which one would read them out."""

from collections.abc import Iterator

from shithead_lan.game.rules.describe import loser_title
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import counted
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.common.wording.status_text import bot_mark, ordinal, seconds_until


def table_lines(snapshot: Snapshot, view: View, narrator: Narrator | None = None) -> Iterator[str]:
    narrator = narrator or Narrator.of(snapshot)
    count = len(view.seats)
    me = view.seat or 0
    for step in range(1, count + 1):
        yield f"  {seat_line(snapshot, view, (me + step * view.direction) % count, narrator)}"
    if view.phase != "prepare":
        top = f", {narrator.cards(view.pile[-1:])} on top" if view.pile else ""
        pile = counted(len(view.pile), "card") if view.pile else "empty"
        yield f"  Pile: {pile}{top}. Stock: {view.stock_count}. Burned: {len(view.burned)}."
    if view.hand:
        yield f"  Your hand: {narrator.cards(view.hand)}"


def seat_line(snapshot: Snapshot, view: View, seat: int, narrator: Narrator) -> str:
    seat_info = snapshot.seats[seat]
    cards = view.seats[seat]
    title = f", {loser_title(snapshot.rules)}" if seat_info.is_it else ""
    who = f"{narrator.who(seat)}{bot_mark(seat_info)}{title}"
    if seat in view.out:
        return f"{who}: out, {ordinal(view.out.index(seat))}"
    if seat in view.departed:
        return f"{who}: {'gave up' if seat in snapshot.given_up else 'left the game'}"
    facts = [f"{cards.hand_count} in hand"]
    if cards.face_up:
        facts.append(f"face up {narrator.cards(cards.face_up)}")
    if cards.face_down_count:
        facts.append(f"{cards.face_down_count} face down")
    if seat_info.held_until:
        facts.append(f"away, seat held {seconds_until(seat_info.held_until)} s more")
    return f"{who}: {'; '.join(facts)}"
