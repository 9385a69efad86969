"""The ways in to the full screen: the start screen, a session, and a replay."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial

from shithead_lan.errors import Failure, Stopped
from shithead_lan.game.replay import Replay
from shithead_lan.ui.common.stdio import as_text, write_out
from shithead_lan.ui.common.terminal import DisplayOptions, RunSession
from shithead_lan.ui.common.wording.result_text import tell_result
from shithead_lan.ui.common.wording.status_text import notices
from shithead_lan.ui.tui.app import app_for
from shithead_lan.ui.tui.screens.replay import ReplayScreen
from shithead_lan.ui.tui.screens.session.screen import SessionScreen
from shithead_lan.ui.tui.screens.start.screen import StartScreen
from shithead_lan.ui.tui.state.choice import Choice, TableSearch
from shithead_lan.ui.tui.terminal.app import run_app
from shithead_lan.ui.tui.trio_thread import TrioThread


def run_full_screen(run_session: RunSession, display: DisplayOptions, _: object = None) -> None:
    _run_session(SessionScreen(run_session), display)


def run_from_start(run_session: RunSession, display: DisplayOptions) -> list[str] | None:
    """Runs a session. Returns what the start screen should say of it, or None to quit."""
    screen = SessionScreen(run_session)
    try:
        _run_session(screen, display)
    except Failure as failure:
        if failure is screen.handle.complaint and not screen.quits:
            return []
        if screen.quits or isinstance(failure, Stopped):
            raise
        return [str(failure)]
    return None if screen.quits else _why_it_closed(screen)


def replay_full_screen(replay: Replay, display: DisplayOptions, _: object = None) -> None:
    screen = ReplayScreen(replay)
    run_app(app_for(screen, display), screen.stop)


def choose_start(
    search: Callable[[Callable[[TableSearch], None]], Awaitable[None]],
    display: DisplayOptions,
    news: Sequence[str],
) -> Choice | None:
    """`search` runs under trio while the screen is up, and reports each change in the tables."""
    screen = StartScreen(news)
    with TrioThread(partial(search, screen.found), screen.stop):
        run_app(app_for(screen, display), screen.stop)
    return screen.choice


def _run_session(screen: SessionScreen, display: DisplayOptions) -> None:
    try:
        with screen.thread:
            run_app(app_for(screen, display), screen.stop)
    finally:
        write_out(as_text(_for_scrollback(screen), display.for_stdout().ascii))


def _for_scrollback(screen: SessionScreen) -> Iterator[str]:
    """The result of the game just played, and why the table closed if it did so by itself."""
    snapshot = screen.last_ending
    if snapshot and snapshot.result:
        yield from tell_result(snapshot, snapshot.result)
    yield from _why_it_closed(screen)


def _why_it_closed(screen: SessionScreen) -> list[str]:
    if screen.handle.leaving or screen.thread.error:
        return []
    return [told.text for told in notices(screen.handle.snapshot)]
