"""A hint: the move that gives a seat its best chance, and why."""

from collections.abc import Sequence
from random import Random

from shithead_lan.game.events import Event
from shithead_lan.game.known_first import known_first
from shithead_lan.game.referee import Referee
from shithead_lan.game.review import Advice
from shithead_lan.game.view import View
from shithead_lan.players.base import Checkpoint, choices_in
from shithead_lan.players.builtin.network import goal, shipped_weights, utility
from shithead_lan.players.builtin.search import ROUNDS, Search, shortlist
from shithead_lan.players.coach.reasons import why_better


def advise(
    referee: Referee,
    view: View,
    history: Sequence[Event],
    checkpoint: Checkpoint,
) -> Advice:
    """`history` is the game's events as the seat saw them. Asking again gives the same advice."""
    search = Search(referee, shipped_weights(), Random(len(history)), checkpoint)
    search.tracker.hear(history)
    ranked = search.rank(view, choices_in(referee, view))
    best = search.race(view, shortlist(ranked), utility(referee.rules), ROUNDS)[0]
    move = known_first(referee.book, view, best.move)
    others = (known_first(referee.book, view, e.move) for e in ranked if e.move != best.move)
    reason = why_better(referee, search.tracker, view, move, next(others, None))
    return Advice(move, reason, round(float(best.chances[goal(referee.rules)]), 3))
