"""The read-back is true: a reader who knows only its words can tell what the referee will do."""

import random
import re
from collections import defaultdict

import pytest

from shithead_lan.game import events as ev
from shithead_lan.game.cards import RANK_WORDS, ranks_in_order
from shithead_lan.game.moves import HighOrLow, Play
from shithead_lan.game.position import Position, Seat
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.describe import effects_of, explain, how_to_play
from shithead_lan.game.rules.powers import ROWS
from shithead_lan.store.rules_files import PRESETS, load_rules, preset
from tests.support.random_rules import random_rules

RULES = [*map(preset, PRESETS), *(random_rules(random.Random(seed)) for seed in range(150))]
RANK_NAMED = {word: rank for rank, word in RANK_WORDS.items()} | {"one": "A"}
USUAL_DEMANDS = {
    "the next card must be lower": lambda rise, call: rise < 0,
    "the next card must be the same or lower": lambda rise, call: rise <= 0,
    ROWS["high_or_low"].effect: lambda rise, call: rise <= 0 if call == "lower" else rise >= 0,
}


class Reader:
    """What somebody believes after reading the rules, and nothing else."""

    def __init__(self, rules):
        text = [*how_to_play(rules), *explain(rules)]
        order = ranks_in_order("Aces are high." not in text)
        self.ranks = order if any(line.startswith("Jokers are in") for line in text) else order[:-1]
        self.order = order
        self.equal_fits = "equal to the top card or higher" in " ".join(text)
        self.clauses = defaultdict(list)
        for line in text:
            name, _, said = line.removesuffix(".").partition(": ")
            self.clauses[RANK_NAMED.get(name.lower(), name)] += said.split("; ")

    def says(self, rank, pattern):
        return next(filter(None, (re.search(pattern, each) for each in self.clauses[rank])), None)

    def listed(self, words):
        if words in ("nothing", "only on an empty pile"):
            return set()
        if words.startswith("only"):
            runs = [run.split("-") for run in re.sub("^only (on )?", "", words).split(", ")]
            ends = [(self.order.index(run[0]), self.order.index(run[-1])) for run in runs]
            return {rank for low, high in ends for rank in self.order[low : high + 1]}
        barred = re.findall(r"(\w+)s\b", words.partition(" but ")[2])
        return set(self.ranks) - {RANK_NAMED.get(name, name) for name in barred}

    def beliefs(self, rank, top, call):
        """Every answer that the words give to "does it fit?". They must all be right."""
        answers = []
        fits_on = self.says(rank, r"fits (.*?)(, unless lower is called)?$")
        if fits_on and not (fits_on[2] and call == "lower"):
            answers.append(top in self.listed(fits_on[1]))
        by_call = self.says(top, r"call higher, and (.*) may follow it, or lower, and (.*) may")
        follows = by_call or self.says(top, r"^(.*) may follow it")
        if follows:
            answers.append(rank in self.listed(follows[2 if by_call and call == "lower" else 1]))
            return answers
        rise = self.order.index(rank) - self.order.index(top)
        usual = [test for words, test in USUAL_DEMANDS.items() if words in self.clauses[top]]
        if usual and not self.says(rank, "^magic"):
            answers.append(usual[0](rise, call))
        elif not fits_on:
            answers.append(rise >= 0 if self.equal_fits else rise > 0)
        elif not answers:
            answers.append(False)
        return answers


def card_of(rules, rank):
    """A card of the rank with no power of its own, if there is one."""
    suits = "RB" if rank == "X" else "CDHS"
    return min((rank + suit for suit in suits), key=rules.powers.__contains__)


def position_with(hand, pile, call=None):
    seats = [Seat(hand=hand, face_down=["?0"]), *(Seat(["?1"], [], [], ["?2"]) for _ in range(3))]
    return Position(dealer=3, seats=seats, pile=pile, call=call)


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_the_words_tell_what_fits_on_what(rules):
    referee = Referee(rules)
    reader = Reader(rules)
    for top in reader.ranks:
        if reader.says(top, "the card beneath"):
            continue
        for call in ["higher", "lower"] if reader.says(top, "call.* higher") else [None]:
            hand = [card_of(rules, rank) for rank in reader.ranks]
            legal = referee.legal(position_with(hand, [card_of(rules, top)], call))
            for rank, card in zip(reader.ranks, hand, strict=True):
                assert set(reader.beliefs(rank, top, call)) == {Play((card,)) in legal}, (rank, top)


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_the_words_tell_what_a_card_does(rules):
    referee = Referee(rules)
    shown_by = {
        "burn": ev.Burned,
        "reverse": ev.Reversed,
        "skip": ev.Skipped,
        "force_pick_up": ev.PickedUp,
        "pass_hands": ev.HandPassed,
        "again": ev.WentAgain,
        "threat": ev.Threatened,
    }
    for rank in Reader(rules).ranks:
        card = card_of(rules, rank)
        if card in rules.powers:
            continue
        position = position_with([card], [])
        kinds = set(map(type, referee.apply(position, Play((card,)))))
        if position.phase == "high_or_low":
            kinds |= set(map(type, referee.apply(position, HighOrLow("lower"))))
        said = [each for each in effects_of(rules, rank) if "if you go out" not in each]
        for power, kind in shown_by.items():
            is_said = any(ROWS[power].effect in each for each in said)
            if power != "burn" or not rules.burn_needs_pile:
                assert is_said == (kind in kinds), (rank, power)
        assert any("name a seat" in each for each in said) == (position.phase == "nominate")


def test_a_table_that_cancels_go_lower_is_read_back_as_it_plays():
    ranks = ranks_in_order(aces_low=False)[:-1]
    recipe = [f"fits_on.{rank}=2-{ranks[n - 1]}" for n, rank in enumerate(ranks) if n and n != 8]
    assert "9: fits only on 2-8; only 2, 10-A may follow it." in explain(
        load_rules("classic", recipe)
    )
