"""Paints the wait for a table or a deal: a deck being riffled, and who has shuffled."""

import time

from shithead_lan.limits import NAME_CHARACTERS
from shithead_lan.session.model.snapshot import Shuffling, Snapshot
from shithead_lan.ui.common.prompts import prompt_for, waiting_for_absent
from shithead_lan.ui.tui.canvas import Box, Canvas, Span
from shithead_lan.ui.tui.screens.keys import first_key
from shithead_lan.ui.tui.state.view_state import ViewState
from shithead_lan.ui.tui.widgets.card import SMALL, CardPainter
from shithead_lan.ui.tui.widgets.event_log import paint_log

_RIFFLED = 7
_RIFFLES_A_SECOND = 5


def paint_waiting(canvas: Canvas, box: Box, state: ViewState) -> None:
    """A deck being riffled, over what is being waited for."""
    snapshot = state.snapshot
    shufflers = []
    if snapshot.shuffling and not _is_throwing(snapshot):
        shufflers = _shufflers(canvas, snapshot.shuffling)
    words = _words(canvas, snapshot, min(70, box.width - 2))
    place = box.centred(box.width, SMALL.height + len(words) + len(shufflers) + 5)
    _paint_deck(canvas, place, state)
    y = place.y + SMALL.height + 2
    for span in words:
        canvas.centre(box, y, span)
        y += 1
    for row, span in enumerate(shufflers, y + 1):
        canvas.centre(box, row, span)
    paint_log(canvas, Box(box.x + 2, box.bottom - 2, box.width - 4, 2), state.log)


def _paint_deck(canvas: Canvas, box: Box, state: ViewState) -> None:
    painter = CardPainter(canvas, state.snapshot.rules, SMALL)
    left = box.centred(_RIFFLED * SMALL.width, 1).x
    moving = state.pacer.motion and state.pacer.pace
    lifted = int(time.monotonic() * _RIFFLES_A_SECOND) % _RIFFLED if moving else None
    for number in range(_RIFFLED):
        painter.back(left + number * SMALL.width, box.y if number == lifted else box.y + 1)


def _words(canvas: Canvas, snapshot: Snapshot, width: int) -> list[Span]:
    palette = canvas.palette
    if not snapshot.must_throw:
        return [(line, palette.strong) for line in canvas.wrap(_waiting_status(snapshot), width)]
    prompt = prompt_for(snapshot)
    keys = "   ".join(f"[{first_key(offer.action)}] {offer.action.name}" for offer in prompt.offers)
    question = [(f" {line} ", palette.lit) for line in canvas.wrap(prompt.sentence(), width)]
    return [*question, (keys, palette.accent)]


def _is_throwing(snapshot: Snapshot) -> bool:
    """Whether rock, paper, scissors has yet to decide who deals."""
    return snapshot.must_throw or (snapshot.waiting is not None and snapshot.waiting.why == "throw")


def _waiting_status(snapshot: Snapshot) -> str:
    absent = waiting_for_absent(snapshot)
    if absent:
        return absent.sentence()
    if _is_throwing(snapshot):
        return prompt_for(snapshot).sentence()
    return snapshot.status or ("Shuffling" if snapshot.stage == "dealing" else "Taking a seat")


def _shufflers(canvas: Canvas, shuffling: Shuffling) -> list[Span]:
    palette = canvas.palette
    names = [canvas.shorten(peer, NAME_CHARACTERS) for peer in shuffling.peers]
    widest = max(map(canvas.measure, names), default=0)
    lines: list[Span] = []
    for number, name in enumerate(names):
        padded = name + " " * (widest - canvas.measure(name))
        if number < shuffling.done:
            lines.append((f"√ {padded}  shuffled ", palette.tones["good"]))
        elif number == shuffling.done:
            lines.append((f"► {padded}  shuffling", palette.accent))
        else:
            lines.append((f"  {padded}  waiting  ", palette.tones["quiet"]))
    return lines
