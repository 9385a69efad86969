"""Puts the table's reasons into sentences."""

from shithead_lan.errors import Failure
from shithead_lan.session.model.snapshot import Notice, Said
from shithead_lan.table.effects import ChatReceived, Closing, StartFailed
from shithead_lan.table.lobby.admission import LinkRefusal

NEVER_STARTED = "Not everybody accepted the game, so it is back to the lobby."
KEY_IS_TAKEN = (
    "Another computer at this table has a copy of your data folder, and is playing as you. "
    "Leave the table there, or run `shithead-lan join` here to sit as somebody new."
)
LINK_REFUSALS: dict[LinkRefusal, str] = {
    "removed": "The host removed you from the table. Ask them why, or join another.",
    "crowded": "Too many people are waiting to get in. Try again in a moment.",
}
_FAILURES: dict[Closing, str] = {
    "game_lost": "The players of the last game have gone, and it has no result here. Host again.",
    "host_left": "The host closed the table. Open your own with `shithead-lan host`.",
    "host_lost": "The host stopped answering. Check the network, then join again.",
    "no_seat": "The table is full. Add --watch to look on, or try again when somebody has left.",
    "no_room": "The table has as many spectators as it can take. Try again when somebody has left.",
    "removed": LINK_REFUSALS["removed"],
}


def closing(why: Closing, *, has_played: bool, seats: int) -> Failure | Notice | None:
    if why == "done":
        return None
    if why == "deserted":
        return Notice("The others have left, so the table is closed.")
    if why == "host_left" and has_played:
        return Notice("The players have left, so the table is closed.")
    if why == "no_seat" and seats > 1:
        return Failure("The table has too few free seats for all that you bring. Add fewer bots.")
    return Failure(_FAILURES[why])


def gave_up(record: str) -> str:
    return (
        "Most of the table has been out of reach for three grace times, so this peer gave up. "
        f"Check the network; the record so far is in {record}."
    )


def news_of(effect: ChatReceived | StartFailed) -> Said | Notice:
    if isinstance(effect, ChatReceived):
        name = f"{effect.name} (watching)" if effect.is_watching else effect.name
        return Said(name, effect.text)
    return Notice(effect.misfit or "Too few players are ready, so the game has not started.")
