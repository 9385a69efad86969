"""Random house rules to train on, near enough to the presets that people might play them."""

from contextlib import suppress
from random import Random

from shithead_lan.game.cards import RANKS, SUITS
from shithead_lan.game.rules.decks import check_deal
from shithead_lan.game.rules.model import POWERS, Rules
from shithead_lan.game.rules.parser import BadRules, amend
from shithead_lan.store.rules_files import preset

# Named here, so that a new preset does not change what a seed trains on.
PRESET_NAMES = ("classic", "it", "chaos", "pub", "basic")
# The network is never asked to call higher or lower, so it does not train on that.
_POWERS = tuple(power for power in POWERS if power != "high_or_low")
# A setting, its values, and how often it is changed.
_SETTINGS = (
    ("aces", ["low"], 0.1),
    ("jokers", ["true"], 0.25),
    ("goal", ["first_wins"], 0.15),
    ("voluntary_pick_up", ["true", "false"], 0.3),
    ("pick_up_takes_face_up", ["true"], 0.2),
    ("chance", ["true"], 0.25),
    ("not_on_lower", ["10"], 0.2),
    ("skips_stack", ["false"], 0.2),
    ("fours_ignore_invisible", ["true"], 0.2),
    ("stalemate_after", ["40", "80"], 0.1),
    ("hand_size", ["1", "2", "4", "4", "5", "5"], 0.25),
    ("table_cards", ["0", "1", "2", "4", "4"], 0.2),
    ("starter_card", ["true"], 0.1),
    ("chance_only_when_stuck", ["true"], 0.2),
    ("hand_with_face_up", ["true"], 0.2),
    ("magic_finish", ["false"], 0.2),
    ("jump_in", ["true"], 0.15),
    ("throw_in", ["true"], 0.15),
    ("decks", ["2"], 0.05),
    ("stock", ["dealt", "10"], 0.08),
    ("opener", ["dealers_left"], 0.2),
    ("pick_up_takes_several", ["true"], 0.1),
    ("burn_needs_pile", ["true"], 0.05),
    ("fits_on.7", ["7-A"], 0.05),
    ("fits_on.10", ["2-10"], 0.05),
    ("followed_by.2", ["2"], 0.05),
)


def random_rules(rng: Random, seats: int) -> Rules:
    rules = preset(rng.choice(PRESET_NAMES))
    changes = [(key, rng.choice(values)) for key, values, p in _SETTINGS if rng.random() < p]
    for _ in range(rng.randint(1, 5)):
        holder = rng.choice([*RANKS, "X"]) + (rng.choice(SUITS) if rng.random() < 0.1 else "")
        powers = {*rng.sample(_POWERS, rng.choice([0, 1, 1, 1, 2]))}
        if "threat" in powers and rng.random() < 0.7:
            powers.add("parry")
        if rng.random() < (0.8 if powers & {"invisible", "mirror", "reset", "burn"} else 0.15):
            powers.add("wild")
        changes.append((holder, ",".join(sorted(powers))))
    for key, value in changes:
        with suppress(BadRules):  # The parser knows which changes make no sense together.
            changed = amend(rules, key, value)
            check_deal(changed, seats)
            rules = changed
    return rules.for_game(rng.randint(1, 2))
