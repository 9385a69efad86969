"""Yes-or-no questions about a snapshot, which every front end must answer alike."""

from shithead_lan.session.model.snapshot import Snapshot


def between_games(snapshot: Snapshot) -> bool:
    return snapshot.stage in ("lobby", "over")


def in_game(snapshot: Snapshot) -> bool:
    """Whether leaving now would give up a seat that still has cards."""
    view = snapshot.view
    if view is None or view.seat is None or snapshot.stage not in ("dealing", "playing"):
        return False
    return view.seat not in view.out + view.departed


def only_bots_are_left(snapshot: Snapshot) -> bool:
    """Whether people were dealt in to this game, and every one of them is done with it."""
    view = snapshot.view
    if view is None or snapshot.stage != "playing" or view.phase == "over":
        return False
    people = {seat for seat, info in enumerate(snapshot.seats) if not info.bot}
    return bool(people) and people <= {*view.out, *view.departed}


def is_paused(snapshot: Snapshot) -> bool:
    return snapshot.hold is not None and snapshot.hold.kind == "pause"


def bot_is_finishing(snapshot: Snapshot) -> bool:
    """Whether the person here has handed their seat to a bot, and so leaves after this game."""
    return snapshot.autopilot and any(seat.mine and not seat.bot for seat in snapshot.seats)


def is_counting_down(snapshot: Snapshot) -> bool:
    """Whether the host has said start, and some are not ready."""
    waiting = snapshot.waiting
    return bool(waiting and waiting.why == "ready" and waiting.until and not snapshot.starts_at)


def wants_rematch_answer(snapshot: Snapshot) -> bool:
    """Whether the person here is dealt in to the next game only if they ask."""
    is_guest = snapshot.stage == "lobby" and not (snapshot.hosting or snapshot.must_accept)
    staying = (snapshot.stage == "over" or is_guest) and not bot_is_finishing(snapshot)
    return staying and any(seat.mine and not seat.ready for seat in snapshot.lobby)


def is_last_to_be_ready(snapshot: Snapshot) -> bool:
    """Whether other people are ready, and wait only for the person here."""
    others = [seat for seat in snapshot.lobby if not seat.mine]
    return all(seat.ready for seat in others) and any(not seat.bot for seat in others)


def removable(snapshot: Snapshot) -> list[str]:
    """The names that the person here may remove: their own bots, and for the host all others."""
    names = [seat.name for seat in snapshot.lobby if seat.mine and seat.run_by]
    if snapshot.hosting:
        names += [seat.name for seat in snapshot.lobby if not seat.mine]
        names += snapshot.watchers
    return names
