"""Runs a session under the right front end, and asks what `join` could not know."""

from dataclasses import replace
from functools import cache, partial

import trio
import typer

from shithead_lan.cli.output import print_json
from shithead_lan.cli.output_mode import OutputMode
from shithead_lan.cli.session_config import ask_for_code
from shithead_lan.net.discovery.lookup import SeveralTables, asks_for_code, find_endpoints
from shithead_lan.net.transport.handshake import CodeNeeded
from shithead_lan.session.config import JoinMode, ResumeMode, SessionConfig
from shithead_lan.session.model.snapshot import Notice
from shithead_lan.session.runner import run_session
from shithead_lan.store.known_tables import known_table_ids


def launch_session(config: SessionConfig, output_mode: OutputMode) -> None:
    is_asked_first = output_mode.can_ask and not _is_full_screen(config, output_mode)
    try:
        if isinstance(config.goal, JoinMode) and is_asked_first:
            # The plain mode keeps hold of the keyboard once it has run, so questions come first.
            address, is_private = trio.run(_find_table, config.goal.table, config.interface)
            config = replace(config, goal=JoinMode(address))
            if is_private and config.code is None:
                config = _with_code(config)
        _run(config, output_mode)
    except SeveralTables as several:
        if not output_mode.can_ask:
            raise
        launch_session(replace(config, goal=JoinMode(_ask_which(several))), output_mode)
    except CodeNeeded:
        if not output_mode.can_ask:
            raise
        launch_session(_with_code(config), output_mode)


def discard(game: ResumeMode, output_mode: OutputMode) -> None:
    game.discard()
    done = Notice(f"Forgot {game.description}.")
    if output_mode.json:
        print_json(done)
    else:
        print(done.text)


def _is_full_screen(config: SessionConfig, output_mode: OutputMode) -> bool:
    return output_mode.is_full_screen and config.attended


async def _find_table(wanted: str | None, interface: str | None) -> tuple[str, bool]:
    """The table's address, and whether it is private."""
    say_once = cache(partial(print, flush=True))
    endpoints = await find_endpoints(wanted, interface, say_once, known_table_ids())
    return str(endpoints[0]), await asks_for_code(endpoints, interface)


def _with_code(config: SessionConfig) -> SessionConfig:
    return replace(config, code=ask_for_code("This table is private. Its code"))


def _run(config: SessionConfig, output_mode: OutputMode) -> None:
    config = replace(config, scripted=output_mode.json)
    session = partial(run_session, config)
    attended = config.attended and not config.watch
    if output_mode.json:
        from shithead_lan.ui.line.json_lines import run_json

        run_json(session, attended=attended)
    elif _is_full_screen(config, output_mode):
        from shithead_lan.ui.tui.launch import run_full_screen

        run_full_screen(session, output_mode.display)
    else:
        from shithead_lan.ui.line.plain import run_plain

        run_plain(session, output_mode.display, attended=attended)


def _ask_which(several: SeveralTables) -> str:
    known = known_table_ids()
    print("There are several tables:")
    for number, table in enumerate(several.tables, 1):
        note = " (you have played here)" if table.summary.table in known else ""
        print(f"  {number}. {table.in_words()}{note}")
    while True:
        number = typer.prompt("Which one", type=int, default=1)
        if 1 <= number <= len(several.tables):
            endpoint = several.tables[number - 1].endpoints[0]
            return str(endpoint)
