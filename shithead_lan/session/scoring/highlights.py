"""Picks the moments of a finished game that are worth retelling.

It reads only what every seat saw, so all peers pick the same ones.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import TypeVar, get_args

from shithead_lan.game import events as ev
from shithead_lan.game.replay import Replay
from shithead_lan.session.model.standings import Highlight, HighlightKind

_Event = TypeVar("_Event")

# The least that is worth a mention.
_BIG_PILE = 8
_CARDS_GAINED = 6
_BLIND_CARDS = 2
_CLOSE = 2
_BEST_FIRST = get_args(HighlightKind)


def highlights_of(replay: Replay) -> tuple[Highlight, ...]:
    """At most one highlight of each kind, the best kinds first."""
    if not replay.frames[-1].position.ranking:
        return ()
    found = [*_big_piles(replay), *_blind_cards(replay), *_turnarounds(replay)]
    best: dict[HighlightKind, Highlight] = {}
    for highlight in sorted(found, key=lambda highlight: (-highlight.count, highlight.move)):
        best.setdefault(highlight.kind, highlight)
    return tuple(best[kind] for kind in _BEST_FIRST if kind in best)


def _events(replay: Replay, kind: type[_Event]) -> Iterator[tuple[int, _Event]]:
    for move, frame in enumerate(replay.frames):
        yield from ((move, event) for event in frame.events if isinstance(event, kind))


def _big_piles(replay: Replay) -> Iterator[Highlight]:
    pick_ups = list(_events(replay, ev.PickedUp))
    for move, pick_up in pick_ups:
        if len(pick_up.cards) >= _BIG_PILE:
            yield Highlight("biggest_pick_up", pick_up.seat, move, len(pick_up.cards))
    for move, burn in _events(replay, ev.Burned):
        if len(burn.cards) >= _BIG_PILE:
            yield Highlight("biggest_burn", burn.seat, move, len(burn.cards))
    for move, out in _events(replay, ev.Out):
        if all(pick_up.seat != out.seat for _, pick_up in pick_ups):
            yield Highlight("never_picked_up", out.seat, move)


def _blind_cards(replay: Replay) -> Iterator[Highlight]:
    flips = [(move, flip) for move, flip in _events(replay, ev.Flipped) if flip.place != "stock"]
    went_out = {out.seat: move for move, out in _events(replay, ev.Out)}
    for seat in range(len(replay.players)):
        own = [(move, flip) for move, flip in flips if flip.seat == seat]
        misses = [move for move, flip in own if not flip.fits]
        if len(misses) >= _BLIND_CARDS:
            yield Highlight("blind_misses", seat, misses[-1], len(misses))
        for fits, run in groupby(own, key=lambda numbered: numbered[1].fits):
            moves = [move for move, _ in run]
            if fits and len(moves) > _BLIND_CARDS:
                yield Highlight("blind_run", seat, moves[-1], len(moves))
        # Going out blind is usual. It is a story when that card settled who lost.
        if own and own[-1][0] == went_out.get(seat) == len(replay.frames) - 1:
            yield Highlight("blind_finish", seat, own[-1][0], cards=(own[-1][1].card,))


def _turnarounds(replay: Replay) -> Iterator[Highlight]:
    end = replay.frames[-1].position
    assert end.ranking
    held = {
        seat: [frame.position.seats[seat].card_count() for frame in replay.frames]
        for seat in end.ranking
    }
    most = max(map(max, held.values()))
    for seat in end.out:
        if max(held[seat]) == most >= held[seat][0] + _CARDS_GAINED:
            yield Highlight("comeback", seat, held[seat].index(most), most)
    loser = end.ranking[-1]
    fewest = min(held[loser], default=0)
    if loser not in end.departed and 0 < fewest <= _CLOSE:
        yield Highlight("so_close", loser, held[loser].index(fewest), fewest)
