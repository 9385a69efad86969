"""What the plain and JSON front ends share: when a line of stdin is used, and how they end.

A line that is typed at a terminal is used at once. Piped lines are kept in order, and each waits
until the table can use it, so that a whole game can be written ahead. The exception is a line
that the front end calls urgent: it overtakes any that are waiting.
"""

import math
import signal
from collections.abc import AsyncIterator, Callable
from typing import Protocol

import trio

from shithead_lan.errors import Failure
from shithead_lan.session.model.commands import Command, LeaveTable, Request, StartGame
from shithead_lan.session.model.snapshot import CommandDone, CommandRejected, Hint, Snapshot
from shithead_lan.ui.common.session_handle import (
    MOST_COMMANDS_WAITING,
    SessionHandle,
    failures_ungrouped,
    stop_signals,
)
from shithead_lan.ui.common.situation import between_games, in_game, wants_rematch_answer
from shithead_lan.ui.common.stdio import (
    LONGEST_LINE,
    Input,
    Output,
    TerminalGone,
    reading_in_the_background,
)
from shithead_lan.ui.common.terminal import RunSession
from shithead_lan.ui.line.command_parser import is_on_offer, needs_no_decision

_MOST_LINES_KEPT = 1000
# A game that was started may never be dealt, if the others leave.
_START_SECONDS = 30
# A piped line gets this long to be answered, and the last move this long to end the game.
_SETTLE_SECONDS = 2
# The single executable's launcher passes Ctrl-C on, so one press arrives twice.
_ECHO_SECONDS = 0.3
_NOBODY_TO_START = (
    "Nobody can start the game, because there is no input to read. "
    "Say how many seats to wait for with --players N."
)


class LineFrontend(Protocol):
    def show(self, snapshot: Snapshot) -> None: ...

    def hear(self, snapshot: Snapshot, line: str) -> Command | None:
        """The command that a line stands for, or None if the front end has answered it itself."""

    def is_urgent(self, snapshot: Snapshot, line: str) -> bool: ...

    def say(self, sentence: str) -> None: ...


def run_lines(
    run_session: RunSession, make_frontend: Callable[[Output], LineFrontend], attended: bool
) -> None:
    with Output() as output, reading_in_the_background(), failures_ungrouped():
        trio.run(_Driver(run_session, make_frontend(output), attended).run, output)


def _must_start_by_hand(snapshot: Snapshot) -> bool:
    return snapshot.stage == "lobby" and snapshot.hosting and snapshot.starts_at is None


def _has_decision(snapshot: Snapshot) -> bool:
    is_voting = snapshot.drop_vote is not None and not snapshot.drop_vote.mine
    is_awaited = _must_start_by_hand(snapshot) or wants_rematch_answer(snapshot)
    return bool(snapshot.legal) or snapshot.cut_off or is_voting or is_awaited


