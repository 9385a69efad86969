"""A second, slow reading of the rules that shares no code with the referee."""

from collections import Counter
from itertools import combinations, takewhile

from shithead_lan.game import events as ev
from shithead_lan.game.moves import Blind, Chance, HighOrLow, Jump, Nominate, PickUp, Play, Prepare


def powers(rules, card):
    return {*rules.powers.get(card[:-1], ()), *rules.powers.get(card, ())}


def ranks(rules):
    order = (
        "2 3 4 5 6 7 8 9 10 J Q K A X" if rules.aces == "high" else "A 2 3 4 5 6 7 8 9 10 J Q K X"
    )
    return order.split()


def top(rules, pile):
    solid = [card for card in pile if not powers(rules, card) & {"invisible", "mirror"}]
    return solid[-1] if solid else None


def counted(position):
    return [*position.counts_as, *position.pile[len(position.counts_as) :]]


def card_of(rules, rank):
    """What a card that is named as this rank counts as."""
    return next((rank + suit for suit in "CDHS" if rank + suit not in rules.powers), rank + "C")


def is_called(position):
    return position.must not in (None, "wild", "parry")


def fits(rules, position, card):
    rank = card[:-1]
    wild = "wild" in powers(rules, card)
    if is_called(position):
        return rank == position.must
    if position.must == "parry":
        return "parry" in powers(rules, card)
    if position.must == "wild" and not wild:
        return False
    under = top(rules, counted(position))
    if under is None:
        return True
    if under[:-1] in rules.followed_by:
        return rank in rules.followed_by[under[:-1]]
    if rank in rules.fits_on:
        return under[:-1] in rules.fits_on[rank]
    asks = powers(rules, under)
    if position.call == "lower":
        asks.add("lower_or_equal")
    if "reset" in asks:
        return True
    if wild:
        return not (rank in rules.not_on_lower and asks & {"lower", "lower_or_equal"})
    mine, theirs = (ranks(rules).index(each[:-1]) for each in (card, under))
    if "lower" in asks:
        return mine < theirs
    if "lower_or_equal" in asks:
        return mine <= theirs
    return mine > theirs if rules.must_beat and "high_or_low" not in asks else mine >= theirs


def still_in(position):
    return [n for n in range(len(position.seats)) if n not in position.out + position.departed]


def sets(cards):
    """Every choice of one or more cards of one rank, sorted."""
    by_rank = [sorted(c for c in cards if c[:-1] == rank) for rank in {c[:-1] for c in cards}]
    return {some for same in by_rank for n in range(1, 9) for some in combinations(same, n)}


def as_counted(rules, play):
    if not play.rank:
        return list(play.cards)
    return [card if card[:-1] == play.rank else card_of(rules, play.rank) for card in play.cards]


def layable(rules, position, seat, with_face_up, mixing):
    """Every play that the seat could put together, whether or not it fits."""
    held = seat.hand or seat.face_up
    reach = seat.hand + seat.face_up if with_face_up and not position.stock else held
    alike = sets(reach)
    plays = set(map(Play, alike))
    for cards in alike:
        if "any_rank" in powers(rules, cards[0]):
            others = set(ranks(rules)) - {"X", cards[0][:-1]}
            plays |= {Play(cards, rank=rank) for rank in others}
            naturals = [own for own in alike if mixing and own[0][:-1] in others]
            plays |= {Play(tuple(sorted(own + cards)), rank=own[0][:-1]) for own in naturals}

    def can_be_taken(play):
        return not without(play.cards, held) or not without(seat.hand, play.cards)

    def may_go_together(play):
        cards = [*play.cards, *as_counted(rules, play)]
        return len(play.cards) == 1 or all("single" not in powers(rules, card) for card in cards)

    return {play for play in plays if may_go_together(play) and can_be_taken(play)}


def completes_four(rules, position, play):
    if not rules.jump_in or position.phase != "play" or position.must:
        return False
    pile = [*counted(position), *as_counted(rules, play)]
    return run(rules, pile) >= max(4, len(play.cards) + 1)


def all_fit(rules, position, play):
    named = [card_of(rules, play.rank)] if play.rank else []
    return all(fits(rules, position, card) for card in [*play.cards, *named])


