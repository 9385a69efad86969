"""The real app under Textual's Pilot: keys and clicks go in, and the screen comes out as text."""

import asyncio
import contextlib
import functools
import os
import time
from pathlib import Path

import trio
from rich.cells import cell_len
from textual import events
from textual._context import visible_screen_stack
from trio.testing import wait_all_tasks_blocked

from shithead_lan.cli import session_config
from shithead_lan.session.runner import run_session
from shithead_lan.ui.tui.app import TableApp
from shithead_lan.ui.tui.screens.session.screen import SessionScreen
from shithead_lan.ui.tui.terminal.input_parser import InputParser
from shithead_lan.ui.tui.theme import OUTLINE

SNAPSHOTS = Path(__file__).parents[1] / "ui" / "tui" / "snapshots"
PATIENCE = 30
UNHURRIED = 2
_MOST_FRAMES = 20


def under_asyncio(test):
    """Textual runs on asyncio, and an async test would be given to trio."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


def against_bots(bots, rules):
    """The session that `shithead-lan play` runs."""
    config = session_config.to_play(
        session_config.SeatOptions("Ann", added_bots=bots), session_config.TableOptions(rules)
    )
    return functools.partial(run_session, config)


class Terminal:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.screen = self.app.first
        self._last_key = None
        self._clock = 0

    @property
    def rows(self):
        """What is on the terminal, as lists of Rich segments. Textual exports only an SVG."""
        with self.app._context():
            visible_screen_stack.set(self.app._background_screens)
            return [list(strip) for strip in self.app.screen._compositor.render_strips()]

    @property
    def lines(self):
        return ["".join(segment.text for segment in row) for row in self.rows]

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines) + "\n"

    @property
    def has_exited(self):
        return self.app.return_code is not None

    async def press(self, *keys, apart=None):
        """Presses keys. `apart` is the seconds between them, as `PressGuard` sees it.

        Pilot waits after each key and cannot set its time. So several keys, which must keep their
        order though they arrive at once, and a repeated key are posted as events.
        """
        if len(keys) == 1 and keys[0] != self._last_key and apart is None:
            await self._unless_it_exits(self.pilot.press(*keys))
            self._clock = max(self._clock, time.monotonic())
        else:
            for key in keys:
                self._post(_key_event(key), apart or UNHURRIED)
        self._last_key = keys[-1] if keys else self._last_key
        await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def paste(self, text):
        self._post(events.Paste(text), UNHURRIED)
        await self.settle()

    async def click(self, text, last=False):
        rows = [(y, line) for y, line in enumerate(self.lines) if text in line]
        assert rows, f"no {text!r} in\n{self.text}"
        y, line = rows[-1 if last else 0]
        await self.click_at(cell_len(line[: line.rindex(text) if last else line.index(text)]), y)

    async def click_at(self, x, y):
        await self._unless_it_exits(self.pilot.click(offset=(x, y)))
        await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: self.app.screen.outer_size == (width, height))
        await self.settle()

    async def settle(self):
        """Lets Pilot draw frame after frame, until one changes nothing and no message waits."""
        before = None
        for _ in range(_MOST_FRAMES):
            await self._unless_it_exits(self.pilot.pause(0))
            if self.has_exited:
                return
            nodes = [self.app, *self.app.screen.walk_children(with_self=True)]
            now = self.text
            if now == before and not any(node.message_queue_size for node in nodes):
                return
            before = now

    async def until(self, wanted):
        """Waits for a text to be shown, or for a function to be true."""
        check = wanted if callable(wanted) else lambda: wanted in self.text
        try:
            async with asyncio.timeout(PATIENCE):
                while not check():
                    await self._unless_it_exits(self.pilot.pause(0.01))
        except TimeoutError:
            raise AssertionError(f"no {wanted!r} in\n{self.text}") from None

    async def next_decision(self):
        """Waits for the bottom line to offer a move or a rematch, and returns its key."""
        await self.until(lambda: self._offers_a_move() or self._offers_a_rematch())
        return self.lines[-1].split()[0]

    async def show(self, session, snapshot):
        """Has a `FakeSession` show one more snapshot, and waits until the screen has it."""
        self.screen.thread.call(lambda: session.show(snapshot))
        await asyncio.to_thread(self._trio_is_idle)
        await self.settle()

    async def heard(self, session):
        """Everything that the session has been asked for by now."""
        await asyncio.to_thread(self._trio_is_idle)
        return session.heard

    def matches(self, name):
        """Set UPDATE_SNAPSHOTS=1 to accept what is shown."""
        path = SNAPSHOTS / f"{name}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(self.text, "utf-8")
        assert self.text == path.read_text("utf-8")

    async def _unless_it_exits(self, piloting):
        """Pilot would wait for the widgets of an app that has exited."""
        task = asyncio.ensure_future(piloting)
        try:
            while not (task.done() or self.has_exited):
                await asyncio.wait([task], timeout=0.02)
            if not self.has_exited:
                task.result()
        finally:
            task.cancel()
        await asyncio.sleep(0)

    def _offers_a_move(self):
        return self.lines[-1].startswith(" Enter") and self.screen.state.snapshot.stage != "lobby"

    def _offers_a_rematch(self):
        # The bottom line can be a frame ahead of the page above it.
        return self.lines[-1].startswith(" r next game") and "This game" in self.text

    def _trio_is_idle(self):
        with contextlib.suppress(trio.RunFinishedError, trio.Cancelled):
            trio.from_thread.run(wait_all_tasks_blocked, trio_token=self.screen.thread._token)

    def _post(self, event, apart):
        self._clock += apart
        event.time = self._clock
        self.app.post_message(event)


def _key_event(key):
    """One character is read as from a terminal, and anything longer is Textual's name for a key."""
    text = " " if key == "space" else key
    return next(InputParser().feed(text)) if len(text) == 1 else events.Key(key, None)


@contextlib.asynccontextmanager
async def showing(screen, size=(80, 24), palette=OUTLINE, ascii=False, pace=None, tips=None):
    app = TableApp(screen, palette, ascii)
    if tips is not None:
        app.preferences.tips = tips
    if pace is not None:
        app.preferences.pace = pace
    async with app.run_test(size=size) as pilot:
        terminal = Terminal(pilot)
        await terminal.settle()
        yield terminal


@contextlib.asynccontextmanager
async def full_screen_of(session, pace=0, tips=False, **how):
    screen = SessionScreen(session)
    with screen.thread:
        async with showing(screen, pace=pace, tips=tips, **how) as terminal:
            await terminal.until(
                lambda: screen.state.snapshot.stage != "searching" or terminal.has_exited
            )
            await terminal.settle()
            yield terminal
