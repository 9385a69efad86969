"""What a snapshot asks of the person, and whom the table is waiting for.

Every front end shows these words, and adds only its own keys.
"""

from collections.abc import Iterator
from typing import NamedTuple

from shithead_lan.game.moves import Blind, Jump, Nominate, PickUp
from shithead_lan.game.rules.compare import changes
from shithead_lan.game.view import View
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import Hold, Snapshot, Waiting
from shithead_lan.text import counted, listed
from shithead_lan.ui.common.glyphs import COUNT_WORDS
from shithead_lan.ui.common.move_choice import most_cards
from shithead_lan.ui.common.wording.narrator import ANYTHING, Narrator, Tone, bot_is_finishing
from shithead_lan.ui.common.wording.status_text import (
    BOT_FINISHED,
    BOT_FINISHES,
    MAYBE_OVER,
    absentee,
    lobby_status,
    out_of_reach,
    seconds_until,
)


class Offer(NamedTuple):
    """One answer to a prompt. `word` is what is typed for it, and `label` follows "to"."""

    word: str
    label: str
    command: commands.Command


class Prompt(NamedTuple):
    """One or two sentences, with no last full stop.

    Attributes:
        why: An aside, which a front end may leave out for want of room.
        mine: The table is waiting for the person here.
        until: When the wait runs out. It is apart from the text, so that the text stays the same.
        details: Lines to read before answering, such as what a proposal would change.
    """

    text: str
    why: str = ""
    mine: bool = False
    until: float | None = None
    tone: Tone = "plain"
    offers: tuple[Offer, ...] = ()
    details: tuple[str, ...] = ()

    def sentence(self) -> str:
        """The text with its aside and the time that is left."""
        aside = f" ({self.why})" if self.why else ""
        clock = "" if self.until is None else f": {seconds_until(self.until)} s left"
        return f"{self.text}{aside}{clock}." if self.text else ""


_CLOCK_SLACK_SECONDS = 2
_WAIT = Offer("wait", "wait longer", commands.WaitLonger())
_GO_ON_ALONE = Offer("go on", "go on without the others", commands.GoOn())
_TAKE_SEAT = Offer("sit", "take a seat", commands.TakeSeat())
_AWAITED = {
    "away": "to come back",
    "host": "to come back",
    "ready": "to be ready",
    "deal": "to deal",
    "agreement": "to agree who has left",
    "prepare": "to choose face-up cards",
}


def prompt_for(snapshot: Snapshot, narrator: Narrator | None = None) -> Prompt:
    """The one thing that the table is doing or waiting for."""
    narrator, view = narrator or Narrator.of(snapshot), snapshot.view
    if snapshot.stage == "searching":
        return Prompt(snapshot.status.rstrip("."))
    if snapshot.hold and snapshot.hold.kind == "pause":
        return _hold(snapshot.hold)
    if snapshot.legal and view:
        return Prompt(*_my_move(snapshot, view, narrator), mine=True, until=snapshot.move_by)
    if snapshot.connection == "offline":
        return Prompt("You are offline", tone="bad")
    if snapshot.cut_off:
        return Prompt(MAYBE_OVER.rstrip("."), tone="bad")
    if absent := waiting_for_absent(snapshot):
        return absent
    if snapshot.stage in ("lobby", "over"):
        if snapshot.waiting and snapshot.waiting.why == "deal":
            return _waiting(snapshot.waiting)
        until = snapshot.waiting.until if snapshot.waiting else None
        return Prompt(lobby_status(snapshot).rstrip("."), until=until)
    if snapshot.stage == "dealing" or view is None:
        progress = narrator.shuffle(snapshot).rstrip(".")
        again = Prompt("Dealing the stock and face-down cards again", progress)
        return again if view else Prompt(progress)
    return _their_move(snapshot, view, narrator)


def waiting_for_absent(snapshot: Snapshot) -> Prompt | None:
    """Who is holding the table up by not answering, and for how much longer."""
    waiting = snapshot.waiting
    if waiting and waiting.why in ("away", "host", "agreement"):
        return _waiting(waiting)
    if seat := absentee(snapshot):
        return Prompt(f"Waiting for {seat.name} to come back", until=seat.held_until)
    return None


def _waiting(waiting: Waiting) -> Prompt:
    who = listed(waiting.names) or "the others"
    who = f"the host, {who}," if waiting.why == "host" else who
    return Prompt(f"Waiting for {who} {_AWAITED[waiting.why]}", until=waiting.until)


