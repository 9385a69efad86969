"""`greedy` in the other seats of a simulated game, for the search and for the trainer."""

from collections.abc import Sequence

from shithead_lan.game.moves import Move
from shithead_lan.game.position import Position
from shithead_lan.game.referee import Referee
from shithead_lan.game.view import view_of
from shithead_lan.players.base import Observation
from shithead_lan.players.builtin.baseline import Greedy
from shithead_lan.players.builtin.decisions import advance


class GreedyRivals:
    def __init__(self, referee: Referee, seed: int) -> None:
        self._referee = referee
        self._greedy = Greedy()
        self._greedy.start(referee, 1, 0, [], seed)

    def pick(self, position: Position, choice: Sequence[Move]) -> int:
        """The number of the move that `greedy` would make."""

        def look() -> Observation:
            return Observation(view_of(self._referee.book, position, position.turn), (), 0)

        move = self._greedy.choose(choice, position.idle, look)
        return choice.index(move) if move in choice else 0

    def play_up_to(self, seat: int, position: Position, choice: Sequence[Move]) -> Sequence[Move]:
        """Returns the seat's next choice, which is none once its game is over."""
        while choice and position.turn != seat and seat not in position.out:
            move = choice[self.pick(position, choice)]
            choice = advance(self._referee, position, position.turn, move)
        return () if seat in position.out else choice
