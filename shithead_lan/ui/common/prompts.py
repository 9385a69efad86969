"""What a snapshot asks of the person, and whom the table is waiting for.

Every front end shows these words, and adds only its own keys.
"""

from collections.abc import Iterator
from typing import NamedTuple, get_args

from shithead_lan.game.moves import Blind, HighOrLow, Jump, Nominate, PickUp
from shithead_lan.game.rules.compare import changes
from shithead_lan.game.view import View
from shithead_lan.session.model import commands
from shithead_lan.session.model.snapshot import Hold, Proposal, Snapshot, Waiting
from shithead_lan.text import counted, listed
from shithead_lan.ui.common.actions import ACTIONS, Action
from shithead_lan.ui.common.glyphs import COUNT_WORDS, rank_plural
from shithead_lan.ui.common.move_choice import most_cards
from shithead_lan.ui.common.situation import between_games, bot_is_finishing, is_counting_down
from shithead_lan.ui.common.wording.narrator import ANYTHING, Narrator, Tone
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
    """One answer to a prompt. `label` follows "to"."""

    action: Action
    label: str
    command: commands.PlainCommand

    @property
    def word(self) -> str:
        return self.action.name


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
_AWAITED = {
    "away": "to come back",
    "host": "to come back",
    "ready": "to be ready",
    "deal": "to deal",
    "agreement": "to agree who has left",
    "merge": "to finish a game",
    "throw": "to throw for the deal",
    "prepare": "to choose face-up cards",
}


def _offer(snapshot: Snapshot, name: str, label: str) -> tuple[Offer, ...]:
    """The action of this name as an answer, or no answer if it is not on offer."""
    action = ACTIONS[name]
    assert action.command is not None
    return (Offer(action, label, action.command),) if action.offered(snapshot) else ()


def prompt_for(snapshot: Snapshot, narrator: Narrator | None = None) -> Prompt:
    """The one thing that the table is doing or waiting for."""
    narrator = narrator or Narrator.of(snapshot)
    view = snapshot.view
    waiting = snapshot.waiting
    if snapshot.stage == "searching":
        return Prompt(snapshot.status.rstrip("."))
    if snapshot.hold and snapshot.hold.kind == "pause":
        return _hold(snapshot, snapshot.hold)
    if snapshot.legal and view:
        return Prompt(*_my_move(snapshot, view, narrator), mine=True, until=snapshot.move_by)
    if snapshot.must_throw:
        return _my_throw(snapshot)
    if snapshot.connection == "offline":
        return Prompt("You are offline", tone="bad")
    if snapshot.cut_off:
        return Prompt(MAYBE_OVER.rstrip("."), tone="bad")
    absent = waiting_for_absent(snapshot)
    if absent:
        return absent
    if waiting and waiting.why in ("merge", "throw"):
        return _waiting(waiting)
    if between_games(snapshot):
        if waiting and waiting.why == "deal":
            return _waiting(waiting)
        return Prompt(lobby_status(snapshot).rstrip("."), until=waiting.until if waiting else None)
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
    seat = absentee(snapshot)
    if seat:
        return Prompt(f"Waiting for {seat.name} to come back", until=seat.held_until)
    return None


def _waiting(waiting: Waiting) -> Prompt:
    who = listed(waiting.names) or "the others"
    if waiting.why == "host":
        who = f"the host, {who},"
    why = "the table joins up again after it" if waiting.why == "merge" else ""
    return Prompt(f"Waiting for {who} {_AWAITED[waiting.why]}", why, until=waiting.until)


def _my_throw(snapshot: Snapshot) -> Prompt:
    offers: tuple[Offer, ...] = ()
    for shape in get_args(commands.Shape):
        offers += _offer(snapshot, shape, f"throw {shape}")
    text = "Rock, paper, scissors for the deal"
    return Prompt(text, mine=True, until=snapshot.move_by, offers=offers)


