"""Paints my side of the table: my seat, and the cards that I play from."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from shithead_lan.game.cards import RANK_OF, SLOT_OF
from shithead_lan.game.moves import Blind, HighOrLow, Jump, Nominate, Play
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.text import counted
from shithead_lan.ui.common.move_choice import cards_in_use
from shithead_lan.ui.common.wording.narrator import Narrator
from shithead_lan.ui.tui.canvas import Box, Canvas
from shithead_lan.ui.tui.state.animation import Location
from shithead_lan.ui.tui.state.selection import Cards, by_rank, places_of
from shithead_lan.ui.tui.widgets.card import CORNER, CardPainter, Size
from shithead_lan.ui.tui.widgets.felt import Felt
from shithead_lan.ui.tui.widgets.seats import FULL_HEIGHT, full_width, paint_seat

# Above the cards a row to raise them into, and below, one for marks and one for words.
MARGINS = 3
_NARROW_CAPTION = len("Hand ")
_WIDE_CAPTION = len(" Your hand ")


class Spot(NamedTuple):
    """Where one rank lies. `width` is what shows of it."""

    cards: Cards
    x: int
    width: int
    stacked: bool


def _fanned(groups: list[Cards], size: Size) -> list[int]:
    return [size.width + CORNER * (len(group) - 1) for group in groups]


def _labelled(groups: list[Cards], labels: list[int], size: Size) -> list[int]:
    """The room that each rank takes with words of these widths beneath it."""
    widths = zip(_fanned(groups, size), labels, strict=True)
    return [max(width, label + 1) + 1 for width, label in widths]


def spread(
    groups: list[Cards], labels: list[int], size: Size, room: Box, around: int
) -> list[Spot]:
    """Lays out a hand: spread when there is room, and a stack for each rank when there is not.

    `labels` has the width that each rank would like for the words beneath it. The hand is centred
    on the column `around`, as nearly as the room allows.
    """

    def start(width: int) -> int:
        return max(room.x, min(around - width // 2, room.right - width))

    fanned = _fanned(groups, size)
    for slots in (_labelled(groups, labels, size), [width + 1 for width in fanned], fanned):
        if sum(slots) <= room.width:
            x = start(sum(slots))
            spots = []
            for group, width, slot in zip(groups, fanned, slots, strict=True):
                spots.append(Spot(group, x + (slot - width) // 2, width, False))
                x += slot
            return spots
    pitch = max(
        CORNER - 1, min(size.width + 1, (room.width - size.width) // max(1, len(groups) - 1))
    )
    x = start(size.width + pitch * (len(groups) - 1))
    shown = min(pitch + 1, size.width)
    return [Spot(group, x + n * pitch, shown, True) for n, group in enumerate(groups)]


def paint_spot(painter: CardPainter, spot: Spot, y: int, raised: set[int], dull: bool) -> list[Box]:
    """Draws one rank, the places in `raised` a row higher. Returns where its cards lie."""
    stacked = spot.stacked and len(spot.cards) > 1
    boxes = []
    for place, card in enumerate(spot.cards[:1] if stacked else spot.cards):
        is_raised = bool(raised) if stacked else place in raised
        box = painter.box(spot.x + place * CORNER, y - 1 if is_raised else y)
        # Whatever of the card before would stick out above or below this one.
        painter.canvas.fill(
            box._replace(y=y - 1, height=box.height + 1), painter.canvas.palette.ground
        )
        if stacked:
            painter.stack(box.x, box.y, spot.cards, dull)
        else:
            painter.card(box.x, box.y, card, dull)
        boxes.append(box)
    return boxes


def paint_mine(felt: Felt, box: Box) -> None:
    """My table cards, a line, and then the cards that I play from, with a caption."""
    me = felt.view.seat
    assert me is not None
    painter = felt.painter
    top = box.y + (box.height - FULL_HEIGHT) // 2
    seat = Box(box.x, top, full_width(painter.rules), FULL_HEIGHT)
    paint_seat(felt, seat, me)
    for y in range(box.y, box.bottom):
        felt.canvas.put(seat.right, y, "│", felt.canvas.palette.faint)
    left = seat.right + 1 + _NARROW_CAPTION
    room = Box(left, box.y + 1, box.right - left, painter.size.height)
    middle = room._replace(x=0, width=felt.canvas.box.width)
    for place in ("hand", "face_up", "face_down"):
        felt.locations[Location(place, me)] = middle
    cards = cards_in_use(felt.snapshot)
    if cards:
        _paint_hand(felt, room, cards)
    elif not felt.view.seats[me].hand_count:
        _paint_blind(felt, room, me)


def _paint_caption(felt: Felt, room: Box, first_x: int) -> None:
    """Says which of my cards these are, to the left of the first one."""
    assert felt.view.seat is not None
    mine = felt.view.seats[felt.view.seat]
    if mine.hand_count:
        wide = ("Your hand", counted(mine.hand_count, "card"))
        narrow = ("Hand", str(mine.hand_count))
    elif mine.face_up:
        wide = ("Face up", "no hand")
        narrow = ("Face", "up")
    else:
        wide = ("Face down", "")
        narrow = ("Face", "down")
    fits = first_x - room.x + _NARROW_CAPTION > max(map(len, wide)) + 1
    title, note = wide if fits else narrow
    x = first_x - max(len(title), len(note)) - 1
    y = room.y + room.height // 2 - 1
    felt.canvas.put(x, y, title, felt.canvas.palette.strong)
    felt.canvas.put(x, y + 1, note, felt.canvas.palette.tones["quiet"])


def _lay_out(felt: Felt, room: Box, cards: Cards) -> tuple[list[Spot], list[str]]:
    """Where each rank lies, and its words: every power if there is room."""
    narrator = Narrator.of(felt.snapshot)
    size = felt.painter.size
    groups = by_rank(tuple(sorted(cards, key=rulebook_for(felt.painter.rules).order)))
    labels = [narrator.label(group) for group in groups]
    beside_caption = room.width - (_WIDE_CAPTION - _NARROW_CAPTION)
    if sum(_labelled(groups, [0] * len(groups), size)) <= beside_caption:
        room = room._replace(x=room.right - beside_caption, width=beside_caption)
    if sum(_labelled(groups, [*map(len, labels)], size)) > room.width:
        labels = [narrator.brief_label(group) for group in groups]
    return spread(groups, [*map(len, labels)], size, room, felt.canvas.box.width // 2), labels


def _paint_hand(felt: Felt, room: Box, cards: Cards) -> None:
    snapshot = felt.snapshot
    canvas = felt.canvas
    animation = felt.pacer.animation
    me = felt.view.seat
    now = felt.pacer.now
    flights = [flight for flight in animation.flights(now) if flight.card not in SLOT_OF]
    for flight in flights:
        # A card leaves from where it lay, and makes for where it will lie.
        leaves = flight.source.seat == me
        if leaves or flight.target.seat == me:
            spots, _ = _lay_out(felt, room, (*cards, flight.card) if leaves else cards)
            x = next((spot.x for spot in spots if flight.card in spot.cards), room.x)
            location = (flight.source if leaves else flight.target)._replace(card=flight.card)
            felt.locations[location] = felt.painter.box(x, room.y)
    if not (snapshot.legal or snapshot.jumps):
        arriving = animation.arriving(Location("hand", me), now)
        cards = tuple((Counter(cards) - Counter(arriving)).elements())
    spots, labels = _lay_out(felt, room, cards)
    if spots:
        _paint_caption(felt, room, spots[0].x)
    offered = snapshot.legal or snapshot.jumps
    plays = (move.cards for move in offered if isinstance(move, Play | Jump))
    playable = {RANK_OF[card] for cards in plays for card in cards}
    deciding = bool(offered) and not isinstance(offered[0], Nominate | HighOrLow)
    for spot in spots:
        fits = RANK_OF[spot.cards[0]] in playable
        _paint_rank(felt, spot, room.y, dull=deciding and not fits)
        if fits:
            canvas.put(spot.x + 1, room.bottom, "━" * max(2, spot.width - 2), canvas.palette.accent)
    _paint_labels(canvas, room.bottom + 1, spots, labels)


def _paint_rank(felt: Felt, spot: Spot, y: int, dull: bool) -> None:
    canvas = felt.canvas
    controls = felt.controls
    raised = places_of(felt.state.selection.cards(felt.snapshot), spot.cards)
    boxes = paint_spot(felt.painter, spot, y, raised, dull)
    for place, box in enumerate(boxes):
        touch = partial(controls.touch_card, spot.cards[place], place in raised)
        whole = partial(controls.touch_stack, spot.cards, bool(raised))
        canvas.on_click(box, whole if spot.stacked else touch)
        if box.y < y:
            count = str(len(raised)) if len(boxes) < len(spot.cards) else ""
            x = box.x + (spot.width // 2 if len(boxes) == 1 else 2)
            canvas.put(x - len(count), box.bottom, f"▲{count}", canvas.palette.accent)


def _paint_labels(canvas: Canvas, y: int, spots: list[Spot], labels: list[str]) -> None:
    """Each power in words where they fit between the neighbours' words, or else a star."""
    free_from = 0
    marked = [(spot, label) for spot, label in zip(spots, labels, strict=True) if label]
    for number, (spot, label) in enumerate(marked):
        following = marked[number + 1][0] if number + 1 < len(marked) else None
        limit = following.x + following.width // 2 - 1 if following else canvas.box.width
        x = spot.x + (spot.width - len(label) + 1) // 2
        if (
            x < free_from
            or x + len(label) > limit
            or (spot.stacked and len(label) > 2 * spot.width)
        ):
            x = spot.x + spot.width // 2
            label = "*"
        free_from = canvas.put(x, y, label, canvas.palette.tones["twist"]) + 1


def _paint_blind(felt: Felt, room: Box, me: int) -> None:
    painter = felt.painter
    canvas = felt.canvas
    cards = felt.face_down(me)
    pitch = min(painter.size.width + 2, room.width // max(1, len(cards)))
    left = max(room.x, canvas.box.centred(len(cards) * pitch - 2, 1).x)
    if cards:
        _paint_caption(felt, room, left)
    for index, (card, turn) in enumerate(cards):
        pointed = felt.state.selection.pointed(felt.snapshot) == Blind(index)
        box = painter.box(left + index * pitch, room.y - 1 if pointed else room.y)
        painter.turning(box.x, box.y, card, turn)
        if Blind(index) in felt.snapshot.legal:
            canvas.on_click(box, partial(felt.controls.touch, Blind(index)))
            canvas.centre(box, room.bottom, (str(index + 1), canvas.palette.accent))
        if pointed:
            canvas.centre(box, room.bottom - 1, ("▲", canvas.palette.accent))
