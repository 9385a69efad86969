"""Paints the seats: a name, the table cards, a word on how the seat stands, and what it says."""

import math
from functools import partial

from shithead_lan.game.moves import Nominate
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import View
from shithead_lan.session.model.standings import GameSummary
from shithead_lan.ui.common.wording.replay_text import standing
from shithead_lan.ui.common.wording.status_text import bot_mark, seconds_until
from shithead_lan.ui.tui.canvas import Box, Span
from shithead_lan.ui.tui.state.animation import Location
from shithead_lan.ui.tui.state.selection import places_of
from shithead_lan.ui.tui.theme import it_badge
from shithead_lan.ui.tui.widgets.card import CORNER, SMALL, CardPainter
from shithead_lan.ui.tui.widgets.felt import Felt

FULL_HEIGHT = SMALL.height + 2
COMPACT_HEIGHT = 3
COMPACT_WIDTH = 20
_WIDEST = 32
# A longer row of table cards is fanned.
_LONGEST_SPREAD = 3
_SHORTEST_NAME = 8
_MOST_BACKS = 7
_DEMANDS = {"parry": " must parry! ", "wild": " nominated! "}


def full_width(rules: Rules) -> int:
    """The room that a seat needs to show its table cards as cards."""
    return max(COMPACT_WIDTH, _row_width(rules) + 2 * (rules.table_cards <= _LONGEST_SPREAD))


def _pitch(rules: Rules) -> int:
    return SMALL.width + 1 if rules.table_cards <= _LONGEST_SPREAD else CORNER


def _row_width(rules: Rules) -> int:
    return _pitch(rules) * (rules.table_cards - 1) + SMALL.width + 1


def others(view: View) -> list[int]:
    """In the order of play from my left."""
    count = len(view.seats)
    if view.seat is None:
        return [*range(count)]
    return [(view.seat + step) % count for step in range(1, count)]


