"""A simulated computer: the real session controller, with a data folder held in memory."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shithead_lan.errors import Failure
from shithead_lan.game.moves import Move
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import imagine
from shithead_lan.session.core import effects
from shithead_lan.session.core.controller import SessionController
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import (
    CommandRejected,
    Finished,
    Hint,
    Listening,
    Notice,
    Snapshot,
)
from shithead_lan.session.scoring.summary import summary_of
from shithead_lan.store.rules_files import load_rules
from shithead_lan.store.scores import Scores
from shithead_lan.table import effects as told
from shithead_lan.table.lobby.client import LocalPeer
from shithead_lan.table.scores.scored_game import from_log
from shithead_lan.table.table import Table
from shithead_lan.table.wire import codec

TABLE = "7" * 32
_GAP_THAT_MEANS_SLEEP = 3


@dataclass(eq=False)
class FirstMoveBot:
    command: str
    name: str
    takes_jumps: bool = False
    referee: object = None

    def begin_game(self, game, seat, players, referee):
        self.referee = referee

    def ask(self, view, events, seconds):
        return lambda: self.referee.choices(imagine(view), view.seat)[0]

    def end_game(self, ranking, ending, events):
        pass

    def dismiss(self):
        pass


class FirstMovePlayers:
    """The session's `Players`. Here every job is a plain function."""

    def start_bot(self, command):
        return FirstMoveBot(command, command)

    def suggest(self, referee, view, history):
        return referee.legal(imagine(view))[0]

    def hint(self, referee, view, history):
        return Hint(self.suggest(referee, view, history), "Why")


class Opening(NamedTuple):
    start: object
    secrets: object
    lobby: object
    bots: tuple


class SavedTable(NamedTuple):
    lobby: object
    member: object
    bots: tuple


@dataclass
class Folder:
    """The `Store`, which outlives a crash. A power cut loses lines that are not `synced`."""

    opening: Opening | None = None
    journal: list = field(default_factory=list)
    synced: int = 0
    restarts: int = 0
    table: SavedTable | None = None
    score_lines: list = field(default_factory=list)
    forfeits: list = field(default_factory=list)
    scores: Scores = field(default_factory=Scores)
    on_deal: object = None

    def begin_journal(self, start, secrets, lobby, bots):
        self.opening = Opening(start, secrets, lobby, bots)
        self.journal = []
        self.synced = 0
        self.restarts = 0
        self.on_deal(start)

    def add_to_journal(self, line, *, sync):
        assert self.opening, "a line was saved with no journal"
        self.journal.append(line)
        if sync:
            self.synced = len(self.journal)

    def discard_journal(self):
        self.opening = None

    def save_table(self, lobby, member, bots):
        self.table = SavedTable(lobby, member, bots)

    def discard_table(self):
        self.table = None

    def save_unfinished(self, log, head):
        return "a record"

    def save_game(self, log, head):
        result = from_log(log, head).result
        return Finished(result, "a record", summary_of(log, head, result))

    def save_score(self, game):
        self.score_lines.append(game)
        self.scores.add(game)

    def save_forfeit(self, forfeit):
        self.forfeits.append(forfeit)
        self.scores.add_forfeit(forfeit)

    def it_since(self, player, *, practice):
        return self.scores.it_since(player, practice=practice)

    def load_rules(self, source):
        return load_rules(source)

    def save_rules(self, name, rules):
        return rules

    def remember_rules(self, rules):
        pass


