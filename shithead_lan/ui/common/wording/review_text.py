"""A review in words, for the review screen and for `shithead-lan review`."""

from collections.abc import Collection, Iterator

from shithead_lan.game.replay import Replay
from shithead_lan.game.review import Review, ReviewedMove
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import view_of
from shithead_lan.text import counted
from shithead_lan.ui.common.glyphs import with_faces
from shithead_lan.ui.common.wording.narrator import Narrator

# In chance: errors that add up to less are clean play, and a smaller swing of luck is no story.
_CLEAN = 0.1
_SWING = 0.15
_GRAPH_ROWS = 5
_GRAPH_COLUMNS = 72
_CARDS_SHOWN = 12


def seat_named(replay: Replay, name: str) -> int | None:
    return replay.players.index(name) if name in replay.players else None


def seat_to_review(replay: Replay, me: int | None) -> int:
    """My own seat, or else the loser's."""
    return (replay.frames[-1].position.ranking or [0])[-1] if me is None else me


def chance_name(rules: Rules) -> str:
    return "chance of winning" if rules.goal == "first_wins" else "chance of not coming last"


def _whose(replay: Replay, review: Review, me: int | None, your: str = "your") -> str:
    return your if review.seat == me else f"{replay.players[review.seat]}'s"


def _story(replay: Replay, review: Review, me: int | None) -> str:
    """How the game went, as its player would tell it. It needs no move to have been judged."""
    narrator = Narrator(replay.rules, replay.players, me)
    who = narrator.who(review.seat)
    if not review.moves:
        whose = _whose(replay, review, me)
        return f"This record shows none of {whose} moves, so there is nothing to judge."
    if review.result not in (0, 1):
        return "The game was cut short."
    start = review.moves[0].chance
    high = max(review.moves, key=lambda move: move.chance)
    low = min(review.moves, key=lambda move: move.chance)
    if review.result and low.chance <= max(start - _SWING, 2 * _SWING):
        return f"{who} got into trouble around move {low.number}, and got out of it."
    if review.result:
        return f"{who} never got into real trouble."
    if high.chance >= min(start + _SWING, 1 - _SWING):
        return f"{who} looked safe at move {high.number}, and it slipped away."
    return f"{who} never really got going."


def verdict(
    replay: Replay, review: Review, me: int | None, pending: Collection[int] = ()
) -> list[str]:
    """How the game went, and whether that was luck or play. Seat `me` is called "you"."""
    if pending:
        still = f"The coach is still weighing {counted(len(pending), 'move')}."
        return [_story(replay, review, me), still]
    lines = list(_luck_or_play(replay, review, me))
    # The judgement leads, and the count of errors comes last.
    lines.insert(-1, _story(replay, review, me))
    return lines


def _luck_or_play(replay: Replay, review: Review, me: int | None) -> Iterator[str]:
    if not review.moves:
        return
    who = Narrator(replay.rules, replay.players, me).whom(review.seat)
    errors = review.costliest(len(review.moves))
    lost = sum(move.cost for move in errors)
    if review.result == 1:
        yield "Well played." if lost < _CLEAN else "It ended well, in spite of some errors."
    elif review.result == 0 and lost < _CLEAN:
        yield f"Bad luck: {who} played well, and still lost."
    elif review.result == 0 and lost < -review.luck:
        yield "More bad luck than bad play, but there were better moves."
    elif review.result == 0:
        yield f"{_whose(replay, review, me, 'Your')} moves cost more than luck did."
    choices = [move for move in review.moves if move.grade != "forced"]
    had = f"In {counted(len(review.moves), 'move')} {who} had {counted(len(choices), 'choice')}"
    yield f"{had}, and made {counted(len(errors), 'error') if errors else 'no error'}."


def lesson(
    replay: Replay,
    review: Review,
    move: ReviewedMove,
    me: int | None,
    pending: Collection[int] = (),
) -> list[str]:
    """One move: what the player chose, and what was better and why."""
    narrator = Narrator(replay.rules, replay.players, me)
    who = narrator.whom(review.seat)
    chose = f"Move {move.number}: {who} chose to {narrator.move(move.played)}"
    if move.grade == "forced":
        return [f"Move {move.number}: {who} had to {narrator.move(move.played)}."]
    if move.number in pending:
        return [f"{chose}. The coach has yet to weigh it."]
    if move.grade == "best":
        return [f"{chose}, and the coach found nothing better."]
    if move.grade == "good":
        return [f"{chose}, which was sound.", f"The coach would {narrator.move(move.best)}."]
    fall = f"{move.chance:.0%} fell to {move.chance - move.cost:.0%}"
    reason = with_faces(replay.rules, move.reason)
    if reason and review.seat != me:  # The coach's reasons speak to whoever made the move.
        reason = f'The coach to {who}: "{reason}"'
    return [
        f"{chose}. A {move.grade}: {fall}.",
        f"Better: {narrator.move(move.best)}. {reason}",
    ]


