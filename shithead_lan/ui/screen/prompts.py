"""What is asked of whom: the bar across the table, and the line under my cards."""

from shithead_lan.game.moves import Blind, Nominate, PickUp
from shithead_lan.game.view import View
from shithead_lan.limits import NAME_CHARACTERS
from shithead_lan.table.scene import Scene
from shithead_lan.ui.screen.canvas import Box, Canvas, Span
from shithead_lan.ui.screen.present import Present
from shithead_lan.ui.screen.selection import Swap
from shithead_lan.ui.table_talk import (
    BOT_FINISHES,
    MAYBE_OVER,
    absentee,
    out_of_reach,
    seconds_until,
    waiting_for_return,
)
from shithead_lan.ui.words import ANYTHING, Narrator, Told, bot_is_finishing

_PREPARED = "You are ready. Play starts when everybody has chosen."


def paint_prompt(canvas: Canvas, row: Box, present: Present, view: View) -> None:
    scene, palette = present.scene, canvas.palette
    mine = bool(scene.legal)
    ink = palette.lit if mine else palette.bar
    canvas.fill(row, ink)
    if not mine and not palette.solid:
        canvas.put(row.x, row.y, "─" * row.width, palette.faint)
    text, why = _my_prompt(scene, view) if mine else _their_prompt(canvas, scene, view)
    clock = f"  {seconds_until(scene.move_by)} s left" if scene.move_by else ""
    aside = f" ({why})" if why and canvas.measure(text + why + clock) + 5 <= row.width else ""
    spans: list[Span] = [(f" {text}", ink), (aside, ink._replace(bold=False)), (f"{clock} ", ink)]
    canvas.centre(row, row.y, *spans)


def _my_prompt(scene: Scene, view: View) -> tuple[str, str]:
    demand, why = Narrator.of(scene).demand(view)
    match scene.legal[0]:
        case _ if view.phase == "prepare":
            return "Choose three cards to lie face up", "they are played after your hand"
        case Nominate():
            return "Your turn: name who must play a magic card or pick up", ""
        case PickUp():
            return f"Your turn: nothing fits, so pick up. It needs {demand}", why
        case Blind() if demand == ANYTHING:
            return "Your turn: flip a card blind. Anything fits", why
        case Blind():
            return f"Your turn: flip a card blind. It needs {demand}", why
    assert view.seat is not None
    source = "" if view.seats[view.seat].hand_count else " from your face-up cards"
    return f"Your turn: play {demand}{source}", why


def _their_prompt(canvas: Canvas, scene: Scene, view: View) -> tuple[str, str]:
    narrator = Narrator.of(scene)
    if scene.cut_off:
        return MAYBE_OVER.rstrip("."), ""
    if away := absentee(scene):
        return waiting_for_return(away).rstrip("."), ""
    if scene.stage == "dealing":
        return "Dealing the stock and face-down cards again", narrator.shuffle(scene).rstrip(".")
    if view.phase == "over":
        return "Game over", ""
    if view.phase != "play" or view.turn is None:
        return narrator.waiting_for(view).rstrip("."), ""
    demand, why = narrator.demand(view)
    if view.turn == view.seat:
        return f"Next: {demand}", why
    return f"{canvas.shorten(narrator.who(view.turn), NAME_CHARACTERS)} to play {demand}", why


def cut_off_question(scene: Scene) -> str:
    return f"{out_of_reach(scene)} Wait, go on without them (g) or leave (Esc)."


def remark(present: Present) -> Told:
    """The line under my cards: what most needs saying."""
    scene, narrator = present.scene, Narrator.of(present.scene)
    if present.remark:
        return present.remark
    if scene.cut_off:
        return Told(cut_off_question(scene), "bad")
    if vote := scene.drop_vote:
        how = "You voted" if vote.mine else "Press v"
        name = scene.chairs[vote.seat].name
        return Told(f"{how} to drop {name} for stalling ({vote.votes} of {vote.needed}).", "twist")
    if bot_is_finishing(present.newest):
        return Told(BOT_FINISHES + " Space skips ahead." * present.pacer.behind, "twist")
    if present.swap:
        return Told(_swap_advice(narrator, present.swap) if scene.legal else _PREPARED)
    if present.pacer.behind:
        return Told("Space skips ahead.", "quiet")
    if move := present.selection.move(scene):
        cards = getattr(move, "cards", ())
        powers = dict.fromkeys(power for card in cards for power in narrator.powers(card))
        note = f" ({', '.join(powers)})" if powers and not isinstance(move, PickUp) else ""
        return Told(f"Enter: {narrator.move(move)}{note}")
    return Told(scene.status, "quiet")


def _swap_advice(narrator: Narrator, swap: Swap) -> str:
    chosen = swap.move().face_up
    if extra := len(chosen) - len(swap.dealt):
        return f"Now move {abs(extra)} to {'your hand' if extra > 0 else 'the face-up row'}."
    if sorted(chosen) != sorted(swap.suggested):
        return f"Enter: {narrator.move(swap.move())}"
    if given := narrator.cards(card for card in chosen if card not in swap.dealt):
        return f"Swapped for you: {given} now face up. Enter accepts; d undoes it."
    return "These three are good face-up cards. Enter keeps them."