def _my_move(snapshot: Snapshot, view: View, narrator: Narrator) -> tuple[str, str]:
    demand, why = narrator.demand(view)
    match snapshot.legal[0]:
        case _ if view.phase == "prepare":
            if (count := snapshot.rules.table_cards) == 1:
                return "Choose one card to lie face up", "it is played after your hand"
            cards = f"{COUNT_WORDS[count]} cards"
            return f"Choose {cards} to lie face up", "they are played after your hand"
        case Jump():
            throw = narrator.move(most_cards(snapshot.legal))
            return f"Your turn: you drew a match, and may {throw}", ""
        case Nominate():
            return "Your turn: name who must play a magic card or pick up", ""
        case PickUp():
            return f"Your turn: nothing fits, so pick up. It needs {demand}", why
        case Blind() if demand == ANYTHING:
            return "Your turn: flip a card blind. Anything fits", why
        case Blind():
            return f"Your turn: flip a card blind. It needs {demand}", why
    assert view.seat is not None
    source = "" if view.seats[view.seat].hand_count else " from your face-up cards"
    return f"Your turn: play {demand}{source}", why


def _their_move(snapshot: Snapshot, view: View, narrator: Narrator) -> Prompt:
    waiting = snapshot.waiting
    if view.phase == "over":
        return Prompt("Game over")
    if waiting and waiting.why in ("prepare", "deal") and not waiting.includes_me:
        return _waiting(waiting)
    if view.phase != "play" or view.turn is None:
        return Prompt(narrator.waiting_for(view).rstrip("."))
    demand, why = narrator.demand(view)
    if view.turn == view.seat:
        return Prompt(f"Next: {demand}", why)
    until = waiting.until if waiting else None
    return Prompt(f"{narrator.who(view.turn)} to play {demand}", why, until=until)


def alerts(snapshot: Snapshot, narrator: Narrator | None = None) -> list[Prompt]:
    """Everything else that the person should know or may answer just now, most urgent first."""
    if snapshot.connection == "offline":  # All the rest is stale, and no answer would arrive.
        text = "You are offline. Check your Wi-Fi; this reconnects by itself"
        return [Prompt(text, tone="bad", offers=(_GO_ON_ALONE,) * snapshot.cut_off)]
    return [
        *_connection_alerts(snapshot),
        *_game_alerts(snapshot, narrator or Narrator.of(snapshot)),
        *_lobby_alerts(snapshot),
    ]


def alerts_and_waits(snapshot: Snapshot, narrator: Narrator | None = None) -> list[Prompt]:
    """The alerts, after any wait that is not for a move: for a front end with no status line."""
    reachable = snapshot.connection != "offline" and not snapshot.cut_off
    absent = waiting_for_absent(snapshot) if reachable else None
    rest = alerts(snapshot, narrator)
    if absent and (more_time := _more_time(snapshot)) in rest:
        rest.remove(more_time)
        absent = absent._replace(offers=more_time.offers)
    return [*filter(None, [absent or _slow_wait(snapshot)]), *rest]


def is_counting_down(snapshot: Snapshot) -> bool:
    """Whether the host has said start, and some are not ready."""
    waiting = snapshot.waiting
    return bool(waiting and waiting.why == "ready" and waiting.until and not snapshot.starts_at)


def _slow_wait(snapshot: Snapshot) -> Prompt | None:
    waiting = snapshot.waiting
    if waiting and waiting.why == "ready" and waiting.until and waiting.includes_me:
        ready = Offer("ready", "be dealt in", commands.Rematch())
        offers = () if snapshot.must_accept else (ready,)
        return Prompt("The game is about to start", mine=True, until=waiting.until, offers=offers)
    if waiting and is_counting_down(snapshot):
        start = Offer("start", "start without them", commands.StartGame())
        return _waiting(waiting)._replace(offers=(start,) * snapshot.hosting)
    is_dealing_on = waiting and waiting.why == "deal" and snapshot.stage == "playing"
    return _waiting(waiting) if waiting and is_dealing_on and waiting.names else None


def new_alerts(last: Snapshot, snapshot: Snapshot, *, aloud: bool = False) -> list[Prompt]:
    """Those of `alerts_and_waits` that are worth saying again. A clock that runs down is not."""
    before, now = (
        alerts_and_waits(each, Narrator.of(each, aloud=aloud)) for each in (last, snapshot)
    )
    return [alert for alert in now if not any(_is_same(alert, old) for old in before)]


