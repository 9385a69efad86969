"""Random house rules and deals, for any test that should hold under all of them."""

from shithead_lan.game.cards import CARDS, JOKER, RANKS, SUITS
from shithead_lan.game.rules.decks import check_deal, deck_for
from shithead_lan.game.rules.parser import BadRules, resolve

ON_TOP = ["reset", "lower", "lower_or_equal", "invisible", "mirror"]
FOR_ONE_CARD = ["burn", "reverse", "skip", "force_pick_up", "nominate", "pass_hands"]
SWITCHES = [
    "jokers",
    "voluntary_pick_up",
    "pick_up_takes_face_up",
    "chance",
    "skips_stack",
    "fours_ignore_invisible",
]
LATER_FOR_ONE_CARD = ["again", "threat", "parry", "vanish"]
LATER_SWITCHES = [
    "starter_card",
    "chance_only_when_stuck",
    "chance_on_empty_pile",
    "pick_up_takes_several",
    "reverses_stack",
    "burn_needs_pile",
    "hand_with_face_up",
    "magic_finish",
    "jump_in",
    "throw_in",
]


def random_rules(rng, protocol=3, seats=8):
    """Valid Rules, drawn from a random.Random, that use every power and setting of a protocol.

    They can be dealt to any number of seats up to `seats`.
    """
    while True:
        written = _version_1(rng)
        if protocol == 1:
            return resolve(written, {})
        try:
            written = _with_later_rules(rng, written)
            if protocol > 2:
                written = _with_version_3(rng, written)
            rules = resolve(written, {})
            check_deal(rules, seats)
        except BadRules:
            continue
        return rules


def _with_version_3(rng, written):
    powers = written["powers"]
    for rank in rng.sample([*RANKS, JOKER], rng.randint(0, 3)):
        kept = [power for power in powers.get(rank, []) if power not in ON_TOP]
        powers[rank] = [*kept, "high_or_low"]
    opener = rng.choice([written["opener"], written["opener"], "race"])
    return written | {"must_beat": rng.random() < 0.3, "opener": opener}


def _with_later_rules(rng, written):
    powers = written["powers"]
    ranks = [*RANKS, JOKER]
    for holder in rng.sample(ranks, rng.randint(0, 5)) + rng.sample(CARDS, rng.randint(0, 3)):
        choices = [*LATER_FOR_ONE_CARD, "any_rank"] if holder in ranks else LATER_FOR_ONE_CARD
        powers[holder] = powers.get(holder, []) + rng.sample(choices, rng.randint(1, 2))
    for table in ("fits_on", "followed_by"):
        listed = rng.sample(ranks, rng.choice([0, 0, 1, 3]))
        written[table] = {rank: rng.sample(ranks, rng.randint(0, 12)) for rank in listed}
    return (
        written
        | {key: rng.random() < 0.5 for key in LATER_SWITCHES}
        | {
            "hand_size": rng.choice([3, 3, *range(1, 8)]),
            "table_cards": rng.choice([3, 3, 0, *range(7)]),
            "decks": rng.choice(["auto", "auto", 1, 2]),
            "two_decks_from": rng.choice(["auto", "auto", rng.randint(2, 8)]),
            "stock": rng.choice(["rest", "rest", "dealt", rng.randint(0, 12)]),
            "dealer": rng.choice(["loser", "rotates"]),
            "opener": rng.choice(["called", "called", "dealers_left", "face_up"]),
            "opening_suits": rng.choice([[], [], rng.sample(SUITS, 4)]),
        }
    )


def _version_1(rng):
    powers = {
        rank: rng.sample(ON_TOP, rng.randint(0, 1))
        + rng.sample(["wild", "wild", "single", *FOR_ONE_CARD], rng.randint(0, 3))
        for rank in rng.sample([*RANKS, JOKER], rng.randint(0, 10))
    }
    wild = [rank for rank in powers if "wild" in powers[rank]]
    for card in rng.sample(CARDS, rng.randint(0, 3)):
        powers[card] = rng.sample(FOR_ONE_CARD, rng.randint(1, 2))
    return {key: rng.random() < 0.5 for key in SWITCHES} | {
        "aces": rng.choice(["high", "low"]),
        "opening": rng.choice(RANKS),
        "goal": rng.choice(["last_loses", "last_loses", "first_wins"]),
        "not_on_lower": rng.sample(wild, rng.randint(0, len(wild))),
        "pass_direction": rng.choice(["left", "right", "alternate"]),
        "stalemate_after": rng.choice([10, 30, 60]),
        "powers": powers,
    }


def shuffled_deck(rng, rules, seats):
    deck = deck_for(rules, seats)
    rng.shuffle(deck)
    return deck
