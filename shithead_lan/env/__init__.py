"""The game as environments for reinforcement learning. They need the `rl` extra.

`env`, `gym_env` and `from_turn` are public; see docs/bots/python.md. An `episode` is the game in
progress, which `aec` offers to PettingZoo and `single_agent` to Gymnasium. `actions` numbers the
moves, and `observations` turns a seat's view into numbers.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike, fspath
from typing import Any, TypeAlias

import msgspec

from shithead_lan.api import _check_seats, _plain, _referee
from shithead_lan.env.episode import Policy, encoding_for
from shithead_lan.game.moves import Move
from shithead_lan.game.referee import Referee
from shithead_lan.game.rules.model import Rules
from shithead_lan.game.stepper import Refused, refusing
from shithead_lan.game.view import View
from shithead_lan.store.rules_files import load_rules

__all__ = ["env", "from_turn", "gym_env"]

_RulesArgument: TypeAlias = str | PathLike[str] | Mapping[str, Any]


def env(rules: _RulesArgument = "classic", seats: int = 2, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment whose agents are `player_0` and so on, by seat.

    `rules` is what `--rules` takes, or has the keys of a rules file. Raises `api.Refused`.
    """
    with _needing_the_extra():
        from shithead_lan.env.aec import ShitheadEnv
    _check_render_mode(render_mode)
    return ShitheadEnv(_read_rules(rules, seats), seats, render_mode)


def gym_env(
    opponents: Sequence[str | Policy] = ("greedy",),
    rules: _RulesArgument = "classic",
    render_mode: str | None = None,
) -> Any:
    """A Gymnasium environment in which the agent has seat 0, and `opponents` have the others.

    An opponent is a built-in bot's name, or a function from what an agent of `env` observes to an
    action. Raises `api.Refused`.
    """
    with _needing_the_extra():
        from shithead_lan.env.single_agent import SingleAgentEnv
    _check_render_mode(render_mode)
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        raise Refused("bad_request", 'opponents is a list, such as ["greedy"]')
    return SingleAgentEnv(_read_rules(rules, len(opponents) + 1), opponents, render_mode)


def from_turn(turn: Mapping[str, Any]) -> tuple[dict[str, Any], dict[int, dict[str, Any]]]:
    """For a bot's `turn` message, what an agent would observe, and each legal action's move."""
    with refusing("bad_request"):
        view = msgspec.convert(turn["view"], View)
        legal = msgspec.convert(turn["legal"], list[Move])
    actions, observations = encoding_for(_referee(turn["rules"]).rules, len(view.seats))
    moves = actions.of(view, legal)
    return observations.of(view, moves), {action: _plain(move) for action, move in moves.items()}


def _read_rules(rules: _RulesArgument, seats: int) -> Rules:
    if isinstance(rules, Mapping):
        referee = _referee(rules)
    else:
        with refusing("bad_rules"):
            referee = Referee(load_rules(fspath(rules)))
    _check_seats(referee, seats)
    return referee.rules


def _check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, "ansi"):
        raise Refused("bad_request", 'render_mode is None or "ansi"')


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        error.add_note('Install the rl extra. In a clone of the project: pip install ".[rl]"')
        raise