class _Driver:
    def __init__(self, run_session: RunSession, frontend: LineFrontend, attended: bool) -> None:
        self._session = SessionHandle(run_session, self._show)
        self._frontend = frontend
        self._attended = attended
        self._kept: list[str] = []
        self._unanswered = 0
        # Until then, a lobby is taken to be dealing the game that a piped line has started.
        self._starting_until = 0.0
        self._changed = trio.lowlevel.ParkingLot()

    async def run(self, output: Output) -> None:
        token = trio.lowlevel.current_trio_token()
        output.on_lost = lambda: token.run_sync_soon(self._session.terminate)
        with trio.open_signal_receiver(signal.SIGINT, *stop_signals()) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._obey_signals, signals)
                nursery.start_soon(self._read_input)
                await self._session.run()
                nursery.cancel_scope.cancel()

    def _show(self, snapshot: Snapshot) -> None:
        self._frontend.show(snapshot)
        for news in snapshot.news:
            if isinstance(news, CommandDone | CommandRejected | Hint) and news.id is not None:
                self._unanswered -= 1
        was_refused = any(isinstance(news, CommandRejected) for news in snapshot.news)
        if was_refused or not between_games(snapshot):
            self._starting_until = 0.0
        self._changed.unpark_all()

    async def _obey_signals(self, signals: AsyncIterator[int]) -> None:
        echoes_until = trio.current_time()
        async for number in signals:
            if number == signal.SIGINT and not self._session.leaving:
                self._leave("Interrupted")
                echoes_until = trio.current_time() + _ECHO_SECONDS
            elif number != signal.SIGINT or trio.current_time() >= echoes_until:
                self._session.terminate()

    def _leave(self, cause: str) -> None:
        if self._session.leaving:
            return
        if in_game(self._session.snapshot):
            self._session.failure = Failure(f"{cause}, so you left the game before its end.")
        else:
            self._frontend.say(f"{cause}, so you are leaving.")
        self._session.send(LeaveTable())

    async def _read_input(self) -> None:
        source = Input()
        try:
            await (self._read_terminal(source) if source.is_terminal else self._read_pipe(source))
        except TerminalGone:
            if self._attended:
                self._session.terminate()
                return
        if self._attended:
            # A bot that was asked to finish the game needs no input.
            await self._until(lambda: not self._session.snapshot.autopilot)
            self._leave("The input ended")
            return
        await self._until(lambda: self._session.snapshot.stage != "searching")
        await self._until(lambda: not self._is_starting())
        if _must_start_by_hand(self._session.snapshot):
            self._session.failure = Failure(_NOBODY_TO_START)
            self._session.send(LeaveTable())

    async def _read_terminal(self, source: Input) -> None:
        while (line := await source.line()) is not None:
            self._use(line, wants_answer=False)

    async def _read_pipe(self, source: Input) -> None:
        """Returns when the pipe has ended, and all of its lines have had their effect."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._use_kept_lines)
            while (line := await source.line()) is not None:
                self._kept.append(line)
                self._changed.unpark_all()
                await self._until(lambda: len(self._kept) < _MOST_LINES_KEPT)
            await self._until(lambda: not (self._kept or self._unanswered))
            nursery.cancel_scope.cancel()
        if self._attended:
            await self._until(lambda: not self._is_starting())
            with trio.move_on_after(_SETTLE_SECONDS):
                await self._until(lambda: _has_decision(self._session.snapshot))

    async def _use_kept_lines(self) -> None:
        while True:
            await self._until(lambda: self._next_usable() is not None)
            line = self._kept.pop(self._next_usable() or 0)
            self._changed.unpark_all()
            is_urgent = self._frontend.is_urgent(self._session.snapshot, line)
            unanswered_before = self._unanswered
            self._use(line, wants_answer=True)
            if not is_urgent:
                await self._wait_for_answer(unanswered_before)

    async def _wait_for_answer(self, unanswered_before: int) -> None:
        """The next line may build on the last. A slow bot or file holds it up only briefly."""
        with trio.move_on_after(_SETTLE_SECONDS):
            await self._until(lambda: self._unanswered <= unanswered_before)

    def _next_usable(self) -> int | None:
        """The place of the kept line to use now: the first, or else the first urgent one."""
        snapshot = self._session.snapshot
        if not self._kept or self._unanswered >= MOST_COMMANDS_WAITING - 1:
            return None
        first = self._kept[0]
        if self._is_starting():
            is_usable = is_on_offer(first, snapshot)
        else:
            is_usable = _has_decision(snapshot) or needs_no_decision(first, snapshot)
        if is_usable or len(first) > LONGEST_LINE:
            return 0
        if snapshot.stage == "searching":
            return None
        is_urgent = self._frontend.is_urgent
        return next((at for at, line in enumerate(self._kept) if is_urgent(snapshot, line)), None)

    def _use(self, line: str, *, wants_answer: bool) -> None:
        if len(line) > LONGEST_LINE:
            self._frontend.say(f"A line may have at most {LONGEST_LINE} characters.")
            return
        command = self._frontend.hear(self._session.snapshot, line)
        if command is None:
            return
        if wants_answer and not isinstance(command, Request | LeaveTable):
            command = Request(0, command)
        if isinstance(command, Request):
            self._unanswered += 1
            if isinstance(command.command, StartGame):
                self._starting_until = trio.current_time() + _START_SECONDS
        self._session.send(command)

    def _is_starting(self) -> bool:
        return trio.current_time() < self._starting_until

    async def _until(self, is_so: Callable[[], bool]) -> None:
        while not is_so():
            with trio.move_on_at(self._starting_until if self._is_starting() else math.inf):
                await self._changed.park()
