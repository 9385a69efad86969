import io

import pytest
from msgspec.structs import replace

from shithead_lan.game.cards import HIDDEN
from shithead_lan.game.replay import Frame, Replay
from shithead_lan.ui.common.terminal import DisplayOptions
from shithead_lan.ui.line.replay import replay_plain
from shithead_lan.ui.tui.screens.replay import ReplayScreen
from tests.support.snapshots import NAMES, OpenTable
from tests.support.tui import showing, under_asyncio


def replay_for(seats):
    table, frames = OpenTable(seats=seats), []
    table.show = lambda snapshot: frames.append(
        Frame(table.position.copy(), getattr(snapshot.news[0], "events", ()))
    )
    table.deal()
    while not table.results:
        table.move(table.referee.legal(table.position)[0])
    return Replay(table.referee.rules, NAMES[:seats], tuple(frames[:-1]))


@under_asyncio
async def test_replay_goes_forwards_and_back():
    async with showing(ReplayScreen(replay_for(3))) as screen:
        deal = screen.text
        await screen.press("down", "right", "right")
        screen.matches("replay")
        await screen.press("end", "right")
        assert "The game is over: 1st" in screen.text
        await screen.press("home", "right", "left", "left")
        assert screen.text == deal
        await screen.press("space")
        await screen.until(lambda: screen.screen.at >= 2)


@under_asyncio
async def test_replay_shows_every_seats_cards_with_eight_seats_and_hides_none_but_the_unopened():
    replay = replay_for(8)
    position = replay.frames[0].position
    position.seats[7].face_down[0] = HIDDEN[0]
    async with showing(ReplayScreen(replay), ascii=True) as screen:
        lines = screen.lines
    for number, seat in enumerate(position.seats):
        row = next(y for y, line in enumerate(lines) if NAMES[number] in line)
        shown = [card if card != HIDDEN[0] else "#" for card in seat.face_up + seat.face_down]
        assert [word for word in lines[row].split()[-8:] if word not in ("up", "down")] == shown
        assert sum(map(lines[row + 1].count, "CDHS")) == 3


@pytest.mark.parametrize(
    ("typed", "moves"), [("\n\nback\n7\nwhat\nquit\n\n", [0, 1, 2, 1, 7]), ("", None)]
)
def test_plain_replay_steps_as_told_or_prints_it_all(monkeypatch, capsys, typed, moves):
    replay = replay_for(2)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    replay_plain(replace(replay, players=("A\x1bnn", "Bo")), DisplayOptions(ascii=True))
    out = capsys.readouterr().out
    shown = [int(line.split()[1]) for line in out.splitlines() if line.startswith("Move ")]
    assert shown == (moves or [*range(len(replay.frames))])
    assert f"face down {' '.join(replay.frames[0].position.seats[1].face_down)}" in out
    assert "\x1b" not in out
