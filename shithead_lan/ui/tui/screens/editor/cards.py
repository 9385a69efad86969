"""The list of cards, each with what it does, and the dialog that asks what one of them does."""

from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from shithead_lan.game.cards import CARDS, JOKER, RANK_OF, Rank, ranks_in_order
from shithead_lan.game.rules.describe import (
    card_sentence,
    effects_of,
    holder_name,
    plurals,
    rank_name,
    ranks_that_ask_lower,
)
from shithead_lan.game.rules.powers import POWERS, ROWS, Power, Trait, powers_with
from shithead_lan.ui.tui.base.dialogs import ChoiceDialog
from shithead_lan.ui.tui.base.menu import Menu, Row
from shithead_lan.ui.tui.screens.editor.draft import Draft
from shithead_lan.ui.tui.screens.editor.draft_dialog import DraftDialog
from shithead_lan.ui.tui.screens.editor.settings_menu import Page, setting_row

_COMMON: tuple[Power, ...] = (
    "reset",
    "burn",
    "invisible",
    "lower_or_equal",
    "lower",
    "skip",
    "reverse",
    "wild",
)
_COMMON_SETTINGS = ("jump_in", "voluntary_pick_up")
_GO_LOWER = ("lower", "lower_or_equal")


class CardsPage(Page):
    """A row for each rank, and for each single card with a power, and then the common settings."""

    def rows(self) -> list[Row]:
        rules = self.draft.rules
        rows = [Row("What does each card do?", "Choose one to change it.")]
        for rank in ranks_in_order(rules.aces == "low"):
            rows.append(self._row(rank)._replace(keys=self._keys_for(rank)))
            rows += [self._row(card) for card in _cards_of(rank) if card in rules.powers]
        return [*rows, *(setting_row(self.draft, key) for key in _COMMON_SETTINGS)]

    def note(self) -> str:
        key = self.pointed.id if self.pointed else ""
        if key in _COMMON_SETTINGS:
            return super().note()
        return card_sentence(self.draft.rules, key) if key else ""

    def take_key(self, key: str) -> bool:
        """The pointer follows a card that is chosen by typing it."""
        for at, row in enumerate(self.rows()):
            if key in row.keys.split():
                self.highlighted = at
        return super().take_key(key)

    def _row(self, holder: str) -> Row:
        rules = self.draft.rules
        words = "; ".join(effects_of(rules, holder)) or "plain"
        if holder == JOKER and not rules.jokers:
            words = "not in the deck"
        name = holder_name(rules, holder)
        label = f"{'':<6} {name}: {words}" if holder in RANK_OF else f"{name:<6} {words}"
        return Row(label, action=partial(self._open, holder), id=holder)

    def _keys_for(self, rank: Rank) -> str:
        rank_of_one = "A" if self.draft.rules.aces == "low" else "10"
        key = "t" if rank == "10" else rank.lower()
        return f"{key} 1" if rank == rank_of_one else key

    def _open(self, holder: str) -> None:
        self.app.push_screen(CardDialog(self.draft, holder))


class _TickList(Menu):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "select", "tick")]


class CardDialog(DraftDialog):
    """What a rank or one card does, as a list to tick. Each tick changes the draft at once."""

    DEFAULT_CSS = "CardDialog Menu { height: 1fr; max-height: 100%; }"

    def __init__(self, draft: Draft, holder: str) -> None:
        self._holder = holder
        self._list = _TickList(self._rows)
        name = holder_name(draft.rules, holder).lower()
        super().__init__(draft, f"What does the {name} do?", self._list)

    def note(self) -> str:
        return card_sentence(self.draft.rules, self._holder)

    def redraw(self) -> None:
        self._list.reload()
        super().redraw()

    def _rows(self) -> list[Row]:
        is_one_card = self._holder in RANK_OF
        possible = powers_with(Trait.ONE_CARD) if is_one_card else POWERS
        rows = [self._tick_row(power) for power in _COMMON if power in possible]
        rows.append(Row("    Nothing special", "make it a plain card", self._make_plain))
        rows.append(Row("    Done", "back to the cards", self.action_close))
        rows.append(Row("Less common"))
        rows += [self._tick_row(power) for power in possible if power not in _COMMON]
        if not is_one_card:
            rows.append(Row("    One suit…", "give a power to just one card", self._choose_suit))
        return rows

    def _tick_row(self, power: Power) -> Row:
        rules = self.draft.rules
        tick = "x" if power in rules.powers.get(self._holder, ()) else " "
        name = rank_name(rules, RANK_OF.get(self._holder, self._holder))
        labels = {"lower_or_equal": f"{name} or lower", "lower": f"lower than {name}"}
        label = f"[{tick}] {labels.get(power, ROWS[power].label)}"
        effect = "it fits on anything" if power == "wild" else ROWS[power].effect
        return Row(label, effect, partial(self._toggle, power), id=power)

    def _toggle(self, power: Power) -> None:
        before = ranks_that_ask_lower(self.draft.rules)
        self.draft.toggle_power(self._holder, power, with_magic=True)
        if before and len(ranks_that_ask_lower(self.draft.rules)) > len(before):
            self._ask_about(before)

    def _ask_about(self, others: list[Rank]) -> None:
        """Most families have one go-lower card, so a second is probably meant to replace it."""
        rules = self.draft.rules
        without = {
            rank: [power for power in rules.powers[rank] if power not in _GO_LOWER]
            for rank in others
        }
        names = plurals(rules, others)
        rows = [
            Row(
                f"No, only {plurals(rules, [self._holder])}",
                "",
                partial(self.draft.change, without),
            ),
            Row(f"Yes, {names} too", "", self.redraw),
        ]
        self.app.push_screen(ChoiceDialog(f"Do {names} still ask for a lower card?", rows))

    def _make_plain(self) -> None:
        self.draft.change({self._holder: []})

    def _choose_suit(self) -> None:
        rows = [
            Row(holder_name(self.draft.rules, card), action=partial(self._switch_to, card))
            for card in _cards_of(self._holder)
        ]
        self.app.push_screen(ChoiceDialog("Which card?", rows))

    def _switch_to(self, card: str) -> None:
        self.action_close()
        self.app.push_screen(CardDialog(self.draft, card))


def _cards_of(rank: Rank) -> list[str]:
    return [card for card in CARDS if RANK_OF[card] == rank]
