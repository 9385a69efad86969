"""Every highlight is true of its game."""

from typing import get_args

from shithead_lan.game import events as ev
from shithead_lan.session.model.standings import HighlightKind
from shithead_lan.session.scoring.highlights import highlights_of
from tests.support.open_games import played_out


def is_true(replay, highlight):
    seat = highlight.seat
    count = highlight.count
    frame = replay.frames[highlight.move]
    events = [event for each in replay.frames for event in each.events]
    own = [event for event in events if getattr(event, "seat", None) == seat]
    luck = "".join("01"[event.fits] for event in own if isinstance(event, ev.Flipped))
    held = frame.position.seats[seat].card_count()
    end = replay.frames[-1].position
    match highlight.kind:
        case "biggest_burn" | "biggest_pick_up" as name:
            kind = ev.Burned if name == "biggest_burn" else ev.PickedUp
            most = max(len(event.cards) for event in events if isinstance(event, kind))
            here = [(e.seat, len(e.cards)) for e in frame.events if isinstance(e, kind)]
            return count == most and (seat, count) in here
        case "blind_finish":
            flip = ev.Flipped(seat, *highlight.cards, "face_down", True)
            return end.ranking[-2] == seat and flip in frame.events
        case "comeback":
            return held == count and seat in end.out
        case "so_close":
            return held == count and seat == end.ranking[-1]
        case "blind_run":
            return "1" * count in luck
        case "blind_misses":
            return luck.count("0") == count
        case "never_picked_up":
            return not any(isinstance(event, ev.PickedUp) for event in own)


def test_highlights_are_true_and_every_kind_turns_up():
    seen = set()
    for replay in map(played_out, range(60)):
        highlights = highlights_of(replay)
        assert len({highlight.kind for highlight in highlights}) == len(highlights) > 0
        assert [highlight for highlight in highlights if not is_true(replay, highlight)] == []
        seen |= {highlight.kind for highlight in highlights}
    assert seen == set(get_args(HighlightKind))
