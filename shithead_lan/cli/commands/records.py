"""The commands for finished games: `replay` and `verify`."""

from pathlib import Path
from typing import Annotated

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output import print_json, warn
from shithead_lan.cli.output_mode import OutputMode
from shithead_lan.errors import Failure


def verify(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A game's record.")],
    as_json: o.Json = False,
) -> None:
    """Check a game's record from nothing: signatures, proofs, moves and audit."""
    import msgspec

    from shithead_lan.cli.reports import Invalid, Verified, verdict_lines
    from shithead_lan.store.records import not_genuine, open_game_file
    from shithead_lan.table.log.record import BadRecord, check_record
    from shithead_lan.table.scores.scored_game import from_log

    is_from_the_arena = False
    try:
        is_from_the_arena, lines = open_game_file(record)
        log, head = check_record(lines)
    except BadRecord as bad:
        if as_json:
            print_json(Invalid(bad.line, bad.why))
        if is_from_the_arena:
            raise Failure(
                "That is a game from the arena, which has no signatures or proofs to check. "
                "Step through it with `shithead-lan replay`."
            ) from None
        raise not_genuine(record, bad) from None
    verified = Verified(
        **msgspec.structs.asdict(from_log(log, head).result),
        entries=head.depth + 1,
        dropped=tuple(log.config.seats_of(head.state.dropped)),
    )
    if as_json:
        print_json(verified)
    else:
        print("\n".join(verdict_lines(verified)))
    if verified.findings:
        raise Failure(" ".join(verified.findings))


def replay(
    record: Annotated[
        Path | None,
        typer.Argument(metavar="[RECORD]", help="A record, or a game that the arena saved."),
    ] = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    as_json: o.Json = False,
) -> None:
    """Step through a finished game with every card shown. Default: the last one."""
    from shithead_lan.store.records import latest_record, read_replay

    replay = read_replay(record or latest_record(), warn)
    output_mode = OutputMode(plain, ascii_only, as_json)
    if as_json:
        from shithead_lan.cli.reports import replay_lines

        for line in replay_lines(replay):
            print_json(line)
    elif output_mode.is_full_screen:
        from shithead_lan.ui.tui.launch import replay_full_screen

        replay_full_screen(replay, output_mode.display)
    else:
        from shithead_lan.ui.line.replay import replay_plain

        replay_plain(replay, output_mode.display)
