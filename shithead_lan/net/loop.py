"""The loop that drives a room: lines, intents, moves and the clock go in; then it acts on what
comes out. Each input is dealt with whole, with no `await`, so nothing here needs a lock.
"""

import time
from collections.abc import Callable

import msgspec
import trio

from shithead_lan.errors import Failure
from shithead_lan.game.moves import Move
from shithead_lan.net import mesh
from shithead_lan.net.keeper import Keeper
from shithead_lan.net.lineup import Lineup
from shithead_lan.net.outside import Outside
from shithead_lan.net.tasks import Bell
from shithead_lan.store import files
from shithead_lan.table.outputs import Advanced, HangUp, Save, Send
from shithead_lan.table.room import Began, Closed, Ended, Output, Room
from shithead_lan.table.scene import Happened, News, Notice, Said, Scene
from shithead_lan.table.staging import Stagehand

_TICK_SECONDS = 0.1
_GAP_THAT_MEANS_SLEEP = 3
_SECONDS_TO_SEE_A_RESULT = 5
_EVENTS_TO_RECALL = 6

_FAILURES = {
    "host_left": "The host closed the table. Open your own with `shithead-lan host`.",
    "host_lost": "The host stopped answering. Check the network, then join again.",
    "no_seat": "The table is full. Add --watch to look on, or try again when somebody has left.",
    "no_room": "The table has as many spectators as it can take. Try again when somebody has left.",
    "removed": "The host removed you from the table. Ask them why, or join another.",
}


