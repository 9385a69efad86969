"""Words for the table around a game: who is in a seat, what the lobby awaits, and the news."""

import math
import time
from collections.abc import Iterator

from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.describe import loser_title
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.builtin.levels import LADDER
from shithead_lan.session.model.snapshot import (
    BotRemark,
    Dealt,
    Happened,
    Hint,
    Notice,
    RulesChanged,
    Said,
    SeatInfo,
    SessionEvent,
    Snapshot,
    Threw,
)
from shithead_lan.text import counted, listed
from shithead_lan.ui.common.glyphs import with_faces
from shithead_lan.ui.common.situation import between_games
from shithead_lan.ui.common.wording.narrator import Narrator, StyledText

FAIR_DEAL = "√ fair deal"
BOT_FINISHES = "A bot is playing for you. You leave when the game ends."
BOT_FINISHED = "The bot has finished for you, so you are leaving."
POINTS = "A point per player beaten; wins break ties."
MAYBE_OVER = "The others may have finished without you."


def ordinal(place: int) -> str:
    """`1st` for place 0."""
    number = place + 1
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10) if number // 10 % 10 != 1 else None
    return f"{number}{ending or 'th'}"


def seconds_until(moment: float) -> int:
    return max(0, math.ceil(moment - time.monotonic()))


def tell_news(
    snapshot: Snapshot, news: SessionEvent, narrator: Narrator | None = None
) -> Iterator[StyledText]:
    """The news that every front end keeps in its event log."""
    narrator = narrator or Narrator.of(snapshot)
    match news:
        case Dealt():
            yield from narrator.deal(news)
        case Threw():
            yield narrator.throws(news)
        case Happened(events):
            yield from narrator.tell(events)
        case RulesChanged(before, after):
            yield from (StyledText(line, "twist") for line in rules_change_lines(before, after))
        case Said(name, text) | BotRemark(name, text):
            yield StyledText(f"<{name}> {text}", "chat")
        case Notice(text):
            yield StyledText(text, "twist")


def rules_change_lines(before: Rules, after: Rules) -> list[str]:
    """A heading, and then every difference."""
    differences = [f"  {line}" for line in changes(before, after)]
    what = "What changed:" if differences else "They play the same."
    return [f"The rules are now {after.name}. {what}", *differences]


def hint_text(hint: Hint, narrator: Narrator) -> str:
    """The advice, and then its reason."""
    reason = hint.reason and with_faces(narrator.rules, hint.reason, aloud=narrator.aloud)
    return f"Hint: {narrator.move(hint.move)}. {reason}".strip()


def table_settings(snapshot: Snapshot) -> list[str]:
    """What the host has set besides the rules, a sentence each."""
    settings = []
    match = snapshot.standings.match
    if match and match.missing:
        settings.append(f"The match cannot go on without {listed(match.missing)}.")
        settings.append("The host can begin another.")
    elif match:
        is_between = match.played and between_games(snapshot)
        next_up = f"; next is {next_game_name(snapshot)}" if is_between else ""
        settings.append(f"A match of {counted(match.length, 'game')}{next_up}. {POINTS}")
    if snapshot.turn_seconds:
        settings.append(f"A turn may take {snapshot.turn_seconds:g} seconds.")
    elif snapshot.join_command:
        settings.append("No turn limit.")
    if snapshot.join_command:
        settings.append(f"A seat is held for {snapshot.grace_seconds:g} seconds.")
    if not snapshot.hints:
        settings.append("Hints are off.")
    return settings


def notices(snapshot: Snapshot) -> list[StyledText]:
    return [StyledText(news.text, "twist") for news in snapshot.news if isinstance(news, Notice)]


def bot_mark(seat: SeatInfo) -> str:
    """What follows a bot's name: ` (greedy bot)`, or ` (bot)` for a program."""
    return f" ({_kind_of_bot(seat.bot, '')})" if seat.bot else ""


def _kind_of_bot(bot: str, otherwise: str) -> str:
    return f"{bot if bot in LADDER else otherwise} bot".strip()


def out_of_reach(snapshot: Snapshot) -> str:
    """Why a peer that is cut off cannot simply play on."""
    some = any(seat.presence == "here" and not seat.mine for seat in snapshot.seats)
    return f"{'Too few players' if some else 'Nobody else'} can be reached."


def absentee(snapshot: Snapshot) -> SeatInfo | None:
    """Who is away, unless the table is waiting for somebody else to move."""
    view = snapshot.view
    seats = snapshot.seats
    if snapshot.legal or snapshot.stage not in ("dealing", "playing"):
        return None
    is_taking_turns = view and snapshot.stage == "playing" and view.phase not in ("prepare", "race")
    if view and is_taking_turns and view.turn is not None and view.turn != view.seat:
        seats = (seats[view.turn],)
    return next((seat for seat in seats if seat.held_until), None)


def about(seat: SeatInfo, snapshot: Snapshot) -> list[str]:
    """What there is to know about somebody in the lobby."""
    bot = seat.bot or ""
    match = snapshot.standings.match
    notes = {
        "you": seat.mine and not seat.run_by,
        "host": seat.hosts and snapshot.join_command,
        _kind_of_bot(bot, bot) + (f", run by {seat.run_by}" if seat.run_by else ""): bot,
        "champion": match and seat.id in match.champions,
        loser_title(snapshot.next_rules): seat.is_it,
        "away": seat.presence == "away",
        "not ready": not seat.ready,
    }
    return [note for note, applies in notes.items() if applies]


def names_in_lobby(snapshot: Snapshot) -> list[str]:
    """In the order in which `Remove` counts them."""
    return [*(seat.name for seat in snapshot.lobby), *snapshot.watchers]


def lobby_status(snapshot: Snapshot) -> str:
    """What the next game is waiting for."""
    unready = [seat for seat in snapshot.lobby if not seat.ready]
    if unready:
        names = ("you" if seat.mine and not seat.bot else seat.name for seat in unready)
        return f"Waiting for {listed(names)} to be ready."
    if snapshot.starts_at and snapshot.starts_at > len(snapshot.lobby):
        return f"Waiting for {counted(snapshot.starts_at - len(snapshot.lobby), 'more player')}."
    if len(snapshot.lobby) < 2:
        return "Waiting for somebody to play with."
    if snapshot.hosting and not snapshot.join_command:
        is_waiting = snapshot.stage == "lobby" and not snapshot.starts_at
        return "Start when you are ready." if is_waiting else "Dealing."
    if snapshot.starts_at:
        return "Everybody is here."
    if snapshot.hosting:
        return "Start when everybody is here."
    host = next((seat.name for seat in snapshot.lobby if seat.hosts), "the host")
    return f"Waiting for {host} to start the game."


def next_game_name(snapshot: Snapshot) -> str:
    """What somebody who plays again is asking for."""
    match = snapshot.standings.match
    if match is None or match.missing:
        return "a rematch"
    goes_on = match.played < match.length
    return f"game {match.played + 1} of {match.length}" if goes_on else "a new match"
