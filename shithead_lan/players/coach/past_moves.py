"""Reading one seat's moves out of a replay, which has only positions and events."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from shithead_lan.game import events as ev
from shithead_lan.game.cards import SLOT_OF
from shithead_lan.game.moves import (
    Blind,
    Chance,
    HighOrLow,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.replay import Replay
from shithead_lan.game.view import View, view_of


class PastMove(NamedTuple):
    frame: int  # the one that the move led to
    view: View  # before it
    move: Move


def past_moves(referee: Referee, replay: Replay, seat: int) -> Iterator[PastMove]:
    """Leaves out a race to open, and any move from a hand that the record does not show."""
    for number, (before, after) in enumerate(pairwise(replay.frames), 1):
        position = before.position
        events = after.events
        if position.phase == "race":
            continue
        if position.phase == "throw_in" and events and type(events[0]) is not ev.ThrewIn:
            position = position.copy()
            if referee.apply(position, Jump()):  # With no events, a record has no frame for this.
                continue
        move = _move_in(position, events, seat)
        if move is not None and SLOT_OF.keys().isdisjoint(position.seats[seat].hand):
            yield PastMove(number, view_of(referee.book, position, seat), move)


def _move_in(position: Position, events: Sequence[ev.Event], seat: int) -> Move | None:
    first = next((event for event in events if type(event) is not ev.Vanished), None)
    if getattr(first, "seat", None) != seat:
        return None
    laid = tuple(card for event in events if type(event) is ev.Played for card in event.cards)
    match first:
        case ev.Prepared(_, face_up):
            return Prepare(face_up)
        case ev.Played(rank=rank):
            return Play(laid, rank=rank)
        case ev.JumpedIn() | ev.ThrewIn():
            return Jump(laid)
        case ev.Flipped(place=place):
            return Chance() if place == "stock" else Blind(0)
        case ev.CalledHighOrLow(_, call):
            return HighOrLow(call)
        case ev.Nominated(_, target):
            return Nominate(target)
        case ev.PickedUp(_, cards):
            vanished = sum(len(event.cards) for event in events if type(event) is ev.Vanished)
            return PickUp(cards[len(position.pile) - vanished :])
    return None
