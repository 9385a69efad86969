"""The table's painters on a clock that the test turns, with no app round them."""

import copy
import itertools
import random
from unittest import mock

from msgspec.structs import replace

from shithead_lan.game.events import seen_by
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.view import view_of
from shithead_lan.session.model.snapshot import Happened
from shithead_lan.session.model.standings import GameSummary
from shithead_lan.ui.tui.canvas import Canvas
from shithead_lan.ui.tui.screens.game import paint_game
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.theme import OUTLINE
from tests.support.results import standings_after
from tests.support.sample_snapshots import ended
from tests.support.snapshots import seat, snapshot_at


def lines_of(canvas):
    return ["".join(segment.text for segment in row) for row in canvas.rows()]


class Film:
    """Shows snapshots at a pace of one second to the beat."""

    def __init__(
        self, *snapshots, pace=1, motion=True, size=(80, 22), palette=OUTLINE, ascii=False
    ):
        self.state = ViewState(pace)
        self.state.pacer.motion = motion
        self.now = 100.0
        self._look = (*size, palette, ascii)
        self.receive(*snapshots)

    def receive(self, *snapshots):
        for snapshot in snapshots:
            self.state.receive(snapshot)
        return self.wait(0)

    def wait(self, seconds, **how):
        """Returns whether the screen has to be painted again."""
        self.now += seconds
        with mock.patch("time.monotonic", return_value=self.now):
            return self.state.advance(**how)

    def canvas(self):
        canvas = Canvas(*self._look)
        snapshot = self.state.snapshot
        with mock.patch("time.monotonic", return_value=self.now):
            paint_game(canvas, canvas.box, self.state, snapshot.view, mock.Mock())
        return canvas

    @property
    def text(self):
        return "\n".join(lines_of(self.canvas()))

    def frames(self, seconds, step=0.05):
        """The text of the screen now, and after each step."""
        texts = [self.text]
        for _ in range(round(seconds / step)):
            self.wait(step)
            texts.append(self.text)
        return texts


def before_and_after(*seats, moves, pile="", stock="", turn=0, **more):
    """Seat 0's snapshots of a position, and after each of some moves from it."""
    first = snapshot_at(*seats, pile=pile, stock=stock, position={"turn": turn}, **more)
    referee = Referee(first.rules)
    position = Position(
        dealer=len(seats) - 1,
        seats=copy.deepcopy(list(seats)),
        pile=pile.split(),
        stock=stock.split(),
        turn=turn,
    )
    snapshots = [first]
    for move in moves:
        events = tuple(seen_by(event, 0) for event in referee.apply(position, move))
        legal = tuple(referee.legal(position)) if position.turn == 0 else ()
        view = view_of(referee.book, position, 0)
        snapshots.append(replace(first, view=view, legal=legal, news=(Happened(events),)))
    return snapshots


def after_games(snapshot, *rankings, match=None, result=(), **summary):
    """The snapshot at the end of the last of some games, each given by its ranking."""
    ends = [
        ended(snapshot, game=game, id=str(game), ranking=tuple(ranking), it=ranking[-1])
        for game, ranking in enumerate(rankings, 1)
    ]
    return replace(
        ends[-1],
        result=replace(ends[-1].result, **dict(result)),
        summary=GameSummary(**summary),
        standings=standings_after([end.result for end in ends], match),
    )


def random_game(rules, count, seed):
    """Seat 0's snapshots of a game of mostly low plays, in which every jump is taken."""
    referee, dice = Referee(rules.for_game(1)), random.Random(seed)
    deck = deck_for(rules, count)
    dice.shuffle(deck)
    position = referee.deal(deck, count, count - 1)
    first, events = snapshot_at(*[seat("4C")] * count, rules=referee.rules), ()
    for decision in itertools.count():
        legal = referee.legal(position)
        yield replace(
            first,
            view=view_of(referee.book, position, 0),
            legal=tuple(legal) if position.turn == 0 else (),
            jumps=tuple(referee.jumps(position, 0)),
            decision_id=decision,
            news=(Happened(tuple(seen_by(event, 0) for event in events)),),
        )
        if not legal:
            return
        jumps = [(who, jump) for who in range(count) for jump in referee.jumps(position, who)]
        if jumps:
            events = referee.jump_in(position, jumps[0][0], jumps[0][1].cards)
        else:
            move = legal[0] if dice.random() < 0.7 else dice.choice(legal)
            events = referee.apply(position, referee.with_hold(move))
