"""What holds for every move of every game, under the presets and random house rules."""

import os
import random
from collections import Counter

import msgspec
import pytest
from msgspec.structs import astuple

from shithead_lan.game.cards import CARDS, HIDDEN, RANK_OF, SLOT_OF
from shithead_lan.game.events import (
    Burned,
    Called,
    Drew,
    FinishRefused,
    HandPassed,
    Played,
    seen_by,
)
from shithead_lan.game.moves import (
    Blind,
    Chance,
    HighOrLow,
    IllegalMove,
    Jump,
    Nominate,
    PickUp,
    Play,
    Prepare,
)
from shithead_lan.game.position_parser import read_position
from shithead_lan.game.referee import Referee
from shithead_lan.game.referee.jumps import might_jump
from shithead_lan.game.referee.legality import denied_by
from shithead_lan.game.rules.decks import starter_cards
from shithead_lan.game.rules.model import POWERS, Rules
from shithead_lan.game.rules.parser import check_rules
from shithead_lan.game.view import imagine, view_of
from shithead_lan.store.rules_files import PRESETS, preset
from tests.game import oracle
from tests.support.random_rules import random_rules, shuffled_deck

SEATS = range(2, 9)
# Set RANDOM_RULE_SETS for a longer search.
RULE_SETS = int(os.environ.get("RANDOM_RULE_SETS", "56"))
GAMES = [(name, seats) for name in PRESETS for seats in (2, 5, 8)]
GAMES += [(number, SEATS[number % len(SEATS)]) for number in range(RULE_SETS)]
LONGEST_GAME = 20_000


def start(name, seats):
    rng = random.Random(f"{name} {seats}")
    referee = Referee(preset(name) if name in PRESETS else random_rules(rng, 3, seats))
    return rng, referee, shuffled_deck(rng, referee.rules, seats), rng.randrange(seats)


def brisk_move(rng, legal):
    """Any legal move, but mostly a low play: games of wholly random moves run very long."""
    return rng.choice(legal if rng.random() < 0.3 else legal[:2])


def next_move(rng, referee, position):
    """The seat that moves and its move, which is sometimes a jump and often holds."""
    jumps = [(n, jump) for n in oracle.still_in(position) for jump in referee.jumps(position, n)]
    if jumps and rng.random() < 0.7:
        return rng.choice(jumps)
    move = brisk_move(rng, referee.legal(position))
    return position.turn, referee.with_hold(move) if rng.random() < 0.7 else move


def cards_of(position):
    return Counter(card for cards in position.places() for card in cards)


def wrong_moves(rng, position, allowed):
    seat = position.seats[position.turn]
    near = seat.hand + seat.face_up + seat.face_down + rng.sample(CARDS, 2)
    card = rng.choice(near)
    moves = [Play(()), Play((card,)), Play((card, card)), PickUp(), PickUp((card,)), Chance()]
    moves += [Blind(rng.randint(-1, 3)), Nominate(rng.randint(-1, 8))]
    moves += [
        kind(tuple(sorted(rng.choices(near, k=rng.randint(1, 3)))))
        for kind in (Play, Prepare, Jump, PickUp)
    ]
    moves += [Jump(), Play((card,), rank=rng.choice(CARDS)[:-1]), HighOrLow("lower")]
    moves.append(Play(tuple(sorted(rng.sample(near, 2))), rank=card[:-1]))
    moves.append(Play(tuple(sorted(each for each in near if each[:-1] == card[:-1]))))
    return [move for move in moves if move not in allowed]


def check_each_kind_is_listed_once(rules, listed, allowed):
    kinds = Counter(oracle.kind_of(rules, move) for move in listed)
    assert kinds == Counter({oracle.kind_of(rules, move) for move in allowed})


def check_jumps(rng, referee, position):
    number = rng.choice(oracle.still_in(position))
    seat = position.seats[number]
    allowed = oracle.allowed_jumps(referee.rules, position, number, referee.earlier_moves)
    check_each_kind_is_listed_once(referee.rules, referee.jumps(position, number), allowed)
    if allowed:
        assert might_jump(referee.book, imagine(view_of(referee.book, position, None)), number)
    visible = sorted(seat.hand + seat.face_up)
    tried = sorted(oracle.sets(visible))[:20] + [jump.cards for jump in allowed]
    for cards in [*tried, tuple(sorted(rng.sample(visible, min(2, len(visible)))))]:
        if not cards:
            continue
        if Jump(cards) in allowed:
            referee.jump_in(position.copy(), number, cards)
        else:
            with pytest.raises(IllegalMove):
                referee.jump_in(position, number, cards)


