"""Moving a simulated game on from its deal, and from one real decision to the next."""

from collections.abc import Sequence
from random import Random

from shithead_lan.game.cards import RANK_OF
from shithead_lan.game.known_first import with_known_cards
from shithead_lan.game.moves import Blind, HighOrLow, Move, Nominate, Play, Prepare
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.decks import deck_for
from shithead_lan.game.rules.rulebook import Rulebook
from shithead_lan.players.builtin.baseline import harder_call


def shuffled(referee: Referee, seats: int, rng: Random) -> Position:
    """A new game with a random dealer."""
    deck = deck_for(referee.rules, seats)
    rng.shuffle(deck)
    return referee.deal(deck, seats, rng.randrange(seats))


def distinct(legal: Sequence[Move]) -> Sequence[Move]:
    """The moves to choose from: one face-down card is as good as another."""
    if legal and type(legal[0]) is Blind:
        return [legal[0], *(move for move in legal if type(move) is not Blind)]
    return legal


def likeness(book: Rulebook, move: Move) -> object:
    """Equal for moves that differ only in suits without powers, or in which blind card turns."""
    if isinstance(move, Nominate | HighOrLow):
        return move
    cards = move.face_up if type(move) is Prepare else getattr(move, "cards", ())
    kinds = sorted(card if book.rules.powers.get(card) else RANK_OF[card] for card in cards)
    return type(move), type(move) is Play and move.rank, *kinds


def choice_at(referee: Referee, position: Position) -> Sequence[Move]:
    """What the seat to move chooses from in a simulation. The network cannot judge a call."""
    if position.phase == "high_or_low":
        return [harder_call(referee.book, referee.book.top(position.counted_pile()))]
    return distinct(referee.legal(position))


def advance(referee: Referee, position: Position, seat: int | None, move: Move) -> Sequence[Move]:
    """Make a move and all the forced ones after it. Returns the next choice, or none at the end.

    Every seat asks to be offered its throw-ins, and jumps in whenever it can.
    """
    while True:
        assert seat is not None
        held = position.seats[seat]
        if held.known or position.phase == "prepare":
            move = with_known_cards(referee.book, move, held.hand, held.known, held.face_up)
        is_own_turn = seat == position.turn
        referee.act(position, seat, move, offer_throw_in=True)
        # After a jump the pile is empty, and a seat that has declined one is not asked again.
        if referee.rules.jump_in and is_own_turn:
            _jump_in(referee, position)
        choice = choice_at(referee, position)
        if len(choice) != 1:
            return choice
        seat = position.turn
        move = choice[0]


def next_choice(referee: Referee, position: Position) -> Sequence[Move]:
    """Make any forced moves. Returns the choice that follows them, or none at the end."""
    choice = choice_at(referee, position)
    return advance(referee, position, position.turn, choice[0]) if len(choice) == 1 else choice


def _jump_in(referee: Referee, position: Position) -> None:
    jumpers = referee.jumpers(position)
    if jumpers:
        referee.act(position, jumpers[0], referee.jumps(position, jumpers[0])[-1])
