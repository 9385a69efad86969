"""A finished game in words, for both forms of replay."""

from shithead_lan.game.cards import SLOT_OF
from shithead_lan.game.position import Position
from shithead_lan.game.replay import Replay
from shithead_lan.game.view import View
from shithead_lan.text import listed
from shithead_lan.ui.common.wording.narrator import Narrator, StyledText
from shithead_lan.ui.common.wording.status_text import ordinal

UNKNOWN = "is a card that was never revealed"


def tell_frame(replay: Replay, at: int) -> list[StyledText]:
    frame = replay.frames[at]
    narrator = Narrator(replay.rules, replay.players, None)
    told = list(narrator.tell(frame.events))
    if at == 0:
        told.insert(0, StyledText(f"{replay.players[frame.position.dealer]} dealt."))
    elif not frame.events:
        told.append(StyledText("A jump was declined."))
    if frame.note:
        told.append(StyledText(f"Note: {frame.note}"))
    if frame.position.ending == "stalemate":
        idle = f"{frame.position.idle} moves in a row made no progress"
        told.append(StyledText(f"Stalemate: {idle}, so the fewest cards win."))
    ranking = frame.position.ranking
    if ranking:
        places = (f"{ordinal(place)} {replay.players[seat]}" for place, seat in enumerate(ranking))
        told.append(StyledText(f"The game is over: {listed(places)}.", "good"))
    return told


def has_unknown_cards(position: Position) -> bool:
    held = (card for seat in position.seats for card in (*seat.hand, *seat.face_down))
    return any(card in SLOT_OF for card in (*held, *position.stock))


def standing(position: Position | View, seat: int) -> str:
    """Nothing for a seat that is still in."""
    if seat in position.out:
        return f"out {ordinal(position.out.index(seat))}"
    return "left the game" if seat in position.departed else ""