def allowed_moves(rules, position, earlier=False):
    """Every move that should be accepted, in every choice of suits, with its cards sorted."""
    seat = position.seats[position.turn]
    if position.phase == "prepare":
        return set(map(Prepare, combinations(sorted(seat.hand + seat.face_up), rules.table_cards)))
    if position.phase == "nominate":
        return set(map(Nominate, still_in(position)))
    if position.phase == "high_or_low":
        return {HighOrLow("higher"), HighOrLow("lower")}
    if position.phase == "throw_in":
        matching = [card for card in position.drawn if card[:-1] == position.pile[-1][:-1]]
        return {Jump(), *map(Jump, sets(matching))}
    held = seat.hand or seat.face_up
    possible = layable(rules, position, seat, rules.hand_with_face_up, mixing=not earlier)
    plays = {play for play in possible if all_fit(rules, position, play)}
    moves = set(plays) if held else set(map(Blind, range(len(seat.face_down))))
    if not earlier:
        moves |= {play for play in possible if completes_four(rules, position, play)}
    if is_called(position):
        return moves
    if held and position.pile and (rules.voluntary_pick_up or not plays):
        if rules.pick_up_takes_face_up and not seat.hand:
            moves |= {PickUp(c) for c in sets(held) if len(c) == 1 or rules.pick_up_takes_several}
        else:
            moves.add(PickUp())
    something_to_beat = position.pile or rules.chance_on_empty_pile
    is_stuck_enough = not (plays and rules.chance_only_when_stuck)
    if rules.chance and position.stock and something_to_beat and is_stuck_enough:
        moves.add(Chance())
    return moves


def allowed_jumps(rules, position, number, earlier=False):
    if number == position.turn or not rules.jump_in:
        return set()
    with_face_up = rules.hand_with_face_up and not earlier
    return {
        Jump(play.cards)
        for play in layable(rules, position, position.seats[number], with_face_up, not earlier)
        if completes_four(rules, position, play) and not (earlier and play.rank)
    }


def run(rules, pile):
    """How many cards of one rank the pile ends in."""
    if rules.fours_ignore_invisible and "invisible" not in powers(rules, pile[-1]):
        pile = [card for card in pile if "invisible" not in powers(rules, card)]
    return len([*takewhile(lambda card: card[:-1] == pile[-1][:-1], reversed(pile))])


def kind_of(rules, move):
    """Equal for moves that differ only in suits with no power of their own."""
    if isinstance(move, Play | PickUp | Jump):
        cards = sorted(card if card in rules.powers else card[:-1] for card in move.cards)
        return type(move), getattr(move, "rank", None), *cards
    return (Prepare, *sorted(move.face_up)) if isinstance(move, Prepare) else move


def without(cards, taken):
    return list((Counter(cards) - Counter(taken)).elements())


def replayed(rules, before, events):
    """The cards, direction and seats of the position that the events alone lead to."""
    after = before.copy()
    flipped = None
    for event in events:
        seat = after.seats[getattr(event, "seat", 0)]
        match event:
            case ev.Prepared(_, chosen):
                seat.hand = without(seat.hand + seat.face_up, chosen)
                seat.known = without(seat.face_up, chosen)
                seat.face_up = list(chosen)
            case ev.Turned(_, card):
                assert after.stock.pop(0) == card
                after.pile.append(card)
            case ev.Flipped(_, flipped, place):
                (after.stock if place == "stock" else seat.face_down).remove(flipped)
            case ev.Played(_, cards, place, rank):
                for card in () if flipped else cards:
                    getattr(seat, place).remove(card)
                seat.known = without(seat.known, cards if place == "hand" else ())
                flipped = None
                new = as_counted(rules, event)
                if rank:
                    after.counts_as = (*counted(after), *new)
                after.pile += cards
                if top(rules, new):
                    after.call = None
            case ev.CalledHighOrLow(_, call):
                after.call = call
            case ev.PickedUp(_, cards):
                for card in without(cards, [*after.pile, flipped]):
                    seat.face_up.remove(card)
                after.pile = []
                seat.hand = [*seat.hand, *cards]
                seat.known = [*seat.known, *cards]
            case ev.Burned(_, cards) | ev.Vanished(_, cards):
                after.pile = without(after.pile, cards)
                after.burned = [*after.burned, *cards]
            case ev.Drew(_, count, cards):
                assert count == len(cards)
                assert rules.stock == "dealt" or list(cards) == after.stock[:count]
                for card in cards:
                    after.stock.remove(card)
                seat.hand = [*seat.hand, *cards]
            case ev.Reversed(direction):
                after.direction = direction
            case ev.Out(number):
                after.out.append(number)
            case ev.Departed(number):
                after.departed.append(number)
                after.seats[number] = type(seat)()
            case ev.HandPassed():
                if event is next(each for each in events if isinstance(each, ev.HandPassed)):
                    given = after.copy().seats
                assert sorted(event.cards) == sorted(given[event.seat].hand)
                after.seats[event.to].hand = list(event.cards)
                after.seats[event.to].known = given[event.seat].known
        if not after.pile:
            after.counts_as = ()
            after.call = None
    return after


