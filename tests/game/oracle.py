"""A second, slow reading of the rules that shares no code with the referee."""

from collections import Counter
from itertools import combinations

from shithead_lan.game import events as ev
from shithead_lan.game.moves import Blind, Chance, Nominate, PickUp, Play, Prepare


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


def fits(rules, position, card):
    wild = "wild" in powers(rules, card)
    if position.must not in (None, card[:-1]) and not (position.must == "wild" and wild):
        return False
    under = top(rules, position.pile)
    asks = powers(rules, under) if under else {"reset"}
    if "reset" in asks:
        return True
    if wild:
        return not (card[:-1] in rules.not_on_lower and asks & {"lower", "lower_or_equal"})
    mine, theirs = (ranks(rules).index(each[:-1]) for each in (card, under))
    if "lower" in asks:
        return mine < theirs
    return mine <= theirs if "lower_or_equal" in asks else mine >= theirs


def still_in(position):
    return [n for n in range(len(position.seats)) if n not in position.out + position.departed]


def allowed_moves(rules, position):
    """Every move that should be accepted, in every choice of suits, with its cards sorted."""
    seat = position.seats[position.turn]
    if position.phase == "prepare":
        return {Prepare(cards) for cards in combinations(sorted(seat.hand + seat.face_up), 3)}
    if position.phase == "nominate":
        return set(map(Nominate, still_in(position)))
    held = sorted(seat.hand or seat.face_up)
    moves = set() if held else set(map(Blind, range(len(seat.face_down))))
    for rank in {card[:-1] for card in held}:
        same = [card for card in held if card[:-1] == rank]
        if fits(rules, position, same[0]):
            for size in range(1, 2 if "single" in powers(rules, same[0]) else 9):
                moves |= set(map(Play, combinations(same, size)))
    if held and position.pile and (rules.voluntary_pick_up or not moves):
        takes = rules.pick_up_takes_face_up and not seat.hand
        moves |= {PickUp((card,)) for card in held} if takes else {PickUp()}
    if rules.chance and position.stock and position.pile:
        moves.add(Chance())
    return moves


def kind_of(rules, move):
    """Equal for moves that differ only in suits with no power of their own."""
    if isinstance(move, Play | PickUp):
        return type(move), *sorted(c if c in rules.powers else c[:-1] for c in move.cards)
    return (Prepare, *sorted(move.face_up)) if isinstance(move, Prepare) else move


def without(cards, taken):
    return list((Counter(cards) - Counter(taken)).elements())


def replayed(before, events):
    """The cards, direction and seats of the position that the events alone lead to."""
    after = before.copy()
    flipped = None
    for event in events:
        seat = after.seats[getattr(event, "seat", 0)]
        match event:
            case ev.Prepared(_, chosen):
                seat.hand = without(seat.hand + seat.face_up, chosen)
                seat.known, seat.face_up = without(seat.face_up, chosen), list(chosen)
            case ev.Flipped(_, flipped, place):
                (after.stock if place == "stock" else seat.face_down).remove(flipped)
            case ev.Played(_, cards, place):
                for card in () if flipped else cards:
                    getattr(seat, place).remove(card)
                seat.known, flipped = without(seat.known, cards if place == "hand" else ()), None
                after.pile += cards
            case ev.PickedUp(_, cards):
                for card in without(cards, [*after.pile, flipped]):
                    seat.face_up.remove(card)
                after.pile, seat.hand, seat.known = [], [*seat.hand, *cards], [*seat.known, *cards]
            case ev.Burned(_, cards):
                after.pile, after.burned = without(after.pile, cards), [*after.burned, *cards]
            case ev.Drew(_, count, cards):
                after.stock, seat.hand = after.stock[count:], [*seat.hand, *cards]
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
    return after


def layout(position):
    seats = [[*map(sorted, (s.hand, s.known, s.face_up, s.face_down))] for s in position.seats]
    piles = position.pile, position.stock, sorted(position.burned)
    return seats, piles, position.direction, position.out, position.departed


def expected_idle(before, events):
    progress = (ev.Drew, ev.Flipped, ev.Burned, ev.Out)
    first = events[0]
    if not isinstance(first, (ev.Played, ev.PickedUp, ev.Flipped)):
        return before.idle
    from_table = (isinstance(first, ev.Played) and first.place != "hand") or (
        isinstance(first, ev.PickedUp) and len(first.cards) > len(before.pile)
    )
    return 0 if from_table or any(isinstance(e, progress) for e in events) else before.idle + 1


def burns(rules, pile, laid):
    pile = [*pile, *laid]
    if rules.fours_ignore_invisible and "invisible" not in powers(rules, laid[0]):
        pile = [card for card in pile if "invisible" not in powers(rules, card)]
    four = [card[:-1] for card in pile[-4:]] == [laid[0][:-1]] * 4
    return four or any("burn" in powers(rules, card) for card in laid)


def expected_turn(rules, before, laid, playing):
    """The direction, phase and turn after cards are laid, given the seats still in."""
    direction, player = before.direction, before.turn

    def seat_after(steps):
        ring = [
            (player + direction * i) % len(before.seats) for i in range(1, len(before.seats) + 1)
        ]
        ring = [seat for seat in ring if seat in playing]
        return ring[(steps - 1) % len(ring)]

    if burns(rules, before.pile, laid):
        return direction, "play", player if player in playing else seat_after(1)
    each = [powers(rules, card) for card in laid]
    if "mirror" in each[0] and (under := top(rules, before.pile)):
        copied = {*rules.powers.get(under[:-1], ())} & {"skip", "reverse", "nominate"}
        each = [has | copied for has in each]
    if any("reverse" in has for has in each):
        direction = -direction
    if any("force_pick_up" in has for has in each):
        return direction, "play", seat_after(2)
    if any("nominate" in has for has in each) and player in playing:
        return direction, "nominate", player
    skips = sum("skip" in has for has in each)
    return direction, "play", seat_after(1 + (skips if rules.skips_stack else bool(skips)))
