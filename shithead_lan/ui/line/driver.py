"""What the plain and JSON front ends share: when a line of stdin is used, and how they end."""

import signal
from collections.abc import AsyncIterator, Callable
from typing import Protocol

import trio

from shithead_lan.errors import Failure
from shithead_lan.session.model.commands import (
    AddBot,
    AskForHint,
    Command,
    LeaveTable,
    SetRules,
    StartGame,
    SubmitMove,
)
from shithead_lan.session.model.snapshot import CommandRejected, Hint, Snapshot
from shithead_lan.ui.common.session_handle import SessionHandle, failures_ungrouped, stop_signals
from shithead_lan.ui.common.situation import in_game, wants_rematch_answer
from shithead_lan.ui.common.stdio import (
    LONGEST_LINE,
    Input,
    Output,
    TerminalGone,
    reading_in_the_background,
)
from shithead_lan.ui.common.terminal import RunSession
from shithead_lan.ui.line.command_parser import needs_no_decision

_ANSWER_SECONDS = 30
# For commands that the table need not answer, and for the last piped move to end the game.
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

    def say(self, sentence: str) -> None: ...


def run_lines(
    run_session: RunSession, make_frontend: Callable[[Output], LineFrontend], attended: bool
) -> None:
    with Output() as output, reading_in_the_background(), failures_ungrouped():
        trio.run(_Driver(run_session, make_frontend(output), attended).run, output)


def _must_start_by_hand(snapshot: Snapshot) -> bool:
    return snapshot.stage == "lobby" and snapshot.hosting and snapshot.starts_at is None


def _has_decision(snapshot: Snapshot) -> bool:
    voting = snapshot.drop_vote is not None and not snapshot.drop_vote.mine
    between_games = _must_start_by_hand(snapshot) or wants_rematch_answer(snapshot)
    return bool(snapshot.legal) or snapshot.cut_off or voting or between_games


def _answers(command: Command, before: Snapshot, snapshot: Snapshot) -> bool:
    """Whether this snapshot shows that the table has dealt with the command."""
    if (
        any(isinstance(news, CommandRejected) for news in snapshot.news)
        or snapshot.stage != before.stage
    ):
        return True
    if isinstance(command, SubmitMove):
        return snapshot.decision_id != before.decision_id or not (snapshot.legal or snapshot.jumps)
    if isinstance(command, AskForHint):
        return any(isinstance(news, Hint) for news in snapshot.news)
    # A bot is started and a file is read in the background, and the next line may build on either.
    if isinstance(command, AddBot):
        return len(snapshot.lobby) > len(before.lobby)
    if isinstance(command, SetRules):
        return (snapshot.next_rules, snapshot.proposal) != (before.next_rules, before.proposal)
    return not isinstance(command, StartGame)


class _Driver:
    def __init__(self, run_session: RunSession, frontend: LineFrontend, attended: bool) -> None:
        self._session = SessionHandle(run_session, self._show)
        self._frontend = frontend
        self._attended = attended
        self._awaited: tuple[Callable[[Snapshot], bool], trio.Event] | None = None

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
        if self._awaited and self._awaited[0](snapshot):
            self._awaited[1].set()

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
            self._session.complaint = Failure(f"{cause}, so you left the game before its end.")
        else:
            self._frontend.say(f"{cause}, so you are leaving.")
        self._session.send(LeaveTable())

    async def _read_input(self) -> None:
        source = Input()
        try:
            while (line := await source.line()) is not None:
                await self._use(line, piped=not source.is_terminal)
        except TerminalGone:
            if self._attended:
                return self._session.terminate()
        if not self._attended:
            await self._until(lambda snapshot: snapshot.stage != "searching")
            if _must_start_by_hand(self._session.snapshot):
                self._session.complaint = Failure(_NOBODY_TO_START)
                self._session.send(LeaveTable())
            return None
        if not source.is_terminal:
            with trio.move_on_after(_SETTLE_SECONDS):
                await self._until(_has_decision)
        # A bot that was asked to finish the game needs no input.
        await self._until(lambda snapshot: not snapshot.autopilot)
        return self._leave("The input ended")

    async def _use(self, line: str, piped: bool) -> None:
        if len(line) > LONGEST_LINE:
            return self._frontend.say(f"A line may have at most {LONGEST_LINE} characters.")
        if piped:
            await self._until(
                lambda snapshot: _has_decision(snapshot) or needs_no_decision(line, snapshot)
            )
        before = self._session.snapshot
        if (command := self._frontend.hear(before, line)) is None:
            return None
        self._session.send(command)
        if piped:
            answered = isinstance(command, SubmitMove | AskForHint | StartGame)
            with trio.move_on_after(_ANSWER_SECONDS if answered else _SETTLE_SECONDS):
                await self._next(lambda snapshot: _answers(command, before, snapshot))
        return None

    async def _until(self, wanted: Callable[[Snapshot], bool]) -> None:
        while not wanted(self._session.snapshot):
            await self._next(wanted)

    async def _next(self, wanted: Callable[[Snapshot], bool]) -> None:
        self._awaited = wanted, trio.Event()
        await self._awaited[1].wait()
