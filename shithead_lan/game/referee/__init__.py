"""The rules of play. A position and a move go in; the position changes, and events come out.

`Referee` is the way in, and keeps no position of its own.

    legality, jumps   which moves there are, in turn and out of it, and why others are refused
    card_sets         which of a seat's cards can be laid together, and which complete a four
    opening           the work before the first turn
    turn              what a legal move does
"""

from shithead_lan.game.referee.referee import Referee

__all__ = ["Referee"]
