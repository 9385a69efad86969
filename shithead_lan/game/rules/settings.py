"""The settings that hold a word or a number: one row for each, with its values and its words.

The parser, the explanations and the editor all work from these rows.
"""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from shithead_lan.game.cards import FEWEST_SEATS, MOST_SEATS
from shithead_lan.game.rules.model import Rules

Value: TypeAlias = str | int | bool

YES_NO: Mapping[Value, str] = {False: "no", True: "yes"}


class Setting(NamedTuple):
    """A value is one of `choices`, which gives it a few plain words, or one of `numbers`.

    `says` explains a value other than the default, which fills its `{}`. `words` are other names
    for the key. Without the setting or power that it `needs`, it changes nothing.
    """

    label: str
    says: str = ""
    choices: Mapping[Value, str] = YES_NO
    numbers: range = range(0)
    words: str = ""
    needs: str = ""

    def shown(self, value: Value) -> str:
        return self.choices.get(value, str(value))

    def values(self) -> list[Value]:
        return [*self.choices, *self.numbers]


SETTINGS: dict[str, Setting] = {
    "goal": Setting(
        "The goal", choices={"last_loses": "last one loses", "first_wins": "first out wins"}
    ),
    "jump_in": Setting(
        "Jump in to complete a four",
        "Out of turn, you may jump in to complete four of a rank.",
        words="jumping in, jump, out of turn, play out of turn, snap, interrupt",
    ),
    "throw_in": Setting(
        "Throw in a match just drawn",
        "Draw the rank that you just laid, and you may throw it in too.",
        words="throwing in, play drawn card",
        needs="stock",
    ),
    "must_beat": Setting(
        "An equal card does not fit",
        "A card must beat the top: an equal one does not fit.",
        words="must beat the top, strictly higher, no equal cards",
    ),
    "voluntary_pick_up": Setting(
        "Pick up by choice",
        "You may pick up the pile even when you could play.",
        words="pick up anytime, pick up any time, optional pick up, tactical pick up",
    ),
    "pick_up_takes_face_up": Setting(
        "A face-up card joins a pick-up",
        "Pick up with no hand, and one face-up card goes with the pile.",
    ),
    "pick_up_takes_several": Setting(
        "... or several of one rank",
        "Other face-up cards of its rank may go with it.",
        needs="pick_up_takes_face_up",
    ),
    "chance": Setting(
        "Take a chance on the stock",
        "You may take a chance: play the top card of the stock blind.",
        words="take a chance, chance card",
        needs="stock",
    ),
    "chance_only_when_stuck": Setting(
        "... only when nothing fits",
        "A chance is allowed only when nothing that you hold fits.",
        needs="chance",
    ),
    "chance_on_empty_pile": Setting(
        "... even with no pile", "A chance is allowed even when there is no pile.", needs="chance"
    ),
    "magic_finish": Setting(
        "Go out on a magic card",
        "Lay your last card as a magic card on a pile, and you pick it all up.",
        words="finish on magic, end on magic, finish on wild, wild finish",
        needs="wild",
    ),
    "hand_with_face_up": Setting(
        "Face-up cards join a last hand",
        "With no stock, matching face-up cards may go with your whole hand.",
    ),
    "aces": Setting("Aces", choices={"high": "high", "low": "low"}),
    "jokers": Setting("Jokers", words="use jokers, with jokers"),
    "hand_size": Setting(
        "Cards in hand", choices={}, numbers=range(1, 8), words="hand, hand cards"
    ),
    "table_cards": Setting("Cards in each table row", choices={}, numbers=range(7)),
    "decks": Setting(
        "Decks",
        "Decks in play: {}.",
        {"auto": "as needed"},
        range(1, 3),
        words="packs, number of decks",
    ),
    "two_decks_from": Setting(
        "Seats for a second deck",
        "A second deck is used from {} seats.",
        {"auto": "as needed"},
        range(FEWEST_SEATS, MOST_SEATS + 1),
        needs="decks",
    ),
    "stock": Setting(
        "The stock",
        "The stock is cut to {} cards, and the rest are not used.",
        {"rest": "all the rest", "dealt": "dealt out"},
        range(101),
        words="stock size, draw pile",
    ),
    "dealer": Setting(
        "Who deals",
        "The deal passes to the left after each game.",
        {"loser": "the last loser", "rotates": "each in turn"},
    ),
    "opener": Setting(
        "Who starts",
        choices={
            "called": "lowest in hand",
            "race": "first to lay it",
            "dealers_left": "dealer's left",
            "face_up": "lowest face up",
        },
    ),
    "starter_card": Setting(
        "Turn a card to start the pile", "The stock's top card is turned to begin the pile."
    ),
    "skips_stack": Setting("Each skip laid counts", needs="skip"),
    "reverses_stack": Setting(
        "Each reverse laid counts",
        "Each card that reverses counts, so a pair changes nothing.",
        needs="reverse",
    ),
    "burn_needs_pile": Setting(
        "Burning needs a pile", "A card that burns does not if it is laid on nothing.", needs="burn"
    ),
    "fours_ignore_invisible": Setting(
        "Fours ignore invisible cards",
        "Invisible cards in between do not break four of a rank.",
        needs="invisible",
    ),
    "pass_direction": Setting(
        "Hands are passed",
        choices={"left": "left", "right": "right", "alternate": "left, then right"},
        needs="pass_hands",
    ),
    "stalemate_after": Setting("Moves to a stalemate", choices={}, numbers=range(1, 1001)),
}

# The keys that hold ranks or suits, and have readers of their own.
LIST_LABELS = {
    "opening": "First rank called",
    "opening_suits": "Suit order at the opening",
    "not_on_lower": "Magic kept off go-lower cards",
}
TABLE_LABELS = {"fits_on": "fits only on", "followed_by": "is followed only by"}


def missing_for(rules: Rules, key: str) -> str:
    """The setting or power for want of which one of the SETTINGS changes nothing, or ""."""
    needs = SETTINGS[key].needs
    match needs:
        case "stock":
            is_there = rules.stock not in ("dealt", 0)
        case "decks":
            is_there = rules.decks == "auto"
        case _ if needs in SETTINGS:
            is_there = getattr(rules, needs)
        case _:
            is_there = any(needs in powers for powers in rules.powers.values())
    return "" if is_there else needs


def has_effect(rules: Rules, key: str) -> bool:
    needs = SETTINGS[key].needs
    return not missing_for(rules, key) and (needs not in SETTINGS or has_effect(rules, needs))
