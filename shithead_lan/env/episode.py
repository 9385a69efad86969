"""One game as a learner meets it: who must act, what they observe, and what they earn."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import Any, SupportsInt, TypeAlias

from shithead_lan.arena.deals import shuffle
from shithead_lan.arena.play import winners
from shithead_lan.env.actions import Actions
from shithead_lan.env.observations import Observations, Vector
from shithead_lan.game.moves import Jump, Move
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.rules.rulebook import rulebook_for
from shithead_lan.game.stepper import Refused
from shithead_lan.game.view import View, view_of

Policy: TypeAlias = Callable[[dict[str, Any]], SupportsInt]


@lru_cache(maxsize=8)
def encoding_for(rules: Rules, seats: int) -> tuple[Actions, Observations]:
    """These are slow to build and quicker with use, so games with the same rules share them."""
    book = rulebook_for(rules)
    actions = Actions(book, seats)
    return actions, Observations(book, seats, len(actions.names))


class Episode:
    """A new deal, played to its end. Jumps are offered as the arena offers them.

    Attributes:
        seat: The seat that must act, or that acted last once the game is over.
        legal: That seat's choices.
        moves: The same, by their actions.
        events: All that has happened, with every card shown.
    """

    def __init__(self, rules: Rules, seats: int, rng: Random) -> None:
        # Hands may pass left in one game and right in another.
        self.referee = Referee(rules.for_game(rng.choice((1, 2))))
        self._actions, self._observations = encoding_for(self.referee.rules, seats)
        deck, dealer = shuffle(rng, seats, rules)
        self.position = self.referee.lay_out(deck, seats)
        self.events = self.referee.begin(self.position, dealer)
        self._jumpers = self.referee.jumpers(self.position)
        self._ask()

    @property
    def is_over(self) -> bool:
        return self.position.turn is None

    def view(self, seat: int) -> View:
        if seat == self.seat:
            return self._view
        return view_of(self.referee.book, self.position, seat)

    def observe(self, seat: int) -> dict[str, Any]:
        return self._observations.of(self.view(seat), self.moves if seat == self.seat else ())

    def state(self) -> Vector:
        return self._observations.state(self.view(0), self.position)

    def move_for(self, action: SupportsInt | None) -> Move:
        """Raises Refused unless the action is legal."""
        move = None if action is None else self.moves.get(int(action))
        if move is None:
            raise Refused("illegal_move", f"action {action} is not in the action_mask")
        return move

    def make(self, move: Move) -> None:
        if self._jumpers and move == Jump():
            del self._jumpers[0]
        else:
            self.events += self.referee.act(self.position, self.seat, move, offer_throw_in=True)
            self._jumpers = self.referee.jumpers(self.position)
        self._ask()

    def reward(self, seat: int) -> float:
        """For a seat that is out, or whose game is over."""
        position = self.position
        share = 1 / (len(position.seats) - 1)
        won = winners(self.referee.rules, position) if self.is_over else position.out
        if self.referee.rules.goal == "first_wins" and won:
            return 1.0 if seat in won else -share
        return share if seat in won else -1.0

    def place(self, seat: int) -> int:
        """Counted from 1, for a seat that is out or whose game is over."""
        return (self.position.ranking or self.position.out).index(seat) + 1

    def render(self) -> str:
        """Every card in play, for whoever is debugging."""
        position = self.position
        lines = [f"Stock: {len(position.stock)}. Pile: {' '.join(position.pile)}"]
        for number, seat in enumerate(position.seats):
            marker = ">" if number == self.seat else " "
            rows = (" ".join(cards) for cards in (seat.hand, seat.face_up, seat.face_down))
            lines.append(f"{marker} player_{number}: {' | '.join(rows)}")
        return "\n".join(lines)

    def _ask(self) -> None:
        position = self.position
        if self._jumpers:
            self.seat: int = self._jumpers[0]
        elif position.turn is not None:
            self.seat = position.turn
        self._view: View = view_of(self.referee.book, position, self.seat)
        self.legal: list[Move] = self.referee.choices(position, self.seat)
        self.moves: dict[int, Move] = self._actions.of(self._view, self.legal)
