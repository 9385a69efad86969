"""Describes a finished game beyond its result, from its log alone."""

from shithead_lan.game.dealer import latest_it
from shithead_lan.session.model.standings import GameSummary
from shithead_lan.session.scoring.highlights import highlights_of
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.outcome import Result
from shithead_lan.table.log.replay import replay_of
from shithead_lan.table.scores import scored_game


def summary_of(log: Log, head: Node, result: Result) -> GameSummary:
    config = log.config
    state = head.state
    scored = scored_game.from_log(log, head)
    replay = replay_of(log, head)
    silent = config.seats_of(state.dropped - state.goodbyes - state.cheats)
    disconnected = tuple(seat for seat in result.departed if seat in silent)
    stayed = [seat for seat in result.ranking if seat not in result.departed]
    lost_by_absence = bool(result.ranking) and result.ranking[-1] in disconnected
    return GameSummary(
        confirmed=scored.confirmed,
        practice=scored.practice,
        previous_it=latest_it({number: seat.it_since for number, seat in enumerate(config.seats)}),
        disconnected=disconnected,
        last_to_play=stayed[-1] if lost_by_absence and len(stayed) > 1 else None,
        highlights=highlights_of(replay),
        cards_left=tuple(replay.frames[-1].position.seats),
    )