def opening(
    replay: Replay, draft: Review, me: int | None, *, ascii: bool, in_words: bool
) -> Iterator[str]:
    """What can be told before every move is judged. `in_words` has a sentence for the graph."""
    yield f"Review for {replay.players[draft.seat]} (seat {draft.seat})."
    yield _story(replay, draft, me)
    if not draft.moves:
        return
    yield ""
    if in_words:
        yield _course(draft, f"{_whose(replay, draft, me)} {chance_name(replay.rules)}")
    else:
        yield f"{_whose(replay, draft, me, 'Your')} {chance_name(replay.rules)}, move by move:"
        yield from _graph(draft, " ...:::##" if ascii else " ▁▂▃▄▅▆▇█")
    for move in draft.costliest(1):
        yield from _lesson_in_full(replay, draft, move, me)


def rest(
    replay: Replay, review: Review, me: int | None, *, shown: Collection[int]
) -> Iterator[str]:
    """What follows the `opening`, which told of the moves whose numbers are `shown`."""
    if not review.moves:
        return
    for move in review.costliest():
        if move.number not in shown:
            yield from _lesson_in_full(replay, review, move, me)
    worst = min(review.moves, key=lambda move: move.luck)
    if worst.luck <= -_SWING:
        yield from _luck_lines("Worst", replay, review, worst, me)
    best = max(review.moves, key=lambda move: move.luck)
    if best.luck >= _SWING:
        yield from _luck_lines("Best", replay, review, best, me)
    yield ""
    yield from _luck_or_play(replay, review, me)


def _lesson_in_full(
    replay: Replay, review: Review, move: ReviewedMove, me: int | None
) -> Iterator[str]:
    first, *others = lesson(replay, review, move, me)
    yield from ("", first, f"  {_situation(replay, review, move, me)}")
    yield f"  `replay` and `bot ask` count everybody's moves, and call this one {move.frame}."
    yield from (f"  {line}" for line in others)


def _luck_lines(
    name: str, replay: Replay, review: Review, move: ReviewedMove, me: int | None
) -> Iterator[str]:
    before = move.chance - move.cost
    after = min(max(before + move.luck, 0), 1)
    yield ""
    yield f"{name} luck: after move {move.number}, {before:.0%} became {after:.0%}."
    yield f"  {_what_followed(replay, review, move, me)}"


def _situation(replay: Replay, review: Review, move: ReviewedMove, me: int | None) -> str:
    position = replay.frames[move.frame - 1].position
    view = view_of(rulebook_for(replay.rules), position, review.seat)
    narrator = Narrator(replay.rules, replay.players, me)
    who = narrator.who(review.seat)
    face_up = view.seats[review.seat].face_up
    if view.phase == "prepare":
        return f"{who} had {narrator.cards(view.hand + face_up)} to choose from."
    held = view.hand or face_up
    had = narrator.cards(held) if len(held) <= _CARDS_SHOWN else counted(len(held), "card")
    pile = f"had {counted(len(view.pile), 'card')}, with {narrator.cards(view.pile[-1:])} on top"
    pile = pile if view.pile else "was empty"
    return f"{who} held {had or 'only face-down cards'}. The pile {pile}."


def _what_followed(replay: Replay, review: Review, move: ReviewedMove, me: int | None) -> str:
    """From the move up to the seat's next one, or as much of that as makes a few sentences."""
    following = next((later.frame for later in review.moves if later.frame > move.frame), None)
    narrator = Narrator(replay.rules, replay.players, me)
    frames = replay.frames[move.frame : following]
    return " ".join([told.text for frame in frames for told in narrator.tell(frame.events)][:5])


def _course(review: Review, chance: str) -> str:
    high = max(review.moves, key=lambda move: move.chance)
    low = min(review.moves, key=lambda move: move.chance)
    return (
        f"Over {counted(len(review.moves), 'move')}, {chance} was highest at move "
        f"{high.number}, {high.chance:.0%}, and lowest at move {low.number}, {low.chance:.0%}."
    )


def _graph(review: Review, bars: str) -> Iterator[str]:
    """`bars` fill a cell by eighths. Under the graph, each of the costliest moves has a mark."""
    chances = review.chances
    columns = min(len(chances), _GRAPH_COLUMNS)
    heights = [
        round(chances[column * (len(chances) - 1) // (columns - 1)] * _GRAPH_ROWS * 8)
        for column in range(columns)
    ]
    for row in reversed(range(_GRAPH_ROWS)):
        label = {_GRAPH_ROWS - 1: "100%", _GRAPH_ROWS // 2: "50%", 0: "0%"}.get(row, "")
        cells = "".join(bars[max(0, min(height - row * 8, 8))] for height in heights)
        yield f"{label:>4} |{cells}".rstrip()
    marked = {(m.number - 1) * (columns - 1) // (len(chances) - 1) for m in review.costliest()}
    yield "     +" + "".join("^" if column in marked else "-" for column in range(columns))
    if marked:
        yield "      ^ marks the costliest moves."
