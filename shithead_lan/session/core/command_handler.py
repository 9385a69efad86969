"""Passes each of a person's commands to the part that carries it out, and answers it."""

from collections.abc import Callable
from functools import partial
from typing import Any, assert_never

import msgspec

from shithead_lan import limits
from shithead_lan.errors import Failure
from shithead_lan.session.core.effects import Emit, Tell
from shithead_lan.session.core.game_commands import GameCommands, StaleMove
from shithead_lan.session.core.lobby_commands import LobbyCommands
from shithead_lan.session.core.seats import LocalSeats
from shithead_lan.session.core.services import Players, Store
from shithead_lan.session.model import commands
from shithead_lan.session.model.commands import PlainCommand, RequestId
from shithead_lan.session.model.snapshot import CommandDone, CommandRejected, Hint
from shithead_lan.table.effects import Later
from shithead_lan.table.table import Table
from shithead_lan.text import tidy

_NOT_STARTED = "So no game was asked for. Ask again when you are ready."


class CommandHandler:
    """Owns the commands that are under way, and the person's wish to leave.

    A command that is carried out gives nothing, a `Hint`, or a `Later` if it has slow work to do
    first. One that cannot be raises Failure.
    """

    def __init__(
        self,
        table: Table,
        seats: LocalSeats,
        store: Store,
        players: Players,
        emit: Emit,
        tell: Tell,
    ) -> None:
        self.leaves_now = False
        self._table = table
        self._emit = emit
        self._tell = tell
        self._lobby = LobbyCommands(table, seats, store, players, tell)
        self._game = GameCommands(table, seats, tell)
        self._changes_under_way = 0
        self._deferred: list[tuple[RequestId | None, PlainCommand]] = []

    @property
    def leaves_after_game(self) -> bool:
        return self._game.bot_finishes

    def handle(self, command: commands.Command, now: float) -> None:
        if isinstance(command, commands.Request):
            self._handle(command.id, command.command, now)
        else:
            self._handle(None, command, now)

    def handle_deferred(self, now: float) -> bool:
        """False if no command was waiting, or it must wait on."""
        if not self._deferred or self._changes_under_way:
            return False
        request, command = self._deferred.pop(0)
        self._handle(request, command, now)
        return True

    def _handle(self, request: RequestId | None, command: PlainCommand, now: float) -> None:
        if isinstance(command, commands.StartGame | commands.Rematch) and self._changes_under_way:
            # The game is meant to have the bot or the rules that were asked for first.
            self._deferred.append((request, command))
            return
        try:
            slow = self._carry_out(command, now)
        except Failure as failure:
            self._refuse(request, failure)
            return
        if slow is None:
            self._confirm(request, None)
        elif isinstance(command, commands.LobbyCommand):
            self._changes_under_way += 1
            self._emit(Later(slow.job, partial(self._finish_change, request, slow.then)))
        else:
            self._emit(Later(slow.job, partial(self._finish, request, slow.then)))

    def _carry_out(self, command: PlainCommand, now: float) -> Later[Any] | None:
        if isinstance(command, commands.LobbyCommand):
            return self._lobby.handle(command, now)
        if isinstance(command, commands.GameCommand):
            return self._game.handle(command, now)
        if isinstance(command, commands.Say):
            self._say(command.text, now)
        elif isinstance(command, commands.LeaveTable):
            self.leaves_now = True
        else:
            assert_never(command)
        return None

    def _finish(
        self,
        request: RequestId | None,
        then: Callable[[Any, float], object],
        result: Any,
        now: float,
    ) -> bool:
        """Go on with a command whose slow work is done. False if it had to be refused."""
        try:
            if isinstance(result, Failure):
                raise result
            self._confirm(request, then(result, now))
        except Failure as failure:
            self._refuse(request, failure)
            return False
        return True

    def _finish_change(
        self,
        request: RequestId | None,
        then: Callable[[Any, float], object],
        result: Any,
        now: float,
    ) -> None:
        self._changes_under_way -= 1
        if not self._finish(request, then, result, now):
            for waiting, _ in self._deferred:
                self._refuse(waiting, Failure(_NOT_STARTED))
            self._deferred.clear()

    def _confirm(self, request: RequestId | None, answer: object) -> None:
        if isinstance(answer, Hint):
            self._tell(msgspec.structs.replace(answer, id=request))
        elif request is not None:
            self._tell(CommandDone(request))

    def _refuse(self, request: RequestId | None, failure: Failure) -> None:
        # A key that is pressed a moment too late deserves no complaint.
        if isinstance(failure, StaleMove) and request is None:
            return
        text = str(failure)
        if not text.endswith((".", "?")):
            text = f"{text[:1].upper()}{text[1:]}."
        self._tell(CommandRejected(text, request))

    def _say(self, text: str, now: float) -> None:
        if len(text.strip()) > limits.CHAT_CHARACTERS:
            raise Failure(f"Chat is limited to {limits.CHAT_CHARACTERS} characters. Say it in two.")
        text = tidy(text, limits.CHAT_CHARACTERS)
        if text and not self._table.say(text, now):
            raise Failure("That was too much chat at once, and it was not sent. Wait a second.")
