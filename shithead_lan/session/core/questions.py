"""Works out what one of this peer's seats can be asked now, whether a person or a bot is in it."""

from typing import Literal, NamedTuple

from shithead_lan.table.replica.replica import Replica


class Question(NamedTuple):
    """A choice that a seat has. An answer holds only while the question stays the same.

    `at` names the point of the game. A move is asked for as soon as the one before has been seen,
    while its draw is still being unlocked. People prepare all at once, so only a new deal moves
    that question.
    """

    kind: Literal["prepare", "move", "jump", "race"]
    at: str | bytes | None

    @property
    def is_optional(self) -> bool:
        """The game goes on with no answer, and an answer waits for nothing."""
        return self.kind in ("jump", "race")


def is_move_due(game: Replica, seat: int) -> bool:
    """Whether the log waits for this seat's move, so that an answer can be signed and sent."""
    due = game.my_due
    return due is not None and due.kind == "move" and due.seat == seat


def question_for(game: Replica, seat: int, *, jumps: bool = True) -> Question | None:
    """Without `jumps`, the seat is not asked whether to jump in."""
    position = game.state.game.position
    deck = game.state.game.deck
    if game.me is None or position.turn is None:
        return None
    if game.is_giving_up(seat) or not position.is_in(seat):
        return None
    if position.phase == "prepare":
        is_dealt = game.state.dealer and not (deck.lost or deck.routes)
        has_prepared = position.steps_from_dealer(seat) < position.steps_from_dealer(position.turn)
        return Question("prepare", deck.dealt_epoch) if is_dealt and not has_prepared else None
    if position.phase == "race":
        return Question("race", game.state.latest_move) if game.jumps(seat) else None
    if game.upcoming_move == seat or is_move_due(game, seat):
        return Question("move", game.state.latest_move)
    if jumps and game.jumps(seat):
        return Question("jump", game.state.latest_move)
    return None
