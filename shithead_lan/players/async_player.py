"""A bot in a seat at a table, where it may never stall the game."""

import secrets
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

import msgspec
import trio

from shithead_lan.game.events import Event
from shithead_lan.game.moves import Jump, Move, Play
from shithead_lan.game.position import Ending
from shithead_lan.game.referee import Referee
from shithead_lan.game.review import Advice
from shithead_lan.game.view import View
from shithead_lan.players.base import Fault, Faulted, Observation, Strategy, Warn, choices_in
from shithead_lan.players.builtin.baseline import Greedy
from shithead_lan.players.builtin.levels import make_built_in
from shithead_lan.players.external.messages import SEED_BITS
from shithead_lan.players.registry import open_player, what_happened

FAULTS_A_GAME = 3
_RELEASE_SECONDS = 0.0001

_T = TypeVar("_T")


class AsyncPlayer:
    """Asks a bot for moves in a thread, and lets `greedy` stand in after a fault.

    Made by `open_bot`. Each event is passed in once, even if that call is then cancelled.
    """

    def __init__(
        self, player: Strategy, seconds: float, warn: Warn, warnings: SimpleQueue[str]
    ) -> None:
        self._player = player
        self._seconds = seconds
        self._warn = warn
        self._warnings = warnings
        self._stand_in = Greedy()
        self._unheard: list[Event] = []
        self._faults = 0
        self._crashed = False
        self._playing = False
        self._thinking = trio.Lock()

    @property
    def name(self) -> str:
        return self._player.name

    @property
    def takes_jumps(self) -> bool:
        return self._player.takes_jumps

    async def start(self, game: int, seat: int, players: Sequence[str], referee: Referee) -> None:
        async with self._thinking:
            self._referee = referee
            self._unheard = []
            self._faults = 0
            self._playing = True
            for player in (self._player, self._stand_in):
                player.start(self._referee, game, seat, players, secrets.randbits(SEED_BITS))

    async def choose(
        self, view: View, events: Sequence[Event], seconds: float | None = None
    ) -> Move:
        """Always a legal move: after a fault, greedy's. `seconds` can lower the time limit.

        Given a view in which another seat is to move, it offers the bot a jump, and gives `Jump()`
        if the bot has none, declines or takes no jumps. It holds plays for a bot that throws in.
        In a race to open, every bot is asked as if the call had come to it, and the cards that it
        plays are given as a jump.
        """
        self._unheard += events
        limit = self._seconds if seconds is None else max(0, min(seconds, self._seconds))
        if view.phase == "race":
            return await self._race(view, limit)
        view = _to_move(view)
        legal = choices_in(self._referee, view)
        if legal in ([], [Jump()]) or (view.turn != view.seat and not self.takes_jumps):
            return Jump()
        move = await self._ask(legal, view, limit)
        return self._referee.with_hold(move) if self.takes_jumps else move

    async def _race(self, view: View, limit: float) -> Jump:
        jumps = [move for move in choices_in(self._referee, view) if isinstance(move, Jump)]
        plays: list[Move] = [Play(jump.cards) for jump in jumps if jump.cards]
        if not plays:
            return Jump()
        move = await self._ask(plays, _to_move(view), limit)
        return Jump(move.cards) if isinstance(move, Play) else Jump()

    async def _ask(self, legal: list[Move], view: View, limit: float) -> Move:
        async with self._thinking:
            if not self._crashed and self._faults < FAULTS_A_GAME:
                try:
                    return await _in_thread(
                        self._warnings,
                        self._warn,
                        self._player.choose,
                        legal,
                        view.idle,
                        lambda: Observation(view, self._hear(), limit),
                    )
                except Faulted as faulted:
                    self._count(faulted.fault)
        return self._stand_in.choose(legal, view.idle, lambda: Observation(view, (), limit))

    async def end(self, ranking: Sequence[int], ending: Ending, events: Sequence[Event]) -> None:
        self._unheard += events
        async with self._thinking:
            if self._playing:
                self._playing = False
                self._player.end(ranking, ending, self._hear)

    def _hear(self) -> list[Event]:
        events = self._unheard[:]
        del self._unheard[: len(events)]
        return events

    def _count(self, fault: Fault) -> None:
        self._faults += 1
        self._crashed = fault.fault == "crashed"
        if self._crashed:
            outcome = "greedy plays its seat from now on"
        elif self._faults == FAULTS_A_GAME:
            outcome = f"after {FAULTS_A_GAME} faults, greedy plays the rest of this game for it"
        else:
            outcome = "greedy made that move"
        self._warn(f"{self.name} {what_happened(fault)}; {outcome} ({fault.fault}). {fault.fix}")


@asynccontextmanager
async def open_bot(
    bot: str, *, seconds: float, log: Path | None, warn: Warn
) -> AsyncIterator[AsyncPlayer]:
    """Run a BOT. Raises Failure if it will not build, start or say hello."""
    # Warnings arise in other threads, and `warn` belongs to trio's.
    warnings: SimpleQueue[str] = SimpleQueue()
    stack = ExitStack()
    try:
        opening = open_player(bot, log, warnings.put, _release_gil)
        player = await _in_thread(warnings, warn, stack.enter_context, opening)
        yield AsyncPlayer(player, seconds, warn, warnings)
    finally:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(stack.close)


async def _in_thread(
    warnings: SimpleQueue[str], warn: Warn, function: Callable[..., _T], *arguments: object
) -> _T:
    """Call the function in a thread, and then pass on the warnings that arose there."""
    try:
        return await trio.to_thread.run_sync(function, *arguments)
    finally:
        while not warnings.empty():
            warn(warnings.get())


async def hint(referee: Referee, view: View, history: Sequence[Event]) -> Advice:
    """The coach's move and reason. `history` is this game's events, as the view's seat saw them."""
    heard = tuple(history)

    def think() -> Advice:
        from shithead_lan.players.coach.hint import advise  # numpy is slow to import.

        return advise(referee, _to_move(view), heard, _release_gil)

    return await trio.to_thread.run_sync(think)


async def suggest(referee: Referee, view: View, history: Sequence[Event]) -> Move:
    """The move to make for a person who has run out of time, or has left it to a bot. No search."""
    return await trio.to_thread.run_sync(_first_choice, referee, view, tuple(history))


def _first_choice(referee: Referee, view: View, history: Sequence[Event]) -> Move:
    """What `master` plays when it has no time to search."""
    master = make_built_in("master")
    view = _to_move(view)
    assert view.seat is not None
    master.start(referee, 1, view.seat, [""] * len(view.seats), seed=len(history))
    observation = Observation(view, history, seconds=0)
    return master.choose(choices_in(referee, view), view.idle, lambda: observation)


def _to_move(view: View) -> View:
    """At a table everybody prepares at once, and races at once. A bot sees an ordinary turn."""
    if view.phase == "race":
        return msgspec.structs.replace(view, phase="play", turn=view.seat)
    if view.phase == "prepare":
        return msgspec.structs.replace(view, turn=view.seat)
    return view


def _release_gil() -> None:
    # Only a real sleep hands the GIL over at once. Without it the screen's thread and trio's would
    # each wait 5 ms after every system call.
    time.sleep(_RELEASE_SECONDS)
    trio.from_thread.check_cancelled()
