"""Playing a contest's trials and legs. Whatever an entry does wrong is news, never an error."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import PurePath
from typing import TypeAlias

import msgspec

from shithead_lan.arena.contest import version1
from shithead_lan.arena.contest.entries import HandIn
from shithead_lan.arena.contest.schedule import Leg
from shithead_lan.arena.deals import seeded_deal, seeded_rng
from shithead_lan.arena.play import PlayedGame, play_game, seat_names
from shithead_lan.arena.pool import Job
from shithead_lan.errors import Failure
from shithead_lan.game.referee import Referee
from shithead_lan.players.base import Fault, Faulted, Strategy
from shithead_lan.players.builtin.baseline import Greedy
from shithead_lan.players.external.build import BuildFailed, build
from shithead_lan.players.external.client import ExternalBot
from shithead_lan.players.external.program import RUNNERS, Program
from shithead_lan.players.registry import greet, make_player, what_happened
from shithead_lan.store.contests import Lost, Played, Problem, Setup, Tried
from shithead_lan.text import listed, quoted

_TRIAL_GAMES = 2
_TRIAL_MOVES = 3
# Each costs everybody the whole time limit.
_TIMEOUTS_IN_A_ROW = 3


class GameFile(msgspec.Struct, frozen=True):
    leg: Leg
    game: int
    data: bytes


class Terms(msgspec.Struct, frozen=True):
    """What all the trials and legs of a run share. `entries` are by their numbers."""

    setup: Setup
    secret: str
    entries: dict[int, HandIn]
    save_all: bool

    def referee(self, deal: int) -> Referee:
        earlier_moves = version1.has_earlier_moves(self.setup)
        return Referee(self.setup.rules.for_game(deal + 1), earlier_moves=earlier_moves)


News: TypeAlias = Tried | Played | Problem | Lost | GameFile


def try_entry(terms: Terms, entry: int, job: Job[News]) -> None:
    """Build an entry, and find out whether it can play at all."""
    hand_in = terms.entries[entry]
    if hand_in.broken:
        job.report(Tried(entry, hand_in.broken))
        return
    try:
        if isinstance(hand_in.bot, Program):
            build(hand_in.bot, job.checkpoint)
    except BuildFailed as failure:
        job.report(Tried(entry, str(failure), failure.stderr))
        return
    broken = None
    with closing(_player(terms, entry, job)) as player:
        try:
            greet(player)
            _play_trial_games(terms, player, hand_in.name)
        except Faulted as faulted:
            broken = f"It {_in_words(faulted.fault)}{_how_it_was_run(hand_in)}"
        except Failure as failure:
            broken = str(failure)
    job.report(Tried(entry, broken, _stderr_of(player)))


def _how_it_was_run(hand_in: HandIn) -> str:
    """A folder may hold several programs, and its author may have meant another."""
    if not (isinstance(hand_in.bot, Program) and hand_in.copy and hand_in.sources[0].is_dir()):
        return ""
    script = PurePath(hand_in.bot.arguments[-1])
    return f" The file that was run is {quoted(script.name)}." if script.suffix in RUNNERS else ""


def _play_trial_games(terms: Terms, player: Strategy, name: str) -> None:
    """Raises Faulted for a bot that cannot get through the first few moves of any of them."""
    setup = terms.setup
    players = [player, *(Greedy() for _ in range(setup.seats - 1))]
    names = seat_names([name, *(rival.name for rival in players[1:])])
    for game in range(1, _TRIAL_GAMES + 1):
        deal = seeded_deal(setup.rules, setup.seats, terms.secret, "trial", game)
        played = play_game(terms.referee(0), players, deal, setup.seconds, number=game, names=names)
        if not played.faults or len(played.thinking[0]) >= _TRIAL_MOVES:
            return
    raise Faulted(played.faults[0])


def play_leg(terms: Terms, leg: Leg, job: Job[News]) -> None:
    with ExitStack() as stack:
        players = {
            entry: stack.enter_context(closing(_player(terms, entry, job))) for entry in leg.table
        }
        table = _Table(terms, leg, players, job)
        for game in leg.games:
            job.checkpoint()
            table.play(game)


class _Absent(Strategy):
    """Stands in for an entry that has run out of time too often, and leaves each game at once."""

    def greet(self) -> None:
        raise Faulted(Fault("timeout", "had run out of time too often to be asked again", ""))


class _Table:
    """The running players of one leg."""

    def __init__(
        self, terms: Terms, leg: Leg, players: dict[int, Strategy], job: Job[News]
    ) -> None:
        self._terms = terms
        self._leg = leg
        self._players = players
        self._job = job
        self._timeouts = dict.fromkeys(leg.table, 0)
        # Of each kind of fault, and of lost games, only an entry's first in a leg is reported.
        self._reported: set[tuple[int, str]] = set()
        old_labels = version1.deal_labels(terms.setup, leg.table)
        if old_labels:
            self._circle = list(leg.table)
            self._labels: Sequence[object] = old_labels
        else:
            # A game that is handed back shows its deck, so changed code must get other deals.
            entries = terms.entries
            self._circle = sorted(leg.table, key=lambda entry: entries[entry].name)
            seated = (f"{entries[entry].name}/{entries[entry].content}" for entry in self._circle)
            self._labels = (terms.secret, *seated)

    def play(self, game: int) -> None:
        setup = self._terms.setup
        deal_number, turn = divmod(game - 1, setup.seats)
        circle = self._circle_for(deal_number)
        seating = circle[turn:] + circle[:turn]
        absent = [entry for entry in seating if self._timeouts[entry] == _TIMEOUTS_IN_A_ROW]
        played = play_game(
            self._terms.referee(deal_number),
            [_Absent() if entry in absent else self._players[entry] for entry in seating],
            seeded_deal(setup.rules, setup.seats, *self._labels, deal_number),
            setup.seconds,
            number=game,
            names=seat_names([self._terms.entries[entry].name for entry in seating]),
        )
        if self._terms.save_all:
            self._job.report(GameFile(self._leg, game, played.as_file()))
        for seat, entry in enumerate(seating):
            if entry not in absent:
                self._look_back(played, seat, entry)
        self._job.report(self._summary(played, seating, absent))

    def _circle_for(self, deal_number: int) -> list[int]:
        """Who plays into whom matters, so each order round the table is followed by its reverse."""
        circle = self._circle[:]
        if len(circle) > 2:
            seeded_rng(*self._labels, deal_number // 2, "circle").shuffle(circle)
            if deal_number % 2:
                circle.reverse()
        return circle

    def _look_back(self, played: PlayedGame, seat: int, entry: int) -> None:
        """Count a program's timeouts, and report what its author could learn from."""
        player = self._players[entry]
        if not isinstance(player, ExternalBot):
            return
        self._timeouts[entry] = self._timeouts[entry] + 1 if player.is_stuck else 0
        fault = played.faults.get(seat)
        topic = (entry, fault.fault if fault else "lost")
        if seat in played.winners or topic in self._reported:
            return
        self._reported.add(topic)
        file = played.as_file(for_seat=seat).decode()
        if not fault:
            self._job.report(Lost(entry, self._leg.table, file))
            return
        rivals = listed(self._terms.entries[e].name for e in self._circle if e != entry)
        text = f"In game {played.header.game} against {rivals} it {_in_words(fault)}"
        self._job.report(Problem(entry, fault.fault, text, player.stderr, file))

    def _summary(self, played: PlayedGame, seating: list[int], absent: list[int]) -> Played:
        table = self._leg.table
        faults: dict[int, str] = {
            seating[seat]: fault.fault for seat, fault in played.faults.items()
        }
        faults |= dict.fromkeys(absent, "forfeit")
        # A move that seems to have taken longer than it may was made while the computer slept.
        longest = self._terms.setup.seconds + self._terms.setup.load_seconds
        times = [
            [seconds for seconds in played.thinking[seating.index(entry)] if seconds <= longest]
            for entry in table
        ]
        return Played(
            entries=table,
            game=played.header.game,
            winners=tuple(seating[seat] for seat in played.winners),
            ending="forfeit" if len(absent) >= len(table) - 1 else played.ending,
            faults=tuple(faults.get(entry) for entry in table),
            moves=tuple(map(len, times)),
            seconds=tuple(round(sum(each), 5) for each in times),
            slowest=round(max(max(each, default=0.0) for each in times), 5),
        )


def _player(terms: Terms, entry: int, job: Job[News]) -> Strategy:
    def warn(text: str) -> None:
        job.report(Problem(entry, "warning", text))

    bot = terms.entries[entry].bot
    assert bot is not None
    return make_player(bot, job.log, warn, job.checkpoint, terms.setup.load_seconds)


def _stderr_of(player: Strategy) -> str:
    return player.stderr if isinstance(player, ExternalBot) else ""


def _in_words(fault: Fault) -> str:
    return f"{what_happened(fault)} ({fault.fault}). {fault.fix}"
