"""The table as it is read out: what stands just now, and the answers to questions."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from shithead_lan.game.rules.describe import explain, how_to_play
from shithead_lan.game.rules.model import Rules
from shithead_lan.session.model.commands import Throw
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.text import listed
from shithead_lan.ui.common.prompts import Offer, Prompt, alerts_and_waits, prompt_for
from shithead_lan.ui.common.situation import (
    between_games,
    is_counting_down,
    only_bots_are_left,
    wants_rematch_answer,
)
from shithead_lan.ui.common.wording import result_text
from shithead_lan.ui.common.wording.known_table_text import season_line
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.common.wording.status_text import (
    about,
    lobby_status,
    next_game_name,
    table_settings,
)
from shithead_lan.ui.common.wording.table_text import seat_line, table_lines
from shithead_lan.ui.line import game_text, help_text
from shithead_lan.ui.line.command_parser import Ask, LookAt


def standing_lines(snapshot: Snapshot, narrator: Narrator) -> list[str]:
    """What is said once, when it becomes true. No line holds a countdown."""
    lines = [snapshot.status]
    view = snapshot.view
    if snapshot.stage == "lobby":
        lines += _how_to_join(snapshot)
        lines += _lobby_lines(_without_brief_waits(snapshot))
    elif snapshot.stage == "dealing":
        lines.append(narrator.shuffle(snapshot))
    elif snapshot.stage == "over" and not snapshot.autopilot:
        lines.append(_next_game(snapshot))
    elif view and view.phase == "prepare" and view.seat is None:
        lines.append(narrator.waiting_for(view))
    elif only_bots_are_left(snapshot):
        lines.append('Only bots are left in, so next is the result. "history" has their moves.')
    if snapshot.stage != "searching":
        lines = [*table_settings(snapshot), *lines]
    return [*filter(None, lines)]


def alert_lines(prompt: Prompt) -> list[str]:
    """An alert, and what to type in answer."""
    answers = listed(map(_how_to_type, prompt.offers), "or")
    how = f"Type {answers}." if answers else ""
    if prompt.details:
        return [prompt.sentence(), *(f"  {line}" for line in prompt.details), *filter(None, [how])]
    return [f"{prompt.sentence()} {how}".strip()]


def _how_to_type(offer: Offer) -> str:
    is_obvious = isinstance(offer.command, Throw)
    return f'"{offer.word}"' if is_obvious else f'"{offer.word}" to {offer.label}'


def _how_to_join(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.join_command:
        yield f"Others can join with: {snapshot.join_command}"
    if snapshot.code:
        yield f"They will be asked for the code: {snapshot.code}"


def _next_game(snapshot: Snapshot) -> str:
    if not wants_rematch_answer(snapshot):
        return lobby_status(snapshot)
    return f'Type "again" for {next_game_name(snapshot)}, or "quit".'


def _without_brief_waits(snapshot: Snapshot) -> Snapshot:
    """Each arrival is unready for a moment. Before a first game, that is told only on request."""
    if snapshot.standings.players or (snapshot.waiting and snapshot.waiting.why == "ready"):
        return snapshot
    return replace(snapshot, lobby=tuple(replace(seat, ready=True) for seat in snapshot.lobby))


def _lobby_lines(snapshot: Snapshot) -> Iterator[str]:
    seats = []
    for seat in snapshot.lobby:
        notes = "; ".join(about(seat, snapshot))
        seats.append(f"{seat.name} ({notes})" if notes else seat.name)
    yield f"Seated: {listed(seats) or 'nobody yet'}."
    if snapshot.watchers:
        yield f"Watching: {listed(snapshot.watchers)}."
    if snapshot.standings.season:
        yield season_line(snapshot)
    may_start = snapshot.hosting and snapshot.starts_at is None
    advice = ' Type "start", or "add" to seat a bot.' if may_start else ""
    if not is_counting_down(snapshot):  # Then an alert says it, with the time that is left.
        yield lobby_status(snapshot) + advice


def rules_lines(rules: Rules) -> list[str]:
    return [f"The rules are {rules.name}:", *(f"  {line}" for line in explain(rules))]


def _how_to_quit(snapshot: Snapshot) -> str:
    ways = ['"leave" to give up and go', '"bot" to let a bot finish for you and then leave']
    if snapshot.can_give_up:
        ways.append('"give up" to lose this game and keep your seat')
    return f'Type {", ".join(ways)}, or "stay".'


def answer(snapshot: Snapshot, ask: Ask, narrator: Narrator) -> Iterable[str]:
    is_between = between_games(snapshot)
    rules = snapshot.next_rules if is_between else snapshot.rules
    match ask:
        case "help":
            return [*how_to_play(rules), *help_text.first_help(rules, is_between)]
        case "help more":
            return help_text.more_help(rules)
        case "quit":
            return [_how_to_quit(snapshot)]
        case "proof":
            return result_text.proof_lines(snapshot)
        case "rules":
            return [*rules_lines(rules), " ".join(table_settings(snapshot))]
        case "scores":
            return result_text.standings_lines(snapshot)
    waits = [line for each in alerts_and_waits(snapshot, narrator) for line in alert_lines(each)]
    view = None if is_between else snapshot.view
    if view is None and ask not in ("table", "status"):
        return ["No game is being played just now."]
    if view is None:
        if not is_between:
            return waits if snapshot.must_throw else [prompt_for(snapshot).sentence(), *waits]
        return dict.fromkeys([*_how_to_join(snapshot), *_lobby_lines(snapshot), *waits])
    match ask:
        case "hand":
            return game_text.hand_lines(view, narrator)
        case "pile":
            return game_text.pile_lines(view, narrator)
        case LookAt(seat):
            return [seat_line(snapshot, view, seat, narrator)]
    table = table_lines(snapshot, view, narrator) if ask == "table" else ()
    now = [*game_text.decision_lines(snapshot, view, narrator)]
    # The alerts say the same as the prompt, and also what to type.
    repeated = any(line.startswith(now[0].rstrip(".")) for line in waits)
    return [*table, *waits, *(() if repeated else now)]
