"""The network's inputs: numbers for a batch of decisions, and for every move in each.

Only what the seat to move can see is read, so a position may have its true cards, guessed ones or
stand-ins. "The rival" is the next seat. Any change here needs new weights: see bots/trainer.
An array of zeros and ones is used as a mask, by multiplying with it.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shithead_lan.game.cards import RANK_OF, Card
from shithead_lan.game.moves import Move
from shithead_lan.game.position import Position
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.rulebook import Rulebook
from shithead_lan.players.builtin import card_traits
from shithead_lan.players.builtin.card_traits import (
    CALLED_LOWER,
    KINDS,
    NO_TOP,
    NOMINATED,
    PLAIN,
    SLOTS,
    THREATENED,
    TRAITS,
    CardTraits,
    Floats,
    Ints,
    floats,
    traits_for,
)

# The cards that a seat can see, by where they are. "Elsewhere" is burned or with other seats.
_ZONES = 6
_HAND, _FACE_UP, _RIVAL_KNOWN, _RIVAL_FACE_UP, _PILE, _ELSEWHERE = range(_ZONES)
_DEMAND_NUMBER: dict[str | None, int] = {
    "wild": NOMINATED,
    "parry": THREATENED,
    "lower": CALLED_LOWER,
}
_PHASE_NUMBER = {"play": 0, "prepare": 1, "nominate": 2, "throw_in": 3}


class Features(NamedTuple):
    """A row of `states` for each decision and of `moves` for each move; `owner` joins them."""

    states: Floats
    moves: Floats
    owner: Ints
    first: Ints  # each decision's first row of `moves`
    unseen: Floats  # each decision's unseen cards, by slot


class _Facts(NamedTuple):
    """One whole number for each decision."""

    top: Ints
    demand: Ints
    phase: Ints
    run: Ints  # how many cards of one rank lie uppermost
    run_slot: Ints
    stock: Ints
    idle: Ints  # as a percentage of the way to a stalemate
    known: Ints
    face_down: Ints
    rival_secret: Ints
    rival_face_down: Ints
    still_in: Ints
    out: Ints
    previous_hand: Ints
    previous_table: Ints
    fewest: Ints  # cards of any other seat
    most: Ints


def describe(
    book: Rulebook, positions: Sequence[Position], choices: Sequence[Sequence[Move]]
) -> Features:
    """The positions must have the same number of seats, and each must have a choice."""
    traits = traits_for(book)
    zones, facts = _gather(traits, positions)
    unseen = np.maximum(_deck(traits, len(positions[0].seats)) - zones.sum(axis=1), 0)
    counts = np.fromiter(map(len, choices), np.intp, len(choices))
    owner = np.repeat(np.arange(len(choices)), counts)
    rows = traits.rows_of([move for moves in choices for move in moves])
    rival_has = _rival_has(zones, facts, unseen)
    moves = _move_features(traits, traits.moves[rows], owner, zones, facts, unseen, rival_has)
    for row in np.flatnonzero(facts.phase[owner] == _PHASE_NUMBER["nominate"]):
        target = int(traits.moves[rows[row], card_traits.TARGET])
        moves[row, :6] = _target_features(book, positions[owner[row]], target)
    states = _state_features(traits, zones, facts, unseen, rival_has)
    return Features(states, moves, owner, np.cumsum(counts) - counts, unseen)


@lru_cache(maxsize=32)
def _deck(traits: CardTraits, seats: int) -> Floats:
    slots = [traits.slot_of[card] for card in deck_for(traits.book.rules, seats)]
    return floats(np.bincount(slots, minlength=SLOTS))


def _gather(traits: CardTraits, positions: Sequence[Position]) -> tuple[Floats, _Facts]:
    """The only loop over positions, and so written for speed."""
    slot_of = traits.slot_of
    cards: list[Card] = []
    sizes: list[int] = []
    facts: list[int] = []
    for position in positions:
        turn = position.turn
        seats = position.seats
        pile = position.pile
        assert turn is not None
        me = seats[turn]
        elsewhere = position.burned
        if len(seats) == 2:
            others = [seats[1 - turn]]
        else:
            others = [seats[n] for n in position.in_from(turn) if n != turn][:: position.direction]
            elsewhere = elsewhere + [c for s in others[1:] for c in s.known + s.face_up]
        rival = others[0]
        previous = others[-1]
        for zone in (me.hand, me.face_up, rival.known, rival.face_up, pile, elsewhere):
            cards += zone
            sizes.append(len(zone))
        if position.counts_as:
            pile = position.counted_pile()
        top = traits.book.top(pile)
        run = 0
        while run < len(pile) and RANK_OF[pile[-1 - run]] == RANK_OF[pile[-1]]:
            run += 1
        held = [len(s.hand) + len(s.face_up) + len(s.face_down) for s in others]
        facts += (
            slot_of[top] if top else NO_TOP,
            _DEMAND_NUMBER.get(position.must or position.call, PLAIN),
            _PHASE_NUMBER[position.phase],
            run,
            slot_of[pile[-1]] if pile else NO_TOP,
            len(position.stock),
            min(100 * position.idle // traits.book.rules.stalemate_after, 100),
            len(me.known),
            len(me.face_down),
            len(rival.hand) - len(rival.known),
            len(rival.face_down),
            len(others) + 1,
            len(position.out),
            len(previous.hand),
            held[-1] - len(previous.hand),
            min(held),
            max(held),
        )
    # No number here is over 255, and bytes are the quickest way from a list to an array.
    slots = np.frombuffer(bytes(map(slot_of.__getitem__, cards)), np.uint8)
    cells = np.repeat(np.arange(len(sizes)) * SLOTS, np.frombuffer(bytes(sizes), np.uint8)) + slots
    zones = floats(np.bincount(cells, minlength=len(sizes) * SLOTS)).reshape(-1, _ZONES, SLOTS)
    columns = np.frombuffer(bytes(facts), np.uint8).reshape(len(positions), -1).T
    return zones, _Facts(*columns.astype(np.intp))


def _rival_has(zones: Floats, facts: _Facts, unseen: Floats) -> Floats:
    """The chance that the rival can lay each slot, if its secret cards are any of the unseen."""
    known = zones[:, _RIVAL_KNOWN]
    face_up = zones[:, _RIVAL_FACE_UP]
    has_hand = (_total(known) + facts.rival_secret > 0)[:, None]
    shown = np.where(has_hand, known, face_up)
    draws = floats(np.where(has_hand[:, 0], facts.rival_secret, _total(face_up) == 0))
    share = unseen / np.maximum(_total(unseen), 1)[:, None]
    return floats(np.where(shown > 0, 1, 1 - (1 - share) ** draws[:, None]))


def _state_features(
    traits: CardTraits, zones: Floats, facts: _Facts, unseen: Floats, rival_has: Floats
) -> Floats:
    rules = traits.book.rules
    count = len(zones)
    cards = zones.copy()
    cards[:, _ELSEWHERE] = unseen
    sizes = _total(cards)
    ranks = _total(np.minimum(cards, 1))
    worth = cards @ traits.worth / np.maximum(sizes, 1)
    powers = cards.reshape(-1, SLOTS) @ traits.traits[:, :10]
    fits = traits.fits[facts.demand, facts.top]
    hand = sizes[:, _HAND]
    rival_hand = sizes[:, _RIVAL_KNOWN] + facts.rival_secret
    mine = hand + sizes[:, _FACE_UP] + facts.face_down
    amounts = [facts.stock, facts.known, facts.rival_secret, rival_hand, facts.previous_hand]
    amounts += [facts.fewest, facts.most, mine, facts.idle]
    scalars = [
        *(np.sqrt(floats(amount)) / 2 for amount in amounts),
        *(facts.stock <= most for most in (0, 1, 2, 4, 8)),
        *(hand <= most for most in (0, 1, 2, 3)),
        *(rival_hand <= most for most in (0, 1, 2, 3)),
        *(facts.face_down > least for least in range(4)),
        *(facts.rival_face_down > least for least in range(4)),
        *(facts.still_in > least for least in (2, 3, 4)),
        *(facts.run > least for least in range(3)),
        *(facts.phase == phase for phase in (1, 2, 3)),
        (facts.demand == NOMINATED) | (facts.demand == THREATENED),
        facts.out > 0,
        np.where(facts.stock < 8, facts.stock % 2, 0),
        facts.idle / 50,
        facts.previous_table / 4,
        np.tanh((facts.most - mine) / 8),
        np.tanh((facts.fewest - mine) / 8),
    ]
    settings = [
        rules.goal == "first_wins",
        rules.voluntary_pick_up,
        rules.pick_up_takes_face_up,
        rules.chance,
        (rules.hand_size - 3) / 2,
        not rules.magic_finish,
        rules.hand_with_face_up,
        rules.jump_in,
        rules.throw_in,
        *np.minimum(traits.traits[:, 3:9].sum(axis=0), 2),
    ]
    blocks = [
        np.sqrt(cards).reshape(count, -1) * floats(0.7),
        np.sqrt(powers).reshape(count, -1) * floats(0.5),
        np.minimum(cards[:, _HAND], 1),
        rival_has,
        fits,
        np.sqrt(sizes) / 2,
        ranks / 4,
        worth * 2,
        floats(scalars).T,
        np.broadcast_to(floats(settings), (count, len(settings))),
    ]
    return np.concatenate(blocks, axis=1)


def _move_features(
    traits: CardTraits,
    rows: Floats,
    owner: Ints,
    zones: Floats,
    facts: _Facts,
    unseen: Floats,
    rival_has: Floats,
) -> Floats:
    cards = rows[:, :SLOTS]
    slot = rows[:, card_traits.SLOT].astype(np.intp)
    kind = dict(zip(KINDS, rows[:, SLOTS:].T, strict=False))
    trait = dict(zip(TRAITS, rows[:, SLOTS + len(KINDS) :].T, strict=False))
    lays = kind["lay"] + kind["jump"]
    count = _total(cards)

    # What the seat has to play from afterwards, before any draw.
    hand = zones[:, _HAND]
    face_up = zones[:, _FACE_UP]
    pile = zones[:, _PILE]
    preparing = (facts.phase == _PHASE_NUMBER["prepare"])[:, None]
    held = np.where(preparing | (_total(hand) == 0)[:, None], hand + face_up, hand)
    left = np.maximum(held[owner] - cards, 0)
    taking = np.flatnonzero(kind["pick_up"])
    left[taking] = (hand + pile)[owner[taking]] + cards[taking]
    size = _total(left)
    ranks_left = np.minimum(left, 1)
    emptied = np.flatnonzero((size == 0) & (facts.stock[owner] == 0))
    next_cards = ranks_left.copy()
    next_cards[emptied] = np.minimum(np.maximum(face_up - held, 0)[owner[emptied]], 1)

    # What the rival could answer with, if it lays the cheapest card that fits.
    run = count + np.where(facts.run_slot[owner] == slot, facts.run[owner], 0)
    burns = lays * np.maximum(trait["burn"], run >= 4)
    top = np.where(lays * (1 - trait["see_through"]) > 0, slot, facts.top[owner])
    top[burns + kind["pick_up"] > 0] = NO_TOP
    fits = traits.fits[rows[:, card_traits.DEMAND].astype(np.intp), top]
    answers = fits * rival_has[owner]
    none_yet = np.cumprod(1 - answers, axis=1)
    asked = lays * (1 - burns)
    blocks = asked * np.maximum(none_yet[:, -1], trait["force_pick_up"])
    reply = answers * asked[:, None]
    reply[:, 1:] *= none_yet[:, :-1]
    plain = 1 - traits.traits[:, TRAITS.index("wild")]
    fits_on = traits.fits[PLAIN, :SLOTS].T
    stuck = _total(np.where(next_cards @ fits_on == 0, reply, 0))
    pressed = _total(np.where((next_cards * plain) @ fits_on == 0, reply, 0))
    stake = np.sqrt(_total(pile)[owner] + count) / 2
    pile_worth = (pile @ traits.worth / np.maximum(_total(pile), 1))[owner]
    rival_same = zones[owner, _RIVAL_KNOWN, slot]

    scalars = [
        count / 2,
        count > 1,
        cards @ traits.worth,
        traits.worth[slot] * lays * 2,
        _total(np.minimum(cards, 1)) / 2,
        left[np.arange(len(slot)), slot] * lays,
        face_up[owner, slot] * lays,
        unseen[owner, slot] * lays / 2,
        rival_same * lays,
        np.where(run + rival_same >= 4, asked, 0),
        np.where(run == 3, asked * rival_has[owner, slot], 0),
        burns,
        burns * stake,
        burns * pile_worth,
        blocks * 2,
        blocks > 0.999,
        blocks * stake,
        blocks * pile_worth * 2,
        _total(fits * unseen[owner]) / np.maximum(_total(unseen), 1)[owner] * asked,
        reply @ traits.worth * 2,
        reply @ (1 - plain) * 2,
        stuck * 2,
        stuck * stake,
        pressed * 2,
        size == 0,
        size == 1,
        np.sqrt(size) / 2,
        _total(ranks_left) / 4,
        _total(ranks_left) == 1,
        ranks_left @ (1 - traits.worth) / 2,
        left @ traits.worth / np.maximum(size, 1) * 2,
        np.sqrt(left @ (1 - plain)),
        _total(next_cards * fits) > 0,
        np.sqrt(_total(np.where(np.arange(SLOTS) < slot[:, None], ranks_left, 0))) * lays,
    ]
    return np.concatenate([rows[:, : card_traits.SLOT], ranks_left, floats(scalars).T], axis=1)


def _target_features(book: Rulebook, position: Position, target: int) -> list[float]:
    """A nomination has no cards, so these take the place of its first slots."""
    assert position.turn is not None
    seat = position.seats[target]
    is_me = target == position.turn
    shown = seat.hand if is_me else seat.known
    if not seat.hand:
        shown = seat.face_up
    return [
        is_me,
        target == position.next_in(position.turn),
        not book.wild.isdisjoint(shown),
        min(len(seat.hand) - len(seat.known), 4) / 2,
        seat.card_count() ** 0.5 / 2,
        not seat.hand,
    ]


def _total(counts: Floats) -> Floats:
    # Over so short an axis, this is several times quicker than `sum`.
    return counts @ np.ones(SLOTS, np.float32)