class Loop:
    def __init__(
        self,
        room: Room,
        outside: Outside | None,
        keeper: Keeper,
        lineup: Lineup,
        show: Callable[[Scene], None],
    ) -> None:
        self.room, self.lineup = room, lineup
        self.stagehand = Stagehand(room, keeper.tally)
        self.over = trio.Event()
        self.failure: Failure | None = None
        self.leave_after_game = False
        self._outside, self._keeper, self._show = outside, keeper, show
        self._due = Bell()
        self._shown: Scene | None = None
        self._is_announced = False
        self._ready_at: float | None = None

    def tell(self, news: News) -> None:
        self.stagehand.news.append(news)

    def offer_seats(self) -> None:
        self.room.foyer.me.seats = self.lineup.offers(self._keeper.ever.it_since)

    def take_up_game(self) -> None:
        """Carry on with a game that was restored from its journal."""
        assert self.room.game
        self._act(Began(self.room.game, None), time.monotonic())
        self._act_on_outputs(time.monotonic())
        news = self.stagehand.news
        old = [item for item in news if isinstance(item, Happened)][:-_EVENTS_TO_RECALL]
        news[:] = [item for item in news if not any(item is stale for stale in old)]

    def answer(self, head: str, move: Move) -> None:
        game = self.room.game
        if game and game.head.hash == head and game.my_due and not self.over.is_set():
            game.move(move, time.monotonic())
            self.step()

    def leave(self) -> None:
        if not self.over.is_set():
            now = time.monotonic()
            for output in self.room.leave(now):
                self._act(output, now)
            self._show_scene(now)
            self.over.set()

    def step(self, *, redraw: bool = True) -> None:
        """Act on whatever the last input brought about."""
        if self.over.is_set():
            return
        now = time.monotonic()
        redraw |= self._act_on_outputs(now)
        if game := self.room.game:
            if game.my_due and game.my_due.kind != "move":
                self._due.ring()
            self.lineup.prompt(game, self.answer)
        if redraw and not self.over.is_set():
            self._show_scene(now)

    async def read_links(self) -> None:
        if not self._outside:
            return
        async for event in self._outside.mesh.events:
            if isinstance(event, mesh.Notice):
                self.tell(Notice(event.text))
            else:
                self._outside.arrived(event, time.monotonic())
            self.step(redraw=False)

    async def write_entries(self) -> None:
        """In a task of its own, so that what is queued goes out before a long proof is begun."""
        while True:
            await self._due.wait()
            if self.room.game and self.room.game.write(time.monotonic()):
                self.step()

    async def keep_time(self, on_tick: Callable[[float], None]) -> None:
        while True:
            now = time.monotonic()
            self.room.tick(now)
            if self._ready_at is not None and now >= self._ready_at:
                self.room.foyer.me.wants_game, self._ready_at = True, None
            on_tick(now)
            self.step()
            if self._outside:
                self._outside.update()
            # The monotonic clock stops while a machine sleeps, and the wall clock does not.
            wall = time.time()
            await trio.sleep(_TICK_SECONDS)
            if time.time() - wall > _GAP_THAT_MEANS_SLEEP:
                self.room.wake(time.monotonic())

    def _act_on_outputs(self, now: float) -> bool:
        changed = False
        while not self.over.is_set() and (outputs := self.room.settle(now)):
            for output in outputs:
                changed |= not isinstance(output, Send | Save)
                if not self.over.is_set():
                    self._act(output, now)
            if self.leave_after_game and not self.room.is_playing:
                self.leave()
        return changed

    def _act(self, output: Output, now: float) -> None:
        match output:
            case Send() | HangUp():
                if self._outside:
                    self._outside.perform(output)
            case Save():
                assert self._keeper.journal
                self._keeper.journal.add(output.line, sync=output.sync)
            case Advanced():
                self.lineup.hear(output.events)
                self.stagehand.advanced(output.node, output.events, now)
            case Said():
                self.tell(output)
            case Began():
                self._begin(output, now)
            case Ended():
                self._end(output, now)
            case Closed():
                self._close(output)

    def _begin(self, began: Began, now: float) -> None:
        self._show_scene(now)
        if began.secrets:
            lobby = self.room.foyer.lobby
            network = self._outside.for_journal() if self._outside else None
            assert lobby
            self._keeper.begin(began.peer, began.secrets, lobby, self.lineup.commands, network)
        self._ready_at = None
        self.lineup.began(began.peer)
        self.stagehand.began(began.peer, now)

    def _end(self, ended: Ended, now: float) -> None:
        me, lobby = self.room.foyer.me, self.room.foyer.lobby
        finished = self._keeper.finish(ended.peer) if ended.how == "finished" else None
        self.lineup.ended(finished.result if finished else None)
        if finished:
            self.stagehand.ended(finished.result)
            self.tell(finished)
            self.offer_seats()
            if not me.attended:
                me.wants_game = True
            elif lobby and lobby.last_game:
                self._ready_at = now + _SECONDS_TO_SEE_A_RESULT
            self._show_scene(now)
        elif ended.how == "stranded":
            record = files.shown(self._keeper.give_up(ended.peer))
            self.failure = Failure(
                "Most of the table has been out of reach for three grace times, so this peer gave "
                f"up. Check the network; the record so far is in {record}."
            )
            self.leave()
        else:
            self._lose_seat(ended)

    def _lose_seat(self, ended: Ended) -> None:
        had_seat = self._keeper.journal is not None
        self._keeper.forget()
        self.room.foyer.me.wants_game = True
        self.stagehand.seat = None
        if ended.how == "dropped":
            self.tell(
                Notice("The others went on without you. You can watch, and play the next game.")
            )
        elif ended.how == "never_started":
            self.stagehand.ended(None)
            if had_seat:
                self.tell(Notice("Not everybody accepted the game, so it is back to the lobby."))

    def _close(self, closed: Closed) -> None:
        if closed.why == "deserted":
            self.tell(Notice("The others have left, so the table is closed."))
        elif closed.why == "host_left" and self.room.previous:
            self.tell(Notice("The players have left, so the table is closed."))
        elif closed.why != "done":
            self.failure = Failure(_FAILURES[closed.why])
        self.leave()

    def _show_scene(self, now: float) -> None:
        scene, person = self.stagehand.scene(now), self.lineup.person
        if self._outside and scene.stage != "searching" and not self._is_announced:
            self._is_announced = True
            self.stagehand.news.insert(0, self._outside.listening(scene.table))
        legal = person.legal(now) if person and scene.stage == "playing" else ()
        own_bot = self.lineup.is_all_bots and self.stagehand.seat is not None
        scene = msgspec.structs.replace(
            scene,
            join_command=self._outside.join_command if self._outside else None,
            legal=legal,
            move_by=person.move_by if person and legal else None,
            autopilot=person.autopilot if person else own_bot,
        )
        news, self.stagehand.news = tuple(self.stagehand.news), []
        if news or scene != self._shown:
            self._shown = scene
            self._show(msgspec.structs.replace(scene, news=news))
