"""A game as one peer's seats see it: views, and events with the cards that are theirs to know."""

from itertools import takewhile

import msgspec

from shithead_lan.game.cards import SLOT_OF
from shithead_lan.game.events import Drew, Event, HandPassed, Turned
from shithead_lan.game.view import View, view_of
from shithead_lan.table.log.hidden_game import slots_in
from shithead_lan.table.log.state import LogState
from shithead_lan.table.replica.writer import EntryWriter


def view_for(state: LogState, writer: EntryWriter | None, seat: int | None) -> View:
    game = state.game
    position = game.position
    if slots_in(position.pile[:1]):  # The starter card is still being turned.
        position = msgspec.structs.replace(position, pile=[])
    view = view_of(state.config.referee.book, position, None)
    if game.is_calling:
        view = msgspec.structs.replace(view, turn=None, must=None)
    if writer is None or seat is None:
        return msgspec.structs.replace(view, seat=seat, drawn=())
    arrived = game.deck.held_by(state.config.peer_of[seat], slots_in(position.drawn))
    drawn = tuple(writer.seen[slot] for slot in arrived if seat == position.turn)
    hand = tuple(writer.hand(state, seat))
    return msgspec.structs.replace(view, seat=seat, hand=hand, drawn=drawn)


class EventBuffer:
    """Holds an event back until the cards that it moves have arrived and can be named."""

    def __init__(self) -> None:
        self._waiting: list[Event] = []

    def after(self, state: LogState, writer: EntryWriter | None) -> list[Event]:
        """Pass each through `seen_by` before it goes to one seat: a peer may run several."""
        self._waiting += state.game.events
        events = list(takewhile(lambda event: _can_be_told(event, state, writer), self._waiting))
        del self._waiting[: len(events)]
        named = (_with_faces(event, state, writer) for event in events)
        return [event for event in named if event]


def _can_be_told(event: Event, state: LogState, writer: EntryWriter | None) -> bool:
    if not state.game.deck.routes:
        return True
    if isinstance(event, Drew):  # Another peer's draw is only ever told as a count.
        return writer is None or state.config.peer_of[event.seat] != writer.me
    return not isinstance(event, HandPassed | Turned)


def _with_faces(event: Event, state: LogState, writer: EntryWriter | None) -> Event | None:
    if isinstance(event, Turned):  # A game can end before the card is opened.
        slot = SLOT_OF[event.card]
        return Turned(event.seat, state.game.face(slot)) if slot in state.game.deck.opened else None
    if not isinstance(event, Drew | HandPassed):
        return event
    seen = writer.seen if writer else {}
    faces = [seen.get(SLOT_OF[card]) if card in SLOT_OF else card for card in event.cards or ()]
    cards = [card for card in faces if card is not None]
    if isinstance(event, HandPassed):
        cards.sort(key=state.config.referee.book.order)
    return msgspec.structs.replace(event, cards=tuple(cards) if len(cards) == event.count else None)
