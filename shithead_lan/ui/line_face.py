"""What the plain and JSON faces share: when a line of stdin is used, and how they end."""

import signal
from collections.abc import AsyncIterator, Callable
from typing import Protocol

import trio

from shithead_lan.errors import Failure
from shithead_lan.table.intents import AskForHint, Choose, Intent, Leave, Start
from shithead_lan.table.scene import Happened, Hint, Refused, Scene
from shithead_lan.ui.commands import needs_no_decision
from shithead_lan.ui.face import Evening
from shithead_lan.ui.sitting import Sitting, failures_ungrouped, stop_signals
from shithead_lan.ui.streams import (
    LONGEST_LINE,
    Input,
    Output,
    TerminalGone,
    reading_in_the_background,
)
from shithead_lan.ui.table_talk import in_game, wants_rematch_answer

_ANSWER_SECONDS = 30
# For intents that the table need not answer, and for the last piped move to end the game.
_SETTLE_SECONDS = 2
_NOBODY_TO_START = (
    "Nobody can start the game, because there is no input to read. "
    "Say how many seats to wait for with --players N."
)


class LineFace(Protocol):
    def show(self, scene: Scene) -> None: ...

    def hear(self, scene: Scene, line: str) -> Intent | None:
        """The intent that a line stands for, or None once the face has answered it by itself."""

    def say(self, sentence: str) -> None: ...


def run_lines(evening: Evening, make_face: Callable[[Output], LineFace], attended: bool) -> None:
    with Output() as output, reading_in_the_background(), failures_ungrouped():
        trio.run(_Driver(evening, make_face(output), attended).run, output)


def _must_start_by_hand(scene: Scene) -> bool:
    return scene.stage == "lobby" and scene.hosting and scene.starts_at is None


def _has_decision(scene: Scene) -> bool:
    voting = scene.drop_vote is not None and not scene.drop_vote.mine
    between_games = _must_start_by_hand(scene) or wants_rematch_answer(scene)
    return bool(scene.legal) or scene.cut_off or voting or between_games


def _answers(intent: Intent, before: Scene, scene: Scene) -> bool:
    """Whether this scene shows that the table has dealt with the intent."""
    if any(isinstance(news, Refused) for news in scene.news) or scene.stage != before.stage:
        return True
    if isinstance(intent, Choose):
        moved = any(isinstance(news, Happened) for news in scene.news)
        preparing = before.view is not None and before.view.phase == "prepare"
        return scene.legal != before.legal or (moved and not preparing)
    if isinstance(intent, AskForHint):
        return any(isinstance(news, Hint) for news in scene.news)
    return not isinstance(intent, Start)


class _Driver:
    def __init__(self, evening: Evening, face: LineFace, attended: bool) -> None:
        self._sitting = Sitting(evening, self._show)
        self._face = face
        self._attended = attended
        self._awaited: tuple[Callable[[Scene], bool], trio.Event] | None = None

    async def run(self, output: Output) -> None:
        token = trio.lowlevel.current_trio_token()
        output.on_lost = lambda: token.run_sync_soon(self._sitting.terminate)
        with trio.open_signal_receiver(signal.SIGINT, *stop_signals()) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._obey_signals, signals)
                nursery.start_soon(self._read_input)
                await self._sitting.run()
                nursery.cancel_scope.cancel()

    def _show(self, scene: Scene) -> None:
        self._face.show(scene)
        if self._awaited and self._awaited[0](scene):
            self._awaited[1].set()

    async def _obey_signals(self, signals: AsyncIterator[int]) -> None:
        async for number in signals:
            if number == signal.SIGINT and not self._sitting.leaving:
                self._leave("Interrupted")
            else:
                self._sitting.terminate()

    def _leave(self, cause: str) -> None:
        if self._sitting.leaving:
            return
        if in_game(self._sitting.scene):
            self._sitting.complaint = Failure(f"{cause}, so you left the game before its end.")
        else:
            self._face.say(f"{cause}, so you are leaving.")
        self._sitting.send(Leave())

    async def _read_input(self) -> None:
        source = Input()
        try:
            while (line := await source.line()) is not None:
                await self._use(line, piped=not source.is_terminal)
        except TerminalGone:
            if self._attended:
                return self._sitting.terminate()
        if not self._attended:
            await self._until(lambda scene: scene.stage != "searching")
            if _must_start_by_hand(self._sitting.scene):
                self._sitting.complaint = Failure(_NOBODY_TO_START)
                self._sitting.send(Leave())
            return None
        if not source.is_terminal:
            with trio.move_on_after(_SETTLE_SECONDS):
                await self._until(_has_decision)
        # A bot that was asked to finish the game needs no input.
        await self._until(lambda scene: not scene.autopilot)
        return self._leave("The input ended")

    async def _use(self, line: str, piped: bool) -> None:
        if len(line) > LONGEST_LINE:
            return self._face.say(f"A line may have at most {LONGEST_LINE} characters.")
        if piped:
            await self._until(lambda scene: _has_decision(scene) or needs_no_decision(line, scene))
        before = self._sitting.scene
        if (intent := self._face.hear(before, line)) is None:
            return None
        self._sitting.send(intent)
        if piped:
            answered = isinstance(intent, Choose | AskForHint | Start)
            with trio.move_on_after(_ANSWER_SECONDS if answered else _SETTLE_SECONDS):
                await self._next(lambda scene: _answers(intent, before, scene))
        return None

    async def _until(self, wanted: Callable[[Scene], bool]) -> None:
        while not wanted(self._sitting.scene):
            await self._next(wanted)

    async def _next(self, wanted: Callable[[Scene], bool]) -> None:
        self._awaited = wanted, trio.Event()
        await self._awaited[1].wait()
