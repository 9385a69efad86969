"""Checks what was typed, and makes a `SessionConfig` of it."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import typer

from shithead_lan import limits
from shithead_lan.cli.options import CODE_VARIABLE, chosen_rules
from shithead_lan.errors import BadUsage, Failure
from shithead_lan.game.cards import MOST_SEATS
from shithead_lan.game.rules.decks import check_deal
from shithead_lan.game.rules.model import Rules
from shithead_lan.session.config import HostMode, JoinMode, Mode, ResumeMode, SessionConfig
from shithead_lan.session.core.lobby_commands import milliseconds
from shithead_lan.store.journal import Network
from shithead_lan.store.known_tables import KnownTable
from shithead_lan.store.profile import last_name, remember_name
from shithead_lan.store.tables import SavedTable, resumable
from shithead_lan.table.lobby.membership import has_own_seat
from shithead_lan.table.wire.messages import Settings
from shithead_lan.text import printable, quoted, tidy
from shithead_lan.ui.common.terminal import is_terminal

_DEFAULT_OPPONENTS = ("greedy", "greedy")


class SeatOptions(NamedTuple):
    name: str | None
    bot: str | None = None
    added_bots: Sequence[str] = ()
    watch: bool = False
    bot_seconds: float = limits.BOT_SECONDS
    bot_log: Path | None = None

    def count_here(self) -> int:
        """How many seats this computer brings."""
        return len(self.added_bots) + (0 if self.watch else 1)


class TableOptions(NamedTuple):
    rules: str | Rules
    settings: Sequence[str] = ()
    table: str | None = None
    players: int | None = None
    games: int | None = None
    grace_seconds: float = limits.GRACE_SECONDS
    turn_seconds: float | None = None


class NetworkOptions(NamedTuple):
    interface: str | None
    port: int | None = None
    code: str | None = None
    private: bool = False


def to_play(seats: SeatOptions, options: TableOptions, *, scripted: bool = False) -> SessionConfig:
    """A person at a terminal starts the game. For anything else, it is dealt unasked."""
    seats = seats._replace(added_bots=seats.added_bots or _DEFAULT_OPPONENTS)
    config = _config(JoinMode(), seats, NetworkOptions(None))
    options = options._replace(players=1 + len(seats.added_bots))
    goal = replace(_host_mode(config, options), offline=True)
    if config.attended and is_terminal(sys.stdin) and not scripted:
        goal = replace(goal, starts_at=None)
    return replace(config, goal=goal)


def to_host(seats: SeatOptions, options: TableOptions, network: NetworkOptions) -> SessionConfig:
    config = _config(JoinMode(), seats, network)
    _check_room(seats, options.players)
    return replace(config, goal=_host_mode(config, options))


def to_host_again(
    seats: SeatOptions,
    known: KnownTable,
    network: NetworkOptions,
    *,
    players: int | None = None,
    games: int | None = None,
) -> SessionConfig:
    config = _config(JoinMode(), seats, network)
    _check_room(seats, players)
    if players:
        check_deal(known.settings.rules, players)
    games = games or _games_unless_asked(config, known.match_length)
    goal = HostMode(known.settings, players, games, known=known)
    # A private table stays private, with its old code unless another is given.
    return replace(config, goal=goal, code=config.code or known.code)


def _check_room(seats: SeatOptions, players: int | None) -> None:
    own = seats.count_here()
    if players and own > players:
        raise BadUsage(f"You bring {own} seats, but --players is {players}. Raise it.")


def _games_unless_asked(config: SessionConfig, match_length: int | None = None) -> int | None:
    """A host with no person cannot be asked whether to go on, so it plays one game or match."""
    return None if config.attended else match_length or 1


def to_join(seats: SeatOptions, table: str | None, network: NetworkOptions) -> SessionConfig:
    return _config(JoinMode(table), seats, network)


def latest_unfinished() -> tuple[ResumeMode, list[str]]:
    """The game or table, and warnings about any that could not be read."""
    warnings: list[str] = []
    games = resumable(warnings.append)
    if not games:
        nothing = (
            "There is no unfinished game to resume. Start one with `shithead-lan play` or `host`."
        )
        raise Failure("\n".join([*warnings, nothing]))
    return games[0], warnings


def to_resume(seats: SeatOptions, interface: str | None) -> SessionConfig:
    game, warnings = latest_unfinished()
    config = _config(
        game, seats, NetworkOptions(interface or _same_interface(game.opening.network))
    )
    is_watching = isinstance(game, SavedTable) and not has_own_seat(game.member.seats)
    attended = config.attended and (None in game.opening.bots or is_watching)
    return replace(config, attended=attended, warnings=(*config.warnings, *warnings))


def _same_interface(network: Network | None) -> str | None:
    """A game that was kept to one address is not opened to all of them unasked."""
    if network is None or network.interface is None:
        return None
    from shithead_lan.net.addresses import own_addresses

    try:
        return own_addresses(network.interface)[0]
    except BadUsage:
        raise Failure(
            f"That game used --interface {printable(network.interface)}, which this computer no "
            f"longer has. Run `shithead-lan resume --interface {own_addresses(None)[0]}`."
        ) from None


def _config(goal: Mode, seats: SeatOptions, network: NetworkOptions) -> SessionConfig:
    if seats.watch and seats.bot is not None:
        raise BadUsage("With --watch there is no seat for --bot to play. Use --add-bot instead.")
    if seats.count_here() > MOST_SEATS:
        raise BadUsage(f"A table has at most {MOST_SEATS} seats. Add fewer bots.")
    for bot in (seats.bot or "", *seats.added_bots):
        # The journal keeps a bot's command, and holds only text.
        if bot.encode(errors="ignore").decode() != bot:
            raise BadUsage(f"The bot command {quoted(bot, 200)} is not UTF-8. Rename its file.")
    warnings: list[str] = []
    if seats.name is None:
        name = last_name(warnings.append)
    else:
        name = _tidied("--name", seats.name, limits.NAME_CHARACTERS)
        remember_name(name, warnings.append)
    return SessionConfig(
        goal,
        name,
        bot=seats.bot,
        named_after_bot=seats.bot is not None and seats.name is None,
        added_bots=tuple(seats.added_bots),
        watch=seats.watch,
        attended=is_terminal(sys.stdin) if seats.watch else seats.bot is None,
        bot_seconds=seats.bot_seconds,
        bot_log=seats.bot_log,
        interface=network.interface,
        port=network.port,
        code=_code(network),
        warnings=tuple(warnings),
    )


def _host_mode(config: SessionConfig, options: TableOptions) -> HostMode:
    name = f"{config.name}'s table" if options.table is None else options.table
    turn = options.turn_seconds
    settings = Settings(
        name=_tidied("--table", name, limits.TABLE_NAME_CHARACTERS),
        rules=chosen_rules(options.rules, options.settings, options.players),
        grace_ms=milliseconds("--grace-seconds", options.grace_seconds),
        turn_ms=None if turn is None else milliseconds("--turn-seconds", turn),
    )
    games = options.games or _games_unless_asked(config)
    return HostMode(settings, options.players, games)


def _code(network: NetworkOptions) -> str | None:
    # Bots inherit the environment, and have no need of the code.
    os.environ.pop(CODE_VARIABLE, None)
    if network.code == "-":
        return ask_for_code("The table's code")
    if network.code is not None:
        return _tidied("--code", network.code, limits.CODE_CHARACTERS)
    if not network.private:
        return None
    from shithead_lan.net.transport.join_code import make_code

    return make_code()


def ask_for_code(question: str) -> str:
    if not is_terminal(sys.stdin):
        raise BadUsage(f"There is no terminal to ask for the code at. Put it in {CODE_VARIABLE}.")
    return _tidied("A code", typer.prompt(question, err=True), limits.CODE_CHARACTERS)


def _tidied(option: str, text: str, limit: int) -> str:
    tidied = tidy(text, limit + 1)
    if not 0 < len(tidied) <= limit:
        raise BadUsage(f"{option} takes 1 to {limit} printable characters. Choose another.")
    return tidied
