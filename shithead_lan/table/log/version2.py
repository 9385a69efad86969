"""How a game that was started under version 2 differs from today's.

Such games are verified, replayed and resumed, but never started. Each class overrides only what
version 3 changed. See protocol/peer.md, "Stored games of earlier versions".
"""

from shithead_lan.game.moves import HighOrLow
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.compare import newer_than
from shithead_lan.table.log.config import GameConfig
from shithead_lan.table.log.hidden_game import HiddenGame
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.state import LogState
from shithead_lan.table.wire import steps
from shithead_lan.table.wire.codec import InvalidMessage
from shithead_lan.table.wire.messages import Entry, Evidence, Goodbye, Start
from shithead_lan.text import listed


class Version2Config(GameConfig):
    """The referee has fewer moves and rules, and chance alone chooses the dealer."""

    def __init__(self, start: Start) -> None:
        super().__init__(start)
        newer = newer_than(self.rules, start.protocol)
        newer += [key for key in ("evening", "match") if getattr(start, key)]
        if newer:
            raise InvalidMessage(f"it has {listed(newer)}, which version {start.protocol} does not")

    def _make_referee(self) -> Referee:
        # A record may convict a cheat of a move that has since become legal.
        return Referee(self.rules, earlier_moves=True)

    def _find_throwers(self) -> dict[int, int]:
        return {}


class Version2State(LogState):
    """Nobody signs the outcome, forfeits or gives up."""

    @property
    def outcome(self) -> None:
        return None

    def would_forfeit(self, peer: int) -> bool:
        return False

    def may_give_up(self, seat: int) -> bool:
        return False


class Version2Log(Log):
    """Whatever a later version added is junk, as it was to the programs that played the game."""

    def _first_state(self, start: Start) -> LogState:
        return Version2State(HiddenGame(Version2Config(start)))

    def _author_of(self, message: Evidence) -> int:
        if self._is_too_new(message):
            version = self.config.start.protocol
            raise InvalidMessage(f"it has something that a version {version} game does not")
        return super()._author_of(message)

    def _is_too_new(self, message: Evidence) -> bool:
        match message:
            case Goodbye():
                return message.forfeit
            case Entry(step=steps.Show() as show):
                return show.outcome is not None
            case Entry(step=steps.Shuffle() as shuffle):
                return shuffle.throw is not None
            case Entry(step=steps.GiveUp() | steps.EndRace() | steps.MakeMove(move=HighOrLow())):
                return True
        return False
