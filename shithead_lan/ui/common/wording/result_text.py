"""Words for how a game ended, and for the scores so far: verdict, highlights and standings."""

from collections.abc import Iterator
from typing import NamedTuple

from shithead_lan.game.rules.describe import loser_title
from shithead_lan.session.model.snapshot import Result, Snapshot
from shithead_lan.session.model.standings import (
    GameSummary,
    Highlight,
    MatchScore,
    PlayerStanding,
)
from shithead_lan.text import counted, listed
from shithead_lan.ui.common.wording.narrator import Narrator, StyledText
from shithead_lan.ui.common.wording.status_text import POINTS, ordinal

AUDITS = {
    "clean": "Audit clean: every shuffle, card and claim was checked.",
    "incomplete": "Somebody left, so the audit could not cover every card. That is normal.",
    "failed": "Audit failed: somebody cheated.",
}
_PROOF = (
    "Every computer at the table shuffles, and proves to the others that it only shuffled.",
    "No card is dealt until this computer has checked those proofs, and each move is checked too.",
    "After a game, `shithead-lan verify` checks its record again from nothing.",
)
_UNCONFIRMED = "Too few players stayed to stand behind it, so it counts for nobody."
_ENDINGS = {
    "stalemate": "Stalemate: the cards were going round in circles, so fewest cards wins.",
    "walkover": "The game ended because too few players were left.",
    "void": "The game is void and counts for nobody.",
}
_MOST_HIGHLIGHTS = 3


class Ranking(NamedTuple):
    """The standings that matter most just now, best first, under a title."""

    title: str
    players: tuple[PlayerStanding, ...]


def verdict(snapshot: Snapshot, result: Result) -> list[StyledText]:
    """Who lost and who won, or why nobody did. The first line is the headline."""
    summary = snapshot.summary or GameSummary()
    # By id, since somebody who was dropped has seen the end of the game as a spectator.
    me = next(
        (seat for seat, each in enumerate(result.players) if each.id == my_id(snapshot)), None
    )
    narrator = Narrator(snapshot.rules, [player.name for player in result.players], me)
    lines = list(_loser_lines(narrator, result, summary))
    if not summary.confirmed:
        lines[:0] = [StyledText("This result is unconfirmed.", "twist"), StyledText(_UNCONFIRMED)]
    elif result.ranking and result.ending != "walkover":
        first = narrator.who(result.ranking[0])
        lines.append(StyledText(f'{first} finished first: "magic fingers".', "good"))
    if summary.confirmed and result.ending in _ENDINGS:
        lines.append(StyledText(_ENDINGS[result.ending], "quiet"))
    if match_progress(snapshot) and not _counts(snapshot, result):
        lines.append(StyledText(f"{match_progress(snapshot)} is still to be played.", "quiet"))
    return lines


def _loser_lines(narrator: Narrator, result: Result, summary: GameSummary) -> Iterator[StyledText]:
    it = result.it
    previous = summary.previous_it
    if it is None:
        return
    title = loser_title(narrator.rules)
    still = "still " if it == previous else ""
    verb = "are" if it == narrator.me else "is"
    yield StyledText(f"{narrator.who(it)} {verb} {still}{title}!", "bad")
    if it in result.cheated:
        yield StyledText("A cheat takes the title from any place.")
    if it in summary.disconnected:
        text = f"{narrator.who(it)} only lost the connection."
        if summary.last_to_play is not None:
            text += f" Of those who played it out, {narrator.whom(summary.last_to_play)} came last."
        yield StyledText(text)
    people = [seat for seat in result.ranking if not result.players[seat].bot]
    if result.players[it].bot and len(people) > 1:
        yield StyledText(f"Of the people, {narrator.whom(people[-1])} came last.")
    if previous is not None and previous != it:
        passing = f"The title passes from {narrator.whom(previous)} to {narrator.whom(it)}."
        yield StyledText(passing, "twist")


def fate(snapshot: Snapshot, result: Result, seat: int) -> str:
    """Why a seat did not play the game out, or nothing if it did."""
    if seat in result.cheated:
        return "cheated"
    if snapshot.summary and seat in snapshot.summary.disconnected:
        return "cut off"
    if seat not in result.departed:
        return ""
    return "gave up" if seat in snapshot.given_up else "left"


def highlight_lines(
    snapshot: Snapshot, most: int = _MOST_HIGHLIGHTS, *, aloud: bool = False
) -> list[str]:
    """The game's best moments, a sentence each."""
    highlights = snapshot.summary.highlights if snapshot.summary else ()
    narrator = Narrator.of(snapshot, aloud=aloud)
    return [_highlight(narrator, highlight) for highlight in highlights[:most]]


def _highlight(narrator: Narrator, highlight: Highlight) -> str:
    count = highlight.count
    cards = counted(count, "card")
    deeds = {
        "blind_finish": f"went out by flipping {narrator.cards(highlight.cards)} blind",
        "comeback": f"once had {cards} in hand and on the table, and still got out",
        "so_close": f"got down to {cards}, and still lost",
        "biggest_pick_up": f"took the biggest pile: {cards}",
        "biggest_burn": f"made the biggest burn: {cards}",
        "blind_run": f"flipped {count} blind cards in a row that fitted",
        "blind_misses": f"flipped {count} blind cards that did not fit",
        "never_picked_up": "never picked up once",
    }
    return f"{narrator.who(highlight.seat)} {deeds[highlight.kind]}."


