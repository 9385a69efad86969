"""`bot check`: whole games under every preset, until a bot has met each kind of decision."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from shithead_lan.arena.deals import Deal, seeded_deal
from shithead_lan.arena.play import PlayedGame, play_game, seat_names
from shithead_lan.game.moves import (
    Blind,
    Chance,
    HighOrLow,
    Jump,
    Move,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.position import Ending
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import View
from shithead_lan.players.base import Fault, Faulted, Hear, Observe, Strategy, Warn
from shithead_lan.players.builtin.baseline import Greedy, RandomBot
from shithead_lan.players.external.client import ExternalBot
from shithead_lan.players.external.limits import LOAD_SECONDS
from shithead_lan.players.external.messages import Error
from shithead_lan.players.registry import greet, make_player, ready_bot
from shithead_lan.store.rules_files import load_rules, presets

Decision: TypeAlias = Literal[
    "prepare",
    "opening",
    "hand",
    "face_up",
    "blind",
    "pick_up",
    "take_face_up",
    "chance",
    "nominate",
    "nominated",
    "parry",
    "name_rank",
    "jump_in",
    "throw_in",
    "high_or_low",
]

# A bot's own choices decide what it meets, so one that always picks up may never flip a card.
_MOST_GAMES = 40
_SEATS = (2, 3, 4)
_HOUSE = ("name=house rules", "jokers=true", "chance=true", "goal=first_wins")
_HOUSE_SEATS = (6, 2)
_LOUD = (
    "name=loud rules",
    "jump_in=true",
    "throw_in=true",
    "hand_size=4",
    "table_cards=2",
    "starter_card=true",
    "hand_with_face_up=true",
    "jokers=true",
    "powers.X=wild,any_rank",
    "powers.A=threat,parry",
    "powers.5=again",
    "powers.7=high_or_low",
    "must_beat=true",
)
_RIVALS = ("Ann", "Zoë 🃏", 'Bo "legal":[{', "李雷", "Eve")


class Stage(msgspec.Struct, frozen=True, tag="stage", tag_field="type"):
    """One part of the check: `hello`, a set of rules, or `strangers`. It ends at a fault."""

    name: str
    games: int = 0
    moves: int = 0
    slowest_ms: float = 0.0
    decisions: tuple[Decision, ...] = ()
    fault: Fault | None = None


class Verdict(msgspec.Struct, frozen=True, tag="check", tag_field="type"):
    """The last line of `bot check --json`."""

    name: str
    ok: bool
    faults: int


def check_bot(
    bot: str, seconds: float, log: Path | None, warn: Warn, load_seconds: float = LOAD_SECONDS
) -> Generator[Stage | Verdict, None, None]:
    """Stops early once a kind of fault has been seen twice: one cause is likely behind both."""
    faults: list[str] = []
    with (
        ready_bot(bot) as ready,
        closing(make_player(ready, log, warn, load_seconds=load_seconds)) as player,
    ):
        for stage in _stages(player, seconds):
            yield stage
            if stage.fault:
                faults.append(stage.fault.fault)
                if faults.count(stage.fault.fault) > 1:
                    break
        if isinstance(player, ExternalBot) and not player.stop():
            warn(f"{player.name} kept running after its stdin closed. Exit at the end of input.")
    yield Verdict(player.name, not faults, len(faults))


def _stages(player: Strategy, seconds: float) -> Iterator[Stage]:
    try:
        greet(player)
    except Faulted as faulted:
        yield Stage("hello", fault=faulted.fault)
        return
    yield Stage("hello")
    examiner = _Examiner(player, seconds)
    for rules in presets().values():
        yield examiner.examine(rules, _SEATS)
    yield examiner.examine(load_rules("chaos", _HOUSE), _HOUSE_SEATS)
    yield examiner.examine(load_rules("classic", _LOUD), _SEATS)
    if isinstance(player, ExternalBot) and not examiner.has_faulted:
        yield _strangers(player, examiner)


def _strangers(program: ExternalBot, examiner: "_Examiner") -> Stage:
    """Messages that a flawless bot never meets by playing, and must not answer."""
    program.send({"type": "news", "text": "Later versions may add messages like this one."})
    program.send(Error(1, "timeout", "This is only a test. No answer is wanted."))
    stage = examiner.examine(load_rules("classic", ["name=strangers"]), _SEATS, most_games=1)
    if not stage.fault:
        return stage
    fix = 'Answer only "hello" and "turn". Ignore "error", and any type that you do not know.'
    return msgspec.structs.replace(stage, fault=msgspec.structs.replace(stage.fault, fix=fix))


class _Examiner(Strategy):
    """Plays a bot through games, and records each kind of decision that it is asked for."""

    def __init__(self, player: Strategy, seconds: float) -> None:
        super().__init__()
        self._player = player
        self._seconds = seconds
        self._game = 0
        self.has_faulted = False

    def examine(self, rules: Rules, seats: Sequence[int], most_games: int = _MOST_GAMES) -> Stage:
        self._met: set[Decision] = set()
        times: list[float] = []
        for games in range(1, most_games + 1):
            referee = Referee(rules.for_game(games))
            deal = seeded_deal(rules, seats[(games - 1) % len(seats)], rules.name, games)
            seat = games % len(deal.seeds)
            played = self._play(referee, deal, seat)
            times += played.thinking[seat]
            fault = played.faults.get(seat)
            if fault or self._met >= decisions_under(referee, self.takes_jumps):
                break
        self.has_faulted |= fault is not None
        slowest = round(1000 * max(times, default=0.0), 1)
        return Stage(rules.name, games, len(times), slowest, tuple(sorted(self._met)), fault)

    def _play(self, referee: Referee, deal: Deal, seat: int) -> PlayedGame:
        self._game += 1
        rivals = len(deal.seeds) - 1
        players: list[Strategy] = [Greedy() if i % 2 else RandomBot() for i in range(rivals)]
        names = list(_RIVALS[:rivals])
        players.insert(seat, self)
        names.insert(seat, self._player.name)
        return play_game(
            referee, players, deal, self._seconds, number=self._game, names=seat_names(names)
        )

    def greet(self) -> None:
        self._player.greet()
        self.takes_jumps = self._player.takes_jumps

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        self._player.start(referee, game, seat, players, seed)

    def choose(self, legal: Sequence[Move], idle: int, look: Observe) -> Move:
        observation = look()
        self._met.update(_decisions_in(observation.view, legal))
        return self._player.choose(legal, idle, lambda: observation)

    def end(self, ranking: Sequence[int], ending: Ending, hear: Hear) -> None:
        self._player.end(ranking, ending, hear)


def decisions_under(referee: Referee, takes_jumps: bool = False) -> set[Decision]:
    rules = referee.rules
    cards_with = referee.book.cards_with
    arises: dict[Decision, object] = {
        "prepare": rules.table_cards,
        "opening": rules.opener in ("called", "race"),
        "hand": True,
        "face_up": rules.table_cards,
        "blind": rules.table_cards,
        "pick_up": True,
        "take_face_up": rules.table_cards and rules.pick_up_takes_face_up,
        "chance": rules.chance,
        "nominate": cards_with("nominate"),
        "nominated": cards_with("nominate"),
        "parry": cards_with("threat"),
        "name_rank": cards_with("any_rank"),
        "jump_in": takes_jumps and rules.jump_in,
        "throw_in": takes_jumps and rules.throw_in,
        "high_or_low": cards_with("high_or_low"),
    }
    return {decision for decision, does in arises.items() if does}


def _decisions_in(view: View, legal: Sequence[Move]) -> Iterator[Decision]:
    if view.must == "parry":
        yield "parry"
    elif view.must:
        yield "nominated" if view.must == "wild" else "opening"
    for move in legal:
        match move:
            case Prepare():
                yield "prepare"
            case Nominate():
                yield "nominate"
            case HighOrLow():
                yield "high_or_low"
            case Jump():
                yield "throw_in" if view.phase == "throw_in" else "jump_in"
            case Play(rank=str()):
                yield "name_rank"
            case Blind():
                yield "blind"
            case Chance():
                yield "chance"
            case PickUp(cards):
                yield "take_face_up" if cards else "pick_up"
            case _:
                yield "hand" if view.hand else "face_up"
