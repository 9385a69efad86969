"""Helping a person to a move: the cards they play from, and the referee's word on a choice."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.events import Called, JumpedIn, PickedUp, Played
from shithead_lan.game.moves import IllegalMove, Jump, Move, PickUp, Play
from shithead_lan.game.referee.jumps import check_jump
from shithead_lan.game.referee.legality import check_move
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import View, imagine
from shithead_lan.session.model.commands import Command, SubmitMove
from shithead_lan.session.model.snapshot import Happened, Snapshot
from shithead_lan.ui.common.situation import is_paused

TOO_LATE = "Too late to jump in: somebody else moved first."
_MOVES = Called | JumpedIn | Played | PickedUp


def cards_in_use(snapshot: Snapshot) -> tuple[Card, ...]:
    """The visible cards that my next move comes from, lowest first."""
    view = snapshot.view
    if view is None or view.seat is None:
        return ()
    mine = view.seats[view.seat]
    cards = view.hand if mine.hand_count else mine.face_up
    if view.phase == "prepare" and snapshot.legal:
        cards = view.hand + mine.face_up
    return tuple(sorted(cards, key=rulebook_for(snapshot.rules).order))


def face_up_in_reach(snapshot: Snapshot) -> tuple[Card, ...]:
    """The face-up cards that may be laid just now together with my whole hand."""
    if snapshot.view is None or not snapshot.view.hand:
        return ()
    hand = Counter(snapshot.view.hand)
    extras: Counter[Card] = Counter()
    for move in (*snapshot.legal, *snapshot.jumps):
        if isinstance(move, Play | Jump):
            extras |= Counter(move.cards) - hand
    return tuple(extras.elements())


def most_cards(moves: Sequence[Move]) -> Jump:
    """The jump or throw-in that a person nearly always wants: the most cards, all of one rank."""

    def appeal(jump: Jump) -> tuple[bool, int]:
        return len({RANK_OF[card] for card in jump.cards}) == 1, len(jump.cards)

    jumps = (move for move in moves if isinstance(move, Jump))
    return max(jumps, key=appeal, default=Jump())


def fitting_now(snapshot: Snapshot, view: View) -> frozenset[Card]:
    """The cards that fit the pile, and any of mine that may be played although they do not."""
    fitting = rulebook_for(snapshot.rules).fitting(imagine(view))
    return fitting.union(*(move.cards for move in snapshot.legal if isinstance(move, Play)))


def check_choice(snapshot: Snapshot, move: Move) -> None:
    """Raises IllegalMove with the reason."""
    book = rulebook_for(snapshot.rules)
    view = snapshot.view
    if isinstance(move, Jump) and snapshot.jumps and view and view.seat is not None:
        check_jump(book, imagine(view), view.seat, move.cards)
    elif isinstance(move, Jump) and not snapshot.legal:
        raise IllegalMove("you have nothing to jump in with just now")
    else:
        check_move(book, imagine(my_view(snapshot)), move)


def my_view(snapshot: Snapshot) -> View:
    """The view in which I have a move to choose. Raises IllegalMove if I have none."""
    view = snapshot.view
    if view is None or snapshot.stage != "playing":
        raise IllegalMove("no game is being played just now")
    if view.seat is None:
        raise IllegalMove("you are only watching")
    if snapshot.autopilot:
        raise IllegalMove("a bot is playing your seat")
    if is_paused(snapshot):
        raise IllegalMove("the game is paused")
    if not snapshot.legal:
        raise IllegalMove("it is not your turn")
    # Everybody prepares at once, whoever's turn the referee says it is.
    return msgspec.structs.replace(view, turn=view.seat)


def is_needless_pick_up(legal: Sequence[Move], move: Move) -> bool:
    return isinstance(move, PickUp) and any(isinstance(other, Play) for other in legal)


def is_new_decision(last: Snapshot, snapshot: Snapshot) -> bool:
    """Whether this snapshot puts a move to the person that the last one did not."""
    return bool(snapshot.legal) and (snapshot.decision_id != last.decision_id or not last.legal)


class JumpRace:
    """Follows a jump in that has been sent, since the table drops a late one in silence."""

    def __init__(self) -> None:
        self._jumper: int | None = None

    def sent(self, snapshot: Snapshot, command: Command) -> None:
        move = command.move if isinstance(command, SubmitMove) else None
        if isinstance(move, Jump) and move.cards and snapshot.jumps and snapshot.view:
            self._jumper = snapshot.view.seat

    def is_lost(self, snapshot: Snapshot) -> bool:
        """True once, for the snapshot in which another move comes before the jump."""
        events = (e for news in snapshot.news if isinstance(news, Happened) for e in news.events)
        first = next((e for e in events if isinstance(e, _MOVES)), None)
        if self._jumper is None or (first is None and snapshot.stage == "playing"):
            return False
        jumper = self._jumper
        self._jumper = None
        if first is None:
            return False
        return first.seat != jumper or not isinstance(first, JumpedIn | Called)
