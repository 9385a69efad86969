"""The help that `?` opens on every screen: how to play, the rules in use, and the keys."""

from collections.abc import Sequence
from typing import TypeAlias

from shithead_lan.game.rules.describe import explain, how_to_play
from shithead_lan.game.rules.model import Rules
from shithead_lan.ui.tui.base.dialogs import TextDialog
from shithead_lan.ui.tui.screens.keys import REACTIONS, first_key, key_lines

# A heading and its lines.
Part: TypeAlias = tuple[str, Sequence[str]]

_ABOUT_THE_SWAP = (
    "A good swap of face-up cards is already made for you as a game starts.",
    "Enter keeps it, ↑ and ↓ move a card, and d goes back to what was dealt.",
)
# Cards are chosen by keys of their own, which are in no row of the table of actions.
_CHOOSING_CARDS = (
    "← →      choose a rank, or type it: 2 to 9, t or 10, j, q, k, a",
    "↑ ↓      lay more or fewer of it, or type the rank again",
    "Enter    play the raised cards; a line under cards means they fit",
    "Mouse    click a card to raise it, and again to play",
    "Space    catch up with the table",
)


def table_keys(rules: Rules) -> list[str]:
    groups = ("In a game", "More in a game", "When somebody needs time")
    return [*_CHOOSING_CARDS, *key_lines(rules, *groups), *_keys_at_any_time(rules)]


def lobby_keys(rules: Rules) -> list[str]:
    groups = ("Between games", "More between games", "For the host")
    return [*key_lines(rules, *groups), *_keys_at_any_time(rules)]


def _keys_at_any_time(rules: Rules) -> list[str]:
    return [
        *key_lines(rules, "Questions", "At any time"),
        f"{' '.join(map(first_key, REACTIONS))}   react at once",
        "Esc      a menu of everything that you can do, leaving included",
    ]


def help_dialog(
    rules: Rules, keys: Sequence[str] = (), first: Part | None = None, deal: Sequence[str] = ()
) -> TextDialog:
    """`keys` are the card table's unless given. `deal` says why this table's deal is fair."""
    swap = _ABOUT_THE_SWAP if rules.table_cards else ()
    parts = [
        first or ("", ()),
        ("How to play", [*how_to_play(rules), *swap]),
        (f"These rules: {rules.name}", explain(rules)),
        ("The deal", deal),
        ("Keys", keys or table_keys(rules)),
    ]
    lines = [line for heading, text in parts if text for line in ("", heading, *text)]
    return TextDialog("Help", lines[1:], [heading for heading, _ in parts])