def _my_move(snapshot: Snapshot, view: View, narrator: Narrator) -> tuple[str, str]:
    demand, why = narrator.demand(view)
    match snapshot.legal[0]:
        case _ if view.phase == "prepare":
            count = snapshot.rules.table_cards
            if count == 1:
                return "Choose one card to lie face up", "it is played after your hand"
            cards = f"{COUNT_WORDS[count]} cards"
            return f"Choose {cards} to lie face up", "they are played after your hand"
        case Jump():
            throw = narrator.move(most_cards(snapshot.legal))
            return f"Your turn: you drew a match, and may {throw}", ""
        case Nominate():
            return "Your turn: name who must play a magic card or pick up", ""
        case HighOrLow():
            return "Your turn: call higher or lower", "an equal card fits either way"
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
    if snapshot.race_for:
        ranks = rank_plural(snapshot.rules, snapshot.race_for)
        return Prompt(f"The dealer calls {ranks}: the first to lay one starts")
    if view.phase != "play" or view.turn is None:
        return Prompt(narrator.waiting_for(view).rstrip("."))
    demand, why = narrator.demand(view)
    if view.turn == view.seat:
        return Prompt(f"Next: {demand}", why)
    until = waiting.until if waiting else None
    return Prompt(f"{narrator.who(view.turn)} to play {demand}", why, until=until)


def alerts(snapshot: Snapshot, narrator: Narrator | None = None) -> list[Prompt]:
    """Everything else that the person should know or may answer just now, most urgent first."""
    if snapshot.connection == "offline":
        # All the rest is stale, and no answer to it would arrive.
        text = "You are offline. Check your Wi-Fi; this reconnects by itself"
        offers = _go_on_alone(snapshot) if snapshot.cut_off else ()
        return [Prompt(text, tone="bad", offers=offers + _host_alone(snapshot))]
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
    more_time = _more_time(snapshot)
    if absent and more_time in rest:
        rest.remove(more_time)
        absent = absent._replace(offers=more_time.offers)
    wait = absent or _slow_wait(snapshot)
    return [wait, *rest] if wait else rest


def _slow_wait(snapshot: Snapshot) -> Prompt | None:
    waiting = snapshot.waiting
    if snapshot.must_throw:
        return _my_throw(snapshot)
    if waiting is None:
        return None
    if waiting.why == "ready" and waiting.until and waiting.includes_me:
        offers = () if snapshot.must_accept else _offer(snapshot, "ready", "be dealt in")
        return Prompt("The game is about to start", mine=True, until=waiting.until, offers=offers)
    if is_counting_down(snapshot):
        return _waiting(waiting)._replace(offers=_offer(snapshot, "start", "start without them"))
    is_dealing_on = waiting.why == "deal" and snapshot.stage == "playing" and waiting.names
    return _waiting(waiting) if is_dealing_on or waiting.why == "merge" else None


def new_alerts(last: Snapshot, snapshot: Snapshot, *, aloud: bool = False) -> list[Prompt]:
    """Those of `alerts_and_waits` that are worth saying again. A clock that runs down is not."""
    before = alerts_and_waits(last, Narrator.of(last, aloud=aloud))
    now = alerts_and_waits(snapshot, Narrator.of(snapshot, aloud=aloud))
    return [alert for alert in now if not any(_is_same(alert, old) for old in before)]


def _is_same(alert: Prompt, old: Prompt) -> bool:
    moved = abs((alert.until or 0) - (old.until or 0)) > _CLOCK_SLACK_SECONDS
    return not moved and alert._replace(until=None) == old._replace(until=None)


def _connection_alerts(snapshot: Snapshot) -> Iterator[Prompt]:
    wait = _offer(snapshot, "wait", "wait longer")
    vote = snapshot.vote_against_me
    if vote:
        text = "Make your move: the others can vote to go on without you"
        yield Prompt(text, _votes(vote.votes, vote.needed), mine=True, tone="bad")
    if snapshot.cut_off:
        text = f"{out_of_reach(snapshot)} {MAYBE_OVER.rstrip('.')}"
        yield Prompt(text, mine=True, tone="bad", offers=wait + _go_on_alone(snapshot))
    elif snapshot.can_host_alone:
        text = "Nobody else can be reached. Wait, and this reconnects by itself"
        yield Prompt(text, mine=True, tone="bad", offers=_host_alone(snapshot))
    elif snapshot.connection == "unsure":
        text = "Nobody else can be reached. It may be your connection or theirs"
        yield Prompt(text, tone="bad", offers=wait)
    elif wait:
        yield _more_time(snapshot)
    if snapshot.hold:
        yield _hold(snapshot, snapshot.hold)


def _go_on_alone(snapshot: Snapshot) -> tuple[Offer, ...]:
    return _offer(snapshot, "go on", "go on without the others")


