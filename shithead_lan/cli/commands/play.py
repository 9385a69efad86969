"""The commands that sit down at a table: `play`, `host`, `join`, `again` and `resume`."""

from typing import Annotated

import typer

from shithead_lan.cli import options as o
from shithead_lan.cli.output import warn
from shithead_lan.cli.output_mode import OutputMode
from shithead_lan.limits import BOT_SECONDS, GRACE_SECONDS


def play(
    name: o.Name = None,
    add_bot: o.AddedBots = None,
    rules: o.Rules = "classic",
    settings: o.Settings = None,
    games: o.Games = None,
    turn_seconds: o.TurnSeconds = None,
    bot: o.Bot = None,
    bot_seconds: o.BotSeconds = BOT_SECONDS,
    bot_log: o.BotLog = None,
    log: o.Log = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    as_json: o.Json = False,
) -> None:
    """Play against bots, with no network. Two greedy ones, unless you add others."""
    from shithead_lan.cli import launch, session_config

    config = session_config.to_play(
        session_config.SeatOptions(name, bot, add_bot or (), False, bot_seconds, bot_log),
        session_config.TableOptions(rules, settings or (), games=games, turn_seconds=turn_seconds),
        scripted=as_json,
    )
    launch.launch_session(config, OutputMode(plain, ascii_only, as_json))


def host(
    name: o.Name = None,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="The table's name. Default: from yours.")
    ] = None,
    players: o.Players = None,
    add_bot: o.AddedBots = None,
    rules: o.Rules = "classic",
    settings: o.Settings = None,
    games: o.Games = None,
    private: Annotated[bool, typer.Option("--private", help="Make up a join code.")] = False,
    code: o.Code = None,
    grace_seconds: Annotated[
        float, typer.Option(metavar="S", help="How long a seat is held for someone cut off.")
    ] = GRACE_SECONDS,
    turn_seconds: o.TurnSeconds = None,
    watch: o.Watch = False,
    bot: o.Bot = None,
    bot_seconds: o.BotSeconds = BOT_SECONDS,
    bot_log: o.BotLog = None,
    port: o.Port = None,
    interface: o.Interface = None,
    log: o.Log = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    as_json: o.Json = False,
) -> None:
    """Open a table on this network, and play at it."""
    from shithead_lan.cli import launch, session_config

    config = session_config.to_host(
        session_config.SeatOptions(name, bot, add_bot or (), watch, bot_seconds, bot_log),
        session_config.TableOptions(
            rules, settings or (), table, players, games, grace_seconds, turn_seconds
        ),
        session_config.NetworkOptions(interface, port, code, private),
    )
    launch.launch_session(config, OutputMode(plain, ascii_only, as_json))


def join(
    table: Annotated[
        str | None,
        typer.Argument(metavar="[TABLE]", help="A table's name or HOST[:PORT]. Default: look."),
    ] = None,
    name: o.Name = None,
    code: o.Code = None,
    watch: o.Watch = False,
    add_bot: o.AddedBots = None,
    bot: o.Bot = None,
    bot_seconds: o.BotSeconds = BOT_SECONDS,
    bot_log: o.BotLog = None,
    listen_port: o.ListenPort = None,
    interface: o.Interface = None,
    log: o.Log = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    as_json: o.Json = False,
) -> None:
    """Join a table on this network."""
    from shithead_lan.cli import launch, session_config

    config = session_config.to_join(
        session_config.SeatOptions(name, bot, add_bot or (), watch, bot_seconds, bot_log),
        table,
        session_config.NetworkOptions(interface, listen_port, code),
    )
    launch.launch_session(config, OutputMode(plain, ascii_only, as_json))


def again(
    table: o.KnownTable = None,
    name: o.Name = None,
    players: o.Players = None,
    add_bot: o.AddedBots = None,
    games: o.Games = None,
    code: o.Code = None,
    watch: o.Watch = False,
    bot: o.Bot = None,
    bot_seconds: o.BotSeconds = BOT_SECONDS,
    bot_log: o.BotLog = None,
    port: o.Port = None,
    interface: o.Interface = None,
    log: o.Log = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    as_json: o.Json = False,
) -> None:
    """Play another evening at your last table, or at another that you know.

    It opens with its name, rules, timers and season. If a friend has opened it, you join them.
    """
    from shithead_lan.cli import launch, session_config
    from shithead_lan.cli.known_tables import chosen_table
    from shithead_lan.store.known_tables import known_tables

    config = session_config.to_host_again(
        session_config.SeatOptions(name, bot, add_bot or (), watch, bot_seconds, bot_log),
        chosen_table(known_tables(warn), table),
        session_config.NetworkOptions(interface, port, code),
        players=players,
        games=games,
    )
    launch.launch_session(config, OutputMode(plain, ascii_only, as_json))


def resume(
    discard: Annotated[
        bool, typer.Option("--discard", help="Forget the game and its secrets instead.")
    ] = False,
    bot: o.Bot = None,
    bot_seconds: o.BotSeconds = BOT_SECONDS,
    bot_log: o.BotLog = None,
    interface: o.Interface = None,
    log: o.Log = None,
    plain: o.Plain = False,
    ascii_only: o.Ascii = False,
    as_json: o.Json = False,
) -> None:
    """Go back to an interrupted game, or else to your last table."""
    from shithead_lan.cli import launch, session_config

    output_mode = OutputMode(plain, ascii_only, as_json)
    if discard:
        game, _ = session_config.latest_unfinished()
        launch.discard(game, output_mode)
    else:
        seats = session_config.SeatOptions(None, bot, (), False, bot_seconds, bot_log)
        launch.launch_session(session_config.to_resume(seats, interface), output_mode)
