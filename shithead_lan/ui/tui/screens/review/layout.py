"""Paints a review: the verdict, the graph, and one move as its player saw it."""

from collections.abc import Callable, Collection
from functools import partial

from shithead_lan.game.cards import HIDDEN
from shithead_lan.game.moves import Move, PickUp, Prepare
from shithead_lan.game.replay import Replay
from shithead_lan.game.review import Review, ReviewedMove
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.view import View, view_of
from shithead_lan.ui.common.wording import review_text
from shithead_lan.ui.tui.canvas import Box, Canvas, Span
from shithead_lan.ui.tui.screens.review.graph import paint_graph
from shithead_lan.ui.tui.state.selection import by_rank, places_of
from shithead_lan.ui.tui.widgets.card import CORNER, SMALL, CardPainter
from shithead_lan.ui.tui.widgets.hand import paint_spot, spread

_LARGEST = (110, 30)
_BAR_WIDTH = 40
# A line for the rest of the table, and one above and one below the cards for marks.
_POSITION_HEIGHT = SMALL.height + 3
_LESSON_LINES = 4
_LOWEST_GRAPH = 4
_PILE_SHOWN = 3
_PILE_WIDTH = 18


def paint_progress(canvas: Canvas, box: Box, done: int, total: int, problem: str) -> None:
    palette = canvas.palette
    y = box.centred(1, 3).y
    if problem:
        for row, line in enumerate(canvas.wrap(problem, box.width - 4), y):
            canvas.centre(box, row, (line, palette.tones["bad"]))
        return
    filled = _BAR_WIDTH * done // max(1, total)
    words = f"Weighing each move: {done} of {total}" if total else "Checking the record"
    canvas.centre(box, y, (words, palette.strong))
    rest = "─" * (_BAR_WIDTH - filled)
    canvas.centre(box, y + 2, ("━" * filled, palette.accent), (rest, palette.faint))


def paint_review(
    canvas: Canvas,
    box: Box,
    replay: Replay,
    review: Review,
    me: int | None,
    at: int,
    go_to: Callable[[int], None],
    pending: Collection[int],
) -> None:
    """In a low window the graph gives way, and then the cards. The words always stay.

    `pending` has the numbers of the moves that the coach has yet to judge.
    """
    palette = canvas.palette
    box = box.centred(min(_LARGEST[0], box.width - 2), _LARGEST[1])
    told = review_text.verdict(replay, review, me, pending)
    verdict = [*canvas.wrap(" ".join(told), box.width)]
    for y, line in enumerate(verdict, box.y):
        canvas.put(box.x, y, line, palette.tones["quiet"])
    canvas.put(box.x, box.y, next(canvas.wrap(told[0], box.width)), palette.accent)
    if not review.moves:
        return
    move = review.moves[at]
    y = box.y + len(verdict)
    lesson = review_text.lesson(replay, review, move, me, pending)
    styles = [palette.tones["good" if number else "plain"] for number in range(len(lesson))]
    styled = zip(lesson, styles, strict=True)
    lines = [(part, style) for line, style in styled for part in canvas.wrap(line, box.width)]
    room = box.bottom - y - max(_LESSON_LINES, len(lines)) - _POSITION_HEIGHT
    if room - 2 >= _LOWEST_GRAPH:
        title = review_text.chance_name(replay.rules)
        canvas.put(box.x, y, f"{title[0].upper()}{title[1:]}", palette.strong)
        marks = {costly.number - 1: str(n) for n, costly in enumerate(review.costliest(), 1)}
        paint_graph(
            canvas, Box(box.x, y + 1, box.width, room - 2), review.chances, marks, at, go_to
        )
        _paint_costliest(canvas, box._replace(y=y + room - 1, height=1), review, move, go_to)
        y += room
    if room >= 0:
        _paint_position(canvas, Box(box.x, y, box.width, _POSITION_HEIGHT), replay, review, move)
        y += _POSITION_HEIGHT
    for row, span in enumerate(lines, y):
        canvas.put(box.x, row, *span)


def _paint_costliest(
    canvas: Canvas, row: Box, review: Review, shown: ReviewedMove, go_to: Callable[[int], None]
) -> None:
    palette = canvas.palette
    x = row.x
    for rank, move in enumerate(review.costliest(), 1):
        words = f" {rank}: move {move.number}, {move.grade} "
        end = canvas.put(x, row.y, words, palette.lit if move is shown else palette.tones["bad"])
        canvas.on_click(Box(x, row.y, end - x, 1), partial(go_to, move.number - 1))
        x = end + 1


def _paint_position(
    canvas: Canvas, box: Box, replay: Replay, review: Review, move: ReviewedMove
) -> None:
    book = rulebook_for(replay.rules)
    painter = CardPainter(canvas, replay.rules, SMALL)
    view = view_of(book, replay.frames[move.frame - 1].position, review.seat)
    mine = view.seats[review.seat]
    y = box.y + 2
    canvas.put(box.x, box.y, "─" * box.width, canvas.palette.faint)
    canvas.spans(box.x, box.y, _rest_of_table(canvas, replay, view), box.width)
    painter.space(box.x, y)
    for number, card in enumerate(view.pile[-_PILE_SHOWN:]):
        painter.card(box.x + number * CORNER, y, card)
    cards = view.hand + mine.face_up if view.phase == "prepare" else view.hand or mine.face_up
    groups = by_rank(tuple(sorted(cards, key=book.order)))
    room = Box(box.x + _PILE_WIDTH, y, box.width - _PILE_WIDTH, SMALL.height)
    spots = spread(groups, [0] * len(groups), SMALL, room, room.x + room.width // 3)
    for spot in spots:
        paint_spot(painter, spot, y, set(), dull=False)
    for place, card in enumerate(() if cards else HIDDEN[: mine.face_down_count]):
        painter.card(room.x + place * (SMALL.width + 1), y, card)

    def mark(chosen: Move, row: int, arrow: str, words: Span) -> None:
        named = chosen.face_up if isinstance(chosen, Prepare) else getattr(chosen, "cards", ())
        columns = [
            spot.x + 2 if spot.stacked else spot.x + 2 + place * CORNER
            for spot in spots
            for place in sorted(places_of(named, spot.cards))
        ]
        columns = [box.x + 2] if isinstance(chosen, PickUp) else columns
        for x in columns:
            canvas.put(x, row, arrow, words[1])
        if columns:
            after = columns[-1] + 2
            fits = after + len(words[0]) <= box.right
            canvas.put(after if fits else columns[0] - 1 - len(words[0]), row, *words)

    tones = canvas.palette.tones
    agrees = move.best == move.played
    did = "picked up" if isinstance(move.played, PickUp) else "played"
    mark(move.played, y - 1, "▼", (did, tones["good" if agrees else "bad"]))
    if not agrees:
        mark(move.best, y + SMALL.height, "▲", ("better", tones["good"]))


def _rest_of_table(canvas: Canvas, replay: Replay, view: View) -> list[Span]:
    """The pile, the stock, and the cards that each seat has left, from the next to play."""
    assert view.seat is not None
    count = len(view.seats)
    seats = [(view.seat + step * view.direction) % count for step in range(1, count)]
    held = {n: s.hand_count + len(s.face_up) + s.face_down_count for n, s in enumerate(view.seats)}
    others = [f"{replay.players[seat]} has {held[seat]} in all" for seat in seats if held[seat]]
    pile = f"pile {len(view.pile)} "
    rest = " · ".join([f"stock {view.stock_count}", *others])
    return [(pile, canvas.palette.strong), (f"· {rest} ", canvas.palette.tones["quiet"])]
