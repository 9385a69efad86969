"""The one line of a version 1 contest journal that version 2 cannot read as its own."""

from typing import Annotated, Any, Literal

import msgspec

from shithead_lan.game.position import Ending

_Entry = Annotated[int, msgspec.Meta(ge=0)]


class PlayedVersion1(msgspec.Struct, frozen=True, tag="played", tag_field="type"):
    """One game of two entries, which are places in the setup's `bots`."""

    entries: tuple[_Entry, _Entry]
    game: Annotated[int, msgspec.Meta(ge=1)]
    winner: _Entry | None
    ending: Ending | Literal["forfeit"]
    faults: tuple[str | None, str | None] = (None, None)
    moves: tuple[int, int] = (0, 0)
    seconds: tuple[float, float] = (0.0, 0.0)

    def upgraded(self) -> dict[str, Any]:
        """The fields of a `Played`. No move can have been slower than all of a bot's together."""
        fields = msgspec.structs.asdict(self)
        del fields["winner"]
        fields["winners"] = () if self.winner is None else (self.winner,)
        fields["slowest"] = max(self.seconds)
        return fields
