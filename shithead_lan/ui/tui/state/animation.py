"""The timeline of a move: which cards fly where and when, and what the pile looks like meanwhile.

A snapshot shows the table after a move. The painters draw that, and ask this timeline what has
yet to arrive. Lengths are in beats, and times in seconds on the pacer's clock.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from shithead_lan.game import events as ev
from shithead_lan.game.cards import HIDDEN, Card

Cards: TypeAlias = tuple[Card, ...]
PileState: TypeAlias = Literal["lying", "burning", "taken"]

_PLAY_BEATS = 0.4
_DRAW_BEATS = 0.35
_PICK_UP_BEATS = 0.45
_PASS_BEATS = 1.0
_BURN_BEATS = 1.4
# How long the card that burns the pile can be read before the flames hide it.
_KINDLING_BEATS = 0.3
# How long a card lies on the pile before it goes into a hand with the rest.
_GLIMPSE_BEATS = 0.9
# How much later than the one before it each card of a group lands.
_TRAIL_BEATS = 0.07
_MOST_FLYING = 4
# The parts of a blind card's wait that it spends on its way to the pile, and turning over.
_HANG_ARRIVAL = 0.2
_HANG_TURN = 0.12


class Location(NamedTuple):
    """Somewhere that cards lie. With a `card`, that card's own spot there, if it has one."""

    place: ev.Place | Literal["pile", "burned"]
    seat: int | None = None
    card: Card | None = None


PILE = Location("pile")
STOCK = Location("stock")
BURNED = Location("burned")


class Period(NamedTuple):
    start: float
    end: float

    def progress(self, now: float) -> float | None:
        """From 0 up to 1, or None outside the period."""
        inside = self.start <= now < self.end
        return (now - self.start) / (self.end - self.start) if inside else None


class Flight(NamedTuple):
    """One card in the air. `depth` is how many cards lie on it in the pile."""

    card: Card
    source: Location
    target: Location
    period: Period
    depth: int = 0


class Hang(NamedTuple):
    """A blind card that has been chosen, and is not yet shown."""

    flip: ev.Flipped
    period: Period

    @property
    def source(self) -> Location:
        return STOCK if self.flip.place == "stock" else Location("face_down", self.flip.seat)

    def arrival(self, now: float) -> float:
        """How far it has come towards the pile, from 0 to 1."""
        return min(1, (self.period.progress(now) or 0) / _HANG_ARRIVAL)

    def turn(self, now: float) -> float:
        """How far it has turned over, from 0 to 1."""
        return max(0, 1 - (1 - (self.period.progress(now) or 0)) / _HANG_TURN)


class PileImage(NamedTuple):
    """The pile as it is drawn until `period` ends."""

    cards: Cards
    period: Period
    state: PileState = "lying"


class Animation:
    """Without `motion` nothing flies, but a burned or missed card still stays to be read."""

    def __init__(self, now: float = 0, pile: Cards = (), motion: bool = True) -> None:
        self.end = now
        # When the cards that were played are down, and what came of them may be told.
        self.landed_at = now
        self._motion = motion
        self._pile = pile
        self._flights: list[Flight] = []
        self._images: list[PileImage] = []

    def add(self, events: Sequence[ev.Event], now: float, beat: float) -> None:
        """Queues the events behind those that are already under way."""
        self.end = max(self.end, now)
        passes = [event for event in events if isinstance(event, ev.HandPassed) and event.count]
        # The seconds for which a card that has just come to the pile must stay to be read.
        glimpse = 0.0
        for event in events:
            match event:
                case ev.Flipped(fits=False):
                    self._pile += (event.card,)
                    glimpse = _GLIMPSE_BEATS * beat
                case ev.Played():
                    self._play(event, beat)
                    glimpse = _GLIMPSE_BEATS * beat
                case ev.Turned():
                    self._pile += (event.card,)
                    self._fly((event.card,), STOCK, PILE, _PLAY_BEATS, beat)
                case ev.Vanished():
                    self._show(self._pile, glimpse)
                    self._pile = tuple((Counter(self._pile) - Counter(event.cards)).elements())
                    self._fly(event.cards, PILE, BURNED, _PICK_UP_BEATS, beat)
                    glimpse = 0
                case ev.Burned():
                    self._show(event.cards, _KINDLING_BEATS * beat if self._motion else 0)
                    self._show(event.cards, _BURN_BEATS * beat, "burning")
                    self._pile = ()
                case ev.PickedUp():
                    self._show(event.cards, glimpse, "taken")
                    self._pile = ()
                    self._fly(event.cards, PILE, Location("hand", event.seat), _PICK_UP_BEATS, beat)
                case ev.Drew():
                    cards = event.cards or HIDDEN[: event.count]
                    self._fly(cards, STOCK, Location("hand", event.seat), _DRAW_BEATS, beat)
                case ev.HandPassed() if event in passes[:1]:
                    self._pass_hands(passes, beat)

    def flights(self, now: float) -> list[Flight]:
        return [flight for flight in self._flights if flight.period.progress(now) is not None]

    def arriving(self, place: Location, now: float) -> list[Card]:
        """The cards that the snapshot has in a place, but that have not got there yet."""
        awaited = (flight for flight in self._flights if now < flight.period.end)
        return [flight.card for flight in awaited if flight.target == place]

    def pile(self, now: float) -> PileImage | None:
        """None when the pile looks as the snapshot has it."""
        return next((image for image in self._images if now < image.period.end), None)

    def _play(self, play: ev.Played, beat: float) -> None:
        self._pile += play.cards
        # A blind card has made its way to the pile while it hung.
        if play.place in ("hand", "face_up"):
            self._fly(play.cards, Location(play.place, play.seat), PILE, _PLAY_BEATS, beat)
        self.landed_at = self.end

    def _show(self, cards: Cards, seconds: float, state: PileState = "lying") -> None:
        self._images.append(PileImage(cards, Period(self.end, self.end + seconds), state))
        self.end += seconds

    def _fly(
        self, cards: Cards, source: Location, target: Location, beats: float, beat: float
    ) -> None:
        if not self._motion:
            return
        cards = cards[-_MOST_FLYING:]
        end = self.end
        for number, card in enumerate(cards):
            end = self.end + (beats + number * _TRAIL_BEATS) * beat
            depth = len(cards) - 1 - number
            self._flights.append(Flight(card, source, target, Period(self.end, end), depth))
        self._show(self._pile, end - self.end)

    def _pass_hands(self, passes: list[ev.HandPassed], beat: float) -> None:
        if self._motion:
            period = Period(self.end, self.end + _PASS_BEATS * beat)
            self._flights += [
                Flight(HIDDEN[0], Location("hand", p.seat), Location("hand", p.to), period)
                for p in passes
            ]
            self._show(self._pile, _PASS_BEATS * beat)
