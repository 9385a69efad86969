"""Laying cards out of turn: completing four of a kind, and winning the race that opens a game."""

from shithead_lan.game.cards import RANK_OF, Card, Rank
from shithead_lan.game.moves import IllegalMove, Jump
from shithead_lan.game.position import Position
from shithead_lan.game.referee.card_sets import (
    check_held,
    check_in_reach,
    completions,
    count_of,
    is_open_to_jumps,
    jump_as_play,
    may_add_face_up,
    ranks_to_complete,
    why_not_together,
)
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.rulebook import Rulebook


def legal_jumps(book: Rulebook, position: Position, seat: int) -> list[Jump]:
    if position.phase == "race":
        called = tuple(card for card in position.seats[seat].hand if RANK_OF[card] == position.must)
        return [Jump(play.cards) for play in book.plays(called)]
    if seat == position.turn or not is_open_to_jumps(book, position):
        return []
    plays = completions(book, position, position.seats[seat])
    if not plays:
        return []
    # A jump names no rank, so cards that could complete either of two ranks are listed once.
    pile = position.counted_pile()
    return [Jump(play.cards) for play in plays if play == jump_as_play(book, pile, play.cards)]


def check_jump(
    book: Rulebook, position: Position, seat: int, cards: tuple[Card, ...]
) -> Rank | None:
    """The rank that any `any_rank` cards of the jump count as.

    Raises IllegalMove unless the seat may jump in with these cards, or decline to with none.
    """
    if position.phase == "race":
        _check_race(book, position, seat, cards)
        return None
    if not book.rules.jump_in:
        raise IllegalMove("these rules have no jumping in")
    if seat not in position.in_from(0) or seat == position.turn:
        raise IllegalMove("only a seat that is in, and is not to move, can jump in")
    if not is_open_to_jumps(book, position):
        raise IllegalMove("nobody can jump in now")
    if not cards:
        return None
    with_face_up = book.rules.hand_with_face_up and not book.earlier_moves
    check_in_reach(position, position.seats[seat], cards, with_face_up)
    play = jump_as_play(book, position.counted_pile(), cards)
    if play is None:
        why = why_not_together(book, cards, None)
        raise IllegalMove(why or "a jump must complete four of a kind on the pile")
    return play.rank


def might_jump(book: Rulebook, position: Position, seat: int) -> bool:
    """Whether the seat could have a jump, judged only by the cards that everybody has seen."""
    held = position.seats[seat]
    secrets = len(held.hand) - len(held.known)
    if not secrets:
        return bool(legal_jumps(book, position, seat))
    if position.phase == "race":
        return True
    if seat == position.turn or not is_open_to_jumps(book, position):
        return False
    seen = position.pile + position.burned
    seen += [card for other in position.seats for card in other.known + other.face_up]
    deck = deck_for(book.rules, len(position.seats))
    pile = position.counted_pile()
    for rank in ranks_to_complete(book, pile):
        usable = book.counting_as(rank)
        unseen = count_of(deck, usable) - count_of(seen, usable)
        most = count_of(held.known, usable) + min(secrets, unseen)
        if most == len(held.hand) and may_add_face_up(book, position):
            most += count_of(held.face_up, usable)
        alike = next(card for card in pile if RANK_OF[card] == rank)
        if most and book.is_four(pile + [alike] * (1 if alike in book.single else most)):
            return True
    return False


def _check_race(book: Rulebook, position: Position, seat: int, cards: tuple[Card, ...]) -> None:
    if seat not in position.in_from(0):
        raise IllegalMove("only a seat that is in can start")
    check_held(cards, position.seats[seat].hand, "your hand")
    if any(RANK_OF[card] != position.must for card in cards):
        raise IllegalMove(f"the race is to lay a card of the rank {position.must}")
    why = why_not_together(book, cards, None)
    if why:
        raise IllegalMove(why)
