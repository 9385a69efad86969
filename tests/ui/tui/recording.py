"""Records docs/game.svg from a real game. Run: python -m tests.ui.tui.recording

It plays games against bots until one ends well, and then shows that game's snapshots to the real
app on a clock of its own: a few early moves, the finish, and the review.
"""

import asyncio
import os
import tempfile
from itertools import pairwise
from pathlib import Path
from unittest import mock

import trio

from shithead_lan.game import events as ev
from shithead_lan.session.model import commands
from shithead_lan.store.preferences import Preferences
from shithead_lan.ui.tui.state.pacer import events_in
from shithead_lan.ui.tui.state.selection import Selection
from shithead_lan.ui.tui.theme import FELT
from tests.support.animated_svg import animated_svg
from tests.support.snapshots import FakeSession
from tests.support.tui import against_bots, full_screen_of

FRAME_SECONDS = 0.07
THINKING_SECONDS = 1.3
READING_SECONDS = 3.5
EARLY_MOVES = 7
LAST_MOVES = 7


async def play_a_game():
    """Every snapshot of a game in which the person only ever presses Enter."""
    snapshots = []
    send, receive = trio.open_memory_channel(100)

    def show(snapshot):
        if snapshots and snapshots[-1].result:
            return
        is_new = not snapshots or snapshot.decision_id != snapshots[-1].decision_id
        snapshots.append(snapshot)
        if snapshot.result:
            send.send_nowait(commands.LeaveTable())
        elif snapshot.legal and is_new:
            preparing = snapshot.view.phase == "prepare"
            move = snapshot.suggested_prepare if preparing else Selection().move(snapshot)
            send.send_nowait(commands.SubmitMove(move, snapshot.decision_id))

    await against_bots(["expert", "greedy", "expert"], "pub")(show, receive)
    return [snapshot for snapshot in snapshots if snapshot.view]


def clips_of(snapshots):
    """An early stretch with a burn and a finish on my blind card, or None if the game has not."""

    def has(clip, kind):
        return any(isinstance(event, kind) for each in clip for event in events_in(each))

    moves = [n for n, each in enumerate(snapshots) if has([each], ev.Played | ev.PickedUp)]
    stretches = (snapshots[a:b] for a, b in zip(moves, moves[EARLY_MOVES:], strict=False))
    busy = (
        s for s in stretches if s[0].legal and len(s[0].view.pile) > 2 and s[0].view.stock_count
    )
    early = next((clip for clip in busy if has(clip[: len(clip) * 2 // 3], ev.Burned)), None)
    finish = snapshots[moves[-LAST_MOVES] :]
    end = snapshots[-1]
    is_close = end.result.ranking[-2] == end.view.seat and has(finish[-3:], ev.Flipped)
    if early and is_close and end.summary.cards_left[end.result.it].face_down:
        return early, finish
    return None


async def film(snapshots, clips):
    """Pairs of the seconds for which a screen stays, and its rows."""
    screens = []
    clock = mock.Mock(**{"monotonic.return_value": 1.0})

    async def run(seconds):
        for _ in range(round(seconds / FRAME_SECONDS)):
            screen.wake()
            await terminal.settle()
            screens.append((FRAME_SECONDS, terminal.rows))
            clock.monotonic.return_value += FRAME_SECONDS

    async def run_until_rested():
        await run(FRAME_SECONDS)
        while state.pacer.behind or not state.pacer.rested:
            await run(FRAME_SECONDS)

    with mock.patch("shithead_lan.ui.tui.state.view_state.time", clock):
        async with full_screen_of(
            FakeSession(snapshots[0]), Preferences().pace, palette=FELT
        ) as terminal:
            screen = terminal.screen
            state = screen.state
            seen = 1
            for clip in clips:
                start = snapshots.index(clip[0])
                for snapshot in snapshots[seen : start + 1]:
                    state.receive(snapshot)
                    state.advance(everything=True)
                screen.redraw()
                seen = start + len(clip)
                for before, snapshot in pairwise(clip):
                    if before.legal and events_in(snapshot):
                        await run_until_rested()
                        await run(THINKING_SECONDS)
                    state.receive(snapshot)
                await run_until_rested()
            await run(READING_SECONDS / 2)
            await terminal.press("space")
            await run(READING_SECONDS)
            await terminal.press("v")
            await terminal.app.workers.wait_for_complete()
            await terminal.until("100%")
            await run(READING_SECONDS * 1.5)
    return screens


def main():
    screens = None
    while not screens:
        with tempfile.TemporaryDirectory() as home:
            os.environ["SHITHEAD_LAN_HOME"] = home
            snapshots = trio.run(play_a_game)
            clips = clips_of(snapshots)
            screens = clips and asyncio.run(film(snapshots, clips))
    picture = animated_svg(screens, FELT.ground.bg)
    (Path(__file__).parents[3] / "docs" / "game.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    main()
