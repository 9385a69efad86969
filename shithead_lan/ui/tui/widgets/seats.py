"""Paints the seats: a name, the table cards, a word on how the seat stands, and what it says."""

import math
from functools import partial

from shithead_lan.game.moves import Nominate
from shithead_lan.game.rules.describe import loser_title
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.view import View
from shithead_lan.session.model.standings import GameSummary
from shithead_lan.ui.common.wording.replay_text import standing
from shithead_lan.ui.common.wording.status_text import bot_mark, seconds_until
from shithead_lan.ui.tui.canvas import Box, Span
from shithead_lan.ui.tui.state.animation import Location
from shithead_lan.ui.tui.state.selection import places_of
from shithead_lan.ui.tui.theme import CellStyle, it_badge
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
    margins = 2 if rules.table_cards <= _LONGEST_SPREAD else 0
    return max(COMPACT_WIDTH, _row_width(rules) + margins)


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
    view = felt.view
    seats = others(felt.view)
    rows = rows_needed(
        view, box.width, COMPACT_WIDTH if compact else full_width(felt.painter.rules)
    )
    across = math.ceil(len(seats) / rows)
    tall = COMPACT_HEIGHT if compact else FULL_HEIGHT
    pitch = tall if compact else tall + 1
    wide = min(_WIDEST, box.width // across)
    for number, seat in enumerate(seats):
        row, column = divmod(number, across)
        left = box.x + (box.width - min(across, len(seats) - row * across) * wide) // 2
        place = Box(left + column * wide, box.y + row * pitch, wide, tall)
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
    notable = _standing(felt, seat)
    if notable:
        canvas.centre(box, box.bottom - 1, notable)
    elif seat == felt.view.seat:
        _paint_my_captions(felt, box, seat)
    else:
        canvas.centre(box, box.bottom - 1, (_counts(felt, seat), canvas.palette.tones["quiet"]))
    _paint_bubble(felt, box, seat)
    for place in ("hand", "face_up", "face_down"):
        felt.locations[Location(place, seat)] = cards
    if Nominate(seat) in felt.snapshot.legal:
        canvas.on_click(box, partial(felt.controls.touch, Nominate(seat)))


def _paint_my_captions(felt: Felt, box: Box, me: int) -> None:
    """Names the table cards at my seat. Those that I play from have a caption of their own."""
    canvas = felt.canvas
    cards = felt.view.seats[me]
    quiet = canvas.palette.tones["quiet"]
    y = box.bottom - 1
    if cards.hand_count and cards.face_up:
        canvas.centre(box, y, (f"{len(cards.face_up)} face up, on", quiet))
        y += 1
    if cards.face_down_count and (cards.hand_count or cards.face_up):
        canvas.centre(box, y, (f"{cards.face_down_count} face down", quiet))


def _paint_held_cards(felt: Felt, box: Box, seat: int) -> None:
    """With no table cards, a seat shows the backs of its hand."""
    count = 0 if seat == felt.view.seat else min(felt.view.seats[seat].hand_count, _MOST_BACKS)
    if box.height < SMALL.height:
        return felt.canvas.centre(box, box.y, ("▒" * count, felt.canvas.palette.back))
    painter = CardPainter(felt.canvas, felt.painter.rules, SMALL)
    left = box.centred(SMALL.width + 2 * (count - 1), 1).x
    for place in range(count):
        painter.back(left + 2 * place, box.y)
    return None


def _paint_table_cards(felt: Felt, box: Box, seat: int) -> None:
    """Each face-down card peeps out from under the face-up one that lies on it."""
    rules = felt.painter.rules
    cards = felt.view.seats[seat]
    face_up = cards.face_up
    face_down = felt.face_down(seat)
    if seat == felt.view.seat and not cards.hand_count:
        # The cards that I play from are drawn where my hand was.
        if not face_up:
            return
        face_up = ()
    painter = CardPainter(felt.canvas, rules, SMALL)
    x = box.centred(_row_width(rules), 1).x
    joining = places_of(felt.chosen_face_up(), face_up) if seat == felt.view.seat else set()
    for place in range(max(len(face_up), len(face_down))):
        left = x + place * _pitch(rules)
        turn = 0.0
        for card, turn in face_down[place : place + 1]:
            painter.turning(left + 1, box.y, card, turn)
        if place < len(face_up) and not turn:
            painter.card(left, box.y, face_up[place])
            if place in joining:
                felt.canvas.put(left + 2, box.y + SMALL.height - 1, "▲", felt.canvas.palette.accent)


def _paint_table_chips(felt: Felt, box: Box, seat: int) -> None:
    face_down = felt.face_down(seat)
    turned = [card for card, turn in face_down if turn > 0.5]
    faces = turned or felt.view.seats[seat].face_up
    backs = len(face_down) - len(turned)
    widths = [felt.canvas.measure(felt.painter.corner(card)) for card in faces]
    gap = 1 if sum(widths) + len(faces) < box.width else 0
    wide = sum(widths) + gap * len(faces)
    # The line below counts the face-down cards, so they give way.
    backs = backs if wide + backs < box.width else 0
    x = box.centred(wide + backs, 1).x
    for card in faces:
        x = felt.painter.chip(x, box.y, (card,)) + gap
    felt.canvas.put(x, box.y, "▒" * backs, felt.canvas.palette.back)


def _name_plate(felt: Felt, seat: int, room: int) -> list[Span]:
    """In little room the mark of a bot gives way first, then the title, and then the name."""
    canvas = felt.canvas
    palette = canvas.palette
    info = felt.snapshot.seats[seat]
    before, after, style = _pointers(felt, seat)
    name = "You" if seat == felt.view.seat else info.name
    room -= len(before + after)
    least = min(canvas.measure(name), _SHORTEST_NAME)
    badge: list[Span] = []
    if _is_it(felt, seat):
        title = loser_title(felt.painter.rules).removeprefix("the ")
        if len(f" [{title}]") > room - least:
            title = title[0].upper()
        badge = [(" ", palette.strong), it_badge(palette, title)]
        room -= len(f" [{title}]")
    marks = (bot_mark(info), " (bot)") if info.bot else ()
    mark = next((mark for mark in marks if len(mark) <= room - least), "")
    mark_style = style if before else palette.tones["quiet"]
    return [
        (before + canvas.shorten(name, room - len(mark)), style),
        (mark, mark_style._replace(bold=False)),
        (after, style),
        *badge,
    ]


def _pointers(felt: Felt, seat: int) -> tuple[str, str, CellStyle]:
    """What stands before and after a seat's name, and the style of all three."""
    view = felt.view
    palette = felt.canvas.palette
    if felt.state.selection.pointed(felt.snapshot) == Nominate(seat):
        return "►", "?◄", palette.alarm
    if seat == view.turn != view.seat and view.phase != "prepare":
        return " ► ", " ", palette.lit
    if seat in view.out + view.departed or felt.snapshot.seats[seat].presence != "here":
        return "", "", palette.tones["quiet"]
    return "", "", palette.strong


def _is_it(felt: Felt, seat: int) -> bool:
    result = felt.snapshot.result
    if result and felt.snapshot.stage == "over":
        # The title passes once the loser's cards are turned over.
        before = (felt.snapshot.summary or GameSummary()).previous_it
        return seat == (before if result.it is None or felt.pacer.revealed < 1 else result.it)
    return felt.snapshot.seats[seat].is_it


def _standing(felt: Felt, seat: int) -> Span | None:
    """What there is to say of a seat that matters more than how many cards it has."""
    palette = felt.canvas.palette
    info = felt.snapshot.seats[seat]
    gone = standing(felt.view, seat)
    if seat in felt.snapshot.given_up:
        gone = "gave up"
    if gone:
        return gone, palette.tones["good" if seat in felt.view.out else "quiet"]
    if info.held_until:
        return f" away, held {seconds_until(info.held_until)} s ", palette.alarm
    if info.presence != "here":
        return info.presence, palette.tones["bad"]
    if seat == felt.view.turn and felt.view.must in _DEMANDS:
        return _DEMANDS[felt.view.must], palette.alarm
    if any(turn for _, turn in felt.face_down(seat)):
        return "face-down cards", palette.tones["bad"]
    return None


def _counts(felt: Felt, seat: int) -> str:
    cards = felt.view.seats[seat]
    down = f", {cards.face_down_count} down" if felt.painter.rules.table_cards else ""
    return f"{cards.hand_count} in hand{down}"


def _paint_bubble(felt: Felt, box: Box, seat: int) -> None:
    """It covers the lower half of the cards, which repeats the upper, or else the counts."""
    canvas = felt.canvas
    bubble = felt.pacer.bubbles.get(felt.snapshot.seats[seat].name)
    if bubble is None:
        return
    full = box.height >= FULL_HEIGHT
    room = box.width - 3
    first, *rest = canvas.wrap(bubble.text, room) if full else [bubble.text]
    lines = [canvas.shorten(line, room) for line in (first, " ".join(rest)) if line]
    width = max(map(canvas.measure, lines), default=0) + 2
    bottom = box.bottom - 1 if full else box.bottom
    place = box.centred(width, len(lines))._replace(y=bottom - len(lines))
    canvas.fill(place, canvas.palette.bubble)
    for y, line in enumerate(lines, place.y):
        canvas.centre(place, y, (line, canvas.palette.bubble))