def _is_same(alert: Prompt, old: Prompt) -> bool:
    moved = abs((alert.until or 0) - (old.until or 0)) > _CLOCK_SLACK_SECONDS
    return not moved and alert._replace(until=None) == old._replace(until=None)


def _connection_alerts(snapshot: Snapshot) -> Iterator[Prompt]:
    waits = (_WAIT,) * snapshot.can_wait_longer
    if vote := snapshot.vote_against_me:
        text = "Make your move: the others can vote to go on without you"
        yield Prompt(text, _votes(vote.votes, vote.needed), mine=True, tone="bad")
    if snapshot.cut_off:
        text = f"{out_of_reach(snapshot)} {MAYBE_OVER.rstrip('.')}"
        yield Prompt(text, mine=True, tone="bad", offers=(*waits, _GO_ON_ALONE))
    elif snapshot.connection == "unsure":
        text = "Nobody else can be reached. It may be your connection or theirs"
        yield Prompt(text, tone="bad", offers=waits)
    elif waits:
        yield _more_time(snapshot)
    if snapshot.hold:
        yield _hold(snapshot.hold)


def _more_time(snapshot: Snapshot) -> Prompt:
    away = [seat.name for seat in snapshot.seats or snapshot.lobby if seat.presence == "away"]
    return Prompt(f"{listed(away) or 'Somebody'} may need more time", tone="twist", offers=(_WAIT,))


def _hold(hold: Hold) -> Prompt:
    did = "paused the game" if hold.kind == "pause" else "asked to wait longer"
    label = f"{'' if hold.mine else 'vote to '}end the {hold.kind}"
    return Prompt(
        f"{'You' if hold.mine else hold.by} {did}",
        f"{_votes(hold.votes, hold.needed)} to end it" if hold.votes else "",
        until=hold.until,
        tone="twist",
        offers=() if hold.voted and not hold.mine else (Offer("go on", label, commands.GoOn()),),
    )


def _game_alerts(snapshot: Snapshot, narrator: Narrator) -> Iterator[Prompt]:
    if snapshot.jumps:
        jump = most_cards(snapshot.jumps)
        offer = Offer("jump", narrator.move(jump), commands.SubmitMove(jump, snapshot.decision_id))
        yield Prompt("You can make four of a kind", mine=True, tone="good", offers=(offer,))
    if vote := snapshot.drop_vote:
        name = snapshot.seats[vote.seat].name
        drop = Offer("drop", f"vote to go on without {name}", commands.VoteToDrop())
        text, offers = f"{name} is keeping the table waiting", () if vote.mine else (drop,)
        yield Prompt(text, _votes(vote.votes, vote.needed), tone="twist", offers=offers)
    if bot_is_finishing(snapshot):
        text = BOT_FINISHED if snapshot.stage == "over" else BOT_FINISHES
        yield Prompt(text.rstrip("."), tone="twist")


def _lobby_alerts(snapshot: Snapshot) -> Iterator[Prompt]:
    if snapshot.must_accept:
        accept = Offer("ready", "accept and be dealt in", commands.Rematch())
        text = "The host has changed the rules or settings"
        yield Prompt(text, mine=True, tone="twist", offers=(accept,))
    if (proposal := snapshot.proposal) and snapshot.hosting:
        offers = (
            Offer("accept", "use them", commands.AnswerProposal(True)),
            Offer("decline", "keep these", commands.AnswerProposal(False)),
        )
        text = f"{proposal.by} proposes other rules: {proposal.rules.name}"
        details = tuple(changes(snapshot.next_rules, proposal.rules))
        yield Prompt(text, mine=True, tone="twist", offers=offers, details=details)
    elif proposal:
        who = "You have" if proposal.mine else f"{proposal.by} has"
        details = tuple(changes(snapshot.next_rules, proposal.rules))
        yield Prompt(f"{who} proposed other rules. The host decides", tone="quiet", details=details)
    if vote := snapshot.host_vote:
        replace = Offer("new host", "vote for a new host", commands.ReplaceHost())
        text, why = f"{vote.host} has not started the game", _votes(vote.votes, vote.needed)
        yield Prompt(text, why, tone="twist", offers=() if vote.mine else (replace,))
    seats = (_TAKE_SEAT,) * snapshot.can_take_seat
    if snapshot.sitting_out:
        yield Prompt("You are sitting this game out", tone="quiet", offers=seats)
    elif seats:
        yield Prompt("You are watching, and a seat is free", tone="quiet", offers=seats)


def _votes(votes: int, needed: int) -> str:
    return f"{votes} of {counted(needed, 'vote')}"
