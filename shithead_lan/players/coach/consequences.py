"""What a move leads to, found by letting the referee make it on guessed deals."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from shithead_lan.game import events as ev
from shithead_lan.game.moves import Blind, Move, Play
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.players.builtin.decisions import choice_at
from shithead_lan.players.builtin.features import describe
from shithead_lan.players.builtin.network import best_rows, judge, one_thread, shipped_weights

_TURNS = 4  # for each seat


class Consequences(NamedTuple):
    """Each is a mean over the deals. "The rival" is the seat that has to answer the move."""

    goes_out: float
    burned: float  # cards
    picks_up: float
    rival_picks_up: float
    rival_can_go_out: float


class Outlook(NamedTuple):
    """The chance that each happens in the next few turns."""

    goes_out: float
    picks_up: float
    another_goes_out: float
    another_picks_up: float


def consequences(
    referee: Referee, deals: Sequence[Position], seat: int, move: Move
) -> Consequences:
    each = (_on_one_deal(referee, deal.copy(), seat, move) for deal in deals)
    return Consequences(*map(fmean, zip(*each, strict=True)))


def _on_one_deal(referee: Referee, position: Position, seat: int, move: Move) -> Consequences:
    events = _make(referee, position, seat, move)
    takers = {event.seat for event in events if type(event) is ev.PickedUp}
    rival_picks_up = bool(takers - {seat})
    rival_can_go_out = False
    rival = position.turn
    if rival is not None and rival != seat and not rival_picks_up:
        answers = [
            referee.apply(position.copy(), answer)
            for answer in _answers(referee, position, position.seats[rival].card_count())
        ]
        rival_picks_up = all(_has(told, ev.PickedUp, rival) for told in answers)
        rival_can_go_out = any(_has(told, ev.Out, rival) for told in answers)
    return Consequences(
        goes_out=seat in position.out,
        burned=sum(len(event.cards) for event in events if type(event) is ev.Burned),
        picks_up=seat in takers,
        rival_picks_up=rival_picks_up,
        rival_can_go_out=rival_can_go_out,
    )


def outlook(referee: Referee, deals: Sequence[Position], seat: int, move: Move) -> Outlook:
    """Play each deal on for a few turns, with the network's first choice for every seat."""
    games = [deal.copy() for deal in deals]
    told = [_make(referee, position, seat, move) for position in games]
    for _ in range(_TURNS * len(deals[0].seats)):
        going = [n for n, game in enumerate(games) if game.turn is not None and game.is_in(seat)]
        if not going:
            break
        legal = [choice_at(referee, games[n]) for n in going]
        features = describe(referee.book, [games[n] for n in going], legal)
        with one_thread():
            picks = best_rows(judge(shipped_weights(), features).log_policy, features)
        for n, moves, pick in zip(going, legal, picks - features.first, strict=True):
            told[n] += referee.apply(games[n], moves[pick])
    others = [other for other in range(len(deals[0].seats)) if other != seat]
    return Outlook(
        goes_out=fmean(_has(events, ev.Out, seat) for events in told),
        picks_up=fmean(_has(events, ev.PickedUp, seat) for events in told),
        another_goes_out=fmean(any(_has(e, ev.Out, other) for other in others) for e in told),
        another_picks_up=fmean(any(_has(e, ev.PickedUp, other) for other in others) for e in told),
    )


def _make(referee: Referee, position: Position, seat: int, move: Move) -> list[ev.Event]:
    """Make the move, and any call of higher or lower that it leads to."""
    events = referee.act(position, seat, move)
    if position.phase == "high_or_low":
        events += referee.apply(position, choice_at(referee, position)[0])
    return events


def _answers(referee: Referee, position: Position, held: int) -> list[Move]:
    """The rival's first move, which lays a card if any fits, and any that lays all it holds."""
    first, *others = referee.legal(position)
    if type(first) is Blind:
        return [first]
    return [first, *(move for move in others if type(move) is Play and len(move.cards) == held)]


def _has(events: Sequence[ev.Event], kind: type[ev.PickedUp | ev.Out], seat: int) -> bool:
    return any(isinstance(event, kind) and event.seat == seat for event in events)
