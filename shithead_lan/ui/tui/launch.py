"""The ways in to the full screen: the start screen, a session, and a replay."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

import trio

from shithead_lan.errors import Failure, Stopped
from shithead_lan.ui.common.stdio import as_text, write_out
from shithead_lan.ui.common.terminal import DisplayOptions, RunSession
from shithead_lan.ui.tui.app import app_for
from shithead_lan.ui.tui.state.choice import Choice, TableSearch
from shithead_lan.ui.tui.terminal.app import run_app
from shithead_lan.ui.tui.trio_thread import TrioThread

# Each screen is imported where it is needed, so that the first one does not wait for the others.
if TYPE_CHECKING:
    from shithead_lan.game.replay import Replay
    from shithead_lan.ui.tui.screens.session.screen import SessionScreen


def run_full_screen(run_session: RunSession, display: DisplayOptions) -> None:
    from shithead_lan.ui.tui.screens.session.screen import SessionScreen

    _run_session(SessionScreen(run_session), display)


def run_from_start(run_session: RunSession, display: DisplayOptions) -> list[str] | None:
    """Runs a session. Returns what the start screen should say of it, or None to quit."""
    from shithead_lan.ui.tui.screens.session.screen import SessionScreen

    screen = SessionScreen(run_session)
    try:
        _run_session(screen, display)
    except Failure as failure:
        if failure is screen.handle.failure and not screen.quits:
            return []
        if screen.quits or isinstance(failure, Stopped):
            raise
        return [str(failure)]
    return None if screen.quits else screen.why_it_closed()


def replay_full_screen(replay: "Replay", display: DisplayOptions) -> None:
    from shithead_lan.ui.tui.screens.replay import ReplayScreen

    screen = ReplayScreen(replay)
    run_app(app_for(screen, display), screen.stop)


def choose_start(
    search: Callable[[Callable[[TableSearch], None]], Awaitable[None]],
    display: DisplayOptions,
    news: Sequence[str],
) -> Choice | None:
    """`search` runs under trio while the screen is up, and reports each change in the tables."""
    from shithead_lan.ui.tui.screens.start.screen import StartScreen

    # The search imports much, and would hold up the first frame.
    async def search_once_drawn() -> None:
        await drawn.wait()
        await search(screen.found)

    drawn = trio.Event()
    screen = StartScreen(news, lambda: thread.call(drawn.set))
    thread = TrioThread(search_once_drawn, screen.stop)
    with thread:
        run_app(app_for(screen, display), screen.stop)
    return screen.choice


def _run_session(screen: "SessionScreen", display: DisplayOptions) -> None:
    try:
        with screen.thread:
            run_app(app_for(screen, display), screen.stop)
    finally:
        write_out(as_text(screen.scrollback(), display.for_stdout().ascii))
