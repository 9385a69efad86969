"""The middle of the table: stock, pile and burned cards, and what is asked of whom."""

from functools import partial

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import Blind, Chance, Nominate, PickUp
from shithead_lan.game.view import View
from shithead_lan.table.scene import Scene
from shithead_lan.text import listed
from shithead_lan.ui.screen.canvas import Box, Canvas, Span
from shithead_lan.ui.screen.cards import CORNER, Deck
from shithead_lan.ui.screen.controls import Controls
from shithead_lan.ui.screen.present import Present
from shithead_lan.ui.screen.selection import Swap
from shithead_lan.ui.table_talk import CUT_OFF, seconds_until
from shithead_lan.ui.words import ANYTHING, Narrator, Told

# A row above the cards for headlines, and one below for counts.
MARGINS = 2
_PILE_SHOWN = 4
_CAPTION = 10


def paint_middle(deck: Deck, box: Box, present: Present, view: View, controls: Controls) -> None:
    canvas, palette, (width, height) = deck.canvas, deck.canvas.palette, deck.size
    fan = width + CORNER * (_PILE_SHOWN - 1)
    box = box.centred(fan + 2 * max(_CAPTION, width) + width + 2, height + MARGINS)
    y, side = box.y + 1, max(_CAPTION, width)
    stock, burned = Box(box.x, y, side, height), Box(box.right - side, y, side, height)
    for place, name, count in (
        (stock, "stock", view.stock_count),
        (burned, "burned", len(view.burned)),
    ):
        x = place.centred(width, height).x
        if count:
            deck.back(x, y, burned=place is burned)
        else:
            deck.space(x, y)
        canvas.centre(place, y + height, (f"{name} {count}", palette.tones["quiet"]))

    shown = (present.afterimage or view.pile)[-_PILE_SHOWN:]
    pile = box.centred(width + CORNER * max(0, len(shown) - 1), height)
    if not shown:
        deck.space(pile.x, y)
    for number, card in enumerate(shown):
        covered = not present.afterimage and number < _judged_from(view, shown)
        deck.card(pile.x + number * CORNER, y, card, dull=covered)
    gone = "burning" if "burn" in present.headlines.values() else "picked up"
    caption = gone if present.afterimage else f"pile {len(view.pile)}"
    canvas.centre(box, y + height, (caption, palette.strong))
    if headlines := " ".join(present.headlines):
        hot = any(tone in ("burn", "bad") for tone in present.headlines.values())
        canvas.centre(box, box.y, (f"  {headlines}  ", palette.alarm if hot else palette.lit))
    if present.scene.legal:
        canvas.on_click(pile, controls.confirm)
    if Chance() in present.scene.legal:
        canvas.on_click(stock, partial(controls.choose, Chance()))


def _judged_from(view: View, shown: tuple[Card, ...]) -> int:
    """The cards that count are the top, those that lie on it, and the run of its rank beneath."""
    if view.top not in shown:
        return 0
    first = len(shown) - 1 - shown[::-1].index(view.top)
    while first and RANK_OF[shown[first - 1]] == RANK_OF[view.top]:
        first -= 1
    return first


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
    if scene.stage == "dealing":
        return f"Dealing the unseen cards again. {narrator.shuffle(scene)}", ""
    if view.phase == "over":
        return "Game over", ""
    if view.phase != "play" or view.turn is None:
        return narrator.waiting_for(view).rstrip("."), ""
    demand, why = narrator.demand(view)
    return f"{canvas.shorten(narrator.who(view.turn), 24)} to play {demand}", why


def remark(present: Present) -> Told:
    """The line under my cards: what most needs saying."""
    scene, narrator = present.scene, Narrator.of(present.scene)
    if present.remark:
        return present.remark
    if scene.cut_off:
        return Told(f"{CUT_OFF} Wait, or press g.", "bad")
    if vote := scene.drop_vote:
        how = "You voted" if vote.mine else "Press v"
        name = scene.chairs[vote.seat].name
        return Told(f"{how} to drop {name} for stalling ({vote.votes} of {vote.needed}).", "twist")
    if present.swap and scene.legal:
        return Told(_swap_advice(narrator, present.swap))
    if present.pacer.behind:
        return Told("Space skips ahead.", "quiet")
    if move := present.selection.move(scene):
        cards = getattr(move, "cards", ())
        powers = dict.fromkeys(power for card in cards for power in narrator.powers(card))
        note = f" ({listed(powers)})" if powers and not isinstance(move, PickUp) else ""
        return Told(f"Enter: {narrator.move(move)}{note}")
    return Told(scene.status or ("A bot is playing your seat." if scene.autopilot else ""), "quiet")


def _swap_advice(narrator: Narrator, swap: Swap) -> str:
    chosen = swap.move().face_up
    if extra := len(chosen) - len(swap.dealt):
        return f"Now move {abs(extra)} {'down to your hand' if extra > 0 else 'up'}."
    if sorted(chosen) != sorted(swap.suggested):
        return f"Enter: {narrator.move(swap.move())}"
    taken = narrator.cards(card for card in swap.dealt if card not in chosen)
    given = narrator.cards(card for card in chosen if card not in swap.dealt)
    if not (taken and given):
        return "Suggested: keep these face up. Press Enter if you agree."
    return f"Suggested swap: {given} up, {taken} down. Press Enter if you agree."