def check_legal_moves(rng, referee, position, legal):
    rules = referee.rules
    before = position.copy()
    allowed = oracle.allowed_moves(rules, position, referee.earlier_moves)
    assert legal
    check_each_kind_is_listed_once(rules, legal, allowed)
    plays = [move for move in legal if type(move) is Play]
    plain = [play for play in plays if not play.rank and oracle.all_fit(rules, position, play)]
    heights = [oracle.ranks(rules).index(m.cards[0][:-1]) for m in plain]
    assert legal[: len(plays)] == plays
    assert heights == sorted(heights)
    for move in allowed:
        referee.check(position, move)
    for move in wrong_moves(rng, position, allowed):
        with pytest.raises(IllegalMove):
            referee.apply(position, move)
    check_jumps(rng, referee, position)
    assert position == before


def check_added_moves(rng, referee, position):
    """The earlier moves are all there, in their order, and `is_added` names just the rest."""
    earlier = Referee(referee.rules, earlier_moves=True)
    if referee.adds_moves:
        check_legal_moves(rng, earlier, position, earlier.legal(position))
    for seat in {position.turn, *referee.jumpers(position)}:
        view = view_of(referee.book, position, seat)
        choices = referee.choices(position, seat)
        kept = [move for move in choices if not referee.is_added(view, move)]
        assert kept == (earlier.choices(position, seat) or [Jump()])
        for move in set(choices) - set(kept):
            with pytest.raises(IllegalMove):
                earlier.act(position, seat, move)


def check_move_made(rules, before, after, mover, move, events):
    assert cards_of(after) == cards_of(before)
    assert oracle.layout(oracle.replayed(rules, before, events)) == oracle.layout(after)
    assert after.idle == oracle.expected_idle(before, events)
    for number, seat in enumerate(after.seats):
        assert bool(seat.card_count()) == after.is_in(number)
        assert not (after.stock and after.is_in(number) and len(seat.hand) < rules.hand_size)
    if before.phase == "prepare" != after.phase:
        assert (after.turn, after.must) == oracle.expected_opening(rules, after)
    kinds = set(map(type, events))
    if Played in kinds or before.phase in ("throw_in", "high_or_low"):
        lay = oracle.Lay(rules, before, mover, events)
        assert (Burned in kinds, FinishRefused in kinds) == (lay.burns, lay.is_refused)
        asks = before.phase == "throw_in" or (type(move) is Play and move.hold and not move.rank)
        if after.phase != "over":
            expected = lay.outcome(oracle.still_in(after), holds=asks and Drew in kinds)
            assert (after.direction, after.phase, after.turn, after.must) == expected


def check_view(rng, referee, position, legal):
    """Dealing the cards that a seat cannot see again leaves its view as it was."""
    viewer = rng.choice([position.turn, None, rng.randrange(len(position.seats))])
    other = position.copy()
    secret = [other.stock] + [seat.face_down for seat in other.seats]
    hands = [seat for number, seat in enumerate(other.seats) if number != viewer]
    for seat in hands:
        seat.hand = oracle.without(seat.hand, seat.known)
    for cards in secret + [seat.hand for seat in hands]:
        cards[:] = rng.choices(CARDS, k=len(cards))
    for seat in hands:
        seat.hand += seat.known
    view = view_of(referee.book, position, viewer)
    assert view == view_of(referee.book, other, viewer)
    if viewer == position.turn:
        assert referee.legal(imagine(view)) == legal


def check_secret_events(position, events):
    for event in events:
        for viewer in (None, *range(len(position.seats))):
            seen = seen_by(event, viewer)
            secret = type(event) in (Drew, HandPassed)
            if secret and viewer not in (event.seat, getattr(event, "to", event.seat)):
                assert seen == msgspec.structs.replace(event, cards=None)
            else:
                assert seen == event


def check_ending(rules, position):
    playing = oracle.still_in(position)
    count = len(position.seats)
    playing.sort(key=lambda n: (position.seats[n].card_count(), (n - position.dealer - 1) % count))
    assert position.ranking == position.out + playing + position.departed[::-1]
    assert (position.phase, position.turn, position.must) == ("over", None, None)
    assert (position.ending == "stalemate") == (position.idle == rules.stalemate_after)
    if position.ending != "stalemate":
        assert len(playing) == 1 or (rules.goal == "first_wins" and position.out)


