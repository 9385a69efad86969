"""What `verify`, `replay --json` and `review --json` print."""

from collections.abc import Iterator

import msgspec

from shithead_lan.game.replay import Frame, Replay
from shithead_lan.game.review import Review, ReviewedMove
from shithead_lan.game.rules.model import Rules
from shithead_lan.table.log.outcome import Result
from shithead_lan.text import listed

_AUDITS = {
    "clean": "Every signature, shuffle, card, move and claim checks out.",
    "incomplete": (
        "Every signature, shuffle, card and move checks out. Somebody left, so the seeds were "
        "never revealed and the audit is incomplete; nobody is accused."
    ),
    "failed": "The record is genuine, and it proves cheating.",
}


class Verified(Result, frozen=True, tag="verified"):
    """The result that follows from a genuine record. The `dropped` seats did not sign its end."""

    entries: int
    dropped: tuple[int, ...]


class Invalid(msgspec.Struct, frozen=True, tag="invalid"):
    """The record was edited, reordered or cut short."""

    line: int
    message: str


class StoryLine(msgspec.Struct, frozen=True, tag="story"):
    """The first line of a replay."""

    players: tuple[str, ...]
    rules: Rules


class FrameLine(Frame, frozen=True, tag="frame"):
    """The deal, or the position after a move. A card that was never opened begins with `?`."""


class ReviewLine(msgspec.Struct, frozen=True, tag="review"):
    """The last line of a review. The first move's `chance`, less `cost`, plus `luck`, is `result`.

    `costliest` has the `number` of each move that is worth learning from, worst first.
    """

    seat: int
    player: str
    result: float
    cost: float
    luck: float
    costliest: tuple[int, ...]


def review_lines(replay: Replay, review: Review) -> Iterator[ReviewedMove | ReviewLine]:
    yield from review.moves
    costliest = tuple(move.number for move in review.costliest())
    totals = round(review.cost, 3), round(review.luck, 3)
    yield ReviewLine(review.seat, replay.players[review.seat], review.result, *totals, costliest)


def replay_lines(replay: Replay) -> Iterator[StoryLine | FrameLine]:
    yield StoryLine(replay.players, replay.rules)
    yield from (FrameLine(frame.position, frame.events, frame.note) for frame in replay.frames)


def verdict_lines(verified: Verified) -> Iterator[str]:
    names = [verified.players[seat].name for seat in verified.ranking]
    game = f"Game {verified.game} at {verified.table}"
    yield f"{game}: {verified.rules} rules, {verified.entries} entries."
    yield _AUDITS[verified.audit]
    yield f"Ending: {verified.ending.replace('_', ' ')}"
    if names:
        yield "Ranking: " + ", ".join(f"{place}. {name}" for place, name in enumerate(names, 1))
    if verified.it is not None:
        yield f"The shithead: {verified.players[verified.it].name}"
    if verified.dropped:
        gone = listed(verified.players[seat].name for seat in verified.dropped)
        yield f"Dropped: {gone}. That is the others' word, so compare the head with another copy."
    yield f"Head: {verified.head}"
