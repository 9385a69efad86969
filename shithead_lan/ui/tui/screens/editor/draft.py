"""The rules that are being edited, with every change that a page can ask for, and undo."""

from collections.abc import Mapping
from typing import NamedTuple

from shithead_lan.game.cards import JOKER, RANK_OF, Rank
from shithead_lan.game.rules.compare import changes
from shithead_lan.game.rules.describe import ranks_in_deck
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.parser import BadRules, amend, mark_changed
from shithead_lan.game.rules.powers import ENDS_A_TURN, USUALLY_MAGIC, Power, clash
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.rules.settings import SETTINGS, YES_NO, Value


class _Version(NamedTuple):
    """`edited` still has the name of the rules that it is `based_on`."""

    edited: Rules
    based_on: Rules


class Draft:
    """`news` says what the last request changed or, if it was `refused`, why."""

    def __init__(self, rules: Rules) -> None:
        self.first = rules
        self.rules = rules
        self.news = ""
        self.refused = False
        self._versions = [_Version(rules, rules)]

    def tell(self, news: str, refused: bool = False) -> None:
        self.news = news
        self.refused = refused

    def undo(self) -> None:
        if len(self._versions) == 1:
            self.tell("There is nothing to undo.")
            return
        self._versions.pop()
        self._show_latest()

    def start_from(self, rules: Rules, news: str) -> None:
        self._versions.append(_Version(rules, rules))
        self.rules = rules
        self.tell(news)

    def change(self, values: Mapping[str, object]) -> None:
        """Set keys, each taken at its word: all of them, or none if one is refused."""
        rules, based_on = self._versions[-1]
        try:
            for key, value in values.items():
                rules = amend(rules, key, value)
        except BadRules as error:
            self.tell(str(error), refused=True)
            return
        if rules != self._versions[-1].edited:
            self._versions.append(_Version(rules, based_on))
            self._show_latest()

    def change_setting(self, key: str, value: Value) -> None:
        """A switch that is turned on takes along the switch that it needs."""
        needs = SETTINGS[key].needs if key in SETTINGS else ""
        if value is True and needs in SETTINGS and SETTINGS[needs].choices is YES_NO:
            self.change({key: value, needs: True})
        else:
            self.change({key: value})

    def toggle_power(self, holder: str, power: Power, with_magic: bool = False) -> None:
        """A new power replaces any that it contradicts, and one for jokers deals them in.

        `with_magic` has `wild` come and go with the powers that usually have it.
        """
        powers = set(self.rules.powers.get(holder, ()))
        brings_magic = with_magic and power in USUALLY_MAGIC and holder not in RANK_OF
        if power in powers:
            powers.remove(power)
            if brings_magic and powers == {"wild"}:
                powers.clear()
            self.change({holder: sorted(powers)})
            return
        powers = {power, *(other for other in powers if not _contradicts(power, other))}
        if brings_magic:
            powers.add("wild")
        jokers = self.rules.jokers or RANK_OF.get(holder, holder) == JOKER
        self.change({holder: sorted(powers), "jokers": jokers})

    def toggle_fit(self, table: str, rank: Rank, other: Rank) -> None:
        """Change one entry of `fits_on` or `followed_by`, and drop it if it is the usual again."""
        key = f"{table}.{rank}"
        usual = allowed(amend(self.rules, key, "usual"), table, rank)
        wanted = allowed(self.rules, table, rank) ^ {other}
        self.change({key: "usual" if wanted == usual else sorted(wanted)})

    def _show_latest(self) -> None:
        before = self.rules
        self.rules = mark_changed(*self._versions[-1])
        self.tell("; ".join(changes(before, self.rules)))


def allowed(rules: Rules, table: str, rank: Rank) -> set[Rank]:
    """The ranks in play that a rank `fits_on`, or can be `followed_by`."""
    book = rulebook_for(rules)
    ranks = ranks_in_deck(rules)
    if table == "fits_on":
        return {top for top in ranks if book.can_be_top(top) and book.rank_fits(rank, top)}
    return {card for card in ranks if book.rank_fits(card, rank)}


def _contradicts(one: Power, other: Power) -> bool:
    return clash(one, other) or (one in ENDS_A_TURN and other in ENDS_A_TURN)
