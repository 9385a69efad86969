"""What the first entry fixes for a whole game: its peers, seats and rules."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

from shithead_lan import limits
from shithead_lan.game.cards import FEWEST_SEATS, MOST_SEATS
from shithead_lan.game.dealer import is_left_to_luck
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import check_deal, deck_for
from shithead_lan.game.rules.parser import BadRules, check_rules
from shithead_lan.table.log.outcome import Player
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Member, SeatOffer, Settings, Signed, Start


class GameConfig:
    """A checked `start`, and what follows from it. Raises InvalidMessage.

    Attributes:
        throwers: For each peer whose person throws rock-paper-scissors for the deal, their seat.
    """

    def __init__(self, start: Start) -> None:
        self.check_signature(start)
        check_table(start.settings, start.peers)
        self.start = start
        self.id = codec.digest(start)
        self.keys = tuple(peer.key for peer in start.peers)
        self.peers = frozenset(range(len(start.peers)))
        self.seats = tuple(seat for peer in start.peers for seat in peer.seats)
        self.peer_of = tuple(i for i, peer in enumerate(start.peers) for _ in peer.seats)
        if len(start.nonces) != len(self.keys) or set(self.peer_of) != self.peers:
            raise InvalidMessage("every peer of a game needs a nonce and a seat")
        if len(self.seats) < FEWEST_SEATS:
            raise InvalidMessage("a game needs two seats")
        self.players = players_of(start.peers)
        self.rules = start.settings.rules.for_game(start.number)
        try:
            check_deal(self.rules, len(self.seats))
        except BadRules as error:
            raise InvalidMessage(str(error)) from None
        self.referee = self._make_referee()
        self.throwers = self._find_throwers()
        self.faces = deck_for(self.rules, len(self.seats))
        self.grace = start.settings.grace_ms / 1000
        self.turn_seconds = start.settings.turn_ms / 1000 if start.settings.turn_ms else None

    def check_signature(self, message: Signed) -> None:
        """Raises InvalidMessage."""
        codec.check_signature(message)

    def number_of(self, key: str) -> int:
        if key not in self.keys:
            raise InvalidMessage("its author is not a peer of this game")
        return self.keys.index(key)

    def seats_of(self, peers: Iterable[int]) -> list[int]:
        chosen = set(peers)
        return [seat for seat, peer in enumerate(self.peer_of) if peer in chosen]

    def name_of(self, peer: int) -> str:
        """A peer goes by its own seat's name, or by its person's if it only runs bots."""
        seat = self.peer_of.index(peer)
        return self.start.peers[peer].name if self.seats[seat].added else self.players[seat].name

    def _make_referee(self) -> Referee:
        return Referee(self.rules, live=True)

    def _find_throwers(self) -> dict[int, int]:
        people: dict[int, int] = {}
        for seat, offer in enumerate(self.seats):
            if offer.bot is None:
                people.setdefault(self.peer_of[seat], seat)
        it_since = {seat: offer.it_since for seat, offer in enumerate(self.seats)}
        return people if len(people) >= 2 and is_left_to_luck(self.rules, it_since) else {}


def check_table(settings: Settings, members: Sequence[Member]) -> None:
    """What a host says is checked as strictly as a file that the player wrote."""
    try:
        check_rules(settings.rules)
    except BadRules as error:
        raise InvalidMessage(f"its rules make no sense: {error}") from None
    if len({member.key for member in members}) != len(members):
        raise InvalidMessage("a peer is listed twice")
    if sum(len(member.seats) for member in members) > MOST_SEATS:
        raise InvalidMessage("it has too many seats")


@lru_cache(maxsize=16)  # Every snapshot asks.
def players_of(members: tuple[Member, ...]) -> tuple[Player, ...]:
    """One player for each seat, in order. A name that is already taken gets a number."""
    players: list[Player] = []
    for member in members:
        for seat in member.seats:
            name = unused_name(seat.name, [player.name for player in players])
            players.append(Player(name, player_id(member.key, seat), seat.bot is not None))
    return tuple(players)


def player_id(key: str, seat: SeatOffer) -> str:
    """The same wherever this key plays, whatever its person is called. Added bots go by name."""
    return hashlib.sha256((key + (seat.name if seat.added else "")).encode()).hexdigest()[:32]


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    name = wanted
    number = 1
    while name.casefold() in used:
        number += 1
        name = f"{wanted[: limits.NAME_CHARACTERS - 2].rstrip()} {number}"
    return name
