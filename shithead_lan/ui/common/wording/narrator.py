"""The game in words, the same in every front end."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from shithead_lan.game import events as ev
from shithead_lan.game.cards import RANK_OF, Card, Rank
from shithead_lan.game.dealer import losers_of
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
from shithead_lan.game.rules.describe import holders_in_order, loser_title, power_label, rank_name
from shithead_lan.game.rules.model import POWERS, Power, Rules
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Dealt, Snapshot, Threw
from shithead_lan.text import counted, listed
from shithead_lan.ui.common.glyphs import card_face, cards_aloud, rank_face, rank_plural
from shithead_lan.ui.common.situation import bot_is_finishing
from shithead_lan.ui.common.wording.demand_text import ANYTHING as ANYTHING
from shithead_lan.ui.common.wording.demand_text import demand_of

Tone: TypeAlias = Literal["plain", "quiet", "good", "bad", "burn", "twist", "chat"]

_MOST_CARDS_NAMED = 4
_DOING = {
    "nominate": "nominate",
    "throw_in": "finish the turn",
    "high_or_low": "call higher or lower",
}
# What can come between a card and the pick-up that it forces. Any other pick-up is a move.
_AFTER_A_PLAY = (
    ev.Played,
    ev.Drew,
    ev.Out,
    ev.Reversed,
    ev.HandPassed,
    ev.Parried,
    ev.CalledHighOrLow,
)


class StyledText(NamedTuple):
    """A sentence. One with a `headline` is worth looking up for."""

    text: str
    tone: Tone = "plain"
    headline: str = ""


class Narrator:
    """Speaks to seat `me`, or to a spectator when that is None.

    Args:
        aloud: Cards are words to be heard, such as `two sevens`, and not faces such as `7♥ 7♦`.
        jump_verb: What a `Jump` does just now: it throws in, jumps in or wins a race.
    """

    def __init__(
        self,
        rules: Rules,
        names: Sequence[str],
        me: int | None,
        you: str = "You",
        *,
        aloud: bool = False,
        jump_verb: str = "throw in",
    ) -> None:
        self.rules = rules
        self.names = names
        self.me = me
        self._you = you
        self.aloud = aloud
        self._jump_verb = jump_verb

    @classmethod
    def of(cls, snapshot: Snapshot, *, aloud: bool = False) -> "Narrator":
        names = [seat.name for seat in snapshot.seats]
        me = snapshot.view.seat if snapshot.view else None
        you = "Your bot" if bot_is_finishing(snapshot) else "You"
        verb = "throw in"
        if snapshot.jumps:
            verb = "lay" if snapshot.race_for else "jump in with"
        return cls(snapshot.rules, names, me, you, aloud=aloud, jump_verb=verb)

    def who(self, seat: int) -> str:
        return self._you if seat == self.me else self.names[seat]

    def whom(self, seat: int) -> str:
        return "you" if seat == self.me else self.names[seat]

    def cards(self, cards: Iterable[Card]) -> str:
        if self.aloud:
            return cards_aloud(self.rules, cards)
        return " ".join(card_face(self.rules, card) for card in cards)

    def rank(self, rank: Rank) -> str:
        return rank_name(self.rules, rank)

    def powers(self, card: Card) -> list[str]:
        return [power_label(power) for power in self._powers(card)]

    def label(self, cards: Sequence[Card]) -> str:
        """Every power of some cards of one rank. One that not all of them have names its card."""
        shared = [p for p in self.powers(cards[0]) if all(p in self.powers(c) for c in cards)]
        own = (f"{self.cards([c])} {p}" for c in cards for p in self.powers(c) if p not in shared)
        return ", ".join([*shared, *dict.fromkeys(own)])

    def brief_label(self, cards: Sequence[Card]) -> str:
        """One word, or else how many powers there are. A ten is magic, but above all burns."""
        powers = [*dict.fromkeys(power for card in cards for power in self._powers(card))]
        telling = [power for power in powers if power != "wild"] or powers
        if len(telling) > 1:
            return counted(len(powers), "power")
        return power_label(telling[0], brief=True) if telling else ""

    def _powers(self, card: Card) -> list[Power]:
        has = rulebook_for(self.rules).powers.get(card, frozenset())
        return [power for power in POWERS if power in has]

    def legend(self) -> list[tuple[str, str]]:
        """Each rank or card that has powers, lowest first, with their labels."""
        powers = self.rules.powers
        return [
            (
                self.cards([holder]) if holder in RANK_OF else rank_face(self.rules, holder),
                ", ".join(map(power_label, powers[holder])),
            )
            for holder in holders_in_order(self.rules)
            if powers[holder]
        ]

    def demand(self, view: View) -> tuple[str, str]:
        """What the next card must be, and why."""
        return demand_of(self.rules, view, self.cards)

    def move(self, move: Move) -> str:
        """A move as advice: `play 7♥ 7♦`."""
        match move:
            case Prepare(cards):
                return f"put {self.cards(cards)} face up"
            case Play(cards, _, rank):
                return f"play {self.cards(cards)}{self._counted_as(rank)}"
            case PickUp(cards):
                return f"pick up the pile with {self.cards(cards)}" if cards else "pick up the pile"
            case Blind(index):
                return f"flip face-down card {index + 1}"
            case Chance():
                return "take a chance on the stock"
            case Jump(cards) if cards:
                return f"{self._jump_verb} {self.cards(cards)}"
            case Jump():
                return "throw nothing in"
            case Nominate(seat):
                return f"nominate {'yourself' if seat == self.me else self.names[seat]}"
            case HighOrLow(call):
                return f"call {call}"

    def _counted_as(self, rank: Rank | None) -> str:
        return f" as {self.rank(rank)}" if rank else ""

    def deal(self, dealt: Dealt) -> Iterator[StyledText]:
        if dealt.again:
            what = "Somebody left, so the stock and all face-down cards were dealt again"
            yield StyledText(f"{what}. Hands are unchanged.", "good")
            return
        if self.rules.dealer == "rotates":
            why = "the deal goes round"
        elif dealt.dealer.throws:
            why = "for losing at rock-paper-scissors"
        else:
            why = f"as {loser_title(self.rules)}"
        # The full screen has its mark for a verified deal in the heading.
        game = f"Game {dealt.game}, fair deal" if self.aloud else f"Game {dealt.game}"
        yield StyledText(f"{game}. {self.who(dealt.dealer.seat)} dealt ({why}).", "quiet")

    def throws(self, threw: Threw) -> StyledText:
        shapes = (f"{self.whom(seat)} threw {shape}" for seat, shape in threw.throws)
        text = f"For the deal, {listed(shapes)}."
        if len(losers_of(dict(threw.throws))) > 1:
            text += " The shuffle breaks the tie."
        return StyledText(text, "twist")

    def tell(self, events: Sequence[ev.Event]) -> Iterator[StyledText]:
        passes = [event for event in events if isinstance(event, ev.HandPassed)]
        before: ev.Event | None = None
        for event in events:
            if passes and event is passes[0]:
                yield self._passing(passes)
            elif isinstance(event, ev.PickedUp):
                yield self._pick_up(event, forced=isinstance(before, _AFTER_A_PLAY))
            elif isinstance(event, ev.Played):
                if event.place in ("hand", "face_up"):
                    yield self._play(event, before)
            else:
                yield from filter(None, [self._event(event) or self._power_event(event)])
            if not isinstance(event, ev.Vanished):
                before = event

    def _play(self, play: ev.Played, before: ev.Event | None) -> StyledText:
        who = self.who(play.seat)
        cards = self.cards(play.cards) + self._counted_as(play.rank)
        match before:
            case ev.JumpedIn():
                return StyledText(f"{who} jumped in with {cards}.", "twist", "JUMP IN!")
            case ev.ThrewIn():
                return StyledText(f"{who} drew a match and threw in {cards}.", "twist", "THROW IN!")
            case ev.Played(play.seat, _, "hand") if play.place == "face_up":
                return StyledText(f"{who} added {cards} from the face-up cards.")
        return StyledText(f"{who} played {cards}.")

    def _event(self, event: ev.Event) -> StyledText | None:
        match event:
            case ev.Prepared(seat, cards):
                return StyledText(f"{self.who(seat)} put {self.cards(cards)} face up.", "quiet")
            case ev.Called(seat, rank):
                starts = "you have one, and start" if seat == self.me else "has one, and starts"
                who = "" if seat == self.me else f"{self.names[seat]} "
                ranks = rank_plural(self.rules, rank).capitalize()
                return StyledText(f"{ranks} open this game: {who}{starts}.")
            case ev.RaceCalled(seat, rank):
                ranks = rank_plural(self.rules, rank)
                text = f"{self.who(seat)} called {ranks}: the first to lay one starts."
                return StyledText(text, "twist", f"{ranks.upper()}!")
            case ev.Opened(seat, rank):
                who = self.who(seat)
                starts = "You start" if who == "You" else f"{who} starts"
                why = f"with the lowest face-up card ({self.rank(rank)})" if rank else ""
                return StyledText(f"{starts}, {why or 'on the left of the dealer'}.")
            case ev.Turned(seat, card):
                return StyledText(f"{self.who(seat)} began the pile with {self.cards([card])}.")
            case ev.Flipped():
                return self._flip(event)
            case ev.Burned(seat, cards):
                text = f"{self.who(seat)} burned {counted(len(cards), 'card')}."
                return StyledText(text, "burn", "BURN!")
            case ev.Drew(seat, _, cards) if cards and seat == self.me:
                return StyledText(f"You drew {self.cards(cards)}.", "quiet")
            case ev.Out(seat):
                return StyledText(f"{self.who(seat)} went out.", "good", "OUT!")
            case ev.Departed(seat, gave_up=True):
                return StyledText(f"{self.who(seat)} gave up.", "bad")
            case ev.Departed(seat):
                return StyledText(f"{self.who(seat)} left the game.", "bad")
        return None

    def _power_event(self, event: ev.Event) -> StyledText | None:
        """What a power or a house rule did."""
        match event:
            case ev.Nominated(seat, target):
                text = f"{self.who(seat)} nominated {self.whom(target)}: a magic card, or pick up."
                return StyledText(text, "twist", "NOMINATED!")
            case ev.Threatened(seat, target):
                text = f"{self.who(seat)} threatened {self.whom(target)}: parry, or pick up."
                return StyledText(text, "twist", "THREAT!")
            case ev.CalledHighOrLow(seat, call):
                return StyledText(f"{self.who(seat)} called {call}.", "twist", f"{call.upper()}!")
            case ev.Parried(seat):
                return StyledText(f"{self.who(seat)} parried the threat.", "good", "PARRY!")
            case ev.WentAgain(seat):
                return StyledText(f"{self.who(seat)} earned another go.", "twist", "AGAIN!")
            case ev.Reversed():
                return StyledText("Play now runs the other way.", "twist", "REVERSE!")
            case ev.Skipped(seat):
                return StyledText(f"{self.who(seat)} missed a turn.", "twist", "SKIP!")
            case ev.Vanished(_, cards):
                return StyledText(f"Vanished from the pile: {self.cards(cards)}.")
            case ev.FinishRefused(seat):
                text = f"{self.who(seat)} may not go out on a magic card."
                return StyledText(text, "bad", "NOT OUT!")
        return None

    def _pick_up(self, pick_up: ev.PickedUp, forced: bool) -> StyledText:
        cards = pick_up.cards
        few = 0 < len(cards) <= _MOST_CARDS_NAMED
        taken = self.cards(cards) if few else counted(len(cards), "card")
        forcing = [card for card in cards if forced and "force_pick_up" in self._powers(card)]
        why = f" ({self.cards(forcing[-1:])} forces a pick-up)" if forcing else ""
        return StyledText(f"{self.who(pick_up.seat)} picked up {taken}{why}.", "bad")

    def _flip(self, flip: ev.Flipped) -> StyledText:
        source = "blind" if flip.place == "face_down" else "off the stock"
        text = f"{self.who(flip.seat)} flipped {self.cards([flip.card])} {source}"
        if flip.fits:
            return StyledText(f"{text}, and it fits.", "good", "IT FITS!")
        return StyledText(f"{text}: no luck.", "bad", "NO LUCK!")

    def _passing(self, passes: list[ev.HandPassed]) -> StyledText:
        text = "Every hand was passed on."
        for passed in passes:
            if passed.to == self.me:
                got = counted(passed.count, "card")
                text = f"Hands were passed: you got {got} from {self.names[passed.seat]}."
        return StyledText(text, "twist", "PASS HANDS!")

    def waiting_for(self, view: View) -> str:
        if view.phase == "prepare":
            # All choose at once, so whose turn it is says nothing of who has yet to.
            who = "the players" if self.me is None else "the others"
            return f"Waiting for {who} to choose face-up cards."
        if view.turn is None or view.phase == "race":
            return "Finding out who starts."
        return f"{self.who(view.turn)} to {_DOING.get(view.phase, 'play')}."

    def shuffle(self, snapshot: Snapshot) -> str:
        """How far the shuffle has come."""
        peers = snapshot.shuffling.peers if snapshot.shuffling else ()
        done = snapshot.shuffling.done if snapshot.shuffling else 0
        if done >= len(peers) or len(peers) == 1:
            return "Dealing."
        return f"{peers[done]} is shuffling ({done + 1} of {len(peers)})."
