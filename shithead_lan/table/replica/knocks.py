"""Knocks: seats that ask, outside the log, to jump in or to win the opening race.

The log has one writer at a time. So a jumper knocks, the peer that is due to move writes `yield`
in place of its move, and the jumper then writes its `jump`. A knock is never saved: it lapses with
the next move. See protocol/peer.md, "Jumping in".
"""

from shithead_lan.table.log.log import Log
from shithead_lan.table.log.state import LogState, NextEntry
from shithead_lan.table.wire import codec
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Knock


class Knocks:
    """The knocks that one peer has heard, oldest first."""

    def __init__(self, log: Log) -> None:
        self._log = log
        # For each seat, one knock that was in time and one that came before the move it names.
        self._heard: dict[tuple[int, bool], Knock] = {}

    def hear(self, knock: Knock, state: LogState) -> bool:
        """Whether a knock is news, to be passed on. Raises InvalidMessage."""
        config = self._log.config
        is_in_time = knock.move == state.latest_move
        if not (config.rules.jump_in or config.rules.opener == "race"):
            raise InvalidMessage("these rules have no jumping in")
        if knock.seat not in config.seats_of([config.number_of(knock.author)]):
            raise InvalidMessage("a knock is for somebody else's seat")
        held = self._heard.get((knock.seat, is_in_time))
        is_late = not is_in_time and knock.move in self._log.nodes
        if is_late or (held and held.move == knock.move):
            return False
        codec.check_signature(knock)
        self._heard.pop((knock.seat, is_in_time), None)
        self._heard[knock.seat, is_in_time] = knock
        return is_in_time

    def is_knocking(self, state: LogState, seat: int) -> bool:
        """Whether a seat waits to be yielded to, or owes its jump."""
        return seat == state.jumper or any(knock.seat == seat for knock in self._standing(state))

    def due(self, state: LogState) -> NextEntry | None:
        """The entry that an honest peer writes next: a yield, if a knock stands."""
        due = state.due
        knocks = self._standing(state)
        if knocks and due and due.kind in ("move", "end_race"):
            return NextEntry("yield", due.peer, (), knocks[0].seat, knocks[0].sig)
        return due

    def _standing(self, state: LogState) -> list[Knock]:
        return [
            knock
            for knock in self._heard.values()
            if knock.move == state.latest_move and state.may_yield_to(knock.seat)
        ]