def rows_needed(view: View, width: int, seat_width: int) -> int:
    return math.ceil(len(others(view)) / max(1, width // seat_width))


def way(view: View) -> str:
    return "→" if view.direction == 1 else "←"


def paint_others(felt: Felt, box: Box, compact: bool) -> None:
    view, seats = felt.view, others(felt.view)
    rows = rows_needed(
        view, box.width, COMPACT_WIDTH if compact else full_width(felt.painter.rules)
    )
    across, tall = math.ceil(len(seats) / rows), COMPACT_HEIGHT if compact else FULL_HEIGHT
    wide = min(_WIDEST, box.width // across)
    for number, seat in enumerate(seats):
        row, column = divmod(number, across)
        left = box.x + (box.width - min(across, len(seats) - row * across) * wide) // 2
        place = Box(left + column * wide, box.y + row * (tall + (not compact)), wide, tall)
        paint_seat(felt, place, seat)
        if number:
            felt.canvas.put(place.x - 1 + wide % 2, place.y, way(view), felt.canvas.palette.accent)


def paint_seat(felt: Felt, box: Box, seat: int) -> None:
    canvas = felt.canvas
    canvas.centre(box, box.y, *_name_plate(felt, seat, box.width - 3))
    cards = Box(box.x, box.y + 1, box.width, box.height - 2)
    if not felt.painter.rules.table_cards:
        _paint_held_cards(felt, cards, seat)
    elif box.height >= FULL_HEIGHT:
        _paint_table_cards(felt, cards, seat)
    else:
        _paint_table_chips(felt, cards, seat)
    canvas.centre(box, box.bottom - 1, _standing(felt, seat))
    _paint_bubble(felt, box, seat)
    for place in ("hand", "face_up", "face_down"):
        felt.locations[Location(place, seat)] = cards
    if Nominate(seat) in felt.snapshot.legal:
        canvas.on_click(box, partial(felt.controls.touch, Nominate(seat)))


def _paint_held_cards(felt: Felt, box: Box, seat: int) -> None:
    """With no table cards, a seat shows the backs of its hand."""
    count = min(felt.view.seats[seat].hand_count, _MOST_BACKS) * (seat != felt.view.seat)
    if box.height < SMALL.height:
        return felt.canvas.centre(box, box.y, ("▒" * count, felt.canvas.palette.back))
    painter = CardPainter(felt.canvas, felt.painter.rules, SMALL)
    left = box.centred(SMALL.width + 2 * (count - 1), 1).x
    for place in range(count):
        painter.back(left + 2 * place, box.y)
    return None


def _paint_table_cards(felt: Felt, box: Box, seat: int) -> None:
    """Each face-down card peeps out from under the face-up one that lies on it."""
    rules, cards = felt.painter.rules, felt.view.seats[seat]
    face_up, face_down = cards.face_up, felt.face_down(seat)
    if seat == felt.view.seat and not cards.hand_count:
        # The cards that I play from are drawn where my hand was.
        face_up, face_down = (), face_down if face_up else []
    painter, x = CardPainter(felt.canvas, rules, SMALL), box.centred(_row_width(rules), 1).x
    joining = places_of(felt.chosen_face_up(), face_up) if seat == felt.view.seat else set()
    for place in range(max(len(face_up), len(face_down))):
        left, turn = x + place * _pitch(rules), 0.0
        for card, turn in face_down[place : place + 1]:
            painter.turning(left + 1, box.y, card, turn)
        if place < len(face_up) and not turn:
            painter.card(left, box.y, face_up[place])
            if place in joining:
                felt.canvas.put(left + 2, box.y + SMALL.height - 1, "▲", felt.canvas.palette.accent)


def _paint_table_chips(felt: Felt, box: Box, seat: int) -> None:
    face_down = felt.face_down(seat)
    turned = [card for card, turn in face_down if turn > 0.5]
    faces, backs = turned or felt.view.seats[seat].face_up, len(face_down) - len(turned)
    widths = [felt.canvas.measure(felt.painter.corner(card)) for card in faces]
    gap = int(sum(widths) + len(faces) < box.width)
    wide = sum(widths) + gap * len(faces)
    # The line below counts the face-down cards, so they give way.
    backs = backs if wide + backs < box.width else 0
    x = box.centred(wide + backs, 1).x
    for card in faces:
        x = felt.painter.chip(x, box.y, (card,)) + gap
    felt.canvas.put(x, box.y, "▒" * backs, felt.canvas.palette.back)


def _name_plate(felt: Felt, seat: int, room: int) -> list[Span]:
    canvas, view, seat_info = felt.canvas, felt.view, felt.snapshot.seats[seat]
    palette, playing = (
        canvas.palette,
        seat not in view.out + view.departed and seat_info.presence == "here",
    )
    before, after, style = "", "", palette.strong if playing else palette.tones["quiet"]
    if felt.state.selection.pointed(felt.snapshot) == Nominate(seat):
        before, after, style = "►", "?◄", palette.alarm
    elif seat == view.turn != view.seat and view.phase != "prepare":
        before, after, style = " ► ", " ", palette.lit
    name = "You" if seat == view.seat else seat_info.name
    badge = it_badge(canvas.palette, "It")[0] * _is_it(felt, seat)
    room -= len(before + after + badge) + bool(badge)
    spare = room - min(canvas.measure(name), _SHORTEST_NAME)
    marks = (bot_mark(seat_info), " (bot)" * bool(seat_info.bot))
    mark = next((mark for mark in marks if len(mark) <= spare), "")
    name = canvas.shorten(name, room - len(mark))
    mark_style = style if before else palette.tones["quiet"]
    plate = [(before + name, style), (mark, mark_style._replace(bold=False)), (after, style)]
    return [*plate, (" " * bool(badge), palette.strong), (badge, palette.it)]


def _is_it(felt: Felt, seat: int) -> bool:
    result = felt.snapshot.result
    if result and felt.snapshot.stage == "over":
        # The title passes once the loser's cards are turned over.
        before = (felt.snapshot.summary or GameSummary()).previous_it
        return seat == (before if result.it is None or felt.pacer.revealed < 1 else result.it)
    return felt.snapshot.seats[seat].is_it


def _standing(felt: Felt, seat: int) -> Span:
    palette, seat_info, cards = (
        felt.canvas.palette,
        felt.snapshot.seats[seat],
        felt.view.seats[seat],
    )
    if gone := standing(felt.view, seat):
        return gone, palette.tones["good" if seat in felt.view.out else "quiet"]
    if seat_info.held_until:
        return f" away, held {seconds_until(seat_info.held_until)} s ", palette.alarm
    if seat_info.presence != "here":
        return seat_info.presence, palette.tones["bad"]
    if seat == felt.view.turn and felt.view.must in _DEMANDS:
        return _DEMANDS[felt.view.must], palette.alarm
    if any(turn for _, turn in felt.face_down(seat)):
        return "the blind cards", palette.tones["bad"]
    down = f", {cards.face_down_count} down" * bool(felt.painter.rules.table_cards)
    return f"{cards.hand_count} in hand{down}", palette.tones["quiet"]


def _paint_bubble(felt: Felt, box: Box, seat: int) -> None:
    """It covers the lower half of the cards, which repeats the upper, or else the counts."""
    canvas, bubble = felt.canvas, felt.pacer.bubbles.get(felt.snapshot.seats[seat].name)
    if bubble is None:
        return
    full, room = box.height >= FULL_HEIGHT, box.width - 3
    first, *rest = canvas.wrap(bubble.text, room) if full else [bubble.text]
    lines = [canvas.shorten(line, room) for line in (first, " ".join(rest)) if line]
    width = max(map(canvas.measure, lines), default=0) + 2
    place = box.centred(width, len(lines))._replace(y=box.bottom - len(lines) - full)
    canvas.fill(place, canvas.palette.bubble)
    for y, line in enumerate(lines, place.y):
        canvas.centre(place, y, (line, canvas.palette.bubble))
