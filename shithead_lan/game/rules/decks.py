"""How many cards a deal takes, which decks supply them, and whether there are enough."""

from shithead_lan.game.cards import CARDS, MOST_SEATS, SUITED, Card
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.spelling import BadRules
from shithead_lan.text import counted


def deck_for(rules: Rules, seats: int) -> list[Card]:
    """Every card that a game with this many seats is dealt from, unshuffled."""
    one = list(CARDS if rules.jokers else SUITED)
    if rules.decks != "auto":
        return one * rules.decks
    crowded = rules.two_decks_from != "auto" and seats >= rules.two_decks_from
    return one * (2 if crowded or seats * cards_each(rules) >= len(one) else 1)


def cards_each(rules: Rules) -> int:
    return rules.hand_size + 2 * rules.table_cards


def starter_cards(rules: Rules) -> int:
    return 1 if rules.starter_card else 0


def most_seats(rules: Rules) -> int:
    """How many seats the decks can cover."""
    cards = len(deck_for(rules, MOST_SEATS)) - starter_cards(rules)
    return min(MOST_SEATS, cards // cards_each(rules))


def check_deal(rules: Rules, seats: int) -> None:
    """Raise BadRules, with the numbers, if the decks cannot cover a deal to this many seats."""
    each = cards_each(rules)
    have = len(deck_for(rules, seats))
    need = seats * each + starter_cards(rules)
    if need > have:
        starter = " and a starter card" if rules.starter_card else ""
        decks = "one deck has" if rules.decks == 1 else "two decks have"
        fix = "Use two decks" if rules.decks == 1 else "Deal fewer cards"
        most = counted(most_seats(rules), "seat")
        raise BadRules(
            f"{seats} seats with {each} cards each{starter} need {need} cards, and {decks} {have}. "
            f"{fix}, or play with at most {most}."
        )
