"""Opens all that a session needs, in turn: an identity, bots, a network and a table."""

import secrets
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, AsyncExitStack, closing
from dataclasses import replace
from typing import NamedTuple

import msgspec
import trio

from shithead_lan.concurrency import background
from shithead_lan.errors import Failure
from shithead_lan.net.transport.handshake import SameKey
from shithead_lan.session.bots import Bots
from shithead_lan.session.config import HostMode, JoinMode, ResumeMode, SessionConfig
from shithead_lan.session.core.controller import SessionController
from shithead_lan.session.core.effects import KeyIsTaken
from shithead_lan.session.core.services import Bot
from shithead_lan.session.driver import SessionDriver
from shithead_lan.session.model.commands import Command, LeaveTable, Request
from shithead_lan.session.model.snapshot import CommandRejected, Notice, SessionEvent, Snapshot
from shithead_lan.session.network import MeshAdapter, open_network
from shithead_lan.session.persistence import SessionStore
from shithead_lan.session.reopening import MOST_TIMES_GIVING_WAY, Reopening
from shithead_lan.store import files
from shithead_lan.store.identity import Identity, claim_identity, reclaim_identity
from shithead_lan.store.journal import SavedGame, resumable_games
from shithead_lan.store.tables import is_recent
from shithead_lan.table.lobby.client import LocalPeer
from shithead_lan.table.lobby.seating import first_lobby
from shithead_lan.table.table import Table
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Lobby

_SITTING_AS_SOMEBODY_NEW = (
    "Another computer at this table has a copy of your data folder, and is playing as you. "
    "So you are here as a new player, with scores of your own."
)
_OPENED_BY_ANOTHER = "Somebody else has opened this table too, so you are joining them."


class _Seat(NamedTuple):
    """A seat to take. With no `bot` it is the person's. A resumed one has its old `name`."""

    bot: Bot | None
    added: bool
    name: str | None = None


class _TryAgain(Exception):
    def __init__(self, config: SessionConfig) -> None:
        self.config = config


async def run_session(
    config: SessionConfig,
    show: Callable[[Snapshot], None],
    commands: trio.MemoryReceiveChannel[Command],
) -> None:
    """Runs until the person leaves or the table closes. Raises Failure."""
    while True:
        try:
            return await _Session(config, show, commands).run()
        except _TryAgain as again:
            config = again.config


