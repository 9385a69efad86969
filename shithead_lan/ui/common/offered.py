"""When each row of `actions` is on offer: a function of a snapshot, named after its action."""

from collections.abc import Callable

from shithead_lan.game.moves import Jump
from shithead_lan.session.model.snapshot import Snapshot
from shithead_lan.ui.common.situation import between_games, removable, wants_rematch_answer


def always(snapshot: Snapshot) -> bool:
    return snapshot.stage != "searching"


def with_others(snapshot: Snapshot) -> bool:
    return snapshot.join_command is not None


def to_the_host(snapshot: Snapshot) -> bool:
    return between_games(snapshot) and snapshot.hosting


def if_legal(kind: type) -> Callable[[Snapshot], bool]:
    return lambda snapshot: any(isinstance(move, kind) for move in snapshot.legal)


def keep(snapshot: Snapshot) -> bool:
    return Jump() in snapshot.legal


def hint(snapshot: Snapshot) -> bool:
    return bool(snapshot.legal) and snapshot.hints


def go_on(snapshot: Snapshot) -> bool:
    hold = snapshot.hold
    return snapshot.cut_off or (hold is not None and (hold.mine or not hold.voted))


def drop(snapshot: Snapshot) -> bool:
    vote = snapshot.drop_vote
    return vote is not None and not vote.mine and not between_games(snapshot)


def ready(snapshot: Snapshot) -> bool:
    waiting = snapshot.waiting
    is_awaited = waiting is not None and waiting.why == "ready" and waiting.includes_me
    is_asked = snapshot.must_accept or is_awaited or wants_rematch_answer(snapshot)
    return between_games(snapshot) and is_asked


def start(snapshot: Snapshot) -> bool:
    return to_the_host(snapshot) and not wants_rematch_answer(snapshot)


def review(snapshot: Snapshot) -> bool:
    return snapshot.stage == "over" and bool(snapshot.result and snapshot.result.ranking)


def remove(snapshot: Snapshot) -> bool:
    return between_games(snapshot) and bool(removable(snapshot))


def sit_out(snapshot: Snapshot) -> bool:
    is_seated = any(seat.mine and not seat.run_by for seat in snapshot.lobby)
    could = between_games(snapshot) and with_others(snapshot)
    return could and is_seated and not snapshot.sitting_out


def new_host(snapshot: Snapshot) -> bool:
    vote = snapshot.host_vote
    return vote is not None and not vote.mine and between_games(snapshot)


def answer_newcomer(snapshot: Snapshot) -> bool:
    """A yes or a no goes to one question at a time: a throw-in, then this, then a proposal."""
    return snapshot.newcomer is not None and not keep(snapshot)


def answer_proposal(snapshot: Snapshot) -> bool:
    return to_the_host(snapshot) and snapshot.proposal is not None and snapshot.newcomer is None