class Computer:
    """`kind` is person, bot or watcher. A person makes the first legal move unless `thinking`.

    For the deal a person throws the shape in `throws`, if any.
    `closed` says how the session ended, and is None while it runs.
    """

    def __init__(self, lan, name, kind, signer, folder=None):
        self.lan = lan
        self.name = name
        self.kind = kind
        self.signer = signer
        self.key = signer.key
        self.folder = folder or Folder()
        self.address = lan.new_address()
        self.thinking = False
        self.throws = "rock"
        self.asleep = False
        self.seconds_a_proof = 0.0
        self.closed = "not started"
        self.failure = None
        self.controller = None
        self.snapshot = Snapshot(stage="searching")
        self.news = []
        self.hung_up_on = []
        self.on_show = lambda snapshot: None
        self.on_deal = lambda start: None
        self._missed = []
        self._clock_lag = 0.0
        self._clock_error = 0.0

    @property
    def now(self):
        return self.lan.now - self._clock_lag

    @property
    def unix_time(self):
        return 10**9 + self.lan.now + self._clock_error

    @property
    def table(self):
        return self.controller.table

    @property
    def game(self):
        return self.table.game

    @property
    def is_running(self):
        return not (self.closed or self.asleep)

    @property
    def host(self):
        return self.table.lobby and self.table.lobby.author

    @property
    def seated(self):
        return [seat.name for seat in self.snapshot.lobby]

    @property
    def score_lines(self):
        return self.folder.score_lines

    @property
    def results(self):
        return self.folder.scores.results()

    @property
    def played_with(self):
        return [sorted(player.name for player in result.players) for result in self.results]

    def was_told(self, words):
        texts = (news.text for news in self.news if isinstance(news, Notice | CommandRejected))
        return any(words in text for text in texts)

    def open(self, lobby=None, *, clock_error=0, scripted=False):
        """Host with a lobby, and otherwise join."""
        self._boot(lobby, clock_error, scripted)
        if self.kind != "watcher":
            self._seat(self.name, "greedy" if self.kind == "bot" else None, added=False)
        return self._begin()

    def resume(self):
        """As the command does: the unfinished game, or else the table."""
        folder = self.folder
        saved = folder.opening or folder.table
        self._boot(saved.lobby)
        peers = saved.start.peers if folder.opening else [saved.member]
        member = next(peer for peer in peers if peer.key == self.key)
        for seat, command in zip(member.seats, saved.bots, strict=True):
            self._seat(seat.name, command, added=seat.added)
        if folder.opening:
            folder.restarts += 1
            journal = [codec.decode(line) for line in folder.journal]
            self.controller.resume_game(
                saved.start, saved.secrets, journal, folder.restarts, self.now
            )
        else:
            self.controller.resume_table()
        return self._begin()

    def send(self, *sent):
        for command in sent:
            if self.is_running:
                self.controller.command(command, self.now)
                self.step()

    def kill(self, *, power_cut=False):
        if not self.closed:
            self.closed = "killed"
            self.asleep = False
            self._missed = []
            if power_cut:
                del self.folder.journal[self.folder.synced :]
            self.lan.unplug(self, silently=power_cut)

    def sleep(self, seconds, *, clock_stops=False):
        if self.is_running:
            self.asleep = True
            self.lan.after(seconds, self._wake, self.controller, seconds, clock_stops)

    def input(self, action, *arguments, redraw=False):
        """Something reaches the controller, now or when this computer wakes."""
        if self.asleep:
            self._missed.append((action, arguments))
        elif not self.closed:
            action(*arguments, self.now)
            self.step(redraw=redraw)

    def tick(self):
        self.controller.tick(self.now, self.unix_time)
        self.step()

    def step(self, *, redraw=True):
        while not self.closed and (due := self.controller.poll_effects(self.now, redraw=redraw)):
            for effect in due:
                if not self.closed:
                    self._perform(effect)

    def _boot(self, lobby, clock_error=0, scripted=False):
        me = LocalPeer(self.name, (), attended=self.kind != "bot", is_scripted=scripted)
        self._clock_error = clock_error
        scores = self.folder.scores.at_table(TABLE)
        table = Table(self.signer, TABLE, me, lobby, self.now, int(1000 * self.unix_time), scores)
        self.controller = SessionController(table, self.folder, FirstMovePlayers())
        self.folder.on_deal = lambda start: self.on_deal(start)
        self.snapshot = Snapshot(stage="searching")
        self.closed = None
        self.failure = None

    def _seat(self, name, command, *, added):
        bot = command and FirstMoveBot(command, command)
        if added:
            self.controller.seats.add(bot, name)
        else:
            self.controller.seats.seat_own(name, bot)

    def _begin(self):
        self.listen()
        self.lan.plug_in(self)
        self.step()
        return self

    def listen(self):
        self.controller.listening(Listening("", (self.address,), 47474, None), "join")

    def _wake(self, controller, seconds, clock_stops):
        if not self.asleep or controller is not self.controller:
            return
        self.asleep = False
        if clock_stops:
            self._clock_lag += seconds
        if seconds > _GAP_THAT_MEANS_SLEEP:
            self.table.wake(self.now)
        missed = self._missed
        self._missed = []
        for action, arguments in missed:
            self.input(action, *arguments)

    def _perform(self, effect):
        match effect:
            case told.Send():
                self.lan.send(self, effect)
            case effects.Show(snapshot):
                self._show(snapshot)
            case told.Later():
                self._do_slow_work(effect)
            case told.HangUp():
                self.hung_up_on.append(effect)
                self.lan.hang_up(self, effect)
            case effects.Stop(failure):
                self.closed = "failed" if failure else "closed"
                self.failure = failure
                self.lan.unplug(self, silently=False)

    def _do_slow_work(self, later):
        try:
            result = later.job()
        except Failure as failure:
            result = failure
        controller = self.controller

        def finish(now):
            if controller is self.controller:
                later.then(result, now)

        self.lan.after(self._seconds_to_work_out(result), lambda: self.input(finish, redraw=True))

    def _seconds_to_work_out(self, result):
        if isinstance(result, FirstMoveBot):
            return self.lan.seconds_to_start_a_bot
        return 0.0 if isinstance(result, Move | Hint | Rules | Failure) else self.seconds_a_proof

    def _show(self, snapshot):
        self.snapshot = snapshot
        self.news += snapshot.news
        self.on_show(snapshot)
        if snapshot.must_throw and self.throws:
            self.lan.after(0, self._throw)
        if snapshot.legal and not self.thinking:
            self.lan.after(0, self.move)

    def _throw(self):
        if self.snapshot.must_throw:
            self.send(commands.Throw(self.throws))

    def move(self):
        if self.snapshot.legal:
            self.send(commands.SubmitMove(self.snapshot.legal[0], self.snapshot.decision_id))
