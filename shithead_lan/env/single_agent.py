"""Gymnasium's single-agent environment: the agent has seat 0, and opponents play the others."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from shithead_lan.api import _built_in
from shithead_lan.env.episode import Episode, Policy, encoding_for
from shithead_lan.env.observations import Vector
from shithead_lan.game.events import seen_by
from shithead_lan.game.moves import Move
from shithead_lan.game.rules.model import Rules
from shithead_lan.players.base import UNHURRIED_SECONDS, Observation, Strategy

_AGENT = 0


class SingleAgentEnv(Env[Vector, Any]):
    """An episode ends when the agent is out or the game is over.

    An action outside the mask ends it as a loss. Gymnasium lets a caller take any action of the
    space, so that cannot be an error.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, rules: Rules, opponents: Sequence[str | Policy], render_mode: str | None
    ) -> None:
        self._rules = rules
        self._opponents: dict[int, Strategy | Policy] = {
            seat: opponent if callable(opponent) else _built_in(opponent)
            for seat, opponent in enumerate(opponents, 1)
        }
        self._seats = len(opponents) + 1
        self.render_mode = render_mode
        actions, observations = encoding_for(rules.for_game(1), self._seats)
        self.action_names = actions.names
        self.action_space = spaces.Discrete(len(actions.names))
        self.observation_space = spaces.Box(0, 1, (observations.size,), np.float32)
        self._episode: Episode | None = None
        self._is_playing = False
        self._heard: list[int] = []

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        rng = Random(self.np_random.bytes(16))
        # Under some rules a game can end before the agent has had a move.
        episode = self._deal(rng)
        while _has_ended(episode):
            episode = self._deal(rng)
        self._episode = episode
        self._is_playing = True
        return episode.observe(_AGENT)["observation"], {}

    def step(self, action: Any) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode is None or not self._is_playing:
            raise ResetNeeded("There is no episode in progress. Call reset() first.")
        reward = 0.0
        info: dict[str, Any] = {}
        if int(action) in episode.moves:
            episode.make(episode.move_for(action))
            self._play_opponents(episode)
            if _has_ended(episode):
                reward = episode.reward(_AGENT)
                ending = episode.position.ending or "played_out"
                info = {"place": episode.place(_AGENT), "ending": ending}
        else:
            reward = -1.0
            info = {"place": self._seats, "ending": "illegal_move"}
        self._is_playing = not info
        return episode.observe(_AGENT)["observation"], reward, not self._is_playing, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now. sb3-contrib's MaskablePPO looks for this name."""
        mask = np.zeros(len(self.action_names), np.bool_)
        if self._episode is not None and self._is_playing:
            mask[list(self._episode.moves)] = True
        return mask

    def render(self) -> Any:
        return self._episode.render() if self._episode and self.render_mode else None

    def _deal(self, rng: Random) -> Episode:
        episode = Episode(self._rules, self._seats, rng)
        self._heard = [0] * self._seats
        names = [f"player_{seat}" for seat in range(self._seats)]
        for seat, opponent in self._opponents.items():
            if isinstance(opponent, Strategy):
                opponent.start(episode.referee, 1, seat, names, rng.getrandbits(32))
        self._play_opponents(episode)
        return episode

    def _play_opponents(self, episode: Episode) -> None:
        while episode.seat != _AGENT and not _has_ended(episode):
            episode.make(self._opponents_move(episode))

    def _opponents_move(self, episode: Episode) -> Move:
        seat = episode.seat
        opponent = self._opponents[seat]
        if not isinstance(opponent, Strategy):
            return episode.move_for(opponent(episode.observe(seat)))

        def look() -> Observation:
            events = [seen_by(event, seat) for event in episode.events[self._heard[seat] :]]
            self._heard[seat] = len(episode.events)
            return Observation(episode.view(seat), events, UNHURRIED_SECONDS)

        return opponent.choose(episode.legal, episode.position.idle, look)


def _has_ended(episode: Episode) -> bool:
    return episode.is_over or _AGENT in episode.position.out
