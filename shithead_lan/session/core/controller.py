"""Runs one peer's session: it joins the table to this computer's seats, files and screen.

Give it an input, then call `poll_effects` and act on them until there are none. It never waits:
slow work goes out as a `Later`, whose answer is a later input. It saves before it sends, so any
call may raise Failure. After that nothing more may be sent.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from shithead_lan.errors import Failure
from shithead_lan.session.core import wording
from shithead_lan.session.core.command_handler import CommandHandler
from shithead_lan.session.core.effects import Effect, KeyIsTaken, Show, Stop
from shithead_lan.session.core.presenter import Presenter
from shithead_lan.session.core.saving import Saver
from shithead_lan.session.core.seats import LocalSeats, OwnSeat
from shithead_lan.session.core.services import Players, Store
from shithead_lan.session.model.commands import Command
from shithead_lan.session.model.snapshot import Finished, Listening, Notice, SessionEvent
from shithead_lan.table import effects as told
from shithead_lan.table.games import GameEnded, GamePhase, GameStarted
from shithead_lan.table.lobby.membership import has_own_seat
from shithead_lan.table.replica.forfeit import forfeit_of
from shithead_lan.table.replica.writer import Secrets
from shithead_lan.table.scores.book import Scored
from shithead_lan.table.table import Table, TableEffect
from shithead_lan.table.wire.messages import Evidence, Start, Vote

_SECONDS_TO_SEE_A_RESULT = 5


class _Leaving(NamedTuple):
    """How the session ends. With `may_return`, the table stays saved for `resume`."""

    failure: Failure | None = None
    may_return: bool = False


class SessionController:
    """Owns the queue of effects, and when the session ends.

    Lines go straight to `table`, as do `linked`, `unlinked` and `wake`.
    """

    def __init__(self, table: Table, store: Store, players: Players) -> None:
        self.table = table
        self._store = store
        self._effects: list[Effect] = []
        emit = self._effects.append
        self.seats = LocalSeats(table, players, emit, self.tell)
        self._presenter = Presenter(table, self.seats, store)
        self._saver = Saver(table, self.seats, store)
        self._commands = CommandHandler(table, self.seats, store, players, emit, self.tell)
        self._ready_at: float | None = None
        self._leaving: _Leaving | None = None
        self._is_over = False

    def tell(self, news: SessionEvent) -> None:
        self._presenter.tell(news)

    def listening(self, listening: Listening, join_command: str) -> None:
        """Where this peer can be reached. With no network, it is never called."""
        self.table.me.addresses = listening.addresses
        self.table.me.port = listening.port
        self._presenter.listening = listening
        self._presenter.join_command = join_command

    def resume_game(
        self,
        start: Start,
        secrets: Secrets,
        journal: Iterable[Evidence | Vote],
        restarts: int,
        now: float,
    ) -> None:
        """Raises InvalidMessage if the journal is too damaged to go on from."""
        self._offer_seats()
        self.table.resume(start, secrets, journal, restarts, now)

    def resume_table(self) -> None:
        """Coming back between games is not asking for one."""
        if self.table.me.attended:
            self.table.set_wants_game(False)

    def command(self, command: Command, now: float) -> None:
        self._commands.handle(command, now)

    def tick(self, now: float, unix_time: float) -> None:
        self.table.tick(now, unix_time)
        if self._ready_at is not None and now >= self._ready_at:
            self.table.set_wants_game(True)
            self._ready_at = None
        self._saver.discard_settled_journal()
        self._saver.save_table()

    def poll_effects(self, now: float, *, redraw: bool = True) -> list[Effect]:
        """Most lines change nothing on screen. Without `redraw`, only news is shown at once."""
        # What is ready goes out before the next step, which may have a proof to work out.
        while not (self._effects or self._is_over):
            if not self._advance(now):
                break
        is_idle = not (self._effects or self._is_over)
        if is_idle and (redraw or self._presenter.has_news):
            self._show(now)
        taken = self._effects.copy()
        self._effects.clear()
        return taken

    def _advance(self, now: float) -> bool:
        """Take one step that needs nothing from outside. False if there is none."""
        table = self.table
        leaving = self._leaving or self._leaving_by_choice()
        if leaving:
            self._stop(leaving, now)
            return True
        if table.phase is not GamePhase.PLAYING:
            self._offer_seats()
        effects = table.poll_effects(now)
        self._act_on(effects, now)
        return bool(effects) or self.seats.play(now) or self._commands.handle_deferred(now)

    def _leaving_by_choice(self) -> _Leaving | None:
        is_playing = self.table.phase is GamePhase.PLAYING
        if self._commands.leaves_now:
            has_played = bool(self.table.lobby and self.table.lobby.number)
            return _Leaving(may_return=has_played and not is_playing)
        if self._commands.leaves_after_game and not is_playing:
            return _Leaving(may_return=True)
        return None

    def _offer_seats(self) -> None:
        it_since = partial(self._store.it_since, practice=self.table.is_alone)
        self.table.offer_seats(self.seats.offers(it_since))

    def _act_on(self, effects: list[TableEffect], now: float) -> None:
        for effect in effects:
            if not self._is_over:
                self._act(effect, now)

    def _act(self, effect: TableEffect, now: float) -> None:
        match effect:
            case told.Save(line, sync):
                self._store.add_to_journal(line, sync=sync)
            case told.Advanced(node, events):
                self.seats.hear(events)
                self._presenter.advanced(node, events, now)
            case Scored(game):
                self._store.save_score(game)
            case GameStarted():
                self._begin(effect, now)
            case GameEnded():
                self._end(effect, now)
            case told.ChatReceived() | told.StartFailed():
                self.tell(wording.news_of(effect))
            case told.HostChanged():
                self._effects.append(effect)
                self._presenter.host_changed(effect)
            case told.SeatRefused(why):
                self._offer_fewer_seats(why)
            case told.TableClosed(why):
                self._close(why)
            case told.KeyInUse():
                # A goodbye would be taken for the other computer's.
                self._effects.append(Stop(KeyIsTaken(wording.KEY_IS_TAKEN)))
                self._is_over = True
            case _:
                self._effects.append(effect)

    def _begin(self, started: GameStarted, now: float) -> None:
        self._show(now)
        self._saver.begin_journal(started)
        self._ready_at = None
        self.seats.begin(started.game)
        self._presenter.begin(started.game, now, late=started.late)

    def _end(self, ended: GameEnded, now: float) -> None:
        game, how = ended
        if how == "finished":
            self._finish(self._store.save_game(game.log, game.head), now)
            return
        if how == "stranded":
            record = self._store.save_unfinished(game.log, game.head)
            self._leaving = _Leaving(Failure(wording.gave_up(record)))
            return
        self.seats.end(None)
        had_seat = self._saver.journalled is game
        if had_seat:
            self._saver.discard_journal()
        if how == "dropped":
            self._presenter.dropped(now)
            return
        if how != "left":
            self._presenter.end(None)
        if how == "never_started":
            self.tell(Notice(wording.NEVER_STARTED))
            return
        # Leaving does not dodge the title.
        forfeit = forfeit_of(game, self.table.key, said_goodbye=had_seat)
        if forfeit:
            self._store.save_forfeit(forfeit)

    def _finish(self, finished: Finished, now: float) -> None:
        table = self.table
        self.seats.end(finished.result)
        self._presenter.end(finished)
        if self.seats.return_after_sitting_out(finished.result):
            table.set_wants_game(False)
        if not table.me.attended:
            table.set_wants_game(True)
        elif table.lobby and table.lobby.last_game:
            self._ready_at = now + _SECONDS_TO_SEE_A_RESULT
        self._saver.discard_settled_journal()
        self._show(now)

    def _offer_fewer_seats(self, why: told.Closing) -> None:
        added = [seat.offer.name for seat in self.seats.offered if seat.offer.added]
        if self.seats.own is OwnSeat.RETAKEN and not self._has_own_seat():
            self.seats.give_up_own()
            self.tell(Notice("The last seat has been taken, so you are watching."))
        elif added:
            self.seats.remove(added[-1])
            self.tell(Notice(f"The table is full, so your bot {added[-1]} has no seat."))
        else:
            self._close(why)

    def _has_own_seat(self) -> bool:
        member = self.table.member(self.table.key)
        return member is not None and has_own_seat(member.seats)

    def _close(self, why: told.Closing) -> None:
        if self._leaving:
            return
        has_played = self.table.previous_game is not None
        outcome = wording.closing(why, has_played=has_played, seats=len(self.table.me.seats))
        if isinstance(outcome, Notice):
            self.tell(outcome)
        self._leaving = _Leaving(outcome if isinstance(outcome, Failure) else None)

    def _stop(self, leaving: _Leaving, now: float) -> None:
        if leaving.may_return:
            self._saver.save_table()
        else:
            self._saver.discard_table()
        self._act_on(self.table.leave(now), now)
        self._saver.discard_journal()
        self.seats.end(None)
        self._show(now)
        self._effects.append(Stop(leaving.failure))
        self._is_over = True

    def _show(self, now: float) -> None:
        snapshot = self._presenter.next_snapshot(now, bot_finishes=self._commands.leaves_after_game)
        if snapshot:
            self._effects.append(Show(snapshot))
