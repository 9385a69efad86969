"""Snapshots that the tests of the full screen share, and a way to paint one with no app."""

import random

from msgspec.structs import replace

from shithead_lan.game.cards import SUITED
from shithead_lan.game.events import (
    Played,
)
from shithead_lan.game.moves import Prepare
from shithead_lan.session.model.snapshot import (
    Happened,
    Said,
    SeatInfo,
    Shuffling,
    Snapshot,
)
from shithead_lan.store.rules_files import preset
from shithead_lan.table.log.outcome import Player, Result
from shithead_lan.ui.tui.canvas import Canvas
from shithead_lan.ui.tui.screens.game import paint_game
from shithead_lan.ui.tui.screens.waiting import paint_waiting
from shithead_lan.ui.tui.state.controls import Controls
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.theme import OUTLINE
from tests.support.snapshots import seat, snapshot_at

HOSTILE = (
    "Ann",
    "Zoë 🃏",
    "李雷",
    "[bold]x",
    "李" * 24,
    "a\x1b[2Jb",
    "👩🏽‍🚀❤️e\u0301" * 3,
    "W" * 24,
)
OTHER = ("4C 4D 5H", "10D QS AC", "3C 3D 3H")
THIRTY = " ".join(random.Random(1).sample(SUITED * 2, 30))

TURN = snapshot_at(
    seat("4H 7D 7S 10C KH", "2S AD AH", "3S 5S 6S"),
    seat(*OTHER),
    seat("", "JC", "6C 6D"),
    pile="5C 8D 9S",
    stock="2C 2D",
    join_command="shithead-lan join 192.168.1.20",
    news=(Happened((Played(2, ("9S",), "face_up"),)), Said("Bo", "ouch")),
)
CROWDED = snapshot_at(
    seat(THIRTY, "10H KS 2C", "3C 3D 3H"),
    *[seat(*OTHER)] * 7,
    pile="5C 8D 9S",
    names=HOSTILE,
    news=(Happened((Played(4, ("9S",), "hand"),)), Said("[bold]x", "[red]hi[/] \x1b[31m\x07")),
)
PREPARING = snapshot_at(
    seat("2C 10D 5H", "3S 4S AS", "6C 6D 6H"),
    seat(*OTHER),
    position={"phase": "prepare"},
    suggested_prepare=Prepare(("2C", "10D", "AS")),
)
LOBBY = Snapshot(
    stage="lobby",
    table="Ann's table",
    join_command="shithead-lan join 192.168.1.20",
    hosting=True,
    lobby=(
        SeatInfo("Ann", "a", mine=True, hosts=True),
        SeatInfo("Bo", "b", is_it=True),
        SeatInfo("Robo", "c", bot="greedy", run_by="Bo"),
    ),
    next_rules=preset("classic"),
)
SHUFFLING = Snapshot(
    stage="dealing", game=1, rules=preset("classic"), shuffling=Shuffling(("Ann", "Bo", "Cy"), 1)
)


def ended(snapshot, **more):
    seats = range(len(snapshot.seats))
    players = tuple(Player(seat.name, seat.id, False) for seat in snapshot.seats)
    result = Result(
        1, "ab", 0, "Ann's table", "classic", players, tuple(seats), "played_out", seats[-1],
        (), (), (), "clean", "cd",
    )  # fmt: skip
    seat_infos = tuple(replace(seat, ready=n > 0) for n, seat in enumerate(snapshot.seats))
    result = replace(result, **more)
    return replace(
        snapshot, stage="over", legal=(), result=result, seats=seat_infos, lobby=seat_infos
    )


def moved(snapshot, by, card="5D"):
    return replace(snapshot, news=(Happened((Played(by, (card,), "hand"),)),))


WAITING = replace(TURN, view=replace(TURN.view, turn=1), legal=(), news=())


def mine(*cards, **more):
    return snapshot_at(seat(*cards), seat(*OTHER), seat(*OTHER), **more)


def with_seat_info(snapshot, seat, **changes):
    seats = [replace(c, **changes) if n == seat else c for n, c in enumerate(snapshot.seats)]
    return replace(snapshot, seats=tuple(seats))


BLIND = mine("", "", "3C 3D 3H", pile="5C")
NINES = mine("9C 9H", rules="chaos")
NOMINATING = mine("4C", rules="chaos", pile="AS", position={"phase": "nominate"})
OPTIONAL = mine("4C KD", rules="pub", pile="5C")
CHANCE = mine("4C", rules=replace(preset("classic"), chance=True), pile="5C", stock="6D")


def state_at(*snapshots):
    state = ViewState(0)
    for snapshot in snapshots:
        state.receive(snapshot)
    state.advance()
    return state


def painted(state, width=80, height=22, palette=OUTLINE, ascii=False):
    """The card table or the wait for a deal, between the heading and the footer."""
    canvas = Canvas(width, height, palette, ascii)
    snapshot = state.snapshot
    if snapshot.view:
        paint_game(canvas, canvas.box, state, snapshot.view, Controls(state, print, print))
    else:
        paint_waiting(canvas, canvas.box, state)
    return ["".join(segment.text for segment in row) for row in canvas.rows()]