def _host_alone(snapshot: Snapshot) -> tuple[Offer, ...]:
    return _offer(snapshot, "host", "host the table yourself")


def _more_time(snapshot: Snapshot) -> Prompt:
    away = [seat.name for seat in snapshot.seats or snapshot.lobby if seat.presence == "away"]
    text = f"{listed(away) or 'Somebody'} may need more time"
    return Prompt(text, tone="twist", offers=_offer(snapshot, "wait", "wait longer"))


def _hold(snapshot: Snapshot, hold: Hold) -> Prompt:
    did = "paused the game" if hold.kind == "pause" else "asked to wait longer"
    label = f"end the {hold.kind}" if hold.mine else f"vote to end the {hold.kind}"
    return Prompt(
        f"{'You' if hold.mine else hold.by} {did}",
        f"{_votes(hold.votes, hold.needed)} to end it" if hold.votes else "",
        until=hold.until,
        tone="twist",
        offers=_offer(snapshot, "go on", label),
    )


def jump_prompt(snapshot: Snapshot, narrator: Narrator | None = None) -> Prompt:
    """The offer to jump in or to win the race, for a snapshot that has `jumps`."""
    jump = most_cards(snapshot.jumps)
    command = commands.SubmitMove(jump, snapshot.decision_id)
    offer = Offer(ACTIONS["jump"], (narrator or Narrator.of(snapshot)).move(jump), command)
    text = "You can make four of a kind"
    if snapshot.race_for:
        text = "You hold the rank that was called, so be first"
    return Prompt(text, mine=True, tone="good", offers=(offer,))


def _game_alerts(snapshot: Snapshot, narrator: Narrator) -> Iterator[Prompt]:
    if snapshot.jumps:
        yield jump_prompt(snapshot, narrator)
    vote = snapshot.drop_vote
    if vote:
        name = snapshot.seats[vote.seat].name
        offers = _offer(snapshot, "drop", f"vote to go on without {name}")
        text = f"{name} is keeping the table waiting"
        yield Prompt(text, _votes(vote.votes, vote.needed), tone="twist", offers=offers)
    if bot_is_finishing(snapshot):
        text = BOT_FINISHED if snapshot.stage == "over" else BOT_FINISHES
        yield Prompt(text.rstrip("."), tone="twist")


def _lobby_alerts(snapshot: Snapshot) -> Iterator[Prompt]:
    if snapshot.must_accept:
        offers = _offer(snapshot, "ready", "accept and be dealt in")
        text = "The host has changed the rules or settings"
        yield Prompt(text, mine=True, tone="twist", offers=offers)
    if snapshot.newcomer is not None:
        offers = _offer(snapshot, "let in", "let them in")
        offers += _offer(snapshot, "turn away", "keep them out")
        text = f"{snapshot.newcomer} asks to join"
        why = "new to this table, and somebody was removed"
        yield Prompt(text, why, mine=True, tone="twist", offers=offers)
    if snapshot.proposal:
        yield _proposal(snapshot, snapshot.proposal)
    vote = snapshot.host_vote
    if vote:
        offers = _offer(snapshot, "new host", "vote for a new host")
        text = f"{vote.host} has not started the game"
        yield Prompt(text, _votes(vote.votes, vote.needed), tone="twist", offers=offers)
    seat = _offer(snapshot, "sit", "take a seat")
    if snapshot.sitting_out:
        yield Prompt("You are sitting this game out", tone="quiet", offers=seat)
    elif seat:
        yield Prompt("You are watching, and a seat is free", tone="quiet", offers=seat)


def _proposal(snapshot: Snapshot, proposal: Proposal) -> Prompt:
    details = tuple(changes(snapshot.next_rules, proposal.rules))
    if not snapshot.hosting:
        who = "You have" if proposal.mine else f"{proposal.by} has"
        text = f"{who} proposed other rules. The host decides"
        return Prompt(text, tone="quiet", details=details)
    offers = _offer(snapshot, "accept", "use them") + _offer(snapshot, "decline", "keep these")
    text = f"{proposal.by} proposes other rules: {proposal.rules.name}"
    return Prompt(text, mine=True, tone="twist", offers=offers, details=details)


def _votes(votes: int, needed: int) -> str:
    return f"{votes} of {counted(needed, 'vote')}"