@pytest.mark.parametrize(("name", "seats"), GAMES)
def test_every_move_of_a_game(name, seats):
    rng, referee, deck, dealer = start(name, seats)
    position = referee.deal(deck, seats, dealer)
    assert cards_of(position) == Counter(deck) or isinstance(referee.rules.stock, int)
    if not referee.rules.table_cards:
        assert (position.turn, position.must) == oracle.expected_opening(referee.rules, position)
    for _ in range(LONGEST_GAME):
        before = position.copy()
        legal = referee.legal(position)
        if rng.random() < 0.2:
            check_legal_moves(rng, referee, position, legal)
            check_added_moves(rng, referee, position)
            check_view(rng, referee, position, legal)
        if rng.random() < 0.002:
            events = referee.leave(position, [rng.choice([position.turn, rng.randrange(seats)])])
            assert oracle.layout(oracle.replayed(referee.rules, before, events)) == oracle.layout(
                position
            )
        else:
            mover, move = next_move(rng, referee, position)
            events = referee.act(position, mover, move)
            check_move_made(referee.rules, before, position, mover, move, events)
        check_secret_events(position, events)
        if position.phase != "play" or position.must or rng.random() < 0.05:
            assert read_position(referee, msgspec.to_builtins(position)) == position
        if position.phase == "over":
            break
    check_ending(referee.rules, position)
    assert referee.legal(position) == []


def test_random_house_rules_pass_the_check_for_a_host():
    rules = [random_rules(random.Random(seed), 3) for seed in range(200)]
    for each in rules:
        check_rules(each)
    assert {power for each in rules for has in each.powers.values() for power in has} == {*POWERS}
    for key, values in zip(
        Rules.__struct_fields__, zip(*map(astuple, rules), strict=True), strict=True
    ):
        assert key in ("name", "description") or len({*map(str, values)}) > 1


def show(referee, deck, position, stand_ins):
    faces = {card: deck[SLOT_OF[card]] for card in stand_ins if card in SLOT_OF}
    position.show_faces(faces)
    referee.sort(position)


def opened_by(deck, position, mover, move):
    """The stand-ins that a table would open for this move, and no others."""
    seat = position.seats[mover]
    if type(move) in (Blind, Chance):
        return [seat.face_down[move.index] if type(move) is Blind else position.stock[0]]
    named = move.face_up if type(move) is Prepare else getattr(move, "cards", ())
    hand = position.drawn or seat.hand
    secret = [card for card in hand if card in SLOT_OF]
    showing = seat.face_up if type(move) is Prepare else hand or seat.face_up
    if len(named) > len(hand) > 0 and type(move) in (Play, Jump):
        return secret
    opened = []
    for face in oracle.without(named, showing):
        opened.append(next(c for c in secret if deck[SLOT_OF[c]] == face and c not in opened))
    return opened


def faces(deck, cards):
    return [deck[SLOT_OF[card]] if card in SLOT_OF else card for card in cards]


@pytest.mark.parametrize(("name", "seats"), GAMES[::2])
def test_a_game_with_stand_ins_follows_the_open_one(name, seats):
    rng, referee, deck, dealer = start(name, seats)
    position, hidden = (referee.lay_out(cards, seats) for cards in (deck, HIDDEN[: len(deck)]))
    public = [card for seat in hidden.seats for card in seat.face_up]
    show(referee, deck, hidden, public + hidden.stock[: starter_cards(referee.rules)])
    events = referee.begin(position, dealer)
    told = referee.begin(hidden, dealer)
    while True:
        while hidden.is_opening() and not any(type(event) is Called for event in told):
            denied = denied_by(referee.book, hidden, None)
            holds = not denied.isdisjoint(faces(deck, hidden.seats[hidden.turn].hand))
            told += referee.answer_call(hidden, holds)
        assert [seen_by(e, None) for e in told] == [seen_by(e, None) for e in events]
        assert view_of(referee.book, hidden, None) == view_of(referee.book, position, None)
        if position.turn is None:
            break
        mover, move = next_move(rng, referee, position)
        hand = faces(deck, hidden.seats[mover].hand)
        assert denied_by(referee.book, hidden, move).isdisjoint(hand)
        show(referee, deck, hidden, opened_by(deck, hidden, mover, move))
        events = referee.act(position, mover, move)
        told = referee.act(hidden, mover, move)
    show(referee, deck, hidden, HIDDEN[: len(deck)])
    assert hidden == position


@pytest.mark.parametrize(("rules", "must"), [("classic", None), ("chaos", "wild")])
def test_picking_up_denies_exactly_the_cards_that_fit(rules, must):
    referee = Referee(preset(rules))
    written = {"pile": ["KC"], "must": must, "seats": [{"hand": ["4C"]}, {"hand": ["4D"]}]}
    position = read_position(referee, written)
    denied = {RANK_OF[card] for card in denied_by(referee.book, position, PickUp())}
    assert denied == ({"2", "3", "5", "10"} if must else {"2", "10", "K", "A", "X"})
    assert not denied_by(Referee(preset("pub")).book, position, PickUp())
