"""The command `review`: the coach goes through a finished game."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output import print_json, warn
from shithead_lan.cli.output_mode import OutputMode
from shithead_lan.errors import BadUsage
from shithead_lan.text import listed

if TYPE_CHECKING:
    from shithead_lan.game.replay import Replay
    from shithead_lan.game.review import Review


def review(
    record: Annotated[
        Path | None,
        typer.Argument(metavar="[RECORD]", help="A record, or a game that the arena saved."),
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="From 0. Default: the seat with your name, or the loser's."),
    ] = None,
    plain: Annotated[bool, typer.Option("--plain", help="Words in place of the graph.")] = False,
    ascii_only: o.Ascii = False,
    as_json: o.Json = False,
) -> None:
    """Your chances, costliest moves and luck in a finished game. Default: the last one."""
    from shithead_lan.cli.progress import open_progress
    from shithead_lan.cli.reports import review_lines
    from shithead_lan.players.coach.review import review_game
    from shithead_lan.store.profile import last_name
    from shithead_lan.store.records import latest_record, read_replay
    from shithead_lan.ui.common.wording.review_text import seat_named, seat_to_review

    replay = read_replay(record or latest_record(), warn)
    me = seat_named(replay, last_name(warn))
    seat = seat_to_review(replay, me) if seat is None else seat
    if not 0 <= seat < len(replay.players):
        seats = listed((f"{number} for {name}" for number, name in enumerate(replay.players)), "or")
        raise BadUsage(f"That game has no seat {seat}. Give --seat {seats}.")
    if not as_json:
        _tell(replay, seat, me, is_ascii=OutputMode(ascii=ascii_only).display.ascii, is_plain=plain)
        return
    with open_progress(with_bar=not plain) as progress:
        judged = review_game(replay, seat, lambda done, of: progress.show(done, of, "moves"))
    for line in review_lines(replay, judged):
        print_json(line)


def _tell(replay: "Replay", seat: int, me: int | None, *, is_ascii: bool, is_plain: bool) -> None:
    """Print the graph and the costliest move from the first draft, and the rest when it is done."""
    from shithead_lan.cli.progress import open_progress
    from shithead_lan.players.coach.review import review_game
    from shithead_lan.ui.common.glyphs import safe
    from shithead_lan.ui.common.wording.review_text import opening, rest

    opened_with: Review | None = None

    def say(lines: Iterable[str]) -> None:
        for line in lines:
            print(safe(line, is_ascii), flush=True)

    def show_draft(draft: "Review", pending: frozenset[int]) -> None:
        nonlocal opened_with
        if opened_with is None:
            opened_with = draft
            say(opening(replay, draft, me, ascii=is_ascii, in_words=is_plain))

    with open_progress(with_bar=not is_plain) as progress:

        def show_progress(done: int, total: int) -> None:
            if opened_with is not None:  # An earlier bar would be drawn over by the opening.
                progress.show(done, total, "moves")

        judged = review_game(replay, seat, show_progress, show_draft)
    show_draft(judged, frozenset())  # A very short game has no draft.
    assert opened_with is not None
    say(rest(replay, judged, me, shown=[move.number for move in opened_with.costliest(1)]))
