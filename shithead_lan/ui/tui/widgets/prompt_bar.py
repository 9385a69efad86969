"""What is asked of whom: the bar across the table, and the line under my cards."""

from shithead_lan.game.moves import HighOrLow, Move, PickUp
from shithead_lan.ui.common.prompts import Prompt, jump_prompt, prompt_for
from shithead_lan.ui.common.situation import is_paused, only_bots_are_left
from shithead_lan.ui.common.wording.narrator import Narrator, StyledText
from shithead_lan.ui.common.wording.status_text import seconds_until
from shithead_lan.ui.tui.canvas import Box, Canvas, Span
from shithead_lan.ui.tui.state.selection import is_allowed
from shithead_lan.ui.tui.state.swap import Swap
from shithead_lan.ui.tui.state.view_state import ViewState

_PREPARED = "You are ready. Play starts when everybody has chosen."


def prompt(state: ViewState) -> Prompt:
    """What the bar says. An offer to jump in takes it, since the bar lies just above the hand."""
    snapshot = state.snapshot
    if not snapshot.jumps:
        return prompt_for(snapshot)
    offer = jump_prompt(snapshot)
    jump = Narrator.of(snapshot).move(state.selection.jump(snapshot))
    return offer._replace(text=f"{offer.text}  [Tab] {jump}")


def paint_prompt(canvas: Canvas, row: Box, prompt: Prompt) -> None:
    """The aside gives way first, and then the end of the text, but never the clock."""
    palette = canvas.palette
    style = palette.alarm if prompt.tone == "bad" else palette.bar
    if prompt.mine:
        style = palette.lit
    canvas.fill(row, style)
    if style == palette.bar and not palette.solid:
        canvas.put(row.x, row.y, "─" * row.width, palette.faint)
    clock = "" if prompt.until is None else f"  {seconds_until(prompt.until)} s left"
    room = row.width - len(clock) - 2
    aside = f" ({prompt.why})" if prompt.why else ""
    if canvas.measure(prompt.text + aside) > room:
        aside = ""
    text = canvas.shorten(prompt.text, room)
    spans: list[Span] = [
        (f" {text}", style),
        (aside, style._replace(bold=False)),
        (f"{clock} ", style),
    ]
    canvas.centre(row, row.y, *spans)


def paint_remark(canvas: Canvas, box: Box, said: StyledText) -> None:
    """At the foot of the box. A long remark takes the line above too."""
    lines = [*canvas.wrap(said.text, box.width - 2)]
    if len(lines) > 2:
        lines = [lines[0], " ".join(lines[1:])]
    style = canvas.palette.tones[said.tone]
    for y, line in enumerate(lines, box.bottom - len(lines)):
        canvas.fill(box._replace(y=y, height=1), canvas.palette.ground)
        canvas.centre(box, y, (f" {line} ", style))


def remark(state: ViewState) -> StyledText:
    """The line under my cards: what most needs saying."""
    snapshot = state.snapshot
    narrator = Narrator.of(state.snapshot)
    if state.remark:
        return state.remark
    if is_paused(snapshot):
        return StyledText("Nobody can move until the pause is over.", "quiet")
    if state.swap:
        return StyledText(_swap_advice(narrator, state.swap) if snapshot.legal else _PREPARED)
    if only_bots_are_left(snapshot):
        return StyledText("Only bots are left in. Enter skips to the result.", "quiet")
    if state.pacer.behind:
        return StyledText("Space skips ahead.", "quiet")
    if any(isinstance(move, HighOrLow) for move in snapshot.legal):
        return StyledText("↑ calls higher, and ↓ calls lower.")
    move = state.selection.move(snapshot)
    if move:
        if not is_allowed(snapshot, move):
            return StyledText("That does not fit. Choose an underlined card.", "quiet")
        return StyledText(f"Enter: {narrator.move(move)}{_powers_note(narrator, move)}")
    return StyledText(snapshot.status, "quiet")


def _powers_note(narrator: Narrator, move: Move) -> str:
    cards = () if isinstance(move, PickUp) else getattr(move, "cards", ())
    powers = dict.fromkeys(power for card in cards for power in narrator.powers(card))
    return f" ({', '.join(powers)})" if powers else ""


def _swap_advice(narrator: Narrator, swap: Swap) -> str:
    chosen = swap.move().face_up
    extra = len(chosen) - len(swap.dealt)
    if extra:
        return f"Now move {abs(extra)} to {'your hand' if extra > 0 else 'the face-up row'}."
    if sorted(chosen) != sorted(swap.suggested):
        return f"Enter: {narrator.move(swap.move())}"
    given = narrator.cards(card for card in chosen if card not in swap.dealt)
    if given:
        return f"Swapped for you: {given} now face up. Enter accepts; d undoes it."
    return "You were dealt good face-up cards. Enter keeps them."
