"""One short tip at the moment that each thing first matters, worked out from the rules in use.

A tip comes only with the player's own turn, when there is time to read it. Each has a key that
names the rule itself, so a 7 that does something else at another table gets a tip of its own.
"""

from collections.abc import Callable, Iterator

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.events import Burned, Event, PickedUp, Played
from shithead_lan.game.moves import Blind, PickUp
from shithead_lan.game.rules.describe import effects_of, holder_name, power_label
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.settings import SETTINGS
from shithead_lan.game.view import View
from shithead_lan.session.model.snapshot import Finished, Happened, Snapshot
from shithead_lan.store.preferences import Preferences
from shithead_lan.text import counted
from shithead_lan.ui.common.move_choice import cards_in_use

# That is two lines of a small terminal.
LONGEST_TIP = 148
# Put before a tip's key, it records that a whole game was played with that rule.
_PLAYED = "played "


class Tips:
    """Owns which tip is next. What has been shown is kept in the preferences."""

    def __init__(self, preferences: Preferences, save: Callable[[], None]) -> None:
        self._preferences = preferences
        self._save = save
        self._decision: int | None = None
        self._since_my_turn: list[Event] = []

    def turn(self, on: bool) -> None:
        """Turning them on starts them afresh."""
        self._preferences.tips = on
        if on:
            self._preferences.tips_seen = []
        self._save()

    def next(self, snapshot: Snapshot) -> str | None:
        """The tip to show with this snapshot, if one is due. Give it every snapshot, in order."""
        view = snapshot.view
        if not self._preferences.tips or view is None or view.seat is None or snapshot.autopilot:
            return None
        for news in snapshot.news:
            if isinstance(news, Happened):
                self._since_my_turn += news.events
            elif isinstance(news, Finished):
                self._since_my_turn = []
                self._remember([_PLAYED + key for key in tips_for(snapshot.rules)])
        if not snapshot.legal or snapshot.decision_id == self._decision:
            return None
        self._decision = snapshot.decision_id
        events = self._since_my_turn
        self._since_my_turn = []
        tips = tips_for(snapshot.rules)
        for key in _what_matters(snapshot, view, events):
            if key in tips and self._is_new(key, snapshot):
                self._remember([key])
                return tips[key]
        return None

    def _is_new(self, key: str, snapshot: Snapshot) -> bool:
        seen = self._preferences.tips_seen
        # Others are waiting at somebody else's table, so only a rule never played by gets a tip.
        return key not in seen and (snapshot.hosting or _PLAYED + key not in seen)

    def _remember(self, keys: list[str]) -> None:
        new = [key for key in keys if key not in self._preferences.tips_seen]
        if new:
            self._preferences.tips_seen = [*self._preferences.tips_seen, *new]
            self._save()


def tips_for(rules: Rules) -> dict[str, str]:
    """Every tip that these rules have, by its key."""
    fit = "higher than the top card" if rules.must_beat else "as high as the top card, or higher"
    tips = {
        _turn_key(rules): f"Lay one or more cards of one rank, {fit}.",
        "pick up": "Whoever cannot play picks up the whole pile, and the next player starts anew.",
        "burn": "A burned pile is out of the game, and whoever burned it goes again. "
        "Four of a rank in a row burn it.",
        "draw": f"While the stock lasts, you draw back up to {counted(rules.hand_size, 'card')}.",
    }
    if rules.table_cards:
        tips["swap"] = (
            "Your face-up cards are played late, once your hand is gone. "
            "Put your best there: magic and high cards."
        )
        tips["face up"] = "With no hand left, you play your face-up cards, which everybody can see."
        tips["blind"] = (
            "The face-down cards go last, one a turn and unseen. "
            "If it does not fit, you pick up the pile with it."
        )
    if rules.aces == "low":
        tips["low aces"] = "Aces are the lowest cards here, and are called ones."
    tips = {key: f"Tip: {text}" for key, text in (tips | _house_rules(rules)).items()}
    for holder in {*rules.powers, *rules.fits_on, *rules.followed_by}:
        tips[_card_key(rules, holder)] = _card_tip(rules, holder)
    return tips


def _card_tip(rules: Rules, holder: str) -> str:
    heading = f"Tip on the {holder_name(rules, holder).lower()}"
    tip = f"{heading}: {'; '.join(effects_of(rules, holder)) or 'a plain card'}."
    if len(tip) <= LONGEST_TIP or not rules.powers.get(holder):
        return tip
    return f"{heading}: {', '.join(map(power_label, rules.powers[holder]))}. The rules say more."


def _house_rules(rules: Rules) -> dict[str, str]:
    usual = Rules()
    return {
        f"{key}={getattr(rules, key)}": setting.says
        for key, setting in SETTINGS.items()
        if setting.says and getattr(rules, key) is True and not getattr(usual, key)
    }


def _turn_key(rules: Rules) -> str:
    return f"turn={rules.goal}"


def _card_key(rules: Rules, holder: str) -> str:
    does: list[str] = sorted(rules.powers.get(holder, ()))
    for key in ("fits_on", "followed_by"):
        if holder in getattr(rules, key):
            does.append(f"{key} {' '.join(getattr(rules, key)[holder])}")
    return f"{holder}={','.join(does)}"


def _what_matters(snapshot: Snapshot, view: View, events: list[Event]) -> Iterator[str]:
    """The keys of the tips that would help with this choice, the most pressing first."""
    assert view.seat is not None
    rules = snapshot.rules
    if view.phase == "prepare":
        yield "swap"
        return
    if isinstance(snapshot.legal[0], Blind):
        yield "blind"
    elif not view.seats[view.seat].hand_count:
        yield "face up"
    yield _turn_key(rules)
    if isinstance(snapshot.legal[0], PickUp):
        yield "pick up"
    yield from _card_keys(rules, view.pile[-1:])
    for event in reversed(events):
        if isinstance(event, Burned):
            yield "burn"
        elif isinstance(event, PickedUp):
            yield "pick up"
        elif isinstance(event, Played):
            yield from _card_keys(rules, event.cards)
    yield from _card_keys(rules, cards_in_use(snapshot))
    if any(RANK_OF[card] == "A" for card in (*view.hand, *view.pile[-1:])):
        yield "low aces"
    if view.stock_count:
        yield "draw"
    yield from _house_rules(rules)


def _card_keys(rules: Rules, cards: tuple[Card, ...]) -> Iterator[str]:
    for card in cards:
        yield _card_key(rules, card)
        yield _card_key(rules, RANK_OF[card])
