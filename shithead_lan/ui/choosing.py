"""Helping a person to a move: the cards they play from, and the referee's word on a choice."""

from collections.abc import Sequence

import msgspec

from shithead_lan.game.cards import Card
from shithead_lan.game.legality import check_move
from shithead_lan.game.moves import IllegalMove, Move, PickUp, Play
from shithead_lan.game.view import View, imagine
from shithead_lan.table.scene import Happened, Scene
from shithead_lan.ui.words import rulebook


def cards_in_use(scene: Scene) -> tuple[Card, ...]:
    """The visible cards that my next move comes from, lowest first."""
    view = scene.view
    if view is None or view.seat is None:
        return ()
    mine = view.seats[view.seat]
    cards = view.hand if mine.hand_count else mine.face_up
    if view.phase == "prepare" and scene.legal:
        cards = view.hand + mine.face_up
    return tuple(sorted(cards, key=rulebook(scene.rules).order))


def fitting_now(scene: Scene, view: View) -> frozenset[Card]:
    return rulebook(scene.rules).fitting(imagine(view))


def check_choice(scene: Scene, move: Move) -> None:
    """Raises IllegalMove with the reason."""
    check_move(rulebook(scene.rules), imagine(my_view(scene)), move)


def my_view(scene: Scene) -> View:
    """The view in which I have a move to choose. Raises IllegalMove if I have none."""
    view = scene.view
    if view is None or scene.stage != "playing":
        raise IllegalMove("no game is being played just now")
    if view.seat is None:
        raise IllegalMove("you are only watching")
    if scene.autopilot:
        raise IllegalMove("a bot is playing your seat")
    if not scene.legal:
        raise IllegalMove("it is not your turn")
    # Everybody prepares at once, whoever's turn the referee says it is.
    return msgspec.structs.replace(view, turn=view.seat)


def is_needless_pick_up(legal: Sequence[Move], move: Move) -> bool:
    return isinstance(move, PickUp) and any(isinstance(other, Play) for other in legal)


def is_new_decision(last: Scene, scene: Scene) -> bool:
    if not scene.legal or scene.view is None:
        return False
    moved = scene.view.phase != "prepare" and any(isinstance(n, Happened) for n in scene.news)
    return moved or scene.legal != last.legal
