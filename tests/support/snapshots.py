"""A seeded table on the open engine, to test a front end on a game that repeats."""

import random

import msgspec

from shithead_lan.game.dealer import Dealer
from shithead_lan.game.events import seen_by
from shithead_lan.game.moves import Prepare
from shithead_lan.game.position import Position, Seat
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.view import view_of
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import (
    Dealt,
    Finished,
    Happened,
    Hint,
    SeatInfo,
    Snapshot,
)
from shithead_lan.store.rules_files import preset
from shithead_lan.table.log.outcome import Player, Result

NAMES = ("Ann", "Bo", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal")


def seat_infos_for(names):
    return tuple(
        SeatInfo(name, f"id{seat}", mine=seat == 0, hosts=seat == 0)
        for seat, name in enumerate(names)
    )


def seat(hand="", face_up="", face_down=""):
    return Seat(hand=hand.split(), face_up=face_up.split(), face_down=face_down.split())


def magic_and_high(referee, position):
    """Face-up cards to suggest, which do not change when a bot is trained again."""
    if position.phase != "prepare":
        return None
    book = referee.book

    def worth(card):
        return book.order(card) + (100 if card in book.wild else 0)

    return max(referee.legal(position), key=lambda move: sum(map(worth, move.face_up)))


def snapshot_at(*seats, rules="classic", pile="", stock="", names=NAMES, me=0, position=(), **more):
    """The snapshot that seat `me` is shown of a position written by hand."""
    rules = preset(rules) if isinstance(rules, str) else rules
    referee = Referee(rules)
    position = Position(
        dealer=len(seats) - 1,
        seats=list(seats),
        pile=pile.split(),
        stock=stock.split(),
        **dict(position),
    )
    referee.sort(position)
    seat_infos = seat_infos_for(names[: len(seats)])
    fields = {
        "stage": "playing",
        "table": "Ann's table",
        "game": 1,
        "rules": rules,
        "next_rules": rules,
        "seats": seat_infos,
        "lobby": seat_infos,
        "view": view_of(referee.book, position, me),
        "legal": tuple(referee.legal(position)) if position.turn == me else (),
        "suggested_prepare": magic_and_high(referee, position),
    }
    return Snapshot(**fields | more)


class FakeSession:
    """A session that shows what it is given, and notes what the front end asks for."""

    def __init__(self, *snapshots):
        self.snapshots = snapshots
        self.heard = []
        self.show = None

    async def __call__(self, show, incoming):
        self.show = show
        for snapshot in self.snapshots:
            show(snapshot)
        async for command in incoming:
            self.heard.append(command)
            if isinstance(command, commands.LeaveTable):
                return
            self.answer()

    def answer(self):
        """Called after each command."""


class OpenTable:
    """Seat 0 is the person's. The others mostly play their lowest cards, at once."""

    def __init__(self, rules="classic", seats=3, seed=1):
        self.referee = Referee((preset(rules) if isinstance(rules, str) else rules).for_game(1))
        self.rng = random.Random(seed)
        self.seats = seat_infos_for(NAMES[:seats])
        self.game = 0
        self.moves = 0
        self.heard = []
        self.results = []

    async def __call__(self, show, incoming):
        self.show = show
        self.deal()
        async for command in incoming:
            self.heard.append(command)
            match command:
                case commands.SubmitMove(move):
                    self.referee.check(self.position, move)
                    self.move(move)
                    self.others_move()
                case commands.AskForHint():
                    self.tell(Hint(self.referee.legal(self.position)[0]))
                case commands.LeaveTable():
                    return

    def deal(self):
        seats = len(self.seats)
        deck = deck_for(self.referee.rules, seats)
        self.rng.shuffle(deck)
        self.game += 1
        self.position = self.referee.deal(deck, seats, seats - 1)
        dealer = Dealer(seats - 1, {0: "paper", seats - 1: "rock"})
        self.tell(Dealt(self.game, 400, seats, dealer, False))

    def others_move(self):
        while self.position.turn not in (0, None):
            legal = self.referee.legal(self.position)
            if isinstance(legal[0], Prepare):
                self.move(legal[-1])
            else:
                self.move(self.rng.choice(legal) if self.position.idle > 20 else legal[0])

    def move(self, move):
        events = self.referee.apply(self.position, move)
        self.moves += 1
        self.tell(Happened(tuple(seen_by(event, 0) for event in events)))
        if self.position.phase == "over":
            self.finish()

    def finish(self):
        ranking = tuple(self.position.ranking)
        players = tuple(Player(seat.name, seat.id, False) for seat in self.seats)
        result = Result(
            self.game, "ab", 0, "Ann's table", self.referee.rules.name, players, ranking,
            self.position.ending, ranking[-1], (), (), (), "clean", "cd",
        )  # fmt: skip
        self.results.append(result)
        self.tell(Finished(result, "game.jsonl"))

    def tell(self, news):
        position = self.position
        rules = self.referee.rules
        over = len(self.results) == self.game
        self.show(
            Snapshot(
                stage="over" if over else "playing",
                table="Ann's table",
                hosting=True,
                lobby=tuple(msgspec.structs.replace(c, ready=not c.mine) for c in self.seats),
                next_rules=rules,
                game=self.game,
                rules=rules,
                seats=self.seats,
                view=view_of(self.referee.book, position, 0),
                legal=tuple(self.referee.legal(position)) if position.turn == 0 else (),
                decision_id=self.moves,
                suggested_prepare=magic_and_high(self.referee, position),
                result=self.results[-1] if over else None,
                news=(news,),
            )
        )