def layout(position):
    seats = [[*map(sorted, (s.hand, s.known, s.face_up, s.face_down))] for s in position.seats]
    piles = position.pile, counted(position), position.stock, sorted(position.burned)
    return seats, piles, position.call, position.direction, position.out, position.departed


def expected_idle(before, events):
    if any(type(e) in (ev.Drew, ev.Flipped, ev.Burned, ev.Out, ev.Vanished) for e in events):
        return 0
    places = {event.place for event in events if type(event) is ev.Played}
    if before.phase != "play" and not places:
        return before.idle
    from_table = places - {"hand"} or (not places and len(events[0].cards) > len(before.pile))
    return 0 if from_table else before.idle + 1


def expected_opening(rules, position):
    """The seat that starts, and the rank that it must lay."""
    count = len(position.seats)
    suited = ranks(rules)[:-1]
    order = [*(suited * 2)[suited.index(rules.opening) :], "X"]
    place = {"called": "hand", "race": "hand", "face_up": "face_up"}.get(rules.opener)
    steps = {seat: (seat - position.dealer - 1) % count for seat in still_in(position)}
    claims = [
        (order.index(card[:-1]), "".join(rules.opening_suits).find(card[-1]), steps[seat], seat)
        for seat in steps
        for card in (getattr(position.seats[seat], place) if place else ())
    ]
    if not claims:
        return min(steps, key=steps.get), None
    rank, _, _, seat = min(claims)
    return seat, order[rank] if place == "hand" else None


class Lay:
    """Cards that were laid, with any that they were thrown in on, and what should follow."""

    def __init__(self, rules, before, player, events):
        self.rules = rules
        self.before = before
        self.player = player
        played = [event for event in events if type(event) is ev.Played]
        new = [card for event in played for card in as_counted(rules, event)]
        self.pile = [*counted(before), *new]
        count = before.laid + len(new)
        self.cards = self.pile[-count:]
        self.under = self.pile[:-count]
        taken = sum(len(event.cards) for event in played if event.place != "stock")
        stock = len(before.stock) - [event.place for event in played].count("stock")
        self.goes_out = taken == before.seats[player].card_count() and not stock
        is_magic = "wild" in powers(rules, self.cards[0])
        self.is_refused = bool(not rules.magic_finish and self.goes_out and is_magic and self.under)
        has_burn = any("burn" in powers(rules, card) for card in self.cards)
        by_power = has_burn and bool(self.under or not rules.burn_needs_pile)
        self.burns = not self.is_refused and (by_power or run(rules, self.pile) >= 4)

    def outcome(self, playing, holds):
        """The direction, phase, turn and must, given the seats still in."""
        rules = self.rules
        player = self.player
        direction = self.before.direction

        def seat_after(steps):
            count = len(self.before.seats)
            ring = [(player + direction * i) % count for i in range(1, count + 1)]
            ring = [seat for seat in ring if seat in playing]
            return ring[(steps - 1) % len(ring)]

        if self.is_refused:
            return direction, "play", seat_after(1), None
        if self.burns:
            return direction, "play", player if player in playing else seat_after(1), None
        each = [powers(rules, card) for card in self.cards]
        if holds and "single" not in each[0]:
            return direction, "throw_in", player, None
        if "high_or_low" in each[0] and self.before.phase != "high_or_low" and not self.goes_out:
            return direction, "high_or_low", player, None
        under = top(rules, self.under)
        if "mirror" in each[0] and under:
            copied = {*rules.powers.get(under[:-1], ())} & {"skip", "reverse", "nominate"}
            each = [has | copied for has in each]
        having = Counter(power for has in each for power in has)
        direction *= (-1) ** (
            having["reverse"] if rules.reverses_stack else min(having["reverse"], 1)
        )
        if having["force_pick_up"]:
            return direction, "play", seat_after(2), None
        if having["threat"]:
            return direction, "play", seat_after(1), "parry"
        if having["nominate"] and player in playing:
            return direction, "nominate", player, None
        if having["again"] and player in playing:
            return direction, "play", player, None
        skips = having["skip"] if rules.skips_stack else min(having["skip"], 1)
        return direction, "play", seat_after(1 + skips), None
