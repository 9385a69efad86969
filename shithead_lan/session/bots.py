"""Runs each bot in a task of its own, so that the table never waits for one."""

import math
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeAlias

import trio

from shithead_lan.game.events import Event
from shithead_lan.game.moves import Move
from shithead_lan.game.position import Ending
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import View
from shithead_lan.players import async_player
from shithead_lan.players.async_player import AsyncPlayer, open_bot
from shithead_lan.session.config import SessionConfig
from shithead_lan.session.model.snapshot import Hint

_Call: TypeAlias = Callable[[], Awaitable[None]]

_SECONDS_TO_HEAR_THE_END = 1


class RunningBot:
    """One bot, and what it is still to be told or asked, in order. It is the core's `Bot`."""

    def __init__(self, command: str, player: AsyncPlayer) -> None:
        self.command = command
        self.name = player.name
        self.takes_jumps = player.takes_jumps
        self.stopped = trio.Event()
        self._player = player
        self._calls, self._calls_to_make = trio.open_memory_channel[_Call](math.inf)

    def begin_game(self, game: int, seat: int, players: Sequence[str], referee: Referee) -> None:
        self._calls.send_nowait(partial(self._player.start, game, seat, players, referee))

    def ask(
        self, view: View, events: Sequence[Event], seconds: float
    ) -> Callable[[], Awaitable[Move]]:
        sender, receiver = trio.open_memory_channel[Move](1)

        async def choose() -> None:
            sender.send_nowait(await self._player.choose(view, events, seconds))

        self._calls.send_nowait(choose)
        return receiver.receive

    def end_game(self, ranking: Sequence[int], ending: Ending, events: Sequence[Event]) -> None:
        self._calls.send_nowait(partial(self._player.end, ranking, ending, events))

    def dismiss(self) -> None:
        self._calls.close()

    async def serve(self) -> None:
        async for call in self._calls_to_make:
            await call()


class Bots:
    """Owns the bots' programs, which end with the nursery. It is the core's `Players`."""

    def __init__(
        self, nursery: trio.Nursery, config: SessionConfig, warn: Callable[[str], None]
    ) -> None:
        self._nursery = nursery
        self._config = config
        self._warn = warn
        self._running: list[RunningBot] = []

    async def start_bot(self, command: str) -> RunningBot:
        bot: RunningBot = await self._nursery.start(self._run, command)
        return bot

    async def suggest(self, referee: Referee, view: View, history: Sequence[Event]) -> Move:
        return await async_player.suggest(referee, view, history)

    async def hint(self, referee: Referee, view: View, history: Sequence[Event]) -> Hint:
        advice = await async_player.hint(referee, view, history)
        return Hint(advice.move, advice.reason)

    async def dismiss_all(self) -> None:
        """Each has a moment to finish what it has been told."""
        for bot in self._running:
            bot.dismiss()
        with trio.move_on_after(_SECONDS_TO_HEAR_THE_END):
            for bot in self._running:
                await bot.stopped.wait()

    async def _run(self, command: str, task_status: trio.TaskStatus[RunningBot]) -> None:
        seconds = self._config.bot_seconds
        log = self._config.bot_log
        async with open_bot(command, seconds=seconds, log=log, warn=self._warn) as player:
            bot = RunningBot(command, player)
            self._running.append(bot)
            task_status.started(bot)
            await bot.serve()
        bot.stopped.set()
