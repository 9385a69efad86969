"""The evening in words: who is in a seat, the news, and how a game ended."""

import math
import time
from collections.abc import Iterator
from itertools import chain

from shithead_lan.game.explanation import loser_title
from shithead_lan.table.result import Result
from shithead_lan.table.scene import Chair, Dealt, Happened, News, Notice, Said, Scene
from shithead_lan.text import counted, listed
from shithead_lan.ui.words import Narrator, Told, bot_is_finishing

AUDITS = {
    "clean": "Audit clean: every shuffle, card and claim was checked.",
    "incomplete": "Somebody left, so the audit could not cover every card. That is normal.",
    "failed": "Audit failed: somebody cheated.",
}
BOT_FINISHES = "A bot is playing for you. You leave when the game ends."
BOT_FINISHED = "The bot has finished for you, so you are leaving."
MAYBE_OVER = "The others may have finished without you."
SCORE = "Score in the games that this computer saw tonight"
_ENDINGS = {
    "stalemate": "Stalemate: the cards were going round in circles, so fewest cards wins.",
    "walkover": "The game ended because too few players were left.",
    "void": "The game is void and counts for nobody.",
}
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")


def ordinal(place: int) -> str:
    """Places count from 0."""
    return _ORDINALS[place]


def seconds_until(moment: float) -> int:
    return max(0, math.ceil(moment - time.monotonic()))


def tell_news(scene: Scene, news: News) -> Iterator[Told]:
    """The news that every face keeps in its account of the evening."""
    match news:
        case Dealt():
            yield from Narrator.of(scene).deal(news)
        case Happened(events):
            yield from Narrator.of(scene).tell(events)
        case Said(name, text):
            yield Told(f"<{name}> {text}", "chat")
        case Notice(text):
            yield Told(text, "twist")


def notices(scene: Scene) -> list[Told]:
    told = (tell_news(scene, news) for news in scene.news if isinstance(news, Notice))
    return [*chain(*told)]


def bot_mark(chair: Chair) -> str:
    return " (bot)" if chair.bot else ""


def out_of_reach(scene: Scene) -> str:
    """Why a peer that is cut off cannot simply play on."""
    some = any(chair.presence == "here" and not chair.mine for chair in scene.chairs)
    return f"{'Too few players' if some else 'Nobody else'} can be reached."


def absentee(scene: Scene) -> Chair | None:
    """Who is away, unless the table is waiting for somebody else to move."""
    view, chairs = scene.view, scene.chairs
    if scene.legal or scene.stage not in ("dealing", "playing"):
        return None
    if view and view.phase != "prepare" and view.turn not in (None, view.seat):
        chairs = chairs if scene.stage == "dealing" else chairs[view.turn :][:1]
    return next((chair for chair in chairs if chair.held_until), None)


def waiting_for_return(chair: Chair) -> str:
    seconds = seconds_until(chair.held_until or 0)
    return f"Waiting for {chair.name} to come back: {seconds} s left."


def about(chair: Chair, scene: Scene) -> list[str]:
    """What there is to know about somebody in the lobby."""
    notes = {
        "you": chair.mine and not chair.run_by,
        "host": chair.hosts and scene.join_command,
        f"{chair.bot} bot" + (f", run by {chair.run_by}" if chair.run_by else ""): chair.bot,
        loser_title(scene.next_rules): chair.is_it,
        "away": chair.presence == "away",
        "not ready": _is_awaited(chair, scene),
    }
    return [note for note, applies in notes.items() if applies]


def names_in_lobby(scene: Scene) -> list[str]:
    """In the order in which `Remove` counts them."""
    return [*(chair.name for chair in scene.lobby), *scene.watchers]


def _is_awaited(chair: Chair, scene: Scene) -> bool:
    """Before a first game everybody is ready within a moment, without being asked."""
    return not chair.ready and (scene.stage == "over" or chair.tally.games > 0)


def lobby_status(scene: Scene) -> str:
    """What the next game is waiting for."""
    if unready := [chair.name for chair in scene.lobby if _is_awaited(chair, scene)]:
        return f"Waiting for {listed(unready)} to be ready."
    if scene.starts_at and scene.starts_at > len(scene.lobby):
        return f"Waiting for {counted(scene.starts_at - len(scene.lobby), 'more player')}."
    if len(scene.lobby) < 2:
        return "Waiting for somebody to play with."
    if scene.starts_at:
        return "Everybody is here."
    if scene.hosting:
        return "Start when everybody is here."
    host = next((chair.name for chair in scene.lobby if chair.hosts), "the host")
    return f"Waiting for {host} to start the game."


def wants_rematch_answer(scene: Scene) -> bool:
    staying = scene.stage == "over" and not bot_is_finishing(scene)
    return staying and any(chair.mine and not chair.ready for chair in scene.lobby)


def in_game(scene: Scene) -> bool:
    """Whether leaving now would give up a seat that still has cards."""
    view = scene.view
    if view is None or view.seat is None or scene.stage not in ("dealing", "playing"):
        return False
    return view.seat not in view.out + view.departed


def crowning(scene: Scene, result: Result) -> list[str]:
    """Who lost and who won, or why nobody did."""
    me = scene.view.seat if scene.view else None
    lines = []
    if result.it is not None:
        who = "You are" if result.it == me else f"{result.players[result.it].name} is"
        lines.append(f"{who} {loser_title(scene.rules)}!")
    if result.ranking and result.ending != "walkover":
        first = result.ranking[0]
        who = "You" if first == me else result.players[first].name
        lines.append(f'{who} finished first, and so won the title "magic fingers".')
    if result.ending in _ENDINGS:
        lines.append(_ENDINGS[result.ending])
    return lines


def fate(result: Result, seat: int) -> str:
    return "cheated" if seat in result.cheated else "left" if seat in result.departed else ""


def tell_result(scene: Scene, result: Result) -> list[str]:
    lines = [" ".join([f"Game {result.game} is over.", *crowning(scene, result)])]
    scores = []
    for place, seat in enumerate(result.ranking):
        name, tally, note = result.players[seat].name, scene.chairs[seat].tally, fate(result, seat)
        lines.append(f"  {ordinal(place)} {name}{f' ({note})' if note else ''}")
        scores.append(f"  {name}: played {tally.games}, won {tally.first}, lost {tally.last}")
    lines += [f"{SCORE}:", *scores] if scores else []
    return [*lines, AUDITS[result.audit], *result.findings]