def champion_line(snapshot: Snapshot) -> str:
    """Who won the match that has just ended, or nothing."""
    match = snapshot.standings.match
    if match is None or not match.champions:
        return ""
    winners = [player for player in match.players if player.id in match.champions]
    names = ["you" if player.id == my_id(snapshot) else player.name for player in winners]
    who = listed(["You" if names[0] == "you" else names[0], *names[1:]])
    points = counted(winners[0].points, "point")
    if len(names) > 1:
        return f"Joint champions! {who} share the match, with {points}."
    return f"Champion! {who} {'win' if names == ['you'] else 'wins'} the match, with {points}."


def match_progress(snapshot: Snapshot) -> str:
    """`Game 2 of 3` for the game on show or about to start, or nothing if there is no match."""
    match = snapshot.standings.match
    if match is None or match.missing:
        return ""
    is_counted = bool(match.played and snapshot.result and _counts(snapshot, snapshot.result))
    number = match.played if is_counted else match.played % match.length + 1
    return f"Game {number} of {match.length}"


def _counts(snapshot: Snapshot, result: Result) -> bool:
    return result.ending != "void" and (snapshot.summary is None or snapshot.summary.confirmed)


def ranking(snapshot: Snapshot) -> Ranking:
    """The match's standings once it has begun, and otherwise the whole night's."""
    match = snapshot.standings.match
    if match is None or not match.players:
        return night_ranking(snapshot)
    return Ranking(_match_title(match), match.players)


def night_ranking(snapshot: Snapshot) -> Ranking:
    standings = snapshot.standings
    aside = f", and {standings.unconfirmed} unconfirmed" if standings.unconfirmed else ""
    return Ranking(f"Tonight, after {counted(standings.games, 'game')}{aside}", standings.players)


def season_ranking(snapshot: Snapshot) -> Ranking:
    """It has no players on a table's first evening."""
    standings = snapshot.standings
    return Ranking(f"The season, over {counted(standings.evenings, 'evening')}", standings.season)


def _match_title(match: MatchScore) -> str:
    return f"The match, after {match.played} of {counted(match.length, 'game')}"


def streak_text(player: PlayerStanding) -> str:
    """`won 3 in a row`, or nothing for a run of fewer than two."""
    if abs(player.streak) < 2:
        return ""
    return f"{'won' if player.streak > 0 else 'lost'} {abs(player.streak)} in a row"


def head_to_head_line(snapshot: Snapshot) -> str:
    """How often I finished ahead of each opponent tonight. Nothing before a second game."""
    me = snapshot.standings.of(my_id(snapshot))
    if me is None or me.games < 2:
        return ""
    records = ", ".join(f"{each.ahead}-{each.behind} against {each.name}" for each in me.versus)
    return f"Head to head, you are {records}."


def my_id(snapshot: Snapshot) -> str:
    """The id of the person here, or nothing for one who has no seat."""
    seats = (*snapshot.seats, *snapshot.lobby)
    return next((seat.id for seat in seats if seat.mine and not seat.run_by), "")


def ranking_lines(ranked: Ranking) -> Iterator[str]:
    """Standings as they would be read out."""
    yield f"{ranked.title}:"
    for player in ranked.players:
        facts = (
            counted(player.points, "point"),
            f"played {player.games}, won {player.first}, lost {player.last}",
            streak_text(player),
            "left" if player.gone else "",
        )
        if player.games:
            yield f"  {ordinal(player.place)} {player.name}: {'; '.join(filter(None, facts))}"
        else:
            yield f"  {player.name}: no game that counts yet"


def standings_lines(snapshot: Snapshot) -> list[str]:
    """The match, the whole night and the season, in full."""
    rankings = dict.fromkeys([ranking(snapshot), night_ranking(snapshot), season_ranking(snapshot)])
    lines = [line for ranked in rankings if ranked.players for line in ranking_lines(ranked)]
    if not lines:
        return ["No game has been finished at this table yet."]
    return [*lines, POINTS, *filter(None, [head_to_head_line(snapshot), champion_line(snapshot)])]


def tell_result(snapshot: Snapshot, result: Result, *, aloud: bool = False) -> list[str]:
    """The whole end of a game, as lines of text."""
    told = (line.text for line in verdict(snapshot, result))
    lines = [" ".join([f"Game {result.game} is over.", *told])]
    for place, seat in enumerate(result.ranking):
        note = fate(snapshot, result, seat)
        line = f"  {ordinal(place)} {result.players[seat].name}"
        lines.append(f"{line} ({note})" if note else line)
    lines += highlight_lines(snapshot, aloud=aloud)
    standings = snapshot.standings
    # After one game the standings would only repeat its ranking.
    if standings.games + standings.unconfirmed > 1 or standings.match:
        lines += ranking_lines(ranking(snapshot))
    lines += filter(None, [head_to_head_line(snapshot), champion_line(snapshot)])
    if result.audit == "failed":
        lines.append(AUDITS["failed"])
    return [*lines, *result.findings]


def proof_lines(snapshot: Snapshot) -> list[str]:
    """What stands behind the mark of a fair deal, for a player who asks."""
    result = snapshot.result
    if result is None:
        return list(_PROOF)
    return [*_PROOF, AUDITS[result.audit], *result.findings]