class _Session:
    def __init__(
        self,
        config: SessionConfig,
        show: Callable[[Snapshot], None],
        commands: trio.MemoryReceiveChannel[Command],
    ) -> None:
        self._config = config
        self._show = show
        self._commands = commands
        self._news: list[SessionEvent] = list(map(Notice, config.warnings))
        self._controller: SessionController | None = None
        self._status = ""

    async def run(self) -> None:
        config = self._config
        with self._identity() as identity, closing(SessionStore(identity, self._warn)) as store:
            try:
                await self._run_with(store)
            except (KeyIsTaken, SameKey):
                if not isinstance(config.goal, JoinMode) or config.taken_identities:
                    raise
                as_somebody_new = replace(
                    config,
                    taken_identities=(identity.number,),
                    warnings=(_SITTING_AS_SOMEBODY_NEW,),
                )
                raise _TryAgain(as_somebody_new) from None

    def _identity(self) -> AbstractContextManager[Identity]:
        config = self._config
        if isinstance(config.goal, ResumeMode):
            opening = config.goal.opening
            return reclaim_identity(opening.identity, opening.key, offline=config.is_offline)
        return claim_identity(self._warn, but=config.taken_identities, offline=config.is_offline)

    async def _run_with(self, store: SessionStore) -> None:
        async with background() as nursery, AsyncExitStack() as network:
            setting_up = trio.CancelScope()
            nursery.start_soon(self._let_the_person_leave, setting_up, nursery.cancel_scope)
            bots = Bots(nursery, self._config, self._warn)
            driver = await self._sit_down(store, bots, network, nursery)
            setting_up.cancel()
            failure = await driver.run(self._commands)
            await bots.dismiss_all()
            if failure:
                raise failure

    async def _let_the_person_leave(self, until: trio.CancelScope, whole: trio.CancelScope) -> None:
        with until:
            async for command in self._commands:
                request = None
                if isinstance(command, Request):
                    request = command.id
                    command = command.command
                if isinstance(command, LeaveTable):
                    whole.cancel()
                else:
                    self._news.append(CommandRejected("There is no table yet.", request))
                    self._tell_status(self._status)

    async def _sit_down(
        self, store: SessionStore, bots: Bots, stack: AsyncExitStack, nursery: trio.Nursery
    ) -> SessionDriver:
        config = self._config
        signer = store.identity.signer
        seats = await self._start_bots(bots)
        lobby = self._first_lobby(signer.key)
        mesh = await open_network(stack, config, signer, lobby, self._tell_status)
        table_id = lobby.table if lobby else mesh and mesh.table
        assert table_id
        if not isinstance(config.goal, ResumeMode):
            self._look_for_unfinished_games(store.identity, table_id)
        reopening = None
        if mesh and isinstance(config.goal, HostMode) and config.goal.known:
            reopening = Reopening(mesh, signer.key, config.interface)
            self._tell_status(f"Looking for {config.goal.known.name}")
            if await reopening.join_if_open(self._warn):
                lobby = None

        now = time.monotonic()
        me = self._local_peer(seats)
        scores = store.scores.at_table(table_id)
        table = Table(signer, table_id, me, lobby, now, time.time_ns() // 1_000_000, scores)
        controller = SessionController(table, store, bots)
        self._controller = controller
        for news in self._news:
            controller.tell(news)
        for seat in seats:
            if seat.bot and seat.added:
                controller.seats.add(seat.bot, seat.name)
            else:
                controller.seats.seat_own(seat.name or me.name, seat.bot)
        if isinstance(config.goal, ResumeMode):
            self._resume(config.goal, controller, store, now)
        network = None
        if mesh:
            network = MeshAdapter(mesh, controller, config)
            store.network = network.for_saving
        if network and reopening and lobby and config.times_given_way < MOST_TIMES_GIVING_WAY:
            nursery.start_soon(self._give_way, reopening, network)
        return SessionDriver(controller, network, self._show)

    async def _give_way(self, reopening: Reopening, network: MeshAdapter) -> None:
        await reopening.wait_for_a_better_host(network.is_tentative)
        times = self._config.times_given_way + 1
        raise _TryAgain(
            replace(self._config, warnings=(_OPENED_BY_ANOTHER,), times_given_way=times)
        )

    def _local_peer(self, seats: list[_Seat]) -> LocalPeer:
        config = self._config
        own = next((seat for seat in seats if not seat.added), None)
        if isinstance(config.goal, ResumeMode):
            name = config.goal.member.name
        elif own and own.bot and config.named_after_bot:
            name = own.bot.name
        else:
            name = config.name
        attended = own.bot is None if own else config.attended
        return LocalPeer(name, (), attended, is_scripted=config.scripted)

    async def _start_bots(self, bots: Bots) -> list[_Seat]:
        config = self._config
        own_bot = None if config.bot is None else await bots.start_bot(config.bot)
        if isinstance(config.goal, ResumeMode):
            return await self._restart_bots(bots, config.goal, own_bot)
        seats = [] if config.watch else [_Seat(own_bot, added=False)]
        for command in config.added_bots:
            seats.append(_Seat(await bots.start_bot(command), added=True))
        return seats

    async def _restart_bots(
        self, bots: Bots, saved: ResumeMode, own_bot: Bot | None
    ) -> list[_Seat]:
        seats = []
        for offer, command in zip(saved.member.seats, saved.opening.bots, strict=True):
            bot = None if offer.added else own_bot
            if command and not bot:
                bot = await self._restart_bot(bots, command)
            seats.append(_Seat(bot, offer.added, offer.name))
        return seats

    async def _restart_bot(self, bots: Bots, command: str) -> Bot:
        try:
            return await bots.start_bot(command)
        except Failure as failure:
            self._warn(f"{failure} For now, greedy plays that seat.")
            return await bots.start_bot("greedy")

    def _first_lobby(self, key: str) -> Lobby | None:
        goal = self._config.goal
        if isinstance(goal, JoinMode):
            return None
        if isinstance(goal, ResumeMode):
            return goal.opening.lobby
        known = goal.known
        lobby = first_lobby(
            known.id if known else secrets.token_hex(16),
            key,
            goal.settings,
            starts_at=goal.starts_at,
            last_game=goal.games,
            evening=int(time.time()),
            match_length=known.match_length if known and not goal.games else None,
        )
        if known:
            return msgspec.structs.replace(
                lobby, hints=known.lobby.hints, players=known.lobby.players
            )
        return lobby

    def _look_for_unfinished_games(self, identity: Identity, table_id: str) -> None:
        """Raises _TryAgain if this very table is holding a seat in one."""
        config = self._config
        games = resumable_games(self._warn)
        may_go_back = not (config.watch or config.taken_identities)
        for game in games:
            # A table keeps its id from week to week, and a new evening is not last week's game.
            is_stale = isinstance(config.goal, HostMode) and not is_recent(game.opening.start.time)
            if game.opening.start.table == table_id and may_go_back and not is_stale:
                raise _TryAgain(replace(config, goal=game, warnings=()))
        # A game against bots keeps nobody waiting, so it is not brought up in front of friends.
        worth_telling = [game for game in games if game.opening.network or config.is_offline]
        if worth_telling:
            self._warn(
                f"You have not finished {worth_telling[0].description}. Go back with "
                "`shithead-lan resume`, or forget it with `shithead-lan resume --discard`."
            )

    def _resume(
        self, saved: ResumeMode, controller: SessionController, store: SessionStore, now: float
    ) -> None:
        if not isinstance(saved, SavedGame):
            controller.resume_table()
            controller.tell(Notice(f"You are back at {saved.opening.lobby.settings.name}."))
            return
        opening = saved.opening
        journal, restarts = store.reopen_journal(saved)
        try:
            controller.resume_game(opening.start, opening.secrets, journal, restarts, now)
        except InvalidMessage as junk:
            raise Failure(
                f"{files.shown(saved.path)} is too damaged to go on from: {junk}. "
                "Forget that game with `shithead-lan resume --discard`."
            ) from None
        controller.tell(Notice(f"You are back in {saved.description}."))

    def _warn(self, text: str) -> None:
        if self._controller:
            self._controller.tell(Notice(text))
        else:
            self._news.append(Notice(text))

    def _tell_status(self, status: str) -> None:
        if self._news or status != self._status:
            self._status = status
            self._show(Snapshot(stage="searching", status=status, news=tuple(self._news)))
            self._news = []
